//! Mends a formula that is right at all but a few examples, or all but those on a few faces of the table.

use std::collections::BTreeMap;

use super::{Data, Fitter};
use crate::base::{Budget, Result};
use crate::ir::{Binary, ListFunction, Node, Op};

/// At most this many single examples get cases of their own.
const MOST_EXCEPTIONS: usize = 8;
/// A face is where a variable, or an argument of the law's call of itself, has one of its this many least values.
const FACES_PER_TERM: i64 = 3;
const MOST_FACES: usize = 4;

impl Data {
    /// How many of the smallest examples may be exceptions to a law.
    pub(super) fn exceptional(&self) -> usize {
        if self.is_complete || self.has_lists() {
            return 0;
        }
        (self.len() / 6).min(if self.arity == 1 { 8 } else { 16 })
    }

    /// `expr` with cases for a few of the smallest examples, or for the empty list, if it fits all the others.
    pub(super) fn patched(&self, expr: Node, budget: &Budget) -> Result<Option<Node>> {
        if self.has_lists() {
            return self.with_empty_list(expr, budget);
        }
        let misfits = self.misfits(&expr, MOST_EXCEPTIONS + 1, budget)?;
        let Some(&last) = misfits.last() else {
            return Ok(Some(expr));
        };
        if last >= self.exceptional() || misfits.len() > MOST_EXCEPTIONS {
            return Ok(None);
        }
        if self.arity == 1 {
            let head: Vec<_> = (0..=last)
                .map(|index| (self.point(index)[0], self.values[index]))
                .collect();
            let wrong: Vec<_> = misfits.iter().map(|&index| head[index]).collect();
            return Ok(Some(with_exceptions(expr, &head, &wrong, self.winner)));
        }
        let mut by_value = BTreeMap::<i64, Vec<usize>>::new();
        for index in misfits {
            by_value.entry(self.values[index]).or_default().push(index);
        }
        let mut law = expr;
        for (value, rows) in by_value.into_iter().rev() {
            law = self
                .is_one_of(&rows)
                .then(Node::outcome(value, self.winner), law);
        }
        Ok(Some(law))
    }

    /// Many folds have no value at the empty list, so it may have a case of its own.
    fn with_empty_list(&self, expr: Node, budget: &Budget) -> Result<Option<Node>> {
        let Some(&first) = self.misfits(&expr, 1, budget)?.first() else {
            return Ok(Some(expr));
        };
        if self.length(first) > 0 {
            return Ok(None);
        }
        let list = Node::slot(self.arity);
        let length = Node::built(Op::Function(ListFunction::Len), vec![list]);
        let law = length
            .equals(0)
            .then(Node::outcome(self.values[first], self.winner), expr);
        Ok(self.fits(&law, budget)?.then_some(law))
    }

    /// The condition that holds at just these examples. A variable that never changes is left out of it.
    pub(super) fn is_one_of(&self, rows: &[usize]) -> Node {
        let varies = |&axis: &usize| {
            self.rows()
                .any(|(point, _)| point[axis] != self.point(0)[axis])
        };
        let axes: Vec<usize> = (0..self.arity).filter(varies).collect();
        let shown = |&row: &usize| axes.iter().map(|&axis| self.point(row)[axis]).collect();
        let mut points: Vec<Vec<i64>> = rows.iter().map(shown).collect();
        points.sort();
        match (&axes[..], &points[..]) {
            (_, []) => Node::truth(false),
            (&[axis], _) => Node::slot(axis).among(&points.concat()),
            (_, [point]) => {
                let tests = axes.iter().zip(point);
                tests.fold(Node::truth(true), |all, (&axis, &at)| {
                    all.then(Node::slot(axis).equals(at), Node::truth(false))
                })
            }
            _ => {
                let tuple = Node::built(Op::List, axes.into_iter().map(Node::slot).collect());
                Node::binary(Binary::In, tuple, Node::tuples(&points))
            }
        }
    }
}

/// `expr`, with a law of its own for each face of the table on which it is wrong. So a recursion gets its base case.
pub(super) fn completed(
    fitter: &Fitter,
    data: &Data,
    expr: Node,
    budget: &Budget,
) -> Result<Option<Node>> {
    if let Some(law) = data.patched(expr.clone(), budget)? {
        return Ok(Some(law));
    }
    let results = data.column(&expr, budget)?;
    let mut wrong: Vec<usize> = (0..data.len())
        .filter(|&row| results[row] != data.values[row])
        .collect();
    let mut terms: Vec<Node> = (0..data.arity).map(Node::slot).collect();
    expr.walk(&mut |node| {
        if node.op == Op::Recur {
            terms.extend(node.args.iter().cloned());
        }
    });
    let columns = terms.iter().map(|term| data.column(term, budget));
    let columns: Vec<Vec<i64>> = columns.collect::<Result<_>>()?;

    let mut faces = Vec::new();
    while !wrong.is_empty() {
        let mut best = (0, 0, 0);
        for (term, column) in columns.iter().enumerate() {
            let least = column
                .iter()
                .copied()
                .filter(|&at| at >= 0)
                .min()
                .unwrap_or(0);
            for at in least..least + FACES_PER_TERM {
                let count = wrong.iter().filter(|&&row| column[row] == at).count();
                if count > best.0 {
                    best = (count, term, at);
                }
            }
        }
        let (count, term, at) = best;
        if count == 0 || faces.len() == MOST_FACES {
            return Ok(None);
        }
        wrong.retain(|&row| columns[term][row] != at);
        faces.push((term, at));
    }

    let mut law = expr;
    for (place, &(term, at)) in faces.iter().enumerate().rev() {
        let is_on = |row: usize, &(term, at): &(usize, i64)| columns[term][row] == at;
        let rows = (0..data.len()).filter(|&row| {
            is_on(row, &faces[place]) && !faces[..place].iter().any(|face| is_on(row, face))
        });
        let Some(part) = fitter.on_face(&data.subset(rows), term, budget)? else {
            return Ok(None);
        };
        law = terms[term].clone().equals(at).then(part, law);
    }
    Ok(data.fits(&law, budget)?.then_some(law))
}

/// A law of one variable that gives the `head` of the table, and `rest` after it. `rest` errs only at `wrong`.
pub(super) fn with_exceptions(
    rest: Node,
    head: &[(i64, i64)],
    wrong: &[(i64, i64)],
    winner: bool,
) -> Node {
    let (Some(&(first, _)), Some(&(last, _))) = (head.first(), head.last()) else {
        return rest;
    };
    let n = || Node::slot(0);
    let mut table = vec![0; (last - first + 1) as usize];
    head.iter()
        .for_each(|&(at, value)| table[(at - first) as usize] = value);
    let as_table = n()
        .below(last + 1)
        .then((n() - first).select(&table, winner), rest.clone());
    let mut values: Vec<i64> = wrong.iter().map(|exception| exception.1).collect();
    values.sort_unstable();
    values.dedup();
    if values.len() > 3 {
        return as_table;
    }
    let as_cases = values.into_iter().rev().fold(rest, |rest, value| {
        let places: Vec<i64> = wrong
            .iter()
            .filter(|exception| exception.1 == value)
            .map(|at| at.0)
            .collect();
        n().among(&places).then(Node::outcome(value, winner), rest)
    });
    if as_cases.size() <= as_table.size() {
        as_cases
    } else {
        as_table
    }
}

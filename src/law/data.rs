//! A table of exact values, smallest positions first.

use crate::base::{Budget, Int, OrLimit, Result};
use crate::ir::{Binary, Node, Point};

#[derive(Clone, Default)]
pub(super) struct Data {
    pub arity: usize,
    /// The variables of one position after another.
    coordinates: Vec<i64>,
    pub values: Vec<i64>,
    /// Whether a value only says who wins: 1 for the first player, else 0.
    pub winner: bool,
    /// The least positions that were left out because they took too much effort.
    pub frontier: Vec<Vec<i64>>,
}

impl Data {
    pub(super) fn new(arity: usize, winner: bool) -> Self {
        Self {
            arity,
            winner,
            ..Self::default()
        }
    }

    /// A function of one variable, from its ascending arguments.
    pub(super) fn of_pairs(pairs: impl IntoIterator<Item = (i64, i64)>, winner: bool) -> Self {
        let (coordinates, values) = pairs.into_iter().unzip();
        Self {
            coordinates,
            values,
            ..Self::new(1, winner)
        }
    }

    pub(super) fn len(&self) -> usize {
        self.values.len()
    }

    /// Whether it holds enough values to look for a law.
    pub(super) fn is_ample(&self) -> bool {
        self.len() >= 8
    }

    pub(super) fn push(&mut self, point: &[i64], value: i64) {
        self.coordinates.extend_from_slice(point);
        self.values.push(value);
    }

    pub(super) fn point(&self, index: usize) -> &[i64] {
        &self.coordinates[index * self.arity..][..self.arity]
    }

    pub(super) fn exact_point(&self, index: usize) -> Point {
        self.point(index)
            .iter()
            .map(|&coordinate| Int::Small(coordinate))
            .collect()
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = (&[i64], i64)> + Clone {
        self.coordinates
            .chunks(self.arity)
            .zip(self.values.iter().copied())
    }

    /// The largest variable of a position.
    pub(super) fn norm(&self, index: usize) -> i64 {
        self.point(index).iter().copied().max().unwrap_or(0)
    }

    /// The largest variable of all.
    pub(super) fn reach(&self) -> i64 {
        self.len().checked_sub(1).map_or(0, |last| self.norm(last))
    }

    pub(super) fn subset(&self, indices: impl IntoIterator<Item = usize>) -> Self {
        let mut subset = Self::new(self.arity, self.winner);
        indices
            .into_iter()
            .for_each(|index| subset.push(self.point(index), self.values[index]));
        subset
    }

    pub(super) fn winners(&self) -> Self {
        let values = self
            .values
            .iter()
            .map(|&value| i64::from(value != 0))
            .collect();
        Self {
            values,
            coordinates: self.coordinates.clone(),
            ..Self::new(self.arity, true)
        }
    }

    /// The part that searches may see. The largest positions are kept back as a test.
    pub(super) fn training(&self) -> Self {
        let count = (self.len() - self.len() / 4).min(1 << 15);
        self.subset(0..count)
    }

    /// The first argument, if the table is of one variable and has no gaps.
    pub(super) fn first_of_line(&self) -> Option<i64> {
        let first = *self.coordinates.first().filter(|_| self.arity == 1)?;
        (self.reach() - first + 1 == self.len() as i64).then_some(first)
    }

    /// The value of `expr` at a position, if it has one in a word.
    pub(super) fn evaluate(
        &self,
        expr: &Node,
        index: usize,
        budget: &Budget,
    ) -> Result<Option<i64>> {
        let value = expr.at(&self.exact_point(index), budget).or_fault()?;
        if value.is_none() {
            budget.check()?;
        }
        Ok(value.and_then(|value| value.to_i64()))
    }

    /// The first positions, up to `most`, at which `expr` is wrong.
    pub(super) fn misfits(&self, expr: &Node, most: usize, budget: &Budget) -> Result<Vec<usize>> {
        let mut misfits = Vec::new();
        for index in 0..self.len() {
            if self.evaluate(expr, index, budget)? != Some(self.values[index]) {
                misfits.push(index);
                if misfits.len() == most {
                    break;
                }
            }
        }
        Ok(misfits)
    }

    /// How many of the smallest positions may be exceptions to a law.
    pub(super) fn exceptional(&self) -> usize {
        (self.len() / 6).min(if self.arity == 1 { 8 } else { 16 })
    }

    /// `expr` with cases for a few of the smallest positions, if it fits all the others.
    pub(super) fn patched(&self, expr: Node, budget: &Budget) -> Result<Option<Node>> {
        let misfits = self.misfits(&expr, 9, budget)?;
        let Some(&last) = misfits.last() else {
            return Ok(Some(expr));
        };
        if last >= self.exceptional() || misfits.len() > 8 {
            return Ok(None);
        }
        if self.arity == 1 {
            let head: Vec<_> = (0..=last)
                .map(|index| (self.point(index)[0], self.values[index]))
                .collect();
            let wrong: Vec<_> = misfits.iter().map(|&index| head[index]).collect();
            return Ok(Some(with_exceptions(expr, &head, &wrong, self.winner)));
        }
        Ok(Some(misfits.iter().rev().fold(expr, |rest, &index| {
            let tests = self
                .point(index)
                .iter()
                .enumerate()
                .map(|(axis, &at)| Node::slot(axis).equals(at));
            let test = tests
                .reduce(|all, test| all.join(Binary::And, test))
                .unwrap_or(Node::truth(true));
            test.then(Node::outcome(self.values[index], self.winner), rest)
        })))
    }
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

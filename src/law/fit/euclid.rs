//! Laws of two numbers `a <= b` that recur as Euclid's algorithm does: the value is a function of `b / a`, of `a`, and
//! of the value at `b % a` and `a`.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Fitter, or_cases, search};
use crate::base::{Budget, OrLimit, Result};
use crate::ir::{Binary, Function, Node};
use crate::law::data::Data;

const MAX_COST: usize = 7;
/// A step must explain this many positions for each of its own values.
const LEAST_COMPRESSION: usize = 3;

/// The values of a function of a few numbers, unless two of them clash.
fn function(
    rows: impl Iterator<Item = (Vec<i64>, i64)>,
    arity: usize,
    winner: bool,
) -> Option<Data> {
    let mut values = BTreeMap::new();
    for (point, value) in rows {
        if *values
            .entry((point.iter().copied().max(), point))
            .or_insert(value)
            != value
        {
            return None;
        }
    }
    let mut data = Data::new(arity, winner);
    values
        .into_iter()
        .for_each(|((_, point), value)| data.push(&point, value));
    Some(data)
}

/// A position with a smaller number that is not 0.
struct Row {
    quotient: i64,
    smaller: i64,
    /// The value one step of the algorithm on, unless the domain ends before that.
    inner: Option<i64>,
    value: i64,
}

pub(super) fn recursion(fitter: &Fitter, data: &Data, budget: &Budget) -> Result<Option<Node>> {
    if data.arity != 2 {
        return Ok(None);
    }
    budget.spend(16 * data.len() as u64)?;
    let ordered = |point: &[i64]| vec![point[0].min(point[1]), point[0].max(point[1])];
    let Some(pairs) = function(
        data.rows().map(|(point, value)| (ordered(point), value)),
        2,
        data.winner,
    ) else {
        return Ok(None);
    };
    let values: FxHashMap<&[i64], i64> = pairs.rows().collect();
    let face = Data::of_pairs(
        pairs
            .rows()
            .filter(|row| row.0[0] == 0)
            .map(|row| (row.0[1], row.1)),
        data.winner,
    );
    let mut rows = Vec::new();
    for (point, value) in pairs.rows().filter(|row| row.0[0] > 0) {
        let (smaller, larger) = (point[0], point[1]);
        let inner = values.get(&[larger % smaller, smaller][..]).copied();
        if inner.is_none() && (larger % smaller > 0 || face.len() > 0) {
            return Ok(None);
        }
        rows.push(Row {
            quotient: larger / smaller,
            smaller,
            inner,
            value,
        });
    }
    let Some(step) = step(fitter, &rows, data.winner, budget)? else {
        return Ok(None);
    };
    let [a, b] = [0, 1].map(Node::slot);
    let body = if face.len() > 0 {
        fit(fitter, &face, budget)?.map(|end| a.equals(0).then(end.with(&[b]), step))
    } else {
        let ends = rows.iter().filter(|row| row.inner.is_none());
        let end = in_quotient(fitter, ends, data.winner, budget)?;
        end.map(|end| (b % a).equals(0).then(end, step))
    };
    let Some(body) = body else { return Ok(None) };
    let args = [Binary::Min, Binary::Max].map(|op| Node::slot(0).join(op, Node::slot(1)));
    data.patched(
        Node::apply(
            Function::built("in_order", vec!["a".into(), "b".into()], body),
            args.into(),
        ),
        budget,
    )
}

/// A formula for the value at `a` and `b` that calls the law at `b % a` and `a`. `None` if the value does not need that call.
fn step(fitter: &Fitter, rows: &[Row], winner: bool, budget: &Budget) -> Result<Option<Node>> {
    let table = |arity: usize| {
        let entry = |row: &Row| {
            Some((
                [row.quotient, row.inner?, row.smaller][..arity].to_vec(),
                row.value,
            ))
        };
        function(rows.iter().filter_map(entry), arity, winner)
            .filter(|steps| LEAST_COMPRESSION * steps.len() <= rows.len())
    };
    let Some(steps) = table(2).or_else(|| table(3)) else {
        return Ok(None);
    };
    let without_call = rows
        .iter()
        .filter(|row| row.inner.is_some())
        .map(|row| (vec![row.quotient, row.smaller], row.value));
    if function(without_call, 2, winner).is_some() {
        return Ok(None);
    }
    let [a, b] = [0, 1].map(Node::slot);
    let inner = Node::recur(vec![b.clone() % a.clone(), a.clone()]);
    if winner {
        let after = |won: i64| {
            in_quotient(
                fitter,
                rows.iter().filter(|row| row.inner == Some(won)),
                true,
                budget,
            )
        };
        return Ok(after(1)?
            .zip(after(0)?)
            .map(|(after_win, after_loss)| inner.then(after_win, after_loss)));
    }
    let params = ["q", "g", "a"][..steps.arity]
        .iter()
        .map(|&name| name.into())
        .collect();
    let args = [b / a.clone(), inner, a][..steps.arity].to_vec();
    Ok(fit(fitter, &steps, budget)?
        .map(|step| Node::apply(Function::built("step", params, step), args)))
}

/// A formula in `a` and `b` for rows whose values follow from the quotient, alone or with `a`.
fn in_quotient<'r>(
    fitter: &Fitter,
    rows: impl Iterator<Item = &'r Row> + Clone,
    winner: bool,
    budget: &Budget,
) -> Result<Option<Node>> {
    let table = |arity: usize| {
        function(
            rows.clone()
                .map(|row| ([row.quotient, row.smaller][..arity].to_vec(), row.value)),
            arity,
            winner,
        )
    };
    let Some(data) = table(1).or_else(|| table(2)) else {
        return Ok(None);
    };
    Ok(fit(fitter, &data, budget)?
        .map(|formula| formula.with(&[Node::slot(1) / Node::slot(0), Node::slot(0)])))
}

fn fit(fitter: &Fitter, data: &Data, budget: &Budget) -> Result<Option<Node>> {
    match search::formula(fitter, data, MAX_COST, &budget.share(4))
        .or_limit()?
        .flatten()
    {
        Some(formula) if formula.obscurity() == 0 => Ok(Some(formula)),
        formula => or_cases(fitter, data, formula, &budget.share(2)),
    }
}

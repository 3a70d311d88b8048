//! Laws that call themselves. A *reduction* is the arguments of such a call.

use super::variables::{SAMPLE, decides, reframed};
use crate::base::{Budget, OrLimit, Result};
use crate::ir::{Binary, Function, Node};
use crate::synth::bank::words::Vocabulary;
use crate::synth::bank::{Bank, Domain};
use crate::synth::columns::{Column, UNDEFINED};
use crate::synth::exceptions::completed;
use crate::synth::sample::sample;
use crate::synth::{Data, Fitter, prelude};

/// What a call costs in the bank's measure, besides a term in its arguments.
const CALL_COST: usize = 3;
/// The highest cost of a term that is an argument, or that decides the value together with a call.
const HIGHEST_COST: usize = 3;
/// The highest cost of a term by which a recursion steps back.
const HIGHEST_COST_OF_STEP: usize = 4;
/// How many such terms get a search for the step, for each reduction.
const MOST_TERMS: usize = 2;
/// One variable is divided by each base up to this.
const LARGEST_BASE: i64 = 10;
const NO_LIMIT: usize = usize::MAX;

/// The reductions under which an input shrinks by a ratio, so that a recursion is shallow.
fn reductions(data: &Data) -> Vec<Vec<Node>> {
    let variables = || (0..data.variables()).map(Node::slot);
    if data.lists.len() == 1 {
        let of = |name: &str, list: &Node| prelude::call(name, vec![list.clone()]);
        let list = Node::slot(data.arity);
        let halves = prelude::call("_quotients", vec![list.clone(), 2.into()]);
        let lists = [
            of("lowest_terms", &halves),
            of("lowest_terms", &list),
            of("_positive", &halves),
        ];
        let with = |list| variables().take(data.arity).chain([list]).collect();
        return [halves].into_iter().chain(lists).map(with).collect();
    }
    let [x, y] = [0, 1].map(Node::slot);
    let halves = variables().map(|variable| variable / 2).collect();
    match data.arity {
        _ if data.has_lists() => Vec::new(),
        1 => (2..=LARGEST_BASE)
            .map(|base| vec![x.clone() / base])
            .collect(),
        2 => vec![
            vec![y.clone() % x.clone(), x.clone()],
            vec![y.clone(), x % y],
            halves,
        ],
        _ => vec![halves],
    }
}

/// The lists at which a law might call itself from these examples, each with the example that it comes from. A fit can
/// use such a call only where its value is among the examples.
pub(crate) fn reduced_lists(data: &Data, budget: &Budget) -> Result<Vec<(usize, Vec<i64>)>> {
    let variables = data.columns(0..data.len());
    let mut reduced = Vec::new();
    for list in reductions(data)
        .iter()
        .filter_map(|args| args.get(data.arity))
    {
        if let Column::Lists(lists) = data.evaluated(list, &variables, budget)? {
            reduced
                .extend((0..data.len()).filter_map(|row| Some((row, lists.words(row)?.to_vec()))));
        }
    }
    Ok(reduced)
}

/// The calls that a case may give, each with its cost and its values on the bank's sample.
pub(in crate::synth) fn tail_calls(
    bank: &Bank,
    data: &Data,
    budget: &Budget,
) -> Result<Vec<(usize, Node, Vec<i64>)>> {
    let sample = &bank.sample;
    let variables = sample.columns(0..sample.len());
    let values = |call: &Node| Ok(data.evaluated(call, &variables, budget)?.into_words());
    let mut calls = Vec::new();
    for call in reductions(data).into_iter().map(Node::recur) {
        calls.push((CALL_COST + 2, call.clone(), values(&call)?));
    }
    let terms = bank.terms().take_while(|&(cost, _)| cost <= HIGHEST_COST);
    for (cost, term) in terms.filter(|_| bank.vocabulary != Vocabulary::Folds) {
        for axis in 0..data.arity {
            let mut args: Vec<Node> = (0..data.arity).map(Node::slot).collect();
            args[axis] = bank.expr(term);
            let call = Node::recur(args);
            let mut results = values(&call)?;
            for (row, &reduced) in bank.row(term).iter().enumerate() {
                if 4 * i64::from(reduced) > 3 * sample.point(row)[axis] {
                    results[row] = UNDEFINED;
                }
            }
            calls.push((CALL_COST + cost, call, results));
        }
    }
    if data.winner {
        for (cost, call, results) in calls.clone() {
            let opposite = |wins: i64| if wins == UNDEFINED { wins } else { 1 - wins };
            calls.push((cost, !call, results.into_iter().map(opposite).collect()));
        }
    }
    Ok(calls)
}

/// A law whose value follows from that at a reduction and from a short term. Two variables that can be swapped are first
/// put in order, as Euclid's algorithm needs.
pub(in crate::synth) fn in_steps(
    fitter: &Fitter,
    data: &Data,
    budget: &Budget,
) -> Result<Option<Node>> {
    let sorted = [Binary::Min, Binary::Max].map(|op| Node::slot(0).join(op, Node::slot(1)));
    if data.arity == 2
        && let Some(ordered) = reframed(data, &sorted, budget)?
        && ordered.len() < data.len()
    {
        let Some(body) = by_some_reduction(fitter, &ordered, budget)? else {
            return Ok(None);
        };
        let in_order = Function::built("in_order", vec!["a".into(), "b".into()], body);
        return data.patched(Node::apply(in_order, sorted.into()), budget);
    }
    by_some_reduction(fitter, data, budget)
}

fn by_some_reduction(fitter: &Fitter, data: &Data, budget: &Budget) -> Result<Option<Node>> {
    for call in reductions(data).into_iter().map(Node::recur) {
        for terms in deciding_terms(fitter, data, &call, budget)? {
            let step = step(fitter, data, &call, terms, &budget.share(2)).or_limit()?;
            if let Some(step) = step.flatten()
                && let Some(law) = completed(fitter, data, step, budget)?
            {
                return Ok(Some(law));
            }
        }
    }
    Ok(None)
}

/// A few short terms, alone or with a variable, that decide the value with the call and not without it.
fn deciding_terms(
    fitter: &Fitter,
    data: &Data,
    call: &Node,
    budget: &Budget,
) -> Result<Vec<Vec<Node>>> {
    let drawn = data.subset(sample(data, SAMPLE, &[]));
    let mut inner = data
        .evaluated(call, &drawn.columns(0..drawn.len()), budget)?
        .into_words();
    let sample = drawn.subset((0..drawn.len()).filter(|&row| inner[row] != UNDEFINED));
    inner.retain(|&value| value != UNDEFINED);
    if 2 * sample.len() <= drawn.len() {
        return Ok(Vec::new());
    }
    let mut bank = Bank::new(sample, fitter, Vocabulary::Full, Domain::Total, budget)?;
    bank.grow_to(HIGHEST_COST, NO_LIMIT, budget)?;
    let sample = &bank.sample;
    let mut found = Vec::new();
    let variables = (0..data.arity).filter(|_| data.arity > 1).map(Some);
    for variable in [None].into_iter().chain(variables) {
        for (_, term) in bank.terms() {
            budget.spend(8)?;
            let own = |row: usize| {
                (
                    bank.row(term)[row],
                    variable.map(|at| sample.point(row)[at]),
                )
            };
            let keys = || (0..sample.len()).map(own);
            if found.len() < MOST_TERMS
                && decides(keys().zip(&inner), &sample.values)
                && !decides(keys(), &sample.values)
            {
                found.push(
                    [bank.expr(term)]
                        .into_iter()
                        .chain(variable.map(Node::slot))
                        .collect(),
                );
            }
        }
    }
    Ok(found)
}

/// The value as a function of the terms and the call.
fn step(
    fitter: &Fitter,
    data: &Data,
    call: &Node,
    terms: Vec<Node>,
    budget: &Budget,
) -> Result<Option<Node>> {
    let frame = [&terms[..], std::slice::from_ref(call)].concat();
    let Some(steps) = reframed(data, &frame, budget)? else {
        return Ok(None);
    };
    let names = &["q", "a"][..terms.len()];
    if !data.winner {
        let step = fitter.part(&steps, budget)?;
        return Ok(step.map(|step| step.applied(frame, "step", &[names, &["g"]].concat())));
    }
    let after = |wins: i64| {
        let rows = steps.rows().filter(|(point, _)| point[terms.len()] == wins);
        let rows = rows.map(|(point, value)| (&point[..terms.len()], value));
        let Some(mut branch) = Data::of_rows(terms.len(), rows, true) else {
            return Ok(None);
        };
        branch.is_complete = steps.is_complete;
        let part: Option<Node> = fitter.part(&branch, budget)?;
        Result::Ok(part.map(|part| part.applied(terms.clone(), "step", names)))
    };
    let branches = after(1)?.zip(after(0)?);
    Ok(branches.map(|(after_win, after_loss)| call.clone().then(after_win, after_loss)))
}

/// A law that is a term `t` where that has just risen, and elsewhere its own value `t + 1` places back.
pub(in crate::synth) fn stepping_back(
    fitter: &Fitter,
    data: &Data,
    budget: &Budget,
) -> Result<Option<Node>> {
    if data.winner {
        return Ok(None);
    }
    let sample = data.subset(sample(data, SAMPLE / 2, &[]));
    let mut bank = Bank::new(sample, fitter, Vocabulary::Full, Domain::Total, budget)?;
    bank.grow_to(HIGHEST_COST_OF_STEP + fitter.depth.min(1), NO_LIMIT, budget)?;
    let early = data.subset(0..data.len().min(SAMPLE));
    for (_, index) in bank.terms() {
        // No value passes the term, and some come near it.
        let mut pairs = bank.row(index).iter().zip(&bank.sample.values);
        if pairs.clone().any(|(&term, &value)| i64::from(term) < value)
            || !pairs.any(|(&term, &value)| value > 0 && 8 * value >= 7 * i64::from(term))
        {
            continue;
        }
        for &axis in fitter.heaps {
            let law = step_back(&bank.expr(index), axis, data.arity);
            if early.column(&law, budget)? == early.values && data.fits(&law, budget)? {
                return Ok(Some(law));
            }
        }
    }
    Ok(None)
}

fn step_back(term: &Node, axis: usize, arity: usize) -> Node {
    let back = |places: Node| {
        let mut args: Vec<Node> = (0..arity).map(Node::slot).collect();
        args[axis] = Node::slot(axis) - places;
        args
    };
    let before = term.clone().with(&back(1.into()));
    let rises = term
        .clone()
        .below(1)
        .join(Binary::Or, before.below(term.clone()));
    rises.then(term.clone(), Node::recur(back(term.clone() + 1)))
}

//! Laws that are put together from simpler ones: a sum or product of two games, one law for each state, a sliding window,
//! and a function of one feature.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::bank::Bank;
use super::sample::sample;
use super::words::UNDEFINED;
use super::{Fitter, features, search};
use crate::base::{Budget, Int, OrLimit, Result, effort};
use crate::ir::{Binary, Node, Op, Unary};
use crate::law::data::Data;

/// How many features that determine the value get a search for the outer function.
const MAX_FEATURES: usize = 10;
/// A variable with at most this many values is a state, and each state gets a law of its own.
const MAX_STATES: usize = 8;

/// A window's recursion steps down by `f(n) + 1` at a time. If at this heap, and with this parameter, it takes more than
/// `FEW_STEPS` before `f` changes, the law is written to take those steps at once.
const FAR_HEAP: i64 = 1 << 60;
const FAR_PARAMETER: i64 = 1_000_000_007 * 999;
const FEW_STEPS: i64 = 1000;

fn bank(fitter: &Fitter, data: &Data, width: usize, budget: &Budget) -> Result<Bank> {
    let mut bank = Bank::new(
        data.subset(sample(data, width, &[])),
        fitter.constants,
        true,
    );
    if bank.sample.len() > 0 {
        bank.grow_to(4 + fitter.effort.min(1), 120_000, budget)?;
    }
    Ok(bank)
}

/// The values along `axis` where the other of two variables is `fixed`.
fn section(data: &Data, axis: usize, fixed: i64) -> Data {
    let rows = data.rows().filter(|(point, _)| point[1 - axis] == fixed);
    Data::of_pairs(rows.map(|(point, value)| (point[axis], value)), data.winner)
}

/// `f(x) xor h(y)`, as in a sum of two games, or `nim_mul(f(x), h(y))`, as in a product of two coin games.
pub(super) fn separable(fitter: &Fitter, data: &Data, budget: &Budget) -> Result<Option<Node>> {
    if data.arity != 2 || data.winner {
        return Ok(None);
    }
    for (op, neutral) in [(Binary::Xor, 0), (Binary::NimMul, 1)] {
        let Some((origin, _)) = data.rows().find(|row| row.1 == neutral) else {
            continue;
        };
        let mut factors = [BTreeMap::new(), BTreeMap::new()];
        for (axis, factor) in factors.iter_mut().enumerate() {
            factor.extend(
                section(data, axis, origin[1 - axis])
                    .rows()
                    .map(|(point, value)| (point[0], value)),
            );
        }
        let agrees = |(point, value): (&[i64], i64)| match (
            factors[0].get(&point[0]),
            factors[1].get(&point[1]),
        ) {
            (Some(&a), Some(&b)) => op.on_words(a, b) == Some(value),
            _ => true,
        };
        if !data.rows().all(agrees) {
            continue;
        }
        let mut parts = Vec::new();
        for (axis, factor) in factors.into_iter().enumerate() {
            parts.extend(
                fitter
                    .part(&Data::of_pairs(factor, false), budget)?
                    .map(|part| part.of(Node::slot(axis), "factor")),
            );
        }
        if let Ok([left, right]) = <[Node; 2]>::try_from(parts) {
            return data.patched(left.join(op, right), budget);
        }
    }
    Ok(None)
}

/// One law for each state, where one of two variables has only a few values or matters only by its residue.
pub(super) fn slices(fitter: &Fitter, data: &Data, budget: &Budget) -> Result<Option<Node>> {
    if data.arity != 2 || data.reach() <= 8 * MAX_STATES as i64 {
        return Ok(None);
    }
    'states: for (axis, modulus) in
        (0..2).flat_map(|axis| [None, Some(2), Some(3), Some(4)].map(|modulus| (axis, modulus)))
    {
        let mut lines = BTreeMap::<i64, BTreeMap<i64, i64>>::new();
        for (point, value) in data.rows() {
            let line = lines
                .entry(modulus.map_or(point[axis], |modulus| point[axis] % modulus))
                .or_default();
            if *line.entry(point[1 - axis]).or_insert(value) != value || lines.len() > MAX_STATES {
                continue 'states;
            }
        }
        let state = modulus.map_or(Node::slot(axis), |modulus| Node::slot(axis) % modulus);
        let mut law = None;
        for (fixed, line) in lines.into_iter().rev() {
            let Some(part) = fitter.part(&Data::of_pairs(line, data.winner), budget)? else {
                return Ok(None);
            };
            let part = part.of(Node::slot(1 - axis), "in_state");
            law = Some(law.map_or(part.clone(), |rest: Node| {
                state.clone().equals(fixed).then(part, rest)
            }));
        }
        return Ok(law);
    }
    Ok(None)
}

/// A formula in which one variable counts from 1, with a case of its own for 0. Many such formulas are out of the plain
/// search's reach only by that shift.
pub(super) fn from_one(fitter: &Fitter, data: &Data, budget: &Budget) -> Result<Option<Node>> {
    if data.arity < 2 {
        return Ok(None);
    }
    for axis in 0..data.arity {
        let mut inner = Data::new(data.arity, data.winner);
        let mut face = inner.clone();
        for (point, value) in data.rows() {
            let mut moved = point.to_vec();
            moved[axis] = (moved[axis] - 1).max(0);
            if point[axis] == 0 {
                &mut face
            } else {
                &mut inner
            }
            .push(&moved, value);
        }
        let allowance = budget.share((data.arity - axis) as u64);
        let Some(formula) = search::formula(fitter, &inner, 7, &allowance)? else {
            continue;
        };
        let shifted: Vec<Node> = (0..data.arity)
            .map(|slot| Node::slot(slot) - i64::from(slot == axis))
            .collect();
        let formula = formula.with(&shifted);
        if let Some(law) = data.patched(formula.clone(), budget)? {
            return Ok(Some(law));
        }
        if let Some(at_zero) = search::formula(fitter, &face, 6, budget)? {
            return Ok(Some(Node::slot(axis).equals(0).then(at_zero, formula)));
        }
    }
    Ok(None)
}

/// The law of "take 1 to `f(n)`" for a slowly rising `f`: a new value where `f` rises, and elsewhere the value of the
/// heap that has just left the window.
pub(super) fn sliding_window(
    fitter: &Fitter,
    data: &Data,
    budget: &Budget,
) -> Result<Option<Node>> {
    if data.winner {
        return Ok(None);
    }
    let bank = bank(fitter, data, 96, budget)?;
    let early = data.subset(0..data.len().min(2048));
    for (_, index) in bank.formulas() {
        let pairs = || {
            bank.row(index)
                .iter()
                .zip(&bank.sample.values)
                .map(|(&limit, &value)| (i64::from(limit), value))
        };
        if pairs().any(|(limit, value)| limit < value)
            || !pairs().any(|(limit, value)| 8 * value >= 7 * limit && value > 0)
        {
            continue;
        }
        for axis in 0..data.arity {
            let law = window_law(bank.expr(index), axis, data.arity, budget)?;
            // The recursion of a wrong candidate may be long, so only the first positions are tried here.
            let faults = early
                .misfits(&law, 1, &budget.allowing(effort::READING))
                .or_limit()?;
            if faults.is_some_and(|faults| faults.is_empty()) {
                return Ok(Some(law));
            }
        }
    }
    Ok(None)
}

fn window_law(limit: Node, axis: usize, arity: usize, budget: &Budget) -> Result<Node> {
    let n = || Node::slot(axis);
    let moved = |heap: Node| {
        (0..arity)
            .map(|slot| {
                if slot == axis {
                    heap.clone()
                } else {
                    Node::slot(slot)
                }
            })
            .collect::<Vec<_>>()
    };
    let step = limit.clone() + 1;
    let Some(start) = least_reaching(&limit, limit.clone(), axis) else {
        let rises = limit.clone().below(1).join(
            Binary::Or,
            limit.clone().with(&moved(n() - 1)).below(limit.clone()),
        );
        return Ok(rises.then(limit, Node::recur(moved(n() - step))));
    };
    // While the limit stays the same, so does the step. Where that lasts for many steps, they are all taken at once.
    let past = n() - start;
    let steps = past.clone() / step.clone();
    let far: Vec<Int> = (0..arity)
        .map(|slot| {
            if slot == axis {
                FAR_HEAP - 1
            } else {
                FAR_PARAMETER
            }
            .into()
        })
        .collect();
    let are_few = steps
        .at(&far, budget)
        .or_fault()?
        .is_some_and(|steps| steps <= FEW_STEPS);
    let drop = if are_few {
        step
    } else {
        (past.clone() + limit.clone()) / step.clone() * step
    };
    let rises = match past.sides() {
        Some((Binary::Subtract, heap, start)) => start.clone().equals(heap.clone()),
        _ => past.equals(0),
    };
    Ok(rises.then(limit, Node::recur(moved(n() - drop))))
}

/// The least heap at which `formula` reaches `value`, by undoing one rising operation after another.
fn least_reaching(formula: &Node, value: Node, axis: usize) -> Option<Node> {
    let (inner, value) = match (&formula.op, &formula.args[..]) {
        (Op::Slot(slot), _) if *slot == axis => return Some(value),
        (Op::Binary(Binary::Divide), [inner, divisor]) if !divisor.mentions(axis) => {
            (inner, value * divisor.clone())
        }
        (Op::Unary(Unary::Isqrt), [inner]) => (inner, value.clone() * value),
        (Op::Unary(Unary::Bitlen), [inner]) => {
            (inner, Node::binary(Binary::Power, 2.into(), value) / 2)
        }
        _ => return None,
    };
    least_reaching(inner, value, axis)
}

/// A law of one variable at a feature of the position, for a feature that determines the value.
pub(super) fn through_feature(
    fitter: &Fitter,
    data: &Data,
    budget: &Budget,
) -> Result<Option<Node>> {
    let bank = bank(fitter, data, 192, budget)?;
    let mut candidates = Vec::new();
    let mut known = FxHashMap::default();
    for (cost, index) in bank
        .formulas()
        .filter(|&(cost, _)| cost > 1 || data.arity > 1)
    {
        budget.spend(4)?;
        known.clear();
        let mut pairs = bank.row(index).iter().zip(&bank.sample.values);
        let determines = pairs.all(|(&key, &value)| {
            key != UNDEFINED && key >= 0 && *known.entry(key).or_insert(value) == value
        });
        if determines && 4 * known.len() <= 3 * bank.sample.len() && candidates.len() < 60 {
            candidates.push((cost, bank.expr(index)));
        }
    }
    for (axis, shift) in (0..data.arity).flat_map(|axis| [0, 1, -1].map(|shift| (axis, shift))) {
        let coarse = features::coarse(&(Node::slot(axis) + shift), fitter.constants);
        candidates.extend(
            coarse
                .into_iter()
                .map(|feature| (3 + usize::from(shift != 0), feature)),
        );
    }
    candidates.sort_by_key(|candidate| candidate.0);
    let mut best: Option<Node> = None;
    let mut tried = Vec::new();
    for (_, feature) in candidates {
        if tried.len() >= MAX_FEATURES
            || best
                .as_ref()
                .is_some_and(|best| best.size() <= feature.size() + 2)
        {
            break;
        }
        let mut attempt = || {
            let Some((outer, settled)) = quotient(data, &feature, budget)? else {
                return Ok(None);
            };
            if tried.contains(&outer.values) {
                return Ok(None);
            }
            tried.push(outer.values.clone());
            let table = if settled && outer.len() <= 32 {
                outer.first_of_line()
            } else {
                None
            };
            let table =
                table.map(|first| (Node::slot(0) - first).select(&outer.values, data.winner));
            let law = if outer.len() >= 6 {
                fitter.part(&outer, &budget.share(2).allowing(effort::FORMULA))?
            } else {
                None
            };
            let law = law.map_or_else(
                || from_first_win(fitter, &outer, budget),
                |law| Ok(Some(law)),
            )?;
            let law = law.into_iter().chain(table).min_by_key(Node::size);
            law.map_or(Ok(None), |law| {
                data.patched(law.of(feature.clone(), "outer"), budget)
            })
        };
        best = best
            .into_iter()
            .chain(attempt().or_limit()?.flatten())
            .min_by_key(Node::size);
    }
    Ok(best)
}

/// A function of one variable that is 0 up to some point, and a short formula in the distance from there.
fn from_first_win(fitter: &Fitter, data: &Data, budget: &Budget) -> Result<Option<Node>> {
    const LEAST_VALUES: usize = 8;
    let Some(start) = data
        .rows()
        .find(|row| row.1 != 0)
        .map(|row| row.0[0])
        .filter(|&start| start > 0)
    else {
        return Ok(None);
    };
    let rows = data.rows().filter(|row| row.0[0] >= start);
    let rest = Data::of_pairs(
        rows.map(|(point, value)| (point[0] - start, value)),
        data.winner,
    );
    if data.winner || rest.len() < LEAST_VALUES {
        return Ok(None);
    }
    let formula = search::formula(fitter, &rest, 4, &budget.share(2).allowing(effort::FORMULA))?;
    Ok(formula.map(|formula| {
        Node::slot(0)
            .below(start)
            .then(0, formula.with(&[Node::slot(0) - start]))
    }))
}

/// The value as a function of `feature`, if it is one and the feature often repeats. The flag says that the feature
/// took all its values early in the table.
fn quotient(data: &Data, feature: &Node, budget: &Budget) -> Result<Option<(Data, bool)>> {
    let mut outer = BTreeMap::new();
    let mut last_new = 0;
    for index in data.exceptional()..data.len() {
        let Some(key) = data
            .evaluate(feature, index, budget)?
            .filter(|&key| key >= 0)
        else {
            return Ok(None);
        };
        last_new = if outer.contains_key(&key) {
            last_new
        } else {
            index
        };
        if *outer.entry(key).or_insert(data.values[index]) != data.values[index] {
            return Ok(None);
        }
    }
    for index in 0..data.exceptional() {
        if let Some(key) = data
            .evaluate(feature, index, budget)?
            .filter(|&key| key >= 0)
        {
            outer.entry(key).or_insert(data.values[index]);
        }
    }
    Ok((2 * outer.len() <= data.len()).then(|| {
        (
            Data::of_pairs(outer, data.winner),
            last_new < data.len() / 32,
        )
    }))
}

//! Laws that are put together from laws of one variable.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::bank::Bank;
use super::sample::sample;
use super::words::UNDEFINED;
use super::{Fitter, features, search};
use crate::base::{Budget, OrLimit, Result};
use crate::law::data::Data;
use crate::law::expr::Expr;
use crate::law::operations::{Binary, Unary};

/// How many features that determine the value get a search for the outer function.
const MAX_FEATURES: usize = 10;
/// A variable with at most this many values is a state, and each state gets a law of its own.
const MAX_STATES: usize = 8;

fn bank(fitter: &Fitter, data: &Data, width: usize, budget: &Budget) -> Result<Bank> {
    let mut bank = Bank::new(data.subset(sample(data, width, &[])), fitter.constants, true);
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
pub(super) fn separable(fitter: &Fitter, data: &Data, budget: &Budget) -> Result<Option<Expr>> {
    if data.arity != 2 || data.winner {
        return Ok(None);
    }
    for (op, neutral) in [(Binary::Xor, 0), (Binary::NimMul, 1)] {
        let Some((origin, _)) = data.rows().find(|row| row.1 == neutral) else { continue };
        let mut factors = [BTreeMap::new(), BTreeMap::new()];
        for (axis, factor) in factors.iter_mut().enumerate() {
            factor.extend(section(data, axis, origin[1 - axis]).rows().map(|(point, value)| (point[0], value)));
        }
        let agrees = |(point, value): (&[i64], i64)| match (factors[0].get(&point[0]), factors[1].get(&point[1])) {
            (Some(&a), Some(&b)) => op.apply(&a.into(), &b.into(), budget).is_ok_and(|joined| joined == value),
            _ => true,
        };
        if !data.rows().all(agrees) {
            continue;
        }
        let mut parts = Vec::new();
        for (axis, factor) in factors.into_iter().enumerate() {
            parts.extend(
                fitter.part(&Data::of_pairs(factor, false), budget)?.map(|part| part.of(Expr::Var(axis), "factor")),
            );
        }
        if let Ok([left, right]) = <[Expr; 2]>::try_from(parts) {
            return data.patched(left.join(op, right), budget);
        }
    }
    Ok(None)
}

/// One law for each state, where one of two variables has only a few values or matters only by its residue.
pub(super) fn slices(fitter: &Fitter, data: &Data, budget: &Budget) -> Result<Option<Expr>> {
    let axes = (0..2).filter(|_| data.arity == 2 && data.reach() > 8 * MAX_STATES as i64);
    'states: for (axis, modulus) in
        axes.flat_map(|axis| [None, Some(2), Some(3), Some(4)].map(|modulus| (axis, modulus)))
    {
        let mut lines = BTreeMap::<i64, BTreeMap<i64, i64>>::new();
        for (point, value) in data.rows() {
            let line = lines.entry(modulus.map_or(point[axis], |modulus| point[axis] % modulus)).or_default();
            if *line.entry(point[1 - axis]).or_insert(value) != value || lines.len() > MAX_STATES {
                continue 'states;
            }
        }
        let (state, mut law) = (modulus.map_or(Expr::Var(axis), |modulus| Expr::Var(axis) % modulus), None);
        for (fixed, line) in lines.into_iter().rev() {
            let Some(part) = fitter.part(&Data::of_pairs(line, data.winner), budget)? else { return Ok(None) };
            let part = part.of(Expr::Var(1 - axis), "in_state");
            law = Some(law.map_or(part.clone(), |rest: Expr| state.clone().equals(fixed).then(part, rest)));
        }
        return Ok(law);
    }
    Ok(None)
}

/// A formula in which one variable counts from 1, with a case of its own for 0. Many such formulas are out of the plain
/// search's reach only by that shift.
pub(super) fn from_one(fitter: &Fitter, data: &Data, budget: &Budget) -> Result<Option<Expr>> {
    for axis in (0..data.arity).filter(|_| data.arity > 1) {
        let (mut inner, mut face) = (Data::new(data.arity, data.winner), Data::new(data.arity, data.winner));
        for (point, value) in data.rows() {
            let mut moved = point.to_vec();
            moved[axis] = (moved[axis] - 1).max(0);
            if point[axis] == 0 { &mut face } else { &mut inner }.push(&moved, value);
        }
        let slice = budget.share(1.0 / (data.arity - axis) as f64, f64::INFINITY);
        let Some(formula) = search::formula(fitter, &inner, 7, &slice)? else { continue };
        let shifted: Vec<Expr> = (0..data.arity).map(|own| Expr::Var(own) - i64::from(own == axis)).collect();
        let formula = formula.with(&shifted);
        if let Some(law) = data.patched(formula.clone(), budget)? {
            return Ok(Some(law));
        }
        if let Some(at_zero) = search::formula(fitter, &face, 6, budget)? {
            return Ok(Some(Expr::Var(axis).equals(0).then(at_zero, formula)));
        }
    }
    Ok(None)
}

/// The law of "take 1 to `f(n)`" for a slowly rising `f`: a new value where `f` rises, and elsewhere the value of the
/// heap that has just left the window.
pub(super) fn sliding_window(fitter: &Fitter, data: &Data, budget: &Budget) -> Result<Option<Expr>> {
    if data.winner {
        return Ok(None);
    }
    let (bank, early) = (bank(fitter, data, 96, budget)?, data.subset(0..data.len().min(2048)));
    for (_, index) in bank.formulas() {
        let pairs =
            || bank.row(index).iter().zip(&bank.sample.values).map(|(&limit, &value)| (i64::from(limit), value));
        if pairs().any(|(limit, value)| limit < value)
            || !pairs().any(|(limit, value)| 8 * value >= 7 * limit && value > 0)
        {
            continue;
        }
        for axis in 0..data.arity {
            let law = window_law(bank.expr(index), axis, data.arity);
            // The recursion of a wrong candidate may be long, so only the first positions are tried here.
            let faults = early.misfits(&law, 1, &budget.slice(0.1)).or_limit()?;
            if faults.is_some_and(|faults| faults.is_empty()) {
                return Ok(Some(law));
            }
        }
    }
    Ok(None)
}

fn window_law(limit: Expr, axis: usize, arity: usize) -> Expr {
    let n = || Expr::Var(axis);
    let moved =
        |heap: Expr| (0..arity).map(|own| if own == axis { heap.clone() } else { Expr::Var(own) }).collect::<Vec<_>>();
    let (rises, drop) = match &limit {
        // While the quotient stays the same, so does the step, and all those steps are taken at once.
        Expr::Binary(Binary::Divide, sides) if sides[0] == n() => {
            let (rest, step) = (n() % sides[1].clone(), limit.clone() + 1);
            let few_steps = matches!(&sides[1], Expr::Const(divisor) if *divisor <= 1000);
            (rest.clone().equals(0), if few_steps { step } else { (rest + limit.clone()) / step.clone() * step })
        }
        Expr::Unary(Unary::Isqrt, operand) if **operand == n() => {
            ((limit.clone() * limit.clone()).equals(n()), limit.clone() + 1)
        }
        _ => {
            let before = limit.clone().with(&moved(n() - 1));
            (limit.clone().below(1).join(Binary::Or, before.below(limit.clone())), limit.clone() + 1)
        }
    };
    rises.then(limit, Expr::Recur(moved(n() - drop)))
}

/// A law of one variable at a feature of the position, for a feature that determines the value.
pub(super) fn through_feature(fitter: &Fitter, data: &Data, budget: &Budget) -> Result<Option<Expr>> {
    let bank = bank(fitter, data, 192, budget)?;
    let mut candidates = Vec::new();
    let mut known = FxHashMap::default();
    for (cost, index) in bank.formulas().filter(|&(cost, _)| cost > 1 || data.arity > 1) {
        budget.spend(4)?;
        known.clear();
        let mut pairs = bank.row(index).iter().zip(&bank.sample.values);
        let determines =
            pairs.all(|(&key, &value)| key != UNDEFINED && key >= 0 && *known.entry(key).or_insert(value) == value);
        if determines && 4 * known.len() <= 3 * bank.sample.len() && candidates.len() < 60 {
            candidates.push((cost, bank.expr(index)));
        }
    }
    for (axis, shift) in (0..data.arity).flat_map(|axis| [0, 1, -1].map(|shift| (axis, shift))) {
        let coarse = features::coarse(&(Expr::Var(axis) + shift), fitter.constants);
        candidates.extend(coarse.into_iter().map(|feature| (3 + usize::from(shift != 0), feature)));
    }
    candidates.sort_by_key(|candidate| candidate.0);
    let (mut best, mut tried) = (None::<Expr>, Vec::new());
    for (_, feature) in candidates {
        if tried.len() >= MAX_FEATURES || best.as_ref().is_some_and(|best| best.size() <= feature.size() + 2) {
            break;
        }
        let mut attempt = || {
            let Some((outer, settled)) = quotient(data, &feature, budget)? else { return Ok(None) };
            if tried.contains(&outer.values) {
                return Ok(None);
            }
            tried.push(outer.values.clone());
            let table = outer.first_of_line().filter(|_| settled && outer.len() <= 32);
            let table = table.map(|first| (Expr::Var(0) - first).select(&outer.values, data.winner));
            let law = if outer.len() >= 6 { fitter.part(&outer, &budget.share(0.5, 0.3))? } else { None };
            let law = law.into_iter().chain(table).min_by_key(Expr::size);
            law.map_or(Ok(None), |law| data.patched(law.of(feature.clone(), "outer"), budget))
        };
        best = best.into_iter().chain(attempt().or_limit()?.flatten()).min_by_key(Expr::size);
    }
    Ok(best)
}

/// The value as a function of `feature`, if it is one and the feature often repeats. The flag says that the feature
/// took all its values early in the table.
fn quotient(data: &Data, feature: &Expr, budget: &Budget) -> Result<Option<(Data, bool)>> {
    let (mut outer, mut last_new) = (BTreeMap::new(), 0);
    let (small, others) = (0..data.exceptional(), data.exceptional()..data.len());
    for index in others {
        let Some(key) = data.evaluate(feature, index, budget)?.filter(|&key| key >= 0) else { return Ok(None) };
        last_new = if outer.contains_key(&key) { last_new } else { index };
        if *outer.entry(key).or_insert(data.values[index]) != data.values[index] {
            return Ok(None);
        }
    }
    for index in small {
        if let Some(key) = data.evaluate(feature, index, budget)?.filter(|&key| key >= 0) {
            outer.entry(key).or_insert(data.values[index]);
        }
    }
    Ok((2 * outer.len() <= data.len()).then(|| (Data::of_pairs(outer, data.winner), last_new < data.len() / 32)))
}

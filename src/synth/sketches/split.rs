//! Laws that are put together from the laws of their states, of their factors, or of their values' digits.

use std::collections::{BTreeMap, BTreeSet};

use super::variables::reframed;
use crate::base::{Budget, Result};
use crate::ir::{Binary, Node};
use crate::synth::fitter::{MEDIUM, SHORT};
use crate::synth::{Data, Fitter};

/// A variable with at most this many values is a state, and each state gets a law of its own.
const MOST_STATES: usize = 12;
/// Another variable must have this many times as many values as there are states.
const LEAST_SPAN: i64 = 4;
/// The moduli by which a variable may matter.
const STATE_MODULI: [i64; 3] = [2, 3, 4];

/// One law for each state, where a variable has only a few values or matters only by its residue.
pub(in crate::synth) fn by_states(
    fitter: &Fitter,
    data: &Data,
    budget: &Budget,
) -> Result<Option<Node>> {
    if data.arity < 2 {
        return Ok(None);
    }
    for modulus in [None].into_iter().chain(STATE_MODULI.map(Some)) {
        for axis in (0..data.arity).rev() {
            let mut frame: Vec<Node> = (0..data.arity).map(Node::slot).collect();
            if let Some(modulus) = modulus {
                frame[axis] = Node::slot(axis) % modulus;
            }
            let states: BTreeSet<i64> = data.column(&frame[axis], budget)?.into_iter().collect();
            let is_few =
                states.len() <= MOST_STATES && LEAST_SPAN * states.len() as i64 <= data.reach();
            if is_few && let Some(framed) = reframed(data, &frame, budget)? {
                return match each_state(fitter, &framed, axis, &states, budget)? {
                    Some(law) => data.patched(law.with(&frame), budget),
                    None => Ok(None),
                };
            }
        }
    }
    Ok(None)
}

fn each_state(
    fitter: &Fitter,
    data: &Data,
    axis: usize,
    states: &BTreeSet<i64>,
    budget: &Budget,
) -> Result<Option<Node>> {
    let mut cases: Vec<(Vec<i64>, Node)> = Vec::new();
    for &state in states {
        let face = data.subset((0..data.len()).filter(|&row| data.point(row)[axis] == state));
        let Some(part) = fitter.on_face(&face, axis, budget)? else {
            return Ok(None);
        };
        match cases.iter_mut().find(|(_, known)| *known == part) {
            Some((alike, _)) => alike.push(state),
            None => cases.push((vec![state], part)),
        }
    }
    let Some((_, last)) = cases.pop() else {
        return Ok(None);
    };
    let case =
        |rest, (alike, part): (Vec<i64>, Node)| Node::slot(axis).among(&alike).then(part, rest);
    Ok(Some(cases.into_iter().rfold(last, case)))
}

/// `f(x) xor h(y)`, as in a sum of two games, or `nim_mul(f(x), h(y))`, as in a product of two coin games.
pub(in crate::synth) fn into_factors(
    fitter: &Fitter,
    data: &Data,
    budget: &Budget,
) -> Result<Option<Node>> {
    if data.arity < 2 || data.winner {
        return Ok(None);
    }
    for (op, neutral) in [(Binary::Xor, 0), (Binary::NimMul, 1)] {
        let Some((origin, _)) = data.rows().find(|&(_, value)| value == neutral) else {
            continue;
        };
        budget.spend(2 * data.len() as u64)?;
        let mut factors = vec![BTreeMap::new(); data.arity];
        for (point, value) in data.rows() {
            for (axis, factor) in factors.iter_mut().enumerate() {
                if (0..data.arity).all(|other| other == axis || point[other] == origin[other]) {
                    factor.insert(point[axis], value);
                }
            }
        }
        let agrees = |(point, value): (&[i64], i64)| {
            let mut parts = factors.iter().zip(point).map(|(factor, at)| factor.get(at));
            let whole = parts.try_fold(neutral, |whole, part| op.on_words(whole, *part?));
            whole.is_none_or(|whole| whole == value)
        };
        if !data.rows().all(agrees) {
            continue;
        }
        let mut parts = Vec::new();
        for (axis, factor) in factors.into_iter().enumerate() {
            let Some(part) = fitter.part(&Data::of_pairs(factor, false), budget)? else {
                return Ok(None);
            };
            parts.push(part.of(Node::slot(axis), "factor"));
        }
        let law = parts.into_iter().reduce(|whole, part| whole.join(op, part));
        return law.map_or(Ok(None), |law| data.patched(law, budget));
    }
    Ok(None)
}

/// `base * high + low`, with a formula for the value's last digit in some base and another for the rest.
pub(in crate::synth) fn by_digits(
    fitter: &Fitter,
    data: &Data,
    budget: &Budget,
) -> Result<Option<Node>> {
    if data.winner {
        return Ok(None);
    }
    for (_, base) in fitter.moduli(data) {
        let bases = data.column(&base, budget)?;
        let digits = |op: Binary| {
            let digit = |(&value, &base)| op.on_words(value, base);
            let digits = data.values.iter().zip(&bases).map(digit);
            Some(data.valued(digits.collect::<Option<_>>()?, false))
        };
        if let (Some(low), Some(high)) = (digits(Binary::Remainder), digits(Binary::Divide))
            && let Some(low) = fitter.formula(&low, SHORT, budget)?
            && let Some(high) = fitter.formula(&high, MEDIUM, &budget.share(2))?
        {
            return data.patched(base * high + low, budget);
        }
    }
    Ok(None)
}

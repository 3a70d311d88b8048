//! Values that stay the same when a fixed vector is taken from the variables, as when one move answers another.
//!
//! The vector is taken as often as it can be. That leaves an input near the edge of the table, where one variable has few
//! values.

use super::variables::reframed;
use crate::base::{Budget, Result};
use crate::ir::{Binary, Function, Node};
use crate::synth::affine::coefficients;
use crate::synth::exceptions::completed;
use crate::synth::{Data, Fitter};

/// The largest entry of a vector, for two variables and for three.
const LARGEST_ENTRIES: [i64; 2] = [24, 6];
/// This many of the last steps towards the edge may change the value, and are not taken.
const MOST_HELD_BACK: i64 = 2;
/// The table must reach this many times as far as the strip at its edge.
const LEAST_REPEATS: i64 = 3;

pub(in crate::synth) fn to_the_edge(
    fitter: &Fitter,
    data: &Data,
    budget: &Budget,
) -> Result<Option<Node>> {
    let Some(&largest) = LARGEST_ENTRIES.get(data.arity.wrapping_sub(2)) else {
        return Ok(None);
    };
    let mut vectors = coefficients(data.arity, largest);
    vectors.retain(|vector| {
        vector.iter().all(|&entry| entry >= 0)
            && vector.iter().filter(|&&entry| entry > 0).count() > 1
    });
    for vector in vectors {
        if let Some(held_back) = held_back(data, &vector, budget)? {
            return law(fitter, data, &vector, held_back, budget);
        }
    }
    Ok(None)
}

/// How often the vector fits into a point.
fn times(point: &[i64], vector: &[i64]) -> i64 {
    let quotients = point
        .iter()
        .zip(vector)
        .filter_map(|(at, &by)| at.checked_div(by));
    quotients.min().unwrap_or(0)
}

/// How many of the last steps must not be taken, if all others keep the value.
fn held_back(data: &Data, vector: &[i64], budget: &Budget) -> Result<Option<i64>> {
    let mut held_back = 0;
    let mut farthest = 0;
    for row in (0..data.len()).rev() {
        budget.spend(2)?;
        let point = data.point(row);
        let times = times(point, vector);
        farthest = farthest.max(times);
        let nearer: Vec<i64> = point.iter().zip(vector).map(|(at, by)| at - by).collect();
        if times > held_back && data.value_at(&nearer) != Some(data.values[row]) {
            held_back = times;
            if held_back > MOST_HELD_BACK {
                return Ok(None);
            }
        }
    }
    Ok((farthest >= LEAST_REPEATS * (held_back + 1)).then_some(held_back))
}

fn law(
    fitter: &Fitter,
    data: &Data,
    vector: &[i64],
    held_back: i64,
    budget: &Budget,
) -> Result<Option<Node>> {
    let axes = || (0..data.arity).filter(|&axis| vector[axis] > 0);
    let quotients = axes().map(|axis| Node::slot(axis) / vector[axis]);
    let mut steps = quotients
        .reduce(|least, next| least.join(Binary::Min, next))
        .expect("the vector is not zero");
    if held_back > 0 {
        steps = (steps - held_back).join(Binary::Max, 0);
    }
    let moved = |axis: usize| Node::slot(axis) - steps.clone() * vector[axis];
    let frame: Vec<Node> = (0..data.arity).map(moved).collect();
    let Some(mut strip) = reframed(data, &frame, budget)? else {
        return Ok(None);
    };
    // Each arm of the strip is narrow in one variable.
    let mut arms = Vec::new();
    for axis in axes() {
        let width = (held_back + 1) * vector[axis];
        let (arm, rest): (Vec<_>, Vec<_>) =
            (0..strip.len()).partition(|&row| strip.point(row)[axis] < width);
        let Some(part) = fitter.part(&strip.subset(arm), budget)? else {
            return Ok(None);
        };
        arms.push((Node::slot(axis).below(width), part));
        strip = strip.subset(rest);
    }
    let (_, last) = arms.pop().expect("the vector is not zero");
    let inner = arms
        .into_iter()
        .rfold(last, |rest, (is_in, part)| is_in.then(part, rest));
    let params = ["x", "y", "z"].map(String::from)[..data.arity].to_vec();
    let law = Node::apply(Function::built("near_edge", params, inner), frame);
    completed(fitter, data, law, budget)
}

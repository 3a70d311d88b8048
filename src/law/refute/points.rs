//! Chooses the large positions at which a law of a few integers is attacked.

use crate::base::Int;
use crate::ir::Point;
use crate::law::Law;
use crate::law::gather::{Scope, point_of};
use crate::synth::Data;
use crate::synth::shape::Shape;

/// The positions at which a fit is most likely to break: the one asked about, and those at the rules' own numbers.
pub(super) fn suspects(scope: &Scope, law: &Law, data: &Data, numbers: &[Int]) -> Vec<Point> {
    let mut numbers = numbers.to_vec();
    if let Some(Shape::Runs(runs)) = law.shape.as_deref() {
        numbers.extend(runs.starts().rev().take(8).map(|start| start - 1));
    }
    let mut points: Vec<Point> = scope
        .subject
        .asked
        .iter()
        .filter_map(|asked| point_of(asked).ok())
        .collect();
    let bases = [0, data.len() / 2, data.len().saturating_sub(1)]
        .map(|index| (index < data.len()).then(|| data.exact_point(index)));
    let bases: Vec<Point> = points
        .iter()
        .cloned()
        .chain(bases.into_iter().flatten())
        .collect();
    for near in numbers.iter().flat_map(|number| {
        [-1, 0, 1, 2, 3]
            .map(|shift| number + shift)
            .into_iter()
            .chain([number * 2, number * 2 + 1])
    }) {
        points.push(vec![near.clone(); data.arity].into());
        for (base, axis) in bases
            .iter()
            .flat_map(|base| (0..data.arity).map(move |axis| (base, axis)))
        {
            let mut point = base.clone();
            point[axis] = near.clone();
            points.push(point);
        }
    }
    let mut seen = rustc_hash::FxHashSet::default();
    points.retain(|point| seen.insert(point.clone()));
    points
}

/// A position beyond the table. Half lie near enough for their options to be listed.
pub(super) fn random_point(data: &Data, top: Option<&Int>, random: &mut fastrand::Rng) -> Point {
    let reach = data.reach().max(4);
    let top = top.map_or(1 << 62, |top| top.saturate().min(1 << 62)) as i64;
    let near = if random.bool() {
        top.min(reach.saturating_mul(8))
    } else {
        top
    };
    let least = 1 << random.u32(reach.ilog2()..=near.max(reach).ilog2());
    let size = random
        .i64(least..=least - 1 + least)
        .clamp(reach.min(near), near.max(1));
    let number = |random: &mut fastrand::Rng| match random.u8(..4) {
        0 => {
            let base = [2, 2, 2, 3, 3, 5, 10][random.u32(..7) as usize];
            let power = i64::pow(base, size.max(1).ilog(base));
            let power = if random.bool() { power } else { power / base };
            let factor = if random.bool() {
                1
            } else {
                random.i64(1..=base)
            };
            power.checked_mul(factor).unwrap_or(power) + random.i64(-1..=1)
        }
        _ => random.i64(size / 2..=size),
    };
    let mut point = if data.len() == 0 {
        vec![Int::ONE; data.arity].into()
    } else {
        data.exact_point(random.u64(..data.len() as u64) as usize)
    };
    let large = random.u32(..data.arity as u32) as usize;
    for axis in 0..data.arity {
        if axis == large || random.u8(..3) > 0 {
            point[axis] = (number(random)
                >> if axis == large || random.bool() {
                    0
                } else {
                    random.u32(..=size.max(1).ilog2())
                })
            .into();
        }
    }
    point
}

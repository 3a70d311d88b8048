//! Lost pairs that follow a Beatty sequence of a quadratic irrational, as in Wythoff's game and its kin.

use crate::base::{Budget, Result};
use crate::ir::{Binary, Node, Unary};
use crate::synth::Data;

const MAX_RADICAND: i64 = 260;
const MAX_DENOMINATOR: i64 = 8;
/// The offsets of the sequence are sought among fractions with denominators up to this.
const MAX_PARTS: i64 = 6;
/// The most by which the stride of the distances may exceed a parameter.
const MAX_SHIFT: i64 = 2;
/// This many of the first lost pairs may be irregular.
const IRREGULAR: usize = 3;

/// A law for the winner of two heaps: the smaller is a rounded multiple of their distance, in exact integer form.
pub(in crate::synth) fn pairs(data: &Data, budget: &Budget) -> Result<Option<Node>> {
    if data.arity == 3 && data.winner {
        return with_stride(data, budget);
    }
    if data.arity != 2 || !data.winner {
        return Ok(None);
    }
    let (x, y) = (|| Node::slot(0), || Node::slot(1));
    let side = |small: usize| -> Vec<(i64, i64)> {
        let lost = data
            .rows()
            .filter(|(point, value)| *value == 0 && point[small] <= point[1 - small]);
        lost.map(|(point, _)| (point[small], point[1 - small] - point[small]))
            .skip(IRREGULAR)
            .collect()
    };
    let (upper, lower) = (side(0), side(1));
    let mut both = [&upper[..], &lower[..]].concat();
    both.sort_unstable();
    for law in curves(&both, budget)? {
        let law = law.with(&[x().join(Binary::Min, y()), (x() - y()).under(Unary::Abs)]);
        if let Some(law) = data.patched(law, budget)? {
            return Ok(Some(law));
        }
    }
    let (upper, lower) = (
        curves(&upper, budget)?.into_iter().next(),
        curves(&lower, budget)?.into_iter().next(),
    );
    let Some((upper, lower)) = upper.zip(lower) else {
        return Ok(None);
    };
    data.patched(
        x().below(y())
            .then(upper.with(&[x(), y() - x()]), lower.with(&[y(), x() - y()])),
        budget,
    )
}

/// The same for a game with a parameter, where the heaps of the `n`-th lost pair differ by `t * n`, and `t` is the parameter
/// or a little more.
///
/// Two Beatty sequences that hold each number once and differ by `t * n` have the ratios `(2 ∓ t + √(t² + 4)) / 2`.
fn with_stride(data: &Data, budget: &Budget) -> Result<Option<Node>> {
    for (axis, shift) in
        (0..data.arity).flat_map(|axis| (0..=MAX_SHIFT).map(move |shift| (axis, shift)))
    {
        let [x, y, stride] = [0, 1, 2].map(Node::slot);
        let distance = (x.clone() - y.clone()).under(Unary::Abs);
        let index = distance.clone() / stride;
        let square = |side: Node| side.clone().join(Binary::Multiply, side);
        let root = (square(distance.clone()) + square(index.clone()) * 4).under(Unary::Isqrt);
        let partner = index + (root - distance.clone()) / 2;
        let is_off_stride = (distance % Node::slot(2)).join(Binary::NotEqual, 0);
        let law = is_off_stride.join(
            Binary::Or,
            x.join(Binary::Min, y).join(Binary::NotEqual, partner),
        );
        let mut args: Vec<Node> = (0..data.arity)
            .filter(|&other| other != axis)
            .map(Node::slot)
            .collect();
        args.push(Node::slot(axis) + shift);
        if let Some(law) = data.patched(law.with(&args), budget)? {
            return Ok(Some(law));
        }
    }
    Ok(None)
}

/// The simplest formulas in a heap and a distance that are false just on a Beatty sequence through these pairs of the two.
fn curves(pairs: &[(i64, i64)], budget: &Budget) -> Result<Vec<Node>> {
    let (Some(first), Some(last)) = (pairs.first(), pairs.last()) else {
        return Ok(Vec::new());
    };
    let stride = pairs
        .iter()
        .fold(0, |stride, pair| num_integer::gcd(stride, pair.1 - first.1));
    if pairs.len() < 8 || stride == 0 || last.1 <= first.1 {
        return Ok(Vec::new());
    }
    let slope = (last.0 - first.0) as f64 / ((last.1 - first.1) / stride) as f64;
    let mut found = Vec::new();
    for (denominator, radicand) in
        (1..=MAX_DENOMINATOR).flat_map(|q| (2..=MAX_RADICAND).map(move |d| (q, d)))
    {
        budget.spend(pairs.len() as u64 / 8)?;
        let root = (radicand as f64).sqrt();
        let whole = (slope * denominator as f64 - root).round() as i64;
        let ratio = (whole as f64 + root) / denominator as f64;
        // The offset that is added before rounding down must lie in `low..high`.
        let gaps = pairs
            .iter()
            .map(|&(heap, distance)| heap as f64 - ratio * (distance / stride) as f64);
        let (low, high) = gaps.fold((f64::MIN, f64::MAX), |(low, high), gap| {
            (low.max(gap), high.min(gap + 1.0))
        });
        if radicand.isqrt().pow(2) == radicand || low >= high {
            continue;
        }
        for (parts, shift) in
            (1..=MAX_PARTS).flat_map(|parts| (-parts..=2 * parts).map(move |shift| (parts, shift)))
        {
            let offset = (low * parts as f64 - ratio * shift as f64 - 1e-9).ceil();
            if (ratio * shift as f64 + offset) / (parts as f64) < high {
                let k = || Node::slot(1) / stride * parts + shift;
                let terms = [
                    (whole, k()),
                    (1, (k() * radicand * k()).under(Unary::Isqrt)),
                ];
                let partner =
                    Node::linear(terms, offset as i64 * denominator) / (denominator * parts);
                let off_curve = Node::slot(0).join(Binary::NotEqual, partner);
                let on_stride = if stride == 1 {
                    Node::truth(true)
                } else {
                    (Node::slot(1) % stride).equals(first.1.rem_euclid(stride))
                };
                let weight = denominator * radicand * parts * parts * (1 + shift.abs());
                found.push((weight, on_stride.then(off_curve, Node::truth(true))));
            }
        }
    }
    found.sort_by_key(|curve| curve.0);
    Ok(found.into_iter().take(16).map(|curve| curve.1).collect())
}

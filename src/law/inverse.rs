//! Inverts a law: guesses the arguments at which it takes a wanted value.
//!
//! A position may have 10^18 options. These *candidates* tell a sample of them where to look, for a winning move or for an
//! option that refutes the law. Whoever uses a candidate tests it.

use rustc_hash::FxHashSet;

use super::formula::{Form, Law};
use super::gather::{Scope, values_of};
use crate::base::{Budget, Int, OrLimit, Result};
use crate::ir::{Args, Binary, Gauge, Machine, Node, Op, Point, Unary};
use crate::synth::Data;
use crate::synth::shape::shapes;

/// How many parts of a formula are looked at, and how many of its turning points are followed along a move.
const MOST_PARTS: usize = 80;
const MOST_GAUGES: usize = 6;
/// A part's value with more bits than this is no candidate.
const LONGEST_PART: u64 = 4096;

/// Arguments to try in the options of `point`, for one whose value is `target`.
pub(super) fn candidates(
    law: &Law,
    point: &[Int],
    target: &Int,
    budget: &Budget,
) -> Result<Vec<Int>> {
    let mut heaps = vec![target.clone(), Int::ZERO, Int::ONE];
    heaps.extend(
        point
            .iter()
            .flat_map(|variable| [variable / 2, variable.clone()]),
    );
    let preimages = law.shape.as_ref().map_or(Vec::new(), |shape| {
        shape.preimages(target, &(&point[0] - 1))
    });
    if preimages.is_empty() {
        heaps.extend(
            in_window(law, point, target, &budget.share(2))
                .or_fault()?
                .flatten(),
        );
        solve(law, point, target, &mut heaps, budget).or_limit()?;
    }
    heaps.extend(preimages);
    let mut seen = FxHashSet::default();
    heaps.retain(|heap| !heap.is_negative() && seen.insert(heap.clone()));
    Ok(heaps)
}

/// The positions that differ from `point` in one variable, and that the law calls lost.
pub(super) fn lost_beside(law: &Law, point: &[Int], budget: &Budget) -> Result<Vec<Args>> {
    let mut lost = Vec::new();
    for heap in candidates(law, point, &Int::ZERO, budget)
        .or_fault()?
        .unwrap_or_default()
    {
        for variable in 0..point.len() {
            let mut other = point.to_vec();
            other[variable] = heap.clone();
            if law.number(&other, budget).or_fault()? == Some(Int::ZERO) {
                lost.push(values_of(&other));
            }
        }
    }
    Ok(lost)
}

/// The candidates for an option of one component, and for one of two in which the other is very small or nearly whole.
pub(super) fn candidates_in_pairs(
    law: &Law,
    point: &[Int],
    target: &Int,
    budget: &Budget,
) -> Result<Vec<Int>> {
    let mut all = candidates(law, point, target, budget)?;
    if let ([heap], false) = (point, law.winner) {
        for other in (0..3)
            .flat_map(|offset| [Int::Small(offset), heap - 1 - offset])
            .filter(|other| !other.is_negative())
        {
            if let Some(value) = law.number(&[other], budget).or_fault()? {
                all.extend(
                    candidates(law, point, &(target ^ value), budget)?
                        .into_iter()
                        .skip(3)
                        .take(8),
                );
            }
        }
    }
    Ok(all)
}

/// The parts of a formula that mention no variable but its own, as far as the first few.
fn parts(law: &Law) -> Vec<&Node> {
    fn collect<'n>(node: &'n Node, parts: &mut Vec<&'n Node>) {
        if node.op != Op::Each && parts.len() < MOST_PARTS {
            parts.push(node);
            node.args.iter().for_each(|arg| collect(arg, parts));
        }
    }
    let mut parts = Vec::new();
    if let Form::Formula(function) = &law.form {
        collect(&function.body, &mut parts);
    }
    parts
}

/// The value of one of a formula's [`parts`].
fn part_at(law: &Law, part: &Node, point: &[Int], budget: &Budget) -> Result<Int> {
    Machine::new(&law.program, budget)
        .part_of(&law.function(), part, values_of(point))?
        .into_number()
}

/// The quantities whose signs decide which way the formula goes: the gaps in its comparisons, its `min`, `max` and `abs`.
fn turning_points(law: &Law) -> impl Iterator<Item = Node> {
    parts(law)
        .into_iter()
        .filter_map(|part| match (&part.op, &part.args[..]) {
            (Op::Unary(Unary::Abs), [operand]) => Some(operand.clone()),
            (Op::Binary(op), [left, right])
                if op.is_order() || matches!(op, Binary::Min | Binary::Max) =>
            {
                Some(Node::binary(Binary::Subtract, left.clone(), right.clone()))
            }
            _ => None,
        })
}

/// The [`turning_points`] as gauges. They find where a move that changes several variables at once crosses one.
pub(super) fn gauges<'a>(law: &'a Law, scope: &'a Scope, budget: &'a Budget) -> Vec<Gauge<'a>> {
    if !scope.is_tabular || law.variables.len() < 2 {
        return Vec::new();
    }
    let gauge = |quantity: Node| -> Gauge {
        Box::new(move |option| {
            scope.point(option).map_or(Ok(None), |point| {
                part_at(law, &quantity, &point, budget).or_fault()
            })
        })
    };
    turning_points(law)
        .filter(|quantity| !quantity.recurs())
        .take(MOST_GAUGES)
        .map(gauge)
        .collect()
}

/// For a law that is the xor of one function of each variable: where one of them alone makes up the difference.
pub(super) fn candidates_in_summands(
    law: &Law,
    point: &[Int],
    target: &Int,
    budget: &Budget,
) -> Result<Vec<Int>> {
    const TABULATED: i64 = 4096;
    if law.winner || point.len() < 2 {
        return Ok(Vec::new());
    }
    let xors = parts(law)
        .into_iter()
        .filter(|part| part.op == Op::Binary(Binary::Xor));
    let summands = xors.flat_map(|xor| &xor.args).filter(|side| !side.recurs());
    let mut heaps = Vec::new();
    let change = law.number(point, budget)? ^ target;
    for summand in summands {
        let axes: Vec<_> = (0..point.len())
            .filter(|&axis| summand.mentions(axis))
            .collect();
        let ([axis], Some(current)) = (&axes[..], part_at(law, summand, point, budget).or_fault()?)
        else {
            continue;
        };
        let mut line = Data::new(1, false);
        for heap in 0..TABULATED {
            let value =
                part_at(law, summand, &vec![heap.into(); point.len()], budget).or_fault()?;
            if let Some(value) = value
                .and_then(|value| value.to_i64())
                .filter(|value| (0..1 << 30).contains(value))
            {
                line.push(&[heap], value);
            }
        }
        for shape in shapes(&line, budget)? {
            heaps.extend(shape.preimages(&(&current ^ &change), &(&point[*axis] - 1)));
        }
    }
    Ok(heaps)
}

fn solve(
    law: &Law,
    point: &[Int],
    target: &Int,
    heaps: &mut Vec<Int>,
    budget: &Budget,
) -> Result<()> {
    let mut values: Vec<Int> = point.to_vec();
    if !law.winner {
        crossings(
            point,
            &|at| Ok(law.number(at, budget)? - target),
            heaps,
            budget,
        )?;
    }
    for quantity in turning_points(law) {
        crossings(
            point,
            &|at| part_at(law, &quantity, at, budget),
            heaps,
            budget,
        )?;
    }
    for part in parts(law)
        .into_iter()
        .filter(|part| !part.args.is_empty() && !part.is_boolean())
    {
        let Some(value) = part_at(law, part, point, budget).or_fault()? else {
            continue;
        };
        if part.op == Op::Binary(Binary::Remainder) {
            let steps = || {
                point
                    .iter()
                    .map(|unit| unit * target)
                    .chain([target.clone(), Int::ZERO])
            };
            heaps.extend(point.iter().flat_map(|variable| {
                steps()
                    .map(|step| variable - &value + step)
                    .collect::<Vec<_>>()
            }));
            heaps.extend(point.iter().map(|unit| unit + &value));
        }
        values.extend(Some(value).filter(|value| value.bit_length() < LONGEST_PART));
    }
    if law.winner && (matches!(law.form, Form::Shaped(_)) || law.function().source().is_some()) {
        crossings(
            point,
            &|at| Ok(law.number(at, budget)? * 2 - 1),
            heaps,
            budget,
        )?;
    }
    let xor = point
        .iter()
        .fold(target.clone(), |xor, variable| xor ^ variable);
    for variable in point {
        heaps.push(&xor ^ variable);
        heaps.extend(values.iter().flat_map(|part| {
            [
                part.clone(),
                variable - part,
                part ^ target,
                variable - variable % &(part.abs() + 1),
            ]
        }));
    }
    for variable in point {
        let power = Int::power_of_two(target.saturate().min(variable.bit_length()));
        heaps.extend([
            variable - variable % &power,
            variable - variable % &power - &power,
            power,
            Int::power_of_two(variable.bit_length()) / 2,
        ]);
    }
    Ok(())
}

/// The last heap below the point with the value `target`, if the law is that of a sliding window. A value first
/// appears where the window grows to it, and appears again whenever its heap leaves the window.
pub(super) fn in_window(
    law: &Law,
    point: &[Int],
    target: &Int,
    budget: &Budget,
) -> Result<Option<Int>> {
    let Form::Formula(function) = &law.form else {
        return Ok(None);
    };
    let (Op::If, [_, limit, onward]) = (&function.body.op, &function.body.args[..]) else {
        return Ok(None);
    };
    let is_window =
        onward.op == Op::Recur && !limit.recurs() && !limit.is_boolean() && law.shape.is_none();
    let Some(axis) =
        (0..onward.args.len()).find(|&axis| is_window && !onward.args[axis].is_slot(axis))
    else {
        return Ok(None);
    };
    let mut machine = Machine::new(&law.program, budget);
    machine
        .framed(&values_of(point), function.slots, |machine| {
            last_in_window(machine, limit, axis, point, target)
        })
        .map(Some)
}

fn last_in_window(
    machine: &mut Machine,
    limit: &Node,
    axis: usize,
    point: &[Int],
    target: &Int,
) -> Result<Int> {
    let mut width = |heap: &Int| {
        machine.budget.spend(1)?;
        machine.set(axis, heap.clone().into());
        machine.int(limit)
    };
    let lowest_option = &point[axis] - width(&point[axis])?;
    let mut heap = Int::bisect(&Int::ZERO, &point[axis], |heap| Ok(width(heap)? >= *target))?;
    while heap < lowest_option {
        let mut next = &heap + 1;
        while let further = &heap + 1 + width(&next)?
            && further > next
            && next < point[axis]
        {
            next = further;
        }
        heap = next;
    }
    Ok(heap)
}

/// The places along each axis at which `gap` changes sign, as if it were monotone between the point's variables.
fn crossings(
    point: &[Int],
    gap: &dyn Fn(&[Int]) -> Result<Int>,
    heaps: &mut Vec<Int>,
    budget: &Budget,
) -> Result<()> {
    let mut stops: Vec<Int> = point.iter().cloned().chain([Int::ONE]).collect();
    stops.sort();
    stops.dedup();
    for axis in 0..point.len() {
        let negative = |coordinate: &Int| {
            budget.spend(8)?;
            let mut moved = Point::from(point);
            moved[axis] = coordinate.clone();
            Ok(gap(&moved).or_fault()?.map(|gap| gap.is_negative()))
        };
        for ends in stops.windows(2) {
            if let (Some(low), Some(high)) = (negative(&ends[0])?, negative(&ends[1])?)
                && low != high
            {
                heaps.push(Int::bisect(&ends[0], &ends[1], |middle| {
                    Ok(negative(middle)? == Some(high))
                })?);
            }
        }
    }
    Ok(())
}

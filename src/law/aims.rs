//! Guesses at the arguments where a law takes a wanted value. Whoever uses a guess tests it.

use rustc_hash::FxHashSet;

use super::claim::{Form, Law};
use super::data::Data;
use super::expr::{Expr, Point};
use super::operations::Binary;
use super::shape::shapes;
use crate::base::{Budget, Int, OrLimit, Result};

/// Arguments to try in the options of `point`, for one whose value is `target`.
pub(super) fn aims(law: &Law, point: &[Int], target: &Int, budget: &Budget) -> Result<Vec<Int>> {
    let mut aims = vec![target.clone(), Int::ZERO, Int::ONE];
    aims.extend(point.iter().flat_map(|own| [own / 2, own.clone()]));
    let preimages = law.shape.as_ref().map_or(Vec::new(), |shape| shape.preimages(target, &(&point[0] - 1)));
    if preimages.is_empty() {
        solve(law, point, target, &mut aims, budget).or_limit()?;
    }
    aims.extend(preimages);
    let mut seen = FxHashSet::default();
    aims.retain(|aim| !aim.is_negative() && seen.insert(aim.clone()));
    Ok(aims)
}

/// The aims for an option of one component, and for one of two in which the other is very small or nearly whole.
pub(super) fn aims_in_pairs(law: &Law, point: &[Int], target: &Int, budget: &Budget) -> Result<Vec<Int>> {
    let mut all = aims(law, point, target, budget)?;
    if let ([heap], false) = (point, law.winner) {
        for other in
            (0..3).flat_map(|offset| [Int::Small(offset), heap - 1 - offset]).filter(|other| !other.is_negative())
        {
            if let Some(value) = law.number(&[other], budget).or_fault()? {
                all.extend(aims(law, point, &(target ^ value), budget)?.into_iter().skip(3).take(8));
            }
        }
    }
    Ok(all)
}

/// For a law that is the xor of one function of each variable: where one of them alone makes up the difference.
pub(super) fn aims_in_summands(law: &Law, point: &[Int], target: &Int, budget: &Budget) -> Result<Vec<Int>> {
    const TABULATED: i64 = 4096;
    let (Form::Found(body), false, 2..) = (&law.form, law.winner, point.len()) else { return Ok(Vec::new()) };
    let (mut summands, mut aims) = (Vec::new(), Vec::new());
    body.walk(&mut |node| {
        if matches!(node, Expr::Binary(Binary::Xor, _)) {
            summands.extend(node.children().iter().filter(|side| !side.recurs()));
        }
    });
    let change = law.number(point, budget)? ^ target;
    for summand in summands {
        let axes: Vec<_> =
            (0..point.len()).filter(|&axis| summand.count(|node| *node == Expr::Var(axis)) > 0).collect();
        let ([axis], Some(own)) = (&axes[..], summand.eval(body, point, budget).or_fault()?) else { continue };
        let mut line = Data::new(1, false);
        for heap in 0..TABULATED {
            let value = summand.eval(body, &vec![heap.into(); point.len()], budget).or_fault()?;
            if let Some(value) = value.and_then(|value| value.to_i64()).filter(|value| (0..1 << 30).contains(value)) {
                line.push(&[heap], value);
            }
        }
        for shape in shapes(&line, budget)? {
            aims.extend(shape.preimages(&(&own ^ &change), &(&point[*axis] - 1)));
        }
    }
    Ok(aims)
}

fn solve(law: &Law, point: &[Int], target: &Int, aims: &mut Vec<Int>, budget: &Budget) -> Result<()> {
    let mut parts: Vec<Int> = point.to_vec();
    if let Form::Found(body) = &law.form
        && law.shape.is_none()
    {
        aims.extend(in_window(body, point, target, &budget.share(0.6, 1.0)).or_fault()?.flatten());
    }
    if !law.winner {
        crossings(point, &|at| Ok(law.number(at, budget)? - target), aims, budget)?;
    }
    if let Form::Found(body) = &law.form {
        let mut nodes = Vec::new();
        body.walk(&mut |node| nodes.push(node));
        for node in nodes.into_iter().take(80) {
            match node {
                Expr::Binary(op, sides) if op.opposite().is_some() => {
                    let gap = |at: &[Int]| Ok(sides[0].eval(body, at, budget)? - sides[1].eval(body, at, budget)?);
                    crossings(point, &gap, aims, budget)?;
                }
                Expr::Binary(Binary::Remainder, _) => {
                    let Some(rest) = node.eval(body, point, budget).or_fault()? else { continue };
                    let steps = || point.iter().map(|unit| unit * target).chain([target.clone(), Int::ZERO]);
                    aims.extend(
                        point.iter().flat_map(|own| steps().map(|step| own - &rest + step).collect::<Vec<_>>()),
                    );
                    aims.extend(point.iter().map(|unit| unit + &rest));
                    parts.push(rest);
                }
                Expr::Var(_) | Expr::Const(_) => {}
                _ => parts.extend(node.eval(body, point, budget).or_fault()?.filter(|part| part.bit_length() < 4096)),
            }
        }
    } else {
        crossings(point, &|at| Ok(law.number(at, budget)? * 2 - 1), aims, budget)?;
    }
    if let [x, y] = point {
        // Where two heaps meet, if a move takes from one and gives to the other at some small rate.
        aims.extend((1..=4).flat_map(|a| (1..=4).map(move |b| (x * a + y * b) / (a + b))));
    }
    let xor = point.iter().fold(target.clone(), |xor, own| xor ^ own);
    for own in point {
        aims.push(&xor ^ own);
        aims.extend(
            parts.iter().flat_map(|part| [part.clone(), own - part, part ^ target, own - own % &(part.abs() + 1)]),
        );
    }
    for own in point {
        let power = Int::power_of_two(target.saturate().min(own.bit_length()));
        aims.extend([own - own % &power, own - own % &power - &power, power, Int::power_of_two(own.bit_length()) / 2]);
    }
    Ok(())
}

/// The last heap below the point with the value `target`, if the law is that of a sliding window. A value first
/// appears where the window grows to it, and appears again whenever its heap leaves the window.
fn in_window(body: &Expr, point: &[Int], target: &Int, budget: &Budget) -> Result<Option<Int>> {
    let Expr::If(parts) = body else { return Ok(None) };
    let [_, limit, Expr::Recur(args)] = &**parts else { return Ok(None) };
    if limit.recurs() || limit.is_boolean() {
        return Ok(None);
    }
    let Some(axis) = (0..args.len()).find(|&axis| args[axis] != Expr::Var(axis)) else { return Ok(None) };
    let width = |heap: &Int| {
        budget.spend(4)?;
        let mut moved = Point::from(point);
        moved[axis] = heap.clone();
        limit.eval(body, &moved, budget)
    };
    let mut heap = Int::bisect(&Int::ZERO, &point[axis], |heap| Ok(width(heap)? >= *target))?;
    while heap < &point[axis] - width(&point[axis])? {
        let mut next = &heap + 1;
        while let further = &heap + 1 + width(&next)?
            && further > next
            && next < point[axis]
        {
            next = further;
        }
        heap = next;
    }
    Ok(Some(heap))
}

/// The places along each axis at which `gap` changes sign, as if it were monotone between the point's variables.
fn crossings(point: &[Int], gap: &dyn Fn(&[Int]) -> Result<Int>, aims: &mut Vec<Int>, budget: &Budget) -> Result<()> {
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
                aims.push(Int::bisect(&ends[0], &ends[1], |middle| Ok(negative(middle)? == Some(high)))?);
            }
        }
    }
    Ok(())
}

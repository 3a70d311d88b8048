//! A period in one variable that is linear in the others, as in subtraction games whose amounts are parameters.
//!
//! A *line* is the values of all heaps under one choice of the parameters. The period is read from the lines, and a formula is
//! then fitted to the first period of all of them together.

use std::collections::BTreeMap;

use super::cases::{Breadth, decision_list};
use super::{Fitter, or_cases, search};
use crate::base::{Budget, OrLimit, Result, effort};
use crate::ir::{Function, Node};
use crate::law::data::Data;
use crate::law::shape::by_residue;

/// A period must be seen to repeat for this many values of the parameters.
const LEAST_LINES: usize = 5;
/// This many of the smallest values of a lone parameter may have laws of their own.
const EXCEPTIONAL_LINES: usize = 2;
const MAX_MODULUS: i64 = 6;

/// The values of consecutive heaps under one choice of the parameters.
struct Line {
    /// The position with the heap 0.
    origin: Vec<i64>,
    first_heap: i64,
    values: Vec<i64>,
}

impl Line {
    /// Whether the line is long enough to show the period twice.
    fn shows(&self, period: &Linear) -> bool {
        2 * period.at(&self.origin) + 2 <= self.values.len() as i64
    }

    /// What every value gains over one period, if all gain alike. The line must show the period.
    fn gain(&self, period: &Linear) -> Option<i64> {
        let period = usize::try_from(period.at(&self.origin))
            .ok()
            .filter(|&period| period > 0)?;
        let gain = self.values[period] - self.values[0];
        (gain >= 0
            && self
                .values
                .iter()
                .zip(&self.values[period..])
                .all(|(a, b)| b - a == gain))
        .then_some(gain)
    }
}

struct Linear {
    factors: Vec<i64>,
    constant: i64,
}

impl Linear {
    fn at(&self, point: &[i64]) -> i64 {
        self.factors
            .iter()
            .zip(point)
            .map(|(factor, at)| factor * at)
            .sum::<i64>()
            + self.constant
    }

    fn slope(&self) -> i64 {
        self.factors.iter().sum()
    }

    fn expr(&self) -> Node {
        Node::linear(
            self.factors.iter().copied().zip((0..).map(Node::slot)),
            self.constant,
        )
    }
}

/// Lines that show one period, shortest first.
struct Class<'a> {
    lines: Vec<&'a Line>,
    period: Linear,
}

/// The law, with a period of its own for each residue of a lone parameter if need be.
pub(in crate::law) fn periodic(
    fitter: &Fitter,
    data: &Data,
    budget: &Budget,
) -> Result<Option<Node>> {
    if !matches!(data.arity, 2 | 3) {
        return Ok(None);
    }
    for heap in 0..data.arity {
        let lines = lines(data, heap);
        let (exceptional, regular) = lines.split_at(if data.arity == 2 {
            EXCEPTIONAL_LINES.min(lines.len())
        } else {
            0
        });
        budget.spend(data.len() as u64)?;
        let moduli = 1..=if data.arity == 2 { MAX_MODULUS } else { 1 };
        let splits: Vec<_> = moduli
            .filter_map(|modulus| classes(regular, modulus, data, heap))
            .collect();
        // Fewer residues may need longer periods, so the split with the shortest is tried beside the coarsest.
        let mean_slope = |split: &[Class]| {
            60 * split.iter().map(|class| class.period.slope()).sum::<i64>() / split.len() as i64
        };
        let finest = (0..splits.len()).min_by_key(|&index| mean_slope(&splits[index]));
        let Some(finest) = finest.filter(|&index| mean_slope(&splits[index]) > 0) else {
            continue;
        };
        let mut law = split_law(fitter, data, &splits[finest], heap, budget)
            .or_limit()?
            .flatten();
        if finest > 0 {
            let coarse = split_law(
                fitter,
                data,
                &splits[0],
                heap,
                &budget.allowing(effort::PASSING),
            )
            .or_limit()?
            .flatten();
            // Cases read better than one formula, unless that is much shorter.
            law = coarse
                .filter(|coarse| {
                    law.as_ref()
                        .is_none_or(|fine| 3 * coarse.size() < 2 * fine.size())
                })
                .or(law);
        }
        return law.map_or(Ok(None), |law| {
            with_exceptional_lines(fitter, law, exceptional, heap, data.winner, budget)
        });
    }
    Ok(None)
}

fn split_law(
    fitter: &Fitter,
    data: &Data,
    classes: &[Class],
    heap: usize,
    budget: &Budget,
) -> Result<Option<Node>> {
    let mut parts = Vec::new();
    for (residue, class) in classes.iter().enumerate().rev() {
        let allowance = budget.share(residue as u64 + 1);
        let Some(part) = class_law(fitter, data, class, heap, &allowance)? else {
            return Ok(None);
        };
        parts.push((classes.len() as i64, residue as i64, part));
    }
    parts.reverse();
    Ok(Some(by_residue(usize::from(heap == 0), parts)))
}

/// The lines by the residue of the first parameter, if each residue has a period.
fn classes<'a>(
    lines: &'a [Line],
    modulus: i64,
    data: &Data,
    heap: usize,
) -> Option<Vec<Class<'a>>> {
    let class = |residue| {
        let mut lines: Vec<_> = lines
            .iter()
            .filter(|line| line.origin[usize::from(heap == 0)] % modulus == residue)
            .collect();
        let period = least_period(&lines, data, heap)?;
        lines.retain(|line| line.shows(&period));
        lines.sort_by_key(|line| period.at(&line.origin));
        Some(Class { lines, period })
    };
    (0..modulus).map(class).collect()
}

/// The lines along the variable `heap`, by their parameters. Each stops at its first gap.
fn lines(data: &Data, heap: usize) -> Vec<Line> {
    let mut lines = BTreeMap::new();
    for (point, value) in data.rows() {
        let mut origin = point.to_vec();
        origin[heap] = 0;
        let line = lines.entry(origin.clone()).or_insert(Line {
            origin,
            first_heap: point[heap],
            values: Vec::new(),
        });
        if line.first_heap + line.values.len() as i64 == point[heap] {
            line.values.push(value);
        }
    }
    lines.into_values().collect()
}

fn least_period(lines: &[&Line], data: &Data, heap: usize) -> Option<Linear> {
    let most = if data.arity == 2 { 4 } else { 2 };
    let mut forms = vec![Vec::new()];
    for axis in 0..data.arity {
        let factors = 0..=if axis == heap { 0 } else { most };
        forms = forms
            .iter()
            .flat_map(|form| factors.clone().map(|next| [&form[..], &[next]].concat()))
            .collect();
    }
    forms.sort_by_key(|factors| factors.iter().sum::<i64>());
    let constants = |factors: Vec<i64>| {
        (-4..=8).map(move |constant| Linear {
            factors: factors.clone(),
            constant,
        })
    };
    forms.into_iter().flat_map(constants).find(|period| {
        let mut shown = lines.iter().filter(|line| line.shows(period));
        shown.clone().count() >= LEAST_LINES
            && shown.all(|line| {
                line.gain(period)
                    .is_some_and(|gain| gain == 0 || !data.winner)
            })
    })
}

/// The law of the lines that share a period: that of the first period, and what each later one gains.
fn class_law(
    fitter: &Fitter,
    data: &Data,
    Class { lines, period }: &Class,
    heap: usize,
    budget: &Budget,
) -> Result<Option<Node>> {
    let mut first = Data::new(data.arity, data.winner);
    let mut gains = Data::new(data.arity, false);
    for line in lines {
        let length = period.at(&line.origin);
        let gain = line.gain(period).unwrap_or(0);
        let mut point = line.origin.clone();
        gains.push(&point, gain);
        for phase in 0..length {
            let index = (phase - line.first_heap).rem_euclid(length);
            point[heap] = phase;
            first.push(
                &point,
                line.values[index as usize]
                    - gain.saturating_mul((line.first_heap + index) / length),
            );
        }
    }
    let gain = search::formula(fitter, &gains, 5, budget)?;
    let Some(gain) = gain.filter(|gain| !gain.mentions(heap)) else {
        return Ok(None);
    };
    let formula = search::formula(
        fitter,
        &first,
        7,
        &budget.share(3).allowing(effort::FORMULA),
    )
    .or_limit()?
    .flatten();
    let inner = match formula {
        Some(formula) if formula.size() <= 5 => Some(formula),
        formula => or_cases(fitter, &first, formula, budget)?,
    };
    let inner = inner.map_or_else(
        || decision_list(fitter, &first, Breadth::Wide, budget),
        |inner| Ok(Some(inner)),
    )?;
    let Some(inner) = inner.filter(|inner| !inner.recurs()) else {
        return Ok(None);
    };
    let mut args: Vec<Node> = (0..data.arity).map(Node::slot).collect();
    // A formula such as `n % k` may have the period already.
    if !repeats(&inner, &first, heap, period, budget)? {
        args[heap] = Node::slot(heap) % period.expr();
    }
    let within = if args[heap].is_slot(heap) || inner.count(|node| node.is_slot(heap)) <= 2 {
        inner.with(&args)
    } else {
        let mut params: Vec<String> = ["k", "m"][..data.arity - 1]
            .iter()
            .map(|&name| name.into())
            .collect();
        params.insert(heap, "r".into());
        Node::apply(Function::built("in_period", params, inner), args)
    };
    Ok(Some(Node::slot(heap) / period.expr() * gain + within))
}

/// Whether `formula`, which fits the `first` period, gives the same values in the second.
fn repeats(
    formula: &Node,
    first: &Data,
    heap: usize,
    period: &Linear,
    budget: &Budget,
) -> Result<bool> {
    let mut later: Vec<Node> = (0..first.arity).map(Node::slot).collect();
    later[heap] = Node::slot(heap) + period.expr();
    Ok(first
        .misfits(&formula.clone().with(&later), 1, budget)?
        .is_empty())
}

/// The law with a case for each of the first lines that it does not fit.
fn with_exceptional_lines(
    fitter: &Fitter,
    mut law: Node,
    lines: &[Line],
    heap: usize,
    winner: bool,
    budget: &Budget,
) -> Result<Option<Node>> {
    for line in lines.iter().rev() {
        let data = Data::of_pairs((line.first_heap..).zip(line.values.iter().copied()), winner);
        let fixed = line.origin[1 - heap];
        let mut args = [Node::slot(0), Node::slot(0)];
        args[1 - heap] = fixed.into();
        if !data
            .misfits(&law.clone().with(&args), 1, budget)?
            .is_empty()
        {
            let Some(part) = fitter.part(&data, budget)? else {
                return Ok(None);
            };
            law = Node::slot(1 - heap)
                .equals(fixed)
                .then(part.of(Node::slot(heap), "in_state"), law);
        }
    }
    Ok(Some(law))
}

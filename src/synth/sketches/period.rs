//! A period in one variable that is linear in the others, as in subtraction games whose amounts are parameters.
//!
//! A *line* is the values of all heaps under one choice of the parameters. The period is read from the lines, and a law is
//! then fitted to the first period of all of them together.

use std::collections::BTreeMap;

use crate::base::{Budget, Result};
use crate::ir::Node;
use crate::synth::affine::coefficients;
use crate::synth::exceptions::completed;
use crate::synth::fitter::SHORT;
use crate::synth::{Data, Fitter};

/// A period must be seen to repeat for this many values of the parameters.
const LEAST_LINES: usize = 5;
/// This many of the smallest values of a lone parameter may have laws of their own.
const EXCEPTIONAL_LINES: usize = 2;
/// The largest factor of a parameter in a period, where there is one and where there are two.
const LARGEST_FACTORS: [i64; 2] = [4, 2];
const OFFSETS: std::ops::RangeInclusive<i64> = -4..=8;

/// The values of consecutive heaps under one choice of the parameters.
struct Line {
    /// The input with the heap 0.
    origin: Vec<i64>,
    first_heap: i64,
    values: Vec<i64>,
}

struct Period {
    factors: Vec<i64>,
    offset: i64,
}

impl Period {
    fn on(&self, line: &Line) -> i64 {
        let terms = self.factors.iter().zip(&line.origin);
        terms.map(|(factor, at)| factor * at).sum::<i64>() + self.offset
    }

    /// Whether the line is long enough to show it twice.
    fn shows_on(&self, line: &Line) -> bool {
        2 * self.on(line) + 2 <= line.values.len() as i64
    }

    /// What every value of a line that shows it gains over one period, if all gain alike.
    fn gain(&self, line: &Line) -> Option<i64> {
        let length = usize::try_from(self.on(line))
            .ok()
            .filter(|&length| length > 0)?;
        let gain = line.values[length] - line.values[0];
        let mut pairs = line.values.iter().zip(&line.values[length..]);
        (gain >= 0 && pairs.all(|(earlier, later)| later - earlier == gain)).then_some(gain)
    }

    /// Whether a line that shows it has a shorter period too.
    fn is_multiple_on(&self, line: &Line) -> bool {
        let values = &line.values;
        (1..self.on(line) as usize)
            .any(|shorter| values[shorter..] == values[..values.len() - shorter])
    }

    fn expr(&self) -> Node {
        let terms = self.factors.iter().copied().zip((0..).map(Node::slot));
        Node::linear(terms, self.offset)
    }
}

pub(in crate::synth) fn in_parameters(
    fitter: &Fitter,
    data: &Data,
    budget: &Budget,
) -> Result<Option<Node>> {
    let Some(&largest) = LARGEST_FACTORS.get(data.arity.wrapping_sub(2)) else {
        return Ok(None);
    };
    for &heap in fitter.heaps {
        budget.spend(4 * data.len() as u64)?;
        let mut lines = lines(data, heap);
        if data.arity == 2 {
            lines.drain(..EXCEPTIONAL_LINES.min(lines.len()));
        }
        let holds = |period: &Period| {
            let mut shown = lines.iter().filter(|line| period.shows_on(line));
            let may_gain = |gain: i64| gain == 0 || !data.winner;
            shown.clone().count() >= LEAST_LINES
                && shown.all(|line| period.gain(line).is_some_and(may_gain))
        };
        let mut forms = coefficients(data.arity, largest);
        forms.retain(|factors| factors[heap] == 0 && factors.iter().all(|&factor| factor >= 0));
        let with_offsets = |factors: Vec<i64>| {
            OFFSETS.map(move |offset| Period {
                factors: factors.clone(),
                offset,
            })
        };
        let period = forms.into_iter().flat_map(with_offsets).find(holds);
        // A constant period is a table's.
        let Some(period) = period.filter(|period| period.factors.iter().any(|&factor| factor > 0))
        else {
            continue;
        };
        lines.retain(|line| period.shows_on(line));
        // Then the period depends on the parameter's residue, which lifting finds.
        let repeating = lines.iter().filter(|line| period.is_multiple_on(line));
        if data.arity == 2 && 2 * repeating.count() > lines.len() {
            continue;
        }
        return match law(fitter, &lines, &period, heap, data.winner, budget)? {
            Some(law) => completed(fitter, data, law, budget),
            None => Ok(None),
        };
    }
    Ok(None)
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

/// The law of the first period, and what each later one gains.
fn law(
    fitter: &Fitter,
    lines: &[Line],
    period: &Period,
    heap: usize,
    winner: bool,
    budget: &Budget,
) -> Result<Option<Node>> {
    let arity = period.factors.len();
    let mut first = Vec::new();
    let mut gains = Vec::new();
    for line in lines {
        let length = period.on(line);
        let gain = period.gain(line).unwrap_or(0);
        gains.push((&line.origin, gain));
        for phase in 0..length {
            let index = (phase - line.first_heap).rem_euclid(length);
            let gained = gain.saturating_mul((line.first_heap + index) / length);
            let mut point = line.origin.clone();
            point[heap] = phase;
            first.push((point, line.values[index as usize] - gained));
        }
    }
    let (Some(first), Some(gains)) = (
        Data::of_rows(arity, first, winner),
        Data::of_rows(arity, gains, false),
    ) else {
        return Ok(None);
    };
    let Some(gain) = fitter.formula(&gains, SHORT, budget)? else {
        return Ok(None);
    };
    let Some(inner) = fitter.part(&first, budget)? else {
        return Ok(None);
    };
    let mut args: Vec<Node> = (0..arity).map(Node::slot).collect();
    args[heap] = Node::slot(heap) % period.expr();
    let mut params = ["k", "m"][..arity - 1].to_vec();
    params.insert(heap, "r");
    let within = inner.applied(args, "in_period", &params);
    Ok(Some(Node::slot(heap) / period.expr() * gain + within))
}

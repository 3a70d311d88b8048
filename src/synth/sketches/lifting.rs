//! Fits each line of a function of a heap and a parameter, and then fits the lines' constants in the parameter.
//!
//! A line is written as a few stretches within a cycle. The lines of one residue of the parameter must give expressions
//! that differ only in their constants, and each constant must be linear in the parameter.

use crate::base::{Budget, Result};
use crate::ir::Node;
use crate::synth::shape::{Periodic, Sequence, by_residue};
use crate::synth::simplify::simplified;
use crate::synth::{Data, Lines};

/// How far the parameter is followed: first a little way, which shows most laws, and then far.
const LAST_PARAMETERS: [i64; 2] = [48, 192];
/// The constants are read from this many lines of each residue, and checked on at least as many others.
const LINES_READ: usize = 3;
/// The lines in the first of this many parts may have laws of their own.
const IRREGULAR_SHARE: i64 = 4;
/// A line is `LENGTH_FACTOR * k + LEAST_LENGTH` long, which shows a preperiod and period of `8 * k` three times.
const LENGTH_FACTOR: i64 = 24;
const LEAST_LENGTH: i64 = 512;
/// The longest period within a stretch.
const LONGEST_PATTERN: usize = 32;
/// The words between the stretches of one line hold at most this many values.
const MOST_LISTED: usize = 96;

struct Line {
    parameter: i64,
    data: Data,
    shape: Periodic,
    outline: Option<Outline>,
}

/// A line's law, in parts that are lifted apart: the heap's place in the first cycle, the value at that place, and what
/// the earlier cycles have added.
type Outline = [Node; 3];

pub(in crate::synth) fn lifted(source: &mut Lines, budget: &Budget) -> Result<Option<Node>> {
    let [axis] = source.parameters[..] else {
        return Ok(None);
    };
    let mut lines: Vec<Line> = Vec::new();
    let mut first = 0;
    for last in LAST_PARAMETERS {
        // The longest come first, so that a function of another kind is soon given up.
        for parameter in (first..=last).rev() {
            let length = LENGTH_FACTOR * parameter + LEAST_LENGTH;
            let Some(values) = (source.source)(&[parameter], length, &budget.share(8))? else {
                continue;
            };
            let Some(line) = Line::new(parameter, values, source.winner, budget)? else {
                return Ok(None);
            };
            lines.push(line);
        }
        first = last + 1;
        lines.sort_by_key(|line| line.parameter);
        for modulus in 1..=last / (2 * LINES_READ as i64) {
            if let Some(law) = by_classes(&lines, modulus, last / IRREGULAR_SHARE, budget)? {
                let law = simplified(law, &table(&lines), budget)?;
                return Ok(Some(law.with(&[source.heap, axis].map(Node::slot))));
            }
        }
    }
    Ok(None)
}

impl Line {
    fn new(
        parameter: i64,
        values: Vec<i64>,
        winner: bool,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let sequence = Sequence {
            first: 0,
            values: &values,
            winner,
        };
        let Some(shape) = Periodic::fit(sequence, budget)? else {
            return Ok(None);
        };
        Ok(Some(Self {
            parameter,
            outline: outline(&shape, sequence, parameter as usize / 2),
            data: Data::of_pairs((0..).zip(values), winner),
            shape,
        }))
    }
}

/// A stretch or a period counts as long from `long` on.
fn outline(shape: &Periodic, sequence: Sequence, long: usize) -> Option<Outline> {
    let (period, preperiod, saltus) = shape.period()?;
    let [period, preperiod, saltus] = [period.to_i64()?, preperiod.to_i64()?, saltus.to_i64()?];
    let n = || Node::slot(0);
    if period < long as i64 {
        let within = match preperiod < long as i64 {
            true => shape.expr(sequence.winner),
            false => stretches(sequence.values, sequence.winner, long)?,
        };
        return Some([n(), within, 0.into()]);
    }
    let cycle = &sequence.values[..(preperiod + period) as usize];
    let after_preperiod = |early: Node, late: Node| match preperiod {
        0 => late,
        _ => n().below(preperiod).then(early, late),
    };
    Some([
        after_preperiod(n(), (n() - preperiod) % period + preperiod),
        stretches(cycle, sequence.winner, long)?,
        after_preperiod(0.into(), (n() - preperiod) / period * saltus),
    ])
}

/// The values as long stretches, each with a short period or a constant slope, and short words between them.
fn stretches(values: &[i64], winner: bool, long: usize) -> Option<Node> {
    let n = || Node::slot(0);
    // Each piece's first heap and its formula.
    let mut pieces: Vec<(usize, Node)> = Vec::new();
    let mut listed = 0;
    let mut word_start = 0;
    let mut place = 0;
    while word_start < values.len() {
        let stretch = stretch(values, place, winner, long);
        if stretch.is_none() && place < values.len() {
            place += 1;
            listed += 1;
            if listed > MOST_LISTED {
                return None;
            }
            continue;
        }
        if word_start < place {
            let word = (n() - word_start as i64).select(&values[word_start..place], winner);
            pieces.push((word_start, word));
        }
        if let Some((length, formula)) = stretch {
            pieces.push((place, formula));
            place += length;
        }
        word_start = place;
    }
    let (mut end, mut cases) = pieces.pop()?;
    for (start, formula) in pieces.into_iter().rev() {
        cases = n().below(end as i64).then(formula, cases);
        end = start;
    }
    Some(cases)
}

/// The length and the formula of a long stretch from `start`.
fn stretch(values: &[i64], start: usize, winner: bool, long: usize) -> Option<(usize, Node)> {
    let rest = &values[start..];
    let length = |period: usize, gain: i64| {
        let pairs = rest.iter().skip(period).zip(rest);
        period
            + pairs
                .take_while(|(later, earlier)| *later - *earlier == gain)
                .count()
    };
    let mut periods = 1..=LONGEST_PATTERN.min(long / 2);
    if let Some(period) = periods.find(|&period| length(period, 0) >= long) {
        let mut pattern = rest[..period].to_vec();
        pattern.rotate_right(start % period);
        let formula = (Node::slot(0) % period as i64).select(&pattern, winner);
        return Some((length(period, 0), formula));
    }
    let slope = rest.get(1)? - rest[0];
    let formula = Node::linear([(slope, Node::slot(0))], rest[0] - slope * start as i64);
    (!winner && length(1, slope) >= long).then(|| (length(1, slope), formula))
}

/// The law in the heap and the parameter, if the lines of each residue have one form from `first_regular` on.
fn by_classes(
    lines: &[Line],
    modulus: i64,
    first_regular: i64,
    budget: &Budget,
) -> Result<Option<Node>> {
    let mut classes = Vec::new();
    let mut irregular = Vec::new();
    for residue in 0..modulus {
        let class = lines
            .iter()
            .rev()
            .filter(|line| line.parameter % modulus == residue);
        let longest: Vec<&Line> = class.clone().take(LINES_READ).collect();
        if longest.is_empty() {
            continue;
        }
        let Some(law) = class_law(&longest) else {
            return Ok(None);
        };
        for line in class {
            let parameter = Node::from(line.parameter);
            let own = law.substituted(&|slot| (slot == 1).then_some(&parameter));
            if !line.data.fits(&own, budget)? {
                if line.parameter >= first_regular {
                    return Ok(None);
                }
                irregular.push(line);
            }
        }
        classes.push((modulus, residue, law));
    }
    irregular.sort_by_key(|line| line.parameter);
    let case = |rest, line: &Line| {
        let own = line.shape.expr(line.data.winner);
        Node::slot(1).equals(line.parameter).then(own, rest)
    };
    Ok((!classes.is_empty()).then(|| irregular.into_iter().rfold(by_residue(1, classes), case)))
}

fn class_law(lines: &[&Line]) -> Option<Node> {
    let part = |place: usize| {
        let own = |line: &&Line| Some((line.parameter, line.outline.as_ref()?[place].clone()));
        lift(&lines.iter().map(own).collect::<Option<Vec<_>>>()?)
    };
    let within = part(1)?.applied(vec![part(0)?, Node::slot(1)], "in_period", &["r", "k"]);
    Some(part(2)? + within)
}

/// One expression in the parameter that is each of these at its own value of the parameter.
fn lift(instances: &[(i64, Node)]) -> Option<Node> {
    let [(_, model), _, _, ..] = instances else {
        return None;
    };
    let constant = |(parameter, node): &(i64, Node)| Some((*parameter, node.as_int()?.to_i64()?));
    if let Some(points) = instances.iter().map(constant).collect::<Option<Vec<_>>>() {
        return through(&points);
    }
    let is_alike =
        |(_, node): &(i64, Node)| node.op == model.op && node.args.len() == model.args.len();
    if !instances.iter().all(is_alike) {
        return None;
    }
    let arg = |place: usize| {
        let own = |(parameter, node): &(i64, Node)| (*parameter, node.args[place].clone());
        lift(&instances.iter().map(own).collect::<Vec<_>>())
    };
    let args = (0..model.args.len()).map(arg).collect::<Option<_>>()?;
    Some(Node::built(model.op.clone(), args))
}

/// The linear function of the parameter that goes through all the points.
fn through(points: &[(i64, i64)]) -> Option<Node> {
    let [(parameter, value), (other_parameter, other_value)] = [points[0], points[1]];
    let common = num_integer::gcd(value - other_value, parameter - other_parameter);
    let factor = (value - other_value) / common;
    let divisor = (parameter - other_parameter) / common;
    let offset = value * divisor - factor * parameter;
    let is_on = |&(parameter, value): &(i64, i64)| value * divisor == factor * parameter + offset;
    let is_straight = points.iter().all(is_on);
    is_straight.then(|| Node::linear([(factor, Node::slot(1))], offset) / divisor)
}

/// The lines as one table of the heap and the parameter.
fn table(lines: &[Line]) -> Data {
    let mut table = Data::new(2, lines.iter().any(|line| line.data.winner));
    for line in lines {
        for (heap, value) in line.data.rows() {
            table.push(&[heap[0], line.parameter], value);
        }
    }
    table
}

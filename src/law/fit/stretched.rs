//! Lines whose preperiod and period grow with a parameter, as when one amount of a subtraction game is `k`.
//!
//! For each residue of `k`, the line is a few stretches that repeat with short periods and end at `a * k + b`, with
//! short words between them. That form is read from one long line, and checked on all the others.

use super::Fitter;
use crate::base::{Budget, Result};
use crate::ir::{Function, Node};
use crate::law::lines::Lines;
use crate::law::shape::{Periodic, Sequence, by_residue};

/// The parameter is followed this far. Below `FIRST_REGULAR` a line may have a law of its own.
const LAST_PARAMETER: i64 = 192;
const FIRST_REGULAR: i64 = LAST_PARAMETER / 4;
/// The largest modulus of the parameter, and the longest period within a stretch.
const MAX_MODULUS: i64 = 32;
/// A line is `LENGTH_FACTOR * k + LEAST_LENGTH` long, which shows a preperiod and period of `8 * k` three times.
const LENGTH_FACTOR: i64 = 24;
const LEAST_LENGTH: i64 = 512;
/// The words between the stretches of one line hold at most this many values.
const MOST_LISTED: usize = 96;

struct Line {
    parameter: i64,
    values: Vec<i64>,
    preperiod: usize,
    period: usize,
    /// Its own law.
    law: Node,
}

/// `factor * k + offset`.
#[derive(Clone, Copy)]
struct Breakpoint {
    factor: i64,
    offset: i64,
}

impl Breakpoint {
    /// A place on a line, from the nearest multiple of its parameter.
    fn of(place: usize, line: &Line) -> Self {
        let factor = (place as i64 + line.parameter / 2) / line.parameter;
        Self {
            factor,
            offset: place as i64 - factor * line.parameter,
        }
    }

    fn at(self, parameter: i64) -> i64 {
        self.factor * parameter + self.offset
    }

    fn expr(self) -> Node {
        Node::linear([(self.factor, Node::slot(1))], self.offset)
    }
}

struct Stretch {
    start: Breakpoint,
    /// Indexed by the heap modulo their number if they repeat, and else from the start.
    values: Vec<i64>,
    repeats: bool,
}

/// The form of the lines of one residue.
struct Form {
    stretches: Vec<Stretch>,
    /// The preperiod and the period, unless the last stretch goes on for ever.
    cycle: Option<[Breakpoint; 2]>,
}

impl Form {
    fn read(line: &Line) -> Option<Self> {
        let [preperiod, period] =
            [line.preperiod, line.period].map(|length| Breakpoint::of(length, line));
        let cycle = (period.factor > 0).then_some([preperiod, period]);
        let word = if cycle.is_some() {
            &line.values[..line.preperiod + line.period]
        } else {
            &line.values[..]
        };
        let mut stretches: Vec<Stretch> = Vec::new();
        let mut listed = 0;
        let mut place = 0;
        while place < word.len() && listed <= MOST_LISTED {
            let start = Breakpoint::of(place, line);
            let rest = &word[place..];
            let length = |period: usize| {
                period
                    + rest
                        .iter()
                        .skip(period)
                        .zip(rest)
                        .take_while(|(later, earlier)| later == earlier)
                        .count()
            };
            match (1..=MAX_MODULUS as usize)
                .find(|&period| length(period) as i64 >= line.parameter / 2)
            {
                Some(period) => {
                    let mut values = rest[..period].to_vec();
                    values.rotate_right(place % period);
                    stretches.push(Stretch {
                        start,
                        values,
                        repeats: true,
                    });
                    place += length(period);
                }
                None => {
                    match stretches.last_mut().filter(|last| !last.repeats) {
                        Some(last) => last.values.push(rest[0]),
                        None => stretches.push(Stretch {
                            start,
                            values: vec![rest[0]],
                            repeats: false,
                        }),
                    }
                    listed += 1;
                    place += 1;
                }
            }
        }
        (listed <= MOST_LISTED).then_some(Self { stretches, cycle })
    }

    /// As [`Form::expr`] gives it.
    fn at(&self, heap: i64, parameter: i64) -> Option<i64> {
        let heap = match self
            .cycle
            .map(|lengths| lengths.map(|length| length.at(parameter)))
        {
            Some([preperiod, period]) if preperiod < 0 || period < 1 => return None,
            Some([preperiod, period]) if heap >= preperiod => {
                (heap - preperiod) % period + preperiod
            }
            _ => heap,
        };
        let passed = self.stretches[1..]
            .iter()
            .take_while(|next| heap >= next.start.at(parameter))
            .count();
        let Stretch {
            start,
            values,
            repeats,
        } = &self.stretches[passed];
        let index = if *repeats {
            heap % values.len() as i64
        } else {
            heap - start.at(parameter)
        };
        values.get(usize::try_from(index).ok()?).copied()
    }

    fn fits(&self, line: &Line) -> bool {
        (0..)
            .zip(&line.values)
            .all(|(heap, &value)| self.at(heap, line.parameter) == Some(value))
    }

    /// In the heap and the parameter.
    fn expr(&self, winner: bool) -> Node {
        let heap = || Node::slot(0);
        let formula = |Stretch {
                           start,
                           values,
                           repeats,
                       }: &Stretch| match repeats {
            true => (heap() % values.len() as i64).select(values, winner),
            false => Node::linear([(1, heap()), (-start.factor, Node::slot(1))], -start.offset)
                .select(values, winner),
        };
        let mut cases = formula(&self.stretches[self.stretches.len() - 1]);
        for pair in self.stretches.windows(2).rev() {
            cases = heap()
                .below(pair[1].start.expr())
                .then(formula(&pair[0]), cases);
        }
        let Some([preperiod, period]) = self.cycle.map(|lengths| lengths.map(Breakpoint::expr))
        else {
            return cases;
        };
        let reduced = match preperiod == 0.into() {
            true => heap() % period,
            false => heap()
                .below(preperiod.clone())
                .then(heap(), (heap() - preperiod.clone()) % period + preperiod),
        };
        if cases.count(|node| node.is_slot(0)) <= 1 {
            return cases.with(&[reduced, Node::slot(1)]);
        }
        Node::apply(
            Function::built("in_period", vec!["r".into(), "k".into()], cases),
            vec![reduced, Node::slot(1)],
        )
    }
}

pub(super) fn law(_: &Fitter, source: &mut Lines, budget: &Budget) -> Result<Option<Node>> {
    let [axis] = source.parameters[..] else {
        return Ok(None);
    };
    let mut lines = Vec::new();
    // The longest come first, so that a game of another kind is soon given up.
    for parameter in (0..=LAST_PARAMETER).rev() {
        let length = LENGTH_FACTOR * parameter + LEAST_LENGTH;
        let Some(values) = source.line(&[parameter], length, &budget.share(8))? else {
            continue;
        };
        let Some(line) = periodic(parameter, values, source.winner, budget)? else {
            return Ok(None);
        };
        lines.push(line);
    }
    for modulus in 1..=MAX_MODULUS {
        budget.spend((LENGTH_FACTOR * LAST_PARAMETER) as u64)?;
        if let Some(law) = by_classes(&lines, modulus, source.winner) {
            return Ok(Some(law.with(&[Node::slot(source.heap), Node::slot(axis)])));
        }
    }
    Ok(None)
}

fn periodic(
    parameter: i64,
    values: Vec<i64>,
    winner: bool,
    budget: &Budget,
) -> Result<Option<Line>> {
    let Some(shape) = Periodic::fit(
        Sequence {
            first: 0,
            values: &values,
            winner,
        },
        budget,
    )?
    else {
        return Ok(None);
    };
    let Some((period, preperiod, _)) = shape.period().filter(|(_, _, saltus)| saltus.is_zero())
    else {
        return Ok(None);
    };
    let [period, preperiod] = [period, preperiod].map(|length| length.saturate_usize());
    Ok(Some(Line {
        parameter,
        values,
        preperiod,
        period,
        law: shape.expr(winner),
    }))
}

/// The law in the heap and the parameter, if the lines of each residue have one form. The longest line comes first.
fn by_classes(lines: &[Line], modulus: i64, winner: bool) -> Option<Node> {
    let mut classes = Vec::new();
    let mut irregular = Vec::new();
    for residue in 0..modulus {
        let mut class = lines
            .iter()
            .filter(|line| line.parameter % modulus == residue)
            .peekable();
        let Some(longest) = class.peek() else {
            continue;
        };
        let form =
            Form::read(Some(*longest).filter(|line| line.parameter > LAST_PARAMETER - modulus)?)?;
        for line in class.filter(|line| !form.fits(line)) {
            if line.parameter >= FIRST_REGULAR {
                return None;
            }
            irregular.push(line);
        }
        classes.push((modulus, residue, form.expr(winner)));
    }
    irregular.sort_by_key(|line| line.parameter);
    let regular = (!classes.is_empty()).then(|| by_residue(1, classes))?;
    Some(irregular.iter().rev().fold(regular, |rest, line| {
        Node::slot(1)
            .equals(line.parameter)
            .then(line.law.clone(), rest)
    }))
}

//! Games whose lost heaps are consecutive except for two regular skips: the `i`-th is `i + i / p * s + i / q * t`.
//!
//! The four numbers are read from each line, and then fitted as formulas of the parameters. The period may be as long
//! as a product of those, as it is for the subtraction set `[a, b, a + b]`.

use crate::base::{Budget, Int, OrLimit, Result};
use crate::ir::{Binary, Function, Node};
use crate::synth::{Data, Fitter, Lines};

/// The greatest parameter of a line, where there is one parameter and where there are two.
const LAST_PARAMETERS: [i64; 2] = [96, 24];
/// A line is this many times as long as the sum of its parameters, and `LEAST_LENGTH` more.
const LENGTH_FACTOR: i64 = 16;
const LEAST_LENGTH: i64 = 64;
/// A skip must be seen this often, and both on this many lines.
const LEAST_REPEATS: usize = 3;
const LEAST_LINES: usize = 24;
const MAX_COST: usize = 6;

struct Line {
    parameters: Vec<i64>,
    values: Vec<i64>,
    /// The period and the size of each skip, by period. Two that coincide show as one.
    skips: Vec<[i64; 2]>,
}

impl Line {
    fn evaluate(&self, formula: &Node, budget: &Budget) -> Result<Option<i64>> {
        let point: Vec<Int> = self
            .parameters
            .iter()
            .map(|&parameter| parameter.into())
            .collect();
        Ok(formula
            .at(&point, budget)
            .or_fault()?
            .and_then(|value| value.to_i64()))
    }
}

/// The skips of a line, if it has at most two and nothing else.
fn skips(values: &[i64]) -> Option<Vec<[i64; 2]>> {
    let lost: Vec<i64> = (0..)
        .zip(values)
        .filter(|&(_, &value)| value == 0)
        .map(|(heap, _)| heap)
        .collect();
    let mut gaps: Vec<i64> = lost.windows(2).map(|pair| pair[1] - pair[0] - 1).collect();
    let mut skips = Vec::new();
    while let Some(place) = gaps.iter().position(|&gap| gap != 0) {
        let (period, size) = (place + 1, gaps[place]);
        if skips.len() == 2 || size < 0 || LEAST_REPEATS * period > gaps.len() {
            return None;
        }
        gaps[place..]
            .iter_mut()
            .step_by(period)
            .for_each(|gap| *gap -= size);
        skips.push([period as i64, size]);
    }
    (lost.first() == Some(&0)).then_some(skips)
}

pub(in crate::synth) fn law(
    fitter: &Fitter,
    source: &mut Lines,
    budget: &Budget,
) -> Result<Option<Node>> {
    let count = source.parameters.len();
    let Some(&last) = LAST_PARAMETERS.get(count.wrapping_sub(1)) else {
        return Ok(None);
    };
    let mut choices: Vec<Vec<i64>> = (0..(last + 1).pow(count as u32))
        .map(|code| [code % (last + 1), code / (last + 1)][..count].to_vec())
        .collect();
    choices.sort_by_key(|parameters| parameters.iter().copied().max());
    let mut lines = Vec::new();
    for parameters in choices {
        let length = LENGTH_FACTOR * parameters.iter().sum::<i64>() + LEAST_LENGTH;
        let Some(values) = (source.source)(&parameters, length, &budget.share(8))? else {
            continue;
        };
        let Some(skips) = skips(&values) else {
            return Ok(None);
        };
        if skips.len() == 2 {
            lines.push(Line {
                parameters,
                values,
                skips,
            });
        }
    }
    if lines.len() < LEAST_LINES {
        return Ok(None);
    }
    let Some(numbers) = numbers(fitter, &lines, budget)? else {
        return Ok(None);
    };
    let mut variables = vec![Node::slot(source.heap)];
    variables.extend(source.parameters.iter().copied().map(Node::slot));
    let is_lost = is_lost(&numbers, count);
    let is_lost_at = |heap: Node| Node::apply(is_lost.clone(), [&[heap], &variables[1..]].concat());
    if source.winner {
        return Ok(Some(!is_lost_at(variables[0].clone())));
    }
    let Some(shifts) = shifts(&lines, &numbers, budget)? else {
        return Ok(None);
    };
    let heap = || variables[0].clone();
    let mut law = Node::from(shifts.len() as i64);
    for (value, Shift { is_down, amount }) in shifts.into_iter().enumerate().rev() {
        let amount = amount.with(&variables[1..]);
        let holds = match is_down {
            true => heap()
                .join(Binary::AtLeast, amount.clone())
                .join(Binary::And, is_lost_at(heap() - amount)),
            false => is_lost_at(heap() + amount),
        };
        law = holds.then(value as i64, law);
    }
    Ok(Some(law))
}

/// `p`, `s`, `q` and `t` in the parameters.
fn numbers(fitter: &Fitter, lines: &[Line], budget: &Budget) -> Result<Option<[Node; 4]>> {
    let table = |skip: usize, part: usize| {
        let mut data = Data::new(lines[0].parameters.len(), false);
        lines
            .iter()
            .for_each(|line| data.push(&line.parameters, line.skips[skip][part]));
        data
    };
    let formula = |data: &Data| fitter.formula(data, MAX_COST, &budget.share(3));
    let Some(period) = formula(&table(0, 0))? else {
        return Ok(None);
    };
    let Some(size) = formula(&table(0, 1))? else {
        return Ok(None);
    };
    let Some(later_size) = formula(&table(1, 1))? else {
        return Ok(None);
    };
    // The second skip may come where the first pattern meets some amount, after as many lost heaps as lie below that.
    let later_periods = table(1, 0);
    let cycle = if period == size {
        period.clone() * 2
    } else {
        period.clone() + size.clone()
    };
    let mut later_period = None;
    for amount in [later_size.clone()]
        .into_iter()
        .chain((0..later_periods.arity).map(Node::slot))
    {
        let in_last_cycle = period
            .clone()
            .join(Binary::Min, amount.clone() % cycle.clone());
        let below = amount / cycle.clone() * period.clone() + in_last_cycle;
        later_period = later_period.or(later_periods
            .misfits(&below, 1, budget)?
            .is_empty()
            .then_some(below));
    }
    let later_period = if later_period.is_some() {
        later_period
    } else {
        formula(&later_periods)?
    };
    Ok(later_period.map(|later_period| [period, size, later_period, later_size]))
}

/// Whether a heap is lost, by bisecting the lost heaps. Its arguments are the heap and the parameters.
fn is_lost(numbers: &[Node; 4], count: usize) -> Function {
    let names = |names: &[&str]| {
        names
            .iter()
            .map(|&name| name.to_owned())
            .collect::<Vec<_>>()
    };
    let [i, p, s, q, t] = [0, 1, 2, 3, 4].map(Node::slot);
    let nth = i.clone() + i.clone() / p * s + i / q * t;
    let nth = Function::built("lost_heap", names(&["i", "p", "s", "q", "t"]), nth);
    let with_numbers = |args: &[Node]| {
        args.iter()
            .cloned()
            .chain((3..7).map(Node::slot))
            .collect::<Vec<_>>()
    };
    let heap_at = |index: Node| Node::apply(nth.clone(), with_numbers(&[index]));
    let [n, low, high] = [0, 1, 2].map(Node::slot);
    let middle = (low.clone() + high.clone()) / 2;
    let upper = Node::recur(with_numbers(&[n.clone(), middle.clone() + 1, high.clone()]));
    let lower = Node::recur(with_numbers(&[n.clone(), low.clone(), middle.clone()]));
    let next = low.clone().equals(high).then(
        heap_at(low),
        heap_at(middle).below(n.clone()).then(upper, lower),
    );
    let next = Function::built(
        "next_lost",
        names(&["n", "low", "high", "p", "s", "q", "t"]),
        next,
    );
    let parameters: Vec<Node> = (1..=count).map(Node::slot).collect();
    let args = [n.clone(), 0.into(), n.clone()].into_iter().chain(
        numbers
            .iter()
            .map(|number| number.clone().with(&parameters)),
    );
    Function::built(
        "is_lost",
        names(&["n", "a", "b"][..=count]),
        Node::apply(next, args.collect()).equals(n),
    )
}

/// How far from a heap to look for a lost one.
#[derive(Clone)]
struct Shift {
    is_down: bool,
    amount: Node,
}

/// A shift for each value but the largest. A heap of that value or more has exactly that value if the shift takes it to a
/// lost heap.
fn shifts(
    lines: &[Line],
    [_, size, _, later_size]: &[Node; 4],
    budget: &Budget,
) -> Result<Option<Vec<Shift>>> {
    let amounts = [
        0.into(),
        size.clone(),
        later_size.clone(),
        size.clone() + later_size.clone(),
    ];
    let candidates = amounts.iter().flat_map(|amount| {
        [false, true].map(|is_down| Shift {
            is_down,
            amount: amount.clone(),
        })
    });
    let largest = lines
        .iter()
        .flat_map(|line| &line.values)
        .copied()
        .max()
        .unwrap_or(0);
    let mut shifts = Vec::new();
    'values: for value in 0..largest {
        for shift in candidates.clone() {
            if identifies(&shift, value, lines, budget)? {
                shifts.push(shift);
                continue 'values;
            }
        }
        return Ok(None);
    }
    Ok(Some(shifts))
}

fn identifies(shift: &Shift, value: i64, lines: &[Line], budget: &Budget) -> Result<bool> {
    for line in lines {
        budget.spend(line.values.len() as u64 / 4)?;
        let Some(amount) = line.evaluate(&shift.amount, budget)? else {
            return Ok(false);
        };
        let agrees = |(heap, &actual): (i64, &i64)| match usize::try_from(
            heap + if shift.is_down { -amount } else { amount },
        ) {
            Ok(other) => line
                .values
                .get(other)
                .is_none_or(|&other| (other == 0) == (actual == value)),
            Err(_) => actual != value,
        };
        if !(0..)
            .zip(&line.values)
            .filter(|&(_, &actual)| actual >= value)
            .all(agrees)
        {
            return Ok(false);
        }
    }
    Ok(true)
}

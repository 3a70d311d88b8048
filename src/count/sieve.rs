//! Sieves the lost positions of a game whose moves run along lines, as in Nim and Wythoff's game.
//!
//! A move takes any positive multiple of one vector. So a position is lost exactly if no earlier lost one shares a line
//! with it, and one bit for each line says whether it has been used. The positions are swept in dictionary order, and a
//! row, which is itself a line, holds at most one lost position. The positions of value 1 are those that the same
//! sweep finds among the rest, and so on for each value.

use std::ops::Range;

use super::algebra::{conjunction, linear, variable};
use super::form::{self, Comprehension, Form};
use super::question::{Distribution, Question};
use crate::analysis::reasoning::Reasoner;
use crate::base::{Budget, Int, OrLimit, Result, effort};
use crate::ir::{Binary, Family, Machine, Node, Program, Type, Value};
use crate::solve::Need;

/// No entry of a move's vector is larger, and no side of the box.
const LONGEST_STRIDE: i64 = 16;
const LONGEST_SIDE: i128 = 1 << 32;
/// A count sweeps at most this many rows, of at most this length. Beyond that a law is quicker.
const MOST_ROWS: i64 = 1 << 24;
/// Values are sieved only in a box with at most this many positions.
const MOST_VALUED: i64 = 1 << 27;
const WORD: i64 = u64::BITS as i64;

/// The axes are the family's variables in the order of their loops. Rows run along the last.
pub(crate) struct Sieve {
    /// The least and the greatest value along each axis. The sweep starts from 0.
    pub sides: Vec<[i64; 2]>,
    /// The variable of each axis.
    variables: Vec<usize>,
    /// The vectors of the moves, but for those along the rows.
    vectors: Vec<Vec<i64>>,
}

/// One bit for each line of a vector, numbered so that the positions of a row lie on consecutive lines.
struct Lines {
    /// Along this axis, the first in which the vector is not 0, a position counts whole strides.
    lead: usize,
    stride: i64,
    /// A line's number is the sum of a position's coordinates times these, plus `offset`.
    factors: Vec<i64>,
    offset: i64,
    /// How many lines there are for each remainder along `lead`.
    per_remainder: i64,
    used: Vec<u64>,
    /// For each remainder, a stretch of lines that are all used. A row that starts inside it can skip to its end.
    full: Vec<Range<i64>>,
}

/// Sees the coordinates of a position.
type Visitor<'v> = dyn FnMut(&[i64]) -> Result<()> + 'v;

pub(super) fn count(question: &Question) -> Result<Option<Distribution>> {
    let Question {
        program,
        budget,
        form: Some(form),
        need,
        ..
    } = question
    else {
        return Ok(None);
    };
    let Some(sieve) = Sieve::of(program, form, budget)? else {
        return Ok(None);
    };
    let lengths: Vec<i64> = sieve.sides.iter().map(|[_, high]| high + 1).collect();
    let width = lengths[lengths.len() - 1];
    let rows = lengths[..lengths.len() - 1]
        .iter()
        .copied()
        .fold(1, i64::saturating_mul);
    if rows.max(width) > MOST_ROWS || *need == Need::Value && rows * width > MOST_VALUED {
        return Ok(None);
    }
    let budget = &budget.allowing(effort::PROOF);
    let is_member = if form.members.is_box() {
        Node::truth(true)
    } else {
        conjunction(form.conditions.clone())
    };
    let mut machine = Machine::new(program, budget);
    // How many members the next sweep finds, and the sum of their weights.
    let mut sweep = |valued: Option<&mut Lines>| {
        let mut members = 0_i64;
        let mut weights = Int::ZERO;
        let mut frame = vec![Value::from(0); lengths.len()];
        let found = sieve.sweep(valued, budget, &mut |point| {
            sieve
                .variables
                .iter()
                .zip(point)
                .for_each(|(&index, &coordinate)| frame[index] = coordinate.into());
            if machine.framed(&frame, form.slots, |machine| machine.test(&is_member))? {
                members += 1;
                if let Some(weight) = question.weight {
                    weights = &weights + machine.apply(weight, frame[..].into())?.int()?;
                }
            }
            Ok(())
        })?;
        Ok((found, Int::from(members), weights))
    };
    let mut answer = Distribution::default();
    if *need == Need::Value {
        let mut valued = sieve.cells(budget)?;
        for value in 0_u64.. {
            let (found, members, weights) = sweep(Some(&mut valued))?;
            if found == 0 {
                break;
            }
            question.record(&mut answer, value.into(), &members, &weights)?;
        }
    } else {
        let [all_members, all_weights] = if form.members.is_box() && question.weight.is_none() {
            [
                sieve
                    .sides
                    .iter()
                    .fold(Int::ONE, |all, [low, high]| all * (high - low + 1)),
                Int::ZERO,
            ]
        } else {
            question.points(form, (0..lengths.len()).map(variable).map(is_natural))?
        };
        let (_, members, weights) = sweep(None)?;
        question.record(&mut answer, 0.into(), &members, &weights)?;
        question.record(
            &mut answer,
            1.into(),
            &(all_members - members),
            &(all_weights - weights),
        )?;
    }
    Ok(Some(answer))
}

fn is_natural(number: Node) -> Node {
    Node::binary(Binary::AtLeast, number, 0.into())
}

impl Sieve {
    /// The sieve of a family that is a box of such a game, with its loops in the order of its variables.
    pub(crate) fn of_box(
        program: &Program,
        family: &Family,
        bound: &Int,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let form = Form::of(program, family, bound, None, budget)?;
        let Some(form) = form.filter(|form| form.members.is_box()) else {
            return Ok(None);
        };
        Ok(Self::of(program, &form, budget)
            .or_limit()?
            .flatten()
            .filter(|sieve| sieve.variables.is_sorted()))
    }

    /// The sieve of the box around a family that is one call, with each variable as one argument.
    fn of(program: &Program, form: &Form, budget: &Budget) -> Result<Option<Self>> {
        let call = &form.members.position;
        let (Some(game), Some(bounds)) = (call.called_game(), &form.bounds) else {
            return Ok(None);
        };
        let Some(rules) = program.game(game).written() else {
            return Ok(None);
        };
        let variables: Vec<usize> = form.loops.iter().map(|each| each.variable).collect();
        let place_of = |&index: &usize| call.args.iter().position(|arg| arg.is_slot(index));
        let Some(places) = variables.iter().map(place_of).collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        if places.len() < 2
            || !(0..call.args.len())
                .all(|place| places.contains(&place) || form::is_parameter(program, call, place))
            || !bounds
                .iter()
                .all(|side| (0..LONGEST_SIDE).contains(&side.most))
        {
            return Ok(None);
        }
        let budget = &budget.allowing(effort::PASSING);
        let reasoner = &mut Reasoner::new(program, budget);
        let mut args = call.args.clone();
        for (axis, &place) in places.iter().enumerate() {
            args[place] = reasoner.symbol(Type::Int);
            reasoner.assume(is_natural(variable(axis)));
        }
        for condition in form::domain(reasoner, rules, &args)? {
            if !reasoner.rules_out(&[!condition])? {
                return Ok(None);
            }
        }
        let Some(moves) = form::moves(reasoner, rules, &args)? else {
            return Ok(None);
        };
        let mut vectors = Vec::new();
        for each in &moves {
            match vector(reasoner, each, &places)? {
                Some(vector) if each.position.op == call.op => vectors.push(vector),
                _ => return Ok(None),
            }
        }
        let last = places.len() - 1;
        let is_along_rows = |vector: &Vec<i64>| vector[..last].iter().all(|&entry| entry == 0);
        let has_rows = vectors
            .iter()
            .any(|vector| is_along_rows(vector) && vector[last] == 1);
        vectors.retain(|vector| !is_along_rows(vector));
        let sides = variables
            .iter()
            .map(|&index| [bounds[index].least.max(0) as i64, bounds[index].most as i64])
            .collect();
        Ok(has_rows.then_some(Self {
            sides,
            variables,
            vectors,
        }))
    }

    /// Shows the lost positions of the box, in dictionary order.
    pub(crate) fn lost(&self, budget: &Budget, visit: &mut Visitor) -> Result<()> {
        self.sweep(None, budget, visit).map(drop)
    }

    /// Finds the positions that have the least value among those not yet `valued`, and adds them there. It shows those
    /// inside the box, and gives how many there are in all.
    fn sweep(
        &self,
        valued: Option<&mut Lines>,
        budget: &Budget,
        visit: &mut Visitor,
    ) -> Result<u64> {
        let last = self.sides.len() - 1;
        let width = self.sides[last][1] + 1;
        let mut of_vectors = self
            .vectors
            .iter()
            .map(|vector| self.lines(vector, budget))
            .collect::<Result<Vec<_>>>()?;
        let mut obstacles: Vec<&mut Lines> = of_vectors.iter_mut().chain(valued).collect();
        let mut starts = vec![0; obstacles.len()];
        let mut point = vec![0; last + 1];
        let mut found = 0;
        loop {
            starts
                .iter_mut()
                .zip(&obstacles)
                .for_each(|(start, lines)| *start = lines.through(&point[..last]));
            let mut column = 0;
            while column < width {
                for (lines, start) in obstacles.iter_mut().zip(&starts) {
                    column = lines.next_free(start + column, start + width, budget)? - start;
                }
                let blocked = obstacles
                    .iter()
                    .zip(&starts)
                    .fold(0, |all, (lines, start)| all | lines.word(start + column));
                column += i64::from(blocked.trailing_ones());
                if blocked != u64::MAX {
                    break;
                }
            }
            if column < width {
                found += 1;
                point[last] = column;
                obstacles
                    .iter_mut()
                    .zip(&starts)
                    .for_each(|(lines, start)| lines.mark(start + column));
                if point
                    .iter()
                    .zip(&self.sides)
                    .all(|(coordinate, [low, _])| coordinate >= low)
                {
                    visit(&point)?;
                }
            }
            budget.spend(4)?;
            let Some(axis) = (0..last).rfind(|&axis| point[axis] < self.sides[axis][1]) else {
                return Ok(found);
            };
            point[axis] += 1;
            point[axis + 1..].fill(0);
        }
    }

    /// One bit for each position. They are the lines of a vector so long that no two positions share one.
    fn cells(&self, budget: &Budget) -> Result<Lines> {
        let mut vector = vec![0; self.sides.len()];
        vector[0] = self.sides[0][1] + 1;
        self.lines(&vector, budget)
    }

    /// Numbers the lines of a vector by their first positions at which the leading coordinate is not negative.
    fn lines(&self, vector: &[i64], budget: &Budget) -> Result<Lines> {
        let lead = vector
            .iter()
            .position(|&entry| entry != 0)
            .expect("a move takes something");
        let stride = vector[lead];
        let others = || (0..vector.len()).rev().filter(|&axis| axis != lead);
        let shift = |axis: usize| vector[axis] * (self.sides[lead][1] / stride);
        let extent = |axis: usize| self.sides[axis][1] + shift(axis) + 1;
        let count = others().map(extent).fold(stride, i64::saturating_mul);
        budget.reserve((count / WORD) as u64, size_of::<u64>())?;
        // Two words more let a word be read from any line up to the end of the last row.
        let used = vec![0; (count / WORD) as usize + 2];
        let full = vec![0..0; stride as usize + 1];
        let mut lines = Lines {
            lead,
            stride,
            factors: vec![0; vector.len()],
            offset: 0,
            per_remainder: 1,
            used,
            full,
        };
        for axis in others() {
            lines.factors[axis] = lines.per_remainder;
            lines.factors[lead] -= lines.per_remainder * vector[axis];
            lines.offset += lines.per_remainder * shift(axis);
            lines.per_remainder *= extent(axis);
        }
        Ok(lines)
    }
}

impl Lines {
    /// The line through the first position of a row.
    fn through(&self, row: &[i64]) -> i64 {
        let mut line = self.offset + row[self.lead] % self.stride * self.per_remainder;
        for (axis, (coordinate, factor)) in row.iter().zip(&self.factors).enumerate() {
            line += factor
                * if axis == self.lead {
                    coordinate / self.stride
                } else {
                    *coordinate
                };
        }
        line
    }

    fn mark(&mut self, line: i64) {
        self.used[(line / WORD) as usize] |= 1 << (line % WORD);
    }

    /// The bits of 64 lines from this one on.
    fn word(&self, line: i64) -> u64 {
        let index = (line / WORD) as usize;
        ((u128::from(self.used[index]) | u128::from(self.used[index + 1]) << WORD) >> (line % WORD))
            as u64
    }

    /// The first unused line from `start` on, or `end` if that comes first. It keeps the longest stretch that it skips.
    fn next_free(&mut self, start: i64, end: i64, budget: &Budget) -> Result<i64> {
        let remainder = (start / self.per_remainder) as usize;
        let mut full = self.full[remainder].clone();
        let mut line = start;
        while line < end {
            if full.contains(&line) {
                line = full.end;
                continue;
            }
            budget.spend(1)?;
            let run = i64::from(self.word(line).trailing_ones());
            line += run;
            if run < WORD {
                break;
            }
        }
        if start <= full.end && full.start <= line {
            full = start.min(full.start)..line.max(full.end);
        } else if line - start > full.end - full.start {
            full = start..line;
        }
        self.full[remainder] = full;
        Ok(line.min(end))
    }
}

/// The vector that a move takes any positive multiple of, for as long as no heap turns negative. The heaps are the
/// reasoner's first symbols, and `places` has the place of each among the game's arguments.
fn vector(reasoner: &Reasoner, each: &Comprehension, places: &[usize]) -> Result<Option<Vec<i64>>> {
    let (Some((vector, multiple)), Some(conditions)) =
        (multiple_taken(each, places), each.conditions())
    else {
        return Ok(None);
    };
    let fits = conjunction(
        places
            .iter()
            .map(|&place| is_natural(each.position.args[place].clone())),
    );
    let is_allowed = conjunction(conditions);
    let is_positive = Node::binary(Binary::AtLeast, multiple, 1.into());
    let are_equivalent =
        reasoner.rules_out(&[fits.clone(), is_allowed.clone(), !is_positive.clone()])?
            && reasoner.rules_out(&[fits, is_positive, !is_allowed])?;
    Ok(are_equivalent.then_some(vector))
}

/// A vector and an amount, if the move takes that multiple of it, and each step of its one loop changes the amount by 1.
fn multiple_taken(each: &Comprehension, places: &[usize]) -> Option<(Vec<i64>, Node)> {
    let [only] = &each.loops()?[..] else {
        return None;
    };
    each.position.called_game()?;
    let slots: Vec<usize> = (0..places.len()).chain([only.variable]).collect();
    let mut vector = Vec::new();
    let mut amount: Option<Vec<i64>> = None;
    for (axis, &place) in places.iter().enumerate() {
        let taken = Node::binary(
            Binary::Subtract,
            variable(axis),
            each.position.args.get(place)?.clone(),
        );
        let taken: Vec<i64> = linear(&taken, &slots)?
            .iter()
            .map(Int::to_i64)
            .collect::<Option<_>>()?;
        let entry = taken[places.len()]
            .checked_abs()
            .filter(|&entry| entry <= LONGEST_STRIDE)?;
        let is_multiple = match entry {
            0 => taken.iter().all(|&part| part == 0),
            _ => {
                let amount =
                    amount.get_or_insert_with(|| taken.iter().map(|part| part / entry).collect());
                amount
                    .iter()
                    .zip(&taken)
                    .all(|(unit, &part)| unit.checked_mul(entry) == Some(part))
            }
        };
        if !is_multiple {
            return None;
        }
        vector.push(entry);
    }
    let amount = amount?;
    Some((
        vector,
        Node::linear(
            amount
                .iter()
                .copied()
                .zip(slots.iter().map(|&slot| variable(slot))),
            amount[slots.len()],
        ),
    ))
}

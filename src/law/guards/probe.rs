//! Runs a sample of a position's moves, and records which branches they take.
//!
//! For a branch that is not taken it records the *branch distance* of search-based testing: how far the two sides of
//! the comparison are from giving the other outcome. The search for a witness minimises that.

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::conditions::{Branch, Conditions};
use crate::base::{Budget, Int, OrLimit, Result, Walked, effort};
use crate::ir::{Args, Component, Decision, Machine, Sampler, Slice, Sort, Term, Value};
use crate::law::Subject;

/// About how many options of each move a probe visits.
const OPTIONS_SAMPLED: u64 = 16;
/// The further effort of a probe for each entry or letter of the position.
const STEPS_PER_ENTRY: u64 = 100;
/// How many components outside the family one probe follows play into.
const MOST_FOLLOWED: usize = 12;
/// The branch distance of a condition that is no comparison.
const UNKNOWN_DISTANCE: u64 = u64::MAX;

/// How near a probe came to taking a branch.
pub(super) struct Approach {
    /// The branch distance, which is 0 if the branch was taken.
    pub distance: u64,
    /// The integers in scope where it was taken, such as the amount of a move.
    pub amounts: Vec<Int>,
}

pub(super) type Approaches = BTreeMap<Branch, Approach>;

pub(super) struct Prober<'a> {
    subject: &'a Subject<'a>,
    conditions: &'a Conditions<'a>,
    /// If each member is one call of a game.
    slice: Option<Slice>,
}

impl<'a> Prober<'a> {
    pub(super) fn new(
        subject: &'a Subject<'a>,
        conditions: &'a Conditions<'a>,
        budget: &Budget,
    ) -> Result<Self> {
        Ok(Self {
            subject,
            conditions,
            slice: subject.slice(budget)?,
        })
    }

    fn component(&self, values: &Args) -> Option<Component> {
        Some(self.slice.as_ref()?.at(values.iter().cloned()))
    }

    /// Whether the component is the family's own call. If so it can be probed directly, and play need not be followed into it.
    fn is_instance(&self, component: &Component) -> bool {
        self.slice
            .as_ref()
            .is_some_and(|slice| slice.holds(component))
    }

    /// Whether the position is in its game's domain but not in the family. A family of one integer never counts as
    /// leaving one out: a branch that is first taken beyond its last member cannot affect its law.
    pub(super) fn is_left_out(&self, values: &Args, budget: &Budget) -> Result<bool> {
        let Subject {
            program, family, ..
        } = self.subject;
        let Some(component) = self.component(values) else {
            return Ok(false);
        };
        if family.is_whole() || family.sorts == [Sort::Integer] {
            return Ok(false);
        }
        let machine = &mut Machine::new(program, budget);
        let is_admitted = machine.admits(&component).or_fault()? == Some(true);
        Ok(is_admitted
            && family
                .at_values(machine, values.clone())
                .or_fault()?
                .flatten()
                .is_none())
    }

    /// How near the position with these variables comes to each branch of the conditions that it evaluates.
    /// If there are `hints`, long loops make only the passes with those values.
    pub(super) fn probe(
        &self,
        values: &Args,
        hints: &[Int],
        budget: &Budget,
    ) -> Result<Approaches> {
        let approaches = RefCell::new(Approaches::new());
        let observer = |decision: Decision| {
            if let Some(condition) = self.conditions.place(decision.node, decision.link) {
                record(condition, &decision, &mut approaches.borrow_mut());
            }
        };
        let entries: u64 = values.iter().map(Value::weight).sum();
        let allowance = budget.allowing(effort::SAMPLE + STEPS_PER_ENTRY * entries);
        let mut machine = Machine::new(self.subject.program, &allowance);
        machine.observer = Some(&observer);
        self.play(values, hints, &mut machine).or_fault()?;
        budget.spend(1)?;
        Ok(approaches.take())
    }

    /// Samples the position's moves, and follows some that lead out of the family.
    fn play(&self, values: &Args, hints: &[Int], machine: &mut Machine) -> Result<()> {
        let Subject {
            program, family, ..
        } = self.subject;
        let mut pending = match self.component(values) {
            Some(component) if machine.admits(&component)? => vec![component],
            Some(_) => Vec::new(),
            None => {
                let position = family
                    .at_values(machine, values.clone())?
                    .unwrap_or_default();
                position
                    .iter()
                    .map(|term| term.piece.sample().clone())
                    .collect()
            }
        };
        let mut random =
            fastrand::Rng::with_seed(values.iter().map(super::inputs::size).sum::<u128>() as u64);
        let mut followed = 0;
        while followed < MOST_FOLLOWED && !pending.is_empty() {
            let from = pending.swap_remove(random.u64(..pending.len() as u64) as usize);
            followed += 1;
            let mut visit = |option: &[Term]| {
                for part in option.iter().map(|term| term.piece.sample()) {
                    if program.is_user_game(part.game) && !self.is_instance(part) {
                        pending.push(part.clone());
                    }
                }
                Ok(())
            };
            if program.is_user_game(from.game) {
                let mut sampler = Sampler::new(OPTIONS_SAMPLED, &[]);
                sampler.hints = hints;
                sampler.options(machine, &from, &mut visit).finished()?;
            }
        }
        Ok(())
    }
}

/// Marks the decision's branch as taken, and lowers the distance to the opposite branch.
fn record(condition: usize, decision: &Decision, approaches: &mut Approaches) {
    let taken = Branch {
        condition,
        holds: decision.holds,
    };
    if approaches
        .get(&taken)
        .is_none_or(|approach| approach.distance > 0)
    {
        let amounts = decision
            .frame
            .iter()
            .filter_map(|value| value.as_int())
            .cloned()
            .collect();
        approaches.insert(
            taken,
            Approach {
                distance: 0,
                amounts,
            },
        );
    }
    let other = Branch {
        condition,
        holds: !decision.holds,
    };
    let approach = approaches.entry(other).or_insert(Approach {
        distance: UNKNOWN_DISTANCE,
        amounts: Vec::new(),
    });
    if approach.distance > 1
        && let Some((op, left, right)) = decision.compared
    {
        let gap = if op.is_membership() {
            gap_to_item(left, right)
        } else {
            gap(left, right)
        };
        approach.distance = approach.distance.min(gap.saturating_add(1));
    }
}

/// How far two values are from being equal.
fn gap(left: &Value, right: &Value) -> u64 {
    match (left, right) {
        (Value::Int(left), Value::Int(right)) => (left - right).abs().saturate(),
        (Value::Text(left), Value::Text(right)) => {
            let unlike = left
                .chars()
                .zip(right.chars())
                .filter(|(left, right)| left != right)
                .count();
            (unlike + 2 * left.len().abs_diff(right.len())) as u64
        }
        (Value::List(left), Value::List(right)) => {
            let gaps = left
                .items
                .iter()
                .zip(&right.items)
                .map(|(left, right)| gap(left, right));
            gaps.fold(
                left.items.len().abs_diff(right.items.len()) as u64,
                u64::saturating_add,
            )
        }
        _ => 1,
    }
}

/// How far a value is from being in a sequence.
fn gap_to_item(sought: &Value, sequence: &Value) -> u64 {
    let nearest = match (sought, sequence) {
        (_, Value::List(list)) => list.items.iter().map(|item| gap(sought, item)).min(),
        (_, Value::Range(range)) => range
            .ends()
            .map(|end| gap(sought, &end.into()))
            .into_iter()
            .min(),
        (Value::Text(sought), Value::Text(text)) => {
            let missing = sought
                .char_indices()
                .skip_while(|&(end, _)| text.contains(&sought[..end]));
            Some(missing.count() as u64)
        }
        _ => None,
    };
    nearest.unwrap_or(UNKNOWN_DISTANCE)
}

//! What one path through the rules has assumed about the cells, and the questions that it can answer.

use std::rc::Rc;

use super::term::{Evaluated, Item, Literal, Reading, Sequence, States, Stuck, Term};
use crate::base::{Budget, Int};
use crate::ir::{Binary, Value};

pub(super) struct Path<'a> {
    pub budget: &'a Budget,
    /// How many states each cell has.
    counts: Vec<usize>,
    /// The states that each cell may still be in.
    pub allowed: Vec<States>,
    /// Whether some result has depended on the order of a sequence with gaps.
    pub has_seen_order: bool,
    /// Whether such a sequence has been given another order than the rules would give it.
    pub has_moved_items: bool,
}

/// The states in a set, from the first.
pub(super) fn each_state(states: States) -> impl Iterator<Item = usize> {
    (0..(States::BITS - states.leading_zeros()) as usize)
        .filter(move |state| states >> state & 1 == 1)
}

impl<'a> Path<'a> {
    pub(super) fn new(counts: Vec<usize>, budget: &'a Budget) -> Self {
        let all = |&count: &usize| States::MAX >> (States::BITS as usize - count);
        Self {
            budget,
            allowed: counts.iter().map(all).collect(),
            counts,
            has_seen_order: false,
            has_moved_items: false,
        }
    }

    pub(super) fn decide(&self, literal: Literal) -> Evaluated<bool> {
        let allowed = self.allowed[literal.cell];
        match allowed & literal.states {
            0 => Ok(false),
            common if common == allowed => Ok(true),
            _ => Err(Stuck::Needs(literal)),
        }
    }

    /// Whether all the literals hold. One that is known to fail spares the question about the others.
    pub(super) fn holds(&self, guard: &[Literal]) -> Evaluated<bool> {
        let mut verdict = Ok(true);
        for &literal in guard.iter().rev() {
            match self.decide(literal) {
                Ok(false) => return Ok(false),
                Ok(true) => {}
                open => verdict = open,
            }
        }
        verdict
    }

    pub(super) fn is_true(&self, term: &Term) -> Evaluated<bool> {
        Ok(self.known(term)?.bool()?)
    }

    /// The value of a term. It asks about every cell that the value depends on.
    pub(super) fn known(&self, term: &Term) -> Evaluated<Value> {
        Ok(match term {
            Term::Known(value) => value.clone(),
            Term::Reading(reading) => self.read(reading)?.clone(),
            Term::Sequence(sequence) => {
                let present = self.present(sequence)?;
                let values = present.iter().map(|term| self.known(term));
                let kind = if sequence.is_text {
                    Value::text("")
                } else {
                    Value::from(0)
                };
                kind.with_items(values.collect::<Evaluated<_>>()?)?
            }
            Term::Place(_) | Term::Total(..) | Term::Bits(_) => {
                let (mut sum, parts) = self.summands(term)?;
                for part in &parts {
                    sum = sum + self.read(part)?.int()?;
                }
                sum.into()
            }
        })
    }

    fn read<'r>(&self, reading: &'r Reading) -> Evaluated<&'r Value> {
        let first = &reading.values[self.allowed[reading.cell].trailing_zeros() as usize];
        self.decide(reading.such_that(|value| value == first))?;
        Ok(first)
    }

    /// The items that are there.
    pub(super) fn present(&self, sequence: &Sequence) -> Evaluated<Vec<Term>> {
        self.budget.spend(sequence.items.len() as u64)?;
        let mut terms = Vec::new();
        for item in &sequence.items {
            if self.holds(&item.guard)? {
                terms.push(item.term.clone());
            }
        }
        Ok(terms)
    }

    /// The term that has a value for each state that the cell may be in.
    pub(super) fn by_state(
        &self,
        cell: usize,
        mut value_at: impl FnMut(usize) -> Evaluated<Value>,
    ) -> Evaluated<Term> {
        let mut values: Vec<(usize, Value)> = Vec::new();
        for state in each_state(self.allowed[cell]) {
            values.push((state, value_at(state)?));
        }
        Ok(self.tabled(cell, values))
    }

    /// The term that has these values in these states of a cell, which are all that matter.
    pub(super) fn tabled(&self, cell: usize, mut values: Vec<(usize, Value)>) -> Term {
        if values.iter().all(|(_, value)| *value == values[0].1) {
            return Term::Known(values.swap_remove(0).1);
        }
        let mut table = vec![values[0].1.clone(); self.counts[cell]];
        for (state, value) in values {
            table[state] = value;
        }
        Term::Reading(Reading {
            cell,
            values: table.into(),
        })
    }

    /// The sum of the items that are there.
    pub(super) fn total(&self, items: &[Item]) -> Evaluated<Term> {
        let mut sum = Int::ZERO;
        let mut parts = Vec::new();
        for Item { guard, term } in items {
            self.budget.spend(1)?;
            let term = match (&guard[..], term) {
                (&[Literal { cell, states }], Term::Known(value)) => {
                    let is_there = |state: usize| states >> state & 1 == 1;
                    self.by_state(cell, |state| {
                        Ok(if is_there(state) {
                            value.clone()
                        } else {
                            0.into()
                        })
                    })?
                }
                _ if self.holds(guard)? => term.clone(),
                _ => continue,
            };
            let (constant, more) = self.summands(&term)?;
            sum = sum + constant;
            parts.extend(more);
        }
        Ok(if parts.is_empty() {
            Term::Known(sum.into())
        } else {
            Term::Total(sum, parts.into())
        })
    }

    /// A number as a constant and the parts that depend on one cell each.
    pub(super) fn summands(&self, number: &Term) -> Evaluated<(Int, Vec<Reading>)> {
        let items: Vec<Item> = match number {
            Term::Known(value) => return Ok((value.int()?.clone(), Vec::new())),
            Term::Reading(reading) => return Ok((Int::ZERO, vec![reading.clone()])),
            Term::Total(constant, parts) => return Ok((constant.clone(), parts.to_vec())),
            Term::Sequence(_) => return Err(Stuck::Opaque),
            Term::Place(place) => {
                let counted = |item: &Item| Item {
                    guard: item.guard.clone(),
                    term: Term::Known(1.into()),
                };
                let before = place.list.items[..place.index].iter().map(counted);
                before
                    .chain([Term::Known(place.offset.into()).into()])
                    .collect()
            }
            Term::Bits(bits) => {
                let mut items = Vec::new();
                for (shift, bit) in bits.iter().enumerate().rev() {
                    let shift = Term::Known(shift.into());
                    items.push(self.on_cells(Binary::ShiftLeft, bit, &shift)?.into());
                }
                items
            }
        };
        self.summands(&self.total(&items)?)
    }

    /// Compares a number with a constant, and asks about no more cells than its bounds need.
    pub(super) fn compare(&self, op: Binary, number: &Term, bound: &Int) -> Evaluated<bool> {
        let (mut least, parts) = self.summands(number)?;
        let mut most = least.clone();
        let mut open = None;
        for part in &parts {
            let values = each_state(self.allowed[part.cell]).map(|state| part.values[state].int());
            let mut values = values.collect::<Result<Vec<_>, _>>()?;
            values.sort_unstable();
            least = least + values[0];
            most = most + values[values.len() - 1];
            open = open.or(self.read(part).err());
        }
        let at_least = op.accepts(least.cmp(bound));
        let nearest = bound.clamp(&least, &most);
        let is_settled = [nearest, &most]
            .iter()
            .all(|end| op.accepts((*end).cmp(bound)) == at_least);
        match open {
            Some(stuck) if !is_settled => Err(stuck),
            _ => Ok(at_least),
        }
    }

    /// An operator, whose result may still depend on one cell.
    pub(super) fn on_cells(&self, op: Binary, left: &Term, right: &Term) -> Evaluated<Term> {
        let apply = |left: &Value, right: &Value| Ok(op.apply(left, right, self.budget)?);
        match (left, right) {
            (Term::Reading(left), Term::Reading(right)) if left.cell == right.cell => self
                .by_state(left.cell, |state| {
                    apply(&left.values[state], &right.values[state])
                }),
            (_, Term::Reading(right)) => {
                let left = self.known(left)?;
                self.by_state(right.cell, |state| apply(&left, &right.values[state]))
            }
            (Term::Reading(left), _) => {
                let right = self.known(right)?;
                self.by_state(left.cell, |state| apply(&left.values[state], &right))
            }
            _ => apply(&self.known(left)?, &self.known(right)?).map(Term::Known),
        }
    }

    /// The term as a sequence. A string in a cell must be one letter.
    pub(super) fn sequence(&self, term: &Term) -> Evaluated<Rc<Sequence>> {
        let is_letter =
            |value: &Value| value.as_str().is_some_and(|text| text.chars().count() == 1);
        let items = match term {
            Term::Sequence(sequence) => return Ok(sequence.clone()),
            Term::Reading(reading) if reading.values.iter().all(is_letter) => {
                vec![term.clone().into()]
            }
            _ => {
                let value = self.known(term)?;
                self.budget.spend(value.length()?.saturate())?;
                let items = value.items(self.budget)?;
                items
                    .into_iter()
                    .map(|item| Term::Known(item).into())
                    .collect()
            }
        };
        Ok(Rc::new(Sequence {
            items,
            is_text: term.is_text(),
            has_gaps: false,
        }))
    }
}

//! One step of the rules from a large position, with a law's values for the options.
//!
//! A law is right everywhere exactly when it agrees with one step of the rules everywhere. An option with the position's
//! own value refutes it. A missing smaller value refutes it only if every option was listed.

use std::collections::BTreeMap;

use super::gather::{Scope, point_of};
use super::guards::Support;
use super::inverse::{candidates, gauges};
use super::{Law, Oracle, Subject};
use crate::base::{Budget, Int, OrLimit, Result, Walked, effort, stop_if};
use crate::ir::{Args, Component, Machine, Piece, Position, Sampler, Term};

/// After the oracle has failed this often on positions outside the family, it is asked no more.
const MOST_REFUSALS: u32 = 4;
/// A run of heaps up to this long is summed one by one, if the law cannot sum it at once.
const LONGEST_EXPANDED: i64 = 4096;
/// The steps that noting one option costs.
pub(super) const OPTION_COST: u64 = 6;
/// About how many options of each move a test visits, in a game of a few integers and in any other.
const OPTIONS_SAMPLED: u64 = 1 << 10;
const LIST_OPTIONS_SAMPLED: u64 = 1 << 7;
/// In such another game all options are visited if a position's numbers sum to at most this. Otherwise the sample
/// includes the options that come nearest to the first few numbers.
const LARGEST_LISTED_SUM: i64 = 1 << 13;
const NUMBERS_APPROACHED: usize = 8;
/// Where a sample of the options decides nothing, this many more may be listed.
pub(super) const MOST_LISTED: i64 = 1 << 20;

pub(super) struct Stepper<'a> {
    pub scope: &'a Scope<'a>,
    pub oracle: &'a mut dyn Oracle,
    /// The budget of the whole task. The oracle may need more of it than one step is allowed.
    pub budget: &'a Budget,
    refusals: u32,
}

/// What one step showed.
#[derive(Default)]
pub(super) struct Seen {
    /// One option of each value.
    pub options: BTreeMap<Int, Position>,
    /// Whether some options were left out.
    pub partial: bool,
    /// Whether some option had no known value.
    pub unknown: bool,
    /// At most how many options were left out, where that is known.
    left_out: Option<Int>,
}

impl Seen {
    /// What a step that could not be taken shows.
    pub(super) fn nothing() -> Self {
        Self {
            partial: true,
            ..Self::default()
        }
    }

    /// Whether every option was seen, and had a value.
    pub(super) fn is_complete(&self) -> bool {
        !self.partial && !self.unknown
    }

    pub(super) fn lost_option(&self) -> Option<&Position> {
        self.options.get(&Int::ZERO)
    }

    pub(super) fn leaves_out_at_most(&self, count: i64) -> bool {
        self.left_out
            .as_ref()
            .is_some_and(|left_out| *left_out <= count)
    }

    /// Whether even a sample shows that the position cannot have `value`: an option has it, or there are too few.
    pub(super) fn rules_out(&self, value: &Int) -> bool {
        let too_few =
            |left_out: &Int| !self.unknown && left_out + Int::from(self.options.len()) < *value;
        self.options.contains_key(value) || self.left_out.as_ref().is_some_and(too_few)
    }

    /// What the options show of a law that claims this value, or 1 and 0 for the winner.
    pub(super) fn support(&self, claimed: &Int, winner: bool, misere: bool) -> Support {
        let agrees = self.value(winner, misere) == *claimed;
        if self.is_complete() || winner && self.lost_option().is_some() {
            Support::of_agreement(agrees)
        } else if !winner && self.rules_out(claimed) {
            Support::Refuted
        } else if agrees && !self.unknown && !self.options.is_empty() {
            Support::BorneOut
        } else {
            Support::Unknown
        }
    }

    /// The value that the options give, or 1 and 0 for the winner.
    pub(super) fn value(&self, winner: bool, misere: bool) -> Int {
        if winner {
            return Int::Small(
                (self.lost_option().is_some() || misere && self.options.is_empty()).into(),
            );
        }
        (0_i64..)
            .map(Int::from)
            .find(|value| !self.options.contains_key(value))
            .unwrap_or_default()
    }
}

impl<'a> Stepper<'a> {
    pub(super) fn new(
        scope: &'a Scope<'a>,
        oracle: &'a mut dyn Oracle,
        budget: &'a Budget,
    ) -> Self {
        // Other games of lists are too slow to solve at a large size, so their options stay unknown.
        Self {
            scope,
            oracle,
            budget,
            refusals: if scope.is_tabular { 0 } else { MOST_REFUSALS },
        }
    }

    /// Gives the oracle little effort from now on, for work that asks about many far positions.
    pub(super) fn doubt_oracle(&mut self) {
        self.refusals = self.refusals.max(1);
    }

    /// What the oracle gives in the law's terms, for a position that the law does not cover.
    pub(super) fn far(&mut self, law: &Law, position: &[Term]) -> Result<Option<Int>> {
        if self.refusals >= MOST_REFUSALS {
            return Ok(None);
        }
        let allowance = &self.budget.allowing(if self.refusals == 0 {
            effort::PART
        } else {
            effort::ROUTINE
        });
        let value = if law.winner {
            self.oracle.far_winner(position, allowance)
        } else {
            self.oracle.far(position, allowance)
        };
        let value = value.or_fault()?.flatten();
        self.refusals += u32::from(value.is_none());
        Ok(value.map(|value| law.in_own_terms(value.0)))
    }

    /// The oracle's exact value in the law's terms, if it comes within `allowance`.
    pub(super) fn exact(
        &mut self,
        law: &Law,
        position: &[Term],
        allowance: &Budget,
    ) -> Result<Option<Int>> {
        Ok(self
            .oracle
            .exact(position, allowance)
            .or_fault()?
            .map(|value| law.in_own_terms(value.0)))
    }

    /// The law's value for a component, if it is a member.
    fn by_law(
        &self,
        law: &Law,
        component: &Component,
        machine: &mut Machine,
    ) -> Result<Option<Int>> {
        match self.scope.values(component) {
            Some(values) if self.scope.covers(machine, &values)? => {
                law.number_at(values, machine.budget).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// The value of an option, or 1 and 0 under a law for the winner.
    pub(super) fn option(
        &mut self,
        law: &Law,
        option: &[Term],
        machine: &mut Machine,
    ) -> Result<Option<Int>> {
        let misere = self.scope.subject.misere;
        let live = option.iter().filter(|term| misere || term.copies.is_odd());
        if law.winner {
            let claimed = match live.collect::<Vec<_>>()[..] {
                [] => Some(Int::Small(misere.into())),
                [left, right] if left == right && !misere => Some(Int::ZERO),
                [
                    Term {
                        copies,
                        piece: Piece::One(part),
                    },
                ] if !misere || *copies == 1 => self.by_law(law, part, machine)?,
                _ => return Ok(None),
            };
            return if claimed.is_some() {
                Ok(claimed)
            } else {
                self.far(law, option)
            };
        }
        let mut sum = Int::ZERO;
        for Term { piece, .. } in live {
            let mut value = match piece {
                Piece::One(part) => self.by_law(law, part, machine)?,
                _ if self.scope.values(piece.sample()).is_none() => None,
                _ => match self.many(law, piece, machine)? {
                    None => return Ok(None),
                    value => value,
                },
            };
            if value.is_none() {
                value = self.far(law, &[piece.clone().into()])?;
            }
            let Some(value) = value else { return Ok(None) };
            sum = sum ^ value;
        }
        Ok(Some(sum))
    }

    /// The law's value for a run or a board.
    fn many(&self, law: &Law, piece: &Piece, machine: &mut Machine) -> Result<Option<Int>> {
        if let Piece::Run(run) = piece {
            if self
                .scope
                .slice
                .as_ref()
                .is_some_and(|slice| slice.slots == [run.slot])
                && let Some(xor) =
                    law.xor_over(&run.first, &run.step, &run.count, machine.budget)?
            {
                return Ok(Some(xor.0));
            }
            if run.count > LONGEST_EXPANDED {
                return Ok(None);
            }
        }
        let mut sum = Int::ZERO;
        for part in piece.components() {
            machine.budget.spend(2)?;
            let Some(value) = self.by_law(law, &part, machine)? else {
                return Ok(None);
            };
            sum = sum ^ value;
        }
        Ok(Some(sum))
    }

    /// Visits about `effort` options of each move, and those with an argument near one of `candidates`. Rules with a fault
    /// here show nothing sure.
    pub(super) fn step(
        &mut self,
        law: &Law,
        from: &Component,
        candidates: &[Int],
        effort: u64,
        allowance: &Budget,
    ) -> Result<Seen> {
        let program = self.scope.subject.program;
        let gauges = gauges(law, self.scope, allowance);
        let mut sampler = Sampler::new(effort, candidates);
        sampler.gauges = &gauges;
        // A law of a list is slow to evaluate, and one lost option settles who wins.
        let stops_at_loss = law.winner && !self.scope.is_tabular;
        let mut seen = Seen::default();
        let mut inner = Machine::new(program, allowance);
        let walked = sampler.options(&mut Machine::new(program, allowance), from, &mut |option| {
            match self.option(law, option, &mut inner).or_fault()?.flatten() {
                Some(value) => drop(seen.options.entry(value).or_insert_with(|| option.to_vec())),
                None => seen.unknown = true,
            }
            allowance.spend(OPTION_COST)?;
            stop_if(stops_at_loss && seen.lost_option().is_some())
        });
        let is_finished = walked.finished().or_fault()?.is_some();
        seen.partial = !is_finished || sampler.partial;
        if is_finished {
            seen.left_out = sampler.left_out;
        }
        Ok(seen)
    }

    /// One step from the member with these variables, over a sample that looks for an option of the value `target`.
    pub(super) fn sampled_step(
        &mut self,
        law: &Law,
        values: &Args,
        target: &Int,
        allowance: &Budget,
    ) -> Result<Seen> {
        let Some(from) = self.scope.component_at(values) else {
            return Ok(Seen::nothing());
        };
        if self.scope.is_tabular {
            let candidates = candidates(
                law,
                &point_of(values)?,
                target,
                &allowance.share(2).allowing(effort::ROUTINE),
            )?;
            return self.step(law, &from, &candidates, OPTIONS_SAMPLED, allowance);
        }
        let mut numbers = Sampler::integers(&Piece::One(from.clone()));
        let is_small =
            numbers.iter().fold(Int::ZERO, |sum, number| sum + number) <= LARGEST_LISTED_SUM;
        numbers.truncate(NUMBERS_APPROACHED);
        self.step(
            law,
            &from,
            &numbers,
            if is_small {
                u64::MAX
            } else {
                LIST_OPTIONS_SAMPLED
            },
            allowance,
        )
    }

    /// Tests the law at a member by one step of the rules, or by the oracle if that shows too little.
    pub(super) fn test_at(
        &mut self,
        law: &Law,
        values: &Args,
        allowance: &Budget,
    ) -> Result<(Support, Seen)> {
        let Scope {
            subject,
            is_tabular,
            ..
        } = *self.scope;
        let position = match self
            .scope
            .member_at(&mut Machine::new(subject.program, allowance), values)
            .or_fault()?
        {
            Some(Some(position)) => position,
            Some(None) => return Ok((Support::Outside, Seen::nothing())),
            None => return Ok((Support::Unknown, Seen::nothing())),
        };
        let Some(claimed) = law.number_at(values.clone(), allowance).or_fault()? else {
            return Ok((Support::Unknown, Seen::nothing()));
        };
        // Beyond a table of integers no exact value is in reach. A list may be short, so some effort is kept for that.
        let share = |parts| {
            if is_tabular {
                allowance.clone()
            } else {
                allowance.share(parts)
            }
        };
        let mut seen = self.sampled_step(law, values, &Int::ZERO, &share(4))?;
        let is_won = law.winner && seen.lost_option().is_some();
        let is_listable = seen.left_out.is_none() || seen.leaves_out_at_most(MOST_LISTED);
        let from = self.scope.component_at(values);
        if let Some(from) = &from
            && seen.partial
            && !seen.unknown
            && !is_won
            && is_listable
        {
            let listed = self.step(law, from, &[], u64::MAX, &share(2))?;
            if !listed.partial {
                seen = listed;
            }
        }
        let value = match seen.support(&claimed, law.winner, subject.misere) {
            Support::Unknown if !is_tabular => self.exact(law, &position, allowance)?,
            Support::Unknown if seen.unknown || from.is_none() => self.far(law, &position)?,
            support => return Ok((support, seen)),
        };
        Ok((
            value.map_or(Support::Unknown, |value| {
                Support::of_agreement(value == claimed)
            }),
            seen,
        ))
    }
}

impl Law {
    /// Whether one step of the rules from the member with these variables leaves the law standing.
    pub(crate) fn stands_at(
        &self,
        subject: &Subject,
        values: &Args,
        oracle: &mut dyn Oracle,
        budget: &Budget,
    ) -> Result<bool> {
        let scope = Scope::of_law(subject, self.takes_any, budget)?;
        let claimed = self.number_at(values.clone(), budget)?;
        let target = if self.winner { &Int::ZERO } else { &claimed };
        let allowance = budget.allowing(effort::ROUTINE);
        let seen =
            Stepper::new(&scope, oracle, budget).sampled_step(self, values, target, &allowance)?;
        Ok(seen.support(&claimed, self.winner, subject.misere) != Support::Refuted)
    }
}

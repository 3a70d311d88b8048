//! One step of the rules from a large position, with a law's values for the options.

use std::collections::BTreeMap;

use super::aims::{aims_in_pairs, aims_in_summands, gauges, in_window};
use super::gather::Scope;
use super::guards::Support;
use super::{Law, Oracle, Subject};
use crate::base::{Budget, Halt, Int, MILLION, OrLimit, Result, Walked};
use crate::ir::{Component, Machine, Piece, Position, Sampler, Term};
use crate::nimber::Nimber;

/// After the oracle has failed this often on positions outside the family, it is asked no more.
const MAX_REFUSALS: u32 = 4;
/// A run of heaps up to this long is summed one by one, if the law cannot sum it at once.
const MAX_EXPANDED: i64 = 4096;

/// The oracle's effort for a position outside the family, at first and once it has failed.
const FAR_STEPS: u64 = 50 * MILLION;
const DOUBTFUL_FAR_STEPS: u64 = 5 * MILLION;
/// The effort for a move by inverting a slow law, and for one among the options.
const INVERTING_STEPS: u64 = 150 * MILLION;
const SCANNING_STEPS: u64 = 12 * MILLION;
/// The steps that noting one option costs.
const OPTION_STEPS: u64 = 6;

pub(super) struct Stepper<'a> {
    pub scope: &'a Scope<'a>,
    pub oracle: &'a mut dyn Oracle,
    /// The budget of the whole task. The oracle may need more than one step's allowance of it.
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
        Self { partial: true, ..Self::default() }
    }

    pub(super) fn leaves_out_at_most(&self, count: i64) -> bool {
        self.left_out.as_ref().is_some_and(|left_out| *left_out <= count)
    }

    pub(super) fn leaves_out_more_than(&self, count: i64) -> bool {
        self.left_out.as_ref().is_some_and(|left_out| *left_out > count)
    }

    /// Whether even a sample shows that the position cannot have `value`: an option has it, or there are too few.
    pub(super) fn rules_out(&self, value: &Int) -> bool {
        let too_few = |left_out: &Int| !self.unknown && left_out + Int::from(self.options.len()) < *value;
        self.options.contains_key(value) || self.left_out.as_ref().is_some_and(too_few)
    }

    /// What the options show of a law that claims this value, or 1 and 0 for the winner.
    pub(super) fn support(&self, claimed: &Int, winner: bool, misere: bool) -> Support {
        let agrees = self.value(winner, misere) == *claimed;
        let is_decided = !self.partial && !self.unknown || winner && self.options.contains_key(&Int::ZERO);
        if is_decided {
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
            return Int::Small((self.options.contains_key(&Int::ZERO) || misere && self.options.is_empty()).into());
        }
        (0_i64..).map(Int::from).find(|value| !self.options.contains_key(value)).unwrap_or_default()
    }
}

impl<'a> Stepper<'a> {
    pub(super) fn new(scope: &'a Scope<'a>, oracle: &'a mut dyn Oracle, budget: &'a Budget) -> Self {
        Self { scope, oracle, budget, refusals: 0 }
    }

    /// Gives the oracle little effort from now on, for work that asks about many far positions.
    pub(super) fn doubt_oracle(&mut self) {
        self.refusals = self.refusals.max(1);
    }

    /// What the oracle gives in the law's terms, for a position that the law does not cover.
    pub(super) fn far(&mut self, law: &Law, position: &[Term]) -> Result<Option<Int>> {
        if self.refusals >= MAX_REFUSALS {
            return Ok(None);
        }
        let allowance = self.budget.allowing(if self.refusals == 0 { FAR_STEPS } else { DOUBTFUL_FAR_STEPS });
        let value = if law.winner {
            self.oracle.far_winner(position, &allowance)
        } else {
            self.oracle.far(position, &allowance)
        };
        let value = value.or_fault()?.flatten();
        self.refusals += u32::from(value.is_none());
        Ok(value.map(|value| if law.winner { value.0.min(Int::ONE) } else { value.0 }))
    }

    /// The oracle's exact value, if it comes within `allowance`.
    pub(super) fn exact(&mut self, position: &[Term], allowance: &Budget) -> Result<Option<Int>> {
        Ok(self.oracle.exact(position, allowance).or_fault()?.map(|value| value.0))
    }

    fn own(&self, law: &Law, component: &Component, machine: &mut Machine) -> Result<Option<Int>> {
        match self.scope.point(component) {
            Some(point) if self.scope.covers(machine, &point)? => law.number(&point, machine.budget).map(Some),
            _ => Ok(None),
        }
    }

    /// The value of an option, or 1 and 0 under a law for the winner.
    fn option(&mut self, law: &Law, option: &[Term], machine: &mut Machine) -> Result<Option<Int>> {
        let misere = self.scope.subject.misere;
        let live = option.iter().filter(|term| misere || term.copies.is_odd());
        if law.winner {
            let own = match live.collect::<Vec<_>>()[..] {
                [] => Some(Int::Small(misere.into())),
                [left, right] if left == right && !misere => Some(Int::ZERO),
                [Term { copies, piece: Piece::One(part) }] if !misere || *copies == 1 => {
                    self.own(law, part, machine)?
                }
                _ => return Ok(None),
            };
            return if own.is_some() { Ok(own) } else { self.far(law, option) };
        }
        let mut sum = Int::ZERO;
        for Term { piece, .. } in live {
            let own = match piece {
                Piece::One(part) => self.own(law, part, machine)?,
                _ if self.scope.point(piece.sample()).is_none() => None,
                _ => match self.many(law, piece, machine)? {
                    None => return Ok(None),
                    value => value,
                },
            };
            let Some(value) = (if own.is_some() { own } else { self.far(law, &[piece.clone().into()])? }) else {
                return Ok(None);
            };
            sum = sum ^ value;
        }
        Ok(Some(sum))
    }

    fn many(&self, law: &Law, piece: &Piece, machine: &mut Machine) -> Result<Option<Int>> {
        if let Piece::Run(run) = piece {
            if self.scope.call.as_ref().is_some_and(|(_, places)| places[..] == [run.slot])
                && let Some(xor) = law.xor_over(&run.first, &run.step, &run.count, machine.budget)?
            {
                return Ok(Some(xor.0));
            }
            if run.count > MAX_EXPANDED {
                return Ok(None);
            }
        }
        let mut sum = Int::ZERO;
        for part in piece.components() {
            machine.budget.spend(2)?;
            let Some(value) = self.own(law, &part, machine)? else { return Ok(None) };
            sum = sum ^ value;
        }
        Ok(Some(sum))
    }

    /// Visits about `effort` options of each move, and those near `aims`. Rules with a fault here show nothing sure.
    pub(super) fn step(
        &mut self,
        law: &Law,
        from: &Component,
        aims: &[Int],
        effort: u64,
        allowance: &Budget,
    ) -> Result<Seen> {
        let program = self.scope.subject.program;
        let gauges = gauges(law, self.scope, allowance);
        let mut sampler = Sampler::new(effort, aims);
        sampler.gauges = &gauges;
        let mut seen = Seen::default();
        let mut inner = Machine::new(program, allowance);
        let walked = sampler.options(&mut Machine::new(program, allowance), from, &mut |option| {
            match self.option(law, option, &mut inner).or_fault()?.flatten() {
                Some(value) => drop(seen.options.entry(value).or_insert_with(|| option.to_vec())),
                None => seen.unknown = true,
            }
            Ok(allowance.spend(OPTION_STEPS)?)
        });
        let finished = walked.finished().or_fault()?.is_some();
        seen.partial = !finished || sampler.partial;
        seen.left_out = sampler.left_out.filter(|_| finished);
        Ok(seen)
    }

    /// An option whose value is `target`: first by inverting the law, then among guesses from it, then by a scan.
    fn reach(&mut self, law: &Law, from: &Component, target: &Int) -> Result<Option<Position>> {
        let point = self.scope.point(from).unwrap_or_default();
        let inverting = self.budget.allowing(INVERTING_STEPS);
        if let Some(heap) = in_window(law, &point, target, &inverting).or_fault()?.flatten()
            && let Some(option) = self.option_with(law, from, &heap, target, &inverting).or_limit()?.flatten()
        {
            return Ok(Some(option));
        }
        let allowance = self.budget.allowing(SCANNING_STEPS);
        let mut guesses = Vec::new();
        if !point.is_empty() {
            guesses = aims_in_summands(law, &point, target, &allowance.share(3)).or_limit()?.unwrap_or_default();
            guesses.extend(aims_in_pairs(law, &point, target, &allowance.share(3))?);
        }
        let program = self.scope.subject.program;
        let gauges = gauges(law, self.scope, &allowance);
        let mut inner = Machine::new(program, &allowance);
        let mut found = None;
        for effort in [1 << 12, 1 << 16, 1 << 20, u64::MAX] {
            let mut visit = |option: &[Term]| {
                if self.option(law, option, &mut inner).or_fault()?.flatten().as_ref() != Some(target) {
                    return Ok(allowance.spend(OPTION_STEPS)?);
                }
                found = Some(option.to_vec());
                Err(Halt::Stopped)
            };
            let mut machine = Machine::new(program, &allowance);
            let mut sampler = Sampler::new(effort, &guesses);
            sampler.gauges = &gauges;
            let walked = match effort {
                u64::MAX => machine.options(from, &mut visit),
                _ => sampler.options(&mut machine, from, &mut visit),
            };
            if walked.stopped().or_limit()? != Some(false) || !sampler.partial {
                break;
            }
        }
        Ok(found)
    }

    /// An option that holds `heap` and has the value `target`. No other is valued, since the law may be slow.
    fn option_with(
        &mut self,
        law: &Law,
        from: &Component,
        heap: &Int,
        target: &Int,
        budget: &Budget,
    ) -> Result<Option<Position>> {
        let mut inner = Machine::new(self.scope.subject.program, budget);
        let mut machine = Machine::new(inner.program, budget);
        Sampler::new(0, std::slice::from_ref(heap)).find_option(&mut machine, from, |option| {
            let holds = option.iter().any(|term| Sampler::integers(&term.piece).contains(heap));
            Ok(holds && self.option(law, option, &mut inner)?.as_ref() == Some(target))
        })
    }
}

impl Law {
    /// An option of the member `from` whose value is `target`, or a lost one under a law for the winner.
    pub(crate) fn reach(
        &self,
        subject: &Subject,
        from: &Component,
        target: &Nimber,
        oracle: &mut dyn Oracle,
        budget: &Budget,
    ) -> Result<Option<Position>> {
        let target = if self.winner { &Int::ZERO } else { &target.0 };
        if let (Some(strategy), Some(point)) = (&self.strategy, &subject.asked) {
            return strategy.option(&self.program, from, point, budget);
        }
        if let Some(option) = self.proved_option(subject, from, target, budget)? {
            return Ok(Some(option));
        }
        Stepper::new(&Scope::new(subject, budget)?, oracle, budget).reach(self, from, target)
    }
}

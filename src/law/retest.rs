//! Tests a law of integers at single positions: those that are asked about later, and those that flip a condition.

use super::aims::aims;
use super::data::Data;
use super::gather::Scope;
use super::guards::{self, Coverage, Support, Tested};
use super::step::{Seen, Stepper};
use super::{Law, Oracle, Subject};
use crate::base::{Budget, Int, MILLION, OrLimit, Result};
use crate::ir::{Args, Component, Machine, Point, Value};

const OPTIONS_SAMPLED: u64 = 1024;
const STEPS: u64 = MILLION;
/// Where a sample of the options decides nothing, this many more may be listed.
const MOST_LISTED: i64 = 1 << 20;

pub(super) fn variables(point: &[Int]) -> Args {
    point.iter().cloned().map(Value::Int).collect()
}

pub(super) fn point(values: &[Value]) -> Result<Point> {
    values.iter().map(|value| value.int().cloned()).collect()
}

impl Stepper<'_> {
    /// Holds a law that agrees with `data` to both sides of each condition in the rules.
    pub(super) fn cover_guards(&mut self, law: &Law, data: &Data) -> Result<Coverage> {
        let Self { scope, budget, .. } = *self;
        if scope.last.as_ref().is_some_and(|last| *last <= data.reach()) {
            return Ok(Coverage::Complete);
        }
        let mut test = |values: &Args, allowance: &Budget| {
            let (support, seen) = self.test_at(law, &point(values)?, allowance)?;
            let lost = match seen.options.get(&Int::ZERO).map(Vec::as_slice) {
                Some([lost]) if law.winner => scope.point(lost.piece.sample()).map(|point| variables(&point)),
                _ => None,
            };
            Ok(Tested { support, lost })
        };
        guards::cover(scope.subject, data.len(), &|row| Ok(variables(&data.exact_point(row))), &mut test, budget)
    }

    /// Tests the law by one step of the rules, or by the oracle if some options lie outside the family.
    pub(super) fn test_at(&mut self, law: &Law, point: &[Int], allowance: &Budget) -> Result<(Support, Seen)> {
        let subject = self.scope.subject;
        let mut seen = Seen::nothing();
        let position = match self.scope.member(&mut Machine::new(subject.program, allowance), point).or_fault()? {
            Some(Some(position)) => position,
            Some(None) => return Ok((Support::Outside, seen)),
            None => return Ok((Support::Unknown, seen)),
        };
        let Some(claimed) = law.number(point, allowance).or_fault()? else { return Ok((Support::Unknown, seen)) };
        if let Some(from) = self.scope.component(point) {
            let guesses = aims(law, point, &Int::ZERO, &allowance.allowing(STEPS))?;
            seen = self.step(law, &from, &guesses, OPTIONS_SAMPLED, allowance)?;
            let is_won = law.winner && seen.options.contains_key(&Int::ZERO);
            if seen.partial && !seen.unknown && !is_won && !seen.leaves_out_more_than(MOST_LISTED) {
                let listed = self.step(law, &from, &[], u64::MAX, allowance)?;
                if !listed.partial {
                    seen = listed;
                }
            }
            let support = seen.support(&claimed, law.winner, subject.misere);
            if support != Support::Unknown || !seen.unknown {
                return Ok((support, seen));
            }
        }
        let value = self.far(law, &position)?;
        Ok((value.map_or(Support::Unknown, |value| Support::of_agreement(value == claimed)), seen))
    }
}

impl Law {
    /// Whether one step of the rules from `from`, the member at `point`, leaves the law standing.
    pub(crate) fn stands_at(
        &self,
        subject: &Subject,
        from: &Component,
        point: &[Int],
        oracle: &mut dyn Oracle,
        budget: &Budget,
    ) -> Result<bool> {
        let (scope, claimed) = (Scope::new(subject, budget)?, self.number(point, budget)?);
        let guesses = aims(self, point, if self.winner { &Int::ZERO } else { &claimed }, &budget.allowing(STEPS))?;
        let seen = Stepper::new(&scope, oracle, budget).step(
            self,
            from,
            &guesses,
            OPTIONS_SAMPLED,
            &budget.allowing(STEPS),
        )?;
        if seen.partial || seen.unknown {
            // A sample can refute a loss, but not a win.
            return Ok(self.winner && !claimed.is_zero() || !seen.rules_out(&claimed));
        }
        Ok(seen.value(self.winner, subject.misere) == claimed)
    }
}

//! Tables of lines: the components of one game in which one argument varies.

use super::method::{Kind, LineTable, Need, SolverContext};
use super::methods::{LEAST_RECOGNISED_HEAP, descend};
use super::solver::Solver;
use crate::base::{Budget, Int, OrLimit, Result, Walked, stop_if};
use crate::engine::Column;
use crate::games::catalogue;
use crate::games::octal::Period;
use crate::ir::{Component, Machine, Piece, Run, Term};
use crate::law::Verdict;
use crate::nimber::{Mex, Nimber};

/// The search for the known values before a line stops after this many unknown ones in a row.
const LONGEST_UNKNOWN: usize = 1 << 12;

impl Solver<'_> {
    /// Runs `work` on a special method's table of the run's line, if one has such a table.
    fn with_table<T>(
        &mut self,
        run: &Run,
        budget: &Budget,
        mut work: impl FnMut(&mut dyn LineTable) -> Result<T>,
    ) -> Result<Option<T>> {
        if run.step != 1 || run.last() < LEAST_RECOGNISED_HEAP {
            return Ok(None);
        }
        self.first(run.template.game, &[Kind::Special], |method, _| {
            method.table(run, budget)?.map(&mut work).transpose()
        })
    }

    /// The period of the run's line, if one has been proved by now.
    pub(crate) fn period(&mut self, run: &Run, budget: &Budget) -> Result<Option<Period>> {
        Ok(self
            .with_table(run, budget, |table| Ok(table.period()))?
            .flatten())
    }

    /// Whether [`Solver::line`] gives values, whatever the need, and does its work in small steps that it keeps.
    pub(crate) fn is_plain(&self, run: &Run) -> bool {
        !self.misere && catalogue::native(self.program, run.template.game).is_none()
    }

    /// Appends the exact value of each member of `run`, with 0 for those outside the domain, or 1 for a win where only
    /// that is known. What it appended before an error stays.
    pub(crate) fn line(
        &mut self,
        run: &Run,
        need: Need,
        values: &mut Column,
        budget: &Budget,
    ) -> Result<()> {
        let start = values.len();
        let first = run.first.saturate_usize();
        let end = run.last().saturate().saturating_add(1);
        self.with_table(run, budget, |table| {
            let extended = table.extend(end, budget);
            let available = table
                .values()
                .len()
                .min(usize::try_from(end).unwrap_or(usize::MAX));
            if first < available {
                let keeping = if extended.is_ok() {
                    budget.apart(u64::MAX)
                } else {
                    budget.winding_down()
                };
                values.extend(table.values(), first..available, &keeping)?;
            }
            extended?;
            while let Some(period) = table
                .period()
                .filter(|_| run.count > (values.len() - start) as i64)
            {
                let done = Int::from(values.len() - start);
                let offset = ((run.heap(&done) - Int::from(period.preperiod))
                    % Int::from(period.period))
                .saturate_usize();
                let laps = (table.values().len() - period.preperiod) / period.period;
                let length = (&run.count - done)
                    .saturate()
                    .min((laps * period.period - offset) as u64)
                    as usize;
                budget.spend(1 + length as u64 / 16)?;
                values.extend(
                    table.values(),
                    period.preperiod + offset..period.preperiod + offset + length,
                    budget,
                )?;
            }
            Ok(())
        })?;
        self.member_by_member(
            &run.part(&(values.len() - start).into(), &run.count),
            need,
            values,
            budget,
        )
    }

    fn member_by_member(
        &mut self,
        run: &Run,
        need: Need,
        values: &mut Column,
        budget: &Budget,
    ) -> Result<()> {
        let program = self.program;
        let is_plain = self.is_plain(run);
        let mut member = run.member(&Int::ZERO);
        let is_unbroken = run.step == 1
            && program
                .game(member.game)
                .written()
                .is_some_and(|rules| rules.domain.is_none());
        let mut machine = Machine::new(program, budget);
        let count = run.count.saturate();
        let mut index = 0;
        while index < count {
            budget.spend(1)?;
            member.args[run.slot] = run.heap(&index.into()).into();
            let is_admitted = machine.admits(&member)?;
            if is_plain && is_admitted {
                let most = if is_unbroken { count - index } else { 1 };
                let push = |value: u64| values.push(value.into(), budget);
                let done =
                    self.exact
                        .values_along(program, (&member, run.slot), most, budget, push)?;
                index += done;
                if done > 0 {
                    continue;
                }
            }
            let value = if !is_admitted {
                Nimber::ZERO
            } else if is_plain
                && index > 0
                && self.exact.get(&run.member(&(index - 1).into())).is_some()
            {
                // The last member was computed from the rules, so this one needs no contest of methods.
                descend(program, &member, self, budget)?
            } else {
                self.exactly(&[member.clone().into()], need, budget)?
            };
            values.push(value, budget)?;
            index += 1;
        }
        Ok(())
    }

    /// Shows what is known of the heaps before a run of step 1, from heap 0 on. It computes nothing.
    pub(crate) fn known_before(
        &mut self,
        run: &Run,
        budget: &Budget,
        mut visit: impl FnMut(Option<Nimber>) -> Result<()>,
    ) -> Result<()> {
        let first = run.first.saturate_usize();
        let tabled = self.with_table(run, budget, |table| {
            table
                .values()
                .iter()
                .take(first)
                .try_for_each(|value| visit(Some(value)))?;
            Ok(table.values().len().min(first))
        })?;
        let mut unknown = 0;
        for heap in tabled.unwrap_or(0)..first {
            match self.exact.get(&run.template.with(run.slot, heap)) {
                Some(value) => {
                    (0..std::mem::take(&mut unknown)).try_for_each(|_| visit(None))?;
                    visit(Some(value))?;
                }
                None if unknown == LONGEST_UNKNOWN => break,
                None => unknown += 1,
            }
        }
        Ok(())
    }

    /// Takes the values of a run's first members from an earlier run. `line` is the whole run that they are for.
    pub(crate) fn remember_line(
        &mut self,
        line: &Run,
        first: &Int,
        values: &Column,
        budget: &Budget,
    ) -> Result<()> {
        let adopted = self.with_table(line, budget, |table| {
            table.extend(first.saturate(), budget)?;
            match table.values().len().checked_sub(first.saturate_usize()) {
                _ if table.period().is_some() => Ok(true),
                Some(skipped) => table.adopt(values, skipped.min(values.len()), budget),
                None => Ok(false),
            }
        })?;
        if adopted == Some(true) {
            return Ok(());
        }
        let mut machine = Machine::new(self.program, budget);
        let mut member = line.template.clone();
        for (index, value) in (0_i64..).zip(values.iter()) {
            budget.spend(1)?;
            member.args[line.slot] = (first + index).into();
            if !value.is_zero() || machine.admits(&member)? {
                self.exact.remember(&member, value, budget)?;
            }
        }
        Ok(())
    }

    pub(crate) fn remember(
        &mut self,
        component: &Component,
        value: Nimber,
        budget: &Budget,
    ) -> Result<()> {
        self.exact.remember(component, value, budget)
    }

    /// Whether the rules are seen to contradict `claim` before the budget's allowance ends. A component is held to one
    /// step of them, so that what the solver was told of the component itself counts for nothing.
    pub(crate) fn contradicts(
        &mut self,
        position: &[Term],
        claim: &Verdict,
        budget: &Budget,
    ) -> Result<bool> {
        let differs = |value: &Nimber| {
            claim
                .value()
                .map_or(claim.first_wins() == value.is_zero(), |claimed| {
                    claimed != value
                })
        };
        let (
            [
                Term {
                    copies: Int::Small(1),
                    piece: Piece::One(component),
                },
            ],
            false,
        ) = (position, self.misere)
        else {
            let need = if claim.value().is_some() {
                Need::Value
            } else {
                Need::Winner
            };
            return Ok(self
                .exactly(position, need, budget)
                .or_limit()?
                .is_some_and(|value| differs(&value)));
        };
        let mut mex = Mex::default();
        let walk = Machine::new(self.program, budget).options(component, &mut |option| {
            let value = self
                .strictly(|solver| solver.sum_value(option, budget))?
                .proved()
                .unwrap_or_default();
            mex.insert(&value);
            let has_claimed_value = claim
                .value()
                .map_or(!claim.first_wins() && value.is_zero(), |claimed| {
                    *claimed == value
                });
            stop_if(has_claimed_value)
        });
        Ok(walk
            .stopped()
            .or_limit()?
            .is_some_and(|is_repeated| is_repeated || differs(&mex.least().into())))
    }
}

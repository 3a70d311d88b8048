//! The tables and proved periods of subtraction games, octal games and their kin.

use rustc_hash::FxHashMap;

use super::size::{LEAST_RECOGNISED_HEAP, heap_slot, is_beyond_tables};
use crate::base::{Budget, Int, Result, Walked, stop_if};
use crate::engine::Column;
use crate::games::code_of;
use crate::games::octal::{Code, Heaps, Period};
use crate::ir::{Component, Machine, Piece, Program, Run, Term};
use crate::law::Law;
use crate::nimber::Nimber;
use crate::solve::grounds::{Answer, Grounded, Reason};
use crate::solve::method::{
    LineTable, Method, Need, Outlook, Progress, Reached, Setting, SolverContext,
};

/// How many of the rules' own options are tried before a move is built from the code.
const OPTIONS_IN_OWN_WORDS: u64 = 1 << 14;
/// A period is worth waiting for on this many lines. Beyond that, one law for them all is the better hope.
const PATIENT_LINES: usize = 2;
/// How many heaps are searched for a period that is provable but unlikely.
const LONGEST_DOUBTFUL_TABLE: u64 = 1 << 12;

struct TakeAndBreak<'p> {
    program: &'p Program,
    slot: usize,
    /// For each line, named by its member with heap 0: the place of its table, if it has a code.
    lines: FxHashMap<Component, Option<usize>>,
    codes: FxHashMap<Code, usize>,
    tables: Vec<Heaps>,
}

pub(super) fn method<'p>(setting: &Setting<'p>) -> Option<Box<dyn Method + 'p>> {
    let (lines, codes) = Default::default();
    Some(Box::new(TakeAndBreak {
        program: setting.program,
        slot: heap_slot(setting)?,
        lines,
        codes,
        tables: Vec::new(),
    }))
}

impl TakeAndBreak<'_> {
    /// The table of the component's line, if that has been recognised by now.
    fn known(&self, component: &Component) -> Option<&Heaps> {
        let line = (!self.tables.is_empty()).then(|| component.with(self.slot, 0))?;
        Some(&self.tables[(*self.lines.get(&line)?)?])
    }

    fn heaps(&mut self, component: &Component, budget: &Budget) -> Result<Option<&mut Heaps>> {
        let line = component.with(self.slot, 0);
        if !self.lines.contains_key(&line) {
            budget.grow_map(&self.lines)?;
            let place =
                code_of(self.program, component, self.slot, &budget.apart(u64::MAX))?.map(|code| {
                    *self.codes.entry(code.clone()).or_insert_with(|| {
                        self.tables.push(Heaps::new(code));
                        self.tables.len() - 1
                    })
                });
            self.lines.insert(line.clone(), place);
        }
        Ok(self.lines[&line].map(|place| &mut self.tables[place]))
    }

    /// The heap, if the component is worth recognising.
    fn heap<'c>(&self, component: &'c Component) -> Option<&'c Int> {
        let heap = component.args[self.slot].as_int()?;
        (*heap >= LEAST_RECOGNISED_HEAP || !self.program.is_user_game(component.game))
            .then_some(heap)
    }
}

/// The value of a heap that the table or its period covers.
fn read(heaps: &Heaps, heap: &Int) -> Option<Answer> {
    let period = heaps
        .period()
        .filter(|_| heap.saturate() >= heaps.values().len() as u64);
    Some(Answer::valued(
        heaps.get(heap)?,
        period.map_or(Reason::Rules, Reason::Period),
    ))
}

impl Method for TakeAndBreak<'_> {
    fn recall(
        &mut self,
        component: &Component,
        _: Need,
        _: &mut dyn SolverContext,
        _: &Budget,
    ) -> Result<Option<Answer>> {
        Ok(self
            .known(component)
            .zip(component.args[self.slot].as_int())
            .and_then(|(heaps, heap)| read(heaps, heap)))
    }

    fn advance(
        &mut self,
        component: &Component,
        _: Need,
        _: &mut dyn SolverContext,
        turn: &Budget,
    ) -> Result<Progress<Answer>> {
        let Some(heap) = self.heap(component) else {
            return Ok(Progress::Declined(None));
        };
        let Some(heaps) = self.heaps(component, turn)? else {
            return Ok(Progress::Declined(None));
        };
        heaps.extend(heap.saturate().saturating_add(1), turn)?;
        Ok(read(heaps, heap).into())
    }

    fn outlook(&self, component: &Component, _: &mut dyn SolverContext) -> Outlook {
        match self.known(component).is_some_and(Heaps::can_prove) {
            true if self.tables.len() <= PATIENT_LINES => Outlook::Provable,
            false if is_beyond_tables(component) => Outlook::Bleak,
            _ => Outlook::Fair,
        }
    }

    fn reach(
        &mut self,
        from: &Component,
        target: &Nimber,
        _: &mut dyn SolverContext,
        budget: &Budget,
    ) -> Result<Reached> {
        let Some((heaps, heap)) = self.known(from).zip(from.args[self.slot].as_int()) else {
            return Ok(Reached::Unknown);
        };
        let value_of = |sum: Nimber, term: &Term| match &term.piece {
            Piece::One(part) if term.copies == 1 => {
                Some(sum ^ heaps.get(part.args[self.slot].as_int()?)?)
            }
            _ => None,
        };
        let mut found = None;
        let mut tried = 0;
        if heaps.get(heap).is_some() {
            Machine::new(self.program, budget)
                .options(from, &mut |option| {
                    tried += 1;
                    found = (option.iter().try_fold(Nimber::ZERO, value_of).as_ref()
                        == Some(target))
                    .then(|| option.to_vec());
                    stop_if(found.is_some() || tried == OPTIONS_IN_OWN_WORDS)
                })
                .stopped()?;
        }
        if found.is_none() {
            let left = heaps.reach(heap, target, budget)?;
            found = left.map(|left| {
                left.into_iter()
                    .map(|heap| from.with(self.slot, heap).into())
                    .collect()
            });
        }
        Ok(found.map_or(Reached::Unknown, Reached::Option))
    }

    fn vouches(&mut self, component: &Component, budget: &Budget) -> Result<bool> {
        Ok(self.heap(component).is_some() && self.heaps(component, budget)?.is_some())
    }

    fn line_law(
        &mut self,
        run: &Run,
        _: Need,
        _: &mut dyn SolverContext,
        turn: &Budget,
    ) -> Result<Progress<Grounded<Law>>> {
        let heaps = if run.slot == self.slot {
            self.heaps(&run.template, turn)?
        } else {
            None
        };
        let Some(heaps) = heaps else {
            return Ok(Progress::Declined(None));
        };
        if heaps.is_finite() {
            // A code that leaves three heaps seldom repeats, and its table is costly, so only a short one is tried.
            let most = if heaps.can_prove() {
                u64::MAX
            } else {
                LONGEST_DOUBTFUL_TABLE
            };
            heaps.extend(run.last().saturate().saturating_add(1).min(most), turn)?;
        }
        let Some(period) = heaps.period() else {
            return Ok(Progress::Declined(None));
        };
        let mut values = Column::default();
        values.extend(heaps.values(), 0..period.preperiod + period.period, turn)?;
        let law = Law::proved_period(
            values,
            [period.preperiod, period.period, period.checked],
            period.theorem,
        );
        Ok(Progress::Found(Grounded::by(law, Reason::Period(period))))
    }

    fn table(&mut self, run: &Run, budget: &Budget) -> Result<Option<&mut dyn LineTable>> {
        let heaps = if run.slot == self.slot {
            self.heaps(&run.template, budget)?
        } else {
            None
        };
        Ok(heaps.map(|heaps| heaps as &mut dyn LineTable))
    }
}

impl LineTable for Heaps {
    fn values(&self) -> &Column {
        Heaps::values(self)
    }

    fn extend(&mut self, length: u64, budget: &Budget) -> Result<()> {
        Heaps::extend(self, length, budget)
    }

    fn adopt(&mut self, values: &Column, skipped: usize, budget: &Budget) -> Result<bool> {
        self.append(values, skipped, budget).map(|()| true)
    }

    fn period(&self) -> Option<Period> {
        Heaps::period(self)
    }
}

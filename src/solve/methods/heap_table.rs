//! The tables of one heap that rules of a special form fill quickly: an interval of options, or a set of amounts.

use rustc_hash::FxHashMap;

use super::size::{LEAST_RECOGNISED_HEAP, heap_slot};
use crate::base::{Budget, Result};
use crate::engine::Column;
use crate::exact::{Interval, Subtraction};
use crate::ir::{Component, Program, Run};
use crate::solve::grounds::{Answer, Reason};
use crate::solve::method::{LineTable, Method, Need, Progress, Setting, SolverContext};

/// The tables' indices have 32 bits, and a table may grow by half beyond its need.
const LONGEST_TABLE: u64 = 1 << 31;

/// Gives the table of the line through a component along a slot, if the rules have the form.
type Recogniser<'p, T> = fn(&'p Program, &Component, usize) -> Option<T>;

struct Tables<'p, T> {
    program: &'p Program,
    slot: usize,
    recognise: Recogniser<'p, T>,
    /// For each line, named by its member with heap 0.
    lines: FxHashMap<Component, Option<T>>,
}

pub(super) fn intervals<'p>(setting: &Setting<'p>) -> Option<Box<dyn Method + 'p>> {
    method(setting, Interval::recognise)
}

pub(super) fn subtractions<'p>(setting: &Setting<'p>) -> Option<Box<dyn Method + 'p>> {
    method(setting, Subtraction::recognise)
}

fn method<'p, T: LineTable + 'p>(
    setting: &Setting<'p>,
    recognise: Recogniser<'p, T>,
) -> Option<Box<dyn Method + 'p>> {
    let Setting { program, game, .. } = *setting;
    let slot = heap_slot(setting)?;
    // The form of the rules decides, whatever the arguments are.
    recognise(
        program,
        &Component {
            game,
            args: program.game(game).params.iter().map(|_| 0.into()).collect(),
        },
        slot,
    )?;
    Some(Box::new(Tables {
        program,
        slot,
        recognise,
        lines: FxHashMap::default(),
    }))
}

impl<T> Tables<'_, T> {
    /// The table of the component's line, if its heap is of a size for one.
    fn line(&mut self, component: &Component) -> Option<(&mut T, u64)> {
        let heap = component.args[self.slot].as_int()?.saturate();
        let line = (LEAST_RECOGNISED_HEAP as u64..LONGEST_TABLE)
            .contains(&heap)
            .then(|| component.with(self.slot, 0))?;
        let table = self
            .lines
            .entry(line)
            .or_insert_with(|| (self.recognise)(self.program, component, self.slot));
        Some((table.as_mut()?, heap))
    }
}

fn read(table: &impl LineTable, heap: u64) -> Option<Answer> {
    let values = table.values();
    (heap < values.len() as u64).then(|| Answer::valued(values.get(heap as usize), Reason::Rules))
}

impl<T: LineTable> Method for Tables<'_, T> {
    fn recall(
        &mut self,
        component: &Component,
        _: Need,
        _: &mut dyn SolverContext,
        _: &Budget,
    ) -> Result<Option<Answer>> {
        let table = (!self.lines.is_empty())
            .then(|| self.lines.get(&component.with(self.slot, 0)))
            .flatten();
        let heap = component.args[self.slot].as_int();
        Ok(table
            .and_then(Option::as_ref)
            .zip(heap)
            .and_then(|(table, heap)| read(table, heap.saturate())))
    }

    fn advance(
        &mut self,
        component: &Component,
        _: Need,
        _: &mut dyn SolverContext,
        turn: &Budget,
    ) -> Result<Progress<Answer>> {
        let Some((table, heap)) = self.line(component) else {
            return Ok(Progress::Declined(None));
        };
        table.extend(heap + 1, turn)?;
        Ok(read(table, heap).into())
    }

    fn table(&mut self, run: &Run, _: &Budget) -> Result<Option<&mut dyn LineTable>> {
        let table = (run.slot == self.slot)
            .then(|| self.line(&run.member(&(&run.count - 1))))
            .flatten();
        Ok(table.map(|(table, _)| table as &mut dyn LineTable))
    }
}

impl LineTable for Interval<'_> {
    fn values(&self) -> &Column {
        &self.values
    }

    fn extend(&mut self, length: u64, budget: &Budget) -> Result<()> {
        Interval::extend(self, length, budget)
    }

    fn adopt(&mut self, values: &Column, skipped: usize, budget: &Budget) -> Result<bool> {
        self.append(values, skipped, budget)
    }
}

impl LineTable for Subtraction<'_> {
    fn values(&self) -> &Column {
        &self.values
    }

    fn extend(&mut self, length: u64, budget: &Budget) -> Result<()> {
        Subtraction::extend(self, length.min(LONGEST_TABLE) as usize, budget)
    }

    fn adopt(&mut self, values: &Column, skipped: usize, budget: &Budget) -> Result<bool> {
        self.append(values, skipped, budget)
    }
}

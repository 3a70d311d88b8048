//! Lines: the components of one game in which one argument varies.

use super::{Basis, Known, Need, Solver};
use crate::base::{Budget, Int, OrLimit, Result};
use crate::engine::Column;
use crate::exact::{Interval, Window};
use crate::games::octal::Heaps;
use crate::games::{self, quarry};
use crate::lang::{Component, Machine, Piece, Run};
use crate::law::Law;
use crate::nimber::Nimber;

/// A game with an interval of options is tabulated up to this heap at most.
const LONGEST_INTERVAL_TABLE: u64 = u32::MAX as u64;
/// Lower heaps are solved sooner than the rules could be recognised.
const LEAST_RECOGNISED_HEAP: i64 = 64;

/// The value of a heap that the table or its period covers.
fn read(heaps: &Heaps, heap: &Int) -> Option<Known> {
    let period = heaps.period().filter(|_| heap.saturate() >= heaps.values().len() as u64);
    Some(Known::valued(heaps.get(heap)?, period.map_or(Basis::Rules, Basis::Period)))
}

impl Solver<'_> {
    /// The table of the line through `component`, if it is a take-and-break game.
    pub(crate) fn heaps(&mut self, component: &Component, slot: usize, budget: &Budget) -> Result<Option<&mut Heaps>> {
        if self.misere || self.heap_slot(component) != Some(slot) {
            return Ok(None);
        }
        let key = (component.with(slot, 0), slot);
        if !self.codes.contains_key(&key) {
            self.codes.insert(key.clone(), games::code_of(self.program, component, slot, budget)?);
        }
        Ok(self.codes[&key]
            .as_ref()
            .map(|code| self.heaps.entry(code.clone()).or_insert_with(|| Heaps::new(code.clone()))))
    }

    /// The line's proved period as a law of `variable`, if it has been found by now.
    pub(crate) fn proved_law(
        &mut self,
        component: &Component,
        slot: usize,
        variable: &str,
        budget: &Budget,
    ) -> Result<Option<Law>> {
        let Some((heaps, period)) =
            self.heaps(component, slot, budget)?.and_then(|heaps| heaps.period().map(|period| (heaps, period)))
        else {
            return Ok(None);
        };
        let mut values = Column::default();
        values.extend(heaps.values(), 0..period.preperiod + period.period, budget)?;
        Ok(Some(Law::proved_period(variable, values, period.preperiod, period.period, period.theorem)))
    }

    /// Seeds the solver with the first values of a line, as an earlier run computed them.
    pub(crate) fn remember_line(&mut self, run: &Run, values: Column, budget: &Budget) -> Result<()> {
        if let Some(heaps) = self.heaps(&run.template, run.slot, budget)? {
            // The table starts at heap 0, and the heaps before the line's first are few.
            let mut whole = Column::default();
            heaps.extend(run.first.saturate(), budget)?;
            if heaps.period().is_none() {
                whole.extend(heaps.values(), 0..run.first.saturate() as usize, budget)?;
                whole.extend(&values, 0..values.len(), budget)?;
                if let Some(code) = self.codes[&(run.template.with(run.slot, 0), run.slot)].clone() {
                    self.heaps.insert(code.clone(), Heaps::resume(code, whole));
                }
            }
            return Ok(());
        }
        run.members().zip(values.iter()).try_for_each(|(member, value)| self.exact.remember(&member, value, budget))
    }

    fn interval(&mut self, component: &Component, slot: usize) -> Option<&mut Interval> {
        let program = self.program;
        let applies = !self.misere && self.heap_slot(component) == Some(slot);
        let entry = applies.then(|| self.intervals.entry((component.with(slot, 0), slot)))?;
        entry.or_insert_with(|| Interval::recognise(program, component, slot)).as_mut()
    }

    /// The window and the heap's slot, if the component's only move takes a range of tokens.
    pub(super) fn window(&mut self, component: &Component, budget: &Budget) -> Result<Option<(Window, usize)>> {
        let Some(slot) = self.heap_slot(component) else { return Ok(None) };
        Ok(Window::recognise(self.program, component, slot, budget)?.map(|window| (window, slot)))
    }

    /// The value, if a take-and-break table that is at hand covers the component.
    pub(super) fn by_known_heaps(&mut self, component: &Component) -> Option<Known> {
        let slot = (!self.heaps.is_empty()).then(|| self.heap_slot(component))??;
        let code = self.codes.get(&(component.with(slot, 0), slot))?.as_ref()?;
        read(self.heaps.get(code)?, component.args[slot].int().ok()?)
    }

    /// The value by one of the engines for a single heap, if one applies.
    pub(super) fn on_line(&mut self, component: &Component, slot: usize, budget: &Budget) -> Result<Option<Known>> {
        let (program, heap) = (self.program, component.args[slot].int()?);
        if *heap < LEAST_RECOGNISED_HEAP && program.is_user_game(component.game) {
            return Ok(None);
        }
        if let Some((window, _)) = self.window(component, budget)? {
            return Ok(Some(Known::valued(
                window.value(heap),
                Basis::Theorem("the formula for taking a range of tokens".into()),
            )));
        }
        let end = heap.saturate().saturating_add(1);
        if let Some(heaps) = self.heaps(component, slot, budget)? {
            if heaps.get(heap).is_none() {
                heaps.extend(end, budget)?;
            }
            return Ok(read(heaps, heap));
        }
        let Some(interval) = self.interval(component, slot).filter(|_| end < LONGEST_INTERVAL_TABLE) else {
            return Ok(None);
        };
        interval.extend(program, end, budget)?;
        Ok((end <= interval.values.len() as u64)
            .then(|| Known::valued(interval.values.get(end as usize - 1), Basis::Rules)))
    }

    /// The value of a piece of a catalogue game, where no general computation is needed for it.
    pub(super) fn by_table_or_formula(&mut self, piece: &Piece, budget: &Budget) -> Result<Option<Nimber>> {
        match piece {
            Piece::One(component) => {
                if let Some(native) = self.native(component.game) {
                    return native.value(&component.args, budget);
                }
                let Some(slot) = self.heap_slot(component) else { return Ok(None) };
                Ok(self.on_line(component, slot, budget)?.and_then(|known| known.value().cloned()))
            }
            Piece::Run(run) => Ok(self.run_by_formula(run)),
            Piece::Board(_) => Ok(None),
        }
    }

    pub(super) fn run_by_formula(&mut self, run: &Run) -> Option<Nimber> {
        if self.is_quarry(run) {
            return Some(quarry::value(&run.first, &run.count));
        }
        let native = self.native(run.template.game).filter(|_| run.step == 1)?;
        Some(native.xor_below(&run.first)? ^ native.xor_below(&(&run.first + &run.count))?)
    }

    pub(super) fn is_quarry(&self, run: &Run) -> bool {
        Some(run.template.game) == self.nim && run.step == 1
    }

    /// Appends the exact value of each member of `run`, with 0 for those outside the domain, or under misère play 1 for
    /// a win. What it appended before an error stays.
    pub(crate) fn line(&mut self, run: &Run, need: Need, values: &mut Column, budget: &Budget) -> Result<()> {
        let (program, start, end) = (self.program, values.len(), run.last().saturate().saturating_add(1));
        let first = run.first.saturate() as usize;
        let copy = |table: &Column, values: &mut Column| {
            let available = table.len().min(usize::try_from(end).unwrap_or(usize::MAX));
            if first < available { values.extend(table, first..available, &budget.unhurried()) } else { Ok(()) }
        };
        let worthwhile =
            run.step == 1 && self.native(run.template.game).is_none() && run.last() >= LEAST_RECOGNISED_HEAP;
        if worthwhile && let Some(heaps) = self.heaps(&run.template, run.slot, budget)? {
            let extended = heaps.extend(end, budget);
            copy(heaps.values(), values).and(extended)?;
            while let Some(period) = heaps.period().filter(|_| run.count > (values.len() - start) as i64) {
                let done = Int::from(values.len() - start);
                let offset =
                    ((run.heap(&done) - Int::from(period.preperiod)) % Int::from(period.period)).saturate() as usize;
                let laps = (heaps.values().len() - period.preperiod) / period.period;
                let length = (&run.count - done).saturate().min((laps * period.period - offset) as u64) as usize;
                budget.spend(length as u64 / 16)?;
                values.extend(heaps.values(), period.preperiod + offset..period.preperiod + offset + length, budget)?;
            }
        } else if worthwhile
            && let Some(interval) = self.interval(&run.template, run.slot).filter(|_| end < LONGEST_INTERVAL_TABLE)
        {
            let extended = interval.extend(program, end, budget);
            copy(&interval.values, values).and(extended)?;
        }
        self.member_by_member(&run.part(&(values.len() - start).into(), &run.count), need, values, budget)
    }

    fn member_by_member(&mut self, run: &Run, need: Need, values: &mut Column, budget: &Budget) -> Result<()> {
        let (program, mut member) = (self.program, run.member(&Int::ZERO));
        let plain = !self.misere && self.native(member.game).is_none();
        let unbroken = run.step == 1 && program.game(member.game).written().is_some_and(|rules| rules.domain.is_none());
        let (mut machine, mut index, count) = (Machine::new(program, budget), 0, run.count.saturate());
        while index < count {
            budget.spend(1)?;
            member.args[run.slot] = run.heap(&index.into()).into();
            let admitted = machine.admits(&member)?;
            if plain && admitted {
                let (most, push) =
                    (if unbroken { count - index } else { 1 }, |value: u64| values.push(value.into(), budget));
                let done = self.exact.values_along(program, (&member, run.slot), most, budget, push)?;
                index += done;
                if done > 0 {
                    continue;
                }
            }
            let value = if !admitted {
                Nimber::ZERO
            } else if plain && program.is_user_game(member.game) && index > 0 {
                self.descend(&member, budget)?
            } else {
                self.exactly(&[member.clone().into()], need, budget)?
            };
            values.push(value, budget)?;
            index += 1;
        }
        Ok(())
    }

    /// Proves the period of a line if a theorem covers its game, and `length` heaps and `budget` suffice.
    pub(crate) fn prove_period(
        &mut self,
        component: &Component,
        slot: usize,
        variable: &str,
        length: u64,
        budget: &Budget,
    ) -> Result<Option<Law>> {
        if let Some(heaps) = self.heaps(component, slot, &budget.unhurried())?.filter(|heaps| heaps.can_prove()) {
            heaps.extend(length, budget).or_limit()?;
        }
        self.proved_law(component, slot, variable, &budget.unhurried())
    }
}

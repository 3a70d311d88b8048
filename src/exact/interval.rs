//! Games whose options from each heap are an interval of smaller heaps, such as "take at most half". A range-mex tree
//! tabulates them in logarithmic time for each heap.

use crate::analysis::canonical;
use crate::base::{Budget, Int, OrLimit, Result};
use crate::engine::{Column, RangeMex};
use crate::ir::{Component, Machine, Program, Sweep, Value};

/// The steps that one heap costs.
const HEAP_STEPS: u64 = 10;
/// How many heaps are computed afresh before the values of an earlier run are taken.
const TRIAL_HEAPS: usize = 256;

/// The table of one line of a game whose only move is a sweep of neighbouring heaps.
pub(crate) struct Interval<'p> {
    program: &'p Program,
    sweep: Sweep<'p>,
    /// The size of the game's frame.
    slots: usize,
    template: Component,
    slot: usize,
    /// Heaps outside the domain, which must all come first, hold 0.
    pub values: Column,
    least_heap: usize,
    suffixes: RangeMex,
    /// Set once some heap's options turn out not to fit: the general solver takes the rest.
    is_stuck: bool,
}

impl<'p> Interval<'p> {
    /// The line through `component` along `slot`, if the rules have the form.
    pub(crate) fn recognise(
        program: &'p Program,
        component: &Component,
        slot: usize,
    ) -> Option<Self> {
        let rules = canonical::rules(program, component.game)?;
        let [only] = &rules.moves[..] else {
            return None;
        };
        Some(Self {
            program,
            sweep: only.sweep(component.game, slot)?,
            slots: rules.slots,
            template: component.clone(),
            slot,
            values: Column::default(),
            least_heap: 0,
            suffixes: RangeMex::new(),
            is_stuck: false,
        })
    }

    /// Appends values that an earlier run computed: all of `values` but the first `skipped`. It first computes a few
    /// itself, and says whether the method applies.
    pub(crate) fn append(
        &mut self,
        values: &Column,
        skipped: usize,
        budget: &Budget,
    ) -> Result<bool> {
        let start = self.values.len() - skipped;
        self.extend(
            (start + values.len().min(skipped + TRIAL_HEAPS)) as u64,
            budget,
        )?;
        let has_begun = self.least_heap < self.values.len();
        if !self.is_stuck && has_begun && self.values.len() < start + values.len() {
            self.values
                .extend(values, self.values.len() - start..values.len(), budget)?;
        }
        Ok(!self.is_stuck)
    }

    /// Tabulates the heaps below `end`, as far as the method applies.
    pub(crate) fn extend(&mut self, end: u64, budget: &Budget) -> Result<()> {
        let mut machine = Machine::new(self.program, budget);
        let mut component = self.template.clone();
        while !self.is_stuck && (self.values.len() as u64) < end.min(u32::MAX.into()) {
            budget.spend(HEAP_STEPS)?;
            let heap = self.values.len();
            if heap.is_multiple_of(1 << 16) {
                budget.report("tabulating", heap as u64, Some(end));
            }
            component.args[self.slot] = heap.into();
            // A fault in the rules matters only if play can reach it, and the general solver finds that out.
            match self
                .next_value(&mut machine, &component, heap)
                .or_fault()?
                .flatten()
            {
                Some(value) => self.values.push((value as u64).into(), budget)?,
                None => {
                    budget.check()?;
                    self.is_stuck = true;
                }
            }
        }
        Ok(())
    }

    /// The value of the next heap, or `None` if the method does not apply to it.
    fn next_value(
        &mut self,
        machine: &mut Machine,
        component: &Component,
        heap: usize,
    ) -> Result<Option<usize>> {
        if !machine.admits(component)? {
            let leading = heap == self.least_heap;
            self.least_heap += usize::from(leading);
            return Ok(leading.then_some(0));
        }
        let Some([low, high]) =
            machine.framed(&component.args, self.slots, |machine| self.heaps(machine))?
        else {
            return Ok(None);
        };
        let low = low.max(self.least_heap.into());
        if low > high {
            return Ok(Some(0));
        }
        let Some(end) = (high + 1)
            .to_usize()
            .filter(|&end| self.suffixes.len() <= end && end <= heap)
        else {
            return Ok(None);
        };
        while self.suffixes.len() < end {
            self.suffixes
                .push(self.values.word(self.suffixes.len()) as usize);
        }
        Ok(Some(self.suffixes.mex_from(low.saturate() as usize)))
    }

    /// The least and greatest heap that a move leaves, or `None` if the heaps are not an interval.
    fn heaps(&self, machine: &mut Machine) -> Result<Option<[Int; 2]>> {
        const NO_HEAPS: [Int; 2] = [Int::ONE, Int::ZERO];
        let Sweep {
            variable,
            clauses,
            heap,
        } = &self.sweep;
        let mut ends = NO_HEAPS;
        for clause in clauses {
            if let Some((_, source)) = clause.simple_loop() {
                let Value::Range(range) = machine.eval(source)? else {
                    return Ok(None);
                };
                if range.length.is_zero() {
                    return Ok(Some(NO_HEAPS));
                }
                ends = range.ends();
                clause.args[1..]
                    .iter()
                    .try_for_each(|cut| machine.cut(cut, *variable, &mut ends))?;
            } else if !machine.passes(clause)? {
                return Ok(Some(NO_HEAPS));
            }
        }
        if ends[0] > ends[1] {
            return Ok(Some(NO_HEAPS));
        }
        let mut heap_at = |k: &Int| {
            machine.set(*variable, k.clone().into());
            machine.int(heap)
        };
        let first = heap_at(&ends[0])?;
        let last = heap_at(&ends[1])?;
        Ok(((&last - &first).abs() == &ends[1] - &ends[0])
            .then(|| [first.clone().min(last.clone()), first.max(last)]))
    }
}

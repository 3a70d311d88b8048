//! Long lines of a game with one heap and some parameters. They show periods that a square table is too short for.

use super::Oracle;
use super::gather::Scope;
use crate::base::{Budget, Int, OrLimit, Result};
use crate::engine::Column;
use crate::ir::{Machine, Run, Slice};

pub(super) struct Lines<'a> {
    scope: &'a Scope<'a>,
    oracle: &'a mut dyn Oracle,
    /// The variable that moves change, and the others.
    pub heap: usize,
    pub parameters: Vec<usize>,
    /// Whether a value only says who wins.
    pub winner: bool,
}

impl<'a> Lines<'a> {
    /// The lines of a family whose moves change just one of its variables.
    pub(super) fn new(
        scope: &'a Scope<'a>,
        oracle: &'a mut dyn Oracle,
        winner: bool,
    ) -> Option<Self> {
        let Slice { game, slots, .. } = scope.slice.as_ref()?;
        let [moving] = scope.subject.program.moving(*game)[..] else {
            return None;
        };
        let heap = slots.iter().position(|&place| place == moving)?;
        let parameters = (0..slots.len())
            .filter(|&variable| variable != heap)
            .collect();
        Some(Self {
            scope,
            oracle,
            heap,
            parameters,
            winner,
        })
    }

    /// The values of the first `length` heaps, with 0 outside the domain. There are none if the last lies outside it,
    /// or if the rules are at fault.
    pub(super) fn line(
        &mut self,
        parameters: &[i64],
        length: i64,
        budget: &Budget,
    ) -> Result<Option<Vec<i64>>> {
        let mut point: Vec<Int> = parameters
            .iter()
            .map(|&parameter| parameter.into())
            .collect();
        point.insert(self.heap, Int::ZERO);
        let (Some(template), Some(slice)) = (self.scope.component(&point), &self.scope.slice)
        else {
            return Ok(None);
        };
        let run = Run {
            template,
            slot: slice.slots[self.heap],
            first: Int::ZERO,
            step: Int::ONE,
            count: length.into(),
        };
        let mut column = Column::default();
        let admitted = Machine::new(self.scope.subject.program, budget)
            .admits(&run.member(&run.last()))
            .or_fault()?;
        let is_whole = admitted == Some(true)
            && self
                .oracle
                .line(&run, &mut column, budget)
                .or_fault()?
                .is_some();
        budget.spend(column.len() as u64 / 4)?;
        let value = |index| {
            i64::try_from(column.word(index))
                .ok()
                .map(|value| if self.winner { value.min(1) } else { value })
        };
        Ok(if is_whole {
            (0..column.len()).map(value).collect()
        } else {
            None
        })
    }
}

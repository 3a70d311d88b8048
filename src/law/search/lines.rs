//! Long lines of a game with one heap and some parameters. They show periods that a square table is too short for.

use crate::base::{Budget, Int, OrLimit, Result};
use crate::engine::Column;
use crate::ir::{Machine, Run, Slice};
use crate::law::Oracle;
use crate::law::gather::Scope;
use crate::synth::Lines;

/// The lines of a family whose moves change just one of its variables.
pub(super) fn lines<'a>(
    scope: &'a Scope,
    oracle: &'a mut dyn Oracle,
    winner: bool,
) -> Option<Lines<'a>> {
    let slice @ Slice { game, slots, .. } = scope.slice.as_ref()?;
    let program = scope.subject.program;
    let [moving] = program.moving(*game)[..] else {
        return None;
    };
    let heap = slots.iter().position(|&place| place == moving)?;
    // There are no values if the last heap lies outside the domain, or if the rules are at fault.
    let source = move |parameters: &[i64], length: i64, budget: &Budget| -> Result<_> {
        let mut point: Vec<Int> = parameters.iter().copied().map(Int::from).collect();
        point.insert(heap, Int::ZERO);
        let run = Run {
            template: slice.member(&point),
            slot: moving,
            first: Int::ZERO,
            step: Int::ONE,
            count: length.into(),
        };
        let mut column = Column::default();
        let admitted = Machine::new(program, budget).admits(&run.member(&run.last()));
        let is_whole = admitted.or_fault()? == Some(true)
            && oracle.line(&run, &mut column, budget).or_fault()?.is_some();
        budget.spend(column.len() as u64 / 4)?;
        let value = |index| {
            let value = i64::try_from(column.word(index)).ok()?;
            Some(if winner { value.min(1) } else { value })
        };
        Ok(if is_whole {
            (0..column.len()).map(value).collect()
        } else {
            None
        })
    };
    Some(Lines {
        heap,
        parameters: (0..slots.len())
            .filter(|&variable| variable != heap)
            .collect(),
        winner,
        source: Box::new(source),
    })
}

//! Nim, its quarries, and Lasker's Nim.

use super::native::component;
use super::{Leaves, Native, quarry};
use crate::base::{Budget, Int, Result};
use crate::ir::Value;
use crate::nimber::Nimber;

pub(super) struct Nim;

impl Native for Nim {
    fn method(&self) -> &'static str {
        "Bouton's theorem"
    }

    fn value(&mut self, args: &[Value], _: &Budget) -> Result<Option<Nimber>> {
        Ok(Some(Nimber(args[0].int()?.clone())))
    }

    fn reach(&mut self, _: &[Value], target: &Nimber, _: &Budget) -> Result<Option<Leaves>> {
        Ok(Some(vec![component([target.0.clone()])]))
    }

    fn xor_below(&self, end: &Int) -> Option<Nimber> {
        Some(Nimber(end.xor_below()))
    }
}

/// A range of Nim heaps, taken as one component. It gives only values: to find a move, the solver turns it into a run
/// of heaps.
pub(super) struct Quarry;

impl Native for Quarry {
    fn method(&self) -> &'static str {
        Nim.method()
    }

    fn value(&mut self, args: &[Value], _: &Budget) -> Result<Option<Nimber>> {
        Ok(Some(quarry::value(args[0].int()?, args[1].int()?)))
    }
}

/// Nim in which a move may also split a heap in two.
pub(super) struct Lasker;

/// Swaps 4k + 3 with 4k + 4, which turns a heap into its value and back.
fn swapped(heap: &Int) -> Int {
    match (heap % 4).to_i64() {
        Some(3) => heap + 1,
        Some(0) if !heap.is_zero() => heap - 1,
        _ => heap.clone(),
    }
}

impl Native for Lasker {
    fn method(&self) -> &'static str {
        "the formula for Lasker's Nim"
    }

    fn plays_as_nim(&self) -> bool {
        true
    }

    fn value(&mut self, args: &[Value], _: &Budget) -> Result<Option<Nimber>> {
        Ok(Some(Nimber(swapped(args[0].int()?))))
    }

    fn reach(&mut self, args: &[Value], target: &Nimber, _: &Budget) -> Result<Option<Leaves>> {
        let heap = args[0].int()?;
        let left = swapped(&target.0);
        // Only a heap of 4k + 3 needs a split: 1 and 4k + 2 have the value 4k + 3.
        Ok(Some(if left < *heap {
            vec![component([left])]
        } else {
            vec![component([Int::ONE]), component([heap - 1])]
        }))
    }

    fn xor_below(&self, end: &Int) -> Option<Nimber> {
        // The swaps only reorder the values below `end`, unless they swap the last heap with `end` itself.
        let half_swapped = !end.is_zero() && (end % 4).is_zero();
        Some(Nimber(
            end.xor_below()
                ^ if half_swapped {
                    end ^ (end - 1)
                } else {
                    Int::ZERO
                },
        ))
    }
}

//! Proofs that written rules are those of an octal game.
//!
//! The moves are run once on a symbolic even heap and once on a symbolic odd one, which gives the options of every heap
//! past some size. The interpreter gives the options of each smaller heap. Both must be those of one code.

mod moves;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use super::Code;
use super::code::MAX_AMOUNT;
use super::digit::{NONE, TWO};
use crate::base::{Budget, Halt, Int, OrLimit, Result, Walked, effort};
use crate::ir::symbolic::{Evaluation, Stop, require};
use crate::ir::{Component, Machine, Piece, Program, Term};

/// The most heaps that are checked one by one.
const MOST_SMALL_HEAPS: usize = 1 << 21;

/// The finite code, or Grundy's game, that the rules provably are along the argument in `slot`, with the other
/// arguments as in `component`.
///
/// Every heap from 1 is then in the game's domain. Heap 0 may be outside it, and otherwise has no move.
pub(crate) fn recognise(
    program: &Program,
    component: &Component,
    slot: usize,
    budget: &Budget,
) -> Result<Option<Code>> {
    let attempt = HeapLine {
        program,
        component,
        slot,
        budget: &budget.apart(effort::BRIEF),
    }
    .code();
    match attempt {
        Ok(code) => Ok(Some(code)),
        // A fault in the rules matters only if play can reach it, and the general solver finds that out.
        Err(Stop::Failed(error)) => Err::<Code, _>(error).or_fault(),
        Err(_) => Ok(None),
    }
}

/// The positions that differ from `component` only in the heap, which is the argument in `slot`.
#[derive(Clone, Copy)]
struct HeapLine<'a> {
    program: &'a Program,
    component: &'a Component,
    slot: usize,
    budget: &'a Budget,
}

impl HeapLine<'_> {
    fn at(&self, heap: usize) -> Component {
        self.component.with(self.slot, heap)
    }

    fn code(self) -> Evaluation<Code> {
        require(self.slot < self.component.args.len())?;
        let mut machine = Machine::new(self.program, self.budget);
        let has_zero = machine.admits(&self.at(0))?;
        let of_large_heaps = |parity| {
            moves::of_large_heaps(
                self.program,
                self.component,
                self.slot,
                parity,
                has_zero,
                self.budget,
            )
        };
        let even = of_large_heaps(0)?;
        let odd = of_large_heaps(1)?;
        require(even.digits == odd.digits)?;
        let unequal = even.unequal || odd.unequal;
        let small = even.from.max(odd.from);
        let mut digits = even.digits;
        require(small <= MOST_SMALL_HEAPS && digits.keys().all(|&amount| amount <= MAX_AMOUNT))?;
        require(digits.get(&0).is_none_or(|&digit| digit == TWO))?;
        let code = |digits: &BTreeMap<usize, u8>| {
            let code = Code::finite(digits.iter().map(|(&amount, &digit)| (amount, digit)));
            if unequal {
                require(code == Code::finite([(0, TWO)])).map(|()| Code::grundy())
            } else {
                Ok(code)
            }
        };
        let leaving_heaps = code(&digits)?;
        if has_zero {
            digits
                .range_mut(small..)
                .for_each(|(_, digit)| *digit |= NONE);
        }
        for heap in usize::from(!has_zero)..small {
            if self.can_be_taken_whole(heap, &leaving_heaps, &mut machine)? {
                require(heap > 0)?;
                *digits.entry(heap).or_default() |= NONE;
            }
        }
        code(&digits)
    }

    /// Whether a move leaves nothing of `heap`. Its other moves must be those of `code`.
    fn can_be_taken_whole(
        &self,
        heap: usize,
        code: &Code,
        machine: &mut Machine,
    ) -> Evaluation<bool> {
        let component = self.at(heap);
        let mut written = Vec::new();
        let mut coded = Vec::new();
        require(machine.admits(&component)?)?;
        let walk = machine.options(&component, &mut |option| {
            self.budget.grow(&mut written, 1)?;
            written.push(self.heaps(option).ok_or(Halt::Stopped)?);
            Ok(())
        });
        require(!walk.stopped()?)?;
        code.options(&heap.into(), self.budget, &mut |heaps| {
            coded.extend(pair(heaps.iter()));
            Ok(())
        })
        .finished()?;
        written.sort_unstable();
        written.dedup();
        coded.sort_unstable();
        let whole = written.first() == Some(&[0, 0]);
        require(written[whole.into()..] == coded).map(|()| whole)
    }

    /// The heaps of an option that lies on the line.
    fn heaps(&self, option: &[Term]) -> Option<[u64; 2]> {
        let mut heaps = smallvec::SmallVec::<[&Int; 2]>::new();
        for term in option {
            let Piece::One(part) = &term.piece else {
                return None;
            };
            let kept = |slot| slot == self.slot || part.args[slot] == self.component.args[slot];
            if term.copies != 1
                || part.game != self.component.game
                || !(0..part.args.len()).all(kept)
            {
                return None;
            }
            heaps.push(part.args[self.slot].as_int()?);
        }
        pair(heaps.into_iter())
    }
}

/// At most two non-empty heaps, the smaller first, with 0 for one that is missing.
fn pair<'a>(heaps: impl Iterator<Item = &'a Int>) -> Option<[u64; 2]> {
    let mut heaps = heaps.filter(|heap| !heap.is_zero()).map(Int::saturate);
    let first = heaps.next().unwrap_or(0);
    let second = heaps.next().unwrap_or(0);
    heaps
        .next()
        .is_none()
        .then(|| [first.min(second), first.max(second)])
}

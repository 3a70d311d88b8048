//! Tables of games that take tokens and never split a heap.
//!
//! With few amounts, each heap looks at all its options. With many, a multiset of the options' values slides along the
//! table, and changes only where the digits do.

use super::Code;
use super::digit::{NONE, ONE};
use crate::base::{Budget, Result};
use crate::engine::{Cell, Column};

/// This many lookups of earlier heaps are charged as one step. They take about as long as a step of the search for a
/// law, with which they take turns.
const LOOKS_IN_A_STEP: usize = 4;

/// Up to this many amounts, every value fits a byte and every set of values a word.
const FEW: usize = 62;

pub(super) enum Taking {
    /// The amounts that may leave a heap.
    Few(Vec<usize>),
    Many(Sliding),
}

/// Follows how the options change between heaps that are one cycle of the code apart.
pub(super) struct Sliding {
    /// The amounts at which a heap becomes an option (`true`) or stops being one, ascending.
    edges: Vec<(usize, bool)>,
    /// The options' values, for each residue of the heap.
    tallies: Vec<Tally>,
    /// The first heap whose options have not been tallied.
    next: usize,
}

impl Taking {
    pub(super) fn new(code: &Code, budget: &Budget) -> Result<Self> {
        if code.is_finite() && code.irregular().count() <= FEW {
            return Ok(Self::Few(code.amounts(ONE, usize::MAX).collect()));
        }
        let cycle = code.cycle_length();
        budget.reserve(
            (code.irregular().count() + cycle) as u64,
            size_of::<Tally>(),
        )?;
        let mut amounts: Vec<_> = code
            .irregular()
            .flat_map(|amount| [amount, amount + cycle])
            .chain(1..=cycle)
            .collect();
        amounts.sort_unstable();
        amounts.dedup();
        let allows = |amount| code.digit(amount) & ONE != 0;
        let edges = amounts.into_iter().map(|amount| (amount, allows(amount)));
        let edges = edges
            .filter(|&(amount, allowed)| allowed != allows(amount.saturating_sub(cycle)))
            .collect();
        Ok(Self::Many(Sliding {
            edges,
            tallies: vec![Tally::default(); cycle],
            next: 0,
        }))
    }

    pub(super) fn extend(
        &mut self,
        code: &Code,
        values: &mut Column,
        end: usize,
        budget: &Budget,
    ) -> Result<()> {
        let amounts = match self {
            Self::Few(amounts) => amounts,
            Self::Many(sliding) => return sliding.extend(code, values, end, budget),
        };
        budget.spend(((end - values.len()) * (4 + amounts.len()) / LOOKS_IN_A_STEP) as u64)?;
        values.grow(end - values.len(), budget)?;
        for heap in values.len()..end {
            let mut seen = u64::from(heap <= code.head_length() && code.digit(heap) & NONE != 0);
            for amount in amounts.iter().take_while(|&&amount| amount < heap) {
                seen |= 1 << (values.word(heap - amount) % 64);
            }
            let value = seen.trailing_ones().into();
            match &mut *values {
                Column::U8(cells) => cells.push(Cell::narrow(value)),
                wide => wide.push(value.into(), budget)?,
            }
        }
        Ok(())
    }
}

impl Sliding {
    fn extend(
        &mut self,
        code: &Code,
        values: &mut Column,
        end: usize,
        budget: &Budget,
    ) -> Result<()> {
        while self.next < end {
            // All that can fail comes before the tally changes.
            let heap = self.next;
            let tally = &mut self.tallies[self.next % code.cycle_length()];
            budget.spend(1 + self.edges.len() as u64 / 16)?;
            let recent = heap.saturating_sub(code.cycle_length())..heap;
            let ceiling = recent
                .map(|heap| values.word(heap))
                .max()
                .unwrap_or(0)
                .saturating_add(2);
            tally.make_room(ceiling, budget)?;
            values.widen_for(tally.counts.len() as u64, budget)?;
            values.grow(1, budget)?;
            for &(amount, enters) in self.edges.iter().take_while(|&&(amount, _)| amount < heap) {
                tally.change(values.word(heap - amount) as usize, enters);
            }
            self.next += 1;
            if heap == values.len() {
                let value = tally.least_absent(code.digit(heap) & NONE != 0);
                values.push((value as u64).into(), budget)?;
            }
        }
        Ok(())
    }
}

/// A multiset of values that knows the least positive one missing.
#[derive(Clone, Default)]
struct Tally {
    counts: Vec<u64>,
    /// A bit for each count above zero.
    present: Vec<u64>,
    /// Every value from 1 to this one is present.
    filled: usize,
}

impl Tally {
    fn make_room(&mut self, ceiling: u64, budget: &Budget) -> Result<()> {
        let more = usize::try_from(ceiling)
            .unwrap_or(usize::MAX)
            .saturating_sub(self.counts.len());
        budget.grow(&mut self.counts, more)?;
        self.counts.resize(self.counts.len() + more, 0);
        self.present.resize(self.counts.len() / 64 + 1, 0);
        Ok(())
    }

    fn change(&mut self, value: usize, enters: bool) {
        let count = &mut self.counts[value];
        let word = &mut self.present[value / 64];
        let bit = 1 << (value % 64);
        *count = if enters { *count + 1 } else { *count - 1 };
        *word |= bit;
        if *count == 0 {
            *word ^= bit;
            self.filled = if value == 0 {
                self.filled
            } else {
                self.filled.min(value - 1)
            };
        }
    }

    /// The mex, where `with_zero` adds the value 0.
    fn least_absent(&mut self, with_zero: bool) -> usize {
        if !with_zero && self.counts[0] == 0 {
            return 0;
        }
        loop {
            let next = self.filled + 1;
            match (self.present[next / 64] >> (next % 64)).trailing_ones() {
                0 => return next,
                run => self.filled += run as usize,
            }
        }
    }
}

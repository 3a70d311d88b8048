//! The rules of a code that splits a heap in two, and the options of one heap.

use super::kernels::{self, Flags};
use crate::base::Vectors;

/// The moves, in the form that the inner loops read.
pub(super) struct Rules {
    pub level: Vectors,
    /// The amounts that may leave no heap, one heap and two heaps, ascending.
    pub wholes: Vec<usize>,
    pub takes: Vec<usize>,
    pub splits: Vec<usize>,
    /// For each of `splits`, whether the two heaps must differ.
    pub unequal: Vec<bool>,
}

impl Rules {
    /// The most that a move takes.
    pub(super) fn longest(&self) -> usize {
        [&self.wholes, &self.takes, &self.splits]
            .into_iter()
            .filter_map(|amounts| amounts.last())
            .copied()
            .fold(0, Ord::max)
    }
}

/// The rules with the values so far.
#[derive(Clone, Copy)]
pub(super) struct Table<'a> {
    pub rules: &'a Rules,
    pub cells: &'a [u16],
    /// A power of two above every value.
    pub span: usize,
}

impl<'a> Table<'a> {
    /// For each amount, the tokens that a split of `heap` leaves and the most that the smaller heap may have.
    pub(super) fn totals(self, heap: usize) -> impl Iterator<Item = (usize, usize)> {
        self.rules
            .splits
            .iter()
            .zip(&self.rules.unequal)
            .map_while(move |(&amount, &unequal)| {
                heap.checked_sub(amount)
                    .map(|total| (total, total.saturating_sub(unequal.into()) / 2))
            })
    }

    /// The values of the smaller and of the larger heaps in the splits of `total` whose smaller heap is above `skip`
    /// and at most `most`. The first of one list pairs with the last of the other.
    pub(super) fn sides(self, total: usize, skip: usize, most: usize) -> [&'a [u16]; 2] {
        if most > skip {
            [
                &self.cells[1 + skip..=most],
                &self.cells[total - most..total - skip],
            ]
        } else {
            [&[]; 2]
        }
    }

    /// The values of the options that have fewer than two heaps.
    pub(super) fn taken(self, heap: usize) -> impl Iterator<Item = u16> {
        let whole = self.rules.wholes.binary_search(&heap).ok().map(|_| 0);
        let amounts = self
            .rules
            .takes
            .iter()
            .take_while(move |&&amount| amount < heap);
        amounts
            .map(move |amount| self.cells[heap - amount])
            .chain(whole)
    }

    pub(super) fn has_split(self, total: usize, skip: usize, most: usize, value: u16) -> bool {
        let [small, large] = self.sides(total, skip, most);
        kernels::has_split(self.rules.level, small, large, value)
    }

    pub(super) fn has_option(self, heap: usize, value: u16) -> bool {
        self.taken(heap).any(|taken| taken == value)
            || self
                .totals(heap)
                .any(|(total, most)| self.has_split(total, 0, most, value))
    }

    /// How many splits of each amount [`Self::mex`] flags one by one. They show most of the values.
    fn flagged(self) -> usize {
        6 * self.span / self.rules.splits.len()
    }

    /// The value of a heap, from those of all smaller heaps. Each value that is not flagged gets a vector scan.
    pub(super) fn mex(self, heap: usize, flags: &mut Flags) -> usize {
        let flagged = self.flagged();
        flags[..self.span].fill(0);
        self.taken(heap)
            .for_each(|value| flags[usize::from(value)] = 1);
        for (total, most) in self.totals(heap) {
            let [small, large] = self.sides(total, 0, most.min(flagged));
            kernels::flag_splits(self.rules.level, small, large, flags);
        }
        let is_option = |value| {
            self.totals(heap)
                .any(|(total, most)| self.has_split(total, flagged, most, value as u16))
        };
        memchr::memchr_iter(0, &flags[..self.span])
            .find(|&value| !is_option(value))
            .unwrap_or(self.span)
    }
}

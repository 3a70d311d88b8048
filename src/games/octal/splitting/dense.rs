//! The dense method, which looks at every split, for a block of heaps at a time.
//!
//! Nearly all the splits of a block leave two heaps that come before it, so threads can share them. The first few of
//! each total show most values. The rest are sifted for the values that are still missing, which soon become few.

use super::super::bits::{packed, set_bits};
use super::kernels::{self, Flags, PAGE, Page, Planes, SIFTED};
use super::table::Table;
use crate::base::Executor;

/// The bounds on the number of heaps in a block.
const LEAST_BLOCK: usize = 128;
const MOST_BLOCK: usize = 1024;
/// Between those, a block is the table's length divided by this. That keeps many threads busy, and leaves few splits
/// with a heap inside the block.
const BLOCK_SHARE: usize = 1024;
/// How many totals a thread takes at a time.
const SHARE: usize = 8;
/// The most words of splits that are sifted for one set of missing values.
const LONGEST_SIFT: usize = 64;
/// How many splits are flagged one by one, for each value sought.
const FLAGGED_PER_VALUE: usize = 3;
/// The bound on the values that are sought is the largest among this many of the latest heaps.
const RECENT: usize = 256;

/// The values as planes of bytes, forwards and backwards, so that both heaps of a split are read in rising order.
#[derive(Default)]
pub(super) struct Dense {
    forwards: [Vec<u8>; 2],
    /// Heap 0 is last, and new heaps fill the room at the front.
    backwards: [Vec<u8>; 2],
}

/// For each total that a heap of the block can leave, the values that no split of it into two heaps before the block
/// has.
pub(super) struct Unreached {
    /// The block's first heap.
    start: usize,
    /// The totals, ascending.
    totals: Vec<usize>,
    /// Nothing is known of the values from here on.
    bound: usize,
    /// For each total, a bit for each value below the bound, in whole pages.
    missing: Vec<Page>,
}

/// How many heaps to take at once after a table of this length.
pub(super) fn block(length: usize) -> usize {
    (length / BLOCK_SHARE).clamp(LEAST_BLOCK, MOST_BLOCK)
}

impl Dense {
    /// The memory that it must newly take for a table of this length.
    pub(super) fn bytes_needed(&self, length: usize) -> u64 {
        if length > self.backwards[0].len() {
            8 * length as u64
        } else {
            0
        }
    }

    /// Copies the values that are new since the last call into the planes.
    fn catch_up(&mut self, cells: &[u16]) {
        for (plane, (forwards, backwards)) in self
            .forwards
            .iter_mut()
            .zip(&mut self.backwards)
            .enumerate()
        {
            if backwards.len() < cells.len() {
                backwards.splice(
                    ..0,
                    std::iter::repeat_n(0, 2 * cells.len() - backwards.len()),
                );
            }
            let known = forwards.len();
            forwards.extend(
                cells[known..]
                    .iter()
                    .map(|&value| kernels::plane_bytes(value)[plane]),
            );
            let room = backwards.iter_mut().rev().skip(known);
            room.zip(&forwards[known..])
                .for_each(|(place, &byte)| *place = byte);
        }
    }

    /// Looks at the splits of the `count` heaps after the table, which is at least twice as long as a block.
    pub(super) fn scan_block(
        &mut self,
        table: Table,
        count: usize,
        executor: Executor,
    ) -> Unreached {
        self.catch_up(table.cells);
        let start = table.cells.len();
        let mut totals = Vec::new();
        for total in table
            .rules
            .splits
            .iter()
            .rev()
            .flat_map(|amount| start - amount..start + count - amount)
        {
            if totals.last() < Some(&total) {
                totals.push(total);
            }
        }
        let largest = table.cells[start - RECENT..]
            .iter()
            .copied()
            .fold(0, Ord::max);
        let bound = (usize::from(largest) + 1).next_multiple_of(8);
        let pages = bound.div_ceil(PAGE);
        let mut missing = vec![[0; PAGE / 8]; totals.len() * pages];
        executor.for_each_chunk(&mut missing, SHARE * pages, |share, missing| {
            let totals = &totals[SHARE * share..][..missing.len() / pages];
            FLAGS.with_borrow_mut(|flags| self.find_missing(table, totals, bound, missing, flags));
        });
        Unreached {
            start,
            totals,
            bound,
            missing,
        }
    }

    /// For each total, the values below `bound` that no split into two different heaps of the table has.
    fn find_missing(
        &self,
        table: Table,
        totals: &[usize],
        bound: usize,
        missing: &mut [Page],
        flags: &mut Flags,
    ) {
        let pages = bound.div_ceil(PAGE);
        let flagged =
            (block(table.cells.len()) + FLAGGED_PER_VALUE * bound).next_multiple_of(SIFTED);
        // The smaller heaps from `flagged` to this are sifted.
        let end = |total: usize| (total.div_ceil(2) / SIFTED * SIFTED).max(flagged);
        for (&total, missing) in totals.iter().zip(missing.chunks_mut(pages)) {
            let most = (total - 1) / 2;
            flags[..bound].fill(0);
            for (skip, most) in [
                (
                    total.saturating_sub(table.cells.len()),
                    most.min(flagged - 1),
                ),
                (end(total) - 1, most),
            ] {
                let [small, large] = table.sides(total, skip, most);
                kernels::flag_splits(table.rules.level, small, large, flags);
            }
            for (missing, &flags) in missing
                .as_flattened_mut()
                .iter_mut()
                .zip(flags[..bound].as_chunks().0)
            {
                *missing = !packed(flags);
            }
        }
        // Every total is sifted on one stretch of the table while that is in the cache. The stretches are short at
        // first, while the sets of missing values are shrinking fast.
        let mut small = flagged;
        let mut hits = [0; LONGEST_SIFT];
        while totals.last().is_some_and(|&total| small < end(total)) {
            let words = (small / 2 / SIFTED).clamp(1, LONGEST_SIFT);
            for (&total, missing) in totals
                .iter()
                .zip(missing.chunks_mut(pages))
                .filter(|(total, _)| small < end(**total))
            {
                let hits = &mut hits[..words.min((end(total) - small) / SIFTED)];
                let left = planes(&self.forwards, small);
                let right = planes(
                    &self.backwards,
                    self.backwards[0].len() - 1 - (total - small),
                );
                for (page, missing) in (0..).zip(missing) {
                    kernels::sift(table.rules.level, [left, right], missing, page, hits);
                }
            }
            small += words * SIFTED;
        }
    }
}

fn planes([places, bits]: &[Vec<u8>; 2], start: usize) -> Planes<'_> {
    Planes {
        places: &places[start..],
        bits: &bits[start..],
    }
}

thread_local! {
    static FLAGS: std::cell::RefCell<Box<Flags>> = bytemuck::zeroed_box::<Flags>().into();
}

impl Unreached {
    /// The value of the heap after `table`, which lies in the block.
    pub(super) fn mex(&self, table: Table) -> u16 {
        let heap = table.cells.len();
        let pages = self.bound.div_ceil(PAGE);
        let mut missing =
            smallvec::SmallVec::<[u64; 2 * PAGE / 64]>::from_elem(u64::MAX, pages * PAGE / 64);
        for (total, most) in table.totals(heap) {
            let place = self.totals.partition_point(|&other| other < total);
            let unreached = self.missing[place * pages..][..pages]
                .as_flattened()
                .as_chunks()
                .0;
            missing
                .iter_mut()
                .zip(unreached)
                .for_each(|(word, &unreached)| *word &= u64::from_le_bytes(unreached));
            missing[0] &= !u64::from(2 * most == total);
        }
        for value in table
            .taken(heap)
            .map(usize::from)
            .filter(|&value| value < self.bound)
        {
            missing[value / 64] &= !(1 << (value % 64));
        }
        let is_new_option = |value: usize| {
            table.totals(heap).any(|(total, _)| {
                table.has_split(total, 0, total.saturating_sub(self.start), value as u16)
            })
        };
        let mut candidates = missing
            .iter()
            .enumerate()
            .flat_map(|(word, &bits)| set_bits(bits).map(move |bit| 64 * word + bit));
        let beyond =
            || (self.bound..table.span).find(|&value| !table.has_option(heap, value as u16));
        candidates
            .find(|&value| !is_new_option(value))
            .or_else(beyond)
            .unwrap_or(table.span) as u16
    }
}

//! The division of values into rare and common, on which the sparse-space method of Berlekamp, Conway and Guy rests.

use super::Code;
use super::digit::TWO;
use crate::engine::Cell;

/// A mask under which two common heaps, or two rare ones, always sum to a rare value.
///
/// A value is common if an odd number of the mask's bits are set in it. Where all the moves that split take amounts of
/// one parity, the parity of the heap can count as one more bit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Rarity {
    /// Applies to a [`key`].
    mask: usize,
    /// The parity of the amounts that split.
    parity: usize,
}

/// A value, followed by the parity of its heap.
#[inline]
pub(super) fn key(heap: usize, value: usize) -> usize {
    value << 1 | heap & 1
}

impl Rarity {
    /// The mask that leaves the fewest heaps rare, from the count of each [`key`] and the amounts that split.
    ///
    /// The number of counts is a power of two. Their Walsh-Hadamard transform scores every mask at once.
    pub(super) fn best(counts: &[u64], splits: &[usize]) -> Self {
        let parity = splits.first().map_or(0, |amount| amount & 1);
        let mut surplus: Vec<i64> = (0..counts.len())
            .map(|key| counts[key ^ parity] as i64)
            .collect();
        for level in 0..counts.len().ilog2() {
            for block in surplus.chunks_mut(2 << level) {
                let (low, high) = block.split_at_mut(1 << level);
                low.iter_mut()
                    .zip(high)
                    .for_each(|(low, high)| (*low, *high) = (*low + *high, *low - *high));
            }
        }
        let step = if splits.iter().all(|amount| amount & 1 == parity) {
            1
        } else {
            2
        };
        Self {
            mask: (0..counts.len())
                .step_by(step)
                .min_by_key(|&mask| surplus[mask])
                .unwrap_or(0),
            parity,
        }
    }

    #[inline]
    pub(super) fn is_rare(self, heap: usize, value: usize) -> bool {
        ((key(heap, value) ^ self.parity) & self.mask)
            .count_ones()
            .is_multiple_of(2)
    }

    /// Whether half of the values are common at every heap, as [`Self::index`] requires.
    pub(super) fn has_indices(self) -> bool {
        self.mask > 1
    }

    /// For a common value, its rank among the common values. That is the value without the mask's lowest bit, which the
    /// other bits determine.
    #[inline]
    pub(super) fn index(self, value: usize) -> usize {
        let bits = self.mask >> 1;
        let below = (bits & bits.wrapping_neg()) - 1;
        value & below | value >> 1 & !below
    }

    /// The last non-empty heap that is rare under the best mask for `cells`.
    pub(super) fn last_rare<T: Cell>(cells: &[T], code: &Code) -> Option<usize> {
        let splits: &[usize] = &Vec::from_iter(code.amounts(TWO, usize::MAX));
        let largest = cells.iter().max()?.index();
        // No heap has more options than this, and the bound keeps the counts in proportion to the table.
        if largest > cells.len().saturating_mul(splits.len() + 2) {
            return None;
        }
        let mut counts = vec![0; 2 * (largest + 1).next_power_of_two()];
        (1..cells.len()).for_each(|heap| counts[key(heap, cells[heap].index())] += 1);
        let rarity = Self::best(&counts, splits);
        (1..cells.len()).rfind(|&heap| rarity.is_rare(heap, cells[heap].index()))
    }
}

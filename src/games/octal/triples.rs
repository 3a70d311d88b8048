//! The moves that leave three heaps, of which only a few are ever looked at.
//!
//! Two equal heaps cancel, so such a move reaches the value of every heap that is smaller by the right parity. That
//! shows most of the values below a heap's own. Each of the others is sought as a smallest heap beside a pair.

use super::Code;
use super::bits::set_bits;
use super::digit::THREE;
use crate::base::{Budget, Result, Vectors, kernel};
use crate::games::value_set::ValueSet;

/// How many smallest heaps are screened at once.
const SCREENED: usize = 64;

pub(super) struct Triples {
    level: Vectors,
    /// The value of each heap so far.
    values: Vec<u32>,
    /// For each of those heaps, the values of the pairs that its moves leave, where the move may also leave a third
    /// heap.
    pairs: Vec<ValueSet>,
    /// For each of those sets, the least number above its members.
    bounds: Vec<u32>,
    /// The least even and the least odd number of tokens that a move can turn into two equal heaps.
    equal_pairs: [Option<usize>; 2],
    /// For even and odd heaps, the values that are left beside such a pair.
    beside_equal_pairs: [ValueSet; 2],
    /// For each value, the smallest heap of the last move that was found for it.
    witnesses: Vec<u32>,
}

impl Triples {
    pub(super) fn new(code: &Code, level: Vectors) -> Self {
        // Two turns of the cycle show both parities.
        let amounts = || code.amounts(THREE, code.head_length() + 2 * code.cycle_length());
        Self {
            level,
            values: Vec::new(),
            pairs: Vec::new(),
            bounds: Vec::new(),
            equal_pairs: [0, 1].map(|parity| {
                amounts()
                    .find(|amount| amount % 2 == parity)
                    .map(|amount| amount + 2)
            }),
            beside_equal_pairs: Default::default(),
            witnesses: Vec::new(),
        }
    }

    /// Makes room for the next heap.
    pub(super) fn reserve(&mut self, budget: &Budget) -> Result<()> {
        budget.grow(&mut self.pairs, 1)
    }

    /// Records the next heap.
    pub(super) fn push(&mut self, value: u32, mut pairs: ValueSet) {
        self.values.push(value);
        self.bounds.push(pairs.trim() as u32);
        self.pairs.push(pairs);
        let next = self.values.len();
        for third in self
            .equal_pairs
            .into_iter()
            .flatten()
            .filter(|&total| total < next)
            .map(|total| next - total)
        {
            self.beside_equal_pairs[next % 2].insert(self.values[third].into());
        }
    }

    /// The value of the next heap, given those of its options that have fewer than three heaps.
    pub(super) fn mex(&mut self, mut options: ValueSet, budget: &Budget) -> Result<u64> {
        let heap = self.values.len();
        options.unite(&self.beside_equal_pairs[heap % 2]);
        let mut value = options.next_absent(0);
        while let Some(least) = self.smallest_heap(value as u32, budget)? {
            self.witnesses
                .resize(self.witnesses.len().max(value as usize + 1), 0);
            self.witnesses[value as usize] = least as u32;
            // A smallest heap that gives one missing value tends to give many.
            let pairs = &self.pairs[heap - least];
            budget.spend(1 + pairs.words() / 16)?;
            options.unite_xor(pairs, self.values[least].into(), value);
            value = options.next_absent(value);
        }
        Ok(value)
    }

    /// The smallest heap of a move to `value`, if there is one. The search spreads from where it last succeeded.
    fn smallest_heap(&self, value: u32, budget: &Budget) -> Result<Option<usize>> {
        let heap = self.values.len();
        let blocks = (heap / 3).div_ceil(SCREENED);
        let start = self
            .witnesses
            .get(value as usize)
            .map_or(0, |&least| (least as usize).saturating_sub(1) / SCREENED);
        let around = |distance: usize| [start + distance, start.wrapping_sub(distance + 1)];
        for block in (0..start.max(blocks - start))
            .flat_map(around)
            .filter(|&block| block < blocks)
        {
            let first = 1 + block * SCREENED;
            let count = SCREENED.min(heap / 3 + 1 - first);
            let bounds = &self.bounds[heap + 1 - first - count..][..count];
            let candidates = screen(self.level, &self.values[first..][..count], bounds, value);
            budget.spend(1 + u64::from(candidates.count_ones()) / 8)?;
            for least in set_bits(candidates).map(|lane| first + lane) {
                if self.pairs[heap - least].contains((value ^ self.values[least]).into()) {
                    return Ok(Some(least));
                }
            }
        }
        Ok(None)
    }
}

kernel! {
    /// A bit for each of `values` whose xor with `target` is below its mirror image in `bounds`.
    ///
    /// An xor is as large as a sum only if there is no carry, so few heaps pass for a target near the heap's own value.
    fn screen(values: &[u32], bounds: &[u32], target: u32) -> u64 {
        let bounds = &bounds[..values.len()];
        let mut bits = 0;
        for lane in 0..values.len() {
            bits |= u64::from(values[lane] ^ target < bounds[values.len() - 1 - lane]) << lane;
        }
        bits
    }
}

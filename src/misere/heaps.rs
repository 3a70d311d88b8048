//! Finitely many games, each given by its options as sums of earlier ones. This is all that the theory knows of the rules.
//!
//! As in the papers on quotients, each game is called a heap. A *line* is the heaps of one take-and-break game, by size.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::{Budget, Error, Result};

/// The number of a game in [`Heaps`]. It need not be a heap of tokens.
pub(crate) type Heap = u32;

/// The only heap with no move.
pub(crate) const DEAD: Heap = 0;

/// All the options that split `total` tokens into two heaps of a line. There must be at least one.
///
/// They are not listed, since that would take memory quadratic in the length of the line.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Split {
    pub line: usize,
    pub total: usize,
    pub unequal: bool,
}

/// The options of one heap.
#[derive(Default, PartialEq, Eq, Hash)]
pub(crate) struct Options {
    /// The listed options in one array: the length of each sum, and then its heaps.
    sums: Vec<Heap>,
    splits: Vec<Split>,
}

impl Options {
    pub(crate) fn add_sum(&mut self, sum: &[Heap], budget: &Budget) -> Result<()> {
        budget.grow(&mut self.sums, 1 + sum.len())?;
        let start = self.sums.len();
        self.sums.push(0);
        self.sums.extend(sum.iter().filter(|&&heap| heap != DEAD));
        self.sums[start + 1..].sort_unstable();
        self.sums[start] = Heap::try_from(self.sums.len() - start - 1).map_err(|_| too_many())?;
        Ok(())
    }

    pub(crate) fn add_split(&mut self, split: Split) {
        self.splits.push(split);
    }

    fn sums(&self) -> impl Iterator<Item = &[Heap]> {
        let mut rest = &self.sums[..];
        std::iter::from_fn(move || {
            let (&length, tail) = rest.split_first()?;
            let sum;
            (sum, rest) = tail.split_at(length as usize);
            Some(sum)
        })
    }

    /// The same options, sorted and without repeats, so that equal sets compare equal.
    fn sorted(self) -> Self {
        let mut distinct: Vec<&[Heap]> = self.sums().collect();
        distinct.sort_unstable();
        distinct.dedup();
        let sums = distinct
            .iter()
            .flat_map(|sum| [sum.len() as Heap].into_iter().chain(sum.iter().copied()))
            .collect();
        Self {
            sums,
            splits: self.splits,
        }
    }
}

/// A set of heaps that is closed under moves. Heaps with the same options get the same number.
pub(crate) struct Heaps {
    options: Vec<Arc<Options>>,
    numbers: FxHashMap<Arc<Options>, Heap>,
    /// For each take-and-break game, the heap of each size from 0.
    pub lines: Vec<Vec<Heap>>,
}

impl Default for Heaps {
    fn default() -> Self {
        let dead = Arc::<Options>::default();
        Self {
            options: vec![dead.clone()],
            numbers: [(dead, DEAD)].into_iter().collect(),
            lines: Vec::new(),
        }
    }
}

impl Heaps {
    pub(crate) fn len(&self) -> usize {
        self.options.len()
    }

    /// The heap with these options.
    pub(crate) fn add(&mut self, options: Options, budget: &Budget) -> Result<Heap> {
        budget.reserve(options.sums.len() as u64, size_of::<&[Heap]>())?;
        let options = options.sorted();
        if let Some(&heap) = self.numbers.get(&options) {
            return Ok(heap);
        }
        let heap = Heap::try_from(self.len()).map_err(|_| too_many())?;
        budget.grow(&mut self.options, 1)?;
        budget.grow_map(&self.numbers)?;
        let options = Arc::new(options);
        self.options.push(options.clone());
        self.numbers.insert(options, heap);
        Ok(heap)
    }

    /// Calls `visit` on each option. The charge to the budget assumes that a call takes a few instructions.
    #[inline]
    pub(crate) fn each_option(
        &self,
        heap: Heap,
        budget: &Budget,
        mut visit: impl FnMut(&[Heap]),
    ) -> Result<()> {
        let options = &*self.options[heap as usize];
        budget.spend(1 + options.sums.len() as u64 / 16)?;
        options.sums().for_each(&mut visit);
        for &Split {
            line,
            total,
            unequal,
        } in &options.splits
        {
            budget.spend(1 + total as u64 / 16)?;
            let sizes = &self.lines[line][1..total];
            let pairs = sizes
                .iter()
                .zip(sizes.iter().rev())
                .take((total - usize::from(unequal)) / 2);
            pairs.for_each(|(&small, &large)| visit(&[small, large]));
        }
        Ok(())
    }

    pub(super) fn listed_options(&self, heap: Heap, budget: &Budget) -> Result<Vec<Vec<Heap>>> {
        let mut options = Vec::new();
        self.each_option(heap, budget, |sum| options.push(sum.to_vec()))?;
        budget.spend(options.len() as u64).map(|()| options)
    }
}

fn too_many() -> Error {
    Error::limit("there are more than 2^32 components to tell apart")
}

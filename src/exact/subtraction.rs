//! Subtraction games with an infinite set of amounts, such as the primes. The set is computed once, and not for each
//! heap.
//!
//! If the set is dense and the values are few, each value has a bitset of the heaps that can move to it. A new heap
//! then shifts the set of amounts into its value's bitset, which updates all later heaps at once. Otherwise the
//! options of a block of neighbouring heaps are read together, since for one amount they lie side by side.

use crate::analysis::{Taking, canonical};
use crate::base::{Budget, OrLimit, Result};
use crate::engine::{Cell, Column, with_cells};
use crate::ir::{Component, Machine, Program, Written};

/// Bitsets are used while they take at most this many bytes.
const MOST_BITSET_BYTES: usize = 1 << 27;
/// They also need at least one amount for every so many heaps.
const SPARSEST: usize = 128;
/// One step joins this many bytes of bits, or looks at this many options.
const BYTES_PER_STEP: usize = 512;
const OPTIONS_PER_STEP: usize = 16;
/// How many heaps make a block.
const BLOCK: usize = 32;
/// The first table that is made for a line.
const LEAST_HEAPS: usize = 256;

/// The table of one line of such a game.
pub(crate) struct Subtraction<'p> {
    program: &'p Program,
    rules: &'p Written,
    moves: Vec<Taking<'p>>,
    template: Component,
    slot: usize,
    pub values: Column,
    /// The amounts, ascending, as far as the heaps below `end` need them.
    amounts: Vec<u32>,
    end: usize,
    bitsets: Option<Bitsets>,
    /// Set once the rules turn out not to fit: the general solver takes the rest.
    is_stuck: bool,
}

struct Bitsets {
    /// The amounts as bits, moved up by each number of places below 8.
    shifted: [Vec<u8>; 8],
    /// For each value, a bit for each heap that can move to it from the first `marked`.
    reached: Vec<Vec<u8>>,
    marked: usize,
}

impl<'p> Subtraction<'p> {
    /// The line through `component` along `slot`, if the rules have the form.
    pub(crate) fn recognise(
        program: &'p Program,
        component: &Component,
        slot: usize,
    ) -> Option<Self> {
        let rules = canonical::rules(program, component.game)?;
        let moves: Vec<_> = rules
            .moves
            .iter()
            .map(|form| Taking::of(form, component.game, slot))
            .collect::<Option<_>>()?;
        let is_unbroken = rules
            .domain
            .as_ref()
            .is_none_or(|domain| !domain.mentions(slot));
        (is_unbroken
            && moves
                .iter()
                .any(|form| form.is_filtered() || form.is_scattered()))
        .then(|| Self {
            program,
            rules,
            moves,
            template: component.clone(),
            slot,
            values: Column::default(),
            amounts: Vec::new(),
            end: 0,
            bitsets: None,
            is_stuck: false,
        })
    }

    /// Appends values that an earlier run computed: all of `values` but the first `skipped`. Says whether the method
    /// applies.
    pub(crate) fn append(
        &mut self,
        values: &Column,
        skipped: usize,
        budget: &Budget,
    ) -> Result<bool> {
        self.prepare(self.values.len() - skipped + values.len(), budget)?;
        if !self.is_stuck {
            self.values.extend(values, skipped..values.len(), budget)?;
        }
        Ok(!self.is_stuck)
    }

    /// Tabulates the heaps below `end`, as far as the method applies. The set is worked out a stretch at a time, since
    /// the caller may have no use for the far end.
    pub(crate) fn extend(&mut self, end: usize, budget: &Budget) -> Result<()> {
        let mut block = Block::default();
        while !self.is_stuck && self.values.len() < end {
            let heap = self.values.len();
            if heap == self.end {
                // The stretches grow fourfold, and are chosen so that the last one ends at `end`.
                let stretches = std::iter::successors(Some(end), |end| Some(end / 4));
                let next = stretches
                    .take_while(|&next| next > heap.max(LEAST_HEAPS))
                    .last()
                    .unwrap_or(end.max(LEAST_HEAPS));
                self.prepare(next.max(heap + heap / 2), budget)?;
                block = Block::default();
                budget.report("tabulating", heap as u64, Some(end as u64));
                continue;
            }
            let value = match self
                .bitsets
                .as_mut()
                .map(|bitsets| bitsets.mex(&self.values, budget))
                .transpose()?
                .flatten()
            {
                Some(value) => value,
                None => {
                    self.bitsets = None;
                    block.mex(&self.amounts, &self.values, budget)?
                }
            };
            self.values.push((value as u64).into(), budget)?;
        }
        Ok(())
    }

    /// Works out the amounts for the heaps below `end`.
    fn prepare(&mut self, end: usize, budget: &Budget) -> Result<()> {
        if end <= self.end {
            return Ok(());
        }
        budget.admit(8 * end as u64)?;
        let mut is_amount = vec![false; end];
        let top = self.template.with(self.slot, end - 1);
        let mut machine = Machine::new(self.program, budget);
        for form in &self.moves {
            // A fault in the rules matters only if play can reach it, and the general solver finds that out.
            let fits = form
                .amounts(&top, self.rules, &mut machine, &mut |amount| {
                    is_amount[amount] = true
                })
                .or_fault()?;
            budget.check()?;
            self.is_stuck |= fits != Some(true);
        }
        self.amounts = (0..end as u32)
            .filter(|&amount| is_amount[amount as usize])
            .collect();
        self.bitsets =
            (self.amounts.len() * SPARSEST >= end).then(|| Bitsets::new(&self.amounts, end));
        self.end = end;
        Ok(())
    }
}

/// The values of the options of [`BLOCK`] heaps, but for those options that lie in the block itself.
#[derive(Default)]
struct Block {
    heaps: std::ops::Range<usize>,
    /// The places of the amounts that are marked.
    marked: std::ops::Range<usize>,
    /// For each value, a flag for each heap.
    seen: Vec<[bool; BLOCK]>,
    /// Above every value among the first `bounded` heaps.
    bound: usize,
    bounded: usize,
}

impl Block {
    /// The value of the heap that follows `values`.
    fn mex(&mut self, amounts: &[u32], values: &Column, budget: &Budget) -> Result<usize> {
        let heap = values.len();
        let count_to = |most: usize| amounts.partition_point(|&amount| amount as usize <= most);
        for earlier in std::mem::replace(&mut self.bounded, heap)..heap {
            self.bound = self.bound.max(values.word(earlier) as usize + 1);
        }
        if !self.heaps.contains(&heap) {
            let marked = count_to(BLOCK - 1)..count_to(heap.max(BLOCK - 1));
            budget.spend((BLOCK + BLOCK * marked.len() / OPTIONS_PER_STEP) as u64)?;
            self.seen.clear();
            self.seen.resize(self.bound + BLOCK + 1, [false; BLOCK]);
            self.heaps = heap..heap + BLOCK;
            self.marked = marked;
            let marked = &amounts[self.marked.clone()];
            with_cells!(values,
                cells => mark_block(&mut self.seen, cells, marked),
                _ => self.marked.end = self.marked.start);
        }
        let place = heap - self.heaps.start;
        let last = count_to(heap);
        for index in (0..self.marked.start.min(last)).chain(self.marked.end..last) {
            self.seen[values.word(heap - amounts[index] as usize) as usize][place] = true;
        }
        Ok(self.seen.iter().take_while(|flags| flags[place]).count())
    }
}

/// Marks the options by `amounts` of the heaps that follow `cells`.
fn mark_block<C: Cell>(seen: &mut [[bool; BLOCK]], cells: &[C], amounts: &[u32]) {
    for &amount in amounts {
        let options = &cells[cells.len() - amount as usize..][..BLOCK];
        for (place, option) in options.iter().enumerate() {
            seen[option.index()][place] = true;
        }
    }
}

impl Bitsets {
    fn new(amounts: &[u32], end: usize) -> Self {
        let shifted = std::array::from_fn(|places| {
            let mut bits = vec![0; end / 8 + 2];
            amounts
                .iter()
                .map(|&amount| amount as usize + places)
                .for_each(|bit| bits[bit / 8] |= 1 << (bit % 8));
            bits
        });
        Self {
            shifted,
            reached: Vec::new(),
            marked: 0,
        }
    }

    /// The value of the heap that follows `values`, or `None` once there are too many values.
    fn mex(&mut self, values: &Column, budget: &Budget) -> Result<Option<usize>> {
        let heap = values.len();
        while self.marked < heap {
            let value = values.word(self.marked) as usize;
            let bits = &self.shifted[self.marked % 8];
            if value >= MOST_BITSET_BYTES / bits.len() {
                return Ok(None);
            }
            budget.spend(
                (1 + value / OPTIONS_PER_STEP + (bits.len() - self.marked / 8) / BYTES_PER_STEP)
                    as u64,
            )?;
            self.reached
                .resize_with(self.reached.len().max(value + 1), || vec![0; bits.len()]);
            self.reached[value][self.marked / 8..]
                .iter_mut()
                .zip(bits)
                .for_each(|(reached, bits)| *reached |= bits);
            self.marked += 1;
        }
        Ok(Some(
            self.reached
                .iter()
                .take_while(|reached| reached[heap / 8] >> (heap % 8) & 1 == 1)
                .count(),
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Context;
    use crate::engine::Naive;
    use crate::exact::Components;
    use crate::query::Time;

    /// How many of the first 700 heaps the method values, each as the naive solver does.
    fn agreed(moves: &str) -> usize {
        let context = Context::new().rules("rules", format!("game g(n): move {moves}"));
        let session = context.open(Time::Unlimited).unwrap();
        let program = &session.program;
        let budget = &session.budget;
        let start = session.position("g(0)").unwrap().0[0]
            .piece
            .sample()
            .clone();
        let Some(mut table) = Subtraction::recognise(program, &start, 0) else {
            return 0;
        };
        for end in [10, 300, 700] {
            let turn = |bits: u32| {
                budget
                    .attempt(1 << bits, |turn| table.extend(end, turn))
                    .unwrap()
            };
            (6..40).find_map(turn).unwrap();
        }
        let mut naive = Naive::default();
        for heap in 0..table.values.len() {
            let expected = naive.value(
                &Components { program, budget },
                &start.with(0, heap),
                budget,
            );
            assert_eq!(
                table.values.word(heap),
                expected.unwrap(),
                "{moves} at {heap}"
            );
        }
        table.values.len()
    }

    #[test]
    fn dense_and_sparse_sets_give_the_values_of_the_rules() {
        let sets = [
            "g(n - k) for k in 2..=n if is_prime(k)",
            "g(n - k) for k in 1..=n if k != 5",
            "g(n - k * k) for k in 1..=isqrt(n)",
            "g(n - k) for k in 1..=n if k == 1 or k == 31 or k == 32 or k == 333",
            "g(n - k) for k in 1..=n if k % 211 == 1",
            "g(n - p * q) for p in 2..=isqrt(n) if is_prime(p) for q in p..=n / p if is_prime(q) move g(n - 1)",
            "g(n - 1 - k) for k in 0..<n if popcount(k) == 2 and k + 1 <= n",
        ];
        sets.into_iter()
            .for_each(|moves| assert_eq!(agreed(moves), 700, "{moves}"));
    }

    #[test]
    fn amounts_that_depend_on_the_heap_are_refused() {
        let others = [
            "g(n - k) for k in 2..<n if is_prime(k)",
            "g(n - k) for k in 1..=n / 2 if k % 3 != 0",
            "g(n - k) for k in 1..=n if is_prime(n + k)",
            "g(n - k) for k in 1..=n if k % 2 == 1 and k >= n - 50",
            "g(n - k) for k in 1..=500 - n if k % 2 == 1",
            "g(n - k) for k in 0..=n if k % 2 == 0",
            "g(n - k) for k in 1..=n if 100 / (k - 9) > 3",
        ];
        others
            .into_iter()
            .for_each(|moves| assert_eq!(agreed(moves), 0, "{moves}"));
    }
}

//! The first half of the sparse-space method: the least common value that no move reaches.
//!
//! A split has a common value only if just one of its heaps is rare, so the rare heaps give all the moves that matter.
//! Common values are known here by their *index*, which is their place among the common values, and follows xor.

use super::super::rarity::Rarity;
use super::kernels::{self, BLOCK, GROUP, Marks, Move, NO_INDEX, Nibbles};
use super::table::Table;
use crate::base::{Executor, kernel};

/// Indices must fit the marking kernel, so a table with larger values is not guessed.
pub(super) const WIDEST_SPAN: usize = 2 * 128 * GROUP;
/// The moves that reach back past a batch are marked for all its blocks at once, on any thread.
const BATCH: usize = 8 * BLOCK;
/// The least number of moves, times groups, that is worth handing to another thread.
const SHARE: usize = 2048;
/// The window drops its oldest heaps once it has this many to spare.
const SLACK: usize = 1 << 18;
/// This many of the latest heaps are sampled to choose how many groups to mark.
const SAMPLE: usize = 1 << 12;
/// Marking one more group for this many heaps costs as much as guessing one heap on its own.
const HEAPS_PER_GROUP: usize = 100;

/// The marks that one heap adds to the later heaps of its block. Entry `LEAD + d` is for the heap `d` after it.
type BlockMarks = [u64; LEAD + BLOCK];
/// Marks are added eight heaps at a time, from the eight that hold the heap itself.
const LEAD: usize = 8;

pub(super) struct Guesser {
    rarity: Rarity,
    /// For even and odd heaps, the value of each index.
    values: [Vec<u16>; 2],
    /// How many groups of indices are marked. A heap that needs more is guessed on its own.
    groups: usize,
    /// The moves that can reach a common value, nearest first, and how many rare heaps they cover.
    moves: Vec<Move>,
    listed: usize,
    /// For each index and each word of marks, what a heap of that index adds to the later heaps of its block.
    block_marks: Vec<BlockMarks>,
    /// The indices of the heaps from `origin` on.
    window: Nibbles,
    origin: usize,
    /// Moves that reach back further than this read the table and not the window.
    reach: usize,
}

impl Guesser {
    /// `reach` is at least the longest stretch that will be guessed.
    pub(super) fn new(table: Table, rarity: Rarity, reach: usize) -> Self {
        let common = |heap| {
            (0..table.span)
                .filter(move |&value| !rarity.is_rare(heap, value))
                .map(|value| value as u16)
        };
        let mut sample: Vec<u16> = table.cells.iter().rev().take(SAMPLE).copied().collect();
        sample.sort_unstable();
        let beyond = |groups: usize| {
            sample.len() - sample.partition_point(|&value| usize::from(value) < 2 * GROUP * groups)
        };
        let cost = |&groups: &usize| groups * sample.len() + beyond(groups) * HEAPS_PER_GROUP;
        // Where parity counts, taking an odd amount from a common heap gives a rare value.
        let takes = table
            .rules
            .takes
            .iter()
            .filter(|&&amount| rarity.is_rare(amount, 0) == rarity.is_rare(0, 0));
        Self {
            rarity,
            values: [0, 1].map(|heap| common(heap).collect()),
            groups: (1..=table.span.div_ceil(2 * GROUP))
                .min_by_key(cost)
                .unwrap_or(1),
            moves: takes.map(|&amount| Move::new(amount, 0)).collect(),
            listed: 0,
            block_marks: Vec::new(),
            window: Nibbles::default(),
            origin: 0,
            reach,
        }
    }

    /// The most memory that one with this reach takes, beside its moves.
    pub(super) fn bytes(table: Table, last_rare: usize, reach: usize) -> usize {
        4 * (2 * last_rare.min(reach) + SLACK)
            + table.span / 2 * table.span.div_ceil(128) * size_of::<BlockMarks>()
    }

    fn words(&self) -> usize {
        (self.groups * GROUP).div_ceil(64)
    }

    /// Forgets the heaps from `length` on.
    pub(super) fn truncate(&mut self, length: usize) {
        self.window.low.truncate(length.saturating_sub(self.origin));
        self.window.high.truncate(self.window.low.len());
    }

    /// Adds the moves that leave a new rare heap, and rebuilds `block_marks` if one of them stays within a block.
    fn list_moves(&mut self, table: Table, rares: &[usize]) {
        let near = |moves: &[Move]| moves.partition_point(|step| step.back < BLOCK);
        let near_before = near(&self.moves);
        for &rare in &rares[self.listed..] {
            let index = self.rarity.index(table.cells[rare].into());
            self.moves.extend(
                table
                    .rules
                    .splits
                    .iter()
                    .map(|amount| Move::new(rare + amount, index)),
            );
        }
        if std::mem::replace(&mut self.listed, rares.len()) < rares.len() {
            self.moves.sort();
        }
        if self.block_marks.is_empty() || near_before < near(&self.moves) {
            let words = self.words();
            self.block_marks = vec![[0; LEAD + BLOCK]; self.values[0].len() * words];
            for (index, block_marks) in self.block_marks.chunks_mut(words).enumerate() {
                for step in &self.moves[..near(&self.moves)] {
                    let reached = index ^ step.index();
                    if let Some(added) = block_marks.get_mut(reached / 64) {
                        added[LEAD + step.back] |= 1 << (reached % 64);
                    }
                }
            }
        }
    }

    /// Makes the window end with the table, and start early enough for every move within reach.
    fn slide(&mut self, cells: &[u16]) {
        let back = self
            .moves
            .last()
            .map_or(0, |step| step.back.min(self.reach));
        let needed = cells.len() - back;
        let Nibbles { low, high } = &mut self.window;
        if needed < self.origin || needed > self.origin + low.len() {
            self.origin = needed;
            low.clear();
            high.clear();
        } else if needed > self.origin + back + SLACK {
            low.drain(..needed - self.origin);
            high.drain(..needed - self.origin);
            self.origin = needed;
        }
        for (heap, &value) in cells.iter().enumerate().skip(self.origin + low.len()) {
            let index = self.rarity.index(value.into());
            low.push((index % GROUP) as u8);
            high.push(if self.rarity.is_rare(heap, value.into()) {
                NO_INDEX
            } else {
                (index / GROUP) as u8
            });
        }
    }

    /// Guesses up to `count` heaps after the table, and stops at one that reaches every common value.
    ///
    /// No move may leave only a rare heap, or a rare heap and an empty one.
    pub(super) fn guess(
        &mut self,
        table: Table,
        rares: &[usize],
        count: usize,
        executor: Executor,
    ) -> Vec<u16> {
        self.list_moves(table, rares);
        self.slide(table.cells);
        let first = table.cells.len() - self.origin;
        self.window.low.resize(first + count + BATCH, 0);
        self.window.high.resize(first + count + BATCH, NO_INDEX);
        let mut marks = Vec::new();
        let mut guessed = 0;
        'batches: while guessed < count {
            let near = self.mark_batch(table, first + guessed, &mut marks, executor);
            for marks in marks.chunks_mut(self.words()).take(BATCH / BLOCK) {
                let start = first + guessed;
                kernels::mark(
                    table.rules.level,
                    &self.window,
                    start,
                    &self.moves[..near],
                    self.groups,
                    marks,
                );
                let heaps = BLOCK.min(count - guessed);
                let done = finish_block(table.rules.level, self, table.cells, start, heaps, marks);
                guessed += done;
                if done < heaps {
                    break 'batches;
                }
            }
        }
        self.truncate(table.cells.len() + guessed);
        let indices = self.window.low[first..]
            .iter()
            .zip(&self.window.high[first..]);
        let value = |(heap, (&low, &high)): (usize, _)| {
            self.values[heap % 2][usize::from(high) * GROUP + usize::from(low)]
        };
        (table.cells.len()..).zip(indices).map(value).collect()
    }

    /// Marks the blocks of the batch at the place `start` for all but the nearest moves, and gives how many those are.
    fn mark_batch(
        &self,
        table: Table,
        start: usize,
        marks: &mut Vec<Marks>,
        executor: Executor,
    ) -> usize {
        let (within, beyond) = self
            .moves
            .split_at(self.moves.partition_point(|step| step.back <= self.reach));
        let mut far = &within[within.partition_point(|step| step.back < BATCH)..];
        if !executor.is_parallel() || far.len() * self.groups < SHARE {
            far = &[];
        }
        let words = self.words();
        let size = BATCH / BLOCK * words;
        let shares = (far.len() * self.groups / (2 * SHARE)).max(1);
        marks.clear();
        marks.resize(shares * size, [0; BLOCK]);
        if !far.is_empty() {
            executor.for_each_chunk(marks, words, |piece, marks| {
                let share = piece / (BATCH / BLOCK);
                let block = piece % (BATCH / BLOCK);
                let moves = &far[far.len() * share / shares..far.len() * (share + 1) / shares];
                kernels::mark(
                    table.rules.level,
                    &self.window,
                    start + block * BLOCK,
                    moves,
                    self.groups,
                    marks,
                );
            });
        }
        let (all, others) = marks.split_at_mut(size);
        for other in others.chunks(size) {
            all.as_flattened_mut()
                .iter_mut()
                .zip(other.as_flattened())
                .for_each(|(all, other)| *all |= other);
        }
        for (&step, lane) in beyond
            .iter()
            .flat_map(|step| (0..BATCH).map(move |lane| (step, lane)))
        {
            if let Some(index) = self
                .reached(table.cells, start + lane, step)
                .filter(|&index| index < 64 * words)
            {
                all[lane / BLOCK * words + index / 64][lane % BLOCK] |= 1 << (index % 64);
            }
        }
        within.len() - far.len()
    }

    /// The index that a move reaches from the heap at `place`, if its value is common.
    #[inline(always)]
    fn reached(&self, cells: &[u16], place: usize, step: Move) -> Option<usize> {
        let other = if step.back <= self.reach {
            let [low, high] =
                [&self.window.low, &self.window.high].map(|parts| parts[place - step.back]);
            (high != NO_INDEX).then(|| usize::from(high) * GROUP + usize::from(low))
        } else {
            let heap = self.origin + place - step.back;
            let value = usize::from(*cells.get(heap)?);
            (!self.rarity.is_rare(heap, value)).then(|| self.rarity.index(value))
        };
        other.map(|other| other ^ step.index())
    }

    /// The least index that no move reaches from the heap at `place`.
    #[inline(never)]
    fn guess_alone(&self, cells: &[u16], place: usize) -> Option<usize> {
        let mut flags = [0; WIDEST_SPAN / 2];
        self.moves
            .iter()
            .filter_map(|&step| self.reached(cells, place, step))
            .for_each(|index| flags[index] = 1);
        memchr::memchr(0, &flags[..self.values[0].len()])
    }

    /// Does [`finish_block`] for marks of `words` words. Each guess adds marks to the later heaps of the block.
    #[inline(always)]
    fn finish_words(
        &mut self,
        cells: &[u16],
        start: usize,
        heaps: usize,
        marks: &mut [Marks],
        words: usize,
    ) -> usize {
        let bound = (self.groups * GROUP).min(self.values[0].len());
        let marks = &mut marks[..words];
        let mut least = least_unmarked(words, |word| marks[word][0]);
        for lane in 0..heaps {
            let index = if least < bound {
                Some(least)
            } else {
                self.guess_alone(cells, start + lane)
            };
            let Some(index) = index else { return lane };
            self.window.low[start + lane] = (index % GROUP) as u8;
            self.window.high[start + lane] = (index / GROUP) as u8;
            let block_marks = &self.block_marks[index * words..][..words];
            // The next heap's marks are computed here too, so that it need not wait for the stores below to be read
            // back.
            least = least_unmarked(words, |word| {
                marks[word][(lane + 1) % BLOCK] | block_marks[word][LEAD + 1]
            });
            for word in 0..words {
                for first in (lane / LEAD..BLOCK / LEAD).map(|eight| eight * LEAD) {
                    let mut sum: [u64; LEAD] = block_marks[word][LEAD + first - lane..][..LEAD]
                        .as_chunks()
                        .0[0];
                    for place in 0..LEAD {
                        sum[place] |= marks[word][first + place];
                    }
                    marks[word][first..][..LEAD].copy_from_slice(&sum);
                }
            }
        }
        heaps
    }
}

#[inline(always)]
fn least_unmarked(words: usize, marks: impl Fn(usize) -> u64) -> usize {
    let mut least = 0;
    for word in (0..words).rev() {
        let ones = marks(word).trailing_ones() as usize;
        least = ones + std::hint::select_unpredictable(ones == 64, least, 0);
    }
    least
}

kernel! {
    /// Guesses the first `heaps` of the block at the place `start`, whose `marks` lack only the moves within it. Gives
    /// how many have a guess.
    fn finish_block(guesser: &mut Guesser, cells: &[u16], start: usize, heaps: usize, marks: &mut [Marks]) -> usize {
        // The usual numbers of words get loops of their own.
        match marks.len() {
            1 => guesser.finish_words(cells, start, heaps, marks, 1),
            2 => guesser.finish_words(cells, start, heaps, marks, 2),
            words => guesser.finish_words(cells, start, heaps, marks, words),
        }
    }
}

//! Tables of finite codes that split a heap in two, and the choice between the dense and the sparse method.
//!
//! The dense method looks at every split. The sparse one *guesses* that each heap has a common value, which takes only
//! the moves that leave a rare heap, and then *verifies* the guesses. It works in rounds: each guesses a stretch of
//! heaps while the stretch before is verified, and a rare value discards every guess after it.
//!
//! The order of the work depends on the values alone, so the number of threads changes neither values nor steps.

mod dense;
mod guess;
mod kernels;
mod table;
#[cfg(test)]
mod tests;
mod verify;

use super::Code;
use super::digit::{NONE, ONE, Shape, TWO};
use super::rarity::{Rarity, key};
use crate::base::{Budget, Executor, Result, ThreadPool, Vectors};
use crate::engine::{Column, Tape};
use dense::Dense;
use guess::Guesser;
use kernels::{Flags, LANES};
use table::{Rules, Table};
use verify::{PIECE, Verifier};

/// Values from here on are left to the general method.
const TOO_WIDE: usize = 1 << 14;
/// Shorter tables grow a heap at a time, on one thread.
const LEAST_LENGTH: usize = 2048;
/// How many pieces a round verifies, at most.
const PIECES: usize = 16;
/// The most heaps between two checks of the budget.
const MOST_HEAPS: usize = 1 << 20;
/// The bounds on the machine cycles between two checks of the budget.
const LEAST_CYCLES: u64 = 1 << 21;
const MOST_CYCLES: u64 = 1 << 28;
const CYCLES_PER_STEP: u64 = 64;
/// What a round costs however short it is, for each value in the span.
const ROUND_CYCLES_PER_VALUE: u64 = 512;
/// The guesser's window never reaches further back than this.
const LONGEST_REACH: usize = 1 << 24;
/// The gaps between so many of the last rare heaps tell when to expect the next.
const RECENT_RARES: usize = 4;

pub(super) struct Splitting {
    state: State,
    pool: ThreadPool,
}

struct State {
    rules: Rules,
    /// The values, and then the guesses that wait to be verified.
    cells: Tape,
    verified: usize,
    /// A power of two above every value.
    span: usize,
    /// How many non-empty heaps have each [`key`].
    counts: Vec<u64>,
    rarity: Rarity,
    /// The rare heaps, ascending, or `None` while there are too many for the sparse method.
    rares: Option<Vec<usize>>,
    /// The length at which the mask is chosen afresh.
    next_mask_choice: usize,
    flags: Box<Flags>,
    dense: Dense,
    sparse: Option<(Guesser, Verifier)>,
}

impl Splitting {
    /// A table that keeps its values on `cells`. If that has some already, [`Self::resume`] must come next.
    pub(super) fn new(code: &Code, level: Vectors, cells: Tape) -> Self {
        let [wholes, takes, splits] =
            [NONE, ONE, TWO].map(|bit| code.amounts(bit, usize::MAX).collect::<Vec<_>>());
        let unequal = splits
            .iter()
            .map(|&amount| code.full_digit(amount).shape == Shape::Different)
            .collect();
        let rules = Rules {
            level,
            wholes,
            takes,
            splits,
            unequal,
        };
        let state = State {
            next_mask_choice: LEAST_LENGTH + 2 * rules.longest(),
            rules,
            cells,
            verified: 0,
            span: 1,
            counts: vec![0; 2],
            rarity: Rarity::default(),
            rares: None,
            flags: bytemuck::zeroed_box(),
            dense: Dense::default(),
            sparse: None,
        };
        Self {
            state,
            pool: ThreadPool::default(),
        }
    }

    /// The values from heap 0. None of them is a guess.
    pub(super) fn values(&self) -> &[u16] {
        &self.state.cells[..self.state.verified]
    }

    /// Whether the last value is too large for this method to go on.
    pub(super) fn is_too_wide(&self) -> bool {
        self.state.span > TOO_WIDE
    }

    pub(super) fn tape(&mut self) -> &mut Tape {
        &mut self.state.cells
    }

    /// Accepts all the values that are on the tape as verified.
    pub(super) fn resume(&mut self, budget: &Budget) -> Result<()> {
        let state = &mut self.state;
        while state.verified < state.cells.len() {
            let end = state.cells.len().min(state.verified + MOST_HEAPS);
            budget.report(
                "resuming",
                state.verified as u64,
                Some(state.cells.len() as u64),
            );
            budget.spend((end - state.verified) as u64 / 16)?;
            (state.verified..end).for_each(|heap| state.count_verified(state.cells[heap]));
        }
        Ok(())
    }

    /// The value that the rules give to a heap, from the values before it.
    pub(super) fn value_by_rules(&mut self, heap: usize) -> usize {
        let State {
            rules,
            cells,
            span,
            flags,
            ..
        } = &mut self.state;
        Table {
            rules,
            cells,
            span: *span,
        }
        .mex(heap, flags)
    }

    /// Grows `values` toward `end`, unless they have become too wide for this method, which gives `false`.
    pub(super) fn extend(
        &mut self,
        values: &mut Column,
        end: usize,
        budget: &Budget,
    ) -> Result<bool> {
        let state = &mut self.state;
        if state.verified < values.len() {
            state.cells.reserve(values.len(), budget)?;
            state.cells.truncate(state.verified);
            state.sparse = None;
            while state.verified < values.len() && state.span <= TOO_WIDE {
                budget.spend(1)?;
                state.accept(values.word(state.verified).min(TOO_WIDE as u64) as u16);
            }
        }
        if self.is_too_wide() && self.values().len() <= values.len() {
            return Ok(false);
        }
        let steps = if self.values().len() == values.len() {
            self.advance(end, budget)?
        } else {
            0
        };
        let fresh = &self.values()[values.len()..];
        values.widen_for(self.state.span as u64 - 1, budget)?;
        values.grow(fresh.len(), budget)?;
        match &mut *values {
            Column::U8(cells) => cells.extend(fresh.iter().map(|&value| value as u8)),
            Column::U16(cells) => cells.extend_from_slice(fresh),
            wide => fresh
                .iter()
                .try_for_each(|&value| wide.push(u64::from(value).into(), budget))?,
        }
        budget.spend(steps).map(|()| true)
    }

    /// Adds some values toward the length `end`, and gives the steps that the caller must spend for them.
    pub(super) fn advance(&mut self, end: usize, budget: &Budget) -> Result<u64> {
        let Self { state, pool } = self;
        let length = state.verified;
        let end = end.min(length + MOST_HEAPS.min(length + LEAST_LENGTH));
        state.cells.reserve(end, budget)?;
        let threads = if length < 4 * LEAST_LENGTH {
            1
        } else {
            budget.workers()
        };
        let allowed = (length as u64)
            .saturating_mul(256)
            .clamp(LEAST_CYCLES, MOST_CYCLES);
        pool.run(threads, |executor| {
            let mut cycles = 0;
            while cycles < allowed && state.verified < end && state.span <= TOO_WIDE {
                cycles += state.step(end, executor, budget)?;
            }
            Ok(cycles / CYCLES_PER_STEP)
        })
    }
}

impl State {
    fn table(&self) -> Table<'_> {
        Table {
            rules: &self.rules,
            cells: &self.cells,
            span: self.span,
        }
    }

    /// Does a piece of work toward the length `end`, and gives about how many machine cycles it takes on one thread.
    fn step(&mut self, end: usize, executor: Executor, budget: &Budget) -> Result<u64> {
        let length = self.cells.len();
        let is_settled = self.verified == length;
        let is_due = length >= self.next_mask_choice;
        if is_settled && is_due {
            self.choose_mask(budget)?;
            return Ok(self.counts.len() as u64 * 16);
        }
        let stretch = if is_due {
            0
        } else {
            self.stretch().min(end.saturating_sub(length))
        };
        if !is_settled || stretch > 0 {
            return self.sparse_round(stretch, executor, budget);
        }
        let count = dense::block(length).min(end - length);
        if length < LEAST_LENGTH + 2 * self.rules.longest() || self.is_short_of_memory(budget) {
            return Ok(self.single_heap());
        }
        let table = Table {
            rules: &self.rules,
            cells: &self.cells,
            span: self.span,
        };
        let unreached = self.dense.scan_block(table, count, executor);
        while self.cells.len() < length + count && self.span <= TOO_WIDE {
            self.accept(unreached.mex(self.table()));
        }
        Ok(count as u64 * self.dense_cycles())
    }

    /// Whether the dense method's copy of the table would take much of the memory that is left. If so, it is freed.
    fn is_short_of_memory(&mut self, budget: &Budget) -> bool {
        let needed = self.dense.bytes_needed(self.cells.len());
        let is_short =
            needed > budget.memory() / 2 || needed > 0 && 2 * needed > budget.memory_left();
        if is_short {
            self.dense = Dense::default();
        }
        is_short
    }

    /// Computes one heap directly, and gives the machine cycles that it takes.
    fn single_heap(&mut self) -> u64 {
        let table = Table {
            rules: &self.rules,
            cells: &self.cells,
            span: self.span,
        };
        let value = table.mex(self.cells.len(), &mut self.flags);
        self.accept(value as u16);
        self.dense_cycles()
    }

    /// Appends a value that may be rare, or larger than all before it.
    fn accept(&mut self, value: u16) {
        self.cells.append(&[value]);
        self.count_verified(value);
    }

    /// Marks the first unverified heap, which has this value, as verified, and updates the counts.
    #[inline]
    fn count_verified(&mut self, value: u16) {
        let heap = self.verified;
        let index = usize::from(value);
        self.verified += 1;
        if index >= self.span {
            self.span = (index + 1).next_power_of_two();
            self.counts.resize(2 * self.span, 0);
            self.sparse = None;
        }
        self.counts[key(heap, index)] += u64::from(heap > 0);
        if let Some(rares) = &mut self.rares
            && self.rarity.is_rare(heap, index)
        {
            rares.push(heap);
        }
    }

    /// About how many machine cycles the dense method takes for the next heap.
    fn dense_cycles(&self) -> u64 {
        let splits = self.cells.len() as u64 / 2;
        let each = splits.min(4 * self.span as u64) + splits / 16;
        200 + self.rules.takes.len() as u64 + self.rules.splits.len() as u64 * each
    }

    /// The same for the sparse method, with so many rare heaps.
    fn sparse_cycles(&self, rares: u64) -> u64 {
        let moves =
            rares.saturating_mul(self.rules.splits.len() as u64) + self.rules.takes.len() as u64;
        40 + self.span as u64 / 2 + moves.saturating_mul(self.span as u64 + 128) / 2048
    }

    /// Chooses the mask, and whether the sparse method would pay.
    fn choose_mask(&mut self, budget: &Budget) -> Result<()> {
        let rarity = Rarity::best(&self.counts, &self.rules.splits);
        let is_rare = |&key: &usize| rarity.is_rare(key & 1, key >> 1);
        let count: u64 = (0..self.counts.len())
            .filter(is_rare)
            .map(|key| self.counts[key])
            .sum();
        let length = self.cells.len();
        let fits = self.span <= guess::WIDEST_SPAN
            && self.rules.longest() <= verify::LONGEST_MOVE
            && rarity.has_indices();
        if !fits || count > length as u64 / 4 || self.sparse_cycles(count) > self.dense_cycles() {
            self.rares = None;
        } else if self.rares.is_none() || rarity != self.rarity {
            budget.admit(
                count * (1 + 4 * self.rules.splits.len() as u64) * size_of::<usize>() as u64,
            )?;
            let heaps = (1..length).filter(|&heap| rarity.is_rare(heap, self.cells[heap].into()));
            self.rares = Some(heaps.take(count as usize).collect());
        }
        self.rarity = rarity;
        self.sparse = None;
        self.next_mask_choice = length + length / 2;
        if self.stretch() > LANES {
            self.dense = Dense::default();
        }
        Ok(())
    }

    /// How many heaps to guess next. It is 0 while rare values come too often for guessing to pay.
    fn stretch(&self) -> usize {
        let Some(rares) = &self.rares else { return 0 };
        if self.span > guess::WIDEST_SPAN {
            return 0;
        }
        let since = |rare: Option<&usize>| self.cells.len() - rare.unwrap_or(&0);
        let gap = since(rares.iter().nth_back(RECENT_RARES - 1)) / RECENT_RARES;
        let each = self.sparse_cycles(rares.len() as u64);
        let stretch = (gap / 2)
            .min((MOST_CYCLES / each) as usize)
            .clamp(LANES, PIECES * PIECE)
            / LANES
            * LANES;
        // A rare value discards a stretch and a half on average, and each round must also build the verifier's bitmaps.
        let wasted = 2 * stretch as u64 * each + ROUND_CYCLES_PER_VALUE * self.span as u64;
        let saved = (gap as u64).saturating_mul(self.dense_cycles());
        if saved > wasted && since(rares.last()) > self.rules.longest() {
            stretch
        } else {
            0
        }
    }

    /// Verifies the guesses that wait, and guesses `count` heaps more.
    fn sparse_round(&mut self, count: usize, executor: Executor, budget: &Budget) -> Result<u64> {
        let table = Table {
            rules: &self.rules,
            cells: &self.cells,
            span: self.span,
        };
        let rares = self.rares.as_deref().unwrap_or_default();
        let cycles = count as u64 * self.sparse_cycles(rares.len() as u64);
        let (guesser, verifier) = match &mut self.sparse {
            Some(sparse) => sparse,
            vacant => {
                let reach = ((budget.memory() / 64).min(LONGEST_REACH as u64) as usize)
                    .max(2 * PIECES * PIECE);
                let pieces = PIECES.min(budget.workers());
                let last_rare = rares.last().copied().unwrap_or(0);
                budget.admit(
                    (Guesser::bytes(table, last_rare, reach) + Verifier::bytes(table, pieces))
                        as u64,
                )?;
                vacant.insert((
                    Guesser::new(table, self.rarity, reach),
                    Verifier::new(table, self.rarity),
                ))
            }
        };
        let guess = || {
            if count == 0 {
                Vec::new()
            } else {
                guesser.guess(table, rares, count, executor)
            }
        };
        let (guesses, wrong) = executor.join(guess, || {
            verifier.first_wrong(table, self.verified, executor)
        });
        let right = wrong.unwrap_or(self.cells.len());
        let is_stuck = wrong.is_some() || count > 0 && guesses.is_empty();
        if is_stuck {
            guesser.truncate(right);
        }
        for (heap, &value) in (self.verified..).zip(&self.cells[self.verified..right]) {
            self.counts[key(heap, value.into())] += 1;
        }
        self.verified = right;
        self.cells.truncate(right);
        if is_stuck {
            return Ok(cycles + self.single_heap());
        }
        self.cells.append(&guesses);
        Ok(cycles)
    }
}

//! The table of a splitting code on a [`Tape`]. It serves runs that need only a summary, and that may outgrow the
//! memory.

use super::period::next_search;
use super::rarity::Rarity;
use super::splitting::Splitting;
use super::{Code, Period};
use crate::base::{Budget, Int, Result, vectors};
use crate::engine::Tape;

/// How many values are added up between two checks of the budget. Their sum fits 32 bits.
const CHUNK: usize = 1 << 16;
/// How many saved values are recomputed from the rules on resuming. They lie at even distances, up to the last.
const SAMPLES: usize = 8;

pub(crate) struct LongTable {
    code: Code,
    splitting: Splitting,
    /// How far the table has been asked for. The tape may hold more.
    length: usize,
    period: Option<Period>,
}

/// How a turn of work on a table ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Growth {
    Unfinished,
    /// It has the length, or a period.
    Finished,
    /// A value is too large for this kind of table.
    TooWide,
}

/// Figures for a range of heaps.
#[derive(Clone, Default)]
pub(crate) struct Totals {
    pub sum: Int,
    pub zeros: Int,
    pub max: u16,
}

impl LongTable {
    /// Whether the code can have one.
    pub(crate) fn suits(code: &Code) -> bool {
        code.splits_in_two()
    }

    /// A table that trusts the values that are already on `tape`.
    pub(crate) fn new(code: Code, tape: Tape, budget: &Budget) -> Result<Self> {
        let mut splitting = Splitting::new(&code, vectors(), tape);
        splitting.resume(budget)?;
        Ok(Self {
            code,
            splitting,
            length: 0,
            period: None,
        })
    }

    /// Recomputes a sample of the stored values, and gives the first heap whose value does not follow from those
    /// before.
    pub(crate) fn misfit(&mut self, budget: &Budget) -> Result<Option<usize>> {
        let Some(last) = self.stored().len().checked_sub(1) else {
            return Ok(None);
        };
        for heap in (1..SAMPLES)
            .map(|sample| last / SAMPLES * sample)
            .chain([last])
        {
            budget.spend(heap as u64 / 64)?;
            if self.splitting.value_by_rules(heap) != usize::from(self.stored()[heap]) {
                return Ok(Some(heap));
            }
        }
        Ok(None)
    }

    /// Does some work toward `length` values or a period. It finds a period at the same length as
    /// [`Heaps`](super::Heaps) does.
    pub(crate) fn advance(&mut self, length: u64, budget: &Budget) -> Result<Growth> {
        let end = usize::try_from(length).unwrap_or(usize::MAX);
        if self.period.is_some() || self.length >= end {
            return Ok(Growth::Finished);
        }
        let next_search = next_search(self.length, end);
        if self.stored().len() >= next_search {
            budget.spend(next_search as u64 / 256)?;
            self.length = next_search;
            self.period = Period::prove(&self.code, &self.splitting.values()[..next_search]);
            return Ok(Growth::Unfinished);
        }
        budget.report("tabulating", self.stored().len() as u64, Some(length));
        Ok(if self.grow(next_search, budget)? {
            Growth::Unfinished
        } else {
            Growth::TooWide
        })
    }

    /// Adds some values toward `length`, whatever the period. It gives `false` if they have become too large.
    pub(crate) fn grow(&mut self, length: usize, budget: &Budget) -> Result<bool> {
        if self.splitting.is_too_wide() {
            return Ok(false);
        }
        let steps = self.splitting.advance(length, budget)?;
        budget.spend(steps).map(|()| true)
    }

    /// All the values on the tape. None of them is a guess.
    pub(crate) fn stored(&self) -> &[u16] {
        self.splitting.values()
    }

    /// The values up to the last search for a period. In a finished table, those are all that the answer rests on.
    pub(crate) fn values(&self) -> &[u16] {
        &self.stored()[..self.length]
    }

    pub(crate) fn period(&self) -> Option<Period> {
        self.period
    }

    pub(crate) fn tape(&mut self) -> &mut Tape {
        self.splitting.tape()
    }

    /// As [`Heaps::last_rare`](super::Heaps::last_rare).
    pub(crate) fn last_rare(&self) -> Option<u64> {
        Rarity::last_rare(self.values(), &self.code).map(|heap| heap as u64)
    }

    /// The value of a heap that a finished table covers.
    pub(crate) fn get(&self, heap: &Int) -> u16 {
        self.values()[self.fold(heap)]
    }

    fn fold(&self, heap: &Int) -> usize {
        match self
            .period
            .filter(|period| *heap >= period.preperiod as i64)
        {
            Some(Period {
                preperiod, period, ..
            }) => preperiod + ((heap - preperiod as i64) % period as i64).saturate() as usize,
            None => heap.saturate() as usize,
        }
    }

    /// The totals of `count` heaps from `first`, which a finished table covers.
    pub(crate) fn totals(&self, first: &Int, count: &Int, budget: &Budget) -> Result<Totals> {
        let values = self.values();
        let cycle = self.period.map_or(&[][..], |period| {
            &values[period.preperiod..][..period.period]
        });
        let end = self
            .period
            .map_or(values.len(), |period| period.preperiod + period.period);
        let start = self.fold(first);
        let head = count.saturate().min((end - start) as u64) as usize;
        let mut totals = Totals::default();
        totals.add(&values[start..][..head], &Int::ONE, budget)?;
        let rest = count - head as i64;
        if !rest.is_zero() {
            let length = Int::from(cycle.len());
            totals.add(cycle, &(&rest / &length), budget)?;
            totals.add(
                &cycle[..(&rest % &length).saturate() as usize],
                &Int::ONE,
                budget,
            )?;
        }
        Ok(totals)
    }
}

impl Totals {
    /// Counts each of `values` as often as `times` says.
    fn add(&mut self, values: &[u16], times: &Int, budget: &Budget) -> Result<()> {
        if times.is_zero() {
            return Ok(());
        }
        for chunk in values.chunks(CHUNK) {
            budget.spend(chunk.len() as u64 / 64)?;
            let total = |weight: fn(u16) -> u32| {
                times * i64::from(chunk.iter().copied().map(weight).sum::<u32>())
            };
            self.sum = &self.sum + total(u32::from);
            self.zeros = &self.zeros + total(|value| (value == 0).into());
            self.max = chunk.iter().copied().fold(self.max, Ord::max);
        }
        Ok(())
    }
}

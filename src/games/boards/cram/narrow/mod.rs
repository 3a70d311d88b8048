//! The pruned search of `engine/search.rs`, for regions that fit one word.
//!
//! It works on eight parts of options at once, and keeps all that it knows of a region in one word.

mod listing;
mod memo;
mod open_options;
mod splitter;
mod worker;

use std::sync::atomic::AtomicBool;

use rustc_hash::FxHashMap;

use super::bitboard::Bitboard;
use super::dominoes::each_domino;
use super::layout::Layout;
use super::words::Words;
use crate::base::{Budget, Result, Vectors, race, vectors};
use memo::Memo;
use worker::Worker;

pub(super) struct Narrow {
    level: Vectors,
    /// One memo for each stride, since the same word stands for different regions under different strides.
    memos: FxHashMap<u64, Memo>,
}

impl Default for Narrow {
    fn default() -> Self {
        Self::new(vectors())
    }
}

impl Narrow {
    pub(super) fn new(level: Vectors) -> Self {
        Self {
            level,
            memos: FxHashMap::default(),
        }
    }

    /// The value of a connected region.
    pub(super) fn value(&mut self, layout: Layout, cells: u64, budget: &Budget) -> Result<u64> {
        Ok(self
            .settle(layout, cells, None, budget)?
            .unwrap_or_default()
            .into())
    }

    /// The first domino, in order of size, that leaves the value `target`. The order makes the answer the same however
    /// the threads race.
    pub(super) fn domino(
        &mut self,
        layout: Layout,
        cells: u64,
        target: u64,
        budget: &Budget,
    ) -> Result<Option<u64>> {
        let size = |&part: &u64| layout.counts(Words::one(part)).size().word();
        let mut options = Vec::new();
        each_domino(layout, cells, |domino| {
            let mut parts: Vec<u64> = layout.parts(cells ^ domino).collect();
            parts.sort_by_key(size);
            options.push((domino, parts));
        });
        // The search uses nearly this order too, so it has done most of the work.
        options.sort_by_key(|(_, parts)| parts.last().map(size));
        for (domino, parts) in options {
            if self.equals(layout, &parts, target, budget)? {
                return Ok(Some(domino));
            }
        }
        Ok(None)
    }

    /// Whether a sum of regions, of which the last is the largest, has the value `target`.
    fn equals(
        &mut self,
        layout: Layout,
        parts: &[u64],
        mut target: u64,
        budget: &Budget,
    ) -> Result<bool> {
        let Some((&largest, others)) = parts.split_last() else {
            return Ok(target == 0);
        };
        for &other in others {
            target ^= self.value(layout, other, budget)?;
        }
        let target = Some(target as u32);
        Ok(self.settle(layout, largest, target, budget)? == target)
    }

    /// The value of a connected region. It may be `None` if it is not `target`.
    fn settle(
        &mut self,
        layout: Layout,
        cells: u64,
        target: Option<u32>,
        budget: &Budget,
    ) -> Result<Option<u32>> {
        if let Some(value) = Bitboard::new(cells, layout).value() {
            return Ok(Some(value.into()));
        }
        let form = layout
            .forms(Words::one(cells), layout.rows(cells))
            .cells
            .word();
        if self.memos.len() > 1 && budget.memory_left() < budget.memory() / 2 {
            self.memos.retain(|&stride, _| stride == layout.stride);
        }
        let memo = &*self.memos.entry(layout.stride).or_default();
        let done = &AtomicBool::new(false);
        race(budget, done, |budget, is_parallel| {
            Worker::new(
                self.level,
                layout,
                memo,
                budget,
                is_parallel.then_some(done),
            )
            .settle(form, target)
        })
    }
}

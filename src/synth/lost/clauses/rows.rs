//! Sets of the rows of a table of any length.

use crate::synth::bits::{count, word_of};

const BITS: usize = u64::BITS as usize;

/// A bit for each row.
#[derive(Clone)]
pub(super) struct Rows(Vec<u64>);

impl Rows {
    pub(super) fn of(values: &[i64], is_in: impl Fn(i64) -> bool) -> Self {
        let word = |chunk: &[i64]| word_of(chunk.iter().map(|&value| is_in(value)));
        Self(values.chunks(BITS).map(word).collect())
    }

    pub(super) fn words(&self) -> usize {
        self.0.len()
    }

    pub(super) fn insert(&mut self, row: usize) {
        self.0[row / BITS] |= 1 << (row % BITS);
    }

    pub(super) fn and(&self, other: &Self) -> Self {
        Self(
            self.0
                .iter()
                .zip(&other.0)
                .map(|(own, other)| own & other)
                .collect(),
        )
    }

    pub(super) fn without(&self, other: &Self) -> Self {
        Self(
            self.0
                .iter()
                .zip(&other.0)
                .map(|(own, other)| own & !other)
                .collect(),
        )
    }

    /// How many rows are in both.
    pub(super) fn shared(&self, other: &Self) -> u64 {
        /// As many words as [`count`] takes at once.
        const RUN: usize = 16;
        let both = |(own, other): (&[u64], &[u64])| {
            u64::from(count(own.iter().zip(other).map(|(own, other)| own & other)))
        };
        self.0.chunks(RUN).zip(other.0.chunks(RUN)).map(both).sum()
    }

    pub(super) fn members(&self) -> Vec<usize> {
        let has = |row: &usize| self.0[row / BITS] >> (row % BITS) & 1 == 1;
        (0..self.0.len() * BITS).filter(has).collect()
    }
}

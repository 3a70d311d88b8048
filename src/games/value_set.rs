//! A set of small values, one bit each.

use std::ops::Range;

use crate::base::{kernel, vectors};

/// How many words go through [`ValueSet::unite_xor`] together.
const LANES: usize = 8;

#[derive(Clone, Default)]
pub(super) struct ValueSet(pub Vec<u64>);

impl ValueSet {
    /// The length of its storage.
    pub(super) fn words(&self) -> u64 {
        self.0.len() as u64
    }

    fn word(&self, value: u64) -> u64 {
        self.0.get((value / 64) as usize).copied().unwrap_or(0)
    }

    pub(super) fn contains(&self, value: u64) -> bool {
        self.word(value) >> (value % 64) & 1 == 1
    }

    /// The least number from `value` on that is not a member. From 0, that is the mex.
    pub(super) fn next_absent(&self, mut value: u64) -> u64 {
        while let run @ 1.. = (self.word(value) >> (value % 64)).trailing_ones() {
            value += u64::from(run);
        }
        value
    }

    pub(super) fn insert(&mut self, value: u64) {
        let word = (value / 64) as usize;
        self.0.resize(self.0.len().max(word + 1), 0);
        self.0[word] |= 1 << (value % 64);
    }

    /// Frees the storage above the largest member, and gives the least number above every member.
    pub(super) fn trim(&mut self) -> u64 {
        self.0.truncate(
            self.0
                .iter()
                .rposition(|&word| word != 0)
                .map_or(0, |last| last + 1),
        );
        self.0.shrink_to_fit();
        self.0.last().map_or(0, |last| {
            64 * self.words() - u64::from(last.leading_zeros())
        })
    }

    /// Adds `member xor mask` for each member of `other`. Results below `least` may be left out.
    pub(super) fn unite_xor(&mut self, other: &Self, mask: u64, least: u64) {
        if other.0.is_empty() {
            return;
        }
        let far = (mask / 64) as usize;
        // An xor is no larger than a sum.
        let length = other
            .0
            .len()
            .max(far + 1)
            .next_power_of_two()
            .min(other.0.len() + far);
        if length < LANES {
            self.0.resize(self.0.len().max(length), 0);
            for (index, united) in self.0[..length].iter_mut().enumerate() {
                *united |= permuted([other.0.get(index ^ far).copied().unwrap_or(0)], mask)[0];
            }
            return;
        }
        self.0
            .resize(self.0.len().max(length.next_multiple_of(LANES)), 0);
        unite_lanes(
            vectors(),
            &mut self.0,
            &other.0,
            mask,
            (least / 64) as usize / LANES..length.div_ceil(LANES),
        );
    }

    pub(super) fn unite(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0
            .iter_mut()
            .zip(&other.0)
            .for_each(|(word, more)| *word |= more);
    }
}

/// Moves each bit of each word to its place xor the low bits of `mask`.
#[inline(always)]
fn permuted<const N: usize>(mut words: [u64; N], mask: u64) -> [u64; N] {
    // Each bit of the mask swaps neighbouring runs of that many bits.
    for run in [1, 2, 4, 8, 16, 32] {
        let low = if mask & run == 0 {
            0
        } else {
            u64::MAX / ((1 << run) + 1)
        };
        for word in &mut words {
            let moved = (*word ^ *word >> run) & low;
            *word ^= moved | moved << run;
        }
    }
    words
}

kernel! {
    /// Does [`ValueSet::unite_xor`] for some groups of words.
    fn unite_lanes(united: &mut [u64], other: &[u64], mask: u64, groups: Range<usize>) -> () {
        let far = (mask / 64) as usize;
        for group in groups {
            let united = &mut united.as_chunks_mut::<LANES>().0[group];
            let start = (group ^ (far / LANES)) * LANES;
            let mut words = [0; LANES];
            if start >= other.len() || *united == [u64::MAX; LANES] {
                continue;
            }
            for (lane, word) in words.iter_mut().enumerate() {
                *word = other.get(start + (lane ^ (far % LANES))).copied().unwrap_or(0);
            }
            let words = permuted(words, mask);
            for lane in 0..LANES {
                united[lane] |= words[lane];
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Vectors;

    #[test]
    fn every_vector_level_unites_the_xor_of_each_member() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..100 {
            let other = ValueSet((0..random.usize(1..30)).map(|_| random.u64(..)).collect());
            let mask = random.u64(..2048);
            let mut expected = ValueSet(vec![0; 32]);
            (0..2048)
                .filter(|&value| other.contains(value))
                .for_each(|value| expected.insert(value ^ mask));
            let mut united = ValueSet::default();
            united.unite_xor(&other, mask, 0);
            assert!((0..4096).all(|value| united.contains(value) == expected.contains(value)));
            for level in Vectors::available() {
                let mut united = [0; 32];
                unite_lanes(level, &mut united, &other.0, mask, 0..32 / LANES);
                assert_eq!(united[..], expected.0, "{level:?}");
            }
        }
    }
}

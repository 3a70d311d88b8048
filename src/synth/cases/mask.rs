//! Sets of the examples in a sample.

use std::ops::{BitAnd, BitXor, Not};

use crate::synth::bits::{count, word_of};

/// The size of the sample.
pub(super) const WIDTH: usize = 256;
const WORDS: usize = WIDTH / 64;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Hash)]
pub(super) struct Mask([u64; WORDS]);

impl Mask {
    /// The places at which the items of `left` and `right` pass the test.
    #[inline]
    pub(super) fn of<A: Copy, B: Copy>(
        left: &[A],
        right: &[B],
        holds: impl Fn(A, B) -> bool,
    ) -> Self {
        let mut mask = Self([0; WORDS]);
        for (word, (left, right)) in mask.0.iter_mut().zip(left.chunks(64).zip(right.chunks(64))) {
            *word = word_of(left.iter().zip(right).map(|(&a, &b)| holds(a, b)));
        }
        mask
    }

    /// The places of the items that pass the test.
    #[inline]
    pub(super) fn by<A: Copy>(items: &[A], holds: impl Fn(A) -> bool) -> Self {
        Self::of(items, items, |item, _| holds(item))
    }

    #[inline(always)]
    pub(super) fn count(self) -> u32 {
        count(self.0.into_iter())
    }

    #[inline(always)]
    pub(super) fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub(super) fn is_within(self, other: Self) -> bool {
        (self & !other).is_empty()
    }

    /// What a few of the members have in common: the `&` of their entries.
    #[inline(always)]
    pub(super) fn probe(self, entries: &[u32; WIDTH]) -> u32 {
        let mut common = u32::MAX;
        for (place, word) in self.0.into_iter().enumerate() {
            if word != 0 {
                common &= entries[64 * place + word.trailing_zeros() as usize]
                    & entries[64 * place + word.ilog2() as usize];
            }
        }
        common
    }

    pub(super) fn members(self) -> impl Iterator<Item = usize> {
        (0..WIDTH).filter(move |index| self.0[index / 64] >> (index % 64) & 1 == 1)
    }
}

impl BitAnd for Mask {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl BitXor for Mask {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] ^ other.0[word]))
    }
}

impl Not for Mask {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self([u64::MAX; WORDS])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mask_counts_its_members() {
        let mut random = fastrand::Rng::with_seed(0);
        let masks =
            (0..200).map(|shift| Mask([(); WORDS].map(|()| random.u64(..) >> (shift % 64))));
        for mask in masks
            .chain([Mask([0; WORDS])])
            .flat_map(|mask| [mask, !mask])
        {
            let members: Vec<usize> = mask.members().collect();
            assert_eq!(mask.count() as usize, members.len());
            let places: Vec<usize> = (0..WIDTH).collect();
            assert!(Mask::by(&places, |place| members.contains(&place)) == mask);
        }
    }
}

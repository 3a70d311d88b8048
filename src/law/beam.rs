//! What the beam searches for decision lists share: sets of sampled positions, and the choice of lists to go on with.

use std::ops::{BitAnd, BitXor, Not};

use rustc_hash::FxHashSet;

/// A set of positions of a sample that has at most `64 * WORDS` of them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Hash)]
pub(super) struct Mask<const WORDS: usize>(pub [u64; WORDS]);

impl<const WORDS: usize> Mask<WORDS> {
    /// The places at which the items of `left` and `right` pass the test.
    #[inline]
    pub(super) fn of<A: Copy, B: Copy>(
        left: &[A],
        right: &[B],
        holds: impl Fn(A, B) -> bool,
    ) -> Self {
        let mut mask = Self([0; WORDS]);
        for (word, (left, right)) in mask.0.iter_mut().zip(left.chunks(64).zip(right.chunks(64))) {
            *word = left
                .iter()
                .zip(right)
                .rev()
                .fold(0, |word, (&a, &b)| word << 1 | u64::from(holds(a, b)));
        }
        mask
    }

    /// The words share the last steps of the count, since the portable target has no instruction for it.
    #[inline(always)]
    pub(super) fn count(self) -> u32 {
        const ONES: u64 = u64::MAX / 255;
        let mut bytes = 0;
        for word in self.0 {
            let pairs = word - (word >> 1 & (0x55 * ONES));
            let nibbles = (pairs & (0x33 * ONES)) + (pairs >> 2 & (0x33 * ONES));
            bytes += (nibbles + (nibbles >> 4)) & (0x0f * ONES);
        }
        let halves = (bytes & 0x00ff_00ff_00ff_00ff) + (bytes >> 8 & 0x00ff_00ff_00ff_00ff);
        (halves.wrapping_mul(0x0001_0001_0001_0001) >> 48) as u32
    }

    #[inline(always)]
    pub(super) fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub(super) fn is_within(self, other: Self) -> bool {
        (self & !other).is_empty()
    }

    pub(super) fn members(self) -> impl Iterator<Item = usize> {
        (0..64 * WORDS).filter(move |index| self.0[index / 64] >> (index % 64) & 1 == 1)
    }
}

impl<const WORDS: usize> BitAnd for Mask<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl<const WORDS: usize> BitXor for Mask<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] ^ other.0[word]))
    }
}

impl<const WORDS: usize> Not for Mask<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self([u64::MAX; WORDS])
    }
}

/// The first cases of a decision list.
pub(super) struct Prefix<Case, const WORDS: usize> {
    pub cases: Vec<Case>,
    pub cost: usize,
    /// The positions that no case has taken yet.
    pub open: Mask<WORDS>,
}

/// The `beam` prefixes that the fewest others beat in both cost and open positions.
///
/// `seen` has the open sets of the prefixes kept so far, and none of them is kept again.
pub(super) fn front<Case, const WORDS: usize>(
    mut prefixes: Vec<Prefix<Case, WORDS>>,
    beam: usize,
    seen: &mut FxHashSet<Mask<WORDS>>,
) -> Vec<Prefix<Case, WORDS>> {
    prefixes.sort_by_cached_key(|prefix| (prefix.cost, prefix.open.count()));
    let mut distinct = FxHashSet::default();
    prefixes.retain(|prefix| !seen.contains(&prefix.open) && distinct.insert(prefix.open));
    // How many of the prefixes so far leave each number of positions open.
    let mut earlier = vec![0; 64 * WORDS + 1];
    let mut ranked = Vec::new();
    for prefix in prefixes {
        let count = prefix.open.count() as usize;
        ranked.push((earlier[..=count].iter().sum::<u32>(), prefix));
        earlier[count] += 1;
    }
    ranked.sort_by_key(|&(rank, _)| rank);
    let kept: Vec<_> = ranked
        .into_iter()
        .take(beam)
        .map(|(_, prefix)| prefix)
        .collect();
    seen.extend(kept.iter().map(|prefix| prefix.open));
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mask_counts_its_members() {
        let mut random = fastrand::Rng::with_seed(0);
        let masks = (0..200).map(|shift| Mask([(); 8].map(|()| random.u64(..) >> (shift % 64))));
        for mask in masks.chain([Mask([0; 8])]).flat_map(|mask| [mask, !mask]) {
            assert_eq!(mask.count() as usize, mask.members().count());
        }
    }
}

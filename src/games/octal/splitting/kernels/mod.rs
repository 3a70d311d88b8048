//! The inner loops of splitting games, for each level of vector support.
//!
//! The loops in this file are written once and compiled for every level. The kernels `mark`, `sift` and `cover` have
//! their data and their portable twin in a file each, and their versions in vector instructions in `x86`.

mod covering;
mod marking;
mod sifting;
#[cfg(test)]
mod tests;
#[cfg(target_arch = "x86_64")]
mod x86;

use crate::base::{Vectors, kernel};
pub(super) use covering::{LANES, Lanes, Witnesses, lanes_at};
pub(super) use marking::{BLOCK, GROUP, Marks, Move, NO_INDEX, Nibbles};
pub(super) use sifting::{PAGE, Page, Planes, SIFTED, plane_bytes};

kernel! {
    /// Whether some split has the value `target`. The splits pair `small` with `large` read backwards.
    pub(super) fn has_split(small: &[u16], large: &[u16], target: u16) -> bool {
        const CHUNK: usize = 256;
        let (small_chunks, small_rest) = small.as_chunks::<CHUNK>();
        let (large_rest, large_chunks) = large.as_rchunks::<CHUNK>();
        for (small, large) in small_chunks.iter().zip(large_chunks.iter().rev()) {
            if has_pair(small, large, target) {
                return true;
            }
        }
        has_pair(small_rest, large_rest, target)
    }
}

/// The same for one chunk. A minimum with no early exit lets the loop be vectorised.
#[inline(always)]
fn has_pair(small: &[u16], large: &[u16], target: u16) -> bool {
    let mut least = u16::MAX;
    for (small, large) in small.iter().zip(large.iter().rev()) {
        least = least.min(small ^ large ^ target);
    }
    least == 0
}

/// A flag for each value.
pub(super) type Flags = [u8; 1 << 16];

kernel! {
    /// Flags the value of each split. The splits pair `small` with `large` read backwards.
    pub(super) fn flag_splits(small: &[u16], large: &[u16], flags: &mut Flags) -> () {
        let (small_fours, small_rest) = small.as_chunks::<4>();
        let (large_rest, large_fours) = large.as_rchunks::<4>();
        for (small, large) in small_fours.iter().zip(large_fours.iter().rev()) {
            for lane in 0..4 {
                flags[usize::from(small[lane] ^ large[3 - lane])] = 1;
            }
        }
        for (small, large) in small_rest.iter().zip(large_rest.iter().rev()) {
            flags[usize::from(small ^ large)] = 1;
        }
    }
}

/// Calls the version of a kernel that is written for the level, or else evaluates `$portable`.
macro_rules! dispatch {
    ($level:expr, $kernel:ident $args:tt, $portable:expr) => {
        match $level {
            // SAFETY: each level is claimed only on a processor that has its features.
            #[cfg(target_arch = "x86_64")]
            Vectors::Avx512 => unsafe { x86::avx512::$kernel $args },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Vectors::Avx2 => unsafe { x86::avx2::$kernel $args },
            _ => $portable,
        }
    };
}

/// Adds to `marks` the indices that `moves` reach from the block at `start`, as far as they lie in the first `groups`.
pub(super) fn mark(
    level: Vectors,
    heaps: &Nibbles,
    start: usize,
    moves: &[Move],
    groups: usize,
    marks: &mut [Marks],
) {
    dispatch!(
        level,
        mark(heaps, start, moves, groups, marks),
        marking::portable(heaps, start, moves, groups, marks)
    )
}

/// Removes the xor of each pair of values from `set`, which is page number `page`.
///
/// `hits` is scratch space with a bit for each pair, and has at most 64 words.
#[inline]
pub(super) fn sift(level: Vectors, pairs: [Planes; 2], set: &mut Page, page: u8, hits: &mut [u64]) {
    if bytemuck::cast::<_, [u64; PAGE / 64]>(*set)
        .iter()
        .fold(0, |any, word| any | word)
        == 0
    {
        return;
    }
    dispatch!(
        level,
        sift(pairs, set, page, hits),
        sifting::portable(pairs, set, page, hits.len())
    )
}

/// Clears each of `lanes` that is set in `bits` at the offset of some witness. It returns early once none is left.
#[inline]
pub(super) fn cover(level: Vectors, bits: &[u8], witnesses: &[Witnesses], lanes: Lanes) -> Lanes {
    dispatch!(
        level,
        cover(bits, witnesses, lanes),
        covering::portable(bits, witnesses, lanes)
    )
}

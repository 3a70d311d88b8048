//! The inner loops of splitting games. Each is written once and compiled for every level of vector support.

use crate::base::Vectors;

/// Defines a function that runs its body with the instructions of the level that is its first argument.
macro_rules! kernel {
    ($(#[$doc:meta])* fn $name:ident($($arg:ident: $type:ty),*) -> $result:ty $body:block) => {
        $(#[$doc])*
        #[inline]
        pub(super) fn $name(level: Vectors, $($arg: $type),*) -> $result {
            #[inline(always)]
            fn portable($($arg: $type),*) -> $result $body

            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
            fn avx2($($arg: $type),*) -> $result {
                portable($($arg),*)
            }

            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = "avx2,bmi1,bmi2,popcnt,avx512f,avx512bw")]
            fn avx512($($arg: $type),*) -> $result {
                portable($($arg),*)
            }

            match level {
                // SAFETY: this level is claimed only on a processor that has the features enabled above.
                #[cfg(target_arch = "x86_64")]
                Vectors::Avx2 => unsafe { avx2($($arg),*) },
                // SAFETY: as for the level before.
                #[cfg(target_arch = "x86_64")]
                Vectors::Avx512 => unsafe { avx512($($arg),*) },
                _ => portable($($arg),*),
            }
        }
    };
}

/// How many heaps are verified at once.
pub(super) const LANES: usize = 512;
/// One bit for each heap of a block.
pub(super) type Lanes = [u64; LANES / 64];
/// How many heaps have their options marked at once.
pub(super) const BATCH: usize = 8;
/// A flag for each value. The excess keeps the rows of a batch apart in the cache.
pub(super) type Flags = [u8; (1 << 16) + 576];

kernel! {
    /// Whether some value of `small` and its mirror image in `large`, of the same length, have the xor `target`.
    fn has_split(small: &[u16], large: &[u16], target: u16) -> bool {
        const CHUNK: usize = 256;
        let ((small_chunks, small_rest), (large_rest, large_chunks)) = (small.as_chunks::<CHUNK>(), large.as_rchunks::<CHUNK>());
        for (small, large) in small_chunks.iter().zip(large_chunks.iter().rev()) {
            if mirrors(small, large, target) {
                return true;
            }
        }
        mirrors(small_rest, large_rest, target)
    }
}

#[inline(always)]
fn mirrors(small: &[u16], large: &[u16], target: u16) -> bool {
    let mut least = u16::MAX;
    for (small, large) in small.iter().zip(large.iter().rev()) {
        least = least.min(small ^ large ^ target);
    }
    least == 0
}

kernel! {
    /// Flags the xor of each value of `small` and its mirror image in `large`.
    fn mark_splits(small: &[u16], large: &[u16], flags: &mut Flags) -> () {
        for (small, large) in small.iter().zip(large.iter().rev()) {
            flags[usize::from(small ^ large)] = 1;
        }
    }
}

kernel! {
    /// For the heaps that follow `cells`, flags the option that each of `moves` gives: how far back its larger heap
    /// lies, which is at least `BATCH`, and the value of its other heap.
    fn mark_batch(cells: &[u16], moves: &[(usize, u16)], flags: &mut [Flags; BATCH]) -> () {
        for &(back, other) in moves {
            let large = cells[cells.len() - back..][..BATCH].as_chunks::<4>().0;
            for (large, flags) in large.iter().zip(flags.as_chunks_mut::<4>().0) {
                // One load and one xor serve four heaps.
                let packed = large.iter().rfold(0, |packed, &value| packed << 16 | u64::from(value));
                let sums = packed ^ (u64::from(other) * 0x0001_0001_0001_0001);
                for (lane, flags) in flags.iter_mut().enumerate() {
                    flags[usize::from((sums >> (16 * lane)) as u16)] = 1;
                }
            }
        }
    }
}

/// The `LANES` bits from bit `start`.
#[inline(always)]
pub(super) fn lanes_at(bits: &[u64], start: usize) -> Lanes {
    let (words, shift) = (&bits[start / 64..][..LANES / 64 + 1], start % 64);
    let mut lanes = Lanes::default();
    for (word, lane) in lanes.iter_mut().enumerate() {
        *lane = words[word] >> shift | words[word + 1] << 1 << (63 - shift);
    }
    lanes
}

kernel! {
    /// Clears the lanes that are set in `bits` from `base` plus any of `starts`, until none is left.
    fn clear_lanes(bits: &[u64], base: usize, starts: &[u32], lanes: Lanes) -> Lanes {
        let mut lanes = lanes;
        for starts in starts.chunks(16) {
            for &start in starts {
                let found = lanes_at(bits, base + start as usize);
                for word in 0..LANES / 64 {
                    lanes[word] &= !found[word];
                }
            }
            if lanes.iter().fold(0, |any, word| any | word) == 0 {
                break;
            }
        }
        lanes
    }
}

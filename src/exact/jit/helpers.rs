//! Functions that compiled code calls.

use super::rays::Rays;
use super::word;
use crate::base::primes;
use crate::engine::Cell;
use crate::ir::{Binary, Unary};

/// What an arithmetic helper returns when the interpreter must decide.
pub(super) const NO_RESULT: i64 = i64::MIN;

pub(super) type Arithmetic = extern "C" fn(i64, i64) -> i64;
pub(super) type Marker = unsafe extern "C" fn(*const u64, u64) -> u64;

/// The helper for an operator that has no instruction of its own.
pub(super) fn arithmetic(op: Binary) -> Option<Arithmetic> {
    macro_rules! helpers {
        ($($op:ident),*) => {
            match op {
                $(Binary::$op => {
                    extern "C" fn helper(left: i64, right: i64) -> i64 {
                        Binary::$op.on_words(left, right).unwrap_or(NO_RESULT)
                    }
                    Some(helper as Arithmetic)
                })*
                _ => None,
            }
        };
    }
    helpers!(Power, ShiftLeft, Gcd, NimMul, Iroot)
}

pub(super) extern "C" fn isqrt(value: i64, _: i64) -> i64 {
    Unary::Isqrt.on_word(value).unwrap_or(NO_RESULT)
}

pub(super) extern "C" fn is_prime(value: i64, _: i64) -> i64 {
    (value > 0 && primes::is_prime_word(value as u64)).into()
}

/// The function that marks options of `lanes` components each, if there is one for so many.
pub(super) fn marker(wide: bool, lanes: usize) -> Option<Marker> {
    let markers: [[Marker; 3]; 2] = [
        [mark_ray::<u16>, mark::<u16, 2>, mark::<u16, 3>],
        [mark_ray::<u32>, mark::<u32, 2>, mark::<u32, 3>],
    ];
    markers[usize::from(wide)]
        .get(lanes.checked_sub(1)?)
        .copied()
}

/// As [`mark`] for options of one component, which lie on a ray.
///
/// # Safety
///
/// As for [`mark`].
unsafe extern "C" fn mark_ray<C: Cell>(words: *const u64, count: u64) -> u64 {
    // SAFETY: the caller passes the whole array of words, and nothing else uses the rays while its code runs.
    unsafe {
        let rays = &mut *std::ptr::with_exposed_provenance_mut::<Rays>(
            words.add(word::RAYS).read() as usize,
        );
        let first = std::ptr::with_exposed_provenance::<C>(words.add(word::LANES).read() as usize);
        let stride = words.add(word::LANES + 1).read() as isize;
        let lowest = first.byte_offset(stride.min(0) * (count as isize - 1));
        if rays.gather(lowest, stride.unsigned_abs(), count as usize) {
            return count;
        }
        mark::<C, 1>(words, count)
    }
}

/// Marks the values of up to `count` options whose components lie evenly spaced in their grids, and returns how many
/// it did. It stops short of any unknown cell. With no bounds to check, it keeps up with a loop written by hand.
///
/// # Safety
///
/// `words` is laid out as [`word`] says, and each lane's first `count` cells lie in a grid of cells `C`.
unsafe extern "C" fn mark<C: Cell, const LANES: usize>(words: *const u64, count: u64) -> u64 {
    const GROUP: usize = 4;
    // SAFETY: the caller passes the whole array of words.
    let words = unsafe { std::slice::from_raw_parts(words, word::GRIDS) };
    let seen = std::ptr::with_exposed_provenance_mut::<u8>(words[word::SEEN] as usize);
    let stamp = words[word::STAMP] as u8;
    let mut cells: [*const C; LANES] = std::array::from_fn(|lane| {
        std::ptr::with_exposed_provenance(words[word::LANES + 2 * lane] as usize)
    });
    let strides: [isize; LANES] =
        std::array::from_fn(|lane| words[word::LANES + 2 * lane + 1] as isize);
    let known = C::MAX as usize / 2 + 1;
    for group in 0..count / GROUP as u64 {
        let mut sums = [0; GROUP];
        let mut all = known;
        for (cell, stride) in cells.iter_mut().zip(strides) {
            for (step, sum) in sums.iter_mut().enumerate() {
                // SAFETY: this is one of the lane's first `count` cells.
                let value = unsafe { cell.byte_offset(stride * step as isize).read() }.index();
                *sum ^= value;
                all &= value;
            }
            *cell = cell.wrapping_byte_offset(stride * GROUP as isize);
        }
        if all == 0 {
            return group * GROUP as u64;
        }
        for sum in sums {
            // SAFETY: without the bit that marks a cell as known, a xor of stored values is below the bound.
            unsafe { seen.add(sum - LANES % 2 * known).write(stamp) };
        }
    }
    count - count % GROUP as u64
}

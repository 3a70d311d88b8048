//! Industrial Nim (Codeforces 15C): the `count` heaps `first`, `first + 1`, ... taken together.
//!
//! Each function takes a constant number of big-integer operations, and neither argument may be negative.

use crate::base::Int;
use crate::nimber::Nimber;

/// The xor of the heaps.
pub(crate) fn value(first: &Int, count: &Int) -> Nimber {
    Nimber(first.xor_below() ^ (first + count).xor_below())
}

/// [`value`] in a machine word, for arguments below 2^63.
#[inline]
pub(crate) fn word_value(first: u64, count: u64) -> u64 {
    // The cases of `Int::xor_below`, with no branch to mispredict.
    let below = |end: u64| ((end & 1).wrapping_neg() & end.wrapping_sub(1)) ^ (end >> 1 & 1);
    below(first) ^ below(first + count)
}

/// The least heap in which `bit` is set.
pub(crate) fn heap_with_bit(first: &Int, count: &Int, bit: u64) -> Option<Int> {
    let end = first + count;
    if bit >= end.bit_length() {
        return None;
    }
    let heap = if first.bit(bit) {
        first.clone()
    } else {
        (first.shift_right(bit) + 1) * Int::power_of_two(bit)
    };
    (heap < end).then_some(heap)
}

/// How many heaps have `bit` set.
pub(crate) fn count_with_bit(first: &Int, count: &Int, bit: u64) -> Int {
    with_bit_below(&(first + count), bit) - with_bit_below(first, bit)
}

/// How many of `0..end` have `bit` set: half of each whole period, and what the last one has of its upper half.
fn with_bit_below(end: &Int, bit: u64) -> Int {
    if bit >= end.bit_length() {
        return Int::ZERO;
    }
    let half = Int::power_of_two(bit);
    let partial = if end.bit(bit) {
        end & (&half - 1)
    } else {
        Int::ZERO
    };
    end.shift_right(bit + 1) * half + partial
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn closed_forms_agree_with_a_loop_over_the_heaps() {
        let bases = [
            Int::ZERO,
            Int::power_of_two(63) - 20,
            Int::power_of_two(64) - 20,
            Int::power_of_two(130) - 20,
        ];
        for first in bases
            .iter()
            .flat_map(|base| (0..24).map(move |offset| base + offset))
        {
            for length in 0..24 {
                let count = Int::from(length);
                let heaps = (0..length).map(|index: i64| &first + index);
                let xor = heaps.clone().fold(Int::ZERO, |xor, heap| xor ^ heap);
                assert_eq!(value(&first, &count).0, xor);
                if let Some(word) = first.to_i64() {
                    assert_eq!(Int::from(word_value(word as u64, length as u64)), xor);
                }
                for bit in [0, 1, 2, 3, 4, 5, 62, 63, 64, 129, 130, u64::MAX] {
                    let holders: Vec<Int> = heaps.clone().filter(|heap| heap.bit(bit)).collect();
                    assert_eq!(heap_with_bit(&first, &count, bit).as_ref(), holders.first());
                    assert_eq!(
                        count_with_bit(&first, &count, bit),
                        Int::from(holders.len())
                    );
                }
            }
        }
    }
}

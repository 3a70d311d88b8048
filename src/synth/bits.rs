//! Words whose bits say which examples are in a set.

/// A bit for each of at most 64 truths, the first lowest.
#[inline(always)]
pub(super) fn word_of(truths: impl Iterator<Item = bool>) -> u64 {
    // A byte for each truth lets the compiler use vectors, and a product gathers eight of them into bits.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut bytes = [[0; 8]; 8];
    for (byte, holds) in bytes.as_flattened_mut().iter_mut().zip(truths) {
        *byte = u8::from(holds);
    }
    let mut word = 0;
    for (place, eight) in bytes.into_iter().enumerate() {
        word |= u64::from_le_bytes(eight).wrapping_mul(GATHER) >> 56 << (8 * place);
    }
    word
}

/// The number of ones in at most 31 words. They share the last steps, since the portable target has no instruction for it.
#[inline(always)]
pub(super) fn count(words: impl Iterator<Item = u64>) -> u32 {
    const ONES: u64 = u64::MAX / 255;
    let mut bytes = 0;
    for word in words {
        let pairs = word - (word >> 1 & (0x55 * ONES));
        let nibbles = (pairs & (0x33 * ONES)) + (pairs >> 2 & (0x33 * ONES));
        bytes += (nibbles + (nibbles >> 4)) & (0x0f * ONES);
    }
    let halves = (bytes & 0x00ff_00ff_00ff_00ff) + (bytes >> 8 & 0x00ff_00ff_00ff_00ff);
    (halves.wrapping_mul(0x0001_0001_0001_0001) >> 48) as u32
}

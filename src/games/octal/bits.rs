//! Conversions between words of bits, bytes of flags and lists of indices.

/// Packs eight flags, each 0 or 1, into a byte. The product moves the low bit of each byte into the top byte.
#[inline(always)]
pub(super) fn packed(flags: [u8; 8]) -> u8 {
    (u64::from_le_bytes(flags).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}

/// The indices of a word's set bits, ascending.
#[inline(always)]
pub(super) fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}

//! The parsing kernel for processors with AVX2.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::kernel::{BLOCK, Field, Kernel, join};
use crate::base::Vectors;

/// Proof that the processor has AVX2, BMI1, BMI2 and POPCNT.
#[derive(Clone, Copy)]
pub(super) struct Avx2(());

impl Avx2 {
    pub(super) fn new(level: Vectors) -> Option<Self> {
        (level >= Vectors::Avx2).then_some(Self(()))
    }
}

impl Kernel for Avx2 {
    #[inline(always)]
    fn enter<T>(self, work: impl FnOnce() -> T) -> T {
        // SAFETY: `self` proves that the processor has these instructions.
        unsafe { enter(work) }
    }

    #[inline(always)]
    fn digits_and_spaces(self, block: &[u8; BLOCK]) -> [u64; 2] {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { digits_and_spaces(cast(*block)) }
    }

    #[inline(always)]
    fn coins_and_tails(self, block: &[u8; BLOCK]) -> [u64; 2] {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { coins_and_tails(cast(*block)) }
    }

    #[inline(always)]
    fn pair(self, fields: [Field; 2]) -> Option<[u64; 2]> {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { pair(fields) }
    }
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn enter<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[inline]
#[target_feature(enable = "avx2")]
fn mask([low, high]: [__m256i; 2]) -> u64 {
    u64::from(_mm256_movemask_epi8(low) as u32) | u64::from(_mm256_movemask_epi8(high) as u32) << 32
}

/// Marks the bytes in `low..=high`, by moving the range to the bottom of the signed bytes.
#[inline]
#[target_feature(enable = "avx2")]
fn within(bytes: __m256i, low: u8, high: u8) -> __m256i {
    let moved = _mm256_add_epi8(bytes, _mm256_set1_epi8((0x80 - low) as i8));
    _mm256_cmpgt_epi8(_mm256_set1_epi8((0x81 + high - low) as i8), moved)
}

#[inline]
#[target_feature(enable = "avx2")]
fn digits_and_spaces([low, high]: [__m256i; 2]) -> [u64; 2] {
    // Each kind of white space has its own low nibble, so it is the byte that looks itself up.
    let table = _mm256_broadcastsi128_si256(cast(*b" \0\0\0\0\0\0\0\0\t\n\x0b\x0c\r\0\0"));
    let spaces = |bytes| _mm256_cmpeq_epi8(_mm256_shuffle_epi8(table, bytes), bytes);
    [
        mask([within(low, b'0', b'9'), within(high, b'0', b'9')]),
        mask([spaces(low), spaces(high)]),
    ]
}

#[inline]
#[target_feature(enable = "avx2")]
fn coins_and_tails([low, high]: [__m256i; 2]) -> [u64; 2] {
    let shows = |bytes, side: u8| {
        _mm256_cmpeq_epi8(
            _mm256_or_si256(bytes, _mm256_set1_epi8(0x20)),
            _mm256_set1_epi8(side as i8),
        )
    };
    let tails = mask([shows(low, b't'), shows(high, b't')]);
    [mask([shows(low, b'h'), shows(high, b'h')]) | tails, tails]
}

/// The values of the field's groups of four digits. Spaces lie below `0`, so the subtraction leaves nothing of them.
#[inline]
#[target_feature(enable = "avx2")]
fn fours(field: Field) -> Option<__m256i> {
    let digits = _mm256_subs_epu8(cast(*field.window), _mm256_set1_epi8(b'0' as i8));
    let twos = _mm256_maddubs_epi16(
        _mm256_and_si256(digits, cast(*field.mask()?)),
        _mm256_set1_epi16(1 << 8 | 10),
    );
    Some(_mm256_madd_epi16(twos, _mm256_set1_epi32(1 << 16 | 100)))
}

#[inline]
#[target_feature(enable = "avx2")]
fn pair([first, second]: [Field; 2]) -> Option<[u64; 2]> {
    let fours = _mm256_packus_epi32(fours(first)?, fours(second)?);
    let eights = _mm256_madd_epi16(fours, _mm256_set1_epi32(1 << 16 | 10_000));
    let upper_eights = _mm256_mul_epu32(eights, _mm256_set1_epi64x(100_000_000));
    // Packing works within halves, so both numbers' upper 16 digits come first.
    let [high, low]: [__m128i; 2] = cast(_mm256_add_epi64(
        upper_eights,
        _mm256_srli_epi64::<32>(eights),
    ));
    if _mm_testz_si128(high, high) == 1 {
        return Some(cast(low));
    }
    let [high, low]: [[u64; 2]; 2] = cast([high, low]);
    Some([join(high[0], low[0])?, join(high[1], low[1])?])
}

//! The kernels in AVX-512, with its byte instructions (BW and VBMI).

use std::arch::x86_64::*;

use bytemuck::cast;

use super::super::covering::{Lanes, Witnesses};
use super::super::marking::{Marks, Move, Nibbles, add_plane};
use super::super::sifting::{Page, Planes, SIFTED, strike};
use super::{powers_from, window};

/// The truth table of `a | b & c`.
const OR_AND: i32 = 0xf8;
/// How many groups have their marks in registers at once.
const PASS: usize = 8;

#[inline(always)]
fn load(bytes: &[u8], start: usize) -> __m512i {
    cast(window::<64>(bytes, start))
}

#[inline(always)]
fn table(entries: u128) -> __m512i {
    cast([entries; 4])
}

#[target_feature(enable = "bmi1,bmi2,avx512f,avx512bw,avx512vl,avx512vbmi")]
pub(crate) fn mark(
    heaps: &Nibbles,
    start: usize,
    moves: &[Move],
    groups: usize,
    marks: &mut [Marks],
) {
    for first in (0..groups).step_by(PASS) {
        match groups - first {
            1 => pass::<1>(heaps, start, moves, first, marks),
            2 => pass::<2>(heaps, start, moves, first, marks),
            3 => pass::<3>(heaps, start, moves, first, marks),
            4 => pass::<4>(heaps, start, moves, first, marks),
            5 => pass::<5>(heaps, start, moves, first, marks),
            6 => pass::<6>(heaps, start, moves, first, marks),
            7 => pass::<7>(heaps, start, moves, first, marks),
            _ => pass::<PASS>(heaps, start, moves, first, marks),
        }
    }
}

#[target_feature(enable = "bmi1,bmi2,avx512f,avx512bw,avx512vl,avx512vbmi")]
fn pass<const GROUPS: usize>(
    heaps: &Nibbles,
    start: usize,
    moves: &[Move],
    first: usize,
    marks: &mut [Marks],
) {
    let mut planes = [[_mm512_setzero_si512(); 2]; GROUPS];
    let lows = &heaps.low[..];
    let highs = &heaps.high[..lows.len()];
    for step in moves {
        let low = _mm512_xor_si512(
            load(lows, start - step.back),
            _mm512_set1_epi32(step.low as i32),
        );
        let high = _mm512_xor_si512(
            load(highs, start - step.back),
            _mm512_set1_epi32(step.high as i32),
        );
        // A shuffle gives zero where the top bit is set, as the addition makes it beyond the table.
        let high = _mm512_adds_epu8(
            _mm512_xor_si512(high, _mm512_set1_epi8(first as i8)),
            _mm512_set1_epi8(0x70),
        );
        let lower = _mm512_shuffle_epi8(table(powers_from(0)), low);
        let upper = _mm512_shuffle_epi8(table(powers_from(8)), low);
        for (group, planes) in planes.iter_mut().enumerate() {
            let inside = _mm512_shuffle_epi8(table(0xff << (8 * group)), high);
            planes[0] = _mm512_ternarylogic_epi32::<OR_AND>(planes[0], lower, inside);
            planes[1] = _mm512_ternarylogic_epi32::<OR_AND>(planes[1], upper, inside);
        }
    }
    for (plane, &bytes) in planes.as_flattened().iter().enumerate() {
        add_plane(marks, 2 * first + plane, &cast(bytes));
    }
}

#[target_feature(enable = "bmi1,bmi2,avx512f,avx512bw,avx512vl,avx512vbmi")]
pub(crate) fn sift([left, right]: [Planes; 2], set: &mut Page, page: u8, hits: &mut [u64]) {
    let halves = [load(set, 0), load(set, 64)];
    let [left_places, left_bits] = left.chunks::<SIFTED>(hits.len());
    let [right_places, right_bits] = right.chunks::<SIFTED>(hits.len());
    for word in 0..hits.len() {
        let place = _mm512_xor_si512(cast(left_places[word]), cast(right_places[word]));
        let bit = _mm512_xor_si512(cast(left_bits[word]), cast(right_bits[word]));
        let bit = _mm512_adds_epu8(
            _mm512_xor_si512(bit, _mm512_set1_epi8((page << 3) as i8)),
            _mm512_set1_epi8(0x70),
        );
        let byte = _mm512_permutex2var_epi8(halves[0], place, halves[1]);
        hits[word] = _mm512_test_epi8_mask(byte, _mm512_shuffle_epi8(table(powers_from(0)), bit));
    }
    strike([left, right], set, hits);
}

#[target_feature(enable = "bmi1,bmi2,avx512f,avx512bw,avx512vl,avx512vbmi")]
pub(crate) fn cover(bits: &[u8], witnesses: &[Witnesses], lanes: Lanes) -> Lanes {
    let mut lanes: __m512i = cast(lanes);
    for Witnesses { bytes, shift } in witnesses {
        let mut found = _mm512_setzero_si512();
        for &byte in bytes {
            found = _mm512_or_si512(found, load(bits, byte as usize));
        }
        let next = _mm512_alignr_epi64::<1>(_mm512_setzero_si512(), found);
        let low = _mm512_srl_epi64(found, _mm_cvtsi32_si128(*shift as i32));
        let high = _mm512_sll_epi64(next, _mm_cvtsi32_si128(64 - *shift as i32));
        lanes = _mm512_andnot_si512(_mm512_or_si512(low, high), lanes);
        if _mm512_test_epi64_mask(lanes, lanes) == 0 {
            break;
        }
    }
    cast(lanes)
}

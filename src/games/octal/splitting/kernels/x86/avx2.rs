//! The kernels in AVX2.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::super::covering::{Lanes, Witnesses};
use super::super::marking::{Marks, Move, Nibbles, add_plane};
use super::super::sifting::{Page, Planes, strike};
use super::{powers_from, window};

const WIDTH: usize = 32;
/// How many groups have their marks in registers at once.
const PASS: usize = 4;

#[inline(always)]
fn load(bytes: &[u8], start: usize) -> __m256i {
    cast(window::<WIDTH>(bytes, start))
}

#[inline(always)]
fn table(entries: u128) -> __m256i {
    cast([entries; 2])
}

#[target_feature(enable = "avx2,bmi1,bmi2")]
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
            _ => pass::<PASS>(heaps, start, moves, first, marks),
        }
    }
}

#[target_feature(enable = "avx2,bmi1,bmi2")]
fn pass<const GROUPS: usize>(
    heaps: &Nibbles,
    start: usize,
    moves: &[Move],
    first: usize,
    marks: &mut [Marks],
) {
    let left = half_pass::<GROUPS>(heaps, start, moves, first);
    let right = half_pass::<GROUPS>(heaps, start + WIDTH, moves, first);
    for (plane, (&left, &right)) in left
        .as_flattened()
        .iter()
        .zip(right.as_flattened())
        .enumerate()
    {
        add_plane(marks, 2 * first + plane, &cast([left, right]));
    }
}

#[target_feature(enable = "avx2,bmi1,bmi2")]
fn half_pass<const GROUPS: usize>(
    heaps: &Nibbles,
    start: usize,
    moves: &[Move],
    first: usize,
) -> [[__m256i; 2]; GROUPS] {
    let mut planes = [[_mm256_setzero_si256(); 2]; GROUPS];
    let lows = &heaps.low[..];
    let highs = &heaps.high[..lows.len()];
    for step in moves {
        let low = _mm256_xor_si256(
            load(lows, start - step.back),
            _mm256_set1_epi32(step.low as i32),
        );
        let high = _mm256_xor_si256(
            load(highs, start - step.back),
            _mm256_set1_epi32(step.high as i32),
        );
        let lower = _mm256_shuffle_epi8(table(powers_from(0)), low);
        let upper = _mm256_shuffle_epi8(table(powers_from(8)), low);
        for (group, planes) in planes.iter_mut().enumerate() {
            let inside = _mm256_cmpeq_epi8(high, _mm256_set1_epi8((first + group) as i8));
            planes[0] = _mm256_or_si256(planes[0], _mm256_and_si256(lower, inside));
            planes[1] = _mm256_or_si256(planes[1], _mm256_and_si256(upper, inside));
        }
    }
    planes
}

#[target_feature(enable = "avx2,bmi1,bmi2")]
pub(crate) fn sift(pairs: [Planes; 2], set: &mut Page, page: u8, hits: &mut [u64]) {
    let rows: [u128; 8] = cast(*set);
    match rows.iter().rposition(|&row| row != 0) {
        None | Some(0..2) => sift_rows::<2>(pairs, &rows, page, hits),
        Some(2..4) => sift_rows::<4>(pairs, &rows, page, hits),
        Some(4..6) => sift_rows::<6>(pairs, &rows, page, hits),
        Some(_) => sift_rows::<8>(pairs, &rows, page, hits),
    }
    strike(pairs, set, hits);
}

/// A shuffle looks up one row of 16 bytes, and gives zero where the top bit of the place is set. Each table is made to
/// answer for its own row and all before it, and holds the difference from the next, so the answers add up by xor.
#[target_feature(enable = "avx2,bmi1,bmi2")]
fn sift_rows<const ROWS: usize>(
    [left, right]: [Planes; 2],
    rows: &[u128; 8],
    page: u8,
    hits: &mut [u64],
) {
    let tables: [_; ROWS] =
        std::array::from_fn(|row| table(rows[row] ^ rows.get(row + 1).unwrap_or(&0)));
    let halves: &mut [u32] = bytemuck::cast_slice_mut(hits);
    let [left_places, left_bits] = left.chunks::<WIDTH>(halves.len());
    let [right_places, right_bits] = right.chunks::<WIDTH>(halves.len());
    for half in 0..halves.len() {
        let place = _mm256_xor_si256(cast(left_places[half]), cast(right_places[half]));
        let bit = _mm256_xor_si256(cast(left_bits[half]), cast(right_bits[half]));
        let bit = _mm256_adds_epu8(
            _mm256_xor_si256(bit, _mm256_set1_epi8((page << 3) as i8)),
            _mm256_set1_epi8(0x70),
        );
        let mut byte = _mm256_setzero_si256();
        for (row, &table) in tables.iter().enumerate() {
            let place = _mm256_add_epi8(place, _mm256_set1_epi8(0x70 - 16 * row as i8));
            byte = _mm256_xor_si256(byte, _mm256_shuffle_epi8(table, place));
        }
        let found = _mm256_and_si256(byte, _mm256_shuffle_epi8(table(powers_from(0)), bit));
        halves[half] =
            !_mm256_movemask_epi8(_mm256_cmpeq_epi8(found, _mm256_setzero_si256())) as u32;
    }
}

#[target_feature(enable = "avx2,bmi1,bmi2")]
pub(crate) fn cover(bits: &[u8], witnesses: &[Witnesses], lanes: Lanes) -> Lanes {
    /// Moves each word down one place, and the lowest to the top.
    const ROTATE: i32 = 0b00_11_10_01;
    const TOP_WORD: i32 = 0b1100_0000;
    let zero = _mm256_setzero_si256();
    let mut lanes: [__m256i; 2] = cast(lanes);
    for Witnesses { bytes, shift } in witnesses {
        let mut found = [zero; 2];
        for &byte in bytes {
            let more: [__m256i; 2] = cast(window::<64>(bits, byte as usize));
            found = [
                _mm256_or_si256(found[0], more[0]),
                _mm256_or_si256(found[1], more[1]),
            ];
        }
        let rotated = [
            _mm256_permute4x64_epi64::<ROTATE>(found[0]),
            _mm256_permute4x64_epi64::<ROTATE>(found[1]),
            zero,
        ];
        for half in 0..2 {
            let next = _mm256_blend_epi32::<TOP_WORD>(rotated[half], rotated[half + 1]);
            let low = _mm256_srl_epi64(found[half], _mm_cvtsi32_si128(*shift as i32));
            let high = _mm256_sll_epi64(next, _mm_cvtsi32_si128(64 - *shift as i32));
            lanes[half] = _mm256_andnot_si256(_mm256_or_si256(low, high), lanes[half]);
        }
        let open = _mm256_or_si256(lanes[0], lanes[1]);
        if _mm256_testz_si256(open, open) == 1 {
            break;
        }
    }
    cast(lanes)
}

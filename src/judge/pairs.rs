//! Reads inputs that are a count and then pairs of numbers. Plain pairs are parsed in batches by the kernel, and any
//! other pair by the scanner.

use super::kernel::{BLOCK, Field, Kernel, WINDOW};
use super::scanner::Scanner;
use crate::base::{Int, Result};

/// The most pairs that the fast path reads at once.
const BATCH: usize = 128;
/// The ends of numbers are taken from a block in groups of this many, even if it has fewer. That avoids a branch which
/// would be hard to predict.
const ENDS_AT_ONCE: usize = 4;

/// What a format does with its pairs.
pub(super) trait Pairs {
    /// What errors call one pair, several, and the two numbers.
    const NOUN: &str;
    const PLURAL: &str;
    const PARTS: [&str; 2];

    /// Takes the next pairs, which fit in words.
    fn words(&mut self, pairs: &[[u64; 2]]) -> Result<()>;

    /// Takes the next pair.
    fn any(&mut self, pair: [Int; 2]) -> Result<()>;
}

/// Reads the whole input into `sink`.
pub(super) fn read<K: Kernel, P: Pairs>(scanner: &mut Scanner<K>, sink: &mut P) -> Result<()> {
    let count = scanner.count(P::NOUN, P::PLURAL)?;
    let mut batch = [[0; 2]; BATCH];
    let mut ends = [0; 2 * BATCH + BLOCK];
    let mut done = 0;
    while done < count.total {
        let wanted = (count.total - done).min(BATCH as u64) as usize;
        let found = scanner.kernel.enter(
            #[inline(always)]
            || {
                let found = clean_pairs(scanner, &mut batch[..wanted], &mut ends);
                sink.words(&batch[..found]).map(|()| found)
            },
        )?;
        done += found as u64;
        if found < wanted {
            scanner.expect_item(&count, done)?;
            done += 1;
            let mut part = |index: usize| {
                scanner.number(format_args!("{} of {} {done}", P::PARTS[index], P::NOUN))
            };
            sink.any([part(0)?, part(1)?])?;
        }
    }
    scanner.expect_end(&count)
}

/// Fills the start of `batch` with buffered pairs that fit in words and are parted by ASCII spaces, and counts them.
#[inline(always)]
fn clean_pairs<K: Kernel>(
    scanner: &mut Scanner<K>,
    batch: &mut [[u64; 2]],
    ends: &mut [usize],
) -> usize {
    let count = find_ends(scanner, 2 * batch.len(), ends);
    let Scanner { kernel, mut at, .. } = *scanner;
    let buffer = &*scanner.buffer;
    let mut found = 0;
    for (pair, &[middle, end]) in batch.iter_mut().zip(ends[..count].as_chunks().0) {
        let field = |start: usize, end: usize| Field {
            window: buffer[end - WINDOW..end]
                .try_into()
                .expect("the range is one window long"),
            length: end - start,
        };
        let Some(numbers) = kernel.pair([field(at, middle), field(middle, end)]) else {
            break;
        };
        *pair = numbers;
        at = end;
        found += 1;
    }
    scanner.at = at;
    found
}

/// Lists the places of the spaces that end numbers, until there are `wanted`, the buffer ends or a byte is neither a
/// digit nor a space. Returns how many were listed, which may be up to a block's worth more than `wanted`.
#[inline(always)]
fn find_ends<K: Kernel>(scanner: &Scanner<K>, wanted: usize, ends: &mut [usize]) -> usize {
    let mut at = scanner.at;
    let mut count = 0;
    let mut after_digit = 0;
    for block in scanner.buffer[at..scanner.end].as_chunks().0 {
        let [digits, spaces] = scanner.kernel.digits_and_spaces(block);
        if digits | spaces != u64::MAX {
            break;
        }
        count += list(spaces & (digits << 1 | after_digit), at, &mut ends[count..]);
        if count >= wanted {
            return count;
        }
        at += BLOCK;
        after_digit = digits >> 63;
    }
    let [digits, spaces] = scanner.kernel.digits_and_spaces(scanner.block(at));
    let clean = (1 << (scanner.end - at).min((digits | spaces).trailing_ones() as usize)) - 1;
    count
        + list(
            spaces & (digits << 1 | after_digit) & clean,
            at,
            &mut ends[count..],
        )
}

/// Writes the place of each set bit in the mask of the block at `at`, and returns how many there are. A few entries
/// after those may be overwritten.
#[inline(always)]
fn list(mut mask: u64, at: usize, places: &mut [usize]) -> usize {
    let count = mask.count_ones() as usize;
    for group in places[..BLOCK / 2].as_chunks_mut::<ENDS_AT_ONCE>().0 {
        for place in group {
            *place = at + mask.trailing_zeros() as usize;
            mask &= mask.wrapping_sub(1);
        }
        if mask == 0 {
            break;
        }
    }
    count
}

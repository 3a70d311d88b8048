//! Random inputs in the built-in contest formats, with a chosen share of lost positions.

use fastrand::Rng;

use super::Format;
use super::output::Output;
use crate::base::Result;
use crate::games::{block, quarry};

// The limits that the contests state.
const MAX_QUARRIES: u64 = 100_000;
const MAX_HEAP: u64 = 10_u64.pow(16);
const BOARDS: u64 = 50;
const MAX_SIDE: u64 = 100;
const MAX_PRODUCTS: u64 = 100_000;

/// The bound on the numbers of one input is one of these. Half of the inputs are as large as the contest allows.
const HEAP_BOUNDS: [u64; 6] = [10, 1000, 10_u64.pow(9), MAX_HEAP, MAX_HEAP, MAX_HEAP];
/// The share of tails on one board is one of these.
const DENSITIES: [f64; 4] = [0.06, 0.5, 0.5, 0.94];

pub(super) fn write(format: Format, seed: u64, lost_share: f64, output: &mut Output) -> Result<()> {
    let random = &mut Rng::with_seed(seed);
    match format {
        Format::Cf15c => write_pairs(&quarries(random, lost_share), output),
        Format::Zjoi2009 => write_boards(random, lost_share, output),
        Format::NimProduct => write_pairs(&factors(random), output),
    }
}

fn write_pairs(pairs: &[[u64; 2]], output: &mut Output) -> Result<()> {
    output.line([pairs.len() as u64])?;
    pairs.iter().try_for_each(|&pair| output.line(pair))
}

fn quarries(random: &mut Rng, lost_share: f64) -> Vec<[u64; 2]> {
    let is_lost = random.f64() < lost_share;
    let bound = pick(random, &HEAP_BOUNDS);
    // A lost position has one more quarry: a single heap that cancels the rest.
    let drawn = (size(random, MAX_QUARRIES) - u64::from(is_lost)).max(1) as usize;
    let largest_total = if is_lost { MAX_HEAP } else { u64::MAX };
    let mut quarries = Vec::new();
    let mut total = 0;
    while quarries.len() < drawn {
        let pair = [(); 2].map(|()| {
            if random.u8(..8) == 0 {
                size(random, bound)
            } else {
                random.u64(1..=bound)
            }
        });
        let next = total ^ quarry::word_value(pair[0], pair[1]);
        // The last is drawn again until the total is not zero, and is small enough for one heap if it must be.
        if quarries.len() + 1 < drawn || (1..=largest_total).contains(&next) {
            quarries.push(pair);
            total = next;
        }
    }
    if is_lost {
        quarries.push([total, 1]);
    }
    random.shuffle(&mut quarries);
    quarries
}

fn write_boards(random: &mut Rng, lost_share: f64, output: &mut Output) -> Result<()> {
    // It is rounded up or down at random, so that the mean is exact.
    let lost = (BOARDS as f64 * lost_share + random.f64()) as u64;
    let mut verdicts: Vec<bool> = (0..BOARDS).map(|index| index < lost).collect();
    random.shuffle(&mut verdicts);
    output.line([BOARDS])?;
    for is_lost in verdicts {
        let sides = [size(random, MAX_SIDE), size(random, MAX_SIDE)];
        output.line(sides)?;
        let [rows, columns] = sides.map(|side| side as usize);
        for row in coins(random, rows, columns, is_lost).chunks(columns) {
            row.iter()
                .try_for_each(|&is_tails| output.write(if is_tails { b"T" } else { b"H" }))?;
            output.write(b"\n")?;
        }
    }
    Ok(())
}

/// Which coins show tails, row by row. Half of the won boards are one coin from lost, to catch a bit that is dropped.
fn coins(random: &mut Rng, rows: usize, columns: usize, is_lost: bool) -> Vec<bool> {
    let density = pick(random, &DENSITIES);
    let mut tails: Vec<bool> = (0..rows * columns)
        .map(|_| random.f64() < density)
        .collect();
    // A coin's value is a power of two, so turning one coin sets or clears one bit of the board's value.
    let mut by_bit = vec![Vec::new(); rows + columns];
    for coin in 0..tails.len() {
        by_bit[block::coin_bit([coin / columns + 1, coin % columns + 1])].push(coin);
    }
    by_bit.retain(|coins| !coins.is_empty());
    let chosen_bit = random.usize(..by_bit.len());
    let others_are_clear = is_lost || random.bool();
    for (bit, coins) in by_bit.iter().enumerate() {
        if others_are_clear || bit == chosen_bit {
            let is_set = coins
                .iter()
                .fold(false, |parity, &coin| parity ^ tails[coin]);
            tails[pick(random, coins)] ^= is_set != (bit == chosen_bit && !is_lost);
        }
    }
    tails
}

/// Pairs of words. Some are short, a power of two or all ones.
fn factors(random: &mut Rng) -> Vec<[u64; 2]> {
    let count = size(random, MAX_PRODUCTS);
    let mut factor = || match random.u8(..8) {
        0 => random.u64(..) >> random.u32(..u64::BITS),
        1 => 1 << random.u32(..u64::BITS),
        2 => u64::MAX >> random.u32(..u64::BITS),
        _ => random.u64(..),
    };
    (0..count).map(|_| [factor(), factor()]).collect()
}

fn pick<T: Copy>(random: &mut Rng, items: &[T]) -> T {
    items[random.usize(..items.len())]
}

/// A size from 1 to `limit`, which is often tiny or the limit itself.
fn size(random: &mut Rng, limit: u64) -> u64 {
    match random.u8(..4) {
        0 => random.u64(1..=4),
        1 => limit,
        _ => random.u64(1..=limit),
    }
}

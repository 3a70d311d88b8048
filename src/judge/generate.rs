//! Random contest inputs. Setters keep seeds in place of files, so no change here may alter what a seed gives.

use super::Format;
use super::output::Output;
use crate::base::Result;
use crate::games::{block, quarry};

const MAX_QUARRIES: u64 = 100_000;
const MAX_HEAP: u64 = 10_u64.pow(16);
const BOARDS: u64 = 50;
const MAX_SIDE: u64 = 100;
const MAX_PRODUCTS: u64 = 100_000;

pub(super) fn write(format: Format, seed: u64, lost_share: f64, output: &mut Output) -> Result<()> {
    let random = &mut Random(seed);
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

fn quarries(random: &mut Random, lost_share: f64) -> Vec<[u64; 2]> {
    let is_lost = random.portion(1, lost_share) == 1;
    let count = random.size(MAX_QUARRIES).max(1 + u64::from(is_lost));
    let limit = random.pick(&[10, 1000, 10_u64.pow(9), MAX_HEAP, MAX_HEAP, MAX_HEAP]);
    let (mut quarries, mut total) = (Vec::new(), 0);
    // The last random quarry must leave a total that is not zero and, for a lost position, that one heap can cancel.
    let (drawn, largest_total) = if is_lost { (count - 1, MAX_HEAP) } else { (count, u64::MAX) };
    while (quarries.len() as u64) < drawn {
        let pair = [(); 2].map(|()| if random.below(8) == 0 { random.size(limit) } else { 1 + random.below(limit) });
        let next = total ^ quarry::word_value(pair[0], pair[1]);
        if quarries.len() as u64 + 1 < drawn || (1..=largest_total).contains(&next) {
            quarries.push(pair);
            total = next;
        }
    }
    quarries.extend(is_lost.then_some([total, 1]));
    random.shuffle(&mut quarries);
    quarries
}

fn write_boards(random: &mut Random, lost_share: f64, output: &mut Output) -> Result<()> {
    let lost = random.portion(BOARDS, lost_share);
    let mut verdicts: Vec<bool> = (0..BOARDS).map(|index| index < lost).collect();
    random.shuffle(&mut verdicts);
    output.line([BOARDS])?;
    for is_lost in verdicts {
        let size = [random.size(MAX_SIDE), random.size(MAX_SIDE)];
        output.line(size)?;
        let [rows, columns] = size.map(|side| side as usize);
        for row in coins(random, rows, columns, is_lost).chunks(columns) {
            row.iter().try_for_each(|&is_tails| output.write(if is_tails { b"T" } else { b"H" }))?;
            output.write(b"\n")?;
        }
    }
    Ok(())
}

/// Which coins show tails, row by row. Half of the won boards are one coin from lost, to catch a bit that is dropped.
fn coins(random: &mut Random, rows: usize, columns: usize, is_lost: bool) -> Vec<bool> {
    let density = random.pick(&[1, 8, 8, 15]);
    let mut tails: Vec<bool> = (0..rows * columns).map(|_| random.below(16) < density).collect();
    let mut by_bit = vec![Vec::new(); rows + columns];
    (0..tails.len()).for_each(|coin| by_bit[block::coin_bit([coin / columns + 1, coin % columns + 1])].push(coin));
    by_bit.retain(|coins| !coins.is_empty());
    let (set_bit, others_are_clear) = (random.below(by_bit.len() as u64) as usize, is_lost || random.below(2) == 0);
    for (bit, coins) in by_bit.iter().enumerate().filter(|&(bit, _)| others_are_clear || bit == set_bit) {
        let is_set = coins.iter().fold(false, |parity, &coin| parity ^ tails[coin]);
        tails[random.pick(coins)] ^= is_set != (bit == set_bit && !is_lost);
    }
    tails
}

fn factors(random: &mut Random) -> Vec<[u64; 2]> {
    let count = random.size(MAX_PRODUCTS);
    let mut factor = || match random.below(8) {
        0 => random.word() >> random.below(64),
        1 => 1 << random.below(64),
        2 => u64::MAX >> random.below(64),
        _ => random.word(),
    };
    (0..count).map(|_| [factor(), factor()]).collect()
}

/// The SplitMix64 generator.
struct Random(u64);

impl Random {
    fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    fn below(&mut self, bound: u64) -> u64 {
        ((u128::from(self.word()) * u128::from(bound)) >> 64) as u64
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len() as u64) as usize]
    }

    /// A size from 1 to `limit`, which is often tiny or the limit itself.
    fn size(&mut self, limit: u64) -> u64 {
        match self.below(4) {
            0 => 1 + self.below(4),
            1 => limit,
            _ => 1 + self.below(limit),
        }
    }

    /// `share` of `count`, rounded up or down at random so that the mean is exact.
    fn portion(&mut self, count: u64, share: f64) -> u64 {
        const SCALE: u64 = 1 << 32;
        ((count as f64 * share * SCALE as f64).round() as u64 + self.below(SCALE)) / SCALE
    }

    fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|index| items.swap(index, self.below(index as u64 + 1) as usize));
    }
}

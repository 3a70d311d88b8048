//! The few positions of a table on which an enumeration works.

use std::collections::BTreeMap;

use super::Data;

/// Lists longer than this are drawn as if they had this length.
const LONGEST_APART: usize = 8;
/// The first examples, which are the smallest, are drawn less often than others, since they say less.
const TINY_SHARE: usize = 8;
const TINY_RARITY: u32 = 3;

/// Up to `count` indices: the lessons and `required` first, and then examples of every size, lost and won in turn.
pub(super) fn sample(data: &Data, count: usize, required: &[usize]) -> Vec<usize> {
    let latest = required.iter().rev().chain(data.lessons.iter().rev());
    let required: Vec<usize> = latest.copied().take(count * 3 / 4).collect();
    if data.has_lists() {
        by_length(data, count, required)
    } else {
        by_size(data, count, &required)
    }
}

/// The empty list is left out, since so many folds have no value there.
fn by_length(data: &Data, count: usize, mut chosen: Vec<usize>) -> Vec<usize> {
    let mut random = fastrand::Rng::with_seed(7);
    let mut order: Vec<(u32, usize)> = (0..data.len()).map(|row| (random.u32(..), row)).collect();
    order.sort_unstable();
    let mut drawn = BTreeMap::new();
    for (rank, row) in &mut order {
        let length = data.length(*row);
        let is_tiny = *row < data.len() / TINY_SHARE;
        let stratum = (is_tiny, length.min(LONGEST_APART), data.values[*row] == 0);
        let earlier = drawn.entry(stratum).or_insert(0);
        *earlier += if is_tiny || length == 1 {
            TINY_RARITY
        } else {
            1
        };
        *rank = *earlier;
    }
    order.sort_unstable();
    chosen.retain(|&row| data.length(row) > 0);
    for (_, row) in order {
        if chosen.len() < count && data.length(row) > 0 && !chosen.contains(&row) {
            chosen.push(row);
        }
    }
    chosen
}

/// The very smallest are left out, since they may be exceptions, as are those whose numbers are too large for a word.
fn by_size(data: &Data, count: usize, required: &[usize]) -> Vec<usize> {
    let skipped = data.exceptional().min(if data.arity == 1 { 8 } else { 4 });
    let fits = |&index: &usize| data.values[index] < 1 << 30 && data.norm(index) < 1 << 30;
    let usable: Vec<usize> = (skipped..data.len()).filter(fits).collect();
    let (lost, won): (Vec<usize>, Vec<usize>) =
        usable.iter().partition(|&&index| data.values[index] == 0);
    let mut random = fastrand::Rng::with_seed(7);
    let mut chosen: Vec<usize> = required.iter().copied().filter(fits).collect();
    for turn in 0..8 * count {
        let pool = [&won, &lost, &usable, &usable][turn % 4];
        let place = match turn % 12 {
            2 | 6 => turn / 6,
            4 | 5 | 11 => random.u64(..pool.len().max(1) as u64) as usize,
            _ => {
                // Every size of place has its chance, and the larger sizes more.
                let mut bits = || random.u32(..=(pool.len() + 1).ilog2());
                let least = 1_u64 << bits().max(bits());
                (random.u64(least..2 * least) as usize - 1) % pool.len().max(1)
            }
        };
        if chosen.len() < count {
            chosen.extend(pool.get(place).filter(|index| !chosen.contains(index)));
        }
    }
    let rest: Vec<usize> = usable
        .into_iter()
        .take(2 * count)
        .filter(|index| !chosen.contains(index))
        .collect();
    chosen.extend(rest);
    chosen.truncate(count);
    chosen
}

/// Up to `count` of the items, evenly spread.
pub(super) fn spread(items: &[usize], count: usize) -> impl Iterator<Item = usize> {
    items
        .iter()
        .copied()
        .step_by(items.len().div_ceil(count).max(1))
}

//! The few positions of a table on which an enumeration works.

use crate::law::data::Data;

/// Up to `count` indices: `required` first, then small and large, lost and won positions in turn.
///
/// The very smallest are left out, since they may be exceptions, as are those whose numbers are too large for a word.
pub(super) fn sample(data: &Data, count: usize, required: &[usize]) -> Vec<usize> {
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

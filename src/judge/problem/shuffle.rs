//! Puts items in a random order.

/// A Fisher-Yates shuffle that draws the same numbers on every platform. That of `fastrand` depends on the word size.
pub(super) fn shuffle<T>(items: &mut [T], random: &mut fastrand::Rng) {
    (1..items.len()).for_each(|last| items.swap(last, random.u64(0..=last as u64) as usize));
}

//! The inputs on which solutions most often go wrong: the corners of the limits, and the numbers around powers of two.

use super::draft::Style;
use super::recipe::{Choice, Role, choices};
use crate::ir::Problem;

/// Every corner is tried if there are at most so many variables.
const MOST_COMBINED: usize = 4;
/// The largest power of two that is tried as a number, where machine words end, and as a count or a length.
const LARGEST_EXPONENT: u32 = 64;
const LARGEST_SIZE_EXPONENT: u32 = 17;

/// Each number that is read, and each word whose length is not fixed.
fn ranged(problem: &Problem) -> impl Iterator<Item = (Choice, Role)> {
    choices(problem)
        .into_iter()
        .filter(|(_, role)| *role != Role::Letters)
}

/// Each variable at either end of its range, with the others at either end of theirs. Those with the fewest variables
/// at the upper end come first.
pub(super) fn corners(problem: &Problem) -> Vec<Style> {
    let bits: Vec<u64> = ranged(problem)
        .map(|(choice, _)| Style::corner_bit(choice.slot))
        .collect();
    let mut masks = vec![0];
    if bits.len() <= MOST_COMBINED {
        for bit in bits {
            masks.extend(masks.clone().into_iter().map(|mask| mask | bit));
        }
    } else {
        masks.extend(bits.into_iter().flat_map(|bit| [bit, !bit]));
        masks.push(u64::MAX);
    }
    masks.sort_by_key(|mask| mask.count_ones());
    masks.into_iter().map(Style::Corner).collect()
}

/// Sweeps through the powers of two and their neighbours: one for each variable and sign, and one for all the variables
/// together.
pub(super) fn sweeps(problem: &Problem) -> Vec<Vec<Style>> {
    let sweep = |slot: Option<usize>, largest_exponent: u32, sign: i128| {
        let values = (1..=largest_exponent)
            .flat_map(|exponent| [-1, 0, 1].map(|step| sign * ((1 << exponent) + step)));
        values.map(|value| Style::Pinned { slot, value }).collect()
    };
    let mut sweeps = Vec::new();
    for (Choice { slot, .. }, role) in ranged(problem) {
        if role == Role::Size {
            sweeps.push(sweep(Some(slot), LARGEST_SIZE_EXPONENT, 1));
        } else {
            sweeps.extend([1, -1].map(|sign| sweep(Some(slot), LARGEST_EXPONENT, sign)));
        }
    }
    sweeps.push(sweep(None, LARGEST_EXPONENT, 1));
    sweeps
}

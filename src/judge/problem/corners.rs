//! The inputs on which solutions most often go wrong: the corners of the limits, and the numbers around powers of two.

use super::draft::Style;
use super::recipe::{Role, choices};
use crate::ir::Problem;

/// Every corner is tried if there are at most so many variables.
const MOST_COMBINED: usize = 4;
/// The largest power of two that is tried as a number, where machine words end, and as a count or a length.
const LARGEST_EXPONENT: u32 = 64;
const LARGEST_SIZE_EXPONENT: u32 = 17;

/// The slot of each number that is read, and of each word whose length is not fixed, with its role.
fn ranged(problem: &Problem) -> Vec<(usize, Role)> {
    choices(problem)
        .into_iter()
        .filter(|(_, role)| *role != Role::Letters)
        .map(|(choice, role)| (choice.slot, role))
        .collect()
}

/// Each variable at either end of its range, with the others at either end of theirs. Those with the fewest variables
/// at the upper end come first.
pub(super) fn corners(problem: &Problem) -> Vec<Style> {
    let bits: Vec<u64> = ranged(problem).iter().map(|(slot, _)| Style::corner_bit(*slot)).collect();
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

/// Series of inputs that rise through the powers of two and their neighbours: one for each variable and sign, and one
/// for all the variables together.
pub(super) fn ladders(problem: &Problem) -> Vec<Vec<Style>> {
    let ladder = |slot: Option<usize>, largest_exponent: u32, sign: i128| {
        let values = (1..=largest_exponent).flat_map(|exponent| [-1, 0, 1].map(|step| sign * ((1 << exponent) + step)));
        values.map(|value| Style::Pinned { slot, value }).collect()
    };
    let mut ladders = Vec::new();
    for (slot, role) in ranged(problem) {
        if role == Role::Size {
            ladders.push(ladder(Some(slot), LARGEST_SIZE_EXPONENT, 1));
        } else {
            ladders.extend([1, -1].map(|sign| ladder(Some(slot), LARGEST_EXPONENT, sign)));
        }
    }
    ladders.push(ladder(None, LARGEST_EXPONENT, 1));
    ladders
}

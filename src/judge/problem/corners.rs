//! The inputs on which solutions most often go wrong: the corners of the limits, and the numbers around powers of two.

use super::draft::Style;
use crate::ir::{Item, Problem, Statement};

/// Every corner is tried if there are at most so many variables.
const MOST_COMBINED: usize = 4;
/// The largest power of two that is tried as a number, where machine words end, and as a count or a length.
const LARGEST_EXPONENT: u32 = 64;
const LARGEST_SIZE_EXPONENT: u32 = 17;

/// A number that is read, or the length of a word if that is not fixed.
struct Choice {
    slot: usize,
    is_size: bool,
}

fn choices(problem: &Problem) -> Vec<Choice> {
    let mut choices = Vec::new();
    let mut visit = |item: &Item| match item {
        Item::Integer { variable, .. } => {
            choices.push(Choice { slot: variable.slot, is_size: problem.is_size(variable.slot) });
        }
        Item::Word { variable, length, .. } if length.is_range() => {
            choices.push(Choice { slot: variable.slot, is_size: true });
        }
        _ => {}
    };
    for statement in &problem.statements {
        if let Statement::Read(items) = statement {
            items.iter().for_each(|item| item.walk(&mut visit));
        }
    }
    choices
}

/// Each variable at either end of its range, with the others at either end of theirs. Those with the fewest variables
/// at the upper end come first.
pub(super) fn corners(problem: &Problem) -> Vec<Style> {
    let bits: Vec<u64> = choices(problem).iter().map(|choice| Style::corner_bit(choice.slot)).collect();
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
    for Choice { slot, is_size } in choices(problem) {
        if is_size {
            ladders.push(ladder(Some(slot), LARGEST_SIZE_EXPONENT, 1));
        } else {
            ladders.extend([1, -1].map(|sign| ladder(Some(slot), LARGEST_EXPONENT, sign)));
        }
    }
    ladders.push(ladder(None, LARGEST_EXPONENT, 1));
    ladders
}

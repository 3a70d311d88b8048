//! Rearranges the lists of a random draft to meet the promises that contests often make, such as that they are sorted.

use super::draft::{Draft, Token};
use super::shuffle::shuffle;
use crate::base::Int;

/// A rearrangement of each list in a draft.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Order {
    Rising,
    Falling,
    Distinct,
    /// The numbers of each pass rise, as the ends of an edge or an interval may have to.
    WithinPasses,
    /// Each number is divided by the length of its list, which bounds their sum.
    Smaller,
}

impl Order {
    /// The draft's tokens, rearranged.
    pub(super) fn of(self, draft: &Draft, random: &mut fastrand::Rng) -> Vec<Token> {
        let mut tokens = draft.tokens.clone();
        for passes in draft.repetitions() {
            if self == Self::WithinPasses {
                passes
                    .iter()
                    .for_each(|pass| tokens[pass.tokens.clone()].sort());
                continue;
            }
            let places = passes.iter().map(|pass| pass.tokens.start);
            let mut column: Vec<Token> =
                places.clone().map(|place| tokens[place].clone()).collect();
            column.sort();
            match self {
                Self::Falling => column.reverse(),
                Self::Smaller => {
                    integers(&mut column)
                        .for_each(|number| *number = &*number / passes.len() as i64);
                    shuffle(&mut column, random);
                }
                Self::Distinct => {
                    spread(&mut column);
                    if random.bool() {
                        shuffle(&mut column, random);
                    }
                }
                _ => {}
            }
            places
                .zip(column)
                .for_each(|(place, token)| tokens[place] = token);
        }
        tokens
    }
}

fn integers(tokens: &mut [Token]) -> impl DoubleEndedIterator<Item = &mut Int> {
    tokens.iter_mut().filter_map(|token| {
        if let Token::Integer(number) = token {
            Some(number)
        } else {
            None
        }
    })
}

/// Makes sorted numbers distinct, between the same ends if there is room.
fn spread(column: &mut [Token]) {
    let count = column.len() as i64;
    let Some(least) = integers(column).next().cloned() else {
        return;
    };
    let most = integers(column)
        .next_back()
        .cloned()
        .unwrap_or_default()
        .max(&least + (count - 1));
    let mut floor = least;
    for (index, number) in (1..).zip(integers(column)) {
        *number = number.clone().max(floor).min(&most - (count - index));
        floor = &*number + 1;
    }
}

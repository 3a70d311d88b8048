//! Euclid's game, in which a move takes a multiple of one heap from the other.
//!
//! Cole and Davie (1969) solved the game that ends with an empty heap. Nivasch (2006) gave the values of the one that
//! keeps both heaps positive, and so ends when they are equal.

use super::equivalence::SolvedGame;
use super::multiples;
use crate::base::{Budget, Result};
use crate::ir::{GameId, Program, Slice};
use crate::lang::{self, Text};

pub(super) const UNTIL_EMPTY: SolvedGame = SolvedGame {
    name: "the golden ratio rule for Euclid's game",
    has_its_rules: |program, slice, budget| {
        has_rules(
            include_str!("../../../games/euclid.game"),
            program,
            slice,
            budget,
        )
    },
    laws: &[
        "min(x, y) > 0 and (x == y or max(x, y) > (min(x, y) + isqrt(5 * min(x, y) ** 2)) / 2)",
    ],
    proof: &[
        "The rules. A move takes a positive multiple of one heap from the other, until a heap is empty. The total falls, \
         so play ends. Call the heaps a <= b, and the golden ratio p, for which p - 1 = 1 / p. The law says that the first \
         player wins exactly if a > 0, and b = a or b > p a.",
        "First half. If a < b < p a, the only move leaves b - a and a. Their ratio is above 1 / (p - 1) = p, so that \
         position is won.",
        "Second half. If a divides b, empty a heap and win. Otherwise let b > p a, and r = b % a. The heaps r and a have a \
         ratio below p exactly if a and r + a have one above it. If b = r + a, move to r. If b is larger, r and r + a can \
         both be reached, and one of them is lost.",
    ],
};

const POSITIVE_RULES: &str = "game g(x, y) where x >= 1 and y >= 1:
        move g(x - k * y, y) for k in 1..=x / y
        move g(x, y - k * x) for k in 1..=y / x";

pub(super) const UNTIL_EQUAL: SolvedGame = SolvedGame {
    name: "the formula for Euclid's game on positive numbers",
    has_its_rules: |program, slice, budget| has_rules(POSITIVE_RULES, program, slice, budget),
    laws: &[
        "abs(x * x - y * y) / (x * y)",
        "max(x, y) > (min(x, y) + isqrt(5 * min(x, y) ** 2)) / 2",
    ],
    proof: &[
        "The rules. A move takes a positive multiple of one heap from the other, and leaves both positive. The total falls, \
         so play ends. The value of the heaps a <= b is to be b / a - a / b, rounded down. That is 0 exactly if their ratio \
         is below the golden ratio.",
        "Write b = t a + r, where 1 <= r <= a. The options are the same heaps with a smaller t. Let d = a / r - r / a, and \
         let g be d rounded down. That is the formula for t = 0, where r is the smaller heap, so we may take it as true.",
        "For t >= 1 the formula is t + r / a - a / (t a + r), rounded down. That is t if t >= d, and else t - 1. Unless it \
         is 0, d is no integer. So as t rises from 0, the formula gives g, then 0 to g - 1, and then g + 1 and onward. Each \
         of these is the least number that has not come before, which is the Grundy value.",
    ],
};

fn has_rules(rules: &str, program: &Program, slice: &Slice, budget: &Budget) -> Result<bool> {
    if slice.args.len() != 2 || !multiples::takes_multiples(program, slice.game) {
        return Ok(false);
    }
    let mut model = Program::default();
    lang::load(&mut model, &[Text::closed("theorem", rules)], budget)?;
    multiples::are_same((program, slice.game), (&model, GameId(0)), budget)
}

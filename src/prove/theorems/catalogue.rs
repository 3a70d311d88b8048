//! The laws of those games in the catalogue whose rules automata can read. They only spare a search: each is proved
//! like any other law.

use super::theorem::KnownLaw;
use super::twin::twin;
use crate::base::{Budget, Result};
use crate::ir::{Program, Slice};

const LAWS: [(&str, &str); 8] = [
    ("nim", "x"),
    (
        "lasker",
        "if x % 4 == 3 then x + 1 else if x % 4 == 0 and x > 0 then x - 1 else x",
    ),
    ("turning_turtles", "x"),
    ("mock_turtles", "2 * x - 1 - popcount(x - 1) % 2"),
    ("ruler", "lowbit(x)"),
    ("corners", "nim_mul(x - 1, y - 1)"),
    ("rugs", "nim_mul(lowbit(x), lowbit(y))"),
    (
        "wythoff",
        "min(x, y) != (abs(x - y) + isqrt(5 * (x - y) ** 2)) / 2",
    ),
];

pub(super) fn laws(
    program: &Program,
    slice: &Slice,
    names: &[String],
    budget: &Budget,
) -> Result<Vec<KnownLaw>> {
    let game = if slice.is_whole() {
        twin(program, slice.game, budget)?
    } else {
        None
    };
    match LAWS
        .iter()
        .find(|(name, _)| game.is_some() && program.catalogue_game(name) == game)
    {
        Some((_, law)) => KnownLaw::of_whole_game(&[law], slice, names, budget),
        None => Ok(Vec::new()),
    }
}

//! The grounds of an answer that a law gives.

use super::grounds::Grounds;
use crate::base::text;
use crate::ir::GameId;
use crate::law::Law;

pub(crate) fn grounds_of_law(law: &Law, game: GameId) -> Grounds {
    if let Some(proof) = law.proof() {
        return Grounds::proof(game, &proof.argument.steps);
    }
    let text = law.text();
    let clause = text.split("\ndef ").next().unwrap_or_default();
    let shown = text::shortened(&text::joined(
        clause.trim_start_matches("law ").split_whitespace(),
        " ",
    ));
    Grounds::conjecture(game, format!("the law `{shown}`, which {}", law.evidence()))
}

/// The grounds of a law's sums and counts over runs.
pub(super) fn on_runs(law: &Law, grounds: &Grounds, game: GameId) -> Grounds {
    if law.is_proved_on_runs() || !law.is_proved() {
        return grounds.clone();
    }
    Grounds::conjecture(
        game,
        "a pattern that agrees with the game's proved law wherever it was tried".into(),
    )
}

//! The engine's choice of a move.

use crate::base::{Budget, OrLimit, Result, effort};
use crate::ir::{Term, merged};
use crate::query::Certainty;
use crate::solve::{Grounds, Need, Solved, Solver, Step};

/// What the engine makes of a position.
pub(crate) enum Advice {
    Win(Step, Certainty),
    Lost(Certainty),
    Unknown,
}

pub(super) fn advice(solver: &mut Solver, position: &[Term], budget: &Budget) -> Result<Advice> {
    let mut grounds = Grounds::default();
    let Some(answer) = solver
        .position(position, Need::Winner, budget)
        .or_any_limit()?
    else {
        return Ok(Advice::Unknown);
    };
    let verdict = &answer.on(&mut grounds);
    if !verdict.first_wins() {
        return Ok(Advice::Lost(Certainty::of(&grounds)));
    }
    let step = solver.winning_step(Solved { position, verdict }, &mut grounds, budget);
    Ok(step
        .or_any_limit()?
        .flatten()
        .map_or(Advice::Unknown, |step| {
            Advice::Win(step, Certainty::of(&grounds))
        }))
}

/// A winning answer to the latest move in a sum, which needs no value of what that move left: the same move in another
/// copy, or a winning move in what it left.
///
/// A sum may have been proved lost by copies that cancel, or by a pairing in one component. After a move its value may
/// be out of reach, but one of these answers restores the proof.
pub(super) fn reply(
    solver: &mut Solver,
    position: &[Term],
    latest: &Step,
    budget: &Budget,
) -> Result<Option<Advice>> {
    let mut candidates = Vec::new();
    if let Some(term) = position.iter().position(|term| term.piece == latest.from) {
        candidates.push(Step {
            term,
            ..latest.clone()
        });
    }
    let brief = || budget.allowing(effort::PART);
    if let [left] = &latest.to[..]
        && let Some(term) = position.iter().position(|term| term == left)
        && let Advice::Win(step, _) = advice(solver, &latest.to, &brief())?
    {
        candidates.push(Step { term, ..step });
    }
    for step in candidates {
        if let Advice::Lost(certainty) = advice(solver, &merged(&step.after(position)), &brief())? {
            return Ok(Some(Advice::Win(step, certainty)));
        }
    }
    Ok(None)
}

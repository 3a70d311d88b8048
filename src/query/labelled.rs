//! Tables whose rows are words: genera, and winners among which there may be draws.

use super::genus::Genera;
use super::outcome::{require_normal_play, winner};
use super::table::Entries;
use super::{Certainty, Player, Session, Table};
use crate::base::{Int, Result, Walked};
use crate::count::each_member;
use crate::ir::Family;
use crate::solve::{Draws, Grounds, Solver};

/// The value that stands for a draw in a table of winners.
pub(crate) const DRAW: u64 = 2;

/// Fills an empty table with each member's genus and value.
pub(super) fn genera(
    session: &Session,
    family: &Family,
    bound: &Int,
    mut table: Table,
) -> Result<Table> {
    let budget = &session.budget;
    let mut genera = Genera::new(session);
    let mut texts = Vec::new();
    each_member(
        &session.program,
        family,
        bound,
        budget,
        &mut |point, member| {
            budget.report("tabulating", texts.len() as u64, None);
            budget.grow(&mut texts, 1)?;
            let genus = genera.of(member)?;
            texts.push(genus.text);
            table.values.push(genus.value, budget)?;
            Ok(table.add_row(point, budget)?)
        },
    )
    .finished()?;
    Ok(Table {
        entries: Entries::Genera(texts),
        warnings: session.warnings(),
        ..table
    })
}

/// Fills an empty table with each member's winner, or [`DRAW`].
pub(super) fn outcomes(
    session: &Session,
    family: &Family,
    bound: &Int,
    solver: &mut Solver,
    mut table: Table,
) -> Result<Table> {
    let budget = &session.budget;
    require_normal_play(solver)?;
    let mut draws = Draws::new(solver, budget);
    let mut sums = Vec::new();
    each_member(
        &session.program,
        family,
        bound,
        budget,
        &mut |point, member| {
            budget.grow(&mut sums, 1)?;
            sums.push(draws.sum(member)?);
            Ok(table.add_row(point, budget)?)
        },
    )
    .finished()?;
    let mut grounds = Grounds::default();
    let loopy = draws.label(&sums)?.0.on(&mut grounds);
    for sum in &sums {
        let value =
            winner(&loopy.standing(sum)).map_or(DRAW, |winner| u64::from(winner == Player::First));
        table.values.push(value.into(), budget)?;
    }
    let warnings = [session.warnings(), grounds.notes(&session.program)].concat();
    Ok(Table {
        entries: Entries::Outcomes,
        certainty: Certainty::of(&grounds),
        warnings,
        ..table
    })
}

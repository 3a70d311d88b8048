//! What the page needs before any question is asked: the names that its editor completes, and the family and position
//! that it uses while the user has typed none.

use serde_json::{Value, json};

use crate::base::{OrLimit, effort, text};
use crate::games::catalogue::{self, Entry};
use crate::ir::{self, Family, Machine, Sort};
use crate::query::{Session, Time};
use crate::{Context, Result, lang};

/// Arguments for a default position. Each row is tried until one lies in the game's domain, so some rows rise and some
/// fall. All are small enough to play by hand.
const SAMPLE_SIZES: [[i64; 3]; 5] = [[13, 3, 5], [5, 8, 13], [13, 8, 5], [12, 6, 4], [1, 1, 1]];
/// For an argument that is no integer: heaps, a tree by its children, a grid, and edges.
const SAMPLE_LISTS: [&str; 4] = [
    "[2, 3, 5]",
    "[[], [2, 3], [4, 5], [6], [], [6], []]",
    "[[1, 0, 2], [0, 2, 1]]",
    "[(0, 1), (1, 2), (1, 3), (3, 4)]",
];

/// The built-in functions and the catalogue.
pub(super) fn library() -> Result<Value> {
    let program = catalogue::program()?;
    let game = |entry: &Entry| {
        let params = program
            .game_named(entry.name)
            .map(|game| program.game(game).params.join(", "));
        json!({ "name": entry.name, "params": params, "description": entry.description(), "rules": entry.text })
    };
    let functions: Value = lang::built_ins()
        .map(|(name, params)| json!({ "name": name, "params": params }))
        .collect();
    Ok(
        json!({ "functions": functions, "games": catalogue::ENTRIES.iter().map(game).collect::<Value>() }),
    )
}

/// Checks the rules, and gives the family of their first game and a position of it.
pub(super) fn rules(context: &Context) -> Result<Value> {
    let session = context.open(Time::Limited)?;
    let family = match session.program.user_games().first() {
        Some(game) => session.family(&game.name).or_fault()?,
        None => None,
    };
    let position = match &family {
        Some(family) => sample(&session, family).or_fault()?.flatten(),
        None => None,
    };
    let is_on_integers = |family: &&Family| {
        !family.sorts.is_empty() && family.sorts.iter().all(|sort| *sort == Sort::Integer)
    };
    Ok(json!({
        "hasProblem": session.program.problem.is_some(),
        "family": family.as_ref().map(Family::text),
        "integers": family.as_ref().filter(is_on_integers).map(|family| &family.variables),
        "position": position,
    }))
}

/// The first sample in the game's domain that has a move, or else the first that is in its domain.
fn sample(session: &Session, family: &Family) -> Result<Option<String>> {
    let program = &session.program;
    let budget = &session.budget.allowing(effort::BRIEF);
    let mut machine = Machine::new(program, budget);
    let mut stuck = None;
    for written in SAMPLE_LISTS {
        let list = machine.evaluate(&lang::expression(
            program,
            &session.text("sample", written),
            budget,
        )?)?;
        for sizes in SAMPLE_SIZES {
            let value = |(sort, size): (&Sort, i64)| match sort {
                Sort::Integer => ir::Value::Int(size.into()),
                _ => list.clone(),
            };
            let values = family
                .sorts
                .iter()
                .zip(sizes.into_iter().cycle())
                .map(value);
            let Some(position) = family
                .at_values(&mut machine, values.collect::<Vec<_>>())
                .or_fault()?
                .flatten()
            else {
                continue;
            };
            let shown = text::legible(&program.show(&position));
            let has_move = position
                .first()
                .map(|term| machine.has_option(term.piece.sample()));
            match has_move.transpose().or_fault()? {
                Some(Some(true)) => return Ok(Some(shown)),
                Some(_) => stuck = stuck.or(Some(shown)),
                None => {}
            }
        }
    }
    Ok(stuck)
}

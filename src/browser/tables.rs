//! Tables, and the options behind one of their rows.

use std::collections::BTreeSet;
use std::io;

use serde_json::{Value, json};

use super::request::Request;
use crate::base::{OrLimit, Walked, effort, stop_if, text};
use crate::formats::rows;
use crate::ir::{Family, Machine, Sort};
use crate::query::Time;
use crate::solve::{Grounds, Need, steps};
use crate::{Certainty, Context, Error, Nimber, Player, Result, Tabulate, lang};

/// A longer table is too much text to pass to the page.
const MOST_ROWS: usize = 1 << 21;
/// A position with more options than this gets no mex, and only the options that are shown are valued.
const MOST_OPTIONS: usize = 20_000;
/// The page has room for this many options.
const MOST_SHOWN: usize = 100;

/// A bound that gives enough rows to show a pattern, and few enough to come at once.
fn first_bound(family: &Family) -> u32 {
    match family.sorts[..] {
        [Sort::Integer] => 199,
        [Sort::Integer, Sort::Integer] => 30,
        _ => 4,
    }
}

pub(super) fn table(context: &Context, request: &Request) -> Result<Value> {
    let family = context
        .open(Time::Limited)?
        .family(request.text("family"))?;
    let to = request
        .natural("to", context)?
        .unwrap_or_else(|| first_bound(&family).into());
    let to = family.unbounded.is_some().then_some(to);
    let asked = Tabulate {
        to,
        winner: request.flag("winner"),
        ..Tabulate::new(request.text("family"))
    };
    let table = context.table(&asked)?;
    if table.len() > MOST_ROWS {
        let cause = format!(
            "the table has {} rows, and the page holds {MOST_ROWS}",
            table.len()
        );
        return Err(Error::limit(cause).help("the command has no such limit"));
    }
    Ok(json!({
        "json": written(|out| rows::json(&table, out))?,
        "csv": written(|out| rows::csv(&table, out))?,
        "to": asked.to.map(|to| to.to_string()),
        "warnings": table.warnings(),
    }))
}

fn written(write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> Result<String> {
    let mut bytes = Vec::new();
    write(&mut bytes).map_err(|error| Error::limit(error.to_string()))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The options of the family's member whose variables are `at`, with their values and the mex of those.
pub(super) fn options(context: &Context, request: &Request) -> Result<Value> {
    let session = context.open(Time::Limited)?;
    let program = &session.program;
    let budget = &session.budget;
    let family = session.family(request.text("family"))?;
    let mut machine = Machine::new(program, budget);
    let read = |written| {
        machine.evaluate(&lang::expression(
            program,
            &session.text("variable", written),
            budget,
        )?)
    };
    let at = request.texts("at").map(read).collect::<Result<Vec<_>>>()?;
    let member = if at.len() == family.variables.len() {
        family.at_values(&mut machine, at)?
    } else {
        None
    };
    let position = member.ok_or_else(|| Error::input("the family has no such member"))?;
    let position = program.with_runs(position);

    let mut options = Vec::new();
    let listing = budget.allowing(effort::PATIENT);
    let walk = position.iter().enumerate().try_for_each(|(index, term)| {
        steps(program, index, &term.piece, &listing, &mut |step| {
            options.push(step.after(&position));
            stop_if(options.len() > MOST_OPTIONS)
        })
    });
    let is_complete = walk.stopped().or_limit()? == Some(false);
    let count = is_complete.then_some(options.len());
    if !is_complete {
        options.truncate(MOST_SHOWN);
    }

    let mut solver = session.solver(family.games(program));
    let need = if request.flag("winner") || solver.misere {
        Need::Winner
    } else {
        Need::Value
    };
    let solver = solver.playing(&position);
    let mut grounds = Grounds::default();
    let mut values = BTreeSet::new();
    let mut shown = Vec::new();
    for option in &options {
        let verdict = solver.position(option, need, budget)?.on(&mut grounds);
        let value = if need == Need::Value {
            verdict.value()
        } else {
            None
        };
        values.extend(value.cloned());
        if shown.len() < MOST_SHOWN {
            shown.push(json!({
                "position": text::shortened(&program.show(option)),
                "value": value.map(Nimber::to_string),
                "winner": Player::winner(verdict.first_wins()),
            }));
        }
    }
    let has_mex = is_complete && need == Need::Value;
    Ok(json!({
        "position": program.show(&position),
        "options": shown,
        "count": count,
        "values": values.iter().map(Nimber::to_string).collect::<Value>(),
        "mex": has_mex.then(|| Nimber::mex(values).to_string()),
        "certainty": Certainty::of(&grounds),
    }))
}

//! The verb `games`, which lists the catalogue or prints one game's rules.

use std::io::Write;

use serde_json::{Value, json};

use super::args::Format;
use super::output::print;
use super::status::Ending;
use crate::Error;
use crate::base::text;
use crate::games::catalogue::{self, ENTRIES, Entry};

pub(super) fn run(name: Option<&str>, format: Format, out: &mut impl Write) -> Ending {
    let program = catalogue::program()?;
    let signature = |entry: &Entry| {
        let params = program
            .game_named(entry.name)
            .map(|game| program.game(game).params.join(", "));
        format!("{}({})", entry.name, params.unwrap_or_default())
    };
    let as_json = |entry: &Entry| {
        json!({
            "name": entry.name,
            "signature": signature(entry),
            "description": entry.description(),
            "rules": entry.text,
        })
    };
    let Some(name) = name else {
        let lines = ENTRIES
            .iter()
            .map(|entry| format!("{:24}{}", signature(entry), entry.description()));
        let games = || json!({ "games": ENTRIES.iter().map(as_json).collect::<Value>() });
        return Ok(print(text::joined(lines, "\n"), games, format, out)?);
    };
    let unknown = || {
        Error::input(format!("the catalogue has no game named `{name}`"))
            .suggest(name, program.global_names())
    };
    let entry = Entry::named(name).ok_or_else(unknown)?;
    Ok(print(
        entry.text.trim_end(),
        || as_json(entry),
        format,
        out,
    )?)
}

//! A table as CSV or JSON. Each streams, row by row.

use std::io::{self, Write};

use super::csv::{as_text, quoted};
use crate::base::text;
use crate::ir::Value;
use crate::query::DRAW;
use crate::{Nimber, Player, Table};

/// What the last column holds.
pub fn heading(table: &Table) -> &'static str {
    match table.genera() {
        Some(_) => "genus",
        None if table.holds_winners() => "winner",
        None => "value",
    }
}

fn word(table: &Table, row: usize, value: &Nimber) -> String {
    match table.genera() {
        Some(genera) => genera[row].clone(),
        None if !table.holds_winners() => value.to_string(),
        None if *value == DRAW.into() => "draw".into(),
        None => Player::winner(!value.is_zero()).to_string(),
    }
}

pub(crate) fn csv(table: &Table, out: &mut impl Write) -> io::Result<()> {
    writeln!(
        out,
        "{}",
        text::joined(table.variables().iter().map(|name| as_text(name)).chain([heading(table).into()]), ",")
    )?;
    for (row, (point, value)) in table.points().zip(table.values()).enumerate() {
        for field in &point {
            match field {
                Value::Int(int) => write!(out, "{int},")?,
                Value::Text(text) => write!(out, "{},", quoted(&as_text(text)))?,
                _ => write!(out, "{},", quoted(&field.to_string()))?,
            }
        }
        match word(table, row, &value) {
            word if word.contains(',') => writeln!(out, "\"{word}\"")?,
            word => writeln!(out, "{word}")?,
        }
    }
    Ok(())
}

pub(crate) fn json(table: &Table, out: &mut impl Write) -> io::Result<()> {
    let variables = serde_json::json!(table.variables());
    write!(out, r#"{{"variables":{variables},"of":"{}","certainty":"{}","rows":["#, heading(table), table.certainty())?;
    for (index, (mut row, value)) in table.rows().enumerate() {
        row.push(word(table, index, &value));
        out.write_all(if index == 0 { b"" } else { b"," })?;
        serde_json::to_writer(&mut *out, &row)?;
    }
    writeln!(out, "]}}")
}

//! A table as CSV or JSON. Rows are written one at a time, so the text is never held in memory.

use std::io::{self, Write};

use super::csv::{as_text, quoted, quoted_if_needed};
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

/// A row's last column: its genus, its value or its winner.
fn entry(table: &Table, row: usize, value: &Nimber) -> String {
    match table.genera() {
        Some(genera) => genera[row].clone(),
        None if !table.holds_winners() => value.to_string(),
        None if *value == DRAW.into() => "draw".into(),
        None => Player::winner(!value.is_zero()).to_string(),
    }
}

pub(crate) fn csv(table: &Table, out: &mut impl Write) -> io::Result<()> {
    for name in table.variables() {
        write!(out, "{},", as_text(name))?;
    }
    writeln!(out, "{}", heading(table))?;
    for (row, (point, value)) in table.points().zip(table.values()).enumerate() {
        for field in &point {
            match field {
                Value::Int(int) => write!(out, "{int},")?,
                Value::Text(text) => write!(out, "{},", quoted(&as_text(text)))?,
                _ => write!(out, "{},", quoted(&field.to_string()))?,
            }
        }
        writeln!(out, "{}", quoted_if_needed(&entry(table, row, &value)))?;
    }
    Ok(())
}

pub(crate) fn json(table: &Table, out: &mut impl Write) -> io::Result<()> {
    let variables = serde_json::json!(table.variables());
    write!(
        out,
        r#"{{"variables":{variables},"of":"{}","certainty":"{}","rows":["#,
        heading(table),
        table.certainty()
    )?;
    for (index, (mut row, value)) in table.rows().enumerate() {
        row.push(entry(table, index, &value));
        out.write_all(if index == 0 { b"" } else { b"," })?;
        serde_json::to_writer(&mut *out, &row)?;
    }
    writeln!(out, "]}}")
}

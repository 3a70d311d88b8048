//! Games played on boards and graphs.

mod chomp;
mod cram;
mod edges;
mod graph;
mod hackenbush;
#[cfg(test)]
mod testing;

pub(crate) use chomp::{Chomp, ChompRules};
pub(crate) use cram::{Cram, CramRules};
pub(crate) use graph::Graph;
pub(crate) use hackenbush::Hackenbush;

use crate::base::{Error, Int, Result};
use crate::ir::Value;

/// A board with more rows or columns than this is not shown.
const LONGEST_SHOWN_SIDE: usize = 100;

/// The length of a rectangle that is `breadth` cells across and too long to show. Its cells are never listed.
fn long_strip(args: &[Value], breadth: i64) -> Option<&Int> {
    let [Value::Int(rows), Value::Int(columns)] = args else {
        return None;
    };
    let length = rows.max(columns);
    (*rows.min(columns) == breadth && *length > LONGEST_SHOWN_SIDE as i64).then_some(length)
}

/// The numbers of rows and columns of a rectangle.
fn sides<'a>(rows: &'a Value, columns: &'a Value) -> Result<[&'a Int; 2]> {
    let sides = [rows.int()?, columns.int()?];
    match sides.iter().find(|side| side.is_negative()) {
        Some(side) => Err(Error::input(format!(
            "a side of the board is negative ({side})"
        ))),
        None => Ok(sides),
    }
}

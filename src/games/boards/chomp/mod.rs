//! Chomp: take a square of a bar, with all those below it and to its right. The poisoned corner cannot be taken.

mod fill;
mod first_row;
mod ranking;
mod shape;
mod table;
#[cfg(test)]
mod tests;

use smallvec::smallvec;

use super::{LONGEST_SHOWN_SIDE, long_strip, sides};
use crate::base::{Budget, Result, Walk};
use crate::games::{Leaves, Native, OutcomeClass};
use crate::ir::{Args, NativeRules, Value};
use crate::nimber::Nimber;
use first_row::FirstRows;
use ranking::Ranking;
use shape::Shape;
use table::Table;

/// The rules of `chomp(rows, columns)` and `chomp([4, 4, 2])`.
pub(crate) struct ChompRules;

impl NativeRules for ChompRules {
    fn admit(&self, args: &[Value], budget: &Budget) -> Result<()> {
        match args {
            [rows, columns] => sides(rows, columns).map(drop),
            _ => Shape::read(args, budget).map(drop),
        }
    }

    fn options(
        &self,
        args: &[Value],
        budget: &Budget,
        visit: &mut dyn FnMut(&[Args]) -> Walk,
    ) -> Walk {
        let shape = Shape::read(args, budget)?;
        shape.bites().try_for_each(|bite| {
            budget.spend(1 + shape.height() as u64 / 4)?;
            visit(&[shape.bitten(bite).args()?])
        })
    }
}

/// A table of more values than this takes longer than the usual time limit.
const MOST_USUAL_VALUES: u32 = 1 << 28;

/// Solves Chomp with a table of every shape inside the bar.
#[derive(Default)]
pub(crate) struct Chomp {
    table: Table,
    first_rows: FirstRows,
    method: &'static str,
}

/// The same bite in the bar itself, given one in its landscape form.
fn in_bar(shape: &Shape, (row, column): (usize, u64)) -> (usize, u64) {
    if shape.height() as u64 <= shape.width() {
        (row, column)
    } else {
        (column as usize, row as u64)
    }
}

/// If the bar has only its first row and column, the lengths of those two arms, which play as heaps of Nim.
fn arms(shape: &Shape) -> Option<[u64; 2]> {
    let is_hook = shape.0.get(1).is_none_or(|&second| second == 1);
    is_hook.then(|| [shape.width(), shape.height() as u64].map(|arm| arm.saturating_sub(1)))
}

impl Native for Chomp {
    fn method(&self) -> &'static str {
        self.method
    }

    fn searches(&self) -> bool {
        true
    }

    fn value(&mut self, args: &[Value], budget: &Budget) -> Result<Option<Nimber>> {
        self.method = "Nim on the first row and column";
        if let Some(length) = long_strip(args, 1) {
            return Ok(Some(Nimber(length - 1)));
        }
        let shape = Shape::read(args, budget)?;
        if let Some([across, down]) = arms(&shape) {
            return Ok(Some((across ^ down).into()));
        }
        self.method = "a table of every shape inside the bar";
        Ok(Some(self.table.value(&shape.landscape(), budget)?.into()))
    }

    fn reach(
        &mut self,
        args: &[Value],
        target: &Nimber,
        budget: &Budget,
    ) -> Result<Option<Leaves>> {
        if long_strip(args, 1).is_some() {
            let length = Value::from(&target.0 + 1);
            let is_row = args[0] == 1.into();
            return Ok(Some(vec![if is_row {
                smallvec![Value::list(vec![length])?]
            } else {
                smallvec![length, 1.into()]
            }]));
        }
        let shape = Shape::read(args, budget)?;
        let Some(target) = target.to_u64() else {
            return Ok(None);
        };
        if let Some([across, down]) = arms(&shape) {
            let bite = if down ^ target < across {
                (0, (down ^ target) + 1)
            } else {
                ((across ^ target) as usize + 1, 0)
            };
            return Ok(Some(vec![shape.bitten(bite).args()?]));
        }
        let landscape = shape.landscape();
        self.table.value(&landscape, budget)?;
        for bite in landscape.bites() {
            budget.spend(1 + landscape.height() as u64 / 4)?;
            if self.table.inner_value(&landscape.bitten(bite)) == target {
                return Ok(Some(vec![shape.bitten(in_bar(&shape, bite)).args()?]));
            }
        }
        Ok(None)
    }

    fn outcome(&mut self, args: &[Value], budget: &Budget) -> Result<Option<OutcomeClass>> {
        if long_strip(args, 1).is_some() {
            return Ok(None);
        }
        let shape = Shape::read(args, budget)?;
        if arms(&shape).is_some() {
            return Ok(None);
        }
        self.method = "a table of the one lost bar above each shape of the lower rows";
        Ok(Some(
            match self.first_rows.winning_bite(&shape.landscape(), budget)? {
                Some(bite) => OutcomeClass::WonBy(vec![shape.bitten(in_bar(&shape, bite)).args()?]),
                None => OutcomeClass::Lost,
            },
        ))
    }

    fn has_far_value(&self, args: &[Value], budget: &Budget) -> bool {
        let ranking = Shape::read(args, budget).and_then(|shape| Ranking::new(shape, budget));
        !ranking.is_ok_and(|ranking| ranking.count <= MOST_USUAL_VALUES)
    }

    fn drawing(&self, args: &[Value]) -> Option<Vec<String>> {
        let longest = LONGEST_SHOWN_SIDE as i64;
        let rows: Vec<Value> = match args {
            [Value::Int(rows), columns] if *rows <= longest => {
                vec![columns.clone(); rows.to_usize()?]
            }
            [Value::List(rows)] if rows.items.len() <= LONGEST_SHOWN_SIDE => rows.items.clone(),
            _ => return None,
        };
        let length = |row: &Value| {
            row.as_int()?
                .to_usize()
                .filter(|&length| length <= LONGEST_SHOWN_SIDE)
        };
        let mut drawing = rows
            .iter()
            .map(|row| Some("o".repeat(length(row)?)))
            .collect::<Option<Vec<_>>>()?;
        drawing.retain(|row| !row.is_empty());
        drawing.first_mut()?.replace_range(..1, "x");
        Some(drawing)
    }
}

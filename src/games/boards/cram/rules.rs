//! The arguments of `cram`, and its plain rules.

use smallvec::smallvec;

use super::super::{long_strip, sides};
use crate::base::{Budget, Error, Int, Result, Walk, text};
use crate::games::Leaves;
use crate::ir::{Args, Coins, NativeRules, Value};

/// A free cell and a covered one.
pub(super) const MARKS: [char; 2] = ['.', '#'];
/// A rectangle with more cells than this is never written out.
const MOST_DRAWN_CELLS: i64 = 1 << 20;
const USAGE: &str = "write `cram(rows, columns)`, or draw the board as in `cram(\"..#/...\")`";

/// The board that the arguments describe. Its live coins are its free cells.
pub(super) fn board(args: &[Value], budget: &Budget) -> Result<Coins> {
    match args {
        [rows, columns] => {
            let [rows, columns] = sides(rows, columns)?;
            let cells = rows * columns;
            if cells > MOST_DRAWN_CELLS {
                return Err(Error::limit(format!(
                    "a board of {rows} by {columns} cells is too large to play on"
                )));
            }
            let [rows, columns] = [rows, columns].map(|side| {
                if cells.is_zero() {
                    0
                } else {
                    side.saturate() as usize
                }
            });
            let mut board = Coins::blank(rows, columns);
            (1..=rows).for_each(|row| (1..=columns).for_each(|column| board.turn([row, column])));
            Ok(board)
        }
        [Value::Text(drawing)] => Coins::parse(drawing, MARKS, "cell", budget),
        [other] => Err(other.mismatch("a drawing").help(USAGE)),
        _ => Err(Error::input("`cram` takes one or two arguments").help(USAGE)),
    }
}

/// The board with a domino on two free cells.
pub(super) fn covered(board: &Coins, domino: [[usize; 2]; 2]) -> Leaves {
    let mut after = board.clone();
    domino.into_iter().for_each(|cell| after.turn(cell));
    vec![smallvec![Value::text(text::joined(after.draw(MARKS), "/"))]]
}

/// The rows on either side of a domino that has `left` cells before it.
pub(super) fn split_row(length: &Int, left: &Int) -> Leaves {
    let rows = [left.clone(), length - left - 2]
        .into_iter()
        .filter(|row| !row.is_zero());
    rows.map(|row| smallvec![1.into(), row.into()]).collect()
}

/// The rules of `cram(rows, columns)` and `cram("..#/...")`: cover two free cells that share a side.
pub(crate) struct CramRules;

impl NativeRules for CramRules {
    fn admit(&self, args: &[Value], budget: &Budget) -> Result<()> {
        match args {
            [rows, columns] => sides(rows, columns).map(drop),
            _ => board(args, budget).map(drop),
        }
    }

    fn options(
        &self,
        args: &[Value],
        budget: &Budget,
        visit: &mut dyn FnMut(&[Args]) -> Walk,
    ) -> Walk {
        if let Some(length) = long_strip(args, 1) {
            return (0..(length - 1).saturate()).try_for_each(|left| {
                budget.spend(1)?;
                visit(&split_row(length, &left.into()))
            });
        }
        let board = board(args, budget)?;
        for [row, column] in board.live() {
            for other in [[row, column + 1], [row + 1, column]]
                .into_iter()
                .filter(|&other| board.is_live(other))
            {
                budget.spend(1 + (board.rows * board.columns) as u64 / 8)?;
                visit(&covered(&board, [[row, column], other]))?;
            }
        }
        Ok(())
    }
}

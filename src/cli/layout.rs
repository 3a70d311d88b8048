//! Tables as text for people: a sequence, a grid, or a row for each member.

use std::io::{self, Write};

use terminal_size::{Width, terminal_size_of};

use super::output;
use super::row_index::{Labels, RowIndex};
use super::status::Ending;
use crate::Table;
use crate::base::Budget;
use crate::formats::rows::heading;
use crate::query::DRAW;

/// The width that text is wrapped to when it does not go to a terminal.
const PLAIN_WIDTH: usize = 100;
/// A grid with more cells than this for each row of the table is mostly empty, and is printed as rows.
const MOST_CELLS_A_ROW: usize = 4;
/// A sequence is printed with the first of these numbers of values a line that fits, so that a row is easy to find.
const ROUND_LINE_LENGTHS: [usize; 4] = [50, 20, 10, 5];
/// A shorter period is repeated across the line, up to this many values.
const PERIODIC_LINE_LENGTH: usize = 20;
/// A column of a sequence must hold a heading such as `+49`.
const NARROWEST_COLUMN: usize = 3;

pub(super) fn print(table: &Table, budget: &Budget, out: &mut impl Write) -> Ending {
    if table.is_empty() {
        return Ok(writeln!(out, "The family has no members.")?);
    }
    let layout = Layout::new(table);
    if let Some(first) = first_of_sequence(table) {
        layout.sequence(first, out)?;
    } else if let Some(grid) = Grid::new(table, budget)? {
        layout.grid(&grid, out)?;
    } else {
        layout.rows(budget, out)?;
    }
    if table.holds_winners() {
        writeln!(
            out,
            "L: the player to move loses.{}",
            if table.allows_draws() {
                " D: a draw."
            } else {
                ""
            }
        )?;
    }
    Ok(())
}

/// The first value of the only variable, if that rises by 1 a row and stays within 64 bits.
fn first_of_sequence(table: &Table) -> Option<i64> {
    let [stretch] = &table.stretches[..] else {
        return None;
    };
    let [first] = &stretch.first[..] else {
        return None;
    };
    first
        .word()
        .filter(|first| first.checked_add(stretch.length as i64 - 1).is_some())
}

/// A table laid out for reading.
struct Layout<'a> {
    table: &'a Table,
    width: usize,
    colour: bool,
    /// The width of the widest value.
    digits: usize,
}

impl<'a> Layout<'a> {
    fn new(table: &'a Table) -> Self {
        let width =
            terminal_size_of(io::stdout()).map_or(PLAIN_WIDTH, |(Width(width), _)| width.into());
        let widest_genus = table
            .genera()
            .and_then(|genera| genera.iter().map(String::len).max());
        let digits = widest_genus.unwrap_or_else(|| table.values.max().to_string().len());
        Self {
            table,
            width,
            colour: output::is_terminal() && output::wants_colour() && widest_genus.is_none(),
            digits,
        }
    }

    /// A row's value after a space, right-aligned. Lost positions stand out on a terminal.
    fn cell(&self, row: Option<usize>, width: usize) -> String {
        let Some(row) = row else {
            return format!(" {:>width$}", "");
        };
        let value = self.table.values.get(row);
        let shown = match self.table.genera() {
            Some(genera) => genera[row].clone(),
            None if !self.table.holds_winners() => value.to_string(),
            None if value == DRAW.into() => "D".into(),
            None => if value.is_zero() { "L" } else { "." }.into(),
        };
        let padding = " ".repeat(1 + width - shown.len());
        if self.colour && value.is_zero() {
            format!("{padding}\x1b[1;7m{shown}\x1b[0m")
        } else {
            padding + &shown
        }
    }

    /// How many cells of width `cell` fit on a line, after a margin and its bar.
    fn cells_across(&self, margin: usize, cell: usize) -> usize {
        (self.width.saturating_sub(margin + " |".len()) / (cell + 1)).max(1)
    }

    fn sequence(&self, first: i64, out: &mut impl Write) -> io::Result<()> {
        let name = &self.table.variables()[0];
        let length = self.table.len();
        let last = first + (length as i64 - 1);
        let margin = name
            .chars()
            .count()
            .max(first.to_string().len())
            .max(last.to_string().len());
        let cell = self.digits.max(NARROWEST_COLUMN);
        let fitting = self.cells_across(margin, cell);
        let across = match self.table.period {
            // A line of whole periods makes each column constant.
            Some((_, period)) if period <= fitting => {
                fitting.min(period.max(PERIODIC_LINE_LENGTH)) / period * period
            }
            _ => ROUND_LINE_LENGTHS
                .into_iter()
                .find(|&across| across <= fitting)
                .unwrap_or(fitting),
        };
        let offsets =
            (0..across.min(length)).map(|offset| format!(" {:>cell$}", format!("+{offset}")));
        writeln!(out, "{name:>margin$} |{}", offsets.collect::<String>())?;
        for start in (0..length).step_by(across) {
            let cells = (start..length.min(start + across)).map(|row| self.cell(Some(row), cell));
            writeln!(
                out,
                "{:>margin$} |{}",
                first + start as i64,
                cells.collect::<String>()
            )?;
        }
        Ok(())
    }

    /// A grid too wide for the page is printed in several panels.
    fn grid(&self, grid: &Grid, out: &mut impl Write) -> io::Result<()> {
        let corner = self.table.variables().join("\\");
        let margin = grid.rows.width().max(corner.chars().count());
        let cell = grid.columns.width().max(self.digits);
        let across = self.cells_across(margin, cell);
        let mut columns = grid.columns.iter();
        for panel in 0..grid.columns.count().div_ceil(across) {
            let labels: Vec<i64> = columns.by_ref().take(across).collect();
            let heading: String = labels
                .iter()
                .map(|label| format!(" {label:>cell$}"))
                .collect();
            writeln!(
                out,
                "{}{corner:>margin$} |{heading}",
                if panel == 0 { "" } else { "\n" }
            )?;
            for row in grid.rows.iter() {
                let cells: String = labels
                    .iter()
                    .map(|&column| self.cell(grid.row_index.row(&[row, column]), cell))
                    .collect();
                writeln!(out, "{row:>margin$} |{}", cells.trim_end())?;
            }
        }
        Ok(())
    }

    fn rows(&self, budget: &Budget, out: &mut impl Write) -> Ending {
        let names = self.table.variables();
        let mut widths: Vec<usize> = names.iter().map(|name| name.chars().count()).collect();
        for point in self.table.points() {
            for (width, field) in widths.iter_mut().zip(point) {
                let length = field.to_string().chars().count();
                budget.spend(length as u64)?;
                *width = length.min(PLAIN_WIDTH).max(*width);
            }
        }
        let line = |fields: &[String]| {
            fields
                .iter()
                .zip(&widths)
                .map(|(field, width)| format!("{field:>width$} "))
                .collect::<String>()
        };
        let heading = heading(self.table);
        let cell = self.digits.max("winner".len());
        writeln!(out, "{}| {heading:>cell$}", line(names))?;
        for (row, (point, _)) in self.table.rows().enumerate() {
            writeln!(out, "{}|{}", line(&point), self.cell(Some(row), cell))?;
        }
        Ok(())
    }
}

/// The rows of a table of two variables, by their place on a page.
struct Grid {
    rows: Labels,
    columns: Labels,
    row_index: RowIndex,
}

impl Grid {
    /// `None` unless the table has two integer variables and fills enough of their grid.
    fn new(table: &Table, budget: &Budget) -> crate::Result<Option<Self>> {
        if table.variables().len() != 2 {
            return Ok(None);
        }
        let Some(row_index) = RowIndex::new(table, budget)? else {
            return Ok(None);
        };
        let rows = row_index.labels(0, budget)?;
        let columns = row_index.labels(1, budget)?;
        let is_full =
            rows.count().saturating_mul(columns.count()) <= MOST_CELLS_A_ROW * table.len();
        Ok(is_full.then_some(Self {
            rows,
            columns,
            row_index,
        }))
    }
}

//! Tables as text, CSV, b-files and JSON.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::args::Format;
use super::{Outcome, json};
use crate::base::text;
use crate::lang::Value;
use crate::{Certainty, Error, Nimber, Player, Summary, Table};

/// The width that text is wrapped to when it does not go to a terminal.
const PLAIN_WIDTH: usize = 100;

pub(super) fn print(table: &Table, format: Format, out: &mut impl Write) -> Outcome {
    let word = |value: Nimber| {
        if table.holds_winners() { Player::winner(!value.is_zero()).to_string() } else { value.to_string() }
    };
    let heading = if table.holds_winners() { "winner" } else { "value" };
    match format {
        Format::Text => Page::new(table).print(out)?,
        Format::Csv => {
            writeln!(out, "{}", text::joined(table.variables().iter().map(String::as_str).chain([heading]), ","))?;
            for (point, value) in table.points().zip(table.values()) {
                for field in &point {
                    match field {
                        Value::Int(int) => write!(out, "{int},")?,
                        _ => write!(out, "\"{}\",", field.to_string().replace('"', "\"\""))?,
                    }
                }
                writeln!(out, "{}", word(value))?;
            }
        }
        Format::Bfile => {
            if table.variables().len() != 1 || table.points().any(|point| point[0].int().is_err()) {
                return Err(Error::input("a b-file needs a family of one integer variable")
                    .help("use `--format csv`")
                    .into());
            }
            table.points().zip(table.values()).try_for_each(|(point, value)| writeln!(out, "{} {value}", point[0]))?;
        }
        Format::Json => {
            write!(
                out,
                r#"{{"variables":{},"of":"{heading}","certainty":"{}","rows":["#,
                serde_json::json!(table.variables()),
                table.certainty()
            )?;
            for (index, (mut row, value)) in table.rows().enumerate() {
                row.push(word(value));
                out.write_all(if index == 0 { b"" } else { b"," })?;
                serde_json::to_writer(&mut *out, &row).map_err(io::Error::from)?;
            }
            writeln!(out, "]}}")?;
        }
    }
    Ok(())
}

pub(super) fn print_summary(summary: &Summary, certainty: Certainty, format: Format, out: &mut impl Write) -> Outcome {
    let object = json::summary(summary, certainty);
    let fields = || object.as_object().into_iter().flatten().map(|(key, value)| (key, value.as_str().unwrap_or("")));
    match format {
        Format::Json => writeln!(out, "{object}")?,
        Format::Csv => writeln!(
            out,
            "{}\n{}",
            text::joined(fields().map(|field| field.0), ","),
            text::joined(fields().map(|field| field.1), ",")
        )?,
        _ => fields()
            .filter(|(_, value)| !value.is_empty())
            .try_for_each(|(key, value)| writeln!(out, "{key:10}{value}"))?,
    }
    Ok(())
}

/// A table laid out for reading.
struct Page<'a> {
    table: &'a Table,
    width: usize,
    colour: bool,
    /// The width of the widest value.
    digits: usize,
}

impl<'a> Page<'a> {
    fn new(table: &'a Table) -> Self {
        let width = terminal_size::terminal_size_of(io::stdout()).map_or(PLAIN_WIDTH, |(width, _)| width.0.into());
        Self { table, width, colour: super::wants_colour(&io::stdout()), digits: table.values.max().to_string().len() }
    }

    /// A row's value after a space, right-aligned. Lost positions stand out on a terminal.
    fn cell(&self, row: Option<usize>, width: usize) -> String {
        let Some(value) = row.map(|row| self.table.values.get(row)) else { return format!(" {:>width$}", "") };
        let shown = match (self.table.holds_winners(), value.is_zero()) {
            (true, lost) => if lost { "L" } else { "." }.into(),
            (false, _) => value.to_string(),
        };
        let padding = " ".repeat(1 + width - shown.len());
        if self.colour && value.is_zero() { format!("{padding}\x1b[1;7m{shown}\x1b[0m") } else { padding + &shown }
    }

    fn print(&self, out: &mut impl Write) -> io::Result<()> {
        let columns: Option<Vec<Vec<i64>>> =
            (0..self.table.variables().len()).map(|variable| self.table.column(variable)).collect();
        match columns.as_deref() {
            _ if self.table.is_empty() => return writeln!(out, "The family has no members."),
            Some([heaps]) if heaps.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1])) => {
                self.sequence(heaps, out)?
            }
            Some([rows, columns]) if let Some(grid) = Grid::new(rows, columns) => self.grid(&grid, out)?,
            _ => self.rows(out)?,
        }
        if self.table.holds_winners() {
            writeln!(out, "L: the player to move loses.")?;
        }
        Ok(())
    }

    fn sequence(&self, heaps: &[i64], out: &mut impl Write) -> io::Result<()> {
        let name = &self.table.variables()[0];
        let margin = [heaps[0], heaps[heaps.len() - 1]]
            .map(|heap| heap.to_string().len())
            .into_iter()
            .fold(name.chars().count(), usize::max);
        let cell = self.digits.max(3);
        let fitting = (self.width.saturating_sub(margin + 2) / (cell + 1)).max(1);
        // A proved period that fits a line is shown as columns.
        let period = self.table.period.map(|(_, period)| period).filter(|&period| period <= fitting);
        let across = period.map_or_else(
            || [50, 20, 10, 5].into_iter().find(|&across| across <= fitting).unwrap_or(fitting),
            |period| fitting.min(period.max(20)) / period * period,
        );
        let offsets = (0..across.min(heaps.len())).map(|offset| format!(" {:>cell$}", format!("+{offset}")));
        writeln!(out, "{name:>margin$} |{}", offsets.collect::<String>())?;
        for start in (0..heaps.len()).step_by(across) {
            let cells = (start..heaps.len().min(start + across)).map(|row| self.cell(Some(row), cell));
            writeln!(out, "{:>margin$} |{}", heaps[start], cells.collect::<String>())?;
        }
        Ok(())
    }

    /// A grid too wide for the page is printed in several panels.
    fn grid(&self, grid: &Grid, out: &mut impl Write) -> io::Result<()> {
        let corner = self.table.variables().join("\\");
        let widest = |labels: &[i64]| labels.iter().map(|label| label.to_string().len()).max().unwrap_or(0);
        let (margin, cell) = (widest(&grid.rows).max(corner.chars().count()), widest(&grid.columns).max(self.digits));
        let across = (self.width.saturating_sub(margin + 2) / (cell + 1)).max(1);
        for (panel, labels) in grid.columns.chunks(across).enumerate() {
            let heading: String = labels.iter().map(|label| format!(" {label:>cell$}")).collect();
            writeln!(out, "{}{corner:>margin$} |{heading}", if panel == 0 { "" } else { "\n" })?;
            for (row, label) in grid.cells.chunks(grid.columns.len()).zip(&grid.rows) {
                let cells: String =
                    row[panel * across..][..labels.len()].iter().map(|&row| self.cell(row, cell)).collect();
                writeln!(out, "{label:>margin$} |{}", cells.trim_end())?;
            }
        }
        Ok(())
    }

    fn rows(&self, out: &mut impl Write) -> io::Result<()> {
        let names = self.table.variables();
        let mut widths: Vec<usize> = names.iter().map(|name| name.chars().count()).collect();
        for (point, _) in self.table.rows() {
            widths
                .iter_mut()
                .zip(point)
                .for_each(|(width, field)| *width = field.chars().count().min(PLAIN_WIDTH).max(*width));
        }
        let line = |fields: &[String]| {
            fields.iter().zip(&widths).map(|(field, width)| format!("{field:>width$} ")).collect::<String>()
        };
        let (heading, cell) = (if self.table.holds_winners() { "winner" } else { "value" }, self.digits.max(6));
        writeln!(out, "{}| {heading:>cell$}", line(names))?;
        self.table
            .rows()
            .enumerate()
            .try_for_each(|(row, (point, _))| writeln!(out, "{}|{}", line(&point), self.cell(Some(row), cell)))
    }
}

/// The rows of a table of two variables, by their place on a page.
struct Grid {
    rows: Vec<i64>,
    columns: Vec<i64>,
    cells: Vec<Option<usize>>,
}

impl Grid {
    /// `None` if most of the grid would be empty.
    fn new(rows: &[i64], columns: &[i64]) -> Option<Self> {
        let [row_places, column_places] = [rows, columns].map(|labels| {
            let distinct: std::collections::BTreeSet<i64> = labels.iter().copied().collect();
            distinct.into_iter().zip(0..).collect::<BTreeMap<i64, usize>>()
        });
        let area = row_places.len().checked_mul(column_places.len()).filter(|&area| area <= 4 * rows.len())?;
        let mut cells = vec![None; area];
        for (index, (row, column)) in rows.iter().zip(columns).enumerate() {
            cells[row_places[row] * column_places.len() + column_places[column]] = Some(index);
        }
        Some(Self { rows: row_places.into_keys().collect(), columns: column_places.into_keys().collect(), cells })
    }
}

//! A table as an array to paste into a program.

use std::io::{self, Write};

use super::args::Emit;
use super::metered::Metered;
use super::row_index::{Point, RowIndex};
use super::status::Ending;
use crate::base::{Budget, text};
use crate::{Error, Nimber, Result, Table, lang};

/// An axis that starts no later than this is padded from 0, so that a variable is its own index.
const MOST_PADDING: i64 = 16;
/// An array may have this many entries for each row of the table, and `SPARE_ENTRIES` more.
const MOST_ENTRIES_A_ROW: usize = 16;
const SPARE_ENTRIES: usize = 5000;
const LINE_WIDTH: usize = 100;
const INDENT: &str = "    ";

pub(super) fn print(
    table: &Table,
    language: Emit,
    budget: &Budget,
    out: &mut impl Write,
) -> Ending {
    let array = Array::new(table, language, budget)?;
    let out = &mut Metered::new(out, budget);
    array.comment(out)?;
    array.declaration(out)?;
    array.entries(&mut Point::new(), out)?;
    Ok(writeln!(
        out,
        "{}",
        if language == Emit::Python { "" } else { ";" }
    )?)
}

struct Array<'t> {
    table: &'t Table,
    row_index: RowIndex,
    axes: Vec<Axis>,
    language: Emit,
    /// The width of an entry: a power of two from 8 up.
    bits: u64,
}

struct Axis {
    /// The variable's value at index 0.
    start: i64,
    extent: usize,
}

fn unfit(cause: &str) -> Error {
    Error::input(format!("this table cannot be an array: {cause}")).help("use `--format csv`")
}

fn volume(axes: &[Axis]) -> usize {
    axes.iter()
        .fold(1, |volume, axis| volume.saturating_mul(axis.extent))
}

impl<'t> Array<'t> {
    fn new(table: &'t Table, language: Emit, budget: &Budget) -> Result<Self> {
        let row_index = RowIndex::new(table, budget)?
            .ok_or_else(|| unfit("it needs rows, and integer variables"))?;
        let mut axes = Vec::new();
        for variable in 0..table.variables().len() {
            let labels = row_index.labels(variable, budget)?;
            let start = if (0..=MOST_PADDING).contains(&labels.least()) {
                0
            } else {
                labels.least()
            };
            axes.push(Axis {
                start,
                extent: labels.greatest().abs_diff(start).saturating_add(1) as usize,
            });
        }
        if volume(&axes) > MOST_ENTRIES_A_ROW * table.len() + SPARE_ENTRIES {
            return Err(unfit("its rows are too sparse"));
        }
        let bits = table.values.max().0.bit_length().next_power_of_two().max(8);
        if bits > 64 && language != Emit::Python {
            return Err(unfit(
                "its values need more than 64 bits, which only Python has",
            ));
        }
        Ok(Self {
            table,
            row_index,
            axes,
            language,
            bits,
        })
    }

    fn name(&self) -> &'static str {
        if self.language == Emit::Rust {
            "TABLE"
        } else {
            "table"
        }
    }

    fn comment(&self, out: &mut impl Write) -> io::Result<()> {
        let table = self.table;
        let index = |(name, &Axis { start, .. }): (&String, &Axis)| match start {
            0 => format!("[{name}]"),
            _ => format!(
                "[{name} {} {}]",
                if start < 0 { '+' } else { '-' },
                start.unsigned_abs()
            ),
        };
        let indices: String = table
            .variables()
            .iter()
            .zip(&self.axes)
            .map(index)
            .collect();
        let comment = if self.language == Emit::Python {
            "#"
        } else {
            "//"
        };
        let meaning = if table.holds_winners() {
            "1 where the first player wins"
        } else {
            "the Grundy value of"
        };
        // Python takes `coding:` or `coding=` in a first comment for the file's encoding.
        let family = text::caption(&lang::uncommented(&table.family))
            .replace("coding:", "coding :")
            .replace("coding=", "coding =");
        let family = text::shortened(&family);
        writeln!(
            out,
            "{comment} {}{indices} is {meaning} {family} ({}).",
            self.name(),
            table.certainty()
        )?;
        if volume(&self.axes) > table.len() {
            writeln!(out, "{comment} Entries outside the family are 0.")?;
        }
        Ok(())
    }

    fn declaration(&self, out: &mut impl Write) -> io::Result<()> {
        let name = self.name();
        let extents = self.axes.iter().map(|axis| axis.extent);
        match self.language {
            Emit::Python => write!(out, "{name} = "),
            Emit::Rust => {
                let kind = extents
                    .rev()
                    .fold(format!("u{}", self.bits), |inner, extent| {
                        format!("[{inner}; {extent}]")
                    });
                write!(out, "static {name}: {kind} = ")
            }
            Emit::Cpp => {
                let word = ["char", "short", "int", "long long"][self.bits.ilog2() as usize - 3];
                let extents: String = extents.map(|extent| format!("[{extent}]")).collect();
                write!(out, "const unsigned {word} {name}{extents} = ")
            }
        }
    }

    /// The part of the array in which the first variables are `point`.
    fn entries(&self, point: &mut Point, out: &mut impl Write) -> io::Result<()> {
        let depth = point.len();
        let indent = INDENT.repeat(depth);
        let [open, close] = if self.language == Emit::Cpp {
            ["{", "}"]
        } else {
            ["[", "]"]
        };
        write!(out, "{open}")?;
        if depth + 1 == self.axes.len() {
            self.numbers(point, &indent, out)?;
            return write!(out, "{}{close}", if depth == 0 { "\n" } else { "" });
        }
        let Axis { start, extent } = self.axes[depth];
        for index in 0..extent {
            write!(out, "\n{indent}{INDENT}")?;
            point.push(start + index as i64);
            self.entries(point, out)?;
            point.pop();
            write!(out, ",")?;
        }
        write!(out, "\n{indent}{close}")
    }

    /// The entries along the last axis, wrapped.
    fn numbers(&self, point: &mut Point, indent: &str, out: &mut impl Write) -> io::Result<()> {
        let Axis { start, extent } = self.axes[point.len()];
        let suffix = if self.language == Emit::Cpp && self.bits == 64 {
            "ULL"
        } else {
            ""
        };
        // An array of one axis starts on a fresh line, as if the declaration had filled its own.
        let mut used = if point.is_empty() {
            LINE_WIDTH
        } else {
            indent.len()
        };
        let mut item = Vec::new();
        for index in 0..extent {
            point.push(start + index as i64);
            let value = self
                .row_index
                .row(point)
                .map_or(Nimber::ZERO, |row| self.table.values.get(row));
            point.pop();
            item.clear();
            write!(
                item,
                "{value}{suffix}{}",
                if index + 1 < extent { "," } else { "" }
            )?;
            if used + item.len() >= LINE_WIDTH {
                write!(out, "\n{indent}{INDENT}")?;
                used = indent.len() + INDENT.len();
            } else if index > 0 {
                out.write_all(b" ")?;
            }
            out.write_all(&item)?;
            used += item.len() + 1;
        }
        Ok(())
    }
}

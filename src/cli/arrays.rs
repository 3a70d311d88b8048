//! A table as an array to paste into a program.

use std::io::Write;

use super::Outcome;
use super::args::Emit;
use crate::base::text;
use crate::{Error, Nimber, Table};

/// An axis that starts no later than this is padded from 0, so that a variable is its own index.
const MOST_PADDING: i64 = 16;
const LINE_WIDTH: usize = 100;

pub(super) fn print(table: &Table, language: Emit, out: &mut impl Write) -> Outcome {
    let columns: Option<Vec<Vec<i64>>> = (0..table.variables().len()).map(|variable| table.column(variable)).collect();
    let unfit =
        |cause: &str| Error::input(format!("this table cannot be an array: {cause}")).help("use `--format csv`");
    let columns = columns
        .filter(|columns| !columns.is_empty() && !table.is_empty())
        .ok_or_else(|| unfit("it needs rows, and integer variables"))?;
    let least = |column: &Vec<i64>| {
        column.iter().copied().min().filter(|least| !(0..=MOST_PADDING).contains(least)).unwrap_or(0)
    };
    let starts: Vec<i64> = columns.iter().map(least).collect();
    let extent = |(column, &start): (&Vec<i64>, &i64)| {
        column.iter().map(|at| at.abs_diff(start)).max().unwrap_or(0).saturating_add(1) as usize
    };
    let extents: Vec<usize> = columns.iter().zip(&starts).map(extent).collect();
    let volume = extents.iter().try_fold(1_usize, |volume, &extent| volume.checked_mul(extent));
    let mut cells = vec![
        Nimber::ZERO;
        volume
            .filter(|&volume| volume <= 16 * table.len() + 5000)
            .ok_or_else(|| unfit("its rows are too sparse"))?
    ];
    for (row, value) in table.values().enumerate() {
        cells[(0..extents.len())
            .fold(0, |index, axis| index * extents[axis] + columns[axis][row].abs_diff(starts[axis]) as usize)] = value;
    }
    let bits = table.values.max().0.bit_length().next_power_of_two().max(8);
    if bits > 64 && language != Emit::Python {
        return Err(unfit("its values need more than 64 bits, which only Python has").into());
    }

    let index = |(name, &start): (&String, &i64)| match start {
        0 => format!("[{name}]"),
        _ => format!("[{name} {} {}]", if start < 0 { '+' } else { '-' }, start.unsigned_abs()),
    };
    let (name, comment) =
        (if language == Emit::Rust { "TABLE" } else { "table" }, if language == Emit::Python { "#" } else { "//" });
    let meaning = if table.holds_winners() { "1 where the first player wins" } else { "the Grundy value of" };
    // The family is the user's text: no line end or backslash in it may carry the comment on or off.
    let family = text::shortened(&text::joined(
        table
            .family
            .split(|character: char| character.is_whitespace() || character.is_control() || character == '\\')
            .filter(|word| !word.is_empty()),
        " ",
    ));
    writeln!(
        out,
        "{comment} {name}{} is {meaning} {family} ({}).",
        table.variables().iter().zip(&starts).map(index).collect::<String>(),
        table.certainty()
    )?;
    if cells.len() > table.len() {
        writeln!(out, "{comment} Entries outside the family are 0.")?;
    }
    match language {
        Emit::Python => write!(out, "{name} = ")?,
        Emit::Rust => write!(
            out,
            "static {name}: {} = ",
            extents.iter().rev().fold(format!("u{bits}"), |inner, extent| format!("[{inner}; {extent}]"))
        )?,
        Emit::Cpp => {
            let word = ["char", "short", "int", "long long"][bits.ilog2() as usize - 3];
            write!(
                out,
                "const unsigned {word} {name}{} = ",
                extents.iter().map(|extent| format!("[{extent}]")).collect::<String>()
            )?;
        }
    }
    let style = Style {
        brackets: if language == Emit::Cpp { ["{", "}"] } else { ["[", "]"] },
        suffix: if language == Emit::Cpp && bits == 64 { "ULL" } else { "" },
    };
    nested(&cells, &extents, 0, &style, out)?;
    Ok(writeln!(out, "{}", if language == Emit::Python { "" } else { ";" })?)
}

struct Style {
    brackets: [&'static str; 2],
    suffix: &'static str,
}

fn nested(
    cells: &[Nimber],
    extents: &[usize],
    depth: usize,
    style: &Style,
    out: &mut impl Write,
) -> std::io::Result<()> {
    let (indent, [open, close]) = ("    ".repeat(depth), style.brackets);
    write!(out, "{open}")?;
    if extents.len() > 1 {
        for part in cells.chunks(cells.len() / extents[0]) {
            write!(out, "\n{indent}    ")?;
            nested(part, &extents[1..], depth + 1, style, out)?;
            write!(out, ",")?;
        }
        return write!(out, "\n{indent}{close}");
    }
    let mut used = if depth == 0 { LINE_WIDTH } else { indent.len() };
    for (index, cell) in cells.iter().enumerate() {
        let item = format!("{cell}{}{}", style.suffix, if index + 1 < cells.len() { "," } else { "" });
        if used + item.len() >= LINE_WIDTH {
            write!(out, "\n{indent}    ")?;
            used = indent.len() + 4;
        } else if index > 0 {
            write!(out, " ")?;
        }
        write!(out, "{item}")?;
        used += item.len() + 1;
    }
    write!(out, "{}{close}", if depth == 0 { "\n" } else { "" })
}

//! Tables as CSV, b-files and JSON. Each streams, row by row.

use std::cmp::Ordering;
use std::io::Write;

use super::args::Format;
use super::metered::Metered;
use super::{Outcome, json, page, tell};
use crate::base::{Budget, Int, text};
use crate::formats::rows;
use crate::{Certainty, Error, Summary, Table};

/// The OEIS takes no longer line in a b-file.
const LONGEST_BFILE_LINE: usize = 1000;

pub(super) fn print(table: &Table, format: Format, budget: &Budget, out: &mut impl Write) -> Outcome {
    let out = &mut Metered::new(out, budget);
    match format {
        Format::Text => page::print(table, budget, out),
        Format::Csv => Ok(rows::csv(table, out)?),
        Format::Bfile => bfile(table, budget, out),
        Format::Json => Ok(rows::json(table, out)?),
    }
}

/// The variables of each row, one row a line.
pub(super) fn print_points(table: &Table, budget: &Budget, out: &mut impl Write) -> Outcome {
    let out = &mut Metered::new(out, budget);
    Ok(table.points().try_for_each(|point| writeln!(out, "{}", text::joined(&point, " ")))?)
}

fn bfile(table: &Table, budget: &Budget, out: &mut impl Write) -> Outcome {
    if table.variables().len() != 1 || table.stretches.iter().any(|stretch| stretch.first[0].int().is_err()) {
        return Err(Error::input("a b-file needs a family of one integer variable").help("use `--format csv`").into());
    }
    warn_of_breaks(table, budget)?;
    let mut line = Vec::new();
    let mut warned = false;
    for (number, (point, value)) in (1_u64..).zip(table.points().zip(table.values())) {
        line.clear();
        writeln!(line, "{} {value}", point[0])?;
        if line.trim_ascii_end().len() > LONGEST_BFILE_LINE && !std::mem::replace(&mut warned, true) {
            let length = format!("line {number} of the b-file has more than {LONGEST_BFILE_LINE} characters");
            tell("warning", &format!("{length}, which the OEIS does not take"));
        }
        out.write_all(&line)?;
    }
    Ok(())
}

/// Warns of the first break of each kind in a b-file's indices.
fn warn_of_breaks(table: &Table, budget: &Budget) -> crate::Result<()> {
    let mut told = Vec::new();
    for pair in table.stretches.windows(2) {
        budget.spend(1)?;
        let last: Int = pair[0].first[0].int()? + (pair[0].length as i64 - 1);
        let next = pair[1].first[0].int()?;
        let fault = match next.cmp(&(&last + 1)) {
            Ordering::Equal => continue,
            Ordering::Greater => "has a gap",
            Ordering::Less if next >= pair[0].first[0].int()? => "repeats an index",
            Ordering::Less => "repeats an index or goes back",
        };
        if !told.contains(&fault) {
            told.push(fault);
            let step = text::shortened(&format!("{next} follows {last}"));
            tell("warning", &format!("the b-file {fault}: {step}, but the OEIS needs consecutive indices"));
        }
    }
    Ok(())
}

pub(super) fn print_summary(summary: &Summary, certainty: Certainty, format: Format, out: &mut impl Write) -> Outcome {
    let object = json::summary(summary, certainty);
    let fields = || json::cells(&object);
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

//! The verb `table`. Rows are written one at a time, so the text of a long table is never held in memory.

use std::cmp::Ordering;
use std::io::{self, Write};

use super::args::{Format, TableArgs};
use super::metered::Metered;
use super::output::{tell, warn};
use super::setup::Setup;
use super::status::Ending;
use super::{arrays, layout, plot, progress, signals};
use crate::base::{Budget, Int, text};
use crate::formats::{json, rows};
use crate::{Certainty, Error, Summary, Table, Tabulate};

/// The OEIS takes no longer line in a b-file.
const LONGEST_BFILE_LINE: usize = 1000;

pub(super) fn run(setup: &Setup, args: TableArgs, out: &mut impl Write) -> Ending {
    let Setup {
        context, budget, ..
    } = setup;
    let format = setup.shared.format;
    let TableArgs {
        family,
        summary,
        winner,
        lost,
        plot,
        checkpoint,
        emit,
        genus,
        draws,
    } = args;
    let has_checkpoint = checkpoint.is_some();
    let to = setup.optional("--to", family.to)?;
    let request = Tabulate {
        family: family.family,
        to,
        winner,
        lost,
        checkpoint,
        genus,
        draws,
    };
    let picture = plot
        .map(|path| plot::Picture::new(path, context, &request.family))
        .transpose()?;
    if summary && picture.is_none() {
        let (summary, certainty, warnings) =
            signals::saving(has_checkpoint, || context.summary_and_warnings(&request))?;
        warn(&warnings);
        return Ok(print_summary(&summary, certainty, format, out)?);
    }
    let table = signals::saving(has_checkpoint, || context.table(&request))?;
    warn(table.warnings());
    if table.certainty() == Certainty::Conjectured {
        tell(
            "warning",
            "these rows are conjectured: they lie beyond exact computation, and come from a law that fits",
        );
    }
    if let Some(picture) = picture {
        picture.save(&table, budget)?;
        progress::clear();
        if summary {
            return Ok(print_summary(
                &table.summary(),
                table.certainty(),
                format,
                out,
            )?);
        }
        if format == Format::Text {
            return Ok(writeln!(
                out,
                "Plotted {} in {}.",
                text::counted(table.len(), "position"),
                picture.path.display()
            )?);
        }
    }
    if let Some(language) = emit {
        return arrays::print(&table, language, budget, out);
    }
    let out = &mut Metered::new(out, budget);
    match format {
        Format::Text if lost => Ok(table
            .points()
            .try_for_each(|point| writeln!(out, "{}", text::joined(&point, " ")))?),
        Format::Text => layout::print(&table, budget, out),
        Format::Csv => Ok(rows::csv(&table, out)?),
        Format::Bfile => bfile(&table, budget, out),
        Format::Json => Ok(rows::json(&table, out)?),
    }
}

fn bfile(table: &Table, budget: &Budget, out: &mut impl Write) -> Ending {
    if table.variables().len() != 1
        || table
            .stretches
            .iter()
            .any(|stretch| stretch.first[0].as_int().is_none())
    {
        return Err(
            Error::input("a b-file needs a family of one integer variable")
                .help("use `--format csv`")
                .into(),
        );
    }
    warn_of_breaks(table, budget)?;
    let mut line = Vec::new();
    let mut warned = false;
    for (number, (point, value)) in (1_u64..).zip(table.points().zip(table.values())) {
        line.clear();
        writeln!(line, "{} {value}", point[0])?;
        if !warned && line.trim_ascii_end().len() > LONGEST_BFILE_LINE {
            warned = true;
            let length = format!(
                "line {number} of the b-file has more than {LONGEST_BFILE_LINE} characters"
            );
            tell(
                "warning",
                &format!("{length}, which the OEIS does not take"),
            );
        }
        out.write_all(&line)?;
    }
    Ok(())
}

/// Warns where a b-file's indices are not consecutive, once for each kind of fault.
fn warn_of_breaks(table: &Table, budget: &Budget) -> crate::Result<()> {
    let mut told = Vec::new();
    for pair in table.stretches.windows(2) {
        budget.spend(1)?;
        let first = pair[0].first[0].int()?;
        let last: Int = first + (pair[0].length as i64 - 1);
        let next = pair[1].first[0].int()?;
        let fault = match next.cmp(&(&last + 1)) {
            Ordering::Equal => continue,
            Ordering::Greater => "has a gap",
            Ordering::Less if next >= first => "repeats an index",
            Ordering::Less => "repeats an index or goes back",
        };
        if !told.contains(&fault) {
            told.push(fault);
            let step = text::shortened(&format!("{next} follows {last}"));
            tell(
                "warning",
                &format!("the b-file {fault}: {step}, but the OEIS needs consecutive indices"),
            );
        }
    }
    Ok(())
}

fn print_summary(
    summary: &Summary,
    certainty: Certainty,
    format: Format,
    out: &mut impl Write,
) -> io::Result<()> {
    let object = json::summary(summary, certainty);
    match format {
        Format::Json => writeln!(out, "{object}"),
        Format::Csv => {
            let (keys, values): (Vec<_>, Vec<_>) = json::cells(&object).unzip();
            writeln!(out, "{}\n{}", keys.join(","), values.join(","))
        }
        _ => json::cells(&object)
            .filter(|(_, value)| !value.is_empty())
            .try_for_each(|(key, value)| writeln!(out, "{key:10}{value}")),
    }
}

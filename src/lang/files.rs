//! Reads the data behind `@FILE`.

use std::sync::Arc;

use crate::base::text::cells::{self, BadCell};
use crate::base::{Budget, Error, Int, Result, Source, Span, text};
use crate::ir::{FileForm, Value};

pub(super) fn open(path: &str, budget: &Budget) -> Result<Arc<Source>> {
    Ok(Source::new(
        if path == "-" { "standard input" } else { path },
        text::read_path(path.as_ref(), budget)?,
    ))
}

pub(crate) fn value(source: &Arc<Source>, form: FileForm, budget: &Budget) -> Result<Value> {
    if form == FileForm::Drawing {
        if let Some((at, found)) = source.text.match_indices(text::is_misread).next() {
            return Err(text::not_utf8()
                .at(Span::new(at, at + found.len()))
                .within(source));
        }
        budget.reserve(source.text.len() as u64, 1)?;
        return Ok(Value::text(source.text.as_str()));
    }
    let mut items = Vec::new();
    let mut offset = 0;
    let mut columns = Columns::default();
    for line in source.text.split('\n') {
        budget.spend(1)?;
        let span = Span::new(offset, offset + line.len());
        let row = integers(line, offset, budget).map_err(|error| error.within(source))?;
        offset += line.len() + 1;
        budget.grow(&mut items, row.len())?;
        match form {
            _ if row.is_empty() => {}
            FileForm::Integers => items.extend(row),
            FileForm::Rows => {
                columns
                    .add(line, span, budget)
                    .map_err(|error| error.within(source))?;
                items.push(Value::list(row)?);
            }
            // A line in the language's own syntax, with brackets, may hold many pairs.
            _ if row.len() == 2 || row.len() % 2 == 0 && line.contains(['(', '[']) => {
                row.chunks(2)
                    .try_for_each(|pair| Value::list(pair.into()).map(|pair| items.push(pair)))?;
            }
            _ => {
                let error = Error::input(format!(
                    "an edge is two vertices, but this line has {}",
                    text::counted(row.len(), "number")
                ));
                return Err(error
                    .at(span)
                    .within(source)
                    .help("write one edge a line, with no count at the top"));
            }
        }
    }
    Value::list(items)
}

/// What each column of a CSV file has held. Empty cells are skipped, which must not move a number to another column.
#[derive(Default)]
struct Columns(Vec<Column>);

#[derive(Clone, Copy)]
enum Column {
    Filled,
    /// Empty, with a number to its right, on this line.
    Gap(Span),
}

impl Columns {
    fn add(&mut self, line: &str, span: Span, budget: &Budget) -> Result<()> {
        let data = line
            .split('#')
            .next()
            .unwrap_or("")
            .trim_end_matches(cells::is_separator);
        for (index, cell) in data.split([',', ';']).enumerate() {
            let column = if cell.chars().all(cells::is_separator) {
                Column::Gap(span)
            } else {
                Column::Filled
            };
            match (self.0.get(index), column) {
                (None, _) => {
                    budget.grow(&mut self.0, 1)?;
                    self.0.push(column);
                }
                (Some(Column::Filled), Column::Gap(gap))
                | (Some(&Column::Gap(gap)), Column::Filled) => {
                    let error =
                        Error::input(format!("the cell in column {} is empty", index + 1)).at(gap);
                    return Err(error
                        .help("fill it, or the numbers after it would move to the wrong column"));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// The integers of one line, which starts at `offset` in its file.
fn integers(line: &str, offset: usize, budget: &Budget) -> Result<Vec<Value>> {
    let span_of = |part: &str| {
        let start = offset + cells::offset_in(line, part);
        Span::new(start, start + part.len())
    };
    let located = |BadCell { cell, error }| error.at(span_of(cell));
    let data = cells::uncommented(line).map_err(located)?;
    cells::refuse_split_numbers(data).map_err(located)?;
    let mut row = Vec::new();
    let parts =
        |character| cells::is_separator(character) || matches!(character, '(' | ')' | '[' | ']');
    for word in data.split(parts).filter(|word| !word.is_empty()) {
        budget.spend(1 + word.len() as u64 / 8)?;
        let span = span_of(word);
        let digits = word.strip_prefix(['-', '+']).unwrap_or(word);
        if digits.is_empty() || !digits.bytes().all(|digit| digit.is_ascii_digit()) {
            let error =
                Error::input(format!("`{}` is not an integer", text::shortened(word))).at(span);
            return Err(
                error.help("a data file holds integers in full digits, parted by spaces or commas, with no header")
            );
        }
        let magnitude = Int::parse(digits, 10).map_err(|error| error.at(span))?;
        budget.grow(&mut row, 1)?;
        row.push(
            if word.starts_with('-') {
                -&magnitude
            } else {
                magnitude
            }
            .into(),
        );
    }
    Ok(row)
}

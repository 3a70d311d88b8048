//! Finds a table's rows by their integer variables, in memory that grows with its stretches and not with its rows.

use std::ops::RangeInclusive;

use smallvec::SmallVec;

use crate::base::Budget;
use crate::{Result, Table};

pub(super) type Point = SmallVec<[i64; 2]>;

/// The rows of a table whose variables are all integers of 64 bits.
pub(super) struct RowIndex {
    /// For each variable, the lines along it, in the order of [`Line::key`]. None lies inside another.
    lines: Vec<Vec<Line>>,
}

/// Neighbouring rows in which one variable rises from `first` to `last`.
struct Line {
    /// The variables, with 0 for the one that rises.
    fixed: Point,
    first: i64,
    last: i64,
    /// The row at which the variable is `first`.
    row: usize,
}

impl Line {
    fn key(&self) -> (&[i64], i64) {
        (&self.fixed, self.first)
    }
}

impl RowIndex {
    /// `None` unless the table has rows and variables, and all of those are such integers.
    pub(super) fn new(table: &Table, budget: &Budget) -> Result<Option<Self>> {
        if table.is_empty() || table.variables().is_empty() {
            return Ok(None);
        }
        let mut lines: Vec<Vec<Line>> = table.variables().iter().map(|_| Vec::new()).collect();
        let mut row = 0;
        for stretch in &table.stretches {
            budget.spend(1)?;
            let point: Option<Point> = stretch.first.iter().map(|value| value.word()).collect();
            let Some(mut fixed) = point else {
                return Ok(None);
            };
            let first = std::mem::take(&mut fixed[stretch.rising]);
            let Some(last) = first.checked_add(stretch.length as i64 - 1) else {
                return Ok(None);
            };
            budget.grow(&mut lines[stretch.rising], 1)?;
            lines[stretch.rising].push(Line {
                fixed,
                first,
                last,
                row,
            });
            row += stretch.length;
        }
        for lines in &mut lines {
            lines.sort_unstable_by(|one, other| one.key().cmp(&other.key()));
            lines.dedup_by(|later, earlier| {
                later.fixed == earlier.fixed && later.last <= earlier.last
            });
        }
        Ok(Some(Self { lines }))
    }

    /// A row with these variables. Rows that share them share their value.
    pub(super) fn row(&self, point: &[i64]) -> Option<usize> {
        self.lines
            .iter()
            .enumerate()
            .filter(|(_, lines)| !lines.is_empty())
            .find_map(|(variable, lines)| {
                let mut fixed = Point::from_slice(point);
                let at = std::mem::take(&mut fixed[variable]);
                let line =
                    lines[..lines.partition_point(|line| line.key() <= (&fixed, at))].last()?;
                (line.fixed == fixed && at <= line.last)
                    .then(|| line.row + at.abs_diff(line.first) as usize)
            })
    }

    /// The values that `variable` takes.
    pub(super) fn labels(&self, variable: usize, budget: &Budget) -> Result<Labels> {
        let mut runs = Vec::new();
        for (rising, lines) in self.lines.iter().enumerate() {
            budget.grow(&mut runs, lines.len())?;
            for Line {
                fixed, first, last, ..
            } in lines
            {
                runs.push(if rising == variable {
                    *first..=*last
                } else {
                    fixed[variable]..=fixed[variable]
                });
            }
        }
        runs.sort_unstable_by_key(|run| *run.start());
        runs.dedup_by(|later, earlier| {
            let joins = *later.start() <= earlier.end().saturating_add(1);
            if joins {
                *earlier = *earlier.start()..=*earlier.end().max(later.end());
            }
            joins
        });
        Ok(Labels { runs })
    }
}

/// The values of one variable, as ascending runs with gaps between them. There is at least one.
pub(super) struct Labels {
    runs: Vec<RangeInclusive<i64>>,
}

impl Labels {
    pub(super) fn least(&self) -> i64 {
        *self.runs[0].start()
    }

    pub(super) fn greatest(&self) -> i64 {
        *self.runs[self.runs.len() - 1].end()
    }

    pub(super) fn count(&self) -> usize {
        self.runs
            .iter()
            .map(|run| run.end().abs_diff(*run.start()) as usize + 1)
            .sum()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = i64> {
        self.runs.iter().cloned().flatten()
    }

    /// How many characters the longest label has.
    pub(super) fn width(&self) -> usize {
        self.least()
            .to_string()
            .len()
            .max(self.greatest().to_string().len())
    }
}

//! The shape of a bar of chocolate.

use smallvec::smallvec;

use super::super::sides;
use crate::base::{Budget, Error, Result};
use crate::ir::{Args, Value};

/// The lengths of the rows, which are positive and never grow. The poisoned square starts the first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Shape(pub Vec<u64>);

impl Shape {
    pub(super) fn read(args: &[Value], budget: &Budget) -> Result<Self> {
        let too_long = || Error::limit("a side of this bar is longer than 2 ** 63");
        let length =
            |side: &crate::base::Int| side.to_i64().map(i64::unsigned_abs).ok_or_else(too_long);
        match args {
            [rows, columns] => {
                let [rows, columns] = sides(rows, columns)?;
                if rows.is_zero() || columns.is_zero() {
                    return Ok(Self::default());
                }
                budget.reserve(rows.saturate(), 4 * size_of::<Value>())?;
                Ok(Self(vec![length(columns)?; length(rows)? as usize]))
            }
            [list @ (Value::List(_) | Value::Range(_))] => {
                let rows = list.ints(budget)?;
                if let Some(row) = rows.iter().position(|row| row.is_negative()) {
                    return Err(Error::input(format!(
                        "row {} has a negative length ({})",
                        row + 1,
                        rows[row]
                    )));
                }
                if let Some(row) = rows.windows(2).position(|pair| pair[0] < pair[1]) {
                    let upper = &rows[row];
                    let lower = &rows[row + 1];
                    let problem = format!(
                        "row {} is longer than row {} ({lower} against {upper})",
                        row + 2,
                        row + 1
                    );
                    return Err(Error::input(problem)
                        .help("list the rows from the longest, which holds the poison"));
                }
                rows.iter()
                    .filter(|row| !row.is_zero())
                    .map(length)
                    .collect::<Result<_>>()
                    .map(Self)
            }
            [other] => Err(other.mismatch("a list of row lengths").help(USAGE)),
            _ => Err(Error::input("`chomp` takes one or two arguments").help(USAGE)),
        }
    }

    pub(super) fn args(&self) -> Result<Args> {
        Ok(smallvec![Value::integers(self.0.iter().copied())?])
    }

    pub(super) fn height(&self) -> usize {
        self.0.len()
    }

    pub(super) fn width(&self) -> u64 {
        self.0.first().copied().unwrap_or(0)
    }

    pub(super) fn squares(&self) -> u64 {
        self.0.iter().fold(0, |sum, &row| sum.saturating_add(row))
    }

    /// The squares that can be taken, as a row and a column from 0.
    pub(super) fn bites(&self) -> impl Iterator<Item = (usize, u64)> {
        self.0
            .iter()
            .enumerate()
            .flat_map(|(row, &length)| (0..length).map(move |column| (row, column)))
            .skip(1)
    }

    /// What is left once a square is taken, with all those below it and to its right.
    pub(super) fn bitten(&self, (row, column): (usize, u64)) -> Self {
        let cut = |(index, &length): (usize, &u64)| {
            if index < row {
                length
            } else {
                length.min(column)
            }
        };
        Self(
            self.0
                .iter()
                .enumerate()
                .map(cut)
                .take_while(|&length| length > 0)
                .collect(),
        )
    }

    /// The shape, transposed if it has more rows than columns. That changes no value.
    pub(super) fn landscape(&self) -> Self {
        if self.height() as u64 <= self.width() {
            return self.clone();
        }
        Self(
            (0..self.width())
                .map(|column| self.0.partition_point(|&length| length > column) as u64)
                .collect(),
        )
    }

    pub(super) fn contains(&self, other: &Self) -> bool {
        self.height() >= other.height()
            && self
                .0
                .iter()
                .zip(&other.0)
                .all(|(outer, inner)| outer >= inner)
    }
}

const USAGE: &str = "write `chomp(rows, columns)`, or list the rows as in `chomp([4, 4, 2])`";

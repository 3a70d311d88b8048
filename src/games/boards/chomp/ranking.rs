//! Numbers the shapes inside one outline.
//!
//! Shapes are ranked in the dictionary order of their rows, so every option comes before its parent. A rank is a sum
//! with one term for each row, which makes the rank of an option one addition away from that of the bite below it.

use super::shape::Shape;
use crate::base::{Budget, Error, Result};

/// How many bites are handled at once.
pub(super) const GROUP: usize = 8;

/// The ranks of the shapes inside an outline.
#[derive(Default)]
pub(super) struct Ranking {
    pub outline: Shape,
    /// `terms[row][length]` counts the ways to fill that row and those below it with the row shorter than `length`.
    /// Each row's last term is repeated to a whole number of groups.
    pub terms: Vec<Vec<u32>>,
    pub count: u32,
}

impl Ranking {
    /// Fails if the table would not fit the memory.
    pub(super) fn new(outline: Shape, budget: &Budget) -> Result<Self> {
        let too_many = || {
            Error::limit(
                "more than 2 ** 32 shapes can arise from this bar, which is too many to tabulate",
            )
        };
        // Each square is the corner of a different rectangle, so there are at least as many shapes as squares.
        u32::try_from(outline.squares()).map_err(|_| too_many())?;
        let mut terms: Vec<Vec<u32>> = Vec::new();
        for &longest in outline.0.iter().rev() {
            budget.reserve(longest + 2, 2 * size_of::<u32>())?;
            let mut row = vec![0_u32];
            for length in 0..=longest as usize {
                let below = terms
                    .last()
                    .map_or(1, |below| below[(length + 1).min(below.len() - 1)]);
                row.push(row[length].checked_add(below).ok_or_else(too_many)?);
            }
            row.resize(row.len().next_multiple_of(GROUP), row[row.len() - 1]);
            terms.push(row);
        }
        terms.reverse();
        let count = terms
            .first()
            .and_then(|row| row.last().copied())
            .unwrap_or(1);
        budget.reserve(
            count.into(),
            (outline.squares().max(1).ilog2() as usize / 8 + 1).next_power_of_two(),
        )?;
        Ok(Self {
            outline,
            terms,
            count,
        })
    }

    pub(super) fn rank(&self, shape: &Shape) -> usize {
        self.terms
            .iter()
            .zip(&shape.0)
            .map(|(terms, &length)| terms[length as usize] as usize)
            .sum()
    }

    /// The rows of the shape with a given rank, empty ones included.
    pub(super) fn rows(&self, mut rank: u32) -> Vec<usize> {
        let row = |terms: &Vec<u32>| {
            let length = terms.partition_point(|&term| term <= rank) - 1;
            rank -= terms[length];
            length
        };
        self.terms.iter().map(row).collect()
    }

    /// Steps to the next shape in the dictionary, if there is one.
    #[inline]
    pub(super) fn advance(&self, rows: &mut [usize]) {
        for row in (0..rows.len()).rev() {
            if rows[row] < self.outline.0[row] as usize && (row == 0 || rows[row] < rows[row - 1]) {
                rows[row] += 1;
                return;
            }
            rows[row] = 0;
        }
    }
}

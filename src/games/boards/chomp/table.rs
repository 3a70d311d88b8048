//! The values of all shapes inside one outline, in a dense array.
//!
//! Shapes are ranked in the dictionary order of their rows, so every option comes before its parent. A rank is a sum
//! with one term for each row, which makes the rank of an option one addition away from that of the bite below it.

use super::shape::Shape;
use crate::base::{Budget, Error, Result};
use crate::engine::{Cell, Column, with_cells};

/// The ranks of the shapes inside an outline.
#[derive(Default)]
pub(super) struct Ranking {
    outline: Shape,
    /// `terms[row][length]` counts the ways to fill that row and those below it with the row shorter than `length`.
    terms: Vec<Vec<u32>>,
    count: u32,
}

impl Ranking {
    /// Fails if the table would not fit the memory.
    pub(super) fn new(outline: Shape, budget: &Budget) -> Result<Self> {
        let too_many =
            || Error::limit("more than 2 ** 32 shapes can arise from this bar, which is too many to tabulate");
        // Each square marks off a rectangle, which is one of the shapes.
        u32::try_from(outline.squares()).map_err(|_| too_many())?;
        let mut terms: Vec<Vec<u32>> = Vec::new();
        for &longest in outline.0.iter().rev() {
            budget.reserve(longest + 2, 2 * size_of::<u32>())?;
            let mut row = vec![0_u32];
            for length in 0..=longest as usize {
                let below = terms.last().map_or(1, |below| below[(length + 1).min(below.len() - 1)]);
                row.push(row[length].checked_add(below).ok_or_else(too_many)?);
            }
            terms.push(row);
        }
        terms.reverse();
        let count = terms.first().and_then(|row| row.last().copied()).unwrap_or(1);
        budget.reserve(count.into(), (outline.squares().max(1).ilog2() as usize / 8 + 1).next_power_of_two())?;
        Ok(Self { outline, terms, count })
    }

    fn rank(&self, shape: &Shape) -> usize {
        self.terms.iter().zip(&shape.0).map(|(terms, &length)| terms[length as usize] as usize).sum()
    }

    /// The rows of the shape with a given rank, empty ones included.
    fn rows(&self, mut rank: u32) -> Vec<usize> {
        let row = |terms: &Vec<u32>| {
            let length = terms.partition_point(|&term| term <= rank) - 1;
            rank -= terms[length];
            length
        };
        self.terms.iter().map(row).collect()
    }

    /// Steps to the next shape in the dictionary, if there is one.
    #[inline]
    fn advance(&self, rows: &mut [usize]) {
        for row in (0..rows.len()).rev() {
            if rows[row] < self.outline.0[row] as usize && (row == 0 || rows[row] < rows[row - 1]) {
                rows[row] += 1;
                return;
            }
            rows[row] = 0;
        }
    }

    /// Appends values until the shape of rank `last` has one.
    fn fill<C: Cell>(&self, values: &mut Vec<C>, last: usize, budget: &Budget) -> Result<()> {
        let mut rows = self.rows(values.len() as u32);
        // For each column, how far the rank falls when the bite is taken there, in the row at hand.
        let mut falls = vec![0_u32; self.outline.width() as usize];
        let mut seen = vec![0_u8; (self.outline.squares() as usize + 1).max(256)];
        for rank in values.len()..=last {
            let squares: usize = rows.iter().sum();
            budget.spend(1 + squares as u64 / 16)?;
            if rank % (1 << 16) == 0 {
                budget.report("tabulating", rank as u64, Some(last as u64));
            }
            for (row, (terms, &length)) in self.terms.iter().zip(&rows).enumerate().rev() {
                let (whole, poisoned) = (terms[length], usize::from(row == 0));
                for (fall, term) in falls[poisoned..length.max(poisoned)].iter_mut().zip(&terms[poisoned..]) {
                    *fall += whole - term;
                    seen[values[rank - *fall as usize].index()] = 1;
                }
            }
            // A value is less than the number of squares, so this clears every mark.
            values.push(C::narrow(memchr::memchr(0, &seen).unwrap_or(squares) as u64));
            seen[..squares].fill(0);
            falls[..rows[0]].fill(0);
            self.advance(&mut rows);
        }
        Ok(())
    }
}

/// The values of the first shapes of a ranking. It is filled as far as it is asked.
#[derive(Default)]
pub(super) struct Table {
    ranking: Ranking,
    values: Column,
    /// How many values have been computed under any ranking.
    computed: u64,
}

impl Table {
    /// The value of a shape that is not empty. Each shape before it costs one step for each of its squares.
    pub(super) fn value(&mut self, shape: &Shape, budget: &Budget) -> Result<u64> {
        if !self.ranking.outline.contains(shape) {
            self.cover(shape, budget)?;
        }
        let (rank, before) = (self.ranking.rank(shape), self.values.len());
        if rank >= before {
            self.values.widen_for(self.ranking.outline.squares() - 1, budget)?;
            self.values.grow(rank + 1 - before, budget)?;
            with_cells!(
                &mut self.values,
                values => self.ranking.fill(values, rank, budget)?,
                _ => unreachable!("a ranking has fewer than 2^32 squares")
            );
            self.computed += (rank + 1 - before) as u64;
        }
        Ok(self.values.word(rank))
    }

    /// Changes to an outline that holds `shape`.
    ///
    /// A rectangle serves more of the shapes that may be asked next, and can be widened without starting again. It is
    /// chosen once it costs little more than the work so far, so a family of boards costs a few times its largest.
    fn cover(&mut self, shape: &Shape, budget: &Budget) -> Result<()> {
        let (tight, old) = (Ranking::new(shape.clone(), budget)?, &self.ranking.outline);
        let allowance = u64::from(tight.count) + 2 * self.computed;
        let rectangles =
            [(shape.width().max(old.width()), shape.height().max(old.height())), (shape.width(), shape.height())];
        let mut rectangles =
            rectangles.into_iter().filter_map(|(width, height)| Ranking::new(Shape(vec![width; height]), budget).ok());
        let ranking = rectangles.find(|ranking| ranking.rank(shape) as u64 <= allowance).unwrap_or(tight);
        if !ranking.outline.0.iter().map(|&length| length.min(old.width())).eq(old.0.iter().copied()) {
            self.values = Column::default();
        }
        self.ranking = ranking;
        Ok(())
    }

    /// The value of a shape inside the last one that was asked for.
    pub(super) fn inner_value(&self, shape: &Shape) -> u64 {
        self.values.word(self.ranking.rank(shape))
    }

    #[cfg(test)]
    pub(super) fn computed(&self) -> u64 {
        self.computed
    }
}

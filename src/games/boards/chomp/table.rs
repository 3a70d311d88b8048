//! The values of all shapes inside one outline, in a dense array.

use super::fill::Entries;
use super::ranking::Ranking;
use super::shape::Shape;
use crate::base::{Budget, Result};
use crate::engine::{Column, with_cells};

/// The values of the first shapes of a ranking. It is filled as far as it is asked.
#[derive(Default)]
pub(super) struct Table {
    ranking: Ranking,
    values: Column,
    /// How many values have been computed under any ranking.
    pub computed: u64,
}

impl Table {
    /// The value of a shape that is not empty.
    pub(super) fn value(&mut self, shape: &Shape, budget: &Budget) -> Result<u64> {
        if !self.ranking.outline.contains(shape) {
            self.cover(shape, budget)?;
        }
        let rank = self.ranking.rank(shape);
        let before = self.values.len();
        if rank >= before {
            self.values
                .widen_for(self.ranking.outline.squares() - 1, budget)?;
            self.values.grow(rank + 1 - before, budget)?;
            with_cells!(
                &mut self.values,
                values => {
                    let mostly_new = rank - before >= rank / 4;
                    if !(mostly_new && self.ranking.fill_by_rows(Entries::Values, values, rank, budget)?) {
                        self.ranking.fill_by_bites(values, rank, budget)?;
                    }
                },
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
        let tight = Ranking::new(shape.clone(), budget)?;
        let old = &self.ranking.outline;
        let allowance = u64::from(tight.count) + 2 * self.computed;
        let rectangles = [
            (
                shape.width().max(old.width()),
                shape.height().max(old.height()),
            ),
            (shape.width(), shape.height()),
        ];
        let mut rectangles = rectangles
            .into_iter()
            .filter_map(|(width, height)| Ranking::new(Shape(vec![width; height]), budget).ok());
        let ranking = rectangles
            .find(|ranking| ranking.rank(shape) as u64 <= allowance)
            .unwrap_or(tight);
        if !ranking
            .outline
            .0
            .iter()
            .map(|&length| length.min(old.width()))
            .eq(old.0.iter().copied())
        {
            self.values = Column::default();
        }
        self.ranking = ranking;
        Ok(())
    }

    /// The value of a shape inside the last one that was asked for.
    pub(super) fn inner_value(&self, shape: &Shape) -> u64 {
        self.values.word(self.ranking.rank(shape))
    }
}

//! Who wins a bar, from a table with one row fewer than a table of its values has.
//!
//! Of all the bars that have the same rows below the first, at most one is lost, since each is an option of the longer
//! ones. So the table holds, for each shape of those lower rows, the length of the first row that loses. That is the
//! least length that no bite in the lower rows gives. Where a lost bar is narrower than the shape, the shape takes its
//! length, and every bar above the shape is won by biting down to it.

use super::fill::Entries;
use super::ranking::Ranking;
use super::shape::Shape;
use crate::base::{Budget, Error, Result};
use crate::engine::{Column, with_cells};

#[derive(Default)]
pub(super) struct FirstRows {
    ranking: Ranking,
    /// Each length less one, which is 0 for the empty shape: the poisoned square alone is lost.
    lengths: Column,
}

impl FirstRows {
    /// The bite that leaves a lost bar, if the bar is won.
    pub(super) fn winning_bite(
        &mut self,
        bar: &Shape,
        budget: &Budget,
    ) -> Result<Option<(usize, u64)>> {
        let lower = Shape(bar.0[1..].to_vec());
        if self.lengths.len() == 0 || !self.ranking.outline.contains(&lower) {
            self.cover(&lower, budget)?;
        }
        let losing = |lower: &Shape| self.lengths.word(self.ranking.rank(lower)) + 1;
        if losing(&lower) <= bar.width() {
            return Ok((losing(&lower) < bar.width()).then(|| (0, losing(&lower))));
        }
        budget.spend(lower.squares().saturating_mul(lower.height() as u64) / 4)?;
        let mut bites = [(0, 0)].into_iter().chain(lower.bites());
        let bite = bites.find(|&bite| losing(&lower.bitten(bite)) == bar.width());
        Ok(bite.map(|(row, column)| (row + 1, column)))
    }

    /// Fills a table that holds the shape. A second table is a little wider than it must be, since a family of bars
    /// would otherwise need one each.
    fn cover(&mut self, shape: &Shape, budget: &Budget) -> Result<()> {
        let spare =
            self.ranking.outline.width().min(shape.width()) / (2 * shape.height().max(1) as u64);
        let ranking = Ranking::new(
            Shape(shape.0.iter().map(|row| row + spare).collect()),
            budget,
        )?;
        let mut lengths = Column::default();
        lengths.widen_for(ranking.outline.squares(), budget)?;
        lengths.grow(ranking.count as usize, budget)?;
        let last = ranking.count as usize - 1;
        let fits = with_cells!(
            &mut lengths,
            lengths => ranking.fill_by_rows(Entries::FirstRows, lengths, last, budget)?,
            _ => unreachable!("a ranking has fewer than 2^32 squares")
        );
        if !fits {
            return Err(Error::limit(
                "the table for this bar does not fit the memory",
            ));
        }
        *self = Self { ranking, lengths };
        Ok(())
    }
}

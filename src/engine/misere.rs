//! Misère play, in which the player who cannot move wins, as a game of normal play.

use super::{Ruleset, each_option};
use crate::base::{Halt, Result, Walked, text};

/// Plays a whole sum as one position, since misère sums do not add by xor.
///
/// A player with no move is granted one last move, so the first player wins exactly when the value is not zero.
pub(crate) struct Misere<'a, R>(pub &'a R);

impl<R: Ruleset<Position: Ord>> Misere<'_, R> {
    /// The canonical form of a sum: sorted, and without the components in which nobody can move. `others` has none of
    /// those already.
    pub(crate) fn whole(
        &self,
        others: Vec<R::Position>,
        added: &[R::Position],
    ) -> Result<Vec<R::Position>> {
        let mut sum = others;
        for component in added {
            if each_option(self.0, component, |_| Err(Halt::Stopped)).stopped()? {
                sum.push(component.clone());
            }
        }
        sum.sort_unstable();
        Ok(sum)
    }
}

impl<R: Ruleset<Position: Ord>> Ruleset for Misere<'_, R> {
    type Position = Vec<R::Position>;

    fn options(
        &self,
        sum: &Self::Position,
        visit: &mut impl FnMut(&[Self::Position]) -> Result<()>,
    ) -> Result<()> {
        if sum.is_empty() {
            return visit(&[]);
        }
        for index in (0..sum.len()).filter(|&index| index == 0 || sum[index - 1] != sum[index]) {
            self.0.options(&sum[index], &mut |option| {
                visit(&[self.whole([&sum[..index], &sum[index + 1..]].concat(), option)?])
            })?;
        }
        Ok(())
    }

    fn size(&self, sum: &Self::Position) -> u32 {
        sum.iter().fold(0, |size, component| {
            size.saturating_add(self.0.size(component))
        })
    }

    fn describe(&self, sum: &Self::Position) -> String {
        text::joined(
            sum.iter().map(|component| self.0.describe(component)),
            " + ",
        )
    }
}

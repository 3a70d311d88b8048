//! Solving a game that is defined in Rust.

use super::{Context, Time};
use crate::base::{Error, Result};
use crate::engine::Search;
use crate::{Nimber, Ruleset};

/// The answer of [`Context::search`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Searched<P> {
    /// The Grundy value of the sum.
    pub value: Nimber,
    /// Unless the value is zero, the index of a component and the option of it that wins.
    pub winning_move: Option<(usize, Vec<P>)>,
}

impl Context {
    /// Solves a sum of a [`Ruleset`]'s positions under normal play, by pruned search on all threads.
    pub fn search<R: Ruleset>(
        &self,
        rules: &R,
        sum: &[R::Position],
    ) -> Result<Searched<R::Position>> {
        if self.misere {
            return Err(Error::input("a search of a `Ruleset` needs normal play"));
        }
        let budget = self.budget(Time::Limited);
        let mut search = Search::new();
        let values: Vec<u64> = sum
            .iter()
            .map(|component| search.value(rules, component, &budget))
            .collect::<Result<_>>()?;
        let total = values.iter().fold(0, |total, value| total ^ value);
        let winning_move = match values.iter().position(|value| value ^ total < *value) {
            Some(index) => search
                .option(rules, &sum[index], values[index] ^ total, &budget)?
                .map(|option| (index, option)),
            None => None,
        };
        Ok(Searched {
            value: total.into(),
            winning_move,
        })
    }
}

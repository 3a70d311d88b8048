//! Pruned search: asking "is the value k?" in place of computing the value of every option.
//!
//! A position has value k when no smaller value is its value and no option has value k. One option of value k refutes
//! it, and then the other options are never searched. In a sum, every component but the largest is solved, and the
//! question passes to the largest (Lemoine and Viennot, "Nimbers are inevitable", 2012; Beling and Rogalski, "On
//! pruning search trees of impartial games", 2020). Refuted values are kept, and so is the value of any option that
//! is known already, which its parent cannot have.
//!
//! All threads search from the root and share one table. A thread leaves for last the options that another is
//! searching, and abandons a position that another has settled.

#[cfg(test)]
mod tests;
mod worker;

use std::sync::atomic::Ordering::Relaxed;

use super::transposition::Table;
use super::{Naive, Ruleset};
use crate::base::{Budget, Result, Walk, race};
use worker::{Signals, Worker};

pub(crate) struct Search<P> {
    table: Table<P>,
    /// The solver that takes over once play has proved too long, or values too large, for the pruned search.
    fallback: Option<Naive<P>>,
}

impl<P: Clone + Eq + std::hash::Hash + Send + Sync> Search<P> {
    pub(crate) fn new() -> Self {
        Self {
            table: Table::new(),
            fallback: None,
        }
    }

    /// The value of one component.
    pub(crate) fn value<R: Ruleset<Position = P>>(
        &mut self,
        rules: &R,
        position: &P,
        budget: &Budget,
    ) -> Result<u64> {
        match self.pruned_value(rules, position, budget)? {
            Some(value) => Ok(value),
            None => self
                .fallback
                .get_or_insert_default()
                .value(rules, position, budget),
        }
    }

    /// The value of one component, or `None` if play is too long for this search.
    pub(crate) fn pruned_value<R>(
        &mut self,
        rules: &R,
        position: &P,
        budget: &Budget,
    ) -> Result<Option<u64>>
    where
        R: Ruleset<Position = P>,
    {
        self.run(rules, budget, |worker| worker.value(position))
    }

    /// Whether one component has the value `target`, or `None` if play is too long for this search.
    pub(crate) fn pruned_equals<R>(
        &mut self,
        rules: &R,
        position: &P,
        target: u64,
        budget: &Budget,
    ) -> Result<Option<bool>>
    where
        R: Ruleset<Position = P>,
    {
        self.run(rules, budget, |worker| worker.equals(position, target))
    }

    /// Whether the search so far shows that the position does not have this value.
    pub(crate) fn rules_out(&self, position: &P, value: u64) -> bool {
        self.table.view().get(position).known.equals(value) == Some(false)
    }

    /// Whether a sum has the value `target`. This is often far cheaper than its value.
    pub(crate) fn equals<R>(
        &mut self,
        rules: &R,
        sum: &[P],
        target: u64,
        budget: &Budget,
    ) -> Result<bool>
    where
        R: Ruleset<Position = P>,
    {
        let Some(largest) = (0..sum.len()).max_by_key(|&index| rules.size(&sum[index])) else {
            return Ok(target == 0);
        };
        let mut rest = target;
        for index in (0..sum.len()).filter(|&index| index != largest) {
            rest ^= self.value(rules, &sum[index], budget)?;
        }
        match self.pruned_equals(rules, &sum[largest], rest, budget)? {
            Some(equal) => Ok(equal),
            None => Ok(self.value(rules, &sum[largest], budget)? == rest),
        }
    }

    /// The first option of `position`, in order of size, that has the value `target`. The order makes the answer the
    /// same however the threads race.
    pub(crate) fn option<R>(
        &mut self,
        rules: &R,
        position: &P,
        target: u64,
        budget: &Budget,
    ) -> Result<Option<Vec<P>>>
    where
        R: Ruleset<Position = P>,
    {
        let mut options = Vec::new();
        rules.options(position, &mut |option| {
            budget
                .grow(&mut options, 1)
                .map(|()| options.push(option.to_vec()))
        })?;
        options.sort_by_cached_key(|option| option.iter().map(|part| rules.size(part)).max());
        for option in options {
            if self.equals(rules, &option, target, budget)? {
                return Ok(Some(option));
            }
        }
        Ok(None)
    }

    /// Whether the value of `sum` is known without more search.
    pub(crate) fn settles<R: Ruleset<Position = P>>(&self, rules: &R, sum: &[P]) -> bool {
        let table = self.table.view();
        /// Seeking pairs takes quadratic time, so it is done only in a sum of at most this many parts.
        const MOST_PAIRED: usize = 16;
        let paired = |part| {
            sum.len() <= MOST_PAIRED && sum.iter().filter(|&other| other == part).count() % 2 == 0
        };
        sum.iter()
            .all(|part| rules.known(part).is_some() || table.value(part).is_some() || paired(part))
    }

    /// Races `job` on all threads. It gives `None` if the fallback must answer.
    fn run<R: Ruleset<Position = P>, T: Send>(
        &mut self,
        rules: &R,
        budget: &Budget,
        job: impl Fn(&mut Worker<R>) -> Walk<T> + Sync,
    ) -> Result<Option<T>> {
        if self.fallback.is_some() {
            return Ok(None);
        }
        let table = &self.table;
        let signals = &Signals::default();
        let Signals { done, too_deep } = signals;
        let result = race(budget, done, |budget, is_parallel| {
            job(&mut Worker::new(rules, table, budget, signals, is_parallel))
        });
        if result.is_err() && too_deep.load(Relaxed) {
            self.fallback = Some(Naive::default());
            return Ok(None);
        }
        result.map(Some)
    }
}

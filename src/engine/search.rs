//! Pruned search: asking "is the value k?" in place of computing the value of every option.
//!
//! A position has value k when no smaller value is its value and no option has value k. One option of value k refutes
//! it, and then the other options are never searched. In a sum, every component but the largest is solved, and the
//! question passes to the largest (Lemoine and Viennot, "Nimbers are inevitable", 2012; Beling and Rogalski, "On
//! pruning search trees of impartial games", 2020). Refuted values are kept, and so is the value of any option that
//! is known already, which its parent cannot have.
//!
//! All threads search from the root and share one table. A thread leaves for last the options that another is in.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use smallvec::SmallVec;

use super::transposition::{Knowledge, Table};
use super::{Naive, Ruleset};
use crate::base::{Budget, Error, OrLimit, Result};

/// Deeper play is left to the naive solver, which has a stack of its own and names cycles.
const MAX_DEPTH: usize = 4000;
/// A search that ends this soon is not worth starting threads for.
const SECONDS_ALONE: f64 = 0.005;
/// Positions with fewer open options are searched too quickly to be worth marking as busy.
const BUSY_OPTIONS: usize = 8;

pub(crate) struct Search<P> {
    table: Table<P>,
    /// Set once the search has gone too deep.
    fallback: Option<Naive<P>>,
}

impl<P: Clone + Eq + std::hash::Hash + Send + Sync> Search<P> {
    pub(crate) fn new() -> Self {
        Self { table: Table::new(), fallback: None }
    }

    /// The value of one component.
    pub(crate) fn value<R: Ruleset<Position = P>>(&mut self, rules: &R, position: &P, budget: &Budget) -> Result<u64> {
        match self.pruned_value(rules, position, budget)? {
            Some(value) => Ok(value),
            None => self.fallback.get_or_insert_default().value(rules, position, budget),
        }
    }

    /// The value of one component, or `None` if play is too long for this search.
    pub(crate) fn pruned_value<R>(&mut self, rules: &R, position: &P, budget: &Budget) -> Result<Option<u64>>
    where
        R: Ruleset<Position = P>,
    {
        self.run(rules, budget, |worker| worker.value(position))
    }

    /// Whether a sum has the value `target`. This is often far cheaper than its value.
    pub(crate) fn equals<R>(&mut self, rules: &R, sum: &[P], target: u64, budget: &Budget) -> Result<bool>
    where
        R: Ruleset<Position = P>,
    {
        let Some(largest) = (0..sum.len()).max_by_key(|&index| rules.size(&sum[index])) else { return Ok(target == 0) };
        let mut rest = target;
        for index in (0..sum.len()).filter(|&index| index != largest) {
            rest ^= self.value(rules, &sum[index], budget)?;
        }
        match self.run(rules, budget, |worker| worker.equals(&sum[largest], rest))? {
            Some(equal) => Ok(equal),
            None => Ok(self.value(rules, &sum[largest], budget)? == rest),
        }
    }

    /// An option of `position` with the value `target`.
    pub(crate) fn option<R>(&mut self, rules: &R, position: &P, target: u64, budget: &Budget) -> Result<Option<Vec<P>>>
    where
        R: Ruleset<Position = P>,
    {
        let mut found = None;
        // The search for the position's value has usually left such an option in the table.
        for searching in [false, true] {
            let walk = rules.options(position, &mut |option| {
                budget.spend(1)?;
                if (searching || self.settles(rules, option)) && self.equals(rules, option, target, budget)? {
                    found = Some(option.to_vec());
                    return Err(Error::stop());
                }
                Ok(())
            });
            if Error::stopped(walk)? {
                break;
            }
        }
        Ok(found)
    }

    /// Whether the value of `sum` is known without more search.
    pub(crate) fn settles<R: Ruleset<Position = P>>(&self, rules: &R, sum: &[P]) -> bool {
        let paired = |part| sum.len() <= 16 && sum.iter().filter(|&other| other == part).count() % 2 == 0;
        sum.iter().all(|part| rules.known(part).is_some() || self.table.get(part).0.exact || paired(part))
    }

    fn run<R: Ruleset<Position = P>, T: Send>(
        &mut self,
        rules: &R,
        budget: &Budget,
        job: impl Fn(&mut Worker<R>) -> Result<T> + Sync,
    ) -> Result<Option<T>> {
        if self.fallback.is_some() {
            return Ok(None);
        }
        let (table, done, too_deep) = (&self.table, &AtomicBool::new(false), &AtomicBool::new(false));
        let work = |budget: &Budget, crowded: bool| {
            let (parts, choices) = (Vec::new(), Vec::new());
            let mut worker =
                Worker { rules, table, budget, done, too_deep, crowded, parts, choices, depth: 0, nodes: 0 };
            let result = job(&mut worker);
            // Only the first to finish reports: the others fail merely because they were told to stop.
            (!crowded || !done.swap(true, Relaxed)).then_some(result)
        };
        let alone = if budget.threads() > 1 { budget.slice(SECONDS_ALONE) } else { budget.clone() };
        let mut result = work(&alone, false).unwrap_or_else(|| Err(Error::interrupted()));
        if budget.threads() > 1
            && !too_deep.load(Relaxed)
            && result.as_ref().map_err(Clone::clone).or_limit()?.is_none()
        {
            result = std::thread::scope(|scope| {
                let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, || work(budget, true)).ok();
                let helpers: Vec<_> = (1..budget.threads()).filter_map(spawn).collect();
                let own = work(budget, true);
                let joined = helpers
                    .into_iter()
                    .map(|helper| helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
                joined.fold(own, Option::or).unwrap_or_else(|| Err(Error::interrupted()))
            });
        }
        if result.is_err() && too_deep.load(Relaxed) {
            self.fallback = Some(Naive::default());
            return Ok(None);
        }
        result.map(Some)
    }
}

/// An option whose value is still open: `parts[start..end]`, smallest first, plus the nimber `rest`.
#[derive(Clone, Copy)]
struct Choice {
    start: usize,
    end: usize,
    rest: u64,
    order: u64,
    /// What was known of its only part when it was listed.
    known: Knowledge,
}

struct Worker<'a, R: Ruleset> {
    rules: &'a R,
    table: &'a Table<R::Position>,
    budget: &'a Budget,
    done: &'a AtomicBool,
    too_deep: &'a AtomicBool,
    /// Whether other threads are searching too.
    crowded: bool,
    /// The options of every position on the path, end to end.
    parts: Vec<R::Position>,
    choices: Vec<Choice>,
    depth: usize,
    nodes: u64,
}

impl<R: Ruleset> Worker<'_, R> {
    fn value(&mut self, position: &R::Position) -> Result<u64> {
        match self.rules.known(position) {
            Some(value) => Ok(value),
            None => Ok(self.settle(position, None, self.table.get(position).0)?.least.into()),
        }
    }

    fn equals(&mut self, position: &R::Position, target: u64) -> Result<bool> {
        match self.rules.known(position) {
            Some(value) => Ok(value == target),
            None => Ok(self.settle(position, Some(target), self.table.get(position).0)?.equals(target) == Some(true)),
        }
    }

    /// Learns whether the value is `target`, or with no target what the value is.
    fn settle(&mut self, position: &R::Position, target: Option<u64>, known: Knowledge) -> Result<Knowledge> {
        if is_settled(known, target) {
            return Ok(known);
        }
        self.nodes += 1;
        if self.nodes.is_multiple_of(1 << 16) {
            self.budget.report("searching", self.table.len(), None);
        }
        if self.depth >= MAX_DEPTH {
            self.too_deep.store(true, Relaxed);
        }
        if self.done.load(Relaxed) || self.too_deep.load(Relaxed) {
            return Err(Error::limit("play is too long for the search"));
        }
        let (parts, choices) = (self.parts.len(), self.choices.len());
        self.depth += 1;
        let result = stacker::maybe_grow(1 << 19, 1 << 22, || self.expand(position, target, known));
        self.depth -= 1;
        self.parts.truncate(parts);
        self.choices.truncate(choices);
        let learnt = result.as_ref().map_or(known, |learnt| *learnt);
        self.table.learn(position, learnt, self.rules.size(position), false, self.budget);
        result
    }

    fn expand(&mut self, position: &R::Position, target: Option<u64>, mut known: Knowledge) -> Result<Knowledge> {
        let first = self.choices.len();
        self.list(position)?;
        let mut solved = SmallVec::<[u64; 64]>::new();
        let mut open = first;
        for index in first..self.choices.len() {
            let mut choice = self.choices[index];
            self.look_up(&mut choice);
            if choice.start < choice.end {
                self.choices[open] = choice;
                open += 1;
                continue;
            }
            known.exclude(choice.rest);
            solved.push(choice.rest);
            if is_settled(known, target) {
                return Ok(known);
            }
        }
        self.choices.truncate(open);
        self.choices[first..].sort_unstable_by_key(|choice| choice.order);
        if self.crowded && open - first >= BUSY_OPTIONS {
            self.table.learn(position, known, self.rules.size(position), true, self.budget);
        }
        while !is_settled(known, target) {
            let candidate = u64::from(known.least);
            if candidate + 64 >= Knowledge::BOUND {
                self.too_deep.store(true, Relaxed);
                return Err(Error::limit("a value is too large for the search"));
            }
            if solved.contains(&candidate) || self.some_option_equals(first, candidate)? {
                known.exclude(candidate);
            } else {
                known = Knowledge::exactly(known.least);
            }
        }
        Ok(known)
    }

    /// Appends the options of `position`, with equal components cancelled and known ones folded in.
    fn list(&mut self, position: &R::Position) -> Result<()> {
        let Self { rules, table, parts, choices, budget, .. } = self;
        rules.options(position, &mut |option| {
            budget.spend(1 + (option.len() as u64).pow(2) / 8)?;
            let (start, mut rest) = (parts.len(), 0);
            for part in option {
                if let Some(value) = rules.known(part) {
                    rest ^= value;
                } else if let Some(twin) = parts[start..].iter().position(|other| other == part) {
                    parts.swap_remove(start + twin);
                } else {
                    table.prefetch(part);
                    budget.grow(parts, 1)?;
                    parts.push(part.clone());
                }
            }
            budget.grow(choices, 1)?;
            choices.push(Choice { start, end: parts.len(), rest, order: 0, known: Knowledge::default() });
            Ok(())
        })
    }

    /// Folds in the parts that the table has solved, and ranks what is left.
    fn look_up(&mut self, choice: &mut Choice) {
        let mut kept = choice.start;
        for index in choice.start..choice.end {
            let known = self.table.get(&self.parts[index]).0;
            if known.exact {
                choice.rest ^= u64::from(known.least);
            } else {
                choice.known = known;
                self.parts.swap(kept, index);
                kept += 1;
            }
        }
        choice.end = kept;
        let (rules, parts) = (self.rules, &mut self.parts[choice.start..kept]);
        if parts.len() > 1 {
            choice.known = Knowledge::default();
            parts.sort_unstable_by_key(|part| rules.size(part));
        }
        choice.order = parts.last().map_or(0, |largest| rules.size(largest).into());
    }

    fn some_option_equals(&mut self, first: usize, target: u64) -> Result<bool> {
        let mut postponed = SmallVec::<[usize; 8]>::new();
        for index in first..self.choices.len() {
            match self.option_equals(index, target, self.crowded)? {
                Some(true) => return Ok(true),
                Some(false) => {}
                None => postponed.push(index),
            }
        }
        for index in postponed {
            if self.option_equals(index, target, false)? == Some(true) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether an option has the value `target`, or `None` if `polite` and another thread is in it.
    fn option_equals(&mut self, index: usize, target: u64, polite: bool) -> Result<Option<bool>> {
        let mut choice = self.choices[index];
        while choice.end - choice.start > 1 {
            choice.rest ^= self.value(&self.parts[choice.start].clone())?;
            choice.start += 1;
        }
        let wanted = target ^ choice.rest;
        if choice.known.equals(wanted).is_none() {
            let largest = self.parts[choice.start].clone();
            let (known, busy) = self.table.get(&largest);
            if polite && busy && known.equals(wanted).is_none() {
                self.choices[index] = choice;
                return Ok(None);
            }
            choice.known = self.settle(&largest, Some(wanted), known)?;
        }
        self.choices[index] = choice;
        Ok(Some(choice.known.equals(wanted) == Some(true)))
    }
}

fn is_settled(known: Knowledge, target: Option<u64>) -> bool {
    known.exact || target.is_some_and(|target| known.equals(target).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    /// Position `n` has the listed options, whose components are all below `n`.
    struct Listed(Vec<Vec<Vec<usize>>>);

    impl Ruleset for Listed {
        type Position = usize;

        fn options(&self, &position: &usize, visit: &mut impl FnMut(&[usize]) -> Result<()>) -> Result<()> {
            self.0[position].iter().try_for_each(|option| visit(option))
        }

        fn size(&self, &position: &usize) -> u32 {
            position as u32
        }
    }

    fn random_game(seed: u64, positions: usize, options: usize) -> Listed {
        let random = &mut fastrand::Rng::with_seed(seed);
        let mut options_of = |n: usize| {
            let count = if n == 0 { 0 } else { random.usize(0..options) };
            (0..count).map(|_| (0..random.usize(0..4)).map(|_| random.usize(n / 2..n)).collect()).collect()
        };
        Listed((0..positions).map(&mut options_of).collect())
    }

    proptest! {
        #[test]
        fn agrees_with_the_naive_solver(seed: u64, options in 1..400_usize, target in 0..8_u64) {
            let (game, budget) = (random_game(seed, 120, options), Budget::unlimited());
            let (mut search, mut naive) = (Search::new(), Naive::default());
            for position in (0..120).rev().step_by(7) {
                let value = naive.value(&game, &position, &budget).unwrap();
                prop_assert_eq!(search.equals(&game, &[position], target, &budget).unwrap(), value == target);
                prop_assert_eq!(search.value(&game, &position, &budget).unwrap(), value);
                if target < value {
                    let option = search.option(&game, &position, target, &budget).unwrap().unwrap();
                    let sum = option.iter().fold(0, |sum, part| sum ^ naive.value(&game, part, &budget).unwrap());
                    prop_assert_eq!(sum, target);
                }
            }
        }
    }

    #[test]
    fn threads_agree_with_the_naive_solver() {
        let (game, budget) = (random_game(5, 30_000, 30), Budget::new(None, None, Some(4), None));
        let (mut search, mut naive) = (Search::new(), Naive::default());
        for position in 29_990..30_000 {
            assert_eq!(
                search.value(&game, &position, &budget).unwrap(),
                naive.value(&game, &position, &budget).unwrap()
            );
        }
    }

    #[test]
    fn long_play_is_solved_and_a_cycle_is_named() {
        let budget = Budget::unlimited();
        let chain =
            Listed((0..100_000_usize).map(|n| n.checked_sub(1).map(|m| vec![m]).into_iter().collect()).collect());
        assert_eq!(Search::new().value(&chain, &99_999, &budget).unwrap(), 1);
        let ring = Listed(vec![vec![vec![1]], vec![vec![2]], vec![vec![0]]]);
        assert!(Search::new().value(&ring, &0, &budget).unwrap_err().message().ends_with("0 -> 1 -> 2 -> 0"));
    }
}

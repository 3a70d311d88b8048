//! One thread of the pruned search. Its stacks hold the unsolved options of every position on its path.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use smallvec::SmallVec;

use super::super::Ruleset;
use super::super::transposition::{Entry, Knowledge, Table, View};
use crate::base::{Budget, Error, Result, Walk, Walked, host, stop_if};
use crate::engine::each_option;

/// Deeper play is left to the naive solver, which has an explicit stack and reports cycles.
const MAX_DEPTH: usize = host::depth(4000);
/// Positions with fewer open options are searched too quickly to be worth marking as busy.
const BUSY_OPTIONS: usize = 8;
/// Most positions have options with each value below this.
const COMMON_VALUES: u64 = 4;
/// How many options are looked up together in a large table, so that their waits for memory overlap.
const BATCH: usize = 6;
/// How many positions a thread searches between checks of whether another has settled a position on its path.
const NODES_PER_SYNC: u64 = 256;

/// What tells all threads to stop.
#[derive(Default)]
pub(super) struct Signals {
    pub done: AtomicBool,
    pub too_deep: AtomicBool,
}

/// An option whose value is not yet known: the sum of `parts[start..end]`, smallest first, and the nimber `rest`.
#[derive(Clone, Copy)]
struct OpenOption {
    start: usize,
    end: usize,
    rest: u64,
    /// The size of its largest part.
    size: u32,
    /// What was last known of that part.
    known: Knowledge,
}

pub(super) struct Worker<'a, R: Ruleset> {
    rules: &'a R,
    table: &'a Table<R::Position>,
    view: View<'a, R::Position>,
    budget: &'a Budget,
    signals: &'a Signals,
    /// Whether other threads are searching too.
    is_parallel: bool,
    /// The positions being searched, from the root, each with the value that it is asked about.
    path: Vec<(R::Position, Option<u64>)>,
    /// The depth to unwind to at once, because another thread has settled the position there.
    settled_ancestor: Option<usize>,
    /// The open options of every position on the path, and their parts, end to end.
    parts: Vec<R::Position>,
    open_options: Vec<OpenOption>,
    /// The values of the options that are already solved.
    values: Vec<u64>,
    nodes: u64,
}

impl<'a, R: Ruleset> Worker<'a, R> {
    pub(super) fn new(
        rules: &'a R,
        table: &'a Table<R::Position>,
        budget: &'a Budget,
        signals: &'a Signals,
        is_parallel: bool,
    ) -> Self {
        Self {
            rules,
            table,
            view: table.view(),
            budget,
            signals,
            is_parallel,
            path: Vec::new(),
            settled_ancestor: None,
            parts: Vec::new(),
            open_options: Vec::new(),
            values: Vec::new(),
            nodes: 0,
        }
    }

    pub(super) fn value(&mut self, position: &R::Position) -> Walk<u64> {
        match self.rules.known(position) {
            Some(value) => Ok(value),
            None => Ok(self
                .settle(position, None, self.view.get(position).known)?
                .least
                .into()),
        }
    }

    pub(super) fn equals(&mut self, position: &R::Position, target: u64) -> Walk<bool> {
        match self.rules.known(position) {
            Some(value) => Ok(value == target),
            None => Ok(self
                .settle(position, Some(target), self.view.get(position).known)?
                .equals(target)
                == Some(true)),
        }
    }

    /// Works until the value is known, or is known not to be `target`.
    #[inline]
    fn settle(
        &mut self,
        position: &R::Position,
        target: Option<u64>,
        mut known: Knowledge,
    ) -> Walk<Knowledge> {
        if is_settled(known, target) {
            return Ok(known);
        }
        let Some(other) = self.rules.equivalent(position)? else {
            return self.search(position, target, known);
        };
        known.merge(self.view.get(&other).known);
        let entry = Entry {
            known: self.search(&other, target, known)?,
            ..Entry::default()
        };
        self.view.make_room(self.budget)?;
        Ok(self.view.learn(position, entry))
    }

    fn search(
        &mut self,
        position: &R::Position,
        target: Option<u64>,
        mut known: Knowledge,
    ) -> Walk<Knowledge> {
        if is_settled(known, target) {
            return Ok(known);
        }
        self.enter()?;
        let parts = self.parts.len();
        let open_options = self.open_options.len();
        let values = self.values.len();
        let nodes = self.nodes;
        self.path.push((position.clone(), target));
        let mut result = stacker::maybe_grow(1 << 19, 1 << 22, || {
            self.expand(position, target, &mut known)
        });
        self.path.pop();
        self.parts.truncate(parts);
        self.open_options.truncate(open_options);
        self.values.truncate(values);
        let entry = Entry {
            known,
            busy: false,
            effort: (self.nodes - nodes + 1).ilog2(),
        };
        known = self.view.learn(position, entry);
        if self
            .settled_ancestor
            .take_if(|&mut depth| depth == self.path.len())
            .is_some()
        {
            // This returns at once, unless the table has just evicted the other thread's answer.
            known = self.search(position, target, known)?;
            result = Ok(());
        }
        result?;
        self.view.make_room(self.budget)?;
        Ok(known)
    }

    /// Counts a position, and fails if there is a reason not to search it.
    #[inline]
    fn enter(&mut self) -> Walk {
        self.nodes += 1;
        if self.path.len() >= MAX_DEPTH {
            self.signals.too_deep.store(true, Relaxed);
        }
        if self.signals.done.load(Relaxed) || self.signals.too_deep.load(Relaxed) {
            return Err(Error::limit("play is too long for the search").into());
        }
        self.view.make_room(self.budget)?;
        if self.nodes.is_multiple_of(NODES_PER_SYNC) {
            self.budget.report("searching", self.table.len(), None);
            if self.is_parallel {
                self.settled_ancestor = self
                    .path
                    .iter()
                    .position(|(above, target)| is_settled(self.view.get(above).known, *target));
            }
        }
        stop_if(self.settled_ancestor.is_some())
    }

    /// Rules out values from the least up, until one is the value or `target` is ruled out.
    fn expand(
        &mut self,
        position: &R::Position,
        target: Option<u64>,
        known: &mut Knowledge,
    ) -> Walk {
        let first = self.open_options.len();
        let first_value = self.values.len();
        if self.list(position, target, known)? {
            return Ok(());
        }
        self.sort_by_size(first);
        self.values[first_value..].sort_unstable();
        if self.is_parallel && self.open_options.len() - first >= BUSY_OPTIONS {
            self.view.learn(
                position,
                Entry {
                    known: *known,
                    busy: true,
                    effort: 0,
                },
            );
        }
        // A common target is likely to be refuted by an option, and then the smaller values need no search.
        let tried_first = target.filter(|&target| target < COMMON_VALUES);
        if let Some(target) = tried_first
            && self.some_option_equals(first, target)?
        {
            known.exclude(target);
            return Ok(());
        }
        while !is_settled(*known, target) {
            let candidate = u64::from(known.least);
            if candidate + 64 >= Knowledge::BOUND {
                self.signals.too_deep.store(true, Relaxed);
                return Err(Error::limit("a value is too large for the search").into());
            }
            let is_listed = self.values[first_value..].binary_search(&candidate).is_ok();
            if is_listed
                || tried_first != Some(candidate) && self.some_option_equals(first, candidate)?
            {
                known.exclude(candidate);
            } else {
                *known = Knowledge::exactly(known.least);
            }
        }
        Ok(())
    }

    /// Appends the options of `position`, with equal components cancelled and known ones folded in.
    ///
    /// Stops and gives `true` at an option that is known to have the value `target`. Most searches end this way.
    #[inline]
    fn list(
        &mut self,
        position: &R::Position,
        target: Option<u64>,
        known: &mut Knowledge,
    ) -> Result<bool> {
        let batch = if self.view.is_large() { BATCH } else { 1 };
        let mut fresh = self.open_options.len();
        let walk = each_option(self.rules, position, |option| {
            self.push(option)?;
            if self.open_options.len() - fresh >= batch {
                stop_if(self.look_up(fresh, target, known)?)?;
                fresh = self.open_options.len();
            }
            Ok(())
        });
        Ok(walk.stopped()? || self.look_up(fresh, target, known)?)
    }

    /// Appends one option.
    #[inline]
    fn push(&mut self, option: &[R::Position]) -> Result<()> {
        let Self {
            rules,
            view,
            parts,
            open_options,
            budget,
            ..
        } = self;
        budget.spend(1 + (option.len() as u64).pow(2) / 8)?;
        let start = parts.len();
        let mut rest = 0;
        for part in option {
            if let Some(value) = rules.known(part) {
                rest ^= value;
            } else if let Some(equal_part) = parts[start..].iter().position(|other| other == part) {
                parts.swap_remove(start + equal_part);
            } else {
                view.prefetch_filter(part);
                budget.grow(parts, 1)?;
                parts.push(part.clone());
            }
        }
        budget.grow(open_options, 1)?;
        open_options.push(OpenOption {
            start,
            end: parts.len(),
            rest,
            size: 0,
            known: Knowledge::default(),
        });
        Ok(())
    }

    /// Replaces the solved parts of the options from `fresh` on by their values. Says whether an option is thereby
    /// known to have the value `target`.
    fn look_up(
        &mut self,
        fresh: usize,
        target: Option<u64>,
        known: &mut Knowledge,
    ) -> Result<bool> {
        let Self {
            view,
            parts,
            open_options,
            values,
            budget,
            ..
        } = self;
        if let [first, _, ..] = &open_options[fresh..] {
            parts[first.start..]
                .iter()
                .filter(|part| view.may_be_solved(part))
                .for_each(|part| view.prefetch(part));
        }
        let mut kept = fresh;
        let mut found = false;
        for index in fresh..open_options.len() {
            let mut open = open_options[index];
            for place in (open.start..open.end).rev() {
                if let Some(value) = view.value(&parts[place]) {
                    open.rest ^= value;
                    open.end -= 1;
                    parts.swap(place, open.end);
                }
            }
            if open.start < open.end {
                open_options[kept] = open;
                kept += 1;
            } else {
                found |= target == Some(open.rest);
                known.exclude(open.rest);
                budget.grow(values, 1)?;
                values.push(open.rest);
            }
        }
        open_options.truncate(kept);
        Ok(found)
    }

    /// Sorts the parts of each open option from `first` on by size, and then the options by their largest parts.
    fn sort_by_size(&mut self, first: usize) {
        for open in &mut self.open_options[first..] {
            let parts = &mut self.parts[open.start..open.end];
            parts.sort_unstable_by_key(|part| self.rules.size(part));
            open.size = self.rules.size(&parts[parts.len() - 1]);
        }
        self.open_options[first..].sort_by_key(|open| open.size);
    }

    /// Whether an open option from `first` on has the value `target`. Those that another thread is searching come last.
    fn some_option_equals(&mut self, first: usize, target: u64) -> Walk<bool> {
        self.budget
            .spend((self.open_options.len() - first) as u64 / 4)?;
        let mut postponed = SmallVec::<[usize; 8]>::new();
        for index in first..self.open_options.len() {
            if let Some(next) = self
                .open_options
                .get(index + 1)
                .filter(|next| !next.known.exact)
            {
                self.view.prefetch(&self.parts[next.end - 1]);
            }
            match self.option_equals(index, target, self.is_parallel)? {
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

    /// Whether an option has the value `target`. With `skips_busy`, it gives `None` if another thread is searching it.
    #[inline]
    fn option_equals(&mut self, index: usize, target: u64, skips_busy: bool) -> Walk<Option<bool>> {
        while self.open_options[index].end - self.open_options[index].start > 1 {
            let value = self.value(&self.parts[self.open_options[index].start].clone())?;
            self.open_options[index].rest ^= value;
            self.open_options[index].start += 1;
        }
        let OpenOption {
            start, rest, known, ..
        } = self.open_options[index];
        let wanted = target ^ rest;
        if let Some(equal) = known.equals(wanted) {
            return Ok(Some(equal));
        }
        let largest = self.parts[start].clone();
        let Entry { known, busy, .. } = self.view.get(&largest);
        if skips_busy && busy && known.equals(wanted).is_none() {
            return Ok(None);
        }
        let known = self.settle(&largest, Some(wanted), known)?;
        self.open_options[index].known = known;
        Ok(Some(known.equals(wanted) == Some(true)))
    }
}

fn is_settled(known: Knowledge, target: Option<u64>) -> bool {
    known.exact || target.is_some_and(|target| known.equals(target).is_some())
}

//! One thread of the search.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use smallvec::SmallVec;

use super::super::Ruleset;
use super::super::transposition::{Entry, Knowledge, Table, View};
use crate::base::{Budget, Error, Result, Walk, Walked, host, stop_if};
use crate::engine::each_option;

/// Deeper play is left to the naive solver, which has a stack of its own and names cycles.
const MAX_DEPTH: usize = host::depth(4000);
/// Positions with fewer open options are searched too quickly to be worth marking as busy.
const BUSY_OPTIONS: usize = 8;
/// Most positions have options with each value below this.
const COMMON_VALUES: u64 = 4;
/// How many options are looked up together in a large table, so that their waits for memory overlap.
const BATCH: usize = 6;
/// How many positions a thread searches between looks at what the others have settled on its path.
const NODES_PER_LOOK: u64 = 256;

/// What tells all threads to stop.
#[derive(Default)]
pub(super) struct Signals {
    pub done: AtomicBool,
    pub too_deep: AtomicBool,
}

/// An option whose value is still open: `parts[start..end]`, smallest first, plus the nimber `rest`.
#[derive(Clone, Copy)]
struct Choice {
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
    in_company: bool,
    /// The positions being searched, from the root, each with the value that it is asked about.
    path: Vec<(R::Position, Option<u64>)>,
    /// The place on the path to return to at once, because another thread has settled it.
    overtaken: Option<usize>,
    /// The open options of every position on the path, end to end.
    parts: Vec<R::Position>,
    choices: Vec<Choice>,
    /// The values of their other options.
    values: Vec<u64>,
    nodes: u64,
}

impl<'a, R: Ruleset> Worker<'a, R> {
    pub(super) fn new(
        rules: &'a R,
        table: &'a Table<R::Position>,
        budget: &'a Budget,
        signals: &'a Signals,
        in_company: bool,
    ) -> Self {
        let (view, path, parts, choices, values) = (table.view(), Vec::new(), Vec::new(), Vec::new(), Vec::new());
        Self {
            rules,
            table,
            view,
            budget,
            signals,
            in_company,
            path,
            overtaken: None,
            parts,
            choices,
            values,
            nodes: 0,
        }
    }

    pub(super) fn value(&mut self, position: &R::Position) -> Walk<u64> {
        match self.rules.known(position) {
            Some(value) => Ok(value),
            None => Ok(self.settle(position, None, self.view.get(position).known)?.least.into()),
        }
    }

    pub(super) fn equals(&mut self, position: &R::Position, target: u64) -> Walk<bool> {
        match self.rules.known(position) {
            Some(value) => Ok(value == target),
            None => {
                Ok(self.settle(position, Some(target), self.view.get(position).known)?.equals(target) == Some(true))
            }
        }
    }

    /// Learns the value, unless it turns out sooner that the value is not `target`.
    fn settle(&mut self, position: &R::Position, target: Option<u64>, mut known: Knowledge) -> Walk<Knowledge> {
        if is_settled(known, target) {
            return Ok(known);
        }
        self.enter()?;
        let (parts, choices, values, nodes) = (self.parts.len(), self.choices.len(), self.values.len(), self.nodes);
        self.path.push((position.clone(), target));
        let mut result = stacker::maybe_grow(1 << 19, 1 << 22, || self.expand(position, target, &mut known));
        self.path.pop();
        self.parts.truncate(parts);
        self.choices.truncate(choices);
        self.values.truncate(values);
        let entry = Entry { known, busy: false, effort: (self.nodes - nodes + 1).ilog2() };
        known = self.view.learn(position, entry);
        if self.overtaken.take_if(|&mut depth| depth == self.path.len()).is_some() {
            // The table has forgotten the answer only if it was thinned out just now.
            known = self.settle(position, target, known)?;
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
        if self.nodes.is_multiple_of(NODES_PER_LOOK) {
            self.budget.report("searching", self.table.len(), None);
            if self.in_company {
                self.overtaken =
                    self.path.iter().position(|(above, target)| is_settled(self.view.get(above).known, *target));
            }
        }
        stop_if(self.overtaken.is_some())
    }

    fn expand(&mut self, position: &R::Position, target: Option<u64>, known: &mut Knowledge) -> Walk {
        let (first, first_value) = (self.choices.len(), self.values.len());
        if self.list(position, target, known)? {
            return Ok(());
        }
        self.rank(first);
        self.values[first_value..].sort_unstable();
        if self.in_company && self.choices.len() - first >= BUSY_OPTIONS {
            self.view.learn(position, Entry { known: *known, busy: true, effort: 0 });
        }
        // A common target is likely to be refuted by an option, and then the smaller values need no search.
        let early = target.filter(|&target| target < COMMON_VALUES);
        if let Some(target) = early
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
            if is_listed || early != Some(candidate) && self.some_option_equals(first, candidate)? {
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
    fn list(&mut self, position: &R::Position, target: Option<u64>, known: &mut Knowledge) -> Result<bool> {
        let (batch, mut fresh) = (if self.view.is_large() { BATCH } else { 1 }, self.choices.len());
        let walk = each_option(self.rules, position, |option| {
            self.push(option)?;
            if self.choices.len() - fresh >= batch {
                stop_if(self.look_up(fresh, target, known)?)?;
                fresh = self.choices.len();
            }
            Ok(())
        });
        Ok(walk.stopped()? || self.look_up(fresh, target, known)?)
    }

    /// Appends one option.
    #[inline]
    fn push(&mut self, option: &[R::Position]) -> Result<()> {
        let Self { rules, view, parts, choices, budget, .. } = self;
        budget.spend(1 + (option.len() as u64).pow(2) / 8)?;
        let (start, mut rest) = (parts.len(), 0);
        for part in option {
            if let Some(value) = rules.known(part) {
                rest ^= value;
            } else if let Some(twin) = parts[start..].iter().position(|other| other == part) {
                parts.swap_remove(start + twin);
            } else {
                view.prefetch_filter(part);
                budget.grow(parts, 1)?;
                parts.push(part.clone());
            }
        }
        budget.grow(choices, 1)?;
        choices.push(Choice { start, end: parts.len(), rest, size: 0, known: Knowledge::default() });
        Ok(())
    }

    /// Folds in the solved parts of the choices from `fresh` on, and gives whether one has the value `target`.
    fn look_up(&mut self, fresh: usize, target: Option<u64>, known: &mut Knowledge) -> Result<bool> {
        let Self { view, parts, choices, values, budget, .. } = self;
        if let [first, _, ..] = &choices[fresh..] {
            parts[first.start..].iter().filter(|part| view.may_be_solved(part)).for_each(|part| view.prefetch(part));
        }
        let (mut open, mut found) = (fresh, false);
        for index in fresh..choices.len() {
            let mut choice = choices[index];
            for place in (choice.start..choice.end).rev() {
                if let Some(value) = view.value(&parts[place]) {
                    choice.rest ^= value;
                    choice.end -= 1;
                    parts.swap(place, choice.end);
                }
            }
            if choice.start < choice.end {
                choices[open] = choice;
                open += 1;
            } else {
                found |= target == Some(choice.rest);
                known.exclude(choice.rest);
                budget.grow(values, 1)?;
                values.push(choice.rest);
            }
        }
        choices.truncate(open);
        Ok(found)
    }

    /// Puts the choices from `first` on in order of size, and the parts of each too.
    fn rank(&mut self, first: usize) {
        for choice in &mut self.choices[first..] {
            let parts = &mut self.parts[choice.start..choice.end];
            parts.sort_unstable_by_key(|part| self.rules.size(part));
            choice.size = self.rules.size(&parts[parts.len() - 1]);
        }
        self.choices[first..].sort_by_key(|choice| choice.size);
    }

    fn some_option_equals(&mut self, first: usize, target: u64) -> Walk<bool> {
        self.budget.spend((self.choices.len() - first) as u64 / 4)?;
        let mut postponed = SmallVec::<[usize; 8]>::new();
        for index in first..self.choices.len() {
            if let Some(next) = self.choices.get(index + 1).filter(|next| !next.known.exact) {
                self.view.prefetch(&self.parts[next.end - 1]);
            }
            match self.option_equals(index, target, self.in_company)? {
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
    #[inline]
    fn option_equals(&mut self, index: usize, target: u64, polite: bool) -> Walk<Option<bool>> {
        while self.choices[index].end - self.choices[index].start > 1 {
            let value = self.value(&self.parts[self.choices[index].start].clone())?;
            self.choices[index].rest ^= value;
            self.choices[index].start += 1;
        }
        let Choice { start, rest, known, .. } = self.choices[index];
        let wanted = target ^ rest;
        if let Some(equal) = known.equals(wanted) {
            return Ok(Some(equal));
        }
        let largest = self.parts[start].clone();
        let Entry { known, busy, .. } = self.view.get(&largest);
        if polite && busy && known.equals(wanted).is_none() {
            return Ok(None);
        }
        let known = self.settle(&largest, Some(wanted), known)?;
        self.choices[index].known = known;
        Ok(Some(known.equals(wanted) == Some(true)))
    }
}

fn is_settled(known: Knowledge, target: Option<u64>) -> bool {
    known.exact || target.is_some_and(|target| known.equals(target).is_some())
}

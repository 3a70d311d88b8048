//! One thread of the search for narrow regions.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::super::layout::Layout;
use super::listing::Listing;
use super::memo::{Knowledge, Memo, View};
use super::open_options::{OpenOption, Other, Stacks, list};
use super::splitter::MOST_MOVES;
use crate::base::{Budget, Vectors, Walk, stop_if};

/// Smaller regions are searched too quickly to be worth marking as busy.
const BUSY_CELLS: u32 = 16;
/// Most regions have options with each value below this.
const COMMON_VALUES: u32 = 4;
/// How many regions a thread searches between checks of whether another has settled a region on its path.
const NODES_PER_SYNC: u64 = 256;
/// What is added to the cost of a region that was never searched.
const UNTRIED_COST: u32 = 10;
/// What is added for each smaller value that must be ruled out first.
const SMALLER_VALUE_COST: u32 = 5;

/// Whether a region has the value `target`, or with no target, what its value is.
#[derive(Clone, Copy)]
struct Question {
    cells: u64,
    target: Option<u32>,
}

pub(super) struct Worker<'a> {
    level: Vectors,
    memo: &'a Memo,
    view: View<'a>,
    budget: &'a Budget,
    /// Set by the first thread to finish, if there are several.
    race: Option<&'a AtomicBool>,
    listing: Box<Listing>,
    stacks: Stacks,
    /// The options that wait to be tried. Each entry is a cost, above the option's number among those of its region.
    queue: Vec<u32>,
    /// The regions being searched, from the root.
    path: Vec<Question>,
    /// The depth to unwind to at once, because another thread has settled the region there.
    settled_ancestor: Option<usize>,
    nodes: u64,
}

impl<'a> Worker<'a> {
    pub(super) fn new(
        level: Vectors,
        layout: Layout,
        memo: &'a Memo,
        budget: &'a Budget,
        race: Option<&'a AtomicBool>,
    ) -> Self {
        Self {
            level,
            memo,
            view: memo.view(),
            budget,
            race,
            listing: Listing::new(layout),
            stacks: Stacks::default(),
            queue: Vec::new(),
            path: Vec::new(),
            settled_ancestor: None,
            nodes: 0,
        }
    }

    /// The value of a region in canonical form that no theorem solves. It gives `None` as soon as the value is known
    /// not to be `target`.
    #[inline(always)]
    pub(super) fn settle(&mut self, cells: u64, target: Option<u32>) -> Walk<Option<u32>> {
        let known = self.view.buckets().get(cells);
        if is_settled(known, target) {
            Ok(known.value())
        } else {
            self.search(cells, target, known.excluded())
        }
    }

    fn search(&mut self, cells: u64, target: Option<u32>, mut excluded: u64) -> Walk<Option<u32>> {
        self.enter()?;
        let open_options = self.stacks.open_options.len();
        let others = self.stacks.others.len();
        let queue = self.queue.len();
        self.path.push(Question { cells, target });
        let result = self.expand(cells, target, &mut excluded);
        self.path.pop();
        self.stacks.open_options.truncate(open_options);
        self.stacks.others.truncate(others);
        self.queue.truncate(queue);
        let update = if let Ok(Some(value)) = result {
            Knowledge::exactly(value)
        } else {
            Knowledge::excluding(excluded)
        };
        self.view.learn(cells, update);
        if self
            .settled_ancestor
            .take_if(|&mut depth| depth == self.path.len())
            .is_some()
        {
            return self.settle(cells, target);
        }
        result
    }

    /// Counts a region, and fails if there is a reason not to search it.
    #[inline(always)]
    fn enter(&mut self) -> Walk {
        self.nodes += 1;
        self.view.make_room(self.budget)?;
        if self.nodes.is_multiple_of(NODES_PER_SYNC) {
            self.budget.report("searching", self.memo.len(), None);
            if let Some(done) = self.race {
                let buckets = self.view.buckets();
                self.settled_ancestor = self
                    .path
                    .iter()
                    .position(|above| is_settled(buckets.get(above.cells), above.target));
                stop_if(self.settled_ancestor.is_some() || done.load(Relaxed))?;
            }
        }
        Ok(())
    }

    /// `excluded` has a bit for each value that is ruled out.
    #[inline(always)]
    fn expand(&mut self, cells: u64, target: Option<u32>, excluded: &mut u64) -> Walk<Option<u32>> {
        let first = self.stacks.open_options.len();
        let wanted = target.map_or(0, |target| 1 << target);
        *excluded |= list(
            self.level,
            &mut self.listing,
            self.view.buckets(),
            cells,
            wanted,
            &mut self.stacks,
        );
        self.budget.spend(self.listing.count as u64)?;
        if *excluded & wanted != 0 {
            return Ok(None);
        }
        if self.race.is_some() && cells.count_ones() >= BUSY_CELLS {
            self.view
                .learn(cells, Knowledge::excluding(*excluded).busy());
        }
        // A common target is likely to be refuted by an option, and then the smaller values need no search.
        let tried_first = target.filter(|&target| target < COMMON_VALUES);
        if let Some(target) = tried_first
            && self.some_option_equals(first, target)?
        {
            *excluded |= wanted;
        }
        while *excluded & wanted == 0 {
            let candidate = excluded.trailing_ones();
            if tried_first == Some(candidate) || !self.some_option_equals(first, candidate)? {
                return Ok(Some(candidate));
            }
            *excluded |= 1 << candidate;
        }
        Ok(None)
    }

    /// Whether one of the open options from `first` on has the value `target`.
    fn some_option_equals(&mut self, first: usize, target: u32) -> Walk<bool> {
        let open_options = &self.stacks.open_options[first..];
        let start = self.queue.len();
        self.queue.resize(start + open_options.len(), 0);
        let mut end = start;
        for (number, &option) in open_options.iter().enumerate() {
            let wanted = target ^ option.rest;
            self.queue[end] = cost(option, wanted) * MOST_MOVES as u32 + number as u32;
            end += usize::from(!option.is_whole() | (option.known.excluded() >> wanted & 1 == 0));
        }
        self.queue.truncate(end);
        self.queue[start..].sort_unstable();
        // An option that another thread is searching goes to the end of the queue.
        let mut next = start;
        let mut found = false;
        while !found && let Some(&entry) = self.queue.get(next) {
            let skips_busy = self.race.is_some() && next < end;
            match self.option_equals(first + entry as usize % MOST_MOVES, target, skips_busy)? {
                Some(is_equal) => found = is_equal,
                None => self.queue.push(entry),
            }
            next += 1;
        }
        self.queue.truncate(start);
        Ok(found)
    }

    /// Whether an option has the value `target`. With `skips_busy`, it gives `None` if another thread is searching it.
    #[inline(always)]
    fn option_equals(&mut self, index: usize, target: u32, skips_busy: bool) -> Walk<Option<bool>> {
        let mut option = self.stacks.open_options[index];
        while let Some(&Other { cells, next }) = self.stacks.others.get(option.others as usize) {
            option.rest ^= self.settle(cells, None)?.unwrap_or_default();
            option.others = next;
        }
        let wanted = target ^ option.rest;
        if option.known.value().is_none() {
            option.known = self.view.buckets().get(option.cells);
        }
        let mut is_equal = option.known.equals(wanted);
        if is_equal.is_none() && !(skips_busy && option.known.is_busy()) {
            let value = self.search(option.cells, Some(wanted), option.known.excluded())?;
            option.known = value.map_or(option.known, Knowledge::exactly);
            is_equal = Some(value == Some(wanted));
        }
        self.stacks.open_options[index] = option;
        Ok(is_equal)
    }
}

/// Roughly how hard it is to show that the largest part of an option has the value `wanted`.
#[inline(always)]
fn cost(option: OpenOption, wanted: u32) -> u32 {
    let excluded = option.known.excluded();
    let smaller = (!excluded & ((1 << wanted) - 1)).count_ones();
    option.size + UNTRIED_COST * u32::from(excluded == 0) + SMALLER_VALUE_COST * smaller
}

#[inline(always)]
fn is_settled(known: Knowledge, target: Option<u32>) -> bool {
    known.value().is_some() || target.is_some_and(|target| known.equals(target).is_some())
}

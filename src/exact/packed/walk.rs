//! A depth-first search on an explicit stack, so that it can be resumed and only memory bounds its depth.
//!
//! Unpruned, it solves every option. Pruned, it asks "is the value k?" as [`Search`](crate::engine::Search) does: one
//! option of value k settles that, and in a sum only the parts other than the largest are solved.

use super::key::{Form, Key};
use super::listing::{Heights, Listing, OpenOption, Seen};
use super::runtime::Runtime;
use super::table::{Fact, Table};
use crate::base::{Budget, Error};

/// Most positions have options with each value below this.
const COMMON_VALUES: u32 = 4;
/// How many open parts a position lists at first while the listing is large. Each retry doubles it.
const FEW_PARTS: usize = 32;
/// The same while the listing is small.
const MANY_PARTS: usize = 8192;
/// The fuel for visiting a position, and for one more look at an option.
const VISIT_FUEL: i64 = 96;
const LOOK_FUEL: i64 = 6;
/// On a path longer than this, a hashed position misses the cache on the way down and up, and costs `DEEP_FUEL` more.
const DEEP_PATH: usize = 1 << 14;
const DEEP_FUEL: i64 = 768;
/// After this many first questions, the counts show whether pruning pays.
const TRIAL_QUESTIONS: u64 = 1 << 14;
/// The stacks count in 32 bits.
const MOST_LISTED_BYTES: usize = 1 << 31;

pub(super) enum Stop {
    /// The code cannot list the options of the position on top of the path.
    Declined,
    /// The path holds a position twice, at these depths.
    Cycle(usize, usize),
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// Lists the options of a position into the runtime, and says whether it listed all.
pub(super) type Lister<'l> = dyn FnMut(Key, &mut Runtime) -> Result<Listed, Stop> + 'l;

pub(super) enum Listed {
    All,
    Some,
    /// An earlier run has left the answer.
    Recalled(Fact),
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Unlisted,
    /// It solves each open option. If only some options were listed, it then lists them again.
    Solving {
        has_all: bool,
    },
    /// It seeks an option with this value.
    Seeking(u8),
}

struct Frame {
    key: Key,
    seen: Seen,
    heights: Heights,
    /// The next open option to look at.
    cursor: u32,
    /// The value that the position is asked about, or `None` if its exact value is needed.
    target: Option<u8>,
    phase: Phase,
    /// Whether it is known that no option has the target as its value.
    lacks_target: bool,
    retries: u8,
}

enum Next {
    Descend(Key, Option<u8>),
    Conclude(Fact),
    Again,
}

#[derive(Default)]
pub(super) struct Traversal {
    frames: Vec<Frame>,
    next_cycle_check: usize,
    questions: QuestionCounts,
}

/// How often a position is asked about for the first time, and how often again.
#[derive(Default)]
struct QuestionCounts {
    fresh: u64,
    repeated: u64,
}

impl QuestionCounts {
    /// Each question lists a position's options anew. Where most positions are asked about again and again, it is
    /// cheaper to find their values at once.
    fn favours_asking(&mut self, known: Fact) -> bool {
        let is_fresh = known.excluded() == 0;
        *if is_fresh {
            &mut self.fresh
        } else {
            &mut self.repeated
        } += 1;
        self.fresh < TRIAL_QUESTIONS || self.repeated < self.fresh / if is_fresh { 2 } else { 3 }
    }
}

impl Traversal {
    /// The positions from the root down. They are written in the listing's bytes.
    pub(super) fn path(&self) -> impl DoubleEndedIterator<Item = Key> + ExactSizeIterator {
        self.frames.iter().map(|frame| frame.key)
    }

    pub(super) fn root_retries(&self) -> u32 {
        self.frames.first().map_or(0, |root| root.retries.into())
    }

    pub(super) fn start(&mut self, root: Key, listing: &Listing) {
        self.frames.clear();
        self.frames.shrink_to(FEW_PARTS);
        self.next_cycle_check = 2;
        self.push(root, None, listing);
    }

    fn push(&mut self, key: Key, target: Option<u8>, listing: &Listing) {
        let heights = listing.heights();
        let phase = Phase::Unlisted;
        self.frames.push(Frame {
            key,
            seen: Seen::default(),
            heights,
            cursor: 0,
            target,
            phase,
            lacks_target: false,
            retries: 0,
        });
    }

    /// Goes on until the root is solved.
    pub(super) fn run(
        &mut self,
        runtime: &mut Runtime,
        list: &mut Lister,
        budget: &Budget,
    ) -> Result<(), Stop> {
        while let Some(frame) = self.frames.last_mut() {
            let next = match frame.phase {
                Phase::Unlisted => frame.list(runtime, list)?,
                Phase::Solving { has_all } => frame.solve(has_all, runtime),
                Phase::Seeking(value) => frame.seek(value, &mut self.questions, runtime),
            };
            match next {
                Next::Again => {}
                Next::Conclude(fact) => {
                    runtime
                        .table
                        .set(frame.key, &runtime.listing.bytes, fact, budget)?;
                    runtime.listing.cut_to(frame.heights);
                    runtime.charge_for_memory(frame.key);
                    self.frames.pop();
                }
                Next::Descend(key, target) => {
                    budget.grow(&mut self.frames, 1)?;
                    self.push(key, target, &runtime.listing);
                    runtime.charge_for_memory(key);
                    let is_cold = self.frames.len() > DEEP_PATH && key.form() != Form::Dense;
                    runtime.fuel -= if is_cold { DEEP_FUEL } else { 0 };
                    if self.frames.len() >= self.next_cycle_check {
                        self.refuse_cycle(&runtime.listing.bytes)?;
                    }
                }
            }
        }
        Ok(runtime.charge_fuel()?)
    }

    /// If play loops, the path grows for ever, so it is enough to look for a cycle each time its depth doubles. Brent's
    /// method compares each position with the one at the last power of two.
    #[cold]
    fn refuse_cycle(&mut self, bytes: &[u8]) -> Result<(), Stop> {
        self.next_cycle_check = 2 * self.frames.len();
        for depth in 1..self.frames.len() {
            let earlier = (1 << depth.ilog2()) - 1;
            if self.frames[earlier]
                .key
                .same(bytes, self.frames[depth].key, bytes)
            {
                return Err(Stop::Cycle(earlier, depth));
            }
        }
        Ok(())
    }
}

impl Frame {
    fn list(&mut self, runtime: &mut Runtime, list: &mut Lister) -> Result<Next, Stop> {
        runtime.fuel -= VISIT_FUEL;
        runtime.charge_fuel()?;
        let listing = &mut runtime.listing;
        listing.cut_to(self.heights);
        if listing.size() > MOST_LISTED_BYTES {
            return Err(Error::limit("play is too long to be followed").into());
        }
        let is_large = listing.is_large();
        let wanted = self.target.map_or(0, |target| 1 << target);
        listing.begin(
            wanted,
            if is_large { FEW_PARTS } else { MANY_PARTS } << self.retries.min(16),
        );
        let mut has_all = match list(self.key, runtime)? {
            Listed::Recalled(fact) => return Ok(Next::Conclude(fact)),
            listed => matches!(listed, Listed::All),
        };
        let Runtime { listing, table, .. } = runtime;
        listing.look_up(table);
        let has_choices = listing.open_options.len() > self.heights.open_options as usize;
        if has_all && !has_choices {
            self.seen = listing.seen;
            return Ok(self.solved(listing));
        }
        if listing.prunes {
            listing.seen.small |= table.get(self.key, &listing.bytes).excluded();
            if listing.seen.small & wanted != 0 {
                return Ok(Next::Conclude(Fact::excluding(listing.seen.small)));
            }
            listing.sort_by_size(self.heights);
        }
        if is_large && listing.has_values(self.heights) {
            listing.forget_values(self.heights);
            has_all = false;
        }
        self.seen = listing.seen;
        self.cursor = self.heights.open_options;
        self.phase = match self.target {
            _ if !listing.prunes || !has_all => Phase::Solving { has_all },
            // A common target is likely to be refuted by an option, and then the smaller values need no search.
            Some(target) if u32::from(target) < COMMON_VALUES => Phase::Seeking(target),
            _ => return Ok(self.next_candidate(listing)),
        };
        Ok(Next::Again)
    }

    fn solved(&self, listing: &mut Listing) -> Next {
        Next::Conclude(Fact::solved(
            listing.mex(self.seen, self.heights),
            !self.seen.is_partial,
        ))
    }

    /// Replaces parts of the option at the cursor by their values until `left` remain. The error is the first part that
    /// is not solved.
    #[inline]
    fn reduce(
        &mut self,
        left: u32,
        listing: &mut Listing,
        table: &Table,
    ) -> Result<OpenOption, Key> {
        let mut option = listing.open_options[self.cursor as usize];
        while option.end - option.start > left {
            let part = listing.parts[option.start as usize];
            option.rest ^= listing
                .usable_value(table.get(part, &listing.bytes), &mut self.seen)
                .ok_or(part)?;
            option.start += 1;
            listing.open_options[self.cursor as usize] = option;
        }
        Ok(option)
    }

    fn solve(
        &mut self,
        has_all: bool,
        Runtime {
            listing,
            table,
            fuel,
            ..
        }: &mut Runtime,
    ) -> Next {
        while (self.cursor as usize) < listing.open_options.len() {
            *fuel -= LOOK_FUEL;
            match self.reduce(0, listing, table) {
                Ok(option) => self.seen = listing.record_value(option.rest, self.seen),
                Err(part) => return Next::Descend(part, None),
            }
            self.cursor += 1;
        }
        if has_all {
            return self.solved(listing);
        }
        self.retries = self.retries.saturating_add(1);
        self.phase = Phase::Unlisted;
        Next::Again
    }

    fn seek(
        &mut self,
        value: u8,
        questions: &mut QuestionCounts,
        Runtime {
            listing,
            table,
            fuel,
            ..
        }: &mut Runtime,
    ) -> Next {
        while (self.cursor as usize) < listing.open_options.len()
            && self.seen.small >> value & 1 == 0
        {
            *fuel -= LOOK_FUEL;
            let option = match self.reduce(1, listing, table) {
                Ok(option) => option,
                Err(part) => return Next::Descend(part, None),
            };
            if option.start == option.end {
                self.seen = listing.record_value(option.rest, self.seen);
            } else {
                let largest = listing.parts[option.start as usize];
                let fact = table.get(largest, &listing.bytes);
                let wanted = u32::from(value) ^ option.rest;
                if let Some(found) = listing.usable_value(fact, &mut self.seen) {
                    listing.open_options[self.cursor as usize] = OpenOption {
                        start: option.end,
                        rest: option.rest ^ found,
                        ..option
                    };
                    self.seen = listing.record_value(option.rest ^ found, self.seen);
                } else if fact.equals(wanted).is_none() {
                    let asks = wanted < Fact::EXCLUDABLE && questions.favours_asking(fact);
                    return Next::Descend(largest, asks.then_some(wanted as u8));
                }
            }
            self.cursor += 1;
        }
        if self.seen.small >> value & 1 == 0 {
            if u32::from(value) == self.seen.small.trailing_ones() {
                return self.settled(listing);
            }
            self.lacks_target = true;
        }
        self.next_candidate(listing)
    }

    /// Concludes that the value is the least one not seen, once no option can have that.
    fn settled(&mut self, listing: &mut Listing) -> Next {
        self.seen.is_partial |= listing.open_options[self.heights.open_options as usize..]
            .iter()
            .any(|option| option.start < option.end);
        self.solved(listing)
    }

    /// Moves on to the least value that no option is yet known to have, unless the question is answered.
    fn next_candidate(&mut self, listing: &mut Listing) -> Next {
        let least = self.seen.small.trailing_ones();
        match self.target {
            Some(target) if self.seen.small >> target & 1 == 1 => {
                return Next::Conclude(Fact::excluding(self.seen.small));
            }
            Some(target) if self.lacks_target && least == u32::from(target) => {
                return self.settled(listing);
            }
            _ => {}
        }
        self.cursor = self.heights.open_options;
        self.phase = if least < Fact::EXCLUDABLE {
            Phase::Seeking(least as u8)
        } else {
            Phase::Solving { has_all: true }
        };
        Next::Again
    }
}

//! Works down from a position on a stack of its own, so that it can be resumed and only memory bounds its depth.
//!
//! Unpruned, it solves every option. Pruned, it asks "is the value k?" as [`Search`](crate::engine::Search) does: one
//! option of value k settles that, and in a sum only the parts other than the largest are solved.

use super::key::{Form, Key};
use super::listing::{Choice, Floor, Listing, Seen};
use super::runtime::Runtime;
use super::table::{Fact, Table};
use crate::base::{Budget, Error};

/// Most positions have options with each value below this.
const COMMON_VALUES: u32 = 4;
/// How many open parts a position lists at first where the path is crowded, and where it is not. Each retry doubles it.
const FEW_PARTS: usize = 32;
const MANY_PARTS: usize = 8192;
/// The fuel for visiting a position, and for one more look at an option.
const VISIT_FUEL: i64 = 96;
const LOOK_FUEL: i64 = 6;
/// Below this depth a position in the hash table waits for memory on its way down and up, which burns this much more.
const DEEP_PATH: usize = 1 << 14;
const DEEP_FUEL: i64 = 768;
/// This many questions show whether asking pays.
const TELLING_QUESTIONS: u64 = 1 << 14;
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
    /// It solves each choice. With only some options listed, it then lists again.
    Solving {
        has_all: bool,
    },
    /// It seeks a choice with this value.
    Seeking(u8),
}

struct Frame {
    key: Key,
    seen: Seen,
    floor: Floor,
    /// The next choice to look at.
    cursor: u32,
    /// The value that it is asked about, if its own is not needed.
    target: Option<u8>,
    phase: Phase,
    /// Whether all choices are known to lack the target.
    lacks_target: bool,
    retries: u8,
}

enum Next {
    Descend(Key, Option<u8>),
    Conclude(Fact),
    Again,
}

#[derive(Default)]
pub(super) struct Walk {
    frames: Vec<Frame>,
    next_cycle_check: usize,
    tally: Tally,
}

/// How often a position is asked about for the first time, and how often again.
#[derive(Default)]
struct Tally {
    fresh: u64,
    repeated: u64,
}

impl Tally {
    /// Each question lists a position's options anew. Where most positions are asked about again and again, it is
    /// cheaper to find their values at once.
    fn favours_asking(&mut self, known: Fact) -> bool {
        let is_fresh = known.excluded() == 0;
        *if is_fresh { &mut self.fresh } else { &mut self.repeated } += 1;
        self.fresh < TELLING_QUESTIONS || self.repeated < self.fresh / if is_fresh { 2 } else { 3 }
    }
}

impl Walk {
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
        let floor = listing.floor();
        let phase = Phase::Unlisted;
        self.frames.push(Frame {
            key,
            seen: Seen::default(),
            floor,
            cursor: 0,
            target,
            phase,
            lacks_target: false,
            retries: 0,
        });
    }

    /// Goes on until the root is solved.
    pub(super) fn run(&mut self, runtime: &mut Runtime, list: &mut Lister, budget: &Budget) -> Result<(), Stop> {
        while let Some(frame) = self.frames.last_mut() {
            let next = match frame.phase {
                Phase::Unlisted => frame.list(runtime, list)?,
                Phase::Solving { has_all } => frame.solve(has_all, runtime),
                Phase::Seeking(value) => frame.seek(value, &mut self.tally, runtime),
            };
            match next {
                Next::Again => {}
                Next::Conclude(fact) => {
                    runtime.table.set(frame.key, &runtime.listing.bytes, fact, budget)?;
                    runtime.listing.cut_to(frame.floor);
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
        Ok(runtime.settle()?)
    }

    /// Play that loops makes the path grow for ever, so a look whenever its depth has doubled finds the loop. Each
    /// position is compared with the last one at a power of two (Brent).
    #[cold]
    fn refuse_cycle(&mut self, bytes: &[u8]) -> Result<(), Stop> {
        self.next_cycle_check = 2 * self.frames.len();
        let pairs = (1..self.frames.len()).map(|depth| ((1 << depth.ilog2()) - 1, depth));
        let mut repeats =
            pairs.filter(|&(mark, depth)| self.frames[mark].key.same(bytes, self.frames[depth].key, bytes));
        repeats.next().map_or(Ok(()), |(mark, depth)| Err(Stop::Cycle(mark, depth)))
    }
}

impl Frame {
    fn list(&mut self, runtime: &mut Runtime, list: &mut Lister) -> Result<Next, Stop> {
        runtime.fuel -= VISIT_FUEL;
        runtime.settle()?;
        let listing = &mut runtime.listing;
        listing.cut_to(self.floor);
        if listing.size() > MOST_LISTED_BYTES {
            return Err(Error::limit("play is too long to be followed").into());
        }
        let is_crowded = listing.is_crowded();
        let wanted = self.target.map_or(0, |target| 1 << target);
        listing.begin(wanted, if is_crowded { FEW_PARTS } else { MANY_PARTS } << self.retries.min(16));
        let mut has_all = match list(self.key, runtime)? {
            Listed::Recalled(fact) => return Ok(Next::Conclude(fact)),
            listed => matches!(listed, Listed::All),
        };
        let Runtime { listing, table, .. } = runtime;
        listing.look_up(table);
        let has_choices = listing.choices.len() > self.floor.choices as usize;
        if has_all && !has_choices {
            self.seen = listing.seen;
            return Ok(self.solved(listing));
        }
        if listing.prunes {
            listing.seen.small |= table.get(self.key, &listing.bytes).excluded();
            if listing.seen.small & wanted != 0 {
                return Ok(Next::Conclude(Fact::excluding(listing.seen.small)));
            }
            listing.rank(self.floor);
        }
        if is_crowded && listing.has_values(self.floor) {
            listing.forget_values(self.floor);
            has_all = false;
        }
        self.seen = listing.seen;
        self.cursor = self.floor.choices;
        self.phase = match self.target {
            _ if !listing.prunes || !has_all => Phase::Solving { has_all },
            // A common target is likely to be refuted by an option, and then the smaller values need no search.
            Some(target) if u32::from(target) < COMMON_VALUES => Phase::Seeking(target),
            _ => return Ok(self.next_candidate(listing)),
        };
        Ok(Next::Again)
    }

    fn solved(&self, listing: &mut Listing) -> Next {
        Next::Conclude(Fact::solved(listing.mex(self.seen, self.floor), !self.seen.is_partial))
    }

    /// Folds known parts into the choice at the cursor until `left` remain, or gives the first that is not known.
    #[inline]
    fn reduce(&mut self, left: u32, listing: &mut Listing, table: &Table) -> Result<Choice, Key> {
        let mut choice = listing.choices[self.cursor as usize];
        while choice.end - choice.start > left {
            let part = listing.parts[choice.start as usize];
            choice.rest ^= listing.take(table.get(part, &listing.bytes), &mut self.seen).ok_or(part)?;
            choice.start += 1;
            listing.choices[self.cursor as usize] = choice;
        }
        Ok(choice)
    }

    fn solve(&mut self, has_all: bool, Runtime { listing, table, fuel, .. }: &mut Runtime) -> Next {
        while (self.cursor as usize) < listing.choices.len() {
            *fuel -= LOOK_FUEL;
            match self.reduce(0, listing, table) {
                Ok(choice) => self.seen = listing.note(choice.rest, self.seen),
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

    fn seek(&mut self, value: u8, tally: &mut Tally, Runtime { listing, table, fuel, .. }: &mut Runtime) -> Next {
        while (self.cursor as usize) < listing.choices.len() && self.seen.small >> value & 1 == 0 {
            *fuel -= LOOK_FUEL;
            let choice = match self.reduce(1, listing, table) {
                Ok(choice) => choice,
                Err(part) => return Next::Descend(part, None),
            };
            if choice.start == choice.end {
                self.seen = listing.note(choice.rest, self.seen);
            } else {
                let largest = listing.parts[choice.start as usize];
                let fact = table.get(largest, &listing.bytes);
                let wanted = u32::from(value) ^ choice.rest;
                if let Some(own) = listing.take(fact, &mut self.seen) {
                    listing.choices[self.cursor as usize] =
                        Choice { start: choice.end, rest: choice.rest ^ own, ..choice };
                    self.seen = listing.note(choice.rest ^ own, self.seen);
                } else if fact.equals(wanted).is_none() {
                    let asks = wanted < Fact::EXCLUDABLE && tally.favours_asking(fact);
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

    /// The least value that has not been seen is known to be that of no option.
    fn settled(&mut self, listing: &mut Listing) -> Next {
        self.seen.is_partial |= listing.choices[self.floor.choices as usize..].iter().any(|own| own.start < own.end);
        self.solved(listing)
    }

    fn next_candidate(&mut self, listing: &mut Listing) -> Next {
        let least = self.seen.small.trailing_ones();
        match self.target {
            Some(target) if self.seen.small >> target & 1 == 1 => {
                return Next::Conclude(Fact::excluding(self.seen.small));
            }
            Some(target) if self.lacks_target && least == u32::from(target) => return self.settled(listing),
            _ => {}
        }
        self.cursor = self.floor.choices;
        self.phase =
            if least < Fact::EXCLUDABLE { Phase::Seeking(least as u8) } else { Phase::Solving { has_all: true } };
        Next::Again
    }
}

//! Depth-first evaluation on an explicit stack, so that depth is bounded only by memory.
//!
//! An *attempt* at a position goes through its options. If some are unsolved, they are pushed on the stack, and the
//! position is attempted again once they are solved.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::base::{Budget, Error, Result, Walk, Walked, stop_if, text};

/// The steps that an attempt costs beyond its options: a frame, a look in the table, and a place there.
const ATTEMPT_STEPS: u64 = 12;
/// How many unsolved positions the first attempt at a position may report.
const FIRST_MISSING: usize = 32;

/// The unsolved positions that one attempt to solve a position ran into.
pub(crate) struct Missing<P> {
    positions: Vec<P>,
    /// How many attempts at this position came before.
    pub retries: u32,
}

impl<P> Missing<P> {
    /// Adds a position. It stops the enumeration once there are enough: listing every option of every position on
    /// the path would take quadratic memory. The allowance doubles with each retry, so little work is repeated.
    pub(crate) fn push(&mut self, position: P) -> Walk {
        self.positions.push(position);
        stop_if(self.positions.len() >= FIRST_MISSING << self.retries.min(16))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.positions.is_empty()
    }
}

struct Frame<P> {
    position: P,
    /// The frames that have been attempted form the path from the root. The others are their unsolved options.
    attempts: u32,
}

/// How far an unfinished evaluation has come.
pub(crate) struct Path<P> {
    /// How many positions wait to be solved.
    pub depth: usize,
    /// The position that is being worked on.
    pub top: P,
    pub root_attempts: u32,
}

/// An evaluation that can be resumed after its allowance runs out.
pub(crate) struct Descent<P> {
    stack: Vec<Frame<P>>,
    next_cycle_check: usize,
}

impl<P> Default for Descent<P> {
    fn default() -> Self {
        Self {
            stack: Vec::new(),
            next_cycle_check: 0,
        }
    }
}

impl<P: Clone + Eq + Hash> Descent<P> {
    /// Calls `attempt` until `root` is solved. An attempt either solves its position or reports what is missing.
    pub(crate) fn run(
        &mut self,
        root: &P,
        budget: &Budget,
        describe: impl Fn(&P) -> String,
        mut attempt: impl FnMut(&P, &mut Missing<P>) -> Walk,
    ) -> Result<()> {
        if self
            .stack
            .first()
            .is_none_or(|frame| frame.position != *root)
        {
            self.stack.clear();
            self.stack.shrink_to(64);
            self.stack.push(Frame {
                position: root.clone(),
                attempts: 0,
            });
            self.next_cycle_check = 2;
        }
        let mut missing = Missing {
            positions: Vec::new(),
            retries: 0,
        };
        while let Some(frame) = self.stack.last_mut() {
            budget.spend(ATTEMPT_STEPS)?;
            missing.retries = frame.attempts;
            attempt(&frame.position, &mut missing).finished()?;
            if missing.is_empty() {
                self.stack.pop();
                continue;
            }
            frame.attempts = frame.attempts.saturating_add(1);
            // If play loops, the path grows for ever. So it is enough to look for a cycle each time its depth doubles.
            if self.stack.len() >= self.next_cycle_check {
                self.refuse_cycle(budget, &describe)?;
                self.next_cycle_check = 2 * self.stack.len();
            }
            budget.grow(&mut self.stack, missing.positions.len())?;
            self.stack
                .extend(missing.positions.drain(..).rev().map(|position| Frame {
                    position,
                    attempts: 0,
                }));
        }
        Ok(())
    }

    /// How far an unfinished evaluation has come.
    pub(crate) fn path(&self) -> Option<Path<P>> {
        let top = self.stack.last()?.position.clone();
        Some(Path {
            depth: self.stack.len(),
            top,
            root_attempts: self.stack[0].attempts,
        })
    }

    fn refuse_cycle(&self, budget: &Budget, describe: impl Fn(&P) -> String) -> Result<()> {
        let path = || {
            self.stack
                .iter()
                .filter(|frame| frame.attempts > 0)
                .map(|frame| &frame.position)
        };
        // Brent's method compares each position with the one at the last power of two, and so needs no memory.
        let mut saved = None;
        let repeats = path().enumerate().any(|(depth, position)| {
            let repeated = saved == Some(position);
            if (depth + 1).is_power_of_two() {
                saved = Some(position);
            }
            repeated
        });
        if !repeats {
            return Ok(());
        }
        let mut depths = FxHashMap::default();
        for (depth, position) in path().enumerate() {
            budget.grow_map(&depths)?;
            if let Some(start) = depths.insert(position, depth) {
                let cycle: Vec<&P> = path().take(depth + 1).skip(start).collect();
                return Err(cycle_error(&cycle, |position| describe(position)));
            }
        }
        Ok(())
    }
}

/// The error for play that returns to a position. `cycle` starts and ends with it.
pub(crate) fn cycle_error<P>(cycle: &[P], describe: impl Fn(&P) -> String) -> Error {
    let show = |part: &[P]| {
        text::joined(
            part.iter()
                .map(|position| text::shortened(&describe(position))),
            " -> ",
        )
    };
    let shown = match cycle.len() {
        ..=12 => show(cycle),
        length => format!(
            "{} -> ... {} more ... -> {}",
            show(&cycle[..6]),
            length - 9,
            show(&cycle[length - 3..])
        ),
    };
    Error::input(format!("play can go round in a cycle: {shown}"))
        .help("a game has Grundy values only if every line of play ends; with `--draws`, endless play is a draw")
}

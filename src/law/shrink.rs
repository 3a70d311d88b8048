//! Lowers a position at which a law of integers fails, as far as it goes on failing.

use crate::base::{Int, Result};
use crate::ir::Point;

/// A law that is wrong from some heap on is still right at many later ones, so heaps are tried in runs of this length.
const SHORT_RUN: i64 = 32;
/// Rarer failures are sought in runs of this length, after each hint and below the least failure so far.
const LONG_RUN: i64 = 4096;

/// Whether the law fails at a position.
pub(super) type Fails<'f> = dyn FnMut(&Point) -> Result<bool> + 'f;

/// Lowers one variable after another. `hints` are ascending numbers at which failures may begin. If `fails` gives an
/// error, `point` is the least failure so far.
pub(super) fn shrink(point: &mut Point, hints: &[Int], fails: &mut Fails) -> Result<()> {
    for run in [SHORT_RUN, LONG_RUN] {
        loop {
            let before = point.clone();
            for axis in 0..point.len() {
                Line { point, axis, fails }.lower(hints, run)?;
            }
            if *point == before {
                break;
            }
        }
    }
    Ok(())
}

/// The positions that differ from a failure in one variable.
struct Line<'l, 'f> {
    point: &'l mut Point,
    axis: usize,
    fails: &'l mut Fails<'f>,
}

impl Line<'_, '_> {
    fn lower(&mut self, hints: &[Int], run: i64) -> Result<()> {
        for hint in hints {
            self.moves_into(&(hint - 1), run)?;
        }
        let end = self.point[self.axis].clone();
        if run == SHORT_RUN {
            Int::bisect(&Int::ZERO, &end, |start| self.moves_into(start, run))?;
        }
        self.moves_into(&(&self.point[self.axis] - run), run)
            .map(drop)
    }

    /// Moves the failure to the first that lies below it in a run from `start`. Says whether it is then before the run's end.
    fn moves_into(&mut self, start: &Int, run: i64) -> Result<bool> {
        let end = start + run;
        let mut lower = self.point.clone();
        lower[self.axis] = start.clone().max(Int::ZERO);
        while lower[self.axis] < end && lower[self.axis] < self.point[self.axis] {
            if (self.fails)(&lower)? {
                *self.point = lower;
                break;
            }
            lower[self.axis] = &lower[self.axis] + 1;
        }
        Ok(self.point[self.axis] < end)
    }
}

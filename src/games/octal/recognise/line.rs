//! Integers that are linear in a large heap, and the order between them.

use super::{Outcome, Stop, require};

/// No coefficient is larger, so that the sum or product of two never overflows.
const LARGEST: i64 = 1 << 31;

/// `half * m + variable * x + constant`, where the heap is `2 * m` or `2 * m + 1`, and `x` is a loop's variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Line {
    pub half: i64,
    pub variable: i64,
    pub constant: i64,
}

impl Line {
    pub(super) const ZERO: Self = Self { half: 0, variable: 0, constant: 0 };
    pub(super) const VARIABLE: Self = Self { variable: 1, ..Self::ZERO };

    pub(super) fn new(half: i64, variable: i64, constant: i64) -> Outcome<Self> {
        require([half, variable, constant].iter().all(|part| (1 - LARGEST..LARGEST).contains(part)))?;
        Ok(Self { half, variable, constant })
    }

    pub(super) fn as_constant(self) -> Option<i64> {
        (self.half == 0 && self.variable == 0).then_some(self.constant)
    }

    /// `self + factor * other`.
    pub(super) fn plus(self, factor: i64, other: Self) -> Outcome<Self> {
        let [half, variable, constant] = [other.half, other.variable, other.constant].map(|part| factor * part);
        Self::new(self.half + half, self.variable + variable, self.constant + constant)
    }

    pub(super) fn minus(self, other: Self) -> Outcome<Self> {
        self.plus(-1, other)
    }

    pub(super) fn offset(self, amount: i64) -> Outcome<Self> {
        Self::new(self.half, self.variable, self.constant + amount)
    }

    /// The quotient, rounded down, where that is linear.
    pub(super) fn divided(self, divisor: i64) -> Outcome<Self> {
        require(divisor > 0 && self.half % divisor == 0 && self.variable % divisor == 0)?;
        Self::new(self.half / divisor, self.variable / divisor, self.constant.div_euclid(divisor))
    }

    /// The line with `value` for the loop's variable.
    pub(super) fn at(self, value: Self) -> Outcome<Self> {
        Self { variable: 0, ..self }.plus(self.variable, value)
    }

    /// Whether a line without the variable ends up at 0 or above, and the least `m` from which it stays that way.
    pub(super) fn settles(self) -> (bool, i64) {
        match self.half {
            0 => (self.constant >= 0, 0),
            1.. => (true, -self.constant.div_euclid(self.half)),
            _ => (false, self.constant.div_euclid(-self.half) + 1),
        }
    }
}

/// Compares lines, and keeps track of how large the heap must be for every answer so far to hold.
#[derive(Default)]
pub(super) struct Order {
    /// The least `m` for which they hold.
    pub from: i64,
    /// The first and last values of the variable, inside a loop whose length grows with the heap.
    pub bounds: Option<[Line; 2]>,
}

impl Order {
    /// The line's values at both ends of the loop in progress.
    pub(super) fn ends(&self, line: Line) -> Outcome<[Line; 2]> {
        let [first, last] = self.bounds.unwrap_or([Line::ZERO; 2]);
        Ok([line.at(first)?, line.at(last)?])
    }

    /// Whether `low <= high`, all through the loop in progress.
    pub(super) fn at_most(&mut self, low: Line, high: Line) -> Outcome<bool> {
        let gap = high.minus(low)?;
        let [(at_first, first_from), (at_last, last_from)] = self.ends(gap)?.map(Line::settles);
        self.from = self.from.max(first_from).max(last_from);
        if at_first == at_last {
            return Ok(at_first);
        }
        let steps = gap.at(Line::ZERO)?.divided(gap.variable.abs())?;
        Err(Stop::Cut(if gap.variable > 0 { Line::ZERO.minus(steps)? } else { steps.offset(1)? }))
    }

    pub(super) fn compare(&mut self, left: Line, right: Line) -> Outcome<std::cmp::Ordering> {
        Ok(self.at_most(right, left)?.cmp(&self.at_most(left, right)?))
    }
}

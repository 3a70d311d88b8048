//! Integers that are linear in a large heap, and the order between them.

use crate::base::{Error, Result};

/// No coefficient is larger, so that a few may be added, or one negated, with no overflow.
const LARGEST: i128 = 1 << 120;

/// Why a symbolic run cannot go on.
pub(crate) enum Stop {
    /// The rules are not in a form that is understood.
    Unfit,
    /// A condition changes within the loop in progress, at this value of its variable.
    Cut(Line),
    /// A quotient is linear only within each residue class of the loop's variable by this modulus.
    Residues(i128),
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// The result of a symbolic run.
pub(crate) type Evaluation<T> = Result<T, Stop>;

pub(crate) fn require(condition: bool) -> Evaluation<()> {
    if condition { Ok(()) } else { Err(Stop::Unfit) }
}

/// `half * m + variable * x + constant`, where the heap is `2 * m` or `2 * m + 1`, and `x` is a loop's variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Line {
    pub half: i128,
    pub variable: i128,
    pub constant: i128,
}

impl Line {
    pub(crate) const ZERO: Self = Self {
        half: 0,
        variable: 0,
        constant: 0,
    };
    pub(crate) const VARIABLE: Self = Self {
        variable: 1,
        ..Self::ZERO
    };

    pub(crate) fn new(half: i128, variable: i128, constant: i128) -> Evaluation<Self> {
        require(
            [half, variable, constant]
                .iter()
                .all(|part| (1 - LARGEST..LARGEST).contains(part)),
        )?;
        Ok(Self {
            half,
            variable,
            constant,
        })
    }

    pub(crate) fn as_constant(self) -> Option<i128> {
        (self.half == 0 && self.variable == 0).then_some(self.constant)
    }

    /// `self + factor * other`.
    pub(crate) fn plus(self, factor: i128, other: Self) -> Evaluation<Self> {
        let part = |base: i128, more: i128| {
            factor
                .checked_mul(more)
                .and_then(|more| more.checked_add(base))
                .ok_or(Stop::Unfit)
        };
        Self::new(
            part(self.half, other.half)?,
            part(self.variable, other.variable)?,
            part(self.constant, other.constant)?,
        )
    }

    pub(crate) fn minus(self, other: Self) -> Evaluation<Self> {
        self.plus(-1, other)
    }

    pub(crate) fn offset(self, amount: i128) -> Evaluation<Self> {
        Self::new(self.half, self.variable, self.constant + amount)
    }

    /// The quotient, rounded down, where that is linear.
    pub(crate) fn divided(self, divisor: i128) -> Evaluation<Self> {
        require(divisor > 0 && self.half % divisor == 0)?;
        if self.variable % divisor != 0 {
            return Err(Stop::Residues(
                divisor / num_integer::gcd(divisor, self.variable),
            ));
        }
        Self::new(
            self.half / divisor,
            self.variable / divisor,
            self.constant.div_euclid(divisor),
        )
    }

    /// The line with `value` for the loop's variable.
    pub(crate) fn at(self, value: Self) -> Evaluation<Self> {
        Self {
            variable: 0,
            ..self
        }
        .plus(self.variable, value)
    }

    /// Whether a line without the variable ends up at 0 or above, and the least `m` from which it stays that way.
    pub(crate) fn settles(self) -> (bool, i128) {
        match self.half {
            0 => (self.constant >= 0, 0),
            1.. => (true, -self.constant.div_euclid(self.half)),
            _ => (false, self.constant.div_euclid(-self.half) + 1),
        }
    }
}

/// Compares lines, and keeps track of how large the heap must be for every answer so far to hold.
#[derive(Default)]
pub(crate) struct Order {
    /// The least `m` for which they hold.
    pub from: i128,
    /// The first and last values of the variable, inside a loop whose length grows with the heap.
    pub bounds: Option<[Line; 2]>,
}

impl Order {
    /// The line's values at both ends of the loop in progress.
    pub(crate) fn ends(&self, line: Line) -> Evaluation<[Line; 2]> {
        let [first, last] = self.bounds.unwrap_or([Line::ZERO; 2]);
        Ok([line.at(first)?, line.at(last)?])
    }

    /// Whether `low <= high`, all through the loop in progress.
    pub(crate) fn at_most(&mut self, low: Line, high: Line) -> Evaluation<bool> {
        let gap = high.minus(low)?;
        let [(at_first, first_from), (at_last, last_from)] = self.ends(gap)?.map(Line::settles);
        self.from = self.from.max(first_from).max(last_from);
        if at_first == at_last {
            return Ok(at_first);
        }
        let steps = gap.at(Line::ZERO)?.divided(gap.variable.abs())?;
        Err(Stop::Cut(if gap.variable > 0 {
            Line::ZERO.minus(steps)?
        } else {
            steps.offset(1)?
        }))
    }

    pub(crate) fn compare(&mut self, left: Line, right: Line) -> Evaluation<std::cmp::Ordering> {
        Ok(self.at_most(right, left)?.cmp(&self.at_most(left, right)?))
    }
}

//! The cost model: the time and the memory that an emitted program takes.
//!
//! Time is counted in operations, so that no choice depends on a clock. `prices` says what each construct costs.
//! `estimator` and `bound` multiply them out from the limits of the input, and [compiled](super::compiled) code adds them up
//! as it runs on one input.

mod bound;
mod estimator;
mod prices;

pub(crate) use bound::Bound;
pub(super) use bound::{bound, cases_bound};
pub(super) use prices::{Prices, Size, Stream, is_streamed};

use super::Language;
use crate::ir::Limits;

/// The assumed speed of compiled C++ or Rust. A recent processor does about twice as many operations, which leaves a
/// margin for a slow judge.
const OPERATIONS_IN_A_MILLISECOND: u64 = 2_000_000;
/// How many times slower PyPy is assumed to be. With this factor the slowest examples meet their claimed times.
const PYPY_SLOWDOWN: u64 = 3;
/// What a process takes before it has read anything.
const COMPILED_START_BYTES: u64 = 4 << 20;
const PYPY_START_BYTES: u64 = 32 << 20;

/// How many numbers and letters a whole input is taken to hold at most, unless one case holds more. Statements often
/// allow a thousand cases of the largest size, and no contest's tests are that large.
pub(crate) const HEAVIEST_INPUT: u64 = 4_000_000;
/// The assumed greatest number of cases, for an input that does not state how many it has.
pub(crate) const MOST_CASES_UNTIL_END: u64 = 100;

/// An amount of time and of memory. `u64::MAX` stands for no bound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Usage {
    pub operations: u64,
    pub bytes: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Resource {
    Time,
    Memory,
}

fn operations_in_a_millisecond(language: Language) -> u64 {
    if language == Language::Python {
        OPERATIONS_IN_A_MILLISECOND / PYPY_SLOWDOWN
    } else {
        OPERATIONS_IN_A_MILLISECOND
    }
}

fn start_bytes(language: Language) -> u64 {
    if language == Language::Python {
        PYPY_START_BYTES
    } else {
        COMPILED_START_BYTES
    }
}

impl Usage {
    pub(crate) const UNLIMITED: Self = Self {
        operations: u64::MAX,
        bytes: u64::MAX,
    };

    /// What a program in this language may use under a problem's limits.
    pub(crate) fn allowed(limits: Limits, language: Language) -> Self {
        Self {
            operations: limits
                .milliseconds
                .saturating_mul(operations_in_a_millisecond(language)),
            bytes: limits.bytes.saturating_sub(start_bytes(language)),
        }
    }

    /// The least limits that would allow this much.
    pub(crate) fn as_limits(self, language: Language) -> Limits {
        Limits {
            milliseconds: self
                .operations
                .div_ceil(operations_in_a_millisecond(language)),
            bytes: self.bytes.saturating_add(start_bytes(language)),
        }
    }

    /// The larger time and the larger memory.
    pub(crate) fn max(self, other: Self) -> Self {
        Self {
            operations: self.operations.max(other.operations),
            bytes: self.bytes.max(other.bytes),
        }
    }

    /// The resource that exceeds its allowance, if one does. Time comes first.
    pub(crate) fn excess(self, allowed: Self) -> Option<Resource> {
        if self.operations > allowed.operations {
            Some(Resource::Time)
        } else if self.bytes > allowed.bytes {
            Some(Resource::Memory)
        } else {
            None
        }
    }
}

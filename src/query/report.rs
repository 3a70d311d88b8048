//! The words that every report shares.

use std::fmt;

use num_bigint::BigUint;
use serde::Serialize;

use crate::base::Int;
use crate::solve::Grounds;

/// How far an answer can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Certainty {
    /// Computed in full, or by a theorem whose conditions were checked.
    Proved,
    /// It rests on a law that fits everything it was tested on.
    Conjectured,
}

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Player {
    /// The player to move.
    First,
    /// The other.
    Second,
}

impl Certainty {
    pub(crate) fn of(grounds: &Grounds) -> Self {
        if grounds.is_proved() {
            Self::Proved
        } else {
            Self::Conjectured
        }
    }
}

impl Player {
    pub(crate) fn winner(first_wins: bool) -> Self {
        if first_wins {
            Self::First
        } else {
            Self::Second
        }
    }
}

impl fmt::Display for Certainty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Proved {
            "proved"
        } else {
            "conjectured"
        })
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::First {
            "first"
        } else {
            "second"
        })
    }
}

/// Writes each item on a new line, after the label.
pub(super) fn lines(
    f: &mut fmt::Formatter,
    label: &str,
    items: impl IntoIterator<Item: fmt::Display>,
) -> fmt::Result {
    items
        .into_iter()
        .try_for_each(|item| write!(f, "\n{label}{item}"))
}

pub(super) fn natural(count: &Int) -> BigUint {
    count.big().magnitude().clone()
}

pub(super) fn integer(number: &BigUint) -> Int {
    num_bigint::BigInt::from(number.clone()).into()
}

//! Finds the law behind a table, holds it against the rules, and uses it at any size.
//!
//! `gather` computes a table, `shape` and `fit` propose laws for it, and `attack` tries to refute each far beyond it.
//! `lists` does all three for a law of a list. `guards` tests either kind on both sides of each condition in the rules.

mod aims;
mod attack;
mod boxes;
mod check;
mod claim;
mod data;
mod find;
mod fit;
mod gather;
mod glance;
pub(crate) mod guards;
mod lines;
mod lists;
mod marks;
pub(crate) mod proof;
mod proposal;
mod retest;
mod shape;
mod shrink;
mod step;
mod stretches;
mod take_away;
#[cfg(test)]
mod tests;

use crate::base::{Budget, Int, Result};
use crate::engine::Column;
use crate::ir::{Family, Program, Run, Term};
use crate::nimber::Nimber;
pub(crate) use check::{check, nothing_to_check};
pub(crate) use claim::Law;
pub(crate) use find::Search;
pub(crate) use lists::{LEAST_SPREAD, ListSearch};
pub(crate) use take_away::law as take_away_law;

/// The source of true values. Under misère play a value is 1 if the first player wins, and else 0.
pub(crate) trait Oracle {
    fn exact(&mut self, position: &[Term], budget: &Budget) -> Result<Nimber>;

    /// Appends the exact value of each member of the run, with 0 outside the domain. On failure it keeps what it
    /// appended. Asking again for a longer run is cheap.
    fn line(&mut self, run: &Run, out: &mut Column, budget: &Budget) -> Result<()>;

    /// A value for a large position by a theorem, a cheap search or another game's law.
    fn far(&mut self, position: &[Term], budget: &Budget) -> Result<Option<Nimber>>;

    /// As [`Oracle::far`], but any number other than 0 may stand for a win.
    fn far_winner(&mut self, position: &[Term], budget: &Budget) -> Result<Option<Nimber>> {
        self.far(position, budget)
    }
}

/// The positions that a law is about.
pub(crate) struct Subject<'a> {
    pub program: &'a Program,
    pub family: &'a Family,
    pub misere: bool,
    /// The last value of the variables that have no clause.
    pub bound: Option<Int>,
    /// The variables of the position that the law is needed for.
    pub asked: Option<Vec<Int>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Want {
    Value,
    Winner,
    /// The value if a law for it is found, and else the winner.
    Either,
    /// The value, with no search for formulas.
    Period,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Value(Nimber),
    /// Whether the first player wins.
    Winner(bool),
}

impl Verdict {
    pub(crate) fn value(&self) -> Option<&Nimber> {
        if let Self::Value(value) = self { Some(value) } else { None }
    }

    pub(crate) fn first_wins(&self) -> bool {
        match self {
            Self::Value(value) => !value.is_zero(),
            Self::Winner(first) => *first,
        }
    }

    /// The value, or where only the winner is known 1 for a win.
    pub(crate) fn into_nimber(self) -> Nimber {
        match self {
            Self::Value(value) => value,
            Self::Winner(first) => u64::from(first).into(),
        }
    }
}

pub(crate) enum Finding {
    Law(Law),
    /// What was seen instead.
    Nothing(String),
    /// The allowance ran out. The search can be carried on.
    Unfinished,
}

pub(crate) struct Counterexample {
    /// Each variable and its value.
    pub at: Vec<(String, String)>,
    /// What the rules give. If that is not known, the law is wrong there or at one of the options.
    pub expected: Option<String>,
    /// What the law gives.
    pub got: String,
    /// Some options and their values, which are the law's own if `expected` is not known.
    pub options: Vec<(String, String)>,
}

pub(crate) struct Checked {
    pub counterexample: Option<Counterexample>,
    /// How far the check went.
    pub evidence: String,
    /// The law, if it holds and may be used.
    pub law: Option<Law>,
}

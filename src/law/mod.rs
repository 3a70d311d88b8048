//! Finds the law behind a table, holds it against the rules, and uses it at any size.
//!
//! Every request for a law goes to [`Laws`], which remembers what it has found. Behind it is one loop: `synth` proposes
//! a law that fits some exact values, and `refute` either breaks it or hands it on, with a proof if there is one.
//!
//! | Files | Job |
//! |---|---|
//! | `service` | Where a law may come from |
//! | `search` | The loop |
//! | `gather`, `samples` | Exact values: a table of a few integers, or random lists |
//! | `parts` | Lists and words that are sums of smaller games |
//! | `refute`, `step`, `guards`, `breakpoints`, `proof` | Tests of a law beyond those values, and the prover |
//! | `check`, `shrink` | The same for a user's law, with its least counterexample |
//! | `formula`, `moves`, `inverse`, `boxes` | Values, winning moves and counts by a law |

mod boxes;
mod breakpoints;
mod check;
mod formula;
mod gather;
mod guards;
mod inverse;
mod moves;
mod parts;
mod proof;
mod refute;
mod samples;
mod search;
mod service;
mod shrink;
mod step;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use crate::base::{Budget, Int, Result, text};
use crate::engine::Column;
use crate::ir::{Args, Family, Function, Machine, Program, Run, Slice, Term};
use crate::nimber::Nimber;

pub(crate) use check::{Depth, check, nothing_to_check};
pub(crate) use formula::Law;
pub(crate) use gather::MOST_TABULATED;
pub(crate) use guards::is_covered_by_play;
pub(crate) use proof::{Occasion, Trial, counterexample, family_of, trial};
pub(crate) use service::{Laws, Request, Source};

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

    /// The period of the run's line, if its table proves one within `steps`.
    fn proved_period(&mut self, _: &Run, _steps: u64, _: &Budget) -> Result<Option<Law>> {
        Ok(None)
    }

    /// A law that fits a slice, for a proof about another slice whose play reaches it.
    fn likely_law(&mut self, _: &Slice, _: &Budget) -> Result<Option<Arc<Function>>> {
        Ok(None)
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
    pub asked: Option<Args>,
}

impl<'a> Subject<'a> {
    /// The whole family.
    pub(crate) fn new(program: &'a Program, family: &'a Family, misere: bool) -> Self {
        Self {
            program,
            family,
            misere,
            bound: None,
            asked: None,
        }
    }

    pub(crate) fn slice(&self, budget: &Budget) -> Result<Option<Slice>> {
        self.family.slice(&mut Machine::new(self.program, budget))
    }

    /// Whether a proof for all values of the family's sorts covers the family, and the position that is asked about. A
    /// clause or a position may bring a list with a negative entry, or a word with another letter.
    fn keeps_to_sorts(&self) -> bool {
        let family = self.family;
        let is_asked_within = family
            .sorts
            .iter()
            .zip(self.asked.iter().flatten())
            .all(|(sort, value)| sort.holds(value));
        family.is_of_integers() || family.is_whole() && is_asked_within
    }

    /// The integers among the variables that are asked about.
    fn asked_integers(&self) -> impl Iterator<Item = &Int> {
        self.asked
            .iter()
            .flatten()
            .filter_map(|value| value.as_int())
    }

    /// The `law` clause of the family's game, in the family's variables, if it is for this convention.
    pub(crate) fn stated_law(&self) -> Option<Arc<Function>> {
        let game = self.program.game(self.family.called_game()?);
        if game.misere == self.misere {
            game.law.as_ref().map(|law| self.family.applying(law))
        } else {
            None
        }
    }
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
        if let Self::Value(value) = self {
            Some(value)
        } else {
            None
        }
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

#[derive(Clone)]
pub(crate) enum Finding {
    Law(Law),
    /// The game's own `law` clause is wrong.
    False(Counterexample),
    /// What was seen instead of a law, if anything.
    Nothing(String),
    /// The allowance ran out. Asking again carries on from there.
    Unfinished,
}

impl Finding {
    pub(crate) fn law(self) -> Option<Law> {
        if let Self::Law(law) = self {
            Some(law)
        } else {
            None
        }
    }
}

#[derive(Clone)]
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

impl Counterexample {
    /// How many options one shows.
    const SHOWN_OPTIONS: usize = 12;

    /// As in `x = 1, y = 2`.
    pub(crate) fn place(&self) -> String {
        place(&self.at)
    }
}

fn named(variables: &[String], values: impl IntoIterator<Item: ToString>) -> Vec<(String, String)> {
    variables
        .iter()
        .cloned()
        .zip(values.into_iter().map(|value| value.to_string()))
        .collect()
}

fn place(named: &[(String, String)]) -> String {
    text::joined(
        named
            .iter()
            .map(|(name, value)| format!("{name} = {}", text::shortened(value))),
        ", ",
    )
}

pub(crate) struct Checked {
    pub counterexample: Option<Counterexample>,
    /// How far the check went.
    pub evidence: String,
    /// The law, if it holds and may be used.
    pub law: Option<Law>,
}

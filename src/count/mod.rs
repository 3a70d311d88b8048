//! Counts the members of a family that each player wins, and adds up sums over ranges, without visiting each position.
//!
//! Every *counter* answers the same [`Question`]: how many members have each value or each winner, and what a weight
//! adds up to over them. `counters` lists them in the order in which they are tried. Copies and the modulus are
//! applied here, to whichever answer comes back. Counters read the family and the rules through `form`, so they do
//! not depend on how either is spelled.

mod algebra;
mod boxes;
mod convolution;
mod counters;
mod form;
mod heaps;
mod independent;
mod members;
mod misere;
mod pairs;
mod paths;
mod question;
mod ranges;
mod rectangles;
mod sieve;
mod stretches;
mod summands;
#[cfg(test)]
mod tests;
mod unordered;

use crate::base::{Budget, Int, Result};
use crate::ir::{Family, Function, Program};
use crate::nimber::Nimber;
use crate::solve::{Grounds, Histogram, Need, Solver};
use convolution::{lost_sums, power, total};
use form::Form;
pub(crate) use members::{Visitor, each_member, inside_domain};
use question::Question;
pub(crate) use ranges::{RangeSum, range_sum};
pub(crate) use rectangles::WrittenMove;
pub(crate) use sieve::Sieve;

/// What is to be counted.
pub(crate) struct Request<'a> {
    pub family: &'a Family,
    /// The last value of the variables that have no clause.
    pub bound: Int,
    /// Ordered sums of this many members are counted.
    pub copies: Int,
    pub modulus: Option<Int>,
    /// A function of the variables, to add up over each player's wins. It goes only with one copy.
    pub weight: Option<&'a Function>,
    /// Whether every position is played misère, whatever the rules declare.
    pub misere: bool,
}

/// A total over the first player's wins, and the same over the second's.
#[derive(Default)]
pub(crate) struct Split {
    pub won: Int,
    pub lost: Int,
}

/// The answer to a [`Request`], reduced by its modulus.
pub(crate) struct Totals {
    pub members: Split,
    pub weights: Split,
    pub grounds: Grounds,
}

impl Split {
    fn of(histogram: &Histogram) -> Self {
        let lost = histogram.get(&Nimber::ZERO).cloned().unwrap_or_default();
        Self {
            won: total(histogram.values()) - &lost,
            lost,
        }
    }

    fn reduced(self, modulus: Option<&Int>) -> Self {
        let Some(modulus) = modulus else { return self };
        Self {
            won: self.won % modulus,
            lost: self.lost % modulus,
        }
    }
}

/// Answers a request. The program gains a game for each independent heap that the family's games are made of.
pub(crate) fn count(program: &mut Program, request: &Request, budget: &Budget) -> Result<Totals> {
    let Request {
        family,
        bound,
        copies,
        weight,
        ..
    } = request;
    let modulus = request.modulus.as_ref();
    let mut as_heaps = None;
    if !request.misere
        && let Some(form) = Form::of(program, family, bound, None, budget)?
        && form.is_large()
    {
        as_heaps = heaps::split_position(program, &form, budget)?;
    }
    let solver = &mut match request.misere {
        true => Solver::new(program, true),
        false => Solver::as_declared(program, family.games(program)),
    };
    let need = if *copies == 1 {
        Need::Winner
    } else {
        Need::Value
    };
    let question = Question {
        as_heaps,
        ..Question::new(program, family, bound, need, *weight, budget)?
    };
    let mut grounds = Grounds::default();
    let mut weights = Split::default();
    let members = if *copies == 1 {
        let distribution = counters::distribution(&question, solver, &mut grounds)?;
        weights = Split::of(&distribution.weights);
        Split::of(&distribution.members)
    } else {
        let [members, lost] = if solver.misere {
            misere::Copies {
                question: &question,
                copies,
                modulus,
            }
            .count(solver, &mut grounds)?
        } else {
            let values = counters::distribution(&question, solver, &mut grounds)?.members;
            [
                total(values.values()),
                lost_sums(&values, copies, modulus, budget)?,
            ]
        };
        Split {
            won: power(&members, copies, modulus, budget)? - &lost,
            lost,
        }
    };
    Ok(Totals {
        members: members.reduced(modulus),
        weights: weights.reduced(modulus),
        grounds,
    })
}

//! Counting the positions that each player wins.

use std::fmt;

use num_bigint::{BigInt, BigUint};
use serde::Serialize;

use super::as_json;
use super::context::needed_bound;
use super::convolution::{lost_sums, power};
use super::copies::Copies;
use super::report::{Split, integer, natural};
use super::together::Together;
use super::{Certainty, Session};
use crate::Nimber;
use crate::base::{Error, Int, Result, Walked};
use crate::ir::{Family, Machine, Members};
use crate::solve::{Grounds, Histogram, Need, Solver, count};

/// A request to count a family's won and lost positions.
///
/// ```
/// use sprague::{Context, Count};
///
/// let tally = Context::new().count(&Count::new("subtract([1, 2], n) for n in 1..=3e18"))?;
/// assert_eq!(tally.second, 10_u64.pow(18).into());
/// # Ok::<(), sprague::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Count {
    /// A position with variables, a game's name, a code, or nothing if the rules define one game.
    pub family: String,
    /// The last value of the variables that have no clause.
    pub to: Option<BigUint>,
    /// Count ordered sums of this many members.
    pub copies: Option<BigUint>,
    /// Reduce the counts modulo this.
    pub modulus: Option<BigUint>,
    /// An expression in the variables, to add up over each player's wins.
    pub sum: Option<String>,
}

impl Count {
    /// A request with every option off.
    pub fn new(family: impl Into<String>) -> Self {
        Self { family: family.into(), ..Self::default() }
    }
}

/// The answer to a [`Count`]. It displays as the command prints it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Tally {
    /// How many positions the first player wins.
    #[serde(with = "as_json::Number")]
    pub first: BigUint,
    /// How many the second player wins.
    #[serde(with = "as_json::Number")]
    pub second: BigUint,
    /// How far the counts can be trusted.
    pub certainty: Certainty,
    /// With [`Count::sum`], its sum over the first player's wins.
    #[serde(with = "as_json::OptionalNumber", skip_serializing_if = "Option::is_none")]
    pub first_sum: Option<BigInt>,
    /// And over the second's.
    #[serde(with = "as_json::OptionalNumber", skip_serializing_if = "Option::is_none")]
    pub second_sum: Option<BigInt>,
    /// What a conjecture rests on, and what is assumed.
    #[serde(skip)]
    pub notes: Vec<String>,
    /// Likely slips in the rules.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "First player wins {}, second player wins {} ({}).", self.first, self.second, self.certainty)?;
        if let (Some(first), Some(second)) = (&self.first_sum, &self.second_sum) {
            write!(f, "\nThe sum is {first} over the first player's wins, and {second} over the second's.")?;
        }
        self.notes.iter().try_for_each(|note| write!(f, "\n{note}"))
    }
}

impl Session<'_> {
    /// Counts one line of the family at a time: from the table, or beyond it from a law.
    pub(super) fn count_by_lines(&self, family: &Family, request: &Count) -> Result<Tally> {
        let session = self;
        let budget = &session.budget;
        let copies = request.copies.as_ref().map_or(Int::ONE, integer);
        let modulus = request.modulus.as_ref().map(integer);
        let mut solver = session.solver(family.games(&session.program));
        if modulus.as_ref().is_some_and(Int::is_zero) {
            return Err(Error::input("the modulus must be at least 1"));
        }
        let mut grounds = Grounds::default();
        let bound = needed_bound(family, request.to.as_ref())?;
        let [members, lost] = if solver.misere && copies != 1 {
            Copies { session, family, bound: &bound, copies: &copies }.count(
                modulus.as_ref(),
                &mut solver,
                &mut grounds,
            )?
        } else {
            let need = if copies == 1 { Need::Winner } else { Need::Value };
            let counts: Vec<_> =
                session.histogram(family, &bound, need, &mut solver, &mut grounds)?.into_iter().collect();
            [total(&counts), lost_sums(&counts, &copies, modulus.as_ref(), budget)?]
        };
        let all = power(&members, &copies, modulus.as_ref(), budget)?;
        let [first, second] =
            [all - &lost, lost].map(|count| natural(&modulus.iter().fold(count, |count, modulus| count % modulus)));
        let notes = grounds.notes(&session.program);
        Ok(Tally {
            first,
            second,
            first_sum: None,
            second_sum: None,
            certainty: Certainty::of(&grounds),
            notes,
            warnings: session.warnings(),
        })
    }

    fn histogram(
        &self,
        family: &Family,
        bound: &Int,
        need: Need,
        solver: &mut Solver,
        grounds: &mut Grounds,
    ) -> Result<Histogram> {
        let session = self;
        let budget = &session.budget;
        let mut counts = Histogram::default();
        let together = Together { session, family, bound };
        let at_once = if need == Need::Winner { together.count(solver, grounds)? } else { None };
        let mut add = |members: Members| match members {
            Members::Line { run, .. } => {
                let run = session.inside_domain(run)?;
                let own = if run.count.is_zero() {
                    Histogram::default()
                } else {
                    solver.histogram(&run, need, budget)?.on(grounds)
                };
                own.into_iter().try_for_each(|(value, times)| count(&mut counts, value, need, &times, budget))
            }
            Members::One(_, position) => {
                let value = solver.playing(position).position(position, need, budget)?.on(grounds).into_nimber();
                count(&mut counts, value, need, &Int::ONE, budget)
            }
        };
        match at_once {
            Some(Split { won, lost }) => counts.extend([(1.into(), won), (0.into(), lost)]),
            None => family
                .members(&mut Machine::new(&session.program, budget), bound, &mut |members| Ok(add(members)?))
                .finished()?,
        }
        Ok(counts)
    }
}

fn total(counts: &[(Nimber, Int)]) -> Int {
    counts.iter().fold(Int::ZERO, |sum, (_, count)| sum + count)
}

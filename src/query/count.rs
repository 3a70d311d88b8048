//! Counting the positions that each player wins.

use std::fmt;

use num_bigint::{BigInt, BigUint};
use serde::Serialize;

use super::as_json;
use super::context::needed_bound;
use super::report::{integer, lines, natural};
use super::{Certainty, Context, Time};
use crate::base::{Error, Int, Result};
use crate::count::{self, Request, Totals};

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
        Self {
            family: family.into(),
            ..Self::default()
        }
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
    #[serde(
        with = "as_json::OptionalNumber",
        skip_serializing_if = "Option::is_none"
    )]
    pub first_sum: Option<BigInt>,
    /// And over the second's.
    #[serde(
        with = "as_json::OptionalNumber",
        skip_serializing_if = "Option::is_none"
    )]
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
        write!(
            f,
            "First player wins {}, second player wins {} ({}).",
            self.first, self.second, self.certainty
        )?;
        if let (Some(first), Some(second)) = (&self.first_sum, &self.second_sum) {
            write!(
                f,
                "\nThe sum is {first} over the first player's wins, and {second} over the second's."
            )?;
        }
        lines(f, "", &self.notes)
    }
}

impl Context {
    /// Counts from the table, or beyond it from a law.
    pub fn count(&self, request: &Count) -> Result<Tally> {
        let copies = request.copies.as_ref().map_or(Int::ONE, integer);
        if request.sum.is_some() && copies != 1 {
            return Err(Error::input(
                "`--sum` is over single members, so it does not go with `--copies`",
            ));
        }
        let mut session = self.open(Time::Limited)?;
        let family = &session.family_to(&request.family, request.to.as_ref())?;
        let modulus = request.modulus.as_ref().map(integer);
        if modulus.as_ref().is_some_and(Int::is_zero) {
            return Err(Error::input("the modulus must be at least 1"));
        }
        let weight = request
            .sum
            .as_ref()
            .map(|sum| session.read_law("sum", sum, &family.variables))
            .transpose()?;
        let bound = needed_bound(family, request.to.as_ref())?;
        let question = Request {
            family,
            bound,
            copies,
            modulus,
            weight: weight.as_deref(),
            misere: self.misere,
        };
        let Totals {
            members,
            weights,
            grounds,
        } = count::count(&mut session.program, &question, &session.budget)?;
        Ok(Tally {
            first: natural(&members.won),
            second: natural(&members.lost),
            first_sum: weight.is_some().then(|| weights.won.big().into_owned()),
            second_sum: weight.is_some().then(|| weights.lost.big().into_owned()),
            certainty: Certainty::of(&grounds),
            notes: grounds.notes(&session.program),
            warnings: session.warnings(),
        })
    }
}

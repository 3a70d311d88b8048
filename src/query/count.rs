//! Counting the positions that each player wins.

use std::fmt;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::context::needed_bound;
use super::convolution::{lost_sums, power};
use super::report::{integer, natural};
use super::solver::{Basis, Need, Solver};
use super::{Certainty, Context, Session, Time};
use crate::Nimber;
use crate::base::{Budget, Error, Int, OrLimit, Result};
use crate::engine::Column;
use crate::lang::{Machine, Members, Run};

/// A line that ends beyond this is never tabulated.
const LONGEST_TABLE: i64 = 1 << 31;
/// How many members at each end of a line that is not tabulated must lie in the domain.
const TESTED_MEMBERS: i64 = 4096;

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
    /// Count ordered sums of this many members, under normal play.
    pub copies: Option<BigUint>,
    /// Reduce the counts modulo this.
    pub modulus: Option<BigUint>,
}

impl Count {
    /// A request with every option off.
    pub fn new(family: impl Into<String>) -> Self {
        Self { family: family.into(), ..Self::default() }
    }
}

/// The answer to a [`Count`]. It displays as the command prints it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tally {
    /// How many positions the first player wins.
    pub first: BigUint,
    /// How many the second player wins.
    pub second: BigUint,
    /// How far the counts can be trusted.
    pub certainty: Certainty,
    /// What a conjecture rests on.
    pub notes: Vec<String>,
    /// Likely slips in the rules.
    pub warnings: Vec<String>,
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "First player wins {}, second player wins {} ({}).", self.first, self.second, self.certainty)?;
        self.notes.iter().try_for_each(|note| write!(f, "\n{note}"))
    }
}

impl Context {
    /// Counts from the table, or beyond it from a law.
    pub fn count(&self, request: &Count) -> Result<Tally> {
        let session = self.open(Time::Limited)?;
        let (family, budget) = (session.family_to(&request.family, request.to.as_ref())?, &session.budget);
        let (copies, modulus) =
            (request.copies.as_ref().map_or(Int::ONE, integer), request.modulus.as_ref().map(integer));
        let solver = session.solver(family.games(&session.program));
        if solver.misere && copies != 1 {
            return Err(Error::input("`--copies` needs normal play, since misère sums do not add by xor"));
        }
        if modulus.as_ref().is_some_and(Int::is_zero) {
            return Err(Error::input("the modulus must be at least 1"));
        }
        let need = if copies == 1 { Need::Winner } else { Need::Value };
        let mut counter =
            Counter { session: &session, solver, need, counts: FxHashMap::default(), basis: Basis::Rules };
        let bound = needed_bound(&family, request.to.as_ref())?;
        family.members(&mut Machine::new(&session.program, budget), &bound, &mut |members| match members {
            Members::Line { run, .. } => counter.line(run, budget),
            Members::One(_, position) => {
                let known = counter.solver.position(position, need, budget)?;
                counter.add(
                    known.value().cloned().unwrap_or_else(|| u64::from(known.first_wins()).into()),
                    &Int::ONE,
                    budget,
                )?;
                counter.basis.weaken(known.basis);
                Ok(())
            }
        })?;
        let counts: Vec<_> = counter.counts.into_iter().collect();
        let all = power(&counts.iter().fold(Int::ZERO, |sum, (_, count)| sum + count), &copies, modulus.as_ref())?;
        let lost = lost_sums(&counts, &copies, modulus.as_ref(), budget)?;
        let [first, second] =
            [all - &lost, lost].map(|count| natural(&modulus.iter().fold(count, |count, modulus| count % modulus)));
        let notes = counter.solver.conjectures_behind(&counter.basis);
        Ok(Tally { first, second, certainty: counter.basis.certainty(), notes, warnings: session.warnings() })
    }
}

struct Counter<'s> {
    session: &'s Session<'s>,
    solver: Solver<'s>,
    need: Need,
    /// How many members have each value. Where only winners are needed, every won position counts under 1.
    counts: FxHashMap<Nimber, Int>,
    basis: Basis,
}

impl Counter<'_> {
    fn add(&mut self, value: Nimber, count: &Int, budget: &Budget) -> Result<()> {
        budget.grow_map(&self.counts)?;
        let total = self
            .counts
            .entry(if self.need == Need::Value { value } else { u64::from(!value.is_zero()).into() })
            .or_default();
        *total = &*total + count;
        Ok(())
    }

    fn line(&mut self, run: &Run, budget: &Budget) -> Result<()> {
        let run = &self.session.inside_domain(run)?;
        let tabulable = run.last() <= LONGEST_TABLE;
        if run.count.is_zero()
            || tabulable && self.by_table(run, &budget.share(0.3, 3.0)).or_limit()?.is_some()
            || self.by_law(run, &budget.share(0.8, 3600.0))?
        {
            return Ok(());
        }
        if tabulable {
            return self.by_table(run, budget);
        }
        Err(Error::limit("the family is too large to tabulate, and no law that can be counted was found for it"))
    }

    fn by_table(&mut self, run: &Run, budget: &Budget) -> Result<()> {
        let (mut values, program, rest) = (Column::default(), self.solver.program, &self.session.budget);
        self.solver.line(run, self.need, &mut values, budget)?;
        let restricted = program.game(run.template.game).written().is_some_and(|rules| rules.domain.is_some());
        let mut machine = Machine::new(program, rest);
        for (index, value) in values.iter().enumerate() {
            rest.spend(1)?;
            if !(restricted && value.is_zero()) || machine.admits(&run.member(&index.into()))? {
                self.add(value, &Int::ONE, rest)?;
            }
        }
        Ok(())
    }

    fn by_law(&mut self, run: &Run, budget: &Budget) -> Result<bool> {
        let mut machine = Machine::new(self.solver.program, &self.session.budget);
        for index in (0..TESTED_MEMBERS)
            .flat_map(|index| [Int::from(index), &run.count - 1 - index])
            .filter(|index| !index.is_negative() && *index < run.count)
        {
            if !machine.admits(&run.member(&index))? {
                return Ok(false);
            }
        }
        let Some((law, basis)) = self.solver.line_law(run, self.need, budget)? else { return Ok(false) };
        let budget = &self.session.budget;
        let counts = match self.need {
            Need::Value => law.histogram(&run.first, &run.count, budget)?,
            _ => law
                .count_lost(&run.first, &run.count, budget)?
                .map(|lost| vec![(1.into(), &run.count - &lost), (Nimber::ZERO, lost)]),
        };
        let Some(counts) = counts else { return Ok(false) };
        counts.into_iter().try_for_each(|(value, count)| self.add(value, &count, budget))?;
        self.basis.weaken(basis);
        Ok(true)
    }
}

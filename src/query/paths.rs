//! Counts and sums over families that are too large to go through, as paths of an automaton.

use super::context::needed_bound;
use super::report::{Split, integer, natural};
use super::together::Together;
use super::{Certainty, Context, Count, Session, Tally, Time};
use crate::base::{Error, ErrorKind, Int, MILLION, OrLimit, Result, Walked, stop_if};
use crate::ir::{Args, Family, Function, Machine, Members, Term};
use crate::lang;
use crate::prove::{Claims, Region, Totals};
use crate::solve::{Grounds, Need, Solver};

/// A family of at most this many lines or lone members is counted line by line first.
const FEW_LINES: usize = 256;
/// A family with fewer components than this is gone through sooner than its laws are found.
const LEAST_SIZE: i64 = 1 << 20;
/// One with fewer than this is gone through sooner than rest on a conjecture.
const LEAST_CONJECTURED_SIZE: i64 = 1 << 28;
/// Going through a family takes at least this many steps for each component, so its laws may take as many.
const STEPS_PER_COMPONENT: u64 = 16;
/// The effort for telling how large a family is.
const SURVEYING_STEPS: u64 = 25 * MILLION;

/// One request, once its texts are read.
struct Counter<'a> {
    session: &'a Session<'a>,
    family: &'a Family,
    bound: Int,
    weight: Option<&'a Function>,
    modulus: Option<Int>,
}

impl Context {
    /// Counts from the table, or beyond it from a law.
    pub fn count(&self, request: &Count) -> Result<Tally> {
        let is_plain = request.copies.as_ref().is_none_or(|copies| integer(copies) == 1);
        if request.sum.is_some() && !is_plain {
            return Err(Error::input("`--sum` is over single members, so it does not go with `--copies`"));
        }
        let modulus = request.modulus.as_ref().map(integer);
        let mut session = self.open(Time::Limited)?;
        let family = session.family_to(&request.family, request.to.as_ref())?;
        if !is_plain || modulus.as_ref().is_some_and(Int::is_zero) {
            return session.count_by_lines(&family, request);
        }
        let sum = request.sum.as_ref().map(|sum| session.text("sum", sum));
        let weight =
            sum.map(|sum| lang::law(&mut session.program, &sum, &family.variables, &session.budget)).transpose()?;
        let bound = needed_bound(&family, request.to.as_ref())?;
        let counter = Counter { session: &session, family: &family, bound, weight: weight.as_deref(), modulus };
        if weight.is_some() {
            return counter.by_paths()?.map_or_else(|| counter.by_members(), Ok);
        }
        if !counter.has_few_lines()? {
            if let Some(tally) = counter.without_a_law()? {
                return Ok(tally);
            }
            return counter.by_paths()?.map_or_else(|| session.count_by_lines(&family, request), Ok);
        }
        match session.count_by_lines(&family, request) {
            Err(error) if error.kind() == ErrorKind::Limit && !error.ends_request() => counter.by_paths()?.ok_or(error),
            Ok(tally) if tally.certainty == Certainty::Conjectured && counter.is_provable()? => Ok(counter
                .by_paths()
                .or_any_limit()?
                .flatten()
                .filter(|own| own.certainty == Certainty::Proved)
                .unwrap_or(tally)),
            counted => counted,
        }
    }
}

impl Counter<'_> {
    fn solver(&self) -> Solver<'_> {
        self.session.solver(self.family.games(&self.session.program))
    }

    fn region(&self) -> Region<'_> {
        Region::of(self.family, Some(&self.bound))
    }

    fn has_few_lines(&self) -> Result<bool> {
        let budget = &self.session.budget.allowing(SURVEYING_STEPS);
        let mut lines = 0;
        let walk = self.family.members(&mut Machine::new(&self.session.program, budget), &self.bound, &mut |_| {
            lines += 1;
            stop_if(lines > FEW_LINES)
        });
        Ok(walk.stopped().or_limit()? == Some(false))
    }

    /// Whether the rules are of a kind whose laws can be proved.
    fn is_provable(&self) -> Result<bool> {
        let Session { program, budget, .. } = self.session;
        let budget = &budget.allowing(SURVEYING_STEPS);
        let read = self.region().survey(program, budget).and_then(|(slices, _)| {
            slices.iter().try_for_each(|slice| crate::prove::slices(program, slice, budget).map(drop))
        });
        Ok(read.or_any_limit()?.is_some())
    }

    fn without_a_law(&self) -> Result<Option<Tally>> {
        let together = Together { session: self.session, family: self.family, bound: &self.bound };
        let mut solver = self.solver();
        let mut grounds = Grounds::default();
        let split = together.without_a_law(&mut solver, &mut grounds).or_limit()?.flatten();
        // Automata may prove what a shape only suggests.
        if !grounds.is_proved() && self.is_provable()? {
            return Ok(None);
        }
        Ok(split.map(|Split { won, lost }| self.tally(Totals { counts: [won, lost], ..Totals::default() }, &grounds)))
    }

    fn by_paths(&self) -> Result<Option<Tally>> {
        let Session { program, budget, .. } = self.session;
        let survey = self.region().survey(program, &budget.allowing(SURVEYING_STEPS)).or_limit()?;
        let Some((slices, Some(size))) =
            survey.filter(|(_, size)| size.as_ref().is_some_and(|size| *size >= LEAST_SIZE))
        else {
            return Ok(None);
        };
        let budget = &budget.allowing(size.saturate().saturating_mul(STEPS_PER_COMPONENT));
        let mut solver = self.solver();
        if solver.mixes_conventions(self.family) {
            return Ok(None);
        }
        solver.conjectures = size >= LEAST_CONJECTURED_SIZE;
        let need = if self.family.called_game().is_some() { Need::Winner } else { Need::Value };
        let mut grounds = Grounds::default();
        let Some(all) = solver.claims(&slices, need, &mut grounds, budget).or_fault()?.flatten() else {
            return Ok(None);
        };
        let claims = Claims { program, misere: solver.misere, all: &all };
        Ok(self.region().totals(&claims, self.weight, budget).or_limit()?.map(|totals| self.tally(totals, &grounds)))
    }

    fn by_members(&self) -> Result<Tally> {
        let Session { program, budget, .. } = self.session;
        let mut solver = self.solver();
        let mut totals = Totals::default();
        let mut grounds = Grounds::default();
        let mut inner = Machine::new(program, budget);
        let mut add = |values: Args, position: &[Term]| {
            let verdict = solver.playing(position).position(position, Need::Winner, budget)?.on(&mut grounds);
            let player = usize::from(!verdict.first_wins());
            totals.counts[player] = &totals.counts[player] + 1;
            if let Some(weight) = self.weight {
                totals.sums[player] =
                    &totals.sums[player] + Machine::new(program, budget).apply(weight, values)?.int()?;
            }
            Ok(budget.spend(4)?)
        };
        self.family
            .members(&mut Machine::new(program, budget), &self.bound, &mut |members| match members {
                Members::One(values, position) => add(values.into(), position),
                Members::Line { values, variable, run } => run.members().try_for_each(|member| {
                    let mut values = Args::from(values);
                    values[variable] = member.args[run.slot].clone();
                    if inner.admits(&member)? { add(values, &[member.into()]) } else { Ok(budget.spend(1)?) }
                }),
            })
            .finished()?;
        Ok(self.tally(totals, &grounds))
    }

    fn tally(&self, totals: Totals, grounds: &Grounds) -> Tally {
        let reduced = |number: Int| self.modulus.iter().fold(number, |number, modulus| number % modulus);
        let [first, second] = totals.counts.map(|count| natural(&reduced(count)));
        let [first_sum, second_sum] = totals.sums.map(|sum| self.weight.map(|_| reduced(sum).big().into_owned()));
        Tally {
            first,
            second,
            first_sum,
            second_sum,
            certainty: Certainty::of(grounds),
            notes: grounds.notes(&self.session.program),
            warnings: self.session.warnings(),
        }
    }
}

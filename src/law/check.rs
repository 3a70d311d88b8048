//! Holds a user's law against the rules.

use std::sync::Arc;

use super::attack::{attack, constants};
use super::claim::Form;
use super::data::Data;
use super::gather::Scope;
use super::guards::{Coverage, Support};
use super::lists::{Attack, Layout, Outcome, Table};
use super::shape::shapes;
use super::shrink::shrink;
use super::step::{Seen, Stepper};
use super::{Checked, Counterexample, Law, Oracle, Subject, marks, proof, retest};
use crate::base::{Budget, Error, Int, MILLION, OrLimit, Result, Walked, stop_if, text};
use crate::engine::Column;
use crate::ir::{Args, Function, Machine, Members, Piece, Point, Term, Value};
use crate::nimber::Nimber;

/// How many options a counterexample shows.
const SHOWN_OPTIONS: usize = 12;
/// For each round of an unbounded check: the effort for the table, and the most values in it.
const ROUNDS: [(u64, usize); 2] = [(5 * MILLION, 1 << 12), (40 * MILLION, 1 << 20)];
const QUICK_ROUNDS: [(u64, usize); 1] = [(7 * MILLION, 1 << 16)];
/// The effort for the attack, in full and quickly, for a shape of the law, and for what a counterexample shows.
const ATTACK_STEPS: u64 = 20 * MILLION;
const QUICK_ATTACK_STEPS: u64 = 6 * MILLION;
const SHAPE_STEPS: u64 = 25 * MILLION;
const SHOWING_STEPS: u64 = 12 * MILLION;
/// The effort for a smaller counterexample. Each candidate costs a few steps, and may take a share of what is left.
const SHRINKING_STEPS: u64 = 15 * MILLION;
const CANDIDATE_STEPS: u64 = 16;
const TRIAL_SHARE: u64 = 16;

const CONTRADICTION: &str = "here it contradicts one step of the rules, with its own values for the options";

/// Checks a bounded family in full. An unbounded one, or any under `quick`, gets a table and an attack beyond it.
pub(crate) fn check(
    subject: &Subject,
    law: &Arc<Function>,
    quick: bool,
    oracle: &mut dyn Oracle,
    budget: &Budget,
) -> Result<Checked> {
    let mut checker = Checker { subject, law, winner: None, oracle, budget };
    let bounded = subject.bound.is_some() || subject.family.unbounded.is_none();
    if bounded && !quick || subject.family.variables.is_empty() {
        return checker.whole();
    }
    match Layout::new(subject, budget)?.filter(Layout::is_wide) {
        Some(layout) => checker.over_lists(&layout, quick),
        None => checker.outward(quick),
    }
}

/// The error for an empty family, on which any check would pass.
pub(crate) fn nothing_to_check() -> Error {
    Error::input("the family is empty, so nothing would be checked")
        .help("look at its ranges, `--to` and the game's `where`")
}

fn nothing_computed() -> Error {
    Error::limit("no position of the family could be computed, so the law cannot be checked")
}

struct Checker<'a> {
    subject: &'a Subject<'a>,
    law: &'a Arc<Function>,
    /// Whether the law is for the winner, once it has been evaluated.
    winner: Option<bool>,
    oracle: &'a mut dyn Oracle,
    budget: &'a Budget,
}

impl Checker<'_> {
    fn whole(&mut self) -> Result<Checked> {
        let Self { subject, budget, .. } = *self;
        let (mut count, mut counterexample) = (0_u64, None);
        let (bound, mut inner) = (subject.bound.clone().unwrap_or_default(), Machine::new(subject.program, budget));
        let walked = subject.family.members(&mut Machine::new(subject.program, budget), &bound, &mut |members| {
            let mut compare = |checker: &mut Self, values: &[Value], position: &[Term], value: &Nimber| {
                count += 1;
                counterexample = checker.compare(values, value, &|| Ok(position.to_vec()))?;
                stop_if(counterexample.is_some())
            };
            let (mut values, variable, run) = match members {
                Members::One(values, position) => {
                    let value = self.oracle.exact(position, budget)?;
                    return compare(self, values, position, &value);
                }
                Members::Line { values, variable, run } => (values.to_vec(), variable, run),
            };
            // The line is taken in growing parts, so that an early counterexample does not wait for the rest.
            let mut done = Int::ZERO;
            while done < run.count {
                let end = (&done + (&done + 256).min(Int::from(1 << 22))).min(run.count.clone());
                let (part, mut column) = (run.part(&done, &end), Column::default());
                let computed = self.oracle.line(&part, &mut column, budget);
                for (member, value) in part.members().zip(column.iter()) {
                    values[variable] = member.args[run.slot].clone();
                    if inner.admits(&member)? {
                        compare(self, &values, &[member.into()], &value)?;
                    }
                }
                done = computed.map(|()| end)?;
            }
            Ok(())
        });
        if walked.stopped()? {
            let evidence = format!("agrees at the {} before it", text::counted(count - 1, "position"));
            return Ok(Checked { counterexample, evidence, law: None });
        }
        if count == 0 {
            return Err(nothing_to_check());
        }
        let evidence = format!("agrees with the rules at all {}", text::counted(count, "position"));
        Ok(Checked { counterexample: None, law: Some(Law { evidence: evidence.clone(), ..self.stated() }), evidence })
    }

    fn outward(&mut self, quick: bool) -> Result<Checked> {
        let Self { subject, budget, .. } = *self;
        let scope = &Scope::new(subject, budget)?;
        let rounds = if quick { &QUICK_ROUNDS[..] } else { &ROUNDS };
        let mut data = Data::default();
        for &(steps, most) in rounds {
            (data, _) = scope.gather(steps, most, self.oracle, budget)?;
            let allowance = budget.allowing(steps);
            for index in 0..data.len() {
                if index % 256 == 255 && allowance.is_spent() {
                    data = data.subset(0..index);
                    break;
                }
                let point = data.exact_point(index);
                let values: Vec<Value> = point.iter().cloned().map(Value::from).collect();
                let position =
                    || Ok(scope.member(&mut Machine::new(subject.program, budget), &point)?.unwrap_or_default());
                if let Some(counterexample) = self.compare(&values, &(data.values[index] as u64).into(), &position)? {
                    let evidence = format!("agrees at the {} before it", text::counted(index, "position"));
                    return Ok(Checked { counterexample: Some(counterexample), evidence, law: None });
                }
            }
        }
        if data.len() == 0 {
            return Err(nothing_computed());
        }
        let mut law = self.stated();
        if let Some(first) = data.first_of_line() {
            let allowance = budget.allowing(SHAPE_STEPS);
            let known = if law.winner { data.winners() } else { data.clone() };
            shapes(&known, &allowance).and_then(|shapes| law.adopt(&shapes, first, &allowance)).or_limit()?;
        }
        let steps = if quick { QUICK_ATTACK_STEPS } else { ATTACK_STEPS };
        let attack = attack(&mut Stepper::new(scope, self.oracle, budget), &law, &data, steps, true)?;
        law.evidence = attack.evidence(scope, &data);
        let mut checked = proof::checked(subject, law.clone(), self.oracle, budget)?;
        if checked.law.as_ref().is_none_or(Law::is_proved) {
            return Ok(checked);
        }
        let failure = match attack.refutation {
            Some(point) => point,
            None => match Stepper::new(scope, self.oracle, budget).cover_guards(&law, &data)? {
                Coverage::Complete => return Ok(checked),
                Coverage::Refuted(values) => retest::point(&values)?,
                Coverage::Lacking(branch) => return Ok(unguarded(&checked.evidence, &branch)),
            },
        };
        checked.law = None;
        checked.evidence = format!("agrees with every value {}; {CONTRADICTION}", scope.extent(&data));
        checked.counterexample = Some(self.least_counterexample(scope, &law, failure, data.reach())?);
        Ok(checked)
    }

    /// The report on the least failure that can be found from one beyond a table, which ends at `reach`.
    fn least_counterexample(
        &mut self,
        scope: &Scope,
        law: &Law,
        mut point: Point,
        reach: i64,
    ) -> Result<Counterexample> {
        let Self { subject, budget, .. } = *self;
        let mut hints = marks::of_law(subject, self.law, reach, budget)?;
        hints.extend(constants(scope, budget)?);
        hints.retain(|hint| *hint > reach);
        hints.sort();
        let member = |point: &Point| scope.member(&mut Machine::new(subject.program, budget), point);
        let mut stepper = Stepper::new(scope, self.oracle, budget);
        stepper.doubt_oracle();
        let has_values =
            stepper.exact(&member(&point)?.unwrap_or_default(), &budget.allowing(SHOWING_STEPS))?.is_some();
        let allowance = budget.allowing(SHRINKING_STEPS);
        let mut fails = |point: &Point| {
            allowance.spend(CANDIDATE_STEPS)?;
            let trial = &allowance.share(TRIAL_SHARE);
            if !has_values {
                return Ok(stepper.test_at(law, point, trial)?.0 == Support::Refuted);
            }
            let Some(position) = member(point).or_fault()?.flatten() else { return Ok(false) };
            let Some(value) = stepper.exact(&position, trial)? else { return Ok(false) };
            let value = if law.winner { value.min(Int::ONE) } else { value };
            Ok(law.number(point, trial).or_fault()?.is_some_and(|claimed| claimed != value))
        };
        shrink(&mut point, &hints, &mut fails).or_limit()?;
        let (_, seen) = stepper.test_at(law, &point, &budget.allowing(SHOWING_STEPS))?;
        self.far_counterexample(&retest::variables(&point), &seen, &member(&point)?.unwrap_or_default())
    }

    /// As [`Checker::outward`], for a family of a list.
    fn over_lists(&mut self, layout: &Layout, quick: bool) -> Result<Checked> {
        let budget = self.budget;
        let mut table = Table::new();
        for &(steps, _) in if quick { &QUICK_ROUNDS[..] } else { &ROUNDS } {
            table.grow(layout, steps, self.oracle, budget)?;
            if let Some(refuted) = self.lightest_misfit(layout, &table)? {
                return Ok(refuted);
            }
        }
        if table.rows.is_empty() {
            return Err(nothing_computed());
        }
        let mut law = self.stated();
        let attack = Attack { layout, law: &law };
        let evidence = match attack.run(&mut table, self.oracle, budget)? {
            Outcome::Stands(tests) => attack.evidence(&table, tests),
            Outcome::Untested(mark) => {
                format!("{}; no test came near the rules' number {mark}", attack.evidence(&table, 0))
            }
            Outcome::Unguarded(branch) => return Ok(unguarded(&attack.evidence(&table, 0), &branch)),
            Outcome::Fails(sample) | Outcome::FailsAtGuard(sample) => {
                if let Some(refuted) = self.lightest_misfit(layout, &table)? {
                    return Ok(refuted);
                }
                let values = layout.values(&sample)?;
                let seen = attack.step(&values, &budget.allowing(SHOWING_STEPS))?;
                let position = layout.member(&sample, budget)?.unwrap_or_default();
                let counterexample = Some(self.far_counterexample(&values, &seen, &position)?);
                let evidence = format!("{}; {CONTRADICTION}", attack.evidence(&table, 0));
                return Ok(Checked { counterexample, evidence, law: None });
            }
        };
        law.evidence = evidence.clone();
        Ok(Checked { counterexample: None, evidence, law: Some(law) })
    }

    /// The report on the lightest list of the table at which the law is wrong, if there is one.
    fn lightest_misfit(&mut self, layout: &Layout, table: &Table) -> Result<Option<Checked>> {
        let budget = self.budget;
        let mut rows: Vec<_> = table.rows.iter().collect();
        rows.sort_by_key(|(sample, _)| (sample.weight(), sample));
        for (index, (sample, value)) in rows.into_iter().enumerate() {
            let position = || Ok(layout.member(sample, budget)?.unwrap_or_default());
            if let found @ Some(_) = self.compare(&layout.values(sample)?, &(*value as u64).into(), &position)? {
                let evidence = format!("agrees at the {} before it", text::counted(index, "position"));
                return Ok(Some(Checked { counterexample: found, evidence, law: None }));
            }
        }
        Ok(None)
    }

    fn stated(&self) -> Law {
        let variables = &self.subject.family.variables;
        let form = Form::Formula(Arc::new(Function { params: variables.clone(), ..Function::clone(self.law) }));
        let law = Law::conjectured(variables, form, self.winner.unwrap_or(self.subject.misere));
        Law { program: Arc::new(self.subject.program.clone()), sorts: self.subject.family.sorts.clone(), ..law }
    }

    fn shown(&self, value: &Int) -> String {
        if self.winner == Some(true) { (!value.is_zero()).to_string() } else { value.to_string() }
    }

    fn named(&self, values: impl IntoIterator<Item = impl ToString>) -> Vec<(String, String)> {
        self.subject.family.variables.iter().cloned().zip(values.into_iter().map(|value| value.to_string())).collect()
    }

    /// The counterexample at a member with a known value, if the law is wrong there.
    fn compare(
        &mut self,
        values: &[Value],
        value: &Nimber,
        position: &dyn Fn() -> Result<Vec<Term>>,
    ) -> Result<Option<Counterexample>> {
        let program = self.subject.program;
        self.budget.spend(4)?;
        let got = Machine::new(program, self.budget).apply(self.law, values.into()).map_err(|error| {
            error.note(|| {
                format!(
                    "at {}",
                    text::joined(self.named(values).iter().map(|(name, at)| format!("{name} = {at}")), ", ")
                )
            })
        })?;
        let (winner, agrees) = match &got {
            Value::Bool(wins) => (true, *wins != value.is_zero()),
            Value::Int(_) if self.subject.misere => {
                let error = Error::input("under misère play a law must say who wins, but this one gives a number");
                return Err(error.help("write a condition that is true where the first player wins"));
            }
            Value::Int(claimed) => (false, *claimed == value.0),
            other => return Err(other.mismatch("an integer or a boolean from the law")),
        };
        if *self.winner.get_or_insert(winner) != winner {
            return Err(Error::input("a law must give an integer at every position, or a boolean at every position"));
        }
        if agrees {
            return Ok(None);
        }
        let options = self.options(&position()?)?;
        Ok(Some(Counterexample {
            at: self.named(values),
            expected: Some(self.shown(&value.0)),
            got: got.to_string(),
            options,
        }))
    }

    /// Some options of a single component, with their exact values: one of each value first, from the least.
    fn options(&mut self, position: &[Term]) -> Result<Vec<(String, String)>> {
        let [Term { copies: Int::Small(1), piece: Piece::One(from) }] = position else { return Ok(Vec::new()) };
        let program = self.subject.program;
        let allowance = self.budget.allowing(SHOWING_STEPS);
        let mut options = Vec::new();
        let mut seen = rustc_hash::FxHashSet::default();
        let walked = Machine::new(program, &allowance).options(from, &mut |option| {
            let value = self.oracle.exact(option, &allowance)?;
            let repeat = !seen.insert(value.clone());
            if !repeat || options.len() < SHOWN_OPTIONS {
                options.push((repeat, value, program.show(option)));
            }
            Ok(allowance.spend(16)?)
        });
        walked.finished().or_limit()?;
        options.sort();
        options.truncate(SHOWN_OPTIONS);
        options.sort_by(|a, b| a.1.cmp(&b.1));
        let shown = |value: &Nimber| if self.subject.misere { self.shown(&value.0) } else { value.to_string() };
        Ok(options.into_iter().map(|(_, value, option)| (option, shown(&value))).collect())
    }

    /// The report on a member at which the law contradicts one step of the rules, and so is wrong there or at an option.
    fn far_counterexample(&mut self, values: &[Value], seen: &Seen, position: &[Term]) -> Result<Counterexample> {
        let program = self.subject.program;
        let got = Machine::new(program, self.budget).apply(self.law, values.into())?;
        if let Some(exact) = self.exact_counterexample(values, position).or_fault()?.flatten() {
            return Ok(exact);
        }
        let twin = got.int().ok().and_then(|claimed| seen.options.get_key_value(claimed));
        let others = seen.options.iter().filter(|&option| Some(option) != twin);
        let options = twin.into_iter().chain(others).take(SHOWN_OPTIONS);
        Ok(Counterexample {
            at: self.named(values),
            expected: None,
            got: got.to_string(),
            options: options.map(|(value, option)| (program.show(option), self.shown(value))).collect(),
        })
    }

    /// The member, or else the first of its options, at which the law is not the exact value.
    fn exact_counterexample(&mut self, values: &[Value], position: &[Term]) -> Result<Option<Counterexample>> {
        let Subject { program, family, .. } = *self.subject;
        let allowance = self.budget.allowing(SHOWING_STEPS);
        let value = self.oracle.exact(position, &allowance)?;
        let mut found = self.compare(values, &value, &|| Ok(position.to_vec()))?;
        let mut machine = Machine::new(program, &allowance);
        if let (None, Some((_, places)), [from]) = (&found, family.as_call(&mut machine)?, position) {
            let from = from.piece.sample();
            let walk = Machine::new(program, &allowance).options(from, &mut |option| {
                for part in option.iter().map(|term| term.piece.sample()).filter(|part| part.game == from.game) {
                    let values: Args = places.iter().map(|&place| part.args[place].clone()).collect();
                    let Some(member) = family.at_values(&mut machine, values.clone())? else { continue };
                    let value = self.oracle.exact(&member, &allowance)?;
                    found = self.compare(&values, &value, &|| Ok(member.clone()))?;
                    stop_if(found.is_some())?;
                }
                Ok(())
            });
            walk.finished()?;
        }
        Ok(found)
    }
}

/// The end of a check that found no counterexample, but could not try a branch of the rules. The law may not be used.
fn unguarded(evidence: &str, branch: &str) -> Checked {
    let evidence = format!("{evidence}, but no test bears it out where {branch}");
    Checked { counterexample: None, evidence, law: None }
}

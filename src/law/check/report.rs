//! Finds the least position at which a law fails, and what the rules give there.

use super::{CANDIDATE_COST, Checker, TRIAL_SHARE, gives_a_number, refuted_after};
use crate::base::{Error, Int, OrLimit, Result, Walked, effort, stop_if};
use crate::ir::{Args, Machine, Piece, Point, Term, Value};
use crate::law::gather::{Scope, values_of};
use crate::law::guards::Support;
use crate::law::refute::Flaw;
use crate::law::samples::{Layout, Table};
use crate::law::shrink::shrink;
use crate::law::step::Stepper;
use crate::law::{Checked, Counterexample, Law, breakpoints, named, place, proof};
use crate::nimber::Nimber;

impl Checker<'_> {
    pub(super) fn report(
        &mut self,
        scope: &Scope,
        law: Law,
        flaw: Option<Flaw>,
    ) -> Result<Checked> {
        let Self {
            subject, budget, ..
        } = *self;
        let agreed = law.evidence();
        let (evidence, counterexample) = match flaw {
            None | Some(Flaw::UntestedNumber(_)) => {
                let evidence = if law.is_proved() {
                    format!("is proved by {agreed}")
                } else {
                    agreed
                };
                return Ok(Checked {
                    counterexample: None,
                    evidence,
                    law: Some(law),
                });
            }
            Some(Flaw::Disproved(refutation)) => (
                "is proved right at all that play can reach from there".into(),
                Some(proof::counterexample(subject, &law, &refutation, budget)?),
            ),
            Some(Flaw::Contradicted { values, .. } | Flaw::WrongInPlay(values)) => (
                format!(
                    "{agreed}; here it contradicts one step of the rules, with its own values for the options"
                ),
                Some(self.far_counterexample(scope, &law, &values)?),
            ),
            Some(Flaw::UntestedBranch(branch)) => (
                format!("{agreed}, but no test bears it out where {branch}"),
                None,
            ),
            Some(Flaw::Unsupported) => ("could not be checked on enough positions".into(), None),
        };
        Ok(Checked {
            counterexample,
            evidence,
            law: None,
        })
    }

    /// The least failure that can be found from one beyond a table, which ends at `reach`.
    pub(super) fn least_failure(
        &mut self,
        scope: &Scope,
        law: &Law,
        mut point: Point,
        reach: i64,
    ) -> Result<Point> {
        let Self {
            subject, budget, ..
        } = *self;
        let mut hints = breakpoints::of_law(subject, self.function, reach, budget)?;
        hints.extend(breakpoints::of_rules(scope, budget)?);
        hints.retain(|hint| *hint > reach);
        hints.sort();
        let member =
            |point: &Point| scope.member(&mut Machine::new(subject.program, budget), point);
        let mut stepper = Stepper::new(scope, self.oracle, budget);
        stepper.doubt_oracle();
        let has_values = stepper
            .exact(
                law,
                &member(&point)?.unwrap_or_default(),
                &budget.allowing(effort::BRIEF),
            )?
            .is_some();
        let allowance = budget.allowing(effort::FORMULA);
        let mut fails = |point: &Point| {
            allowance.spend(CANDIDATE_COST)?;
            let trial = &allowance.share(TRIAL_SHARE);
            if !has_values {
                return Ok(stepper.test_at(law, &values_of(point), trial)?.0 == Support::Refuted);
            }
            let Some(position) = member(point).or_fault()?.flatten() else {
                return Ok(false);
            };
            let Some(value) = stepper.exact(law, &position, trial)? else {
                return Ok(false);
            };
            Ok(law
                .number(point, trial)
                .or_fault()?
                .is_some_and(|claimed| claimed != value))
        };
        shrink(&mut point, &hints, &mut fails).or_limit()?;
        Ok(point)
    }

    /// The report on the lightest list of the table at which the law is wrong, if there is one.
    pub(super) fn lightest_misfit(
        &mut self,
        layout: &Layout,
        table: &Table,
    ) -> Result<Option<Checked>> {
        let budget = self.budget;
        let mut rows: Vec<_> = table.rows.iter().collect();
        rows.sort_by_key(|(sample, _)| (sample.weight(), sample));
        for (index, (sample, value)) in rows.into_iter().enumerate() {
            let position = || Ok(layout.member(sample, budget)?.unwrap_or_default());
            if let Some(found) =
                self.compare(&layout.values(sample)?, &(*value as u64).into(), &position)?
            {
                return Ok(Some(refuted_after(index, found)));
            }
        }
        Ok(None)
    }

    /// The law, once it has been compared with some values.
    pub(super) fn law(&self) -> Law {
        let law = Law::stated(self.subject, self.function, self.budget);
        Law {
            winner: self.winner.unwrap_or(law.winner),
            ..law
        }
    }

    fn shown(&self, value: &Int) -> String {
        if self.winner == Some(true) {
            (!value.is_zero()).to_string()
        } else {
            value.to_string()
        }
    }

    /// The counterexample at a member with a known value, if the law is wrong there.
    pub(super) fn compare(
        &mut self,
        values: &[Value],
        value: &Nimber,
        position: &dyn Fn() -> Result<Vec<Term>>,
    ) -> Result<Option<Counterexample>> {
        let program = self.subject.program;
        self.budget.spend(4)?;
        let got = Machine::new(program, self.budget)
            .apply(self.function, values.into())
            .map_err(|error| {
                error.note(|| {
                    format!(
                        "at {}",
                        place(&named(&self.subject.family.variables, values))
                    )
                })
            })?;
        let (winner, agrees) = match &got {
            Value::Bool(wins) => (true, *wins != value.is_zero()),
            Value::Int(_) if self.subject.misere => return Err(gives_a_number()),
            Value::Int(claimed) => (false, *claimed == value.0),
            other => return Err(other.mismatch("an integer or a boolean from the law")),
        };
        if *self.winner.get_or_insert(winner) != winner {
            return Err(Error::input(
                "a law must give an integer at every position, or a boolean at every position",
            ));
        }
        if agrees {
            return Ok(None);
        }
        let options = self.options(&position()?)?;
        Ok(Some(Counterexample {
            at: named(&self.subject.family.variables, values),
            expected: Some(self.shown(&value.0)),
            got: got.to_string(),
            options,
        }))
    }

    /// Some options of a single component, with their exact values: one of each value first, from the least.
    fn options(&mut self, position: &[Term]) -> Result<Vec<(String, String)>> {
        let [
            Term {
                copies: Int::Small(1),
                piece: Piece::One(from),
            },
        ] = position
        else {
            return Ok(Vec::new());
        };
        let program = self.subject.program;
        let allowance = self.budget.allowing(effort::BRIEF);
        let mut options = Vec::new();
        let mut seen = rustc_hash::FxHashSet::default();
        let walked = Machine::new(program, &allowance).options(from, &mut |option| {
            let value = self.oracle.exact(option, &allowance)?;
            let repeat = !seen.insert(value.clone());
            if !repeat || options.len() < Counterexample::SHOWN_OPTIONS {
                options.push((repeat, value, program.show(option)));
            }
            Ok(allowance.spend(16)?)
        });
        walked.finished().or_limit()?;
        options.sort();
        options.truncate(Counterexample::SHOWN_OPTIONS);
        options.sort_by(|a, b| a.1.cmp(&b.1));
        let shown = |value: &Nimber| {
            if self.subject.misere {
                self.shown(&value.0)
            } else {
                value.to_string()
            }
        };
        Ok(options
            .into_iter()
            .map(|(_, value, option)| (option, shown(&value)))
            .collect())
    }

    /// The report on a member at which the law contradicts one step of the rules, and so is wrong there or at an option.
    fn far_counterexample(
        &mut self,
        scope: &Scope,
        law: &Law,
        values: &Args,
    ) -> Result<Counterexample> {
        let program = self.subject.program;
        let got = Machine::new(program, self.budget).apply(self.function, values.clone())?;
        if let Some(exact) = self
            .exact_counterexample(scope, values)
            .or_fault()?
            .flatten()
        {
            return Ok(exact);
        }
        let allowance = self.budget.allowing(effort::BRIEF);
        let (_, seen) =
            Stepper::new(scope, self.oracle, self.budget).test_at(law, values, &allowance)?;
        let twin = got
            .as_int()
            .and_then(|claimed| seen.options.get_key_value(claimed));
        let others = seen.options.iter().filter(|&option| Some(option) != twin);
        let options = twin
            .into_iter()
            .chain(others)
            .take(Counterexample::SHOWN_OPTIONS);
        Ok(Counterexample {
            at: named(&self.subject.family.variables, values),
            expected: None,
            got: got.to_string(),
            options: options
                .map(|(value, option)| (program.show(option), law.shown(value)))
                .collect(),
        })
    }

    /// The member, or else the first of its options, at which the law is not the exact value.
    fn exact_counterexample(
        &mut self,
        scope: &Scope,
        values: &Args,
    ) -> Result<Option<Counterexample>> {
        let program = self.subject.program;
        let allowance = self.budget.allowing(effort::BRIEF);
        let mut at = |values: &Args| {
            let Some(member) = scope.member_at(&mut Machine::new(program, &allowance), values)?
            else {
                return Ok(None);
            };
            let value = self.oracle.exact(&member, &allowance)?;
            self.compare(values, &value, &|| Ok(member.clone()))
        };
        let mut found = at(values)?;
        if let (None, Some(from)) = (&found, scope.component_at(values)) {
            let walk = Machine::new(program, &allowance).options(&from, &mut |option| {
                for values in option
                    .iter()
                    .filter_map(|term| scope.values(term.piece.sample()))
                {
                    found = at(&values)?;
                    stop_if(found.is_some())?;
                }
                Ok(())
            });
            walk.finished()?;
        }
        Ok(found)
    }
}

//! Holds a user's law against the rules, from the smallest position up, and reports its least counterexample.

use std::sync::Arc;

use super::data::Data;
use super::gather::{MOST_TABULATED, Scope, point_of, values_of};
use super::guards::Support;
use super::refute::{Author, Examples, Flaw, refute};
use super::samples::{Layout, Table};
use super::shape::shapes;
use super::shrink::shrink;
use super::step::Stepper;
use super::{Checked, Counterexample, Law, Oracle, Subject, breakpoints, named, place, proof};
use crate::base::{Budget, Error, Int, MILLION, OrLimit, Result, Walked, effort, stop_if, text};
use crate::engine::Column;
use crate::ir::{Args, Function, Machine, Members, Piece, Point, Sort, Term, Value};
use crate::nimber::Nimber;

/// A table that a law is compared with.
struct Round {
    steps: u64,
    most_values: usize,
}

/// The first of the full rounds is small, so that an early counterexample comes at once.
const FULL_ROUNDS: [Round; 2] = [
    Round {
        steps: 5 * MILLION,
        most_values: 1 << 12,
    },
    Round {
        steps: 40 * MILLION,
        most_values: 1 << 20,
    },
];
const QUICK_ROUNDS: [Round; 1] = [Round {
    steps: 7 * MILLION,
    most_values: 1 << 16,
}];
/// What a candidate for a smaller counterexample is charged, beyond its own work.
const CANDIDATE_COST: u64 = 16;
const TRIAL_SHARE: u64 = 16;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Depth {
    /// A bounded family is checked in full, and any other on a large table and beyond it.
    Full,
    /// Any family gets a small table and the tests beyond it.
    Quick,
}

pub(crate) fn check(
    subject: &Subject,
    law: &Arc<Function>,
    depth: Depth,
    oracle: &mut dyn Oracle,
    budget: &Budget,
) -> Result<Checked> {
    let family = subject.family;
    let mut checker = Checker {
        subject,
        function: law,
        winner: None,
        oracle,
        budget,
    };
    let is_bounded = subject.bound.is_some() || family.unbounded.is_none();
    if is_bounded && depth == Depth::Full || family.variables.is_empty() {
        return checker.whole();
    }
    let rounds = if depth == Depth::Quick {
        &QUICK_ROUNDS[..]
    } else {
        &FULL_ROUNDS
    };
    let is_wide = family.variables.len() > MOST_TABULATED;
    if subject
        .asked
        .as_ref()
        .is_some_and(|asked| is_wide || point_of(asked).is_err())
    {
        return checker.in_play();
    }
    let has_sequence = family.sorts.iter().any(|sort| *sort != Sort::Integer);
    match Layout::new(subject, budget)? {
        Some(layout) if is_wide || has_sequence => checker.over_lists(&layout, rounds),
        _ => checker.over_table(rounds),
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

fn gives_a_number() -> Error {
    Error::input("under misère play a law must say who wins, but this one gives a number")
        .help("write a condition that is true where the first player wins")
}

fn refuted_after(agreed: usize, counterexample: Counterexample) -> Checked {
    let evidence = format!(
        "agrees at the {} before it",
        text::counted(agreed, "position")
    );
    Checked {
        counterexample: Some(counterexample),
        evidence,
        law: None,
    }
}

struct Checker<'a> {
    subject: &'a Subject<'a>,
    function: &'a Arc<Function>,
    /// Whether the law is for the winner, once it has been evaluated.
    winner: Option<bool>,
    oracle: &'a mut dyn Oracle,
    budget: &'a Budget,
}

impl Checker<'_> {
    fn whole(&mut self) -> Result<Checked> {
        let Self {
            subject, budget, ..
        } = *self;
        let mut count = 0;
        let mut counterexample = None;
        let bound = subject.bound.clone().unwrap_or_default();
        let mut inner = Machine::new(subject.program, budget);
        let walked = subject.family.members(
            &mut Machine::new(subject.program, budget),
            &bound,
            &mut |members| {
                let mut compare =
                    |checker: &mut Self, values: &[Value], position: &[Term], value: &Nimber| {
                        count += 1;
                        counterexample =
                            checker.compare(values, value, &|| Ok(position.to_vec()))?;
                        stop_if(counterexample.is_some())
                    };
                let (mut values, variable, run) = match members {
                    Members::One(values, position) => {
                        let value = self.oracle.exact(position, budget)?;
                        return compare(self, values, position, &value);
                    }
                    Members::Line {
                        values,
                        variable,
                        run,
                    } => (values.to_vec(), variable, run),
                };
                // The line is taken in growing parts, so that an early counterexample does not wait for the rest.
                let mut done = Int::ZERO;
                while done < run.count {
                    let end =
                        (&done + (&done + 256).min(Int::from(1 << 22))).min(run.count.clone());
                    let part = run.part(&done, &end);
                    let mut column = Column::default();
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
            },
        );
        walked.finished()?;
        if let Some(counterexample) = counterexample {
            return Ok(refuted_after(count - 1, counterexample));
        }
        if count == 0 {
            return Err(nothing_to_check());
        }
        let evidence = format!(
            "agrees with the rules at all {}",
            text::counted(count, "position")
        );
        Ok(Checked {
            counterexample: None,
            law: Some(Law {
                evidence: evidence.clone(),
                ..self.law()
            }),
            evidence,
        })
    }

    fn over_table(&mut self, rounds: &[Round]) -> Result<Checked> {
        let Self {
            subject, budget, ..
        } = *self;
        let scope = &Scope::new(subject, budget)?;
        let mut data = Data::default();
        for &Round { steps, most_values } in rounds {
            (data, _) = scope.gather(steps, most_values, self.oracle, budget)?;
            let allowance = budget.allowing(steps);
            for index in 0..data.len() {
                if index % 256 == 255 && allowance.is_spent() {
                    data = data.subset(0..index);
                    break;
                }
                let point = data.exact_point(index);
                let position = || {
                    Ok(scope
                        .member(&mut Machine::new(subject.program, budget), &point)?
                        .unwrap_or_default())
                };
                if let Some(counterexample) = self.compare(
                    &values_of(&point),
                    &(data.values[index] as u64).into(),
                    &position,
                )? {
                    return Ok(refuted_after(index, counterexample));
                }
            }
        }
        if data.len() == 0 {
            return Err(nothing_computed());
        }
        let mut law = self.law();
        if let Some(first) = data.first_of_line() {
            let allowance = budget.allowing(effort::PASSING);
            let known = if law.winner {
                data.winners()
            } else {
                data.clone()
            };
            shapes(&known, &allowance)
                .and_then(|shapes| law.adopt(&shapes, first, &allowance))
                .or_limit()?;
        }
        let examples = Examples::Table {
            fitted: &data,
            whole: &data,
        };
        let mut flaw = refute(
            &mut Stepper::new(scope, self.oracle, budget),
            &mut law,
            examples,
            Author::User,
        )?;
        if let Some(Flaw::Contradicted { values, .. }) = &mut flaw {
            *values =
                values_of(&self.least_failure(scope, &law, point_of(values)?, data.reach())?);
        }
        self.report(scope, law, flaw)
    }

    fn over_lists(&mut self, layout: &Layout, rounds: &[Round]) -> Result<Checked> {
        let budget = self.budget;
        let mut table = Table::new();
        for round in rounds {
            table.grow(layout, round.steps, self.oracle, budget)?;
            if let Some(refuted) = self.lightest_misfit(layout, &table)? {
                return Ok(refuted);
            }
        }
        if table.rows.is_empty() {
            return Err(nothing_computed());
        }
        let mut law = self.law();
        let stepper = &mut Stepper::new(&layout.scope, self.oracle, budget);
        let flaw = refute(
            stepper,
            &mut law,
            Examples::Lists(layout, &mut table),
            Author::User,
        )?;
        // A small failure has joined the table, where its exact value is known.
        if matches!(flaw, Some(Flaw::Contradicted { .. }))
            && let Some(refuted) = self.lightest_misfit(layout, &table)?
        {
            return Ok(refuted);
        }
        self.report(&layout.scope, law, flaw)
    }

    /// Checks a game's own law for one position, whose arguments no table can list.
    fn in_play(&mut self) -> Result<Checked> {
        let Self {
            subject, budget, ..
        } = *self;
        let scope = &Scope::of_law(subject, true, budget)?;
        let mut law = Law {
            takes_any: true,
            ..Law::stated(subject, self.function, budget)
        };
        if subject.misere && !law.winner {
            return Err(gives_a_number());
        }
        let variables = &subject.family.variables;
        // Play may never reach the place of these flaws, so they only mean that the law is not used.
        let evidence = match refute(
            &mut Stepper::new(scope, self.oracle, budget),
            &mut law,
            Examples::Play,
            Author::User,
        )? {
            Some(Flaw::Disproved(refutation)) => {
                format!("is wrong at {}", place(&named(variables, refutation.point)))
            }
            Some(Flaw::Contradicted { values, .. }) => {
                format!("is wrong at {}", place(&named(variables, values)))
            }
            flaw => return self.report(scope, law, flaw),
        };
        Ok(Checked {
            counterexample: None,
            evidence,
            law: None,
        })
    }

    fn report(&mut self, scope: &Scope, law: Law, flaw: Option<Flaw>) -> Result<Checked> {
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
    fn least_failure(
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
    fn lightest_misfit(&mut self, layout: &Layout, table: &Table) -> Result<Option<Checked>> {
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
    fn law(&self) -> Law {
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
    fn compare(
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
            .int()
            .ok()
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

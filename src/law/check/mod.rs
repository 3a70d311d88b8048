//! Holds a user's law against the rules, from the smallest position up, and reports its least counterexample.

mod report;

use std::sync::Arc;

use super::gather::{MOST_TABULATED, Scope, point_of, values_of};
use super::refute::{Author, Examples, Flaw, refute};
use super::samples::{Layout, Table};
use super::step::Stepper;
use super::{Checked, Counterexample, Law, Oracle, Subject, named, place};
use crate::base::{Budget, Error, Int, MILLION, OrLimit, Result, Walked, effort, stop_if, text};
use crate::engine::Column;
use crate::ir::{Function, Machine, Members, Sort, Term, Value};
use crate::nimber::Nimber;
use crate::synth::Data;
use crate::synth::shape::shapes;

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
}

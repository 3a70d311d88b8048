//! Runs a method on the input of one recipe, and extrapolates to the time and memory of a whole input of such cases.

use std::hash::Hasher;

use super::recipe::{Flaw, Recipe, RecipeSource};
use super::referee::Referee;
use super::run::{Evaluator, Event, Flow, Run};
use super::runner::CompiledOnly;
use crate::base::{Int, Result, text};
use crate::emit::{HEAVIEST_INPUT, Resource, Solution, Usage};
use crate::ir::{Machine, Problem, Statement};

/// What making one number or letter of an input costs, and starting a run, in operations.
const OPERATIONS_TO_GENERATE: u64 = 20;
const OPERATIONS_TO_START: u64 = 20_000;

/// How a run ended.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum End {
    Finished,
    /// The recipe gives no valid input: it has this flaw, or it stops, or the rules have no answer for it.
    Invalid(Option<Flaw>),
    /// The run was cut short when it exceeded its allowance of this resource.
    Cut(Resource),
}

pub(super) struct Trial {
    pub end: End,
    /// What all the cases take, or at least take if the run was cut short.
    pub usage: Usage,
    /// The operations up to the end of the first case.
    pub first_operations: u64,
    /// How many cases `usage` charges for each one that was run. It is 1 where they share a store.
    pub repeats: u64,
    /// How many numbers and letters a case has.
    pub weight: u64,
    /// A phrase that describes the input, for use after "on".
    pub input: String,
    /// A hash of all that was read.
    pub digest: u64,
}

/// Makes trials of one method.
pub(super) struct Trials<'a, 's> {
    problem: &'a Problem,
    referee: &'a Referee<'s>,
    code: CompiledOnly<'a>,
    pub allowed: Usage,
    most_cases: u64,
    /// What the part that ran last added to each `total`.
    totals: Vec<Int>,
    /// Whether an input may break a `require`.
    pub is_lenient: bool,
    /// The operations that trials may still spend.
    pub effort: u64,
}

impl<'a, 's> Trials<'a, 's> {
    pub(super) fn new(
        problem: &'a Problem,
        solution: &Solution,
        referee: &'a Referee<'s>,
        effort: u64,
    ) -> Self {
        Self {
            problem,
            referee,
            code: CompiledOnly::new(problem, solution, &referee.session.budget),
            allowed: solution.allowed(),
            most_cases: solution.most_cases(),
            totals: Vec::new(),
            is_lenient: false,
            effort,
        }
    }

    /// Runs the whole program, until it has taken so many operations.
    pub(super) fn run(&mut self, recipe: &Recipe, operations: u64) -> Result<Trial> {
        self.run_statements(
            &self.problem.statements,
            recipe,
            operations,
            self.most_cases,
        )
    }

    /// Reads one case and tests its promises, and skips the statements after those.
    pub(super) fn read(&mut self, recipe: &Recipe) -> Result<Trial> {
        let statements = &self.problem.statements;
        let bears_on_validity = |statement: &Statement| {
            matches!(
                statement,
                Statement::Read(_) | Statement::Require(_) | Statement::Total { .. }
            )
        };
        let end = statements
            .iter()
            .rposition(bears_on_validity)
            .map_or(0, |last| last + 1);
        self.run_statements(
            &statements[..end],
            recipe,
            self.allowed.operations.min(self.effort),
            1,
        )
    }

    fn usage(&self) -> Usage {
        self.code.runner.code.usage()
    }

    /// The trial as far as it has run, described as an input of so many cases.
    fn measured(&self, end: End, cases: u64, source: &RecipeSource) -> Trial {
        let opening = source.opening();
        let input = match cases {
            1 => format!("the input `{opening}`"),
            _ => format!(
                "an input of {} like `{opening}`",
                text::counted(cases, "case")
            ),
        };
        let usage = self.usage();
        Trial {
            end,
            usage,
            first_operations: usage.operations,
            repeats: 1,
            weight: source.weight,
            digest: source.digest.finish(),
            input,
        }
    }

    fn run_statements(
        &mut self,
        statements: &[Statement],
        recipe: &Recipe,
        operations: u64,
        most_cases: u64,
    ) -> Result<Trial> {
        let source = &mut RecipeSource::new(recipe, self.is_lenient, &self.referee.session.budget);
        self.code.restart(Usage {
            operations,
            ..self.allowed
        });
        let first_case = statements.iter().position(Statement::is_cases);
        let (head, cases) = statements.split_at(first_case.unwrap_or(statements.len()));
        let trial = self.referee.with_machine(|machine| {
            let end = self.run_part(head, machine, source)?;

            if end != End::Finished || cases.is_empty() {
                Ok(self.measured(end, 1, source))
            } else {
                self.run_cases(head.len(), cases, most_cases, machine, source)
            }
        });
        self.effort = self
            .effort
            .saturating_sub(self.usage().operations.min(operations) + OPERATIONS_TO_START);
        trial
    }

    /// Runs as many cases as it takes to tell what all would cost. `statements` start with their `cases`, which stands
    /// in this place.
    fn run_cases(
        &mut self,
        place: usize,
        statements: &[Statement],
        most_cases: u64,
        machine: &mut Machine,
        source: &mut RecipeSource,
    ) -> Result<Trial> {
        let [Statement::Cases { counter, .. }, rest @ ..] = statements else {
            unreachable!("they start with `cases`")
        };
        let mut run_case = |trials: &mut Self, case: u64, source: &mut RecipeSource| {
            source.start_case(case);
            machine.set(counter.slot, (case + 1).into());
            trials.code.begin_case(place);
            trials.run_part(rest, machine, source)
        };
        let mut before = self.usage().operations;
        let mut shared_before = self.code.runner.code.shared_bytes();
        let end = run_case(self, 0, source)?;
        let cases = self.cases_like(source).min(most_cases).max(1);
        let mut trial = self.measured(end, cases, source);
        if shared_before.is_none() {
            trial.repeats = cases;
            trial.usage.operations =
                before.saturating_add((trial.first_operations - before).saturating_mul(cases));
            return Ok(trial);
        }
        // Cases that share a store get cheaper as it fills. So they are run in batches that double, and those to come are
        // taken to cost what the latest batch did.
        let mut done = 1;
        let mut batch = 1;
        while trial.end == End::Finished {
            let now = self.usage();
            let shared = self.code.runner.code.shared_bytes();
            let to_come = |spent: u64| spent.div_ceil(batch).saturating_mul(cases - done);
            trial.usage = Usage {
                operations: now
                    .operations
                    .saturating_add(to_come(now.operations - before)),
                bytes: now
                    .bytes
                    .saturating_add(to_come(shared.unwrap_or(0) - shared_before.unwrap_or(0))),
            };
            if done == cases || trial.usage.excess(self.allowed).is_none() {
                break;
            }
            before = now.operations;
            shared_before = shared;
            batch = done.min(cases - done);
            for case in done..done + batch {
                if let cut @ End::Cut(_) = run_case(self, case, source)? {
                    return Ok(Trial {
                        end: cut,
                        usage: self.usage(),
                        ..trial
                    });
                }
            }
            done += batch;
        }
        Ok(trial)
    }

    /// How many cases like the current one fit the totals and the heaviest input.
    fn cases_like(&self, source: &RecipeSource) -> u64 {
        let totals = self
            .problem
            .totals()
            .zip(&self.totals)
            .filter(|(_, term)| **term > 0);
        totals
            .map(|((_, most), term)| (most / term).saturate())
            .fold(HEAVIEST_INPUT / source.weight.max(1), u64::min)
    }

    fn run_part(
        &mut self,
        statements: &[Statement],
        machine: &mut Machine,
        source: &mut RecipeSource,
    ) -> Result<End> {
        let mut ignore = |_: Event| Ok(());
        let mut run = Run::new(self.problem, machine, source)
            .listening(&mut ignore)
            .by(&mut self.code);
        let flow = run.statements(statements);
        self.totals = run.totals;
        self.effort = self
            .effort
            .saturating_sub(source.weight.min(HEAVIEST_INPUT) * OPERATIONS_TO_GENERATE);
        match (flow, self.code.exceeded.take()) {
            (Ok(Flow::Finished), _) => Ok(End::Finished),
            (Err(_), Some(resource)) => Ok(End::Cut(resource)),
            (Err(error), _) if error.ends_request() => Err(error),
            (Err(error), _) if error.is_exhaustion() => Ok(End::Cut(Resource::Memory)),
            (Ok(Flow::Stopped) | Err(_), _) => Ok(End::Invalid(source.flaw.take())),
        }
    }
}

//! Runs a problem's statements as compiled code, beside the interpreter that reads the input.

use super::run::{Evaluator, Source, is_positional};
use crate::base::{Budget, Error, Result};
use crate::emit::{Compiled, Halt, Oracle, Resource, Solution, Usage};
use crate::ir::{Args, Machine, Problem, Statement};

pub(super) struct Runner<'a> {
    problem: &'a Problem,
    pub code: Compiled,
    /// The code has the variables of every statement before this one.
    current_up_to: usize,
}

impl<'a> Runner<'a> {
    pub(super) fn new(problem: &'a Problem, code: Compiled) -> Self {
        Self {
            problem,
            code,
            current_up_to: 0,
        }
    }

    /// The statements from this place on are about to run again.
    pub(super) fn go_back_to(&mut self, place: usize) {
        self.current_up_to = self.current_up_to.min(place);
    }

    /// The values of the expressions of the statement in this place, unless there is no code for it.
    pub(super) fn evaluate(
        &mut self,
        place: usize,
        machine: &Machine,
        oracle: Option<&Oracle>,
        budget: &Budget,
    ) -> Result<Option<Args>, Box<Halt>> {
        if matches!(
            self.problem.statements[place],
            Statement::Let(..) | Statement::Play(..)
        ) && !self.code.binds(place)
        {
            return Ok(None);
        }
        for earlier in self.current_up_to..place {
            let statement = &self.problem.statements[earlier];
            let has_code = self.code.binds(earlier);
            if is_positional(statement) && has_code {
                self.code.evaluate(earlier, oracle, budget)?;
            } else if has_code || matches!(statement, Statement::Read(_) | Statement::Cases { .. })
            {
                self.code.load(earlier, machine, budget)?;
            }
        }
        self.current_up_to = place + 1;
        self.code.evaluate(place, oracle, budget).map(Some)
    }
}

/// Evaluates by compiled code with no oracle and no fallback to the solver, as the emitted program would.
pub(super) struct CompiledOnly<'a> {
    pub runner: Runner<'a>,
    budget: &'a Budget,
    /// The resource that the code exceeded, if that is why it failed.
    pub exceeded: Option<Resource>,
}

impl<'a> CompiledOnly<'a> {
    pub(super) fn new(problem: &'a Problem, solution: &Solution, budget: &'a Budget) -> Self {
        Self {
            runner: Runner::new(problem, solution.compiled()),
            budget,
            exceeded: None,
        }
    }

    /// Resets the code for a new input, on which it may use up to `allowed`.
    pub(super) fn restart(&mut self, allowed: Usage) {
        self.runner.code.restart(allowed);
        self.runner.go_back_to(0);
    }
}

impl Evaluator for CompiledOnly<'_> {
    fn begin_case(&mut self, place: usize) {
        self.runner.go_back_to(place);
    }

    fn evaluate(
        &mut self,
        place: usize,
        machine: &Machine,
        _: &dyn Source,
    ) -> Result<Option<Args>> {
        self.runner
            .evaluate(place, machine, None, self.budget)
            .map_err(|halt| match *halt {
                Halt::Failed(error) => error,
                Halt::Exceeded(resource) => {
                    self.exceeded = Some(resource);
                    Error::limit("the program passes its limits")
                }
                Halt::Interrupted(_) => unreachable!("a descent catches its own interruptions"),
            })
    }
}

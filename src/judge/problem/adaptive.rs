//! Decides how `judge` evaluates each statement: by the solver, or by compiled code.
//!
//! The solver answers a small input soonest, since it needs no plan. Once an input turns out to be large, or the solver
//! slow, a method is chosen as for a program to submit, and is run as compiled code. A game that has no law is still
//! left to the solver, which fills tables and searches faster than that code could.

use std::cell::Cell;

use super::laws::Round;
use super::planner::{Method, Planner};
use super::referee::Referee;
use super::run::{Evaluator, Source};
use super::runner::Runner;
use crate::base::{Error, ErrorKind, Result, effort};
use crate::emit::{Formula, Halt, Language};
use crate::ir::{Args, Component, Machine};

/// An input is large from so many numbers and letters on.
const LARGE_INPUT: u64 = 500;

enum Stage<'a> {
    /// The solver has its first turn, unless the input turns out to be large.
    Fresh,
    /// The quick search for laws found no method. The solver goes on for as long as the input is small.
    Small(Box<Planner<'a>>),
    /// The input is large, and the solver has one more turn before a law is conjectured.
    Large(Box<Planner<'a>>),
    Compiled(Box<Runner<'a>>),
    /// There is no code, or it does not serve this input.
    SolverOnly,
}

pub(super) struct Adaptive<'a, 's> {
    referee: &'a Referee<'s>,
    stage: Stage<'s>,
    /// The method with the fewest stores so far, in case none is good enough to be taken at once.
    fallback: Option<Method>,
    /// The conjectured laws that the code rests on.
    pub conjectures: Vec<Formula>,
}

impl<'a, 's> Adaptive<'a, 's> {
    pub(super) fn new(referee: &'a Referee<'s>) -> Self {
        Self {
            referee,
            stage: Stage::SolverOnly,
            fallback: None,
            conjectures: Vec::new(),
        }
    }

    /// Starts the solver's first turn. The interpreter must already have its budget, which is not to be cut short.
    pub(super) fn start(&mut self) {
        // Compiled code assumes that no move reaches off a coin board. Only the solver checks that.
        if !self
            .referee
            .problem
            .has_board(&self.referee.session.program)
        {
            self.give_the_solver_a_turn(Stage::Fresh);
        }
    }

    fn give_the_solver_a_turn(&mut self, stage: Stage<'s>) {
        self.referee.budget.replace(
            self.referee
                .session
                .budget
                .allowing(effort::ROUTINE)
                .as_turn(),
        );
        self.stage = stage;
    }

    fn plan_quickly(&mut self) -> Result<()> {
        self.leave_to_the_solver();
        let mut planner = Planner::new(self.referee, Language::Cpp)?;
        if !self.plan(&mut planner, Round::Quick)? {
            self.stage = Stage::Small(planner.into());
        }
        Ok(())
    }

    /// Runs a round of the search for laws, and switches to compiled code if it finds a method. Returns whether it did.
    fn plan(&mut self, planner: &mut Planner, round: Round) -> Result<bool> {
        let chosen = planner.round(round, &mut |method| {
            // A stated law may be far slower than one that is found, and only a bound tells that it is not.
            if method.is_bounded() || round == Round::Quick && !method.has_stores() {
                return Ok(Some(method));
            }
            let stores = |method: &Method| method.solution.stores().count();
            if self
                .fallback
                .as_ref()
                .is_none_or(|fallback| stores(&method) <= stores(fallback))
            {
                self.fallback = Some(method);
            }
            Ok(None)
        })?;
        if let Some(method) = &chosen {
            self.adopt(method);
        }
        Ok(chosen.is_some())
    }

    fn adopt(&mut self, method: &Method) {
        self.conjectures = method
            .solution
            .laws()
            .iter()
            .filter(|law| !law.is_proved)
            .cloned()
            .collect();
        self.stage =
            Stage::Compiled(Runner::new(self.referee.problem, method.solution.compiled()).into());
    }

    fn leave_to_the_solver(&mut self) {
        self.referee
            .budget
            .replace(self.referee.session.budget.clone());
        self.stage = Stage::SolverOnly;
    }
}

impl Evaluator for Adaptive<'_, '_> {
    fn begin_case(&mut self, place: usize) {
        if let Stage::Compiled(runner) = &mut self.stage {
            runner.go_back_to(place);
        }
    }

    fn evaluate(
        &mut self,
        place: usize,
        machine: &Machine,
        source: &dyn Source,
    ) -> Result<Option<Args>> {
        if source.has_passed_its_limits() {
            return Ok(None);
        }
        if source.weight() >= LARGE_INPUT {
            if let Stage::Fresh = self.stage {
                self.plan_quickly()?;
            }
            match std::mem::replace(&mut self.stage, Stage::SolverOnly) {
                Stage::Small(planner) => self.give_the_solver_a_turn(Stage::Large(planner)),
                stage => self.stage = stage,
            }
        }
        let Stage::Compiled(runner) = &mut self.stage else {
            return Ok(None);
        };
        let solver_gave_up = Cell::new(false);
        let oracle = |game, question, args| {
            let answer = self.referee.answer(
                question,
                &vec![Component { game, args }.into()].into(),
                Vec::new(),
            );
            answer.inspect_err(|error| solver_gave_up.set(error.kind() == ErrorKind::Limit))
        };
        match runner
            .evaluate(place, machine, Some(&oracle), &self.referee.session.budget)
            .map_err(|halt| *halt)
        {
            Ok(values) => Ok(values),
            Err(Halt::Failed(error)) if error.ends_request() || solver_gave_up.get() => Err(error),
            // The interpreter will meet the same fault, and can say where it lies.
            Err(_) => {
                self.leave_to_the_solver();
                Ok(None)
            }
        }
    }

    fn recovers_from(&mut self, error: &Error) -> Result<bool> {
        // With no games, the interpreter's own limits are all that can stand in the way, such as that on its depth.
        let is_too_deep = matches!(self.stage, Stage::Fresh)
            && error.kind() == ErrorKind::Limit
            && !error.ends_request()
            && self
                .referee
                .problem
                .games(&self.referee.session.program)
                .is_empty();
        if !error.is_spent() && !is_too_deep {
            return Ok(false);
        }
        match std::mem::replace(&mut self.stage, Stage::SolverOnly) {
            Stage::Fresh => self.plan_quickly()?,
            Stage::Large(mut planner) => {
                self.leave_to_the_solver();
                if !self.plan(&mut planner, Round::Long)?
                    && let Some(fallback) = self.fallback.take()
                {
                    self.adopt(&fallback);
                }
            }
            stage => {
                self.stage = stage;
                return Ok(false);
            }
        }
        Ok(true)
    }
}

//! Decides how `judge` evaluates each statement: by the solver, or by compiled code.
//!
//! The solver answers a small input soonest, since it needs no plan. Once an input turns out to be large, or the solver
//! slow, a method is chosen as for a program to submit, and is run as compiled code. A game that has no law is still
//! left to the solver, which fills tables and searches faster than that code could.

use std::cell::Cell;

use super::input_law;
use super::laws::Round;
use super::planner::{Method, Planner, Stage};
use super::referee::Referee;
use super::run::{Evaluator, Source};
use super::runner::Runner;
use crate::base::{Error, ErrorKind, Result, effort};
use crate::emit::{Formula, Halt, Language};
use crate::ir::{Args, Component, Machine};

/// An input is large from so many numbers and letters on.
const LARGE_INPUT: u64 = 500;

enum Phase<'a> {
    /// The solver has its first turn, unless the input turns out to be large.
    Fresh,
    /// The quick search for laws found no method. The solver has a long turn while the input is small.
    Small(Box<Planner<'a>>),
    /// The input is large, and the solver has one more turn before a law is conjectured.
    Large(Box<Planner<'a>>),
    Compiled(Box<Runner<'a>>),
    /// There is no code, or it does not serve this input.
    SolverOnly,
}

pub(super) struct Adaptive<'a, 's> {
    referee: &'a Referee<'s>,
    phase: Phase<'s>,
    /// The method with the fewest stores so far, in case none is good enough to be taken at once.
    fallback: Option<Method>,
    /// The conjectured laws that the code rests on.
    pub conjectures: Vec<Formula>,
}

impl<'a, 's> Adaptive<'a, 's> {
    pub(super) fn new(referee: &'a Referee<'s>) -> Self {
        Self {
            referee,
            phase: Phase::SolverOnly,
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
            self.give_the_solver_a_turn(effort::ROUTINE, Phase::Fresh);
        }
    }

    fn give_the_solver_a_turn(&mut self, steps: u64, phase: Phase<'s>) {
        self.referee
            .budget
            .replace(self.referee.session.budget.allowing(steps).as_turn());
        self.phase = phase;
    }

    fn plan_quickly(&mut self) -> Result<()> {
        self.leave_to_the_solver();
        let mut planner = Planner::new(self.referee, Language::Cpp)?;
        if !self.plan(&mut planner, Stage::Laws(Round::Quick))? {
            let steps = if input_law::is_only_hope(self.referee) {
                effort::PART
            } else {
                effort::LAST_RESORT
            };
            self.give_the_solver_a_turn(steps, Phase::Small(planner.into()));
        }
        Ok(())
    }

    /// Runs a stage of the search for a method, and switches to compiled code if it finds a method. Returns whether it did.
    fn plan(&mut self, planner: &mut Planner, stage: Stage) -> Result<bool> {
        let chosen = planner.stage(stage, self.referee, &mut |method| {
            // A stated law may be far slower than one that is found, and only a bound tells that it is not.
            if method.is_bounded() || stage != Stage::Laws(Round::Long) && !method.has_stores() {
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
        self.phase =
            Phase::Compiled(Runner::new(self.referee.problem, method.solution.compiled()).into());
    }

    fn leave_to_the_solver(&mut self) {
        self.referee
            .budget
            .replace(self.referee.session.budget.clone());
        self.phase = Phase::SolverOnly;
    }
}

impl Evaluator for Adaptive<'_, '_> {
    fn begin_case(&mut self, place: usize) {
        if let Phase::Compiled(runner) = &mut self.phase {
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
            if let Phase::Fresh = self.phase {
                self.plan_quickly()?;
            }
            match std::mem::replace(&mut self.phase, Phase::SolverOnly) {
                Phase::Small(planner) => {
                    self.give_the_solver_a_turn(effort::ROUTINE, Phase::Large(planner))
                }
                phase => self.phase = phase,
            }
        }
        let Phase::Compiled(runner) = &mut self.phase else {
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
        // The interpreter has limits of its own, such as that on its depth, which compiled code does not share.
        let is_stuck = error.is_obstacle() && !matches!(self.phase, Phase::SolverOnly);
        if !error.is_spent() && !is_stuck {
            return Ok(false);
        }
        match std::mem::replace(&mut self.phase, Phase::SolverOnly) {
            Phase::Fresh => self.plan_quickly()?,
            Phase::Small(mut planner) => {
                self.leave_to_the_solver();
                self.plan(&mut planner, Stage::Input)?;
            }
            Phase::Large(mut planner) => {
                self.leave_to_the_solver();
                // The solver searches a placement game faster than the code would.
                let [_, later @ ..] = planner.stages(self.referee);
                for stage in later.into_iter().filter(|&stage| stage != Stage::Placement) {
                    if self.plan(&mut planner, stage)? {
                        return Ok(true);
                    }
                }
                if let Some(fallback) = self.fallback.take() {
                    self.adopt(&fallback);
                }
            }
            phase => {
                self.phase = phase;
                return Ok(false);
            }
        }
        Ok(true)
    }
}

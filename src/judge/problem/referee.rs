//! Answers a problem's questions with the solver, which keeps what it learns from case to case.

use std::cell::{RefCell, RefMut};
use std::sync::Arc;

use crate::base::{Budget, Error, OrLimit, Result};
use crate::ir::{Alias, Machine, Position, Problem, Question, Value};
use crate::law::Verdict;
use crate::query::{Move, Session};
use crate::solve::{Draws, Grounds, Need, Solved, Solver};

pub(super) struct Referee<'s> {
    pub session: &'s Session<'s>,
    pub problem: &'s Problem,
    pub budget: RefCell<Budget>,
    /// Whether play may loop. The verdict on a draw is then that the first player does not win, with no value.
    pub is_loopy: bool,
    solver: RefCell<Solver<'s>>,
    /// The grounds of every answer so far.
    grounds: RefCell<Grounds>,
    /// The latest position with its verdict, since a problem often asks several questions about one position.
    last: RefCell<Option<(Arc<Position>, Verdict)>>,
}

impl<'s> Referee<'s> {
    pub(super) fn new(session: &'s Session) -> Result<Self> {
        let program = &session.program;
        let problem = program.problem.as_deref().ok_or_else(|| {
            Error::input("the rules state no problem").help(
                "add one, such as `problem: read n in 1..=100 play g(n) print if wins then \"First\" else \"Second\"`",
            )
        })?;
        let games = problem.games(program);
        // Where every game is misère, so is a sum of none of them, such as a case with no heaps.
        let is_all_misere =
            !games.is_empty() && games.iter().all(|&game| program.leads_to_misere(game));
        let mut solver = if is_all_misere {
            Solver::new(program, true)
        } else {
            session.solver(games)
        };
        let is_loopy = problem.is_loopy(program);
        if is_loopy
            && (solver.misere
                || problem
                    .games(program)
                    .into_iter()
                    .any(|game| program.leads_to_misere(game)))
        {
            return Err(Error::input(
                "`draws` is for normal play, so misère play does not go with it",
            ));
        }
        solver.conjectures = session.may_conjecture();
        Ok(Self {
            session,
            problem,
            budget: session.budget.clone().into(),
            is_loopy,
            solver: solver.into(),
            grounds: RefCell::default(),
            last: RefCell::default(),
        })
    }

    /// Gives the solver `steps` more steps of the request's budget.
    pub(super) fn allow(&self, steps: u64) {
        self.budget.replace(self.session.budget.allowing(steps));
    }

    pub(super) fn solver(&self) -> RefMut<'_, Solver<'s>> {
        self.solver.borrow_mut()
    }

    pub(super) fn grounds(&self) -> Grounds {
        self.grounds.borrow().clone()
    }

    /// Runs `work` on an interpreter that has a fresh frame for the problem's variables, and that asks this referee
    /// about positions.
    pub(super) fn with_machine<T>(
        &self,
        work: impl FnOnce(&mut Machine) -> Result<T>,
    ) -> Result<T> {
        let budget = &self.budget.borrow().clone();
        let answer =
            |question, position: &Arc<Position>, aliases| self.answer(question, position, aliases);
        Machine::new(&self.session.program, budget)
            .refereed(&answer)
            .framed(&[], self.problem.slots, work)
    }

    pub(super) fn verdict(&self, position: &Arc<Position>, need: Need) -> Result<Verdict> {
        if let Some((last, verdict)) = &*self.last.borrow()
            && Arc::ptr_eq(last, position)
            && (need != Need::Value || verdict.value().is_some())
        {
            return Ok(verdict.clone());
        }
        let budget = &*self.budget.borrow();
        Machine::new(&self.session.program, budget).require_inside(position)?;
        let plain = &self.plain(position);
        let answer = match self.is_loopy {
            true => Draws::new(&mut self.solver(), budget).verdict(plain)?,
            false => self
                .solver()
                .playing(position)
                .position(plain, need, budget)?,
        };
        let verdict = answer.on(&mut self.grounds.borrow_mut());
        self.last.replace(Some((position.clone(), verdict.clone())));
        Ok(verdict)
    }

    /// The position as the solver takes it.
    pub(super) fn plain(&self, position: &Position) -> Position {
        self.session.program.with_runs(position.clone())
    }

    pub(super) fn answer(
        &self,
        question: Question,
        position: &Arc<Position>,
        aliases: Vec<Alias>,
    ) -> Result<Value> {
        self.solver().playing(position).note_aliases(aliases);
        match question {
            Question::Wins => Ok(Value::Bool(
                self.verdict(position, Need::Winner)?.first_wins(),
            )),
            Question::Draws => Ok(Value::Bool(is_draw(&self.verdict(position, Need::Winner)?))),
            Question::WinningMoves if self.is_loopy => Err(Error::input(
                "winning moves are not counted where play may loop",
            )),
            Question::Value if self.solver().playing(position).misere => Err(no_misere_value()),
            Question::Value => match self.verdict(position, Need::Value)? {
                Verdict::Value(value) => Ok(value.0.into()),
                Verdict::Winner(_) => {
                    Err(Error::limit("only the winner of this position is known"))
                }
            },
            Question::WinningMoves => {
                let verdict = &self.verdict(position, Need::Either)?;
                let solved = Solved {
                    position: &self.plain(position),
                    verdict,
                };
                let grounds = &mut self.grounds.borrow_mut();
                self.solver()
                    .playing(position)
                    .count_winning_steps(solved, false, grounds, &self.budget.borrow())
                    .map(Value::from)
            }
        }
    }

    /// The winner, the value and a winning move, in a line.
    pub(super) fn explanation(&self, position: &Arc<Position>) -> Result<String> {
        let verdict = &self.verdict(position, Need::Either)?;
        if self.is_loopy && is_draw(verdict) {
            return Ok("Best play is a draw".into());
        }
        let position = &self.plain(position);
        let mut line = format!(
            "{} player wins",
            if verdict.first_wins() {
                "First"
            } else {
                "Second"
            }
        );
        if let Some(value) = verdict.value() {
            line += &format!(" (value {value})");
        }
        if verdict.first_wins() && !self.is_loopy {
            let grounds = &mut self.grounds.borrow_mut();
            let step = self.solver().playing(position).winning_step(
                Solved { position, verdict },
                grounds,
                &self.budget.borrow(),
            );
            if let Some(step) = step.or_limit()?.flatten() {
                line += &format!(
                    ". Move: {}",
                    Move::new(&self.session.program, position, &step)
                );
            }
        }
        Ok(line)
    }
}

/// For a verdict on a position in which play may loop.
fn is_draw(verdict: &Verdict) -> bool {
    matches!(verdict, Verdict::Winner(false))
}

pub(super) fn no_misere_value() -> Error {
    Error::input("under misère play a position has a winner, but no value").help("ask `wins`")
}

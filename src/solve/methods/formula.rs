//! A catalogue game's native solver: a theorem for its value or its winner, or a search that was made for it.

use super::size::is_beyond_tables;
use crate::base::{Budget, Error, OrLimit, Result};
use crate::games::{self, Native, OutcomeClass, catalogue};
use crate::ir::{Board, Component, Piece, Program};
use crate::law::Verdict;
use crate::nimber::Nimber;
use crate::solve::grounds::{Answer, Grounded, Reason};
use crate::solve::method::{Method, Need, Reached, Setting, SolverContext};

struct Formula<'p> {
    program: &'p Program,
    native: Box<dyn Native>,
}

pub(super) fn method<'p>(setting: &Setting<'p>) -> Option<Box<dyn Method + 'p>> {
    let native = catalogue::native(setting.program, setting.game).filter(|_| !setting.misere)?;
    Some(of(setting.program, native))
}

pub(super) fn of(program: &Program, native: Box<dyn Native>) -> Box<dyn Method + '_> {
    Box::new(Formula { program, native })
}

impl Formula<'_> {
    fn value(&mut self, component: &Component, budget: &Budget) -> Result<Option<Verdict>> {
        Ok(self
            .native
            .value(&component.args, budget)?
            .map(Verdict::Value))
    }

    fn outcome(&mut self, component: &Component, budget: &Budget) -> Result<Option<Verdict>> {
        Ok(self
            .native
            .outcome(&component.args, budget)?
            .map(|outcome| match outcome {
                OutcomeClass::Lost => Verdict::Value(Nimber::ZERO),
                OutcomeClass::WonBy(_) => Verdict::Winner(true),
            }))
    }

    fn verdict(
        &mut self,
        component: &Component,
        need: Need,
        budget: &Budget,
    ) -> Result<Option<Verdict>> {
        let is_winner_first = self.native.searches()
            && match need {
                Need::Winner => true,
                Need::Either => {
                    budget.has_usual_time() && self.native.has_far_value(&component.args, budget)
                }
                Need::Value => false,
            };
        if is_winner_first && let Some(verdict) = self.outcome(component, budget)? {
            return Ok(Some(verdict));
        }
        match self.value(component, budget) {
            Ok(None) => self.outcome(component, budget),
            Err(error) if error.is_obstacle() && need != Need::Value => self
                .outcome(component, budget)
                .or_limit()?
                .flatten()
                .map(Some)
                .ok_or(error),
            value => value,
        }
    }

    fn grounded<T>(&self, fact: T) -> Grounded<T> {
        Grounded::by(fact, Reason::Theorem(self.native.method()))
    }
}

impl Method for Formula<'_> {
    fn recall(
        &mut self,
        component: &Component,
        need: Need,
        _: &mut dyn SolverContext,
        budget: &Budget,
    ) -> Result<Option<Answer>> {
        let verdict = self.verdict(component, need, budget);
        let verdict = verdict.map_err(|error| self.program.happened_at(error, component))?;
        Ok(verdict.map(|verdict| self.grounded(verdict)))
    }

    fn reach(
        &mut self,
        from: &Component,
        target: &Nimber,
        _: &mut dyn SolverContext,
        budget: &Budget,
    ) -> Result<Reached> {
        let by_outcome = |native: &mut dyn Native| {
            Ok::<_, Error>(match native.outcome(&from.args, budget)? {
                Some(OutcomeClass::WonBy(leaves)) => Some(games::position(from.game, leaves)),
                _ => None,
            })
        };
        if target.is_zero()
            && self.native.searches()
            && let Some(to) = by_outcome(&mut *self.native)?
        {
            return Ok(Reached::Option(to));
        }
        let has_value = self.native.value(&from.args, budget)?.is_some();
        if has_value && let Some(to) = self.native.move_to(from, target, budget)? {
            return Ok(Reached::Option(to));
        }
        if target.is_zero()
            && let Some(to) = by_outcome(&mut *self.native)?
        {
            return Ok(Reached::Option(to));
        }
        Ok(if has_value && is_beyond_tables(from) {
            Reached::Beyond
        } else {
            Reached::Unknown
        })
    }

    fn vouches(&mut self, component: &Component, budget: &Budget) -> Result<bool> {
        // A value that is too large to hold comes only after the arguments have been found sound.
        Ok(self.native.searches() || {
            let verdict = self.verdict(component, Need::Value, budget);
            let is_too_large = verdict.as_ref().is_err_and(|error| !error.is_exhaustion());
            verdict
                .or_limit()?
                .map_or(is_too_large, |verdict| verdict.is_some())
        })
    }

    fn whole(&mut self, piece: &Piece, budget: &Budget) -> Result<Option<Grounded<Nimber>>> {
        let value = match piece {
            Piece::Run(run) if run.step == 1 => {
                budget.spend(1 + run.first.weight() + run.count.weight())?;
                let [below, through] =
                    [&run.first, &(&run.first + &run.count)].map(|end| self.native.xor_below(end));
                below.zip(through).map(|(below, through)| below ^ through)
            }
            Piece::Board(board) if board.axes.len() == board.template.args.len() => {
                self.native.board_value(&board.coins, budget)?
            }
            _ => None,
        };
        Ok(value.map(|value| self.grounded(value)))
    }

    fn turning(
        &mut self,
        board: &Board,
        total: &Nimber,
        budget: &Budget,
    ) -> Result<Option<Vec<[usize; 2]>>> {
        self.native.board_move(&board.coins, total, budget)
    }
}

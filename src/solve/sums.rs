//! The values of whole positions, of copies and of boards.

use std::sync::Arc;

use super::grounds::{Answer, Grounded, Grounds, Reason};
use super::method::{Kind, Need, SolverContext};
use super::solver::Solver;
use super::turns::HEAD_START;
use crate::analysis::always_ends;
use crate::base::{Budget, Error, Int, OrLimit, Result};
use crate::engine::Column;
use crate::exact::Exact;
use crate::ir::{Alias, Component, Function, Machine, Membership, Piece, Run, Slice, Term};
use crate::law::{Finding, Law, Oracle, Request, Source, Subject, Verdict, Want};
use crate::nimber::Nimber;

const COPIES_CANCEL: Reason = Reason::Theorem("pairs of copies cancelling");

impl Solver<'_> {
    /// What can be known of a whole position under the solver's convention.
    pub(crate) fn position(
        &mut self,
        position: &[Term],
        need: Need,
        budget: &Budget,
    ) -> Result<Answer> {
        match position {
            _ if self.misere => self.misere_position(position, budget),
            [
                Term {
                    copies: Int::Small(1),
                    piece: Piece::One(component),
                },
            ] => self.component(component, need, budget),
            _ => Ok(self.sum_value(position, budget)?.map(Verdict::Value)),
        }
    }

    /// The value with no conjecture behind it. Where only the winner is known or needed, 1 stands for a win.
    pub(crate) fn exactly(
        &mut self,
        position: &[Term],
        need: Need,
        budget: &Budget,
    ) -> Result<Nimber> {
        let answer = self.strictly(|solver| solver.position(position, need, budget))?;
        Ok(answer
            .proved()
            .expect("conjectures were ruled out")
            .into_nimber())
    }

    /// The value of a whole position under normal play.
    pub(crate) fn value(&mut self, position: &[Term], budget: &Budget) -> Result<Grounded<Nimber>> {
        self.sum_value(position, budget)
    }

    pub(crate) fn term_value(&mut self, term: &Term, budget: &Budget) -> Result<Grounded<Nimber>> {
        if term.copies.is_odd() {
            self.piece_value(&term.piece, budget)
        } else {
            self.cancelled(&term.piece, budget)
        }
    }

    /// The value of a pair of pieces, which is 0 if play in them ends and meets no fault.
    fn cancelled(&mut self, piece: &Piece, budget: &Budget) -> Result<Grounded<Nimber>> {
        let sample = piece.sample();
        let mut grounds = self.soundness(piece, budget)?;
        let is_sure = always_ends(self.program, sample)
            || self
                .first(sample.game, &[Kind::Special], |method, _| {
                    Ok(method.vouches(sample, budget)?.then_some(()))
                })?
                .is_some();
        if !is_sure {
            let start = budget.steps();
            let left = HEAD_START.saturating_sub(self.game_state(sample.game).spent_on_copies);
            let allowance = if self.conjectures {
                budget.allowing(left)
            } else {
                budget.clone()
            };
            let solved = self.strictly(|solver| solver.piece_value(piece, &allowance));
            self.game_state(sample.game).spent_on_copies += budget.steps() - start;
            match if self.conjectures {
                solved.or_limit()?
            } else {
                Some(solved?)
            } {
                Some(value) => drop(value.on(&mut grounds)),
                None => {
                    budget.spend(0)?;
                    let text = "the guess that every line of play ends and meets no fault, so that pairs of copies cancel";
                    grounds.join(Grounds::conjecture(sample.game, text.into()));
                }
            }
        }
        Ok(Grounded::new(Nimber::ZERO, grounds.because(COPIES_CANCEL)))
    }

    pub(crate) fn piece_value(
        &mut self,
        piece: &Piece,
        budget: &Budget,
    ) -> Result<Grounded<Nimber>> {
        if let Piece::One(component) = piece {
            return self.component_value(component, budget);
        }
        let mut grounds = self.soundness(piece, budget)?;
        let value = match piece {
            Piece::Run(run) => self.run_value(run, budget)?,
            _ if let Some(value) = self.special(piece, budget)? => value,
            _ => self.listed_value(piece.components(), budget)?,
        };
        let value = value.on(&mut grounds);
        Ok(Grounded::new(value, grounds))
    }

    pub(super) fn component_value(
        &mut self,
        component: &Component,
        budget: &Budget,
    ) -> Result<Grounded<Nimber>> {
        let answer = self.component(component, Need::Value, budget)?;
        if !answer.has_value() {
            return Err(Error::limit("only the winner of a component is known"));
        }
        Ok(answer.map(Verdict::into_nimber))
    }

    pub(super) fn listed_value(
        &mut self,
        components: impl Iterator<Item = Component>,
        budget: &Budget,
    ) -> Result<Grounded<Nimber>> {
        let mut sum = Nimber::ZERO;
        let mut grounds = Grounds::default();
        let mut machine = Machine::new(self.program, budget);
        for component in components {
            budget.spend(4)?;
            if !machine.admits(&component)? {
                return Err(machine.outside_domain(&component));
            }
            sum ^= &self.component_value(&component, budget)?.on(&mut grounds);
        }
        Ok(Grounded::new(sum, grounds))
    }

    /// What must be taken on trust for a run to lie in its domain. It fails if play on a board can leave it.
    pub(super) fn soundness(&mut self, piece: &Piece, budget: &Budget) -> Result<Grounds> {
        let game = piece.sample().game;
        let mut machine = Machine::new(self.program, budget);
        match piece {
            Piece::Run(_) if matches!(machine.membership(piece)?, Membership::Sampled) => {
                if self.conjectures {
                    let text = "the guess that the whole range meets the `where` condition, which was tested at its ends";
                    return Ok(Grounds::conjecture(game, text.into()));
                }
                machine
                    .outsider(piece)?
                    .map_or(Ok(Grounds::default()), |outsider| {
                        Err(machine.outside_domain(&outsider))
                    })
            }
            Piece::Board(board) => self
                .keep_on_board(board, budget)
                .map(|()| Grounds::default()),
            _ => Ok(Grounds::default()),
        }
    }
}

impl SolverContext for Solver<'_> {
    fn law(&mut self, subject: &Subject, request: Request, turn: &Budget) -> Result<Finding> {
        let laws = self.laws.clone();
        self.seeking(&subject.family.games(self.program), |solver| {
            laws.seek(subject, request, solver, turn)
        })
    }

    fn computed(&mut self) -> &mut Exact {
        &mut self.exact
    }

    fn special_value(&mut self, piece: &Piece, budget: &Budget) -> Result<Option<Nimber>> {
        Ok(self.special(piece, budget)?.and_then(Grounded::proved))
    }

    fn sum_value(&mut self, position: &[Term], budget: &Budget) -> Result<Grounded<Nimber>> {
        let mut sum = Nimber::ZERO;
        let mut grounds = Grounds::default();
        for term in position {
            budget.spend(1)?;
            sum ^= &self.term_value(term, budget)?.on(&mut grounds);
        }
        Ok(Grounded::new(sum, grounds))
    }

    fn misere_search(&mut self, position: &[Term], budget: &Budget) -> Result<Answer> {
        self.misere_sum(position, budget)
    }

    fn seeks_misere_period(&self, component: &Component) -> bool {
        self.has_periodic_line(component)
    }

    fn alias(&self, component: &Component) -> Option<&Alias> {
        self.aliases.get(component)
    }
}

impl Oracle for Solver<'_> {
    fn proved_period(&mut self, line: &Run, steps: u64, budget: &Budget) -> Result<Option<Law>> {
        Ok(self
            .proved_law(line, steps, budget)?
            .and_then(Grounded::proved))
    }

    fn likely_law(&mut self, slice: &Slice, budget: &Budget) -> Result<Option<Arc<Function>>> {
        let request = Request::whole(Want::Either, &[Source::SearchWithoutProof]);
        Ok(self
            .slice_law(slice, request, budget)?
            .map(|law| law.function()))
    }

    fn exact(&mut self, position: &[Term], budget: &Budget) -> Result<Nimber> {
        self.exactly(position, Need::Value, budget)
    }

    fn line(&mut self, run: &Run, out: &mut Column, budget: &Budget) -> Result<()> {
        Solver::line(self, run, Need::Value, out, budget)
    }

    fn far(&mut self, position: &[Term], budget: &Budget) -> Result<Option<Nimber>> {
        Ok(self
            .position(position, Need::Value, budget)
            .or_limit()?
            .map(Answer::into_evidence))
    }

    fn far_winner(&mut self, position: &[Term], budget: &Budget) -> Result<Option<Nimber>> {
        Ok(self
            .position(position, Need::Winner, budget)
            .or_limit()?
            .map(Answer::into_evidence))
    }
}

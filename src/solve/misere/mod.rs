//! Solves whole positions under misère play, where the xor of the components' values does not give the winner.
//!
//! Nim, and games that play like it, go by Bouton's theorem (`nim`, `nim_like`, `piles`). For any other sum, `race` lets two
//! ways take turns: the images of its components, and a search of the whole sum. The other files answer the remaining
//! questions from the images: counts (`census`), genus and equality (`forms`), quotients (`mapping`) and laws (`periods`).

mod census;
mod forms;
mod mapping;
mod nim;
mod nim_like;
mod periods;
mod piles;
mod race;
#[cfg(test)]
mod tests;

use super::grounds::{Answer, Grounds, Reason};
use super::method::Need;
use super::methods::searched;
use super::misere_state::Side;
use super::moves::Solved;
use super::solver::Solver;
use super::step::Step;
use crate::base::{Budget, Error, Int, Result};
use crate::engine::{Misere, Search};
use crate::exact::Pieces;
use crate::ir::{Component, Piece, Term};
use crate::law::Verdict;
use crate::misere::{Algebra, Image};
pub(crate) use census::Census;
pub(crate) use forms::Witness;
pub(crate) use mapping::Mapping;
use nim::NimHeaps;

const BY_SEARCH: Reason = Reason::Theorem("a search of the whole sum");

fn by_image(algebra: &Algebra, image: &Image) -> Answer {
    let reason = match algebra {
        Algebra::Tame => "the genus, since all that play can reach is tame",
        Algebra::Quotient(_) => "a certified misère quotient",
    };
    Answer::by(
        Verdict::Winner(!algebra.is_lost(image)),
        Reason::Theorem(reason),
    )
}

impl Solver<'_> {
    pub(super) fn misere_position(&mut self, position: &[Term], budget: &Budget) -> Result<Answer> {
        if let Some(unpacked) = self.unpacked(position, budget)? {
            return self.misere_position(&unpacked.position, budget);
        }
        let position = &self.program.with_runs(position.to_vec());
        if let Some(NimHeaps { ones, larger, xor }) = self.nim_heaps(position) {
            let first_wins = if larger.is_zero() {
                !ones.is_odd()
            } else {
                !xor.is_zero()
            };
            return Ok(Answer::by(
                Verdict::Winner(first_wins),
                Reason::Theorem("Bouton's theorem for misère Nim"),
            ));
        }
        if let Some(heaps) = self.nim_like_heaps(position, budget)? {
            return Ok(heaps.map(|heaps| Verdict::Winner(!Algebra::Tame.is_lost(&heaps.image()))));
        }
        if let Some(theory) = &self.misere_state.theory
            && let Some(image) = theory.image(position, budget)?
        {
            return Ok(by_image(theory.algebra(), &image));
        }
        match &position[..] {
            [
                Term {
                    copies: Int::Small(1),
                    piece: Piece::One(component),
                },
            ] => self.component(component, Need::Winner, budget),
            _ => self.misere_sum(position, budget),
        }
    }

    /// The winner by exact work.
    pub(super) fn misere_sum(&mut self, position: &[Term], budget: &Budget) -> Result<Answer> {
        self.race_sides(position, budget, |solver, side, turn| match side {
            Side::Images => {
                let theory = solver.theory();
                theory
                    .compute_image(position, turn)
                    .map(|image| by_image(theory.algebra(), &image))
            }
            Side::Direct => solver.search_whole(position, turn),
        })
    }

    fn search_whole(&mut self, position: &[Term], budget: &Budget) -> Result<Answer> {
        for Term { copies, piece } in position {
            let components = if let Piece::Run(run) = piece {
                copies * &run.count
            } else {
                copies.clone()
            };
            budget.spend(components.saturate())?;
        }
        let theory = self.theory();
        if let Some(listed) = theory.listed_if_quick(position, budget)? {
            let mut sum = Vec::new();
            for (heap, copies) in listed {
                let copies = copies.saturate().try_into();
                sum.push((
                    heap,
                    copies
                        .map_err(|_| Error::limit("the sum has too many components to search"))?,
                ));
            }
            let is_lost =
                theory
                    .reduced
                    .is_lost(&theory.index.heaps, &mut theory.forms, &sum, budget)?;
            return Ok(Answer::by(Verdict::Winner(!is_lost), BY_SEARCH));
        }
        let pieces = Pieces {
            program: self.program,
            budget,
        };
        let whole = Misere(&pieces).whole(Vec::new(), &pieces.spread(position)?)?;
        let is_lost = self
            .misere_state
            .search
            .get_or_insert_with(Search::new)
            .equals(&Misere(&pieces), &[whole], 0, budget)?;
        let mut grounds = Grounds::default().because(BY_SEARCH);
        for term in position {
            grounds.join(searched(self.program, term.piece.sample(), BY_SEARCH));
        }
        Ok(Answer::new(Verdict::Winner(!is_lost), grounds))
    }

    /// A move from a won position, if a theorem or the position's image gives one.
    pub(super) fn step_by_theory(
        &mut self,
        position: &[Term],
        grounds: &mut Grounds,
        budget: &Budget,
    ) -> Result<Option<Step>> {
        if !self.misere {
            return Ok(None);
        }
        if let Some(unpacked) = self.unpacked(position, budget)? {
            let solved = Solved {
                position: &unpacked.position,
                verdict: &Verdict::Winner(true),
            };
            let step = self.winning_step(solved, grounds, budget)?;
            return step
                .map(|step| unpacked.packed(step, position, budget))
                .transpose();
        }
        if let Some(heaps) = self.nim_like_heaps(position, budget)? {
            return self.nim_like_step(&heaps.on(grounds), grounds, budget);
        }
        match &self.misere_state.theory {
            Some(theory) if theory.image(position, budget)?.is_some() => {
                theory.winning_step(position, budget)
            }
            _ => Ok(None),
        }
    }

    /// Whether work has begun on a component's line, and could prove a period.
    pub(super) fn has_periodic_line(&self, component: &Component) -> bool {
        let Some(theory) = &self.misere_state.theory else {
            return false;
        };
        let located = theory.index.locate(&Piece::One(component.clone()));
        located.is_some_and(|(line, _)| theory.index.lines[line].code.laps().is_some())
    }
}

//! Chooses the theory for a position, and lets its two ways of answering take turns.
//!
//! Images answer a sum of any size, but the quotient may be infinite. A direct search always ends, but only small sums are
//! within its reach. Neither is known to be better beforehand, so each gets a turn, and the turns double.

use rustc_hash::FxHashSet;

use crate::base::{Budget, Int, Result};
use crate::games::code_of;
use crate::games::octal::Code;
use crate::ir::{GameId, Piece, Term};
use crate::misere::Valuation;
use crate::solve::images::{Line, Theory, last_heap};
use crate::solve::methods::LEAST_RECOGNISED_HEAP;
use crate::solve::misere_state::Side;
use crate::solve::solver::Solver;
use crate::solve::turns::FIRST_TURN;

/// A heap of a code beyond this is left to its images, since no search or form could reach it.
const FAR_HEAP: i64 = 1 << 16;
/// A single component with no code seldom needs images, so their turns are this many times shorter than the search's.
const LONE_SHARE: u64 = 4;

impl<'p> Solver<'p> {
    /// The only argument that a game's moves change, if there is one.
    pub(super) fn heap_slot(&mut self, game: GameId) -> Option<usize> {
        let only_moving = || {
            <[usize; 1]>::try_from(self.program.moving(game))
                .ok()
                .map(|[slot]| slot)
        };
        *self
            .misere_state
            .slots
            .entry(game)
            .or_insert_with(only_moving)
    }

    /// The line of a piece, if it has a code. A user's rules are examined only for a heap of `least` or more.
    pub(super) fn coded_line(
        &mut self,
        piece: &Piece,
        least: i64,
        budget: &Budget,
    ) -> Result<Option<Line>> {
        let game = piece.sample().game;
        let Some(slot) = self.heap_slot(game) else {
            return Ok(None);
        };
        let Self {
            program,
            misere_state,
            ..
        } = self;
        let Some(last) = last_heap(piece, slot) else {
            return Ok(None);
        };
        let start = piece.sample().with(slot, 0);
        if !misere_state.codes.contains_key(&start)
            && (last >= least || !program.is_user_game(game))
        {
            budget.grow_map(&misere_state.codes)?;
            misere_state.codes.insert(
                start.clone(),
                code_of(program, piece.sample(), slot, &budget.apart(u64::MAX))?,
            );
        }
        Ok(misere_state
            .codes
            .get(&start)
            .cloned()
            .flatten()
            .map(|code| Line { start, slot, code }))
    }

    /// Whether two positions are one heap each, of the same size and with the same code.
    pub(crate) fn are_one_heap(&mut self, pair: [&[Term]; 2], budget: &Budget) -> Result<bool> {
        let mut coded = |position: &[Term]| -> Result<Option<(Code, Option<Int>)>> {
            let [
                Term {
                    copies: Int::Small(1),
                    piece: piece @ Piece::One(_),
                },
            ] = position
            else {
                return Ok(None);
            };
            Ok(self
                .coded_line(piece, 0, budget)?
                .map(|line| (line.code, last_heap(piece, line.slot))))
        };
        let left = coded(pair[0])?;
        Ok(left.is_some() && left == coded(pair[1])?)
    }

    /// The present theory, if it has each of the position's lines or has explored those components. Otherwise a new one.
    pub(super) fn theory_for(
        &mut self,
        position: &[Term],
        budget: &Budget,
    ) -> Result<&mut Theory<'p>> {
        let mut lines = Vec::new();
        let mut starts = FxHashSet::default();
        let mut fits = self.misere_state.theory.is_some();
        for Term { piece, .. } in position {
            budget.spend(4)?;
            let Some(line) = self.coded_line(piece, LEAST_RECOGNISED_HEAP, budget)? else {
                continue;
            };
            fits &= self
                .misere_state
                .theory
                .as_ref()
                .is_some_and(|Theory { index, .. }| {
                    index.locate(piece).is_some() || index.has_explored(piece)
                });
            if starts.insert(line.start.clone()) {
                budget.grow(&mut lines, 1)?;
                lines.push(line);
            }
        }
        if !fits {
            self.misere_state.theory = None;
            self.misere_state.is_stuck = false;
            self.misere_state.first_side = None;
        }
        let Self {
            program,
            nims,
            misere_state,
            ..
        } = self;
        Ok(misere_state
            .theory
            .get_or_insert_with(|| Theory::new(program, nims.clone(), lines, Valuation::default())))
    }

    /// The theory that [`Self::theory_for`] chose.
    pub(super) fn theory(&mut self) -> &mut Theory<'p> {
        let Self {
            program,
            nims,
            misere_state,
            ..
        } = self;
        misere_state.theory.get_or_insert_with(|| {
            Theory::new(program, nims.clone(), Vec::new(), Valuation::default())
        })
    }

    /// The answer of the side that finishes first, in turns that double.
    pub(super) fn race_sides<T>(
        &mut self,
        position: &[Term],
        budget: &Budget,
        mut work: impl FnMut(&mut Self, Side, &Budget) -> Result<T>,
    ) -> Result<T> {
        let index = &self.theory_for(position, budget)?.index;
        let heap = |term: &Term| index.locate(&term.piece).map(|(_, size)| size);
        let is_far = position.iter().filter_map(heap).any(|heap| heap > FAR_HEAP);
        let is_lone = match position {
            [only] => {
                only.copies == 1 && !matches!(only.piece, Piece::Run(_)) && heap(only).is_none()
            }
            _ => false,
        };
        let mut sides = match self.misere_state.first_side.unwrap_or(if is_lone {
            Side::Direct
        } else {
            Side::Images
        }) {
            _ if is_far => vec![Side::Images],
            _ if self.misere_state.is_stuck => vec![Side::Direct],
            Side::Images => vec![Side::Images, Side::Direct],
            Side::Direct => vec![Side::Direct, Side::Images],
        };
        let mut steps = FIRST_TURN;
        loop {
            for side in sides.clone() {
                let allowance = match side {
                    _ if sides.len() == 1 => u64::MAX,
                    Side::Images if is_lone => steps / LONE_SHARE,
                    _ => steps,
                };
                match budget.attempt(allowance, |turn| work(self, side, turn)) {
                    Ok(Some(answer)) => {
                        self.misere_state.first_side = Some(side);
                        return Ok(answer);
                    }
                    Ok(None) => {}
                    Err(error) if sides.len() > 1 && error.is_obstacle() => {
                        sides.retain(|&other| other != side);
                        self.give_up(side, error.is_exhaustion());
                    }
                    Err(error) => return Err(error),
                }
            }
            steps = steps.saturating_mul(2);
        }
    }

    /// Notes that a side has met a limit, and frees what it can for the other.
    fn give_up(&mut self, side: Side, lacks_memory: bool) {
        match side {
            Side::Direct => self.misere_state.search = None,
            Side::Images if lacks_memory => self.misere_state.theory = None,
            Side::Images => {}
        }
        self.misere_state.is_stuck |= side == Side::Images;
    }
}

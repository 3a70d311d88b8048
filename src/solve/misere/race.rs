//! Lets the work on images take turns with a way that needs no finite quotient.

use rustc_hash::FxHashMap;

use super::atlas::{Line, last_heap};
use super::nim_like::NimLike;
use super::piles::Piles;
use super::theory::Theory;
use crate::base::{Budget, ErrorKind, Int, Result};
use crate::engine::Search;
use crate::games::code_of;
use crate::games::octal::Code;
use crate::ir::{Component, GameId, Piece, Term};
use crate::misere::Valuation;
use crate::solve::methods::LEAST_RECOGNISED_HEAP;
use crate::solve::solver::Solver;
use crate::solve::step::parts;
use crate::solve::turns::FIRST_TURN;

/// A heap of a code beyond this is left to its images, since no search or form could reach it.
const FAR_HEAP: i64 = 1 << 16;
/// A lone component with no code seldom needs any theory, which gets one turn in so many of the search's.
const LONE_SHARE: u64 = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Images,
    /// A search of the whole sum, or canonical forms.
    Direct,
}

/// What the solver keeps between questions under misère play.
#[derive(Default)]
pub(in crate::solve) struct Study<'p> {
    /// It starts afresh when a position has a line that it lacks, since more heaps make a larger quotient.
    pub(super) theory: Option<Theory<'p>>,
    /// Whether its images have met a limit of size or memory.
    is_stuck: bool,
    /// The side that answered last, which goes first.
    favourite: Option<Side>,
    pub(super) nim_like: NimLike,
    pub(super) piles: FxHashMap<GameId, Option<Piles>>,
    pub(super) search: Option<Search<Vec<Piece>>>,
    /// For each game the argument that is its heap, and for each line's member with heap 0 its code, if there are such.
    slots: FxHashMap<GameId, Option<usize>>,
    codes: FxHashMap<Component, Option<Code>>,
}

impl<'p> Solver<'p> {
    /// The only argument that a game's moves change, if there is one.
    pub(super) fn heap_slot(&mut self, game: GameId) -> Option<usize> {
        let only_moving = || <[usize; 1]>::try_from(self.program.moving(game)).ok().map(|[slot]| slot);
        *self.study.slots.entry(game).or_insert_with(only_moving)
    }

    /// The line of a piece, if it has a code. A user's rules are examined only for a heap of `least` or more.
    pub(super) fn coded_line(&mut self, piece: &Piece, least: i64, budget: &Budget) -> Result<Option<Line>> {
        let game = piece.sample().game;
        let Some(slot) = self.heap_slot(game) else { return Ok(None) };
        let Self { program, study, .. } = self;
        let Some(last) = last_heap(piece, slot) else { return Ok(None) };
        let start = piece.sample().with(slot, 0);
        if !study.codes.contains_key(&start) && (last >= least || !program.is_user_game(game)) {
            budget.grow_map(&study.codes)?;
            study.codes.insert(start.clone(), code_of(program, piece.sample(), slot, &budget.apart(u64::MAX))?);
        }
        Ok(study.codes.get(&start).cloned().flatten().map(|code| Line { start, slot, code }))
    }

    /// Whether two positions are one heap each, of the same size and with the same code.
    pub(crate) fn are_one_heap(&mut self, pair: [&[Term]; 2], budget: &Budget) -> Result<bool> {
        let mut coded = |position: &[Term]| -> Result<Option<(Code, Option<Int>)>> {
            let [Term { copies: Int::Small(1), piece: piece @ Piece::One(_) }] = position else { return Ok(None) };
            Ok(self.coded_line(piece, 0, budget)?.map(|line| (line.code, last_heap(piece, line.slot))))
        };
        let left = coded(pair[0])?;
        Ok(left.is_some() && left == coded(pair[1])?)
    }

    /// A theory that has the lines of the position, or its components already.
    pub(super) fn theory_for(&mut self, position: &[Term], budget: &Budget) -> Result<&mut Theory<'p>> {
        let mut lines = Vec::new();
        let mut starts = FxHashMap::default();
        let mut fits = self.study.theory.is_some();
        for Term { piece, .. } in position {
            budget.spend(4)?;
            let Some(line) = self.coded_line(piece, LEAST_RECOGNISED_HEAP, budget)? else { continue };
            fits &= self.study.theory.as_ref().is_some_and(|Theory { atlas, .. }| {
                atlas.line_of(piece).is_some() || parts(piece).all(|part| atlas.explored(&part).is_some())
            });
            if starts.insert(line.start.clone(), ()).is_none() {
                budget.grow(&mut lines, 1)?;
                lines.push(line);
            }
        }
        if !fits {
            self.study.theory = None;
            self.study.is_stuck = false;
            self.study.favourite = None;
        }
        let Self { program, nims, study, .. } = self;
        Ok(study.theory.get_or_insert_with(|| Theory::new(program, nims.clone(), lines, Valuation::default())))
    }

    /// The theory that [`Self::theory_for`] chose.
    pub(super) fn theory(&mut self) -> &mut Theory<'p> {
        let Self { program, nims, study, .. } = self;
        study.theory.get_or_insert_with(|| Theory::new(program, nims.clone(), Vec::new(), Valuation::default()))
    }

    /// The answer of the side that finishes first, in turns that double.
    pub(super) fn race_sides<T>(
        &mut self,
        position: &[Term],
        budget: &Budget,
        mut work: impl FnMut(&mut Self, Side, &Budget) -> Result<T>,
    ) -> Result<T> {
        let atlas = &self.theory_for(position, budget)?.atlas;
        let heap = |term: &Term| last_heap(&term.piece, atlas.lines[atlas.line_of(&term.piece)?].slot);
        let is_far = position.iter().filter_map(heap).any(|heap| heap > FAR_HEAP);
        let is_lone = matches!(position, [only] if only.copies == 1 && !matches!(only.piece, Piece::Run(_)) && heap(only).is_none());
        let mut sides = match self.study.favourite.unwrap_or(if is_lone { Side::Direct } else { Side::Images }) {
            _ if is_far => vec![Side::Images],
            _ if self.study.is_stuck => vec![Side::Direct],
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
                        self.study.favourite = Some(side);
                        return Ok(answer);
                    }
                    Ok(None) => {}
                    Err(error)
                        if sides.len() > 1
                            && error.kind() == ErrorKind::Limit
                            && !error.ends_request()
                            && !error.is_spent() =>
                    {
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
            Side::Direct => self.study.search = None,
            Side::Images if lacks_memory => self.study.theory = None,
            Side::Images => {}
        }
        self.study.is_stuck |= side == Side::Images;
    }
}

//! Turns the rules into a finite list of moves, each with what it needs of the cells and what it writes to them.
//!
//! The rules are run once with every cell left open. Where they ask about a cell, both answers are followed. So the list
//! is right for every state of the board, and no state leads to a fault.

use rustc_hash::FxHashSet;

use super::board::{Board, Lists, Write};
use super::evaluator::Evaluator;
use super::path::Path;
use super::term::{Evaluated, Literal, Stuck, Term};
use crate::base::{Budget, Int, stack};
use crate::ir::{Binary, Component, GameId, Node, Op, Program, Written};

/// The widest masks have a bit for each of this many moves.
pub(super) const MOST_MOVES: usize = 1 << 12;
/// A move may ask about each cell, and this many questions more. One that asks on mostly has a path for every state of
/// the board, and reading it would take far longer than playing by it.
const SPARE_QUESTIONS: usize = 1 << 8;
/// A few dozen questions for each of the most moves.
const MOST_QUESTIONS: usize = 1 << 18;
/// A board that still gains cells or states after this many runs of the rules is taken to grow for ever.
const MOST_RUNS: usize = 4;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Effect {
    Writes(Vec<Write>),
    EndsPlay,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct GroundMove {
    pub needs: Vec<Literal>,
    pub effect: Effect,
}

pub(super) struct Ground {
    pub board: Board,
    /// Each names a cell at most once among its needs.
    pub moves: Vec<GroundMove>,
    /// Whether the rules can tell two orders of a set's elements apart.
    pub keeps_order: bool,
}

struct Grounder<'a> {
    game: GameId,
    written: &'a Written,
    board: &'a mut Board,
    evaluator: Evaluator<'a>,
    questions: usize,
    /// Those of the present pass of the innermost loop.
    questions_in_pass: usize,
}

impl Ground {
    pub(super) fn new(
        program: &Program,
        opening: &Component,
        lists: Lists,
        has_masks: bool,
        budget: &Budget,
    ) -> Evaluated<Self> {
        let game = opening.game;
        let written = program.game(game).written().ok_or(Stuck::Opaque)?;
        let mut board = Board::new(&opening.args, &program.moving(game), lists, has_masks)?;
        board.take_growth();
        for _ in 0..MOST_RUNS {
            let args = board.terms();
            let mut grounder = Grounder {
                game,
                written,
                evaluator: Evaluator::new(program, Path::new(board.counts(), budget)),
                board: &mut board,
                questions: 0,
                questions_in_pass: 0,
            };
            grounder.evaluator.start(args, written.slots);
            let mut moves = Vec::new();
            for form in &written.moves {
                grounder.questions_in_pass = 0;
                moves.extend(grounder.moves(&form.clauses, &form.option)?);
            }
            let path = grounder.evaluator.path;
            let keeps_order = path.has_seen_order;
            if keeps_order && path.has_moved_items {
                break;
            }
            if !board.take_growth() {
                return Ok(Self {
                    board,
                    moves: tidied(moves),
                    keeps_order,
                });
            }
        }
        Err(Stuck::Opaque)
    }
}

/// The moves without repeats, each with one literal for a cell.
fn tidied(mut moves: Vec<GroundMove>) -> Vec<GroundMove> {
    for GroundMove { needs, .. } in &mut moves {
        needs.sort_unstable();
        needs.dedup_by(|later, earlier| {
            if later.cell == earlier.cell {
                earlier.states &= later.states;
            }
            later.cell == earlier.cell
        });
    }
    let mut seen = FxHashSet::default();
    moves.retain(|ground| seen.insert(ground.clone()));
    moves
}

impl Grounder<'_> {
    /// The moves of some clauses, with what they need beyond the path so far.
    fn moves(&mut self, clauses: &[Node], option: &Node) -> Evaluated<Vec<GroundMove>> {
        let moves = match stack::for_body(|| self.first_clause(clauses, option)) {
            Err(Stuck::Needs(literal)) => self.both_ways(literal, clauses, option)?,
            settled => settled?,
        };
        if moves.len() > MOST_MOVES {
            return Err(Stuck::Opaque);
        }
        Ok(moves)
    }

    /// A move that is there under both answers does not need the literal.
    fn both_ways(
        &mut self,
        literal: Literal,
        clauses: &[Node],
        option: &Node,
    ) -> Evaluated<Vec<GroundMove>> {
        self.questions += 1;
        self.questions_in_pass += 1;
        let cells = self.evaluator.path.allowed.len();
        if self.questions > MOST_QUESTIONS || self.questions_in_pass > cells + SPARE_QUESTIONS {
            return Err(Stuck::Opaque);
        }
        let opposite = Literal {
            states: !literal.states,
            ..literal
        };
        let mut ifs = self.assuming(&[literal], clauses, option)?;
        let mut elses = self.assuming(&[opposite], clauses, option)?;
        let in_ifs: FxHashSet<&GroundMove> = ifs.iter().collect();
        let in_both: FxHashSet<GroundMove> = elses
            .extract_if(.., |ground| in_ifs.contains(ground))
            .collect();
        self.evaluator
            .path
            .budget
            .spend(4 * (ifs.len() + elses.len()) as u64)?;
        for ground in ifs.iter_mut().filter(|ground| !in_both.contains(ground)) {
            ground.needs.push(literal);
        }
        for ground in &mut elses {
            ground.needs.push(opposite);
        }
        ifs.append(&mut elses);
        Ok(ifs)
    }

    fn assuming(
        &mut self,
        guard: &[Literal],
        clauses: &[Node],
        option: &Node,
    ) -> Evaluated<Vec<GroundMove>> {
        let allowed = &mut self.evaluator.path.allowed;
        let before: Vec<_> = guard.iter().map(|literal| allowed[literal.cell]).collect();
        guard
            .iter()
            .for_each(|literal| allowed[literal.cell] &= literal.states);
        let moves = if guard.iter().any(|literal| allowed[literal.cell] == 0) {
            Ok(Vec::new())
        } else {
            stack::for_body(|| self.moves(clauses, option))
        };
        for (literal, states) in guard.iter().zip(before) {
            self.evaluator.path.allowed[literal.cell] = states;
        }
        moves
    }

    fn first_clause(&mut self, clauses: &[Node], option: &Node) -> Evaluated<Vec<GroundMove>> {
        let Some((clause, rest)) = clauses.split_first() else {
            let effect = self.effect(option)?;
            let needs = Vec::new();
            return Ok(effect
                .map(|effect| GroundMove { needs, effect })
                .into_iter()
                .collect());
        };
        let source = self.evaluator.term(&clause.args[0])?;
        match &clause.op {
            Op::For(pattern) => {
                let mut moves = Vec::new();
                let outer_questions = self.questions_in_pass;
                for item in &self.evaluator.path.sequence(&source)?.items {
                    self.questions_in_pass = 0;
                    self.evaluator.bind(pattern, item.term.clone())?;
                    for mut ground in self.assuming(&item.guard, rest, option)? {
                        // A literal that the path already has is kept, so that the move is the same on every path.
                        ground.needs.extend(&item.guard);
                        moves.push(ground);
                    }
                }
                self.questions_in_pass = outer_questions;
                Ok(moves)
            }
            Op::Let(pattern) => {
                self.evaluator.bind(pattern, source)?;
                self.moves(rest, option)
            }
            _ if self.evaluator.path.is_true(&source)? => self.moves(rest, option),
            _ => Ok(Vec::new()),
        }
    }

    /// What moving to the option does, or `None` if it lies outside the domain.
    fn effect(&mut self, option: &Node) -> Evaluated<Option<Effect>> {
        let Some(args) = self.evaluator.arguments(option, self.game)? else {
            return Ok(Some(Effect::EndsPlay));
        };
        let path = &mut self.evaluator.path;
        for arg in &args {
            let is_number = match arg {
                Term::Known(value) => value.as_int().is_some(),
                Term::Reading(reading) => reading.values[0].as_int().is_some(),
                Term::Place(_) | Term::Total(..) => true,
                Term::Sequence(_) | Term::Bits(_) => false,
            };
            if is_number && path.compare(Binary::Less, arg, &Int::ZERO)? {
                return Ok(None);
            }
        }
        if let Some(domain) = &self.written.domain
            && !self
                .evaluator
                .framed(args.clone(), self.written.slots, |evaluator| {
                    evaluator.test(domain)
                })?
        {
            return Ok(None);
        }
        Ok(Some(Effect::Writes(
            self.board.writes(&args, &mut self.evaluator.path)?,
        )))
    }
}

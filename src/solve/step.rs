//! Moves in whole positions.

use std::sync::Arc;

use crate::base::{Budget, Int, Walk};
use crate::ir::{Board, Component, Machine, Piece, Position, Program, Term};

/// One move in a position.
#[derive(Clone)]
pub(crate) struct Step {
    /// The index of the term moved in.
    pub term: usize,
    /// That term's piece, or one member if it is a run.
    pub from: Piece,
    pub to: Position,
    /// On a coin board, the coins turned over.
    pub cells: Option<Vec<[usize; 2]>>,
}

impl Step {
    pub(crate) fn new(term: usize, from: Component, to: Position) -> Self {
        Self {
            term,
            from: Piece::One(from),
            to,
            cells: None,
        }
    }

    pub(crate) fn turning(term: usize, board: &Arc<Board>, cells: Vec<[usize; 2]>) -> Self {
        let to = vec![Piece::Board(Arc::new(board.turned(&cells))).into()];
        Self {
            term,
            from: Piece::Board(board.clone()),
            to,
            cells: Some(cells),
        }
    }

    /// The whole position after the move.
    pub(crate) fn after(&self, position: &[Term]) -> Position {
        let Term { copies, piece } = &position[self.term];
        let mut after = position[..self.term].to_vec();
        after.extend((*copies > 1).then(|| Term {
            copies: copies - 1,
            piece: piece.clone(),
        }));
        if let (Piece::Run(run), Piece::One(member)) = (piece, &self.from)
            && let Some(heap) = member.args[run.slot].as_int()
        {
            let index = (heap - &run.first) / &run.step;
            after.extend(run.part(&Int::ZERO, &index).into_piece().map(Term::from));
            after.extend_from_slice(&self.to);
            after.extend(
                run.part(&(index + 1), &run.count)
                    .into_piece()
                    .map(Term::from),
            );
        } else {
            after.extend_from_slice(&self.to);
        }
        after.extend_from_slice(&position[self.term + 1..]);
        after
    }
}

/// The members of a run, or else the piece itself.
pub(super) fn parts(piece: &Piece) -> impl Iterator<Item = Piece> {
    let run = if let Piece::Run(run) = piece {
        Some(run)
    } else {
        None
    };
    let members = run
        .into_iter()
        .flat_map(|run| run.members().map(Piece::One));
    members.chain(run.is_none().then(|| piece.clone()))
}

/// Shows every legal move of the term at `index`, whether or not it wins.
pub(crate) fn steps(
    program: &Program,
    index: usize,
    piece: &Piece,
    budget: &Budget,
    visit: &mut dyn FnMut(Step) -> Walk,
) -> Walk {
    let mut machine = Machine::new(program, budget);
    match piece {
        Piece::Board(board) => machine.turns(board, &mut |cells| {
            visit(Step::turning(index, board, cells.to_vec()))
        }),
        _ => piece.components().try_for_each(|from| {
            budget.spend(1)?;
            machine.options(&from, &mut |option| {
                visit(Step::new(index, from.clone(), option.to_vec()))
            })
        }),
    }
}

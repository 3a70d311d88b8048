//! Makes sure that play on a coin board stays on it, since only then is the board the sum of its coins.

use std::collections::BTreeSet;

use super::board_shape::BoardShape;
use super::solver::Solver;
use crate::base::{Budget, OrLimit, Result, Walked, effort};
use crate::games::catalogue;
use crate::ir::{Board, Machine, Program, Sampler};

/// About how many of a coin's moves are tried before all are.
const MOVES_SAMPLED: u64 = 64;

impl Solver<'_> {
    /// Fails if a move from a live coin, or from a coin that play can turn, reaches off the board.
    pub(super) fn keep_on_board(&mut self, board: &Board, budget: &Budget) -> Result<()> {
        let program = self.program;
        let game = board.template.game;
        let is_whole_game = board.axes.len() == board.template.args.len()
            || program.moving(game)[..] == board.axes[..];
        if is_whole_game
            && catalogue::native(program, game).is_some_and(|native| native.stays_on_board())
        {
            return Ok(());
        }
        let axes = board
            .axes
            .iter()
            .copied()
            .rev()
            .zip([board.coins.columns, board.coins.rows])
            .collect();
        let shape = BoardShape {
            template: board.template.clone(),
            axes,
        };
        let is_closed = match self.closed_boards.get(&shape) {
            Some(&is_closed) => is_closed,
            None => {
                let is_closed = shape
                    .is_closed(program, &budget.apart(effort::READING))
                    .or_limit()?
                    == Some(true);
                self.closed_boards.insert(shape, is_closed);
                is_closed
            }
        };
        if is_closed {
            Ok(())
        } else {
            try_every_move(program, board, budget)
        }
    }
}

fn try_every_move(program: &Program, board: &Board, budget: &Budget) -> Result<()> {
    let checker = Machine::new(program, budget);
    let mut machine = Machine::new(program, budget);
    // A move that leaves the board mostly lies at the end of a loop, where a sample finds it long before a full list.
    for anchor in board.coins.live().take(1).chain(board.coins.live().last()) {
        Sampler::new(MOVES_SAMPLED, &[])
            .options(&mut machine, &board.component(anchor), &mut |option| {
                checker.turned(board, anchor, option)?;
                Ok(())
            })
            .finished()?;
    }
    let mut reached = board.coins.clone();
    let mut pending = BTreeSet::new();
    let mut live = board.coins.live();
    while let Some(anchor) = pending.pop_first().or_else(|| live.next()) {
        budget.spend(1)?;
        machine
            .options(&board.component(anchor), &mut |option| {
                for cell in checker.turned(board, anchor, option)? {
                    if !reached.is_live(cell) {
                        reached.turn(cell);
                        pending.insert(cell);
                    }
                }
                Ok(())
            })
            .finished()?;
    }
    Ok(())
}

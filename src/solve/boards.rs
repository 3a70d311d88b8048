//! Makes sure that play on a coin board stays on it, since only then is the board the sum of its coins.

use std::collections::BTreeSet;

use super::solver::Solver;
use crate::analysis::reasoning::{Descend, Frame, Reasoner};
use crate::base::{Budget, MILLION, OrLimit, Result, Walked, stop_if};
use crate::games::catalogue;
use crate::ir::{Binary, Board, Component, Machine, Node, Op, Program, Sampler, Type, Unary};

/// The effort for showing from the rules that no move leaves a board.
const REASONING_STEPS: u64 = 2 * MILLION;
/// About how many of a coin's moves are tried before all are.
const MOVES_SAMPLED: u64 = 64;

/// A game on a rectangle, whichever coins are live.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct BoardShape {
    template: Component,
    /// For each coordinate, the argument that holds it and its last value.
    axes: Vec<(usize, usize)>,
}

impl Solver<'_> {
    /// Fails if a move from a live coin, or from a coin that play can turn, reaches off the board.
    pub(super) fn keep_on_board(&mut self, board: &Board, budget: &Budget) -> Result<()> {
        let program = self.program;
        let game = board.template.game;
        let is_whole_game = board.axes.len() == board.template.args.len() || program.moving(game)[..] == board.axes[..];
        if is_whole_game && catalogue::native(program, game).is_some_and(|native| native.stays_on_board()) {
            return Ok(());
        }
        let axes = board.axes.iter().copied().rev().zip([board.coins.columns, board.coins.rows]).collect();
        let shape = BoardShape { template: board.template.clone(), axes };
        let is_closed = match self.closed_boards.get(&shape) {
            Some(&is_closed) => is_closed,
            None => {
                let is_closed = shape.is_closed(program, &budget.apart(REASONING_STEPS)).or_limit()? == Some(true);
                self.closed_boards.insert(shape, is_closed);
                is_closed
            }
        };
        if is_closed { Ok(()) } else { try_every_move(program, board, budget) }
    }
}

impl BoardShape {
    /// Whether the rules show that no move from any coin of the board reaches off it. `false` says nothing.
    fn is_closed(&self, program: &Program, budget: &Budget) -> Result<bool> {
        let game = self.template.game;
        let mut reasoner = Reasoner::new(program, budget);
        let mut coin: Vec<Node> = self.template.args.iter().cloned().map(Node::constant).collect();
        for &(axis, _) in &self.axes {
            coin[axis] = reasoner.symbol(Type::Int);
        }
        reasoner.assume(self.holds(&coin));
        let walk = reasoner.walk_rules(game, &coin, &mut |reasoner, node, frame| {
            let may_leave = match node.op {
                Op::Game(callee) if callee == game => self.may_leave(node, reasoner, frame)?,
                Op::Game(_) | Op::Board { .. } | Op::Included(_) => true,
                _ => false,
            };
            stop_if(may_leave).map(|()| Descend::Into)
        });
        Ok(!walk.stopped()? && program.game(game).written().is_some())
    }

    /// Whether a call of the board's game may lie in the domain, as part of a move must, and yet off the board.
    fn may_leave(&self, call: &Node, reasoner: &mut Reasoner, frame: &Frame) -> Result<bool> {
        let args = call.args.iter().map(|arg| reasoner.term(arg, frame)).collect::<Result<Vec<_>>>()?;
        let mut conditions = reasoner.admission(self.template.game, &args)?;
        conditions.push(self.holds(&args).under(Unary::Not));
        Ok(!reasoner.rules_out(&conditions)?)
    }

    /// The condition that a component with these arguments is one of the board's coins.
    fn holds(&self, args: &[Node]) -> Node {
        let fits = |(slot, arg): (usize, &Node)| match self.axes.iter().find(|(axis, _)| *axis == slot) {
            Some(&(_, last)) => {
                let places = Node::binary(Binary::Through, 1.into(), Node::constant(last));
                Node::binary(Binary::In, arg.clone(), places)
            }
            None => Node::binary(Binary::Equal, arg.clone(), Node::constant(self.template.args[slot].clone())),
        };
        Node::built(Op::Binary(Binary::And), args.iter().enumerate().map(fits).collect())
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

//! Shows from the rules alone that no move leaves a coin board of some shape.

use crate::analysis::reasoning::{Descend, Frame, Reasoner};
use crate::base::{Budget, Result, Walked, stop_if};
use crate::ir::{Binary, Component, Node, Op, Program, Type, Unary};

/// A game on a rectangle, whichever coins are live.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct BoardShape {
    pub template: Component,
    /// For each coordinate, the argument that holds it and its last value.
    pub axes: Vec<(usize, usize)>,
}

impl BoardShape {
    /// Whether the rules show that no move from any coin of the board reaches off it. `false` says nothing.
    pub(super) fn is_closed(&self, program: &Program, budget: &Budget) -> Result<bool> {
        let game = self.template.game;
        let mut reasoner = Reasoner::new(program, budget);
        let mut coin: Vec<Node> = self
            .template
            .args
            .iter()
            .cloned()
            .map(Node::constant)
            .collect();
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
        let args = call
            .args
            .iter()
            .map(|arg| reasoner.term(arg, frame))
            .collect::<Result<Vec<_>>>()?;
        let mut conditions = reasoner.admission(self.template.game, &args)?;
        conditions.push(self.holds(&args).under(Unary::Not));
        Ok(!reasoner.rules_out(&conditions)?)
    }

    /// The condition that a component with these arguments is one of the board's coins.
    fn holds(&self, args: &[Node]) -> Node {
        let fits =
            |(slot, arg): (usize, &Node)| match self.axes.iter().find(|(axis, _)| *axis == slot) {
                Some(&(_, last)) => {
                    let places = Node::binary(Binary::Through, 1.into(), Node::constant(last));
                    Node::binary(Binary::In, arg.clone(), places)
                }
                None => Node::binary(
                    Binary::Equal,
                    arg.clone(),
                    Node::constant(self.template.args[slot].clone()),
                ),
            };
        Node::built(
            Op::Binary(Binary::And),
            args.iter().enumerate().map(fits).collect(),
        )
    }
}

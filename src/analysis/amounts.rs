//! Recognises the moves of subtraction games. Such a move takes an amount from one heap, and whether it may do so
//! depends on the heap only through its being large enough.

use super::Linear;
use crate::base::{Halt, Int, Result, Walked, stop_if};
use crate::ir::{
    Binary, Component, GameId, Guard, Machine, Move, Node, Op, Pattern, Unary, Written,
};

/// A move whose passes at a small heap are among its passes at any larger one.
pub(crate) struct Taking<'m> {
    form: &'m Move,
    slot: usize,
    /// The conditions that mention the heap. Each holds from some heap on.
    bounds: Vec<Node>,
}

impl<'m> Taking<'m> {
    /// The move as one that takes from the argument in `slot`, if it is one.
    pub(crate) fn of(form: &'m Move, game: GameId, slot: usize) -> Option<Self> {
        let args = &form.option.args;
        let keeps_the_rest =
            (0..args.len()).all(|other| other == slot || args[other].is_slot(other));
        if form.option.called_game() != Some(game) || !keeps_the_rest {
            return None;
        }
        let mut taken = Linear::atom(Node::slot(slot));
        taken.add_node(&Int::from(-1), args.get(slot)?, &mut Node::clone);
        let (heap, amounts) = taken.terms.split_first()?;
        if !heap.0.is_zero() || amounts.iter().any(|(_, atom)| atom.mentions(slot)) {
            return None;
        }
        let mut bounds = Vec::new();
        let mut positive = Vec::new();
        for clause in &form.clauses {
            let source = &clause.args[0];
            let bound = match (&clause.op, source.sides()) {
                (
                    Op::For(Pattern::Bind { slot: variable, .. }),
                    Some((op @ (Binary::Through | Binary::Until), first, last)),
                ) => {
                    let op = if op == Binary::Through {
                        Binary::AtMost
                    } else {
                        Binary::Less
                    };
                    let rises = !first.mentions(slot) && rises(last, slot, &positive);
                    if is_positive(first, &positive) {
                        positive.push(*variable);
                    }
                    rises.then(|| Node::binary(op, Node::slot(*variable), last.clone()))
                }
                (
                    Op::Filter(_),
                    Some(
                        (Binary::AtMost | Binary::Less, low, high)
                        | (Binary::AtLeast | Binary::Greater, high, low),
                    ),
                ) => (!low.mentions(slot) && rises(high, slot, &positive)).then(|| source.clone()),
                _ => None,
            };
            if source.mentions(slot) {
                bounds.push(bound?);
            }
        }
        Some(Self { form, slot, bounds })
    }
}

fn is_positive(node: &Node, variables: &[usize]) -> bool {
    node.as_int().is_some_and(|int| *int > 0)
        || variables.iter().any(|&variable| node.is_slot(variable))
}

/// Whether the node never falls as the heap in `slot` grows, and has a fault at every heap or at none.
fn rises(node: &Node, slot: usize, positive: &[usize]) -> bool {
    match (&node.op, &node.args[..]) {
        (Op::Binary(Binary::Add | Binary::Min | Binary::Max), parts) => {
            parts.iter().all(|part| rises(part, slot, positive))
        }
        (Op::Binary(Binary::Subtract), [left, right]) => {
            rises(left, slot, positive) && !right.mentions(slot)
        }
        (Op::Binary(Binary::Divide), [left, right]) if is_positive(right, positive) => {
            rises(left, slot, positive)
        }
        (Op::Unary(Unary::Isqrt), [operand]) if operand.is_slot(slot) => true,
        _ => node.is_slot(slot) || !node.mentions(slot),
    }
}

impl Taking<'_> {
    /// Whether listing the move at each heap would repeat work that one list of its amounts saves.
    pub(crate) fn is_filtered(&self) -> bool {
        let loops = self
            .form
            .clauses
            .iter()
            .filter(|clause| matches!(clause.op, Op::For(_)))
            .count();
        loops > 1
            || loops == 1
                && self
                    .form
                    .clauses
                    .iter()
                    .any(|clause| clause.op == Op::Filter(Guard::Plain))
    }

    /// Whether a loop gives amounts that are not evenly spaced, as the squares are. Their options lie far apart.
    pub(crate) fn is_scattered(&self) -> bool {
        let left = &self.form.option.args[self.slot];
        let mut loops = self.form.clauses.iter().filter_map(Node::simple_loop);
        loops.any(|(variable, source)| source.mentions(self.slot) && !left.is_affine_in(variable))
    }

    /// Shows the amounts that can be taken from `top`. It stops and gives `false` unless each is positive and can be
    /// taken from every smaller heap that has so many.
    pub(crate) fn amounts(
        &self,
        top: &Component,
        rules: &Written,
        machine: &mut Machine,
        visit: &mut dyn FnMut(usize),
    ) -> Result<bool> {
        let heap = top.args[self.slot].int()?;
        let walk = machine.framed(&top.args, rules.slots, |machine| {
            machine.each(&self.form.clauses, &mut |machine| {
                let left = machine.int(&self.form.option.args[self.slot])?;
                if left.is_negative() {
                    return Ok(());
                }
                let amount: Int = heap - left;
                machine.set(self.slot, amount.clone().into());
                let mut is_possible = amount > 0;
                for bound in &self.bounds {
                    is_possible = is_possible && machine.test(bound)?;
                }
                machine.set(self.slot, heap.clone().into());
                stop_if(!is_possible)?;
                amount.to_usize().map(&mut *visit).ok_or(Halt::Stopped)
            })
        });
        Ok(!walk.stopped()?)
    }
}

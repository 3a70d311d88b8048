//! Reads a game whose only move takes from 1 up to some number of tokens from one heap.

use crate::analysis::canonical;
use crate::ir::{Binary, GameId, Node, Op, Program};

pub(super) struct Turn<'p> {
    /// The slot of the number of tokens taken.
    pub amount: usize,
    /// How many slots the move needs.
    pub slots: usize,
    /// The amount is at most each of these.
    pub limits: Vec<Node>,
    /// The call that is the option.
    pub game: GameId,
    pub args: &'p [Node],
    /// The place of the heap among the game's arguments, and among those of the call.
    pub heap: usize,
    pub left: usize,
}

impl<'p> Turn<'p> {
    pub(super) fn of(program: &'p Program, game: GameId) -> Option<Self> {
        let rules = canonical::rules(program, game)?;
        let [only] = &rules.as_written[..] else {
            return None;
        };
        let ([each, guards @ ..], option) = only.clauses() else {
            return None;
        };
        let (amount, range) = each.simple_loop()?;
        let (Binary::Through, first, last) = range.sides()? else {
            return None;
        };
        let mut limits = vec![last.clone()];
        for guard in guards {
            let (Op::Filter(_), Some((Binary::AtMost, low, high))) =
                (&guard.op, guard.args[0].sides())
            else {
                return None;
            };
            limits.push(limit(amount, low, high)?);
        }
        let heap_of = |(left, arg): (usize, &Node)| match arg.sides()? {
            (
                Binary::Subtract,
                &Node {
                    op: Op::Slot(heap), ..
                },
                taken,
            ) if taken.is_slot(amount) => Some((heap, left)),
            _ => None,
        };
        let (heap, left) = option.args.iter().enumerate().find_map(heap_of)?;
        if *first != 1.into() || heap == amount || limits.iter().any(|limit| limit.mentions(amount))
        {
            return None;
        }
        Some(Self {
            amount,
            slots: rules.slots,
            limits,
            game: option.called_game()?,
            args: &option.args,
            heap,
            left,
        })
    }
}

/// The largest amount for which `low <= high`. It may fault where the comparison does not.
fn limit(amount: usize, low: &Node, high: &Node) -> Option<Node> {
    let is_natural = |factor: &Node| {
        matches!(factor.op, Op::Slot(_)) || factor.as_int().is_some_and(|size| *size > 0)
    };
    match low.sides() {
        _ if low.is_slot(amount) => Some(high.clone()),
        Some((Binary::Power, base, degree)) if base.is_slot(amount) && *degree.as_int()? >= 2 => {
            Some(high.clone().join(Binary::Iroot, degree.clone()))
        }
        Some((Binary::Multiply, factor, taken)) if taken.is_slot(amount) && is_natural(factor) => {
            Some(high.clone() / factor.clone())
        }
        _ => None,
    }
}

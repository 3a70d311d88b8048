//! The one order in which the canonical form lists terms, conditions and moves.

use std::cmp::Ordering;

use crate::ir::{Node, Op};

/// Nodes with only earlier variables come first. Some different nodes tie, such as calls of two definitions, since the
/// order must not depend on the program's numbering.
pub(super) fn order(left: &Node, right: &Node) -> Ordering {
    last_variable(left)
        .cmp(&last_variable(right))
        .then_with(|| by_structure(left, right))
}

fn last_variable(node: &Node) -> Option<usize> {
    let mut last = None;
    node.walk(&mut |part| {
        if let Op::Slot(slot) = part.op {
            last = last.max(Some(slot));
        }
    });
    last
}

fn by_structure(left: &Node, right: &Node) -> Ordering {
    if let (Op::Const(left), Op::Const(right)) = (&left.op, &right.op) {
        return left.cmp(right);
    }
    let heads = (rank(&left.op), left.args.len()).cmp(&(rank(&right.op), right.args.len()));
    left.args
        .iter()
        .zip(&right.args)
        .fold(heads, |so_far, (left, right)| {
            so_far.then_with(|| by_structure(left, right))
        })
}

fn rank(op: &Op) -> (u8, usize) {
    match *op {
        Op::Const(_) => (0, 0),
        Op::Slot(slot) => (1, slot),
        Op::Unary(op) => (2, op as usize),
        Op::Binary(op) => (3, op as usize),
        Op::Fold(op) => (4, op as usize),
        Op::Function(function) => (5, function as usize),
        Op::Game(_) => (6, 0),
        Op::For(_) => (7, 0),
        Op::Filter(_) => (8, 0),
        _ => (9, 0),
    }
}

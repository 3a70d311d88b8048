//! The slips that a person might make in an expression: a number that is one off, and an operator for its neighbour.

use crate::base::Int;
use crate::ir::{Binary, Node, Op, Type};

fn neighbours(op: Binary, gives: Type) -> &'static [Binary] {
    use Binary::*;
    match op {
        Less => &[AtMost],
        AtMost => &[Less],
        Greater => &[AtLeast],
        AtLeast => &[Greater],
        Equal => &[NotEqual],
        NotEqual => &[Equal],
        And => &[Or],
        Or => &[And],
        Min => &[Max],
        Max => &[Min],
        Through => &[Until],
        Until => &[Through],
        Xor => &[BitOr, Add],
        BitOr => &[Xor],
        BitAnd => &[BitOr],
        Subtract => &[Add],
        Add if gives == Type::Int => &[Subtract, Xor],
        _ => &[],
    }
}

/// Each expression that differs from this one by one slip.
pub(super) fn mutants(node: &Node) -> Vec<Node> {
    let with_op = |op| Node { op, ..node.clone() };
    let mut all: Vec<Node> = match &node.op {
        Op::Binary(op) => neighbours(*op, node.ty)
            .iter()
            .map(|&other| with_op(Op::Binary(other)))
            .collect(),
        _ if let Some(number) = node.as_int() => [1, -1]
            .map(|step| with_op(Op::Const((number + Int::from(step)).into())))
            .into(),
        _ => Vec::new(),
    };
    for (place, arg) in node.args.iter().enumerate() {
        for mutant in mutants(arg) {
            let mut changed = node.clone();
            changed.args[place] = mutant;
            all.push(changed);
        }
    }
    all
}

//! Constructors for the nodes that lowering makes.

use crate::base::Span;
use crate::ir::{Binary, DefId, Guard, ListFunction, Named, Node, Op, Pattern};

pub(super) fn filter(condition: Node) -> Node {
    Node::built(Op::Filter(Guard::Plain), vec![condition])
}

pub(super) fn call(def: DefId, args: Vec<Node>) -> Node {
    Node::built(Op::Def(def), args)
}

pub(super) fn binding(name: &str, slot: usize) -> Pattern {
    Pattern::Bind {
        name: Named {
            text: name.into(),
            span: Span::NOWHERE,
        },
        slot,
    }
}

pub(super) fn for_clause(name: &str, slot: usize, list: Node) -> Node {
    Node::built(Op::For(binding(name, slot)), vec![list])
}

pub(super) fn let_clause(name: &str, slot: usize, value: Node) -> Node {
    Node::built(Op::Let(binding(name, slot)), vec![value])
}

/// The fold by `op` of the comprehension with these clauses and this body.
pub(super) fn over(op: Binary, mut clauses: Vec<Node>, body: Node) -> Node {
    clauses.push(body);
    let op = if op == Binary::Xor {
        Op::Function(ListFunction::NimSum)
    } else {
        Op::Fold(op)
    };
    Node::built(op, vec![Node::built(Op::Each, clauses)])
}

/// Joins the parts by `op`, and leaves out those that equal its identity, `empty`.
pub(super) fn joined(op: Binary, parts: Vec<Node>, empty: Node) -> Node {
    parts
        .into_iter()
        .filter(|part| *part != empty)
        .reduce(|all, part| Node::binary(op, all, part))
        .unwrap_or(empty)
}

pub(super) fn all(conditions: Vec<Node>) -> Node {
    joined(Binary::And, conditions, Node::truth(true))
}

pub(super) fn any(conditions: Vec<Node>) -> Node {
    joined(Binary::Or, conditions, Node::truth(false))
}

/// `value` where the condition holds, and a fault elsewhere. No valid input leads to a fault, so written code does not
/// test the condition.
pub(super) fn provided(condition: Node, value: Node) -> Node {
    if condition.as_truth() == Some(true) {
        return value;
    }
    let fault = Node::binary(Binary::Index, Node::built(Op::List, Vec::new()), 0.into());
    Node {
        ty: value.ty,
        ..Node::built(Op::If, vec![condition, value, fault])
    }
}

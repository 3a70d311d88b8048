//! Constructors for the nodes that rewritings make.

use std::sync::{Arc, LazyLock};

use crate::ir::{Binary, Function, Guard, ListFunction, Node, Op, Pattern, Question};
use crate::lang;

static PRELUDE: LazyLock<Vec<Arc<Function>>> =
    LazyLock::new(|| lang::standalone("prelude", include_str!("prelude.game")));

/// A call of the prelude's definition with this name.
pub(super) fn call(name: &str, args: Vec<Node>) -> Node {
    let function = PRELUDE.iter().find(|function| function.name == name);
    Node::apply(function.expect("the prelude defines it").clone(), args)
}

pub(super) fn function(function: ListFunction, args: Vec<Node>) -> Node {
    Node::built(Op::Function(function), args)
}

pub(super) fn list(items: Vec<Node>) -> Node {
    Node::built(Op::List, items)
}

pub(super) fn fold(op: Binary, items: Node) -> Node {
    Node::built(Op::Fold(op), vec![items])
}

pub(super) fn entry(list: Node, index: Node) -> Node {
    Node::binary(Binary::Index, list, index)
}

/// The range `0..<end`.
pub(super) fn below(end: Node) -> Node {
    Node::binary(Binary::Until, 0.into(), end)
}

pub(super) fn filter(condition: Node) -> Node {
    Node::built(Op::Filter(Guard::Plain), vec![condition])
}

pub(super) fn named(name: &str, slot: usize, value: Node) -> Node {
    Node::built(Op::Let(Pattern::named(name, slot)), vec![value])
}

pub(super) fn all(conditions: impl IntoIterator<Item = Node>) -> Node {
    conditions.into_iter().fold(Node::truth(true), |all, next| {
        all.then(next, Node::truth(false))
    })
}

/// The lists one after another.
pub(super) fn joined(lists: impl IntoIterator<Item = Node>) -> Node {
    let joined = lists
        .into_iter()
        .reduce(|all, next| Node::binary(Binary::Add, all, next));
    joined.unwrap_or_else(|| list(Vec::new()))
}

/// The greatest of some natural numbers, or 0 if there are none.
pub(super) fn greatest(numbers: Node) -> Node {
    fold(Binary::Max, joined([list(vec![0.into()]), numbers]))
}

/// The node with `new` in place of a variable.
pub(super) fn with_variable(node: &Node, slot: usize, new: &Node) -> Node {
    node.substituted(&|used| (used == slot).then_some(new))
}

/// The parts of a sum.
pub(super) fn summands(position: &Node) -> Vec<&Node> {
    match position.op {
        Op::Binary(Binary::Add) => position.args.iter().flat_map(summands).collect(),
        _ => vec![position],
    }
}

pub(super) fn value_of(position: &Node) -> Node {
    Node {
        span: position.span,
        ..Node::built(Op::Ask(Question::Value), vec![position.clone()])
    }
}

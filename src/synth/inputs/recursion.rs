//! Laws that are a recursion over the children of each vertex.

use std::sync::Arc;

use super::Examples;
use super::features::Hanging;
use crate::base::{Budget, Result};
use crate::ir::{Binary, Function, ListFunction, Node, Op, Origin, Program};

/// No recursion over a tree adds more than this for each vertex.
const RECURSION_GROWTH: i64 = 4;

impl Examples {
    /// A law `f(root)`, where `f(v)` is a function of a fold over the children of `v`.
    pub(super) fn recursion(&self, budget: &Budget) -> Result<Option<Node>> {
        let program = Program::default();
        for Hanging { children, root, .. } in self.hangings() {
            for function in recursions() {
                // The root may only stand for a forest, whose trees are a sum.
                let at =
                    |vertex: Node| Node::apply(function.clone(), vec![children.clone(), vertex]);
                let tree = self.roles.len();
                let trees = Node::binary(Binary::Index, children.clone(), root.clone())
                    .looped("root", tree);
                let forest =
                    Node::each(at(Node::slot(tree)), [trees]).through(ListFunction::NimSum);
                let values = match children.op {
                    Op::Slot(_) => vec![at(root.clone()), forest],
                    _ => vec![at(root.clone())],
                };
                for value in values {
                    let laws = match self.winner {
                        true => vec![
                            value.clone().join(Binary::NotEqual, 0),
                            (value % 2).equals(1),
                        ],
                        false => vec![value],
                    };
                    for law in laws {
                        if self
                            .misfit(&self.function(law.clone()), &program, budget)?
                            .is_none()
                        {
                            return Ok(Some(law));
                        }
                    }
                }
            }
        }
        Ok(None)
    }
}

/// Functions of each vertex's children and of one vertex, from the plainest.
fn recursions() -> Vec<Arc<Function>> {
    let [children, vertex, child] = [0, 1, 2].map(Node::slot);
    let below = Node::recur(vec![children.clone(), child]);
    let over_children = |term: Node| {
        Node::each(
            term,
            [Node::binary(Binary::Index, children.clone(), vertex.clone()).looped("child", 2)],
        )
    };
    let sum = |terms: Node| Node::built(Op::Fold(Binary::Add), vec![terms]);
    let greatest = |terms: Node| {
        Node::built(
            Op::Fold(Binary::Max),
            vec![Node::binary(
                Binary::Add,
                Node::built(Op::List, vec![0.into()]),
                terms,
            )],
        )
    };
    let mut bodies = Vec::new();
    for term in [
        below.clone() + 1,
        below.clone(),
        below.clone().equals(0).then(1, 0),
    ] {
        let terms = over_children(term);
        for fold in [
            terms.clone().through(ListFunction::NimSum),
            greatest(terms.clone()),
            terms.clone().through(ListFunction::Mex),
            sum(terms),
        ] {
            bodies.extend([fold.clone(), fold + 1]);
        }
    }
    // A small automaton, which reads whether the children's states add up to 0, 1 or more.
    let total = sum(over_children(below)).join(Binary::Min, 2);
    for code in 0..27 {
        bodies.push(Node::binary(
            Binary::Index,
            Node::table(&[code % 3, code / 3 % 3, code / 9]),
            total.clone(),
        ));
    }
    let function = |body| {
        Arc::new(Function {
            origin: Origin::Library {
                growth: RECURSION_GROWTH,
            },
            ..Function::built("of_subtree", vec!["below".into(), "v".into()], body)
        })
    };
    bodies.into_iter().map(function).collect()
}

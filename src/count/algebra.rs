//! Algebra on expressions: linear forms, sums of products, and the groups of variables that depend on each other.

use crate::analysis::Linear;
use crate::base::{Int, Span};
use crate::ir::{Binary, Node, Op, Type, Unary, Value};

/// A weight is expanded into at most this many products.
const MOST_PRODUCTS: usize = 64;

/// An integer variable.
pub(super) fn variable(index: usize) -> Node {
    Node {
        ty: Type::Int,
        ..Node::slot(index)
    }
}

/// The operands of an associative operator, however they are grouped. Any other node is its own only operand.
pub(super) fn operands(node: &Node, op: Binary) -> Vec<&Node> {
    if node.op == Op::Binary(op) {
        node.args.iter().flat_map(|arg| operands(arg, op)).collect()
    } else {
        vec![node]
    }
}

/// The sum of some terms. With none, it is the empty position.
pub(super) fn sum_of(mut terms: Vec<Node>) -> Node {
    match terms.len() {
        0 => Node::built(Op::End, terms),
        1 => terms.remove(0),
        _ => Node::built(Op::Binary(Binary::Add), terms),
    }
}

/// The condition that all of these hold.
pub(super) fn conjunction(conditions: impl IntoIterator<Item = Node>) -> Node {
    conditions
        .into_iter()
        .reduce(|left, right| Node::binary(Binary::And, left, right))
        .unwrap_or(Node::truth(true))
}

pub(super) fn at_most(low: Node, high: Node) -> Node {
    Node::binary(Binary::AtMost, low, high)
}

/// The node with some slots replaced, and each `if` whose condition is constant replaced by its branch.
pub(super) fn replaced(node: &Node, replacement: &impl Fn(usize) -> Option<Node>) -> Node {
    match node.op {
        Op::Slot(slot) if let Some(new) = replacement(slot) => new,
        Op::If if let Some(holds) = node.args[0].as_truth() => {
            replaced(&node.args[if holds { 1 } else { 2 }], replacement)
        }
        _ => Node {
            op: node.op.clone(),
            args: node
                .args
                .iter()
                .map(|arg| replaced(arg, replacement))
                .collect(),
            ..*node
        },
    }
}

/// Makes errors anywhere in a built node point to `span`.
pub(super) fn place_at(node: &mut Node, span: Span) {
    node.span = span;
    node.args.iter_mut().for_each(|arg| place_at(arg, span));
}

/// Divides the first `count` slots into the smallest groups such that no node mentions two groups.
pub(super) fn groups(count: usize, nodes: &[Node]) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = (0..count).map(|slot| vec![slot]).collect();
    for node in nodes {
        let mut merged: Vec<usize> = groups
            .extract_if(.., |group| mentions_any(node, group))
            .flatten()
            .collect();
        if !merged.is_empty() {
            merged.sort_unstable();
            groups.push(merged);
        }
    }
    groups.sort();
    groups
}

pub(super) fn mentions_any(node: &Node, slots: &[usize]) -> bool {
    slots.iter().any(|&slot| node.mentions(slot))
}

/// The node as a linear function of these slots: the factor of each, and last the constant.
pub(super) fn linear(node: &Node, slots: &[usize]) -> Option<Vec<Int>> {
    let mut form = Linear::constant(0);
    form.add_node(&Int::ONE, &replaced(node, &|_| None), &mut Node::clone);
    let is_slot = |atom: &Node| slots.iter().any(|&slot| atom.is_slot(slot));
    if form
        .terms
        .iter()
        .any(|(factor, atom)| !factor.is_zero() && !is_slot(atom))
    {
        return None;
    }
    let factors = slots.iter().map(|&slot| {
        form.coefficient(&Node::slot(slot))
            .cloned()
            .unwrap_or_default()
    });
    Some(factors.chain([form.constant.clone()]).collect())
}

/// A number times one factor for each group of variables, which mentions no other group.
#[derive(Clone)]
pub(super) struct Product {
    pub coefficient: Int,
    pub factors: Vec<Node>,
}

/// The node as a sum of products, unless it joins two groups by anything but a polynomial.
pub(super) fn expanded(node: &Node, groups: &[Vec<usize>]) -> Option<Vec<Product>> {
    let constant = |coefficient: Int| Product {
        coefficient,
        factors: vec![1.into(); groups.len()],
    };
    let multiplied = |start: i64, factors: &[&Node]| {
        let mut products = vec![constant(start.into())];
        for factor in factors {
            let mut next = Vec::new();
            for right in expanded(factor, groups)? {
                next.extend(products.iter().map(|left| {
                    Product {
                        coefficient: &left.coefficient * &right.coefficient,
                        factors: left
                            .factors
                            .iter()
                            .zip(&right.factors)
                            .map(|(a, b)| a.clone() * b.clone())
                            .collect(),
                    }
                }));
            }
            if next.len() > MOST_PRODUCTS {
                return None;
            }
            products = next;
        }
        Some(products)
    };
    let mentioned: Vec<usize> = (0..groups.len())
        .filter(|&group| mentions_any(node, &groups[group]))
        .collect();
    match (&node.op, &node.args[..]) {
        (Op::Const(Value::Int(number)), _) => Some(vec![constant(number.clone())]),
        (Op::Binary(op @ (Binary::Add | Binary::Subtract)), terms) => {
            let sign = |index: usize| {
                if index > 0 && *op == Binary::Subtract {
                    -1
                } else {
                    1
                }
            };
            let signed = terms
                .iter()
                .enumerate()
                .map(|(index, term)| multiplied(sign(index), &[term]));
            signed
                .collect::<Option<Vec<_>>>()
                .map(|terms| terms.concat())
        }
        _ if mentioned.len() <= 1 => {
            let mut product = constant(Int::ONE);
            product.factors[mentioned.first().copied().unwrap_or(0)] = node.clone();
            Some(vec![product])
        }
        (Op::Unary(Unary::Negate), [operand]) => multiplied(-1, &[operand]),
        (Op::Binary(Binary::Multiply), factors) => {
            multiplied(1, &factors.iter().collect::<Vec<_>>())
        }
        (Op::Binary(Binary::Power), [base, exponent]) => multiplied(
            1,
            &vec![
                base;
                exponent
                    .as_int()?
                    .to_usize()
                    .filter(|&times| times <= MOST_PRODUCTS)?
            ],
        ),
        _ => None,
    }
}

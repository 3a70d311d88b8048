//! The canonical form of one operation, whose arguments are in canonical form already.

use super::order::order;
use super::sums::{Sum, is_total};
use crate::base::Int;
use crate::ir::{Binary, Node, Op, Type, Unary};

/// An operation with more arguments is left as it is. It is data, and no theorem is about it.
const MOST_ARGUMENTS: usize = 256;

pub(super) fn canonical(node: Node) -> Node {
    use Binary::*;
    let has_integer = node.args.iter().any(|arg| arg.ty == Type::Int);
    match (&node.op, &node.args[..]) {
        _ if node.args.len() > MOST_ARGUMENTS => node,
        (Op::Unary(Unary::Not), [condition]) => negation(condition),
        (Op::Unary(Unary::Negate) | Op::Binary(Subtract), _) => integer(&node),
        (Op::Unary(Unary::Abs), [operand]) => {
            let sum = Sum::of(operand);
            Sum::constant(0)
                .add(if sum.ends_negative() { -1 } else { 1 }, sum)
                .into_node()
                .under(Unary::Abs)
        }
        (Op::Unary(op), [operand]) => integer(operand).under(*op),
        (Op::Binary(Add), _) if node.ty == Type::Position => Node {
            args: sorted_operands(Add, node.args),
            ..node
        },
        // Lists and strings are added too, and a number times a position gives copies of it.
        (Op::Binary(Add), _) if has_integer => integer(&node),
        (Op::Binary(Multiply), factors)
            if factors
                .iter()
                .all(|factor| factor.ty == Type::Int || is_total(factor)) =>
        {
            integer(&node)
        }
        (Op::Binary(Power), [base, exponent]) => {
            integer(&Node::binary(Power, integer(base), integer(exponent)))
        }
        (Op::Binary(ShiftLeft), [number, bits]) => {
            let power = binary(Power, 2.into(), bits.clone());
            integer(&Node::binary(Multiply, number.clone(), power))
        }
        (Op::Binary(ShiftRight), [number, bits]) => binary(
            Divide,
            number.clone(),
            binary(Power, 2.into(), bits.clone()),
        ),
        (Op::Binary(Iroot), [number, degree]) if *degree == 2.into() => {
            integer(number).under(Unary::Isqrt)
        }
        (&Op::Binary(op @ (Divide | Remainder | Iroot)), [left, right]) => {
            folded(op, integer(left), integer(right))
        }
        (&Op::Binary(op @ (Min | Max)), _) => extremum(op, node.args),
        (&Op::Binary(op @ (BitAnd | BitOr | Xor | Gcd | NimMul)), [_, _, ..]) => {
            let operands = sorted_operands(op, node.args.iter().map(integer).collect());
            operands
                .into_iter()
                .reduce(|left, right| folded(op, left, right))
                .unwrap_or(node)
        }
        (&Op::Binary(op @ (And | Or)), _) => connective(op, node.args),
        (&Op::Binary(op), [left, right]) if op.is_order() => comparison(left, op, right),
        (Op::Chain(chain), sides) => {
            let links = chain.iter().zip(sides.windows(2));
            connective(
                And,
                links
                    .map(|(&op, sides)| binary(op, sides[0].clone(), sides[1].clone()))
                    .collect(),
            )
        }
        (&Op::Binary(op @ (Through | Until)), [first, end]) => {
            let last = Sum::of(end).add(-i64::from(op == Until), Sum::of(&1.into()));
            Node::binary(Through, bound(Sum::of(first)), bound(last))
        }
        // A comprehension with no clause left has one item.
        (Op::Binary(Index), [list, index])
            if *index == 0.into() && matches!(list.comprehension(), Some(([], _))) =>
        {
            list.args[0].clone()
        }
        (Op::If, [test, yes, no]) => match test.op {
            _ if let Some(holds) = test.as_truth() => if holds { yes } else { no }.clone(),
            Op::Binary(NotEqual | AtLeast | NotIn | And) | Op::Unary(Unary::Not) => {
                Node::built(Op::If, vec![negation(test), no.clone(), yes.clone()])
            }
            _ => node,
        },
        _ => node,
    }
}

pub(super) fn binary(op: Binary, left: Node, right: Node) -> Node {
    canonical(Node::binary(op, left, right))
}

fn integer(node: &Node) -> Node {
    Sum::of(node).into_node()
}

/// The operation, or its result if both sides are small constants.
fn folded(op: Binary, left: Node, right: Node) -> Node {
    let words = left
        .as_int()
        .and_then(Int::to_i64)
        .zip(right.as_int().and_then(Int::to_i64));
    words
        .and_then(|(left, right)| op.on_words(left, right))
        .map_or_else(|| Node::binary(op, left, right), Node::from)
}

/// The operands of an associative operator, however they are bracketed.
pub(super) fn operands(op: Binary, nodes: Vec<Node>) -> Vec<Node> {
    let parts = |node: Node| {
        if node.op == Op::Binary(op) {
            operands(op, node.args)
        } else {
            vec![node]
        }
    };
    nodes.into_iter().flat_map(parts).collect()
}

fn sorted_operands(op: Binary, nodes: Vec<Node>) -> Vec<Node> {
    let mut operands = operands(op, nodes);
    operands.sort_by(order);
    operands
}

fn extremum(op: Binary, args: Vec<Node>) -> Node {
    let mut operands = sorted_operands(op, args);
    operands.dedup();
    while let [first, second, ..] = &operands[..]
        && let (Some(first), Some(second)) = (first.as_int(), second.as_int())
    {
        operands.remove(usize::from((first < second) == (op == Binary::Min)));
    }
    if operands.len() == 1 {
        operands.remove(0)
    } else {
        Node::built(Op::Binary(op), operands)
    }
}

/// An end of a range, with any `min` or `max` outermost. So `n - max(0, n - 3)` becomes `min(3, n)`.
fn bound(mut sum: Sum) -> Node {
    let is_extremum =
        |(_, term): &(Int, Node)| matches!(term.op, Op::Binary(Binary::Min | Binary::Max));
    let place = sum.terms.iter().position(is_extremum);
    let Some(place) = place.filter(|&place| !sum.terms[place + 1..].iter().any(is_extremum)) else {
        return sum.into_node();
    };
    let (coefficient, inner) = sum.terms.remove(place);
    let is_least = (inner.op == Op::Binary(Binary::Min)) != coefficient.is_negative();
    let operands = inner
        .args
        .iter()
        .map(|operand| bound(sum.clone().add(coefficient.clone(), Sum::of(operand))));
    extremum(
        if is_least { Binary::Min } else { Binary::Max },
        operands.collect(),
    )
}

/// `and` or `or`. A part that may fault keeps its place, since the parts before it decide whether it is evaluated.
fn connective(op: Binary, args: Vec<Node>) -> Node {
    let mut parts = operands(op, args);
    for run in parts.split_mut(|part| !is_total(part)) {
        run.sort_by(order);
    }
    parts.dedup();
    parts
        .into_iter()
        .reduce(|left, right| Node::binary(op, left, right))
        .unwrap_or(Node::truth(op == Binary::And))
}

fn negation(condition: &Node) -> Node {
    match (&condition.op, &condition.args[..]) {
        _ if let Some(holds) = condition.as_truth() => Node::truth(!holds),
        (Op::Unary(Unary::Not), [inner]) => inner.clone(),
        (Op::Binary(Binary::And), parts) => {
            connective(Binary::Or, parts.iter().map(negation).collect())
        }
        (Op::Binary(Binary::Or), parts) => {
            connective(Binary::And, parts.iter().map(negation).collect())
        }
        (Op::Binary(op), [left, right]) if let Some(opposite) = op.opposite() => {
            binary(opposite, left.clone(), right.clone())
        }
        _ => condition.clone().under(Unary::Not),
    }
}

/// A comparison of integers has its last term alone on the left, and is never strict.
fn comparison(left: &Node, op: Binary, right: &Node) -> Node {
    use Binary::*;
    let mirrored = |op| match op {
        Less => Greater,
        Greater => Less,
        AtMost => AtLeast,
        AtLeast => AtMost,
        symmetric => symmetric,
    };
    if left.ty != Type::Int && right.ty != Type::Int {
        return match order(left, right).is_lt() {
            true => Node::binary(mirrored(op), right.clone(), left.clone()),
            false => Node::binary(op, left.clone(), right.clone()),
        };
    }
    let mut difference = Sum::of(left).add(-1, Sum::of(right));
    let mut op = op;
    if difference.ends_negative() {
        difference = Sum::constant(0).add(-1, difference);
        op = mirrored(op);
    }
    let Some(last) = difference.terms.pop() else {
        return Node::truth(op.accepts(difference.constant.cmp(&Int::ZERO)));
    };
    let (op, shift) = match op {
        Less => (AtMost, -1),
        Greater => (AtLeast, 1),
        _ => (op, 0),
    };
    let alone = Sum {
        terms: vec![last],
        constant: Int::ZERO,
    };
    Node::binary(
        op,
        alone.into_node(),
        Sum::of(&shift.into()).add(-1, difference).into_node(),
    )
}

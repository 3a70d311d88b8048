//! Integer arithmetic in canonical form: a constant plus multiples of products.
//!
//! A constant factor is multiplied out, and a product of sums is not. So `2 * (x + 1)` becomes `2 * x + 2`, and
//! `(x + 1) * (1 + x)` becomes `(x + 1) ** 2`.

use super::order::order;
use crate::analysis::Linear;
use crate::base::Int;
use crate::ir::{Binary, Node, Op, Type, Unary};

/// A power with a larger exponent is left as it is written, since its value may be huge.
const LARGEST_EXPONENT: usize = 128;
/// So is a product or a power of constants that have more bits than this together.
const LONGEST_CONSTANT: u64 = 1 << 12;

/// Its atoms are products, in canonical order.
pub(super) type Sum = Linear<Node>;

impl Sum {
    /// A node that must give an integer, and whose arguments are in canonical form.
    pub(super) fn of(node: &Node) -> Self {
        match (&node.op, &node.args[..]) {
            _ if let Some(constant) = node.as_int() => Self::constant(constant.clone()),
            (Op::Unary(Unary::Negate), [operand]) => Self::constant(0).add(-1, Self::of(operand)),
            (Op::Binary(op @ (Binary::Add | Binary::Subtract)), [first, rest @ ..]) => {
                let sign = if *op == Binary::Add { 1 } else { -1 };
                rest.iter()
                    .fold(Self::of(first), |sum, term| sum.add(sign, Self::of(term)))
            }
            _ if let Some(product) = factors(node).and_then(|factors| Self::product(&factors)) => {
                product
            }
            _ => Self::term(Int::ONE, node.clone()),
        }
    }

    fn term(coefficient: Int, product: Node) -> Self {
        Self {
            terms: vec![(
                coefficient,
                Node {
                    ty: Type::Int,
                    ..product
                },
            )],
            constant: Int::ZERO,
        }
    }

    /// `self + factor * other`. A term that cancels is dropped, unless it may meet a fault.
    pub(super) fn add(mut self, factor: impl Into<Int>, other: Self) -> Self {
        let factor = factor.into();
        self.constant = self.constant + &factor * &other.constant;
        for (coefficient, product) in other.terms {
            self.add_term(&factor * &coefficient, product);
        }
        self.terms
            .retain(|(coefficient, product)| !coefficient.is_zero() || !is_total(product));
        self.terms
            .sort_by(|(_, left), (_, right)| order(left, right));
        self
    }

    /// Whether its last term is subtracted. Of a sum and its negation, the other one is the canonical factor.
    pub(super) fn ends_negative(&self) -> bool {
        self.terms
            .last()
            .is_some_and(|(coefficient, _)| coefficient.is_negative())
    }

    fn product(operands: &[&Node]) -> Option<Self> {
        let mut coefficient = Int::ONE;
        let mut varying = Vec::new();
        for operand in operands {
            let sum = Self::of(operand);
            if sum.terms.is_empty() {
                coefficient = coefficient * &sum.constant;
            } else {
                varying.push(sum);
            }
            if coefficient.bit_length() > LONGEST_CONSTANT {
                return None;
            }
        }
        if varying.len() <= 1 {
            return Some(Self::constant(0).add(
                coefficient,
                varying.pop().unwrap_or(Self::constant(Int::ONE)),
            ));
        }
        let mut bases = Vec::new();
        for sum in varying {
            if let ([(scale, product)], true) = (&sum.terms[..], sum.constant.is_zero()) {
                coefficient = coefficient * scale;
                add_bases(product, &mut bases);
            } else {
                let sign = if sum.ends_negative() { -1 } else { 1 };
                coefficient = coefficient * sign;
                bases.push(Self::constant(0).add(sign, sum).into_node());
            }
        }
        if bases.len() > LARGEST_EXPONENT {
            return None;
        }
        bases.sort_by(order);
        let power = |equal: &[Node]| match equal.len() {
            1 => equal[0].clone(),
            exponent => integer(Binary::Power, equal[0].clone(), Node::constant(exponent)),
        };
        let product = bases
            .chunk_by(Node::eq)
            .map(power)
            .reduce(|left, right| integer(Binary::Multiply, left, right))?;
        Some(Self::term(coefficient, product))
    }

    /// What is added comes first, then what is subtracted, and then the constant.
    pub(super) fn into_node(self) -> Node {
        let (subtracted, added): (Vec<_>, Vec<_>) = self
            .terms
            .into_iter()
            .partition(|(coefficient, _)| coefficient.is_negative());
        let scaled = |(coefficient, product): (Int, Node)| match coefficient.abs() {
            Int::Small(1) => product,
            size => integer(Binary::Multiply, Node::constant(size), product),
        };
        let (start, constant) = match added
            .into_iter()
            .map(scaled)
            .reduce(|sum, term| integer(Binary::Add, sum, term))
        {
            Some(start) => (start, self.constant),
            None => (Node::constant(self.constant), Int::ZERO),
        };
        let sum = subtracted
            .into_iter()
            .map(scaled)
            .fold(start, |sum, term| integer(Binary::Subtract, sum, term));
        if constant.is_zero() {
            return sum;
        }
        let op = if constant.is_negative() {
            Binary::Subtract
        } else {
            Binary::Add
        };
        integer(op, sum, Node::constant(constant.abs()))
    }
}

fn integer(op: Binary, left: Node, right: Node) -> Node {
    Node {
        ty: Type::Int,
        ..Node::binary(op, left, right)
    }
}

/// The operands of a product, or the base of a small power as often as its exponent says.
fn factors(node: &Node) -> Option<Vec<&Node>> {
    match (&node.op, &node.args[..]) {
        (Op::Binary(Binary::Multiply), operands) => Some(operands.iter().collect()),
        (Op::Binary(Binary::Power), [base, exponent]) => {
            let exponent = exponent.as_int()?.to_usize()?;
            (1..=LARGEST_EXPONENT)
                .contains(&exponent)
                .then(|| vec![base; exponent])
        }
        _ => None,
    }
}

fn add_bases(product: &Node, bases: &mut Vec<Node>) {
    match factors(product) {
        Some(factors) if bases.len() <= LARGEST_EXPONENT => {
            factors
                .into_iter()
                .for_each(|factor| add_bases(factor, bases));
        }
        _ => bases.push(product.clone()),
    }
}

/// Whether no integers can make it fault, so that it may be dropped, repeated or evaluated out of turn.
pub(super) fn is_total(node: &Node) -> bool {
    use Binary::*;
    let is_safe = match (&node.op, &node.args[..]) {
        (Op::Const(_) | Op::Slot(_) | Op::If | Op::List, _) => true,
        (Op::Unary(op), _) => matches!(op, Unary::Not | Unary::Negate | Unary::Abs | Unary::Lowbit),
        (Op::Binary(Divide | Remainder), [_, divisor]) => {
            divisor.as_int().is_some_and(|divisor| !divisor.is_zero())
        }
        (Op::Binary(Power), _) => factors(node).is_some(),
        (Op::Binary(op), _) => {
            op.gives_truth()
                || matches!(
                    op,
                    Add | Subtract | Multiply | Min | Max | BitAnd | BitOr | Xor | Through
                )
        }
        _ => false,
    };
    is_safe && node.args.iter().all(is_total)
}

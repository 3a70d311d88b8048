//! The ways in which the language, which has no word for them, writes Ostrowski digits.

use crate::ir::{Binary, Function, Node, Op, Unary};

/// A product in a quadratic form has at most this many terms, with coefficients of at most this size.
const MOST_MONOMIALS: usize = 16;
const LARGEST_COEFFICIENT: i64 = 1 << 10;

/// `radicand` and `root`, if the node is `radicand * root * root` in some order.
pub(in crate::prove) fn square(node: &Node) -> Option<(i64, &Node)> {
    fn factors(node: &Node) -> Vec<&Node> {
        match (&node.op, &node.args[..]) {
            (Op::Binary(Binary::Multiply), args) => args.iter().flat_map(factors).collect(),
            (Op::Binary(Binary::Power), [base, exponent])
                if exponent.as_int().is_some_and(|int| *int == 2) =>
            {
                [factors(base), factors(base)].concat()
            }
            _ => vec![node],
        }
    }
    let (constants, others): (Vec<&Node>, Vec<&Node>) = factors(node)
        .into_iter()
        .partition(|factor| factor.as_int().is_some());
    let radicand = constants.iter().try_fold(1_i64, |product, factor| {
        product.checked_mul(factor.as_int()?.to_i64()?)
    })?;
    if let [root, again] = others[..] {
        (root == again).then_some((radicand, root))
    } else {
        None
    }
}

/// Whether the function is `f(n, a, b) = if n < b then a else f(n, b, a + b)`, which from 1 and 2 climbs the Fibonacci
/// numbers to the last that is at most `n`. `is_itself` tells its call of itself.
pub(in crate::prove) fn climb(function: &Function, is_itself: impl Fn(&Node) -> bool) -> bool {
    let [number, last, next] = [0, 1, 2].map(Node::slot);
    let either = |node: &Node, forms: [(Binary, &Node, &Node); 2]| {
        forms.iter().any(|&form| node.sides() == Some(form))
    };
    let (Op::If, [test, end, onward], 3) = (
        &function.body.op,
        &function.body.args[..],
        function.params.len(),
    ) else {
        return false;
    };
    either(
        test,
        [
            (Binary::Less, &number, &next),
            (Binary::Greater, &next, &number),
        ],
    ) && *end == last
        && is_itself(onward)
        && onward.args[..2] == [number.clone(), next.clone()]
        && either(
            &onward.args[2],
            [(Binary::Add, &last, &next), (Binary::Add, &next, &last)],
        )
}

/// A comparison of two quadratic forms in the same two quantities, as one with no product but under `isqrt`.
///
/// With `q = a * u * u + b * u * v + c * v * v`, `4 * a * q` is `(2 * a * u + b * v) ** 2 - (b * b - 4 * a * c) * v * v`.
pub(in crate::prove) fn by_roots(left: &Node, op: Binary, right: &Node) -> Option<Node> {
    use Binary::*;
    if !op.is_order() {
        return None;
    }
    let zero = Node::from(0);
    let by_sign = |inner: &Node, with: &dyn Fn(&Node) -> Option<Node>| {
        let branches = vec![
            by_roots(inner, AtLeast, &zero)?,
            with(inner)?,
            with(&inner.clone().under(Unary::Negate))?,
        ];
        Some(Node::built(Op::If, branches))
    };
    match (&left.op, &right.op) {
        (Op::Unary(Unary::Abs), _) => {
            return by_sign(&left.args[0], &|left| by_roots(left, op, right));
        }
        (_, Op::Unary(Unary::Abs)) => {
            return by_sign(&right.args[0], &|right| by_roots(left, op, right));
        }
        _ => {}
    }
    let mut quantities = Vec::new();
    let mut form = [0; 3];
    for (side, sign) in [(left, 1), (right, -1)] {
        for (coefficient, factors) in monomials(side, &mut quantities)?
            .into_iter()
            .filter(|(coefficient, _)| *coefficient != 0)
        {
            let [one, other] = factors[..] else {
                return None;
            };
            form[one + other] += sign * coefficient;
        }
    }
    let ([a, b, c], [u, v]) = (form, &quantities[..]) else {
        return None;
    };
    let radicand = Some(b * b - 4 * a * c).filter(|&radicand| radicand > 0 && a != 0)?;
    let times = |factor: i64, node: &Node| Node::binary(Multiply, factor.into(), node.clone());
    let size = Node::binary(Add, times(2 * a, u), times(b, v)).under(Unary::Abs);
    let magnitude = Node::clone(v).under(Unary::Abs);
    // An irrational multiple of `v` is no integer unless `v` is 0, so twice its floor plus 1 stands for twice itself.
    let root = if radicand.isqrt().pow(2) == radicand {
        times(2 * radicand.isqrt(), &magnitude)
    } else {
        let floor = Node::binary(Multiply, times(radicand, v), Node::clone(v)).under(Unary::Isqrt);
        Node::binary(
            Add,
            times(2, &floor),
            Node::binary(Min, magnitude, 1.into()),
        )
    };
    Some(if a > 0 {
        Node::binary(op, times(2, &size), root)
    } else {
        Node::binary(op, root, times(2, &size))
    })
}

/// A polynomial of degree 2 at most, as coefficients with the places of their factors among at most two `quantities`.
fn monomials<'n>(node: &'n Node, quantities: &mut Vec<&'n Node>) -> Option<Vec<(i64, Vec<usize>)>> {
    let is_small = |coefficient: &i64| coefficient.unsigned_abs() <= LARGEST_COEFFICIENT as u64;
    let negated = |terms: Vec<(i64, Vec<usize>)>| {
        terms
            .into_iter()
            .map(|(coefficient, factors)| (-coefficient, factors))
            .collect()
    };
    let factors: Vec<&Node> = match (&node.op, &node.args[..]) {
        _ if let Some(int) = node.as_int() => {
            return Some(vec![(int.to_i64().filter(is_small)?, Vec::new())]);
        }
        (Op::Unary(Unary::Negate), [operand]) => {
            return monomials(operand, quantities).map(negated);
        }
        (Op::Binary(Binary::Subtract), [left, right]) => {
            return Some(
                [
                    monomials(left, quantities)?,
                    negated(monomials(right, quantities)?),
                ]
                .concat(),
            );
        }
        (Op::Binary(Binary::Add), terms) => {
            return Some(
                terms
                    .iter()
                    .map(|term| monomials(term, quantities))
                    .collect::<Option<Vec<_>>>()?
                    .concat(),
            );
        }
        (Op::Binary(Binary::Multiply), factors) => factors.iter().collect(),
        (Op::Binary(Binary::Power), [base, exponent])
            if exponent.as_int().is_some_and(|int| *int == 2) =>
        {
            vec![base; 2]
        }
        _ => {
            quantities.extend((!quantities.contains(&node)).then_some(node));
            return Some(vec![(
                1,
                vec![
                    quantities
                        .iter()
                        .take(2)
                        .position(|&quantity| quantity == node)?,
                ],
            )]);
        }
    };
    factors
        .into_iter()
        .try_fold(vec![(1, Vec::new())], |product, factor| {
            let terms = monomials(factor, quantities)?;
            let pairs = product.iter().flat_map(|one| {
                terms
                    .iter()
                    .map(move |other| (one.0 * other.0, [&one.1[..], &other.1].concat()))
            });
            let product: Vec<_> = pairs.take(MOST_MONOMIALS + 1).collect();
            (product.len() <= MOST_MONOMIALS
                && product
                    .iter()
                    .all(|term| is_small(&term.0) && term.1.len() <= 2))
            .then_some(product)
        })
}

//! Functions of one number that contest laws are often about: digits, primes, Fibonacci parts and roots.

use crate::ir::{Binary, Function, Node, Op, Origin, Unary};
use std::sync::Arc;

/// No recursive function here meets a number above this multiple of its largest argument.
const GROWTH: i64 = 3;

fn define(name: &str, params: &[&str], body: Node) -> impl Fn(&[Node]) -> Node + use<> {
    let params = params.iter().map(|&param| param.into()).collect();
    let origin = if body.recurs() {
        Origin::Library { growth: GROWTH }
    } else {
        Origin::Built
    };
    let function = Arc::new(Function {
        origin,
        ..Function::built(name, params, body)
    });
    move |args| match args {
        [
            Node {
                op: Op::Slot(_), ..
            },
        ] if function.origin == Origin::Built => function.body.clone().with(args),
        _ => Node::apply(function.clone(), args.to_vec()),
    }
}

fn n() -> Node {
    Node::slot(0)
}

/// A call at `x` of the function `name`, whose one parameter is `n`.
fn of(x: &Node, name: &str, body: Node) -> Node {
    define(name, &["n"], body)(std::slice::from_ref(x))
}

/// A function that walks up the Fibonacci numbers `a`, `b` until `b` passes `n`, applied from 1, 2.
fn fibonacci_walk(name: &str, end: Node, step: i64, argument: Node) -> Node {
    let (a, b) = (Node::slot(1), Node::slot(2));
    let onward = Node::recur(vec![n(), b.clone(), a + b.clone()]) + step;
    define(name, &["n", "a", "b"], n().below(b).then(end, onward))(&[argument, 1.into(), 2.into()])
}

fn largest_fibonacci() -> Node {
    fibonacci_walk("largest_fibonacci", Node::slot(1), 0, n())
}

/// The smallest of the distinct, non-adjacent Fibonacci numbers that sum to the argument.
fn least_zeckendorf_part(argument: &Node) -> Node {
    let body = n()
        .join(Binary::AtMost, largest_fibonacci())
        .then(n(), Node::recur(vec![n() - largest_fibonacci()]));
    of(argument, "least_zeckendorf_part", body)
}

/// The features that the enumeration takes as building blocks.
pub(super) fn common(x: &Node) -> Vec<Node> {
    vec![
        x.clone().under(Unary::FactorCount),
        least_zeckendorf_part(x),
        of(x, "odious", n() * 2 + 1 - n().under(Unary::Popcount) % 2),
        of(
            x,
            "triangular_root",
            ((n() * 8 + 1).under(Unary::Isqrt) - 1) / 2,
        ),
        of(
            x,
            "times_golden_ratio",
            (n() + (n() * 5 * n()).under(Unary::Isqrt)) / 2,
        ),
    ]
}

/// Ways to count the prime factors of `x`: each prime's exponent is capped or not, and the exponents are joined.
fn of_prime_factors(x: &Node) -> Vec<Node> {
    let prime = || Node::slot(1);
    let divides = || (n() % prime()).equals(0);
    let divided = || Node::recur(vec![n() / prime(), prime()]);
    let exponent = define("exponent", &["n", "p"], divides().then(divided() + 1, 0));
    let without = define(
        "without_factor",
        &["n", "p"],
        divides().then(divided(), n()),
    );
    let least = [n(), n().under(Unary::LeastPrime)];
    let joined = |first: Node, op: Binary| {
        n().below(2)
            .then(0, first.join(op, Node::recur(vec![without(&least)])))
    };
    let mut features = vec![
        x.clone().under(Unary::FactorCount),
        of(
            x,
            "distinct_primes",
            n().below(2).then(0, Node::recur(vec![without(&least)]) + 1),
        ),
        of(x, "xor_of_exponents", joined(exponent(&least), Binary::Xor)),
        of(x, "largest_exponent", joined(exponent(&least), Binary::Max)),
        x.clone().under(Unary::LeastPrime).under(Unary::PrimesUpTo),
    ];
    for small in [2, 3] {
        let rest = if small == 2 {
            n() / n().under(Unary::Lowbit)
        } else {
            without(&[n(), small.into()])
        };
        let others = of(
            x,
            &format!("factors_but_{small}"),
            rest.under(Unary::FactorCount),
        );
        features.extend([
            others.clone(),
            others + (x.clone() % small).equals(0).then(1, 0),
        ]);
    }
    features
}

/// Features with few values, of which a law may be some function. Digits are taken in small bases and in `constants`.
pub(in crate::synth) fn coarse(x: &Node, constants: &[i64]) -> Vec<Node> {
    let recur = |argument: Node| Node::recur(vec![argument]);
    let mut features = of_prime_factors(x);
    features.extend([
        fibonacci_walk("fibonacci_index", 1.into(), 1, least_zeckendorf_part(x)),
        fibonacci_walk("fibonacci_index", 1.into(), 1, x.clone()),
        of(
            x,
            "zeckendorf_parts",
            n().equals(0).then(0, recur(n() - largest_fibonacci()) + 1),
        ),
    ]);
    let stated = constants
        .iter()
        .copied()
        .filter(|base| (6..=36).contains(base) && *base != 10)
        .take(4);
    for base in [2, 3, 4, 5, 10].into_iter().chain(stated) {
        let (digit, onward) = (|| n() % base, || recur(n() / base));
        let to_zero = |name: &str, step: Node| {
            of(
                x,
                &format!("{name}_base_{base}"),
                n().equals(0).then(0, step),
            )
        };
        features.extend([
            to_zero("digit_sum", digit() + onward()),
            to_zero("length", onward() + 1),
            to_zero("trailing_zeros", digit().equals(0).then(onward() + 1, 0)),
            to_zero(
                "last_nonzero_digit",
                digit().equals(0).then(onward(), digit()),
            ),
            of(
                x,
                &format!("leading_digit_base_{base}"),
                n().below(base).then(n(), onward()),
            ),
        ]);
        if base > 5 {
            continue;
        }
        for wanted in 0..base {
            let is_wanted = || digit().equals(wanted);
            features.push(to_zero(
                &format!("count_of_{wanted}"),
                is_wanted().then(onward() + 1, onward()),
            ));
            let further = Node::recur(vec![n() / base, Node::slot(1) + 1]);
            let body = n()
                .equals(0)
                .then(0, is_wanted().then(Node::slot(1), further));
            features.push(define(
                &format!("place_of_lowest_{wanted}_base_{base}"),
                &["n", "place"],
                body,
            )(&[x.clone(), 1.into()]));
        }
    }
    features
}

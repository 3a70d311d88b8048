//! Functions of one number that contest laws are often about: digits, primes, Fibonacci parts and roots.

use std::sync::Arc;

use crate::law::expr::{Expr, Function};
use crate::law::operations::{Binary, Unary};

fn define(name: &str, params: &[&str], body: Expr) -> impl Fn(&[Expr]) -> Expr + use<> {
    let params = params.iter().map(|&param| param.into()).collect();
    let function = Arc::new(Function { name: name.into(), params, growth: body.recurs().then_some(3), body });
    move |args| match args {
        [Expr::Var(_)] if function.growth.is_none() => function.body.clone().with(args),
        _ => Expr::Apply(function.clone(), args.to_vec()),
    }
}

fn n() -> Expr {
    Expr::Var(0)
}

/// A function that walks up the Fibonacci numbers `a`, `b` until `b` passes `n`, applied from 1, 2.
fn fibonacci_walk(name: &str, end: Expr, step: i64, argument: Expr) -> Expr {
    let (a, b) = (Expr::Var(1), Expr::Var(2));
    let onward = Expr::Recur(vec![n(), b.clone(), a + b.clone()]) + step;
    define(name, &["n", "a", "b"], n().below(b).then(end, onward))(&[argument, 1.into(), 2.into()])
}

fn largest_fibonacci() -> Expr {
    fibonacci_walk("largest_fibonacci", Expr::Var(1), 0, n())
}

/// The smallest of the distinct, non-adjacent Fibonacci numbers that sum to the argument.
fn least_zeckendorf_part(argument: &Expr) -> Expr {
    let body = n().join(Binary::AtMost, largest_fibonacci()).then(n(), Expr::Recur(vec![n() - largest_fibonacci()]));
    define("least_zeckendorf_part", &["n"], body)(std::slice::from_ref(argument))
}

/// The features that the enumeration takes as building blocks.
pub(super) fn common(x: &Expr) -> Vec<Expr> {
    let of = |name: &str, body: Expr| define(name, &["n"], body)(std::slice::from_ref(x));
    vec![
        x.clone().under(Unary::FactorCount),
        least_zeckendorf_part(x),
        of("odious", n() * 2 + 1 - n().under(Unary::Popcount) % 2),
        of("triangular_root", ((n() * 8 + 1).under(Unary::Isqrt) - 1) / 2),
        of("times_golden_ratio", (n() + (n() * 5 * n()).under(Unary::Isqrt)) / 2),
    ]
}

/// Features with few values, of which a law may be some function. Digits are taken in small bases and in `constants`.
pub(super) fn coarse(x: &Expr, constants: &[i64]) -> Vec<Expr> {
    let of = |name: &str, body: Expr| define(name, &["n"], body)(std::slice::from_ref(x));
    let recur = |argument: Expr| Expr::Recur(vec![argument]);
    let least = || n().under(Unary::LeastPrime);
    let rest = || n() / least();
    let odd_factors = (n() / n().under(Unary::Lowbit)).under(Unary::FactorCount);
    let (prime, divides) = (|| Expr::Var(1), || (n() % Expr::Var(1)).equals(0));
    let divided = || Expr::Recur(vec![n() / prime(), prime()]);
    let exponent = define("exponent", &["n", "p"], divides().then(divided() + 1, 0))(&[n(), least()]);
    let without = define("without_factor", &["n", "p"], divides().then(divided(), n()))(&[n(), least()]);
    let mut features = vec![
        of("xor_of_exponents", n().below(2).then(0, exponent.join(Binary::Xor, recur(without)))),
        x.clone().under(Unary::FactorCount),
        of(
            "distinct_primes",
            n().below(2).then(0, (rest() % least()).equals(0).then(recur(rest()), recur(rest()) + 1)),
        ),
        of("odd_factor_count", odd_factors.clone()),
        odd_factors.with(std::slice::from_ref(x)) + 1 - x.clone() % 2,
        x.clone().under(Unary::LeastPrime).under(Unary::PrimesUpTo),
        fibonacci_walk("fibonacci_index", 1.into(), 1, least_zeckendorf_part(x)),
        fibonacci_walk("fibonacci_index", 1.into(), 1, x.clone()),
        of("zeckendorf_parts", n().equals(0).then(0, recur(n() - largest_fibonacci()) + 1)),
    ];
    let own = constants.iter().copied().filter(|base| (6..=36).contains(base) && *base != 10).take(4);
    for base in [2, 3, 4, 5, 10].into_iter().chain(own) {
        let (digit, onward) = (|| n() % base, || recur(n() / base));
        let to_zero = |name: &str, step: Expr| of(&format!("{name}_base_{base}"), n().equals(0).then(0, step));
        features.extend([
            to_zero("digit_sum", digit() + onward()),
            to_zero("length", onward() + 1),
            to_zero("trailing_zeros", digit().equals(0).then(onward() + 1, 0)),
            to_zero("last_nonzero_digit", digit().equals(0).then(onward(), digit())),
            of(&format!("leading_digit_base_{base}"), n().below(base).then(n(), onward())),
        ]);
        for wanted in (0..base).filter(|_| base <= 5) {
            let is_wanted = || digit().equals(wanted);
            features.push(to_zero(&format!("count_of_{wanted}"), is_wanted().then(onward() + 1, onward())));
            let further = Expr::Recur(vec![n() / base, Expr::Var(1) + 1]);
            let body = n().equals(0).then(0, is_wanted().then(Expr::Var(1), further));
            features.push(define(&format!("place_of_lowest_{wanted}_base_{base}"), &["n", "place"], body)(&[
                x.clone(),
                1.into(),
            ]));
        }
    }
    features
}

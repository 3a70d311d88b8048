//! Work of every kind ends at the limits, and does no more than the request needs.

use std::ops::ControlFlow;
use std::time::Duration;

use sprague::{Context, Count, ErrorKind, Solve, Tabulate};

use crate::common::context;

/// A context that is interrupted as soon as its watcher is called. Work that never looks at its budget would finish.
fn interrupted() -> Context {
    Context::new().watch(|_| ControlFlow::Break(()))
}

#[test]
fn long_arithmetic_looks_at_its_limits() {
    let expressions = [
        "iroot(2 ** 1000000 - 1, 30000) % 7",
        "sum(isqrt(n) % 7 for n in [3 ** 600000, 5 ** 400000, 7 ** 300000])",
        "nim_mul(3 ** 600000, 5 ** 400000) % 7",
        "is_prime(2 ** 3217 - 1)",
    ];
    for expression in expressions {
        assert_eq!(
            interrupted().eval(expression).unwrap_err().kind(),
            ErrorKind::Interrupted,
            "{expression}"
        );
    }
    let mut count = Count::new("nim(n) for n in 0..=2");
    count.copies = Some(sprague::BigUint::from(3_u8).pow(60_000));
    count.modulus = Some(sprague::BigUint::from(7_u8).pow(60_000));
    assert_eq!(
        interrupted().count(&count).unwrap_err().kind(),
        ErrorKind::Interrupted
    );
    let long_run = Solve::new("sum(lasker(h) for h in 1..=2 ** 500000)");
    assert_eq!(
        interrupted().solve(&long_run).unwrap_err().kind(),
        ErrorKind::Interrupted
    );
}

#[test]
fn a_loop_ends_where_the_domain_or_a_guard_stops_it() {
    let moves = [
        ("g(n - k) for k in 1..=2 ** 40 if k != 3", "012012"),
        (
            "g(m) for k in 1..=2 ** 70 let m = n - k if k != 3",
            "012012",
        ),
        ("g(n - k * k) for k in 1..=2 ** 40", "010120"),
        ("g(n - 2 ** k) for k in 0..=2 ** 40", "012012"),
        ("g(m) for m in -2 ** 40..=2 ** 40 if m < n", "012345"),
        (
            "g(a) + g(n - k - a) for k in 1..=2 ** 40 for a in 0..=n - k",
            "012345",
        ),
    ];
    for (option, values) in moves {
        let context = context(&format!("game g(n): move {option}"));
        let table = context
            .time(Some(Duration::from_secs(100)))
            .table(&Tabulate::new("g(n) for n in 0..=5"))
            .unwrap();
        assert_eq!(
            table
                .values()
                .map(|value| value.to_string())
                .collect::<String>(),
            values,
            "{option}"
        );
    }
}

#[test]
fn a_move_in_a_large_position_is_short_as_text_and_whole_as_data() {
    let solution = sprague::solve("graph([(v + 1, v) for v in 0..<20000], 19999)").unwrap();
    assert!(solution.to_string().len() < 1000);
    assert_eq!(
        sprague::solve(&solution.winning_move.unwrap().after)
            .unwrap()
            .value,
        Some(0.into())
    );
}

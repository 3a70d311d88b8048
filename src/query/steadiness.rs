//! A request gives the same bytes however fast its clock runs, and on any number of threads.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use crate::{Check, Context, Count, Discovery, Find, Solve};

/// A context whose clock gains `tick` at each look, as if the machine were that busy, and which has no time limit.
fn under_clock(rules: &str, tick: Duration, threads: usize) -> Context {
    let looks = AtomicU64::new(0);
    let mut context = Context::new()
        .rules("rules", rules)
        .time(None)
        .threads(threads);
    context.limits.clock = Some(Arc::new(move || tick * looks.fetch_add(1, Relaxed) as u32));
    context
}

fn assert_steady(rules: &str, request: impl Fn(&Context) -> String) {
    let quiet = request(&under_clock(rules, Duration::ZERO, 1));
    assert_eq!(
        request(&under_clock(rules, Duration::from_millis(7), 3)),
        quiet
    );
}

fn solved(position: &str) -> impl Fn(&Context) -> String {
    move |context| {
        context
            .solve(&Solve {
                explain: true,
                ..Solve::new(position)
            })
            .unwrap()
            .to_string()
    }
}

#[test]
fn laws_and_their_evidence() {
    let rules =
        "game g(x, y): move g(x - k, y) for k in 1..=x/2 move g(x, y - k) for k in 1..=min(y, 3)";
    assert_steady(rules, |context| {
        match context.find(&Find::new("")).unwrap() {
            Discovery::Law(law) => law.to_string(),
            nothing => panic!("{nothing:?}"),
        }
    });
    assert_steady(rules, |context| {
        context
            .check(&Check {
                law: Some("x % 2 != y".into()),
                ..Check::new("")
            })
            .unwrap()
            .to_string()
    });
}

#[test]
fn solutions_and_counts() {
    let half = "game g(n): move g(n - k) for k in 1..=n/2";
    assert_steady(half, solved("g(1e18) + g(77)"));
    assert_steady(half, |context| {
        context
            .count(&Count::new("g(n) for n in 1..=1e18"))
            .unwrap()
            .to_string()
    });
    assert_steady(
        "game g(n): move g(a) + g(n - k - a) for k in 1..=2 for a in 0..=n - k",
        solved("g(1e18)"),
    );
    assert_steady("", solved("cram(5, 6) + nim(1)"));
}

#[test]
fn the_clock_can_still_end_a_request() {
    let context = under_clock(
        "game g(n): move g(n - k) for k in 1..=n/2",
        Duration::from_secs(1),
        1,
    );
    let error = context
        .time(Some(Duration::from_secs(30)))
        .solve(&Solve::new("g(1e18)"))
        .unwrap_err();
    assert_eq!(error.kind(), crate::ErrorKind::Limit);
}

//! The bound on a method's cost against the meter of its compiled code, which is its slow twin.

use super::laws::Round;
use super::planner::Planner;
use super::referee::Referee;
use super::worst::{self, Worst};
use crate::emit::{Language, Usage};
use crate::query::{Context, Time};

/// Between them they have loops, tables, arrays, maps, recursions, lists, words, cases and totals.
const PROBLEMS: [&str; 6] = [
    "problem: read n in 1..=3000, k in 1..=n print sum(x % k for x in 0..<n if x % 3 > 0 for y in [1, 2])",
    "def f(n) = if n < 2 then n else f(n / 2) + f(n / 3) problem: read n in 0..=300 print f(n)",
    "def f(n) = if n == 0 then 0 else (3 * f(n - 1) + 1) % 101 problem: cases in 1..=5 read n in 0..=900 print f(n)",
    "problem: read n in 1..=300 read n of a in 0..=1e9 print [sorted(a[0..=i])[i / 2] for i in 0..<n], unique(a)",
    "problem: cases in 1..=50 read s[1..=200] in \"ab\" require total(len(s)) <= 400
        print len([i for i in 0..<len(s) for j in 0..<i if s[i] == s[j]]), reversed(s)",
    "game g(n, xs): move g(n - k, xs) for k in xs
        problem: cases in 1..=9 read n in 0..=500 read 3 of a in 1..=9 play g(n, a) print value",
];
/// A bound that is this many times the worst input would refuse programs that are fine.
const LOOSEST: u64 = 200;

/// What the worst input of the problem's first method takes, and its bound.
fn worst_and_bound(rules: &str) -> (Usage, Usage) {
    let context = Context::new().rules("rules", rules);
    let session = &context.open(Time::Unlimited).unwrap();
    let referee = &Referee::new(session).unwrap();
    let mut planner = Planner::new(referee, Language::Cpp).unwrap();
    let method = planner
        .round(Round::Quick, &mut |method| Ok(Some(method)))
        .unwrap()
        .unwrap();
    assert!(method.is_bounded(), "{rules}");
    let worst =
        worst::search(referee.problem, &method.solution, referee, &mut 200_000_000).unwrap();
    let Worst::Fits { usage, .. } = worst else {
        panic!("no input fits {rules}")
    };
    (usage, method.bound.usage)
}

#[test]
fn no_input_takes_more_than_the_bound_and_some_input_comes_near_it() {
    for rules in PROBLEMS {
        let (usage, bound) = worst_and_bound(rules);
        assert!(
            usage.excess(bound).is_none(),
            "{rules}\n{usage:?} passes {bound:?}"
        );
        assert!(
            bound.operations < LOOSEST * usage.operations,
            "{rules}\n{usage:?} is far below {bound:?}"
        );
    }
}

/// This bound is not close, since it cannot tell which lists play reaches.
#[test]
fn no_input_takes_more_than_the_bound_on_a_search_of_lists() {
    let (usage, bound) = worst_and_bound(
        "game g(xs): move g(without(xs, i)) for i in 0..<len(xs) if xs[i] % 3 != len(xs) % 3
        problem: read n in 1..=4 read n of a in 0..=99 play g(a) print value",
    );
    assert!(usage.excess(bound).is_none(), "{usage:?} passes {bound:?}");
}

use proptest::prelude::*;

use super::{HeapLine, recognise};
use crate::base::Budget;
use crate::exact::testing;
use crate::games::octal::Code;
use crate::ir::{Component, Machine, Program, Value};

/// The game `g` of `rules`, whose last argument is the heap.
fn load(rules: &str, fixed: &[Value]) -> (Program, Component) {
    let program = testing::load(rules);
    let component = Component {
        game: program.game_named("g").unwrap(),
        args: fixed.iter().cloned().chain([9.into()]).collect(),
    };
    (program, component)
}

fn code_of(rules: &str, fixed: &[Value]) -> Option<Code> {
    let (program, component) = load(rules, fixed);
    recognise(&program, &component, fixed.len(), &Budget::unlimited()).unwrap()
}

#[test]
fn natural_statements_are_recognised() {
    let statements = [
        ("0.0300303", "game g(n): move g(n - k) for k in [2, 5, 7]"),
        ("0.333", "game g(n): move g(n - k) for k in 1..=min(n, 3)"),
        ("0.333", "game g(n): move g(m) for m in n - 3..<n"),
        ("0.333", "game g(n): move g(m) for m in max(0, n - 3)..<n"),
        ("0.333", "game g(n): move g(n - k) for k in 1..=n if k <= 3"),
        (
            "0.3033",
            "def steps = [1, 3, 4] game g(n): move g(n - k) for k in steps if k <= n",
        ),
        (
            "0.3033",
            "game g(n): move g(m) for m in 0..<n if n - m in [1, 3, 4]",
        ),
        (
            "0.33",
            "def less(n) = [n - 1, n - 2] game g(n): move g(m) for m in less(n)",
        ),
        (
            "0.22",
            "game g(n) where n >= 1: move g(n - 1) move g(n - 2)",
        ),
        ("0.32", "game g(n): move g(n - 1) move g(n - 2) if n > 2"),
        (
            "0.77",
            "game g(n): move g(a) + g(n - k - a) for k in 1..=2 for a in 0..=n - k",
        ),
        (
            "0.77",
            "game g(n): move g(a) + g(b) for k in [1, 2] for a in 0..=(n - k) / 2 let b = n - k - a",
        ),
        (
            "0.07",
            "game g(n): move g(i - 1) + g(n - i - 1) for i in 1..<n",
        ),
        (
            "0.137",
            "game g(n): move g(max(i - 2, 0)) + g(max(n - i - 1, 0)) for i in 1..=n",
        ),
        (
            "0.137",
            "game g(n): move end if n == 1 move g(n - 2) move g(a) + g(n - 3 - a) for a in 0..=n - 3",
        ),
        (
            "4.3",
            "game g(n): move g(n - 1) move g(a) + g(n - a) for a in 1..=n / 2",
        ),
        (
            "4!.0",
            "game g(n): move g(a) + g(n - a) for a in 1..<n if 2 * a != n",
        ),
        (
            "4!.0",
            "game g(n) where n > 0: move g(a) + g(n - a) for a in 1..=(n - 1) / 2",
        ),
        (
            "subtract([1, 50000000])",
            "game g(n): move g(n - k) for k in [1, 5e7] if n >= k",
        ),
    ];
    for (expected, rules) in statements {
        assert_eq!(
            code_of(rules, &[]).map(|code| code.to_string()).as_deref(),
            Some(expected),
            "{rules}"
        );
    }
    let with_set = code_of(
        "game g(set, n): move g(set, n - k) for k in set",
        &[Value::integers([1, 3]).unwrap()],
    );
    assert_eq!(with_set, Code::parse("0.303").ok());
}

#[test]
fn near_misses_are_refused() {
    let statements = [
        "game g(n): move g(n - 1) move g(n - 2) if n > 5e11",
        "game g(n): move g(n - 1) move g(n - 2) if n > 5e8",
        "game g(n): move g(n - 1) move g(n - 2) if n != 900",
        "game g(n): move g(n - 1) move g(n - 2) if n % 2 == 0",
        "game g(n): move g(n - 1) move g(n - 2) if n % 1000 != 999",
        "game g(n) where n != 700: move g(n - 1)",
        "game g(n) where n < 700: move g(n - 1)",
        "game g(n): move g(n - k) for k in 0..=2",
        "game g(n): move g(n - k) for k in 1..=n",
        "game g(n): move g(n - k) for k in 1..=1e18 if k < 3",
        "game g(n): move g(n - 1) move end",
        "game g(n): move g(n - 1) move end if n == 0",
        "game g(n): move h(n - 1) game h(n): move h(n - 2)",
        "game g(n): move g(a) + g(n - 1 - a) for a in 0..<n if a != 300 and n - 1 - a != 300",
        "game g(n): move g(a) + g(n - 1 - a) for a in 0..=min(n, 300)",
        "game g(n): move g(2 * a) + g(n - 1 - 2 * a) for a in 0..=n / 4",
        "game g(n): move g(a) + g(n - 1 - a) for a in 1..<n if 2 * a != n - 1",
        "game g(n): move g(n - 1 / 0)",
        "def f(n) = f(n + 1) game g(n): move g(f(n))",
    ];
    for rules in statements {
        let (program, component) = load(rules, &[]);
        assert_eq!(
            recognise(&program, &component, 0, &Budget::unlimited()).unwrap(),
            None,
            "{rules}"
        );
    }
    assert_eq!(
        code_of("game g(k, n): move g(k + 1, n - k)", &[1.into()]),
        None
    );
}

/// Rules that are often an octal game, and often just miss.
fn rules() -> impl Strategy<Value = String> {
    let bound =
        r"(n|n|n - [1-4]|n / 2|\(n - [1-4]\) / 2|n / 2 - 1|min\(n, [1-9]\)|max\(n - 9, [1-3]\))";
    let condition =
        |left: &str| format!(r"( if {left} (<|<=|>|>=|!=|==) ([0-4]|[1-4][0-9]|n - [1-4]))?");
    let take = format!(
        r" move g\(n - k\) for k in [12]\.\.=([1-4]|min\(n, 3\)){}",
        condition("(n|k|n - k)")
    );
    let split = format!(
        r" move g\(a\) \+ g\(n - [0-3] - a\) for a in [012]\.\.[=<]{bound}{}",
        condition(r"(n|a|2 \* a|n - a)")
    );
    let whole = r" move end if n (==|<) [1-5]";
    let pattern = format!(r"game g\(n\)( where n > 0)?:({take}|{split}|{split}|{whole}){{1,2}}");
    proptest::string::string_regex(&pattern).unwrap()
}

#[test]
fn a_recognised_code_has_the_options_of_the_rules_at_every_size() {
    let accepted = std::cell::Cell::new(0);
    let mut runner = proptest::test_runner::TestRunner::new(ProptestConfig::with_cases(800));
    let outcome = runner.run(&rules(), |rules| {
        let Some(code) = code_of(&rules, &[]) else {
            return Ok(());
        };
        accepted.set(accepted.get() + 1);
        let (program, component) = load(&rules, &[]);
        let budget = Budget::unlimited();
        let line = HeapLine {
            program: &program,
            component: &component,
            slot: 0,
            budget: &budget,
        };
        for heap in (1..70).chain([500, 501]) {
            let mut written = std::collections::BTreeSet::new();
            let mut coded = std::collections::BTreeSet::new();
            let mut machine = Machine::new(&program, &budget);
            let by_rules = machine.options(&line.at(heap), &mut |option| {
                written.insert(line.heaps(option));
                Ok(())
            });
            let by_code = code.options(&heap.into(), &budget, &mut |heaps| {
                coded.insert(super::pair(heaps.iter()));
                Ok(())
            });
            by_rules.and(by_code).unwrap();
            prop_assert_eq!(written, coded, "heap {} of {}", heap, code);
        }
        Ok(())
    });
    outcome.unwrap();
    assert!(
        accepted.get() > 40,
        "only {} were recognised",
        accepted.get()
    );
}

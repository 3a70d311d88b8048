//! Compares lowered code with the naive solver on random rules: interpreted and compiled, whole and pruned.

use super::engine::Engine;
use super::{Depth, Solution};
use crate::Context;
use crate::base::{Budget, ErrorKind, Result};
use crate::engine::Naive;
use crate::exact::Components;
use crate::ir::Component;
use crate::query::{Session, Time};

/// Templates for each kind of expression, by the character that stands for it: `#` an integer, `?` a condition, `~` a
/// list of integers, `^` a string and `;` a list of lists or strings. `$` is a small number. The first few of each kind
/// have no parts.
const KINDS: [(char, usize, &[&str]); 5] = [
    (
        '#',
        4,
        &[
            "n",
            "k",
            "$",
            "len(xs)",
            "len(~)",
            "len(^)",
            "len(;)",
            "sum(~)",
            "(# + #)",
            "(# - #)",
            "(# * #)",
            "(# / $)",
            "(# % $)",
            "(# xor #)",
            "(# & # | #)",
            "(# << $ >> k)",
            "min(~ + [#])",
            "max(#, #)",
            "gcd(~ + [6])",
            "mex(~)",
            "(~ + [7])[0]",
            "(~)[k]",
            "(if ? then # else #)",
            "sum(i * # for i in ~ if ?)",
            "total(~)",
            "(# ** 2)",
            "(2 ** abs(#))",
            "isqrt(abs(#))",
            "popcount(abs(#))",
            "bitlen(abs(#))",
            "lowbit(#)",
            "(-#)",
            "trailing_zeros(abs(#) + 1)",
            "max(a - b for (a, b) in [(#, 1), (2, #)] + pairs)",
            "len(#..<#)",
            "sum(len(p) for p in partitions(# % 6))",
            "sum(i for i in 0..=99 if i * i <= #)",
            "nim_mul(abs(#), $)",
        ],
    ),
    (
        '?',
        2,
        &[
            "n > k",
            "s == \"ab\"",
            "# < #",
            "# <= # != #",
            "(? and ?)",
            "(? or ?)",
            "(not ?)",
            "# in ~",
            "# not in [#, #]",
            "# in #..=#",
            "~ < ~",
            "~ == ~",
            "^ <= ^",
            "^ != ^",
            "^ in ^",
            "(#, #) == (#, k)",
            "is_prime(#)",
            "(?) == (?)",
            "any(? for c in ^ if c != \"a\")",
            "all(i < # for i in ~)",
            "any([?, ?])",
            "~ in subsets([1, 2])",
            "^ in [\"a\", ^]",
        ],
    ),
    (
        '~',
        3,
        &[
            "xs",
            "[]",
            "[k, 2]",
            "[#, #]",
            "(~ + ~)",
            "(~)[#..<#]",
            "(~)[1..=k]",
            "sorted(~)",
            "reversed(~)",
            "unique(~)",
            "[i + # for i in ~ if ?]",
            "replace(~ + [0], 0, #)",
            "digits(abs(#), 3)",
            "divisors(abs(#) + 1)",
            "(0..<# % 5)",
            "prime_factors(abs(#) + 1)",
            "(if ? then ~ else ~)",
            "backward(~)",
            "min(~, ~)",
            "max(subsets((~)[0..<3]))",
            "[len(p) for p in ;]",
        ],
    ),
    (
        '^',
        3,
        &[
            "s",
            "\"a\"",
            "\"ba\"",
            "(^ + ^)",
            "(^)[k..<k + $]",
            "(^ + \"b\")[0]",
            "reversed(^)",
            "(if ? then ^ else ^)",
            "replace(^ + \"c\", 0, ^)",
            "repeated(^, # % 3)",
            "max(^ + \"a\")",
            "sorted([^, ^])[0]",
        ],
    ),
    (
        ';',
        1,
        &[
            "[xs, [k]]",
            "[~, ~]",
            "unique([^, ^, s])",
            "sorted([~, ~, xs])",
            "subsets((^)[0..<2])",
            "unique(^)",
        ],
    ),
];

const HELPERS: &str = "def pairs = [(1, 2), (5, 3)]
    def total(ys) = if ys == [] then 0 else ys[0] + total(ys[1..<len(ys)])
    def backward(ys) = if len(ys) < 2 then ys else backward(ys[1..<len(ys)]) + [ys[0]]
    def repeated(t, times) = if times == 0 then \"\" else t + repeated(t, times - 1)
    def chain(m, ys, t, p) = if m < 0 then end else g(m, ys, t, p) + chain(m - 2, ys, t, p)
    game h(m, p) where m != 3: move sum(h(i, p) for i in j..<m) for j in max(m - p, 0)..=m move h(m - 2, p)";

/// Each lowers `n`, so play ends. `@` stands for the other arguments.
const OPTIONS: [&str; 8] = [
    "g(n - k, @)",
    "g(n - k, @) + g(n - 1 - abs(#) % 3, @)",
    "(if ? then g(n - 1, @) else end)",
    "(abs(#) % 2 * 2 + 1) * g(n - k, @) + 2 * h(n + 4, p)",
    "sum(g(i, @) for i in 0..<n if ?)",
    "chain(n - k, @)",
    "h(n + k, p) + g(n - k, xs, s, p)",
    "g(n - k, [x * 2 ** 40 % 1000003 for x in xs], s, p)",
];

fn fill(template: &str, depth: u32, random: &mut fastrand::Rng) -> String {
    let part = |character: char| match KINDS.iter().find(|(symbol, ..)| *symbol == character) {
        Some(&(_, simple, templates)) => {
            let template =
                templates[random.usize(..if depth == 0 { simple } else { templates.len() })];
            fill(template, depth.saturating_sub(1), random)
        }
        None if character == '$' => random.u8(1..5).to_string(),
        None => character.to_string(),
    };
    template.chars().map(part).collect()
}

fn rules(random: &mut fastrand::Rng) -> String {
    let mut one = || {
        let option =
            OPTIONS[random.usize(..OPTIONS.len())].replace('@', "(~)[0..<4], (^)[0..<3], p");
        let guard = ["", " if ?"][random.usize(..2)];
        fill(&format!(" move {option} for k in 1..=$ {guard}"), 2, random)
    };
    let moves = one() + &one();
    let domain = ["", "where len(xs) != 3", "where s != \"a\" or n > p"][random.usize(..3)];
    format!("{HELPERS} game g(n, xs, s, p) {domain}:{moves}")
}

/// The solution by the small machine or by machine code, and the steps that it took.
fn solved(
    session: &Session,
    root: &Component,
    depth: Depth,
    compiles: bool,
) -> Option<(Result<Option<Solution>>, u64)> {
    let mut engine = Engine::new(&session.program, root, &session.budget)?;
    engine.compile_after(compiles.then_some(0));
    let start = session.budget.steps();
    let solution = engine.solve(&session.program, root, depth, None, &session.budget);
    Some((solution, session.budget.steps() - start))
}

fn naive(session: &Session, root: &Component) -> Result<u64> {
    Naive::default().value(
        &Components {
            program: &session.program,
            budget: &session.budget,
        },
        root,
        &session.budget,
    )
}

fn open<'c>(context: &'c Context, position: &str) -> (Session<'c>, Component) {
    let session = context.open(Time::Unlimited).unwrap();
    let root = session.position(position).unwrap().0[0]
        .piece
        .sample()
        .clone();
    (session, root)
}

#[test]
fn random_rules_on_lists_and_strings_get_the_values_and_faults_of_the_naive_solver() {
    let rounds = std::env::var("SPRAGUE_ROUNDS").map_or(150, |rounds| rounds.parse().unwrap());
    let [mut values, mut faults, mut pruned] = [0; 3];
    for seed in 0..rounds {
        let rules = rules(&mut fastrand::Rng::with_seed(seed));
        let context = Context::new().rules("random", &rules);
        let (session, root) = open(&context, "g(5, [3, 200], \"abb\", 2)");
        let expected = naive(&session, &root).map_err(|error| error.kind());
        for depth in [Depth::Whole, Depth::Pruned] {
            // The first run may spend steps on a warning, which is given once.
            let runs =
                [false, false, true].map(|compiles| solved(&session, &root, depth, compiles));
            let [_, Some((first, steps)), Some((second, compiled_steps))] = runs else {
                continue;
            };
            assert!(
                !matches!(first, Ok(Some(_))) || steps == compiled_steps,
                "{steps} and {compiled_steps} steps under {rules}"
            );
            for solution in [first, second] {
                match solution {
                    Ok(None) => {}
                    Ok(Some(Solution {
                        is_whole: false, ..
                    })) if expected.is_err() => assert!(depth == Depth::Pruned),
                    Ok(Some(Solution { value, is_whole })) => {
                        assert_eq!(Ok(value), expected, "{rules}");
                        values += 1;
                        pruned += u64::from(!is_whole);
                    }
                    Err(error) => {
                        assert_eq!(Err(error.kind()), expected, "{rules}");
                        faults += 1;
                    }
                }
            }
        }
    }
    assert!(
        values > 2 * rounds && faults > rounds / 20 && pruned > rounds / 10,
        "{values}, {faults}, {pruned}"
    );
}

#[test]
fn large_values_long_paths_and_growing_tables_keep_their_values() {
    let cases = [
        (
            "game g(n, s): move g(n - k, s + \"\") for k in 1..=n if k != 7",
            "g(1500, \"a long enough string\")",
        ),
        (
            "game g(n): move sum(g(i) for i in k..<n) for k in 1..=n",
            "g(160)",
        ),
        (
            "game g(n): move g(n - k) for k in [1, 3, 4, 900]",
            "g(200000)",
        ),
        (
            "game g(n): move g(n / a) + g(n / (a + 1)) for a in 2..=4 if a <= n",
            "g(2 ** 62)",
        ),
        (
            "game g(a, b, c): move g(a / 2, b, c - 1) move g(a - a / 3 - 1, b / 5, c) if c > 0",
            "g(2 ** 50, 2 ** 31, 9)",
        ),
        (
            "game g(xs): move g([y for y in xs if x % y != 0]) for x in xs",
            "g(1..=20)",
        ),
        (
            "game g(n): move g(n - k * k) for k in 1..=2 ** 40 move g(m) for m in -2 ** 40..=n if 3 * m < n",
            "g(900)",
        ),
    ];
    for (rules, position) in cases {
        let context = Context::new().rules("rules", rules);
        let (session, root) = open(&context, position);
        let expected = naive(&session, &root).unwrap();
        for (depth, compiles) in [
            (Depth::Whole, true),
            (Depth::Pruned, true),
            (Depth::Pruned, false),
        ] {
            let solution = solved(&session, &root, depth, compiles).unwrap().0.unwrap();
            assert_eq!(solution.unwrap().value, expected, "{rules}");
        }
    }
}

#[test]
fn a_walk_goes_on_where_its_turn_ended() {
    let context = Context::new().rules(
        "rules",
        "game g(xs): move g([y for y in xs if x % y != 0]) for x in xs",
    );
    let (session, root) = open(&context, "g(1..=16)");
    let budget = &Budget::unlimited();
    for depth in [Depth::Whole, Depth::Pruned] {
        let mut engine = Engine::new(&session.program, &root, budget).unwrap();
        let turn = |_: &u32| {
            budget
                .attempt(2000, |turn| {
                    engine.solve(&session.program, &root, depth, None, turn)
                })
                .unwrap()
                .is_none()
        };
        let turns = (0..10_000).take_while(turn).count();
        assert!((10..10_000).contains(&turns), "{turns}");
        assert_eq!(
            engine.peek(&root, depth).unwrap().value,
            naive(&session, &root).unwrap()
        );
    }
}

#[test]
fn a_cycle_is_named_and_a_half_legal_option_is_warned_of() {
    let context = Context::new().rules("rules", "game g(s): move g(s[1..<len(s)] + s[0])");
    let (session, root) = open(&context, "g(\"abc\")");
    let error = solved(&session, &root, Depth::Pruned, false)
        .unwrap()
        .0
        .err()
        .unwrap();
    assert!(
        error.kind() == ErrorKind::Input && error.message().contains("g(\"bca\") -> g(\"cab\")"),
        "{error:?}"
    );

    let context = Context::new().rules("rules", "game g(n): move g(n - 1) + g(n - 2)");
    let (session, root) = open(&context, "g(9)");
    assert!(
        solved(&session, &root, Depth::Whole, true)
            .unwrap()
            .0
            .is_ok()
    );
    assert!(
        session
            .program
            .warning()
            .is_some_and(|warning| warning.contains("g(-1) is outside"))
    );
}

#[test]
fn keeping_long_words_costs_steps_so_that_an_allowance_bounds_the_memory() {
    const LETTERS: u64 = 4000;
    let context = Context::new().rules("rules", "game g(s): move g(s[1..<len(s)]) if len(s) > 0");
    let (session, root) = open(
        &context,
        &format!("g(\"{}\")", "a".repeat(LETTERS as usize)),
    );
    let (solution, steps) = solved(&session, &root, Depth::Whole, false).unwrap();
    assert_eq!(solution.unwrap().unwrap().value, 0);
    let bytes_in_table = LETTERS * LETTERS / 2;
    assert!(bytes_in_table / steps <= 8, "{steps}");
}

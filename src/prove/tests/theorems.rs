//! Each theorem on laws that are written here, in other spellings than its own, and on near misses.

use super::*;
use crate::prove::{known_laws, twin};

const BLOCK: &str = "game g(a, b) where not (a < 1 or b < 1):
    move sum(g(r, c) for (r, c) in block if not ((a, b) == (r, c))) for block in blocks(a, b)";
const EUCLID: &str = "def times(k, unit) = unit * k
    game g(a, b): move g(a, b - times(k, a)) if a > 0 for k in 1..=b / a move g(a - k * b, b) if b != 0 for k in 1..<a / b + 1";
const POSITIVE_EUCLID: &str = "game g(a, b) where min(a, b) > 0: move g(a, b - k * a) for k in 1..=b / a move g(a - b * k, b) for k in 1..=a / b";
const SQUARE_ROOT: &str = "game g(n): move g(m) for m in n - isqrt(n)..<n";
const CUBE_ROOT: &str = "game g(n): move g(n - k) for k in 1..=n if k * k * k <= n";
const QUOTIENT: &str = "game g(n, d) where d > 0: move g(n - k, d) for k in 1..=n / d";

/// Rules, a true law, a word of the theorem's name, and the side of the table that the law is held to.
const TRUE: [(&str, &str, &str, i64); 14] = [
    (
        BLOCK,
        "if min(x, y) > 1 then 1 << x + y - 2 else lowbit(max(x, y))",
        "block",
        5,
    ),
    (
        BLOCK,
        "if x == 1 then lowbit(y) else if y == 1 then x & -x else 2 ** (y - 2 + x)",
        "block",
        5,
    ),
    (
        EUCLID,
        "x > 0 and y > 0 and (x == y or max(x, y) ** 2 > max(x, y) * min(x, y) + min(x, y) ** 2)",
        "golden",
        30,
    ),
    (
        POSITIVE_EUCLID,
        "abs(y ** 2 - x ** 2) / (y * x)",
        "positive",
        30,
    ),
    (
        POSITIVE_EUCLID,
        "abs(x * x - y * y) > x * y",
        "positive",
        30,
    ),
    (
        SQUARE_ROOT,
        "if x != isqrt(x) * isqrt(x) then law(x - 1 - isqrt(x)) else isqrt(x)",
        "Levine",
        15,
    ),
    (
        SQUARE_ROOT,
        "if x == 0 then 0 else if isqrt(x) > isqrt(x - 1) then isqrt(x) else law(x - isqrt(x) - 1)",
        "Levine",
        15,
    ),
    (
        CUBE_ROOT,
        "f(x)\ndef f(n) = if r(n) ** 3 == n then r(n) else f(n - r(n) - 1)\ndef r(n) = iroot(n, 3)",
        "Levine",
        20,
    ),
    (
        QUOTIENT,
        "if x / y * y == x then x / y else law(x - x / y - 1, y)",
        "Levine",
        30,
    ),
    (
        QUOTIENT,
        "if x < y then 0 else if x % y == 0 then x / y else law(x - (x / y + 1) * ((x % y + x / y) / (x / y + 1)), y)",
        "Levine",
        30,
    ),
    (
        "game g(n): move g(n - k) for k in 1..=min(isqrt(n), 5)",
        "if isqrt(x) <= 5 and isqrt(x) ** 2 == x then isqrt(x) else law(x - min(isqrt(x), 5) - 1)",
        "Levine",
        15,
    ),
    (
        "game g(n, r) where r >= 2: move g(n - k, r) for k in 2..=r",
        "f(x, y)\ndef f(n, r) = n % (2 + r) / 2",
        "range",
        20,
    ),
    (
        "game g(a, b) where a >= 1 and b >= 1: move g(r, b) + g(a, c) + g(r, c) for r in 1..<a for c in 1..<b",
        "nim_mul(y - 1, x - 1)",
        "Tartan",
        8,
    ),
    (
        "game g(n): move g(n - k) for k in 1..=n / 2",
        "if x % 2 == 1 then law(x / 2) else x / 2",
        "Levine",
        12,
    ),
];

#[test]
fn theorems_prove_their_laws_in_any_spelling() {
    for (rules, law, name, side) in TRUE {
        let mut trial = Trial::new(rules, law).expect(law);
        let argument = match trial.patient_decision() {
            Decision::Proved(argument) => argument,
            Decision::Undecided(obstacle) => panic!("{law}: {obstacle}"),
            Decision::Refuted(_) => panic!("{law}"),
        };
        assert!(argument.method.contains(name), "{law}: {}", argument.method);
        trial.assert_true(side, argument.is_for_winner, law);
    }
}

#[test]
fn theorems_prove_no_near_miss() {
    let root_law = "if isqrt(x) ** 2 == x then isqrt(x) else law(x - isqrt(x) - 1)";
    let quotient_law = "if x % y == 0 then x / y else law(x - x / y - 1, y)";
    for (rules, law) in [
        (
            BLOCK,
            "if min(x, y) == 1 or x == 10 ** 30 then lowbit(x + y - 1) else 2 ** (x + y - 2)",
        ),
        (
            BLOCK,
            "if min(x, y) == 1 then lowbit(x + y - 1) else 2 ** (x + min(y, 10 ** 30) - 2)",
        ),
        (
            &BLOCK.replace("b < 1", "b < 2"),
            "if min(x, y) == 1 then lowbit(x + y - 1) else 2 ** (x + y - 2)",
        ),
        (
            EUCLID,
            "max(x, y) > (min(x, y) + isqrt(5 * min(x, y) ** 2)) / 2 and min(x, y) > 0",
        ),
        (
            POSITIVE_EUCLID,
            "abs(x * x - y * y) / (x * min(y, 10 ** 30))",
        ),
        (
            SQUARE_ROOT,
            "if isqrt(x) ** 2 == x and x != 10 ** 30 then isqrt(x) else law(x - isqrt(x) - 1)",
        ),
        (
            SQUARE_ROOT,
            "if isqrt(x) ** 2 == x then isqrt(x) else law(x - min(isqrt(x), 10 ** 30) - 1)",
        ),
        (
            SQUARE_ROOT,
            "if isqrt(x) > isqrt(x - 1) then isqrt(x) else law(x - isqrt(x) - 1)",
        ),
        (
            "game g(n): move g(n - k) for k in 1..=isqrt(n) if k != 10 ** 30",
            root_law,
        ),
        (
            "game g(n): move g(n - k) for k in 1..=min(isqrt(n), 10 ** 30)",
            root_law,
        ),
        (
            "game g(n) where n != 10 ** 30: move g(n - k) for k in 1..=isqrt(n)",
            root_law,
        ),
        (
            "game g(n): move g(n - k) for k in 1..=2 * isqrt(n)",
            "if isqrt(x) ** 2 == x then min(x, 2 * isqrt(x)) else law(x - min(x, 2 * isqrt(x)) - 1)",
        ),
        (
            CUBE_ROOT,
            "if iroot(x, 3) ** 2 == x then iroot(x, 3) else law(x - iroot(x, 3) - 1)",
        ),
        (&QUOTIENT.replace("where d > 0", ""), quotient_law),
        (
            QUOTIENT,
            "if x % y == 0 then x / y else law(x - x / y - 1, min(y, 10 ** 30))",
        ),
    ] {
        let decision = Trial::new(rules, law).expect(law).patient_decision();
        assert!(
            !matches!(decision, Decision::Proved(_)),
            "{rules} law {law}"
        );
    }
}

#[test]
fn every_law_that_is_offered_is_true() {
    let budget = &Budget::unlimited();
    let catalogue = [
        "nim",
        "lasker",
        "turning_turtles",
        "mock_turtles",
        "ruler",
        "corners",
        "rugs",
        "wythoff",
        "euclid",
    ];
    let written = [
        (BLOCK, 5),
        (POSITIVE_EUCLID, 30),
        (SQUARE_ROOT, 15),
        (CUBE_ROOT, 20),
        (QUOTIENT, 30),
        ("game g(n): move g(n - k) for k in 1..=isqrt(n + 7)", 15),
        (
            "game g(n, most): move g(m, 3 * (n - m)) for m in max(0, n - most)..<n",
            30,
        ),
        (
            "game g(n, last): move g(n - t, t) for t in 1..=n if t <= last * last",
            30,
        ),
    ];
    let games = catalogue
        .map(|name| ("", name, 9))
        .into_iter()
        .chain(written.map(|(rules, side)| (rules, "g", side)));
    for (rules, name, side) in games {
        let program = loaded(rules).unwrap();
        let slice = Slice::whole(&program, program.game_named(name).unwrap());
        let laws = known_laws(&program, &slice, &slice.names(&program), budget).unwrap();
        assert!(!laws.is_empty(), "{name} {rules}");
        for law in laws {
            let program = law
                .definitions
                .map_or(program.clone(), |(program, _)| program);
            let mut trial = Trial::of(program, slice.game, law.function);
            trial.assert_true(side, law.is_for_winner, &format!("{name} {rules}"));
            assert!(
                matches!(trial.claims().prove(budget).unwrap(), Decision::Proved(_)),
                "{name} {rules}"
            );
        }
    }
}

#[test]
fn only_the_same_options_make_a_twin() {
    let cases = [
        ("game g(h): move g(h - k) for k in 1..=h", Some("nim")),
        (
            "game g(h): move g(h - k) for k in 1..=h if k != 2 ** 70",
            None,
        ),
        ("game g(h) where h != 5: move g(m) for m in 0..<h", None),
        (
            "game g(h): move g(h - a) + g(a) for a in 1..<h move g(m) for m in 0..<h",
            Some("lasker"),
        ),
        (
            "game g(a, b): move g(a, b - k * a) if a > 0 and b > 0 for k in 1..=b / a",
            None,
        ),
        (
            "game g(a, b): move g(a, b - a * k) if a > 0 for k in 1..=b / a move g(a - k * b, b) if b > 0 for k in 1..=a / b",
            Some("euclid"),
        ),
        (
            "game g(a, b): move g(a, b - a * k) for k in 1..=b / a move g(a - k * b, b) if b > 0 for k in 1..=a / b",
            None,
        ),
        (
            "game g(a, b): move g(a, b - a * k) if a > 0 for k in 1..=b / a move g(a - k * b, b) if b > 0 for k in 1..=(a - 1) / b",
            None,
        ),
        (
            "game g(n, m): move g(n - k, k + k) for k in 1..=m",
            Some("fibonacci"),
        ),
    ];
    for (rules, expected) in cases {
        let program = loaded(rules).unwrap();
        let twin = twin(
            &program,
            program.game_named("g").unwrap(),
            &Budget::unlimited(),
        )
        .unwrap();
        assert_eq!(
            twin.map(|twin| program.game(twin).name.as_str()),
            expected,
            "{rules}"
        );
    }
}

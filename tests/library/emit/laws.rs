//! The code that `find --emit` prints, against the table and against the law far beyond it.

use sprague::{BigInt, Find, Language, Player, Solve};

use crate::common::{context, found, predicted};
use crate::program::{LANGUAGES, run_law};

/// Rules, whether the law is for the winner, and how large its arguments may be. Some variables have awkward names.
const GAMES: [(&str, bool, u64); 11] = [
    (
        "game g(int): move g(int - k) for k in 1..=int/2",
        false,
        1_000_000_000_000_000_000,
    ),
    (
        "game g(n): move g(a) + g(n - k - a) for k in 1..=2 for a in 0..=(n - k)/2",
        false,
        1_000_000_000_000_000_000,
    ),
    (
        "game g(lambda): move g(lambda - k) for k in [2, 5, 7]",
        true,
        1_000_000_000_000_000_000,
    ),
    (
        "game g(trailing_zeros) where trailing_zeros >= 1: move g(trailing_zeros - d) for d in divisors(trailing_zeros)",
        false,
        1 << 59,
    ),
    (
        "game g(n): move g(n - b) + g(n - 2 * b) for b in 1..=n/2",
        false,
        1_000_000_000_000_000_000,
    ),
    (
        "game g(n) where n >= 1: move g(d) for d in divisors(n) if d < n",
        false,
        1_000_000_000,
    ),
    (
        "game g(fn, k) where k >= 1: move g(fn - t, k) for t in 1..=fn/k",
        false,
        1_000_000_000,
    ),
    (
        "game g(x, y): move g(a, y) + g(x, b) + g(a, b) for a in 0..<x for b in 0..<y",
        false,
        1_000_000_000_000_000_000,
    ),
    (
        "game g(x, y) where x >= 1 and y >= 1: move g(k, h - k) for h in [x, y] for k in 1..<h",
        false,
        1 << 59,
    ),
    (
        "game g(x, y): move g(x - a * k, y - b * k) for (a, b) in [(0, 1), (1, 0), (1, 1)] for k in 1..=max(x, y)",
        true,
        1_000_000_000_000_000_000,
    ),
    (
        "misere game g(x, y): move g(x - k, y) for k in 1..=x move g(x, y - k) for k in 1..=y",
        true,
        1_000_000_000_000_000_000,
    ),
];

#[test]
fn emitted_laws_give_the_table_and_the_law_in_every_language() {
    for (rules, winner, largest) in GAMES {
        let context = context(rules);
        let mut request = Find::new("");
        request.winner = winner;
        let law = found(rules, &request);
        let shown = |first: bool, value: Option<sprague::Nimber>| match value {
            Some(value) if !winner => format!("{value}\n"),
            _ => format!("{}\n", u8::from(first)),
        };
        let (mut points, mut expected) = (Vec::new(), String::new());
        for first in (1..=80).chain([largest / 7, largest - 1, largest]) {
            let point = &[first, first * 5 / 8 + 1][..law.variables().len()];
            points.push(
                point
                    .iter()
                    .map(u64::to_string)
                    .collect::<Vec<_>>()
                    .join(", "),
            );
            expected += &if first <= 80 {
                let exact = context
                    .solve(&Solve::new(format!("g({})", points[points.len() - 1])))
                    .unwrap();
                shown(exact.winner == Player::First, exact.value)
            } else {
                let predicted = predicted(&law, point.iter().copied());
                shown(predicted.winner == Player::First, predicted.value)
            };
        }
        for language in LANGUAGES {
            assert_eq!(
                run_law(&law, language, &points),
                expected,
                "{}",
                law.emit(language).unwrap()
            );
        }
    }
}

#[test]
fn a_stated_law_that_no_search_finds_is_emitted() {
    let rules = "def low(m) = if m == 0 then 0 else low(m / 10) + m % 10
        game g(n): move nim(k) for k in 0..<low(n * n + 7) % 5 law low(n * n + 7) % 5";
    let mut request = Find::new("");
    request.to = Some(12_u32.into());
    let law = found(rules, &request);
    for language in LANGUAGES {
        assert_eq!(
            run_law(&law, language, &["0".into(), "9".into(), "1000".into()]),
            "2\n1\n3\n"
        );
    }
}

#[test]
fn listed_points_are_written_as_comparisons() {
    let rules = "game g(x, y): move nim(0) if (x, y) not in [(0, 0), (1, 2)]
        law if (x, y) in [(0, 0), (1, 2)] then 0 else 1";
    let law = found(rules, &Find::new(""));
    assert!(!law.emit(Language::Cpp).unwrap().contains("vector"));
    for language in LANGUAGES {
        let points = ["0, 0", "1, 2", "1, 0", "2, 1"].map(String::from);
        assert_eq!(run_law(&law, language, &points), "0\n0\n1\n1\n");
    }
}

#[test]
fn the_bound_chooses_the_width() {
    let rules = "game g(x, y): move g(a, y) + g(x, b) + g(a, b) for a in 0..<x for b in 0..<y";
    let narrow = found(
        rules,
        &Find::new("g(x, y) for x in 0..=1e9 for y in 0..=1e9"),
    );
    let code = narrow.emit(Language::Cpp).unwrap();
    assert!(
        code.contains("0 <= x, y <= 10^9") && !code.contains("Wide"),
        "{code}"
    );
    let code = found(rules, &Find::new("")).emit(Language::Cpp).unwrap();
    assert!(
        code.contains("0 <= x, y <= 10^18") && !code.contains("__int128"),
        "{code}"
    );
}

#[test]
fn python_is_exact_where_the_law_recurs_thousands_deep() {
    let law = found(
        "game g(n): move g(n - 1) move 3 * g(n / 2) if n > 0 and n % 2 == 0",
        &Find::new(""),
    );
    let far = BigInt::from(5) << 3001_u32;
    let expected = predicted(&law, [far.clone()]).value.unwrap();
    assert_eq!(
        run_law(&law, Language::Python, &[far.to_string()]),
        format!("{expected}\n")
    );
}

#[test]
fn the_header_states_the_domain() {
    let code = found(
        "game g(n) where n >= 3: move g(n - k) for k in [1, 3, 4]",
        &Find::new(""),
    )
    .emit(Language::Rust)
    .unwrap();
    assert!(code.contains("`g(n) where n >= 3`"), "{code}");
}

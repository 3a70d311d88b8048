//! Each kind of law of a list or a word, and its code, against the exact values.

use sprague::{Find, Tabulate};

use crate::common::{checked, context, found};
use crate::program::{LANGUAGES, run_law};

const STAIRCASE: &str = "game g(xs, k) where k >= 1:
    move g(replace(replace(xs, i, xs[i] - t), i - 1, xs[i - 1] + t), k) for i in 1..<len(xs) for t in 1..=min(k, xs[i])";
const LASKER: &str = "game g(xs):
    move g(replace(xs, i, v)) for i in 0..<len(xs) for v in 0..<xs[i]
    move g(sorted(without(xs, i) + [a, xs[i] - a])) for i in 0..<len(xs) for a in 1..=xs[i] / 2";
const DECREMENTING: &str = "game g(xs) where len(xs) > 0 and min(xs) >= 1 and gcd(xs) == 1:
    move g([y / d for y in ys]) for i in 0..<len(xs) if xs[i] > 1 let ys = replace(xs, i, xs[i] - 1) let d = gcd(ys)";
const PAIRS: &str = r#"game g(s):
    move g(s[0..<i] + s[i + 2..<len(s)]) for i in 0..<len(s) - 1 if s[i..<i + 2] in ["01", "10"]"#;
/// Take the first letter, or the first two if the first is `b`, or the first three if it is `a`.
const READING: &str = r#"game g(s):
    move g(s[k..<len(s)]) if len(s) > 0 for k in [1, 3 - index("ab", s[0])] if k <= len(s)"#;
/// Tokens go down `k` steps at a time.
const STRIDING: &str = "game g(xs, k) where k >= 1:
    move g(replace(replace(xs, i, xs[i] - t), i - k, xs[i - k] + t), k) for i in k..<len(xs) for t in 1..=xs[i]";
/// Coins on a strip slide up to two squares to the left, and never pass each other.
const SLIDING: &str = "game g(xs) where xs == sorted(unique(xs)) and all(x >= 1 for x in xs):
    move g(replace(xs, i, v)) for i in 0..<len(xs) for v in xs[i] - 2..<xs[i] if v > ([0] + xs)[i]";
const RULER: &str = r#"def turned(s, a, b) = if a > b then s else turned(replace(s, a, if s[a] == "H" then "T" else "H"), a + 1, b)
    game g(s): move g(turned(s, j, i)) for i in 0..<len(s) if s[i] == "H" for j in 0..=i"#;
const PINS: &str = r#"game g(s):
    move g(s[0..<i] + "." + s[i + k..<len(s)]) for i in 0..<len(s) for k in 1..=2 if s[i..<i + k] == "II"[0..<k]"#;
const TWINS: &str = r#"game g(s) where all(c in "abc" for c in s):
    move g(s[0..<i] + s[i + 2..<len(s)]) for i in 0..<len(s) - 1 if s[i] == s[i + 1]"#;
/// The user's own `count` and `nim_sum` must not be taken for the built-in ones.
const HIDING: &str = "def count(a, b) = 0 def nim_sum(a) = 0
    game g(x): move g(replace(x, i, v)) for i in 0..<len(x) if x[i] == max(x) for v in 0..<x[i]";

#[test]
fn each_kind_of_law_and_its_code_give_the_exact_values() {
    let lists = "g(xs) for xs in lists(0..=3, 0..=4)";
    let words = |letters: &str| format!("g(s) for s in words(0..=6, \"{letters}\")");
    for (rules, family, part) in [
        (
            STAIRCASE,
            "g(xs, k) for xs in lists(0..=3, [0, 1, 4, 7]) for k in 1..=2",
            "(k + 1)",
        ),
        (LASKER, lists, "nim_sum(heap(x) for x in xs)"),
        (
            DECREMENTING,
            "g(xs) for xs in lists(1..=3, [1, 2, 5, 8, 9])",
            "law(",
        ),
        (HIDING, &lists.replace("xs", "x"), "count_2("),
        (PAIRS, &words("01"), "count(s, \"0\")"),
        (READING, &words("ab"), "state_after("),
        (
            STRIDING,
            "g(xs, k) for xs in lists(0..=4, [0, 1, 6]) for k in 1..=3",
            "i / k",
        ),
        (SLIDING, "g(xs) for xs in lists(0..=3, 1..=9)", "gaps[i]"),
        (RULER, &words("HT"), "lowbit(i + 1)"),
        (PINS, &words(".I"), "runs_of("),
        (TWINS, "g(s) for s in words(0..=4, \"abc\")", "cancelled("),
    ] {
        let law = found(rules, &Find::new(""));
        assert!(law.text().contains(part), "{law}");
        assert!(checked(rules, family, &law.text()).holds(), "{law}");
        let mut request = Tabulate::new(family);
        request.winner = law.is_for_winner();
        let table = context(rules).table(&request).unwrap();
        let points: Vec<String> = table.rows().map(|(point, _)| point.join(", ")).collect();
        let values: String = table.values().map(|value| format!("{value}\n")).collect();
        for language in LANGUAGES {
            assert_eq!(
                run_law(&law, language, &points),
                values,
                "{}",
                law.emit(language).unwrap()
            );
        }
    }
}

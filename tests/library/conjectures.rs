//! A law must hold far beyond its table, and must not survive an exception that the rules state there.

use sprague::{BigInt, Certainty, Context, Discovery, Find, Law, Player, Solve, Tabulate};

use crate::common::{checked, context, found, predicted, rounds};

/// A game: its only move with the amount `k`, and its law.
struct Known {
    amounts: &'static str,
    law: &'static str,
    /// The first heap from this one on that is won, and the amount of its only winning move.
    won: fn(u64) -> (u64, u64),
}

const KNOWN: [Known; 4] = [
    Known {
        amounts: "1..=n",
        law: "n",
        won: |heap| (heap, heap),
    },
    Known {
        amounts: "1..=n",
        law: "n > 0",
        won: |heap| (heap, heap),
    },
    Known {
        amounts: "1..=5",
        law: "n % 6",
        won: |heap| (heap | 1, (heap | 1) % 6),
    },
    Known {
        amounts: "[1, 3, 4]",
        law: "n % 7 not in [0, 2]",
        won: |heap| (heap + (8 - heap % 7) % 7, 1),
    },
];

const DISGUISES: u64 = 8;

/// A condition that holds at `heap`, and at no heap within reach of a table. Few of them state that number.
fn disguised(heap: u64, disguise: u64, random: &mut fastrand::Rng) -> String {
    let part = random.u64(2..1000);
    match disguise {
        0 => format!("n == {heap}"),
        1 => format!("n + {part} == {}", heap + part),
        2 => format!("{part} * n == {}", u128::from(part) * u128::from(heap)),
        3 => format!("n * n == {}", u128::from(heap).pow(2)),
        4 => format!(
            "n / {part} == {} and n % {part} == {}",
            heap / part,
            heap % part
        ),
        5 => format!("n % {} == {heap}", heap + part),
        6 => format!(
            "isqrt(n) == {} and n - isqrt(n) ** 2 == {}",
            heap.isqrt(),
            heap - heap.isqrt().pow(2)
        ),
        _ => format!("n in [{heap}, {}]", 3 * heap),
    }
}

/// Each exception takes the only winning move from one heap. `SPRAGUE_ROUNDS=200` plants more.
#[test]
fn late_exceptions_are_caught() {
    for seed in 0..rounds(DISGUISES) {
        let random = &mut fastrand::Rng::with_seed(seed);
        let Known { amounts, law, won } = &KNOWN[(seed + seed / DISGUISES) as usize % KNOWN.len()];
        let size = 10_u64.pow(random.u32(7..=15));
        let (heap, amount) = won(random.u64(size..2 * size));
        let condition = disguised(heap, seed % DISGUISES, random);
        let rules = format!(
            "game g(n): move g(n - k) for k in {amounts} if not (k == {amount} and {condition})"
        );
        assert!(
            !checked(&rules, "g", law).holds(),
            "{rules}, with the law {law}"
        );
    }
}

#[test]
fn nim_with_banned_moves_is_what_its_rules_give() {
    let mut random = fastrand::Rng::with_seed(5);
    for round in 0..20 {
        let banned: Vec<_> = (0..40)
            .map(|_| (random.u32(1..=14), random.u32(..=8)))
            .collect();
        let (option, amounts) = [("n - k", "1..=n"), ("k", "0..<n")][round % 2];
        let pair = ["(n, k)", "(n, n - k)"][round / 2 % 2];
        let rules = |guard: &str| {
            let rules = format!("game g(n): move g({option}) for k in {amounts} if {guard}");
            context(&format!("def banned = {banned:?} {rules}"))
        };
        let listed = rules(&format!("{pair} not in banned"));
        let plain = rules(&format!("not any(own == {pair} for own in banned)"));
        let value =
            |context: &Context, position: &str| context.solve(&Solve::new(position)).unwrap().value;
        for heap in 0..=16 {
            let position = format!("g({heap}) + nim(2)");
            let mut request = Solve::new(&position);
            let solution = listed.solve(&request).unwrap();
            assert_eq!(
                solution.value,
                value(&plain, &position),
                "{banned:?} at {heap}"
            );
            request.all = true;
            let moves = plain.solve(&request).unwrap().all_moves.unwrap_or_default();
            assert_eq!(
                solution
                    .winning_move
                    .is_some_and(|step| moves.iter().any(|listed| listed.after == step.after)),
                !moves.is_empty()
            );
        }
        assert_eq!(
            listed.solve(&Solve::new("g(1e30)")).unwrap().certainty,
            Certainty::Proved
        );
    }
}

/// The law of `g`, which must give the exact table of a family.
fn law_held_to(rules: &str, is_for_winner: bool, family: &str) -> Law {
    let mut request = Find::new("g");
    request.winner = is_for_winner;
    let law = found(rules, &request);
    let mut request = Tabulate::new(family);
    request.winner = is_for_winner;
    for (point, value) in context(rules).table(&request).unwrap().rows() {
        let predicted = predicted(
            &law,
            point.iter().map(|number| number.parse::<BigInt>().unwrap()),
        );
        assert_eq!(
            predicted.winner == Player::Second,
            value.is_zero(),
            "{law} at {point:?}"
        );
        assert!(
            is_for_winner || predicted.value == Some(value),
            "{law} at {point:?}"
        );
    }
    law
}

#[test]
fn take_away_games_are_proved_for_any_rising_limit() {
    for limit in [
        "3 * t",
        "t + 4",
        "5 * t / 2",
        "min(4 * t, 30)",
        "t / 2",
        "t * t",
        "max(t, 7) - 1",
    ] {
        let rules = format!("game g(n, most): move g(n - t, {limit}) for t in 1..=min(n, most)");
        let law = law_held_to(
            &rules,
            true,
            "g(n, most) for n in 0..=120 for most in 0..=45",
        );
        assert_eq!(law.certainty(), Certainty::Proved, "{rules}");
    }
}

#[test]
fn laws_with_a_parameter_hold_where_it_is_large() {
    for (rules, is_for_winner, family) in [
        (
            "game g(n, k) where k >= 1: move g(n - t, k) for t in [1, 4, k]",
            false,
            "g(n, k) for k in 501..=510 for n in 0..=3000",
        ),
        (
            "game g(n, a, b) where 1 <= a < b: move g(n - t, a, b) for t in [a, b, a + b]",
            true,
            "g(n, a, b) for a in [31, 50] for b in [77, 131, 150] for n in 0..=2000",
        ),
        (
            "game g(x, y, k) where k >= 1: move g(x - 1, y, k) move g(x, y - 1, k) move g(x - k, y - k, k)",
            true,
            "g(x, y, k) for k in [60, 61] for x in 150..=260 for y in 170..=250",
        ),
        (
            "game g(x, y, k): move g(a, y, k) for a in 0..<x move g(x, b, k) for b in 0..<y
                move g(x - s, y - t, k) for s in 1..=x for t in max(1, s - k)..=min(y, s + k)",
            true,
            "g(x, y, k) for k in [50] for x in 0..=8 for y in 0..=330",
        ),
        (
            "game g(a, b, p, q) where a <= b: move g(a - t, b - t, p, q) for t in 1..=p move g(a, b - t, p, q) for t in 1..=q",
            false,
            "g(a, b, p, q) for p in [11] for q in [20] for a in 0..=60 for b in a..=90",
        ),
    ] {
        law_held_to(rules, is_for_winner, family);
    }
}

#[test]
fn a_ban_that_matters_only_for_some_values_of_the_other_heaps_is_caught() {
    for last_move in [
        "g(a, b, c, v) for v in 0..<d if a * b != 221 or v > 0",
        "g(a, b, c, d - k) for k in 1..=d if not (k == d and a * b == 391)",
        "g(a, b, c, d - k) for k in 1..=d if k != 8 or a * a + b * b != 458",
    ] {
        let rules = nim_on_four_heaps(last_move);
        for law in ["a xor b xor c xor d", "(a xor b xor c xor d) != 0"] {
            assert!(!checked(&rules, "g", law).holds(), "{last_move}: {law}");
        }
    }
}

#[test]
fn a_ban_that_the_table_seldom_meets_is_caught() {
    let rules =
        nim_on_four_heaps("g(a, b, c, d - k) for k in 1..=d if not (k == d and a * b == 221)");
    let found = context(&rules).find(&Find::new("g")).unwrap();
    assert!(!matches!(found, Discovery::Law(_)), "{found:?}");
}

fn nim_on_four_heaps(last_move: &str) -> String {
    format!(
        "game g(a, b, c, d):
            move g(v, b, c, d) for v in 0..<a
            move g(a, v, c, d) for v in 0..<b
            move g(a, b, v, d) for v in 0..<c
            move {last_move}"
    )
}

const SEVENS: &str = "game g(n): move g(n - k) for k in 1..=n if count(digits(k, 10), 7) < 5";
const DELETING: &str = "game g(s): move g(without(s, i)) for i in 0..<len(s)";

#[test]
fn a_condition_that_no_table_flips_is_flipped() {
    let ones = "def ones(k) = if k == 0 then 0 else k % 2 + ones(k / 2) game g(n): move g(n - 1) move g(n - 2) if ones(n) < 45";
    let nim = "game g(xs): move g(replace(xs, i, v)) for i in 0..<len(xs) for v in 0..<xs[i]";
    for (rules, law) in [
        (SEVENS.into(), "n > 0"),
        (
            SEVENS.replace("1..=n", "1..=n / 2"),
            "n > 1 and (n + 1) & n != 0",
        ),
        (ones.into(), "n % 3"),
        (
            "game g(n) where count(digits(n, 10), 3) != 12: move g(n - k) for k in 1..=3".into(),
            "n % 4",
        ),
        (
            format!("{DELETING} move g(\"\") if \"winner\" in s"),
            "len(s) % 2",
        ),
        (
            format!(
                "{DELETING} move g(\"\") if any(word in s for word in [\"zzz\", \"winner\"]) and len(s) % 3 == 0 and \"z\" not in s"
            ),
            "len(s) % 2 == 1",
        ),
        (
            format!("{nim} if count(digits(xs[i], 10), 7) < 4"),
            "nim_sum(xs)",
        ),
    ] {
        assert!(!checked(&rules, "g", law).holds(), "{rules}");
    }
}

#[test]
fn a_law_is_not_trusted_on_a_rare_branch_that_no_test_reaches() {
    let hashed = "game g(n): move g(n - 1) move g(n - 2) if (n * n * n + 5) % (2 ** 89 - 1) / 1024 != 2 ** 60 + n";
    assert!(
        checked(hashed, "g", "n % 3")
            .evidence
            .contains("no test bears it out where")
    );

    let stated = format!("{DELETING} move g(\"\") if \"winner\" in s law len(s) % 2 == 1");
    let position = format!("g(\"winner{}\")", "iwnr".repeat(20));
    let solved = context(&stated)
        .memory(64 << 20)
        .solve(&Solve::new(position));
    assert!(
        solved
            .ok()
            .is_none_or(|solution| solution.winner == Player::First)
    );
}

#[test]
fn conditions_that_are_constant_or_harmless_cost_no_law() {
    for (rules, law) in [
        (
            "game g(n) where n >= 1: move g(n - d) for d in divisors(n) if 0 < d <= n",
            "trailing_zeros(n)",
        ),
        (
            "game g(n): move g(n - k) for k in 1..=n if count(digits(n - k, 10), 7) < 5",
            "n > 0",
        ),
        (
            "game g(s): move g(without(s, i)) for i in 0..<len(s) if s[i] == \"a\" or s[i] == \"b\"",
            "len(s) % 2",
        ),
        (
            "game g(xs) where all(x >= 1 for x in xs): move g(without(xs, i)) for i in 0..<len(xs) if xs[i] > 0",
            "len(xs) % 2",
        ),
    ] {
        let verification = checked(rules, "g", law);
        assert!(
            verification.holds() && !verification.evidence.contains("no test"),
            "{rules}: {verification}"
        );
    }
}

#[test]
fn a_counterexample_beyond_the_table_is_the_least_and_says_what_is_known() {
    let rules = "game g(n): move g(n - k) for k in [1, 3, 4]";
    for (condition, at, expected) in [
        ("n > 5000000 and not is_prime(n)", "5000001", "2"),
        ("n * n > 1e14 and not is_prime(n)", "10000001", "2"),
        ("is_prime(n) and bitlen(n) > 30", "1073741827", "2"),
    ] {
        let law = format!("if {condition} then n % 2 else [0, 1, 0, 1, 2, 3, 2][n % 7]");
        let wrong = checked(rules, "g", &law).counterexample.unwrap();
        assert_eq!(
            (wrong.at[0].1.as_str(), wrong.expected.as_str()),
            (at, expected),
            "{condition}"
        );
    }
    let divisors = "game g(n) where n >= 1: move g(n - d) for d in divisors(n)";
    let wrong = checked(divisors, "g", "if n > 1e12 then 0 else trailing_zeros(n)")
        .counterexample
        .unwrap();
    assert_eq!(
        (wrong.at[0].1.as_str(), wrong.is_solved()),
        ("1000000000002", false)
    );
}

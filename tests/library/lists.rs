//! Laws of lists and words, held against exact values, and the built-in functions on lists.

use sprague::{Argument, Certainty, Context, Find, Player, Solve, Tabulate};

use crate::common::{checked, context, found};

const NIM: &str = "game g(xs): move g(replace(xs, i, v)) for i in 0..<len(xs) for v in 0..<xs[i]";

#[test]
fn a_long_list_is_answered_with_a_move_that_wins() {
    let entries: Vec<u64> = (1..=5000_u64)
        .map(|place| place.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 5)
        .collect();
    let solution = context(NIM)
        .solve(&Solve::new(format!("g({entries:?})")))
        .unwrap();
    assert_eq!(
        solution.value,
        Some(entries.iter().fold(0, |sum, entry| sum ^ entry).into())
    );
    assert_eq!(solution.certainty, Certainty::Proved);
    let after = solution.winning_move.unwrap().after;
    let after: Vec<u64> = after[3..after.len() - 2]
        .split(", ")
        .map(|entry| entry.parse().unwrap())
        .collect();
    let changed: Vec<_> = entries
        .iter()
        .zip(&after)
        .filter(|(old, new)| old != new)
        .collect();
    assert!(matches!(changed[..], [(old, new)] if new < old));
    assert_eq!(after.iter().fold(0, |sum, entry| sum ^ entry), 0);
}

#[test]
fn misere_play_has_a_law_of_the_winner() {
    let law = found(&format!("misere {NIM}"), &Find::new(""));
    let winner = |entries: &[i64]| {
        law.predict(&[Argument::List(
            entries.iter().map(|&entry| entry.into()).collect(),
        )])
        .unwrap()
        .winner
    };
    assert_eq!(
        [&[][..], &[1; 40], &[1, 1 << 50]].map(winner),
        [Player::First; 3]
    );
    assert_eq!(
        [&[1; 41][..], &[1 << 50, 1 << 50]].map(winner),
        [Player::Second; 2]
    );
}

#[test]
fn check_gives_the_lightest_counterexample_and_one_far_beyond_the_table() {
    let check = |rules: &str, law: &str| {
        checked(rules, "g(xs)", law)
            .counterexample
            .map(|wrong| wrong.at[0].1.clone())
    };
    assert_eq!(check(NIM, "sum(xs) > 0").as_deref(), Some("[1, 1]"));
    let late = check(
        &format!("{NIM} if v > 0 or xs[i] != 3000"),
        "nim_sum(xs) != 0",
    );
    assert_eq!(late.as_deref(), Some("[3000]"));
}

#[test]
fn an_exception_at_a_late_place_or_length_is_not_passed_over() {
    let check = |guard: &str| checked(&format!("{NIM} if {guard}"), "g(xs)", "nim_sum(xs)");
    for guard in ["3 * i != 180 or v != 5", "len(xs) <= 3000"] {
        assert!(!check(guard).holds(), "{guard}");
    }
    let unreached = check("i != 1e6");
    assert!(
        unreached.holds()
            && unreached
                .evidence
                .contains("no test came near the rules' number 1000000")
    );
}

#[test]
fn a_bound_limits_both_the_length_and_the_entries() {
    let mut request = Tabulate::new("g(xs)");
    request.to = Some(2_u32.into());
    request.lost = true;
    let lost: Vec<String> = context(NIM)
        .table(&request)
        .unwrap()
        .rows()
        .map(|row| row.0[0].clone())
        .collect();
    assert_eq!(lost, ["[]", "[0]", "[0, 0]", "[1, 1]", "[2, 2]"]);
}

#[test]
fn rules_that_fail_on_most_lists_are_an_error() {
    let error = context("game g(xs): move g([a]) for (a, b) in xs")
        .find(&Find::new(""))
        .unwrap_err();
    assert!(error.to_string().contains("a list of 2 items"), "{error}");
}

#[test]
fn the_functions_on_lists_give_what_their_names_say() {
    let eval = |text: &str| Context::new().eval(text).map_err(|error| error.to_string());
    for (text, value) in [
        (
            "lists([2, 0], 1..=2)",
            "[[], [1, 1], [1, 2], [2, 1], [2, 2]]",
        ),
        (
            "words(1..=2, \"ba\")",
            r#"["b", "a", "bb", "ba", "ab", "aa"]"#,
        ),
        (
            "[combinations([5, 6, 7], k) for k in [0, 2, 4]]",
            "[[[]], [[5, 6], [5, 7], [6, 7]], []]",
        ),
        (
            "all(nim_sum(a..=b) == nim_sum([x for x in a..=b]) for a in -9..=9 for b in -9..=9)",
            "true",
        ),
        (
            "[count([1, 2, 1], 1), count(\"abb\", \"b\"), count(0..=1e30, 7)]",
            "[2, 2, 1]",
        ),
        (
            "[index([4, 5, 5], 5), index(reversed(0..=1e30), 1e30 - 2)]",
            "[1, 2]",
        ),
        (
            "[without([4, 5, 6], 1), without(\"abc\", 0), differences([1, 5, 2])]",
            r#"[[4, 6], "bc", [4, -3]]"#,
        ),
        ("[zeckendorf(0), zeckendorf(100)]", "[[], [3, 8, 89]]"),
        ("neighbours([(3, 1), (0, 1)])", "[[1], [0, 3], [], [1]]"),
        (
            "components([(2, 2), (0, 1), (1, 1), (0, 1)])",
            "[[[0, 1], [1, 1]], [[2, 2]]]",
        ),
        ("components([7, 2, 1])", "[[1, 2], [7]]"),
    ] {
        assert_eq!(eval(text).as_deref(), Ok(value), "{text}");
    }
    for (text, cause) in [
        ("index([1], 2)", "2 is not in [1]"),
        ("count(\"abab\", \"ab\")", "one letter"),
        ("without([], 0)", "outside a list"),
        ("neighbours([(1, 2, 3)])", "a pair of vertices"),
        ("neighbours([(1, 1e18)])", "memory"),
        ("lists([-1], [0])", "at least 0"),
    ] {
        assert!(
            eval(text).is_err_and(|error| error.contains(cause)),
            "{text}"
        );
    }
}

#[test]
fn a_proof_says_nothing_of_negative_entries_or_other_letters() {
    let nim = format!("{NIM} law nim_sum(xs)");
    let is_proved = |rules: &str, position: &str| {
        let solution = context(rules).solve(&Solve::new(position));
        solution.is_ok_and(|solution| solution.certainty == Certainty::Proved)
    };
    let natural = "g([1, 2, 1e18, 5, 7, 9])";
    let negative = "g([-1, -2, 1e18, 5, 7, 9])";
    assert!(is_proved(&nim, natural));
    assert!(!is_proved(&nim, negative) && !is_proved(&nim, &format!("{natural} + {negative}")));
    let family = sprague::Prove::new("g(xs) for xs in lists(0..=2, -2..=2)");
    assert_eq!(context(&nim).prove(&family).unwrap().holds(), Some(false));

    // Small inputs show no difference, so only the limits can.
    let strange =
        format!("{NIM} move end if any(x < -1000 for x in xs) law nim_sum(max(x, 0) for x in xs)");
    // What is proved of words of `H` and `T` may be true of others too, but the proof does not say so.
    let turning = "game g(s): move g(replace(s, i, 'T')) for i in 0..<len(s) if s[i] == 'H'
        law count(s, 'H') % 2";
    for (rules, item, expected) in [
        (&strange[..], "n of a in 0..=1e9", true),
        (&strange, "n of a in -1e9..=1e9", false),
        (turning, "a[n] in 'HT'", true),
        (turning, "a[n] in 'HTX'", false),
    ] {
        let problem = format!(
            "{rules} problem: read n in 1..=1e5 read {item} play g(a) print if wins then 'yes' else 'no'"
        );
        let program = context(&problem)
            .proved(true)
            .submission(sprague::Language::Cpp);
        assert_eq!(program.is_ok(), expected, "{problem}");
    }
}

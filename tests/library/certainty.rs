//! Nothing is called proved that rests on a sample or a guess, and what is proved stays so.

use sprague::{Certainty, Context, Count, ErrorKind, Find, Player, Solution, Solve, Tabulate};

use crate::common::{context, found};

fn solve(rules: &str, position: &str) -> sprague::Result<Solution> {
    context(rules).solve(&Solve::new(position))
}

#[test]
fn a_count_or_a_list_of_moves_is_as_doubtful_as_the_options_behind_it() {
    // The pair cancels for sure, but only a law values its options.
    let rules = "game g(n): move g(n - 1) move g(n - 2) if n * n > 3";
    let position = "2 * g(1e18 + 1) + nim(1)";
    assert_eq!(solve(rules, position).unwrap().certainty, Certainty::Proved);
    for counts in [true, false] {
        let mut request = Solve::new(position);
        request.count = counts;
        request.all = !counts;
        let solution = context(rules).solve(&request).unwrap();
        assert_eq!(solution.certainty, Certainty::Conjectured);
        assert!(
            solution.notes[0].contains("rests on the law"),
            "{:?}",
            solution.notes
        );
    }
}

#[test]
fn a_hole_in_the_middle_of_a_long_sum_is_found() {
    for condition in ["n != 1500", "n % 3000 != 1500", "n * n != 2250000"] {
        let rules = format!(
            "game h(n) where {condition}: move end if n == 0 game g(n): move sum(h(i) for i in 1..=n)"
        );
        let table = context(&rules)
            .table(&Tabulate::new("g(n) for n in [1499, 2523, 2524]"))
            .unwrap();
        assert_eq!(
            table
                .values()
                .map(|value| value.to_string())
                .collect::<String>(),
            "100",
            "{condition}"
        );
    }
    for condition in [
        "n != 5e17",
        "n < 5e17 or n > 5e17",
        "n % 7 != 3 or n < 5e17 or n > 6e17",
    ] {
        let error = solve(
            &format!("game g(n) where {condition}: move g(n - 1)"),
            "sum(g(h) for h in 1..=1e18)",
        );
        assert!(
            error.unwrap_err().message().contains("outside the domain"),
            "{condition}"
        );
    }
}

#[test]
fn a_condition_that_could_only_be_sampled_is_named_as_a_guess() {
    let rules = "game g(n) where popcount(n) != 30 or n < 2 ** 50 or n > 2 ** 51: move g(n - 1)";
    let solution = solve(rules, "2 * sum(g(h) for h in 1..=1e18)").unwrap();
    assert_eq!(solution.certainty, Certainty::Conjectured);
    assert!(
        solution
            .notes
            .iter()
            .any(|note| note.contains("`where` condition")),
        "{:?}",
        solution.notes
    );
}

#[test]
fn a_count_leaves_out_a_hole_that_lies_far_from_both_ends() {
    let rules = "game g(n) where n != 50000: move g(n - 1)";
    let tally = context(rules)
        .count(&Count::new("g(n) for n in 0..=100000"))
        .unwrap();
    assert_eq!(
        (tally.first, tally.second),
        (50_000_u32.into(), 50_000_u32.into())
    );
}

#[test]
fn copies_cancel_only_if_one_of_them_is_a_game() {
    let faults = [
        ("", "2 * graph([(0, 1), (1, 0)], 0)", "cycle"),
        ("", "2 * nim(\"a\")", "integer"),
        ("", "4 * subtract([0], 5)", "cycle"),
        ("game g(n): move g(n % 9 + 1)", "2 * g(1) + nim(1)", "cycle"),
        (
            "game g(n): move g(n - 1 + 0 / (n - 70))",
            "2 * g(5000)",
            "division by zero",
        ),
    ];
    for (rules, position, cause) in faults {
        let error = solve(rules, position).unwrap_err();
        assert!(
            error.kind() == ErrorKind::Input && error.message().contains(cause),
            "{position}: {error}"
        );
    }
    for (rules, position) in [
        ("game g(n): move g(n + 1)", "2 * g(1)"),
        ("", "2 * subtract([-1], 5)"),
    ] {
        assert_eq!(
            solve(rules, position).unwrap().certainty,
            Certainty::Conjectured,
            "{position}"
        );
    }
    let half = "game g(n): move g(n - k) for k in 1..=n/2";
    for position in [
        "2 * g(1e18)",
        "2 * cram(9, 9)",
        "2 * grundy(1e18)",
        "2 * wythoff(1e18, 7)",
        "2 * block(1e9, 1e9)",
    ] {
        let solution = solve(half, position).unwrap();
        assert_eq!(
            (solution.winner, solution.certainty),
            (Player::Second, Certainty::Proved),
            "{position}"
        );
    }
}

#[test]
fn a_move_in_a_quarry_reads_back_although_the_user_has_a_nim() {
    let rules = "game nim(n): move nim(n - 1)";
    let step = solve(rules, "quarry(2, 1) + quarry(3, 1)")
        .unwrap()
        .winning_move
        .unwrap();
    assert_eq!(
        (step.from.as_str(), step.to.as_str()),
        ("quarry(3, 1)", "quarry(2, 1)")
    );
    assert_eq!(solve(rules, &step.after).unwrap().winner, Player::Second);
}

#[test]
fn what_was_not_tried_in_full_is_stated_as_an_assumption() {
    let mut request = Solve::new("g([3, 4])");
    request.proved = true;
    let rules = "game g(xs): move g(replace(xs, i, k)) for i in 0..<2 for k in 0..<xs[i]";
    let searched = context(rules).misere(true).solve(&request).unwrap();
    assert!(
        searched.notes[0].starts_with("This assumes that the lines of play"),
        "{:?}",
        searched.notes
    );
}

#[test]
fn a_move_off_a_large_board_is_an_error() {
    let row = |game: &str| format!("heads({game}, \"{}H\")", "T".repeat(2999));
    for moves in [
        "move c(a) + c(b) for a in 1..<i for b in 1..<a move c(j) for j in 0..<i",
        "move c(j) for j in 1..<i move c(0) if i == 2900",
        "move c(i - 1) if i > 1 move c(i + 7000) if i == 5",
        "move c(j) for j in 1..<i move nim(1) if i == 2",
    ] {
        let error = solve(&format!("game c(i): {moves} move end"), &row("c")).unwrap_err();
        assert!(
            error.message().contains("off the board"),
            "{moves}: {error}"
        );
    }
    let coins = "game c(i, k) where i >= 1: move c(i - j, k) for j in 1..=k move end";
    let long = solve(
        coins,
        &format!("heads(c(_, 1e6), \"{}\")", "H".repeat(20_000)),
    )
    .unwrap();
    assert_eq!(
        (long.value, long.certainty, long.notes),
        (Some(20_000.into()), Certainty::Proved, Vec::new())
    );
}

#[test]
fn find_proves_every_period_that_a_survey_proves() {
    let (period, certainty) = Context::new()
        .survey("0.F", 1000, None)
        .unwrap()
        .period
        .unwrap();
    let law = found("", &Find::new("0.F"));
    assert_eq!(
        (law.period(), law.certainty(), certainty),
        (Some(period), Certainty::Proved, Certainty::Proved)
    );
}

//! Proofs as users meet them: in `prove`, `find`, `solve` and `count`.

use std::fs;

use sprague::{Certainty, Context, Count, Find, Nimber, Player, Prove, Solve};

use crate::common::{context, found, games_in, predicted};

fn holds(rules: &str, family: &str, law: &str) -> Option<bool> {
    let mut request = Prove::new(family);
    request.law = Some(law.into());
    context(rules).prove(&request).unwrap().holds()
}

#[test]
fn the_examples_without_primes_or_divisors_are_proved() {
    let mut proved = 0;
    for rules in games_in("examples")
        .iter()
        .map(|path| fs::read_to_string(path).unwrap())
    {
        let is_outside = ["divisors(", "prime"]
            .iter()
            .any(|word| rules.contains(word));
        if rules.contains("    law ") && !is_outside {
            proved +=
                usize::from(context(&rules).prove(&Prove::new("")).unwrap().holds() == Some(true));
        }
    }
    assert!(proved >= 20, "{proved}");
}

#[test]
fn a_family_is_judged_on_its_own_members() {
    let rules = "game g(n): move g(n - 1) move g(n - 2) move g(n - 4) if n == 1001";
    assert_eq!(holds(rules, "g(n)", "n % 3"), Some(true));
    let rules = rules.replace("n - 4", "n - 3");
    assert_eq!(holds(&rules, "g(n)", "n % 3"), Some(false));
    assert_eq!(holds(&rules, "g(n) for n in 0..=1000", "n % 3"), Some(true));
    assert_eq!(holds("", "nim(a) + nim(2 * b)", "a xor 2 * b"), Some(true));
    assert_eq!(
        holds("", "nim(a) + nim(b)", "a != b or a == 2 ** 70"),
        Some(false)
    );
    assert_eq!(holds("", "kayles", "n > 0"), Some(true));
}

#[test]
fn games_that_call_each_other_stand_or_fall_together() {
    let rules = |law: &str| format!("game a(n): move b(n - 1) game b(n): move a(n - 1) law {law}");
    assert_eq!(holds(&rules("n % 2"), "a", "n % 2"), Some(true));
    assert_eq!(
        holds(&rules("if n == 2 ** 70 then 1 else n % 2"), "a", "n % 2"),
        None
    );
}

#[test]
fn a_found_law_is_mended_where_the_prover_refutes_it() {
    let rules = "game g(n): move g(n - 1) move g(n - 2) if 7 * n == 4900000000021";
    let law = found(rules, &Find::new(""));
    assert_eq!(law.certainty(), Certainty::Proved);
    let value = |n: i64| predicted(&law, [n]).value.unwrap().to_string();
    assert_eq!(
        [700_000_000_002, 700_000_000_003, 700_000_000_004].map(value),
        ["0", "2", "0"]
    );
}

#[test]
fn nim_under_another_name_gives_what_nim_gives() {
    let heaps = context("game heap(n): move heap(n - k) for k in 1..=n");
    for misere in [false, true] {
        for position in [
            "nim(1e18) + nim(1e17) + nim(12)",
            "sum(nim(h) for h in 3..=1e18)",
        ] {
            let solved = |position: &str| {
                let mut request = Solve::new(position);
                request.count = true;
                let solution = heaps.clone().misere(misere).solve(&request).unwrap();
                let to = solution
                    .winning_move
                    .map(|step| step.to.replace("heap", "nim"));
                (
                    solution.winner,
                    solution.value,
                    solution.certainty,
                    solution.move_count,
                    to,
                )
            };
            assert_eq!(
                solved(&position.replace("nim", "heap")),
                solved(position),
                "{position}"
            );
        }
    }
}

#[test]
fn counts_by_paths_are_those_of_a_loop() {
    let mut request =
        Count::new("nim(x) + nim(3 * y) + nim(x + y) for x in 0..=700 for y in x..=1100");
    request.sum = Some("x * (y - 900) + y / 3".into());
    let tally = Context::new().count(&request).unwrap();
    let mut counts = [0_u64; 2];
    let mut sums = [0_i64; 2];
    for (x, y) in (0..=700).flat_map(|x| (x..=1100).map(move |y| (x, y))) {
        let player = usize::from(x ^ (3 * y) ^ (x + y) == 0);
        counts[player] += 1;
        sums[player] += x * (y - 900) + y / 3;
    }
    assert_eq!([tally.first, tally.second], counts.map(Into::into));
    assert_eq!(
        [tally.first_sum, tally.second_sum],
        sums.map(|sum| Some(sum.into()))
    );
}

#[test]
fn a_sum_over_ranges_is_found_inside_definitions() {
    let rules = "def cell(x, y) = nim(x + y)
        def board(p, q) = nim(p) + sum(cell(x, y) for x in 5..=p + 1 for y in 2..=q)";
    let solve = |position: &str| {
        Context::new()
            .rules("rules", rules)
            .time(None)
            .solve(&sprague::Solve::new(position))
            .unwrap()
    };
    let solution = solve("board(1e6, 7e5) + nim(3)");
    assert_eq!(
        solution.value,
        solve("nim(1e6 xor 3) + sum(nim(x + y) for x in 5..=1e6 + 1 for y in 2..=7e5)").value
    );
    assert_eq!(
        solve(&solution.winning_move.unwrap().after).winner,
        Player::Second
    );
}

#[test]
fn the_move_in_a_rectangle_leaves_a_lost_position() {
    let position = "sum(nim(x + y) for x in 5..=1e9 + 1 for y in 2..=7e8) + nim(3)";
    let solution = sprague::solve(position).unwrap();
    assert_eq!(
        (solution.winner, solution.certainty),
        (Player::First, Certainty::Proved)
    );
    assert_eq!(
        sprague::solve(&solution.winning_move.unwrap().after)
            .unwrap()
            .winner,
        Player::Second
    );
}

#[test]
fn rectangles_of_a_product_game_are_the_xor_of_their_cells() {
    let corners =
        context("game g(x, y): move g(a, y) + g(x, b) + g(a, b) for a in 0..<x for b in 0..<y");
    let side =
        |first: u64, last: u64| Nimber::from((first..=last).fold(0, |xor, place| xor ^ place));
    let boxes = [[5, 30_000_000, 18, 9_000_001], [2, 6, 1, 4]];
    let cells = boxes.iter().fold(Nimber::from(9), |xor, &[a, b, c, d]| {
        xor ^ side(a, b).nim_mul(&side(c, d))
    });
    let position = format!(
        "sum(g(x, y) for (a, b, c, d) in {boxes:?} for x in a..=b for y in c..=d) + nim(9)"
    );
    let solution = corners.solve(&Solve::new(position)).unwrap();
    assert_eq!(
        (solution.value, solution.certainty),
        (Some(cells), Certainty::Proved)
    );

    let solution =
        sprague::solve("sum(corners(x, y) for x in 6..=1e18 for y in 2..=7e17 + 3)").unwrap();
    assert_eq!(
        sprague::solve(&solution.winning_move.unwrap().after)
            .unwrap()
            .winner,
        Player::Second
    );
    let outside = sprague::solve("sum(rugs(x, y) for x in 1..=1e9 for y in 0..=1e9)").unwrap_err();
    assert!(
        outside.to_string().contains("rugs(1, 0) is outside"),
        "{outside}"
    );
}

#[test]
fn a_period_may_be_stated_as_a_recurrence() {
    let rules = "game g(n): move g(n - k) for k in [1, 3, 4]";
    assert_eq!(
        holds(
            rules,
            "g",
            "if n < 7 then [0, 1, 0, 1, 2, 3, 2][n] else law(n - 7)"
        ),
        Some(true)
    );
    assert_eq!(
        holds(
            rules,
            "g",
            "if n >= 14 then law(n - 14) else n % 7 not in [0, 2]"
        ),
        Some(true)
    );
    assert_eq!(
        holds(
            rules,
            "g",
            "if n < 8 then [0, 1, 0, 1, 2, 3, 2, 0][n] else law(n - 8)"
        ),
        Some(false)
    );
    let lasker = "def f(n) = if n <= 4 then [0, 1, 2, 4, 3][n] else f(n - 4) + 4";
    assert_eq!(holds(lasker, "nim(n)", "f(n)"), Some(false));
    assert_eq!(
        holds("", "nim(n)", "if n < 11 then n else law(n - 11) + 11"),
        Some(true)
    );
}

//! Holds misère sums, their moves and their counts to play by the definition, on random codes.

use crate::base::{MILLION, OrLimit};
use crate::ir::{Position, Term};
use crate::misere::Algebra;
use crate::query::{Session, Time};
use crate::solve::images::FirmTail;
use crate::solve::tests::{assert_plays_well, members, misere_lost, open};
use crate::solve::{Need, Solver};
use crate::{Certainty, Compare, Context, Count, Discovery, Divide, Find, Player, Solve, Tabulate};

fn random_code(random: &mut fastrand::Rng) -> String {
    const DIGITS: [&str; 14] = [
        "0", "1", "2", "3", "4", "5", "6", "7", "1", "3", "7!", "5=", "9", "{1,4+}",
    ];
    let digits: String = (0..random.usize(1..=3))
        .map(|_| DIGITS[random.usize(..DIGITS.len())])
        .collect();
    format!("{}.{digits}", if random.u8(..8) == 0 { 4 } else { 0 })
}

fn position(session: &Session, written: &str) -> Position {
    session.position(written).unwrap().0
}

/// Whether the solver finds the images of a position's heaps with little effort.
fn covers(solver: &mut Solver, position: &[Term], session: &Session) -> bool {
    let turn = session.budget.allowing(MILLION);
    solver
        .theory_for(position, &turn)
        .unwrap()
        .compute_image(position, &turn)
        .or_limit()
        .unwrap()
        .is_some()
}

#[test]
fn sums_of_small_heaps_are_played_by_the_definition() {
    let session = open(Context::new().misere(true));
    let mut covered = 0;
    for seed in 0..60 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let code = random_code(random);
        let mut solver = session.solver([]);
        let all = position(
            &session,
            &format!(
                "octal(\"{code}\", {}) + nim(2)",
                [9, 1000][seed as usize % 2]
            ),
        );
        covered += usize::from(covers(&mut solver, &all, &session));
        let mut is_lost = misere_lost(&session);
        for _ in 0..6 {
            let [a, b, c, copies, nim] = [10, 6, 4, 3, 3].map(|end| random.u8(..end));
            let sum = format!(
                "octal(\"{code}\", {a}) + octal(\"{code}\", {b}) + {copies} * octal(\"{code}\", {c}) + nim({nim})"
            );
            assert_plays_well(
                &session,
                &mut solver,
                &position(&session, &sum),
                Need::Winner,
                &mut is_lost,
            );
        }
    }
    assert!(covered > 30, "{covered}");
}

/// The slow twin lists every heap from the rules, and knows no period.
#[test]
fn a_period_gives_the_winners_and_moves_that_listing_every_heap_does() {
    let session = open(Context::new().misere(true));
    let budget = &session.budget;
    for code in ["0.123", "0.75", "0.34", "0.71", "0.15", "0.7!", "4.56"] {
        let heap = |size: u32| format!("octal(\"{code}\", {size})");
        let mut solver = session.solver([]);
        let mut listing = session.solver([]);
        let twin = listing.theory();
        twin.compute_image(
            &position(&session, &format!("{} + {}", heap(299), heap(300))),
            budget,
        )
        .unwrap();
        assert!(twin.index.lines.is_empty());
        let mut is_lost = |sum: &[Term]| {
            twin.compute_image(sum, budget)
                .map(|image| twin.algebra().is_lost(&image))
                .unwrap()
        };
        let random = &mut fastrand::Rng::with_seed(0);
        for _ in 0..12 {
            let sum = [random.u32(260..300), random.u32(..300), random.u32(..20)]
                .map(heap)
                .join(" + ");
            assert_plays_well(
                &session,
                &mut solver,
                &position(&session, &sum),
                Need::Winner,
                &mut is_lost,
            );
        }
        assert!(solver.theory().period(0).is_some(), "{code}");
    }
}

/// Every member is seen to play as Nim, and is played as the images of its heaps say.
fn assert_play_as_nim(rules: &str, families: &[&str]) {
    let session = open(Context::new().misere(true).rules("rules", rules));
    let budget = &session.budget;
    let mut solver = session.solver([]);
    let mut listing = session.solver([]);
    let twin = listing.theory();
    let mut is_lost = |sum: &[Term]| {
        twin.compute_image(sum, budget)
            .map(|image| twin.algebra().is_lost(&image))
            .unwrap()
    };
    for family in families {
        for position in members(&session, family) {
            assert!(
                solver.nim_like_heaps(&position, budget).unwrap().is_some(),
                "{family}"
            );
            assert_plays_well(&session, &mut solver, &position, Need::Winner, &mut is_lost);
        }
    }
}

#[test]
fn subtraction_games_are_played_as_their_images_say() {
    let families = [
        "subtract(3..=7, n) + k * subtract([2, 5, 7], n + 1) for n in 260..=281 for k in 0..=2",
        "g(n) + nim(k) for n in 260..=290 for k in 0..=2",
        "all_but([1, 4], n) + subtract([3], 3 * n) for n in 260..=263",
    ];
    assert_play_as_nim(
        "game g(n): move g(n - k * k) for k in 2..=isqrt(n)",
        &families,
    );
}

#[test]
fn games_that_play_as_nim_are_played_as_their_images_say() {
    let families = [
        "lasker(n) + lasker(k) for n in 259..=260 for k in [0, 1, 5, 260]",
        "g(260) + turning_turtles(k) for k in [1, 2, 259]",
        "g(258) + k * g(1) for k in 0..=1",
        "turning_turtles(257) + mock_turtles(k) for k in [1, 2, 9]",
    ];
    assert_play_as_nim(
        "game g(n): move g(a) + g(n - a) for a in 1..<n  move g(n - k) for k in 1..=n",
        &families,
    );
}

#[test]
fn several_nim_heaps_in_one_component_are_played_by_the_definition() {
    let rules = "
        game pair(a, b): move pair(a - k, b) for k in 1..=a  move pair(a, m) for m in 0..=b - 1
        game list(xs): move list(replace(xs, i, v)) for i in 0..<len(xs) for v in 0..<xs[i]
        game one_side(a, b): move one_side(m, b) for m in 0..<a  move one_side(a - k, b) for k in 1..=a
        game never_all(a, b): move never_all(a - k, b) for k in 1..<a  move never_all(a, m) for m in 0..<b
        game not_first(xs): move not_first(replace(xs, i, v)) for i in 1..<len(xs) for v in 0..<xs[i]";
    let context = Context::new().misere(true).rules("rules", rules);
    let session = context.open(Time::Unlimited).unwrap();
    let mut solver = session.solver([]);
    let mut is_lost = misere_lost(&session);
    for (sum, is_nim) in [
        ("pair(a, b) + k * list([b, 1])", true),
        ("list([a, k, b]) + k * kayles(5)", true),
        (
            "one_side(a, b) + never_all(b, k) + not_first([a, k])",
            false,
        ),
    ] {
        for position in members(
            &session,
            &format!("{sum} for a in 0..=3 for b in 0..=2 for k in 0..=2"),
        ) {
            assert_eq!(
                solver
                    .unpacked(&position, &session.budget)
                    .unwrap()
                    .is_some(),
                is_nim,
                "{sum}"
            );
            assert_plays_well(&session, &mut solver, &position, Need::Winner, &mut is_lost);
        }
    }
    let far = context
        .solve(&Solve::new("list([1, 1e18]) + pair(1, 0)"))
        .unwrap();
    assert_eq!(far.winning_move.unwrap().to, "list([1, 1])");
}

/// Wherever the first heaps are said to prove a firm tail, it must give the images that listing more heaps does.
#[test]
fn a_firm_tail_has_the_images_of_its_heaps() {
    const HEAPS: usize = 120;
    let session = open(Context::new().misere(true));
    let budget = &session.budget;
    let mut tails = 0;
    for digits in 0..0o2000 {
        let code = format!("{}.{:03o}", digits / 0o1000 * 4, digits % 0o1000);
        let mut solver = session.solver([]);
        let theory = solver
            .theory_for(
                &position(&session, &format!("octal(\"{code}\", 1)")),
                budget,
            )
            .unwrap();
        theory.index.lengthen(0, HEAPS, budget).unwrap();
        let finished = theory
            .valuation
            .extend(&theory.index.heaps, &budget.allowing(MILLION / 50))
            .or_limit()
            .unwrap();
        if finished.is_none() || !matches!(theory.algebra(), Algebra::Tame) {
            continue;
        }
        let images: Vec<u64> = theory.index.heaps.lines[0]
            .iter()
            .map(|&heap| theory.valuation.image(heap).unwrap())
            .collect();
        let proof = |length| {
            Some((
                length,
                FirmTail::prove(&theory.index.lines[0].code, &images[..length])?,
            ))
        };
        let Some((length, mut tail)) = (1..HEAPS).find_map(proof) else {
            continue;
        };
        tail.extend(HEAPS, budget).unwrap();
        (length..=HEAPS).for_each(|size| {
            assert_eq!(
                tail.image(&size.into()),
                Some(images[size].into()),
                "{code}"
            )
        });
        tails += 1;
    }
    assert!(tails > 10, "{tails}");
}

#[test]
fn a_tame_code_with_a_late_period_is_proved_at_any_heap() {
    let context = Context::new().misere(true);
    let heap = |size: &str| format!("octal(\"0.56\", {size})");
    let won = context
        .solve(&Solve::new(format!("{} + {}", heap("1e18"), heap("1"))))
        .unwrap();
    let after = context
        .solve(&Solve::new(won.winning_move.unwrap().after))
        .unwrap();
    assert_eq!(
        (won.certainty, after.certainty, after.winner),
        (Certainty::Proved, Certainty::Proved, Player::Second)
    );
}

#[test]
fn the_period_of_a_quotient_proves_a_law_of_the_winner() {
    let context = Context::new().misere(true);
    let Discovery::Law(law) = context.find(&Find::new("kayles")).unwrap() else {
        panic!("no law")
    };
    assert_eq!(
        (law.text().as_str(), law.certainty()),
        ("law n not in [1, 4, 9, 12, 20]", Certainty::Proved)
    );
    for last in [3000_u32, 4000] {
        let family = format!("octal(\"0.123\", n) for n in 7..={last}");
        let table = context.table(&Tabulate::new(&family)).unwrap();
        let lost = table.values().filter(|value| value.is_zero()).count();
        let tally = context.count(&Count::new(&family)).unwrap();
        assert_eq!(
            (tally.second, tally.certainty),
            (lost.into(), Certainty::Proved)
        );
    }
}

#[test]
fn a_quotient_holds_only_the_heaps_that_play_reaches() {
    let order = |family: &str| Context::new().quotient(&Divide::new(family)).unwrap().order;
    assert_eq!(
        order("octal(\"0.07\", n) for n in 11..=11"),
        order("octal(\"0.07\", 11)")
    );
    assert!(order("octal(\"0.07\", n) for n in 1..=11") > order("octal(\"0.07\", 11)"));
}

#[test]
fn families_with_one_code_are_equal_only_if_their_heaps_are() {
    let rules = "game g(n): move g(a) + g(n - 1 - a) for a in 0..<n - 1";
    for misere in [false, true] {
        let context = Context::new().misere(misere).rules("rules", rules);
        assert!(
            context
                .compare(&Compare::new("g", "0.6"))
                .unwrap()
                .is_equal()
        );
        assert!(
            !context
                .compare(&Compare::new("g(2 * n)", "octal(\"0.6\", n)"))
                .unwrap()
                .is_equal()
        );
    }
}

#[test]
fn copies_are_counted_as_their_sums_are() {
    let context = Context::new().misere(true);
    for (game, last) in [
        ("octal(\"0.123\", #)", 24),
        ("kayles(#)", 9),
        ("nim(#)", 5),
        ("wythoff(2, #)", 5),
        ("octal(\"4.77\", #)", 6),
    ] {
        let [a, b, c] = ["a", "b", "c"].map(|name| game.replace('#', name));
        let sums = Count {
            to: Some((last as u32).into()),
            ..Count::new(format!("{a} + {b} + {c}"))
        };
        let copies = Count {
            family: a,
            copies: Some(3_u32.into()),
            ..sums.clone()
        };
        let [listed, counted] = [sums, copies].map(|request| context.count(&request).unwrap());
        assert_eq!(
            (listed.first, listed.second),
            (counted.first, counted.second),
            "{game}"
        );
    }
}

/// The exponent of each of the first letters in a word such as `ab^2`.
fn exponents(word: &str) -> [usize; 26] {
    let mut exponents = [0; 26];
    for (place, letter) in word
        .bytes()
        .enumerate()
        .filter(|(_, letter)| letter.is_ascii_lowercase())
    {
        let power = word[place + 1..]
            .strip_prefix('^')
            .and_then(|rest| rest.split(char::is_alphabetic).next());
        exponents[usize::from(letter - b'a')] = power.map_or(1, |power| power.parse().unwrap());
    }
    exponents
}

#[test]
fn a_printed_quotient_gives_the_winner_of_every_sum() {
    let context = Context::new().misere(true);
    let session = context.open(Time::Unlimited).unwrap();
    for code in ["0.34", "0.77", "0.07", "0.26"] {
        let quotient = context
            .quotient(&Divide {
                to: Some(11_u32.into()),
                ..Divide::new(code)
            })
            .unwrap();
        let sides = |relation: &String| {
            relation
                .split_once(" = ")
                .map(|(from, to)| [from, to].map(exponents))
                .unwrap()
        };
        let relations: Vec<_> = quotient.relations.iter().map(sides).collect();
        let random = &mut fastrand::Rng::with_seed(0);
        let mut is_lost = misere_lost(&session);
        for _ in 0..20 {
            let heaps = [12, 8, 5, 3].map(|end| random.usize(..end));
            let factors = heaps.map(|heap| exponents(&quotient.map[heap].1));
            let mut word: [usize; 26] =
                std::array::from_fn(|letter| factors.iter().map(|factor| factor[letter]).sum());
            while let Some([from, to]) = relations
                .iter()
                .find(|[from, _]| from.iter().zip(word).all(|(&needed, held)| needed <= held))
            {
                word = std::array::from_fn(|letter| word[letter] - from[letter] + to[letter]);
            }
            let sum = position(
                &session,
                &heaps
                    .map(|heap| format!("octal(\"{code}\", {heap})"))
                    .join(" + "),
            );
            assert_eq!(
                quotient
                    .p_portion
                    .iter()
                    .any(|lost| exponents(lost) == word),
                is_lost(&sum),
                "{code}: {heaps:?}"
            );
        }
    }
}

#[test]
fn a_witness_has_the_winners_that_are_reported() {
    let context = Context::new().misere(true);
    let mut graphs = 0;
    let games = [
        "end",
        "dawson(9)",
        "kayles(5)",
        "kayles(7)",
        "nim(2)",
        "nim(6)",
        "nim(2) + nim(4)",
        "3 * nim(2)",
    ];
    for sides in games
        .iter()
        .flat_map(|left| games.map(|right| [left.to_string(), right.into()]))
    {
        let Some(difference) = context
            .compare(&Compare::new(&sides[0], &sides[1]))
            .unwrap()
            .difference
        else {
            continue;
        };
        let (witness, winners) = difference.witness.unwrap();
        graphs += usize::from(witness.starts_with("graph"));
        let winner = |side: String| {
            context
                .solve(&Solve::new(format!("{side} + {witness}")))
                .unwrap()
                .winner
        };
        assert_eq!(sides.map(winner), winners);
        assert!(winners.contains(&Player::First) && winners.contains(&Player::Second));
    }
    assert!(graphs > 0);
}

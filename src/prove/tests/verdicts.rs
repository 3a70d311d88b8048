//! Proofs and counterexamples for true laws, for their mutants and for random rules.

use fastrand::Rng;

use super::formulas::{pick, truth};
use super::*;
use crate::prove::{count_options, option};

/// Rules, with a true law for the game `g`.
const LAWS: [(&str, &str); 19] = [
    (
        "game g(x): move g(m) for m in 0..=x / 3 if m < x",
        "if x == 0 then 0 else law(x / 3) + 1",
    ),
    ("game g(x): move g(x - 1) move g(x - 2)", "x % 3"),
    ("game g(x): move g(m) for m in 0..<x", "x"),
    ("game g(x): move g(x - k) for k in 2..=5", "x % 7 / 2"),
    (
        "game g(x): move g(x - k) for k in 1..=x / 2",
        "if x % 2 == 0 then x / 2 else law(x / 2)",
    ),
    (
        "game g(x): move g(x - k) for k in 1..=x / 2",
        "x & (x + 1) != 0",
    ),
    (
        "game g(x): move g(m) for m in 0..=x / 2 if m < x",
        "bitlen(x)",
    ),
    (
        "game g(x): move g(x - 2 ** e) for e in 0..<bitlen(x)",
        "x % 3",
    ),
    (
        "game g(x): move g(x - 3 ** e) for e in 0..<bitlen(x)",
        "x % 2",
    ),
    (
        "game g(x) where x >= 1: move sum(g(i) for i in a..<x) for a in 1..=x",
        "lowbit(x)",
    ),
    (
        "game g(x): move g(m) for m in 0..<x move g(a) + g(x - a) for a in 1..=x / 2",
        "if x == 0 then 0 else x + [-1, 0, 0, 1][x % 4]",
    ),
    (
        "game g(x): move g(x - 1) move 3 * g(x / 2) if x > 0 and x % 2 == 0",
        "if x < 5 then [0, 1, 0, 1, 2][x] else if x % 2 == 1 then 0 else if law(x / 2) == 1 then 2 else 1",
    ),
    (
        "misere game g(x): move g(x - k) for k in 1..=3",
        "x % 4 != 1",
    ),
    (
        "game g(x, y): move g(a, y) for a in 0..<x move g(x, b) for b in 0..<y",
        "x xor y",
    ),
    (
        "game g(x, y): move g(x - k, y) for k in 1..=6 move g(x, y - k) for k in 1..=6",
        "x % 7 xor y % 7",
    ),
    (
        "game g(x, y) where y >= 1: move g(x - k, y) for k in 1..=y",
        "x % (y + 1)",
    ),
    (
        "game g(x, y) where y >= 1: move g(x - k, y) for k in y..=2 * y",
        "x % (3 * y) / y",
    ),
    (
        "game g(x, y): move g(a, y) + g(x, b) + g(a, b) for a in 0..<x for b in 0..<y",
        "nim_mul(x, y)",
    ),
    (
        "game g(x, y): move g(x - k, y) for k in 1..=x move g(x, y - k) for k in 1..=y move g(x - k, y - k) for k in 1..=x",
        "min(x, y) != (abs(x - y) + isqrt(5 * (x - y) ** 2)) / 2",
    ),
];

#[test]
fn functions_of_a_list_of_variables_are_read() {
    let nim = "game g(x, y): move g(a, y) for a in 0..<x move g(x, b) for b in 0..<y";
    let even_places = "\ndef even_places(ys) = [ys[i] for i in 0..<len(ys) if i % 2 == 0]";
    for (law, holds) in [
        ("nim_sum([x, y])".into(), true),
        ("count([x, y], x) < len([y, x])".into(), true),
        ("differences(sorted([y, x]))[0] > 0".into(), true),
        (
            "sum(1 for v in [x, y] if v == max([x, y])) == 1".into(),
            true,
        ),
        (
            format!("nim_sum(even_places(reversed([0, x] + [7, y])[0..<3])){even_places}"),
            true,
        ),
        (
            format!("nim_sum(even_places([0, x] + [7, y])){even_places}"),
            false,
        ),
        ("differences([y, x])[0] > 0".into(), false),
    ] {
        assert_eq!(
            Trial::new(nim, &law).unwrap().assert_sound(&law),
            Some(holds),
            "{law}"
        );
    }
}

#[test]
fn true_laws_are_proved_and_give_the_moves() {
    for (rules, law) in LAWS {
        let mut trial = Trial::new(rules, law).unwrap();
        let Decision::Proved(argument) = trial.patient_decision() else {
            panic!("{rules}")
        };
        trial.assert_true(9, argument.is_for_winner, rules);
        for point in trial
            .points(5)
            .iter()
            .step_by(3)
            .filter(|_| argument.is_regular)
        {
            let options = trial.options(&trial.claim.slice.member(point));
            let lost: Vec<_> = options
                .into_iter()
                .filter(|option| trial.sum(option).is_zero())
                .collect();
            let budget = &Budget::unlimited();
            assert_eq!(
                count_options(&trial.claims(), point, &Int::ZERO, budget).unwrap(),
                Int::from(lost.len()),
                "{rules}"
            );
            let found = option(&trial.claims(), point, &Int::ZERO, budget).unwrap();
            assert!(
                found.map_or(lost.is_empty(), |found| lost.contains(&found)),
                "{rules} at {point:?}"
            );
        }
    }
}

/// The text with one number or operator changed.
fn mutated(text: &str, random: &mut Rng) -> String {
    let swaps = [
        ("0", "1"),
        ("1", "2"),
        ("1", "0"),
        ("2", "3"),
        ("2", "1"),
        ("3", "4"),
        ("3", "2"),
        ("5", "2"),
        ("..=", "..<"),
        ("..<", "..="),
        (" - ", " + "),
        (" + ", " - "),
        ("==", "!="),
        ("!=", "=="),
        (" / ", " % "),
        ("xor", "|"),
        ("min", "max"),
        ("x", "(x + 1)"),
        ("x", "(x / 2)"),
        ("y", "x"),
        (" > ", " >= "),
        (" for ", " + g(1) for "),
    ];
    loop {
        let (old, new) = swaps[random.usize(..swaps.len())];
        let start = text.find(':').unwrap_or(0);
        let places: Vec<usize> = text
            .match_indices(old)
            .map(|(at, _)| at)
            .filter(|&at| at >= start)
            .collect();
        if let Some(&at) = places.get(random.usize(..places.len().max(1))) {
            return format!("{}{new}{}", &text[..at], &text[at + old.len()..]);
        }
    }
}

#[test]
fn mutants_are_proved_only_if_true_and_refuted_only_where_false() {
    let random = &mut Rng::with_seed(3);
    let mut decided = [0, 0];
    for round in 0..140 * LAWS.len() {
        let (rules, law) = LAWS[round % LAWS.len()];
        let (rules, law) = if random.bool() {
            (mutated(rules, random), law.into())
        } else {
            (rules.into(), mutated(law, random))
        };
        let holds = Trial::new(&rules, &law)
            .and_then(|mut trial| trial.assert_sound(&format!("{rules} law {law}")));
        holds
            .into_iter()
            .for_each(|holds| decided[usize::from(holds)] += 1);
    }
    assert!(decided[0] > 500 && decided[1] > 50, "{decided:?}");
}

#[test]
fn random_rules_get_true_verdicts() {
    let random = &mut Rng::with_seed(4);
    let mut decided = [0, 0];
    for _ in 0..400 {
        let mut rules = format!("{}game g(x, y):", pick(random, &["", "", "misere "]));
        for _ in 0..random.u32(1..=2) {
            let moves = [
                "g(x - 1, y)",
                "g(x, y - 2)",
                "g(x - 1, y + 1)",
                "g(y, x - 1)",
                "g(x / 2, y) if x > 0",
                "end if x == 1",
                "g(x - k, y) for k in 1..=2",
                "g(a, y) for a in 0..<x",
                "g(x - 1, y - k) for k in -1..=1",
                "g(x + 1, y - 1)",
            ];
            rules += &format!(" move {}", pick(random, &moves));
            rules += &if random.u32(..3) == 0 {
                format!(" if {}", truth(random, 2))
            } else {
                String::new()
            };
        }
        let law = pick(
            random,
            &[
                "x % 2",
                "x",
                "x % 3",
                "y / 2 % 2",
                "(x + y) % 2 == 1",
                "x > 0",
                "x % 2 == 0",
                "x != 1",
            ],
        );
        let holds = Trial::new(&rules, law)
            .unwrap()
            .assert_sound(&format!("{rules} law {law}"));
        holds
            .into_iter()
            .for_each(|holds| decided[usize::from(holds)] += 1);
    }
    assert!(decided[0] > 100 && decided[1] > 5, "{decided:?}");
}

#[test]
fn exceptions_beyond_64_bits_are_never_missed() {
    let random = &mut Rng::with_seed(5);
    let mut refuted = 0;
    for round in 0..340 {
        let (rules, law) = LAWS[round % LAWS.len()];
        let sound = Trial::new(rules, law).unwrap();
        let far =
            Int::power_of_two(64) + Int::power_of_two(random.u64(64..80)).random_below(random);
        let point = [far.clone(), 3.into()][..sound.claim.slice.slots.len()].to_vec();
        let there = if point.len() == 1 {
            format!("x == {far}")
        } else {
            format!("x == {far} and y == 3")
        };
        let right = applied(&sound.program, &sound.claim.law, &point).unwrap();
        let is_truth = sound.claim.law.body.is_boolean();
        // Either the law is wrong at one position, or that position loses all its moves.
        let (rules, law, expected) = if random.bool() {
            let wrong = if is_truth {
                right.is_zero().to_string()
            } else {
                (&right + 1).to_string()
            };
            (
                rules.into(),
                format!("if {there} then {wrong} else {law}"),
                right,
            )
        } else {
            let ended = Int::from(i64::from(sound.misere));
            if right == ended {
                continue;
            }
            let (head, moves) = rules.split_once(" move ").unwrap();
            let moves: String = moves
                .split(" move ")
                .map(|clause| format!(" move {clause} if not ({there})"))
                .collect();
            (format!("{head}{moves}"), law.into(), ended)
        };
        match Trial::new(&rules, &law).unwrap().decision() {
            Decision::Proved(_) => panic!("{rules} law {law}"),
            Decision::Refuted(refutation) => {
                assert_eq!(
                    (refutation.point, refutation.expected),
                    (point, expected),
                    "{rules} law {law}"
                );
                refuted += 1;
            }
            Decision::Undecided(_) => {}
        }
    }
    assert!(refuted > 100, "{refuted}");
}

#[test]
fn endless_play_faults_and_circular_laws_are_undecided() {
    let cases = [
        ("game g(x): move g(x + 1)", "x % 2", "play ends"),
        (
            "game g(x): move g(x - 1) move g(x + 1) if x == 2 ** 70",
            "x % 2",
            "play ends",
        ),
        (
            "game g(x): move g(x - 1) if [1, 1][x / 2 ** 3 % 3] == 1",
            "x % 2",
            "fault at g(16)",
        ),
        (
            "game g(x): move g(m) for m in 0..<x",
            "if x < 5 then x else law(x + 1) - 1",
            "no value at g(5)",
        ),
        (
            "game g(x): move g(x - 1) move g(0) if x * x == 2 ** 80",
            "x % 2",
            "`x * x`",
        ),
    ];
    for (rules, law, cause) in cases {
        let decision = Trial::new(rules, law).unwrap().patient_decision();
        let Decision::Undecided(obstacle) = decision else {
            panic!("{rules}")
        };
        assert!(obstacle.contains(cause), "{rules}: {obstacle}");
    }
}

//! The laws and the games that are known by name.

use super::*;
use crate::prove::theorems::{KNOWN, Subject};
use crate::prove::{known_laws, twin};

#[test]
fn every_known_law_is_true_and_is_proved() {
    let budget = &Budget::unlimited();
    for known in &KNOWN {
        let (program, name) = match known.subject {
            Subject::Catalogue(name) => (loaded("").unwrap(), name),
            Subject::Rules(rules) => (loaded(rules).unwrap(), "g"),
        };
        let game = program.game_named(name).unwrap();
        let laws = known_laws(&program, &Slice::whole(&program, game), budget).unwrap();
        assert_eq!(laws.len(), known.laws.len());
        for (law, text) in laws.into_iter().zip(known.laws) {
            let mut trial = Trial::of(program.clone(), game, law);
            let Outcome::Proved(argument) = trial.claims().prove(false, budget).unwrap() else { panic!("{text}") };
            let side = match (name, trial.claim.slice.slots.len()) {
                ("block", _) => 5,
                ("rugs", _) | (_, 1) => 9,
                _ => 30,
            };
            trial.assert_true(side, argument.is_for_winner, text);
        }
    }
}

#[test]
fn only_the_same_options_make_a_twin() {
    let cases = [
        ("game g(h): move g(h - k) for k in 1..=h", Some("nim")),
        ("game g(h): move g(h - k) for k in 1..=h if k != 2 ** 70", None),
        ("game g(h) where h != 5: move g(m) for m in 0..<h", None),
        ("game g(h): move g(h - a) + g(a) for a in 1..<h move g(m) for m in 0..<h", Some("lasker")),
        ("game g(a, b): move g(a, b - k * a) if a > 0 and b > 0 for k in 1..=b / a", None),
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
        ("game g(n, m): move g(n - k, k + k) for k in 1..=m", Some("fibonacci")),
    ];
    for (rules, expected) in cases {
        let program = loaded(rules).unwrap();
        let twin = twin(&program, program.game_named("g").unwrap(), &Budget::unlimited()).unwrap();
        assert_eq!(twin.map(|twin| program.game(twin).name.as_str()), expected, "{rules}");
    }
}

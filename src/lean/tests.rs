//! The files for Lean, against Lean itself and against the interpreter. They need `lean`, so they run only when asked for.

use std::collections::BTreeSet;
use std::process::Command;

use super::library;
use crate::base::{Budget, Int};
use crate::games::catalogue;
use crate::ir::{Machine, Slice};
use crate::lang::{self, Text};
use crate::{Context, Prove};

/// Games of two integers, whose options are single positions.
const GAMES: [&str; 4] = [
    "game g(x, y): move g(x - 2 * k, y + k) for k in 1..=x/2 move g(x + k, y - 2 * k) for k in 1..=y/2",
    "misere game g(x, y) where y <= 2: move g(x - k, y) for k in [1, 2] move g(x, y - 1) if x % 3 != 1",
    "def half(n) = (n - 3) / 2 game g(x, y) where x >= y: move g(m, y) for m in max(y, x - 3)..<x move g(x - 5, y) if half(y) == -1",
    "game g(x, y): move g(a, b) for a in 0..=x for b in 0..=y let taken = x + y - a - b if 0 < taken <= 2",
];
const SIDE: i64 = 6;

fn file(rules: &str, family: &str, winner: bool) -> String {
    let request = Prove {
        winner,
        lean: true,
        ..Prove::new(family)
    };
    Context::new()
        .rules("rules", rules)
        .prove(&request)
        .unwrap()
        .lean
        .unwrap()
}

/// What Lean prints, if it accepts the file.
fn checked(file: &str) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("law.lean");
    std::fs::write(&path, file).unwrap();
    let run = Command::new("lean")
        .arg(path)
        .output()
        .expect("`lean` is on the path");
    let printed = String::from_utf8_lossy(&run.stdout).into_owned();
    if run.status.success() {
        Ok(printed)
    } else {
        Err(printed)
    }
}

#[test]
#[ignore = "needs Lean"]
fn each_kind_of_law_is_accepted_on_the_standard_axioms() {
    let nim = "game g(xs): move g(replace(xs, i, v)) for i in 0..<len(xs) for v in 0..<xs[i]";
    let files = [
        file(GAMES[0], "g", true),
        file(GAMES[1], "g", true),
        file("game g(n): move g(n - k) for k in [1, 3, 4]", "g", false),
        file(
            "game g(n) where n >= 1: move g(a) + g(n - a) for a in 1..<n",
            "g",
            false,
        ),
        file(nim, "g(xs)", false),
        file("", "quarry", false),
    ];
    for file in files {
        let axioms = checked(&format!("{file}\n#print axioms law_holds")).unwrap();
        assert_eq!(
            axioms.trim_end(),
            "'law_holds' depends on axioms: [propext, Classical.choice, Quot.sound]"
        );
    }
}

#[test]
#[ignore = "needs Lean"]
fn a_changed_law_or_rule_is_rejected() {
    let file = file("game g(n): move g(n - k) for k in 1..=3", "g", true);
    for (old, new) in [
        ("=> n % 4 ≠ 0", "=> n % 4 ≠ 0 ∨ n = 4000000000000"),
        ("k ≤ 3 ∧ next", "k ≤ 4 ∧ next"),
    ] {
        assert!(file.contains(old), "{old}");
        assert!(checked(&file.replacen(old, new, 1)).is_err(), "{new}");
    }
}

#[test]
#[ignore = "needs Lean"]
fn the_stated_moves_are_those_of_the_interpreter() {
    let budget = &Budget::endless();
    for rules in GAMES {
        let file = file(rules, "g", true);
        let (statement, _) = file.split_once("/-! ## The proof").unwrap();
        let periods = library("periods");
        let (bounded_search, _) = periods.split_once("/--").unwrap();
        let listing = format!(
            "deriving instance DecidableEq for Position
instance (p) : Decidable (Valid p) := by cases p <;> unfold Valid <;> infer_instance
set_option synthInstance.maxSize 2000 in
instance (p q) : Decidable (Move p q) := by cases p <;> unfold Move Rule <;> infer_instance
#eval show IO Unit from do
  for x in [0:{SIDE}] do for y in [0:{SIDE}] do for a in [0:2 * {SIDE}] do for b in [0:2 * {SIDE}] do
    if Valid (.g (x : Nat) (y : Nat)) ∧ Move (.g (x : Nat) (y : Nat)) (.g (a : Nat) (b : Nat)) then IO.println s!\"g({{x}}, {{y}}) g({{a}}, {{b}})\""
        );
        let stated = checked(&format!("{statement}{bounded_search}{listing}")).unwrap();

        let mut program = catalogue::program().unwrap();
        lang::load(&mut program, &[Text::closed("rules", rules)], budget).unwrap();
        let slice = Slice::whole(&program, program.game_named("g").unwrap());
        let mut moves = BTreeSet::new();
        for point in 0..SIDE * SIDE {
            let from = slice.member(&[point / SIDE, point % SIDE].map(Int::from));
            let mut machine = Machine::new(&program, budget);
            if machine.admits(&from).unwrap() {
                let mut keep = |option: &[_]| {
                    moves.insert(format!("{} {}", program.brief(&from), program.show(option)));
                    Ok(())
                };
                machine.options_as_written(&from, &mut keep).unwrap();
            }
        }
        assert!(moves.len() > 20);
        assert_eq!(
            stated.lines().map(String::from).collect::<BTreeSet<_>>(),
            moves,
            "{rules}"
        );
    }
}

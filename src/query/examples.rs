//! Every contest game in `examples/`: from the rules alone, `find` gets a law that agrees with the one that the file
//! states, and that `check` and `prove` accept.
//!
//! Each law, its certainty and the steps that it took are pinned in `tests/example-laws.txt`, so that a change
//! to the search shows what it gains and loses. With `BLESS=1` that file is rewritten.

use std::fs;
use std::path::Path;

use crate::base::Budget;
use crate::{Argument, Certainty, Check, Context, Discovery, Find, Law, Player, Prove};

/// Arguments far beyond any table. Each has only small prime factors, as do its neighbours in the laws that factorise.
const LARGE: [u64; 5] = [
    1 << 21,
    3_486_784_401,
    600_000_000_002,
    999_999_999_999_999,
    1_000_000_000_000_000_000,
];
/// These are not about a few integers or have no law, so only their problems are tested.
const OTHERS: [&str; 8] = [
    "a-tree-game",
    "crazy-calendar",
    "moving-pieces",
    "bacterial-tactics",
    "john",
    "sequential-nim",
    "square-numbers",
    "stones",
];
/// Steps may drift by this factor before the file must be rewritten, so that small changes leave it alone.
const DRIFT: f64 = 1.25;

fn context(rules: &str) -> Context {
    Context::new().rules("rules", rules).time(None).threads(1)
}

/// The law of the rules, and the steps that the search took.
fn found(rules: &str) -> (Law, u64) {
    let counter = Budget::unlimited();
    let before = counter.steps();
    match context(rules).find(&Find::new("")).unwrap() {
        Discovery::Law(law) => (law, counter.steps() - before),
        nothing => panic!("{rules}: {nothing:?}"),
    }
}

fn passes_check(rules: &str, law: Option<String>, to: u32) {
    let verification = context(rules)
        .check(&Check {
            law,
            to: Some(to.into()),
            ..Check::default()
        })
        .unwrap();
    assert!(verification.holds(), "{rules}\n{verification}");
}

/// `prove` confirms what `find` prints as proved. With its greater effort it may also prove a conjecture.
fn comes_back_as_sure(rules: &str, law: &Law) {
    let proof = context(rules)
        .prove(&Prove {
            law: Some(law.to_string()),
            ..Prove::default()
        })
        .unwrap();
    let is_confirmed = proof
        .holds()
        .unwrap_or(law.certainty() == Certainty::Conjectured);
    assert!(is_confirmed, "{rules}\n{proof}");
}

fn agrees_far_out(rules: &str, law: &Law, stated: &str, is_board: bool) {
    let stated = stated.replace("law(", "stated(");
    let defined = context(&format!(
        "{rules}\ndef stated({}) = {stated}",
        law.variables().join(", ")
    ));
    for (index, large) in (0..).zip(LARGE) {
        let point = match law.variables().len() {
            _ if is_board => vec![1 + 40 * index, 96],
            1 => vec![large],
            2 => vec![large, 3 + 7 * index],
            _ => vec![large, 17, 1000 + index],
        };
        let texts: Vec<_> = point.iter().map(u64::to_string).collect();
        let expected = defined
            .eval(&format!("stated({})", texts.join(", ")))
            .unwrap();
        let arguments: Vec<_> = point
            .iter()
            .map(|&number| Argument::Integer(number.into()))
            .collect();
        let got = law.predict(&arguments).unwrap();
        match expected.parse::<bool>() {
            Ok(wins) => assert_eq!(got.winner == Player::First, wins, "{law} at {point:?}"),
            Err(_) => assert_eq!(
                got.value.map(|value| value.to_string()),
                Some(expected),
                "{law} at {point:?}"
            ),
        }
    }
}

fn tested_law(file: &str) -> (Law, u64) {
    let clause = file
        .lines()
        .map(str::trim)
        .find(|line| line.starts_with("law "));
    let rules = clause.map_or(file.into(), |clause| file.replace(clause, ""));
    let (law, steps) = found(&rules);
    let is_board = file.contains("blocks(");
    let to = if is_board {
        4
    } else {
        [120, 24, 12][law.variables().len() - 1]
    };
    passes_check(&rules, Some(law.to_string()), to);
    comes_back_as_sure(&rules, &law);
    if let Some(clause) = clause {
        passes_check(file, None, to);
        agrees_far_out(&rules, &law, &clause["law ".len()..], is_board);
    }
    (law, steps)
}

#[test]
fn the_law_of_every_example_is_found_from_its_rules() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let fixture = root.join("tests/example-laws.txt");
    let pinned = fs::read_to_string(&fixture).unwrap();
    let mut paths: Vec<_> = fs::read_dir(root.join("examples"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.sort();
    let mut entries = Vec::new();
    for path in paths {
        let name = path
            .file_name()
            .unwrap()
            .to_str()
            .unwrap()
            .strip_suffix(".game");
        let Some(name) = name.filter(|name| !OTHERS.contains(name)) else {
            continue;
        };
        let (law, steps) = tested_law(&fs::read_to_string(&path).unwrap());
        let heading = format!("# {name}: {}, steps ", law.certainty());
        let pinned_steps = pinned
            .lines()
            .find_map(|line| line.strip_prefix(&heading)?.parse::<u64>().ok());
        let is_near =
            |&pinned: &u64| (1.0 / DRIFT..=DRIFT).contains(&(pinned as f64 / steps as f64));
        entries.push(format!(
            "{heading}{}\n{}\n",
            pinned_steps.filter(is_near).unwrap_or(steps),
            law.text().trim_end()
        ));
    }
    if std::env::var_os("BLESS").is_some() {
        fs::write(fixture, entries.join("\n")).unwrap();
    } else {
        assert_eq!(entries.join("\n"), pinned);
    }
}

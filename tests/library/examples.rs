//! Every contest game in `examples/`: from the rules alone, `find` gets a law that agrees with the one that the file
//! states, and `check` accepts both.

use std::fs;

use sprague::{Check, Find, Player};

use crate::common::{context, found, games_in, predicted};

/// Arguments far beyond any table. Each has only small prime factors, as do its neighbours in the laws that factorise.
const LARGE: [u64; 5] = [1 << 21, 3_486_784_401, 600_000_000_002, 999_999_999_999_999, 1_000_000_000_000_000_000];

/// These are about lists or have no law, so only their problems are tested.
const OTHERS: [&str; 5] = ["bacterial-tactics", "john", "sequential-nim", "square-numbers", "stones"];

fn holds(rules: &str, law: Option<String>, to: u32) {
    let mut request = Check::new("");
    (request.law, request.to) = (law, Some(to.into()));
    let verification = context(rules).check(&request).unwrap();
    assert!(verification.holds(), "{rules}\n{verification}");
}

fn run(file: &str) {
    let line = file.lines().map(str::trim).find(|line| line.starts_with("law "));
    let rules = line.map_or(file.into(), |line| file.replace(line, ""));
    let found = found(&rules, &Find::new(""));
    let to = if file.contains("blocks(") { 4 } else { [120, 24, 12][found.variables().len() - 1] };
    holds(&rules, Some(found.text()), to);
    let Some(stated) = line.map(|line| line["law ".len()..].replace("law(", "stated(")) else { return };
    holds(file, None, to);
    let defined = context(&format!("{rules}\ndef stated({}) = {stated}", found.variables().join(", ")));
    for (index, large) in LARGE.into_iter().enumerate() {
        let point = match found.variables().len() {
            _ if file.contains("blocks(") => vec![1 + 40 * index as u64, 96],
            1 => vec![large],
            2 => vec![large, 3 + 7 * index as u64],
            _ => vec![large, 17, 1000 + index as u64],
        };
        let arguments: Vec<String> = point.iter().map(u64::to_string).collect();
        let expected = defined.eval(&format!("stated({})", arguments.join(", "))).unwrap();
        let got = predicted(&found, point.iter().copied());
        match expected.parse::<bool>() {
            Ok(wins) => assert_eq!(got.winner == Player::First, wins, "{found} at {point:?}"),
            Err(_) => assert_eq!(got.value.map(|value| value.to_string()), Some(expected), "{found} at {point:?}"),
        }
    }
}

#[test]
fn the_law_of_every_example_is_found_from_its_rules() {
    let mut paths = games_in("examples");
    paths.retain(|path| !OTHERS.iter().any(|name| path.ends_with(format!("{name}.game"))));
    assert!(paths.len() >= 20);
    for path in paths {
        println!("{}", path.display());
        run(&fs::read_to_string(path).unwrap());
    }
}

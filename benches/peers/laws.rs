//! How long `find` takes to give a law or to give up. No peer is packaged, so it is set beside itself on one thread, which
//! must print the same.

use crate::report::{Ratio, Table};
use crate::timing::{agree, race, sprague};
use crate::{Filter, Result};

const RULES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers/games/laws.game");
/// Each family, and what is found for it: the kind of law and its certainty, or nothing.
const CASES: [(&str, Option<(&str, &str)>); 16] = [
    ("delete_nim", Some(("value", "proved"))),
    ("yama_nim", Some(("value", "proved"))),
    ("two_row_chomp", Some(("value", "proved"))),
    ("ryuo_nim", Some(("value", "proved"))),
    ("greedy_nim", Some(("winner", "proved"))),
    ("slow_nim", Some(("winner", "proved"))),
    ("two_vectors", Some(("winner", "proved"))),
    ("circular_nim", Some(("winner", "proved"))),
    ("euclids_game", Some(("value", "conjectured"))),
    ("one_four_k", Some(("value", "conjectured"))),
    ("staircase", Some(("value", "proved"))),
    ("welters_game", Some(("value", "conjectured"))),
    ("squares", None),
    ("three_row_chomp", None),
    ("four_tangled_heaps", None),
    ("tangled_list", None),
];

pub fn run(filter: &Filter) -> Result<()> {
    let mut table = Table::new(
        "Finding a law",
        ["All threads", "One thread"],
        Ratio::SpeedUp,
    );
    for (family, expected) in CASES {
        if !filter.accepts("laws", family) {
            continue;
        }
        let mut arguments = vec!["find", family, "-r", RULES, "--format", "json"];
        if let Some(("winner", _)) = expected {
            arguments.push("--winner");
        }
        let alone = sprague(&[&arguments[..], &["--threads", "1"]].concat());
        let (ours, alone) = race(sprague(&arguments), Some(alone))?;
        let found = ours.json("of").ok().zip(ours.json("certainty").ok());
        let expected = expected.map(|(kind, certainty)| (kind.into(), certainty.into()));
        agree(family, found, expected)?;
        agree(
            family,
            Some(&ours.output),
            alone.as_ref().map(|alone| &alone.output),
        )?;
        table.row(family, &ours, alone.as_ref());
    }
    table.finish();
    Ok(())
}

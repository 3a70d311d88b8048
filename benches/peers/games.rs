//! Games as users write them, solved with no flag, against a plain memoised recursion in C++.

use std::path::Path;
use std::process::Command;

use crate::report::{Ratio, Table};
use crate::timing::{agree, built, race, sprague};
use crate::{Filter, Result};

/// Each has its rules, with a position named `start`, and its C++ in `games/`.
const GAMES: [&str; 8] = [
    "clobber-masks",
    "clobber-string",
    "erase-divisors",
    "take-a-prime",
    "nogo",
    "merge-heaps",
    "divide-and-split",
    "digits-and-divisors",
];

pub fn run(filter: &Filter) -> Result<()> {
    let mut table = Table::new(
        "Games on lists, strings and scattered integers",
        ["sprague", "`g++ -O2`"],
        Ratio::SpeedUp,
    );
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/peers/games");
    for name in GAMES
        .into_iter()
        .filter(|name| filter.accepts("games", name))
    {
        let mut command = sprague(&["solve", "start", "--format", "json", "--rules"]);
        command.arg(folder.join(format!("{name}.game")));
        let (ours, peer) = race(command, built(&folder.join(format!("{name}.cpp")), &[])?)?;
        agree(name, ours.json("certainty")?.as_str(), "proved")?;
        if let Some(peer) = &peer {
            agree(name, ours.json("value")?.as_str(), peer.output.trim())?;
        }
        table.row(name, &ours, peer.as_ref());
    }
    table.finish();
    Ok(())
}

/// Node-Kayles, written as one set of vertices, against C++ with bit masks, a flood fill and a hash table.
pub fn node_kayles(filter: &Filter) -> Result<()> {
    let mut table = Table::new("Node-Kayles", ["sprague", "`g++ -O2`"], Ratio::SpeedUp);
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/peers/games");
    for (graph, size) in [
        ("petersen", 21),
        ("petersen", 24),
        ("grid", 16),
        ("queens", 10),
    ] {
        let case = format!("{graph}({size})");
        if !filter.accepts("node-kayles", &case) {
            continue;
        }
        let mut peer = built(&folder.join("node-kayles.cpp"), &[])?;
        if let Some(peer) = &mut peer {
            peer.args([graph, &size.to_string()]);
        }
        let (ours, peer) = race(on_graph(&case), peer)?;
        if let Some(peer) = &peer {
            agree(&case, ours.json("value")?.as_str(), peer.output.trim())?;
        }
        table.row(&case, &ours, peer.as_ref());
    }
    table.finish();
    Ok(())
}

/// The command that solves Node-Kayles on a graph.
pub fn on_graph(graph: &str) -> Command {
    let rules = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/benches/peers/games/node-kayles.game"
    );
    sprague(&[
        "solve", graph, "--format", "json", "--time", "300", "--rules", rules,
    ])
}

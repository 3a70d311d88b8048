//! Games as users write them, solved with no flag, against a plain memoised recursion in C++.

use std::path::Path;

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

//! Cram and Chomp against `igsolve` 0.1.2.

use crate::report::{Ratio, Table};
use crate::timing::{agree, once, peer, race, sprague};
use crate::{Filter, Result};

pub fn cram(filter: &Filter) -> Result<()> {
    let mut table = Table::new("Cram", ["sprague", "igsolve"], Ratio::SpeedUp);
    for size @ [rows, columns] in [[5, 7], [4, 9], [5, 8], [3, 13], [3, 14], [3, 15]] {
        if filter.accepts("cram", &format!("{rows}x{columns}")) {
            compare(&mut table, "cram", size, &["--tt", "hash-map"])?;
        }
    }
    // The peer takes too long on this board, so the result is held against its known value.
    if filter.accepts("cram", "6x7") {
        let ours = once(&mut solve("cram", [6, 7]))?;
        agree("cram 6x7", ours.json("value")?.as_str(), "5")?;
        table.row("6x7", &ours, None);
    }
    table.finish();
    Ok(())
}

pub fn chomp(filter: &Filter) -> Result<()> {
    let mut table = Table::new("Chomp", ["sprague", "igsolve"], Ratio::SpeedUp);
    for size @ [rows, columns] in [[4, 50], [6, 25], [12, 12]] {
        if filter.accepts("chomp", &format!("{rows}x{columns}")) {
            compare(&mut table, "chomp", size, &[])?;
        }
    }
    table.finish();
    Ok(())
}

fn solve(game: &str, [rows, columns]: [u32; 2]) -> std::process::Command {
    sprague(&[
        "solve",
        &format!("{game}({rows},{columns})"),
        "--time",
        "300",
        "--format",
        "json",
    ])
}

fn compare(table: &mut Table, game: &str, size: [u32; 2], peer_flags: &[&str]) -> Result<()> {
    let [rows, columns] = size.map(|side| side.to_string());
    let arguments = [peer_flags, &[game, "--rows", &rows, "--cols", &columns]].concat();
    let (ours, peer) = race(solve(game, size), peer("igsolve", &arguments))?;
    let case = format!("{rows}x{columns}");
    if let Some(peer) = &peer {
        agree(
            &format!("{game} {case}"),
            ours.json("value")?.as_str(),
            peer.word_after("of initial position:")?,
        )?;
    }
    table.row(&case, &ours, peer.as_ref());
    Ok(())
}

//! Tables of octal games against `ogsolve` 0.0.7 at its best method for each, and of hexadecimal ones.

use std::process::Command;

use crate::report::{Ratio, Table};
use crate::timing::{agree, peer, race, sprague};
use crate::{Filter, Result};

/// The code, the logarithm of the last heap, and the peer's method.
const CASES: [(&str, u32, &str); 7] = [
    ("0.6", 20, "rc2s"),
    ("0.007", 17, "naive"),
    ("0.161", 20, "rc2s"),
    ("0.014", 18, "rc2s"),
    ("0.376", 18, "rcs"),
    ("0.354", 22, "rc"),
    ("0.106", 23, "rc2"),
];

const HEXADECIMAL_CASES: [&str; 3] = ["0.3F", "0.09", "0.E0"];

pub fn run(filter: &Filter) -> Result<()> {
    against_the_peer(filter)?;
    hexadecimal(filter)
}

pub fn summary(code: &str, last: u64, flags: &[&str]) -> Command {
    sprague(
        &[
            &[
                "table",
                code,
                "--to",
                &last.to_string(),
                "--summary",
                "--format",
                "json",
            ],
            flags,
        ]
        .concat(),
    )
}

fn hexadecimal(filter: &Filter) -> Result<()> {
    let mut table = Table::new(
        "Hexadecimal games",
        ["30,000 heaps", "10,000 heaps"],
        Ratio::Cost,
    );
    for code in HEXADECIMAL_CASES
        .into_iter()
        .filter(|code| filter.accepts("hexadecimal", code))
    {
        let (large, small) = race(summary(code, 30_000, &[]), Some(summary(code, 10_000, &[])))?;
        table.row(code, &large, small.as_ref());
    }
    Ok(())
}

fn against_the_peer(filter: &Filter) -> Result<()> {
    let mut table = Table::new("Octal games", ["sprague", "ogsolve"], Ratio::SpeedUp);
    for (code, bits, method) in CASES
        .into_iter()
        .filter(|(code, ..)| filter.accepts("octal", code))
    {
        let (case, last) = (
            format!("{code} to 2^{bits} (`{method}`)"),
            (1_u64 << bits).to_string(),
        );
        let ours = summary(code, 1 << bits, &[]);
        let (ours, peer) = race(ours, peer("ogsolve", &[code, "-n", &last, "-m", method]))?;
        if let Some(peer) = &peer {
            agree(
                &case,
                ours.json("last")?.as_str(),
                peer.word_after(&format!("nimber of {last}:"))?,
            )?;
            // The low 16 bits of the peer's checksum are those of the sum of the values.
            let checksum = u64::from_str_radix(peer.word_after("checksum:")?, 16)?;
            agree(
                &case,
                ours.json("sum")?.parse::<u64>()? as u16,
                checksum as u16,
            )?;
        }
        table.row(&case, &ours, peer.as_ref());
    }
    table.finish();
    Ok(())
}

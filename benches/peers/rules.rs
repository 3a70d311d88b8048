//! Tables from rule text: against hand-written C++ loops, and against themselves at ten times the size.

use std::path::Path;
use std::process::Command;

use crate::report::{Ratio, Table};
use crate::timing::{Timed, agree, built, race, sprague};
use crate::{Filter, Result};

/// The name of the loop in `loops/`, the same game's rules, and the bound.
const CASES: [(&str, &str, u64); 3] = [
    (
        "squares",
        "game g(n): move g(n - k * k) for k in 1..=isqrt(n)",
        1_000_000,
    ),
    (
        "splits",
        "game g(n): move g(a) + g(n - 3 * a) for a in 1..=n/3",
        60_000,
    ),
    (
        "two-heaps",
        "game g(x, y): move g(x - k, y) for k in 1..=x move g(x - k, y - 2 * k) for k in 1..=min(x, y / 2)",
        999,
    ),
];

const HALF: &str = "game g(n): move g(n - k) for k in 1..=n/2";

pub fn compiled(filter: &Filter) -> Result<()> {
    let mut table = Table::new("Compiled rules", ["sprague", "`g++ -O2`"], Ratio::Cost);
    for (name, rules, bound) in CASES
        .into_iter()
        .filter(|(name, ..)| filter.accepts("rules", name))
    {
        let source =
            Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("benches/peers/loops/{name}.cpp"));
        let (ours, peer) = race(
            tabulate(rules, bound),
            built(&source, &[&format!("-DLAST={bound}")])?,
        )?;
        if let Some(peer) = &peer {
            agree(name, summary(&ours)?, summary(peer)?)?;
        }
        table.row(&format!("{name} to {bound}"), &ours, peer.as_ref());
    }
    table.finish();
    Ok(())
}

pub fn range_mex(filter: &Filter) -> Result<()> {
    if !filter.accepts("range-mex", "half") {
        return Ok(());
    }
    let (large, small) = race(tabulate(HALF, 10_000_000), Some(tabulate(HALF, 1_000_000)))?;
    for (timed, bound) in [(&large, 10_000_000)]
        .into_iter()
        .chain(small.iter().zip([1_000_000]))
    {
        // The value is n / 2 for even n, and that of n / 2 for odd n.
        let values = (0..=bound).map(|heap: u64| heap >> (heap.trailing_ones() + 1));
        let expected = [
            Some(bound + 1),
            values.clone().next_back(),
            values.clone().max(),
            Some(values.sum()),
        ];
        agree("half", summary(timed)?.map(Some), expected)?;
    }
    let mut table = Table::new("Range mex", ["10^7 heaps", "10^6 heaps"], Ratio::Cost);
    table.row("taking at most half", &large, small.as_ref());
    Ok(())
}

fn tabulate(rules: &str, bound: u64) -> Command {
    sprague(&[
        "table",
        "-e",
        rules,
        "--to",
        &bound.to_string(),
        "--summary",
        "--format",
        "json",
    ])
}

fn summary(timed: &Timed) -> Result<[u64; 4]> {
    let number = |key| -> Result<u64> { Ok(timed.json(key)?.parse()?) };
    Ok([
        number("count")?,
        number("last")?,
        number("max")?,
        number("sum")?,
    ])
}

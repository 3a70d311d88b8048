//! Misère quotients. No peer is packaged, so each result is held to its known order.

use crate::report::{Ratio, Table};
use crate::timing::{agree, race, sprague};
use crate::{Filter, Result};

/// The arguments of `quotient`, and the order that MisereSolver gives.
const CASES: [(&str, &str); 4] = [
    ("0.77", "40"),
    ("0.644", "172"),
    ("0.07 --to 29", "176"),
    ("0.07 --to 33", "638"),
];

pub fn run(filter: &Filter) -> Result<()> {
    let mut table = Table::new(
        "Misère quotients",
        ["sprague", "MisereSolver"],
        Ratio::SpeedUp,
    );
    for (case, order) in CASES
        .into_iter()
        .filter(|(case, _)| filter.accepts("misere", case))
    {
        let arguments: Vec<&str> = ["quotient", "--format", "json"]
            .into_iter()
            .chain(case.split(' '))
            .collect();
        let (ours, _) = race(sprague(&arguments), None)?;
        agree(case, ours.json("order")?.as_str(), order)?;
        table.row(case, &ours, None);
    }
    table.finish();
    Ok(())
}

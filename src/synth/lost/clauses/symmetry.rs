//! The orders of the variables under which a table stays the same, such as the turns of a circle of heaps.

use crate::base::{Budget, Result};
use crate::synth::Data;

/// A law that calls one condition more often than this reads worse than its clauses.
const MOST_SYMMETRIES: usize = 16;
/// One row in this many may have its image outside the table, besides those in the last shell.
const MISSING_SHARE: usize = 8;

pub(super) struct Symmetry {
    /// The variable that takes each place.
    pub order: Vec<usize>,
    /// The image of each row.
    pub rows: Vec<Option<usize>>,
}

/// All but the identity, or none if they are many.
pub(super) fn symmetries(data: &Data, budget: &Budget) -> Result<Vec<Symmetry>> {
    let mut orders = vec![Vec::new()];
    for variable in 0..data.arity {
        let longer = |order: &Vec<usize>| {
            let order = order.clone();
            (0..=variable)
                .rev()
                .map(move |place| [&order[..place], &[variable], &order[place..]].concat())
        };
        orders = orders.iter().flat_map(longer).collect();
    }
    let lost: Vec<usize> = (0..data.len())
        .rev()
        .filter(|&row| data.values[row] == 0)
        .collect();
    let last_shell = data.norm(data.len() - data.lessons.len() - 1);
    let mut found = Vec::new();
    for order in orders.into_iter().skip(1) {
        let image = |row: usize| {
            budget.count(2);
            data.place_of(
                &order
                    .iter()
                    .map(|&axis| data.point(row)[axis])
                    .collect::<Vec<_>>(),
            )
        };
        let keeps =
            |&row: &usize| image(row).is_none_or(|image| data.values[image] == data.values[row]);
        budget.spend(1)?;
        if !lost.iter().all(keeps) || !(0..data.len()).all(|row| keeps(&row)) {
            continue;
        }
        let rows: Vec<Option<usize>> = (0..data.len()).map(image).collect();
        let inner = (0..data.len()).filter(|&row| data.norm(row) < last_shell);
        if MISSING_SHARE * inner.clone().filter(|&row| rows[row].is_none()).count() <= inner.count()
        {
            found.push(Symmetry { order, rows });
        }
        if found.len() == MOST_SYMMETRIES {
            return Ok(Vec::new());
        }
    }
    Ok(found)
}

//! What a search that found no law tells of its examples.

use crate::base::text;
use crate::law::gather::Scope;
use crate::law::samples::{Layout, Sample, Table};
use crate::synth::Data;

/// So many lost positions are listed.
const SHOWN_LOSSES: usize = 16;
const SHOWN_LISTS: usize = 12;
pub(super) const NO_VALUES: &str = "no value could be computed";
pub(super) const ADVICE_FOR_TABLES: &str = "Tried: periods, recurrences, stretches, short formulas and cases. \
    Next: look at `table --plot`, fix a parameter, or give a guess to `check --law`";
pub(super) const ADVICE_FOR_SAMPLES: &str = "Tried: sums over entries, pairs, runs or places, cases over folds of the list \
    and of its views, and small automata. \
    Next: look at `table --lost`, narrow the domain with `where`, or give a guess to `check --law`";
pub(super) const ADVICE_ON_TIME: &str = ". A longer `--time` searches further";

pub(super) fn of_table(scope: &Scope, data: &Data) -> Option<String> {
    let largest = data.values.iter().max()?;
    let largest = match data.winner {
        true => String::new(),
        false => format!("the largest value is {largest}, and "),
    };
    let lost = data.rows().filter(|&(_, value)| value == 0);
    let shown = text::joined(
        lost.clone()
            .take(SHOWN_LOSSES)
            .map(|(point, _)| tuple(point)),
        ", ",
    );
    let lost = match lost.count() {
        0 => "no position is lost".into(),
        1 => format!("one position is lost: {shown}"),
        count @ ..=SHOWN_LOSSES => format!("{count} positions are lost: {shown}"),
        count => format!("{count} positions are lost: {shown}, ..."),
    };
    Some(format!("{}, {largest}{lost}", scope.extent(data)))
}

pub(super) fn of_samples(layout: &Layout, table: &Table) -> Option<String> {
    table.rows.first()?;
    let lost = table.rows.iter().filter(|&&(_, value)| value == 0);
    let mut lost: Vec<&Sample> = lost.map(|(sample, _)| sample).collect();
    lost.sort_by_key(|sample| sample.weight());
    let shown = lost
        .iter()
        .take(SHOWN_LISTS)
        .filter_map(|sample| layout.values(sample).ok());
    let lost = match lost.len() {
        0 => "none is lost".into(),
        count => format!(
            "{count} are lost, such as {}",
            text::joined(shown.map(|values| tuple(&values)), ", ")
        ),
    };
    Some(format!("{}, {lost}", table.extent(layout)))
}

fn tuple(values: &[impl std::fmt::Display]) -> String {
    match values {
        [only] => only.to_string(),
        _ => format!("({})", text::joined(values, ", ")),
    }
}

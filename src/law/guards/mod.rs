//! Makes sure that a conjecture has been tested on both sides of every condition in the rules.
//!
//! A table says nothing of a *branch*, an outcome of a condition, that none of its positions takes. So each branch must
//! be taken in the table, or be excluded by the rules themselves, or have a *witness*: a position that takes it, and at
//! which a test bears the law out.
//!
//! | File | Job |
//! |---|---|
//! | `conditions` | The conditions, and the branches that reasoning excludes |
//! | `probe` | The branches that a position takes, and how near it comes to the others |
//! | `inputs`, `search` | The search for witnesses |
//! | `witnesses` | The tests of a law at and around them |
//! | `played` | The same demand for a law of a problem's input, or of a tree |

mod conditions;
mod inputs;
mod played;
mod probe;
mod search;
mod witnesses;

use std::collections::BTreeMap;

use super::Subject;
use crate::base::{Budget, OrLimit, Result, effort};
use crate::ir::{Args, Value};
use conditions::{Branch, Conditions};
use inputs::{Vocabulary, ill_sorted, with};
pub(crate) use played::is_covered_by_play;
use probe::Prober;
use search::{Search, Witness};
pub(crate) use witnesses::{Candidate, Coverage, Support, Tested};

/// At most this many positions of the table are probed, with this effort.
const ROWS_PROBED: usize = 256;
/// How many of the smallest positions are also probed with an item of the wrong sort.
const ILL_SORTED_ROWS: usize = 16;
/// A branch that this many of the probed positions take is taken by dozens in the whole table, which test it well enough.
const COMMON: usize = 4;

/// Holds a law to every branch of the rules. It agrees with the exact values at `rows` positions, which `row` gives,
/// the smallest first.
pub(crate) fn cover(
    subject: &Subject,
    rows: usize,
    row: &dyn Fn(usize) -> Result<Args>,
    mut candidate: Candidate,
    budget: &Budget,
) -> Result<Coverage> {
    let conditions = Conditions::of(subject);
    let mut untaken: Vec<Branch> = conditions.branches().collect();
    if untaken.is_empty() || rows == 0 {
        return Ok(Coverage::Complete);
    }
    let prober = Prober::new(subject, &conditions, budget)?;
    let mut vocabulary = Vocabulary::of(subject, budget)?;
    let starts = [
        row(rows.min(ROWS_PROBED) / 16)?,
        row(rows / 2)?,
        row(rows - 1)?,
    ];

    // A condition that names several strings may hold in the table for one of them, and never for another.
    let mut literals = Vec::new();
    for (variable, value) in starts[0].iter().enumerate() {
        literals.extend(
            vocabulary
                .literals_like(value)
                .into_iter()
                .map(|literal| with(&starts[0], variable, literal)),
        );
    }
    if let Some(values) = candidate.first_refuted(literals, &budget.allowing(effort::ROUTINE))? {
        return Ok(Coverage::Refuted(values));
    }

    let rare = drop_taken(
        &mut untaken,
        &prober,
        rows,
        row,
        &budget.allowing(effort::READING),
    )?;
    for witness in &rare {
        let allowance = budget.allowing(effort::BRIEF / rare.len() as u64);
        let mut search = Search::new(&prober, &vocabulary, &[]);
        if let Some(values) = candidate.refuted_around(witness, &mut search, &allowance)? {
            return Ok(Coverage::Refuted(values));
        }
    }
    if !untaken.is_empty() {
        let excluded = conditions
            .excluded(untaken.clone(), &budget.allowing(effort::ROUTINE))
            .or_limit()?;
        untaken.retain(|branch| !excluded.iter().flatten().any(|excluded| excluded == branch));
    }
    let mut coverage = Coverage::Complete;
    if !untaken.is_empty() {
        let reach = starts[2].iter().filter_map(Value::word).max().unwrap_or(0);
        vocabulary.add_numbers(subject, reach, budget)?;
        let mut search = Search::new(&prober, &vocabulary, &untaken);
        coverage = match search.run(&starts, budget)? {
            Ok(witnesses) => {
                candidate.test_witnesses(&witnesses, &conditions, &mut search, budget)?
            }
            Err(branch) => Coverage::Lacking(conditions.describe(branch)),
        };
    }
    // Work that the caller's own allowance cut short decides nothing.
    budget.spend(0)?;
    Ok(coverage)
}

/// Drops the branches that some of the table's positions take: the smallest ones and a spread of the others, in turn.
/// It gives a witness of each that only a few of the spread take, since the table says little about those.
fn drop_taken(
    untaken: &mut Vec<Branch>,
    prober: &Prober,
    rows: usize,
    row: &dyn Fn(usize) -> Result<Args>,
    budget: &Budget,
) -> Result<Vec<Witness>> {
    let mut random = fastrand::Rng::with_seed(0);
    let mut unsettled: BTreeMap<Branch, Vec<Witness>> =
        untaken.iter().map(|&branch| (branch, Vec::new())).collect();
    let mut probe_rows = || {
        for index in 0..rows.min(ROWS_PROBED / 2) {
            let spread = row(random.u64(..rows as u64) as usize)?;
            for witness in Witness::all_at(&spread, prober, budget)? {
                untaken.retain(|branch| *branch != witness.branch);
                if let Some(witnesses) = unsettled.get_mut(&witness.branch) {
                    witnesses.push(witness);
                }
            }
            unsettled.retain(|_, witnesses| witnesses.len() < COMMON);
            let small = row(index)?;
            let mut positions = Vec::new();
            // A condition that only says what letters or entries are is true of every member, and these positions show that.
            if index < ILL_SORTED_ROWS {
                for (variable, value) in small.iter().enumerate() {
                    positions.extend(ill_sorted(value).map(|value| with(&small, variable, value)));
                }
            }
            positions.push(small);
            for values in positions {
                if unsettled.is_empty() {
                    return Ok(());
                }
                for witness in Witness::all_at(&values, prober, budget)? {
                    untaken.retain(|branch| *branch != witness.branch);
                    unsettled.remove(&witness.branch);
                }
            }
        }
        Ok(())
    };
    probe_rows().or_limit()?;
    Ok(unsettled
        .into_values()
        .filter_map(|mut witnesses| witnesses.pop())
        .collect())
}

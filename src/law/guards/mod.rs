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
//! | `played` | The same demand for a law of a problem's input, or of a tree |

mod conditions;
mod inputs;
mod played;
mod probe;
mod search;

use rustc_hash::FxHashSet;

use super::Subject;
use crate::base::{Budget, Int, OrLimit, Result, effort};
use crate::ir::{Args, Value};
use conditions::{Branch, Conditions};
use inputs::{Vocabulary, ill_sorted, with};
pub(crate) use played::is_covered_by_play;
use probe::Prober;
use search::{Search, Witness};

/// At most this many positions of the table are probed, with this effort.
const ROWS_PROBED: usize = 256;
/// How many of the smallest positions are also probed with an item of the wrong sort.
const ILL_SORTED_ROWS: usize = 16;
/// A branch changes what positions this far above its witness can move to.
const NEIGHBOURS: i64 = 4;

/// What the test of a law at one position came to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Support {
    BorneOut,
    Refuted,
    /// Too little could be computed to tell.
    Unknown,
    /// The law does not speak of the position.
    Outside,
}

pub(crate) struct Tested {
    pub support: Support,
    /// Under a law for the winner, the variables of a lost option if one turned up.
    pub lost: Option<Args>,
}

impl From<Support> for Tested {
    fn from(support: Support) -> Self {
        Self {
            support,
            lost: None,
        }
    }
}

impl Support {
    pub(crate) fn of_agreement(agrees: bool) -> Self {
        if agrees {
            Self::BorneOut
        } else {
            Self::Refuted
        }
    }
}

/// Tests the law at the position with these variables, within the allowance.
pub(crate) type Test<'t> = dyn FnMut(&Args, &Budget) -> Result<Tested> + 't;

pub(crate) enum Coverage {
    Complete,
    /// The law fails at these variables, or at one of the options there.
    Refuted(Args),
    /// No test bears the law out at this branch. The text follows "where".
    Lacking(String),
}

/// Holds a law to every branch of the rules. It agrees with the exact values at `rows` positions, which `row` gives,
/// the smallest first.
pub(crate) fn cover(
    subject: &Subject,
    rows: usize,
    row: &dyn Fn(usize) -> Result<Args>,
    test: &mut Test,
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
    if let Some(values) = first_refuted(literals, test, &budget.allowing(effort::ROUTINE))? {
        return Ok(Coverage::Refuted(values));
    }

    drop_taken(
        &mut untaken,
        &prober,
        rows,
        row,
        &budget.allowing(effort::READING),
    )
    .or_limit()?;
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
            Ok(witnesses) => test_witnesses(&witnesses, &conditions, &mut search, test, budget)?,
            Err(branch) => Coverage::Lacking(conditions.describe(branch)),
        };
    }
    // Work that the caller's own allowance cut short decides nothing.
    budget.spend(0)?;
    Ok(coverage)
}

/// Drops the branches that some of the table's positions take: the smallest ones and a spread of the others, in turn.
fn drop_taken(
    untaken: &mut Vec<Branch>,
    prober: &Prober,
    rows: usize,
    row: &dyn Fn(usize) -> Result<Args>,
    budget: &Budget,
) -> Result<()> {
    let mut random = fastrand::Rng::with_seed(0);
    for index in 0..rows.min(ROWS_PROBED / 2) {
        let small = row(index)?;
        let mut positions = vec![row(random.u64(..rows as u64) as usize)?];
        // A condition that only says what letters or entries are is true of every member, and these positions show that.
        if index < ILL_SORTED_ROWS {
            for (variable, value) in small.iter().enumerate() {
                positions.extend(ill_sorted(value).map(|value| with(&small, variable, value)));
            }
        }
        positions.push(small);
        for values in positions {
            let approaches = prober.probe(&values, budget)?;
            untaken.retain(|branch| {
                approaches
                    .get(branch)
                    .is_none_or(|approach| approach.distance > 0)
            });
            if untaken.is_empty() {
                return Ok(());
            }
        }
    }
    Ok(())
}

fn test_witnesses(
    witnesses: &[Witness],
    conditions: &Conditions,
    search: &mut Search,
    test: &mut Test,
    budget: &Budget,
) -> Result<Coverage> {
    let mut tested = FxHashSet::default();
    for witness in witnesses {
        if !tested.insert(&witness.values) {
            continue;
        }
        let Tested { support, lost } = test(&witness.values, &budget.allowing(effort::PART))?;
        match support {
            Support::Refuted => return Ok(Coverage::Refuted(witness.values.clone())),
            Support::Unknown => return Ok(Coverage::Lacking(conditions.describe(witness.branch))),
            Support::BorneOut | Support::Outside => {}
        }
        let allowance = budget.allowing(effort::PASSING / witnesses.len() as u64);
        // A guard that bans an amount matters most where that amount is the winning move.
        for values in witness
            .amounts
            .iter()
            .rev()
            .flat_map(|amount| lost.iter().flat_map(|lost| raised(lost, amount)))
        {
            let share = allowance.share(2);
            match test(&values, &share)?.support {
                Support::Refuted => return Ok(Coverage::Refuted(values)),
                // The effort was enough, and no winning move showed.
                Support::Unknown if !share.is_spent() => {
                    return Ok(Coverage::Lacking(conditions.describe(witness.branch)));
                }
                _ => {}
            }
        }
        let mut nearby: Vec<Args> = (1..=NEIGHBOURS)
            .flat_map(|amount| raised(&witness.values, &amount.into()))
            .collect();
        nearby.extend(
            search
                .variants(witness, &allowance)
                .or_limit()?
                .unwrap_or_default(),
        );
        if let Some(values) = first_refuted(nearby, test, &allowance)? {
            return Ok(Coverage::Refuted(values));
        }
    }
    Ok(Coverage::Complete)
}

/// The positions in which one integer variable is larger by `amount`.
fn raised(values: &Args, amount: &Int) -> Vec<Args> {
    let raise = |variable: usize| {
        Some(with(
            values,
            variable,
            (values[variable].int().ok()? + amount).into(),
        ))
    };
    (0..values.len()).filter_map(raise).collect()
}

/// Each test may take half of the allowance that is left, so that one slow test does not crowd out the rest.
fn first_refuted(
    positions: Vec<Args>,
    test: &mut Test,
    allowance: &Budget,
) -> Result<Option<Args>> {
    for values in positions {
        if test(&values, &allowance.share(2))
            .or_limit()?
            .is_some_and(|tested| tested.support == Support::Refuted)
        {
            return Ok(Some(values));
        }
    }
    Ok(None)
}

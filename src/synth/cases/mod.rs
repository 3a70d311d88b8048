//! Fits a decision list, `if c1 then f1 else if c2 then f2 else ...`, to examples of any type.
//!
//! A beam search builds the list one case at a time on a sample. Where the result fails on the other examples, those
//! join the sample and the search starts again.

mod beam;
mod conditions;
mod consequents;
mod mask;

use super::bank::words::Vocabulary;
use super::bank::{Bank, Domain};
use super::sample::{sample, spread};
use super::sketches::recursion::tail_calls;
use super::{Data, Fitter};
use crate::base::{Budget, Result};
use crate::ir::Node;
use beam::Beam;
use consequents::{Consequents, Given};
use mask::WIDTH;

const HIGHEST_COST: usize = 44;
/// A list costs at most 1 for this many examples, since some list fits any few.
const EXAMPLES_PER_COST: usize = 3;
const LEAST_SAMPLE: usize = 16;
const MOST_REFINEMENTS: usize = 10;
/// A refinement adds this many of the smallest examples that a list got wrong, and twice as many others.
const EARLY_MISFITS: usize = 6;
const MOST_MISFITS: usize = 4096;
/// No level of the bank is built that would hold more terms.
const LARGEST_LEVEL: usize = 120_000;

/// What a search for cases may use.
#[derive(Clone, Copy)]
pub(super) struct Breadth {
    pub vocabulary: Vocabulary,
    /// The highest cost of a term that is made of others, and of a fold.
    pub composed: usize,
    pub folded: usize,
    pub beam: usize,
    /// Whether a case may call the law itself.
    pub recurs: bool,
}

impl Breadth {
    /// Few lists of short terms.
    pub(super) fn narrow(vocabulary: Vocabulary, depth: usize) -> Self {
        let is_of_folds = vocabulary == Vocabulary::Folds;
        Self {
            vocabulary,
            composed: if is_of_folds { 3 } else { 4 },
            folded: 5,
            beam: if depth == 0 { 12 } else { 32 },
            recurs: false,
        }
    }

    /// Lists of longer terms, which may recur.
    pub(super) fn wide(vocabulary: Vocabulary, depth: usize) -> Self {
        let narrow = Self::narrow(vocabulary, 0);
        Self {
            composed: narrow.composed + depth.min(1),
            folded: narrow.folded + (depth / 2).min(1),
            beam: 8 * depth.max(1),
            recurs: true,
            ..narrow
        }
    }
}

pub(super) fn cases(
    fitter: &Fitter,
    data: &Data,
    breadth: Breadth,
    budget: &Budget,
) -> Result<Option<Node>> {
    let mut hard = Vec::new();
    for _ in 0..MOST_REFINEMENTS {
        let rows = sample(data, WIDTH, &hard);
        if rows.len() < LEAST_SAMPLE && !data.is_complete {
            break;
        }
        let sample = data.subset(rows);
        let mut bank = Bank::new(sample, fitter, breadth.vocabulary, Domain::Partial, budget)?;
        bank.grow_to(breadth.composed, LARGEST_LEVEL, budget)?;
        bank.fold_to(breadth.folded, budget)?;
        let conditions = &conditions::conditions(&bank, fitter.constants, budget)?;
        let mut calls = Vec::new();
        if breadth.recurs {
            calls = tail_calls(&bank, data, budget)?;
        }
        let calls = calls.into_iter();
        let given = calls.map(|(cost, expr, values)| Given { cost, expr, values });
        let beam = Beam {
            bank: &bank,
            conditions,
            consequents: &Consequents::new(&bank, conditions, given.collect(), budget)?,
            budget,
        };
        let Some(list) = beam.search(breadth.beam, highest_cost(data, breadth))? else {
            break;
        };
        if let Some(law) = data.patched(list.clone(), budget)? {
            return Ok(Some(law));
        }
        let mut misfits = data.misfits(&list, MOST_MISFITS, budget)?;
        misfits.retain(|index| !hard.contains(index));
        if misfits.is_empty() {
            break;
        }
        let (early, late) = misfits.split_at(misfits.len().min(EARLY_MISFITS));
        hard.extend(early);
        hard.extend(spread(late, 2 * EARLY_MISFITS));
    }
    Ok(None)
}

/// There are so many folds that a few of them can list any rare outcome, so they must explain more.
fn highest_cost(data: &Data, breadth: Breadth) -> usize {
    if data.is_complete {
        return HIGHEST_COST;
    }
    let lost = data.values.iter().filter(|&&value| value == 0).count();
    let explained = match breadth.vocabulary {
        Vocabulary::Folds if data.winner => lost.min(data.len() - lost) + 2 * EXAMPLES_PER_COST,
        _ => data.len(),
    };
    HIGHEST_COST.min(explained / EXAMPLES_PER_COST)
}

//! A law of two folds, such as the numbers of empty rows and of empty columns.
//!
//! A bank that starts from many lists is too wide to reach such a law. But whether two columns decide the value can be
//! seen in a few examples, whatever the law may be, so every pair is tried.

use crate::base::{Budget, OrLimit, Result, effort};
use crate::ir::Node;
use crate::synth::bank::views::Views;
use crate::synth::columns::UNDEFINED;
use crate::synth::fitter::clearest;
use crate::synth::{Data, Fitter};
use rustc_hash::FxHashSet;

/// The cost of the dearest fold, in the bank's measure.
const DEAREST: usize = 2;
/// A fold with more values than this tells the examples apart by accident.
const MOST_VALUES: usize = 32;
/// A pair must bring at least this many examples together, on average, for each pair of values.
const LEAST_SHARING: usize = 4;
/// How many of the pairs that decide the value are fitted.
const MOST_FITS: usize = 4;

/// A number of each example.
struct Fold {
    expr: Node,
    values: Vec<i64>,
    /// The place of each value among the different ones.
    ranks: Vec<u8>,
}

pub(in crate::synth) fn law(fitter: &Fitter, data: &Data, budget: &Budget) -> Result<Option<Node>> {
    let folds = folds(fitter, data, budget)?;
    let mut deciding = Vec::new();
    let mut table = Table::default();
    for (place, right) in folds.iter().enumerate() {
        for left in &folds[..place] {
            if let Some(classes) = table.classes(left, right, &data.values, budget)? {
                deciding.push((classes, left, right));
            }
        }
    }
    deciding.retain(|(classes, ..)| classes * LEAST_SHARING <= data.len());
    deciding.sort_by_key(|&(classes, ..)| classes);

    let of_two = Fitter {
        heaps: &[0, 1],
        ..*fitter
    };
    let mut laws = Vec::new();
    for (_, left, right) in deciding.into_iter().take(MOST_FITS) {
        let row = |index: usize| {
            (
                [left.values[index], right.values[index]],
                data.values[index],
            )
        };
        let Some(outer) = Data::of_rows(2, (0..data.len()).map(row), data.winner) else {
            continue;
        };
        if let Some(law) = of_two
            .part(&outer, &budget.apart(effort::ROUTINE))
            .or_limit()?
            .flatten()
        {
            laws.push(law.with(&[left.expr.clone(), right.expr.clone()]));
        }
    }
    Ok(clearest(laws))
}

/// The integer variables and the cheap folds that have few values. Of those that sort the examples alike, only the first.
fn folds(fitter: &Fitter, data: &Data, budget: &Budget) -> Result<Vec<Fold>> {
    let mut folds = Vec::new();
    let mut seen = FxHashSet::default();
    let mut keep = |values: &[i64], expr: &dyn Fn() -> Node| {
        if let Some(ranks) = ranks(values)
            && seen.insert(ranks.clone())
        {
            folds.push(Fold {
                expr: expr(),
                values: values.to_vec(),
                ranks,
            });
        }
        budget.spend(values.len() as u64 / 4)
    };
    for slot in 0..data.arity {
        keep(&data.column(&Node::slot(slot), budget)?, &|| {
            Node::slot(slot)
        })?;
    }
    let mut views = Views::new(data, fitter, budget)?;
    for cost in 1..=DEAREST {
        views.folds(cost, data, budget, &mut keep)?;
    }
    Ok(folds)
}

/// Numbers the values in the order in which they first come, unless they are too many or one is undefined.
fn ranks(values: &[i64]) -> Option<Vec<u8>> {
    let mut different = Vec::new();
    let mut ranks = Vec::with_capacity(values.len());
    for &value in values {
        let rank = different
            .iter()
            .position(|&known| known == value)
            .unwrap_or(different.len());
        if value == UNDEFINED || rank == MOST_VALUES {
            return None;
        }
        if rank == different.len() {
            different.push(value);
        }
        ranks.push(rank as u8);
    }
    Some(ranks)
}

/// The value at each pair of ranks. An entry counts only if it bears the current stamp, so the table is never cleared.
struct Table {
    entries: Vec<(u64, i64)>,
    stamp: u64,
}

impl Default for Table {
    fn default() -> Self {
        Self {
            entries: vec![(0, 0); MOST_VALUES * MOST_VALUES],
            stamp: 0,
        }
    }
}

impl Table {
    /// How many pairs of values the two folds take, if each pair has one result.
    fn classes(
        &mut self,
        left: &Fold,
        right: &Fold,
        results: &[i64],
        budget: &Budget,
    ) -> Result<Option<usize>> {
        self.stamp += 1;
        let mut classes = 0;
        for (index, &result) in results.iter().enumerate() {
            let entry = &mut self.entries
                [usize::from(left.ranks[index]) * MOST_VALUES + usize::from(right.ranks[index])];
            if entry.0 != self.stamp {
                *entry = (self.stamp, result);
                classes += 1;
            } else if entry.1 != result {
                return budget.spend(1 + index as u64 / 8).map(|()| None);
            }
        }
        budget
            .spend(results.len() as u64 / 8)
            .map(|()| Some(classes))
    }
}

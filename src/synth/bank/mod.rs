//! Enumerates every term up to some cost, from the bottom up.
//!
//! Terms with the same values on the sample are *observationally equivalent*, and only the first of them is kept. That
//! keeps the bank small enough to combine its terms in pairs.
//!
//! Lists are terms too. They are kept in `views`, and come into the integers through folds.

pub(super) mod numbers;
pub(super) mod views;
pub(super) mod words;

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{Data, Fitter};
use crate::base::{Budget, Result};
use crate::ir::Node;
use views::Views;
use words::{Grammar, Join, Step, UNDEFINED, Vocabulary, digest, narrowed};

/// A level holds about this many times as many terms as the one before.
const GROWTH: usize = 12;
/// The cost of a function from [`numbers`] at a variable.
const NUMBER_COST: usize = 3;

#[derive(Clone, Copy)]
enum Origin {
    Leaf(usize),
    Step(Step, u32),
    Join(Join, u32, u32),
}

/// Which terms are kept, by where they have a value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Domain {
    Total,
    /// A case may keep a term from the examples at which it is undefined.
    Partial,
}

pub(super) struct Bank {
    /// The number of examples in the sample.
    width: usize,
    /// The values of one term after another.
    cells: Vec<i32>,
    origins: Vec<Origin>,
    /// The terms of each cost.
    pub levels: Vec<Range<usize>>,
    /// Above this cost the levels hold only folds.
    pub composed: usize,
    /// Hashes of the rows. A collision only loses a candidate.
    seen: FxHashSet<u64>,
    leaves: Vec<Node>,
    views: Option<Views>,
    pub vocabulary: Vocabulary,
    pub grammar: Grammar,
    /// At how many examples a term may be undefined.
    gaps: usize,
    pub sample: Data,
}

impl Bank {
    /// An empty bank.
    pub(super) fn new(
        sample: Data,
        fitter: &Fitter,
        vocabulary: Vocabulary,
        domain: Domain,
        budget: &Budget,
    ) -> Result<Self> {
        let views = (vocabulary == Vocabulary::Folds).then(|| Views::new(&sample, fitter, budget));
        Ok(Self {
            width: sample.len(),
            cells: Vec::new(),
            origins: Vec::new(),
            levels: std::iter::once(0..0).collect(),
            composed: 0,
            seen: FxHashSet::default(),
            leaves: Vec::new(),
            views: views.transpose()?,
            vocabulary,
            grammar: Grammar::new(vocabulary, fitter.constants),
            gaps: match domain {
                Domain::Total => 0,
                Domain::Partial => sample.len() * 7 / 8,
            },
            sample,
        })
    }

    /// The highest cost that has been built.
    pub(super) fn top(&self) -> usize {
        self.levels.len() - 1
    }

    #[inline]
    pub(super) fn row(&self, index: usize) -> &[i32] {
        &self.cells[index * self.width..][..self.width]
    }

    /// Each term's cost and index, cheapest first.
    pub(super) fn terms(&self) -> impl Iterator<Item = (usize, usize)> {
        self.levels
            .iter()
            .enumerate()
            .flat_map(|(cost, level)| level.clone().map(move |index| (cost, index)))
    }

    /// Whether the term is a variable, a fold or a function from [`numbers`].
    pub(super) fn is_leaf(&self, index: usize) -> bool {
        matches!(self.origins[index], Origin::Leaf(_))
    }

    pub(super) fn expr(&self, index: usize) -> Node {
        match self.origins[index] {
            Origin::Leaf(leaf) => self.leaves[leaf].clone(),
            Origin::Step(step, operand) => step.expr(self.expr(operand as usize)),
            Origin::Join(join, left, right) => {
                join.expr(self.expr(left as usize), self.expr(right as usize))
            }
        }
    }

    /// Builds every cost up to `cost`, or until the next level would hold more than about `most` terms. It carries on
    /// from where an earlier call stopped.
    pub(super) fn grow_to(&mut self, cost: usize, most: usize, budget: &Budget) -> Result<()> {
        while self.top() < cost && GROWTH * self.levels[self.top()].len() <= most {
            let start = self.origins.len();
            self.add_leaves(budget)?;
            self.compose(budget)?;
            self.levels.push(start..self.origins.len());
            self.composed = self.top();
        }
        Ok(())
    }

    /// Adds the folds up to `cost`, and nothing that is made of them.
    pub(super) fn fold_to(&mut self, cost: usize, budget: &Budget) -> Result<()> {
        while self.top() < cost && self.views.is_some() {
            let start = self.origins.len();
            self.add_leaves(budget)?;
            self.levels.push(start..self.origins.len());
        }
        Ok(())
    }

    fn add_leaves(&mut self, budget: &Budget) -> Result<()> {
        let cost = self.levels.len();
        let mut leaves = Vec::new();
        for variable in (0..self.sample.arity).map(Node::slot) {
            match cost {
                1 => leaves.push(variable),
                _ if self.vocabulary != Vocabulary::Full => {}
                NUMBER_COST => leaves.extend(numbers::common(&variable)),
                _ if cost == NUMBER_COST + 1 => {
                    leaves.extend(numbers::common(&(variable.clone() - 1)));
                    leaves.extend(numbers::common(&(variable + 1)));
                }
                _ => {}
            }
        }
        for leaf in leaves {
            let values = self.sample.column(&leaf, budget)?;
            self.keep_leaf(&values, &|| leaf.clone(), budget)?;
        }
        if let Some(mut views) = self.views.take() {
            let sample = self.sample.clone();
            views.folds(cost, &sample, budget, |values, expr| {
                self.keep_leaf(values, expr, budget)
            })?;
            self.views = Some(views);
        }
        Ok(())
    }

    fn keep_leaf(
        &mut self,
        values: &[i64],
        expr: &dyn Fn() -> Node,
        budget: &Budget,
    ) -> Result<()> {
        let row: Vec<i32> = values.iter().map(|&value| narrowed(Some(value))).collect();
        if self.keep(&row, Origin::Leaf(self.leaves.len()), budget)? {
            self.leaves.push(expr());
        }
        Ok(())
    }

    /// Adds the steps and the joins of the next cost.
    fn compose(&mut self, budget: &Budget) -> Result<()> {
        let cost = self.levels.len();
        let mut row = vec![0; self.width];
        for (step_cost, step) in self.grammar.steps.clone() {
            for operand in self.levels[cost.saturating_sub(step_cost)].clone() {
                step.apply_to_all(self.row(operand), &mut row);
                self.keep(&row, Origin::Step(step, operand as u32), budget)?;
            }
        }
        for (join, left_cost, right_cost) in splits(&self.grammar.joins, cost, cost) {
            let is_mirrored = join.commutes() && left_cost == right_cost;
            for left in self.levels[left_cost].clone() {
                for right in self.levels[right_cost].clone() {
                    if !is_mirrored || right > left {
                        join.apply_to_all(self.row(left), self.row(right), &mut row);
                        self.keep(&row, Origin::Join(join, left as u32, right as u32), budget)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Whether the term was new and of use.
    #[inline]
    fn keep(&mut self, row: &[i32], origin: Origin, budget: &Budget) -> Result<bool> {
        budget.spend(4 + row.len() as u64 / 8)?;
        let gaps = row.iter().filter(|&&value| value == UNDEFINED).count();
        let is_constant = row.iter().all(|&value| value == row[0]);
        let is_kept = gaps <= self.gaps && !is_constant && self.seen.insert(digest(row));
        if is_kept {
            budget.grow(&mut self.cells, row.len())?;
            self.cells.extend_from_slice(row);
            self.origins.push(origin);
        }
        Ok(is_kept)
    }
}

/// The ways to spend `cost` on a join and two operands that cost at most `most` each.
pub(super) fn splits(
    joins: &[(usize, Join)],
    cost: usize,
    most: usize,
) -> Vec<(Join, usize, usize)> {
    let mut splits = Vec::new();
    for &(join_cost, join) in joins {
        let rest = cost.saturating_sub(join_cost);
        for left in (1..rest).rev() {
            let right = rest - left;
            if left.max(right) <= most && (!join.commutes() || left >= right) {
                splits.push((join, left, right));
            }
        }
    }
    splits
}

//! Enumerates every formula up to some cost, from the bottom up.
//!
//! Formulas with the same values on the sample are *observationally equivalent*, and only the first of them is kept. That
//! keeps the bank small enough to combine its formulas in pairs.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::features;
use super::words::{JOINS, Join, Step, UNDEFINED, digest, steps};
use crate::base::{Budget, Result};
use crate::ir::Node;
use crate::law::data::Data;

#[derive(Clone, Copy)]
enum Origin {
    Leaf(usize),
    Step(Step, u32),
    Join(Join, u32, u32),
}

pub(super) struct Bank {
    /// The number of positions in the sample.
    width: usize,
    /// The values of one formula after another.
    cells: Vec<i32>,
    origins: Vec<Origin>,
    /// The formulas of each cost.
    pub levels: Vec<Range<usize>>,
    /// Hashes of the rows. A collision only loses a candidate.
    seen: FxHashSet<u64>,
    leaves: Vec<(usize, Node)>,
    pub steps: Vec<(usize, Step)>,
    /// At how many positions a formula may be undefined.
    gaps: usize,
    pub sample: Data,
}

impl Bank {
    /// An empty bank. Under `total` it keeps only formulas that are defined on the whole sample.
    pub(super) fn new(sample: Data, constants: &[i64], total: bool) -> Self {
        let mut leaves: Vec<_> = (0..sample.arity)
            .map(|axis| (1, Node::slot(axis)))
            .collect();
        for axis in 0..sample.arity {
            leaves.extend(
                features::common(&Node::slot(axis))
                    .into_iter()
                    .map(|feature| (3, feature)),
            );
            for shift in [-1, 1] {
                leaves.extend(
                    features::common(&(Node::slot(axis) + shift))
                        .into_iter()
                        .map(|feature| (4, feature)),
                );
            }
        }
        Self {
            width: sample.len(),
            cells: Vec::new(),
            origins: Vec::new(),
            levels: std::iter::once(0..0).collect(),
            seen: FxHashSet::default(),
            leaves,
            steps: steps(constants),
            gaps: if total { 0 } else { sample.len() * 7 / 8 },
            sample,
        }
    }

    /// The highest cost that has been built.
    pub(super) fn top(&self) -> usize {
        self.levels.len() - 1
    }

    #[inline]
    pub(super) fn row(&self, index: usize) -> &[i32] {
        &self.cells[index * self.width..][..self.width]
    }

    /// Each formula's cost and index, cheapest first.
    pub(super) fn formulas(&self) -> impl Iterator<Item = (usize, usize)> {
        self.levels
            .iter()
            .enumerate()
            .flat_map(|(cost, level)| level.clone().map(move |index| (cost, index)))
    }

    pub(super) fn expr(&self, index: usize) -> Node {
        match self.origins[index] {
            Origin::Leaf(leaf) => self.leaves[leaf].1.clone(),
            Origin::Step(step, operand) => step.expr(self.expr(operand as usize)),
            Origin::Join(join, left, right) => {
                join.expr(self.expr(left as usize), self.expr(right as usize))
            }
        }
    }

    /// Builds the formulas of the next cost.
    pub(super) fn grow(&mut self, budget: &Budget) -> Result<()> {
        let cost = self.levels.len();
        let start = self.origins.len();
        let mut row = vec![0; self.width];
        for leaf in 0..self.leaves.len() {
            if self.leaves[leaf].0 == cost {
                for (index, cell) in row.iter_mut().enumerate() {
                    let value = self.sample.evaluate(&self.leaves[leaf].1, index, budget)?;
                    *cell = value
                        .and_then(|value| value.try_into().ok())
                        .unwrap_or(UNDEFINED);
                }
                self.keep(&row, Origin::Leaf(leaf), budget)?;
            }
        }
        for (step_cost, step) in self
            .steps
            .clone()
            .into_iter()
            .filter(|&(step_cost, _)| step_cost < cost)
        {
            for operand in self.levels[cost - step_cost].clone() {
                row.iter_mut()
                    .zip(self.row(operand))
                    .for_each(|(cell, &value)| *cell = step.apply(value));
                self.keep(&row, Origin::Step(step, operand as u32), budget)?;
            }
        }
        for (join, left_cost, right_cost) in splits(&JOINS, cost, cost) {
            for left in self.levels[left_cost].clone() {
                let mirrored = join.commutes() && left_cost == right_cost;
                for right in self.levels[right_cost]
                    .clone()
                    .filter(|&right| !mirrored || right > left)
                {
                    let operands = self.row(left).iter().zip(self.row(right));
                    row.iter_mut()
                        .zip(operands)
                        .for_each(|(cell, (&a, &b))| *cell = join.apply(a, b));
                    self.keep(&row, Origin::Join(join, left as u32, right as u32), budget)?;
                }
            }
        }
        self.levels.push(start..self.origins.len());
        Ok(())
    }

    /// Builds every cost up to `cost`, or until the next level would hold more than about `most` formulas.
    pub(super) fn grow_to(&mut self, cost: usize, most: usize, budget: &Budget) -> Result<()> {
        while self.top() < cost && 12 * self.levels[self.top()].len() <= most {
            self.grow(budget)?;
        }
        Ok(())
    }

    #[inline]
    fn keep(&mut self, row: &[i32], origin: Origin, budget: &Budget) -> Result<()> {
        budget.spend(2 + row.len() as u64 / 4)?;
        let gaps = row.iter().filter(|&&value| value == UNDEFINED).count();
        let constant = row.iter().all(|&value| value == row[0]);
        if gaps <= self.gaps && !constant && self.seen.insert(digest(row)) {
            budget.grow(&mut self.cells, row.len())?;
            self.cells.extend_from_slice(row);
            self.origins.push(origin);
        }
        Ok(())
    }
}

/// The ways to spend `cost` on a join and two operands that cost at most `most` each.
pub(super) fn splits(joins: &[Join], cost: usize, most: usize) -> Vec<(Join, usize, usize)> {
    let of_join = |&join: &Join| {
        let rest = cost.saturating_sub(join.cost());
        (1..rest).rev().map(move |left| (join, left, rest - left))
    };
    let wanted = |&(join, left, right): &(Join, usize, usize)| {
        left.max(right) <= most && (!join.commutes() || left >= right)
    };
    joins.iter().flat_map(of_join).filter(wanted).collect()
}

//! Tables of codes whose moves leave more than three heaps, or three with a modifier.
//!
//! This is the knapsack recurrence for partitions. For each total and each number of parts it keeps the set of the
//! partitions' values, and it admits the heap sizes as parts one at a time.

use super::Code;
use super::digit::{MANY, Shape};
use crate::base::{Budget, Result};
use crate::engine::Column;
use crate::games::value_set::ValueSet;

/// The totals are gathered at least this far.
const LEAST_HORIZON: usize = 64;

/// For each number of parts and each total, the values of the partitions of one kind.
type Grid = Vec<Vec<ValueSet>>;

#[derive(Default)]
pub(super) struct Partitions {
    /// The first total that the grids lack.
    horizon: usize,
    /// The least heap that is not yet admitted as a part.
    next: usize,
    /// The largest value among the heaps that are.
    largest: u64,
    /// The last number of heaps in the grids, and whether it stands for any more too.
    top: usize,
    is_open: bool,
    /// The partitions whose parts are all equal, not all equal, and all different. A grid that no digit needs is empty.
    equal: Grid,
    mixed: Grid,
    different: Grid,
}

impl Partitions {
    fn new(code: &Code, horizon: usize, budget: &Budget) -> Result<Self> {
        let is_open = code.digits().any(|digit| digit.has(MANY));
        let last_needed = |counts: u32| match counts.leading_ones() as usize {
            0 => counts.max(1).ilog2() as usize + usize::from(is_open),
            ones => MANY + 1 - ones,
        };
        let top = code
            .digits()
            .map(|digit| last_needed(digit.counts))
            .fold(2, usize::max);
        budget.reserve((3 * (top + 1) * horizon) as u64, size_of::<ValueSet>())?;
        let grid = |shapes: &[Shape]| {
            let is_needed = code
                .digits()
                .any(|digit| digit.counts >> 2 != 0 && shapes.contains(&digit.shape));
            if is_needed {
                vec![vec![ValueSet::default(); horizon]; top + 1]
            } else {
                Grid::new()
            }
        };
        let equal = grid(&[Shape::Any, Shape::NotAllEqual, Shape::Equal]);
        let mixed = grid(&[Shape::Any, Shape::NotAllEqual]);
        let mut different = grid(&[Shape::Different]);
        if let Some(no_heaps) = different.first_mut() {
            no_heaps[0].insert(0);
        }
        Ok(Self {
            horizon,
            next: 1,
            largest: 0,
            top,
            is_open,
            equal,
            mixed,
            different,
        })
    }

    pub(super) fn extend(
        &mut self,
        code: &Code,
        values: &mut Column,
        end: usize,
        budget: &Budget,
    ) -> Result<()> {
        while values.len() < end {
            let heap = values.len();
            if heap >= self.horizon {
                *self = Self::new(code, LEAST_HORIZON + heap + heap / 2, budget)?;
            }
            while self.next < heap {
                self.add_part(values.word(self.next), budget)?;
            }
            values.push(self.value(code, values, budget)?.into(), budget)?;
        }
        Ok(())
    }

    /// Admits the next heap, which has this value, as a part. All that can fail comes before the grids change.
    fn add_part(&mut self, value: u64, budget: &Budget) -> Result<()> {
        let heap = self.next;
        self.largest = self.largest.max(value);
        let cells =
            (self.mixed.len() + self.different.len()) * (self.horizon - heap) + self.horizon / heap;
        budget.reserve(cells as u64 * (1 + self.largest / 32), size_of::<u64>())?;
        budget.spend(1 + cells as u64 / 4)?;
        let mut steps: Vec<[usize; 2]> = (0..self.top).map(|count| [count, count + 1]).collect();
        if self.is_open {
            steps.push([self.top; 2]);
        }
        let totals = |grid: &Grid| heap..grid.first().map_or(0, Vec::len);
        for total in totals(&self.mixed) {
            for &[count, more] in &steps {
                let mut ways = std::mem::take(&mut self.mixed[more][total]);
                ways.unite_xor(&self.mixed[count][total - heap], value, 0);
                ways.unite_xor(&self.equal[count][total - heap], value, 0);
                self.mixed[more][total] = ways;
            }
        }
        for total in totals(&self.different).rev() {
            for &[count, more] in &steps {
                let mut ways = std::mem::take(&mut self.different[more][total]);
                ways.unite_xor(&self.different[count][total - heap], value, 0);
                self.different[more][total] = ways;
            }
        }
        for count in 1..=(self.horizon - 1) / heap {
            if !self.equal.is_empty() && (count <= self.top || self.is_open) {
                self.equal[count.min(self.top)][count * heap].insert(if count % 2 == 1 {
                    value
                } else {
                    0
                });
            }
        }
        self.next += 1;
        Ok(())
    }

    fn value(&self, code: &Code, values: &Column, budget: &Budget) -> Result<u64> {
        let heap = values.len();
        let mut options = ValueSet::default();
        for amount in code.all_amounts(heap) {
            budget.spend(1 + self.top as u64 * (1 + self.largest / 512) / 4)?;
            let digit = code.full_digit(amount);
            let rest = heap - amount;
            if digit.has(rest.min(1)) {
                options.insert(if rest == 0 { 0 } else { values.word(rest) });
            }
            let grids: &[&Grid] = match digit.shape {
                Shape::Any => &[&self.equal, &self.mixed],
                Shape::Different => &[&self.different],
                Shape::NotAllEqual => &[&self.mixed],
                Shape::Equal => &[&self.equal],
            };
            for count in (2..=self.top).filter(|&count| digit.has(count)) {
                grids
                    .iter()
                    .for_each(|grid| options.unite(&grid[count][rest]));
            }
        }
        Ok(options.next_absent(0))
    }
}

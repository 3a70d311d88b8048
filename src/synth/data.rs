//! Examples: the inputs of a function, smallest first, and its exact value at each.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::columns::{Column, Lists, UNDEFINED, evaluate};
use crate::base::{Budget, Int, OrLimit, Result};
use crate::ir::{Node, Point};

/// A formula is tested on this many examples first, since most that are wrong fail at once. Later blocks double.
const FIRST_BLOCK: usize = 64;
const LARGEST_BLOCK: usize = 4096;
/// With fewer examples than this, no law is sought.
const AMPLE: usize = 8;
/// No fit is shown more examples than this.
const MOST_FITTED: usize = 1 << 15;

/// All the numbers of one input.
type Key = SmallVec<[i64; 4]>;

/// In a law of the examples, the integer variables come first, and then the lists. A word is the list of its
/// letters' places in an alphabet.
#[derive(Clone, Default)]
pub(crate) struct Data {
    /// How many integer variables there are.
    pub arity: usize,
    /// The integers of one example after another.
    coordinates: Vec<i64>,
    pub(super) lists: Vec<Lists>,
    pub values: Vec<i64>,
    /// Whether a value only says who wins: 1 for the first player, else 0.
    pub winner: bool,
    /// Whether the function has no other inputs, so that no law can fit it by accident.
    pub is_complete: bool,
    /// The examples that refuted earlier laws. Every sample holds them.
    pub lessons: Vec<usize>,
    /// The least inputs that were left out because their values took too much effort.
    pub frontier: Vec<Vec<i64>>,
    places: OnceLock<FxHashMap<Key, usize>>,
}

impl Data {
    pub(crate) fn new(arity: usize, winner: bool) -> Self {
        Self {
            arity,
            winner,
            ..Self::default()
        }
    }

    /// A function of one variable, from its ascending arguments.
    pub(crate) fn of_pairs(pairs: impl IntoIterator<Item = (i64, i64)>, winner: bool) -> Self {
        let (coordinates, values) = pairs.into_iter().unzip();
        Self {
            coordinates,
            values,
            ..Self::new(1, winner)
        }
    }

    /// Examples that come in any order and may repeat, unless two of them give one input different values.
    pub(crate) fn of_rows<P: AsRef<[i64]>>(
        arity: usize,
        rows: impl IntoIterator<Item = (P, i64)>,
        winner: bool,
    ) -> Option<Self> {
        let mut values = BTreeMap::new();
        for (point, value) in rows {
            let point = Key::from_slice(point.as_ref());
            let norm = point.iter().copied().max();
            if *values.entry((norm, point)).or_insert(value) != value {
                return None;
            }
        }
        let mut data = Self::new(arity, winner);
        for ((_, point), value) in values {
            data.push(&point, value);
        }
        Some(data)
    }

    /// The same examples with one more variable.
    pub(crate) fn with(mut self, lists: Lists) -> Self {
        self.lists.push(lists);
        self
    }

    pub(crate) fn len(&self) -> usize {
        self.values.len()
    }

    pub(crate) fn has_lists(&self) -> bool {
        !self.lists.is_empty()
    }

    /// The number of all its variables.
    pub(super) fn variables(&self) -> usize {
        self.arity + self.lists.len()
    }

    /// Whether it holds enough values to look for a law.
    pub(crate) fn is_ample(&self) -> bool {
        self.len() >= AMPLE
    }

    pub(crate) fn push(&mut self, point: &[i64], value: i64) {
        self.coordinates.extend_from_slice(point);
        self.values.push(value);
        self.places.take();
    }

    pub(crate) fn point(&self, index: usize) -> &[i64] {
        &self.coordinates[index * self.arity..][..self.arity]
    }

    pub(crate) fn exact_point(&self, index: usize) -> Point {
        self.point(index)
            .iter()
            .map(|&coordinate| Int::Small(coordinate))
            .collect()
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = (&[i64], i64)> + Clone {
        (0..self.len()).map(|index| (self.point(index), self.values[index]))
    }

    /// The largest integer of an example.
    pub(crate) fn norm(&self, index: usize) -> i64 {
        self.point(index).iter().copied().max().unwrap_or(0)
    }

    /// The length of an example's first structure, or 0 if it has none.
    pub(super) fn length(&self, index: usize) -> usize {
        let first = self.lists.first();
        first
            .and_then(|lists| lists.places(index))
            .map_or(0, |places| places.len())
    }

    /// The largest integer of all.
    pub(crate) fn reach(&self) -> i64 {
        self.len().checked_sub(1).map_or(0, |last| self.norm(last))
    }

    pub(crate) fn subset(&self, indices: impl IntoIterator<Item = usize>) -> Self {
        let rows: Vec<u32> = indices.into_iter().map(|index| index as u32).collect();
        let mut subset = Self::new(self.arity, self.winner);
        for &row in &rows {
            subset.push(self.point(row as usize), self.values[row as usize]);
        }
        for lists in &self.lists {
            subset = subset.with(lists.gathered(&rows));
        }
        subset
    }

    /// The same inputs with other values.
    pub(super) fn valued(&self, values: Vec<i64>, winner: bool) -> Self {
        Self {
            coordinates: self.coordinates.clone(),
            lists: self.lists.clone(),
            lessons: self.lessons.clone(),
            values,
            ..Self::new(self.arity, winner)
        }
    }

    pub(crate) fn winners(&self) -> Self {
        let wins = self.values.iter().map(|&value| i64::from(value != 0));
        self.valued(wins.collect(), true)
    }

    /// The part that a fit may see. The largest examples are kept back as a test.
    pub(crate) fn training(&self) -> Self {
        self.subset(0..(self.len() - self.len() / 4).min(MOST_FITTED))
    }

    /// The first argument, if the table is of one integer and has no gaps.
    pub(crate) fn first_of_line(&self) -> Option<i64> {
        if self.variables() != 1 {
            return None;
        }
        let first = *self.coordinates.first()?;
        (self.reach() - first + 1 == self.len() as i64).then_some(first)
    }

    /// The example with this input. A structure is given as [`Column::spell`] gives it.
    pub(super) fn place_of(&self, key: &[i64]) -> Option<usize> {
        if let Some(first) = self.first_of_line() {
            let place = usize::try_from(key[0].checked_sub(first)?).ok()?;
            return (place < self.len()).then_some(place);
        }
        let places = self.places.get_or_init(|| {
            let variables = self.columns(0..self.len());
            let place = |row| (key_at(&variables, row), row);
            (0..self.len()).map(place).collect()
        });
        places.get(key).copied()
    }

    pub(super) fn value_at(&self, point: &[i64]) -> Option<i64> {
        self.place_of(point).map(|place| self.values[place])
    }

    /// A column for each variable.
    pub(super) fn columns(&self, rows: Range<usize>) -> Vec<Column> {
        let integers = |axis| rows.clone().map(|row| self.point(row)[axis]).collect();
        let mut columns: Vec<Column> = (0..self.arity).map(integers).collect();
        for lists in &self.lists {
            let rows: Vec<u32> = (rows.start as u32..rows.end as u32).collect();
            columns.push(Column::Lists(lists.gathered(&rows)));
        }
        columns
    }

    /// The value of `expr` at any inputs. Its calls of itself are looked up among these examples, and must be at
    /// lighter inputs. So if it gives every example's value, then by induction the recursion does too.
    pub(super) fn evaluated(
        &self,
        expr: &Node,
        variables: &[Column],
        budget: &Budget,
    ) -> Result<Column> {
        let weight = |key: &Key| key.iter().fold(0_i64, |sum, &at| sum.saturating_add(at));
        let recall = |callers: &[Column], args: &[Column]| {
            let value = |row| {
                let key = key_at(args, row);
                let is_lighter = weight(&key) < weight(&key_at(callers, row));
                self.value_at(&key).filter(|_| is_lighter)
            };
            (0..args[0].len())
                .map(|row| value(row).unwrap_or(UNDEFINED))
                .collect()
        };
        evaluate(expr, variables, &recall, budget)
    }

    /// The value of `expr` at each example, which may be undefined.
    pub(super) fn column(&self, expr: &Node, budget: &Budget) -> Result<Vec<i64>> {
        let variables = self.columns(0..self.len());
        Ok(self.evaluated(expr, &variables, budget)?.into_words())
    }

    /// The interpreter's value of `expr` at an example of integers, if it has one in a word.
    pub(super) fn evaluate(
        &self,
        expr: &Node,
        index: usize,
        budget: &Budget,
    ) -> Result<Option<i64>> {
        let value = expr.at(&self.exact_point(index), budget).or_fault()?;
        if value.is_none() {
            budget.check()?;
        }
        Ok(value.and_then(|value| value.to_i64()))
    }

    /// The first examples, up to `most`, at which `expr` is wrong.
    pub(crate) fn misfits(&self, expr: &Node, most: usize, budget: &Budget) -> Result<Vec<usize>> {
        self.misfits_among(0..self.len(), expr, most, budget)
    }

    pub(crate) fn misfits_among(
        &self,
        rows: Range<usize>,
        expr: &Node,
        most: usize,
        budget: &Budget,
    ) -> Result<Vec<usize>> {
        let may_interpret = !self.has_lists() && expr.frame_size() <= self.arity;
        let mut misfits = Vec::new();
        let mut start = rows.start;
        while start < rows.end {
            let end = (start + start.clamp(FIRST_BLOCK, LARGEST_BLOCK)).min(rows.end);
            let results = self.evaluated(expr, &self.columns(start..end), budget)?;
            for (index, result) in (start..).zip(results.into_words()) {
                let value = self.values[index];
                let is_right = result == value
                    || result == UNDEFINED
                        && may_interpret
                        && self.evaluate(expr, index, budget)? == Some(value);
                if !is_right {
                    misfits.push(index);
                    if misfits.len() == most {
                        return Ok(misfits);
                    }
                }
            }
            start = end;
        }
        Ok(misfits)
    }

    pub(crate) fn fits(&self, expr: &Node, budget: &Budget) -> Result<bool> {
        Ok(self.misfits(expr, 1, budget)?.is_empty())
    }
}

fn key_at(variables: &[Column], row: usize) -> Key {
    let mut key = Key::new();
    for column in variables {
        column.spell(row, &mut key);
    }
    key
}

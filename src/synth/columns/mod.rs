//! Evaluates an expression at many examples at once.
//!
//! A *column* holds one value for each example. A column of lists holds all their items in one inner column, so lists of
//! lists need nothing more. This is the flattening of nested data (Blelloch and Sabot, 1990), and it is why a definition in
//! the prelude runs about as fast as a loop in Rust.
//!
//! A cell may be undefined: where the interpreter meets a fault, where a number leaves a machine word, or where an
//! operation is not supported here. Wherever a cell is defined, the interpreter gives the same value.

mod evaluate;
mod lists;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use crate::base::Result;
use crate::ir::Value;
pub(super) use evaluate::evaluate;
pub(crate) use lists::Lists;

pub(super) const UNDEFINED: i64 = i64::MIN;
/// The index of no row. Gathering it gives an undefined cell.
const NOWHERE: u32 = u32::MAX;

#[derive(Clone)]
pub(super) enum Column {
    /// Integers, or 1 and 0 for truth.
    Words(Arc<Vec<i64>>),
    Lists(Lists),
}

impl FromIterator<i64> for Column {
    fn from_iter<I: IntoIterator<Item = i64>>(words: I) -> Self {
        Self::Words(Arc::new(words.into_iter().collect()))
    }
}

impl Column {
    pub(super) fn repeated(word: i64, rows: usize) -> Self {
        Self::Words(Arc::new(vec![word; rows]))
    }

    /// A column of values that are all integers or all lists. Any other is undefined.
    pub(super) fn of_values(values: &[Option<Value>]) -> Self {
        let is_list = |value: &Value| matches!(value, Value::List(_) | Value::Range(_));
        if values.iter().flatten().any(is_list) {
            return Self::Lists(Lists::of_values(values));
        }
        let word = |value: &Value| match value {
            Value::Bool(holds) => Some(i64::from(*holds)),
            other => other.word(),
        };
        values
            .iter()
            .map(|value| value.as_ref().and_then(word).unwrap_or(UNDEFINED))
            .collect()
    }

    pub(super) fn len(&self) -> usize {
        match self {
            Self::Words(words) => words.len(),
            Self::Lists(lists) => lists.len(),
        }
    }

    /// Its integers. A list counts as undefined.
    pub(super) fn into_words(self) -> Vec<i64> {
        match self {
            Self::Words(words) => Arc::unwrap_or_clone(words),
            Self::Lists(lists) => vec![UNDEFINED; lists.len()],
        }
    }

    pub(super) fn is_defined(&self, row: usize) -> bool {
        match self {
            Self::Words(words) => words[row] != UNDEFINED,
            Self::Lists(lists) => lists.places(row).is_some(),
        }
    }

    pub(super) fn value(&self, row: usize) -> Result<Option<Value>> {
        match self {
            _ if !self.is_defined(row) => Ok(None),
            Self::Words(words) => Ok(Some(words[row].into())),
            Self::Lists(lists) => lists.value(row).map(Some),
        }
    }

    /// Appends numbers that tell a row's value from any other of its type.
    pub(super) fn spell(&self, row: usize, key: &mut impl Extend<i64>) {
        match self {
            Self::Words(words) => key.extend([words[row]]),
            Self::Lists(lists) => lists.spell(row, key),
        }
    }

    /// The cells at these rows.
    pub(super) fn gathered(&self, rows: &[u32]) -> Self {
        match self {
            Self::Words(words) => rows
                .iter()
                .map(|&row| words.get(row as usize).copied().unwrap_or(UNDEFINED))
                .collect(),
            Self::Lists(lists) => Self::Lists(lists.gathered(rows)),
        }
    }

    /// The rows of both. If only one holds lists, the other's rows are undefined.
    fn followed_by(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Words(first), Self::Words(second)) => {
                Self::Words(Arc::new([&first[..], second].concat()))
            }
            _ => Self::Lists(self.to_lists().followed_by(&other.to_lists())),
        }
    }

    /// Its lists. An integer counts as undefined.
    fn to_lists(&self) -> Lists {
        match self {
            Self::Lists(lists) => lists.clone(),
            Self::Words(words) => Lists::undefined(words.len()),
        }
    }
}

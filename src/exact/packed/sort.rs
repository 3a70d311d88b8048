//! The types of lowered code, which are called *sorts*. A value of any sort is one machine word.

use std::sync::Arc;

use crate::ir::Value;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Sort {
    /// The sort of no value: an item of an empty list, or the result of a recursion that is still being lowered.
    Nothing,
    Int,
    Bool,
    /// A string of one letter, held as its code. Lists and games hold it as a `Text`.
    Letter,
    /// An ASCII string in the arena.
    Text,
    List(Arc<Sort>),
}

impl Sort {
    pub(super) fn list(item: Self) -> Self {
        Self::List(item.into())
    }

    /// `None` for a value with no packed form: a large number, a position, or a list of mixed items.
    pub(super) fn of(value: &Value) -> Option<Self> {
        match value {
            Value::Int(_) => value.word().map(|_| Self::Int),
            Value::Bool(_) => Some(Self::Bool),
            Value::Text(text) => text.is_ascii().then_some(Self::Text),
            Value::List(list) => list
                .items
                .iter()
                .try_fold(Self::Nothing, |sort, item| sort.join(&Self::of(item)?))
                .map(Self::list),
            Value::Range(_) | Value::Position(_) => None,
        }
    }

    /// The sort that holds the values of both.
    pub(super) fn join(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            (Self::Nothing, sort) | (sort, Self::Nothing) => Some(sort.clone()),
            (Self::Letter, Self::Text) | (Self::Text, Self::Letter) => Some(Self::Text),
            (Self::List(left), Self::List(right)) => left.join(right).map(Self::list),
            _ => (self == other).then(|| self.clone()),
        }
    }

    /// Whether every value of `other` is a value of this sort.
    pub(super) fn holds(&self, other: &Self) -> bool {
        self.join(other).as_ref() == Some(self)
    }

    /// Whether the word is the value itself, and no place in the arena.
    pub(super) fn is_scalar(&self) -> bool {
        !matches!(self, Self::Text | Self::List(_))
    }

    /// The sort of a sequence's items.
    pub(super) fn item(&self) -> Option<Self> {
        match self {
            Self::Nothing => Some(Self::Nothing),
            Self::Text => Some(Self::Letter),
            Self::List(item) => Some(Self::clone(item)),
            _ => None,
        }
    }

    /// The base-2 logarithm of the bytes that each item of this sequence takes.
    pub(super) fn shift(&self) -> u8 {
        if *self == Self::Text { 0 } else { 3 }
    }
}

//! All that an expression can give: its type, with bounds on every number and length in it.

use super::Interval;
use crate::base::Int;
use crate::ir::{Binary, Value};

/// No program that ends within a contest's time nests more calls, or builds a longer list, than 2 to this power.
const MOST_STEPS_BITS: u64 = 32;

pub(super) fn most_steps() -> Int {
    Int::power_of_two(MOST_STEPS_BITS)
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::emit) enum Shape {
    /// It is not reached, or always faults.
    #[default]
    Never,
    Integer(Interval),
    /// The truth, if it is always the same.
    Truth(Option<bool>),
    Text {
        length: Interval,
        is_ascii: bool,
    },
    List {
        length: Interval,
        item: Box<Shape>,
    },
    /// Values of several types.
    Mixed,
}

impl From<Interval> for Shape {
    fn from(interval: Interval) -> Self {
        Self::Integer(interval)
    }
}

impl Shape {
    pub(in crate::emit) fn of(value: &Value) -> Self {
        match value {
            Value::Int(int) => Interval::exactly(int.clone()).into(),
            Value::Bool(holds) => Self::Truth(Some(*holds)),
            Value::Text(text) => Self::Text {
                length: Interval::exactly(text.chars().count()),
                is_ascii: text.is_ascii(),
            },
            Value::List(list) => Self::list(
                Interval::exactly(list.items.len()),
                Self::any_of(list.items.iter().map(Self::of)),
            ),
            Value::Range(range) => {
                let [least, most] = range.ends();
                Self::list(
                    Interval::exactly(range.length.clone()),
                    Interval::new(least, most).into(),
                )
            }
            Value::Position(_) => Self::Mixed,
        }
    }

    pub(in crate::emit) fn list(length: Interval, item: Self) -> Self {
        if length.most <= 0 || item == Self::Never {
            return Self::List {
                length: Interval::exactly(0),
                item: Box::default(),
            };
        }
        Self::List {
            length: length.not_below(0),
            item: item.into(),
        }
    }

    pub(super) fn any_of(shapes: impl IntoIterator<Item = Self>) -> Self {
        shapes
            .into_iter()
            .fold(Self::Never, |all, shape| all.join(&shape))
    }

    pub(in crate::emit) fn integer(&self) -> Option<&Interval> {
        if let Self::Integer(interval) = self {
            Some(interval)
        } else {
            None
        }
    }

    pub(in crate::emit) fn length(&self) -> Option<&Interval> {
        if let Self::Text { length, .. } | Self::List { length, .. } = self {
            Some(length)
        } else {
            None
        }
    }

    /// What a loop over it gives.
    pub(in crate::emit) fn item(&self) -> Self {
        match self {
            Self::Text { length, .. } if length.most.is_zero() => Self::Never,
            Self::Text { is_ascii, .. } => Self::Text {
                length: Interval::exactly(1),
                is_ascii: *is_ascii,
            },
            Self::List { item, .. } => Self::clone(item),
            Self::Never => Self::Never,
            _ => Self::Mixed,
        }
    }

    /// Whether it is a string, or lists of them at any depth.
    pub(in crate::emit) fn holds_text(&self) -> bool {
        match self {
            Self::List { item, .. } => item.holds_text(),
            other => matches!(other, Self::Text { .. }),
        }
    }

    /// The bounds of the items of a list of integers.
    pub(in crate::emit) fn numbers(&self) -> Interval {
        self.item()
            .integer()
            .cloned()
            .unwrap_or_else(|| Interval::exactly(0))
    }

    /// The greatest that the mex of a list can be.
    pub(in crate::emit) fn most_mex(&self) -> Int {
        let count = self
            .length()
            .map_or(Int::ZERO, |length| length.most.clone());
        count.min(self.numbers().most + 1)
    }

    /// All that a total can be while it joins the items of a list by an operator. A guard may have narrowed the result
    /// of the fold, but not these.
    pub(in crate::emit) fn stages(&self, op: Binary) -> Interval {
        let items = self.numbers();
        match (op, self.length()) {
            (Binary::Add, Some(length)) => {
                items.with(Binary::Multiply, &Interval::new(0, length.most.clone()))
            }
            _ => items.with(Binary::Xor, &items).join(&items),
        }
    }

    /// A sequence of the same kind and items.
    pub(super) fn resized(&self, length: Interval) -> Self {
        let length = Interval::new(
            length.least.min(most_steps()),
            length.most.min(most_steps()),
        )
        .not_below(0);
        match self {
            Self::Text { is_ascii, .. } => Self::Text {
                length,
                is_ascii: *is_ascii,
            },
            Self::List { item, .. } => Self::list(length, Self::clone(item)),
            other => other.clone(),
        }
    }

    pub(super) fn followed_by(&self, other: &Self) -> Self {
        match self.length().zip(other.length()) {
            Some((first, second)) => self.join(other).resized(first.with(Binary::Add, second)),
            None => Self::Mixed,
        }
    }

    pub(in crate::emit) fn is_mixed(&self) -> bool {
        match self {
            Self::List { item, .. } => item.is_mixed(),
            other => *other == Self::Mixed,
        }
    }

    pub(in crate::emit) fn join(&self, other: &Self) -> Self {
        self.merged(other, other, &|old, new, _| old.join(new))
    }

    /// As `join`, but a bound that moves at least doubles its way from `start`, so that a recursion soon settles. A
    /// bound that has gone further than all the calls of a run could take it, by steps of this size, stays.
    pub(super) fn widened(&self, new: &Self, start: &Self) -> Self {
        let further = |old: &Int, new: &Int, start: &Int| {
            let step = new - old;
            let gone = (old - start).max(Int::ZERO);
            if step <= 0 || gone >= &step * most_steps() {
                old.clone()
            } else {
                old + step.max(gone)
            }
        };
        self.merged(new, start, &|old, new, start| {
            let least = -&further(&-&old.least, &-&new.least, &-&start.least);
            let least = if new.is_natural() && old.is_natural() && least < old.least {
                Int::ZERO
            } else {
                least
            };
            Interval::new(least, further(&old.most, &new.most, &start.most))
        })
    }

    /// Applies `merge` to each interval of this shape, with those in the same place of `other` and of `start`.
    fn merged(
        &self,
        other: &Self,
        start: &Self,
        merge: &dyn Fn(&Interval, &Interval, &Interval) -> Interval,
    ) -> Self {
        match (self, other) {
            (Self::Never, shape) | (shape, Self::Never) => shape.clone(),
            (Self::Integer(old), Self::Integer(new)) => {
                merge(old, new, start.integer().unwrap_or(old)).into()
            }
            (Self::Truth(old), Self::Truth(new)) => {
                Self::Truth(if old == new { *old } else { None })
            }
            (
                Self::Text {
                    length: old,
                    is_ascii,
                },
                Self::Text {
                    length: new,
                    is_ascii: stays_ascii,
                },
            ) => Self::Text {
                length: merge(old, new, start.length().unwrap_or(old)),
                is_ascii: *is_ascii && *stays_ascii,
            },
            (
                Self::List { length: old, item },
                Self::List {
                    length: new,
                    item: new_item,
                },
            ) => Self::List {
                length: merge(old, new, start.length().unwrap_or(old)),
                item: item.merged(new_item, &start.item(), merge).into(),
            },
            _ => Self::Mixed,
        }
    }
}

//! What an expression gives while the state of the board is left open.

use std::rc::Rc;

use smallvec::SmallVec;

use crate::ErrorKind;
use crate::base::{Error, Int};
use crate::ir::Value;

/// A set of the states of one cell. Bit 0 is the state that the cell has in the opening position.
pub(super) type States = u32;
pub(super) const OPENING: States = 1;

/// The statement that a cell is in one of some states.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Literal {
    pub cell: usize,
    pub states: States,
}

/// Literals that all hold.
pub(super) type Guard = SmallVec<[Literal; 1]>;

/// Why an evaluation has no result.
pub(super) enum Stuck {
    /// It depends on this, so it must be tried both ways.
    Needs(Literal),
    /// The rules do something that cannot be followed, or may meet a fault.
    Opaque,
    Failed(Error),
}

impl From<Error> for Stuck {
    fn from(error: Error) -> Self {
        if error.kind() == ErrorKind::Input || error.is_obstacle() {
            Self::Opaque
        } else {
            Self::Failed(error)
        }
    }
}

pub(super) type Evaluated<T> = Result<T, Stuck>;

#[derive(Clone)]
pub(super) enum Term {
    Known(Value),
    Reading(Reading),
    Sequence(Rc<Sequence>),
    Place(Place),
    /// A number, and more that depend on one cell each.
    Total(Int, Rc<[Reading]>),
    /// The bits of a natural number from the lowest. Each is 0 or 1, known or read.
    Bits(Rc<[Term]>),
}

/// A value that depends on one cell.
#[derive(Clone)]
pub(super) struct Reading {
    pub cell: usize,
    /// By state.
    pub values: Rc<[Value]>,
}

impl Reading {
    /// The literal that the value passes a test.
    pub(super) fn such_that(&self, passes: impl Fn(&Value) -> bool) -> Literal {
        let mut states = 0;
        for (state, value) in self.values.iter().enumerate() {
            states |= States::from(passes(value)) << state;
        }
        Literal {
            cell: self.cell,
            states,
        }
    }
}

/// A list or a string.
pub(super) struct Sequence {
    pub items: Vec<Item>,
    pub is_text: bool,
    /// Whether some items are there only under a guard.
    pub has_gaps: bool,
}

#[derive(Clone)]
pub(super) struct Item {
    pub guard: Guard,
    pub term: Term,
}

/// An index into a sequence with gaps: how many of its first `index` items are there, plus `offset`.
#[derive(Clone)]
pub(super) struct Place {
    pub list: Rc<Sequence>,
    pub index: usize,
    pub offset: i64,
    /// Whether the item at `index` is there wherever the place is used.
    pub is_item: bool,
}

impl Place {
    pub(super) fn shifted(mut self, amount: i64) -> Option<Self> {
        self.offset = self.offset.checked_add(amount)?;
        if self.is_item && self.offset > 0 {
            self.index += 1;
            self.offset -= 1;
            self.is_item = false;
        }
        Some(self)
    }

    /// The index of the item that it names in `list`, if it names one.
    pub(super) fn item_in(&self, list: &Rc<Sequence>) -> Option<usize> {
        (self.is_item && self.offset == 0 && Rc::ptr_eq(&self.list, list)).then_some(self.index)
    }
}

impl From<Term> for Item {
    fn from(term: Term) -> Self {
        Self {
            guard: Guard::new(),
            term,
        }
    }
}

impl Term {
    pub(super) fn truth(holds: bool) -> Self {
        Self::Known(Value::Bool(holds))
    }

    pub(super) fn sequence(items: Vec<Item>, is_text: bool) -> Self {
        Self::Sequence(Rc::new(Sequence {
            has_gaps: items.iter().any(|item| !item.guard.is_empty()),
            items,
            is_text,
        }))
    }

    /// A list, as a known value if all of it is known.
    pub(super) fn list(items: Vec<Item>) -> Evaluated<Self> {
        let known = |item: &Item| {
            item.term
                .as_known()
                .filter(|_| item.guard.is_empty())
                .cloned()
        };
        Ok(match items.iter().map(known).collect() {
            Some(values) => Self::Known(Value::list(values)?),
            None => Self::sequence(items, false),
        })
    }

    pub(super) fn as_known(&self) -> Option<&Value> {
        if let Self::Known(value) = self {
            Some(value)
        } else {
            None
        }
    }

    pub(super) fn is_text(&self) -> bool {
        match self {
            Self::Known(value) => matches!(value, Value::Text(_)),
            Self::Reading(reading) => matches!(reading.values[0], Value::Text(_)),
            Self::Sequence(sequence) => sequence.is_text,
            _ => false,
        }
    }
}

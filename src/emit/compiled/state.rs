//! The mutable state of running closures: their call frames, scratch space and memo tables.

use rustc_hash::FxHashMap;

use super::meter::{Meter, Step, fault};
use crate::base::Int;
use crate::emit::bounds::Shape;
use crate::emit::cost::Usage;
use crate::ir::{Args, Value};

/// How a value that fits a machine word is held in one.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Integer,
    Truth,
    /// A string of one ASCII letter, as its code.
    Letter,
}

impl Kind {
    pub(super) fn of(shape: &Shape) -> Option<Self> {
        match shape {
            Shape::Integer(bounds) if bounds.magnitude() < i64::MAX => Some(Self::Integer),
            Shape::Truth(_) => Some(Self::Truth),
            Shape::Text {
                length,
                is_ascii: true,
            } if length.only() == Some(&Int::ONE) => Some(Self::Letter),
            _ => None,
        }
    }
}

#[inline(always)]
pub(super) fn unboxed(value: &Value) -> Step<i64> {
    match value {
        Value::Int(Int::Small(word)) => Ok(*word),
        Value::Bool(holds) => Ok((*holds).into()),
        Value::Text(text) if let [letter] = text.as_bytes() => Ok((*letter).into()),
        _ => Err(fault()),
    }
}

#[derive(Default)]
pub(super) struct State {
    /// The frames of the calls in progress. A variable lives in `words` if it has a [`Kind`], and otherwise in
    /// `values`.
    pub words: Vec<i64>,
    pub values: Vec<Value>,
    /// Where the current frame starts, and where the next would.
    pub base: usize,
    pub top: usize,
    /// Scratch stacks: the items of the lists that are being built, and the items or flags of the mexes in progress.
    pub items: Vec<Value>,
    pub mex_items: Vec<i64>,
    pub flags: Vec<bool>,
    /// Whether a tail call has set the parameters for another pass through its function.
    pub is_repeating: bool,
    /// One for each routine.
    pub memos: Vec<Memo>,
    pub meter: Meter,
    /// Each ASCII letter as a string.
    letters: Vec<Value>,
}

impl State {
    pub(super) fn new(routines: usize, main_frame: usize, allowed: Usage) -> Self {
        let mut state = Self {
            memos: (0..routines).map(|_| Memo::default()).collect(),
            meter: Meter::new(allowed),
            letters: (0..=127)
                .map(|code| Value::text(char::from(code)))
                .collect(),
            ..Self::default()
        };
        state.open(main_frame);
        state
    }

    /// Makes room for a frame of this size, and says where it starts.
    #[inline(always)]
    pub(super) fn open(&mut self, size: usize) -> usize {
        let start = self.top;
        self.top += size;
        if self.top > self.words.len() {
            self.words.resize(2 * self.top, 0);
            self.values.resize(2 * self.top, Value::Bool(false));
        }
        start
    }

    #[inline(always)]
    pub(super) fn word(&mut self, slot: usize) -> &mut i64 {
        &mut self.words[self.base + slot]
    }

    #[inline(always)]
    pub(super) fn value(&mut self, slot: usize) -> &mut Value {
        &mut self.values[self.base + slot]
    }

    #[inline]
    pub(super) fn boxed(&self, word: i64, kind: Kind) -> Value {
        match kind {
            Kind::Integer => word.into(),
            Kind::Truth => Value::Bool(word != 0),
            Kind::Letter => self.letters[word as usize].clone(),
        }
    }

    /// Empties the store of a routine.
    pub(super) fn clear(&mut self, index: usize) {
        self.meter.kept_bytes -= self.memos[index].bytes;
        self.memos[index].clear();
    }
}

/// The memo table of one routine.
#[derive(Default)]
pub(super) struct Memo {
    /// The results of a table or an array, by cell. A negative entry means that the result is not here.
    pub cells: Vec<i32>,
    pub by_number: FxHashMap<i64, Value>,
    pub by_key: FxHashMap<Args, Value>,
    /// The memory that the results would take in the emitted program.
    pub bytes: u64,
    /// How many calls of its descent are in progress, and the keys of those that wait.
    pub depth: u64,
    pub waiting: Vec<Args>,
}

impl Memo {
    #[inline(always)]
    pub(super) fn small_entry(&self, cell: i64) -> Option<i64> {
        self.cells
            .get(cell as usize)
            .filter(|&&entry| entry >= 0)
            .map(|&entry| entry.into())
    }

    fn clear(&mut self) {
        self.cells.clear();
        self.by_number.clear();
        self.by_key.clear();
        self.bytes = 0;
    }
}

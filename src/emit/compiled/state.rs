//! What running code works on: its frames, its stores, and the meter of what the written code would take.

use super::Oracle;
use super::calls::Routine;
use super::stores::Memo;
use crate::base::{Budget, Error, Int};
use crate::emit::bounds::Shape;
use crate::emit::cost::{Prices, Resource, Usage};
use crate::ir::Value;

/// About so many operations here take as long as one step of the interpreter.
const OPERATIONS_IN_A_STEP: u64 = 24;
/// The operations between two looks at the allowance and the budget.
const OPERATIONS_BETWEEN_CHECKS: u64 = 1 << 16;

/// Why running code stopped.
pub(crate) enum Halt {
    /// The written code would have taken more than it was allowed.
    Exceeded(Resource),
    /// The rules are at fault for this input, or the request has reached a limit.
    Failed(Error),
    /// The descent of this routine has nested too deeply. That routine catches it.
    Interrupted(usize),
}

/// The halt is boxed so that a word comes back in registers.
pub(super) type Step<T> = Result<T, Box<Halt>>;

impl From<Error> for Box<Halt> {
    #[cold]
    fn from(error: Error) -> Self {
        Self::new(Halt::Failed(error))
    }
}

/// The halt for what no valid input leads to. Whoever wants the cause asks the interpreter.
#[cold]
pub(super) fn fault() -> Box<Halt> {
    Error::input("the rules are at fault for this input").into()
}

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
            Shape::Text { length, is_ascii: true } if length.only() == Some(&Int::ONE) => Some(Self::Letter),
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

/// What does not change while a statement runs.
pub(super) struct Env<'a> {
    pub routines: &'a [Routine],
    pub prices: Prices,
    pub oracle: Option<&'a Oracle<'a>>,
    pub budget: &'a Budget,
}

pub(super) struct State {
    /// The frames of the calls in progress. Each variable uses its place in one of the two.
    pub words: Vec<i64>,
    pub values: Vec<Value>,
    /// Where the current frame starts, and where the next would.
    pub base: usize,
    pub top: usize,
    /// The items of the lists that are being built, and the items or the flags of the mexes that are being taken.
    pub items: Vec<Value>,
    pub marks: Vec<i64>,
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
    pub(super) fn new(routines: &[Routine], allowed: Usage) -> Self {
        let mut state = Self {
            words: Vec::new(),
            values: Vec::new(),
            base: 0,
            top: 0,
            items: Vec::new(),
            marks: Vec::new(),
            flags: Vec::new(),
            is_repeating: false,
            memos: routines.iter().map(|_| Memo::default()).collect(),
            meter: Meter { allowed, ..Meter::default() },
            letters: (0..=127).map(|code| Value::text(char::from(code))).collect(),
        };
        state.open(routines[0].frame);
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

#[derive(Default)]
pub(super) struct Meter {
    pub operations: u64,
    /// The bytes in stores.
    pub kept_bytes: u64,
    /// The most bytes that there have been in stores, and in lists that were built on the way.
    most_kept_bytes: u64,
    most_held_bytes: u64,
    /// For each statement, the most bytes that it has read.
    read_bytes: Vec<u64>,
    /// How many calls of functions that recur are in progress. Each may hold lists of its own.
    pub depth: u64,
    allowed: Usage,
    /// The count of operations at the latest check.
    checked_at: u64,
}

/// What a meter had counted at some time.
pub(super) struct Counts {
    operations: u64,
    most_held_bytes: u64,
}

impl Meter {
    pub(super) fn usage(&self) -> Usage {
        let parts = [self.most_kept_bytes.max(self.kept_bytes), self.most_held_bytes];
        Usage {
            operations: self.operations,
            bytes: self.read_bytes.iter().copied().chain(parts).fold(0, u64::saturating_add),
        }
    }

    /// Counts operations outside any loop, so that no check is needed.
    #[inline(always)]
    pub(super) fn add(&mut self, operations: u64) {
        self.operations = self.operations.saturating_add(operations);
    }

    #[inline(always)]
    pub(super) fn charge(&mut self, operations: u64, budget: &Budget) -> Step<()> {
        self.add(operations);
        if self.operations - self.checked_at < OPERATIONS_BETWEEN_CHECKS { Ok(()) } else { self.check(budget) }
    }

    #[inline(never)]
    pub(super) fn check(&mut self, budget: &Budget) -> Step<()> {
        if let Some(resource) = self.usage().excess(self.allowed) {
            return Err(Box::new(Halt::Exceeded(resource)));
        }
        let unpaid = self.operations - std::mem::replace(&mut self.checked_at, self.operations);
        Ok(budget.spend(unpaid / OPERATIONS_IN_A_STEP)?)
    }

    pub(super) fn keep(&mut self, bytes: u64) {
        self.kept_bytes += bytes;
        self.most_kept_bytes = self.most_kept_bytes.max(self.kept_bytes);
    }

    /// Notes a list that has been built. Every call in progress is taken to hold one as large.
    #[inline]
    pub(super) fn hold(&mut self, bytes: u64) {
        self.most_held_bytes = self.most_held_bytes.max(bytes.saturating_mul(self.depth + 1));
    }

    pub(super) fn note_read(&mut self, place: usize, bytes: u64) {
        if self.read_bytes.len() <= place {
            self.read_bytes.resize(place + 1, 0);
        }
        self.read_bytes[place] = self.read_bytes[place].max(bytes);
    }

    pub(super) fn clone_counts(&self) -> Counts {
        Counts { operations: self.operations, most_held_bytes: self.most_held_bytes }
    }

    /// Takes back what has been counted since then.
    pub(super) fn restore_counts(&mut self, counts: Counts) {
        self.operations = counts.operations;
        self.checked_at = self.checked_at.min(counts.operations);
        self.most_held_bytes = counts.most_held_bytes;
    }
}

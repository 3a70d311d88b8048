//! Counts the time and the memory that the emitted program would take, and halts a run that exceeds its allowance.

use crate::base::{Budget, Error, Result};
use crate::emit::cost::{Resource, Usage};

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

/// The result of running code. The halt is boxed so that a machine word is returned in registers.
pub(super) type Step<T> = Result<T, Box<Halt>>;

impl From<Error> for Box<Halt> {
    #[cold]
    fn from(error: Error) -> Self {
        Self::new(Halt::Failed(error))
    }
}

/// The halt for a state that no valid input leads to. The caller can run the interpreter to learn the cause.
#[cold]
pub(super) fn fault() -> Box<Halt> {
    Error::input("the rules are at fault for this input").into()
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

/// A snapshot of the counts, for undoing work that the emitted program would not do.
pub(super) struct Snapshot {
    operations: u64,
    most_held_bytes: u64,
}

impl Meter {
    pub(super) fn new(allowed: Usage) -> Self {
        Self {
            allowed,
            ..Self::default()
        }
    }

    pub(super) fn usage(&self) -> Usage {
        let parts = [
            self.most_kept_bytes.max(self.kept_bytes),
            self.most_held_bytes,
        ];
        Usage {
            operations: self.operations,
            bytes: self
                .read_bytes
                .iter()
                .copied()
                .chain(parts)
                .fold(0, u64::saturating_add),
        }
    }

    /// Counts operations outside any loop, so that no check is needed.
    #[inline(always)]
    pub(super) fn add(&mut self, operations: u64) {
        self.operations = self.operations.saturating_add(operations);
    }

    /// Counts operations, and checks the allowance and the budget at intervals.
    #[inline(always)]
    pub(super) fn charge(&mut self, operations: u64, budget: &Budget) -> Step<()> {
        self.add(operations);
        if self.operations - self.checked_at < OPERATIONS_BETWEEN_CHECKS {
            Ok(())
        } else {
            self.check(budget)
        }
    }

    #[inline(never)]
    pub(super) fn check(&mut self, budget: &Budget) -> Step<()> {
        if let Some(resource) = self.usage().excess(self.allowed) {
            return Err(Box::new(Halt::Exceeded(resource)));
        }
        let unpaid = self.operations - std::mem::replace(&mut self.checked_at, self.operations);
        Ok(budget.spend(unpaid / OPERATIONS_IN_A_STEP)?)
    }

    /// Runs work whose cost shows only as it runs, at this price for each of its steps.
    pub(super) fn timed<T>(
        &mut self,
        price: u64,
        budget: &Budget,
        work: impl FnOnce(&Budget) -> Result<T>,
    ) -> Step<T> {
        let start = budget.steps();
        let left = self.allowed.operations.saturating_sub(self.operations);
        let result = budget.attempt(left / price + 1, work)?;
        self.add((budget.steps() - start).saturating_mul(price));
        self.checked_at = self.operations;
        result.ok_or_else(|| Box::new(Halt::Exceeded(Resource::Time)))
    }

    /// Records bytes that were added to a store.
    pub(super) fn keep(&mut self, bytes: u64) {
        self.kept_bytes += bytes;
        self.most_kept_bytes = self.most_kept_bytes.max(self.kept_bytes);
    }

    /// Records a temporary list. Each recursive call in progress is assumed to hold one of the same size.
    #[inline]
    pub(super) fn hold(&mut self, bytes: u64) {
        self.most_held_bytes = self
            .most_held_bytes
            .max(bytes.saturating_mul(self.depth + 1));
    }

    pub(super) fn note_read(&mut self, place: usize, bytes: u64) {
        if self.read_bytes.len() <= place {
            self.read_bytes.resize(place + 1, 0);
        }
        self.read_bytes[place] = self.read_bytes[place].max(bytes);
    }

    pub(super) fn snapshot(&self) -> Snapshot {
        Snapshot {
            operations: self.operations,
            most_held_bytes: self.most_held_bytes,
        }
    }

    /// Undoes what has been counted since the snapshot.
    pub(super) fn restore(&mut self, counts: Snapshot) {
        self.operations = counts.operations;
        self.checked_at = self.checked_at.min(counts.operations);
        self.most_held_bytes = counts.most_held_bytes;
    }
}

//! What is known of each quotient.

use rustc_hash::FxHashMap;

use crate::base::{Budget, Result};

/// Smaller quotients lie close together, and are kept in an array.
const DENSE: i64 = 1 << 19;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Entry {
    Unknown,
    /// Its numbers lie outside the domain.
    Outside,
    /// Play from it meets a fault, or a number that does not grow.
    Unfit,
    Value(u32),
}

#[derive(Default)]
pub(super) struct Values {
    low: Vec<Entry>,
    high: FxHashMap<i64, Entry>,
}

impl Values {
    #[inline]
    pub(super) fn get(&self, quotient: i64) -> Entry {
        let entry = if quotient < DENSE {
            self.low.get(quotient as usize)
        } else {
            self.high.get(&quotient)
        };
        entry.copied().unwrap_or(Entry::Unknown)
    }

    pub(super) fn set(&mut self, quotient: i64, entry: Entry, budget: &Budget) -> Result<()> {
        if quotient < DENSE {
            self.low
                .resize(self.low.len().max(quotient as usize + 1), Entry::Unknown);
            self.low[quotient as usize] = entry;
        } else {
            budget.grow_map(&self.high)?;
            self.high.insert(quotient, entry);
        }
        Ok(())
    }
}

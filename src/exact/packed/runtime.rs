//! The state that lowered code works on: the arena, the fuel, and the list of options that it adds to.
//!
//! *Fuel* is a finer unit than steps. Code only decrements a counter, and the budget is charged when that runs out.

use super::arena::Arena;
use super::key::{Form, Key, Layout};
use super::listing::Listing;
use super::sort::Sort;
use super::table::{Fact, Table};
use super::variant::{MOST_ARGS, Variant};
use crate::base::{Budget, Error, Int, Result};
use crate::exact::{BYTES_STORED_PER_STEP, LONG_ARGUMENT};

/// The fuel that makes one step.
const FUEL_PER_STEP: i64 = 32;
/// How much fuel is used between two checks of the budget.
const FULL_FUEL: i64 = 1 << 14;
/// The fuel for a component that is packed into a key and looked up.
const PART_FUEL: i64 = 16;
/// The fuel for a component that is read from an array.
const DENSE_FUEL: i64 = 2;
/// One unit of fuel copies this many bytes.
const BYTES_PER_FUEL: usize = 16;

/// Why code stopped early.
#[derive(Default)]
pub(super) enum HaltReason {
    /// It met something that only the interpreter can judge.
    #[default]
    Declined,
    /// The listing has all that it wants.
    Enough,
    Failed(Error),
}

#[repr(C)]
pub(super) struct Runtime {
    pub arena: Arena,
    pub fuel: i64,
    pub depth: i64,
    /// The arguments of the next routine or component.
    pub args: [i64; MOST_ARGS],
    pub halt: HaltReason,
    pub budget: Budget,
    pub sorts: Vec<Sort>,
    pub layouts: Vec<Layout>,
    pub table: Table,
    pub listing: Listing,
    /// The most bytes that written positions have taken, in the table and on the path together.
    peak_bytes: usize,
}

impl Runtime {
    pub(super) fn new(variants: &[Variant], sorts: Vec<Sort>, arena: Arena) -> Self {
        Self {
            arena,
            fuel: FULL_FUEL,
            depth: 0,
            args: [0; MOST_ARGS],
            halt: HaltReason::Declined,
            budget: Budget::endless(),
            sorts,
            layouts: variants
                .iter()
                .enumerate()
                .map(|(number, variant)| Layout::new(number, variant))
                .collect(),
            table: Table::new(variants.len()),
            listing: Listing::default(),
            peak_bytes: 0,
        }
    }

    /// Charges the budget for the fuel that has been burnt.
    pub(super) fn charge_fuel(&mut self) -> Result<()> {
        let burnt = FULL_FUEL - self.fuel;
        self.fuel = FULL_FUEL - burnt % FUEL_PER_STEP;
        self.budget.spend((burnt / FUEL_PER_STEP) as u64)
    }

    /// Charges for the memory that has been taken since the last call, if the current position is long.
    #[inline]
    pub(super) fn charge_for_memory(&mut self, key: Key) {
        if key.form() == Form::Written {
            let bytes = self.table.written_bytes() + self.listing.bytes.len();
            if key.span(&self.listing.bytes).len() as u64 > LONG_ARGUMENT {
                self.budget
                    .count((bytes.saturating_sub(self.peak_bytes) / BYTES_STORED_PER_STEP) as u64);
            }
            self.peak_bytes = self.peak_bytes.max(bytes);
        }
    }

    #[cold]
    pub(super) fn refuel(&mut self) -> Option<i64> {
        let settled = self.charge_fuel();
        self.unless_failed(settled).map(|()| 0)
    }

    /// Burns the fuel for going through `bytes` bytes. The next pass through a loop looks at what is left.
    #[inline]
    pub(super) fn burn(&mut self, bytes: usize) -> &mut Arena {
        self.fuel -= 2 + (bytes / BYTES_PER_FUEL) as i64;
        &mut self.arena
    }

    #[inline]
    fn unless_failed<T>(&mut self, result: Result<T>) -> Option<T> {
        result
            .map_err(|error| self.halt = HaltReason::Failed(error))
            .ok()
    }

    /// The list that a function of a positive integer gives.
    pub(super) fn list_of(
        &mut self,
        number: i64,
        function: fn(&Int, &Budget) -> Result<Vec<Int>>,
    ) -> Option<i64> {
        if number < 1 {
            return None;
        }
        let items = function(&number.into(), &self.budget);
        let items = self.unless_failed(items)?;
        self.arena.store_list(items.iter().filter_map(Int::to_i64))
    }

    /// Adds the component whose arguments are in `args` to the current option.
    #[inline]
    pub(super) fn add_part(&mut self, variant: i64) -> Option<i64> {
        let Self {
            layouts,
            args,
            arena,
            listing,
            table,
            ..
        } = self;
        let before = listing.bytes.len();
        let key = layouts[variant as usize].pack(args, arena, &mut listing.bytes);
        self.fuel -= PART_FUEL + 4 * ((listing.bytes.len() - before) / BYTES_PER_FUEL) as i64;
        table.prefetch(key);
        listing.add_part(key)
    }

    /// The same for a variant whose only moving argument is the integer `heap`.
    #[inline]
    pub(super) fn add_heap(&mut self, variant: i64, heap: i64, place: i64) -> Option<i64> {
        if usize::try_from(heap).is_ok_and(|heap| {
            self.listing
                .add_known(self.table.get_near(variant as usize, heap))
        }) {
            self.fuel -= DENSE_FUEL;
            return Some(0);
        }
        self.args[place as usize] = heap;
        self.add_part(variant)
    }

    /// Adds the components of such a variant with heaps in `first..past`, if all are known. Says whether it did.
    pub(super) fn add_range(&mut self, variant: i64, first: i64, past: i64) -> bool {
        let xor = match (usize::try_from(first), usize::try_from(past)) {
            (Ok(first), Ok(past)) if first < past => {
                self.table.range_xor(variant as usize, first..past)
            }
            _ => None,
        };
        self.fuel -= DENSE_FUEL;
        xor.is_some_and(|xor| self.listing.add_known(Fact::solved(xor, true)))
    }

    #[inline]
    pub(super) fn end_option(&mut self) -> Option<i64> {
        if self.listing.end_option(&self.table) {
            self.halt = HaltReason::Enough;
            return None;
        }
        Some(0)
    }
}

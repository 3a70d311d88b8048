//! What the search has learnt, shared between threads and held within the memory limit.

use std::hash::{BuildHasher, Hash};
use std::num::NonZeroU64;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxBuildHasher;

use crate::base::Budget;

const SHARDS: usize = 256;
/// A key lies within this many slots of its home, so an entry can be replaced without tombstones.
const PROBES: usize = 16;
/// How many values above the least possible one can be remembered as ruled out.
const WINDOW: u32 = 32;

/// What is known of a position's value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Knowledge {
    /// The least value that is not ruled out.
    pub least: u32,
    /// Bit `k` is set if `least + k` is ruled out.
    excluded: u32,
    /// Whether `least` is the value.
    pub exact: bool,
}

impl Knowledge {
    /// Values lie below this.
    pub(super) const BOUND: u64 = 1 << 24;

    pub(super) fn exactly(value: u32) -> Self {
        Self { least: value, excluded: 0, exact: true }
    }

    /// Whether the value is `value`, if that is settled.
    #[inline]
    pub(super) fn equals(self, value: u64) -> Option<bool> {
        match value.checked_sub(self.least.into()) {
            Some(0) if self.exact => Some(true),
            Some(above) if !self.exact && (above >= WINDOW.into() || self.excluded >> above & 1 == 0) => None,
            _ => Some(false),
        }
    }

    #[inline]
    pub(super) fn exclude(&mut self, value: u64) {
        if let Some(above) = value.checked_sub(self.least.into()).filter(|&above| !self.exact && above < WINDOW.into())
        {
            self.merge(Self { least: self.least, excluded: 1 << above, exact: false });
        }
    }

    #[inline]
    pub(super) fn merge(&mut self, other: Self) {
        if other.exact {
            *self = other;
        } else if !self.exact {
            let least = self.least.max(other.least);
            let shifted = |known: &Self| known.excluded.checked_shr(least - known.least).unwrap_or(0);
            let excluded = shifted(self) | shifted(&other);
            let gone = excluded.trailing_ones();
            *self = Self { least: least + gone, excluded: excluded.checked_shr(gone).unwrap_or(0), exact: false };
        }
    }
}

/// From the top: the excluded values (32 bits), the least value (24), the size (5), busy, exact, and a set bit.
#[derive(Clone, Copy)]
struct Packed(NonZeroU64);

impl Packed {
    fn new(known: Knowledge, size: u32, busy: bool) -> Self {
        let least = u64::from(known.least).min(Knowledge::BOUND - 1);
        let fields = u64::from(known.excluded) << 32 | least << 8 | u64::from(size.min(31)) << 3;
        Self(NonZeroU64::MIN | fields | u64::from(busy) << 2 | u64::from(known.exact) << 1)
    }

    fn knowledge(self) -> Knowledge {
        let bits = self.0.get();
        Knowledge { least: bits as u32 >> 8, excluded: (bits >> 32) as u32, exact: bits & 2 != 0 }
    }

    fn busy(self) -> bool {
        self.0.get() & 4 != 0
    }

    fn size(self) -> u64 {
        self.0.get() >> 3 & 31
    }
}

struct Shard<P> {
    slots: Vec<Option<(P, Packed)>>,
    filled: usize,
}

/// A hash table with exact keys. Once it may not grow, a new entry replaces the smallest position near its home.
pub(super) struct Table<P> {
    shards: Vec<Mutex<Shard<P>>>,
    /// Each shard's address and index mask, readable without its lock. They only steer prefetching.
    hints: Vec<[AtomicUsize; 2]>,
    full: AtomicBool,
}

impl<P: Clone + Eq + Hash> Table<P> {
    pub(super) fn new() -> Self {
        Self {
            shards: (0..SHARDS).map(|_| Mutex::new(Shard { slots: Vec::new(), filled: 0 })).collect(),
            hints: (0..SHARDS).map(|_| Default::default()).collect(),
            full: AtomicBool::new(false),
        }
    }

    /// The shard, and the home slot before masking.
    #[inline]
    fn place(position: &P) -> (usize, usize) {
        let hash = FxBuildHasher.hash_one(position);
        let mixed = (hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((mixed >> 56) as usize % SHARDS, (mixed >> 24) as usize)
    }

    #[inline]
    fn lock(&self, shard: usize) -> MutexGuard<'_, Shard<P>> {
        self.shards[shard].lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Starts to fetch the memory that a lookup of `position` will read.
    #[inline]
    pub(super) fn prefetch(&self, position: &P) {
        let (shard, home) = Self::place(position);
        let [address, mask] = self.hints[shard].each_ref().map(|hint| hint.load(Relaxed));
        let _slot = std::ptr::without_provenance::<i8>(address + (home & mask) * size_of::<Option<(P, Packed)>>());
        // SAFETY: a prefetch never faults, whatever the address, and every x86-64 processor has it.
        #[cfg(target_arch = "x86_64")]
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_slot);
        }
    }

    /// What is known of `position`, and whether some thread is searching it.
    #[inline]
    pub(super) fn get(&self, position: &P) -> (Knowledge, bool) {
        let (shard, home) = Self::place(position);
        let shard = self.lock(shard);
        let entry = shard.find(position, home).and_then(|slot| shard.slots[slot].as_ref());
        entry.map_or_else(Default::default, |(_, packed)| (packed.knowledge(), packed.busy()))
    }

    /// Adds to what is known of `position`.
    pub(super) fn learn(&self, position: &P, mut known: Knowledge, size: u32, busy: bool, budget: &Budget) {
        let (index, home) = Self::place(position);
        let mut shard = self.lock(index);
        if shard.filled * 2 >= shard.slots.len() && (shard.slots.is_empty() || self.may_grow(&shard, budget)) {
            shard.double();
            self.hints[index][0].store(shard.slots.as_ptr().addr(), Relaxed);
            self.hints[index][1].store(shard.slots.len() - 1, Relaxed);
        }
        let slot = shard.find(position, home).unwrap_or_else(|| shard.victim(home));
        match &mut shard.slots[slot] {
            Some((key, packed)) if key == position => {
                known.merge(packed.knowledge());
                *packed = Packed::new(known, size, busy);
            }
            other => {
                let vacant = other.replace((position.clone(), Packed::new(known, size, busy))).is_none();
                shard.filled += usize::from(vacant);
            }
        }
    }

    /// Keys may own memory that arrives as the slots fill, so growth stops while half the limit is still free.
    fn may_grow(&self, shard: &Shard<P>, budget: &Budget) -> bool {
        if self.full.load(Relaxed) {
            return false;
        }
        let spare = if std::mem::needs_drop::<P>() { budget.memory() / 4 * 3 } else { budget.memory() / 4 };
        let fits = shard.slots.len() < 256 || budget.memory_left() > spare + 2 * size_of_val(&shard.slots[..]) as u64;
        if !fits {
            self.full.store(true, Relaxed);
        }
        fits
    }

    pub(super) fn len(&self) -> u64 {
        (0..SHARDS).map(|shard| self.lock(shard).filled as u64).sum()
    }
}

impl<P: Clone + Eq + Hash> Shard<P> {
    #[inline]
    fn probes(&self, home: usize) -> impl Iterator<Item = usize> + use<P> {
        let mask = self.slots.len().wrapping_sub(1);
        (0..PROBES.min(self.slots.len())).map(move |step| (home + step) & mask)
    }

    /// The slot that holds `position`, or else the first free one near its home.
    #[inline]
    fn find(&self, position: &P, home: usize) -> Option<usize> {
        self.probes(home).find(|&slot| self.slots[slot].as_ref().is_none_or(|(key, _)| key == position))
    }

    fn victim(&self, home: usize) -> usize {
        let size = |&slot: &usize| self.slots[slot].as_ref().map_or(0, |(_, packed)| packed.size());
        self.probes(home).min_by_key(size).unwrap_or(0)
    }

    fn double(&mut self) {
        let larger = vec![None; (2 * self.slots.len()).max(PROBES)];
        self.filled = 0;
        for (position, packed) in std::mem::replace(&mut self.slots, larger).into_iter().flatten() {
            if let Some(slot) = self.find(&position, Table::place(&position).1) {
                self.slots[slot] = Some((position, packed));
                self.filled += 1;
            }
        }
    }
}

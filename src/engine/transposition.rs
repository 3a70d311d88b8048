//! The transposition table: what the search has learnt of each position, shared between threads and held within the
//! memory limit.
//!
//! Lookups take no lock, because a slot's key is written once and what is known of it is one atomic word. Slots move
//! only when the table is half full. Then every thread releases its view, and one of them doubles the table or evicts
//! half of its entries.

use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError, RwLock, RwLockReadGuard};

use rustc_hash::FxHasher;

use crate::base::cpu::prefetch;
use crate::base::{Budget, Result, host};

const FIRST_SLOTS: usize = 1 << 10;
/// Roughly what the processor's caches hold. Tests use a small figure, so that they cover both small and large tables.
const CACHED_BYTES: usize = if cfg!(test) { 1 << 15 } else { 32 << 20 };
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
        Self {
            least: value,
            excluded: 0,
            exact: true,
        }
    }

    /// Whether the value is `value`, if that is settled.
    #[inline]
    pub(super) fn equals(self, value: u64) -> Option<bool> {
        match value.checked_sub(self.least.into()) {
            Some(0) if self.exact => Some(true),
            Some(above)
                if !self.exact && (above >= WINDOW.into() || self.excluded >> above & 1 == 0) =>
            {
                None
            }
            _ => Some(false),
        }
    }

    #[inline]
    pub(super) fn exclude(&mut self, value: u64) {
        if let Some(above) = value
            .checked_sub(self.least.into())
            .filter(|&above| !self.exact && above < WINDOW.into())
        {
            self.merge(Self {
                least: self.least,
                excluded: 1 << above,
                exact: false,
            });
        }
    }

    /// Adds what `other` knows. Ruling out the least candidate moves the window of excluded values up.
    #[inline]
    pub(super) fn merge(&mut self, other: Self) {
        if other.exact {
            *self = other;
        } else if !self.exact {
            let least = self.least.max(other.least);
            let shifted =
                |known: &Self| known.excluded.checked_shr(least - known.least).unwrap_or(0);
            let excluded = shifted(self) | shifted(&other);
            let gone = excluded.trailing_ones();
            *self = Self {
                least: least + gone,
                excluded: excluded.checked_shr(gone).unwrap_or(0),
                exact: false,
            };
        }
    }
}

/// What a slot says of its position.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    pub known: Knowledge,
    /// Whether some thread is searching it.
    pub busy: bool,
    /// The logarithm of the number of positions that were searched to learn this, below 64.
    pub effort: u32,
}

impl Entry {
    /// From the top: the excluded values (32 bits), the least value (24), the effort (6), busy and exact.
    #[inline]
    fn pack(self) -> u64 {
        let Knowledge {
            least,
            excluded,
            exact,
        } = self.known;
        u64::from(excluded) << 32
            | u64::from(least << 8 | self.effort << 2)
            | u64::from(self.busy) << 1
            | u64::from(exact)
    }

    #[inline]
    fn unpack(bits: u64) -> Self {
        let known = Knowledge {
            least: bits as u32 >> 8,
            excluded: (bits >> 32) as u32,
            exact: bits & 1 != 0,
        };
        Self {
            known,
            busy: bits & 2 != 0,
            effort: bits as u32 >> 2 & 63,
        }
    }
}

struct Slot<P> {
    position: OnceLock<P>,
    entry: AtomicU64,
}

impl<P> Default for Slot<P> {
    fn default() -> Self {
        Self {
            position: OnceLock::new(),
            entry: AtomicU64::new(0),
        }
    }
}

struct Storage<P> {
    slots: Vec<Slot<P>>,
    solved: Filter,
}

/// A Bloom filter of the positions whose value is known. It has 4 bits for each slot, so most lookups stay in cache.
#[derive(Default)]
struct Filter(Vec<AtomicU64>);

impl Filter {
    fn of<P: Hash>(slots: &[Slot<P>]) -> Self {
        let filter = Self((0..slots.len() / 16).map(|_| AtomicU64::new(0)).collect());
        let solved = slots
            .iter()
            .filter(|slot| Entry::unpack(slot.entry.load(Relaxed)).known.exact);
        solved
            .filter_map(|slot| slot.position.get())
            .for_each(|position| filter.insert(hash(position)));
        filter
    }

    /// The word that a hash selects, and its two bits there.
    #[inline]
    fn place(&self, hash: u64) -> Option<(&AtomicU64, u64)> {
        Some((
            self.0.get(home(hash, self.0.len()))?,
            1 << (hash >> 20 & 63) | 1 << (hash >> 26 & 63),
        ))
    }

    #[inline]
    fn insert(&self, hash: u64) {
        if let Some((word, bits)) = self.place(hash) {
            word.fetch_or(bits, Relaxed);
        }
    }

    #[inline]
    fn may_hold(&self, hash: u64) -> bool {
        self.place(hash)
            .is_some_and(|(word, bits)| word.load(Relaxed) & bits == bits)
    }
}

/// Every insertion writes this count, so it has a cache line to itself to avoid false sharing.
#[derive(Default)]
#[repr(align(128))]
struct PaddedCount(AtomicUsize);

/// A hash table with exact keys and linear probing. Once it may not grow, it evicts the positions that were cheapest to
/// search.
pub(super) struct Table<P> {
    storage: RwLock<Storage<P>>,
    filled: PaddedCount,
    needs_room: AtomicBool,
    /// Held by the one thread that makes room.
    resize_lock: Mutex<()>,
    /// It stops growing here, or sooner if the memory runs short.
    pub most_slots: usize,
}

/// One thread's access to the table. While it is held, the thread must call [`View::make_room`] often.
pub(super) struct View<'a, P> {
    table: &'a Table<P>,
    storage: Option<RwLockReadGuard<'a, Storage<P>>>,
}

impl<P: Clone + Eq + Hash> Table<P> {
    /// It has no slots until it is first written.
    pub(super) fn new() -> Self {
        Self {
            storage: RwLock::new(Storage {
                slots: Vec::new(),
                solved: Filter::default(),
            }),
            filled: PaddedCount::default(),
            needs_room: true.into(),
            resize_lock: Mutex::default(),
            most_slots: 1 << 31,
        }
    }

    pub(super) fn view(&self) -> View<'_, P> {
        View {
            table: self,
            storage: Some(self.storage.read().unwrap_or_else(PoisonError::into_inner)),
        }
    }

    pub(super) fn len(&self) -> u64 {
        self.filled.0.load(Relaxed) as u64
    }

    #[cold]
    fn make_room(&self, budget: &Budget) -> Result<()> {
        let _lock = self
            .resize_lock
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if !self.needs_room.load(Relaxed) {
            return Ok(());
        }
        let Storage { slots, solved } =
            &mut *self.storage.write().unwrap_or_else(PoisonError::into_inner);
        // Keys may own memory that arrives as the slots fill, so growth stops while much of the limit is free.
        let spare = if std::mem::needs_drop::<P>() {
            budget.memory() / 4 * 3
        } else {
            budget.memory() / 8
        };
        let bytes = 2 * size_of_val(&slots[..]) as u64;
        if slots.is_empty() || slots.len() < self.most_slots && budget.memory_left() > spare + bytes
        {
            double(slots, budget)?;
        } else {
            self.filled.0.store(evict_half(slots), Relaxed);
        }
        *solved = Filter::of(slots);
        self.needs_room.store(false, Relaxed);
        Ok(())
    }
}

impl<P: Clone + Eq + Hash> View<'_, P> {
    #[inline]
    fn slots(&self) -> &[Slot<P>] {
        self.storage.as_ref().map_or(&[], |storage| &storage.slots)
    }

    /// If the table needs room, releases this view until some thread has made it.
    #[inline]
    pub(super) fn make_room(&mut self, budget: &Budget) -> Result<()> {
        if self.table.needs_room.load(Relaxed) {
            self.storage = None;
            self.table.make_room(budget)?;
            *self = self.table.view();
        }
        Ok(())
    }

    /// Whether the table is too large for the processor's caches, so that lookups are best made in batches.
    #[inline]
    pub(super) fn is_large(&self) -> bool {
        size_of_val(self.slots()) > CACHED_BYTES
    }

    /// Starts to fetch the memory that [`View::get`] will read.
    #[inline]
    pub(super) fn prefetch(&self, position: &P) {
        let slot = self
            .slots()
            .as_ptr()
            .wrapping_add(home(hash(position), self.slots().len()));
        prefetch(slot);
        prefetch(slot.wrapping_add(2));
    }

    /// Starts to fetch the memory that [`View::may_be_solved`] will read.
    #[inline]
    pub(super) fn prefetch_filter(&self, position: &P) {
        if let Some((word, _)) = self
            .storage
            .as_ref()
            .and_then(|storage| storage.solved.place(hash(position)))
        {
            prefetch(word);
        }
    }

    #[inline]
    pub(super) fn may_be_solved(&self, position: &P) -> bool {
        self.storage
            .as_ref()
            .is_some_and(|storage| storage.solved.may_hold(hash(position)))
    }

    /// The value of `position`, if it is known.
    #[inline]
    pub(super) fn value(&self, position: &P) -> Option<u64> {
        if !self.may_be_solved(position) {
            return None;
        }
        let known = self.get(position).known;
        known.exact.then_some(known.least.into())
    }

    #[inline]
    pub(super) fn get(&self, position: &P) -> Entry {
        let slots = self.slots();
        for index in probes(position, slots.len()) {
            match slots[index].position.get() {
                Some(key) if key == position => {
                    return Entry::unpack(slots[index].entry.load(Relaxed));
                }
                Some(_) => {}
                None => break,
            }
        }
        Entry::default()
    }

    /// Merges `update` into what is known of `position`, and gives the result.
    pub(super) fn learn(&self, position: &P, update: Entry) -> Knowledge {
        let slots = self.slots();
        let mut is_new = false;
        let mut claim = || {
            is_new = true;
            position.clone()
        };
        let mut candidates = probes(position, slots.len()).map(|index| &slots[index]);
        let Some(slot) = candidates.find(|slot| slot.position.get_or_init(&mut claim) == position)
        else {
            return update.known;
        };
        // If two threads write at once, one update is lost. That costs only time, since either word is true.
        let mut entry = Entry::unpack(slot.entry.load(Relaxed));
        entry.known.merge(update.known);
        slot.entry.store(
            Entry {
                known: entry.known,
                effort: entry.effort.max(update.effort),
                ..update
            }
            .pack(),
            Relaxed,
        );
        if update.known.exact
            && let Some(storage) = &self.storage
        {
            storage.solved.insert(hash(position));
        }
        if is_new && self.table.filled.0.fetch_add(1, Relaxed) >= slots.len() / 2 {
            self.table.needs_room.store(true, Relaxed);
        }
        entry.known
    }
}

#[inline]
fn hash(position: &impl Hash) -> u64 {
    let mut hasher = FxHasher::with_seed(0);
    position.hash(&mut hasher);
    let hash = hasher.finish();
    (hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// The top bits of the hash choose the place, so doubling the table moves through memory in order.
#[inline]
fn home(hash: u64, places: usize) -> usize {
    ((u128::from(hash) * places as u128) >> 64) as usize
}

/// Every slot in turn, from the position's home. The number of slots is a power of two.
#[inline]
fn probes<P: Hash>(position: &P, slots: usize) -> impl Iterator<Item = usize> + use<P> {
    let home = home(hash(position), slots);
    (home..home + slots).map(move |index| index & (slots - 1))
}

/// The first free slot from the position's home on.
fn free_slot<P: Hash>(slots: &[Slot<P>], position: &P) -> Option<usize> {
    probes(position, slots.len()).find(|&index| slots[index].position.get().is_none())
}

fn double<P: Hash>(slots: &mut Vec<Slot<P>>, budget: &Budget) -> Result<()> {
    // Touching fresh memory is the slow part. It comes before any entry moves, so a limit met here loses nothing.
    let mut larger = Vec::new();
    let length = (2 * slots.len()).max(FIRST_SLOTS);
    budget.grow(&mut larger, length)?;
    host::prefer_large_pages(&mut larger);
    while larger.len() < length {
        budget.spend(FIRST_SLOTS as u64 / 4)?;
        larger.resize_with(larger.len() + FIRST_SLOTS, Slot::default);
    }
    for slot in std::mem::replace(slots, larger) {
        if let Some(index) = slot
            .position
            .get()
            .and_then(|position| free_slot(slots, position))
        {
            slots[index] = slot;
        }
    }
    Ok(())
}

/// Evicts the cheaper half of the entries, in place, and gives how many are left.
fn evict_half<P: Hash>(slots: &mut [Slot<P>]) -> usize {
    let effort = |slot: &Slot<P>| Entry::unpack(slot.entry.load(Relaxed)).effort as usize;
    let mut counts = [0_usize; 64];
    for slot in slots.iter().filter(|slot| slot.position.get().is_some()) {
        counts[effort(slot)] += 1;
    }
    // `shares` says how many entries of each effort stay. `credits` spreads those evenly, so that they form no long
    // runs.
    let mut room = slots.len() / 4;
    let mut shares = [0; 64];
    let mut credits = [0; 64];
    for (share, &count) in shares.iter_mut().zip(&counts).rev() {
        *share = count.min(room);
        room -= *share;
    }
    // Starting at an empty slot means that an entry can only move back, into slots that have been dealt with.
    let gap = slots.iter().position(|slot| slot.position.get().is_none());
    let start = gap.unwrap_or(0);
    let mut kept = 0;
    for index in (start..slots.len()).chain(0..start) {
        let slot = std::mem::take(&mut slots[index]);
        let Some(position) = slot.position.get() else {
            continue;
        };
        let class = effort(&slot);
        credits[class] += shares[class];
        if credits[class] >= counts[class]
            && let Some(place) = free_slot(slots, position)
        {
            credits[class] -= counts[class];
            slots[place] = slot;
            kept += 1;
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn eviction_keeps_the_costliest_entries() {
        let table = Table::new();
        let budget = Budget::unlimited();
        let mut view = table.view();
        for key in 0..4000_u32 {
            view.make_room(&budget).unwrap();
            view.learn(
                &key,
                Entry {
                    known: Knowledge::exactly(key),
                    busy: false,
                    effort: key % 4,
                },
            );
        }
        drop(view);
        assert_eq!(evict_half(&mut table.storage.write().unwrap().slots), 2048);
        let found = |effort| {
            (effort..4000)
                .step_by(4)
                .filter(|key| table.view().get(key).known == Knowledge::exactly(*key))
                .count()
        };
        assert_eq!([0, 1, 2, 3].map(found), [0, 48, 1000, 1000]);
    }
}

//! The transposition table for narrow regions. It has one word for each region, is shared between threads, and stays
//! within the memory limit.
//!
//! Keys are exact. A region is scrambled by a bijection, whose top bits choose a bucket, and its slot holds all the
//! other bits. A full bucket evicts its smallest region.

use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError, RwLock, RwLockReadGuard};

use super::super::words::Words;
use crate::base::cpu::prefetch;
use crate::base::{Budget, Result, host};

/// The bits of a slot that say what is known. They replace as many bits of the key, so at least that many must choose
/// the bucket.
const KNOWLEDGE_BITS: u32 = 12;
const FIRST_BUCKETS: usize = 1 << KNOWLEDGE_BITS;
const KNOWLEDGE: u64 = (1 << KNOWLEDGE_BITS) - 1;
/// Says that some thread is searching the region.
const BUSY: u64 = 1 << 11;
const EXACT: u32 = 1 << 10;
/// The table grows fourfold up to this many buckets, and then doubles.
const FEW_BUCKETS: usize = 1 << 18;
/// It grows when half of the slots are taken, so that few buckets are full.
const ENTRIES_PER_BUCKET: usize = 2;
/// A thread adds its new entries to the shared count in batches of this many.
const COUNT_BATCH: usize = 64;
const SCRAMBLER: u64 = 0x9e37_79b9_7f4a_7c15;
const UNSCRAMBLER: u64 = 0xf1de_83e1_9937_733d;
const _: () = assert!(SCRAMBLER.wrapping_mul(UNSCRAMBLER) == 1);

/// What a slot says of a value: the value itself, or which of those below 10 it is not.
///
/// No value is above 32, since no game on 64 cells is longer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Knowledge(pub u32);

impl Knowledge {
    #[inline(always)]
    pub(super) const fn exactly(value: u32) -> Self {
        Self(EXACT | value)
    }

    /// `values` has a bit for each value that is ruled out.
    #[inline(always)]
    pub(super) fn excluding(values: u64) -> Self {
        Self(values as u32 % EXACT)
    }

    #[inline(always)]
    pub(super) fn value(self) -> Option<u32> {
        (self.0 & EXACT != 0).then_some(self.0 % 64)
    }

    #[inline(always)]
    pub(super) fn excluded(self) -> u64 {
        self.value()
            .map_or((self.0 % EXACT).into(), |value| !(1 << value))
    }

    /// Whether the value is `value`, if that is settled.
    #[inline(always)]
    pub(super) fn equals(self, value: u32) -> Option<bool> {
        if self.excluded() >> value & 1 == 1 {
            Some(false)
        } else {
            self.value().map(|_| true)
        }
    }

    #[inline(always)]
    pub(super) fn is_busy(self) -> bool {
        u64::from(self.0) & BUSY != 0
    }

    pub(super) fn busy(self) -> Self {
        Self(self.0 | BUSY as u32)
    }
}

#[derive(Default)]
#[repr(align(32))]
struct Bucket([AtomicU64; 4]);

/// Scrambles regions by a bijection, which [`cell_count`] undoes.
#[inline(always)]
pub(super) fn keys<const N: usize>(cells: Words<N>) -> Words<N> {
    (cells ^ cells >> 32) * SCRAMBLER
}

#[inline(always)]
fn scrambled(cells: u64) -> u64 {
    keys(Words::one(cells)).word()
}

/// The scrambled region in a slot of the bucket `index`, of `2^bits`.
fn scrambled_in(slot: u64, index: usize, bits: u32) -> u64 {
    (index as u64) << (64 - bits) | slot >> KNOWLEDGE_BITS
}

fn cell_count(scrambled: u64) -> u32 {
    let folded = scrambled.wrapping_mul(UNSCRAMBLER);
    (folded ^ folded >> 32).count_ones()
}

/// Every thread writes this count, so it has a cache line to itself to avoid false sharing.
#[derive(Default)]
#[repr(align(128))]
struct PaddedCount(AtomicUsize);

pub(super) struct Memo {
    buckets: RwLock<Vec<Bucket>>,
    filled: PaddedCount,
    /// The count of entries at which it grows next.
    room: AtomicUsize,
    needs_room: AtomicBool,
    /// Held by the one thread that makes room.
    resize_lock: Mutex<()>,
}

/// One thread's access to the memo. While it is held, the thread must call [`View::make_room`] often.
pub(super) struct View<'a> {
    memo: &'a Memo,
    buckets: Option<RwLockReadGuard<'a, Vec<Bucket>>>,
    uncounted: usize,
}

impl Default for Memo {
    fn default() -> Self {
        Self {
            buckets: RwLock::new(
                std::iter::repeat_with(Bucket::default)
                    .take(FIRST_BUCKETS)
                    .collect(),
            ),
            filled: PaddedCount::default(),
            room: (FIRST_BUCKETS * ENTRIES_PER_BUCKET).into(),
            needs_room: false.into(),
            resize_lock: Mutex::default(),
        }
    }
}

impl Memo {
    pub(super) fn view(&self) -> View<'_> {
        View {
            memo: self,
            buckets: Some(self.buckets.read().unwrap_or_else(PoisonError::into_inner)),
            uncounted: 0,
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
        let buckets = &mut *self.buckets.write().unwrap_or_else(PoisonError::into_inner);
        let free = budget.memory_left().saturating_sub(budget.memory() / 8);
        let fits = |&factor: &usize| (size_of_val(&buckets[..]) as u64) < free / factor as u64;
        match [4, 2]
            .into_iter()
            .skip((buckets.len() >= FEW_BUCKETS).into())
            .find(fits)
        {
            Some(factor) => {
                *buckets = rehashed(buckets, factor, budget)?;
                self.room.store(buckets.len() * ENTRIES_PER_BUCKET, Relaxed);
            }
            None => self.room.store(usize::MAX, Relaxed),
        }
        self.needs_room.store(false, Relaxed);
        Ok(())
    }
}

/// The same entries in `factor` times as many buckets.
fn rehashed(buckets: &[Bucket], factor: usize, budget: &Budget) -> Result<Vec<Bucket>> {
    let mut larger = Vec::new();
    budget.grow(&mut larger, factor * buckets.len())?;
    host::prefer_large_pages(&mut larger);
    let shift = 64 + KNOWLEDGE_BITS - (factor * buckets.len()).ilog2();
    for buckets in buckets.chunks(FIRST_BUCKETS) {
        budget.spend(FIRST_BUCKETS as u64)?;
        for bucket in buckets {
            let mut parts = [[0; 4]; 4];
            // Each entry keeps its place within a bucket.
            for (place, slot) in bucket.0.iter().map(|slot| slot.load(Relaxed)).enumerate() {
                parts[(slot >> shift) as usize & (factor - 1)][place] = slot;
            }
            larger.extend(
                parts[..factor]
                    .iter()
                    .map(|slots| Bucket(slots.map(AtomicU64::new))),
            );
        }
    }
    Ok(larger)
}

/// The buckets, for a run of lookups.
#[derive(Clone, Copy)]
pub(super) struct Buckets<'a> {
    buckets: &'a [Bucket],
    shift: u32,
}

impl Buckets<'_> {
    /// Starts to fetch the memory that [`Self::by_key`] will read.
    #[inline(always)]
    pub(super) fn prefetch(self, key: u64) {
        prefetch(
            self.buckets
                .as_ptr()
                .wrapping_add((key >> self.shift) as usize),
        );
    }

    #[inline(always)]
    pub(super) fn get(self, cells: u64) -> Knowledge {
        self.by_key(scrambled(cells))
    }

    /// What is known of the region with one of the [`keys`].
    #[inline(always)]
    pub(super) fn by_key(self, key: u64) -> Knowledge {
        let mut nearest = u64::MAX;
        for slot in &self.buckets[(key >> self.shift) as usize].0 {
            nearest = nearest.min(slot.load(Relaxed) ^ key << KNOWLEDGE_BITS);
        }
        Knowledge(std::hint::select_unpredictable(
            nearest <= KNOWLEDGE,
            nearest as u32,
            0,
        ))
    }
}

impl View<'_> {
    #[inline(always)]
    pub(super) fn buckets(&self) -> Buckets<'_> {
        let buckets = self.buckets.as_ref().map_or(&[][..], |buckets| buckets);
        Buckets {
            buckets,
            shift: 64 - buckets.len().trailing_zeros(),
        }
    }

    /// If the memo needs room, releases this view until some thread has made it.
    #[inline(always)]
    pub(super) fn make_room(&mut self, budget: &Budget) -> Result<()> {
        if self.memo.needs_room.load(Relaxed) {
            self.buckets = None;
            let made = self.memo.make_room(budget);
            *self = self.memo.view();
            made?;
        }
        Ok(())
    }

    /// Adds to what is known of a region.
    #[inline(always)]
    pub(super) fn learn(&mut self, cells: u64, update: Knowledge) {
        let Buckets { buckets, shift } = self.buckets();
        let scrambled = scrambled(cells);
        let index = (scrambled >> shift) as usize;
        let key = scrambled << KNOWLEDGE_BITS;
        let mut slots = [0; 4];
        let mut matching = 0;
        let mut vacant = 0;
        for (place, slot) in buckets[index].0.iter().enumerate() {
            slots[place] = slot.load(Relaxed);
            matching |= u32::from(slots[place] ^ key <= KNOWLEDGE) << place;
            vacant |= u32::from(slots[place] == 0) << place;
        }
        let smallest = || {
            (0..4)
                .min_by_key(|&place| cell_count(scrambled_in(slots[place], index, 64 - shift)))
                .unwrap_or(0)
        };
        let place = if matching | vacant == 0 {
            smallest()
        } else {
            (matching | vacant << 4).trailing_zeros() as usize % 4
        };
        let earlier = Knowledge(if matching == 0 {
            0
        } else {
            (slots[place] & KNOWLEDGE & !BUSY) as u32
        });
        let merged = match (earlier.value(), update.value()) {
            (_, Some(_)) => update.0,
            (Some(_), None) => earlier.0,
            (None, None) => earlier.0 | update.0,
        };
        // If two threads write at once, one update is lost. That costs only time, since either word is true.
        buckets[index].0[place].store(key | u64::from(merged), Relaxed);
        self.uncounted += usize::from(matching == 0);
        if self.uncounted == COUNT_BATCH {
            self.uncounted = 0;
            if self.memo.filled.0.fetch_add(COUNT_BATCH, Relaxed) >= self.memo.room.load(Relaxed) {
                self.memo.needs_room.store(true, Relaxed);
            }
        }
    }
}

impl Drop for View<'_> {
    fn drop(&mut self) {
        self.memo.filled.0.fetch_add(self.uncounted, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_memo_may_forget_but_never_confuses_two_regions() {
        let value = |cells: u64| Knowledge::exactly((cells % 31) as u32);
        for may_grow in [false, true] {
            let memo = Memo::default();
            let mut view = memo.view();
            let mut random = fastrand::Rng::with_seed(1);
            let regions: Vec<u64> = std::iter::repeat_with(|| random.u64(1..) | 1)
                .take(100_000)
                .collect();
            for &cells in &regions {
                view.learn(cells, value(cells));
                if may_grow {
                    view.make_room(&Budget::endless()).unwrap();
                }
            }
            let buckets = view.buckets();
            let kept = regions
                .iter()
                .filter(|&&cells| buckets.get(cells) == value(cells))
                .count();
            let lost = regions
                .iter()
                .filter(|&&cells| buckets.get(cells) == Knowledge::default())
                .count();
            assert_eq!(kept + lost, regions.len());
            assert!(
                if may_grow {
                    kept > 90_000
                } else {
                    kept == 4 * FIRST_BUCKETS
                },
                "{kept}"
            );
            let mut neighbours =
                (1..64).flat_map(|bit| regions[..1000].iter().map(move |cells| cells ^ 1 << bit));
            assert!(neighbours.all(|cells| buckets.get(cells) == Knowledge::default()));
        }
    }
}

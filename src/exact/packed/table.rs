//! What is known of each position, in a hash table with linear probing and 16 bytes a slot. A game of one small integer
//! has an array instead.

use std::ops::Range;

use super::key::{Form, Key};
use crate::base::{Budget, Result, cpu};

const LEAST_SLOTS: usize = 16;
/// The facts of integers below this stay in the cache, however few of them are used.
const NEAR: usize = 1 << 14;
/// Beyond those, the array of integers has at most so many places for each fact. Scattered ones are hashed, since a
/// request may have thousands of tables.
const DENSE_PLACES_FOR_EACH: usize = 64;

/// A position's value, or else some values that it is known not to have because its options do.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Fact(u32);

impl Fact {
    const SOLVED: u32 = 1 << 31;
    const WHOLE: u32 = 1 << 30;
    /// Values below this can be ruled out.
    pub(super) const EXCLUDABLE: u32 = 30;

    /// A value is whole if every line of play below it has been followed.
    pub(super) fn solved(value: u32, is_whole: bool) -> Self {
        Self(value | Self::SOLVED | if is_whole { Self::WHOLE } else { 0 })
    }

    /// `None` for a value that is too large.
    pub(super) fn whole(value: u64) -> Option<Self> {
        (value < Self::WHOLE.into()).then(|| Self::solved(value as u32, true))
    }

    pub(super) fn excluding(values: u64) -> Self {
        Self(values as u32 % Self::WHOLE)
    }

    #[inline]
    pub(super) fn value(self) -> Option<u32> {
        (self.0 >= Self::SOLVED).then_some(self.0 % Self::WHOLE)
    }

    #[inline]
    pub(super) fn is_whole(self) -> bool {
        self.0 & Self::WHOLE != 0
    }

    /// The value, if it is whole.
    #[inline]
    pub(super) fn whole_value(self) -> Option<u32> {
        if self.is_whole() { self.value() } else { None }
    }

    /// A bit for each value that is ruled out, where the value is not known.
    pub(super) fn excluded(self) -> u64 {
        if self.0 < Self::SOLVED {
            self.0.into()
        } else {
            0
        }
    }

    #[inline]
    pub(super) fn equals(self, target: u32) -> Option<bool> {
        match self.value() {
            Some(value) => Some(value == target),
            None => (target < Self::EXCLUDABLE && self.0 >> target & 1 == 1).then_some(false),
        }
    }
}

pub(super) struct Table {
    /// Keys, each tagged with its fact. A quarter at least are empty.
    slots: Vec<Key>,
    used: usize,
    /// The positions that are too long for a key.
    written: Vec<u8>,
    /// For each variant, the facts of its small lone integers.
    dense: Vec<Vec<Fact>>,
    /// How many facts have been put there.
    dense_count: usize,
    prefix_xors: Vec<PrefixXors>,
}

/// The running xor of the values of neighbouring integers, from 0 before the one at `start`.
#[derive(Clone, Default)]
struct PrefixXors {
    start: usize,
    xors: Vec<u32>,
}

impl Table {
    pub(super) fn new(variants: usize) -> Self {
        Self {
            slots: vec![Key::default(); LEAST_SLOTS],
            used: 0,
            written: Vec::new(),
            dense: vec![Vec::new(); variants],
            dense_count: 0,
            prefix_xors: vec![PrefixXors::default(); variants],
        }
    }

    pub(super) fn written_bytes(&self) -> usize {
        self.written.len()
    }

    #[inline]
    fn home(&self, key: Key) -> usize {
        ((u128::from(key.hash()) * self.slots.len() as u128) >> 64) as usize
    }

    #[inline]
    pub(super) fn prefetch(&self, key: Key) {
        match key.form() {
            Form::Dense => cpu::prefetch(
                self.dense[key.variant()]
                    .as_ptr()
                    .wrapping_add(key.payload() as usize),
            ),
            _ => cpu::prefetch(self.slots.as_ptr().wrapping_add(self.home(key))),
        }
    }

    /// The fact of a small lone integer, if it is likely to be in the cache.
    #[inline]
    pub(super) fn get_near(&self, variant: usize, index: usize) -> Fact {
        if index < NEAR + 2 * self.dense_count {
            self.get_dense(variant, index)
        } else {
            Fact::default()
        }
    }

    /// The first place from `key`'s home that is empty or passes the test.
    #[inline]
    fn probe(&self, key: Key, is_it: impl Fn(Key) -> bool) -> usize {
        let mut place = self.home(key);
        while !self.slots[place].is_empty() && !is_it(self.slots[place]) {
            place = if place + 1 == self.slots.len() {
                0
            } else {
                place + 1
            };
        }
        place
    }

    #[inline]
    fn get_dense(&self, variant: usize, index: usize) -> Fact {
        self.dense[variant].get(index).copied().unwrap_or_default()
    }

    #[inline]
    pub(super) fn get(&self, key: Key, bytes: &[u8]) -> Fact {
        match key.form() {
            Form::Dense
                if let fact = self.get_dense(key.variant(), key.payload() as usize)
                    && (fact != Fact::default() || self.used == 0) =>
            {
                fact
            }
            _ => Fact(
                self.slots[self.probe(key, |stored| key.same(bytes, stored, &self.written))].tag(),
            ),
        }
    }

    pub(super) fn set(
        &mut self,
        key: Key,
        bytes: &[u8],
        fact: Fact,
        budget: &Budget,
    ) -> Result<()> {
        let dense_end = NEAR + DENSE_PLACES_FOR_EACH * (self.dense_count + self.used);
        if key.form() == Form::Dense && (key.payload() as usize) < dense_end {
            let facts = &mut self.dense[key.variant()];
            let index = key.payload() as usize;
            if index >= facts.len() {
                budget.grow(facts, index + 1 - facts.len())?;
                facts.resize(index + 1, Fact::default());
            }
            facts[index] = fact;
            self.dense_count += 1;
            return Ok(());
        }
        if 4 * self.used >= 3 * self.slots.len() {
            self.grow(budget)?;
        }
        let place = self.probe(key, |stored| key.same(bytes, stored, &self.written));
        let mut stored = self.slots[place];
        if stored.is_empty() {
            stored = key;
            if key.form() == Form::Written {
                let position = &bytes[key.span(bytes)];
                budget.grow(&mut self.written, position.len())?;
                stored = key.placed(self.written.len());
                self.written.extend_from_slice(position);
            }
            self.used += 1;
        }
        self.slots[place] = stored.tagged(fact.0);
        Ok(())
    }

    /// Grows by half in place, so that no second table is ever held. A key's home only moves up, so the keys are moved
    /// from the top down.
    #[cold]
    fn grow(&mut self, budget: &Budget) -> Result<()> {
        let old = self.slots.len();
        budget.reserve(old as u64 / 2, size_of::<Key>())?;
        budget.report("searching", self.used as u64, None);
        self.slots.reserve_exact(old / 2);
        self.slots.resize(old + old / 2, Key::default());
        let mut waiting = Vec::new();
        for place in (0..old).rev() {
            let key = std::mem::take(&mut self.slots[place]);
            if key.is_empty() {
                continue;
            }
            let home = self.home(key);
            match self.slots[home..].iter_mut().find(|slot| slot.is_empty()) {
                Some(slot) if home >= place => *slot = key,
                _ => waiting.push(key),
            }
        }
        for key in waiting {
            let place = self.probe(key, |_| false);
            self.slots[place] = key;
        }
        Ok(())
    }

    /// The xor of the values of a variant's integers in a range, if all of those are whole.
    pub(super) fn range_xor(&mut self, variant: usize, range: Range<usize>) -> Option<u32> {
        let facts = &self.dense[variant];
        let PrefixXors { start, xors } = &mut self.prefix_xors[variant];
        let value = |index: usize| facts.get(index)?.whole_value();
        value(range.start).and(value(range.end.checked_sub(1)?))?;
        if !(*start..*start + xors.len()).contains(&range.start) {
            *start = (0..range.start)
                .rev()
                .take_while(|&index| value(index).is_some())
                .last()
                .unwrap_or(range.start);
            *xors = vec![0];
        }
        for index in *start + xors.len() - 1..range.end {
            xors.push(xors[index - *start] ^ value(index)?);
        }
        Some(xors[range.end - *start] ^ xors[range.start - *start])
    }
}

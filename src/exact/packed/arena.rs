//! The memory in which lists and strings lie while a position's options are listed, and the operations on them.
//!
//! A sequence is one word: the offset of its first byte, above its number of items. So a slice is a view and not a
//! copy. An item takes `1 << shift` bytes. An operation gives `None` where the interpreter must take over.

use std::cmp::Ordering;

use super::sort::Sort;
use crate::ir::Value;

/// A sequence's word holds its length in this many low bits.
pub(super) const LENGTH_BITS: i64 = 32;
/// Work that needs more is left to the interpreter, which answers to the memory limit.
const MOST_BYTES: usize = 1 << 25;
const WORD: usize = 8;
/// In a list this short, comparing all pairs is quicker than sorting.
const SHORT_LIST: usize = 64;

#[repr(C)]
pub(super) struct Arena {
    /// The address of `bytes`, for machine code.
    pub base: usize,
    /// How many bytes are in use.
    pub top: usize,
    bytes: Vec<u8>,
    /// The items of the lists that are being built.
    pending: Vec<i64>,
}

#[inline]
pub(super) fn length(sequence: i64) -> usize {
    sequence as u32 as usize
}

#[inline]
fn offset(sequence: i64) -> usize {
    (sequence >> LENGTH_BITS) as usize
}

#[inline]
fn sequence(offset: usize, length: usize) -> i64 {
    (offset as i64) << LENGTH_BITS | length as i64
}

/// The items from `first` up to `past`, as far as there are any.
#[inline]
pub(super) fn slice(whole: i64, first: i64, past: i64, shift: i64) -> Option<i64> {
    let most = length(whole) as i64;
    let start = (first >= 0).then_some(first.min(most))?;
    Some(sequence(
        offset(whole) + ((start as usize) << shift),
        (past.clamp(start, most) - start) as usize,
    ))
}

/// Each letter lies at the offset of its own code, so a string of one letter needs no room.
impl Default for Arena {
    fn default() -> Self {
        let bytes: Vec<u8> = (0..128).collect();
        Self {
            base: bytes.as_ptr().expose_provenance(),
            top: bytes.len(),
            bytes,
            pending: Vec::new(),
        }
    }
}

impl Arena {
    #[inline]
    fn allocate(&mut self, size: usize) -> Option<usize> {
        let start = self.top;
        if start + size > self.bytes.len() {
            self.grow(start + size)?;
        }
        self.top += size;
        Some(start)
    }

    #[cold]
    fn grow(&mut self, size: usize) -> Option<()> {
        self.bytes
            .resize((size <= MOST_BYTES).then(|| size.next_power_of_two())?, 0);
        self.base = self.bytes.as_ptr().expose_provenance();
        Some(())
    }

    /// Frees all above `top`, and any list that a halt left half built.
    pub(super) fn reset(&mut self, top: usize) {
        self.top = top;
        self.pending.clear();
    }

    #[inline]
    pub(super) fn text(&self, text: i64) -> &[u8] {
        &self.bytes[offset(text)..][..length(text)]
    }

    #[inline]
    pub(super) fn words(
        &self,
        list: i64,
    ) -> impl DoubleEndedIterator<Item = i64> + ExactSizeIterator + Clone {
        let (words, _) = self.bytes[offset(list)..][..WORD * length(list)].as_chunks();
        words.iter().map(|&word| i64::from_ne_bytes(word))
    }

    #[inline]
    pub(super) fn item(&self, sequence: i64, index: i64, shift: u8) -> Option<i64> {
        let index = usize::try_from(index)
            .ok()
            .filter(|&index| index < length(sequence))?;
        let bytes = &self.bytes[offset(sequence) + (index << shift)..];
        if shift == 0 {
            Some(bytes[0].into())
        } else {
            bytes.first_chunk().map(|&word| i64::from_ne_bytes(word))
        }
    }

    pub(super) fn store_text(&mut self, text: &[u8]) -> Option<i64> {
        let start = self.allocate(text.len())?;
        self.bytes[start..self.top].copy_from_slice(text);
        Some(sequence(start, text.len()))
    }

    /// Starts a list. [`Arena::push`] adds to it, and [`Arena::close`] takes the result of this call to finish it.
    #[inline]
    pub(super) fn open(&self) -> i64 {
        self.pending.len() as i64
    }

    #[inline]
    pub(super) fn push(&mut self, item: i64) -> Option<i64> {
        self.pending.push(item);
        (self.pending.len() < MOST_BYTES / WORD).then_some(0)
    }

    #[inline]
    pub(super) fn close(&mut self, opened: i64) -> Option<i64> {
        let count = self.pending.len() - opened as usize;
        let start = self.allocate(WORD * count)?;
        let (places, _) = self.bytes[start..self.top].as_chunks_mut();
        for (place, item) in places.iter_mut().zip(&self.pending[opened as usize..]) {
            *place = item.to_ne_bytes();
        }
        self.pending.truncate(opened as usize);
        Some(sequence(start, count))
    }

    pub(super) fn store_list(&mut self, items: impl IntoIterator<Item = i64>) -> Option<i64> {
        let opened = self.open();
        items
            .into_iter()
            .try_for_each(|item| self.push(item).map(drop))?;
        self.close(opened)
    }

    /// A new list made from the items of `list`. `change` edits them in the vector of pending items, from the index
    /// that it is given.
    #[inline]
    fn rebuilt(
        &mut self,
        list: i64,
        change: impl FnOnce(&Self, &mut Vec<i64>, usize),
    ) -> Option<i64> {
        let mut items = std::mem::take(&mut self.pending);
        let start = items.len();
        items.extend(self.words(list));
        change(self, &mut items, start);
        self.pending = items;
        self.close(start as i64)
    }

    /// Copies a sequence to the top of the arena, and gives its new offset.
    #[inline]
    fn append(&mut self, sequence: i64, shift: i64) -> Option<usize> {
        let size = length(sequence) << shift;
        let start = self.allocate(size)?;
        self.bytes
            .copy_within(offset(sequence)..offset(sequence) + size, start);
        Some(start)
    }

    #[inline]
    pub(super) fn joined(&mut self, left: i64, right: i64, shift: i64) -> Option<i64> {
        if length(right) == 0 || length(left) == 0 {
            return Some(if length(right) == 0 { left } else { right });
        }
        // Nothing is ever changed in place, so a sequence at the top of the arena can be extended without a copy.
        let is_at_top = offset(left) + (length(left) << shift) == self.top;
        let start = if is_at_top {
            offset(left)
        } else {
            self.append(left, shift)?
        };
        self.append(right, shift)?;
        Some(sequence(start, length(left) + length(right)))
    }

    pub(super) fn replaced(
        &mut self,
        whole: i64,
        index: i64,
        item: i64,
        shift: i64,
    ) -> Option<i64> {
        let index = usize::try_from(index)
            .ok()
            .filter(|&index| index < length(whole))?;
        let start = self.append(whole, shift)?;
        match shift {
            0 => self.bytes[start + index] = item as u8,
            _ => self.bytes[start + WORD * index..][..WORD].copy_from_slice(&item.to_ne_bytes()),
        }
        Some(sequence(start, length(whole)))
    }

    pub(super) fn reversed(&mut self, whole: i64, shift: i64) -> Option<i64> {
        let start = self.append(whole, shift)?;
        match shift {
            0 => self.bytes[start..self.top].reverse(),
            _ => self.bytes[start..self.top]
                .as_chunks_mut::<WORD>()
                .0
                .reverse(),
        }
        Some(sequence(start, length(whole)))
    }

    /// Compares two values of one sort as the rule language does.
    pub(super) fn compare(&self, left: i64, right: i64, sort: &Sort) -> Ordering {
        match sort {
            Sort::Text => self.text(left).cmp(self.text(right)),
            Sort::List(item) if item.is_scalar() => self.words(left).cmp(self.words(right)),
            Sort::List(item) => {
                let mut orders = self
                    .words(left)
                    .zip(self.words(right))
                    .map(|(a, b)| self.compare(a, b, item));
                orders
                    .find(|order| order.is_ne())
                    .unwrap_or_else(|| length(left).cmp(&length(right)))
            }
            _ => left.cmp(&right),
        }
    }

    pub(super) fn contains(&self, list: i64, sought: i64, item: &Sort) -> bool {
        if item.is_scalar() {
            self.words(list).any(|word| word == sought)
        } else {
            self.words(list)
                .any(|word| self.compare(word, sought, item).is_eq())
        }
    }

    pub(super) fn has_substring(&self, text: i64, sought: i64) -> bool {
        match self.text(sought) {
            [] => true,
            [letter] => self.text(text).iter().any(|byte| byte == letter),
            sought => self
                .text(text)
                .windows(sought.len())
                .any(|window| window == sought),
        }
    }

    pub(super) fn sorted(&mut self, list: i64, item: &Sort) -> Option<i64> {
        self.rebuilt(list, |arena, items, start| {
            if item.is_scalar() {
                items[start..].sort_unstable();
            } else {
                items[start..].sort_unstable_by(|&left, &right| arena.compare(left, right, item));
            }
        })
    }

    /// The first of each set of equal items.
    pub(super) fn unique(&mut self, list: i64, item: &Sort) -> Option<i64> {
        self.rebuilt(list, |arena, items, start| {
            if item.is_scalar() && length(list) <= SHORT_LIST {
                let mut kept = start;
                for place in start..items.len() {
                    items[kept] = items[place];
                    kept += usize::from(!items[start..kept].contains(&items[place]));
                }
                return items.truncate(kept);
            }
            let order =
                |&left: &usize, &right: &usize| arena.compare(items[left], items[right], item);
            let mut places: Vec<usize> = (start..items.len()).collect();
            places.sort_by(order);
            places.dedup_by(|later, earlier| order(later, earlier).is_eq());
            places.sort_unstable();
            for (kept, &place) in places.iter().enumerate() {
                items[start + kept] = items[place];
            }
            items.truncate(start + places.len());
        })
    }

    pub(super) fn mex(&mut self, list: i64) -> Option<i64> {
        let sorted = self.sorted(list, &Sort::Int)?;
        Some(
            self.words(sorted)
                .fold(0, |least, item| least + i64::from(item == least)),
        )
    }

    /// The items whose bits are set in `chosen`.
    pub(super) fn subset(&mut self, list: i64, chosen: i64) -> Option<i64> {
        self.rebuilt(list, |_, items, start| {
            let mut kept = start;
            for place in start..items.len() {
                items[kept] = items[place];
                kept += (chosen >> (place - start) & 1) as usize;
            }
            items.truncate(kept);
        })
    }

    /// Overwrites a partition with the next in reverse lexicographic order. It must have a part above 1, and room for
    /// as many parts as its sum.
    pub(super) fn next_partition(&mut self, partition: i64) -> Option<i64> {
        let last = self.words(partition).rposition(|part| part > 1)?;
        let size = self.item(partition, last as i64, 3)? - 1;
        let mut rest: i64 = self.words(partition).skip(last).sum();
        let mut count = last;
        while rest > 0 {
            self.bytes[offset(partition) + WORD * count..][..WORD]
                .copy_from_slice(&size.min(rest).to_ne_bytes());
            rest -= size.min(rest);
            count += 1;
        }
        Some(sequence(offset(partition), count))
    }

    pub(super) fn copied(&mut self, list: i64) -> Option<i64> {
        self.append(list, 3)
            .map(|start| sequence(start, length(list)))
    }

    /// The word of a value that has a [`Sort`].
    pub(super) fn import(&mut self, value: &Value) -> Option<i64> {
        match value {
            Value::Bool(flag) => Some((*flag).into()),
            Value::Text(text) => self.store_text(text.as_bytes()),
            Value::List(list) => {
                let opened = self.open();
                for item in &list.items {
                    let word = self.import(item)?;
                    self.push(word)?;
                }
                self.close(opened)
            }
            _ => value.word(),
        }
    }

    pub(super) fn export(&self, word: i64, sort: &Sort) -> Option<Value> {
        match sort {
            Sort::Bool => Some(Value::Bool(word != 0)),
            Sort::Text => Some(Value::text(String::from_utf8_lossy(self.text(word)))),
            Sort::List(item) => Value::list(
                self.words(word)
                    .map(|word| self.export(word, item))
                    .collect::<Option<_>>()?,
            )
            .ok(),
            _ => Some(word.into()),
        }
    }
}

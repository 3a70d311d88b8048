//! Positions as exact keys of 96 bits. A position that needs more is serialised, or *written*, into an array of bytes,
//! and its key holds a hash and the offset.

use std::hash::Hasher;

use rustc_hash::FxHasher;

use super::arena::{self, Arena};
use super::sort::Sort;
use super::variant::Variant;

/// The lowest byte of a key holds its variant, counted from 1, and its form above that.
pub(super) const MOST_VARIANTS: usize = 63;
const FORM_SHIFT: u32 = 6;
const HEADER_BITS: u32 = 8;
const KEY_BITS: u32 = 96;
const PAYLOAD_BITS: u32 = KEY_BITS - HEADER_BITS;
const INLINE_BYTES: usize = PAYLOAD_BITS as usize / 8;
/// The key of a written position holds a hash up to here, and then the place where it is written.
const PLACE_SHIFT: u32 = 56;
/// A written position starts with its length, in this many bytes.
const LENGTH_BYTES: usize = 4;
/// A lone integer below this is an index into an array.
const MOST_DENSE: i64 = 1 << 21;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// Integers that share the payload equally.
    Fields,
    /// One small integer, which indexes an array.
    Dense,
    /// The written form, where it is short enough.
    Inline,
    /// A hash of the written form, and where that lies.
    Written,
}

/// A key, with a *tag* of 32 bits above it. A listing keeps the position's size there, and a table its fact.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Key(u128);

impl Key {
    #[inline]
    fn new(variant: usize, form: Form, payload: u128) -> Self {
        Self(payload << HEADER_BITS | (form as u128) << FORM_SHIFT | (variant as u128 + 1))
    }

    #[inline]
    pub(super) fn is_empty(self) -> bool {
        self.0 as u8 == 0
    }

    #[inline]
    pub(super) fn variant(self) -> usize {
        (self.0 as usize & MOST_VARIANTS) - 1
    }

    #[inline]
    pub(super) fn form(self) -> Form {
        [Form::Fields, Form::Dense, Form::Inline, Form::Written]
            [usize::from(self.0 as u8 >> FORM_SHIFT)]
    }

    #[inline]
    fn bare(self) -> u128 {
        self.0 & ((1 << KEY_BITS) - 1)
    }

    #[inline]
    pub(super) fn payload(self) -> u128 {
        self.bare() >> HEADER_BITS
    }

    #[inline]
    pub(super) fn tag(self) -> u32 {
        (self.0 >> KEY_BITS) as u32
    }

    #[inline]
    pub(super) fn tagged(self, tag: u32) -> Self {
        Self(self.bare() | u128::from(tag) << KEY_BITS)
    }

    /// The bits that depend on the position alone, and not on where it is written.
    #[inline]
    fn identity(self) -> u128 {
        if self.form() == Form::Written {
            self.0 & ((1 << PLACE_SHIFT) - 1)
        } else {
            self.bare()
        }
    }

    #[inline]
    pub(super) fn hash(self) -> u64 {
        const ODD: [u64; 2] = [0x9e37_79b9_7f4a_7c15, 0xd6e8_feb8_6659_fd93];
        let identity = self.identity();
        let product =
            u128::from(identity as u64 ^ ODD[1]) * u128::from((identity >> 64) as u64 ^ ODD[0]);
        (product as u64 ^ (product >> 64) as u64).wrapping_mul(ODD[0])
    }

    /// Where a written position lies among `bytes`, with its length before it.
    #[inline]
    pub(super) fn span(self, bytes: &[u8]) -> std::ops::Range<usize> {
        let place = (self.bare() >> PLACE_SHIFT) as usize;
        let length = bytes[place..]
            .first_chunk()
            .map_or(0, |&length| u32::from_ne_bytes(length));
        place..place + LENGTH_BYTES + length as usize
    }

    /// The same key for a written position that has moved to `place`.
    #[inline]
    pub(super) fn placed(self, place: usize) -> Self {
        Self(self.identity() | (place as u128) << PLACE_SHIFT).tagged(self.tag())
    }

    /// Whether two keys are of one position. Each comes with the bytes among which it may be written.
    #[inline]
    pub(super) fn same(self, bytes: &[u8], other: Self, other_bytes: &[u8]) -> bool {
        match self.form() {
            Form::Written => {
                self.identity() == other.identity()
                    && bytes[self.span(bytes)] == other_bytes[other.span(other_bytes)]
            }
            _ => self.bare() == other.bare(),
        }
    }
}

/// How the arguments of one variant make a key.
pub(super) struct Layout {
    variant: usize,
    /// The arguments that moves change, by place and sort.
    moving: Vec<(usize, Sort)>,
    /// The bits for each, if none is a sequence.
    field_bits: Option<u32>,
}

impl Layout {
    pub(super) fn new(number: usize, variant: &Variant) -> Self {
        let mut moving = Vec::new();
        for (place, param) in variant.params.iter().enumerate() {
            if param.fixed.is_none() {
                moving.push((place, param.sort.clone()));
            }
        }
        let are_scalar = moving.iter().all(|(_, sort)| sort.is_scalar());
        let field_bits =
            are_scalar.then(|| (PAYLOAD_BITS / moving.len().max(1) as u32).min(i64::BITS - 1));
        Self {
            variant: number,
            moving,
            field_bits,
        }
    }

    /// The key of a position, tagged with a guess at how hard it is. A long one is written at the end of `bytes`.
    #[inline]
    pub(super) fn pack(&self, args: &[i64], arena: &Arena, bytes: &mut Vec<u8>) -> Key {
        if let Some(bits) = self.field_bits {
            let mut payload = 0;
            let mut any = 0;
            let mut size = 0;
            for &(place, _) in &self.moving {
                payload = payload << bits | args[place] as u128;
                any |= args[place];
                size += magnitude(args[place]);
            }
            if any >> bits == 0 {
                let form = if self.moving.len() == 1 && any < MOST_DENSE {
                    Form::Dense
                } else {
                    Form::Fields
                };
                return Key::new(self.variant, form, payload).tagged(size);
            }
        }
        self.write(args, arena, bytes)
    }

    fn write(&self, args: &[i64], arena: &Arena, bytes: &mut Vec<u8>) -> Key {
        let place = bytes.len();
        bytes.extend_from_slice(&[0; LENGTH_BYTES]);
        let mut size = 0_u32;
        for (place, sort) in &self.moving {
            size = size.saturating_add(write(args[*place], sort, arena, bytes));
        }
        let start = place + LENGTH_BYTES;
        let length = bytes.len() - start;
        if length <= INLINE_BYTES {
            bytes.extend_from_slice(&[0; 16]);
            let payload = bytes[start..]
                .first_chunk()
                .map_or(0, |&payload| u128::from_le_bytes(payload));
            bytes.truncate(place);
            return Key::new(self.variant, Form::Inline, payload).tagged(size);
        }
        bytes[place..start].copy_from_slice(&(length as u32).to_ne_bytes());
        let mut hasher = FxHasher::default();
        hasher.write(&bytes[start..]);
        Key::new(self.variant, Form::Written, hasher.finish().into())
            .placed(place)
            .tagged(size)
    }

    /// Sets the arguments that moves change.
    pub(super) fn unpack(
        &self,
        key: Key,
        bytes: &[u8],
        arena: &mut Arena,
        args: &mut [i64],
    ) -> Option<()> {
        let inline = key.payload().to_le_bytes();
        let mut rest = match key.form() {
            Form::Written => &bytes[key.span(bytes)][LENGTH_BYTES..],
            Form::Inline => &inline,
            Form::Fields | Form::Dense => {
                let bits = self.field_bits?;
                for (field, (place, _)) in self.moving.iter().rev().enumerate() {
                    args[*place] =
                        (key.payload() >> (field as u32 * bits) & ((1 << bits) - 1)) as i64;
                }
                return Some(());
            }
        };
        for (place, sort) in &self.moving {
            args[*place] = read(&mut rest, sort, arena)?;
        }
        Some(())
    }
}

/// The size of a number, on a scale that keeps small ones apart and cannot overflow a sum of arguments.
#[inline]
fn magnitude(word: i64) -> u32 {
    const EXACT: i64 = 1 << 24;
    const DROPPED_BITS: u32 = 8;
    if word < EXACT {
        word.max(0) as u32
    } else {
        (word as f32).to_bits() >> DROPPED_BITS | EXACT as u32
    }
}

/// Seven bits to a byte, from the lowest. The top bit says that more follow.
#[inline]
fn write_number(number: i64, bytes: &mut Vec<u8>) {
    let mut rest = number as u64;
    while rest >= 0x80 {
        bytes.push(rest as u8 | 0x80);
        rest >>= 7;
    }
    bytes.push(rest as u8);
}

fn read_number(bytes: &mut &[u8]) -> Option<i64> {
    let digits = bytes.split_off(..=bytes.iter().position(|&byte| byte < 0x80)?)?;
    Some(
        digits
            .iter()
            .rfold(0, |number, &digit| number << 7 | i64::from(digit & 0x7f)),
    )
}

/// Writes a value, and gives its size.
#[inline]
fn write(word: i64, sort: &Sort, arena: &Arena, bytes: &mut Vec<u8>) -> u32 {
    if sort.is_scalar() {
        write_number(word, bytes);
        return magnitude(word);
    }
    let length = arena::length(word) as u32;
    write_number(length.into(), bytes);
    match sort {
        Sort::List(item)
            if item.is_scalar()
                && arena.words(word).fold(0, |any, entry| any | entry) >> 7 == 0 =>
        {
            bytes.extend(arena.words(word).map(|entry| entry as u8));
            length + arena.words(word).sum::<i64>() as u32
        }
        Sort::List(item) => write_items(word, item, arena, bytes).saturating_add(length),
        _ => {
            bytes.extend_from_slice(arena.text(word));
            length
        }
    }
}

#[inline(never)]
fn write_items(list: i64, item: &Sort, arena: &Arena, bytes: &mut Vec<u8>) -> u32 {
    arena.words(list).fold(0, |size, entry| {
        write(entry, item, arena, bytes).saturating_add(size)
    })
}

fn read(bytes: &mut &[u8], sort: &Sort, arena: &mut Arena) -> Option<i64> {
    let number = read_number(bytes)?;
    match sort {
        Sort::Text => arena.store_text(bytes.split_off(..number as usize)?),
        Sort::List(item) => {
            let opened = arena.open();
            for _ in 0..number {
                let word = if item.is_scalar() {
                    read_number(bytes)
                } else {
                    read(bytes, item, arena)
                };
                arena.push(word?)?;
            }
            arena.close(opened)
        }
        _ => Some(number),
    }
}

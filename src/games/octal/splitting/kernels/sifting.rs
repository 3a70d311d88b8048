//! Sieves a set of values: it removes each value that some split has. The set is small enough to be looked up in vector
//! registers.

use crate::games::octal::bits;

/// How many values a set spans.
pub(crate) const PAGE: usize = 1024;
/// A bit for each of those values.
pub(crate) type Page = [u8; PAGE / 8];
/// How many splits have their answers in one word.
pub(crate) const SIFTED: usize = 64;

/// Consecutive values as two arrays of bytes, in the form that [`plane_bytes`] gives.
#[derive(Clone, Copy)]
pub(crate) struct Planes<'a> {
    pub places: &'a [u8],
    pub bits: &'a [u8],
}

impl<'a> Planes<'a> {
    /// The first `count` vectors of the places and of the bits.
    #[inline(always)]
    pub(super) fn chunks<const WIDTH: usize>(self, count: usize) -> [&'a [[u8; WIDTH]]; 2] {
        [
            &self.places.as_chunks().0[..count],
            &self.bits.as_chunks().0[..count],
        ]
    }
}

/// Splits a value into two bytes: the index of its byte in a page, and the page's number above its bit in that byte.
/// Both are linear over xor, so the bytes of a split's value are the xor of those of its two heaps.
#[inline(always)]
pub(crate) fn plane_bytes(value: u16) -> [u8; 2] {
    [
        (value >> 3 & 127) as u8,
        (value >> 10 << 3 | value & 7) as u8,
    ]
}

pub(super) fn portable([left, right]: [Planes; 2], set: &mut Page, page: u8, words: usize) {
    let [left_places, left_bits] = left.chunks::<SIFTED>(words);
    let [right_places, right_bits] = right.chunks::<SIFTED>(words);
    // A flag for each value of the page, and then room for those of other pages.
    let mut flags = [0; 2 * PAGE];
    for word in 0..words {
        let mut values = [0; SIFTED];
        for (pair, value) in values.iter_mut().enumerate() {
            let place = left_places[word][pair] ^ right_places[word][pair];
            let bit = left_bits[word][pair] ^ right_bits[word][pair] ^ page << 3;
            *value = u16::from(place | u8::from(bit >= 8) << 7) << 3 | u16::from(bit % 8);
        }
        for value in values {
            flags[usize::from(value) % (2 * PAGE)] = 1;
        }
    }
    for (byte, &flags) in set.iter_mut().zip(flags.as_chunks().0) {
        *byte &= !bits::packed(flags);
    }
}

/// Removes from `set` the value of each pair whose bit is set in `hits`.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(super) fn strike([left, right]: [Planes; 2], set: &mut Page, hits: &mut [u64]) {
    // Each round takes one pair from every word that has any left, so few branches depend on where the pairs lie.
    let mut occupied = hits
        .iter()
        .enumerate()
        .fold(0, |any, (word, &hits)| any | u64::from(hits != 0) << word);
    while occupied != 0 {
        for word in bits::set_bits(std::mem::take(&mut occupied)) {
            let pair = word * SIFTED + hits[word].trailing_zeros() as usize;
            hits[word] &= hits[word] - 1;
            occupied |= u64::from(hits[word] != 0) << word;
            set[usize::from((left.places[pair] ^ right.places[pair]) & 127)] &=
                !(1 << ((left.bits[pair] ^ right.bits[pair]) & 7));
        }
    }
}

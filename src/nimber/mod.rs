//! The values of impartial games: their sum, product and mex.

mod field;
mod product;

use std::fmt;
use std::ops::{BitXor, BitXorAssign};

use num_bigint::BigUint;

use crate::base::{Budget, Int};
pub(crate) use field::Field;
pub(crate) use product::nim_mul;

/// A Grundy value of any size. A position is lost by the player to move exactly when its value is zero.
///
/// ```
/// use sprague::Nimber;
///
/// assert_eq!(Nimber::from(5) ^ Nimber::from(3), Nimber::from(6));
/// assert_eq!(Nimber::from(4).nim_mul(&Nimber::from(4)), Nimber::from(6));
/// assert_eq!(Nimber::mex([0, 1, 3].map(Nimber::from)), Nimber::from(2));
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Nimber(pub(crate) Int);

impl Nimber {
    /// The value of a lost position.
    pub const ZERO: Self = Self(Int::ZERO);

    /// Whether the player to move loses.
    pub fn is_zero(&self) -> bool {
        self.0.is_zero()
    }

    /// The value as a machine word, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        self.0.to_u64()
    }

    /// The value as a big integer.
    pub fn to_biguint(&self) -> BigUint {
        self.0.big().magnitude().clone()
    }

    /// The nim product, under which nimbers form a field.
    #[must_use]
    pub fn nim_mul(&self, other: &Self) -> Self {
        Self(
            nim_mul(&self.0, &other.0, &Budget::endless())
                .expect("an endless budget never runs out"),
        )
    }

    /// The least nimber that is not among `values`.
    pub fn mex(values: impl IntoIterator<Item = Self>) -> Self {
        let mut mex = Mex::default();
        values.into_iter().for_each(|value| mex.insert(&value));
        mex.least().into()
    }

    /// The index of the highest set bit, which a winning move must clear in some component.
    pub(crate) fn top_bit(&self) -> Option<u64> {
        self.0.bit_length().checked_sub(1)
    }
}

impl From<u64> for Nimber {
    #[inline]
    fn from(value: u64) -> Self {
        Self(value.into())
    }
}

impl From<BigUint> for Nimber {
    fn from(value: BigUint) -> Self {
        Self(num_bigint::BigInt::from(value).into())
    }
}

impl BitXor for &Nimber {
    type Output = Nimber;
    #[inline]
    fn bitxor(self, other: Self) -> Nimber {
        Nimber(&self.0 ^ &other.0)
    }
}

impl BitXor for Nimber {
    type Output = Self;
    fn bitxor(self, other: Self) -> Self {
        &self ^ &other
    }
}

impl BitXorAssign<&Self> for Nimber {
    #[inline]
    fn bitxor_assign(&mut self, other: &Self) {
        self.0 = &self.0 ^ &other.0;
    }
}

impl fmt::Display for Nimber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Nimber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "*{self}")
    }
}

/// Collects values to find the least that is missing, in memory bounded by how many were inserted.
#[derive(Default)]
pub(crate) struct Mex {
    /// A bit for each value that has been inserted.
    bits: Vec<u64>,
    /// Values too far beyond `bits` to be given a bit yet. They matter only if every smaller value is inserted too.
    distant: Vec<u64>,
    inserted: u64,
}

impl Mex {
    #[inline]
    pub(crate) fn insert(&mut self, value: &Nimber) {
        self.inserted += 1;
        let Some(value) = value.to_u64() else { return };
        let word = value / 64;
        if word >= self.bits.len() as u64 {
            if word > self.inserted + 64 {
                return self.distant.push(value);
            }
            self.bits.resize(word as usize + 1, 0);
        }
        self.bits[word as usize] |= 1 << (value % 64);
    }

    pub(crate) fn least(mut self) -> u64 {
        for value in std::mem::take(&mut self.distant) {
            self.insert(&value.into());
        }
        let full = self
            .bits
            .iter()
            .take_while(|&&word| word == u64::MAX)
            .count();
        full as u64 * 64
            + self
                .bits
                .get(full)
                .map_or(0, |word| u64::from(word.trailing_ones()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mex_counts_values_that_arrive_largest_first() {
        assert_eq!(
            Nimber::mex((0..100_000).rev().map(Nimber::from)),
            100_000.into()
        );
        assert_eq!(Nimber::mex([u64::MAX, 1].map(Nimber::from)), Nimber::ZERO);
    }
}

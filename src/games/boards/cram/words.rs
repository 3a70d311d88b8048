//! Arrays of words on which each operator works lane by lane. The compiler turns them into vector instructions.

use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Not, Shl, Shr, Sub};

#[derive(Clone, Copy)]
pub(super) struct Words<const N: usize>(pub [u64; N]);

impl<const N: usize> From<u64> for Words<N> {
    #[inline(always)]
    fn from(word: u64) -> Self {
        Self([word; N])
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $operation:expr;)*) => {$(
        impl<const N: usize, T: Into<Words<N>>> $name<T> for Words<N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: T) -> Self {
                self.zip(other.into(), $operation)
            }
        }
    )*};
}

operators! {
    BitAnd bitand |left, right| left & right;
    BitOr bitor |left, right| left | right;
    BitXor bitxor |left, right| left ^ right;
    Add add |left, right| left.wrapping_add(right);
    Sub sub |left, right| left.wrapping_sub(right);
    Mul mul |left, right| left.wrapping_mul(right);
    Shl shl |word, by| word.wrapping_shl(by as u32);
    Shr shr |word, by| word.wrapping_shr(by as u32);
}

impl<const N: usize> Not for Words<N> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ u64::MAX
    }
}

impl Words<1> {
    #[inline(always)]
    pub(super) fn one(word: u64) -> Self {
        Self([word])
    }

    #[inline(always)]
    pub(super) fn word(self) -> u64 {
        self.0[0]
    }
}

impl<const N: usize> Words<N> {
    pub(super) const ZERO: Self = Self([0; N]);

    #[inline(always)]
    pub(super) fn at(words: &[u64], start: usize) -> Self {
        Self(words[start..][..N].as_chunks().0[0])
    }

    #[inline(always)]
    pub(super) fn zip(mut self, other: Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        for lane in 0..N {
            self.0[lane] = operation(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    pub(super) fn map(self, operation: impl Fn(u64) -> u64) -> Self {
        self.zip(self, |word, _| operation(word))
    }

    #[inline(always)]
    pub(super) fn min(self, other: Self) -> Self {
        self.zip(other, u64::min)
    }

    #[inline(always)]
    pub(super) fn count(self) -> Self {
        self.map(|word| word.count_ones().into())
    }

    /// All ones in the lanes that are zero, and zero in the others.
    #[inline(always)]
    pub(super) fn where_zero(self) -> Self {
        self.map(|word| if word == 0 { u64::MAX } else { 0 })
    }

    #[inline(always)]
    pub(super) fn is_zero(self) -> bool {
        let mut any = 0;
        for lane in 0..N {
            any |= self.0[lane];
        }
        any == 0
    }
}

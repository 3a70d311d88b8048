//! Exact integers that live in a machine word until they outgrow it.

#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::ops;
use std::sync::Arc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive};

use super::{Budget, Error, Result};

/// An integer of any size. `Big` never holds what `Small` could, so equality and hashing can be derived.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Int {
    Small(i64),
    Big(Arc<BigInt>),
}

impl Int {
    pub(crate) const ZERO: Self = Self::Small(0);
    pub(crate) const ONE: Self = Self::Small(1);
    /// The size of the largest integer. One division or printing at this size takes a fraction of a second.
    pub(crate) const MAX_BITS: u64 = 1 << 20;

    pub(crate) fn too_large() -> Error {
        Error::limit(format!(
            "this number would have more than {} bits",
            Self::MAX_BITS
        ))
    }

    /// Reads digits, with no sign, that the caller has checked.
    pub(crate) fn parse(digits: &str, radix: u32) -> Result<Self> {
        if let Ok(small) = i64::from_str_radix(digits, radix) {
            return Ok(Self::Small(small));
        }
        if digits.trim_start_matches('0').len() as f64 * f64::from(radix).log2()
            > Self::MAX_BITS as f64 + 4.0
        {
            return Err(Self::too_large());
        }
        let parsed = BigInt::parse_bytes(digits.as_bytes(), radix);
        parsed
            .map(Self::from)
            .ok_or_else(|| Error::input("this is not a number"))?
            .bounded()
    }

    /// The number itself, or an error if it has more than [`Int::MAX_BITS`] bits.
    pub(crate) fn bounded(self) -> Result<Self> {
        if self.bit_length() > Self::MAX_BITS {
            Err(Self::too_large())
        } else {
            Ok(self)
        }
    }

    pub(crate) fn big(&self) -> Cow<'_, BigInt> {
        match self {
            Self::Small(small) => Cow::Owned(BigInt::from(*small)),
            Self::Big(big) => Cow::Borrowed(big),
        }
    }

    #[inline]
    pub(crate) fn to_i64(&self) -> Option<i64> {
        if let Self::Small(small) = self {
            Some(*small)
        } else {
            None
        }
    }

    #[inline]
    pub(crate) fn to_u64(&self) -> Option<u64> {
        match self {
            Self::Small(small) => u64::try_from(*small).ok(),
            Self::Big(big) => big.to_u64(),
        }
    }

    pub(crate) fn to_i128(&self) -> Option<i128> {
        self.big().to_i128()
    }

    #[inline]
    pub(crate) fn to_usize(&self) -> Option<usize> {
        usize::try_from(self.to_i64()?).ok()
    }

    /// The nearest `u64`, for sizes that only need comparing with a limit.
    pub(crate) fn saturate(&self) -> u64 {
        self.to_u64()
            .unwrap_or(if self.is_negative() { 0 } else { u64::MAX })
    }

    /// The nearest `usize`. A cast of [`Int::saturate`] would wrap where addresses have 32 bits.
    pub(crate) fn saturate_usize(&self) -> usize {
        usize::try_from(self.saturate()).unwrap_or(usize::MAX)
    }

    #[inline]
    pub(crate) fn is_negative(&self) -> bool {
        match self {
            Self::Small(small) => *small < 0,
            Self::Big(big) => big.is_negative(),
        }
    }

    #[inline]
    pub(crate) fn is_zero(&self) -> bool {
        matches!(self, Self::Small(0))
    }

    pub(crate) fn is_odd(&self) -> bool {
        self.bit(0)
    }

    /// A bit of the two's complement.
    pub(crate) fn bit(&self, index: u64) -> bool {
        match self {
            Self::Small(small) => small >> index.min(63) & 1 == 1,
            Self::Big(big) => big.bit(index),
        }
    }

    /// The number of bits in the magnitude.
    #[inline]
    pub(crate) fn bit_length(&self) -> u64 {
        match self {
            Self::Small(small) => u64::from(64 - small.unsigned_abs().leading_zeros()),
            Self::Big(big) => big.bits(),
        }
    }

    /// The number of ones in the magnitude.
    pub(crate) fn popcount(&self) -> u64 {
        match self {
            Self::Small(small) => small.unsigned_abs().count_ones().into(),
            Self::Big(big) => big.magnitude().count_ones(),
        }
    }

    /// The xor of `0..self`, for a number that is not negative.
    ///
    /// An even number and its successor have the xor 1, so only the parity of the number of such pairs matters, and the
    /// last number if it is unpaired.
    pub(crate) fn xor_below(&self) -> Self {
        let unpaired = if self.is_odd() { self - 1 } else { Self::ZERO };
        unpaired ^ i64::from(self.bit(1))
    }

    pub(crate) fn trailing_zeros(&self) -> Option<u64> {
        match self {
            Self::Small(0) => None,
            Self::Small(small) => Some(small.trailing_zeros().into()),
            Self::Big(big) => big.trailing_zeros(),
        }
    }

    /// The largest power of two that divides the number, or 0 for 0.
    pub(crate) fn lowbit(&self) -> Self {
        self & &-self
    }

    pub(crate) fn abs(&self) -> Self {
        if self.is_negative() {
            -self
        } else {
            self.clone()
        }
    }

    pub(crate) fn power_of_two(exponent: u64) -> Self {
        if exponent < 63 {
            Self::Small(1 << exponent)
        } else {
            (BigInt::from(1) << exponent).into()
        }
    }

    pub(crate) fn shift_left(&self, bits: u64) -> Result<Self> {
        if self.is_zero() {
            return Ok(Self::ZERO);
        }
        if self.bit_length().saturating_add(bits) > Self::MAX_BITS {
            return Err(Self::too_large());
        }
        Ok(self * &Self::power_of_two(bits))
    }

    pub(crate) fn shift_right(&self, bits: u64) -> Self {
        match self {
            Self::Small(small) => Self::Small(small >> bits.min(63)),
            Self::Big(big) => (&**big >> bits.min(big.bits())).into(),
        }
    }

    /// The power with an exponent that is not negative.
    pub(crate) fn pow(&self, exponent: &Self) -> Result<Self> {
        if self.bit_length() <= 1 {
            return Ok(match exponent {
                Self::Small(0) => Self::ONE,
                _ if exponent.is_odd() => self.clone(),
                _ => self.abs(),
            });
        }
        let exponent = u32::try_from(exponent.saturate()).map_err(|_| Self::too_large())?;
        if let Some(small) = self.to_i64().and_then(|base| base.checked_pow(exponent)) {
            return Ok(Self::Small(small));
        }
        if (self.bit_length() - 1) * u64::from(exponent) > Self::MAX_BITS {
            return Err(Self::too_large());
        }
        Self::from(self.big().pow(exponent)).bounded()
    }

    /// The number of machine words in a big number, or 0 for a small one. An addition takes about that many steps.
    #[inline]
    pub(crate) fn weight(&self) -> u64 {
        if let Self::Big(big) = self {
            big.bits() / 64
        } else {
            0
        }
    }

    /// The steps that a product or a quotient of the two takes.
    #[inline]
    pub(crate) fn product_cost(&self, other: &Self) -> u64 {
        (1 + self.weight()) * (1 + other.weight()) / 8
    }

    /// The power, modulo a positive number.
    pub(crate) fn pow_mod(&self, exponent: &Self, modulus: &Self, budget: &Budget) -> Result<Self> {
        /// The library's faster routine cannot be interrupted, so it is used only for powers that cost at most this.
        const UNBROKEN_STEPS: u64 = 1 << 20;
        let squaring = 2 + 2 * modulus.product_cost(modulus);
        budget.spend(self.product_cost(modulus))?;
        let base = self % modulus;
        if squaring * exponent.bit_length() <= UNBROKEN_STEPS {
            budget.spend(squaring * exponent.bit_length())?;
            return Ok(base.big().modpow(&exponent.big(), &modulus.big()).into());
        }
        let mut power = Self::ONE % modulus;
        for bit in (0..exponent.bit_length()).rev() {
            budget.spend(squaring)?;
            power = &power * &power % modulus;
            if exponent.bit(bit) {
                power = power * &base % modulus;
            }
        }
        Ok(power)
    }

    /// The `degree`-th root, rounded down, of a number that is not negative. The degree is at least 1.
    pub(crate) fn root(&self, degree: u64, budget: &Budget) -> Result<Self> {
        /// A root of up to this many bits is found by bisection. Newton's method converges quickly only once the guess
        /// has more correct bits than the degree has bits.
        const BISECTED_BITS: u64 = 48;
        let power = |base: &Self, exponent: u64| {
            budget
                .spend(self.product_cost(self))
                .map(|()| Self::from(base.big().pow(exponent as u32)))
        };
        let bits = self.bit_length().div_ceil(degree);
        match self {
            _ if bits <= 1 => return Ok(Self::Small(i64::from(!self.is_zero()))),
            Self::Small(small) if degree == 2 => return Ok(Self::Small(small.isqrt())),
            Self::Small(small) => {
                return Ok(Self::Small(num_integer::Roots::nth_root(
                    small,
                    degree as u32,
                )));
            }
            Self::Big(big) if let Some(wide) = big.to_u128() => {
                budget.spend(4)?;
                return Ok(num_integer::Roots::nth_root(&wide, degree as u32).into());
            }
            _ if bits <= BISECTED_BITS => {
                let exceeds = |root: &Self| Ok(power(root, degree)? > *self);
                return Ok(Self::bisect(
                    &Self::power_of_two(bits - 1),
                    &Self::power_of_two(bits),
                    exceeds,
                )? - 1);
            }
            Self::Big(_) => {}
        }
        // The root of the leading bits gives a guess from above, with half of its bits right.
        let mut guess = (self.shift_right(bits / 2 * degree).root(degree, budget)? + 1)
            * Self::power_of_two(bits / 2);
        loop {
            let better = (&guess * Self::from(degree - 1) + self / power(&guess, degree - 1)?)
                / Self::from(degree);
            if better >= guess {
                return Ok(guess);
            }
            guess = better;
        }
    }

    pub(crate) fn gcd(&self, other: &Self, budget: &Budget) -> Result<Self> {
        let mut larger = self.abs();
        let mut smaller = other.abs();
        while !smaller.is_zero() {
            budget.spend(larger.bit_length() / 256)?;
            let rest = &larger % &smaller;
            (larger, smaller) = (smaller, rest);
        }
        Ok(larger)
    }

    /// The least integer in `low..high` at which `holds` is true, or `high` if there is none. Once `holds` is true, it
    /// must be true for every larger integer.
    pub(crate) fn bisect(
        low: &Self,
        high: &Self,
        mut holds: impl FnMut(&Self) -> Result<bool>,
    ) -> Result<Self> {
        let mut low = low.clone();
        let mut high = high.clone();
        while low < high {
            let middle = (&low + &high) / 2;
            if holds(&middle)? {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        Ok(high)
    }

    /// A random integer in `0..self`, which must be positive.
    pub(crate) fn random_below(&self, random: &mut fastrand::Rng) -> Self {
        match self {
            Self::Small(small) => Self::Small(random.i64(0..*small)),
            Self::Big(big) => {
                let words = (0..big.bits() / 32 + 2).map(|_| random.u32(..)).collect();
                Self::from(BigInt::new(num_bigint::Sign::Plus, words)) % self
            }
        }
    }
}

impl From<BigInt> for Int {
    fn from(big: BigInt) -> Self {
        big.to_i64()
            .map_or_else(|| Self::Big(Arc::new(big)), Self::Small)
    }
}

macro_rules! from_primitive {
    ($($primitive:ty),*) => {$(
        impl From<$primitive> for Int {
            #[inline]
            fn from(value: $primitive) -> Self {
                value.to_i64().map_or_else(|| Self::Big(Arc::new(value.into())), Self::Small)
            }
        }
    )*};
}
from_primitive!(i32, i64, u32, u64, i128, u128, usize);

/// Implements an operator for every mix of `Int`, `&Int` and `i64`, from its word and big forms.
macro_rules! operator {
    ($name:ident, $method:ident, $small:expr, $big:expr) => {
        impl ops::$name<&Int> for &Int {
            type Output = Int;
            #[inline]
            fn $method(self, other: &Int) -> Int {
                #[inline(never)]
                fn slow(left: &Int, right: &Int) -> Int {
                    let big: fn(&BigInt, &BigInt) -> BigInt = $big;
                    big(&left.big(), &right.big()).into()
                }
                let small: fn(i64, i64) -> Option<i64> = $small;
                if let (Int::Small(left), Int::Small(right)) = (self, other)
                    && let Some(result) = small(*left, *right)
                {
                    return Int::Small(result);
                }
                slow(self, other)
            }
        }
        operator!(@forward $name, $method, Int, Int, |left, right| (&left, &right));
        operator!(@forward $name, $method, Int, &Int, |left, right| (&left, right));
        operator!(@forward $name, $method, &Int, Int, |left, right| (left, &right));
        operator!(@forward $name, $method, Int, i64, |left, right| (&left, &Int::Small(right)));
        operator!(@forward $name, $method, &Int, i64, |left, right| (left, &Int::Small(right)));
    };
    (@forward $name:ident, $method:ident, $left:ty, $right:ty, |$a:ident, $b:ident| ($first:expr, $second:expr)) => {
        impl ops::$name<$right> for $left {
            type Output = Int;
            #[inline]
            fn $method(self, other: $right) -> Int {
                let $a = self;
let $b = other;
                <&Int as ops::$name<&Int>>::$method($first, $second)
            }
        }
    };
}
operator!(Add, add, i64::checked_add, |a, b| a + b);
operator!(Sub, sub, i64::checked_sub, |a, b| a - b);
operator!(Mul, mul, i64::checked_mul, |a, b| a * b);
operator!(BitAnd, bitand, |a, b| Some(a & b), |a, b| a & b);
operator!(BitOr, bitor, |a, b| Some(a | b), |a, b| a | b);
operator!(BitXor, bitxor, |a, b| Some(a ^ b), |a, b| a ^ b);
// Division rounds down, and the remainder has the divisor's sign. Callers rule out a zero divisor.
operator!(
    Div,
    div,
    |a, b| (b > 0).then(|| a.div_euclid(b)),
    Integer::div_floor
);
operator!(
    Rem,
    rem,
    |a, b| (b > 0).then(|| a.rem_euclid(b)),
    Integer::mod_floor
);

impl ops::Neg for &Int {
    type Output = Int;
    fn neg(self) -> Int {
        Int::ZERO - self
    }
}

impl Ord for Int {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Small(left), Self::Small(right)) => left.cmp(right),
            _ => self.big().cmp(&other.big()),
        }
    }
}

impl PartialOrd for Int {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq<i64> for Int {
    #[inline]
    fn eq(&self, other: &i64) -> bool {
        self.to_i64() == Some(*other)
    }
}

impl PartialOrd<i64> for Int {
    #[inline]
    fn partial_cmp(&self, other: &i64) -> Option<Ordering> {
        Some(self.cmp(&Self::Small(*other)))
    }
}

impl Default for Int {
    fn default() -> Self {
        Self::ZERO
    }
}

impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Small(small) => small.fmt(f),
            Self::Big(big) => big.fmt(f),
        }
    }
}

impl fmt::Debug for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

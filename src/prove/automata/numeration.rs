//! The numeration systems in which automata can add: a base, or Ostrowski digits.

use std::fmt;

use crate::base::Int;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Numeration {
    Base(u32),
    /// Ostrowski's digits for the continued fraction `[0; a, a, ...]`. The places are 1, `a`, and then `a` times the
    /// last plus the one before. The digit `a` needs a 0 in the place below it. With `a = 1` these are Zeckendorf's digits.
    Ostrowski(u32),
}

impl Numeration {
    pub(crate) const BINARY: Self = Self::Base(2);
    pub(crate) const ZECKENDORF: Self = Self::Ostrowski(1);

    /// How many digits there are.
    pub(crate) fn radix(self) -> usize {
        match self {
            Self::Base(base) => base as usize,
            Self::Ostrowski(quotient) => quotient as usize + 1,
        }
    }

    /// The values of the places, from the lowest.
    pub(crate) fn places(self) -> impl Iterator<Item = Int> {
        let next = move |(below, place): &(Int, Int)| match self {
            Self::Base(base) => Some((place.clone(), place * i64::from(base))),
            Self::Ostrowski(quotient) => Some((place.clone(), place * i64::from(quotient) + below)),
        };
        std::iter::successors(Some((Int::ZERO, Int::ONE)), next).map(|(_, place)| place)
    }

    /// The digits of a natural number, from the lowest.
    pub(crate) fn digits(self, number: &Int) -> Vec<usize> {
        let places: Vec<Int> = self.places().take_while(|place| place <= number).collect();
        let mut rest = number.clone();
        let mut digits = vec![0; places.len()];
        for (digit, place) in digits.iter_mut().zip(&places).rev() {
            *digit = (&rest / place).saturate() as usize;
            rest = rest % place;
        }
        digits
    }

    /// Whether the digits, from the lowest, are those of a number.
    pub(crate) fn allows(self, digits: &[usize]) -> bool {
        let Self::Ostrowski(greatest) = self else {
            return true;
        };
        (0..digits.len())
            .all(|place| digits[place] < greatest as usize || place > 0 && digits[place - 1] == 0)
    }

    /// The number with these digits, from the lowest.
    pub(crate) fn number(self, digits: impl IntoIterator<Item = usize>) -> Int {
        digits
            .into_iter()
            .zip(self.places())
            .fold(Int::ZERO, |sum, (digit, place)| sum + place * digit as i64)
    }
}

impl fmt::Display for Numeration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Base(base) => write!(f, "base {base}"),
            Self::ZECKENDORF => f.write_str("Zeckendorf digits"),
            Self::Ostrowski(quotient) => write!(
                f,
                "the Ostrowski digits of [0; {quotient}, {quotient}, ...]"
            ),
        }
    }
}

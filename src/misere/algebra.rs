//! The two kinds of monoid in which the images of misère games are multiplied: that of Nim, and a computed quotient.

use std::sync::Arc;

use super::quotient::{Element, Monoid};
use crate::base::Int;

/// An element of an [`Algebra`]. The identity is 0.
pub(crate) type Image = Int;

#[derive(Clone)]
pub(crate) enum Algebra {
    /// Every position has the genus of a position of Nim, and so has every sum (Conway, 1976).
    ///
    /// An image is twice the normal value, plus 1 if the position is *firm*: its misère value is then the same. The
    /// others are *fickle*, like sums of single tokens, and have the values 0 and 1 in either order.
    Tame,
    Quotient(Arc<Monoid>),
}

impl Algebra {
    /// The tame image of Nim heaps with this xor.
    pub(crate) fn tame(value: &Int, is_firm: bool) -> Image {
        value * 2 + i64::from(is_firm)
    }

    pub(crate) fn is_firm(image: &Image) -> bool {
        image.is_odd()
    }

    /// An image in a quotient, as the number of its element.
    pub(crate) fn element(image: &Image) -> Element {
        image.saturate() as Element
    }

    /// The size of the Nim heap whose addition makes a tame position lost.
    pub(crate) fn misere_value(image: &Image) -> Int {
        image.shift_right(1) ^ Int::from(i64::from(!Self::is_firm(image)))
    }

    pub(crate) fn times(&self, left: &Image, right: &Image) -> Image {
        match self {
            // The values add by xor, and the sum is firm if either part is.
            Self::Tame => (left ^ right) | Int::from(i64::from(left.is_odd() && right.is_odd())),
            Self::Quotient(monoid) => {
                i64::from(monoid.times(Self::element(left), Self::element(right))).into()
            }
        }
    }

    pub(crate) fn power(&self, base: &Image, exponent: &Int) -> Image {
        (0..exponent.bit_length())
            .rev()
            .fold(Int::ZERO, |power, bit| {
                let square = self.times(&power, &power);
                if exponent.bit(bit) {
                    self.times(&square, base)
                } else {
                    square
                }
            })
    }

    pub(crate) fn is_lost(&self, image: &Image) -> bool {
        match self {
            Self::Tame => Self::misere_value(image).is_zero(),
            Self::Quotient(monoid) => monoid.is_lost(Self::element(image)),
        }
    }
}

//! Interval arithmetic: the least and the greatest that an integer can be, and what each operator makes of them.
//!
//! An [`Interval`] of exact integers has a rule for every operator, and holds every result that is no fault. Its ends
//! may be endless, which means that no bound is known on that side. A [`WordInterval`] is faster and does less.

#[cfg(test)]
mod tests;
mod words;

use std::sync::LazyLock;

use crate::base::{Budget, Int};
use crate::ir::{Binary, Unary};
pub(crate) use words::WordInterval;

/// An end with this many bits stands for no end at all.
const ENDLESS_BITS: u64 = 8192;
static ENDLESS: LazyLock<Int> = LazyLock::new(|| Int::power_of_two(ENDLESS_BITS));

/// The integers from `least` to `most`, of which there is at least one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Interval<End = Int> {
    pub least: End,
    pub most: End,
}

impl<End: Clone + Ord> Interval<End> {
    /// The least interval that holds both.
    pub(crate) fn join(&self, other: &Self) -> Self {
        Self {
            least: (&self.least).min(&other.least).clone(),
            most: (&self.most).max(&other.most).clone(),
        }
    }

    /// The members that both have, if there are any.
    pub(crate) fn meet(&self, other: &Self) -> Option<Self> {
        let least = (&self.least).max(&other.least).clone();
        let most = (&self.most).min(&other.most).clone();
        (least <= most).then_some(Self { least, most })
    }

    /// The results of an operation that is monotone in each operand, which is extreme at a pair of ends.
    #[inline(always)]
    fn corners(&self, other: &Self, op: impl Fn(&End, &End) -> End) -> Self {
        let edge = |end: &End| {
            let (first, second) = (op(end, &other.least), op(end, &other.most));
            if first <= second {
                Self {
                    least: first,
                    most: second,
                }
            } else {
                Self {
                    least: second,
                    most: first,
                }
            }
        };
        edge(&self.least).join(&edge(&self.most))
    }
}

fn is_endless(end: &Int) -> bool {
    end.abs().bit_length() >= ENDLESS_BITS
}

/// An upper end for the number. Only a positive one can be endless: a number far below 0 gets an end that is merely very
/// low, so that two different numbers are never both taken for the same endless one.
fn upper_end(number: Int) -> Int {
    match number {
        _ if !is_endless(&number) => number,
        _ if number.is_negative() => -&Int::power_of_two(ENDLESS_BITS - 2),
        _ => ENDLESS.clone(),
    }
}

fn root(number: &Int, degree: u64) -> Int {
    number
        .root(degree, &Budget::endless())
        .unwrap_or_else(|_| number.clone())
}

/// `base ** exponent` for natural numbers, or no end.
fn power(base: &Int, exponent: &Int) -> Int {
    let is_endless =
        *base > 1 && (base.bit_length() - 1).saturating_mul(exponent.saturate()) >= ENDLESS_BITS;
    if is_endless {
        ENDLESS.clone()
    } else {
        base.pow(exponent).unwrap_or_else(|_| ENDLESS.clone())
    }
}

impl Interval {
    /// An end that is too large becomes endless, and `most` is raised to `least` if it is lower.
    pub(crate) fn new(least: impl Into<Int>, most: impl Into<Int>) -> Self {
        let least = -&upper_end(-&least.into());
        Self {
            most: upper_end(most.into()).max(least.clone()),
            least,
        }
    }

    pub(crate) fn exactly(number: impl Into<Int>) -> Self {
        let number = number.into();
        Self::new(number.clone(), number)
    }

    pub(crate) fn natural() -> Self {
        Self::new(0, ENDLESS.clone())
    }

    pub(crate) fn at_least(least: Int) -> Self {
        Self::new(least, ENDLESS.clone())
    }

    pub(crate) fn at_most(most: Int) -> Self {
        Self::new(-&*ENDLESS, most)
    }

    fn either_sign(magnitude: Int) -> Self {
        Self::new(-&magnitude, magnitude)
    }

    pub(crate) fn magnitude(&self) -> Int {
        self.least.abs().max(self.most.abs())
    }

    pub(crate) fn is_endless(&self) -> bool {
        is_endless(&self.least) || is_endless(&self.most)
    }

    pub(crate) fn is_natural(&self) -> bool {
        !self.least.is_negative()
    }

    /// The member, if there is just one.
    pub(crate) fn only(&self) -> Option<&Int> {
        (self.least == self.most && !self.is_endless()).then_some(&self.least)
    }

    /// The part from `floor` up, for an operand that is a fault below it.
    pub(crate) fn not_below(&self, floor: i64) -> Self {
        Self::new(self.least.clone().max(floor.into()), self.most.clone())
    }

    /// The least operand for which the function is no fault, if there is such a limit.
    pub(crate) fn floor_of(op: Unary) -> Option<i64> {
        match op {
            Unary::Popcount | Unary::Bitlen | Unary::Isqrt | Unary::PrimesUpTo => Some(0),
            Unary::TrailingZeros | Unary::FactorCount => Some(1),
            Unary::LeastPrime => Some(2),
            _ => None,
        }
    }

    /// The result of a function that takes an integer and gives one.
    pub(crate) fn under(&self, op: Unary) -> Self {
        let operand =
            Self::floor_of(op).map_or_else(|| self.clone(), |floor| self.not_below(floor));
        let bits = Int::from(operand.most.bit_length());
        match op {
            Unary::Negate => Self::new(-&operand.most, -&operand.least),
            Unary::Abs if operand.is_natural() => operand,
            Unary::Abs => Self::new(0, operand.magnitude()),
            Unary::Lowbit => Self::new(i64::from(operand.least > 0), operand.magnitude()),
            _ if operand.is_endless() => Self::natural(),
            Unary::Isqrt => Self::new(root(&operand.least, 2), root(&operand.most, 2)),
            Unary::Bitlen => Self::new(operand.least.bit_length(), bits),
            Unary::LeastPrime => Self::new(2, operand.most),
            Unary::PrimesUpTo => Self::new(0, operand.most),
            Unary::TrailingZeros => Self::new(0, bits - 1),
            _ => Self::new(0, bits),
        }
    }

    /// The result of an operator that takes two integers and gives one.
    pub(crate) fn with(&self, op: Binary, other: &Self) -> Self {
        if let Some((left, right)) = self
            .only()
            .and_then(Int::to_i64)
            .zip(other.only().and_then(Int::to_i64))
            && let Some(exact) = op.on_words(left, right)
        {
            return Self::exactly(exact);
        }
        let corners = |right: &Self, op: fn(&Int, &Int) -> Int| {
            let Self { least, most } = self.corners(right, op);
            Self::new(least, most)
        };
        let twos = || Self::exactly(2).with(Binary::Power, other);
        match op {
            Binary::Add => self.added(other),
            Binary::Subtract => self.added(&other.under(Unary::Negate)),
            Binary::Multiply => corners(other, |a, b| a * b),
            Binary::Divide if other.is_natural() => {
                let quotients = corners(&other.not_below(1), |a, b| a / b);
                let keep = |end: &Int, quotient: Int| {
                    if is_endless(end) {
                        end.clone()
                    } else {
                        quotient
                    }
                };
                Self::new(
                    keep(&self.least, quotients.least),
                    keep(&self.most, quotients.most),
                )
            }
            Binary::Divide => Self::either_sign(self.magnitude()),
            Binary::Remainder if self.is_natural() && self.most < other.least => self.clone(),
            Binary::Remainder if other.is_natural() && self.is_natural() => {
                Self::new(0, other.below().min(self.most.clone()))
            }
            Binary::Remainder if other.is_natural() => Self::new(0, other.below()),
            Binary::Remainder => Self::either_sign(other.magnitude()),
            Binary::Power => self.raised(&other.not_below(0)),
            Binary::ShiftLeft => self.with(Binary::Multiply, &twos()),
            Binary::ShiftRight => self.with(Binary::Divide, &twos()),
            Binary::BitAnd if self.is_natural() || other.is_natural() => {
                let limits = [self, other]
                    .into_iter()
                    .filter(|side| side.is_natural())
                    .map(|side| side.most.clone());
                Self::new(0, limits.min().unwrap_or_default())
            }
            Binary::BitAnd | Binary::BitOr | Binary::Xor => self.join(other).of_same_bits(),
            Binary::Min => corners(other, |a, b| a.min(b).clone()),
            Binary::Max => corners(other, |a, b| a.max(b).clone()),
            Binary::Gcd => Self::new(
                i64::from(self.least > 0 || other.least > 0),
                self.join(other).magnitude(),
            ),
            Binary::NimMul => {
                let bits = self.join(other).most.bit_length().next_power_of_two();
                Self::new(0, Int::power_of_two(bits) - 1)
            }
            _ if self.is_endless() => Self::natural(),
            _ => Self::new(
                0,
                root(&self.not_below(0).most, other.not_below(1).least.saturate()),
            ),
        }
    }

    fn added(&self, other: &Self) -> Self {
        let sum = |a: &Int, b: &Int| {
            if is_endless(a) {
                a.clone()
            } else if is_endless(b) {
                b.clone()
            } else {
                a + b
            }
        };
        Self::new(sum(&self.least, &other.least), sum(&self.most, &other.most))
    }

    /// The greatest number that is surely below some member.
    pub(crate) fn below(&self) -> Int {
        self.added(&Self::exactly(-1)).most
    }

    fn raised(&self, exponents: &Self) -> Self {
        let most = power(&self.magnitude().max(Int::ONE), &exponents.most);
        match exponents.only() {
            _ if self.least > 0 => Self::new(power(&self.least, &exponents.least), most),
            _ if self.is_natural() => Self::new(0, most),
            Some(exponent) if !exponent.is_odd() => Self::new(0, most),
            _ => Self::either_sign(most),
        }
    }

    /// All that bitwise operations can make of its members.
    pub(crate) fn of_same_bits(&self) -> Self {
        let end = Int::power_of_two(self.magnitude().bit_length());
        Self::new(if self.is_natural() { Int::ZERO } else { -&end }, end - 1)
    }
}

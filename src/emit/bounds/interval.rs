//! The least and the greatest that an integer can be, and what each operator makes of them.

use std::sync::LazyLock;

use crate::base::{Budget, Int};
use crate::ir::{Binary, Unary};

/// An end with this many bits stands for no end at all.
const ENDLESS_BITS: u64 = 8192;
static ENDLESS: LazyLock<Int> = LazyLock::new(|| Int::power_of_two(ENDLESS_BITS));

/// It is never empty.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::emit) struct Interval {
    pub least: Int,
    pub most: Int,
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
    number.root(degree, &Budget::endless()).unwrap_or_else(|_| number.clone())
}

/// `base ** exponent` for natural numbers, or no end.
fn power(base: &Int, exponent: &Int) -> Int {
    let is_endless = *base > 1 && (base.bit_length() - 1).saturating_mul(exponent.saturate()) >= ENDLESS_BITS;
    if is_endless { ENDLESS.clone() } else { base.pow(exponent).unwrap_or_else(|_| ENDLESS.clone()) }
}

impl Interval {
    pub(in crate::emit) fn new(least: impl Into<Int>, most: impl Into<Int>) -> Self {
        let least = -&upper_end(-&least.into());
        Self { most: upper_end(most.into()).max(least.clone()), least }
    }

    pub(in crate::emit) fn exactly(number: impl Into<Int>) -> Self {
        let number = number.into();
        Self::new(number.clone(), number)
    }

    pub(in crate::emit) fn natural() -> Self {
        Self::new(0, ENDLESS.clone())
    }

    pub(super) fn at_least(least: Int) -> Self {
        Self::new(least, ENDLESS.clone())
    }

    pub(super) fn at_most(most: Int) -> Self {
        Self::new(-&*ENDLESS, most)
    }

    fn spanning(numbers: [Int; 4]) -> Self {
        Self::new(numbers.iter().min().cloned().unwrap_or_default(), numbers.into_iter().max().unwrap_or_default())
    }

    fn either_sign(magnitude: Int) -> Self {
        Self::new(-&magnitude, magnitude)
    }

    pub(in crate::emit) fn magnitude(&self) -> Int {
        self.least.abs().max(self.most.abs())
    }

    pub(in crate::emit) fn is_endless(&self) -> bool {
        is_endless(&self.least) || is_endless(&self.most)
    }

    pub(in crate::emit) fn is_natural(&self) -> bool {
        !self.least.is_negative()
    }

    pub(in crate::emit) fn only(&self) -> Option<&Int> {
        (self.least == self.most && !self.is_endless()).then_some(&self.least)
    }

    pub(in crate::emit) fn join(&self, other: &Self) -> Self {
        Self::new((&self.least).min(&other.least).clone(), (&self.most).max(&other.most).clone())
    }

    pub(super) fn meet(&self, other: &Self) -> Option<Self> {
        let least = (&self.least).max(&other.least);
        let most = (&self.most).min(&other.most);
        (least <= most).then(|| Self::new(least.clone(), most.clone()))
    }

    /// The part from `floor` up, for an operand that is a fault below it.
    pub(super) fn from(&self, floor: i64) -> Self {
        Self::new(self.least.clone().max(floor.into()), self.most.clone())
    }

    /// The least operand for which the function is no fault, if there is such a limit.
    pub(super) fn floor_of(op: Unary) -> Option<i64> {
        match op {
            Unary::Popcount | Unary::Bitlen | Unary::Isqrt | Unary::PrimesUpTo => Some(0),
            Unary::TrailingZeros | Unary::FactorCount => Some(1),
            Unary::LeastPrime => Some(2),
            _ => None,
        }
    }

    pub(super) fn under(&self, op: Unary) -> Self {
        let own = Self::floor_of(op).map_or_else(|| self.clone(), |floor| self.from(floor));
        let bits = Int::from(own.most.bit_length());
        match op {
            Unary::Negate => Self::new(-&own.most, -&own.least),
            Unary::Abs if own.is_natural() => own,
            Unary::Abs => Self::new(0, own.magnitude()),
            Unary::Lowbit => Self::new(i64::from(own.least > 0), own.magnitude()),
            _ if own.is_endless() => Self::natural(),
            Unary::Isqrt => Self::new(root(&own.least, 2), root(&own.most, 2)),
            Unary::Bitlen => Self::new(own.least.bit_length(), bits),
            Unary::LeastPrime => Self::new(2, own.most),
            Unary::PrimesUpTo => Self::new(0, own.most),
            Unary::TrailingZeros => Self::new(0, bits - 1),
            _ => Self::new(0, bits),
        }
    }

    /// The result of an operator that takes two integers and gives one.
    pub(in crate::emit) fn with(&self, op: Binary, other: &Self) -> Self {
        if let Some((left, right)) = self.only().and_then(Int::to_i64).zip(other.only().and_then(Int::to_i64))
            && let Some(exact) = op.on_words(left, right)
        {
            return Self::exactly(exact);
        }
        let corners = |right: &Self, join: fn(&Int, &Int) -> Int| {
            let pairs = [
                (&self.least, &right.least),
                (&self.least, &right.most),
                (&self.most, &right.least),
                (&self.most, &right.most),
            ];
            Self::spanning(pairs.map(|(a, b)| join(a, b)))
        };
        let twos = || Self::exactly(2).with(Binary::Power, other);
        match op {
            Binary::Add => self.added(other),
            Binary::Subtract => self.added(&other.under(Unary::Negate)),
            Binary::Multiply => corners(other, |a, b| a * b),
            Binary::Divide if other.is_natural() => {
                let quotients = corners(&other.from(1), |a, b| a / b);
                let keep = |end: &Int, quotient: Int| if is_endless(end) { end.clone() } else { quotient };
                Self::new(keep(&self.least, quotients.least), keep(&self.most, quotients.most))
            }
            Binary::Divide => Self::either_sign(self.magnitude()),
            Binary::Remainder if self.is_natural() && self.most < other.least => self.clone(),
            Binary::Remainder if other.is_natural() && self.is_natural() => {
                Self::new(0, other.below().min(self.most.clone()))
            }
            Binary::Remainder if other.is_natural() => Self::new(0, other.below()),
            Binary::Remainder => Self::either_sign(other.magnitude()),
            Binary::Power => self.raised(&other.from(0)),
            Binary::ShiftLeft => self.with(Binary::Multiply, &twos()),
            Binary::ShiftRight => self.with(Binary::Divide, &twos()),
            Binary::BitAnd if self.is_natural() || other.is_natural() => {
                let limits = [self, other].into_iter().filter(|side| side.is_natural()).map(|side| side.most.clone());
                Self::new(0, limits.min().unwrap_or_default())
            }
            Binary::BitAnd | Binary::BitOr | Binary::Xor => self.join(other).of_same_bits(),
            Binary::Min => corners(other, |a, b| a.min(b).clone()),
            Binary::Max => corners(other, |a, b| a.max(b).clone()),
            Binary::Gcd => Self::new(i64::from(self.least > 0 || other.least > 0), self.join(other).magnitude()),
            Binary::NimMul => {
                let bits = self.join(other).most.bit_length().next_power_of_two();
                Self::new(0, Int::power_of_two(bits) - 1)
            }
            _ if self.is_endless() => Self::natural(),
            _ => Self::new(0, root(&self.from(0).most, other.from(1).least.saturate())),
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
    pub(super) fn below(&self) -> Int {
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
    pub(super) fn of_same_bits(&self) -> Self {
        let end = Int::power_of_two(self.magnitude().bit_length());
        Self::new(if self.is_natural() { Int::ZERO } else { -&end }, end - 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::Value;

    #[test]
    fn every_result_lies_in_its_interval() {
        use {Binary::*, Unary::*};
        let budget = &Budget::unlimited();
        let ends = [-9, -4, -1, 0, 1, 2, 3, 8, 17];
        let intervals =
            || ends.into_iter().flat_map(|a| ends.into_iter().filter(move |&b| a <= b).map(move |b| (a, b)));
        let holds = |interval: &Interval, result: crate::base::Result<Value>| {
            result.ok().is_none_or(|result| interval.meet(&Interval::exactly(result.int().unwrap().clone())).is_some())
        };
        for (a, b) in intervals() {
            let left = Interval::new(a, b);
            for op in [Negate, Abs, Lowbit, TrailingZeros, Popcount, Bitlen, Isqrt, FactorCount, LeastPrime, PrimesUpTo]
            {
                assert!((a..=b).all(|x: i64| holds(&left.under(op), op.apply(&x.into(), budget))), "{op:?} {left:?}");
            }
            let arithmetic = [Add, Subtract, Multiply, Divide, Remainder, Power, ShiftLeft, ShiftRight];
            for op in arithmetic.into_iter().chain([BitAnd, BitOr, Xor, Min, Max, Gcd, NimMul, Iroot]) {
                for (c, d) in intervals() {
                    let result = left.with(op, &Interval::new(c, d));
                    let mut pairs = (a..=b).flat_map(|x| (c..=d).map(move |y: i64| (x, y)));
                    assert!(
                        pairs.all(|(x, y)| holds(&result, op.apply(&x.into(), &y.into(), budget))),
                        "{left:?} {op:?} {c} {d}"
                    );
                }
            }
        }
    }
}

//! Intervals within a machine word, for loops that bound one expression over millions of boxes.
//!
//! A truth is the interval of 0 and 1. An operation gives `None` if it has no rule here, might fault, or might not
//! fit a word, so an interval also promises that the expression has a value.

use super::Interval;
use crate::ir::{Binary, Node, Op, Unary, Value};

/// The ends are twice as wide as a word, so that a product of two never overflows.
pub(crate) type WordInterval = Interval<i128>;

impl WordInterval {
    /// Every end lies nearer to 0 than this, or is a constant of the expression.
    pub(crate) const LIMIT: i128 = 1 << 63;
    pub(crate) const FALSE: Self = Self::point(0);
    pub(crate) const TRUE: Self = Self::point(1);

    pub(crate) const fn point(value: i128) -> Self {
        Self {
            least: value,
            most: value,
        }
    }

    /// By how much the greatest member exceeds the least.
    pub(crate) fn width(self) -> i128 {
        self.most - self.least
    }

    fn truth(surely: bool, surely_not: bool) -> Self {
        Self {
            least: surely.into(),
            most: (!surely_not).into(),
        }
    }

    /// The interval of a node whose variables lie in `slots`.
    pub(crate) fn of(node: &Node, slots: &[Self]) -> Option<Self> {
        let arg = |place: usize| Self::of(&node.args[place], slots);
        match &node.op {
            Op::Slot(slot) => slots.get(*slot).copied(),
            Op::Const(Value::Bool(holds)) => Some(Self::point((*holds).into())),
            Op::Const(value) => value.word().map(|word| Self::point(word.into())),
            Op::Binary(op) => node.args[1..]
                .iter()
                .try_fold(arg(0)?, |left, right| match op {
                    Binary::And if left.most == 0 => Some(left),
                    Binary::Or if left.least == 1 => Some(left),
                    _ => left.checked(*op, Self::of(right, slots)?),
                }),
            Op::Unary(Unary::Not) => Self::TRUE.checked(Binary::Subtract, arg(0)?),
            Op::Unary(Unary::Negate) => Self::point(0).checked(Binary::Subtract, arg(0)?),
            Op::Unary(Unary::Abs) => {
                let Self { least, most } = arg(0)?;
                Some(Self {
                    least: least.max(-most).max(0),
                    most: most.max(-least),
                })
            }
            Op::Unary(Unary::Isqrt) => {
                let Self { least, most } = arg(0)?;
                Some(Self {
                    least: least.checked_isqrt()?,
                    most: most.isqrt(),
                })
            }
            Op::If => match arg(0)? {
                Self { least: 0, most: 1 } => Some(arg(1)?.join(&arg(2)?)),
                condition => arg(if condition.least == 1 { 1 } else { 2 }),
            },
            _ => None,
        }
    }

    fn checked(self, op: Binary, other: Self) -> Option<Self> {
        let Self { least, most } = self;
        let is_apart = most < other.least || other.most < least;
        let are_one_point = least == most && self == other;
        let result = match op {
            Binary::Add => Self {
                least: least + other.least,
                most: most + other.most,
            },
            Binary::Subtract => Self {
                least: least - other.most,
                most: most - other.least,
            },
            Binary::Multiply if least >= 0 && other.least >= 0 => Self {
                least: least * other.least,
                most: most * other.most,
            },
            Binary::Multiply => self.corners(&other, |a, b| a * b),
            Binary::Divide if other.least > 0 => self.corners(&other, |a, b| a.div_euclid(*b)),
            Binary::Remainder if other.least > 0 => match self.checked(Binary::Divide, other)? {
                quotient if quotient.width() == 0 => {
                    self.checked(Binary::Subtract, other.checked(Binary::Multiply, quotient)?)?
                }
                _ => Self {
                    least: 0,
                    most: other.most - 1,
                },
            },
            Binary::Min | Binary::And => Self {
                least: least.min(other.least),
                most: most.min(other.most),
            },
            Binary::Max | Binary::Or => Self {
                least: least.max(other.least),
                most: most.max(other.most),
            },
            Binary::Less => Self::truth(most < other.least, least >= other.most),
            Binary::AtMost => Self::truth(most <= other.least, least > other.most),
            Binary::Greater => other.checked(Binary::Less, self)?,
            Binary::AtLeast => other.checked(Binary::AtMost, self)?,
            Binary::Equal => Self::truth(are_one_point, is_apart),
            Binary::NotEqual => Self::truth(is_apart, are_one_point),
            _ => return None,
        };
        (-Self::LIMIT < result.least && result.most < Self::LIMIT).then_some(result)
    }
}

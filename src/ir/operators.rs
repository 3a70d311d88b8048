//! What each operator means. The interpreter, the compiler's helpers and the law finder all take it from here.
//!
//! An operator has a quick form on machine words, which gives `None` wherever it is unsure, and an exact form.

use std::cmp::Ordering;
use std::sync::Arc;

use super::Value;
use super::value::Range;
use crate::base::{Budget, Error, Int, Result, primes, text};
use crate::nimber::{Field, nim_mul};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unary {
    Not,
    Negate,
    Abs,
    Lowbit,
    TrailingZeros,
    Popcount,
    Bitlen,
    Isqrt,
    IsPrime,
    /// The number of prime factors, with repeats. Like the next two it has no name in the language, and a law that
    /// needs it is printed with a definition.
    FactorCount,
    LeastPrime,
    PrimesUpTo,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    BitAnd,
    BitOr,
    Xor,
    ShiftLeft,
    ShiftRight,
    Min,
    Max,
    Gcd,
    NimMul,
    Iroot,
    Through,
    Until,
    Index,
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    NotIn,
    And,
    Or,
}

/// The error of a law that is asked about a position where it says nothing.
pub(crate) fn undefined() -> Error {
    Error::input("the law has no value here")
}

/// The argument of `function`, which must be an integer of at least `least`.
pub(super) fn at_least<'a>(function: &str, argument: &'a Value, least: i64) -> Result<&'a Int> {
    match argument.int()? {
        int if *int >= least => Ok(int),
        int => Err(Error::input(format!(
            "`{function}` needs a number of at least {least} here, not {int}"
        ))),
    }
}

impl Unary {
    /// The operator or function as it is written. Checkpoints store a digest of these names, so they never change.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Not => "not",
            Self::Negate => "-",
            Self::Abs => "abs",
            Self::Lowbit => "lowbit",
            Self::TrailingZeros => "trailing_zeros",
            Self::Popcount => "popcount",
            Self::Bitlen => "bitlen",
            Self::Isqrt => "isqrt",
            Self::IsPrime => "is_prime",
            Self::FactorCount => "factor_count",
            Self::LeastPrime => "least_prime",
            Self::PrimesUpTo => "primes_up_to",
        }
    }

    /// The result where it is a number that takes constant time.
    #[inline(always)]
    pub(crate) fn on_word(self, n: i64) -> Option<i64> {
        match self {
            Self::Negate => n.checked_neg(),
            Self::Abs => n.checked_abs(),
            Self::Lowbit => Some(n & n.checked_neg()?),
            _ if n < 0 => None,
            Self::TrailingZeros if n > 0 => Some(n.trailing_zeros().into()),
            Self::Popcount => Some(n.count_ones().into()),
            Self::Bitlen => Some((i64::BITS - n.leading_zeros()).into()),
            // A double's square root, rounded down, is exact for any number of 52 bits.
            Self::Isqrt if n < 1 << 52 => Some((n as f64).sqrt() as i64),
            Self::Isqrt => Some(n.isqrt()),
            _ => None,
        }
    }

    pub(crate) fn apply(self, operand: &Value, budget: &Budget) -> Result<Value> {
        budget.spend(1 + operand.weight())?;
        let natural = |least| at_least(self.name(), operand, least);
        Ok(match self {
            Self::Not => Value::Bool(!operand.bool()?),
            Self::Negate => (-operand.int()?).into(),
            Self::Abs => operand.int()?.abs().into(),
            Self::Lowbit => operand.int()?.lowbit().into(),
            Self::TrailingZeros => natural(1)?.trailing_zeros().unwrap_or(0).into(),
            Self::Popcount => natural(0)?.popcount().into(),
            Self::Bitlen => natural(0)?.bit_length().into(),
            Self::Isqrt => natural(0)?.root(2, budget)?.into(),
            Self::IsPrime => Value::Bool(primes::is_prime(operand.int()?, budget)?),
            Self::FactorCount => primes::prime_factors(natural(1)?, budget)?.len().into(),
            Self::LeastPrime => primes::least_prime(natural(2)?, budget)?.into(),
            Self::PrimesUpTo => primes::count_up_to(natural(0)?.saturate())?.into(),
        })
    }
}

impl Binary {
    /// The operator or function as it is written. Checkpoints store a digest of these names, so they never change.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::Power => "**",
            Self::BitAnd => "&",
            Self::BitOr => "|",
            Self::Xor => "xor",
            Self::ShiftLeft => "<<",
            Self::ShiftRight => ">>",
            Self::Min => "min",
            Self::Max => "max",
            Self::Gcd => "gcd",
            Self::NimMul => "nim_mul",
            Self::Iroot => "iroot",
            Self::Through => "..=",
            Self::Until => "..<",
            Self::Index => "[]",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
            Self::In => "in",
            Self::NotIn => "not in",
            Self::And => "and",
            Self::Or => "or",
        }
    }

    /// Whether it compares two values by their order.
    #[inline]
    pub(crate) fn is_order(self) -> bool {
        matches!(
            self,
            Self::Equal
                | Self::NotEqual
                | Self::Less
                | Self::AtMost
                | Self::Greater
                | Self::AtLeast
        )
    }

    pub(crate) fn is_membership(self) -> bool {
        matches!(self, Self::In | Self::NotIn)
    }

    pub(crate) fn gives_truth(self) -> bool {
        self.is_order() || self.is_membership() || matches!(self, Self::And | Self::Or)
    }

    /// The comparison that holds exactly when this one does not.
    pub(crate) fn opposite(self) -> Option<Self> {
        use Binary::*;
        [
            (Equal, NotEqual),
            (Less, AtLeast),
            (AtMost, Greater),
            (In, NotIn),
        ]
        .into_iter()
        .flat_map(|(a, b)| [(a, b), (b, a)])
        .find_map(|(op, opposite)| (op == self).then_some(opposite))
    }

    /// Whether a comparison by order holds between values in this order.
    #[inline(always)]
    pub(crate) fn accepts(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            _ => order.is_ge(),
        }
    }

    /// The result where it is a number, or for a comparison by order 1 and 0.
    #[inline(always)]
    pub(crate) fn on_words(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Divide if b > 0 => Some(a.div_euclid(b)),
            Self::Remainder if b > 0 => Some(a.rem_euclid(b)),
            Self::Power => a.checked_pow(b.try_into().ok()?),
            Self::BitAnd => Some(a & b),
            Self::BitOr => Some(a | b),
            Self::Xor => Some(a ^ b),
            Self::ShiftLeft if (0..63).contains(&b) => a.checked_mul(1 << b),
            Self::ShiftRight if b >= 0 => Some(a >> b.min(63)),
            Self::Min => Some(a.min(b)),
            Self::Max => Some(a.max(b)),
            Self::Gcd => num_integer::gcd(a.unsigned_abs(), b.unsigned_abs())
                .try_into()
                .ok(),
            Self::NimMul if a >= 0 && b >= 0 => {
                Field::get().multiply(a as u64, b as u64).try_into().ok()
            }
            Self::Iroot if a >= 0 && b >= 1 => {
                Some(num_integer::Roots::nth_root(&a, b.min(64) as u32))
            }
            _ if self.is_order() => Some(self.accepts(a.cmp(&b)).into()),
            _ => None,
        }
    }

    /// The result on anything but positions. `And` and `Or` get both sides here; whoever walks a tree stops early.
    pub(crate) fn apply(self, left: &Value, right: &Value, budget: &Budget) -> Result<Value> {
        match self {
            Self::Add => add(left, right, budget),
            Self::Index => index(left, right, budget),
            Self::In | Self::NotIn => Ok(Value::Bool(
                contains(right, left, budget)? == (self == Self::In),
            )),
            Self::And => Ok(Value::Bool(left.bool()? & right.bool()?)),
            Self::Or => Ok(Value::Bool(left.bool()? | right.bool()?)),
            Self::Min | Self::Max => {
                budget.spend(left.weight().min(right.weight()))?;
                Ok(if right.compare(left)?.is_lt() == (self == Self::Min) {
                    right
                } else {
                    left
                }
                .clone())
            }
            _ if self.is_order() => {
                budget.spend(left.weight().min(right.weight()))?;
                Ok(Value::Bool(self.accepts(left.compare(right)?)))
            }
            _ => self.on_integers(left, right, budget),
        }
    }

    fn on_integers(self, left: &Value, right: &Value, budget: &Budget) -> Result<Value> {
        let (a, b) = (left.int()?, right.int()?);
        let natural = |operand, least| at_least(self.name(), operand, least);
        budget.spend(1 + a.product_cost(b))?;
        let result = match self {
            Self::Divide | Self::Remainder if b.is_zero() => {
                return Err(Error::input("division by zero"));
            }
            Self::Power if b.is_negative() => {
                return Err(Error::input(format!("the exponent is negative ({b})")));
            }
            Self::ShiftLeft | Self::ShiftRight if b.is_negative() => {
                return Err(Error::input(format!("the shift is negative ({b})")));
            }
            Self::Through => return Ok(Value::range(a.clone(), &(b + 1))),
            Self::Until => return Ok(Value::range(a.clone(), b)),
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Remainder => a % b,
            Self::Power => a.pow(b)?,
            Self::BitAnd => a & b,
            Self::BitOr => a | b,
            Self::Xor => a ^ b,
            Self::ShiftLeft => a.shift_left(b.saturate())?,
            Self::ShiftRight => a.shift_right(b.saturate()),
            Self::Gcd => a.gcd(b, budget)?,
            Self::NimMul => nim_mul(natural(left, 0)?, natural(right, 0)?, budget)?,
            Self::Iroot => natural(left, 0)?.root(natural(right, 1)?.saturate(), budget)?,
            _ => unreachable!("`apply` has the operators that take more than integers"),
        };
        budget.spend(result.weight())?;
        Ok(result.bounded()?.into())
    }
}

fn add(left: &Value, right: &Value, budget: &Budget) -> Result<Value> {
    match (left, right) {
        (Value::Text(left), Value::Text(right)) => {
            budget.reserve((left.len() + right.len()) as u64, 1)?;
            Ok(Value::text([&left[..], right].concat()))
        }
        (Value::List(_) | Value::Range(_), Value::List(_) | Value::Range(_)) => {
            budget.reserve(
                (left.length()? + right.length()?).saturate(),
                size_of::<Value>(),
            )?;
            Value::list(left.iter()?.chain(right.iter()?).collect())
        }
        (Value::List(_) | Value::Range(_), _) => Err(right
            .mismatch("a list to join")
            .help("to append, write `xs + [x]`")),
        (Value::Text(_), _) => Err(right.mismatch("a string")),
        _ => {
            budget.spend(left.weight() + right.weight())?;
            Ok((left.int()? + right.int()?).bounded()?.into())
        }
    }
}

/// The place of item `index` in a sequence.
pub(super) fn checked_index<'a>(sequence: &Value, index: &'a Value) -> Result<&'a Int> {
    let length = sequence.length()?;
    let index = index.int()?;
    if index.is_negative() || *index >= length {
        let error = Error::input(format!(
            "index {index} is outside a list of {}",
            text::counted(length, "item")
        ));
        return Err(if index.is_negative() {
            error.help("the last item is `xs[len(xs) - 1]`")
        } else {
            error
        });
    }
    Ok(index)
}

fn index(sequence: &Value, index: &Value, budget: &Budget) -> Result<Value> {
    if let Value::Range(bounds) = index {
        return slice(sequence, bounds, budget);
    }
    let index = checked_index(sequence, index)?;
    match sequence {
        Value::List(list) => Ok(list.items[index.saturate() as usize].clone()),
        Value::Range(range) => Ok(range.at(index).into()),
        _ => slice(
            sequence,
            &Range {
                first: index.clone(),
                length: Int::ONE,
                step: 1,
            },
            budget,
        ),
    }
}

fn slice(sequence: &Value, bounds: &Range, budget: &Budget) -> Result<Value> {
    if bounds.first.is_negative() || bounds.step != 1 {
        return Err(Error::input(format!(
            "a slice runs upward from index 0 or later, not from {}",
            bounds.first
        )));
    }
    let whole = sequence.length()?;
    let start = bounds.first.clone().min(whole.clone());
    let length = bounds.length.clone().min(&whole - &start);
    let skip = start.saturate() as usize;
    let take = length.saturate() as usize;
    match sequence {
        Value::Range(range) => Ok(Value::Range(Arc::new(Range {
            first: range.at(&start),
            length,
            step: range.step,
        }))),
        Value::List(list) => {
            budget.reserve(take as u64, size_of::<Value>())?;
            Value::list(list.items[skip..skip + take].to_vec())
        }
        Value::Text(text) if whole == Int::from(text.len()) => {
            budget.spend(take as u64 / 8)?;
            Ok(Value::text(&text[skip..skip + take]))
        }
        _ => {
            budget.spend(sequence.weight() / 8)?;
            Ok(Value::text(
                sequence
                    .str()?
                    .chars()
                    .skip(skip)
                    .take(take)
                    .collect::<String>(),
            ))
        }
    }
}

fn contains(sequence: &Value, sought: &Value, budget: &Budget) -> Result<bool> {
    budget.spend(sequence.weight() / 4)?;
    match sequence {
        Value::Range(range) => Ok(range.contains(sought.int()?)),
        Value::Text(text) => Ok(text.contains(sought.str()?)),
        _ => Ok(sequence.place_of(sought)?.is_some()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const EDGES: [i64; 16] = [
        i64::MIN,
        -(1 << 32),
        -7,
        -1,
        0,
        1,
        2,
        3,
        12,
        62,
        63,
        64,
        1 << 32,
        (1 << 52) - 1,
        (1 << 62) - 1,
        i64::MAX,
    ];

    #[test]
    fn the_form_on_words_agrees_with_the_exact_form() {
        use Binary::*;
        let budget = &Budget::unlimited();
        let arithmetic = [
            Add, Subtract, Multiply, Divide, Remainder, Power, BitAnd, BitOr, Xor, ShiftLeft,
            ShiftRight,
        ];
        let others = [
            Min, Max, Gcd, NimMul, Iroot, Equal, NotEqual, Less, AtMost, Greater, AtLeast,
        ];
        for op in arithmetic.into_iter().chain(others) {
            let pairs = EDGES.into_iter().flat_map(|a| EDGES.map(|b| (a, b)));
            let results: Vec<_> = pairs
                .filter_map(|(a, b)| Some((a, b, op.on_words(a, b)?)))
                .collect();
            assert!(results.len() > 50, "{op:?}");
            for (a, b, word) in results {
                let expected = if op.is_order() {
                    Value::Bool(word == 1)
                } else {
                    word.into()
                };
                assert_eq!(
                    op.apply(&a.into(), &b.into(), budget).unwrap(),
                    expected,
                    "{a} {op:?} {b}"
                );
            }
        }
        use Unary::*;
        for op in [Negate, Abs, Lowbit, TrailingZeros, Popcount, Bitlen, Isqrt] {
            for (n, word) in EDGES.into_iter().filter_map(|n| Some((n, op.on_word(n)?))) {
                assert_eq!(
                    op.apply(&n.into(), budget).unwrap(),
                    word.into(),
                    "{op:?} {n}"
                );
            }
        }
    }
}

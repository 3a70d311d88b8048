//! The operations that found laws are made of. They mean what they mean in the rule language; truth is 1.

use std::sync::OnceLock;

use crate::base::{Budget, Error, Int, Result, primes};
use crate::nimber::nim_mul;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unary {
    Not,
    Abs,
    Lowbit,
    TrailingZeros,
    Popcount,
    Bitlen,
    Isqrt,
    PowerOfTwo,
    /// The number of prime factors, with repeats.
    FactorCount,
    LeastPrime,
    PrimesUpTo,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    BitAnd,
    BitOr,
    Xor,
    Min,
    Max,
    Gcd,
    NimMul,
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    And,
    Or,
}

pub(super) fn undefined() -> Error {
    Error::input("the law has no value here")
}

impl Unary {
    #[inline]
    pub(super) fn apply(self, n: &Int, budget: &Budget) -> Result<Int> {
        Ok(match self {
            Self::Not => Int::Small(n.is_zero().into()),
            Self::Abs => n.abs(),
            Self::Lowbit => n.lowbit(),
            _ if n.is_negative() => return Err(undefined()),
            Self::TrailingZeros => n.trailing_zeros().ok_or_else(undefined)?.into(),
            Self::Popcount => n.popcount().into(),
            Self::Bitlen => n.bit_length().into(),
            Self::Isqrt => n.root(2),
            Self::PowerOfTwo => Int::ONE.shift_left(n.saturate())?,
            Self::PrimesUpTo => primes_up_to(n.saturate())?.into(),
            _ if n.is_zero() => return Err(undefined()),
            Self::FactorCount => primes::prime_factors(n, budget)?.len().into(),
            Self::LeastPrime => primes::prime_factors(n, budget)?.into_iter().next().ok_or_else(undefined)?,
        })
    }
}

impl Binary {
    #[inline]
    pub(super) fn apply(self, a: &Int, b: &Int, budget: &Budget) -> Result<Int> {
        let truth = |holds: bool| Int::Small(holds.into());
        if matches!(a, Int::Big(_)) {
            budget.spend(a.bit_length() / 64)?;
        }
        Ok(match self {
            Self::Divide | Self::Remainder if b.is_zero() => return Err(undefined()),
            Self::NimMul if a.is_negative() || b.is_negative() => return Err(undefined()),
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => (a * b).bounded()?,
            Self::Divide => a / b,
            Self::Remainder => a % b,
            Self::BitAnd | Self::And => a & b,
            Self::BitOr | Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Min => a.min(b).clone(),
            Self::Max => a.max(b).clone(),
            Self::Gcd => a.gcd(b, budget)?,
            Self::NimMul => nim_mul(a, b),
            Self::Equal => truth(a == b),
            Self::NotEqual => truth(a != b),
            Self::Less => truth(a < b),
            Self::AtMost => truth(a <= b),
            Self::Greater => truth(a > b),
            Self::AtLeast => truth(a >= b),
        })
    }

    /// The comparison that holds exactly when this one does not.
    pub(super) fn opposite(self) -> Option<Self> {
        let pairs = [(Self::Equal, Self::NotEqual), (Self::Less, Self::AtLeast), (Self::AtMost, Self::Greater)];
        pairs.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]).find(|pair| pair.0 == self).map(|pair| pair.1)
    }
}

/// How many primes are at most `n`, from a sieve that is built on first need.
fn primes_up_to(n: u64) -> Result<usize> {
    const LIMITS: [usize; 2] = [1 << 16, 1 << 24];
    static PRIMES: [OnceLock<Vec<u32>>; 2] = [OnceLock::new(), OnceLock::new()];
    let size = LIMITS.iter().position(|&limit| n < limit as u64);
    let size = size.ok_or_else(|| Error::limit(format!("the law needs the number of primes up to {n}")))?;
    let primes = PRIMES[size].get_or_init(|| {
        let (mut composite, mut primes) = (vec![false; LIMITS[size]], Vec::new());
        for candidate in 2..LIMITS[size] {
            if !composite[candidate] {
                primes.push(candidate as u32);
                (2 * candidate..LIMITS[size]).step_by(candidate).for_each(|multiple| composite[multiple] = true);
            }
        }
        primes
    });
    Ok(primes.partition_point(|&prime| u64::from(prime) <= n))
}

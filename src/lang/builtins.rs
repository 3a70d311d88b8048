//! The built-in functions.

use std::cmp::Ordering;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::tree::Kind;
use super::value::Range;
use super::{Value, operators, streams};
use crate::base::{Budget, Error, Int, Result, primes};
use crate::nimber::{Mex, Nimber, nim_mul};

macro_rules! builtins {
    ($($variant:ident $name:literal $params:literal $kind:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Builtin { $($variant),* }

        const TABLE: &[(Builtin, &str, &str, Kind)] = &[$((Builtin::$variant, $name, $params, Kind::$kind)),*];
    };
}

builtins! {
    Abs "abs" "n" Int,
    Min "min" "a, b, ..." Unknown,
    Max "max" "a, b, ..." Unknown,
    Gcd "gcd" "a, b, ..." Int,
    Isqrt "isqrt" "n" Int,
    Iroot "iroot" "n, k" Int,
    Lowbit "lowbit" "n" Int,
    Popcount "popcount" "n" Int,
    Bitlen "bitlen" "n" Int,
    TrailingZeros "trailing_zeros" "n" Int,
    Digits "digits" "n, base" List,
    Divisors "divisors" "n" List,
    IsPrime "is_prime" "n" Bool,
    PrimeFactors "prime_factors" "n" List,
    NimMul "nim_mul" "a, b" Int,
    Mex "mex" "xs" Int,
    Len "len" "xs" Int,
    Sum "sum" "xs" Unknown,
    Any "any" "xs" Bool,
    All "all" "xs" Bool,
    Sorted "sorted" "xs" List,
    Unique "unique" "xs" List,
    Reversed "reversed" "xs" Unknown,
    Replace "replace" "xs, i, v" Unknown,
    Subsets "subsets" "xs" List,
    Partitions "partitions" "n" List,
    Blocks "blocks" "i, j" List,
}

impl Builtin {
    pub(super) fn named(name: &str) -> Option<Self> {
        TABLE.iter().find(|entry| entry.1 == name).map(|entry| entry.0)
    }

    pub(crate) fn names() -> impl Iterator<Item = &'static str> {
        TABLE.iter().map(|entry| entry.1)
    }

    pub(crate) fn name(self) -> &'static str {
        TABLE[self as usize].1
    }

    pub(super) fn kind(self) -> Kind {
        TABLE[self as usize].3
    }

    /// The fewest and most arguments, and their names.
    pub(super) fn signature(self) -> (usize, usize, &'static str) {
        let params = TABLE[self as usize].2;
        let count = params.split(',').count();
        if params.ends_with("...") { (1, usize::MAX, params) } else { (count, count, params) }
    }

    pub(super) fn is_stream(self) -> bool {
        matches!(self, Self::Subsets | Self::Partitions | Self::Blocks)
    }

    pub(crate) fn call(self, args: &[Value], budget: &Budget) -> Result<Value> {
        let first = &args[0];
        if self != Self::Len {
            budget.spend(1 + first.weight())?;
        }
        let at_least = |index: usize, least: i64| match args[index].int()? {
            int if *int >= least => Ok(int),
            int => Err(Error::input(format!("`{}` needs a number of at least {least} here, not {int}", self.name()))),
        };
        Ok(match self {
            Self::Abs => first.int()?.abs().into(),
            Self::Isqrt => at_least(0, 0)?.root(2).into(),
            Self::Iroot => at_least(0, 0)?.root(at_least(1, 1)?.saturate()).into(),
            Self::Lowbit => first.int()?.lowbit().into(),
            Self::Popcount => at_least(0, 0)?.popcount().into(),
            Self::Bitlen => at_least(0, 0)?.bit_length().into(),
            Self::TrailingZeros => at_least(0, 1)?.trailing_zeros().unwrap_or(0).into(),
            Self::Digits => digits(at_least(0, 0)?, at_least(1, 2)?, budget)?,
            Self::Divisors => Value::integers(primes::divisors(at_least(0, 1)?, budget)?)?,
            Self::IsPrime => Value::Bool(primes::is_prime(first.int()?, budget)?),
            Self::PrimeFactors => Value::integers(primes::prime_factors(at_least(0, 1)?, budget)?)?,
            Self::NimMul => {
                budget.spend((first.weight() + args[1].weight()).pow(2))?;
                nim_mul(at_least(0, 0)?, at_least(1, 0)?).into()
            }
            Self::Len => first.length()?.into(),
            Self::Min | Self::Max | Self::Gcd if args.len() > 1 => self.reduce(args.iter().cloned(), budget)?,
            Self::Subsets | Self::Partitions | Self::Blocks => {
                let mut items = Vec::new();
                streams::stream(self, args, budget, &mut |item| budget.grow(&mut items, 1).map(|()| items.push(item)))?;
                Value::list(items)?
            }
            Self::Replace => {
                let index = operators::checked_index(first, &args[1])?;
                let mut items = first.items(budget)?;
                items[index.saturate() as usize] = args[2].clone();
                rebuilt(first, items)?
            }
            _ => match first {
                Value::Range(range) if range.length > 2 && !matches!(self, Self::Any | Self::All) => {
                    self.of_range(range)
                }
                _ => self.of_list(first, budget)?,
            },
        })
    }

    /// A function of one range, in constant time.
    fn of_range(self, range: &Range) -> Value {
        let (least, most) = (range.first.clone().min(range.last()), range.first.clone().max(range.last()));
        match self {
            Self::Min => least.into(),
            Self::Max => most.into(),
            Self::Gcd => 1.into(),
            Self::Mex => if range.contains(&Int::ZERO) { most + 1 } else { Int::ZERO }.into(),
            Self::Sum => ((least + most) * &range.length / 2).into(),
            Self::Sorted => Value::range(least, &(most + 1)),
            Self::Reversed => Value::Range(Arc::new(Range { first: range.last(), step: -range.step, ..range.clone() })),
            _ => Value::Range(Arc::new(range.clone())),
        }
    }

    fn of_list(self, list: &Value, budget: &Budget) -> Result<Value> {
        let mut items = list.iter()?;
        match self {
            Self::Mex => {
                let mut mex = Mex::default();
                for item in items {
                    mex.insert(&Nimber(item.int()?.clone()));
                }
                Ok(mex.least().into())
            }
            Self::Sum => items.try_fold(0.into(), |sum, item| operators::add(&sum, &item, budget)),
            Self::Any => items.try_fold(false, |any, item| Ok(item.bool()? || any)).map(Value::Bool),
            Self::All => items.try_fold(true, |all, item| Ok(item.bool()? && all)).map(Value::Bool),
            Self::Sorted => Value::list(sorted(list.items(budget)?)?),
            Self::Unique => {
                budget.reserve(list.weight(), 3 * size_of::<Value>())?;
                let mut seen = FxHashSet::default();
                Value::list(items.filter(|item| seen.insert(item.clone())).collect())
            }
            Self::Reversed => rebuilt(list, list.items(budget)?.into_iter().rev().collect()),
            _ => self.reduce(items, budget),
        }
    }

    /// `min`, `max` or `gcd`.
    fn reduce(self, mut items: impl Iterator<Item = Value>, budget: &Budget) -> Result<Value> {
        let first =
            items.next().ok_or_else(|| Error::input(format!("`{}` of an empty list has no value", self.name())))?;
        let first = if self == Self::Gcd { first.int()?.abs().into() } else { first };
        items.try_fold(first, |best, item| match self {
            Self::Gcd => Ok(best.int()?.gcd(item.int()?, budget)?.into()),
            _ => Ok(if item.compare(&best)?.is_lt() == (self == Self::Min) { item } else { best }),
        })
    }
}

/// The items as a string if `original` is one, and else as a list.
fn rebuilt(original: &Value, items: Vec<Value>) -> Result<Value> {
    match original {
        Value::Text(_) => Ok(Value::text(items.iter().map(Value::str).collect::<Result<String>>()?)),
        _ => Value::list(items),
    }
}

fn sorted(mut items: Vec<Value>) -> Result<Vec<Value>> {
    // Values of different kinds have no order. Ranking them by storage keeps the sort total, and the fault is reported.
    let mut fault = None;
    items.sort_unstable_by(|left, right| total_order(left, right, &mut fault));
    fault.map_or(Ok(items), Err)
}

fn total_order(left: &Value, right: &Value, fault: &mut Option<Error>) -> Ordering {
    match (left, right) {
        (Value::List(_), Value::List(_) | Value::Range(_)) | (Value::Range(_), Value::List(_)) => {
            let first_difference = left
                .iter()
                .into_iter()
                .flatten()
                .zip(right.iter().into_iter().flatten())
                .map(|(a, b)| total_order(&a, &b, fault))
                .find(|order| order.is_ne());
            first_difference.unwrap_or_else(|| left.length().ok().cmp(&right.length().ok()))
        }
        _ => left.compare(right).unwrap_or_else(|error| {
            *fault = Some(error);
            left.cmp(right)
        }),
    }
}

fn digits(number: &Int, base: &Int, budget: &Budget) -> Result<Value> {
    let (mut rest, mut digits) = (number.clone(), Vec::new());
    while !rest.is_zero() {
        budget.spend(rest.bit_length() / 64)?;
        digits.push((&rest % base).into());
        rest = rest / base;
    }
    Value::list(digits)
}

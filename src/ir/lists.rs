//! What the functions that take or give lists mean.

use std::cmp::Ordering;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::operators::{at_least, checked_index};
use super::value::Range;
use super::{Binary, Value, graphs, placement, streams};
use crate::base::{Budget, Error, Int, Result, Walk, Walked, primes, text};
use crate::nimber::{Mex, Nimber};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ListFunction {
    Digits,
    Divisors,
    PrimeFactors,
    Mex,
    Len,
    Sorted,
    Unique,
    Reversed,
    Replace,
    Subsets,
    Partitions,
    Blocks,
    Lists,
    Words,
    Combinations,
    NimSum,
    Count,
    IndexOf,
    Without,
    Differences,
    Zeckendorf,
    Neighbours,
    Components,
    Concat,
    Children,
    Distances,
    /// The sum of each start of a list, from the empty one. Like those below, it has no name in the language, and only
    /// rewritten problems call it.
    RunningSums,
    RunningXors,
    /// The place of the second argument in an ascending list, or the length if it is not there.
    PlaceInSorted,
    /// For each number below the second argument, its places in the first.
    PlacesByKey,
    /// The [`Fate`](super::Fate) of a token on each vertex of a graph.
    Outcomes,
    /// The Walsh transform of how often each number occurs in a list. The second argument is its length.
    Spectrum,
    PlacementValue,
}

impl ListFunction {
    /// Checkpoints store a digest of these names, so they never change.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Digits => "digits",
            Self::Divisors => "divisors",
            Self::PrimeFactors => "prime_factors",
            Self::Mex => "mex",
            Self::Len => "len",
            Self::Sorted => "sorted",
            Self::Unique => "unique",
            Self::Reversed => "reversed",
            Self::Replace => "replace",
            Self::Subsets => "subsets",
            Self::Partitions => "partitions",
            Self::Blocks => "blocks",
            Self::Lists => "lists",
            Self::Words => "words",
            Self::Combinations => "combinations",
            Self::NimSum => "nim_sum",
            Self::Count => "count",
            Self::IndexOf => "index",
            Self::Without => "without",
            Self::Differences => "differences",
            Self::Zeckendorf => "zeckendorf",
            Self::Neighbours => "neighbours",
            Self::Components => "components",
            Self::Concat => "concat",
            Self::Children => "children",
            Self::Distances => "distances",
            Self::RunningSums => "running_sums",
            Self::RunningXors => "running_xors",
            Self::PlaceInSorted => "place_in_sorted",
            Self::PlacesByKey => "places_by_key",
            Self::Outcomes => "outcomes",
            Self::Spectrum => "spectrum",
            Self::PlacementValue => "placement_value",
        }
    }

    /// Whether a loop takes its items one at a time.
    pub(crate) fn is_stream(self) -> bool {
        matches!(
            self,
            Self::Subsets
                | Self::Partitions
                | Self::Blocks
                | Self::Lists
                | Self::Words
                | Self::Combinations
        )
    }

    /// Shows each item of a function that [is a stream](Self::is_stream).
    pub(crate) fn stream(
        self,
        args: &[Value],
        budget: &Budget,
        visit: &mut dyn FnMut(Value) -> Walk,
    ) -> Walk {
        let show = &mut |items: Vec<Value>| {
            budget.spend(4 + items.len() as u64)?;
            visit(if self == Self::Words {
                args[1].with_items(items)
            } else {
                Value::list(items)
            }?)
        };
        match self {
            Self::Subsets => streams::subsets(&args[0].items(budget)?, show),
            Self::Partitions => streams::partitions(&args[0], budget, show),
            Self::Lists | Self::Words => {
                if self == Self::Words {
                    args[1].str()?;
                }
                let lengths = match &args[0] {
                    length @ Value::Int(_) => Value::list(vec![length.clone()])?,
                    _ => Self::Sorted.apply(&args[..1], budget)?,
                };
                streams::lists(&lengths, &args[1], budget, show)
            }
            Self::Combinations => {
                streams::combinations(&args[0].items(budget)?, args[1].int()?, show)
            }
            _ => streams::blocks(args, budget, show),
        }
    }

    pub(crate) fn apply(self, args: &[Value], budget: &Budget) -> Result<Value> {
        let first = &args[0];
        if self == Self::Len {
            return first.length().map(Value::from);
        }
        if let (Self::PlaceInSorted, Value::List(keys)) = (self, first) {
            budget.spend(4)?;
            let place = keys.items.binary_search(&args[1]);
            return Ok(place.unwrap_or(keys.items.len()).into());
        }
        budget.spend(2 + first.weight())?;
        let natural = |index: usize, least: i64| at_least(self.name(), &args[index], least);
        match (self, first) {
            (Self::Digits, _) => digits(natural(0, 0)?, natural(1, 2)?, budget),
            (Self::Divisors, _) => Value::integers(primes::divisors(natural(0, 1)?, budget)?),
            (Self::PrimeFactors, _) => {
                Value::integers(primes::prime_factors(natural(0, 1)?, budget)?)
            }
            _ if self.is_stream() => {
                let mut items = Vec::new();
                self.stream(args, budget, &mut |item| {
                    budget.grow(&mut items, 1)?;
                    items.push(item);
                    Ok(())
                })
                .finished()?;
                Value::list(items)
            }
            (Self::Replace | Self::Without, _) => {
                let index = checked_index(first, &args[1])?.saturate() as usize;
                let mut items = first.items(budget)?;
                // Only `replace` has a third argument, which takes the place of the item.
                items.splice(index..=index, args.get(2).cloned());
                first.with_items(items)
            }
            (Self::NimSum, _) => nim_sum(first).map(Value::from),
            (Self::Count, _) => count(first, &args[1]).map(Value::from),
            (Self::IndexOf, _) => index_of(first, &args[1]).map(Value::from),
            (Self::Differences, _) => differences(&first.ints(budget)?),
            (Self::Zeckendorf, _) => zeckendorf(natural(0, 0)?, budget),
            (Self::Neighbours, _) => graphs::neighbours(first, budget),
            (Self::Concat, _) => concat(first, budget),
            (Self::Components, _) => graphs::components(first, budget),
            (Self::Children, _) => graphs::children(first, &args[1]),
            (Self::Distances, _) => graphs::distances(first, &args[1]),
            (Self::RunningSums, _) => running(&first.ints(budget)?, |sum, item| sum + item),
            (Self::RunningXors, _) => running(&first.ints(budget)?, |xor, item| xor ^ item),
            (Self::PlacesByKey, _) => graphs::places_by_key(first, &args[1], budget),
            (Self::Outcomes, _) => graphs::outcomes(first),
            (Self::Spectrum, _) => spectrum(first, args[1].int()?.saturate_usize(), budget),
            (Self::PlacementValue, _) => placement::placement_value(first, budget),
            (_, Value::Range(range)) if range.length > 2 => Ok(self.of_range(range)),
            (Self::Mex, _) => {
                let mut mex = Mex::default();
                for item in first.iter()? {
                    mex.insert(&Nimber(item.int()?.clone()));
                }
                Ok(mex.least().into())
            }
            (Self::Sorted, _) => Value::list(sorted(first.items(budget)?)?),
            (Self::Unique, _) => {
                budget.reserve(first.weight(), 3 * size_of::<Value>())?;
                let mut seen = FxHashSet::default();
                Value::list(
                    first
                        .iter()?
                        .filter(|item| seen.insert(item.clone()))
                        .collect(),
                )
            }
            _ => first.with_items(first.items(budget)?.into_iter().rev().collect()),
        }
    }

    /// A function of one range, in constant time.
    fn of_range(self, range: &Range) -> Value {
        let [least, most] = range.ends();
        match self {
            Self::Mex => if range.contains(&Int::ZERO) {
                most + 1
            } else {
                Int::ZERO
            }
            .into(),
            Self::Sorted => Value::range(least, &(most + 1)),
            Self::Reversed => Value::Range(Arc::new(Range {
                first: range.last(),
                step: -range.step,
                ..range.clone()
            })),
            _ => Value::Range(Arc::new(range.clone())),
        }
    }
}

impl Binary {
    /// The name of the function that joins a list's items by this operator.
    pub(crate) fn fold_name(self) -> &'static str {
        match self {
            Self::Add => "sum",
            Self::Or => "any",
            Self::And => "all",
            _ => self.name(),
        }
    }

    /// What joining no items gives, if that has a value.
    pub(crate) fn neutral(self) -> Option<Value> {
        match self {
            Self::Add => Some(0.into()),
            Self::Or | Self::And => Some(Value::Bool(self == Self::And)),
            _ => None,
        }
    }

    /// Joins the items of a list that holds no position.
    pub(crate) fn fold(self, list: &Value, budget: &Budget) -> Result<Value> {
        budget.spend(1 + list.weight())?;
        if let Value::Range(range) = list
            && range.length > 2
            && !self.gives_truth()
        {
            let [least, most] = range.ends();
            return Ok(match self {
                Self::Min => least.into(),
                Self::Max => most.into(),
                Self::Gcd => 1.into(),
                _ => ((least + most) * &range.length / 2).bounded()?.into(),
            });
        }
        let mut items = list.iter()?;
        let start = self.neutral().or_else(|| items.next());
        let start = start.ok_or_else(|| {
            Error::input(format!("`{}` of an empty list has no value", self.name()))
        })?;
        let start = if self == Self::Gcd {
            start.int()?.abs().into()
        } else {
            start
        };
        items.try_fold(start, |joined, item| self.apply(&joined, &item, budget))
    }
}

fn concat(strings: &Value, budget: &Budget) -> Result<Value> {
    let mut whole = String::new();
    for part in strings.iter()? {
        let part = part.str()?;
        budget.reserve((whole.len() + part.len()) as u64, 1)?;
        whole.push_str(part);
    }
    Ok(Value::text(whole))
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
    let mut rest = number.clone();
    let mut digits = Vec::new();
    while !rest.is_zero() {
        budget.spend(1 + rest.weight() + rest.product_cost(base))?;
        digits.push((&rest % base).into());
        rest = rest / base;
    }
    Value::list(digits)
}

fn nim_sum(list: &Value) -> Result<Int> {
    if let Value::Range(range) = list
        && let [least, most] = range.ends()
        && range.length > 0
    {
        // A negative number is the complement of a natural one, so the negative part of the range mirrors to those.
        let between =
            |low: Int, end: Int| low.max(Int::ZERO).xor_below() ^ end.max(Int::ZERO).xor_below();
        let negatives = (-&least).max(Int::ZERO) - (-&most - 1).max(Int::ZERO);
        let sign = Int::from(-i64::from(negatives.is_odd()));
        return Ok(between(-&most - 1, -&least) ^ between(least, most + 1) ^ sign);
    }
    list.iter()?
        .try_fold(Int::ZERO, |sum, item| Ok(sum ^ item.int()?))
}

/// Fails if `sought` could be no item of a string, so that a substring is not silently missed.
fn require_letter(sequence: &Value, sought: &Value) -> Result<()> {
    match sequence {
        Value::Text(_) if sought.str()?.chars().count() != 1 => Err(sought.mismatch("one letter")),
        _ => Ok(()),
    }
}

fn count(sequence: &Value, sought: &Value) -> Result<usize> {
    if let Value::Range(range) = sequence {
        return Ok(range.contains(sought.int()?).into());
    }
    require_letter(sequence, sought)?;
    sequence.iter()?.try_fold(0, |count, item| {
        Ok(count + usize::from(sought.compare(&item)?.is_eq()))
    })
}

fn index_of(sequence: &Value, sought: &Value) -> Result<Int> {
    require_letter(sequence, sought)?;
    match sequence {
        Value::Range(range) if range.contains(sought.int()?) => {
            return Ok((sought.int()? - &range.first) * range.step);
        }
        Value::Range(_) => {}
        _ if let Some(index) = sequence.place_of(sought)? => return Ok(index.into()),
        _ => {}
    }
    let [sought, sequence] = [sought, sequence].map(|value| text::shortened(&value.to_string()));
    Err(
        Error::input(format!("{sought} is not in {sequence}, so it has no index"))
            .help("test with `in` first"),
    )
}

fn running(items: &[Int], join: fn(&Int, &Int) -> Int) -> Result<Value> {
    let mut totals = vec![Int::ZERO];
    for item in items {
        totals.push(join(&totals[totals.len() - 1], item));
    }
    Value::integers(totals)
}

/// `length` is a power of two above every number.
fn spectrum(numbers: &Value, length: usize, budget: &Budget) -> Result<Value> {
    budget.reserve(length as u64, 4 * size_of::<i64>())?;
    let mut counts = vec![0_i64; length];
    for number in numbers.iter()? {
        counts[number.int()?.saturate_usize()] += 1;
    }
    for half in (0..length.ilog2()).map(|bits| 1 << bits) {
        budget.spend(length as u64 / 16)?;
        for low in (0..length).filter(|low| low & half == 0) {
            (counts[low], counts[low + half]) = (
                counts[low] + counts[low + half],
                counts[low] - counts[low + half],
            );
        }
    }
    Value::integers(counts)
}

fn differences(items: &[Int]) -> Result<Value> {
    Value::integers(
        items
            .windows(2)
            .map(|pair| (&pair[1] - &pair[0]).bounded())
            .collect::<Result<Vec<_>>>()?,
    )
}

/// The distinct Fibonacci numbers, no two of them neighbours, that sum to `number`, ascending.
fn zeckendorf(number: &Int, budget: &Budget) -> Result<Value> {
    let [mut lower, mut upper] = [1, 2].map(Int::from);
    while upper <= *number {
        budget.spend(1 + number.weight())?;
        (lower, upper) = (upper.clone(), lower + upper);
    }
    let mut rest = number.clone();
    let mut parts = Vec::new();
    while !rest.is_zero() {
        budget.spend(1 + number.weight())?;
        if lower <= rest {
            rest = rest - &lower;
            parts.push(lower.clone());
        }
        (lower, upper) = (upper - &lower, lower);
    }
    Value::integers(parts.into_iter().rev())
}

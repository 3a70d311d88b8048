//! The code of a take-and-break game: its syntax, and the moves that it allows.
//!
//! Digit k of a code says what may be left of a heap when k tokens are taken from it. In Kayles, `0.77`, taking one
//! token or two may leave no heap, one heap or two.

use std::fmt;

use super::digit::{Digit, Leaving, MANY, NONE, ONE, Shape, THREE, TWO};
use crate::base::{Budget, Error, Int, Result, Walk, text};

/// The most tokens that a code names. A proof of a period needs a table longer than this.
pub(super) const MAX_AMOUNT: usize = 1 << 28;
/// A longer subtraction game is shown by its set.
const LONGEST_SHOWN: usize = 64;

/// The rules of a take-and-break game. Two spellings of the same digits are equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Code {
    /// The digit for taking `k >= 1` tokens is `cycle[k % cycle.len()]`, unless `exceptions` lists it.
    cycle: Vec<Digit>,
    /// Amounts and their digits, ascending.
    exceptions: Vec<(usize, Digit)>,
    /// The most heaps that a move can leave, or 1 if it is fewer. [`MANY`] stands for any number.
    most_heaps: usize,
}

impl Code {
    /// Reads a code such as `0.137`, `.77`, `4.07`, `0.3F`, `0.1[30]`, `4!.0` or `0.{2,4+}=`.
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let refuse = |cause: &str| {
            Error::input(format!(
                "`{}` is not the code of a game: {cause}",
                text::shortened(text)
            ))
            .help("codes look like `0.137`, `4.07`, `0.3F` and `0.[3]`")
        };
        let digits = |part: &str| Digit::parse_all(part).map_err(|cause| refuse(&cause));
        let (before, after) = text
            .split_once('.')
            .ok_or_else(|| refuse("it has no point"))?;
        let first = match digits(before)?[..] {
            [] => Digit::default(),
            [digit] if !digit.has(0) && !digit.has(1) => digit,
            [digit] if before.starts_with('*') => Digit::new(u32::MAX << 2, digit.shape),
            _ => {
                return Err(refuse(
                    "only one digit that leaves two heaps or more, such as 0, 4, 8 or C, may stand before the point",
                ));
            }
        };
        let (head, mut cycle) = match after.split_once('[') {
            Some((head, rest)) => {
                let tail = rest
                    .strip_suffix(']')
                    .ok_or_else(|| refuse("the repeating digits must end it, with `]`"))?;
                (digits(head)?, digits(tail)?)
            }
            None if after.is_empty() => return Err(refuse("a digit must follow the point")),
            None => (digits(after)?, vec![Digit::default()]),
        };
        if cycle.is_empty() {
            return Err(refuse("the brackets hold no digit"));
        }
        let repeats = |&length: &usize| {
            cycle.len().is_multiple_of(length) && cycle[length..] == cycle[..cycle.len() - length]
        };
        let length = (1..cycle.len()).find(repeats).unwrap_or(cycle.len());
        cycle.truncate(length);
        cycle.rotate_right((head.len() + 1) % length);
        Ok(Self::new(
            cycle,
            [first].into_iter().chain(head).enumerate(),
        ))
    }

    fn new(cycle: Vec<Digit>, digits: impl IntoIterator<Item = (usize, Digit)>) -> Self {
        let mut code = Self {
            cycle,
            exceptions: Vec::new(),
            most_heaps: 1,
        };
        code.exceptions = digits
            .into_iter()
            .filter(|&(amount, digit)| digit != code.usual(amount))
            .collect();
        code.most_heaps = code
            .digits()
            .fold(ONE.into(), |all: u32, digit| all | digit.counts)
            .ilog2() as usize;
        code
    }

    /// The finite code with these amounts, which ascend, and their digits.
    pub(super) fn finite(digits: impl IntoIterator<Item = (usize, impl Into<Digit>)>) -> Self {
        Self::new(
            vec![Digit::default()],
            digits
                .into_iter()
                .map(|(amount, digit)| (amount, digit.into())),
        )
    }

    /// The game that takes any amount in `set`, unless one is below 1 or too large for a table.
    pub(crate) fn subtraction(set: &[Int], budget: &Budget) -> Result<Option<Self>> {
        Self::of_set(set, NONE | ONE, 0, budget)
    }

    /// The game that takes any amount outside `set`, unless one is below 1 or too large for a table.
    pub(crate) fn all_but(set: &[Int], budget: &Budget) -> Result<Option<Self>> {
        Self::of_set(set, 0, NONE | ONE, budget)
    }

    fn of_set(set: &[Int], inside: u8, outside: u8, budget: &Budget) -> Result<Option<Self>> {
        budget.reserve(set.len() as u64, 2 * size_of::<(usize, Digit)>())?;
        let fitting = |amount: &Int| {
            amount
                .to_usize()
                .filter(|amount| (1..=MAX_AMOUNT).contains(amount))
        };
        Ok(set
            .iter()
            .map(fitting)
            .collect::<Option<Vec<_>>>()
            .map(|mut amounts| {
                amounts.sort_unstable();
                amounts.dedup();
                Self::new(
                    vec![outside.into()],
                    amounts.into_iter().map(|amount| (amount, inside.into())),
                )
            }))
    }

    /// Grundy's game: split a heap into two of different sizes.
    pub(crate) fn grundy() -> Self {
        Self::finite([(0, Digit::new(TWO.into(), Shape::Different))])
    }

    /// The digit that the repeating tail gives to an amount.
    fn usual(&self, amount: usize) -> Digit {
        if amount == 0 {
            Digit::default()
        } else {
            self.cycle[amount % self.cycle.len()]
        }
    }

    /// The digit for taking `amount` tokens, with its modifier.
    pub(crate) fn full_digit(&self, amount: usize) -> Digit {
        let found = self
            .exceptions
            .binary_search_by_key(&amount, |&(amount, _)| amount);
        let Ok(index) = found else {
            return self.usual(amount);
        };
        let (_, digit) = self.exceptions[index];
        digit
    }

    /// The digit's bits for up to three heaps, without its modifier.
    pub(super) fn digit(&self, amount: usize) -> u8 {
        self.full_digit(amount).counts as u8 & (NONE | ONE | TWO | THREE)
    }

    /// Every digit that occurs.
    pub(super) fn digits(&self) -> impl Iterator<Item = Digit> {
        self.exceptions
            .iter()
            .map(|&(_, digit)| digit)
            .chain(self.cycle.iter().copied())
    }

    pub(super) fn is_finite(&self) -> bool {
        self.cycle == [Digit::default()]
    }

    /// Whether it has no modifier, and no move leaves more than three heaps.
    pub(super) fn is_hexadecimal(&self) -> bool {
        self.most_heaps <= 3 && self.digits().all(|digit| digit.shape == Shape::Any)
    }

    /// Whether it is finite, and splits a heap only in two, in every way or in every unequal way.
    pub(super) fn splits_in_two(&self) -> bool {
        self.is_finite()
            && self.most_heaps == 2
            && self.digits().all(|digit| digit.shape != Shape::Equal)
    }

    /// How many times over a table must cover a preperiod and a period to prove them. That is the `h` of
    /// [`Period::prove`](super::Period::prove), and it is `None` if the theorem does not apply.
    pub(crate) fn laps(&self) -> Option<usize> {
        let has_modifier =
            self.most_heaps > 1 && self.digits().any(|digit| digit.shape != Shape::Any);
        if has_modifier {
            self.splits_in_two().then_some(3)
        } else {
            (self.is_finite() && self.most_heaps < MANY).then_some(self.most_heaps)
        }
    }

    /// Whether it is a finite octal code, so that a long enough table proves any period that it has.
    ///
    /// A finite hexadecimal code gets a proof too if its values repeat, but they often grow without end.
    pub(crate) fn can_prove(&self) -> bool {
        self.laps().is_some_and(|laps| laps <= 2)
    }

    /// The last amount before the repeating digits.
    pub(crate) fn head_length(&self) -> usize {
        self.exceptions.last().map_or(0, |&(amount, _)| amount)
    }

    pub(super) fn cycle_length(&self) -> usize {
        self.cycle.len()
    }

    /// The amounts at which the digits leave their cycle.
    pub(super) fn irregular(&self) -> impl Iterator<Item = usize> {
        self.exceptions.iter().map(|&(amount, _)| amount)
    }

    pub(super) fn most_heaps(&self) -> usize {
        self.most_heaps
    }

    /// The amounts up to `last` whose digits have one of `bits`, ascending.
    pub(super) fn amounts(
        &self,
        bits: impl Into<u32>,
        last: usize,
    ) -> Box<dyn Iterator<Item = usize> + '_> {
        let bits = bits.into();
        if self.cycle.iter().any(|digit| digit.counts & bits != 0) {
            return Box::new(
                (0..=last).filter(move |&amount| self.full_digit(amount).counts & bits != 0),
            );
        }
        let listed = self
            .exceptions
            .iter()
            .take_while(move |&&(amount, _)| amount <= last);
        Box::new(
            listed
                .filter(move |(_, digit)| digit.counts & bits != 0)
                .map(|&(amount, _)| amount),
        )
    }

    /// The amounts up to `last` that some move takes, ascending.
    pub(super) fn all_amounts(&self, last: usize) -> impl Iterator<Item = usize> {
        self.amounts(u32::MAX, last)
    }

    /// Visits the moves from a heap in classes: one for each amount taken and each number of heaps left.
    pub(crate) fn leavings(
        &self,
        heap: &Int,
        budget: &Budget,
        visit: &mut dyn FnMut(Leaving) -> Walk,
    ) -> Walk {
        if heap.is_negative() {
            return Ok(());
        }
        for amount in self.all_amounts(heap.saturate_usize()) {
            let digit = self.full_digit(amount);
            let total = heap - &Int::from(amount);
            let most = if digit.has(MANY) {
                usize::MAX
            } else {
                digit.counts.ilog2() as usize
            };
            budget.spend(1)?;
            for count in usize::from(!total.is_zero())..=most.min(total.saturate_usize()) {
                if digit.has(count) {
                    budget.spend(1)?;
                    visit(Leaving {
                        total: total.clone(),
                        count,
                        shape: digit.shape,
                    })?;
                }
            }
        }
        Ok(())
    }

    /// Visits the non-empty heaps that each move leaves, smallest first. Each unordered split comes once.
    pub(crate) fn options(
        &self,
        heap: &Int,
        budget: &Budget,
        visit: &mut dyn FnMut(&[Int]) -> Walk,
    ) -> Walk {
        self.leavings(heap, budget, &mut |leaving| leaving.each(budget, visit))
    }

    /// The least amount that a move takes, if it is a subtraction game with a move.
    pub(crate) fn least_subtracted(&self) -> Option<usize> {
        let subtracts = self
            .digits()
            .all(|digit| digit.counts == 0 || digit == (NONE | ONE).into());
        if subtracts {
            self.all_amounts(usize::MAX).next()
        } else {
            None
        }
    }

    /// Such as `subtract([1, 3])` or `all_but([2])`, if it is such a game.
    pub(crate) fn as_set(&self) -> Option<String> {
        let fits = |&(_, inside, outside): &(&str, u8, u8)| {
            self.cycle == [outside.into()]
                && self
                    .exceptions
                    .iter()
                    .all(|&(_, digit)| digit == inside.into())
        };
        let (name, ..) = [("subtract", NONE | ONE, 0), ("all_but", 0, NONE | ONE)]
            .into_iter()
            .find(fits)?;
        Some(format!(
            "{name}([{}])",
            text::joined(self.irregular(), ", ")
        ))
    }

    /// Its digits, however many, as [`Code::parse`] reads them.
    pub(crate) fn spelled(&self) -> String {
        let digits = |amounts: std::ops::RangeInclusive<usize>| {
            text::joined(amounts.map(|amount| self.full_digit(amount)), "")
        };
        let head = self.head_length();
        let first = self.full_digit(0);
        if self.is_finite() {
            format!("{first}.{}", digits(1..=head.max(1)))
        } else {
            format!(
                "{first}.{}[{}]",
                digits(1..=head),
                digits(head + 1..=head + self.cycle.len())
            )
        }
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.as_set() {
            Some(set) if self.head_length() > LONGEST_SHOWN => f.write_str(&set),
            _ => f.write_str(&self.spelled()),
        }
    }
}

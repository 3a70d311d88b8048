//! The code of a take-and-break game: its syntax, and the moves that it allows.

use std::fmt;

use crate::base::{Budget, Error, Int, Result, text};

/// The bits of a digit, named for how many heaps the move leaves.
pub(super) const NONE: u8 = 1;
pub(super) const ONE: u8 = 2;
pub(super) const TWO: u8 = 4;
pub(super) const THREE: u8 = 8;

/// The most tokens that a code names. A proof of a period needs a table longer than this.
pub(super) const MAX_AMOUNT: usize = 1 << 28;
/// A longer subtraction game is shown by its set.
const LONGEST_SHOWN: usize = 64;

/// The rules of a take-and-break game. Two spellings of the same digits are equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Code {
    /// The digit for taking `k >= 1` tokens is `cycle[k % cycle.len()]`, unless `exceptions` lists it.
    cycle: Vec<u8>,
    /// Amounts and their digits, ascending.
    exceptions: Vec<(usize, u8)>,
    /// Whether the two heaps of a split must differ, as in Grundy's game.
    pub(super) unequal: bool,
}

impl Code {
    /// Reads a code such as `0.137`, `.77`, `4.07`, `0.3F` or `0.1[30]`.
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let refuse = |cause: &str| {
            Error::input(format!("`{}` is not the code of a game: {cause}", text::shortened(text)))
                .help("codes look like `0.137`, `4.07`, `0.3F` and `0.[3]`")
        };
        let digits = |part: &str| -> Result<Vec<u8>> {
            let wrong = |character| refuse(&format!("{} is not a digit from 0 to F", text::quoted(character)));
            part.chars().map(|each| each.to_digit(16).map(|digit| digit as u8).ok_or_else(|| wrong(each))).collect()
        };
        let (before, after) = text.split_once('.').ok_or_else(|| refuse("it has no point"))?;
        let first = match digits(before)?[..] {
            [] => 0,
            [digit] if digit & (NONE | ONE) == 0 => digit,
            _ => return Err(refuse("only 0, 4, 8 or C may stand before the point, since a move must take or split")),
        };
        let (head, mut cycle) = match after.split_once('[') {
            Some((head, rest)) => {
                let tail =
                    rest.strip_suffix(']').ok_or_else(|| refuse("the repeating digits must end it, with `]`"))?;
                (digits(head)?, digits(tail)?)
            }
            None if after.is_empty() => return Err(refuse("a digit must follow the point")),
            None => (digits(after)?, vec![0]),
        };
        if cycle.is_empty() {
            return Err(refuse("the brackets hold no digit"));
        }
        let repeats =
            |&length: &usize| cycle.len().is_multiple_of(length) && cycle[length..] == cycle[..cycle.len() - length];
        let length = (1..cycle.len()).find(repeats).unwrap_or(cycle.len());
        cycle.truncate(length);
        cycle.rotate_right((head.len() + 1) % length);
        Ok(Self::new(cycle, [first].into_iter().chain(head).enumerate()))
    }

    fn new(cycle: Vec<u8>, digits: impl IntoIterator<Item = (usize, u8)>) -> Self {
        let mut code = Self { cycle, exceptions: Vec::new(), unequal: false };
        code.exceptions = digits.into_iter().filter(|&(amount, digit)| digit != code.usual(amount)).collect();
        code
    }

    /// The finite code with these amounts, which ascend, and their digits.
    pub(super) fn finite(digits: impl IntoIterator<Item = (usize, u8)>) -> Self {
        Self::new(vec![0], digits)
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
        budget.reserve(set.len() as u64, 2 * size_of::<(usize, u8)>())?;
        let fitting = |amount: &Int| amount.to_usize().filter(|amount| (1..=MAX_AMOUNT).contains(amount));
        Ok(set.iter().map(fitting).collect::<Option<Vec<_>>>().map(|mut amounts| {
            amounts.sort_unstable();
            amounts.dedup();
            Self::new(vec![outside], amounts.into_iter().map(|amount| (amount, inside)))
        }))
    }

    /// Grundy's game: split a heap into two of different sizes.
    pub(crate) fn grundy() -> Self {
        Self { unequal: true, ..Self::finite([(0, TWO)]) }
    }

    fn usual(&self, amount: usize) -> u8 {
        if amount == 0 { 0 } else { self.cycle[amount % self.cycle.len()] }
    }

    pub(crate) fn digit(&self, amount: usize) -> u8 {
        let found = self.exceptions.binary_search_by_key(&amount, |exception| exception.0);
        found.map_or_else(|_| self.usual(amount), |index| self.exceptions[index].1)
    }

    pub(super) fn is_finite(&self) -> bool {
        self.cycle == [0]
    }

    /// The last amount before the repeating digits.
    pub(super) fn head_length(&self) -> usize {
        self.exceptions.last().map_or(0, |exception| exception.0)
    }

    pub(super) fn cycle_length(&self) -> usize {
        self.cycle.len()
    }

    /// The amounts at which the digits leave their cycle.
    pub(super) fn irregular(&self) -> impl Iterator<Item = usize> {
        self.exceptions.iter().map(|exception| exception.0)
    }

    /// The most heaps that a move can leave, or 1 if it is fewer.
    pub(super) fn most_heaps(&self) -> usize {
        let digits = self.exceptions.iter().map(|exception| &exception.1).chain(&self.cycle);
        digits.fold(ONE, |all, digit| all | digit).ilog2() as usize
    }

    /// The amounts up to `last` whose digits have one of `bits`, ascending.
    pub(super) fn amounts(&self, bits: u8, last: usize) -> Box<dyn Iterator<Item = usize> + '_> {
        if self.cycle.iter().any(|digit| digit & bits != 0) {
            return Box::new((0..=last).filter(move |&amount| self.digit(amount) & bits != 0));
        }
        let listed = self.exceptions.iter().take_while(move |exception| exception.0 <= last);
        Box::new(listed.filter(move |exception| exception.1 & bits != 0).map(|exception| exception.0))
    }

    /// Shows the non-empty heaps that each move leaves, smallest first. Each unordered split comes once.
    pub(crate) fn options(
        &self,
        heap: &Int,
        budget: &Budget,
        visit: &mut dyn FnMut(&[Int]) -> Result<()>,
    ) -> Result<()> {
        if heap.is_negative() {
            return Ok(());
        }
        let mut show = |heaps: &[Int]| budget.spend(1).and_then(|()| visit(heaps));
        for amount in self.amounts(NONE | ONE | TWO | THREE, heap.to_usize().unwrap_or(usize::MAX)) {
            budget.spend(1)?;
            let (digit, rest) = (self.digit(amount), heap - &Int::from(amount));
            if digit & NONE != 0 && rest.is_zero() {
                show(&[])?;
            }
            if digit & ONE != 0 && !rest.is_zero() {
                show(std::slice::from_ref(&rest))?;
            }
            if digit & TWO != 0 {
                for (small, large) in halves(1, &rest).filter(|(small, large)| !self.unequal || large != small) {
                    show(&[small, large])?;
                }
            }
            if digit & THREE != 0 {
                for least in (1..i64::MAX).take_while(|&least| &rest / 3 >= least) {
                    for (middle, large) in halves(least, &(&rest - least)) {
                        show(&[least.into(), middle, large])?;
                    }
                }
            }
        }
        Ok(())
    }
}

/// The ways to part `total` in two, the smaller part being at least `least`.
fn halves(least: i64, total: &Int) -> impl Iterator<Item = (Int, Int)> {
    (least..i64::MAX).map(move |small| (Int::from(small), total - small)).take_while(|(small, large)| small <= large)
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.unequal {
            return f.write_str("grundy");
        }
        let head = self.head_length();
        for (name, inside, outside) in [("subtract", NONE | ONE, 0), ("all_but", 0, NONE | ONE)] {
            if head > LONGEST_SHOWN && self.cycle == [outside] && self.exceptions.iter().all(|each| each.1 == inside) {
                return write!(f, "{name}([{}])", text::joined(self.irregular(), ", "));
            }
        }
        write!(f, "{:X}.", self.digit(0))?;
        (1..=head.max(self.is_finite().into())).try_for_each(|amount| write!(f, "{:X}", self.digit(amount)))?;
        if self.is_finite() {
            return Ok(());
        }
        f.write_str("[")?;
        (1..=self.cycle.len()).try_for_each(|step| write!(f, "{:X}", self.digit(head + step)))?;
        f.write_str("]")
    }
}

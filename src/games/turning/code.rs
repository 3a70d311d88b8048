//! The code of a coin-turning game: its syntax, and the moves that it allows.

use crate::base::{Budget, Error, Result, Walk, text};

/// How the coins of a move must lie. Each pattern implies those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Pattern {
    Any,
    Symmetric,
    Spaced,
    Consecutive,
}

/// One kind of move. A bound that the code does not give is `u64::MAX`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Rule {
    /// How many coins turn.
    pub least: u64,
    pub most: u64,
    pub pattern: Pattern,
    /// They lie within this many neighbouring coins.
    pub span: u64,
    /// Whether coin 1 is among them.
    pub has_first: bool,
}

/// Is called with the coins that a move turns before its last one, ascending.
pub(super) type Visitor<'v> = dyn FnMut(&[u64]) -> Walk + 'v;

/// Reads a code such as `1-3`, `1+C` or `2,4SF`.
pub(super) fn parse(code: &str) -> Result<Vec<Rule>> {
    let refuse = |cause: String| {
        Error::input(format!(
            "`{}` is not the code of a coin game: {cause}",
            text::shortened(code)
        ))
        .help("codes look like `3`, `1-3`, `1+C`, `1-3C(5)` and `2,4SF`")
    };
    code.split(',')
        .map(|rule| Rule::parse(rule.trim()).map_err(refuse))
        .collect()
}

/// The positive number that `text` starts with, and the rest.
fn number(text: &str) -> Result<(u64, &str), String> {
    let (digits, rest) = text.split_at(
        text.find(|each: char| !each.is_ascii_digit())
            .unwrap_or(text.len()),
    );
    match digits.parse::<u32>() {
        Ok(number @ 1..) => Ok((number.into(), rest)),
        _ if digits.is_empty() => Err("a number of coins is missing".into()),
        _ => Err(format!("a number of coins is from 1 to {}", u32::MAX)),
    }
}

impl Rule {
    /// Any set of coins.
    pub(super) const FREE: Self = Self {
        least: 1,
        most: u64::MAX,
        pattern: Pattern::Any,
        span: u64::MAX,
        has_first: false,
    };

    fn parse(text: &str) -> Result<Self, String> {
        let (least, rest) = number(text)?;
        let (most, mut rest) = match rest.split_at_checked(1) {
            Some(("+", rest)) => (u64::MAX, rest),
            Some(("-", rest)) => number(rest)?,
            _ => (least, rest),
        };
        if most < least {
            return Err(format!("the range {least}-{most} is empty"));
        }
        let mut rule = Self {
            least,
            most,
            ..Self::FREE
        };
        while let Some(letter) = rest.chars().next() {
            rest = &rest[letter.len_utf8()..];
            match (letter, rest.strip_prefix('(')) {
                ('C', Some(inside)) => {
                    let (span, after) = number(inside)?;
                    rest = after.strip_prefix(')').ok_or("a `(` is not closed")?;
                    rule.span = rule.span.min(span);
                }
                ('C', None) => rule.pattern = Pattern::Consecutive,
                ('E', _) => rule.pattern = rule.pattern.max(Pattern::Spaced),
                ('S', _) => rule.pattern = rule.pattern.max(Pattern::Symmetric),
                ('F', _) => rule.has_first = true,
                _ => return Err(format!("{} is none of C, E, S and F", text::quoted(letter))),
            }
        }
        Ok(rule)
    }

    pub(super) fn counts(&self, coins: u64) -> bool {
        (self.least..=self.most).contains(&coins)
    }

    /// Whether it allows turning `earlier`, which ascend, and `last`.
    pub(super) fn allows(&self, earlier: &[u64], last: u64) -> bool {
        let coins = [earlier, &[last]].concat();
        let gaps = || coins.windows(2).map(|pair| pair[1] - pair[0]);
        let fits = match self.pattern {
            Pattern::Any => true,
            Pattern::Symmetric => gaps().eq(gaps().rev()),
            Pattern::Spaced => gaps().all(|gap| gap == coins[1] - coins[0]),
            Pattern::Consecutive => gaps().all(|gap| gap == 1),
        };
        fits && self.counts(coins.len() as u64)
            && last - coins[0] < self.span
            && (coins[0] == 1 || !self.has_first)
    }

    /// The coins that can be the first of a move of two or more from `last`.
    pub(super) fn firsts(&self, last: u64) -> std::ops::Range<u64> {
        let is_run = self.pattern == Pattern::Consecutive || self.most == 1;
        let span = if is_run {
            self.span.min(self.most)
        } else {
            self.span
        };
        last.saturating_sub(span) + 1..if self.has_first { last.min(2) } else { last }
    }

    /// Visits each move from the coin `last`.
    pub(super) fn moves(&self, last: u64, budget: &Budget, visit: &mut Visitor) -> Walk {
        if self.allows(&[], last) {
            visit(&[])?;
        }
        self.firsts(last)
            .rev()
            .try_for_each(|first| self.moves_between(first, last, budget, visit))
    }

    /// Visits each move whose first and last coins are these two.
    pub(super) fn moves_between(
        &self,
        first: u64,
        last: u64,
        budget: &Budget,
        visit: &mut Visitor,
    ) -> Walk {
        budget.spend(1)?;
        let distance = last - first;
        let least = if self.pattern == Pattern::Consecutive {
            distance + 1
        } else {
            2
        };
        let mut coins = Vec::new();
        for count in self.least.max(least)..=self.most.min(distance + 1) {
            budget.reserve(count, size_of::<u64>())?;
            budget.spend(1)?;
            let inner = count - 2;
            match self.pattern {
                Pattern::Any => each_subset(distance - 1, inner, budget, &mut |offsets| {
                    coins.clear();
                    coins.extend([0].iter().chain(offsets).map(|offset| first + offset));
                    visit(&coins)
                })?,
                Pattern::Symmetric if inner % 2 == 1 && distance % 2 == 1 => {}
                Pattern::Symmetric => {
                    each_subset((distance - 1) / 2, inner / 2, budget, &mut |offsets| {
                        coins.clear();
                        coins.extend([0].iter().chain(offsets).map(|offset| first + offset));
                        if inner % 2 == 1 {
                            coins.push(first + distance / 2);
                        }
                        coins.extend(offsets.iter().rev().map(|offset| last - offset));
                        visit(&coins)
                    })?
                }
                _ if distance.is_multiple_of(count - 1) => {
                    coins.clear();
                    coins.extend(
                        (0..count - 1).map(|place| first + place * (distance / (count - 1))),
                    );
                    visit(&coins)?;
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// Visits each set of `size` numbers from 1 to `most`, ascending.
fn each_subset(most: u64, size: u64, budget: &Budget, visit: &mut Visitor) -> Walk {
    let mut chosen: Vec<u64> = (1..=size).collect();
    if size > most {
        return Ok(());
    }
    loop {
        budget.spend(1 + size / 4)?;
        visit(&chosen)?;
        let can_rise =
            |&place: &usize| chosen[place] + 1 < chosen.get(place + 1).copied().unwrap_or(most + 1);
        let Some(place) = (0..chosen.len()).find(can_rise) else {
            return Ok(());
        };
        chosen[place] += 1;
        chosen[..place]
            .iter_mut()
            .zip(1..)
            .for_each(|(number, least)| *number = least);
    }
}

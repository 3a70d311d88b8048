//! A draft is an input under construction, as tokens and as text. A [`Drafter`] makes one by running the problem, and
//! either draws each token at random or takes it from an earlier draft.

use std::ops::Range;

use num_bigint::BigInt;
use rustc_hash::{FxHashMap, FxHashSet};

use super::graphs::{Edge, Outline, Skeleton};
use super::run::{Boundary, Place, Source, is_within};
use super::totals::{Amounts, Caps};
use crate::base::{Budget, Error, ErrorKind, Int, Result, text};
use crate::ir::{Binary, GraphForm, Problem, Value};

/// No count or length is drawn larger than this, unless its range starts later.
const LARGEST_SIZE: i64 = 10_000_000;
/// In a large input, one number in so many is an end of its range.
const RARITY_OF_ENDS: u32 = 16;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Token {
    Integer(Int),
    Word(String),
}

/// A case, or one pass of a repeated item.
#[derive(Clone)]
pub(super) struct Pass {
    pub tokens: Range<usize>,
    /// The token that says how many such passes there are.
    pub count: Option<usize>,
}

#[derive(Clone, Default)]
pub(super) struct Draft {
    pub tokens: Vec<Token>,
    /// The variable that each token was read into.
    pub slots: Vec<usize>,
    pub passes: Vec<Pass>,
    pub text: String,
    /// What it adds to each `total`, if it is a section.
    pub spent: Amounts,
    /// The variables whose ranges a cap cut short.
    pub capped: FxHashSet<usize>,
    /// Whether it ends in a line that meets a `stop`.
    pub is_closed: bool,
}

/// How the tokens of a draft are drawn.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    /// Numbers lie at most this far from the *simplest* allowed value, which is the one nearest to 0. Counts and
    /// lengths lie about a third as far. This distance is called the *reach*.
    Small(u32),
    /// Counts and lengths lie between a half of `size` and all of it above the simplest. The rest is as in a small input
    /// of this reach, but so many in sixteen of the entries and letters are the simplest. With `prefers_last`, those
    /// letters are the last symbol.
    Example {
        size: u32,
        reach: u32,
        sparsity: u8,
        prefers_last: bool,
    },
    /// Counts and lengths are the largest, and the rest is random.
    Large,
    /// Every number is the largest, and every letter is the first of its symbols, or with `true` the last.
    Extreme(bool),
    /// Counts and lengths are the largest, and the other numbers rise from their simplest by small steps.
    Crowded,
    /// Each number and length is at an end of its range: the upper one if the mask has the bit of its variable's slot.
    Corner(u64),
    /// One variable is as near to `value` as it can be, or with no `slot` all but the counts and lengths are. In a list
    /// only the first entry is. The rest are as near to 1 as they can be.
    Pinned { slot: Option<usize>, value: i128 },
}

impl Style {
    /// The bit of a variable in the mask of a corner.
    pub(super) fn corner_bit(slot: usize) -> u64 {
        1 << (slot % u64::BITS as usize)
    }
}

/// Where a drafter's tokens come from.
pub(super) enum Choices<'a> {
    Drawn(Style, &'a mut fastrand::Rng),
    /// Each token is clamped to its limits, unless it is part of a closing line. When the tokens run out, the simplest
    /// allowed values follow.
    Given(std::slice::Iter<'a, Token>),
}

/// A source of input that records what it gives as a draft.
pub(super) struct Drafter<'a> {
    problem: &'a Problem,
    budget: &'a Budget,
    choices: Choices<'a>,
    pub draft: Draft,
    /// The latest token of each variable.
    latest: FxHashMap<usize, usize>,
    is_size: FxHashMap<usize, bool>,
    open_passes: Vec<usize>,
    pub caps: Option<&'a Caps>,
    /// Whether something outside its limits has been given, so that a `stop` must follow.
    is_closing: bool,
}

/// The integers that a number may be, by index.
struct Allowed<'a> {
    items: &'a Value,
    count: Int,
    budget: &'a Budget,
}

impl Allowed<'_> {
    fn at(&self, index: Int) -> Result<Int> {
        let index = index.clamp(Int::ZERO, &self.count - 1);
        Binary::Index
            .apply(self.items, &index.into(), self.budget)?
            .int()
            .cloned()
    }

    /// The index of the number, or of the one nearest to it in a range. A list that lacks it gives its first.
    fn nearest(&self, number: &Int) -> Result<Int> {
        Ok(match self.items {
            Value::Range(range) => {
                ((number - &range.first) * range.step).clamp(Int::ZERO, &self.count - 1)
            }
            list => list
                .iter()?
                .position(|item| item.as_int().is_some_and(|item| item == number))
                .unwrap_or(0)
                .into(),
        })
    }
}

impl<'a> Drafter<'a> {
    pub(super) fn new(problem: &'a Problem, choices: Choices<'a>, budget: &'a Budget) -> Self {
        Self {
            problem,
            budget,
            choices,
            draft: Draft::default(),
            latest: FxHashMap::default(),
            is_size: FxHashMap::default(),
            open_passes: Vec::new(),
            caps: None,
            is_closing: false,
        }
    }

    /// The next given number, unclamped, if it starts or continues a closing line.
    fn closing_number(&mut self, place: &Place, range: &Value) -> Result<Option<Int>> {
        let Choices::Given(tokens) = &mut self.choices else {
            return Ok(None);
        };
        let number = match tokens.as_slice().first() {
            Some(Token::Integer(number)) => number,
            _ if self.is_closing => &Int::ZERO,
            _ => return Ok(None),
        };
        if !self.is_closing
            && place
                .closing_values
                .iter()
                .any(|value| matches!(value, Value::Int(int) if int == number))
        {
            self.is_closing = Binary::NotIn
                .apply(&number.clone().into(), range, self.budget)?
                .bool()?;
        }
        if !self.is_closing {
            return Ok(None);
        }
        let number = number.clone();
        tokens.next();
        Ok(Some(number))
    }

    /// The integers that are allowed in a place. A cap applies only when they are drawn from a rising range.
    fn limits<'v>(&mut self, items: &'v Value, place: &Place) -> Result<Allowed<'v>>
    where
        'a: 'v,
    {
        let mut limits = Allowed {
            items,
            count: place.count_allowed(items)?,
            budget: self.budget,
        };
        if let Some(cap) = self.caps.and_then(|caps| caps.of(place.variable.slot))
            && matches!(self.choices, Choices::Drawn(..))
            && matches!(items, Value::Range(range) if range.step > 0)
        {
            let count = limits.nearest(cap)? + 1;
            if count < limits.count {
                self.draft.capped.insert(place.variable.slot);
                limits.count = count;
            }
        }
        Ok(limits)
    }

    fn record(&mut self, place: &Place, token: Token) -> Result<()> {
        let Draft {
            tokens,
            slots,
            text,
            ..
        } = &mut self.draft;
        self.budget.grow(tokens, 1)?;
        if !text.is_empty() && !text.ends_with('\n') {
            text.push(' ');
        }
        match &token {
            Token::Integer(number) => text.push_str(&number.to_string()),
            Token::Word(word) => text.push_str(word),
        }
        self.latest.insert(place.variable.slot, tokens.len());
        slots.push(place.variable.slot);
        tokens.push(token);
        Ok(())
    }
}

/// Draws a number in the given style. Each arm gives an index into the allowed values.
fn draw(
    limits: &Allowed,
    is_size: bool,
    place: &Place,
    style: Style,
    random: &mut fastrand::Rng,
) -> Result<Int> {
    let index = place.indices.last().copied().unwrap_or(0);
    let simplest = limits.nearest(&Int::ZERO)?;
    limits.at(match style {
        Style::Small(reach) if is_size => simplest + i64::from(random.u32(0..=1 + reach / 3)),
        Style::Example { size, .. } if is_size => simplest + i64::from(random.u32(size / 2..=size)),
        Style::Example { sparsity, .. }
            if !place.indices.is_empty() && random.u8(..16) < sparsity =>
        {
            simplest
        }
        Style::Small(reach) | Style::Example { reach, .. } => {
            let first = (&simplest - i64::from(reach)).max(Int::ZERO);
            let end = (simplest + i64::from(reach) + 1).min(limits.count.clone());
            (end - &first).random_below(random) + first
        }
        Style::Pinned { slot, value } => {
            let is_chosen = slot.map_or(!is_size, |slot| slot == place.variable.slot);
            let is_first = place.indices.iter().all(|&index| index == 0);
            limits.nearest(&if is_chosen && is_first {
                BigInt::from(value).into()
            } else {
                Int::ONE
            })?
        }
        Style::Corner(mask) if mask & Style::corner_bit(place.variable.slot) == 0 => Int::ZERO,
        _ if is_size => limits.nearest(&LARGEST_SIZE.into())?.max(simplest),
        Style::Crowded => simplest + Int::from(index),
        Style::Extreme(_) | Style::Corner(_) => limits.count.clone(),
        Style::Large if index > 0 && random.u32(0..RARITY_OF_ENDS) == 0 => {
            &limits.count * random.i64(0..=1)
        }
        Style::Large => limits.count.random_below(random),
    })
}

impl Source for Drafter<'_> {
    fn integer(&mut self, place: &Place, range: &Value) -> Result<Int> {
        if let Some(number) = self.closing_number(place, range)? {
            return self
                .record(place, Token::Integer(number.clone()))
                .map(|()| number);
        }
        let limits = self.limits(range, place)?;
        let slot = place.variable.slot;
        let is_size = place.is_case_count
            || *self
                .is_size
                .entry(slot)
                .or_insert_with(|| self.problem.is_size(slot));
        let fills_cap =
            place.indices.is_empty() && self.caps.is_some_and(|caps| caps.is_filled(slot));
        let number = match &mut self.choices {
            Choices::Drawn(Style::Large | Style::Crowded, _) if fills_cap && !is_size => {
                limits.at(limits.count.clone())?
            }
            Choices::Drawn(style, random) => draw(&limits, is_size, place, *style, random)?,
            Choices::Given(tokens) => limits.at(match tokens.next() {
                Some(Token::Integer(number)) if is_size => {
                    limits.nearest(number.min(&LARGEST_SIZE.into()))?
                }
                Some(Token::Integer(number)) => limits.nearest(number)?,
                _ => limits.nearest(&Int::ZERO)?,
            })?,
        };
        self.record(place, Token::Integer(number.clone()))
            .map(|()| number)
    }

    fn word(&mut self, place: &Place, lengths: &Value, symbols: &str) -> Result<String> {
        let token = if let Choices::Given(tokens) = &mut self.choices {
            tokens.next()
        } else {
            None
        };
        if let Some(Token::Word(word)) = token
            && place.closing_words().any(|closing| closing == word)
        {
            self.is_closing |= !is_within(word, lengths, symbols, self.budget)?;
            return self
                .record(place, Token::Word(word.clone()))
                .map(|()| word.clone());
        }
        let symbols: Vec<char> = symbols.chars().collect();
        let given: Vec<char> = if let Some(Token::Word(word)) = token {
            word.chars().collect()
        } else {
            Vec::new()
        };
        let length = match lengths {
            Value::Int(fixed) => fixed.clone(),
            _ => {
                let limits = self.limits(lengths, place)?;
                // An empty word would not be seen in the text.
                let nearest = |length: Int| limits.at(limits.nearest(&length.max(Int::ONE))?);
                match &mut self.choices {
                    Choices::Drawn(style, random) => {
                        nearest(draw(&limits, true, place, *style, random)?)?
                    }
                    Choices::Given(_) => nearest(given.len().into())?,
                }
            }
        };
        self.budget.reserve(length.saturate(), size_of::<char>())?;
        let letter = |index: u64| match &mut self.choices {
            Choices::Drawn(Style::Extreme(is_last), _) => {
                symbols[if *is_last { symbols.len() - 1 } else { 0 }]
            }
            Choices::Drawn(
                Style::Example {
                    reach,
                    sparsity,
                    prefers_last,
                    ..
                },
                random,
            ) => {
                let count = symbols.len().min(2 + *reach as usize);
                match random.u8(..16) < *sparsity {
                    true => symbols[if *prefers_last { symbols.len() - 1 } else { 0 }],
                    false => symbols[random.u32(0..count as u32) as usize],
                }
            }
            Choices::Drawn(_, random) => symbols[random.u32(0..symbols.len() as u32) as usize],
            Choices::Given(_) => *given
                .get(index as usize)
                .filter(|letter| symbols.contains(letter))
                .unwrap_or(&symbols[0]),
        };
        let word: String = (0..length.saturate()).map(letter).collect();
        self.record(place, Token::Word(word.clone())).map(|()| word)
    }

    fn edges(&mut self, place: &Place, outline: Outline) -> Result<Vec<Edge>> {
        if !outline.is_possible() {
            return Err(Error::input(format!(
                "{place} has too few vertices for its edges"
            )));
        }
        let is_parents = outline.form == GraphForm::Parents;
        let edges = match &mut self.choices {
            Choices::Drawn(Style::Extreme(false) | Style::Crowded, random) => {
                outline.draw(Skeleton::Path, false, random)
            }
            Choices::Drawn(Style::Extreme(true), random) => {
                outline.draw(Skeleton::Star, false, random)
            }
            Choices::Drawn(_, random) => {
                outline.draw(Skeleton::any(random), random.u8(..4) > 0, random)
            }
            Choices::Given(tokens) => {
                let mut vertex = || match tokens.next() {
                    Some(Token::Integer(number)) => number
                        .saturate_usize()
                        .saturating_sub(outline.first)
                        .min(outline.vertices - 1),
                    _ => 0,
                };
                let edge = |index: usize| [vertex(), if is_parents { index + 1 } else { vertex() }];
                outline.mended((0..outline.edges).map(edge).collect())
            }
        };
        // Dropping an edge lowers the count of edges, or in a tree that of the vertices.
        let counter = self.problem.counter_of_edges(place.variable.slot);
        for edge in &edges {
            if !is_parents {
                self.mark(Boundary::LineEnd);
            }
            self.mark(Boundary::Start);
            for end in &edge[..if is_parents { 1 } else { 2 }] {
                self.record(place, Token::Integer((end + outline.first).into()))?;
            }
            self.mark(Boundary::End(counter));
        }
        if !is_parents {
            self.mark(Boundary::LineEnd);
        }
        Ok(edges)
    }

    fn has_more(&mut self) -> Result<bool> {
        Ok(matches!(&self.choices, Choices::Given(tokens) if tokens.len() > 0))
    }

    fn breaks(&mut self, promise: &str) -> Result<()> {
        Err(Error::input(format!(
            "it does not keep to `require {}`",
            text::caption(promise)
        )))
    }

    fn accept(&mut self) -> Result<()> {
        if self.is_closing {
            Err(Error::input(
                "it passes its limits, and does not stop there",
            ))
        } else {
            Ok(())
        }
    }

    fn mark(&mut self, boundary: Boundary) {
        let Draft {
            tokens,
            passes,
            text,
            is_closed,
            ..
        } = &mut self.draft;
        match boundary {
            Boundary::LineEnd if text.is_empty() || text.ends_with('\n') => {}
            Boundary::LineEnd => text.push('\n'),
            Boundary::Stop => *is_closed = true,
            Boundary::Start => self.open_passes.push(tokens.len()),
            Boundary::End(slot) => {
                let count = slot.and_then(|slot| self.latest.get(&slot).copied());
                if let Some(start) = self.open_passes.pop() {
                    passes.push(Pass {
                        tokens: start..tokens.len(),
                        count,
                    });
                }
            }
        }
    }
}

impl Draft {
    /// The tokens without these passes, which must not overlap, and with their counts lowered.
    pub(super) fn without(&self, passes: &[&Pass]) -> Vec<Token> {
        let mut tokens: Vec<Option<Token>> = self.tokens.iter().cloned().map(Some).collect();
        for pass in passes {
            tokens[pass.tokens.clone()].fill(None);
            if let Some(Some(Token::Integer(count))) = pass.count.map(|count| &mut tokens[count]) {
                *count = &*count - 1;
            }
        }
        tokens.into_iter().flatten().collect()
    }

    /// The tokens with one of them changed.
    pub(super) fn with(&self, place: usize, token: Token) -> Vec<Token> {
        let mut tokens = self.tokens.clone();
        tokens[place] = token;
        tokens
    }

    /// The passes of each repetition, those of the outermost first.
    pub(super) fn repetitions(&self) -> Vec<Vec<&Pass>> {
        let mut passes: Vec<&Pass> = self
            .passes
            .iter()
            .filter(|pass| !pass.tokens.is_empty())
            .collect();
        let kind = |pass: &Pass| (pass.count, self.slots[pass.tokens.start]);
        passes.sort_by_key(|pass| (kind(pass), pass.tokens.start));
        passes
            .chunk_by(|a, b| kind(a) == kind(b) && a.tokens.end == b.tokens.start)
            .map(<[_]>::to_vec)
            .collect()
    }

    /// Adds a remark to the error that shows the generated input on which it was met.
    pub(super) fn blame(&self, error: Error) -> Error {
        if error.is_spent() || error.kind() == ErrorKind::Interrupted || self.text.is_empty() {
            return error;
        }
        error.help(format!(
            "this was met on a generated input, at `{}`",
            excerpt(&self.text)
        ))
    }

    /// How many numbers and letters it holds.
    pub(super) fn weight(&self) -> usize {
        self.tokens
            .iter()
            .map(|token| {
                if let Token::Word(word) = token {
                    word.len()
                } else {
                    1
                }
            })
            .sum()
    }
}

/// An input as a message shows it: on one line, and without its middle if it is long.
pub(super) fn excerpt(input: &str) -> String {
    text::shortened(input.trim_end()).replace('\n', " / ")
}

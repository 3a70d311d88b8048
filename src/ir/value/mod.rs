//! The values of the language. A position is a value, and its components have values for arguments.

mod position;

use std::cmp::Ordering;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use crate::base::{Budget, Error, Int, Result, text};
pub(crate) use position::{
    Args, Board, Coins, Component, GameId, Piece, Position, Run, Term, merged,
};

/// How deep lists may lie inside lists.
const MAX_DEPTH: u8 = 200;
/// A message shows no heavier value, since it would print all of it only to keep the start.
const HEAVIEST_SHOWN: u64 = 10_000;
/// A range up to this long is built when it is stored, so that it is the same key as the equal list.
const SHORT_RANGE: i64 = 1 << 16;

/// The derived equality and order are those of storage. The language's own are in [`Value::compare`].
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Value {
    Int(Int),
    Bool(bool),
    Text(Arc<Letters>),
    List(Arc<List>),
    Range(Arc<Range>),
    Position(Arc<Position>),
}

/// A string that knows how many letters it has, so that a long one is measured and indexed at once.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Letters {
    text: Box<str>,
    count: usize,
}

impl Deref for Letters {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

#[derive(PartialEq, Eq)]
pub(crate) struct List {
    hash: u64,
    /// How many values lie inside at any depth. Shared sublists make this far more than the memory used.
    weight: u32,
    depth: u8,
    pub holds_position: bool,
    pub items: Vec<Value>,
}

/// The hash differs between platforms, so it has no part in the order.
impl Ord for List {
    fn cmp(&self, other: &Self) -> Ordering {
        self.items.cmp(&other.items)
    }
}

impl PartialOrd for List {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for List {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

/// `length` integers from `first`, in steps of 1 or -1.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Range {
    pub first: Int,
    pub length: Int,
    pub step: i64,
}

impl Range {
    #[inline]
    pub(crate) fn at(&self, index: &Int) -> Int {
        &self.first + index * self.step
    }

    pub(crate) fn last(&self) -> Int {
        self.at(&(&self.length - 1))
    }

    /// The least and the greatest item.
    pub(crate) fn ends(&self) -> [Int; 2] {
        if self.step > 0 {
            [self.first.clone(), self.last()]
        } else {
            [self.last(), self.first.clone()]
        }
    }

    pub(crate) fn contains(&self, value: &Int) -> bool {
        let index = (value - &self.first) * self.step;
        !index.is_negative() && index < self.length
    }
}

impl<T: Into<Int>> From<T> for Value {
    #[inline]
    fn from(number: T) -> Self {
        Self::Int(number.into())
    }
}

impl Value {
    pub(crate) fn list(mut items: Vec<Self>) -> Result<Self> {
        let mut weight = items.len() as u64;
        let mut depth = 1;
        let mut holds_position = false;
        for item in &mut items {
            item.normalise()?;
            match item {
                Self::List(list) => {
                    weight += u64::from(list.weight);
                    depth = depth.max(list.depth + 1);
                    holds_position |= list.holds_position;
                }
                Self::Text(text) => weight += text.len() as u64,
                Self::Position(_) => holds_position = true,
                _ => {}
            }
        }
        if depth > MAX_DEPTH {
            return Err(Error::limit(format!(
                "lists lie more than {MAX_DEPTH} deep inside each other"
            )));
        }
        let weight = u32::try_from(weight)
            .ok()
            .filter(|&weight| weight <= 1 << 28);
        let weight =
            weight.ok_or_else(|| Error::limit("this list would hold more than 2 ** 28 values"))?;
        Ok(Self::List(Arc::new(List {
            hash: rustc_hash::FxBuildHasher.hash_one(&items),
            weight,
            depth,
            holds_position,
            items,
        })))
    }

    pub(crate) fn integers(items: impl IntoIterator<Item: Into<Int>>) -> Result<Self> {
        Self::list(items.into_iter().map(Self::from).collect())
    }

    pub(crate) fn text(text: impl Into<String>) -> Self {
        let text: String = text.into();
        Self::Text(Arc::new(Letters {
            count: text.chars().count(),
            text: text.into(),
        }))
    }

    /// The integers from `first` up to, but not including, `end`.
    pub(crate) fn range(first: Int, end: &Int) -> Self {
        Self::Range(Arc::new(Range {
            length: (end - &first).max(Int::ZERO),
            first,
            step: 1,
        }))
    }

    /// Gives the value the form in which it is stored.
    #[inline]
    pub(super) fn normalise(&mut self) -> Result<()> {
        if matches!(self, Self::Range(range) if range.length <= SHORT_RANGE) {
            let items = self.iter()?.collect();
            *self = Self::list(items)?;
        }
        Ok(())
    }

    /// Whether it is a list of lists or of strings, as a grid or a graph is.
    pub(crate) fn is_nested(&self) -> bool {
        let is_row = |item: &Self| matches!(item, Self::List(_) | Self::Text(_));
        matches!(self, Self::List(list) if list.items.iter().any(is_row))
    }

    /// The steps that it takes to go through the value once.
    #[inline]
    pub(crate) fn weight(&self) -> u64 {
        match self {
            Self::Int(int) => int.weight(),
            Self::List(list) => list.weight.into(),
            Self::Text(text) => text.len() as u64,
            _ => 0,
        }
    }

    fn kind(&self) -> &'static str {
        match self {
            Self::Int(_) => "an integer",
            Self::Bool(_) => "a boolean",
            Self::Text(_) => "a string",
            Self::List(_) | Self::Range(_) => "a list",
            Self::Position(_) => "a position",
        }
    }

    /// The error for finding this value where `wanted` is needed.
    #[cold]
    pub(crate) fn mismatch(&self, wanted: &str) -> Error {
        let shown = match self {
            Self::Position(_) => String::new(),
            _ if self.weight() > HEAVIEST_SHOWN => String::new(),
            _ => format!(" ({})", text::shortened(&self.to_string())),
        };
        let error = Error::input(format!(
            "expected {wanted}, but this is {}{shown}",
            self.kind()
        ));
        match (self, wanted) {
            (Self::Int(_), "a boolean") => error.help("compare it, as in `n % 2 != 0`"),
            (Self::Bool(_), "an integer") => error.help("write `if CONDITION then 1 else 0`"),
            (Self::Int(_), "a list") => error.help("a range is written `0..<n` or `1..=n`"),
            _ => error,
        }
    }

    #[inline]
    pub(crate) fn int(&self) -> Result<&Int> {
        self.as_int().ok_or_else(|| self.mismatch("an integer"))
    }

    /// The integer, if this is one. Unlike [`Self::int`], it spends no time on showing any other value.
    #[inline]
    pub(crate) fn as_int(&self) -> Option<&Int> {
        match self {
            Self::Int(int) => Some(int),
            _ => None,
        }
    }

    /// The integer, if this is one that fits a machine word.
    #[inline(always)]
    pub(crate) fn word(&self) -> Option<i64> {
        if let Self::Int(Int::Small(word)) = self {
            Some(*word)
        } else {
            None
        }
    }

    #[inline]
    pub(crate) fn is_negative(&self) -> bool {
        matches!(self, Self::Int(int) if int.is_negative())
    }

    /// An integer, or 1 and 0 for truth.
    #[inline]
    pub(crate) fn into_number(self) -> Result<Int> {
        match self {
            Self::Int(int) => Ok(int),
            Self::Bool(holds) => Ok(Int::Small(holds.into())),
            other => Err(other.mismatch("an integer or a boolean from the law")),
        }
    }

    #[inline]
    pub(crate) fn bool(&self) -> Result<bool> {
        if let Self::Bool(flag) = self {
            Ok(*flag)
        } else {
            Err(self.mismatch("a boolean"))
        }
    }

    pub(crate) fn str(&self) -> Result<&str> {
        self.as_str().ok_or_else(|| self.mismatch("a string"))
    }

    pub(crate) fn as_str(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The length of a list, range or string.
    pub(crate) fn length(&self) -> Result<Int> {
        match self {
            Self::List(list) => Ok(list.items.len().into()),
            Self::Range(range) => Ok(range.length.clone()),
            Self::Text(text) => Ok(text.count.into()),
            _ => Err(self.mismatch("a list")),
        }
    }

    /// The items of a list, range or string, without building them.
    #[inline]
    pub(crate) fn iter(&self) -> Result<Items<'_>> {
        match self {
            Self::List(list) => Ok(Items::List(list.items.iter())),
            Self::Range(range) => Ok(Items::Range {
                next: range.first.clone(),
                end: range.at(&range.length),
                step: range.step,
            }),
            Self::Text(text) => Ok(Items::Text(text.chars())),
            _ => Err(self.mismatch("a list")),
        }
    }

    /// The items, built if they fit the memory.
    pub(crate) fn items(&self, budget: &Budget) -> Result<Vec<Self>> {
        let each = if matches!(self, Self::Text(_)) {
            96
        } else {
            size_of::<Self>()
        };
        budget.reserve(self.length()?.saturate(), each)?;
        Ok(self.iter()?.collect())
    }

    /// A sequence of the same kind as this one, a string or a list, that holds `items`.
    pub(crate) fn with_items(&self, items: Vec<Self>) -> Result<Self> {
        match self {
            Self::Text(_) => Ok(Self::text(
                items.iter().map(Self::str).collect::<Result<String>>()?,
            )),
            _ => Self::list(items),
        }
    }

    /// The index of the first item that equals `sought`.
    pub(super) fn place_of(&self, sought: &Self) -> Result<Option<usize>> {
        for (index, item) in self.iter()?.enumerate() {
            if sought.compare(&item)?.is_eq() {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    pub(crate) fn ints(&self, budget: &Budget) -> Result<Vec<Int>> {
        self.items(budget)?
            .iter()
            .map(|item| item.int().cloned())
            .collect()
    }

    /// The language's order: integers by size, and lists and strings as in a dictionary.
    pub(crate) fn compare(&self, other: &Self) -> Result<Ordering> {
        match (self, other) {
            (Self::Int(left), Self::Int(right)) => Ok(left.cmp(right)),
            (Self::Bool(left), Self::Bool(right)) => Ok(left.cmp(right)),
            (Self::Text(left), Self::Text(right)) => Ok(left.cmp(right)),
            (Self::Range(left), Self::Range(right))
                if left.first == right.first && left.step == right.step =>
            {
                Ok(left.length.cmp(&right.length))
            }
            (Self::List(_) | Self::Range(_), Self::List(_) | Self::Range(_)) => {
                for (left, right) in self.iter()?.zip(other.iter()?) {
                    let order = left.compare(&right)?;
                    if order.is_ne() {
                        return Ok(order);
                    }
                }
                Ok(self.length()?.cmp(&other.length()?))
            }
            _ => Err(Error::input(format!(
                "{} cannot be compared with {}",
                self.kind(),
                other.kind()
            ))),
        }
    }
}

pub(crate) enum Items<'a> {
    List(std::slice::Iter<'a, Value>),
    Range { next: Int, end: Int, step: i64 },
    Text(std::str::Chars<'a>),
}

impl Iterator for Items<'_> {
    type Item = Value;

    #[inline]
    fn next(&mut self) -> Option<Value> {
        match self {
            Self::List(items) => items.next().cloned(),
            Self::Range { next, end, step } => {
                (next != end).then(|| Value::Int(std::mem::replace(next, &*next + *step)))
            }
            Self::Text(characters) => characters.next().map(Value::text),
        }
    }
}

/// Prints the value as the language reads it. A position needs its program for that.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(int) => int.fmt(f),
            Self::Bool(flag) => flag.fmt(f),
            Self::Text(text) => {
                let escaped = text
                    .replace('\\', "\\\\")
                    .replace('"', "\\\"")
                    .replace('\n', "\\n")
                    .replace('\t', "\\t");
                write!(f, "\"{escaped}\"")
            }
            Self::List(list) => write!(f, "[{}]", text::joined(&list.items, ", ")),
            Self::Range(range) if range.step == 1 => {
                write!(f, "{}..={}", range.first, range.last())
            }
            Self::Range(range) => write!(f, "reversed({}..={})", range.last(), range.first),
            Self::Position(_) => f.write_str("a position"),
        }
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

//! An expression as text, with what must be known to build on it.

use crate::emit::names::{is_in_word, unquoted};

/// How a value is held.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    /// An integer of 64 bits, or in Python of any size.
    Int,
    Wide,
    Bool,
    /// A string of one ASCII letter.
    Letter,
    Text,
    List(Box<Kind>),
}

impl Kind {
    pub(super) fn list(item: Self) -> Self {
        Self::List(item.into())
    }

    pub(super) fn is_scalar(&self) -> bool {
        !matches!(self, Self::Text | Self::List(_))
    }

    /// What a loop over a sequence gives.
    pub(super) fn item(&self) -> Self {
        if let Self::List(item) = self { Self::clone(item) } else { Self::Letter }
    }
}

/// How tightly an expression binds. The languages rank bit operations differently, so those always get brackets.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Level {
    Choice,
    Or,
    And,
    Not,
    Compare,
    Bits,
    Sum,
    Product,
    Prefix,
    Atom,
}

/// Who owns a sequence.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holding {
    Fresh,
    /// A variable, or a part of one.
    Place,
    /// In Rust, a reference to one.
    Reference,
}

#[derive(Clone)]
pub(super) struct Code {
    pub text: String,
    pub level: Level,
    pub kind: Kind,
    pub holding: Holding,
    /// Whether the compiler would take it for an integer of 32 bits, as it does a literal.
    pub is_untyped: bool,
}

impl Code {
    pub(super) fn new(kind: Kind, level: Level, text: impl Into<String>) -> Self {
        Self { text: text.into(), level, kind, holding: Holding::Fresh, is_untyped: false }
    }

    pub(super) fn atom(kind: Kind, text: impl Into<String>) -> Self {
        Self::new(kind, Level::Atom, text)
    }

    pub(super) fn place(kind: Kind, text: impl Into<String>) -> Self {
        Self { holding: Holding::Place, ..Self::atom(kind, text) }
    }

    pub(super) fn number(number: i64) -> Self {
        let level = if number < 0 { Level::Prefix } else { Level::Atom };
        Self { is_untyped: true, ..Self::new(Kind::Int, level, number.to_string()) }
    }

    pub(super) fn call(kind: Kind, callee: &str, args: &[&str]) -> Self {
        Self::atom(kind, format!("{callee}({})", args.join(", ")))
    }

    /// The text, in brackets unless it binds at least this tightly.
    pub(super) fn at(&self, least: Level) -> String {
        if self.level < least { format!("({})", self.text) } else { self.text.clone() }
    }

    pub(super) fn as_number(&self) -> Option<i64> {
        self.text.parse().ok()
    }

    /// Whether it is a name or a number, which may as well be written twice.
    pub(super) fn is_short(&self) -> bool {
        self.text.chars().all(is_in_word) || self.as_number().is_some()
    }

    /// Joins two operands by an operator of this level.
    pub(super) fn infix(kind: Kind, level: Level, left: &Self, mark: &str, right: &Self) -> Self {
        let operands = match level {
            Level::Or | Level::And => Level::Not,
            Level::Compare if left.kind == Kind::Bool => Level::Atom,
            Level::Compare => Level::Sum,
            Level::Sum => Level::Product,
            _ => Level::Prefix,
        };
        let is_chain = match level {
            Level::Compare => false,
            Level::Bits => left.level == level && left.last_bit_mark() == Some(mark),
            _ => left.level == level,
        };
        let left = left.at(if is_chain { level } else { operands });
        Self::new(kind, level, format!("{left} {mark} {}", right.at(operands)))
    }

    /// The last operator that stands outside all brackets.
    fn last_bit_mark(&self) -> Option<&'static str> {
        let mut depth = 0;
        for word in unquoted(&self.text).rsplit(' ') {
            if depth == 0
                && let Some(mark) = ["^", "&", "|", "<<", ">>"].into_iter().find(|mark| *mark == word)
            {
                return Some(mark);
            }
            depth += word.matches([')', ']']).count() as isize - word.matches(['(', '[']).count() as isize;
        }
        None
    }
}

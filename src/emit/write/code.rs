//! An emitted expression: its text, with the precedence, type and ownership that are needed to use it inside another.

use crate::emit::names::{is_in_word, unquoted};

/// The type of a value in the target language.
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

    /// The type of the items of a list or a string.
    pub(super) fn item(&self) -> Self {
        if let Self::List(item) = self {
            Self::clone(item)
        } else {
            Self::Letter
        }
    }
}

/// How tightly an expression binds. The languages rank bit operations differently, so those always get brackets.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Precedence {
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

/// Whether a sequence must be copied before it is kept, and borrowed before it is passed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ownership {
    /// A temporary, which can be moved.
    Fresh,
    /// A variable, or a part of one.
    Place,
    /// In Rust, a reference to one.
    Reference,
}

#[derive(Clone)]
pub(super) struct Code {
    pub text: String,
    pub precedence: Precedence,
    pub kind: Kind,
    pub ownership: Ownership,
    /// Whether the compiler would take it for an integer of 32 bits, as it does a literal.
    pub is_untyped: bool,
}

impl Code {
    pub(super) fn new(kind: Kind, precedence: Precedence, text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            precedence,
            kind,
            ownership: Ownership::Fresh,
            is_untyped: false,
        }
    }

    pub(super) fn atom(kind: Kind, text: impl Into<String>) -> Self {
        Self::new(kind, Precedence::Atom, text)
    }

    pub(super) fn place(kind: Kind, text: impl Into<String>) -> Self {
        Self {
            ownership: Ownership::Place,
            ..Self::atom(kind, text)
        }
    }

    pub(super) fn reference(kind: Kind, text: impl Into<String>) -> Self {
        Self {
            ownership: Ownership::Reference,
            ..Self::atom(kind, text)
        }
    }

    pub(super) fn condition(text: String) -> Self {
        Self::atom(Kind::Bool, text)
    }

    pub(super) fn number(number: i64) -> Self {
        let precedence = if number < 0 {
            Precedence::Prefix
        } else {
            Precedence::Atom
        };
        Self {
            is_untyped: true,
            ..Self::new(Kind::Int, precedence, number.to_string())
        }
    }

    pub(super) fn call(kind: Kind, callee: &str, args: &[&str]) -> Self {
        Self::atom(kind, format!("{callee}({})", args.join(", ")))
    }

    /// The text, in brackets unless it binds at least this tightly.
    pub(super) fn at(&self, least: Precedence) -> String {
        if self.precedence < least {
            format!("({})", self.text)
        } else {
            self.text.clone()
        }
    }

    pub(super) fn as_number(&self) -> Option<i64> {
        self.text.parse().ok()
    }

    /// Whether it is a name or a number, so that writing it twice costs nothing.
    pub(super) fn is_short(&self) -> bool {
        self.text.chars().all(is_in_word) || self.as_number().is_some()
    }

    /// Joins two operands by an operator of this level.
    pub(super) fn infix(
        kind: Kind,
        precedence: Precedence,
        left: &Self,
        symbol: &str,
        right: &Self,
    ) -> Self {
        let operands = match precedence {
            Precedence::Or | Precedence::And => Precedence::Not,
            Precedence::Compare if left.kind == Kind::Bool => Precedence::Atom,
            Precedence::Compare => Precedence::Sum,
            Precedence::Sum => Precedence::Product,
            _ => Precedence::Prefix,
        };
        let is_chain = match precedence {
            Precedence::Compare => false,
            Precedence::Bits => {
                left.precedence == precedence && left.last_bit_operator() == Some(symbol)
            }
            _ => left.precedence == precedence,
        };
        let left = left.at(if is_chain { precedence } else { operands });
        Self::new(
            kind,
            precedence,
            format!("{left} {symbol} {}", right.at(operands)),
        )
    }

    /// The last bitwise operator that stands outside all brackets.
    fn last_bit_operator(&self) -> Option<&'static str> {
        let mut depth = 0;
        for word in unquoted(&self.text).rsplit(' ') {
            if depth == 0
                && let Some(symbol) = ["^", "&", "|", "<<", ">>"]
                    .into_iter()
                    .find(|symbol| *symbol == word)
            {
                return Some(symbol);
            }
            depth += word.matches([')', ']']).count() as isize
                - word.matches(['(', '[']).count() as isize;
        }
        None
    }
}

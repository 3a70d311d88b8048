//! Reads rules and laws as automata. It mirrors the interpreter, on all integers at once.
//!
//! Whatever it cannot read is an error of the kind `Limit`, which names the construct.

mod arithmetic;
mod clauses;
mod expression;
mod functions;
mod idioms;
mod lists;
mod positions;
mod term;

use std::cell::{Cell, RefCell};

pub(super) use arithmetic::root_ratio;
pub(super) use functions::{Graph, Scale};
pub(super) use idioms::{by_roots, climb, square};
pub(super) use positions::{Choice, Part, Steps, Table};
pub(super) use term::{Term, Truth};

use super::automata::{Numeration, Set, Space};
use crate::base::{Budget, Error, Int, Result, Source, text};
use crate::ir::{Function, Node, Program, Slice, Value};

/// A value that depends on variables.
#[derive(Clone)]
pub(super) enum Symbolic {
    /// The same everywhere.
    Known(Value),
    Int(Term),
    /// An integer `v`, carried as the base to the power `v`.
    Exponent(Term),
    /// The sum of the digits of a natural number.
    DigitSum(Term),
    Bool(Truth),
    List(Vec<Symbolic>),
    /// Undefined everywhere.
    Fault,
}

/// The variables in scope, and the text and the function that they belong to.
#[derive(Clone)]
pub(super) struct Frame<'f> {
    pub slots: Vec<Option<Symbolic>>,
    source: Option<&'f Source>,
    function: Option<&'f Function>,
}

impl<'f> Frame<'f> {
    pub(super) fn new(args: Vec<Symbolic>, slots: usize, source: Option<&'f Source>) -> Self {
        let mut values: Vec<_> = args.into_iter().map(Some).collect();
        values.resize(slots.max(values.len()), None);
        Self {
            slots: values,
            source,
            function: None,
        }
    }

    pub(super) fn of(function: &'f Function, args: Vec<Symbolic>) -> Self {
        let source = function.source().map(|source| &**source);
        Self {
            function: Some(function),
            ..Self::new(args, function.slots, source)
        }
    }

    /// The error for a construct that automata cannot express.
    fn outside(&self, node: &Node) -> Error {
        let written = self
            .source
            .and_then(|source| source.text.get(node.span.range()));
        let shown = match (written, self.function) {
            (Some(written), _) => text::joined(written.split_whitespace(), " "),
            (None, Some(function)) if function.slots == function.params.len() => {
                crate::emit::formula(node, &function.params)
            }
            (None, _) => return Error::limit("automata cannot express a part of the law"),
        };
        Error::limit(format!(
            "automata cannot express `{}`",
            text::shortened(&shown)
        ))
    }
}

pub(super) struct Reader<'a> {
    pub program: &'a Program,
    pub space: Space<'a>,
    /// Those that calls have named so far. A [`Part`] holds a place in this list.
    pub slices: RefCell<Vec<Slice>>,
    /// The recursive functions whose graphs have been proved.
    graphs: RefCell<Vec<(Function, Graph)>>,
    /// The recursive function whose graph is being proved.
    assumed: RefCell<Option<(Function, Graph)>>,
    depth: Cell<usize>,
    /// The last value of a family's variables that have no clause.
    pub bound: RefCell<Option<Int>>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(
        program: &'a Program,
        slices: Vec<Slice>,
        numeration: Numeration,
        budget: &'a Budget,
    ) -> Self {
        Self {
            program,
            space: Space::new(numeration, budget),
            slices: slices.into(),
            graphs: RefCell::default(),
            assumed: RefCell::default(),
            depth: Cell::new(0),
            bound: RefCell::default(),
        }
    }

    pub(super) fn defined(&self, value: &Symbolic) -> Result<Set> {
        match value {
            Symbolic::Known(_) => Ok(Set::constant(true)),
            Symbolic::Fault => Ok(Set::constant(false)),
            Symbolic::Int(term) | Symbolic::Exponent(term) | Symbolic::DigitSum(term) => {
                self.space.defined(term)
            }
            Symbolic::Bool(truth) => Ok(truth.defined.clone()),
            Symbolic::List(items) => self.all_defined(items),
        }
    }

    fn all_defined(&self, values: &[Symbolic]) -> Result<Set> {
        values.iter().try_fold(Set::constant(true), |all, value| {
            self.space.and(&all, &self.defined(value)?)
        })
    }

    /// The value where the condition holds, and undefined elsewhere. `None` if that cannot be said.
    fn only(&self, value: Symbolic, condition: &Set) -> Result<Option<Symbolic>> {
        let space = &self.space;
        Ok(match value {
            _ if condition.is_plainly_all() => Some(value),
            Symbolic::Fault => Some(value),
            Symbolic::Exponent(term) => Some(Symbolic::Exponent(space.only(&term, condition)?)),
            Symbolic::DigitSum(term) => Some(Symbolic::DigitSum(space.only(&term, condition)?)),
            Symbolic::List(items) if !items.is_empty() => {
                let items = items.into_iter().map(|item| self.only(item, condition));
                items.collect::<Result<Option<_>>>()?.map(Symbolic::List)
            }
            _ if let Some(Truth { yes, defined }) = value.truth() => Some(Symbolic::Bool(Truth {
                yes: space.and(&yes, condition)?,
                defined: space.and(&defined, condition)?,
            })),
            _ => self
                .plain(&value)?
                .map(|term| space.only(&term, condition))
                .transpose()?
                .map(Symbolic::Int),
        })
    }

    /// An integer as a term for itself.
    pub(super) fn plain(&self, value: &Symbolic) -> Result<Option<Term>> {
        match value {
            Symbolic::Known(Value::Int(int)) => Ok(Some(Term::number(int.clone()))),
            Symbolic::Int(term) => Ok(Some(term.clone())),
            Symbolic::Fault => Ok(Some(Term::default())),
            Symbolic::Exponent(power) => self.space.by_values(power, |power| {
                Ok(self
                    .space
                    .numeration
                    .digits(power)
                    .len()
                    .checked_sub(1)
                    .map(Term::number))
            }),
            _ => Ok(None),
        }
    }

    /// An integer as a term for the base to its power.
    pub(super) fn power(&self, value: &Symbolic) -> Result<Option<Term>> {
        match value {
            _ if !matches!(self.space.numeration, Numeration::Base(_)) => Ok(None),
            Symbolic::Exponent(power) => Ok(Some(power.clone())),
            _ => self
                .plain(value)?
                .map(|exponent| self.space.place(&exponent))
                .transpose(),
        }
    }
}

impl Symbolic {
    pub(super) fn integers(terms: &[Term]) -> Vec<Self> {
        terms.iter().cloned().map(Self::Int).collect()
    }

    pub(super) fn truth(&self) -> Option<Truth> {
        match self {
            Self::Known(Value::Bool(holds)) => Some(Truth::total(Set::constant(*holds))),
            Self::Bool(truth) => Some(truth.clone()),
            Self::Fault => Some(Truth {
                yes: Set::constant(false),
                defined: Set::constant(false),
            }),
            _ => None,
        }
    }

    /// The items of a list, or of a range of at most `most`.
    fn items(&self, most: i64) -> Option<Vec<Self>> {
        match self {
            Self::List(items) => Some(items.clone()),
            Self::Known(Value::Range(range)) if range.length > most => None,
            Self::Known(list @ (Value::List(_) | Value::Range(_))) => {
                Some(list.iter().ok()?.map(Self::Known).collect())
            }
            _ => None,
        }
    }
}

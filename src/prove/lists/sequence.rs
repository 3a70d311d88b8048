//! Lists and words of unknown length, as functions from places to items.

use std::rc::Rc;

use super::logic::{Join, Number, Open, Term, Terms};
use crate::base::{Error, Result};

/// What an expression gives.
#[derive(Clone)]
pub(super) enum Symbol {
    Number(Term),
    Truth(Term),
    /// A list that is written out, whose items may be of any kind.
    Tuple(Rc<[Symbol]>),
    Sequence(Rc<Sequence>),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Numbers,
    Truths,
    /// A list of strings of one letter each, by their code points.
    Letters,
    /// A string, likewise.
    Word,
}

/// The items at the kept places from 0 to before `span`.
#[derive(Clone)]
pub(super) struct Sequence {
    pub kind: Kind,
    pub span: Term,
    /// `None` keeps every place.
    pub kept: Option<Open>,
    pub item: Open,
    /// The same items in a simpler order, for folds that take no notice of order.
    pub shuffled: Option<Rc<Sequence>>,
    /// The same items as a list and one more, if it was built from those.
    pub grown_from: Option<(Rc<Sequence>, Term)>,
}

pub(super) fn unreadable(what: &str) -> Error {
    Error::limit(format!("a proof about lists cannot read {what}"))
}

impl From<Sequence> for Symbol {
    fn from(sequence: Sequence) -> Self {
        Self::Sequence(sequence.into())
    }
}

impl Symbol {
    pub(super) fn number(&self) -> Result<Term> {
        match self {
            Self::Number(term) => Ok(*term),
            _ => Err(unreadable("arithmetic on anything but numbers")),
        }
    }

    pub(super) fn truth(&self) -> Result<Term> {
        match self {
            Self::Truth(term) => Ok(*term),
            _ => Err(unreadable("a condition that is not a boolean")),
        }
    }

    /// The symbol as an item, with the kind of a list of such items.
    pub(super) fn item(&self, terms: &Terms) -> Result<(Term, Kind)> {
        match self {
            Self::Number(term) => Ok((*term, Kind::Numbers)),
            Self::Truth(term) => Ok((*term, Kind::Truths)),
            Self::Sequence(word)
                if word.kind == Kind::Word
                    && word.kept.is_none()
                    && terms.as_constant(word.span) == Some(1) =>
            {
                Ok((word.at(terms.constant(0), terms), Kind::Letters))
            }
            _ => Err(unreadable("a list of lists")),
        }
    }

    pub(super) fn sequence(&self, terms: &Terms) -> Result<Rc<Sequence>> {
        match self {
            Self::Sequence(sequence) => Ok(sequence.clone()),
            Self::Tuple(symbols) => {
                let items = symbols
                    .iter()
                    .map(|symbol| symbol.item(terms))
                    .collect::<Result<Vec<_>>>()?;
                let kind = items.first().map_or(Kind::Numbers, |&(_, kind)| kind);
                if items.iter().any(|&(_, other)| other != kind) {
                    return Err(unreadable("a list of mixed items"));
                }
                Ok(Sequence::written(
                    kind,
                    &items.iter().map(|&(term, _)| term).collect::<Vec<_>>(),
                    terms,
                )
                .into())
            }
            _ => Err(unreadable("a number where a list is wanted")),
        }
    }

    pub(super) fn either(condition: Term, yes: &Self, no: &Self, terms: &Terms) -> Result<Self> {
        Ok(match (yes, no) {
            (Self::Number(yes), _) => Self::Number(terms.either(condition, *yes, no.number()?)),
            (Self::Truth(yes), _) => Self::Truth(terms.either_truth(condition, *yes, no.truth()?)),
            _ => {
                let [yes, no] = [yes.sequence(terms)?, no.sequence(terms)?];
                let kind = yes.shared_kind(&no, terms)?;
                let kept = |place| {
                    terms.either_truth(condition, yes.keeps(place, terms), no.keeps(place, terms))
                };
                Sequence {
                    kind,
                    span: terms.either(condition, yes.span, no.span),
                    kept: yes.kept.or(no.kept).map(|_| terms.open(kept)),
                    item: terms.open(|place| {
                        kind.either(condition, yes.at(place, terms), no.at(place, terms), terms)
                    }),
                    shuffled: None,
                    grown_from: None,
                }
                .into()
            }
        })
    }

    pub(super) fn equals(&self, other: &Self, terms: &Terms) -> Result<Term> {
        Ok(match self {
            Self::Number(number) => terms.equal(*number, other.number()?),
            Self::Truth(truth) => terms.either_truth(*truth, other.truth()?, !other.truth()?),
            _ => {
                let [left, right] = [self.sequence(terms)?, other.sequence(terms)?];
                let is_shorter = terms.as_constant(right.span).is_some();
                let [whole, part] = if is_shorter {
                    [left, right]
                } else {
                    [right, left]
                };
                terms.and([
                    terms.equal(whole.span, part.span),
                    whole.has_at(terms.constant(0), &part, terms)?,
                ])
            }
        })
    }
}

impl Kind {
    fn either(self, condition: Term, yes: Term, no: Term, terms: &Terms) -> Term {
        if self == Self::Truths {
            terms.either_truth(condition, yes, no)
        } else {
            terms.either(condition, yes, no)
        }
    }

    /// The kind of a list of the same items.
    pub(super) fn listed(self) -> Self {
        if self == Self::Word {
            Self::Letters
        } else {
            self
        }
    }

    pub(super) fn symbol(self, item: Term, terms: &Terms) -> Symbol {
        match self {
            Self::Numbers => Symbol::Number(item),
            Self::Truths => Symbol::Truth(item),
            Self::Letters | Self::Word => Sequence::written(Self::Word, &[item], terms).into(),
        }
    }
}

impl Sequence {
    pub(super) fn whole(
        kind: Kind,
        span: Term,
        item: impl FnOnce(Term) -> Term,
        terms: &Terms,
    ) -> Self {
        Self {
            kind,
            span,
            kept: None,
            item: terms.open(item),
            shuffled: None,
            grown_from: None,
        }
    }

    pub(super) fn written(kind: Kind, items: &[Term], terms: &Terms) -> Self {
        let item = |place| {
            let mut later = items.last().copied().unwrap_or_else(|| terms.constant(0));
            for (index, &item) in items.iter().enumerate().rev().skip(1) {
                later = kind.either(
                    terms.at_most(place, terms.constant(index as Number)),
                    item,
                    later,
                    terms,
                );
            }
            later
        };
        Self::whole(kind, terms.constant(items.len() as Number), item, terms)
    }

    /// The numbers from `first` to before `end`.
    pub(super) fn range(first: Term, end: Term, terms: &Terms) -> Self {
        let span = terms.max(terms.subtract(end, first), terms.constant(0));
        Self::whole(Kind::Numbers, span, |place| terms.add(first, place), terms)
    }

    pub(super) fn at(&self, place: Term, terms: &Terms) -> Term {
        terms.at(self.item, place)
    }

    pub(super) fn keeps(&self, place: Term, terms: &Terms) -> Term {
        terms.and([
            terms.is_below(place, self.span),
            self.kept.map_or(Term::TRUE, |kept| terms.at(kept, place)),
        ])
    }

    pub(super) fn in_any_order(&self) -> &Self {
        self.shuffled.as_deref().unwrap_or(self)
    }

    /// Fails unless each item's index is its place.
    pub(super) fn require_whole(&self) -> Result<()> {
        self.kept
            .map_or(Ok(()), |_| Err(unreadable("an index into a filtered list")))
    }

    fn shared_kind(&self, other: &Self, terms: &Terms) -> Result<Kind> {
        let is_empty_list =
            |list: &Self| list.kind == Kind::Numbers && terms.as_constant(list.span) == Some(0);
        match (self.kind, other.kind) {
            (left, right) if left == right => Ok(left),
            (Kind::Letters, _) if is_empty_list(other) => Ok(Kind::Letters),
            (_, Kind::Letters) if is_empty_list(self) => Ok(Kind::Letters),
            _ => Err(unreadable("a list of mixed items")),
        }
    }

    pub(super) fn length(&self, terms: &Terms) -> Term {
        match self.kept {
            None => self.span,
            // The count is never the greater, but a proof could not show that.
            Some(_) => terms.min(
                self.total(Join::Sum, |_| terms.constant(1), terms),
                self.span,
            ),
        }
    }

    /// The sum or the xor of a function of the items.
    pub(super) fn total(
        &self,
        join: Join,
        of_item: impl FnOnce(Term) -> Term,
        terms: &Terms,
    ) -> Term {
        let list = self.in_any_order();
        terms.total(
            join,
            |place| list.keeps(place, terms),
            |place| of_item(list.at(place, terms)),
        )
    }

    pub(super) fn any(&self, of_item: impl FnOnce(Term) -> Term, terms: &Terms) -> Term {
        let list = self.in_any_order();
        terms.any(|place| terms.and([list.keeps(place, terms), of_item(list.at(place, terms))]))
    }

    pub(super) fn has_items(&self, terms: &Terms) -> Term {
        self.kept.map_or_else(
            || terms.positive(self.span),
            |_| self.any(|_| Term::TRUE, terms),
        )
    }

    /// The least item for a `sign` of 1, and the greatest for -1.
    pub(super) fn extreme(&self, sign: Number, terms: &Terms) -> Term {
        let list = self.in_any_order();
        let key = |place| terms.linear([(sign, list.at(place, terms))], 0);
        list.at(terms.least(|place| list.keeps(place, terms), key), terms)
    }

    pub(super) fn mex(&self, terms: &Terms) -> Term {
        let list = self.in_any_order();
        let length = list.length(terms);
        let is_missing = |number| {
            let is_there = list.any(|item| terms.equal(item, number), terms);
            terms.and([terms.is_below(number, terms.shifted(length, 1)), !is_there])
        };
        let mex = terms.least(is_missing, |number| number);
        // By the pigeonhole principle some such number is missing, and only the length if all items are below it.
        let has_stray = list.any(|item| !terms.is_below(item, length), terms);
        let pigeonholes = terms.and([
            is_missing(mex),
            terms.implies([has_stray], terms.less(mex, length)),
        ]);
        terms.know(mex, terms.implies([terms.natural(length)], pigeonholes));
        mex
    }

    /// That the items of `part` stand in this one from `start` on, if it is long enough.
    pub(super) fn has_at(&self, start: Term, part: &Self, terms: &Terms) -> Result<Term> {
        self.require_whole()?;
        part.require_whole()?;
        if self.shared_kind(part, terms)? == Kind::Truths {
            return Err(unreadable("a comparison of lists of booleans"));
        }
        Ok(!terms.any(|place| {
            let agrees = terms.equal(
                self.at(terms.add(start, place), terms),
                part.at(place, terms),
            );
            terms.and([part.keeps(place, terms), !agrees])
        }))
    }

    /// The sequence of `span` places, each of which takes what this one has at some place.
    pub(super) fn rearranged(
        &self,
        span: Term,
        source: impl Fn(Term) -> Term,
        terms: &Terms,
    ) -> Self {
        Self {
            kept: self
                .kept
                .map(|kept| terms.open(|place| terms.at(kept, source(place)))),
            ..Self::whole(
                self.kind,
                span,
                |place| self.at(source(place), terms),
                terms,
            )
        }
    }

    pub(super) fn reversed(&self, terms: &Terms) -> Self {
        Self {
            shuffled: Some(self.in_any_order().clone().into()),
            ..self.rearranged(
                self.span,
                |place| terms.linear([(1, self.span), (-1, place)], -1),
                terms,
            )
        }
    }

    pub(super) fn joined(&self, next: &Self, terms: &Terms) -> Result<Self> {
        let kind = self.shared_kind(next, terms)?;
        let is_first = |place| terms.less(place, self.span);
        let later = |place| terms.subtract(place, self.span);
        let kept = |place| {
            terms.either_truth(
                is_first(place),
                self.keeps(place, terms),
                next.keeps(later(place), terms),
            )
        };
        let item = |place| {
            kind.either(
                is_first(place),
                self.at(place, terms),
                next.at(later(place), terms),
                terms,
            )
        };
        let shuffled = match self.shuffled.as_ref().or(next.shuffled.as_ref()) {
            Some(_) => Some(
                self.in_any_order()
                    .joined(next.in_any_order(), terms)?
                    .into(),
            ),
            None => None,
        };
        let only_item = |list: &Self| {
            let is_single = list.kept.is_none() && terms.as_constant(list.span) == Some(1);
            is_single.then(|| list.at(terms.constant(0), terms))
        };
        let grown_from = match (only_item(next), only_item(self), &self.grown_from) {
            (Some(new), ..) => Some((self.clone().into(), new)),
            (_, Some(new), _) => Some((next.clone().into(), new)),
            (.., Some((start, new))) => Some((start.joined(next, terms)?.into(), *new)),
            _ => None,
        };
        Ok(Self {
            kept: self.kept.or(next.kept).map(|_| terms.open(kept)),
            shuffled,
            grown_from,
            ..Self::whole(kind, terms.add(self.span, next.span), item, terms)
        })
    }

    pub(super) fn sorted(&self, terms: &Terms) -> Self {
        let list = Self {
            kind: self.kind.listed(),
            ..self.in_any_order().clone()
        };
        let kept = terms.open(|place| list.keeps(place, terms));
        let count = list.length(terms);
        let sorted = Self::whole(
            list.kind,
            count,
            |rank| list.at(terms.place_of_rank(kept, list.item, count, rank), terms),
            terms,
        );
        Self {
            shuffled: Some(list.into()),
            ..sorted
        }
    }

    pub(super) fn unique(&self, terms: &Terms) -> Self {
        let is_first = |place| {
            let repeats = terms.any(|earlier| {
                let agrees = terms.equal(self.at(earlier, terms), self.at(place, terms));
                terms.and([
                    self.keeps(earlier, terms),
                    terms.less(earlier, place),
                    agrees,
                ])
            });
            !repeats
        };
        Self {
            kind: self.kind.listed(),
            ..self.keeping(is_first, terms)
        }
    }

    /// The items at some of the kept places.
    pub(super) fn keeping(&self, is_kept: impl FnOnce(Term) -> Term, terms: &Terms) -> Self {
        let kept = terms.open(|place| terms.and([self.keeps(place, terms), is_kept(place)]));
        Self {
            kept: Some(kept),
            shuffled: None,
            grown_from: None,
            ..self.clone()
        }
    }

    pub(super) fn without(&self, index: Term, terms: &Terms) -> Result<Self> {
        let after = terms.linear([(1, self.span), (-1, index)], -1);
        let later = self.rearranged(
            after,
            |place| terms.linear([(1, index), (1, place)], 1),
            terms,
        );
        self.rearranged(index, |place| place, terms)
            .joined(&later, terms)
    }

    /// A sorted list with one more item in its place.
    pub(super) fn with_inserted(&self, new: Term, terms: &Terms) -> Self {
        let span = terms.shifted(self.span, 1);
        let comes_later = |place| {
            let is_past = terms.or([
                terms.equal(place, self.span),
                terms.less(new, self.at(place, terms)),
            ]);
            terms.and([terms.is_below(place, span), is_past])
        };
        let gap = terms.least(comes_later, |place| place);
        let item = |place| {
            let from_gap = terms.either(
                terms.equal(place, gap),
                new,
                self.at(terms.shifted(place, -1), terms),
            );
            terms.either(terms.less(place, gap), self.at(place, terms), from_gap)
        };
        Self::whole(self.kind.listed(), span, item, terms)
    }
}

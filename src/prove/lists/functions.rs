//! Reads comprehensions, folds and the functions of lists.

use std::rc::Rc;

use super::logic::{Join, Term};
use super::reader::{Frame, Reader, bind};
use super::sequence::{Kind, Sequence, Symbol, unreadable};
use crate::base::Result;
use crate::ir::{Binary, ListFunction, Node, Op};

/// Reads the body of a comprehension.
type Body<'b, 'a> = dyn FnMut(&mut Reader<'a>, &Frame) -> Result<Symbol> + 'b;

fn of_numbers(list: Rc<Sequence>) -> Result<Rc<Sequence>> {
    match list.kind {
        Kind::Numbers => Ok(list),
        _ => Err(unreadable("arithmetic on anything but numbers")),
    }
}

impl<'a> Reader<'a> {
    pub(super) fn numbers(&mut self, node: &Node, frame: &Frame) -> Result<Rc<Sequence>> {
        of_numbers(self.symbol(node, frame)?.sequence(self.terms)?)
    }

    /// Binds the names of some `let`s, and adds the conditions among them to the path.
    fn pass(&mut self, clauses: &[Node], frame: &mut Frame) -> Result<()> {
        for clause in clauses {
            let symbol = self.symbol(&clause.args[0], frame)?;
            match &clause.op {
                Op::Let(pattern) => bind(pattern, symbol, frame)?,
                Op::Filter(_) => self.path.push(symbol.truth()?),
                _ => return Err(unreadable("a list that two loops build")),
            }
        }
        Ok(())
    }

    pub(super) fn comprehension(
        &mut self,
        clauses: &[Node],
        frame: &Frame,
        body: &mut Body<'_, 'a>,
    ) -> Result<Sequence> {
        let terms = self.terms;
        let start = self.path.len();
        let mut frame = frame.clone();
        let Some(place) = clauses
            .iter()
            .position(|clause| matches!(clause.op, Op::For(_)))
        else {
            return Err(unreadable("a comprehension with no loop"));
        };
        let (Op::For(pattern), source) = (&clauses[place].op, &clauses[place].args[0]) else {
            unreachable!()
        };
        self.pass(&clauses[..place], &mut frame)?;
        let opening = terms.and(self.path[start..].iter().copied());
        let source = self.symbol(source, &frame)?.sequence(terms)?;
        if source.kind == Kind::Truths {
            return Err(unreadable("a loop over booleans"));
        }

        // The body is read once, at an unknown item, so that it serves the items in any order.
        let item = terms.unknown();
        self.path
            .push(source.any(|other| terms.equal(other, item), terms));
        bind(pattern, source.kind.symbol(item, terms), &mut frame)?;
        let inner = self.path.len();
        self.pass(&clauses[place + 1..], &mut frame)?;
        let passes = terms.and(self.path[inner..].iter().copied());
        let (value, kind) = body(self, &frame)?.item(terms)?;
        self.path.truncate(start);

        let mapped = |list: &Sequence| {
            let of_item = |term, place| terms.replaced(term, item, list.at(place, terms));
            let kept = |place| {
                terms.and([
                    list.kept.map_or(Term::TRUE, |kept| terms.at(kept, place)),
                    of_item(passes, place),
                ])
            };
            Sequence {
                kept: (passes != Term::TRUE || list.kept.is_some()).then(|| terms.open(kept)),
                ..Sequence::whole(
                    kind,
                    terms.either(opening, list.span, terms.constant(0)),
                    |place| of_item(value, place),
                    terms,
                )
            }
        };
        Ok(Sequence {
            shuffled: source.shuffled.as_deref().map(|list| mapped(list).into()),
            ..mapped(&source)
        })
    }

    pub(super) fn fold(&mut self, op: Binary, list: &Node, frame: &Frame) -> Result<Symbol> {
        let terms = self.terms;
        let second_loop = list.comprehension().and_then(|(clauses, _)| {
            (0..clauses.len())
                .filter(|&place| matches!(clauses[place].op, Op::For(_)))
                .nth(1)
        });
        let items = match second_loop {
            Some(place) if op.neutral().is_some() => {
                let inner = Node::built(Op::Each, list.args[place..].to_vec());
                self.comprehension(&list.args[..place], frame, &mut |reader, frame| {
                    reader.fold(op, &inner, frame)
                })?
                .into()
            }
            _ => self.symbol(list, frame)?.sequence(terms)?,
        };
        Ok(match (op, items.kind) {
            (Binary::Or, Kind::Truths) => Symbol::Truth(items.any(|truth| truth, terms)),
            (Binary::And, Kind::Truths) => Symbol::Truth(!items.any(|truth| !truth, terms)),
            (Binary::Add, Kind::Numbers) => {
                Symbol::Number(items.total(Join::Sum, |number| number, terms))
            }
            (Binary::Min | Binary::Max, Kind::Numbers) => {
                self.require(items.has_items(terms));
                let (sign, end) = match op {
                    Binary::Min => (1, terms.constant(0)),
                    _ => (-1, terms.shifted(items.span, -1)),
                };
                Symbol::Number(if self.is_ascending(&items)? {
                    items.at(end, terms)
                } else {
                    items.extreme(sign, terms)
                })
            }
            _ => return Err(unreadable(&format!("this use of `{}`", op.fold_name()))),
        })
    }

    /// The symbol as an item of a list, if it could be one.
    fn item_for(&self, list: &Sequence, symbol: &Symbol) -> Result<Term> {
        match symbol.item(self.terms)? {
            (item, kind) if kind == list.kind.listed() && kind != Kind::Truths => Ok(item),
            _ => Err(unreadable("a list of mixed items")),
        }
    }

    pub(super) fn contains(&self, list: &Sequence, sought: &Symbol) -> Result<Term> {
        let terms = self.terms;
        if let (Kind::Word, Symbol::Sequence(part)) = (list.kind, sought) {
            let start = terms.unknown();
            let fits = terms.is_below(start, terms.linear([(1, list.span), (-1, part.span)], 1));
            let stands_there = terms.and([fits, list.has_at(start, part, terms)?]);
            return Ok(terms.any(|place| terms.replaced(stands_there, start, place)));
        }
        let sought = self.item_for(list, sought)?;
        Ok(list.any(|item| terms.equal(item, sought), terms))
    }

    fn index_into(&mut self, list: &Sequence, index: &Symbol) -> Result<Term> {
        list.require_whole()?;
        let index = index.number()?;
        self.require(self.terms.is_below(index, list.span));
        Ok(index)
    }

    pub(super) fn indexed(&mut self, list: &Node, index: &Node, frame: &Frame) -> Result<Symbol> {
        let terms = self.terms;
        let list = self.symbol(list, frame)?.sequence(terms)?;
        if !index.is_range() {
            let index = self.symbol(index, frame)?;
            let index = self.index_into(&list, &index)?;
            return Ok(list.kind.symbol(list.at(index, terms), terms));
        }
        list.require_whole()?;
        let [first, end] = self.ends(index, frame)?;
        self.require(terms.natural(first));
        let end = self.lesser(end, list.span)?;
        let span = terms.subtract(end, self.lesser(first, end)?);
        Ok(list
            .rearranged(span, |place| terms.add(first, place), terms)
            .into())
    }

    fn is_ascending(&self, list: &Sequence) -> Result<bool> {
        Ok(list.kept.is_none() && self.is_sure(self.terms.rises(list.item, list.span, 0))?)
    }

    /// If all but one of the items are known to be in order, that one is put in its place, which a proof follows more easily.
    fn sorted(&self, list: &Sequence) -> Result<Sequence> {
        let terms = self.terms;
        let sorted = list.sorted(terms);
        Ok(match &list.grown_from {
            Some((rest, new)) if self.is_ascending(rest)? => Sequence {
                shuffled: sorted.shuffled,
                ..rest.with_inserted(*new, terms)
            },
            _ => sorted,
        })
    }

    pub(super) fn function(&mut self, function: ListFunction, args: &[Symbol]) -> Result<Symbol> {
        use ListFunction::*;
        let terms = self.terms;
        let is_readable = matches!(
            function,
            Len | NimSum
                | Mex
                | Count
                | IndexOf
                | Replace
                | Without
                | Reversed
                | Sorted
                | Unique
                | Differences
                | Concat
        );
        if !is_readable {
            return Err(unreadable(&format!("`{}`", function.name())));
        }
        let list = args[0].sequence(terms)?;
        let [zero, one] = [0, 1].map(|number| terms.constant(number));
        Ok(match (function, list.kind) {
            (Len, _) => Symbol::Number(list.length(terms)),
            (NimSum, Kind::Numbers) => Symbol::Number(list.total(Join::Xor, |item| item, terms)),
            (Mex, Kind::Numbers) => {
                self.require(!list.any(|item| !terms.natural(item), terms));
                Symbol::Number(list.mex(terms))
            }
            (Count, _) => {
                let sought = self.item_for(&list, &args[1])?;
                Symbol::Number(list.total(
                    Join::Sum,
                    |item| terms.either(terms.equal(item, sought), one, zero),
                    terms,
                ))
            }
            (IndexOf, _) => {
                list.require_whole()?;
                let sought = self.item_for(&list, &args[1])?;
                let is_there = |place| {
                    terms.and([
                        list.keeps(place, terms),
                        terms.equal(list.at(place, terms), sought),
                    ])
                };
                let index = terms.least(is_there, |place| place);
                self.require(is_there(index));
                Symbol::Number(index)
            }
            (Replace, _) => {
                let index = self.index_into(&list, &args[1])?;
                let new = self.item_for(&list, &args[2])?;
                let item =
                    |place| terms.either(terms.equal(place, index), new, list.at(place, terms));
                let grown_from = Some((list.without(index, terms)?.into(), new));
                Sequence {
                    grown_from,
                    ..Sequence::whole(list.kind, list.span, item, terms)
                }
                .into()
            }
            (Without, _) => list
                .without(self.index_into(&list, &args[1])?, terms)?
                .into(),
            (Reversed, _) => list.reversed(terms).into(),
            (Sorted, kind) if kind != Kind::Truths => self.sorted(&list)?.into(),
            (Unique, kind) if kind != Kind::Truths => list.unique(terms).into(),
            (Differences, Kind::Numbers) => {
                list.require_whole()?;
                let span = terms.subtract(list.span, self.lesser(one, list.span)?);
                let item = |place| {
                    terms.subtract(
                        list.at(terms.shifted(place, 1), terms),
                        list.at(place, terms),
                    )
                };
                Sequence::whole(Kind::Numbers, span, item, terms).into()
            }
            (Concat, Kind::Letters) => Sequence {
                kind: Kind::Word,
                ..list.rearranged(list.span, |place| place, terms)
            }
            .into(),
            _ => return Err(unreadable(&format!("this use of `{}`", function.name()))),
        })
    }
}

//! The operators and functions of the language, on terms.
//!
//! Any of them can be applied to known values, at the price of a question about each cell. The cases here spare those
//! questions, which would otherwise double the paths with each cell of the board.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::path::Path;
use super::term::{Evaluated, Guard, Item, Place, Sequence, Stuck, Term};
use crate::base::Int;
use crate::ir::{Binary, ListFunction, Value};

/// A mask has at most this many bits.
const MOST_BITS: u64 = 4096;

fn bit(is_set: bool) -> Term {
    Term::Known(i64::from(is_set).into())
}

/// The bits of a mask, or of a known natural number.
pub(super) fn bits_of(number: &Term) -> Option<Vec<Term>> {
    match number {
        Term::Bits(bits) => Some(bits.to_vec()),
        Term::Known(Value::Int(int)) if !int.is_negative() && int.bit_length() <= MOST_BITS => {
            Some(
                (0..int.bit_length())
                    .map(|index| bit(int.bit(index)))
                    .collect(),
            )
        }
        _ => None,
    }
}

impl Path<'_> {
    pub(super) fn binary(&mut self, op: Binary, left: &Term, right: &Term) -> Evaluated<Term> {
        use Binary::*;
        let is_number =
            |term: &Term| matches!(term, Term::Place(_) | Term::Total(..) | Term::Bits(_));
        let is_sequence = |term: &Term| matches!(term, Term::Sequence(_));
        if let (Term::Known(left), Term::Known(right)) = (left, right) {
            return Ok(Term::Known(op.apply(left, right, self.budget)?));
        }
        let special = match (op, left, right) {
            (_, Term::Bits(_), _) | (_, _, Term::Bits(_)) if !op.is_order() => {
                self.on_bits(op, left, right)?
            }
            (Add | Subtract | Through | Until | Equal | NotEqual, Term::Place(_), _)
            | (Through | Until, _, Term::Place(_))
                if let Some(term) = self.on_places(op, left, right) =>
            {
                Some(term)
            }
            (_, _, Term::Known(Value::Int(bound))) if op.is_order() && is_number(left) => {
                Some(Term::truth(self.compare(op, left, bound)?))
            }
            (_, Term::Known(Value::Int(bound)), _) if op.is_order() && is_number(right) => {
                let (constant, parts) = self.summands(right)?;
                let mut negated = Vec::new();
                for part in parts {
                    let part = Term::Reading(part);
                    negated.push(self.on_cells(Subtract, &bit(false), &part)?.into());
                }
                let negated = self.total(&negated)?;
                Some(Term::truth(self.compare(
                    op,
                    &negated,
                    &(constant - bound),
                )?))
            }
            (Add, ..) if is_sequence(left) || is_sequence(right) || left.is_text() => {
                let [left, right] = [left, right].map(|side| self.sequence(side));
                let (left, right) = (left?, right?);
                if left.is_text != right.is_text {
                    return Err(Stuck::Opaque);
                }
                self.budget
                    .spend((left.items.len() + right.items.len()) as u64 / 4)?;
                Some(Term::sequence(
                    [&left.items[..], &right.items].concat(),
                    left.is_text,
                ))
            }
            (Index, Term::Sequence(list), _) => Some(self.index(list, right)?),
            (In | NotIn, _, Term::Sequence(list)) => {
                Some(Term::truth(self.contains(list, left)? == (op == In)))
            }
            (Equal | NotEqual, ..) if is_sequence(left) || is_sequence(right) => {
                Some(Term::truth(self.are_equal(left, right)? == (op == Equal)))
            }
            _ => None,
        };
        match special {
            Some(term) => Ok(term),
            None => {
                self.note_order(left);
                self.note_order(right);
                self.on_cells(op, left, right)
            }
        }
    }

    /// Notes that the term is about to be read whole, in its order.
    pub(super) fn note_order(&mut self, term: &Term) {
        match term {
            Term::Sequence(sequence) if sequence.has_gaps => self.has_seen_order = true,
            Term::Sequence(sequence) => sequence
                .items
                .iter()
                .for_each(|item| self.note_order(&item.term)),
            Term::Place(place) => self.has_seen_order |= place.index < place.list.items.len(),
            _ => {}
        }
    }

    /// The items that are there, in an order that matters.
    pub(super) fn in_order(&mut self, list: &Sequence) -> Evaluated<Vec<Term>> {
        self.has_seen_order |= list.has_gaps;
        self.present(list)
    }

    fn on_bits(&mut self, op: Binary, left: &Term, right: &Term) -> Evaluated<Option<Term>> {
        use Binary::*;
        let (Some(mut bits), Some(mut others)) = (bits_of(left), bits_of(right)) else {
            return Ok(None);
        };
        let width = bits.len().max(others.len());
        self.budget.spend(width as u64)?;
        let amount = right.as_known().and_then(|known| known.as_int());
        let shift = match op {
            ShiftLeft | ShiftRight => amount.map(Int::saturate),
            _ => amount
                .filter(|amount| amount.popcount() == 1)
                .and_then(Int::trailing_zeros),
        };
        match (
            op,
            shift
                .filter(|&shift| shift <= MOST_BITS)
                .map(|shift| shift as usize),
        ) {
            (ShiftLeft | Multiply, Some(shift)) => drop(bits.splice(..0, vec![bit(false); shift])),
            (ShiftRight | Divide, Some(shift)) => drop(bits.drain(..shift.min(bits.len()))),
            (Remainder, Some(shift)) => bits.truncate(shift),
            (BitAnd | BitOr | Xor | Add | Subtract, _) => {
                bits.resize(width + 1, bit(false));
                others.resize(width + 1, bit(false));
                let mut carry = bit(false);
                for (own, other) in bits.iter_mut().zip(&others) {
                    *own = self.on_cells(op, own, other)?;
                    if matches!(op, Add | Subtract) {
                        let column = self.on_cells(Add, own, &carry)?;
                        carry = self.on_cells(ShiftRight, &column, &bit(true))?;
                        carry = Term::Known(self.known(&carry)?);
                        *own = self.on_cells(BitAnd, &column, &bit(true))?;
                    }
                }
                if self.known(&carry)? != 0.into() {
                    return Ok(None);
                }
            }
            _ => return Ok(None),
        }
        while bits.last().and_then(Term::as_known) == Some(&0.into()) {
            bits.pop();
        }
        Ok(Some(Term::Bits(bits.into())))
    }

    fn on_places(&mut self, op: Binary, left: &Term, right: &Term) -> Option<Term> {
        use Binary::*;
        match (op, left, right) {
            (Add | Subtract, Term::Place(place), Term::Known(amount)) => {
                let amount = op.on_words(0, amount.word()?)?;
                place.clone().shifted(amount).map(Term::Place)
            }
            (Equal | NotEqual, Term::Place(left), Term::Place(right)) => {
                let are_same = left.item_in(&right.list)? == right.item_in(&left.list)?;
                Some(Term::truth(are_same == (op == Equal)))
            }
            (Through | Until, _, Term::Place(end)) => {
                let end = end.clone().shifted(i64::from(op == Through))?;
                let start = match left {
                    Term::Known(first) if first.word() == Some(0) => 0,
                    Term::Place(first)
                        if first.offset == 0 && Rc::ptr_eq(&first.list, &end.list) =>
                    {
                        first.index
                    }
                    _ => return None,
                };
                if end.offset != 0 {
                    return None;
                }
                self.has_seen_order |= start > 0 || end.index < end.list.items.len();
                let place = |index: usize| Item {
                    guard: end.list.items[index].guard.clone(),
                    term: Term::Place(Place {
                        index,
                        is_item: true,
                        ..end.clone()
                    }),
                };
                Some(Term::sequence(
                    (start..end.index).map(place).collect(),
                    false,
                ))
            }
            _ => None,
        }
    }

    /// The items of the list with the index of one, or an error if there is no such item.
    fn located(&mut self, list: &Rc<Sequence>, index: &Term) -> Evaluated<(Rc<Sequence>, usize)> {
        if let Term::Place(place) = index
            && let Some(index) = place.item_in(list)
        {
            return Ok((list.clone(), index));
        }
        self.note_order(index);
        let list = self.without_gaps(list)?;
        let index = self.known(index)?.int()?.to_usize();
        let index = index.filter(|&index| index < list.items.len());
        Ok((list, index.ok_or(Stuck::Opaque)?))
    }

    fn without_gaps(&mut self, list: &Rc<Sequence>) -> Evaluated<Rc<Sequence>> {
        if !list.has_gaps {
            return Ok(list.clone());
        }
        let items = self.in_order(list)?.into_iter().map(Item::from).collect();
        self.sequence(&Term::sequence(items, list.is_text))
    }

    fn index(&mut self, list: &Rc<Sequence>, index: &Term) -> Evaluated<Term> {
        let items = match index {
            Term::Sequence(places) => {
                let at = |item: &Item| match &item.term {
                    Term::Place(place) => Some(Item {
                        guard: item.guard.clone(),
                        term: list.items[place.item_in(list)?].term.clone(),
                    }),
                    _ => None,
                };
                places
                    .items
                    .iter()
                    .map(at)
                    .collect::<Option<_>>()
                    .ok_or(Stuck::Opaque)?
            }
            Term::Known(slice @ (Value::Range(_) | Value::List(_))) => {
                let list = self.without_gaps(list)?;
                let all = Value::integers(0..list.items.len())?;
                let taken = Binary::Index
                    .apply(&all, slice, self.budget)?
                    .ints(self.budget)?;
                taken
                    .iter()
                    .map(|index| list.items[index.saturate_usize()].clone())
                    .collect()
            }
            _ => {
                let (list, index) = self.located(list, index)?;
                return Ok(list.items[index].term.clone());
            }
        };
        Ok(Term::sequence(items, list.is_text))
    }

    fn contains(&mut self, list: &Sequence, sought: &Term) -> Evaluated<bool> {
        if list.is_text {
            let length = self.sequence(sought)?.items.len();
            let letters: Vec<Item> = self.in_order(list)?.into_iter().map(Item::from).collect();
            for start in 0..(letters.len() + 1).saturating_sub(length) {
                let window = Term::sequence(letters[start..start + length].to_vec(), true);
                if self.are_equal(&window, sought)? {
                    return Ok(true);
                }
            }
            return Ok(false);
        }
        self.budget.spend(list.items.len() as u64 / 2)?;
        for item in &list.items {
            let is_equal = self.binary(Binary::Equal, &item.term, sought)?;
            if self.is_there_and(item, &is_equal, true)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the item is there and the test has the truth `wanted`.
    pub(super) fn is_there_and(&self, item: &Item, test: &Term, wanted: bool) -> Evaluated<bool> {
        match self.is_true(test) {
            Ok(truth) if truth != wanted => Ok(false),
            passes => Ok(self.holds(&item.guard)? && passes? == wanted),
        }
    }

    fn are_equal(&mut self, left: &Term, right: &Term) -> Evaluated<bool> {
        let [left, right] = [left, right].map(|side| self.sequence(side));
        let (left, right) = (left?, right?);
        if left.is_text != right.is_text {
            return Err(Stuck::Opaque);
        }
        if right.items.is_empty() {
            return self.compare(Binary::Equal, &length(&left), &Int::ZERO);
        }
        let lefts = self.in_order(&left)?;
        let rights = self.in_order(&right)?;
        for (left, right) in lefts.iter().zip(&rights) {
            let is_equal = self.binary(Binary::Equal, left, right)?;
            if !self.is_true(&is_equal)? {
                return Ok(false);
            }
        }
        Ok(lefts.len() == rights.len())
    }

    pub(super) fn function(&mut self, function: ListFunction, args: &[Term]) -> Evaluated<Term> {
        let is_open = |arg: &Term| arg.as_known().is_none();
        let takes_list = matches!(args[0], Term::Sequence(_))
            || function == ListFunction::Replace && is_open(&args[2]);
        if takes_list && let Some(term) = self.on_list(function, args)? {
            return Ok(term);
        }
        args.iter().for_each(|arg| self.note_order(arg));
        let values = args.iter().map(|arg| self.known(arg));
        let values = values.collect::<Evaluated<Vec<_>>>()?;
        Ok(Term::Known(function.apply(&values, self.budget)?))
    }

    fn on_list(&mut self, function: ListFunction, args: &[Term]) -> Evaluated<Option<Term>> {
        use ListFunction::*;
        let list = &self.sequence(&args[0])?;
        if function == Len {
            return Ok(Some(length(list)));
        }
        self.budget.spend(list.items.len() as u64 / 2)?;
        let has_known_items = || list.items.iter().all(|item| item.term.as_known().is_some());
        Ok(Some(match function {
            Reversed => Term::sequence(list.items.iter().rev().cloned().collect(), list.is_text),
            Replace | Without => {
                let (list, index) = self.located(list, &args[1])?;
                let mut items = list.items.clone();
                let added = match args.get(2) {
                    Some(new) if list.is_text && !new.is_text() => return Err(Stuck::Opaque),
                    Some(new) if list.is_text => self.sequence(new)?.items.clone(),
                    new => new.cloned().map(Item::from).into_iter().collect(),
                };
                items.splice(index..=index, added);
                Term::sequence(items, list.is_text)
            }
            Count if !list.is_text || self.sequence(&args[1])?.items.len() == 1 => {
                let mut ones = Vec::new();
                for item in &list.items {
                    let is_equal = self.binary(Binary::Equal, &item.term, &args[1])?;
                    let mut guard = item.guard.clone();
                    if self.narrow(&mut guard, &is_equal)? {
                        ones.push(Item {
                            guard,
                            term: bit(true),
                        });
                    }
                }
                self.total(&ones)?
            }
            Concat => {
                let mut letters = Vec::new();
                for part in self.in_order(list)? {
                    if !part.is_text() {
                        return Err(Stuck::Opaque);
                    }
                    letters.extend_from_slice(&self.sequence(&part)?.items);
                }
                Term::sequence(letters, true)
            }
            Sorted if has_known_items() => {
                let numbered = list.items.iter().enumerate().filter_map(|(index, item)| {
                    Some(Value::list(vec![
                        item.term.as_known()?.clone(),
                        index.into(),
                    ]))
                });
                let numbered = Value::list(numbered.collect::<Result<_, _>>()?)?;
                let mut items = Vec::new();
                for pair in Sorted.apply(&[numbered], self.budget)?.iter()? {
                    let index = Binary::Index.apply(&pair, &1.into(), self.budget)?;
                    items.push(list.items[index.int()?.saturate_usize()].clone());
                }
                Term::sequence(items, false)
            }
            Unique if has_known_items() => self.unique(list)?,
            Combinations => {
                self.has_seen_order |= list.has_gaps;
                let indices = [Value::integers(0..list.items.len())?, self.known(&args[1])?];
                let mut choices = Vec::new();
                for choice in Combinations.apply(&indices, self.budget)?.iter()? {
                    let indices = choice.ints(self.budget)?;
                    let chosen = || {
                        indices
                            .iter()
                            .map(|index| &list.items[index.saturate_usize()])
                    };
                    choices.push(Item {
                        guard: chosen().flat_map(|item| item.guard.clone()).collect(),
                        term: Term::list(chosen().map(|item| item.term.clone().into()).collect())?,
                    });
                }
                Term::sequence(choices, false)
            }
            _ => return Ok(None),
        }))
    }

    /// The list without repeats, where an item that is surely there stands for all that equal it.
    fn unique(&mut self, list: &Sequence) -> Evaluated<Term> {
        let values = || {
            list.items
                .iter()
                .filter_map(|item| Some((item, item.term.as_known()?)))
        };
        let sure = values().filter(|(item, _)| item.guard.is_empty());
        let sure: FxHashSet<&Value> = sure.map(|(_, value)| value).collect();
        let mut seen = FxHashSet::default();
        let mut items = Vec::new();
        for (item, value) in values() {
            if item.guard.is_empty() || !sure.contains(value) {
                if seen.insert(value) {
                    items.push(item.clone());
                } else if !item.guard.is_empty() {
                    return Err(Stuck::Opaque);
                }
            } else {
                self.has_moved_items = true;
            }
        }
        Ok(Term::sequence(items, false))
    }

    /// Adds a test to a guard. It gives `false` if the test surely fails.
    pub(super) fn narrow(&self, guard: &mut Guard, test: &Term) -> Evaluated<bool> {
        match self.is_true(test) {
            Err(Stuck::Needs(_)) if let Term::Reading(reading) = test => {
                reading
                    .values
                    .iter()
                    .try_for_each(|value| value.bool().map(drop))?;
                guard.push(reading.such_that(|value| *value == Value::Bool(true)));
                Ok(true)
            }
            decided => decided,
        }
    }
}

fn length(list: &Rc<Sequence>) -> Term {
    if !list.has_gaps {
        return Term::Known(list.items.len().into());
    }
    Term::Place(Place {
        list: list.clone(),
        index: list.items.len(),
        offset: 0,
        is_item: false,
    })
}

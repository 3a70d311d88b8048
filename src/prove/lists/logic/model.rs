//! Values for all terms, in which the comparisons that the search has assumed hold. Folds are mere unknowns in it.

use std::cell::RefCell;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::terms::{Head, Number, Term, Terms};

/// Unknowns that nothing constrains get values below this, which are spread so that few are equal by chance.
const SPREAD: u32 = 60;

pub(super) struct Model<'t> {
    terms: &'t Terms,
    /// The values that the assumed comparisons have fixed. They come before a term's definition.
    fixed: FxHashMap<Term, Number>,
    /// The last value that each term was fixed at.
    earlier: FxHashMap<Term, Number>,
    /// The entries among the fixed terms, by their array and place.
    cells: BTreeMap<(u32, Number), Number>,
    values: RefCell<Vec<Option<Number>>>,
}

impl<'t> Model<'t> {
    pub(super) fn new(terms: &'t Terms) -> Self {
        Self {
            terms,
            fixed: FxHashMap::default(),
            earlier: FxHashMap::default(),
            cells: BTreeMap::new(),
            values: RefCell::default(),
        }
    }

    pub(super) fn fix(&mut self, values: Vec<(Term, Number)>) {
        self.earlier.extend(values.iter().copied());
        self.fixed = values.iter().copied().collect();
        self.values.get_mut().clear();
        self.cells.clear();
        for (term, value) in values {
            let form = self.terms.form(term);
            if let Head::Entry(array) = form.head {
                let place = self.value(form.args[0]);
                self.cells.entry((array, place)).or_insert(value);
            }
        }
        self.values.get_mut().clear();
    }

    pub(super) fn holds(&self, truth: Term) -> bool {
        self.value(truth) == 1
    }

    pub(super) fn value(&self, term: Term) -> Number {
        if term.is_negated() {
            return 1 - self.value(!term);
        }
        if let Some(&Some(value)) = self.values.borrow().get(term.place()) {
            return value;
        }
        let value = self
            .fixed
            .get(&term)
            .copied()
            .unwrap_or_else(|| self.unconstrained(term));
        let mut values = self.values.borrow_mut();
        if values.len() <= term.place() {
            values.resize(self.terms.count(), None);
        }
        values[term.place()] = Some(value);
        value
    }

    fn unconstrained(&self, term: Term) -> Number {
        let form = self.terms.form(term);
        if let Some(value) = form.computed(|arg| self.value(arg)) {
            return value;
        }
        match form.head {
            // An entry that repeats its neighbour breaks few conditions.
            Head::Entry(array) => {
                let place = self.value(form.args[0]);
                let before = self
                    .cells
                    .range((array, Number::MIN)..=(array, place))
                    .next_back();
                let nearest = before.or_else(|| {
                    self.cells
                        .range((array, place)..=(array, Number::MAX))
                        .next()
                });
                nearest.map_or(0, |(_, &value)| value)
            }
            _ if let Some(&value) = self.earlier.get(&term) => value,
            _ => fastrand::Rng::with_seed(term.place() as u64)
                .u32(..SPREAD)
                .into(),
        }
    }
}

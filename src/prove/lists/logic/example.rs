//! The values of terms at small lists.

use rustc_hash::FxHashMap;

use super::terms::{Form, Head, Join, Number, Term, Terms};

/// Values for the unknowns and the arrays, at which folds are worked out by their definitions.
pub(crate) struct Example<'t> {
    terms: &'t Terms,
    /// An unknown is an array of one entry.
    values: FxHashMap<u32, Vec<Number>>,
    /// Folds look at the places from -1 to this.
    last_place: Number,
    /// Decides between places that a `Least` may equally give, so that nothing comes to rely on one of them.
    salt: u64,
    bound: Vec<Number>,
    known: FxHashMap<Term, Number>,
    /// How many terms have been looked at.
    pub steps: u64,
}

impl<'t> Example<'t> {
    pub(crate) fn new(terms: &'t Terms, last_place: Number, salt: u64) -> Self {
        Self {
            terms,
            values: FxHashMap::default(),
            last_place,
            salt,
            bound: Vec::new(),
            known: FxHashMap::default(),
            steps: 0,
        }
    }

    pub(crate) fn set(&mut self, name: u32, entries: Vec<Number>) {
        if self.values.get(&name) != Some(&entries) {
            self.known
                .retain(|&term, _| self.terms.form(term).newest < name);
            self.values.insert(name, entries);
        }
    }

    pub(crate) fn holds(&mut self, truth: Term) -> bool {
        self.value(truth) == 1
    }

    pub(crate) fn value(&mut self, term: Term) -> Number {
        self.steps += 1;
        if term.is_negated() {
            return 1 - self.value(!term);
        }
        let form = self.terms.form(term);
        if let Some(value) = form.computed(|arg| self.value(arg)) {
            return value;
        }
        match form.head {
            Head::Bound(outward) => self.bound[self.bound.len() - 1 - outward as usize],
            Head::Unknown(name) => self.entry(name, 0),
            Head::Entry(name) => {
                let place = self.value(form.args[0]);
                self.entry(name, place)
            }
            _ if form.loose > 0 => self.fold(&form),
            _ if let Some(&value) = self.known.get(&term) => value,
            _ => {
                let value = self.fold(&form);
                self.known.insert(term, value);
                value
            }
        }
    }

    fn entry(&self, name: u32, place: Number) -> Number {
        let entry = || self.values.get(&name)?.get(usize::try_from(place).ok()?);
        entry().copied().unwrap_or(0)
    }

    fn at(&mut self, body: Term, place: Number) -> Number {
        self.bound.push(place);
        let value = self.value(body);
        self.bound.pop();
        value
    }

    fn fold(&mut self, form: &Form) -> Number {
        let places = -1..=self.last_place;
        match form.head {
            Head::Total(Join::Sum) => {
                return places
                    .map(|place| self.at(form.args[0], place))
                    .fold(0, Number::wrapping_add);
            }
            Head::Total(Join::Xor) => {
                return places.fold(0, |xor, place| xor ^ self.at(form.args[0], place));
            }
            _ => {}
        }
        let mut kept = Vec::new();
        for place in places {
            if self.at(form.args[0], place) == 1 {
                kept.push((self.at(form.args[1], place), place));
            }
        }
        let found = match form.head {
            Head::Least => {
                let shuffled = |place: Number| {
                    fastrand::Rng::with_seed(self.salt ^ ((place as u64) << 32)).u32(..)
                };
                kept.iter()
                    .min_by_key(|&&(key, place)| (key, shuffled(place)))
                    .map(|&(_, place)| place)
            }
            Head::Stall(gap) => kept
                .windows(2)
                .find(|pair| pair[1].0 < pair[0].0 + gap)
                .map(|pair| pair[0].1),
            _ => {
                kept.sort_unstable();
                let argument = self.value(form.args[3]);
                let mut pairs = (0..).zip(kept).map(|(rank, (_, place))| match form.head {
                    Head::Place => (rank, place),
                    _ => (place, rank),
                });
                pairs.find(|&(from, _)| from == argument).map(|(_, to)| to)
            }
        };
        found.unwrap_or(-1)
    }
}

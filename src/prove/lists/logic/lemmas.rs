//! True statements about entries and folds, which are handed to the search when its model breaks them.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::folds::Access;
use super::model::Model;
use super::terms::{Head, Number, Open, Term, Terms};

/// Lemmas bring new terms, which bring new lemmas. A term that is this many lemmas away from the condition brings none.
const LAST_GENERATION: u32 = 4;

/// A term, and how many lemmas lie between it and the condition.
#[derive(Clone, Copy)]
pub(super) struct Met {
    pub term: Term,
    pub generation: u32,
}

/// What the body of a fold looks at.
struct Body {
    accesses: Vec<Access>,
    seams: Vec<Term>,
}

pub(super) struct Lemmas<'t> {
    pub terms: &'t Terms,
    generations: FxHashMap<Term, u32>,
    /// The entries, folds, xors and quotients that the search has met.
    atoms: Vec<(Head, Met)>,
    bodies: FxHashMap<Term, Body>,
    given: FxHashSet<Term>,
    instances: FxHashMap<(Open, Term), Term>,
}

/// The lemmas of one kind that a round has thought of.
pub(super) type Proposals = Vec<Met>;

impl Met {
    /// A lemma about some terms.
    pub(super) fn lemma(term: Term, about: impl IntoIterator<Item = Self>) -> Self {
        let generation = 1 + about
            .into_iter()
            .map(|met| met.generation)
            .max()
            .unwrap_or(0);
        Self { term, generation }
    }
}

impl<'t> Lemmas<'t> {
    pub(super) fn new(terms: &'t Terms) -> Self {
        Self {
            terms,
            generations: FxHashMap::default(),
            atoms: Vec::new(),
            bodies: FxHashMap::default(),
            given: FxHashSet::default(),
            instances: FxHashMap::default(),
        }
    }

    /// The condition, with the definitions of its terms.
    pub(super) fn start(&mut self, condition: Term) -> Vec<Term> {
        self.admit(vec![Met {
            term: condition,
            generation: 0,
        }])
    }

    pub(super) fn atom_count(&self) -> usize {
        self.atoms.len()
    }

    pub(super) fn is_admissible(&self, lemma: Met) -> bool {
        lemma.generation <= LAST_GENERATION && !self.given.contains(&lemma.term)
    }

    pub(super) fn has_new_fold(&self, lemma: Term) -> bool {
        let is_new_fold = |part: &Term| {
            self.terms.form(*part).head.open_args() > 0 && !self.generations.contains_key(part)
        };
        self.terms.subterms(lemma, false).iter().any(is_new_fold)
    }

    /// The truths that are new, with the definitions of their new terms.
    pub(super) fn admit(&mut self, mut pending: Vec<Met>) -> Vec<Term> {
        let mut admitted = Vec::new();
        while let Some(Met {
            term: truth,
            generation,
        }) = pending.pop()
        {
            if truth == Term::TRUE || !self.given.insert(truth) {
                continue;
            }
            admitted.push(truth);
            for term in self.terms.subterms(truth, false) {
                if !self.generations.contains_key(&term) {
                    self.meet(Met { term, generation });
                    let definition = self
                        .terms
                        .and([self.definition(term), self.terms.fact(term)]);
                    pending.push(Met {
                        term: definition,
                        generation,
                    });
                }
            }
        }
        admitted
    }

    fn meet(&mut self, met: Met) {
        let terms = self.terms;
        let form = terms.form(met.term);
        self.generations.insert(met.term, met.generation);
        if form.head.open_args() > 0 {
            let unknown = terms.unknown();
            let mut body = Body {
                accesses: Vec::new(),
                seams: Vec::new(),
            };
            for &open in &form.args[..form.head.open_args()] {
                let instance = terms.at(Open(open), unknown);
                body.accesses.extend(terms.accesses(instance, unknown));
                body.seams.extend(terms.seams(instance, unknown));
            }
            self.bodies.insert(met.term, body);
        }
        if !matches!(
            form.head,
            Head::Linear(..) | Head::Unknown(_) | Head::If | Head::Natural | Head::And
        ) {
            self.atoms.push((form.head.clone(), met));
        }
    }

    fn definition(&self, term: Term) -> Term {
        let terms = self.terms;
        let form = terms.form(term);
        let args = &form.args;
        match form.head {
            Head::If => terms.and([
                terms.implies([args[0]], terms.equal(term, args[1])),
                terms.implies([!args[0]], terms.equal(term, args[2])),
            ]),
            Head::Quotient(divisor) => terms.is_below(
                terms.linear([(1, args[0]), (-divisor, term)], 0),
                terms.constant(divisor),
            ),
            Head::Entry(array) => {
                let fact = terms.entry_facts.borrow().get(&array).copied();
                fact.map_or(Term::TRUE, |fact| terms.at(fact, term))
            }
            Head::Place => terms.implies(
                [terms.is_below(args[3], args[2])],
                terms.at(Open(args[0]), term),
            ),
            _ => Term::TRUE,
        }
    }

    pub(super) fn met(&self, is_sought: impl Fn(&Head) -> bool) -> Vec<Met> {
        self.atoms
            .iter()
            .filter(|(head, _)| is_sought(head))
            .map(|&(_, met)| met)
            .collect()
    }

    /// As [`Terms::at`], remembered.
    pub(super) fn at(&mut self, function: Open, argument: Term) -> Term {
        *self
            .instances
            .entry((function, argument))
            .or_insert_with(|| self.terms.at(function, argument))
    }

    pub(super) fn seams(&self, fold: Met) -> impl Iterator<Item = Met> {
        self.bodies[&fold.term]
            .seams
            .iter()
            .map(move |&term| Met { term, ..fold })
    }

    /// The places at which a fold could tell something: its seams, and where it reads an entry that has been met.
    pub(super) fn places(&self, fold: Met, model: &Model) -> Vec<Met> {
        let terms = self.terms;
        let accesses = &self.bodies[&fold.term].accesses;
        let mut places: Vec<Met> = self.seams(fold).collect();
        for (head, met) in &self.atoms {
            if accesses.is_empty() && *head == Head::Least {
                places.push(*met);
            }
            for access in accesses.iter().filter(|access| access.head == *head) {
                if let Some((&place, leading)) = terms.form(met.term).args.split_last()
                    && leading == access.leading
                {
                    places.push(Met {
                        term: access.variable_for(place, terms),
                        ..*met
                    });
                }
            }
        }
        places.retain(|place| place.generation < LAST_GENERATION);
        distinct(places, model)
    }

    /// A function has one value at each argument.
    pub(super) fn congruences(&mut self, model: &Model) -> Proposals {
        let terms = self.terms;
        let mut first = FxHashMap::default();
        let mut lemmas = Vec::new();
        for met in self.met(|head| matches!(head, Head::Entry(_) | Head::Place | Head::Rank)) {
            let form = terms.form(met.term);
            let (&argument, leading) = form.args.split_last().expect("a function has an argument");
            let key = (form.head.clone(), leading.to_vec(), model.value(argument));
            let (other, other_argument) = *first.entry(key).or_insert((met.term, argument));
            if model.value(other) != model.value(met.term) {
                let term = terms.implies(
                    [terms.equal(argument, other_argument)],
                    terms.equal(met.term, other),
                );
                lemmas.push(Met {
                    term,
                    generation: 0,
                });
            }
        }
        lemmas
    }

    /// If any place is kept, then so is the least, and its key is no greater.
    pub(super) fn extremes(&mut self, model: &Model) -> Proposals {
        let terms = self.terms;
        let mut lemmas = Vec::new();
        for least in self.met(|head| *head == Head::Least) {
            let [kept, key] = terms.kept_and_key(least.term);
            for place in self.places(least, model) {
                let is_no_greater =
                    terms.at_most(self.at(key, least.term), self.at(key, place.term));
                let is_least = terms.and([self.at(kept, least.term), is_no_greater]);
                lemmas.push(Met::lemma(
                    terms.implies([self.at(kept, place.term)], is_least),
                    [least, place],
                ));
            }
        }
        lemmas
    }

    /// Items that rise at each step rise between any two places, and a later rank has another place and no less a key.
    pub(super) fn orders(&mut self, model: &Model) -> Proposals {
        let terms = self.terms;
        let mut lemmas = Vec::new();
        for stall in self.met(|head| matches!(head, Head::Stall(_))) {
            let [kept, item] = terms.kept_and_key(stall.term);
            let Head::Stall(gap) = terms.form(stall.term).head else {
                continue;
            };
            let rises = !terms.stalls_at(kept, item, gap, stall.term);
            let mut places = self.places(stall, model);
            places.retain(|place| model.holds(rises) && model.holds(self.at(kept, place.term)));
            for pair in places.windows(2) {
                let [low, high] = [pair[0].term, pair[1].term];
                let least_rise =
                    terms.linear([(gap, high), (-gap, low), (1, self.at(item, low))], 0);
                let premises = [
                    rises,
                    self.at(kept, low),
                    self.at(kept, high),
                    terms.at_most(low, high),
                ];
                let lemma = terms.implies(premises, terms.at_most(least_rise, self.at(item, high)));
                lemmas.push(Met::lemma(lemma, [pair[0], pair[1]]));
            }
        }
        let places = self.met(|head| *head == Head::Place);
        for &low in &places {
            let [_, key] = terms.kept_and_key(low.term);
            let first = &terms.form(low.term).args;
            for &high in &places {
                let second = &terms.form(high.term).args;
                if first[..3] == second[..3] && model.value(first[3]) < model.value(second[3]) {
                    let premises = [
                        terms.is_below(first[3], second[3]),
                        terms.less(second[3], first[2]),
                    ];
                    let is_in_order =
                        terms.at_most(self.at(key, low.term), self.at(key, high.term));
                    let lemma = terms.implies(
                        premises,
                        terms.and([is_in_order, !terms.equal(low.term, high.term)]),
                    );
                    lemmas.push(Met::lemma(lemma, [low, high]));
                }
            }
        }
        lemmas
    }

    /// Each kept place has a rank.
    pub(super) fn ranks(&mut self, model: &Model) -> Proposals {
        let terms = self.terms;
        let mut lemmas = Vec::new();
        let sorted = self.met(|head| *head == Head::Place);
        let mut done = FxHashSet::default();
        for &first in &sorted {
            let list = terms.form(first.term).args[..3].to_vec();
            if !done.insert(list.clone()) {
                continue;
            }
            for place in self.places(first, model) {
                let is_ranked = |other: &Met| {
                    let args = &terms.form(other.term).args;
                    args[..3] == list
                        && model.value(other.term) == model.value(place.term)
                        && (0..model.value(args[2])).contains(&model.value(args[3]))
                };
                let is_kept = self.at(Open(list[0]), place.term);
                if model.holds(is_kept) && !sorted.iter().any(is_ranked) {
                    let rank = terms.shared(Head::Rank, [&list[..], &[place.term]].concat());
                    let back = terms.shared(Head::Place, [&list[..], &[rank]].concat());
                    let has_rank =
                        terms.and([terms.is_below(rank, list[2]), terms.equal(back, place.term)]);
                    lemmas.push(Met::lemma(
                        terms.implies([is_kept], has_rank),
                        [first, place],
                    ));
                }
            }
        }
        lemmas
    }
}

/// For each value that the terms have, in ascending order, the term that is nearest to the condition.
pub(super) fn distinct(terms: impl IntoIterator<Item = Met>, model: &Model) -> Vec<Met> {
    let mut by_value: BTreeMap<Number, Met> = BTreeMap::new();
    for met in terms {
        let kept = by_value.entry(model.value(met.term)).or_insert(met);
        if (met.generation, met.term) < (kept.generation, kept.term) {
            *kept = met;
        }
    }
    by_value.into_values().collect()
}

//! A search with learned clauses for values at which a condition holds. It branches only where its values fail.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::elimination::{self, Row, Solution};
use super::lemmas::Lemmas;
use super::model::Model;
use super::terms::{Head, Number, Term, Terms};
use crate::base::{Budget, Error, Result};

/// By how much a later conflict outweighs the one before it, in the choice of a branch.
const RECENCY: f64 = 1.05;

struct Assumption {
    truth: Term,
    /// How many choices had been made.
    level: usize,
    /// The clause that forced it, unless it was chosen.
    reason: Option<usize>,
}

enum Status {
    Satisfied,
    Broken,
    Forces(Term),
    Undecided,
}

/// A comparison, as multiples of terms and a constant whose sum is not negative.
type Inequality = (Vec<(Number, Term)>, Number);

struct Search<'a> {
    terms: &'a Terms,
    budget: &'a Budget,
    model: Model<'a>,
    clauses: Vec<Vec<Term>>,
    clauses_with: FxHashMap<Term, Vec<usize>>,
    /// The clauses of the condition and of the lemmas.
    required: Vec<usize>,
    /// For each truth that has been assumed at some time: if it is a disjunction, the clause that says so.
    expanded: FxHashMap<Term, Option<usize>>,
    inequalities: FxHashMap<Term, Inequality>,
    trail: Vec<Assumption>,
    /// For each term, its place in the trail.
    places: Vec<Option<usize>>,
    propagated: usize,
    level: usize,
    activity: FxHashMap<Term, f64>,
    reward: f64,
}

/// Whether no values of the unknowns and the arrays make the condition true. `false` says nothing.
pub(crate) fn is_impossible(terms: &Terms, condition: Term, budget: &Budget) -> Result<bool> {
    let mut search = Search {
        terms,
        budget,
        model: Model::new(terms),
        clauses: Vec::new(),
        clauses_with: FxHashMap::default(),
        required: Vec::new(),
        expanded: FxHashMap::default(),
        inequalities: FxHashMap::default(),
        trail: Vec::new(),
        places: Vec::new(),
        propagated: 0,
        level: 0,
        activity: FxHashMap::default(),
        reward: 1.0,
    };
    let is_refuted = search.run(condition)?;
    if terms.has_overflowed() {
        return Err(Error::limit("its numbers are too large"));
    }
    Ok(is_refuted)
}

impl Search<'_> {
    fn run(&mut self, condition: Term) -> Result<bool> {
        let mut lemmas = Lemmas::new(self.terms);
        self.require(lemmas.start(condition));
        loop {
            let mut broken = self.propagate();
            if broken.is_none() {
                broken = self.solve_arithmetic()?;
            }
            if broken.is_none() {
                self.budget
                    .spend(2 * (self.trail.len() + self.required.len()) as u64)?;
                match self.most_urgent() {
                    None => match lemmas.broken_by(&self.model, self.budget)? {
                        new if new.is_empty() => return Ok(false),
                        new => self.require(new),
                    },
                    Some((clause, Status::Broken)) => broken = Some(self.clauses[clause].clone()),
                    Some((clause, Status::Forces(truth))) => self.assume(truth, Some(clause)),
                    Some((clause, _)) => self.choose(clause),
                }
            }
            if let Some(clause) = broken
                && !self.learn(clause)
            {
                return Ok(true);
            }
        }
    }

    fn require(&mut self, truths: Vec<Term>) {
        for truth in truths {
            let clause = self.add(vec![truth]);
            self.required.push(clause);
        }
    }

    fn add(&mut self, clause: Vec<Term>) -> usize {
        for &truth in &clause {
            self.clauses_with
                .entry(truth)
                .or_default()
                .push(self.clauses.len());
        }
        self.clauses.push(clause);
        self.clauses.len() - 1
    }

    fn place(&self, truth: Term) -> Option<usize> {
        *self.places.get(truth.place())?
    }

    fn assumed(&self, truth: Term) -> Option<bool> {
        Some(self.trail[self.place(truth)?].truth == truth)
    }

    fn assume(&mut self, truth: Term, reason: Option<usize>) {
        self.places.resize(self.terms.count(), None);
        self.places[truth.place()] = Some(self.trail.len());
        self.trail.push(Assumption {
            truth,
            level: self.level,
            reason,
        });
        if self.expanded.contains_key(&truth) {
            return;
        }
        let form = self.terms.form(truth);
        let mut disjunction = None;
        if let Some(number) = self.terms.as_natural(truth) {
            self.inequalities.insert(truth, self.terms.parts(number));
        } else if truth.is_negated() {
            debug_assert_eq!(form.head, Head::And);
            let cases = form.args.iter().map(|&case| !case);
            disjunction = Some(self.add([!truth].into_iter().chain(cases).collect()));
        } else {
            for &conjunct in &form.args {
                self.add(vec![!truth, conjunct]);
            }
        }
        self.expanded.insert(truth, disjunction);
    }

    fn status(&self, clause: usize) -> Status {
        let mut status = Status::Broken;
        for &truth in &self.clauses[clause] {
            match (self.assumed(truth), &status) {
                (Some(true), _) => return Status::Satisfied,
                (Some(false), _) => {}
                (None, Status::Broken) => status = Status::Forces(truth),
                (None, _) => status = Status::Undecided,
            }
        }
        status
    }

    /// Assumes what the clauses force, and gives one that is broken, if any is.
    fn propagate(&mut self) -> Option<Vec<Term>> {
        while let Some(next) = self.trail.get(self.propagated) {
            let affected = self
                .clauses_with
                .get(&!next.truth)
                .cloned()
                .unwrap_or_default();
            self.budget.count(1 + affected.len() as u64);
            self.propagated += 1;
            for clause in affected {
                match self.status(clause) {
                    Status::Broken => return Some(self.clauses[clause].clone()),
                    Status::Forces(truth) => self.assume(truth, Some(clause)),
                    _ => {}
                }
            }
        }
        None
    }

    /// Makes the model meet the assumed comparisons, or gives a clause that says why none does.
    fn solve_arithmetic(&mut self) -> Result<Option<Vec<Term>>> {
        let assumed = self.trail.iter().map(|assumption| assumption.truth);
        let mut apart: Vec<Term> = assumed
            .filter(|truth| self.inequalities.contains_key(truth))
            .collect();
        let mut linked: Vec<Term> = apart
            .extract_if(.., |truth| !self.model.holds(*truth))
            .collect();
        if linked.is_empty() {
            return Ok(None);
        }
        let atoms = |truth: &Term| self.inequalities[truth].0.iter().map(|&(_, atom)| atom);
        let mut moving = FxHashSet::default();
        let mut done = 0;
        while done < linked.len() {
            moving.extend(linked[done..].iter().flat_map(atoms));
            done = linked.len();
            linked.extend(
                apart.extract_if(.., |truth| atoms(truth).any(|atom| moving.contains(&atom))),
            );
        }
        let mut moving = Vec::from_iter(moving);
        moving.sort_unstable();
        let row = |truth: &Term| {
            let (parts, constant) = &self.inequalities[truth];
            let numbered = |&(factor, atom): &(Number, Term)| {
                (moving.partition_point(|&other| other < atom), factor)
            };
            Row {
                parts: parts.iter().map(numbered).collect(),
                constant: *constant,
            }
        };
        let preferred: Vec<Number> = moving.iter().map(|&atom| self.model.value(atom)).collect();
        self.budget.spend(12 * self.trail.len() as u64)?;
        match elimination::solve(linked.iter().map(row).collect(), &preferred, self.budget)? {
            Solution::Contradiction(rows) => {
                Ok(Some(rows.into_iter().map(|row| !linked[row]).collect()))
            }
            Solution::Values(values) => {
                let staying = apart
                    .iter()
                    .flat_map(atoms)
                    .map(|atom| (atom, self.model.value(atom)));
                let fixed = moving.into_iter().zip(values).chain(staying).collect();
                self.model.fix(fixed);
                Ok(None)
            }
        }
    }

    fn activity(&self, truth: Term) -> f64 {
        self.activity.get(&truth.plain()).copied().unwrap_or(0.0)
    }

    fn open_cases(&self, clause: usize) -> impl Iterator<Item = Term> {
        self.clauses[clause]
            .iter()
            .copied()
            .filter(|&truth| self.assumed(truth).is_none())
    }

    /// Of the clauses that must hold and that the model fails: one that leaves no choice, or else the most active.
    fn most_urgent(&self) -> Option<(usize, Status)> {
        let disjunctions = self
            .trail
            .iter()
            .filter_map(|assumption| self.expanded[&assumption.truth]);
        let mut best: Option<(f64, usize)> = None;
        for clause in self.required.iter().copied().chain(disjunctions) {
            match self.status(clause) {
                Status::Satisfied => {}
                _ if self.open_cases(clause).any(|truth| self.model.holds(truth)) => {}
                Status::Undecided => {
                    let activity = self
                        .open_cases(clause)
                        .map(|truth| self.activity(truth))
                        .fold(0.0, f64::max);
                    if best.is_none_or(|(highest, _)| activity > highest) {
                        best = Some((activity, clause));
                    }
                }
                status => return Some((clause, status)),
            }
        }
        best.map(|(_, clause)| (clause, Status::Undecided))
    }

    fn choose(&mut self, clause: usize) {
        let by_activity =
            |left: &Term, right: &Term| self.activity(*left).total_cmp(&self.activity(*right));
        let case = self
            .open_cases(clause)
            .max_by(by_activity)
            .expect("an undecided clause has open cases");
        self.level += 1;
        self.assume(case, None);
    }

    /// Learns from a broken clause, and goes back to where that forces something. If nothing was chosen, it gives `false`.
    fn learn(&mut self, broken: Vec<Term>) -> bool {
        let mut causes = BTreeSet::new();
        let mut clause = broken;
        let mut resolved = None;
        let (last, level) = loop {
            for place in clause
                .iter()
                .filter_map(|&truth| self.place(truth))
                .collect::<Vec<_>>()
            {
                let Assumption {
                    truth,
                    level,
                    reason,
                } = self.trail[place];
                let always_holds =
                    level == 0 || reason.is_some_and(|reason| self.clauses[reason].len() == 1);
                if Some(place) != resolved && !always_holds && causes.insert(place) {
                    *self.activity.entry(truth.plain()).or_default() += self.reward;
                }
            }
            let Some(last) = causes.pop_last() else {
                return false;
            };
            let level = causes.last().map_or(0, |&place| self.trail[place].level);
            match self.trail[last].reason {
                Some(reason) if level == self.trail[last].level => {
                    clause = self.clauses[reason].clone()
                }
                _ => break (last, level),
            }
            resolved = Some(last);
        };
        let forced = !self.trail[last].truth;
        let learned = causes
            .into_iter()
            .map(|place| !self.trail[place].truth)
            .chain([forced])
            .collect();
        while let Some(undone) = self.trail.pop_if(|assumption| assumption.level > level) {
            self.places[undone.truth.place()] = None;
        }
        self.level = level;
        self.propagated = self.propagated.min(self.trail.len());
        let learned = self.add(learned);
        self.assume(forced, Some(learned));
        self.reward *= RECENCY;
        if self.reward > f64::MAX.sqrt() {
            self.activity
                .values_mut()
                .for_each(|activity| *activity /= self.reward);
            self.reward = 1.0;
        }
        true
    }
}

//! What a case may give, each with the examples of the sample at which that is right.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::conditions::Condition;
use super::mask::Mask;
use crate::base::{Budget, Result};
use crate::ir::Node;
use crate::synth::affine;
use crate::synth::bank::Bank;
use crate::synth::formula::Finish;

/// How many of the cheapest conditions may be compared with each other.
const COMPARED: usize = 6000;
/// A step may be added to a term only if that explains this many examples.
const LEAST_FINISHED: usize = 8;
/// How many constants are worth a case.
const MOST_CONSTANTS: usize = 5;

/// The part after `then`.
#[derive(Clone, Copy)]
enum Form {
    Constant(i64),
    Term(usize),
    Finished(usize, Finish),
    /// A condition, or with `false` its negation.
    Truth(usize, bool),
    /// That two conditions agree, or with `false` that they differ.
    Agreement(usize, usize, bool),
    /// One of the expressions that come from outside the bank.
    Given(usize),
}

#[derive(Clone, Copy)]
pub(super) struct Consequent {
    pub right: Mask,
    pub cost: usize,
    form: Form,
}

/// An expression from outside the bank, with its cost and its values on the sample.
pub(in crate::synth) struct Given {
    pub cost: usize,
    pub expr: Node,
    pub values: Vec<i64>,
}

pub(super) struct Consequents<'a> {
    bank: &'a Bank,
    conditions: &'a [Condition],
    given: Vec<Node>,
    /// Cheapest first.
    all: Vec<Consequent>,
    won: Mask,
    finishes: Vec<Finish>,
    budget: &'a Budget,
}

impl<'a> Consequents<'a> {
    pub(super) fn new(
        bank: &'a Bank,
        conditions: &'a [Condition],
        mut given: Vec<Given>,
        budget: &'a Budget,
    ) -> Result<Self> {
        let sample = &bank.sample;
        let values = &sample.values;
        let won = Mask::by(values, |value| value != 0);
        let mut all = Vec::new();
        let mut add = |right, cost, form| all.push(Consequent { right, cost, form });
        for &constant in values {
            let cost = if constant < 4 { 1 } else { 3 };
            let right = Mask::by(values, |value| value == constant);
            add(right, cost, Form::Constant(constant));
        }
        if sample.winner {
            for (index, condition) in conditions.iter().enumerate() {
                for sense in [true, false] {
                    let right = !(condition.taken(sense) ^ won) & condition.defined;
                    add(right, condition.cost, Form::Truth(index, sense));
                }
            }
        } else {
            let words: Vec<i32> = values.iter().map(|&value| value as i32).collect();
            for (cost, index) in bank.terms() {
                let right = Mask::of(bank.row(index), &words, |result, value| result == value);
                add(right, cost, Form::Term(index));
            }
        }
        for (cost, expr) in affine::fitting(sample, budget)? {
            let values = sample.column(&expr, budget)?;
            given.push(Given { cost, expr, values });
        }
        for (index, own) in given.iter().enumerate() {
            let right = Mask::of(&own.values, values, |result, value| result == value);
            add(right, own.cost, Form::Given(index));
        }
        budget.spend(4 * all.len() as u64)?;
        all.sort_by_key(|consequent| consequent.cost);
        let mut seen = FxHashSet::default();
        all.retain(|consequent| seen.insert(consequent.right));
        Ok(Self {
            bank,
            conditions,
            given: given.into_iter().map(|own| own.expr).collect(),
            all,
            won,
            finishes: Finish::all(&bank.grammar.steps, false),
            budget,
        })
    }

    pub(super) fn expr(&self, consequent: &Consequent) -> Node {
        let bank = self.bank;
        let truth = |index: usize, sense: bool| {
            let expr = self.conditions[index].expr(bank);
            if sense { expr } else { !expr }
        };
        match consequent.form {
            Form::Constant(value) => Node::outcome(value, bank.sample.winner),
            Form::Term(index) => bank.expr(index),
            Form::Finished(index, finish) => finish.expr(bank.expr(index)),
            Form::Truth(index, sense) => truth(index, sense),
            Form::Agreement(first, second, sense) => {
                truth(first, true).equals(truth(second, sense))
            }
            Form::Given(index) => self.given[index].clone(),
        }
    }

    /// The cheapest that is right at all of `open`, if it costs at most `most`. It may be longer than the bank's terms.
    pub(super) fn last(&self, open: Mask, most: usize) -> Result<Option<Consequent>> {
        let affordable = &self.all[..self.all.partition_point(|own| own.cost <= most)];
        self.budget.spend(affordable.len() as u64 / 10)?;
        match affordable.iter().find(|own| open.is_within(own.right)) {
            Some(&found) => Ok(Some(found)),
            None if self.bank.sample.winner => self.agreement(open, most),
            None => self.finished(open, most),
        }
    }

    fn agreement(&self, open: Mask, mut most: usize) -> Result<Option<Consequent>> {
        let mut best = None;
        let mut earlier = FxHashMap::default();
        for (index, condition) in self.conditions.iter().enumerate().take(COMPARED) {
            if condition.cost + self.conditions[0].cost >= most {
                break;
            }
            if !open.is_within(condition.defined) {
                continue;
            }
            self.budget.spend(2)?;
            for (sense, wanted) in [(false, self.won), (true, !self.won)] {
                let Some(&other) = earlier.get(&((condition.holds ^ wanted) & open)) else {
                    continue;
                };
                let partner: &Condition = &self.conditions[other];
                let cost = condition.cost + partner.cost + 1;
                if cost <= most {
                    most = cost - 1;
                    let agrees = !(condition.holds ^ partner.taken(sense));
                    best = Some(Consequent {
                        right: !(agrees ^ self.won) & condition.defined & partner.defined,
                        cost,
                        form: Form::Agreement(index, other, sense),
                    });
                }
            }
            earlier.entry(condition.holds & open).or_insert(index);
        }
        Ok(best)
    }

    /// One of the costliest terms, with a step or two after it.
    fn finished(&self, open: Mask, mut most: usize) -> Result<Option<Consequent>> {
        let bank = self.bank;
        let values = &bank.sample.values;
        let mut members: Vec<usize> = open.members().collect();
        if members.len() < LEAST_FINISHED {
            return Ok(None);
        }
        members.sort_by_key(|&member| Reverse(values[member]));
        let mut best = None;
        let mut fitting = FxHashMap::<i32, Vec<&Finish>>::default();
        for (cost, index) in bank.terms() {
            if cost + 1 < bank.composed || cost >= most {
                continue;
            }
            let row = bank.row(index);
            let gives = |finish: &Finish, member: usize| finish.gives(row[member], values[member]);
            let finishes = fitting.entry(row[members[0]]).or_insert_with(|| {
                let all = self.finishes.iter();
                all.filter(|finish| gives(finish, members[0])).collect()
            });
            self.budget.spend(1 + finishes.len() as u64 / 2)?;
            let fits = |finish: &&&Finish| {
                cost + finish.cost <= most
                    && members.iter().rev().all(|&member| gives(finish, member))
            };
            if let Some(&&finish) = finishes.iter().find(fits) {
                most = cost + finish.cost - 1;
                best = Some(Consequent {
                    right: Mask::of(row, values, |word, value| finish.gives(word, value)),
                    cost: most + 1,
                    form: Form::Finished(index, finish),
                });
            }
        }
        Ok(best)
    }

    /// Those worth a case, cheapest first: the commonest constants, the best of each cost, and the best for what those
    /// leave. They are fewer than 32.
    pub(super) fn promising(&self, open: Mask) -> Result<Vec<Consequent>> {
        let is_constant = |own: &&Consequent| matches!(own.form, Form::Constant(_));
        let cheap = self.all.iter().take_while(|own| own.cost <= 3);
        let mut chosen: Vec<Consequent> = cheap.filter(is_constant).copied().collect();
        chosen.sort_by_key(|own| Reverse((own.right & open).count()));
        chosen.truncate(MOST_CONSTANTS);
        let mut left = open;
        for round in 0..if self.bank.sample.winner { 2 } else { 4 } {
            self.budget.spend(self.all.len() as u64 / 5)?;
            let mut records: Vec<(u32, Consequent)> = Vec::new();
            for consequent in &self.all {
                let count = (consequent.right & left).count();
                if records.last().is_none_or(|&(record, _)| count > record) {
                    records.retain(|(_, record)| record.cost < consequent.cost);
                    records.push((count, *consequent));
                }
            }
            let worth = |(count, own): &&(u32, Consequent)| i64::from(*count) - 3 * own.cost as i64;
            if let Some((_, best)) = records.iter().max_by_key(worth) {
                left = left & !best.right;
            }
            let costliest = records.iter().rev().take(if round == 0 { 5 } else { 3 });
            chosen.extend(costliest.map(|(_, own)| own));
        }
        chosen.sort_by_key(|own| own.cost);
        let mut kept: Vec<Consequent> = Vec::new();
        for consequent in chosen {
            let gained = consequent.right & open;
            if !gained.is_empty() && !kept.iter().any(|cheaper| gained.is_within(cheaper.right)) {
                kept.push(consequent);
            }
        }
        Ok(kept)
    }
}

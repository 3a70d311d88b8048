//! Fits a decision list: `if c1 then f1 else if c2 then f2 else ...`, with simple conditions and short formulas.
//!
//! A beam search builds the list one case at a time on a sample. Where the result fails on the rest of the table,
//! those positions join the sample and the search starts again.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Fitter;
use super::bank::Bank;
use super::predicates::{Mask, Predicate, WIDTH, predicates};
use super::sample::{sample, spread};
use super::search::Finish;
use crate::base::{Budget, Result};
use crate::ir::Node;
use crate::law::beam::{self, front};
use crate::law::data::Data;

const MAX_CASES: usize = 7;
const MAX_COST: usize = 44;
const MAX_REFINEMENTS: usize = 10;

/// Whether to try few lists of short formulas, or more lists of longer ones.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Breadth {
    Narrow,
    Wide,
}

pub(super) fn decision_list(
    fitter: &Fitter,
    data: &Data,
    breadth: Breadth,
    budget: &Budget,
) -> Result<Option<Node>> {
    let (cost, beam) = match (breadth, fitter.effort) {
        (Breadth::Narrow, 0) => (4, 16),
        (Breadth::Narrow, _) => (4, 40),
        (Breadth::Wide, 0) => return Ok(None),
        (Breadth::Wide, effort) => (5, 8 * effort),
    };
    // Only the wide search tries recursive calls.
    let table = if breadth == Breadth::Wide {
        data.rows().collect()
    } else {
        FxHashMap::default()
    };
    let mut hard = Vec::new();
    for _ in 0..MAX_REFINEMENTS {
        let mut bank = Bank::new(
            data.subset(sample(data, WIDTH, &hard)),
            fitter.constants,
            false,
        );
        if bank.sample.len() < 16 {
            break;
        }
        bank.grow_to(cost, 120_000, budget)?;
        let Some(list) = BeamSearch::new(&bank, fitter.constants, &table, budget)?
            .search(beam, MAX_COST.min(data.len() / 3))?
        else {
            break;
        };
        if let Some(law) = data.patched(list.clone(), budget)? {
            return Ok(Some(law));
        }
        let mut misfits = data.misfits(&list, 4096, budget)?;
        misfits.retain(|index| !hard.contains(index));
        let early = misfits.len().min(6);
        hard.extend(
            misfits[..early]
                .iter()
                .copied()
                .chain(spread(&misfits[early..], 12)),
        );
    }
    Ok(None)
}

/// What a case gives: the part after `then`.
#[derive(Clone, Copy)]
enum Consequent {
    Constant(i64),
    Formula(usize),
    /// A predicate, or with `false` its negation.
    Truth(usize, bool),
    /// A recursive call. `Some((variable, formula))` replaces one variable, and `None` halves them all.
    Smaller(Option<(usize, usize)>),
}

#[derive(Clone, Copy)]
struct Leaf {
    /// Where the consequent is the table's value.
    right: Mask,
    cost: usize,
    consequent: Consequent,
}

/// A case is a predicate, whether it must hold, and the leaf that follows.
type Prefix = beam::Prefix<(usize, bool, Leaf), { WIDTH / 64 }>;

struct BeamSearch<'a> {
    bank: &'a Bank,
    predicates: Vec<Predicate>,
    /// Cheapest first.
    leaves: Vec<Leaf>,
    finishes: Vec<Finish>,
    budget: &'a Budget,
}

impl<'a> BeamSearch<'a> {
    /// Cases may recur to the positions in `table`.
    fn new(
        bank: &'a Bank,
        constants: &[i64],
        table: &FxHashMap<&[i64], i64>,
        budget: &'a Budget,
    ) -> Result<Self> {
        let values = &bank.sample.values;
        let predicates = predicates(bank, constants, budget)?;
        let equal_to = |constant: i64| Mask::of(values, values, |value, _| value == constant);
        let constant = |&value: &i64| Leaf {
            right: equal_to(value),
            cost: if value < 4 { 1 } else { 3 },
            consequent: Consequent::Constant(value),
        };
        let mut leaves: Vec<Leaf> = values.iter().map(constant).collect();
        if bank.sample.winner {
            let won = equal_to(1);
            leaves.extend(
                predicates
                    .iter()
                    .enumerate()
                    .flat_map(|(index, predicate)| {
                        let leaf = |right: Mask, sense| Leaf {
                            right: right & predicate.defined,
                            cost: predicate.cost,
                            consequent: Consequent::Truth(index, sense),
                        };
                        [
                            leaf(!(predicate.holds ^ won), true),
                            leaf(predicate.holds ^ won, false),
                        ]
                    }),
            );
        } else {
            leaves.extend(bank.formulas().map(|(cost, index)| {
                let right = Mask::of(bank.row(index), values, |result, value| {
                    i64::from(result) == value
                });
                Leaf {
                    right,
                    cost,
                    consequent: Consequent::Formula(index),
                }
            }));
        }
        if !table.is_empty() {
            leaves.extend(recursions(bank, table, budget)?);
        }
        leaves.sort_by_key(|leaf| leaf.cost);
        let mut seen = FxHashSet::default();
        leaves.retain(|leaf| seen.insert(leaf.right));
        Ok(Self {
            bank,
            predicates,
            leaves,
            finishes: Finish::all(&bank.steps, false),
            budget,
        })
    }

    /// The cheapest list that the beam finds, if it costs at most `most`.
    fn search(&self, beam: usize, mut most: usize) -> Result<Option<Node>> {
        let values = &self.bank.sample.values;
        let mut prefixes = vec![Prefix {
            cases: Vec::new(),
            cost: 0,
            open: Mask::of(values, values, |_, _| true),
        }];
        let mut best = None;
        let mut seen = FxHashSet::default();
        for depth in 0..MAX_CASES {
            for prefix in &prefixes {
                if let Some((cost, last)) =
                    self.last_case(prefix.open, most.saturating_sub(prefix.cost))?
                {
                    most = prefix.cost + cost - 1;
                    best = Some((prefix.cases.clone(), last));
                }
            }
            let mut longer = Vec::new();
            for prefix in prefixes
                .iter()
                .filter(|prefix| depth + 1 < MAX_CASES && prefix.cost + 4 <= most)
            {
                self.extend(prefix, &mut longer)?;
            }
            longer.retain(|prefix| prefix.cost < most);
            prefixes = front(longer, beam, &mut seen);
        }
        best.map(|(cases, last)| self.polished(cases, last))
            .transpose()
    }

    /// The list with each condition replaced by the cheapest that works. The beam chose them for covering the most positions.
    fn polished(&self, cases: Vec<(usize, bool, Leaf)>, last: Node) -> Result<Node> {
        if last.recurs()
            || cases
                .iter()
                .any(|case| matches!(case.2.consequent, Consequent::Smaller(_)))
        {
            let case = |rest, &(index, sense, leaf): &(usize, bool, Leaf)| {
                self.expr(Consequent::Truth(index, sense))
                    .then(self.expr(leaf.consequent), rest)
            };
            return Ok(cases.iter().rev().fold(last, case));
        }
        let sample = &self.bank.sample;
        let taken = |index: usize, sense: bool| {
            if sense {
                self.predicates[index].holds
            } else {
                !self.predicates[index].holds
            }
        };
        let indices: Vec<usize> = (0..sample.len()).collect();
        let wrong = sample.misfits(&last, WIDTH, self.budget)?;
        let all = Mask::of(&indices, &indices, |_, _| true);
        let mut list = last;
        let mut right = Mask::of(&indices, &indices, |index, _| {
            wrong.binary_search(&index).is_err()
        });
        for (place, &(index, sense, leaf)) in cases.iter().enumerate().rev() {
            let open = cases[..place]
                .iter()
                .fold(all, |open, case| open & !taken(case.0, case.1));
            if open.is_within(right) {
                continue;
            }
            let serves = |&(index, sense): &(usize, bool)| {
                let taken = taken(index, sense);
                open.is_within(self.predicates[index].defined)
                    && (open & taken).is_within(leaf.right)
                    && (open & !taken).is_within(right)
            };
            let cheaper = (0..index)
                .flat_map(|index| [(index, true), (index, false)])
                .find(serves);
            let (index, sense) = cheaper.unwrap_or((index, sense));
            right = self.predicates[index].defined
                & ((taken(index, sense) & leaf.right) ^ (!taken(index, sense) & right));
            list = self
                .expr(Consequent::Truth(index, sense))
                .then(self.expr(leaf.consequent), list);
        }
        Ok(list)
    }

    fn expr(&self, consequent: Consequent) -> Node {
        match consequent {
            Consequent::Constant(value) => Node::outcome(value, self.bank.sample.winner),
            Consequent::Formula(index) => self.bank.expr(index),
            Consequent::Smaller(change) => {
                let argument = |slot: usize| match change {
                    None => Node::slot(slot) / 2,
                    Some((axis, index)) if axis == slot => self.bank.expr(index),
                    _ => Node::slot(slot),
                };
                Node::recur((0..self.bank.sample.arity).map(argument).collect())
            }
            Consequent::Truth(index, true) => self.predicates[index].expr(self.bank),
            Consequent::Truth(index, false) => !self.predicates[index].expr(self.bank),
        }
    }

    /// The cheapest formula for all of `open`, with its cost. It may cost a little more than the bank's formulas.
    fn last_case(&self, open: Mask, mut most: usize) -> Result<Option<(usize, Node)>> {
        self.budget.spend(self.leaves.len() as u64 / 16)?;
        if let Some(leaf) = self
            .leaves
            .iter()
            .take_while(|leaf| leaf.cost <= most)
            .find(|leaf| open.is_within(leaf.right))
        {
            return Ok(Some((leaf.cost, self.expr(leaf.consequent))));
        }
        let bank = self.bank;
        let values = &bank.sample.values;
        let mut members: Vec<usize> = open.members().collect();
        if bank.sample.winner || members.len() < 8 {
            return Ok(None);
        }
        members.sort_by_key(|&member| Reverse(values[member]));
        let mut best = None;
        let mut fitting = FxHashMap::<i32, Vec<&Finish>>::default();
        for (cost, index) in bank
            .formulas()
            .filter(|formula| formula.0 + 1 >= bank.top())
        {
            let row = bank.row(index);
            let gives = |finish: &Finish, member: usize| finish.gives(row[member], values[member]);
            let finishes = fitting.entry(row[members[0]]).or_insert_with(|| {
                self.finishes
                    .iter()
                    .filter(|finish| gives(finish, members[0]))
                    .collect()
            });
            self.budget.spend(1 + finishes.len() as u64 / 2)?;
            let fits = |finish: &&&Finish| {
                cost + finish.cost <= most
                    && members.iter().rev().all(|&member| gives(finish, member))
            };
            if let Some(finish) = finishes.iter().find(fits) {
                best = Some((cost + finish.cost, finish.expr(bank.expr(index))));
                most = cost + finish.cost - 1;
            }
        }
        Ok(best)
    }

    /// Consequents worth a case: the commonest constants, the best of each cost, and the best for what those leave.
    fn promising(&self, open: Mask) -> Vec<Leaf> {
        let mut chosen = Vec::<Leaf>::new();
        let mut left = open;
        let mut constants: Vec<&Leaf> = self
            .leaves
            .iter()
            .filter(|leaf| matches!(leaf.consequent, Consequent::Constant(_)))
            .collect();
        constants.sort_by_key(|leaf| Reverse((leaf.right & open).count()));
        chosen.extend(constants.into_iter().take(5));
        for round in 0..if self.bank.sample.winner { 2 } else { 4 } {
            let mut records: Vec<(u32, Leaf)> = Vec::new();
            for leaf in &self.leaves {
                let count = (leaf.right & left).count();
                if records.last().is_none_or(|record| count > record.0) {
                    records.retain(|record| record.1.cost < leaf.cost);
                    records.push((count, *leaf));
                }
            }
            let best = records
                .iter()
                .max_by_key(|(count, leaf)| i64::from(*count) - 3 * leaf.cost as i64);
            left = best.map_or(left, |best| left & !best.1.right);
            chosen.extend(
                records
                    .iter()
                    .rev()
                    .take(if round == 0 { 5 } else { 3 })
                    .map(|record| record.1),
            );
        }
        chosen.sort_by_key(|leaf| leaf.cost);
        let mut kept: Vec<Leaf> = Vec::new();
        for leaf in chosen
            .into_iter()
            .filter(|leaf| (leaf.right & open).count() > 0)
        {
            if !kept
                .iter()
                .any(|cheaper| (leaf.right & open).is_within(cheaper.right))
            {
                kept.push(leaf);
            }
        }
        kept
    }

    /// Appends the prefixes with one more case: for each consequent and cost, the one that settles the most positions.
    fn extend(&self, prefix: &Prefix, longer: &mut Vec<Prefix>) -> Result<()> {
        let open = prefix.open;
        let leaves = self.promising(open);
        let mut records: Vec<Vec<(u32, usize, bool)>> = vec![Vec::new(); leaves.len()];
        // For each position, the leaves that are right there. There are fewer than 32.
        let mut right_at = [0; WIDTH];
        for (place, leaf) in leaves.iter().enumerate() {
            leaf.right
                .members()
                .for_each(|member| right_at[member] |= 1 << place);
        }
        self.budget.spend(self.leaves.len() as u64 / 2)?;
        for (index, predicate) in self
            .predicates
            .iter()
            .enumerate()
            .filter(|(_, predicate)| open.is_within(predicate.defined))
        {
            self.budget.spend(2)?;
            for (sense, taken) in [
                (true, predicate.holds & open),
                (false, !predicate.holds & open),
            ] {
                let likely = taken.probe(&right_at);
                if likely == 0 || likely == u32::MAX {
                    continue;
                }
                let serves = |&place: &usize| {
                    likely >> place & 1 == 1 && taken.is_within(leaves[place].right)
                };
                let Some(leaf) = (likely.trailing_zeros() as usize..leaves.len()).find(serves)
                else {
                    continue;
                };
                let count = taken.count();
                let records = &mut records[leaf];
                if count > records.last().map_or(0, |record| record.0) {
                    records.retain(|record| self.predicates[record.1].cost < predicate.cost);
                    records.push((count, index, sense));
                }
            }
        }
        for (leaf, records) in leaves.iter().zip(records) {
            longer.extend(records.into_iter().map(|(_, index, sense)| {
                let Predicate { holds, cost, .. } = self.predicates[index];
                let cases = prefix
                    .cases
                    .iter()
                    .copied()
                    .chain([(index, sense, *leaf)])
                    .collect();
                Prefix {
                    cases,
                    cost: prefix.cost + cost + leaf.cost,
                    open: open & if sense { !holds } else { holds },
                }
            }));
        }
        Ok(())
    }
}

/// The calls of the law at a smaller position. A variable must shrink by a ratio, so that the recursion is shallow.
fn recursions(bank: &Bank, table: &FxHashMap<&[i64], i64>, budget: &Budget) -> Result<Vec<Leaf>> {
    let sample = &bank.sample;
    let mut leaves = Vec::new();
    let indices: Vec<usize> = (0..sample.len()).collect();
    let formulas = bank.formulas().take_while(|formula| formula.0 <= 3);
    let changes = formulas.flat_map(|(cost, index)| {
        (0..sample.arity).map(move |axis| (cost + 3, Some((axis, index))))
    });
    for (cost, change) in changes.chain([(5, None)]) {
        budget.spend(WIDTH as u64)?;
        let right = Mask::of(&indices, &sample.values, |at, value| {
            let mut point: smallvec::SmallVec<[i64; 4]> = sample.point(at).into();
            match change {
                None => point.iter_mut().for_each(|heap| *heap /= 2),
                Some((axis, index)) => point[axis] = bank.row(index)[at].into(),
            }
            let shrinks = point
                .iter()
                .zip(sample.point(at))
                .any(|(new, old)| 4 * new <= 3 * old && new < old);
            shrinks && table.get(&point[..]) == Some(&value)
        });
        leaves.push(Leaf {
            right,
            cost,
            consequent: Consequent::Smaller(change),
        });
    }
    Ok(leaves)
}

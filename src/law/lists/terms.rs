//! Short formulas and conditions over one or two features, each with the samples at which it holds or is right.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::features::Bank;
use super::wording::Names;
use crate::base::{Budget, Result};
use crate::ir::Binary::{self, *};
use crate::law::fit::words::UNDEFINED;

/// The most samples that a fit works on.
pub(super) const WIDTH: usize = 512;
/// Features up to this cost get every test against a number, and costlier ones only the commonest.
const HIGHEST_COST_TESTED: usize = 4;
/// The parities of two features are added up to this cost of the two, which is more than other pairs may cost.
const HIGHEST_COST_PARITY_PAIR: usize = 5;

/// A set of samples.
pub(super) type Mask = crate::law::beam::Mask<{ WIDTH / 64 }>;

/// A feature, and up to two operations on it from left to right, each with another feature.
#[derive(Clone, Copy)]
pub(super) struct Term {
    first: usize,
    steps: [Option<(Binary, usize)>; 2],
    /// Whether the sign of the result is dropped.
    is_absolute: bool,
}

impl Term {
    pub(super) fn of(first: usize) -> Self {
        Self {
            first,
            steps: [None; 2],
            is_absolute: false,
        }
    }

    fn then(mut self, op: Binary, other: usize) -> Self {
        self.steps[usize::from(self.steps[0].is_some())] = Some((op, other));
        self
    }

    fn distance(first: usize, second: usize) -> Self {
        Self {
            is_absolute: true,
            ..Self::of(first).then(Subtract, second)
        }
    }

    fn cost(&self, bank: &Bank) -> usize {
        let step =
            |&(op, other): &(Binary, usize)| if matches!(op, Min | Max) { 3 } else { 1 } + bank.features[other].cost;
        let steps: usize = self.steps.iter().flatten().map(step).sum();
        bank.features[self.first].cost + steps + usize::from(self.is_absolute)
    }

    fn row(&self, bank: &Bank) -> Vec<i32> {
        fn combine(row: &mut [i32], other: &[i32], op: impl Fn(i32, i32) -> Option<i32>) {
            for (a, &b) in row.iter_mut().zip(other) {
                *a = if *a == UNDEFINED || b == UNDEFINED {
                    UNDEFINED
                } else {
                    op(*a, b).unwrap_or(UNDEFINED)
                };
            }
        }
        let mut row = bank.features[self.first].row.to_vec();
        for &(op, other) in self.steps.iter().flatten() {
            let cells = &bank.features[other].row;
            match op {
                Remainder if other == 2 => combine(&mut row, cells, |a, _| Some(a & 1)),
                Add => combine(&mut row, cells, i32::checked_add),
                Subtract => combine(&mut row, cells, i32::checked_sub),
                _ => combine(&mut row, cells, |a, b| {
                    op.on_words(a.into(), b.into())?.try_into().ok()
                }),
            }
        }
        if self.is_absolute {
            row.iter_mut()
                .filter(|cell| **cell != UNDEFINED)
                .for_each(|cell| *cell = cell.abs());
        }
        row
    }

    pub(super) fn text(&self, bank: &Bank, names: &Names) -> String {
        let feature = |index: usize| bank.features[index].text(names);
        let mut text = feature(self.first);
        let mut is_loose = false;
        for &(op, other) in self.steps.iter().flatten() {
            let left = if is_loose {
                format!("({text})")
            } else {
                text.clone()
            };
            text = match op {
                Min | Max => format!("{}({text}, {})", op.name(), feature(other)),
                Multiply if other < bank.numbers => format!("{} * {left}", feature(other)),
                _ => format!("{left} {} {}", op.name(), feature(other)),
            };
            is_loose = matches!(op, Add | Subtract | Xor);
        }
        if self.is_absolute {
            format!("abs({text})")
        } else {
            text
        }
    }

    /// The number whose parity this is, if it is one.
    fn under_parity(&self) -> Option<Self> {
        let last = self.steps.iter().rposition(Option::is_some)?;
        let mut inner = *self;
        (inner.steps[last].take() == Some((Remainder, 2))).then_some(inner)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Condition {
    pub holds: Mask,
    pub defined: Mask,
    pub cost: usize,
    left: Term,
    op: Binary,
    right: Term,
}

impl Condition {
    /// The condition, or with `sense` false its negation.
    pub(super) fn text(&self, sense: bool, bank: &Bank, names: &Names) -> String {
        let is_zero_test =
            self.left.steps[0].is_none() && self.op == Equal && self.right.first == 0;
        if is_zero_test
            && let Some(quantified) = bank.features[self.left.first].quantified(sense, names)
        {
            return quantified;
        }
        let left = self.left.text(bank, names);
        if self.left.under_parity().is_some() {
            return format!("{left} == {}", u8::from(!sense));
        }
        let op = if sense {
            self.op
        } else {
            self.op.opposite().unwrap_or(self.op)
        };
        format!("{left} {} {}", op.name(), self.right.text(bank, names))
    }

    /// The condition that this one and `other` agree, or with `sense` false that they differ.
    pub(super) fn agreement(
        &self,
        other: &Self,
        sense: bool,
        bank: &Bank,
        names: &Names,
    ) -> String {
        let plain = |condition: &Self| {
            condition
                .left
                .under_parity()
                .filter(|term| !matches!(term.steps[0], Some((Xor | Add | Subtract, _))))
        };
        match (
            self.left
                .under_parity()
                .filter(|term| !matches!(term.steps[0], Some((Xor, _)))),
            plain(other),
        ) {
            (Some(left), Some(right)) => {
                format!(
                    "({} - {}) % 2 == {}",
                    left.text(bank, names),
                    right.text(bank, names),
                    u8::from(!sense)
                )
            }
            _ => format!(
                "({}) == ({})",
                self.text(true, bank, names),
                other.text(sense, bank, names)
            ),
        }
    }
}

/// Items from the cheapest, of which no two have the same key.
struct Cheapest<K, T> {
    places: FxHashMap<K, usize>,
    items: Vec<(usize, T)>,
}

impl<K: Eq + std::hash::Hash, T> Cheapest<K, T> {
    fn new() -> Self {
        Self {
            places: FxHashMap::default(),
            items: Vec::new(),
        }
    }

    fn offer(&mut self, key: K, cost: usize, item: T) {
        match self.places.entry(key) {
            Entry::Occupied(known) if cost < self.items[*known.get()].0 => {
                self.items[*known.get()] = (cost, item)
            }
            Entry::Occupied(_) => {}
            Entry::Vacant(new) => {
                new.insert(self.items.len());
                self.items.push((cost, item));
            }
        }
    }

    fn finish(mut self) -> Vec<T> {
        self.items.sort_by_key(|item| item.0);
        self.items.into_iter().map(|item| item.1).collect()
    }
}

/// The ordered pairs of features, neither a constant, that together cost at most `highest_cost`.
fn pairs(bank: &Bank, highest_cost: usize) -> impl Iterator<Item = (usize, usize)> {
    let cost = |index: usize| bank.features[index].cost;
    let varies = |index: &usize| {
        bank.features[*index]
            .row
            .windows(2)
            .any(|pair| pair[0] != pair[1])
    };
    let cheap: Vec<usize> = (0..bank.features.len())
        .filter(|&index| cost(index) < highest_cost)
        .filter(varies)
        .collect();
    cheap.clone().into_iter().flat_map(move |a| {
        let partners = cheap
            .iter()
            .filter(|&&b| a != b && cost(a) + cost(b) <= highest_cost);
        partners.map(|&b| (a, b)).collect::<Vec<_>>()
    })
}

/// The conditions that differ on the samples, cheapest first. Negations are left to the caller.
pub(super) fn conditions(
    bank: &Bank,
    max_pair_cost: usize,
    budget: &Budget,
) -> Result<Vec<Condition>> {
    let mut found = Cheapest::new();
    let mut test = |left: Term, tests: &[(Binary, Term)]| {
        let row = left.row(bank);
        for &(op, right) in tests {
            let other = right.row(bank);
            let defined = Mask::of(&row, &other, |a, b| a != UNDEFINED && b != UNDEFINED);
            let holds = defined
                & match op {
                    Equal => Mask::of(&row, &other, |a, b| a == b),
                    Less => Mask::of(&row, &other, |a, b| a < b),
                    _ => Mask::of(&row, &other, |a, b| a <= b),
                };
            if !holds.is_empty() && holds != defined {
                let cost = left.cost(bank) + right.cost(bank) + 1
                    - usize::from(left.under_parity().is_some());
                let fails = holds ^ defined;
                let key = (if holds < fails { holds } else { fails }, defined);
                found.offer(
                    key,
                    cost,
                    Condition {
                        holds,
                        defined,
                        cost,
                        left,
                        op,
                        right,
                    },
                );
            }
        }
        budget.spend((row.len() * (1 + tests.len())) as u64 / 10)
    };
    let is_zero = [(Equal, Term::of(0))];
    let with_numbers: Vec<_> = (0..bank.numbers)
        .flat_map(|at| [(Equal, Term::of(at)), (AtMost, Term::of(at))])
        .collect();
    for (index, feature) in bank.features.iter().enumerate() {
        let term = Term::of(index);
        let is_cheap = feature.cost <= HIGHEST_COST_TESTED;
        test(term, if is_cheap { &with_numbers } else { &is_zero })?;
        test(term.then(Remainder, 2), &is_zero)?;
        for &modulus in bank
            .moduli
            .iter()
            .filter(|&&modulus| is_cheap && modulus != 2)
        {
            let residues = [(Equal, 0), (Equal, 1), (Equal, 2), (Equal, 3), (AtMost, 1)];
            test(
                term.then(Remainder, modulus),
                &residues.map(|(op, residue)| (op, Term::of(residue))),
            )?;
        }
        if is_cheap {
            test(
                term.then(Add, 1).then(Remainder, 4),
                &[(AtMost, Term::of(1))],
            )?;
        }
    }
    for (a, b) in pairs(bank, max_pair_cost.max(HIGHEST_COST_PARITY_PAIR)).filter(|(a, b)| a > b) {
        test(Term::of(a).then(Subtract, b).then(Remainder, 2), &is_zero)?;
    }
    for (a, b) in pairs(bank, max_pair_cost) {
        let (left, right) = (Term::of(a), Term::of(b));
        test(left, &[(Equal, right), (AtMost, right)])?;
        test(
            left.then(Multiply, 2),
            &[(Equal, right), (AtMost, right), (Less, right)],
        )?;
        test(
            left.then(Subtract, b),
            &[
                (Equal, Term::of(1)),
                (AtMost, Term::of(1)),
                (AtMost, Term::of(2)),
            ],
        )?;
        test(left.then(Remainder, b), &is_zero)?;
        test(left.then(Divide, b).then(Remainder, 2), &is_zero)?;
        if a < b {
            test(
                Term::distance(a, b),
                &[1, 2, 3].map(|most| (AtMost, Term::of(most))),
            )?;
            test(left.then(Min, b), &is_zero)?;
            test(left.then(Min, b).then(Remainder, 2), &is_zero)?;
            test(left.then(Max, b).then(Remainder, 2), &is_zero)?;
            for &modulus in bank.moduli.iter().filter(|&&modulus| modulus != 2) {
                test(left.then(Subtract, b).then(Remainder, modulus), &is_zero)?;
                test(left.then(Add, b).then(Remainder, modulus), &is_zero)?;
            }
        }
    }
    Ok(found.finish())
}

/// A formula, its cost, and the samples at which it gives the value.
pub(super) struct Formula {
    pub right: Mask,
    pub cost: usize,
    pub term: Term,
}

/// The formulas that are right at different samples, cheapest first.
pub(super) fn formulas(
    bank: &Bank,
    values: &[i64],
    max_pair_cost: usize,
    budget: &Budget,
) -> Result<Vec<Formula>> {
    let mut found = Cheapest::new();
    let mut offer = |term: Term| {
        let right = Mask::of(&term.row(bank), values, |cell, value| {
            i64::from(cell) == value
        });
        let cost = term.cost(bank).max(1);
        found.offer(right, cost, Formula { right, cost, term });
        budget.spend(values.len() as u64 / 6)
    };
    for (index, feature) in bank.features.iter().enumerate() {
        let term = Term::of(index);
        offer(term)?;
        if feature.cost <= HIGHEST_COST_TESTED {
            bank.moduli
                .iter()
                .try_for_each(|&modulus| offer(term.then(Remainder, modulus)))?;
            let steps = [
                (Add, 1),
                (Subtract, 1),
                (Xor, 1),
                (Divide, 2),
                (Multiply, 2),
                (Min, 1),
                (Min, 2),
            ];
            steps
                .into_iter()
                .try_for_each(|(op, number)| offer(term.then(op, number)))?;
            offer(term.then(Add, 1).then(Remainder, 2))?;
        }
    }
    for (a, b) in pairs(bank, max_pair_cost) {
        let ops: &[Binary] = if a < b {
            &[Subtract, Divide, Remainder, Add, Xor, Min, Max]
        } else {
            &[Subtract, Divide, Remainder]
        };
        for term in ops.iter().map(|&op| Term::of(a).then(op, b)) {
            offer(term)?;
            offer(term.then(Remainder, 2))?;
        }
    }
    Ok(found.finish())
}

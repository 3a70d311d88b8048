//! Simple conditions, each with the examples of the sample at which it holds.

use rustc_hash::FxHashSet;

use super::mask::Mask;
use crate::base::{Budget, Result};
use crate::ir::{Binary, Node};
use crate::synth::affine::coefficients;
use crate::synth::bank::Bank;
use crate::synth::bank::words::{UNDEFINED, Vocabulary};

/// A costlier fold is only compared with 0 and 1, and tested for its parity.
const HIGHEST_COST_TESTED: usize = 4;
/// The parities of two folds are compared if they cost at most this together.
const HIGHEST_COST_PARITIES: usize = 5;
/// The tests of a fold's remainder, besides its parity: each a modulus and the residues that pass.
const RESIDUES: [(i32, &[i64]); 9] = [
    (3, &[0]),
    (3, &[1]),
    (3, &[2]),
    (4, &[0]),
    (4, &[1]),
    (4, &[2]),
    (4, &[3]),
    (4, &[0, 1]),
    (4, &[0, 3]),
];
/// A line or a plane that parts the table has factors and an offset up to these.
const LARGEST_FACTOR: i64 = 3;
const LARGEST_OFFSET: i64 = 4;
/// Products of larger integers could overflow.
const LARGEST_MULTIPLIED: i64 = 1 << 28;

#[derive(Clone, Copy)]
enum Test {
    WithConstant(usize, Binary, i32),
    Between(usize, Binary, usize),
    Residue(usize, i32, &'static [i64]),
    SameParity(usize, usize),
    /// Some variable has this value.
    Edge(i64),
    /// The sum of multiples of the variables is more than a number.
    Linear([i64; 3], i64),
    /// `a * u * u + b * u * v + c * v * v > 0`, for two variables as they stand or with the larger first.
    Quadratic([i64; 3], bool),
}

#[derive(Clone, Copy)]
pub(super) struct Condition {
    pub holds: Mask,
    pub defined: Mask,
    pub cost: usize,
    test: Test,
}

impl Condition {
    /// Where it holds, or with `false` where it does not.
    #[inline(always)]
    pub(super) fn taken(&self, sense: bool) -> Mask {
        if sense { self.holds } else { !self.holds }
    }

    pub(super) fn expr(&self, bank: &Bank) -> Node {
        match self.test {
            Test::WithConstant(term, op, constant) => bank.expr(term).join(op, i64::from(constant)),
            Test::Between(left, op, right) => bank.expr(left).join(op, bank.expr(right)),
            Test::Residue(term, modulus, residues) => {
                (bank.expr(term) % i64::from(modulus)).among(residues)
            }
            Test::SameParity(left, right) => ((bank.expr(left) - bank.expr(right)) % 2).equals(0),
            Test::Edge(value) => {
                let tests = (1..bank.sample.arity).map(|axis| Node::slot(axis).equals(value));
                tests.fold(Node::slot(0).equals(value), |any, test| {
                    any.join(Binary::Or, test)
                })
            }
            Test::Linear(factors, offset) => {
                Node::linear(factors.into_iter().zip((0..).map(Node::slot)), 0)
                    .join(Binary::Greater, offset)
            }
            Test::Quadratic([a, b, c], is_ordered) => {
                let [x, y] = [0, 1].map(Node::slot);
                let [u, v] = if is_ordered {
                    [Binary::Max, Binary::Min].map(|op| x.clone().join(op, y.clone()))
                } else {
                    [x.clone(), y.clone()]
                };
                let terms = [(a, u.clone() * u), (b, x * y), (c, v.clone() * v)];
                let side = |sign: i64| {
                    let own = |(factor, term): (i64, Node)| ((sign * factor).max(0), term);
                    Node::linear(terms.clone().map(own), 0)
                };
                side(1).join(Binary::Greater, side(-1))
            }
        }
    }
}

/// The conditions on the bank's terms that differ on the sample, cheapest first. Negations are left to the caller.
pub(super) fn conditions(
    bank: &Bank,
    constants: &[i64],
    budget: &Budget,
) -> Result<Vec<Condition>> {
    let defined = |(_, term)| Mask::by(bank.row(term), |value| value != UNDEFINED);
    let mut numbers = vec![2, 3, 4];
    let stated = constants.iter().filter_map(|&at| i32::try_from(at).ok());
    for constant in stated.filter(|&constant| constant > 4).rev().take(4) {
        numbers.extend([constant, constant.saturating_add(1)]);
    }
    let mut list = List {
        bank,
        numbers,
        all: Mask::by(&bank.sample.values, |_| true),
        defined: bank.terms().map(defined).collect(),
        cost: 0,
        found: Vec::new(),
        seen: FxHashSet::default(),
        budget,
    };
    for cost in 2..=bank.top() + 2 {
        list.cost = cost;
        list.add_edges()?;
        list.add_constants()?;
        list.add_comparisons()?;
        if bank.vocabulary == Vocabulary::Folds {
            list.add_residues()?;
        } else if bank
            .sample
            .rows()
            .all(|(point, _)| point.iter().all(|&at| at < LARGEST_MULTIPLIED))
        {
            list.add_linear()?;
            list.add_quadratic()?;
        }
    }
    Ok(list.found)
}

struct List<'a> {
    bank: &'a Bank,
    /// What a term is compared with, besides 0 and 1.
    numbers: Vec<i32>,
    all: Mask,
    /// Where each term has a value.
    defined: Vec<Mask>,
    /// That of the conditions that are being added.
    cost: usize,
    found: Vec<Condition>,
    seen: FxHashSet<(Mask, Mask)>,
    budget: &'a Budget,
}

impl<'a> List<'a> {
    fn add(&mut self, test: Test, holds: Mask, defined: Mask) -> Result<()> {
        let holds = holds & defined;
        let fails = holds ^ defined;
        let key = (if holds < fails { holds } else { fails }, defined);
        if !holds.is_empty() && !fails.is_empty() && self.seen.insert(key) {
            self.budget.grow(&mut self.found, 1)?;
            self.found.push(Condition {
                holds,
                defined,
                cost: self.cost,
                test,
            });
        }
        self.budget.spend(12)
    }

    /// The terms that cost `price` less than the conditions.
    fn cheaper(&self, price: usize) -> std::ops::Range<usize> {
        let level = self.cost.checked_sub(price);
        level
            .and_then(|level| self.bank.levels.get(level).cloned())
            .unwrap_or_default()
    }

    fn points(&self) -> Vec<&'a [i64]> {
        self.bank.sample.rows().map(|(point, _)| point).collect()
    }

    fn add_edges(&mut self) -> Result<()> {
        if self.cost == 3 && self.bank.sample.arity > 1 && !self.bank.sample.has_lists() {
            for value in 0..=2 {
                let holds = Mask::by(&self.points(), |point| point.contains(&value));
                self.add(Test::Edge(value), holds, self.all)?;
            }
        }
        Ok(())
    }

    fn add_constants(&mut self) -> Result<()> {
        let mut tests = vec![(1, vec![0, 1])];
        if self.cost - 2 <= self.bank.composed.max(HIGHEST_COST_TESTED) {
            tests.push((2, self.numbers.clone()));
        }
        for (price, constants) in tests {
            for term in self.cheaper(price) {
                let row = self.bank.row(term);
                for &constant in &constants {
                    for (op, holds) in [
                        (Binary::Equal, Mask::by(row, |value| value == constant)),
                        (Binary::AtMost, Mask::by(row, |value| value <= constant)),
                    ] {
                        let test = Test::WithConstant(term, op, constant);
                        self.add(test, holds, self.defined[term])?;
                    }
                }
            }
        }
        for term in self.cheaper(2) {
            let is_even = Mask::by(self.bank.row(term), |value| value & 1 == 0);
            self.add(Test::Residue(term, 2, &[0]), is_even, self.defined[term])?;
        }
        Ok(())
    }

    /// The pairs of terms that cost `total` together, with the costlier first.
    fn pairs(&self, total: usize) -> impl Iterator<Item = (usize, usize)> + use<'a> {
        let levels = &self.bank.levels;
        (1..=total / 2).flat_map(move |cheaper| {
            let lefts = levels.get(total - cheaper).cloned().unwrap_or_default();
            let rights = levels.get(cheaper).cloned().unwrap_or_default();
            lefts.flat_map(move |left| {
                let partners = rights.clone();
                partners
                    .filter(move |&right| 2 * cheaper < total || left < right)
                    .map(move |right| (left, right))
            })
        })
    }

    fn add_comparisons(&mut self) -> Result<()> {
        if self.cost > self.bank.composed + 2 {
            return Ok(());
        }
        for (left, right) in self.pairs(self.cost - 1) {
            let [a, b] = [left, right].map(|term| self.bank.row(term));
            let equal = Mask::of(a, b, |a, b| a == b);
            let less = Mask::of(a, b, |a, b| a < b);
            for (op, holds) in [
                (Binary::Equal, equal),
                (Binary::Less, less),
                (Binary::AtMost, equal ^ less),
            ] {
                let both = self.defined[left] & self.defined[right];
                self.add(Test::Between(left, op, right), holds, both)?;
            }
        }
        Ok(())
    }

    /// The bank composes few folds, so their remainders are tested here.
    fn add_residues(&mut self) -> Result<()> {
        let bank = self.bank;
        if self.cost <= HIGHEST_COST_TESTED + 3 {
            for term in self.cheaper(3).filter(|&term| bank.is_leaf(term)) {
                for (modulus, residues) in RESIDUES {
                    let passes = residues.iter().fold(0, |bits, residue| bits | 1 << residue);
                    let holds = Mask::by(bank.row(term), |at| {
                        passes >> at.rem_euclid(modulus) & 1 == 1
                    });
                    let test = Test::Residue(term, modulus, residues);
                    self.add(test, holds, self.defined[term])?;
                }
            }
        }
        if self.cost <= HIGHEST_COST_PARITIES + 2 {
            for (left, right) in self.pairs(self.cost - 2) {
                if bank.is_leaf(left) && bank.is_leaf(right) {
                    let holds = Mask::of(bank.row(left), bank.row(right), |a, b| (a ^ b) & 1 == 0);
                    let both = self.defined[left] & self.defined[right];
                    self.add(Test::SameParity(left, right), holds, both)?;
                }
            }
        }
        Ok(())
    }

    /// These cost as much as the costliest other conditions, since the bank holds the short ones.
    fn add_linear(&mut self) -> Result<()> {
        let arity = self.bank.sample.arity;
        if self.cost != self.bank.top() + 2 || !matches!(arity, 2 | 3) {
            return Ok(());
        }
        let points = self.points();
        for factors in coefficients(arity, LARGEST_FACTOR + 2 - arity as i64) {
            let sum = |point: &&[i64]| point.iter().zip(&factors).map(|(at, by)| at * by).sum();
            let sums: Vec<i64> = points.iter().map(sum).collect();
            let factors = [0, 1, 2].map(|axis| factors.get(axis).copied().unwrap_or(0));
            for offset in (0..=LARGEST_OFFSET).flat_map(|size| [size, -size - 1]) {
                let holds = Mask::by(&sums, |sum| sum > offset);
                self.add(Test::Linear(factors, offset), holds, self.all)?;
            }
        }
        Ok(())
    }

    /// The forms that vanish on a line of irrational slope. The smallest are a little cheaper than the costliest
    /// conditions.
    fn add_quadratic(&mut self) -> Result<()> {
        if self.bank.sample.arity != 2 || self.bank.vocabulary != Vocabulary::Full {
            return Ok(());
        }
        let points = self.points();
        let forms =
            (1..=3).flat_map(|a| (-7..=7).flat_map(move |b| (-7..=7).map(move |c| [a, b, c])));
        for form @ [a, b, c] in forms {
            let discriminant: i64 = b * b - 4 * a * c;
            let cost = self.bank.top() + 1 + usize::from(a + b.abs() + c.abs() > 4);
            if cost != self.cost || discriminant <= 0 || discriminant.isqrt().pow(2) == discriminant
            {
                continue;
            }
            for is_ordered in [true, false] {
                let is_positive = |point: &[i64]| {
                    let is_swapped = is_ordered && point[0] < point[1];
                    let u = point[usize::from(is_swapped)];
                    let v = point[usize::from(!is_swapped)];
                    a * u * u + b * u * v + c * v * v > 0
                };
                let holds = Mask::by(&points, is_positive);
                self.add(Test::Quadratic(form, is_ordered), holds, self.all)?;
            }
        }
        Ok(())
    }
}

//! Simple conditions, each with the positions of the sample at which it holds.

use rustc_hash::FxHashSet;

use super::bank::Bank;
use super::words::UNDEFINED;
use crate::base::{Budget, Result};
use crate::ir::{Binary, Node};

/// The size of the sample.
pub(super) const WIDTH: usize = 256;

/// A set of positions of the sample.
pub(super) type Mask = crate::law::beam::Mask<{ WIDTH / 64 }>;

impl Mask {
    /// What a few of the members have in common: the `&` of their entries.
    #[inline(always)]
    pub(super) fn probe(self, entries: &[u32; WIDTH]) -> u32 {
        let mut common = u32::MAX;
        for (place, word) in self.0.into_iter().enumerate() {
            if word != 0 {
                common &= entries[64 * place + word.trailing_zeros() as usize]
                    & entries[64 * place + word.ilog2() as usize];
            }
        }
        common
    }
}

#[derive(Clone, Copy)]
enum Test {
    WithConstant(usize, Binary, i32),
    Between(usize, Binary, usize),
    /// Some variable has this value.
    Edge(i64),
    /// `a * u * u + b * u * v + c * v * v > 0`, for two variables as they stand or with the larger first.
    Quadratic([i64; 3], bool),
}

#[derive(Clone, Copy)]
pub(super) struct Predicate {
    pub holds: Mask,
    pub defined: Mask,
    pub cost: usize,
    test: Test,
}

impl Predicate {
    pub(super) fn expr(&self, bank: &Bank) -> Node {
        match self.test {
            Test::WithConstant(formula, op, constant) => {
                compared(bank.expr(formula), op, constant.into())
            }
            Test::Between(left, op, right) => bank.expr(left).join(op, bank.expr(right)),
            Test::Edge(value) => {
                let tests = (1..bank.sample.arity).map(|axis| Node::slot(axis).equals(value));
                tests.fold(Node::slot(0).equals(value), |any, test| {
                    any.join(Binary::Or, test)
                })
            }
            Test::Quadratic([a, b, c], ordered) => {
                let side = |axis, op| {
                    if ordered {
                        Node::slot(0).join(op, Node::slot(1))
                    } else {
                        Node::slot(axis)
                    }
                };
                let (u, v) = (|| side(0, Binary::Max), || side(1, Binary::Min));
                let terms = [
                    (a, u() * u()),
                    (b, Node::slot(0) * Node::slot(1)),
                    (c, v() * v()),
                ];
                let sum = |sign: i64| {
                    Node::linear(
                        terms
                            .clone()
                            .map(|(factor, term)| ((sign * factor).max(0), term)),
                        0,
                    )
                };
                sum(1).join(Binary::Greater, sum(-1))
            }
        }
    }
}

/// `expr op constant`, with a constant that `expr` adds moved to the right.
fn compared(expr: Node, op: Binary, constant: i64) -> Node {
    match expr.sides() {
        Some((inner @ (Binary::Add | Binary::Subtract), left, right))
            if right.as_int().is_some() =>
        {
            let undone = if inner == Binary::Add {
                Binary::Subtract
            } else {
                Binary::Add
            };
            left.clone()
                .join(op, Node::from(constant).join(undone, right.clone()))
        }
        _ => expr.join(op, constant),
    }
}

/// The conditions on the bank's formulas that differ on the sample, cheapest first. Negations are left to the caller.
pub(super) fn predicates(
    bank: &Bank,
    constants: &[i64],
    budget: &Budget,
) -> Result<Vec<Predicate>> {
    let sample = &bank.sample;
    let top = bank.top();
    let all = Mask::of(&sample.values, &sample.values, |_, _| true);
    let defined: Vec<Mask> = bank
        .formulas()
        .map(|(_, at)| Mask::of(bank.row(at), bank.row(at), |a, _| a != UNDEFINED))
        .collect();
    let points: Vec<&[i64]> = sample.rows().map(|row| row.0).collect();
    let stated = constants
        .iter()
        .filter_map(|&constant| i32::try_from(constant).ok())
        .filter(|&constant| constant > 4);
    let costly: Vec<i32> = (2..=4)
        .chain(
            stated
                .rev()
                .take(4)
                .flat_map(|constant| [constant, constant.saturating_add(1)]),
        )
        .collect();
    let mut found = Vec::new();
    let mut seen = FxHashSet::default();
    for cost in 2..=top + 2 {
        let mut add = |test: Test, holds: Mask, defined: Mask| {
            let (holds, fails) = (holds & defined, !holds & defined);
            if holds != defined
                && fails != defined
                && !seen.contains(&(fails, defined))
                && seen.insert((holds, defined))
            {
                budget.grow(&mut found, 1)?;
                found.push(Predicate {
                    holds,
                    defined,
                    cost,
                    test,
                });
            }
            budget.spend(8)
        };
        if cost == 3 && sample.arity > 1 {
            for value in 0..=2 {
                add(
                    Test::Edge(value),
                    Mask::of(&points, &points, |point, _| point.contains(&value)),
                    all,
                )?;
            }
        }
        for (price, constants) in [(1, &[0, 1][..]), (2, &costly[..])] {
            for formula in bank.levels.get(cost - price).cloned().unwrap_or_default() {
                let row = bank.row(formula);
                for &constant in constants {
                    add(
                        Test::WithConstant(formula, Binary::Equal, constant),
                        Mask::of(row, row, |a, _| a == constant),
                        defined[formula],
                    )?;
                    add(
                        Test::WithConstant(formula, Binary::Less, constant),
                        Mask::of(row, row, |a, _| a < constant),
                        defined[formula],
                    )?;
                }
            }
        }
        for right_cost in (1..=(cost - 1) / 2).filter(|right_cost| cost - 1 - right_cost <= top) {
            for left in bank.levels[cost - 1 - right_cost].clone() {
                for right in bank.levels[right_cost].clone() {
                    let (a, b, both) = (
                        bank.row(left),
                        bank.row(right),
                        defined[left] & defined[right],
                    );
                    let (equal, less) =
                        (Mask::of(a, b, |a, b| a == b), Mask::of(a, b, |a, b| a < b));
                    for (op, holds) in [
                        (Binary::Equal, equal),
                        (Binary::Less, less),
                        (Binary::AtMost, equal ^ less),
                    ] {
                        add(Test::Between(left, op, right), holds, both)?;
                    }
                }
            }
        }
        if sample.arity != 2 || sample.reach() >= 1 << 28 {
            continue;
        }
        for form in quadratic_forms(cost, top + 2) {
            for ordered in [true, false] {
                let positive = |point: &[i64], _| {
                    let [u, v] = if ordered && point[0] < point[1] {
                        [point[1], point[0]]
                    } else {
                        [point[0], point[1]]
                    }
                    .map(i128::from);
                    i128::from(form[0]) * u * u
                        + i128::from(form[1]) * u * v
                        + i128::from(form[2]) * v * v
                        > 0
                };
                add(
                    Test::Quadratic(form, ordered),
                    Mask::of(&points, &points, positive),
                    all,
                )?;
            }
        }
    }
    Ok(found)
}

/// The forms of one cost that vanish on a line of irrational slope. The smallest are a little cheaper than `max_cost`.
fn quadratic_forms(cost: usize, max_cost: usize) -> impl Iterator<Item = [i64; 3]> {
    let forms = (1..=3).flat_map(|a| (-7..=7).flat_map(move |b| (-7..=7).map(move |c| [a, b, c])));
    forms.filter(move |&[a, b, c]: &[i64; 3]| {
        let discriminant = b * b - 4 * a * c;
        let form_cost = if a + b.abs() + c.abs() <= 4 {
            max_cost - 1
        } else {
            max_cost
        };
        form_cost == cost && discriminant > 0 && discriminant.isqrt().pow(2) != discriminant
    })
}

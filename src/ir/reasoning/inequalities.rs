//! Systems of linear inequalities over the integers, refuted by Fourier–Motzkin elimination.

use std::collections::BTreeMap;

use crate::base::{Budget, Int, Result};
use crate::ir::{Binary, Node, Op, Type, Unary};

/// Elimination can square the number of inequalities, so it gives up at this many.
const MOST_INEQUALITIES: usize = 256;
/// The steps that making one inequality costs.
const INEQUALITY_STEPS: u64 = 8;

/// Says that a sum of multiples of unknowns, and a constant, is not negative.
#[derive(Clone, Default, PartialEq)]
struct Inequality {
    /// By the place of the unknown. No factor is 0.
    factors: BTreeMap<usize, Int>,
    constant: Int,
}

/// Each part of a term that is not linear is an unknown.
#[derive(Clone, Default)]
pub(super) struct System {
    unknowns: Vec<Node>,
    inequalities: Vec<Inequality>,
}

impl Inequality {
    fn add_unknown(&mut self, unknown: usize, factor: &Int) {
        let sum = self.factors.remove(&unknown).unwrap_or_default() + factor;
        if !sum.is_zero() {
            self.factors.insert(unknown, sum);
        }
    }

    /// What two inequalities imply without `unknown`, which the first bounds from below and the second from above.
    fn eliminating(unknown: usize, lower: &Self, upper: &Self, budget: &Budget) -> Result<Self> {
        budget.spend(INEQUALITY_STEPS)?;
        let mut sum = Self::default();
        for (inequality, weight) in [(lower, upper.factors[&unknown].abs()), (upper, lower.factors[&unknown].abs())] {
            for (&other, factor) in &inequality.factors {
                sum.add_unknown(other, &(factor * &weight));
            }
            sum.constant = &sum.constant + &inequality.constant * &weight;
        }
        sum.tightened(budget)
    }

    /// The inequality in lowest terms. The unknowns are integers, so the constant may be rounded down.
    fn tightened(mut self, budget: &Budget) -> Result<Self> {
        let mut divisor = Int::ZERO;
        for factor in self.factors.values() {
            divisor = divisor.gcd(factor, budget)?;
        }
        if divisor > 1 {
            for factor in self.factors.values_mut() {
                *factor = &*factor / &divisor;
            }
            self.constant = &self.constant / &divisor;
        }
        Ok(self)
    }
}

impl System {
    /// Adds that `high` exceeds `low` by at least `gap`.
    pub(super) fn require(&mut self, low: &Node, high: &Node, gap: i64, budget: &Budget) -> Result<()> {
        budget.spend(INEQUALITY_STEPS + self.unknowns.len() as u64)?;
        let mut inequality = Inequality { constant: Int::from(-gap), ..Inequality::default() };
        self.add_term(&mut inequality, high, &Int::ONE);
        self.add_term(&mut inequality, low, &Int::from(-1));
        self.inequalities.push(inequality.tightened(budget)?);
        Ok(())
    }

    fn add_term(&mut self, sum: &mut Inequality, term: &Node, factor: &Int) {
        match (&term.op, &term.args[..]) {
            _ if let Some(number) = term.as_int() => sum.constant = &sum.constant + number * factor,
            (Op::Unary(Unary::Negate), [operand]) => self.add_term(sum, operand, &-factor),
            // Lists and strings are joined by `+` too, and there the order matters.
            (Op::Binary(Binary::Add), parts) if term.ty == Type::Int => {
                for part in parts {
                    self.add_term(sum, part, factor);
                }
            }
            (Op::Binary(Binary::Subtract), [left, right]) => {
                self.add_term(sum, left, factor);
                self.add_term(sum, right, &-factor);
            }
            (Op::Binary(Binary::Multiply), [constant, other] | [other, constant])
                if let Some(number) = constant.as_int() =>
            {
                self.add_term(sum, other, &(factor * number));
            }
            _ => {
                let place = self.unknowns.iter().position(|unknown| unknown == term).unwrap_or(self.unknowns.len());
                if place == self.unknowns.len() {
                    self.unknowns.push(term.clone());
                }
                sum.add_unknown(place, factor);
            }
        }
    }

    /// Whether the system surely has no solution. `false` says nothing.
    pub(super) fn is_unsolvable(&self, budget: &Budget) -> Result<bool> {
        let mut inequalities = self.inequalities.clone();
        loop {
            budget.spend(INEQUALITY_STEPS * inequalities.len() as u64)?;
            if inequalities.iter().any(|inequality| inequality.factors.is_empty() && inequality.constant.is_negative())
            {
                return Ok(true);
            }
            // For each unknown, how many inequalities bound it from below and how many from above.
            let mut bounds: BTreeMap<usize, [usize; 2]> = BTreeMap::new();
            for (&unknown, factor) in inequalities.iter().flat_map(|inequality| &inequality.factors) {
                bounds.entry(unknown).or_default()[usize::from(factor.is_negative())] += 1;
            }
            let cheapest = bounds.into_iter().map(|(unknown, [lower, upper])| (lower * upper, unknown)).min();
            let Some((pairs, unknown)) = cheapest else { return Ok(false) };
            if inequalities.len() + pairs > MOST_INEQUALITIES {
                return Ok(false);
            }
            let bounding = inequalities.extract_if(.., |inequality| inequality.factors.contains_key(&unknown));
            let (uppers, lowers): (Vec<_>, Vec<_>) = bounding.partition(|bound| bound.factors[&unknown].is_negative());
            for lower in &lowers {
                for upper in &uppers {
                    let implied = Inequality::eliminating(unknown, lower, upper, budget)?;
                    if !inequalities.contains(&implied) {
                        inequalities.push(implied);
                    }
                }
            }
        }
    }
}

//! Systems of linear inequalities over the integers, refuted by Fourier–Motzkin elimination.

use std::collections::BTreeMap;

use crate::analysis::Linear;
use crate::base::{Budget, Int, Result};
use crate::ir::Node;

/// Elimination can square the number of inequalities, so it gives up at this many.
const MOST_INEQUALITIES: usize = 256;
/// The steps that making one inequality costs.
const INEQUALITY_STEPS: u64 = 8;

/// Says that a linear form in numbered unknowns is not negative.
type Inequality = Linear<usize>;

/// Each part of a term that is not linear is an unknown.
#[derive(Clone, Default)]
pub(super) struct System {
    unknowns: Vec<Node>,
    inequalities: Vec<Inequality>,
}

/// The inequality in lowest terms, with its unknowns in order. They are integers, so the constant may be rounded down.
fn tightened(mut inequality: Inequality, budget: &Budget) -> Result<Inequality> {
    inequality
        .terms
        .retain(|(coefficient, _)| !coefficient.is_zero());
    inequality.terms.sort_by_key(|&(_, unknown)| unknown);
    let mut divisor = Int::ZERO;
    for (coefficient, _) in &inequality.terms {
        divisor = divisor.gcd(coefficient, budget)?;
    }
    if divisor > 1 {
        for (coefficient, _) in &mut inequality.terms {
            *coefficient = &*coefficient / &divisor;
        }
        inequality.constant = inequality.constant / divisor;
    }
    Ok(inequality)
}

impl System {
    /// Adds that `high` exceeds `low` by at least `gap`.
    pub(super) fn require(
        &mut self,
        low: &Node,
        high: &Node,
        gap: i64,
        budget: &Budget,
    ) -> Result<()> {
        let unknowns = &mut self.unknowns;
        budget.spend(INEQUALITY_STEPS + unknowns.len() as u64)?;
        let mut number = |term: &Node| {
            unknowns
                .iter()
                .position(|unknown| unknown == term)
                .unwrap_or_else(|| {
                    unknowns.push(term.clone());
                    unknowns.len() - 1
                })
        };
        let mut inequality = Inequality::constant(-gap);
        inequality.add_node(&Int::ONE, high, &mut number);
        inequality.add_node(&Int::from(-1), low, &mut number);
        self.inequalities.push(tightened(inequality, budget)?);
        Ok(())
    }

    /// Whether the system surely has no solution. `false` says nothing.
    pub(super) fn is_unsolvable(&self, budget: &Budget) -> Result<bool> {
        let mut inequalities = self.inequalities.clone();
        loop {
            budget.spend(INEQUALITY_STEPS * inequalities.len() as u64)?;
            if inequalities
                .iter()
                .any(|inequality| inequality.terms.is_empty() && inequality.constant.is_negative())
            {
                return Ok(true);
            }
            // For each unknown, how many inequalities bound it from below and how many from above.
            let mut bounds: BTreeMap<usize, [usize; 2]> = BTreeMap::new();
            for (coefficient, unknown) in
                inequalities.iter().flat_map(|inequality| &inequality.terms)
            {
                bounds.entry(*unknown).or_default()[usize::from(coefficient.is_negative())] += 1;
            }
            let cheapest = bounds
                .into_iter()
                .map(|(unknown, [lower, upper])| (lower * upper, unknown))
                .min();
            let Some((pairs, unknown)) = cheapest else {
                return Ok(false);
            };
            if inequalities.len() + pairs > MOST_INEQUALITIES {
                return Ok(false);
            }
            let coefficient = |inequality: &Inequality| {
                inequality
                    .coefficient(&unknown)
                    .cloned()
                    .unwrap_or_default()
            };
            let bounding = inequalities.extract_if(.., |inequality| coefficient(inequality) != 0);
            let (uppers, lowers): (Vec<_>, Vec<_>) =
                bounding.partition(|bound| coefficient(bound).is_negative());
            for lower in &lowers {
                for upper in &uppers {
                    budget.spend(INEQUALITY_STEPS)?;
                    let without_unknown = lower
                        .times(coefficient(upper).abs())
                        .plus(coefficient(lower), upper);
                    let implied = tightened(without_unknown, budget)?;
                    if !inequalities.contains(&implied) {
                        inequalities.push(implied);
                    }
                }
            }
        }
    }
}

//! Formulas such as `(2 * a + b - 1) / 2`. They are too long for the bank, but can be read off the examples.

use super::Data;
use crate::base::{Budget, Result};
use crate::ir::Node;

/// For one, two and three variables: the largest factor and the largest divisor.
const LIMITS: [[i64; 2]; 3] = [[8, 4], [4, 4], [3, 2]];
const LARGEST_OFFSET: i64 = 8;
/// A formula must be right at one example in this many, and at `LEAST_RIGHT` of them.
const LEAST_SHARE: usize = 24;
const LEAST_RIGHT: usize = 8;

/// Every list of `arity` factors, none beyond `largest` either way, the smallest first.
pub(super) fn coefficients(arity: usize, largest: i64) -> Vec<Vec<i64>> {
    let mut all = vec![Vec::new()];
    for _ in 0..arity {
        let longer = |factors: &Vec<i64>| {
            let factors = factors.clone();
            (-largest..=largest)
                .rev()
                .map(move |next| [&factors[..], &[next]].concat())
        };
        all = all.iter().flat_map(longer).collect();
    }
    all.sort_by_key(|factors| factors.iter().map(|factor| factor.abs()).sum::<i64>());
    all
}

/// The quotients of a linear form by a number that give many of the values, each with its cost in the bank's measure.
pub(super) fn fitting(sample: &Data, budget: &Budget) -> Result<Vec<(usize, Node)>> {
    let limits = LIMITS.get(sample.arity.wrapping_sub(1));
    let (Some(&[largest, last_divisor]), false) = (limits, sample.winner) else {
        return Ok(Vec::new());
    };
    let least = LEAST_RIGHT.max(sample.len() / LEAST_SHARE);
    let mut found = Vec::new();
    for factors in coefficients(sample.arity, largest) {
        let common = factors
            .iter()
            .fold(0, |common, &at| num_integer::gcd(common, at));
        for divisor in 1..=last_divisor {
            if common == 0 || num_integer::gcd(common, divisor) > 1 {
                continue;
            }
            budget.spend(sample.len() as u64 / 8)?;
            // How many examples need each offset at least. They then allow `divisor` offsets in a row.
            let mut needs = [0; 2 * LARGEST_OFFSET as usize + 1];
            for (point, value) in sample.rows() {
                let sum: i64 = point.iter().zip(&factors).map(|(at, by)| at * by).sum();
                let place = usize::try_from(divisor * value - sum + LARGEST_OFFSET);
                if let Some(count) = place.ok().and_then(|place| needs.get_mut(place)) {
                    *count += 1;
                }
            }
            for (place, offset) in (-LARGEST_OFFSET..=LARGEST_OFFSET).enumerate() {
                let allowing = &needs[(place + 1).saturating_sub(divisor as usize)..=place];
                if allowing.iter().sum::<usize>() >= least {
                    let terms = factors.iter().copied().zip((0..).map(Node::slot));
                    let expr = Node::linear(terms, offset) / divisor;
                    found.push((cost(&factors, offset, divisor), expr));
                }
            }
        }
    }
    Ok(found)
}

fn cost(factors: &[i64], offset: i64, divisor: i64) -> usize {
    let of_constant = |constant: i64, neutral: i64| (constant.abs() - neutral).clamp(0, 2) as usize;
    let used = factors.iter().filter(|&&factor| factor != 0);
    let of_terms: usize = used.map(|&factor| 2 + of_constant(factor, 1)).sum();
    of_terms - 1 + of_constant(offset, 0) + of_constant(divisor, 1)
}

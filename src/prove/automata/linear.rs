//! Linear forms such as `2 * x - y + 5`, with coefficients that are small enough for an automaton.

use super::Var;
use crate::base::{Error, Int, Result};

/// An automaton needs about as many states as its largest coefficient.
const LARGEST_COEFFICIENT: i64 = 1 << 14;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Linear {
    /// Each variable once, with a coefficient that is not 0.
    pub terms: Vec<(Var, i64)>,
    pub constant: Int,
}

impl From<Var> for Linear {
    fn from(var: Var) -> Self {
        Self {
            terms: vec![(var, 1)],
            constant: Int::ZERO,
        }
    }
}

impl From<Int> for Linear {
    fn from(constant: Int) -> Self {
        Self {
            terms: Vec::new(),
            constant,
        }
    }
}

impl Linear {
    /// This plus `factor` times `other`.
    pub(crate) fn plus(&self, factor: &Int, other: &Self) -> Result<Self> {
        let mut terms = self.terms.clone();
        for &(var, coefficient) in &other.terms {
            let mut sum = factor * coefficient;
            if let Some(place) = terms.iter().position(|&(other, _)| other == var) {
                let (_, earlier) = terms.remove(place);
                sum = sum + earlier;
            }
            match sum.to_i64() {
                Some(0) => {}
                Some(small) if sum.abs() <= LARGEST_COEFFICIENT => terms.push((var, small)),
                _ => {
                    return Err(Error::limit(
                        "a factor or a divisor is too large for an automaton",
                    ));
                }
            }
        }
        Ok(Self {
            terms,
            constant: (&self.constant + factor * &other.constant).bounded()?,
        })
    }

    pub(crate) fn minus(&self, other: &Self) -> Result<Self> {
        self.plus(&Int::from(-1), other)
    }

    pub(crate) fn shifted(&self, amount: i64) -> Self {
        Self {
            terms: self.terms.clone(),
            constant: &self.constant + amount,
        }
    }

    pub(crate) fn as_var(&self) -> Option<Var> {
        match self.terms[..] {
            [(var, 1)] if self.constant.is_zero() => Some(var),
            _ => None,
        }
    }

    pub(super) fn vars(&self) -> Vec<Var> {
        self.terms.iter().map(|&(var, _)| var).collect()
    }

    /// The value of the terms, without the constant, at one digit of each variable. `digits` is in the order of the terms.
    pub(super) fn weigh(&self, digits: &[usize]) -> i64 {
        self.terms
            .iter()
            .zip(digits)
            .map(|((_, factor), &digit)| factor * digit as i64)
            .sum()
    }
}

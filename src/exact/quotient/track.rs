//! Follows one term of an option through the passes of its move, a block of equal quotients at a time.

use super::form::Term;
use super::values::{Entry, Values};
use super::{LARGEST_NUMBER, unfit, word};
use crate::base::{Budget, Result};
use crate::ir::{Machine, Node};

/// `slope * variable + offset`.
#[derive(Clone, Copy)]
struct Affine {
    slope: i64,
    offset: i64,
}

impl Affine {
    /// A node that is affine in the variable, and does not fall as that grows.
    fn read(node: &Node, variable: Option<usize>, machine: &mut Machine) -> Result<Self> {
        let mut at = |value: i64| {
            if let Some(variable) = variable {
                machine.set(variable, value.into());
            }
            word(&machine.int(node)?)
        };
        let offset = at(0)?;
        let slope = at(1)? - offset;
        if slope < 0 {
            Err(unfit())
        } else {
            Ok(Self { slope, offset })
        }
    }

    #[inline]
    fn at(self, variable: i64) -> i64 {
        self.slope
            .saturating_mul(variable)
            .saturating_add(self.offset)
    }
}

/// A term's components have indices. A sum holds all of them up to the last, and a lone call only that one.
pub(super) struct Track {
    quotient: i64,
    /// By index, the factor that the number is multiplied by.
    multiplier: Affine,
    /// By pass, the last index. Its slope is 0 or 1.
    last: Affine,
    is_sum: bool,
    /// The first index that has not been reached.
    next: i64,
    /// The value so far, unless a component lies outside the domain.
    value: Option<u32>,
    /// The last index with the same quotient as the last one reached, and their value.
    block_end: i64,
    block_value: Option<u32>,
}

impl Track {
    /// The track of a term, in the frame of a component with this number and quotient.
    pub(super) fn new(
        term: &Term,
        variable: Option<usize>,
        number: i64,
        quotient: i64,
        machine: &mut Machine,
    ) -> Result<Self> {
        let (index, next, last) = match &term.sum {
            Some(sum) => (
                Some(sum.index),
                word(&machine.int(sum.first)?)?,
                Affine::read(&sum.last, variable, machine)?,
            ),
            None => (
                variable,
                -LARGEST_NUMBER,
                Affine {
                    slope: 1,
                    offset: 0,
                },
            ),
        };
        let product = Affine::read(term.number, index, machine)?;
        if last.slope > 1 {
            return Err(unfit());
        }
        Ok(Self {
            quotient,
            multiplier: Affine {
                slope: product.slope / number,
                offset: product.offset / number,
            },
            last,
            is_sum: term.sum.is_some(),
            next,
            value: Some(0),
            block_end: next - 1,
            block_value: None,
        })
    }

    /// The term's value at a pass, which is later than all before, unless it lies outside the domain.
    #[inline]
    pub(super) fn advance(
        &mut self,
        pass: i64,
        values: &Values,
        budget: &Budget,
    ) -> Result<Option<u32>> {
        let last = self.last.at(pass);
        if !self.is_sum {
            self.enter(last, values)?;
            return Ok(self.block_value);
        }
        while self.next <= last {
            budget.count(1);
            self.enter(self.next, values)?;
            let end = self.block_end.min(last);
            let is_odd = (end - self.next) % 2 == 0;
            self.value = self
                .value
                .zip(self.block_value)
                .map(|(sum, block)| if is_odd { sum ^ block } else { sum });
            self.next = end + 1;
        }
        Ok(self.value)
    }

    /// The last pass whose last index lies in the present block.
    #[inline]
    pub(super) fn steady_until(&self) -> i64 {
        if self.last.slope == 0 {
            LARGEST_NUMBER
        } else {
            self.block_end.saturating_sub(self.last.offset)
        }
    }

    /// Moves on to the block of an index.
    #[inline]
    fn enter(&mut self, index: i64, values: &Values) -> Result<()> {
        if index <= self.block_end {
            return Ok(());
        }
        let multiplier = self.multiplier.at(index);
        if multiplier < 1 {
            return Err(unfit());
        }
        let quotient = self.quotient / multiplier;
        self.block_value = match values.get(quotient) {
            Entry::Value(value) => Some(value),
            Entry::Outside => None,
            Entry::Unknown | Entry::Unfit => return Err(unfit()),
        };
        self.block_end = match (quotient, self.multiplier.slope) {
            (0, _) | (_, 0) => 2 * LARGEST_NUMBER,
            // A division is saved where it cannot matter.
            _ if multiplier < quotient => index,
            (_, 1) => self.quotient / quotient - self.multiplier.offset,
            (_, slope) => (self.quotient / quotient - self.multiplier.offset).div_euclid(slope),
        };
        Ok(())
    }
}

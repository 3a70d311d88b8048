//! Gives each heap an image. While all heaps are tame, that comes cheaply from the genus. The first wild heap starts the
//! computation of their quotient, and all images are then replaced.

use std::sync::Arc;

use super::algebra::Algebra;
use super::heaps::{Heap, Heaps};
use super::quotient::{Certified, Quotient};
use crate::base::{Budget, Result};

pub(crate) struct Valuation {
    /// The algebra and the images always give the right winner for every sum of the heaps that have images.
    algebra: Algebra,
    images: Vec<u64>,
    /// How often the algebra has been replaced.
    generation: usize,
    /// The largest tame image.
    largest: u64,
    /// Once a heap is wild: the work on the quotient.
    quotient: Option<Quotient>,
}

impl Default for Valuation {
    fn default() -> Self {
        Self {
            algebra: Algebra::Tame,
            images: vec![0],
            generation: 0,
            largest: 0,
            quotient: None,
        }
    }
}

impl Valuation {
    /// A valuation that computes the quotient even if all heaps are tame.
    pub(crate) fn by_quotient(budget: &Budget) -> Result<Self> {
        let mut valuation = Self {
            quotient: Some(Quotient::new(budget)?),
            ..Self::default()
        };
        valuation
            .extend(&Heaps::default(), budget)
            .map(|()| valuation)
    }

    pub(crate) fn algebra(&self) -> &Algebra {
        &self.algebra
    }

    pub(crate) fn generation(&self) -> usize {
        self.generation
    }

    pub(crate) fn image(&self, heap: Heap) -> Option<u64> {
        self.images.get(heap as usize).copied()
    }

    /// Gives every heap an image. After a limit it may be called again, and carries on.
    pub(crate) fn extend(&mut self, heaps: &Heaps, budget: &Budget) -> Result<()> {
        while self.quotient.is_none() && self.images.len() < heaps.len() {
            budget.grow(&mut self.images, 1)?;
            match self.next_if_tame(heaps, budget)? {
                Some(image) => {
                    self.largest = self.largest.max(image);
                    self.images.push(image);
                }
                None => self.quotient = Some(Quotient::new(budget)?),
            }
        }
        let Some(quotient) = &mut self.quotient else {
            return Ok(());
        };
        let Certified { monoid, images } = quotient.extend(heaps, budget)?;
        if !matches!(&self.algebra, Algebra::Quotient(current) if Arc::ptr_eq(current, monoid)) {
            self.algebra = Algebra::Quotient(monoid.clone());
            self.generation += 1;
            self.images.clear();
        }
        self.images.extend(
            images[self.images.len()..]
                .iter()
                .map(|&image| u64::from(image)),
        );
        Ok(())
    }

    /// The tame image of the next heap, or `None` if it is wild: no position of Nim has its normal and misère values.
    fn next_if_tame(&self, heaps: &Heaps, budget: &Budget) -> Result<Option<u64>> {
        let span = (self.largest as usize + 1).next_power_of_two().max(4);
        budget.reserve(span as u64, 1)?;
        let mut is_option = vec![false; span + 2];
        heaps.each_option(self.images.len() as Heap, budget, |sum| {
            let images = sum.iter().map(|&heap| self.images[heap as usize]);
            is_option[images.fold(0, |all, image| (all ^ image) | (all & image & 1)) as usize] =
                true;
        })?;
        // A fickle option's misère value is its normal value xor 1. So `mex(0)` is the normal value and `mex(1)` the misère one.
        let mex = |fickle_change: usize| {
            let is_taken = |&value: &usize| {
                is_option[2 * value + 1] || value < 2 && is_option[2 * (value ^ fickle_change)]
            };
            (0..=span / 2).take_while(is_taken).count() as u64
        };
        Ok(match (mex(0), mex(1)) {
            (normal, misere) if normal == misere => Some(2 * normal + 1),
            (normal @ 0, 1) | (normal @ 1, 0) => Some(2 * normal),
            _ => None,
        })
    }
}

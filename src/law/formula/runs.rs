//! Sums and counts over a run of heaps, by the shape of a law of one variable.

use std::sync::Arc;

use super::Law;
use crate::base::{Budget, Int, Result};
use crate::nimber::Nimber;
use crate::synth::Data;
use crate::synth::shape::{Progression, Shape, Spectrum, shapes};

impl Law {
    fn spectrum(
        &self,
        first: &Int,
        step: &Int,
        count: &Int,
        budget: &Budget,
    ) -> Result<Option<Spectrum>> {
        let heaps = Progression::new(first.clone(), step.clone(), count.clone());
        self.shape
            .as_ref()
            .map_or(Ok(None), |shape| shape.spectrum(&heaps, budget))
    }

    /// The xor of the values at `count` heaps from `first`, `step` apart, if the law's form gives it.
    pub(crate) fn xor_over(
        &self,
        first: &Int,
        step: &Int,
        count: &Int,
        budget: &Budget,
    ) -> Result<Option<Nimber>> {
        let spectrum = if self.winner {
            None
        } else {
            self.spectrum(first, step, count, budget)?
        };
        spectrum.map(|spectrum| spectrum.xor(budget)).transpose()
    }

    /// How often each value occurs among `count` heaps from `first`, if the law's form gives it.
    pub(crate) fn histogram(
        &self,
        first: &Int,
        count: &Int,
        budget: &Budget,
    ) -> Result<Option<Vec<(Nimber, Int)>>> {
        let spectrum = if self.winner {
            None
        } else {
            self.spectrum(first, &Int::ONE, count, budget)?
        };
        spectrum.map_or(Ok(None), |spectrum| spectrum.histogram(budget))
    }

    /// How many of `count` heaps from `first` are lost, if the law's form gives it.
    pub(crate) fn count_lost(
        &self,
        first: &Int,
        count: &Int,
        budget: &Budget,
    ) -> Result<Option<Int>> {
        if let Some(spectrum) = self.spectrum(first, &Int::ONE, count, budget)? {
            return Ok(Some(spectrum.zeros()));
        }
        if let Some(strategy) = self.strategy() {
            let [before, through] =
                [first, &(first + count)].map(|end| strategy.lost_below(end, budget));
            return Ok(through?
                .zip(before?)
                .map(|(through, before)| through - before));
        }
        // Who wins may follow a simpler pattern than the value does.
        let Some(start) = self.first.filter(|_| !self.winner) else {
            return Ok(None);
        };
        let wins = |heap: i64| {
            Ok((
                heap,
                i64::from(!self.number(&[heap.into()], budget)?.is_zero()),
            ))
        };
        let table = Data::of_pairs(
            (start..start + (1 << 14))
                .map(wins)
                .collect::<Result<Vec<_>>>()?,
            true,
        );
        let shape = self.agreeing(&shapes(&table, budget)?, true, start, budget)?;
        let heaps = Progression::new(first.clone(), Int::ONE, count.clone());
        Ok(shape
            .map_or(Ok(None), |shape| shape.spectrum(&heaps, budget))?
            .map(|spectrum| spectrum.zeros()))
    }

    /// Records where the law's unbroken line of heaps starts, and keeps one of `shapes` that agrees with it.
    pub(in crate::law) fn adopt(
        &mut self,
        shapes: &[Arc<Shape>],
        first: i64,
        budget: &Budget,
    ) -> Result<()> {
        self.first = Some(first);
        if self.shape.is_none() {
            self.shape = self.agreeing(shapes, self.winner, first, budget)?;
        }
        Ok(())
    }

    /// The first of `shapes` that agrees with this law, or with its winner, on numbers of every size and many forms.
    fn agreeing(
        &self,
        shapes: &[Arc<Shape>],
        winner: bool,
        first: i64,
        budget: &Budget,
    ) -> Result<Option<Arc<Shape>>> {
        let mut random = fastrand::Rng::with_seed(0);
        let powers = (2..=10).flat_map(|base| {
            std::iter::successors(Some(base), move |power: &i64| power.checked_mul(base))
        });
        let mut heaps: Vec<i64> = powers
            .flat_map(|power| [power - 1, power, power / 4 * 3])
            .collect();
        heaps.extend((0..400).map(|index| random.i64(0..i64::MAX) >> (index % 56)));
        'shapes: for shape in shapes {
            let expr = shape.expr(winner);
            for heap in heaps
                .iter()
                .filter(|&&heap| heap >= first)
                .map(|&heap| [Int::from(heap)])
            {
                let value = self
                    .number(&heap, budget)
                    .ok()
                    .map(|value| if winner { value.min(Int::ONE) } else { value });
                if value.is_none() || expr.at(&heap, budget).ok() != value {
                    budget.check()?;
                    continue 'shapes;
                }
            }
            return Ok(Some(shape.clone()));
        }
        Ok(None)
    }
}

//! Certifies a quotient from its table, its P-portion and its map alone. It uses none of the search.
//!
//! By induction on play, the labels are the true outcomes if the position with no move is not called lost, no position
//! called lost has an option called lost, and every other position has one (Plambeck and Siegel, 2008).

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::monoid::{Element, IDENTITY, Monoid};
use crate::base::{Budget, Error, Result};
use crate::misere::heaps::{DEAD, Heap, Heaps};

pub(super) struct Checker {
    monoid: Arc<Monoid>,
    /// For each element, those whose product with it is lost.
    partners: Vec<Vec<Element>>,
    /// `stuck[x][z]`: some sum of the heaps so far has the image `x`, and beside `z` is called won but has no winning move.
    stuck: Vec<Vec<bool>>,
    /// How many heaps have been checked.
    heaps: usize,
}

fn require(holds: bool, condition: &str) -> Result<()> {
    if holds {
        Ok(())
    } else {
        Err(Error::limit(format!(
            "the quotient fails its check that {condition}"
        )))
    }
}

/// Checks that the images of a code's heaps repeat for long enough to prove it, where a move takes at most `most_taken`
/// tokens and leaves at most `most_heaps` heaps.
pub(crate) fn check_period(
    images: &[u64],
    preperiod: usize,
    period: usize,
    most_heaps: usize,
    most_taken: usize,
) -> Result<()> {
    let is_long = images.len() >= most_heaps * (preperiod.max(1) + period) + most_taken;
    require(
        is_long && images[preperiod + period..] == images[preperiod..images.len() - period],
        "its map repeats",
    )
}

impl Checker {
    /// Checks that the table is a reduced commutative monoid, which the images generate.
    pub(super) fn new(monoid: Arc<Monoid>, images: &[Element], budget: &Budget) -> Result<Self> {
        let order = monoid.order();
        budget.reserve((order * order) as u64, 2)?;
        require(
            monoid.row(IDENTITY).iter().copied().eq(monoid.elements()),
            "it has an identity",
        )?;
        require(
            images[DEAD as usize] == IDENTITY && !monoid.is_lost(IDENTITY),
            "the end of play is won",
        )?;
        let mut generators = Vec::new();
        let mut reached = vec![IDENTITY];
        let mut is_reached: Vec<bool> = monoid
            .elements()
            .map(|element| element == IDENTITY)
            .collect();
        for &image in images {
            if is_reached[usize::from(image)] {
                continue;
            }
            generators.push(image);
            // Row `x g` must be row `x` and then row `g`. Rows of generators commute, so then all do, and associate.
            let row = monoid.row(image);
            for &other in &generators {
                let commutes = |x| {
                    monoid.times(image, monoid.times(other, x))
                        == monoid.times(other, monoid.times(image, x))
                };
                require(
                    row[0] == image && monoid.elements().all(commutes),
                    "its generators commute",
                )?;
            }
            let mut next = 0;
            while let Some(&factor) = reached.get(next) {
                let product = row[usize::from(factor)];
                if !std::mem::replace(&mut is_reached[usize::from(product)], true) {
                    budget.spend(1 + order as u64 / 32)?;
                    let composed = monoid.row(factor).iter().map(|&x| &row[usize::from(x)]);
                    require(composed.eq(monoid.row(product)), "it is associative")?;
                    reached.push(product);
                }
                next += 1;
            }
        }
        require(reached.len() == order, "the heaps generate it")?;
        let mut partners = Vec::new();
        for x in monoid.elements() {
            budget.spend(1 + order as u64 / 16)?;
            partners.push(
                monoid
                    .elements()
                    .filter(|&z| monoid.is_lost(monoid.times(x, z)))
                    .collect::<Vec<_>>(),
            );
        }
        require(
            partners.iter().collect::<FxHashSet<_>>().len() == order,
            "no two elements are alike",
        )?;
        let mut stuck = vec![vec![false; order]; order];
        stuck[0] = monoid.elements().map(|z| !monoid.is_lost(z)).collect();
        Ok(Self {
            monoid,
            partners,
            stuck,
            heaps: 1,
        })
    }

    pub(super) fn is_of(&self, monoid: &Arc<Monoid>) -> bool {
        Arc::ptr_eq(&self.monoid, monoid)
    }

    /// Checks all sums of the heaps that have images. It carries on from the last call, with the same earlier images.
    pub(super) fn check(
        &mut self,
        heaps: &Heaps,
        images: &[Element],
        budget: &Budget,
    ) -> Result<()> {
        while self.heaps < images.len() {
            let stuck = self.stuck_beside(heaps, self.heaps as Heap, images, budget)?;
            self.add(images[self.heaps], &stuck, budget)?;
            self.heaps += 1;
        }
        Ok(())
    }

    /// For each element, whether the heap beside it is called won but has no winning move.
    fn stuck_beside(
        &self,
        heaps: &Heaps,
        heap: Heap,
        images: &[Element],
        budget: &Budget,
    ) -> Result<Vec<bool>> {
        let monoid = &*self.monoid;
        let mut is_option = vec![false; monoid.order()];
        heaps.each_option(heap, budget, |sum| {
            is_option[usize::from(monoid.image(sum, images))] = true
        })?;
        let mut stuck = vec![true; monoid.order()];
        for (partners, _) in self
            .partners
            .iter()
            .zip(is_option)
            .filter(|&(_, is_option)| is_option)
        {
            partners.iter().for_each(|&z| stuck[usize::from(z)] = false);
        }
        for &z in &self.partners[usize::from(images[heap as usize])] {
            require(
                std::mem::take(&mut stuck[usize::from(z)]),
                "no move joins two lost positions",
            )?;
        }
        require(!stuck[0], "every won position has a winning move")?;
        budget.spend(monoid.order() as u64 / 4).map(|()| stuck)
    }

    /// Adds any number of copies of a heap, which is stuck beside the elements of `heap_stuck`, to the sums so far.
    /// After an error, a second call completes the work.
    fn add(&mut self, image: Element, heap_stuck: &[bool], budget: &Budget) -> Result<()> {
        let monoid = &*self.monoid;
        let mut pending: Vec<Element> = monoid.elements().rev().collect();
        let mut is_pending = vec![true; monoid.order()];
        if heap_stuck
            .iter()
            .zip(&self.stuck[usize::from(image)])
            .all(|(&is_stuck, &known)| known || !is_stuck)
        {
            return Ok(());
        }
        let mut stuck = self.stuck.clone();
        while let Some(x) = pending.pop() {
            budget.spend(1 + monoid.order() as u64 / 16)?;
            is_pending[usize::from(x)] = false;
            let larger = monoid.times(x, image);
            let mut row = stuck[usize::from(larger)].clone();
            let smaller = &stuck[usize::from(x)];
            for (cell, (&with_heap, &with_x)) in row
                .iter_mut()
                .zip(monoid.row(image).iter().zip(monoid.row(x)))
            {
                *cell |= smaller[usize::from(with_heap)] & heap_stuck[usize::from(with_x)];
            }
            require(
                !(smaller[usize::from(image)] && heap_stuck[usize::from(x)]),
                "every won position has a winning move",
            )?;
            if row != stuck[usize::from(larger)]
                && !std::mem::replace(&mut is_pending[usize::from(larger)], true)
            {
                pending.push(larger);
            }
            stuck[usize::from(larger)] = row;
        }
        self.stuck = stuck;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{MILLION, OrLimit};
    use crate::misere::quotient::{Certified, Quotient};
    use crate::misere::tests::random_heaps;

    /// A reduced monoid that the heaps generate is the quotient only if it is the very same.
    #[test]
    fn a_quotient_with_one_label_product_or_image_changed_is_refused() {
        let budget = &Budget::endless();
        let mut refused = 0;
        for seed in 0..200 {
            let random = &mut fastrand::Rng::with_seed(seed);
            let heaps = random_heaps(random, 2, 3);
            let mut quotient = Quotient::new(budget).unwrap();
            let found = quotient
                .extend(&heaps, &Budget::unlimited().allowing(MILLION / 10))
                .or_limit()
                .unwrap();
            let Some(Certified { monoid, images }) = found else {
                continue;
            };
            let mut monoid = Monoid::clone(monoid);
            let mut images = images.to_vec();
            let order = monoid.order();
            let shift = random.usize(1..order);
            let other = |element: &mut Element| {
                *element = ((usize::from(*element) + shift) % order) as Element
            };
            match seed % 3 {
                0 => monoid.lost[random.usize(..order)] ^= true,
                1 => other(&mut monoid.table[random.usize(..order * order)]),
                _ => other(&mut images[random.usize(..2)]),
            }
            let checked = Checker::new(Arc::new(monoid), &images, budget)
                .and_then(|mut checker| checker.check(&heaps, &images, budget));
            assert!(checked.is_err(), "seed {seed}");
            refused += 1;
        }
        assert!(refused > 100, "{refused}");
    }
}

//! Finds the least position whose winner a candidate quotient gets wrong.
//!
//! The candidate calls a position lost if its image is in the P-portion. It can be wrong in two ways. A *clash* is a
//! position called lost with an option called lost; to find one, try each heap beside each element. The other error is a
//! position called won with no option called lost.
//!
//! To find that kind, say that a sum is *stuck* beside an element if the two together are
//! called won, and no move in the sum makes them lost. Then `X + h` is stuck beside `z` exactly when `X` is stuck
//! beside `z h` and `h` is stuck beside `z X`. That needs only the image of `X`, so a walk through pairs of elements
//! finds every position that is stuck beside the identity.

use std::sync::Arc;

use super::monoid::{Element, IDENTITY, Monoid, least_position};
use crate::base::{Budget, Result};
use crate::engine::Groups;
use crate::misere::heaps::{Heap, Heaps};

/// A position's heaps from the last to the first, so that positions compare as these lists do.
pub(super) type Failure = Vec<Heap>;

/// A set of elements, one bit each.
pub(super) type Set = [u64];

/// How many pairs a step of the budget pays for.
const PAIRS_PER_STEP: usize = 4;
/// The budget is charged once for this many pairs.
const PAIRS_PER_CHARGE: usize = 1 << 12;

#[inline]
fn holds(set: &Set, member: usize) -> bool {
    set[member / 64] >> (member % 64) & 1 == 1
}

fn insert(set: &mut Set, member: usize) {
    set[member / 64] |= 1 << (member % 64);
}

/// Some position with the image `sum` is stuck beside `rest`.
#[derive(Clone, Copy)]
struct Pair {
    sum: Element,
    rest: Element,
    /// The least such position is that of an earlier pair and this heap.
    earlier: u32,
    heap: Heap,
}

pub(super) struct Audit {
    monoid: Arc<Monoid>,
    /// How many words a [`Set`] takes.
    words: usize,
    /// For each element, those whose product with it is lost.
    partners: Vec<u64>,
    /// In the order of their least positions. The first `roots` have the empty position.
    pairs: Vec<Pair>,
    roots: usize,
    /// For each `sum`, the `rest` of each of its pairs. The bits that stand for no element are set.
    seen: Vec<u64>,
}

impl Audit {
    /// The audit of no heaps.
    pub(super) fn new(monoid: Arc<Monoid>, budget: &Budget) -> Result<Self> {
        let order = monoid.order();
        let words = order.div_ceil(64);
        budget.reserve((2 * order * words) as u64, size_of::<u64>())?;
        budget.spend((order * words) as u64)?;
        let pack = |products: &[Element]| {
            products.iter().rfold(0, |word, &product| {
                word << 1 | u64::from(monoid.is_lost(product))
            })
        };
        let partners = monoid
            .elements()
            .flat_map(|element| monoid.row(element).chunks(64).map(pack))
            .collect();
        let mut seen = vec![0; order * words];
        if !order.is_multiple_of(64) {
            seen.chunks_mut(words)
                .for_each(|set| set[words - 1] = u64::MAX << (order % 64));
        }
        let won = monoid.elements().filter(|&rest| !monoid.is_lost(rest));
        let pairs: Vec<Pair> = won
            .map(|rest| Pair {
                sum: IDENTITY,
                rest,
                earlier: 0,
                heap: 0,
            })
            .collect();
        pairs
            .iter()
            .for_each(|pair| insert(&mut seen, pair.rest.into()));
        Ok(Self {
            monoid,
            words,
            partners,
            roots: pairs.len(),
            pairs,
            seen,
        })
    }

    fn partners(&self, element: Element) -> &Set {
        &self.partners[usize::from(element) * self.words..][..self.words]
    }

    /// The elements beside which the heap has a winning move.
    pub(super) fn wins(
        &self,
        heaps: &Heaps,
        heap: Heap,
        images: &[Element],
        budget: &Budget,
    ) -> Result<Box<Set>> {
        let monoid = &*self.monoid;
        let mut is_option = vec![false; monoid.order()];
        heaps.each_option(heap, budget, |sum| {
            is_option[usize::from(monoid.image(sum, images))] = true
        })?;
        let mut wins = vec![0; self.words];
        for option in monoid
            .elements()
            .filter(|&option| is_option[usize::from(option)])
        {
            wins.iter_mut()
                .zip(self.partners(option))
                .for_each(|(word, more)| *word |= more);
        }
        budget
            .spend((monoid.order() / 8) as u64)
            .map(|()| wins.into())
    }

    /// The least element beside which a heap with this image is called lost, and yet has a winning move.
    pub(super) fn clash(&self, image: Element, wins: &Set) -> Option<usize> {
        let common = self
            .partners(image)
            .iter()
            .zip(wins)
            .map(|(lost, won)| lost & won);
        let (index, word) = common.enumerate().find(|&(_, word)| word != 0)?;
        Some(index * 64 + word.trailing_zeros() as usize)
    }

    /// The position of a [`Self::clash`].
    pub(super) fn clashing_position(&self, heap: Heap, rest: usize) -> Failure {
        let mut position: Failure = least_position(&self.monoid.origins, rest)
            .chain([heap])
            .collect();
        position.sort_unstable_by(|a, b| b.cmp(a));
        position
    }

    /// Whether the heap adds no new pair: wherever it is stuck, an earlier position with the same image is stuck too.
    pub(super) fn is_covered(&self, image: Element, wins: &Set) -> bool {
        let seen = &self.seen[usize::from(image) * self.words..][..self.words];
        let stuck_alone = !self.monoid.is_lost(image) && !holds(wins, IDENTITY.into());
        let mut sets = self.partners(image).iter().zip(wins).zip(seen);
        !stuck_alone && sets.all(|((lost, won), seen)| lost | won | seen == u64::MAX)
    }

    /// Adds the next heap, or gives the least position with it that is stuck beside the identity. After such a failure, or
    /// an error, the audit is as it was before.
    pub(super) fn add(
        &mut self,
        heap: Heap,
        image: Element,
        wins: &Set,
        budget: &Budget,
    ) -> Result<Option<Failure>> {
        if self.is_covered(image, wins) {
            return Ok(None);
        }
        let before = self.pairs.len();
        let walked = self.walk(heap, image, wins, budget);
        if !matches!(walked, Ok(None)) {
            for Pair { sum, rest, .. } in self.pairs.drain(before..) {
                self.seen[usize::from(sum) * self.words + usize::from(rest) / 64] ^=
                    1 << (rest % 64);
            }
        }
        walked
    }

    /// Extends each pair, the new ones too, by one more copy of the heap.
    fn walk(
        &mut self,
        heap: Heap,
        image: Element,
        wins: &Set,
        budget: &Budget,
    ) -> Result<Option<Failure>> {
        let monoid = self.monoid.clone();
        let products = monoid.row(image);
        let is_stuck: Vec<bool> = products
            .iter()
            .enumerate()
            .map(|(rest, &whole)| !monoid.is_lost(whole) && !holds(wins, rest))
            .collect();
        // Division by the image `h`: for each element `z`, all `x` with `x h = z`.
        let factors = Groups::new(
            products.len(),
            products
                .iter()
                .map(|&whole| whole.into())
                .zip(monoid.elements()),
        );
        let mut next = 0;
        while let Some(&Pair { sum, rest, .. }) = self.pairs.get(next) {
            if next % PAIRS_PER_CHARGE == 0 {
                budget.spend(
                    (PAIRS_PER_CHARGE.min(self.pairs.len() - next) / PAIRS_PER_STEP) as u64,
                )?;
            }
            let beside = monoid.row(sum);
            let larger = products[usize::from(sum)];
            let seen = &mut self.seen[usize::from(larger) * self.words..][..self.words];
            for &rest in factors.of(rest.into()) {
                if rest != IDENTITY && holds(seen, rest.into())
                    || !is_stuck[usize::from(beside[usize::from(rest)])]
                {
                    continue;
                }
                if rest == IDENTITY {
                    return Ok(Some(
                        [heap].into_iter().chain(self.position(next)).collect(),
                    ));
                }
                budget.grow(&mut self.pairs, 1)?;
                insert(seen, rest.into());
                self.pairs.push(Pair {
                    sum: larger,
                    rest,
                    earlier: next as u32,
                    heap,
                });
            }
            next += 1;
        }
        Ok(None)
    }

    fn position(&self, pair: usize) -> impl Iterator<Item = Heap> {
        let chain =
            std::iter::successors(Some(pair), |&pair| Some(self.pairs[pair].earlier as usize));
        chain
            .take_while(|&pair| pair >= self.roots)
            .map(|pair| self.pairs[pair].heap)
    }

    /// Adds every heap that has an image, and gives the least failure of either kind.
    pub(super) fn run(
        &mut self,
        heaps: &Heaps,
        images: &[Element],
        budget: &Budget,
    ) -> Result<Option<Failure>> {
        let mut stuck = None;
        let mut clashes = Vec::new();
        for (heap, &image) in (0..).zip(images).skip(1) {
            let wins = self.wins(heaps, heap, images, budget)?;
            clashes.extend(
                self.clash(image, &wins)
                    .map(|rest| self.clashing_position(heap, rest)),
            );
            if stuck.is_none() {
                stuck = self.add(heap, image, &wins, budget)?;
            }
        }
        Ok(clashes.into_iter().chain(stuck).min())
    }
}

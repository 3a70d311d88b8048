//! A finite commutative monoid with a P-portion, which is the set of its lost elements.

use std::sync::Arc;

use crate::misere::heaps::Heap;

/// The number of an element. Elements are numbered in the order of their least positions.
///
/// Of two positions, the lesser has fewer copies of the last heap at which they differ. So an option is always less
/// than its position.
pub(crate) type Element = u16;

pub(crate) const IDENTITY: Element = 0;

/// An element's least position is that of `rest` and one `heap`, which is its last.
#[derive(Clone, Copy, Default)]
pub(super) struct Origin {
    pub rest: u32,
    pub heap: Heap,
}

#[derive(Clone)]
pub(crate) struct Monoid {
    /// The products, row by row.
    pub(super) table: Vec<Element>,
    pub(super) lost: Vec<bool>,
    pub(super) origins: Vec<Origin>,
}

/// A monoid with the image of each of the first heaps. It may or may not be their quotient.
pub(super) struct Candidate {
    pub monoid: Arc<Monoid>,
    pub images: Vec<Element>,
}

impl Monoid {
    pub(crate) fn trivial() -> Self {
        Self {
            table: vec![IDENTITY],
            lost: vec![false],
            origins: vec![Origin::default()],
        }
    }

    #[inline]
    pub(crate) fn order(&self) -> usize {
        self.lost.len()
    }

    pub(crate) fn elements(&self) -> std::ops::Range<Element> {
        0..self.order() as Element
    }

    /// Whether the player to move loses the positions with this image.
    #[inline]
    pub(crate) fn is_lost(&self, element: Element) -> bool {
        self.lost[usize::from(element)]
    }

    pub(crate) fn p_portion(&self) -> impl Iterator<Item = Element> {
        self.elements().filter(|&element| self.is_lost(element))
    }

    #[inline]
    pub(crate) fn times(&self, left: Element, right: Element) -> Element {
        self.table[usize::from(left) * self.order() + usize::from(right)]
    }

    /// The products of one element with each.
    #[inline]
    pub(super) fn row(&self, element: Element) -> &[Element] {
        &self.table[usize::from(element) * self.order()..][..self.order()]
    }

    /// The image of a sum, given that of each heap.
    #[inline]
    pub(super) fn image(&self, sum: &[Heap], images: &[Element]) -> Element {
        match *sum {
            [small, large] => self.times(images[small as usize], images[large as usize]),
            _ => sum.iter().fold(IDENTITY, |product, &heap| {
                self.times(images[heap as usize], product)
            }),
        }
    }
}

/// The heaps of the position that `origins` gives for `element`, from the last to the first.
pub(super) fn least_position(origins: &[Origin], element: usize) -> impl Iterator<Item = Heap> {
    let chain = std::iter::successors(Some(element), |&element| {
        Some(origins[element].rest as usize)
    });
    chain
        .take_while(|&element| element != 0)
        .map(|element| origins[element].heap)
}

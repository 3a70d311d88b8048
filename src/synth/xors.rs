//! Functions of a few integers that are the xor of short terms, as the value of a bar with a poisoned square is. Xor is
//! linear, so elimination finds the terms among thousands, however many there are.

use super::sample::sample;
use super::{Data, Fitter};
use crate::base::{Budget, Result};
use crate::ir::{Binary, Node};

/// A law has at most this many terms for each variable that moves change.
const TERMS_PER_HEAP: usize = 2;
/// The constants that may be added to a term, the likeliest first.
const OFFSETS: [i64; 3] = [0, -1, 1];
/// The size of the sample on which the terms are chosen.
const WIDTH: usize = 384;

/// Every term, the plainest first: a variable or a difference of two, plus a constant, and perhaps reduced.
fn terms(fitter: &Fitter, data: &Data, budget: &Budget) -> Result<Vec<Node>> {
    let mut heaps: Vec<Node> = fitter.heaps.iter().copied().map(Node::slot).collect();
    for first in 0..data.arity {
        for less in (0..data.arity).filter(|&less| less != first) {
            if fitter.heaps.contains(&first) || fitter.heaps.contains(&less) {
                heaps.push(Node::slot(first) - Node::slot(less));
            }
        }
    }
    let shifted = |heap: &Node| OFFSETS.map(|offset| heap.clone() + offset);
    let mut terms = Vec::new();
    for heap in heaps.iter().flat_map(shifted) {
        if data.column(&heap, budget)?.iter().all(|&size| size >= 0) {
            terms.push(heap);
        }
    }
    let heaps = terms.clone();
    for op in [Binary::Remainder, Binary::Divide] {
        for (_, modulus) in fitter.moduli(data) {
            terms.extend(
                heaps
                    .iter()
                    .map(|heap| heap.clone().join(op, modulus.clone())),
            );
        }
    }
    Ok(terms)
}

/// The xor of some terms at each example.
struct Sum {
    cells: Vec<i64>,
    /// Whether each term is in it.
    has: Vec<bool>,
}

impl Sum {
    /// The first example at which it is not 0, and the lowest bit there.
    fn pivot(&self) -> Option<(usize, i64)> {
        let place = self.cells.iter().position(|&cell| cell != 0)?;
        Some((place, 1 << self.cells[place].trailing_zeros()))
    }

    fn reduce(&mut self, basis: &[((usize, i64), Self)], budget: &Budget) -> Result<()> {
        for ((place, bit), other) in basis {
            if self.cells[*place] & bit != 0 {
                self.cells
                    .iter_mut()
                    .zip(&other.cells)
                    .for_each(|(cell, other)| *cell ^= other);
                self.has
                    .iter_mut()
                    .zip(&other.has)
                    .for_each(|(has, other)| *has ^= other);
                budget.spend(self.cells.len() as u64 / 32)?;
            }
        }
        Ok(())
    }
}

pub(super) fn xor_of_terms(fitter: &Fitter, data: &Data, budget: &Budget) -> Result<Option<Node>> {
    if data.winner || fitter.heaps.len() < 2 {
        return Ok(None);
    }
    let sample = data.subset(sample(data, WIDTH, &[]));
    let terms = terms(fitter, &sample, budget)?;
    let mut basis = Vec::new();
    for (index, term) in terms.iter().enumerate() {
        let mut sum = Sum {
            cells: sample.column(term, budget)?,
            has: (0..terms.len()).map(|other| other == index).collect(),
        };
        if sum.cells.iter().all(|&cell| cell >= 0) {
            sum.reduce(&basis, budget)?;
            basis.extend(sum.pivot().map(|pivot| (pivot, sum)));
        }
    }
    let mut wanted = Sum {
        cells: sample.values,
        has: vec![false; terms.len()],
    };
    wanted.reduce(&basis, budget)?;
    let used: Vec<Node> = terms
        .into_iter()
        .zip(&wanted.has)
        .filter_map(|(term, has)| has.then_some(term))
        .collect();
    if wanted.pivot().is_some() || used.len() > TERMS_PER_HEAP * fitter.heaps.len() {
        return Ok(None);
    }
    let law = used
        .into_iter()
        .fold(Node::from(0), |sum, term| sum.join(Binary::Xor, term));
    data.patched(law, budget)
}

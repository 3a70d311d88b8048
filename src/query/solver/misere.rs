//! Misère play: the theorem for Nim, a search of the whole sum, or a law for one component.

use super::{Basis, CHEAP_SECONDS, Known, Need, SPARSE_SECONDS, Solver, Step, TABLE_VOLUME, volume};
use crate::base::{Budget, Int, OrLimit, Result};
use crate::engine::{Misere, Search};
use crate::exact::Pieces;
use crate::lang::{Piece, Term};
use crate::law::Verdict;

/// A position of Nim heaps, by what misère play depends on.
pub(super) struct NimHeaps {
    pub ones: Int,
    /// How many heaps hold two tokens or more.
    pub larger: Int,
}

impl Solver<'_> {
    /// The counts of heaps, if the position is all Nim.
    pub(super) fn nim_heaps(&self, position: &[Term]) -> Option<NimHeaps> {
        let (mut ones, mut larger) = (Int::ZERO, Int::ZERO);
        for Term { copies, piece } in position {
            let (first, count) = match piece {
                Piece::Run(run) if self.is_quarry(run) => (&run.first, &run.count),
                Piece::One(heap) if Some(heap.game) == self.nim => (heap.args[0].int().ok()?, &Int::ONE),
                _ => return None,
            };
            let end = first + count;
            ones = ones + copies * i64::from(*first <= 1 && end > 1);
            larger = larger + copies * (end - first.clone().max(2.into())).max(Int::ZERO);
        }
        Some(NimHeaps { ones, larger })
    }

    pub(super) fn misere_position(&mut self, position: &[Term], budget: &Budget) -> Result<Known> {
        let position = &self.with_quarries_as_runs(position);
        if let Some(NimHeaps { ones, larger }) = self.nim_heaps(position) {
            let first = if larger.is_zero() { !ones.is_odd() } else { !self.sum_value(position, budget)?.0.is_zero() };
            return Ok(Known {
                verdict: Verdict::Winner(first),
                basis: Basis::Theorem("Bouton's theorem for misère Nim".into()),
            });
        }
        if let [Term { copies: Int::Small(1), piece: Piece::One(component) }] = &position[..]
            && self.conjectures
        {
            let tabulable = volume(component) <= TABLE_VOLUME;
            let cheap = budget.share(0.2, if tabulable { CHEAP_SECONDS } else { SPARSE_SECONDS });
            if let Some(known) = self.misere_search(position, &cheap).or_limit()? {
                return Ok(known);
            }
            // A heap this small is slow only because its sums are many, and no law of one heap describes those.
            if volume(component) > 256
                && let Ok(known) = self.by_law(component, Need::Winner, &budget.share(0.6, f64::INFINITY))?
            {
                return Ok(known);
            }
        }
        self.misere_search(position, budget)
    }

    fn misere_search(&mut self, position: &[Term], budget: &Budget) -> Result<Known> {
        let pieces = Pieces { program: self.program, budget };
        let whole = Misere(&pieces).whole(Vec::new(), &pieces.spread(position)?)?;
        let lost = self.whole_search.get_or_insert_with(Search::new).equals(&Misere(&pieces), &[whole], 0, budget)?;
        Ok(Known { verdict: Verdict::Winner(!lost), basis: Basis::Theorem("a search of the whole sum".into()) })
    }

    /// In misère Nim with at most one heap above 1: the winning moves all leave an odd number of ones.
    pub(super) fn misere_endgame_step(&self, position: &[Term], heaps: &NimHeaps) -> Option<Step> {
        let large = !heaps.larger.is_zero();
        position.iter().enumerate().find_map(|(term, Term { piece, .. })| {
            let from = match piece {
                Piece::Run(run) => run.member(&(&run.count - 1)),
                _ => piece.sample().clone(),
            };
            let fits = from.args[0].int().is_ok_and(|heap| *heap > i64::from(large));
            fits.then(|| {
                Step::new(term, from.clone(), vec![from.with(0, i64::from(large && !heaps.ones.is_odd())).into()])
            })
        })
    }
}

//! Bouton's theorem for misère Nim. If some heap is above 1, the position is lost when the xor is 0, as in normal play.
//! Otherwise it is lost when the number of heaps of 1 is odd.

use std::collections::BTreeMap;

use crate::base::Int;
use crate::games::quarry;
use crate::ir::{Component, GameId, Piece, Position, Term, merged};
use crate::nimber::Nimber;
use crate::solve::solver::Solver;
use crate::solve::step::Step;

pub(super) fn nim_heap(nim: GameId, size: Int) -> Component {
    Component {
        game: nim,
        args: [size.into()].into_iter().collect(),
    }
}

/// What Bouton's theorem needs to know of a position of Nim.
pub(in crate::solve) struct NimHeaps {
    pub ones: Int,
    /// How many heaps hold two tokens or more.
    pub larger: Int,
    pub xor: Nimber,
}

/// A position with its single Nim heaps simplified. Positions with the same normal form are equal, though others may be too.
#[derive(Default, PartialEq)]
pub(super) struct NormalForm {
    /// Each size with its copies.
    even_heaps: BTreeMap<Int, Int>,
    has_token: bool,
    others: Position,
}

impl NormalForm {
    /// The size of the Nim heap that it is, if any.
    pub(super) fn nim_heap(&self) -> Option<Int> {
        let even = match self.even_heaps.iter().collect::<Vec<_>>()[..] {
            [] => Int::ZERO,
            [(size, Int::Small(1))] => size.clone(),
            _ => return None,
        };
        self.others
            .is_empty()
            .then(|| even + i64::from(self.has_token))
    }
}

impl Solver<'_> {
    /// The first heap and the number of heaps, if the piece is Nim heaps that rise by 1.
    pub(in crate::solve) fn nim_span(&self, piece: &Piece) -> Option<(Int, Int)> {
        match piece {
            _ if !self.nims.contains(&piece.sample().game) => None,
            Piece::Run(run) if run.step == 1 => Some((run.first.clone(), run.count.clone())),
            Piece::One(heap) => Some((heap.args[0].as_int()?.clone(), Int::ONE)),
            _ => None,
        }
    }

    /// Under misère play too, an odd Nim heap equals the next lower one and a single token, and two single tokens cancel.
    pub(super) fn normal_form(&self, position: &[Term]) -> NormalForm {
        let mut form = NormalForm::default();
        for term in merged(position) {
            let Some((size, Int::Small(1))) = self.nim_span(&term.piece) else {
                form.others.push(term);
                continue;
            };
            form.has_token ^= size.is_odd() && term.copies.is_odd();
            if size > 1 {
                let copies = form.even_heaps.entry(size.shift_right(1) * 2).or_default();
                *copies = &*copies + &term.copies;
            }
        }
        form
    }

    /// The counts of heaps, if the position is all Nim.
    pub(in crate::solve) fn nim_heaps(&self, position: &[Term]) -> Option<NimHeaps> {
        let mut heaps = NimHeaps {
            ones: Int::ZERO,
            larger: Int::ZERO,
            xor: Nimber::ZERO,
        };
        for Term { copies, piece } in position {
            let (first, count) = self.nim_span(piece)?;
            let end = &first + &count;
            if copies.is_odd() {
                heaps.xor ^= &quarry::value(&first, &count);
            }
            heaps.ones = heaps.ones + copies * i64::from(first <= 1 && end > 1);
            heaps.larger = heaps.larger + copies * (end - first.max(2.into())).max(Int::ZERO);
        }
        Some(heaps)
    }
}

impl NimHeaps {
    /// With at most one heap above 1, the winning moves all leave an odd number of ones.
    pub(in crate::solve) fn endgame_step(&self, position: &[Term]) -> Option<Step> {
        let has_large = !self.larger.is_zero();
        position
            .iter()
            .enumerate()
            .find_map(|(term, Term { piece, .. })| {
                let from = match piece {
                    Piece::Run(run) => run.member(&(&run.count - 1)),
                    _ => piece.sample().clone(),
                };
                let fits = from.args[0]
                    .as_int()
                    .is_some_and(|heap| *heap > i64::from(has_large));
                let to = from.with(0, i64::from(has_large && !self.ones.is_odd()));
                fits.then(|| Step::new(term, from, vec![to.into()]))
            })
    }
}

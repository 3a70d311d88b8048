//! The connected parts that every move leaves of a region, found eight at a time.

use super::super::dominoes::{Dominoes, MOST_LEFT};
use super::super::layout::Layout;
use super::super::words::Words;

pub(super) const LANES: usize = 8;
/// Moves that may cut the region take two lanes each.
const CUTS: usize = LANES / 2;
/// A board of 64 cells has at most 112 dominoes, and the last batch may run past them.
pub(super) const MOST_MOVES: usize = 128;
pub(super) const MOST_PARTS: usize = MOST_LEFT * MOST_MOVES;

/// Some parts, of which any may be empty.
pub(super) struct Batch {
    pub parts: Words<LANES>,
    /// The move that leaves each part, and whether it leaves no more.
    pub owners: [u8; LANES],
    pub is_last: [bool; LANES],
}

/// Gives one batch at a time, since most searches end early, at an option that is known to have the wanted value.
pub(super) struct Splitter {
    layout: Layout,
    /// What each move leaves, less the parts that were given, and then zeros.
    rests: [u64; MOST_MOVES],
    /// Where each group of [`Dominoes::by_cut`] ends among the moves.
    ends: [usize; 3],
    /// The first move that has parts still to give.
    head: usize,
}

impl Splitter {
    pub(super) fn new(layout: Layout) -> Self {
        Self {
            layout,
            rests: [0; _],
            ends: [0; _],
            head: 0,
        }
    }

    /// Starts on the moves of a connected region.
    #[inline(always)]
    pub(super) fn start(&mut self, cells: u64) {
        let groups = Dominoes::by_cut(self.layout, cells);
        let mut moves = 0;
        for (dominoes, end) in groups.into_iter().zip(&mut self.ends) {
            dominoes.each(|domino| {
                self.rests[moves % MOST_MOVES] = cells ^ domino;
                moves += 1;
            });
            *end = moves;
        }
        self.rests[moves..][..LANES].fill(0);
        self.head = 0;
    }

    #[inline(always)]
    pub(super) fn moves(&self) -> usize {
        self.ends[2]
    }

    #[inline(always)]
    pub(super) fn next_batch(&mut self) -> Option<Batch> {
        let [_, cuts, moves] = self.ends;
        if self.head < cuts {
            Some(self.next_cuts())
        } else if self.head < moves {
            Some(self.next_wholes())
        } else {
            None
        }
    }

    /// The one part of each of the next moves. It needs no flood fill.
    #[inline(always)]
    fn next_wholes(&mut self) -> Batch {
        let head = self.head;
        self.head += LANES;
        Batch {
            parts: self.layout.pruned(Words::at(&self.rests, head)),
            owners: std::array::from_fn(|lane| (head + lane) as u8),
            is_last: std::array::from_fn(|lane| head + lane < self.moves()),
        }
    }

    /// Two parts of each of the next moves. Where a move leaves no more than two, one flood fill finds both.
    #[inline(always)]
    fn next_cuts(&mut self) -> Batch {
        let Self { layout, head, .. } = *self;
        let cells = layout.pruned(Words::<CUTS>::at(&self.rests, head));
        let first = layout.connected(cells);
        let mut second = cells ^ first;
        let mut is_done = true;
        let [pairs, cuts, _] = self.ends;
        if cuts.min(head + CUTS) > pairs {
            second = layout.connected(second);
            let rests = cells ^ first ^ second;
            self.rests[head..][..CUTS].copy_from_slice(&rests.0);
            is_done = rests.is_zero();
        }
        self.head += CUTS * usize::from(is_done);
        let owner = |lane: usize| head + lane % CUTS;
        Batch {
            parts: Words(std::array::from_fn(|lane| {
                [first, second][lane / CUTS].0[lane % CUTS]
            })),
            owners: std::array::from_fn(|lane| owner(lane) as u8),
            is_last: std::array::from_fn(|lane| {
                is_done & (lane >= CUTS) & (owner(lane) < self.moves())
            }),
        }
    }
}

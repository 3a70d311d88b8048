//! What a solver remembers between questions under misère play. The work that fills it is in `misere`.

use rustc_hash::FxHashMap;

use super::images::Theory;
use crate::base::Int;
use crate::engine::Search;
use crate::games::octal::Code;
use crate::ir::{Component, GameId, Piece};

/// A line is keyed by its member with heap 0. In each map, `None` records that the game was examined and has no such thing.
#[derive(Default)]
pub(super) struct MisereState<'p> {
    /// It starts afresh when a position has a line that it lacks, since more heaps make a larger quotient.
    pub theory: Option<Theory<'p>>,
    /// Whether the theory's images have met a limit of size or memory.
    pub is_stuck: bool,
    /// The side that answered last, which goes first next time.
    pub first_side: Option<Side>,
    /// The search of whole sums whose components the theory has not listed.
    pub search: Option<Search<Vec<Piece>>>,
    /// The argument that is each game's heap.
    pub slots: FxHashMap<GameId, Option<usize>>,
    /// Each line's code.
    pub codes: FxHashMap<Component, Option<Code>>,
    /// Why each line plays like Nim.
    pub nim_like: FxHashMap<Component, Option<NimLike>>,
    /// The catalogue's game that has the same rules as each game, if it plays like Nim.
    pub twins: FxHashMap<GameId, Option<GameId>>,
    pub piles: FxHashMap<GameId, Option<Piles>>,
}

/// The two ways to answer a question about a misère sum, which take turns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Images,
    /// A search of the whole sum, or canonical forms.
    Direct,
}

/// Why each heap of a line plays as the Nim heap of its normal value.
#[derive(Clone)]
pub(super) enum NimLike {
    /// It is a subtraction game with this least amount. That is known up to the heap `last`, or else for all heaps.
    Subtraction { least: Int, last: Option<u64> },
    /// It is this game of the catalogue, under any name.
    Catalogue(GameId),
}

/// Where a game that is Nim on several heaps keeps them.
#[derive(Clone, Copy)]
pub(super) enum Piles {
    Arguments,
    /// In its only argument, which is a list.
    Entries,
}

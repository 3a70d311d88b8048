//! A game specialised to the types of its arguments. The rules are lowered once for each such variant.

use super::sort::Sort;
use crate::ir::GameId;

/// The most arguments of a game or a routine.
pub(super) const MOST_ARGS: usize = 16;

/// A game with one sort for each argument.
#[derive(Clone, PartialEq)]
pub(super) struct Variant {
    pub game: GameId,
    pub params: Vec<Param>,
}

#[derive(Clone, PartialEq)]
pub(super) struct Param {
    pub sort: Sort,
    /// For an argument that no move changes, its index among the root's arguments. Keys leave such an argument out.
    pub fixed: Option<usize>,
}

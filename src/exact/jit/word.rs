//! The layout of the array of words through which compiled code gets its arguments and gives its results.

use crate::engine::MAX_AXES;

/// The address of one byte for each value, which holds the stamp once an option has that value.
pub(super) const SEEN: usize = 0;
/// A power of two above every value in the grids.
pub(super) const VALUE_BOUND: usize = 1;
/// A byte that changes with each position, so that the flags need not be cleared in between.
pub(super) const STAMP: usize = 2;
/// How many more passes through loops the code may make before it declines.
pub(super) const FUEL: usize = 3;
/// Set if an option was skipped although some of its components lie in their domain.
pub(super) const PARTLY_OUTSIDE: usize = 4;
/// The address of the [`Rays`](super::rays::Rays).
pub(super) const RAYS: usize = 5;
/// On return, the index among the callees of the missing position's game.
pub(super) const MISSING_GAME: usize = 6;
/// The position to solve on entry, and the missing one on return.
pub(super) const POINT: usize = 7;
/// Up to three addresses and strides, for the helper that marks evenly spaced options.
pub(super) const LANES: usize = POINT + MAX_AXES;
/// For each game that the rules name: its grid's address, then its extents.
pub(super) const GRIDS: usize = LANES + 6;
pub(super) const PER_GRID: usize = 1 + MAX_AXES;

/// What the code returns in place of a value.
pub(super) const MISSING: i64 = -1;
pub(super) const DECLINED: i64 = -2;
/// The mex is found this many flags at a time.
pub(super) const FLAG_VECTOR: usize = 16;

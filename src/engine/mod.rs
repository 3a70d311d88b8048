//! Ways to solve a game that know nothing of how its rules are written.

pub(crate) mod checkpoint;
mod column;
mod descent;
mod grid;

mod groups;
mod loopy;
mod misere;
mod naive;
mod range_mex;
mod ruleset;
mod search;
mod tape;
mod transposition;

pub(crate) use checkpoint::Header;
pub(crate) use column::{Cell, Column, with_cells};
pub(crate) use descent::{Descent, Missing, Path, cycle_error};
pub(crate) use grid::{Grid, MAX_AXES};

pub(crate) use groups::Groups;
pub(crate) use loopy::{Loopy, LoopySum, Standing};
pub(crate) use misere::Misere;
pub(crate) use naive::Naive;
pub(crate) use range_mex::RangeMex;
pub use ruleset::Ruleset;
pub(crate) use ruleset::each_option;
pub(crate) use search::Search;
pub(crate) use tape::Tape;

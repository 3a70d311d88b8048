//! Laws of the winner that start from the lost positions, which are the examples with the value 0.
//!
//! | File | The lost positions |
//! |---|---|
//! | `clauses` | Are a union of lines, lattices and single points |
//! | `beatty` | Lie along a line of irrational slope |
//! | `sequence` | Follow a linear recurrence |
//! | `skips` | Are consecutive but for two regular skips |

pub(super) mod beatty;
mod clauses;
pub(super) mod sequence;
pub(super) mod skips;

pub(crate) use clauses::{MOST_ROWS, MOST_VARIABLES, law as clauses};

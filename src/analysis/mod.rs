//! What can be told about rules and laws without running them at every position.
//!
//! | Module | What it tells |
//! |---|---|
//! | `canonical` | One form for all spellings of the same rules or law |
//! | `interval` | The least and the greatest that an expression can be |
//! | `linear` | An expression as a sum of multiples of its parts |
//! | `reasoning` | That a condition cannot hold at some place in the rules |
//! | `ending` | That all play ends, and meets no fault |
//! | `amounts` | That a move takes amounts from one heap, and which |
//! | `signs` | That a problem's variable is never negative |

mod amounts;
pub(crate) mod canonical;
mod ending;
mod interval;
mod linear;
pub(crate) mod reasoning;
mod signs;

pub(crate) use amounts::Taking;
pub(crate) use ending::always_ends;
pub(crate) use interval::{Interval, WordInterval};
pub(crate) use linear::{Linear, same_number};
pub(crate) use signs::Signs;

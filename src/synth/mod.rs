//! Examples in, expressions out. Nothing here knows of games, or tests a law beyond the examples that it was shown.
//!
//! | Files | Job |
//! |---|---|
//! | `data`, `sample`, `columns` | The examples, and evaluation at many of them at once |
//! | `bank`, `prelude` | All short terms over integers, lists, grids and trees |
//! | `formula`, `cases`, `affine`, `xors` | One long term, or short ones by cases |
//! | `shape`, `table`, `automaton` | Periods, recurrences, stretches and automata |
//! | `lost` | Laws of the winner that start from the lost positions |
//! | `sketches` | Laws that reduce to a smaller fit: by a change of variables, a recursion, or lifting |
//! | `exceptions`, `simplify`, `wording` | Cases for what a law misses, and the law as a person would write it |
//! | `proposers` | The order in which all this is tried |

mod affine;
mod automaton;
mod bank;
mod bits;
mod cases;
mod columns;
mod data;
mod exceptions;
mod fitter;
mod formula;
pub(crate) mod inputs;
pub(crate) mod lost;
mod parts;
pub(crate) mod prelude;
pub(crate) mod proposers;
mod sample;
pub(crate) mod shape;
mod simplify;
mod sketches;
mod table;
#[cfg(test)]
mod tests;
pub(crate) mod wording;
mod xors;

pub(crate) use automaton::automaton;
pub(crate) use columns::Lists;
pub(crate) use data::Data;
pub(crate) use fitter::{Fitter, Lines};
pub(crate) use sketches::recursion::reduced_lists;

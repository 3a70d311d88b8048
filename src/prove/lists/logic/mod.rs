//! Linear arithmetic with arrays and folds over them, and a search that shows a condition to be impossible.
//!
//! The search treats each fold as an unknown number. Whenever it has found values for the unknowns, `lemmas` names true
//! statements about the folds that those values break, and the search goes on with them. The logic is undecidable, so
//! the search may fail. Its "impossible" rests only on `terms`, `folds`, the truth of each lemma, `elimination` and the
//! clauses of `search`. Values, in `model` and `example`, only guide it.

mod elimination;
mod example;
mod folds;
mod lemmas;
mod model;
mod round;
mod search;
mod terms;
mod totals;
mod xors;

pub(super) use example::Example;
pub(super) use search::is_impossible;
pub(super) use terms::{Head, Join, Number, Open, Term, Terms};

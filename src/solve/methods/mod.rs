//! The ways to solve a game, one a file, and the plan that orders them.

mod descent;
mod exceptions;
mod formula;
mod heap_table;
mod law;
mod law_choice;
mod one_step;
mod placement;
mod quotients;
mod search;
mod size;
mod sweep;
mod take_and_break;
mod tree_law;
mod twin;
mod whole_search;
mod window;

use super::method::{Kind, Method, Setting};
pub(super) use descent::descend;
pub(super) use search::searched;
pub(crate) use size::is_beyond_tables;
pub(super) use size::{LEAST_RECOGNISED_HEAP, volume};

/// Gives the method for a game, if it applies.
type Maker = for<'p> fn(&Setting<'p>) -> Option<Box<dyn Method + 'p>>;

/// Within each kind of method, an earlier one is asked first.
pub(super) const PLAN: [(Kind, Maker); 16] = [
    (Kind::Special, formula::method),
    (Kind::Special, twin::method),
    (Kind::Special, exceptions::method),
    (Kind::Special, window::method),
    (Kind::Special, quotients::method),
    (Kind::Special, take_and_break::method),
    (Kind::Special, heap_table::intervals),
    (Kind::Special, heap_table::subtractions),
    (Kind::Special, placement::method),
    (Kind::General, descent::method),
    (Kind::General, one_step::method),
    (Kind::General, sweep::method),
    (Kind::General, search::method),
    (Kind::General, whole_search::method),
    (Kind::Law, tree_law::method),
    (Kind::Law, law::method),
];

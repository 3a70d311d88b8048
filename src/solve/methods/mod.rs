//! The ways to solve a game, one a file, and the plan that orders them.

mod descent;
mod exceptions;
mod formula;
mod heap_table;
mod law;
mod law_choice;
mod one_step;
mod quotients;
mod search;
mod size;
mod sweep;
mod take_and_break;
mod twin;
mod whole_search;
mod window;

use super::method::{Method, Setting};
pub(super) use descent::descend;
pub(super) use search::searched;
pub(crate) use size::is_beyond_tables;
pub(super) use size::{LEAST_RECOGNISED_HEAP, volume};

/// Gives the method for a game, if it applies.
type Maker = for<'p> fn(&Setting<'p>) -> Option<Box<dyn Method + 'p>>;

/// Within each kind of method, an earlier one is asked first.
pub(super) const PLAN: [Maker; 14] = [
    formula::method,
    twin::method,
    exceptions::method,
    window::method,
    quotients::method,
    take_and_break::method,
    heap_table::intervals,
    heap_table::subtractions,
    descent::method,
    one_step::method,
    sweep::method,
    search::method,
    whole_search::method,
    law::method,
];

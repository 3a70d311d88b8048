//! Solves positions: by a theorem, by exact computation, or by a law.
//!
//! Each way to value a component is a file in `methods`, behind the trait in `method`. `plan` lets a game's methods
//! take turns. The other files build on that: `sums`, `runs`, `misere` and `draws` value whole positions, `moves` finds
//! moves, and `lines` fills tables. Every answer is [`Grounded`].

mod boards;
mod claims;
mod convention;
mod counting;
mod draws;
mod grounds;
mod images;
mod lines;
mod method;
mod methods;
mod misere;
mod misere_state;
mod moves;
mod periodic_moves;
mod plan;
mod runs;
mod solver;
mod step;
mod sums;
#[cfg(test)]
mod tests;
mod turns;

pub(crate) use draws::Draws;
pub(crate) use grounds::Grounds;
pub(crate) use method::Need;
pub(crate) use methods::{grounds_of_law, is_beyond_tables};
pub(crate) use misere::{Census, Mapping, Witness};
pub(crate) use moves::Solved;
pub(crate) use runs::{Histogram, count};
pub(crate) use solver::Solver;
pub(crate) use step::{Step, steps};

//! Solves positions: by a theorem, by exact computation, or by a law.
//!
//! Each way to value a component is a file in `methods`, behind the trait in `method`. `plan` lets a game's methods
//! take turns. The other files build on that: `sums`, `runs`, `misere` and `draws` value whole positions, `moves` finds
//! moves, `lines` fills tables, and `laws` and `proofs` answer requests about laws. Every answer is [`Grounded`].

mod board_shape;
mod boards;
mod convention;
mod counting;
mod draws;
mod grounds;
mod images;
mod law_grounds;
mod laws;
mod lines;
mod method;
mod methods;
mod misere;
mod misere_state;
mod move_counters;
mod moves;
mod periodic_moves;
mod plan;
mod proofs;
mod runs;
mod short_lists;
mod solver;
mod step;
mod sums;
#[cfg(test)]
mod tests;
mod turns;

pub(crate) use draws::Draws;
pub(crate) use grounds::Grounds;
pub(crate) use law_grounds::grounds_of_law;
pub(crate) use method::Need;
pub(crate) use methods::is_beyond_tables;
pub(crate) use misere::{Census, Mapping, Witness};
pub(crate) use moves::Solved;
pub(crate) use proofs::Judgement;
pub(crate) use runs::{Histogram, count};
pub(crate) use solver::Solver;
pub(crate) use step::{Step, steps};

//! The catalogue of games, and their native solvers.
//!
//! Most games are written in the rule language, in `games/*.game`. A native solver answers for one of them by a theorem
//! or a special search, and the tests compare it with the written rules.

pub(crate) mod block;
mod boards;
pub(crate) mod catalogue;
mod coded;
mod coins;
mod heaps;
mod linked;
mod native;
pub(crate) mod octal;
mod products;
pub(crate) mod quarry;
mod turning;
mod value_set;

pub(crate) use coded::code_of;
pub(crate) use native::{Leaves, Native, OutcomeClass, position};

//! The catalogue, and the native solvers that stand beside its rules.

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

//! The catalogue, and the native solvers that stand beside its rules.

pub(crate) mod block;
pub(crate) mod boards;
mod native;
pub(crate) mod octal;
pub(crate) mod quarry;

pub(crate) use native::{Leaves, Native};

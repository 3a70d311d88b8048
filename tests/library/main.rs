//! The tests that use the library through its public items.
//!
//! They share one binary, since each further binary is linked again and leaves a core idle at its end.

mod certainty;
mod checkpoints;
mod common;
mod conjectures;
mod counting;
#[cfg(unix)]
mod emit;
mod interface;
mod limits;
mod lists;
mod long_tables;
#[cfg(unix)]
mod program;
mod proofs;
mod robustness;
mod spelling;
mod strategies;
mod trees;

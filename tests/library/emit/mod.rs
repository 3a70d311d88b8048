//! Emitted laws and programs, compiled and run.

mod author;
mod laws;
mod limits;
mod list_laws;
mod literal;
mod pitfalls;
mod problems;
mod random;

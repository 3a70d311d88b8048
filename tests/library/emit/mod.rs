//! Emitted laws and programs, compiled and run.

mod author;
mod laws;
mod limits;
mod list_laws;
mod pitfalls;
mod problems;
mod random;

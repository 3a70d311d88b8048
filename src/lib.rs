//! Impartial games: state the rules; get the table, the law and the move.

mod base;
mod engine;
mod exact;
mod games;
mod judge;
mod lang;
mod law;
mod nimber;

pub use base::{Error, ErrorKind, Progress, Result};
pub use engine::Ruleset;
pub use nimber::Nimber;

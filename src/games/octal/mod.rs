//! Take-and-break games: octal and hexadecimal codes, subtraction games and Grundy's game.
//!
//! [`Heaps`] grows a table by one of four methods, all tested against [`Code::options`]:
//!
//! | The moves | Method | Cost of heap `n` |
//! |---|---|---|
//! | Never split | `taking` | The number of runs of equal digits |
//! | Split in two, finitely many digits | `splitting`: dense, or sparse where that pays | `n`, or the number of rare heaps |
//! | Hexadecimal digits | `general`, with `triples` | `n` |
//! | Any | `partitions` | `n` for each number of heaps |

mod bits;
mod code;
mod digit;
mod general;
mod heaps;
mod list;
mod long;
mod partitions;
mod period;
mod rarity;
mod recognise;
mod splitting;
mod taking;
#[cfg(test)]
mod tests;
mod triples;

pub(crate) use code::Code;
pub(crate) use digit::{Leaving, Shape};
pub(crate) use heaps::Heaps;
pub(crate) use list::{Codes, Named, codes};
pub(crate) use long::{Growth, LongTable};
pub(crate) use period::Period;
pub(crate) use recognise::recognise;

//! The rule language: text in, `ir` out.
//!
//! `lexer` makes tokens, `parser` makes trees, `checker` resolves their names and types, and `load` adds them to a program.

mod checker;
pub(crate) mod files;
mod functions;
mod lexer;
mod load;
mod parser;

pub(crate) use checker::Text;
#[cfg(feature = "json")]
pub(crate) use functions::built_ins;
pub(crate) use functions::is_built_in;
pub(crate) use lexer::uncommented;
pub(crate) use load::{expression, family, law, load, position, standalone};

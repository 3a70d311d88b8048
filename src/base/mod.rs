//! What every other layer stands on: errors, limits, exact integers and text.

mod budget;
pub(crate) mod cpu;
pub(crate) mod effort;
mod error;
pub(crate) mod host;
mod int;
pub(crate) mod jobs;
pub(crate) mod mask;
pub(crate) mod primes;
mod race;
pub(crate) mod stack;
pub(crate) mod text;
mod thread_pool;
mod ticket;
mod walk;

pub use budget::Progress;
pub(crate) use budget::{Budget, Limits};
pub(crate) use cpu::{Vectors, kernel, vectors};
pub(crate) use effort::MILLION;
pub use error::{Error, ErrorKind, Result};
pub(crate) use error::{OrLimit, Source, Span};
pub(crate) use int::Int;
pub(crate) use race::race;
pub(crate) use thread_pool::{Executor, ThreadPool};
pub(crate) use walk::{Halt, Walk, Walked, stop_if};

//! Runs rules on a symbolic heap, which stands for all large heaps of one parity or for all members of a run.

mod evaluate;
mod line;

pub(crate) use evaluate::{Evaluator, Symbol, items};
pub(crate) use line::{Line, Order, Outcome, Stop, require};

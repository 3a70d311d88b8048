//! Runs rules on a symbolic heap, which stands for all large heaps of one parity or for all members of a run.
//!
//! Every integer is a linear function of the heap and of at most one loop's variable. Where a condition is not the same
//! for all of them, the run stops and says where to split them, so that the caller can try each part.

mod evaluate;
mod line;

pub(crate) use evaluate::{Evaluator, Symbol, items};
pub(crate) use line::{Evaluation, Line, Order, Stop, require};

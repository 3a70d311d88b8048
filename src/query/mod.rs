//! Requests in, plain reports out. Nothing here prints.

pub(crate) mod as_json;
mod check;
mod checkpointing;
mod compare;
mod context;
mod count;
#[cfg(test)]
mod examples;
mod explain;
mod find;
mod genus;
mod labelled;
mod long_tables;
mod outcome;
pub(crate) mod play;
mod prove;
mod quotient;
mod report;
mod ruleset;
mod solve;
#[cfg(test)]
mod steadiness;
pub(crate) mod stress;
mod survey;
mod table;
mod tabulate;
mod verify;

pub use crate::emit::Language;
pub use check::{Check, Counterexample, Verification};
pub use compare::{Compare, Comparison, Difference};
pub use context::Context;
pub(crate) use context::{Session, Time};
pub use count::{Count, Tally};
pub use find::{Argument, Discovery, Find, Law, Period, Prediction};
#[cfg(feature = "json")]
pub(crate) use labelled::DRAW;
pub use outcome::Outcome;
pub use prove::{Proof, Prove};
pub use quotient::{Divide, Quotient};
pub use report::{Certainty, Player};
pub use ruleset::Searched;
pub use solve::{Move, Solution, Solve, solve};
#[cfg(feature = "cli")]
pub(crate) use survey::is_family;
pub use survey::{Surveyed, codes};
pub use table::{Summary, Table};
pub use tabulate::Tabulate;
pub use verify::{Mismatch, Verified, Verify};

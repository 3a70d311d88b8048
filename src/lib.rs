//! Impartial games: state the rules; get the table, the law and the move.
//!
//! [`solve`] answers a position of the catalogue's games. A [`Context`] adds rules and limits, and has a method for
//! each kind of request. A game can also be written in Rust, as a [`Ruleset`].
//!
//! ```
//! use sprague::{Certainty, Context, Player, Solve};
//!
//! assert_eq!(sprague::solve("quarry(1, 1e16 - 1)")?.winner, Player::Second);
//!
//! let context = Context::new().rules("half.game", "game half(n): move half(n - k) for k in 1..=n/2");
//! let solution = context.solve(&Solve::new("half(1e18)"))?;
//! assert_eq!(solution.value, Some(500_000_000_000_000_000.into()));
//! assert_eq!(solution.certainty, Certainty::Proved);
//! # Ok::<(), sprague::Error>(())
//! ```

#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]
// A few helpers of the lower layers serve only the command.
#![cfg_attr(not(feature = "cli"), allow(dead_code))]

mod analysis;
mod base;
#[cfg(feature = "json")]
#[doc(hidden)]
pub mod browser;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod count;
mod emit;
mod engine;
mod exact;
#[cfg(feature = "json")]
#[doc(hidden)]
pub mod formats;
mod games;
mod ir;
pub mod judge;
mod lang;
mod law;
mod lean;
#[cfg(feature = "json")]
mod locale;
mod misere;
mod nimber;
mod prove;
mod query;
mod rewrite;
mod solve;
mod synth;

pub use base::{Error, ErrorKind, Progress, Result};
pub use engine::Ruleset;
pub use nimber::Nimber;
pub use num_bigint::{BigInt, BigUint};
pub use query::{
    Argument, Certainty, Check, Compare, Comparison, Context, Count, Counterexample, Difference,
    Discovery, Divide, Find, Language, Law, Mismatch, Move, Outcome, Period, Player, Prediction,
    Proof, Prove, Quotient, Searched, Solution, Solve, Summary, Surveyed, Table, Tabulate, Tally,
    Verification, Verified, Verify, codes, solve,
};

/// Runs the README's Rust example with the other doc tests.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

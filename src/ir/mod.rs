//! The typed tree that rules, positions and laws share, what its operators mean, and its interpreter.
//!
//! Each row imports only from those above it.
//!
//! | Modules | Job |
//! |---|---|
//! | `value` | What expressions give, positions included |
//! | `operators`, `streams`, `graphs`, `placement`, `lists` | What each operator and function means |
//! | `node`, `build` | The tree, and building one in code |
//! | `moves` | A move with its guards split up and its loops bounded. Expressions stay as they were written. |
//! | `problem`, `program`, `sorts`, `show`, `fingerprint` | Contest problems, and sets of games |
//! | `machine` | The interpreter |
//! | `family` | Positions with variables |

mod build;
mod family;
mod fingerprint;
mod graphs;
mod lists;
mod machine;
mod moves;
mod node;
mod operators;
mod placement;
mod problem;
mod program;
mod show;
mod slice;
mod sorts;
mod streams;
mod value;

pub(crate) use family::{Family, Members};
pub(crate) use fingerprint::fingerprint;
pub(crate) use graphs::{Fate, with_arcs};
pub(crate) use lists::ListFunction;
pub(crate) use machine::{
    Alias, Decision, Gauge, Machine, Membership, Point, Referee, Sampler, symbolic,
};
pub(crate) use moves::{Move, Sweep, conjuncts, gaps};
pub(crate) use node::{
    Cut, DefId, Formula, Function, Guard, Named, Node, Op, Origin, Pattern, Question, Slope, Type,
};
pub(crate) use operators::{Binary, Unary, undefined};
pub(crate) use problem::{
    Closing, GraphForm, Guess, Item, Layout, Limits, Problem, Statement, Variable,
};
pub(crate) use program::{FileForm, Game, Global, NativeRules, Program, Rules, RunForm, Written};
pub(crate) use slice::Slice;
pub(crate) use sorts::{Sort, collect_letters};
pub(crate) use streams::{NoBlock, block_corner};
pub(crate) use value::{
    Args, Board, Coins, Component, GameId, Piece, Position, Run, Term, Value, merged,
};

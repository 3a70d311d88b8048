//! The one form of an expression, for rules, positions and laws alike, and all that works on that form alone.
//!
//! | Files | Job |
//! |---|---|
//! | `node`, `build` | The tree, and building one in code |
//! | `value`, `position` | What expressions give |
//! | `operators`, `lists`, `streams`, `graphs` | What each operator and function means |
//! | `moves`, `amounts` | The normal form of a move, which every engine and recogniser reads |
//! | `program`, `problem`, `family`, `sorts`, `show`, `fingerprint` | Sets of games, contest problems, and positions with variables |
//! | `machine`, `options`, `domain`, `sampler`, `observer` | The interpreter |
//! | `linear`, `ending`, `reasoning` | Reasoning about whole ranges of numbers |

mod amounts;
mod build;
mod domain;
mod ending;
mod family;
mod fingerprint;
mod graphs;
pub(crate) mod linear;
mod lists;
mod machine;
mod moves;
mod node;
mod observer;
mod operators;
mod options;
mod position;
mod problem;
mod program;
pub(crate) mod reasoning;
mod sampler;
mod show;
mod sorts;
mod streams;
mod value;

pub(crate) use amounts::Taking;
pub(crate) use domain::Membership;
pub(crate) use ending::always_ends;
pub(crate) use family::{Family, Members};
pub(crate) use fingerprint::fingerprint;
pub(crate) use lists::ListFunction;
pub(crate) use machine::{Machine, Point, Referee};
pub(crate) use moves::{Move, Sweep};
pub(crate) use node::{Cut, DefId, Formula, Function, GameId, Guard, Named, Node, Op, Origin, Pattern, Slope, Type};
pub(crate) use observer::Decision;
pub(crate) use operators::{Binary, Unary, undefined};
pub(crate) use options::Alias;
pub(crate) use position::{Args, Board, Coins, Component, Piece, Position, Run, Term, merged};
pub(crate) use problem::{Closing, Item, Limits, Problem, Question, Statement, Variable};
pub(crate) use program::{FileForm, Game, Global, NativeRules, Program, Rules, RunForm, Written};
pub(crate) use sampler::{Gauge, Sampler};
pub(crate) use sorts::Sort;
pub(crate) use value::Value;

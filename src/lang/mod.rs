//! The rule language: lexer, parser, checker and interpreter.

mod builtins;
mod checker;
mod family;
pub(crate) mod files;
mod lexer;
mod machine;
mod moves;
mod operators;
mod parser;
mod position;
mod program;
mod sampler;
mod streams;
pub(crate) mod tree;
mod value;

pub(crate) use builtins::Builtin;
pub(crate) use family::{Family, Members};
pub(crate) use lexer::RESERVED;
pub(crate) use machine::Machine;
pub(crate) use position::{Args, Board, Coins, Component, Piece, Position, Run, Term};
pub(crate) use program::{DefId, FileForm, Game, GameId, NativeRules, Program, Rules, Text, Written};
pub(crate) use sampler::Sampler;
pub(crate) use value::Value;

//! The tests that run the command.
//!
//! They share one binary, since each further binary is linked again and leaves a core idle at its end.

#![cfg(all(unix, feature = "cli"))]

mod checkpoints;
mod data_files;
mod interface;
mod outputs;
mod packages;
mod plots;
mod processes;
mod shell;
mod transcripts;

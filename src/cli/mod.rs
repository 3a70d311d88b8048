//! The `sprague` command. It is public only so that the binary can call it, and is no part of the library's promise.
//!
//! `args` declares the verbs and flags, `setup` turns the shared flags into a context, `verbs` makes each request and
//! prints its report, and `status` gives the exit status.

mod allocator;
mod args;
mod arrays;
mod child;
mod contest;
mod games;
mod layout;
mod manual;
mod metered;
mod output;
mod play;
mod plot;
mod progress;
mod row_index;
mod rule_files;
mod setup;
mod signals;
mod status;
mod stress;
mod survey;
mod tables;
mod verbs;

use std::io::{BufWriter, Write};
use std::process::ExitCode;

use clap::Parser;

pub use allocator::Allocator;
use status::{Failure, concluded};

/// The size of a pipe's buffer on Linux, so that a long table takes few writes.
const OUTPUT_BUFFER: usize = 1 << 16;

/// Runs the command on the process's arguments.
pub fn main() -> ExitCode {
    let command = match rule_files::with_flags(std::env::args_os().collect()) {
        Ok(args) => args::Command::parse_from(args),
        Err(error) => return Failure::Request(error).report().into(),
    };
    allocator::catch_failed_mappings();
    signals::listen();
    let mut out = BufWriter::with_capacity(OUTPUT_BUFFER, std::io::stdout());
    let ending = verbs::run(command, &mut out);
    progress::clear();
    let status = concluded(out.flush(), ending).map_or_else(Failure::report, |()| status::ANSWERED);
    signals::exit_if_received();
    status.into()
}

//! The `sprague` command. It is public only so that the binary can call it, and is no part of the library's promise.

mod allocator;
mod args;
mod arrays;
mod child;
mod contest;
mod lattice;
mod metered;
mod page;
mod play;
mod plot;
mod progress;
mod rule_files;
mod setup;
mod signals;
mod status;
mod stress;
mod survey;
mod tables;
mod verbs;

use std::io::{BufWriter, IsTerminal, Write};
use std::process::ExitCode;

use clap::Parser;

use crate::formats::json;
use crate::{Error, ErrorKind};
pub use allocator::Allocator;

/// How a verb ends, other than with an answer.
enum Failure {
    /// No law was found, or a counterexample or a difference was. The verb has said so.
    Negative,
    /// A law was neither proved nor refuted. The verb has said so.
    Undecided,
    Request(Error),
    Output(std::io::Error),
}

type Outcome = Result<(), Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Request(error)
    }
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Self {
        // A metered output reports a limit as its own failure.
        error.downcast().map_or_else(Self::Output, Self::Request)
    }
}

impl Failure {
    fn is_closed_pipe(&self) -> bool {
        matches!(self, Self::Output(error) if error.kind() == std::io::ErrorKind::BrokenPipe)
    }
}

/// The outcome of a verb that has come to `verdict` and tried to print it. A reader who leaves changes no verdict.
fn concluded(printed: Outcome, verdict: Outcome) -> Outcome {
    match printed {
        Err(failure) if !failure.is_closed_pipe() => Err(failure),
        _ => verdict,
    }
}

/// Runs the command on the process's arguments.
pub fn main() -> ExitCode {
    let command = match rule_files::marked(std::env::args_os().collect()) {
        Ok(args) => args::Command::parse_from(args),
        Err(error) => return ExitCode::from(report(error.into())),
    };
    allocator::catch_failed_mappings();
    signals::listen();
    let mut out = BufWriter::with_capacity(1 << 16, std::io::stdout());
    let outcome = verbs::run(command, &mut out);
    progress::clear();
    let status = match concluded(out.flush().map_err(Failure::from), outcome) {
        Ok(()) => status::ANSWERED,
        Err(failure) => report(failure),
    };
    signals::obey();
    ExitCode::from(status)
}

/// Tells the user what there is to tell, and gives the exit status.
fn report(failure: Failure) -> u8 {
    match failure {
        _ if failure.is_closed_pipe() => status::ANSWERED,
        Failure::Negative => status::NEGATIVE,
        Failure::Undecided => status::LIMIT,
        Failure::Output(error) => {
            tell("error", &format!("cannot write the output: {error}"));
            status::BAD_INPUT
        }
        Failure::Request(error) if error.kind() == ErrorKind::Interrupted => status::INTERRUPTED,
        Failure::Request(error) => {
            tell("error", &error.to_string());
            if error.kind() == ErrorKind::Limit { status::LIMIT } else { status::BAD_INPUT }
        }
    }
}

/// Writes a labelled line to standard error. If that is closed, there is nobody left to tell.
fn tell(label: &str, message: &str) {
    progress::clear();
    let label = if wants_colour(&std::io::stderr()) { format!("\x1b[1;31m{label}\x1b[0m") } else { label.into() };
    let _ = writeln!(std::io::stderr(), "{label}: {message}");
}

fn warn(warnings: &[String]) {
    progress::clear();
    warnings.iter().for_each(|warning| tell("warning", warning));
}

fn wants_colour(stream: &impl IsTerminal) -> bool {
    stream.is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

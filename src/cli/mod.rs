//! The `sprague` command. It is public only so that the binary can call it, and is no part of the library's promise.

mod args;
mod arrays;
mod json;
mod play;
mod plot;
mod progress;
mod stress;
mod survey;
mod tables;
mod verbs;

use std::io::{BufWriter, IsTerminal, Write};
use std::process::ExitCode;

use clap::Parser;

use crate::{Error, ErrorKind};

/// How a verb ends, other than with an answer.
enum Failure {
    /// No law was found, or a counterexample was. The verb has said so.
    Negative,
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
        Self::Output(error)
    }
}

/// Runs the command on the process's arguments.
pub fn main() -> ExitCode {
    let command = args::Command::parse();
    progress::handle_interrupts();
    let mut out = BufWriter::with_capacity(1 << 16, std::io::stdout());
    let outcome = verbs::run(command, &mut out);
    progress::clear();
    let flushed = out.flush();
    let (status, message) = match flushed.map_err(Failure::from).and(outcome) {
        Ok(()) => (0, None),
        Err(Failure::Negative) => (1, None),
        Err(Failure::Output(error)) if error.kind() == std::io::ErrorKind::BrokenPipe => (0, None),
        Err(Failure::Output(error)) => (2, Some(format!("cannot write the output: {error}"))),
        Err(Failure::Request(error)) => match error.kind() {
            ErrorKind::Input => (2, Some(error.to_string())),
            ErrorKind::Limit => (3, Some(error.to_string())),
            ErrorKind::Interrupted => (130, None),
        },
    };
    message.iter().for_each(|message| tell("error", message));
    ExitCode::from(status)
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

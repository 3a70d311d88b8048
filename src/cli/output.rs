//! Prints reports on standard output, and errors and warnings on standard error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use serde_json::Value;

use super::args::Format;
use super::progress;

/// Prints an answer as its text or as its JSON.
pub(super) fn print(
    text: impl Display,
    json: impl FnOnce() -> Value,
    format: Format,
    out: &mut impl Write,
) -> io::Result<()> {
    progress::clear();
    if format == Format::Json {
        writeln!(out, "{}", json())
    } else {
        writeln!(out, "{text}")
    }
}

/// Writes a labelled line to standard error. If that is closed, there is nobody left to tell.
pub(super) fn tell(label: &str, message: &str) {
    progress::clear();
    let label = if wants_colour(&io::stderr()) {
        format!("\x1b[1;31m{label}\x1b[0m")
    } else {
        label.into()
    };
    let _ = writeln!(io::stderr(), "{label}: {message}");
}

pub(super) fn warn(warnings: &[String]) {
    progress::clear();
    warnings.iter().for_each(|warning| tell("warning", warning));
}

pub(super) fn wants_colour(stream: &impl IsTerminal) -> bool {
    stream.is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

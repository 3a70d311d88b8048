//! Prints reports on standard output, and errors and warnings on standard error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde_json::Value;

use super::args::Format;
use super::language::{localised, localised_error};
use super::progress;

static IS_REDIRECTED: AtomicBool = AtomicBool::new(false);

/// Prints an answer as its text, which is not translated, or as its JSON.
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
    let label = localised(label);
    let message = localised_error(message);
    let label = if io::stderr().is_terminal() && wants_colour() {
        format!("\x1b[1;31m{label}\x1b[0m")
    } else {
        label
    };
    let _ = writeln!(io::stderr(), "{label}: {message}");
}

pub(super) fn warn(warnings: &[String]) {
    progress::clear();
    warnings.iter().for_each(|warning| tell("warning", warning));
}

/// Says that the answer goes to a file, whatever standard output is.
pub(super) fn redirect() {
    IS_REDIRECTED.store(true, Relaxed);
}

/// Whether the answer goes to a terminal.
pub(super) fn is_terminal() -> bool {
    !IS_REDIRECTED.load(Relaxed) && io::stdout().is_terminal()
}

/// Whether a terminal should get colour.
pub(super) fn wants_colour() -> bool {
    !anstyle_query::no_color() && progress::takes_escapes()
}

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
mod language;
mod layout;
mod manual;
mod metered;
mod output;
mod package;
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
mod whole_file;

use std::ffi::OsString;
use std::io::{BufWriter, Seek, Write};
use std::path::Path;

use clap::Parser;

use crate::Error;
pub use allocator::Allocator;
use args::{Command, Verb};
use status::{Ending, Failure, concluded};

/// The size of a pipe's buffer on Linux, so that a long table takes few writes.
const OUTPUT_BUFFER: usize = 1 << 16;

/// Runs the command on these arguments, the first of which is its own name, and gives its exit status.
pub fn main(args: Vec<OsString>) -> u8 {
    let command = match rule_files::with_flags(args) {
        Ok(args) => Command::parse_from(args),
        Err(error) => return Failure::Request(error).report(),
    };
    allocator::catch_failed_mappings();
    signals::listen();
    let ending = match (command.shared.output.clone(), &command.verb) {
        (None, _) | (_, Some(Verb::Package(_))) => run(command, &mut std::io::stdout()),
        (_, Some(Verb::Play(_))) => {
            Err(Error::input("`play` is a dialogue, so `--output` does not go with it").into())
        }
        (Some(path), _) => run_to_file(command, &path),
    };
    let status = ending.map_or_else(Failure::report, |()| status::ANSWERED);
    signals::exit_if_received();
    status
}

fn run(command: Command, out: &mut (dyn Write + Send)) -> Ending {
    let mut out = BufWriter::with_capacity(OUTPUT_BUFFER, out);
    let ending = verbs::run(command, &mut out);
    progress::clear();
    concluded(out.flush(), ending)
}

/// The file gets the output only if the verb comes to an answer, which may be a "no" that it explains.
fn run_to_file(command: Command, path: &Path) -> Ending {
    let unwritable = |error| Error::input(format!("cannot write {}: {error}", path.display()));
    if command.files().any(|file| {
        file.canonicalize()
            .is_ok_and(|file| path.canonicalize().is_ok_and(|path| path == file))
    }) {
        return Err(Error::input(format!(
            "`--output` would replace {}, which this command reads",
            path.display()
        ))
        .into());
    }
    let mut draft = whole_file::draft_for(path).map_err(unwritable)?;
    output::redirect();
    let ending = run(command, &mut draft);
    let is_answered = match ending {
        Ok(()) => true,
        Err(Failure::Negative | Failure::Undecided) => draft.stream_position()? > 0,
        Err(_) => false,
    };
    if is_answered {
        draft.rewind()?;
        whole_file::write(path, draft).map_err(unwritable)?;
    }
    ending
}

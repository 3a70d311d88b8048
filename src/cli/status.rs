//! How a verb ends, and the exit status for each ending.

use std::io;

use super::output::tell;
use crate::{Error, ErrorKind};

pub(super) const ANSWERED: u8 = 0;
const NEGATIVE: u8 = 1;
const BAD_INPUT: u8 = 2;
pub(super) const LIMIT: u8 = 3;
/// What a shell shows for Ctrl-C.
const INTERRUPTED: u8 = 130;

pub(super) type Ending = Result<(), Failure>;

/// How a verb ends, other than with an answer.
pub(super) enum Failure {
    /// No law was found, or a counterexample or a difference was. The verb has said so.
    Negative,
    /// A law was neither proved nor refuted. The verb has said so.
    Undecided,
    Request(Error),
    Output(io::Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Request(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        // A metered output wraps the error of a limit in an `io::Error`.
        error.downcast().map_or_else(Self::Output, Self::Request)
    }
}

impl Failure {
    /// Prints the message, if there is one, and gives the exit status.
    pub(super) fn report(self) -> u8 {
        match self {
            Self::Negative => NEGATIVE,
            Self::Undecided => LIMIT,
            Self::Output(error) if is_closed_pipe(&error) => ANSWERED,
            Self::Output(error) => {
                tell("error", &format!("cannot write the output: {error}"));
                BAD_INPUT
            }
            Self::Request(error) if error.kind() == ErrorKind::Interrupted => INTERRUPTED,
            Self::Request(error) => {
                tell("error", &error.to_string());
                if error.kind() == ErrorKind::Limit {
                    LIMIT
                } else {
                    BAD_INPUT
                }
            }
        }
    }
}

fn is_closed_pipe(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::BrokenPipe
}

/// The ending of a verb that answers yes or no.
pub(super) fn verdict(holds: bool) -> Ending {
    if holds {
        Ok(())
    } else {
        Err(Failure::Negative)
    }
}

/// The ending of a verb that has reached `verdict` and tried to print it. A failure to print comes first, unless the
/// reader only closed the pipe, as `head` does.
pub(super) fn concluded(printed: Result<(), impl Into<Failure>>, verdict: Ending) -> Ending {
    match printed.map_err(Into::into) {
        Err(Failure::Output(error)) if is_closed_pipe(&error) => verdict,
        printed => printed.and(verdict),
    }
}

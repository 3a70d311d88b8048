//! Checks a stretch of a long table's checkpoint against the rules. Any machine that has the file can do so.

use std::fmt;
use std::path::PathBuf;

use serde::Serialize;

use super::as_json;
use super::checkpointing::unusable;
use super::{Context, Time};
use crate::Nimber;
use crate::base::host::MappedFile;
use crate::base::{Error, Result};
use crate::engine::{Header, Tape, checkpoint};
use crate::games::octal::{Code, LongTable};

/// A request to verify the values that [`Context::summary`] or [`Context::survey`] saved for a code.
///
/// Each heap of the stretch is computed again from the saved values before the stretch. So if stretches that cover the
/// file all hold, in any order and on any machines, every value in it is right. The file is neither locked nor changed.
///
/// ```
/// use sprague::{Context, Tabulate, Verify};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("officers");
/// let mut table = Tabulate::new("octal(\"0.6\", n) for n in 0..=5000");
/// table.checkpoint = Some(path.clone());
/// Context::new().summary(&table)?;
///
/// let mut stretch = Verify::new(path);
/// stretch.from = 4000;
/// assert!(Context::new().verify(&stretch)?.mismatch.is_none());
/// # Ok::<(), sprague::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Verify {
    /// The file.
    pub checkpoint: PathBuf,
    /// The first heap of the stretch.
    pub from: u64,
    /// Its last heap, or `None` for the last in the file.
    pub to: Option<u64>,
}

impl Verify {
    /// A request for the whole file.
    pub fn new(checkpoint: impl Into<PathBuf>) -> Self {
        Self {
            checkpoint: checkpoint.into(),
            ..Self::default()
        }
    }
}

/// The outcome for one stretch. It displays as the command prints it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Verified {
    /// The file's code.
    pub code: String,
    /// The first heap of the stretch.
    #[serde(with = "as_json::Number")]
    pub from: u64,
    /// Its last heap.
    #[serde(with = "as_json::Number")]
    pub to: u64,
    /// How many heaps the file holds.
    #[serde(with = "as_json::Number")]
    pub heaps: u64,
    /// The first heap of the stretch whose saved value is wrong, if any.
    pub mismatch: Option<Mismatch>,
}

/// A saved value that does not follow from those before it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Mismatch {
    /// The heap.
    #[serde(with = "as_json::Number")]
    pub heap: u64,
    /// The value that the rules give.
    #[serde(with = "as_json::Number")]
    pub expected: Nimber,
    /// The value in the file.
    #[serde(with = "as_json::Number")]
    pub got: Nimber,
}

impl fmt::Display for Verified {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { code, from, to, .. } = self;
        match &self.mismatch {
            Some(Mismatch {
                heap,
                expected,
                got,
            }) => {
                write!(
                    f,
                    "Mismatch at heap {heap} of {code}: the heaps before it give {expected}, but the file has {got}."
                )
            }
            None if *from == 0 => write!(f, "Heaps 0 to {to} of {code} are right."),
            None => write!(
                f,
                "Heaps {from} to {to} of {code} follow from those before them."
            ),
        }
    }
}

impl Context {
    /// Verifies a stretch of a checkpoint. There is no default time limit.
    pub fn verify(&self, request: &Verify) -> Result<Verified> {
        let budget = &self.budget(Time::Unlimited);
        let path = &request.checkpoint;
        let refusal =
            |cause: &str| Error::input(format!("cannot verify {}: {cause}", path.display()));
        if self.misere {
            return Err(refusal("only values under normal play can be verified"));
        }
        let open = || MappedFile::private(path).map_err(|error| unusable(path, error));
        let file = open()?;
        if !Header::starts(file.bytes()) || cfg!(target_endian = "big") {
            let is_checkpoint = file.bytes().starts_with(checkpoint::MAGIC);
            return Err(refusal(if is_checkpoint {
                "the checkpoint is not of format 3"
            } else {
                "this is not a checkpoint"
            })
            .help("`table --summary` and `survey` write that format, for a finite code that splits a heap in two"));
        }
        let (header, offset) =
            Header::decode(file.bytes()).map_err(|error| refusal(error.message()))?;
        let code = Code::parse(&header.code).ok().filter(LongTable::suits);
        let code = code.ok_or_else(|| refusal("the checkpoint is damaged"))?;
        let heaps = header.count as u64;
        let last = heaps
            .checked_sub(1)
            .ok_or_else(|| refusal("it holds no values yet"))?;
        let from = request.from;
        let to = request.to.unwrap_or(last);
        if from.max(to) > last {
            return Err(refusal(&format!("its last heap is {last}")));
        }
        if from > to {
            return Err(refusal(&format!(
                "the stretch from {from} to {to} is empty"
            )));
        }
        let copy = open()?;
        if copy.bytes().len() < offset + size_of::<u16>() * header.count {
            return Err(refusal("it was replaced while it was being opened"));
        }
        let saved = Tape::mapped(file, offset, header.count);
        let mut table = LongTable::new(code, Tape::mapped(copy, offset, from as usize), budget)?;
        let mut mismatch = None;
        while mismatch.is_none() && table.stored().len() as u64 <= to {
            let start = table.stored().len();
            budget.report("verifying", start as u64 - from, Some(to + 1 - from));
            if !table.grow(to as usize + 1, budget)? {
                return Err(refusal(&format!(
                    "a value before heap {start} is too large"
                )));
            }
            let computed = table.stored();
            mismatch = (start..computed.len())
                .find(|&heap| computed[heap] != saved[heap])
                .map(|heap| Mismatch {
                    heap: heap as u64,
                    expected: u64::from(computed[heap]).into(),
                    got: u64::from(saved[heap]).into(),
                });
        }
        Ok(Verified {
            code: header.code,
            from,
            to,
            heaps,
            mismatch,
        })
    }
}

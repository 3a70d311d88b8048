//! A growing array of 16-bit values, which lies in memory or in a memory-mapped file. The file lets a table outgrow the
//! memory, and can be its checkpoint too.

use std::io;
use std::ops::Deref;
use std::path::Path;

use crate::base::host::MappedFile;
use crate::base::{Budget, Error, Result};

const WIDTH: usize = size_of::<u16>();
/// A tape always stays in memory while it takes less than the memory limit divided by this.
const MEMORY_SHARE: u64 = 4;
/// A file grows by at most this many values beyond what is asked for.
const MOST_GROWTH: usize = 1 << 25;

pub(crate) enum Tape {
    /// With `may_spill`, the values move to a temporary file when they outgrow the memory.
    Memory {
        cells: Vec<u16>,
        may_spill: bool,
    },
    Mapped(Mapped),
}

pub(crate) struct Mapped {
    file: MappedFile,
    /// The even number of bytes before the values.
    offset: usize,
    length: usize,
}

impl Mapped {
    /// All the cells that the file has room for, in use or not.
    fn capacity(&mut self) -> &mut [u16] {
        let bytes = &mut self.file.bytes_mut()[self.offset..];
        let whole = bytes.len() / WIDTH * WIDTH;
        bytemuck::cast_slice_mut(&mut bytes[..whole])
    }
}

impl Deref for Tape {
    type Target = [u16];

    #[inline]
    fn deref(&self) -> &[u16] {
        match self {
            Self::Memory { cells, .. } => cells,
            Self::Mapped(Mapped {
                file,
                offset,
                length,
            }) => bytemuck::cast_slice(&file.bytes()[*offset..][..length * WIDTH]),
        }
    }
}

impl Tape {
    pub(crate) fn in_memory() -> Self {
        Self::Memory {
            cells: Vec::new(),
            may_spill: false,
        }
    }

    pub(crate) fn spilling() -> Self {
        Self::Memory {
            cells: Vec::new(),
            may_spill: true,
        }
    }

    /// The `length` values that `file` has after `offset` bytes.
    pub(crate) fn mapped(file: MappedFile, offset: usize, length: usize) -> Self {
        Self::Mapped(Mapped {
            file,
            offset,
            length,
        })
    }

    /// Makes room for `length` values in all.
    pub(crate) fn reserve(&mut self, length: usize, budget: &Budget) -> Result<()> {
        let fits = |length: usize| {
            let bytes = (2 * length * WIDTH) as u64;
            bytes < budget.memory() / MEMORY_SHARE || 2 * bytes < budget.memory_left()
        };
        match self {
            Self::Memory {
                cells,
                may_spill: true,
            } if length > cells.capacity() && !fits(length) => {
                let file = MappedFile::temporary().map_err(|error| no_room(None, &error))?;
                let mut mapped = Self::mapped(file, 0, 0);
                mapped.reserve(length, budget)?;
                mapped.append(cells);
                *self = mapped;
                Ok(())
            }
            Self::Memory { cells, .. } => budget.grow(cells, length.saturating_sub(cells.len())),
            Self::Mapped(mapped) => {
                if length <= mapped.capacity().len() {
                    return Ok(());
                }
                let more = (length / 8)
                    .min(MOST_GROWTH)
                    .min((budget.memory() / 16) as usize);
                let resized = mapped.file.resize(mapped.offset + (length + more) * WIDTH);
                resized.map_err(|error| no_room(mapped.file.path(), &error))
            }
        }
    }

    /// Appends values that have been reserved.
    #[inline]
    pub(crate) fn append(&mut self, values: &[u16]) {
        match self {
            Self::Memory { cells, .. } => cells.extend_from_slice(values),
            Self::Mapped(mapped) => {
                let start = mapped.length;
                let place = &mut mapped.capacity()[start..][..values.len()];
                // A private map copies each page that is written to, and usually holds these values already.
                if place != values {
                    place.copy_from_slice(values);
                }
                mapped.length += values.len();
            }
        }
    }

    pub(crate) fn truncate(&mut self, length: usize) {
        match self {
            Self::Memory { cells, .. } => cells.truncate(length),
            Self::Mapped(mapped) => mapped.length = mapped.length.min(length),
        }
    }

    /// If it is in a file, puts the values in `range` on the disk and then rewrites the file's start with `header`.
    pub(crate) fn commit(
        &mut self,
        range: std::ops::Range<usize>,
        header: &[u8],
    ) -> io::Result<()> {
        let Self::Mapped(Mapped { file, offset, .. }) = self else {
            return Ok(());
        };
        file.commit(
            *offset + range.start * WIDTH..*offset + range.end * WIDTH,
            header,
        )
    }

    /// Keeps `length` values. If they are in a file, it cuts the file off after them.
    pub(crate) fn trim(&mut self, length: usize) -> io::Result<()> {
        self.truncate(length);
        match self {
            Self::Mapped(Mapped { file, offset, .. })
                if file.bytes().len() > *offset + length * WIDTH =>
            {
                file.resize(*offset + length * WIDTH)
            }
            _ => Ok(()),
        }
    }
}

/// The error for a file that cannot grow: a checkpoint, or with no path a temporary file.
fn no_room(checkpoint: Option<&Path>, error: &io::Error) -> Error {
    match checkpoint {
        Some(path) => Error::limit(format!("the disk has no room for the checkpoint {}: {error}", path.display()))
            .help("free some space there, or move the file to a larger disk; it holds all that was saved"),
        None => {
            Error::out_of_memory(format!("the values fit neither the memory limit nor the disk of TMPDIR: {error}"))
                .help("allow more with `--memory SIZE`, or put `--checkpoint FILE` or TMPDIR on a larger disk")
        }
    }
}

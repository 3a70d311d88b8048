//! A file that is read and written as memory, so that the system keeps in memory only as much as fits.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use memmap2::{MmapMut, MmapOptions};

const ZEROS_AT_ONCE: usize = 1 << 18;

pub(crate) struct MappedFile {
    file: File,
    map: MmapMut,
    /// A temporary file has none.
    path: Option<PathBuf>,
}

impl MappedFile {
    /// An empty file in the folder for temporary files. It has no name, so it goes however the process ends.
    pub(crate) fn temporary() -> io::Result<Self> {
        Self::shared(tempfile::tempfile()?, None)
    }

    /// Maps a file that this process alone writes.
    pub(super) fn shared(file: File, path: Option<PathBuf>) -> io::Result<Self> {
        Ok(Self {
            map: map(&file)?,
            file,
            path,
        })
    }

    /// Maps a file so that what is written to the map never reaches it.
    pub(crate) fn private(path: &Path) -> io::Result<Self> {
        if !path.metadata()?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let file = File::open(path)?;
        // SAFETY: a run that holds the file changes nothing that its header counts, and only such bytes are used. The
        // header itself is copied and checked.
        let map = unsafe { MmapOptions::new().no_reserve_swap().map_copy(&file) }?;
        Ok(Self {
            file,
            map,
            path: Some(path.into()),
        })
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.map
    }

    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.map
    }

    /// Truncates the file, or extends it with zeros. The zeros are really written, so a full disk gives an error here
    /// and not a crash when a page is first touched.
    ///
    /// The file is then mapped afresh, which releases the pages that were resident.
    pub(crate) fn resize(&mut self, length: usize) -> io::Result<()> {
        let more = length.saturating_sub(self.map.len());
        self.file.seek(SeekFrom::Start(self.map.len() as u64))?;
        let zeros = vec![0; more.min(ZEROS_AT_ONCE)];
        for start in (0..more).step_by(ZEROS_AT_ONCE) {
            if let Err(error) = self.file.write_all(&zeros[..zeros.len().min(more - start)]) {
                // The zeros that did fit would keep the disk full.
                self.file.set_len(self.map.len() as u64)?;
                return Err(error);
            }
        }
        if cfg!(windows) && length < self.map.len() {
            // Windows does not shorten a file while it is mapped.
            self.map = MmapMut::map_anon(0)?;
        }
        let shortened = self.file.set_len(length as u64);
        self.map = map(&self.file)?;
        shortened
    }

    /// Puts `range` on the disk, and only then writes `header` over the start of the file.
    pub(crate) fn commit(&mut self, range: Range<usize>, header: &[u8]) -> io::Result<()> {
        self.map.flush_range(range.start, range.len())?;
        self.file.sync_data()?;
        self.file.rewind()?;
        self.file.write_all(header)?;
        self.file.sync_data()
    }
}

fn map(file: &File) -> io::Result<MmapMut> {
    // SAFETY: the file has no name, or this process holds its lock.
    unsafe { MmapMut::map_mut(file) }
}

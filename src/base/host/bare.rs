//! A host with one thread, no files and no clock. Only a clock that the request brings can end it by time.

use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

/// Half of what a 32-bit address space holds.
const ASSUMED_MEMORY: u64 = 2 << 30;

fn no_files() -> io::Error {
    io::Error::new(io::ErrorKind::Unsupported, "there are no files here")
}

pub(crate) fn now() -> Duration {
    Duration::ZERO
}

pub(crate) fn cores() -> usize {
    1
}

/// WebAssembly's memory grows in pages of 64 KiB, and never shrinks.
#[cfg(target_arch = "wasm32")]
pub(crate) fn resident() -> u64 {
    (std::arch::wasm32::memory_size(0) as u64) << 16
}

#[cfg(not(target_arch = "wasm32"))]
pub(crate) fn resident() -> u64 {
    0
}

pub(crate) fn installed() -> u64 {
    ASSUMED_MEMORY
}

pub(crate) fn address_space() -> Option<u64> {
    None
}

pub(crate) fn prefer_large_pages<T>(_: &mut Vec<T>) {}

pub(crate) fn is_regular_file(_: &Path) -> io::Result<bool> {
    Err(no_files())
}

pub(crate) fn create_folder(_: &Path) -> io::Result<()> {
    Err(no_files())
}

pub(crate) fn open(_: &Path) -> io::Result<io::Empty> {
    Err(no_files())
}

pub(crate) fn standard_input() -> io::Empty {
    io::empty()
}

pub(crate) enum MappedFile {}

impl MappedFile {
    pub(crate) fn temporary() -> io::Result<Self> {
        Err(no_files())
    }

    pub(crate) fn private(_: &Path) -> io::Result<Self> {
        Err(no_files())
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        match *self {}
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        match *self {}
    }

    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        match *self {}
    }

    pub(crate) fn resize(&mut self, _: usize) -> io::Result<()> {
        match *self {}
    }

    pub(crate) fn commit(&mut self, _: std::ops::Range<usize>, _: &[u8]) -> io::Result<()> {
        match *self {}
    }
}

pub(crate) enum HeldFile {}

impl HeldFile {
    pub(crate) fn open(_: &Path, _: &[u8]) -> io::Result<Self> {
        Err(no_files())
    }

    pub(crate) fn size(&self) -> io::Result<u64> {
        match *self {}
    }

    pub(crate) fn read(&mut self) -> io::Result<Vec<u8>> {
        match *self {}
    }

    pub(crate) fn map(&self) -> io::Result<MappedFile> {
        match *self {}
    }

    pub(crate) fn replace(
        &mut self,
        _: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        match *self {}
    }
}

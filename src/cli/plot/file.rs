//! Writes a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Symbolic links are followed this far, as the system follows them.
const MOST_LINKS: usize = 40;

/// Writes a temporary file beside the target and renames it, so that a full disk or a kill leaves the old contents in place.
pub(super) fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if let Some(metadata) = &existing {
        // Renaming would replace even a read-only file, so the file is opened for writing first.
        let mut file = File::options().write(true).open(path)?;
        // A pipe or a device has no old contents, and must stay what it is.
        if !metadata.is_file() {
            return file.write_all(bytes);
        }
    }
    let target = followed(path)?;
    let folder = target.parent().unwrap_or(Path::new("."));
    let mut temporary = tempfile::Builder::new()
        .prefix(".sprague")
        .make_in(folder, |temporary| File::create_new(temporary))?;
    temporary.as_file_mut().write_all(bytes)?;
    if let Some(metadata) = existing {
        // Some file systems have no permissions to carry over.
        let _ = temporary.as_file().set_permissions(metadata.permissions());
    }
    temporary.as_file().sync_all()?;
    temporary.persist(&target)?;
    Ok(())
}

/// Where symbolic links lead, whether or not a file is there yet.
fn followed(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else {
            return Ok(path);
        };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("its symbolic links go round in a circle"))
}

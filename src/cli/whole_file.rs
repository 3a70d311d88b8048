//! Writes a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// Symbolic links are followed this far, as the system follows them.
const MOST_LINKS: usize = 40;

/// Writes a temporary file beside the target and renames it, so that a full disk or a kill leaves the old contents in place.
pub(super) fn write(path: &Path, mut contents: impl Read) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if let Some(metadata) = &existing {
        // Renaming would replace even a read-only file, so the file is opened for writing first.
        let mut file = File::options().write(true).open(path)?;
        // A pipe or a device has no old contents, and must stay what it is.
        if !metadata.is_file() {
            return io::copy(&mut contents, &mut file).map(drop);
        }
    }
    let target = followed(path)?;
    let folder = target.parent().unwrap_or(Path::new("."));
    let mut temporary = tempfile::Builder::new()
        .prefix(".sprague")
        .make_in(folder, |temporary| File::create_new(temporary))?;
    io::copy(&mut contents, temporary.as_file_mut())?;
    if let Some(metadata) = existing {
        // Some file systems have no permissions to carry over.
        let _ = temporary.as_file().set_permissions(metadata.permissions());
    }
    temporary.as_file().sync_all()?;
    temporary.persist(&target)?;
    Ok(())
}

/// A file with no name, in which the contents for `path` can wait. It goes however the process ends.
pub(super) fn draft_for(path: &Path) -> io::Result<File> {
    match fs::metadata(path) {
        Ok(found) if found.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        Ok(found) if !found.is_file() => tempfile::tempfile(),
        _ => tempfile::tempfile_in(followed(path)?.parent().unwrap_or(Path::new("."))),
    }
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

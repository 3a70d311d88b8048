//! A file under an exclusive lock, which can be replaced atomically or mapped into memory.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use super::MappedFile;

pub(crate) struct HeldFile {
    /// With every symbolic link followed, so that replacing the file leaves the links to it in place.
    path: PathBuf,
    /// The lock lasts as long as this stays open.
    file: File,
}

impl HeldFile {
    /// Opens the file, or creates an empty one, and locks it. It also removes the temporary files that a killed process
    /// left beside it, which it knows by their names and by their starting with `magic`.
    pub(crate) fn open(path: &Path, magic: &[u8]) -> io::Result<Self> {
        loop {
            let file = match fs::metadata(path) {
                Ok(found) if !found.is_file() => {
                    return Err(io::Error::other("it is not a regular file"));
                }
                // A file that may not be written can still be read and replaced.
                Ok(_) => writable().open(path).or_else(|_| File::open(path))?,
                Err(_) => writable().create(true).open(path)?,
            };
            lock(&file)?;
            // The last holder may have replaced the file between the opening and the locking.
            if is_at(&file, path)? {
                let held = Self {
                    path: fs::canonicalize(path)?,
                    file,
                };
                held.remove_temporaries(magic);
                return Ok(held);
            }
        }
    }

    pub(crate) fn size(&self) -> io::Result<u64> {
        Ok(self.file.metadata()?.len())
    }

    pub(crate) fn read(&mut self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.file.rewind()?;
        self.file.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Maps the file, to be changed in place while this holds it. Windows lets only the handle with the lock write.
    pub(crate) fn map(&self) -> io::Result<MappedFile> {
        MappedFile::shared(self.file.try_clone()?, Some(self.path.clone()))
    }

    /// Writes a temporary file and renames it over this one. So whenever the process or the machine stops, the file
    /// holds either all the old contents or all the new. It must not be mapped.
    pub(crate) fn replace(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut temporary = self.path.clone().into_os_string();
        temporary.push(format!(".{}.tmp", std::process::id()));
        let written = writable()
            .create(true)
            .truncate(true)
            .open(&temporary)
            .and_then(|file| {
                lock(&file)?;
                let mut output = BufWriter::new(&file);
                write(&mut output)?;
                output.flush()?;
                drop(output);
                // Some file systems have no permissions to carry over.
                let _ = file.set_permissions(self.file.metadata()?.permissions());
                file.sync_all()?;
                if cfg!(windows) {
                    // Not every file system there lets a file be renamed over an open one. If another run opens it now, the
                    // renaming fails, so the two never both hold it.
                    self.file = file.try_clone()?;
                }
                fs::rename(&temporary, &self.path).map(|()| file)
            });
        self.file = written.inspect_err(|_| drop(fs::remove_file(&temporary)))?;
        // The new name is safe only once its folder is on the disk too. Not every system lets a folder be synced.
        let _ = self
            .path
            .parent()
            .map(|folder| File::open(folder).and_then(|folder| folder.sync_all()));
        Ok(())
    }

    fn remove_temporaries(&self, magic: &[u8]) {
        let Some((folder, name)) = self.path.parent().zip(self.path.file_name()) else {
            return;
        };
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let other = entry.file_name();
            let suffix = other
                .as_encoded_bytes()
                .strip_prefix(name.as_encoded_bytes());
            let process =
                suffix.and_then(|suffix| suffix.strip_prefix(b".")?.strip_suffix(b".tmp"));
            let has_process_id =
                process.is_some_and(|id| !id.is_empty() && id.iter().all(u8::is_ascii_digit));
            if has_process_id
                && entry.file_type().is_ok_and(|kind| kind.is_file())
                && starts_like(&entry.path(), magic)
            {
                // A temporary file that cannot be removed only wastes space.
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}

fn writable() -> fs::OpenOptions {
    let mut options = File::options();
    options.read(true).write(true);
    options
}

/// Whether the file starts with `magic`, or ends within it.
fn starts_like(path: &Path, magic: &[u8]) -> bool {
    let mut head = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(magic.len() as u64).read_to_end(&mut head));
    read.is_ok() && magic.starts_with(&head)
}

/// Fails only if another holds the lock. A file system with no locks is used without them.
fn lock(file: &File) -> io::Result<()> {
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(io::Error::other("another run is using it")),
        Ok(()) | Err(TryLockError::Error(_)) => Ok(()),
    }
}

/// Whether the open `file` is still the one that `path` names.
#[cfg(unix)]
fn is_at(file: &File, path: &Path) -> io::Result<bool> {
    use std::os::unix::fs::MetadataExt;
    let identity = |metadata: fs::Metadata| (metadata.dev(), metadata.ino());
    Ok(identity(file.metadata()?) == identity(fs::metadata(path)?))
}

#[cfg(not(unix))]
fn is_at(file: &File, path: &Path) -> io::Result<bool> {
    Ok(file.metadata()?.modified().ok() == fs::metadata(path)?.modified().ok())
}

//! Turns files and streams into text, within a budget.

use std::io::{self, Read};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use crate::base::{Budget, Error, Result, host};

/// The size of the largest text that is read whole.
pub(crate) const MAX_BYTES: usize = 256 << 20;
/// The bytes read between checks of the limits.
const CHUNK: u64 = 1 << 18;
/// How often the limits are checked while a pipe is silent.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Drops a byte-order mark, and turns UTF-16 that has one into UTF-8. Other bytes pass through with no copy.
pub(crate) fn decoded(reader: impl Read) -> impl Read {
    // A web page has decoded its text already, and the decoder's tables would be a tenth of its size.
    cfg_select! {
        target_family = "wasm" => reader,
        _ => encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader),
    }
}

/// Reads the file at `path`, or standard input for `-`. Line ends become `\n`, and bytes that are not UTF-8 become
/// replacement characters.
pub(crate) fn read_path(path: &Path, budget: &Budget) -> Result<String> {
    let is_input = path.as_os_str() == "-";
    let name = if is_input {
        "standard input".into()
    } else {
        path.display().to_string()
    };
    let failed = |error| unreadable(&name, &error);
    let mut bytes = Vec::new();
    let mut append = |chunk: io::Result<Vec<u8>>| {
        let chunk = chunk.map_err(failed)?;
        if bytes.len() + chunk.len() > MAX_BYTES {
            return Err(Error::limit(format!(
                "{name} is larger than {} MiB",
                MAX_BYTES >> 20
            )));
        }
        budget.spend(chunk.len() as u64 / 8)?;
        budget.grow(&mut bytes, chunk.len())?;
        bytes.extend(chunk);
        Ok(())
    };
    if !is_input && host::is_regular_file(path).map_err(failed)? {
        chunks(host::open(path).map_err(failed)?).try_for_each(append)?;
    } else {
        let stream = stream(path).map_err(failed)?;
        loop {
            match stream.recv_timeout(POLL_INTERVAL) {
                Ok(chunk) => append(chunk)?,
                Err(RecvTimeoutError::Timeout) => budget.check()?,
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
    }
    unify_line_ends(&mut bytes);
    budget.reserve(
        (bytes.len() + bytes.utf8_chunks().count() * char::REPLACEMENT_CHARACTER.len_utf8()) as u64,
        1,
    )?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

pub(crate) fn unreadable(name: &str, error: &io::Error) -> Error {
    Error::input(format!("cannot read {name}: {error}"))
}

fn chunks(reader: impl Read) -> impl Iterator<Item = io::Result<Vec<u8>>> {
    let mut reader = decoded(reader);
    let mut ended = false;
    std::iter::from_fn(move || {
        if ended {
            return None;
        }
        let mut chunk = Vec::new();
        let count = reader.by_ref().take(CHUNK).read_to_end(&mut chunk);
        ended = !count.as_ref().is_ok_and(|&count| count as u64 == CHUNK);
        Some(count.map(|_| chunk))
    })
}

/// Reads a pipe or a terminal on a thread of its own, since either can stay silent past any limit.
fn stream(path: &Path) -> io::Result<mpsc::Receiver<io::Result<Vec<u8>>>> {
    let (sender, receiver) = mpsc::sync_channel(1);
    let path = path.to_owned();
    std::thread::Builder::new().spawn(move || {
        let send = |chunk| sender.send(chunk);
        if path.as_os_str() == "-" {
            return chunks(host::standard_input()).try_for_each(send);
        }
        match host::open(&path) {
            Ok(file) => chunks(file).try_for_each(send),
            Err(error) => send(Err(error)),
        }
    })?;
    Ok(receiver)
}

fn unify_line_ends(bytes: &mut Vec<u8>) {
    if memchr::memchr(b'\r', bytes).is_none() {
        return;
    }
    let mut after_return = false;
    bytes.retain_mut(|byte| {
        let is_second_half = after_return && *byte == b'\n';
        after_return = *byte == b'\r';
        if after_return {
            *byte = b'\n';
        }
        !is_second_half
    });
}

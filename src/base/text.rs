//! Text as people save it: any encoding mark, and any kind of space.

use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{Error, Result};

/// The size of the largest text that is read whole.
pub(crate) const MAX_BYTES: usize = 256 << 20;

/// Passes UTF-8 through without its mark, and turns marked UTF-16 into UTF-8.
pub(crate) fn decoded(reader: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader)
}

/// Reads a whole text, with every line ending in `\n`.
pub(crate) fn read(name: &str, reader: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    let mut limited = decoded(reader).take(MAX_BYTES as u64 + 1);
    limited.read_to_end(&mut bytes).map_err(|error| unreadable(name, &error))?;
    if bytes.len() > MAX_BYTES {
        return Err(Error::limit(format!("{name} is larger than {} MiB", MAX_BYTES >> 20)));
    }
    let not_text = |before: &[u8]| {
        let line = 1 + memchr::memchr_iter(b'\n', before).count();
        Error::input(format!("{name}, line {line}: this is not UTF-8 text")).help("save the file as UTF-8")
    };
    if let Some(at) = memchr::memchr(0, &bytes) {
        return Err(not_text(&bytes[..at]));
    }
    let text =
        String::from_utf8(bytes).map_err(|error| not_text(&error.as_bytes()[..error.utf8_error().valid_up_to()]))?;
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text })
}

/// Reads the file at `path`, or standard input for `-`.
pub(crate) fn read_path(path: &std::path::Path) -> Result<String> {
    if path.as_os_str() == "-" {
        return read("standard input", std::io::stdin().lock());
    }
    let name = path.display().to_string();
    read(&name, std::fs::File::open(path).map_err(|error| unreadable(&name, &error))?)
}

pub(crate) fn unreadable(name: &str, error: &std::io::Error) -> Error {
    Error::input(format!("cannot read {name}: {error}"))
}

/// Whether `character` only parts things: white space, or an invisible mark that editors leave.
pub(crate) fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}')
}

/// A character as an error names it, with its code point when it is not plain ASCII.
pub(crate) fn quoted(character: char) -> String {
    match character {
        _ if character.is_ascii_graphic() => format!("`{character}`"),
        _ if character.is_control() || character.is_whitespace() => format!("U+{:04X}", u32::from(character)),
        _ => format!("`{character}` (U+{:04X})", u32::from(character)),
    }
}

/// `text`, with its middle left out if it is too long for a message.
pub(crate) fn shortened(text: &str) -> String {
    if text.len() <= 120 {
        return text.to_owned();
    }
    format!("{} ... {}", &text[..text.floor_char_boundary(80)], &text[text.floor_char_boundary(text.len() - 30)..])
}

/// `1 board`, `2 boards`.
pub(crate) fn counted(count: impl std::fmt::Display, noun: &str) -> String {
    let count = count.to_string();
    match noun.strip_suffix('y') {
        _ if count == "1" => format!("1 {noun}"),
        Some(stem) => format!("{count} {stem}ies"),
        None => format!("{count} {noun}s"),
    }
}

/// The items, parted by `separator`.
pub(crate) fn joined(items: impl IntoIterator<Item = impl std::fmt::Display>, separator: &str) -> String {
    use std::fmt::Write;
    let mut text = String::new();
    for (index, item) in items.into_iter().enumerate() {
        let _ = write!(text, "{}{item}", if index == 0 { "" } else { separator });
    }
    text
}

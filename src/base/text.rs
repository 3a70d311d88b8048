//! Reading text as people save it, and wording the parts of messages.

pub(crate) mod cells;
mod reading;

pub(crate) use reading::{MAX_BYTES, decoded, read_path, unreadable};

use super::Error;

/// Whether `character` is white space. So are the marks that editors leave: the byte-order mark, the zero-width space,
/// and the Ctrl-Z with which DOS ends a file.
pub(crate) fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}' | '\x1a')
}

/// Whether `character` shows that a text is not UTF-8.
///
/// Bytes of a legacy encoding are read as replacement characters, and UTF-16 with no byte-order mark is full of zeros.
/// In a comment these do no harm. Anywhere else they get the error [`not_utf8`].
pub(crate) fn is_misread(character: char) -> bool {
    matches!(character, char::REPLACEMENT_CHARACTER | '\0')
}

pub(crate) fn not_utf8() -> Error {
    Error::input("this is not UTF-8 text").help("save the file as UTF-8")
}

/// A character as an error names it, with its code point when it is not plain ASCII.
pub(crate) fn quoted(character: char) -> String {
    match character {
        _ if character.is_ascii_graphic() => format!("`{character}`"),
        _ if character.is_control() || character.is_whitespace() => {
            format!("U+{:04X}", u32::from(character))
        }
        _ => format!("`{character}` (U+{:04X})", u32::from(character)),
    }
}

/// `text`, with its middle left out if it is too long for a message.
pub(crate) fn shortened(text: &str) -> String {
    // In bytes. What is kept fits one line of a wide terminal.
    const LINE: usize = 120;
    const HEAD: usize = 80;
    const TAIL: usize = 30;
    if text.len() <= LINE {
        return text.to_owned();
    }
    format!(
        "{} ... {}",
        &text[..text.floor_char_boundary(HEAD)],
        &text[text.floor_char_boundary(text.len() - TAIL)..]
    )
}

/// `text` as one line, with no character that could break a file that quotes it.
pub(crate) fn caption(text: &str) -> String {
    let is_visible = |character: char| match character {
        // At the end of a line it would carry a comment of C++ on.
        '\\' => false,
        _ if character.is_ascii() => character.is_ascii_graphic(),
        // What has to be escaped is invisible or unassigned, such as the marks that reverse text.
        _ => character.escape_debug().len() == 1,
    };
    joined(
        text.split(|character| !is_visible(character))
            .filter(|word| !word.is_empty()),
        " ",
    )
}

/// `text` as a report for people shows it: whole, unless it would fill more than a screen.
pub(crate) fn legible(text: &str) -> String {
    const SCREENFUL: usize = 4000;
    if text.len() <= SCREENFUL {
        text.to_owned()
    } else {
        shortened(text)
    }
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

/// The items, with `separator` between them.
pub(crate) fn joined(
    items: impl IntoIterator<Item = impl std::fmt::Display>,
    separator: &str,
) -> String {
    use std::fmt::Write;
    let mut text = String::new();
    for (index, item) in items.into_iter().enumerate() {
        let _ = write!(text, "{}{item}", if index == 0 { "" } else { separator });
    }
    text
}

//! The language in which the command speaks.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::LazyLock;

use crate::locale::Locale;

/// The language that `SPRAGUE_LANG` names, or else the system's.
static LOCALE: LazyLock<Locale> = LazyLock::new(|| {
    let chosen = std::env::var("SPRAGUE_LANG")
        .ok()
        .filter(|tag| !tag.is_empty());
    Locale::named(&chosen.or_else(sys_locale::get_locale).unwrap_or_default())
});

/// A report in the user's language.
pub(super) fn localised(report: impl Display) -> String {
    LOCALE.report(&report.to_string())
}

/// An error in the user's language.
pub(super) fn localised_error(error: impl Display) -> String {
    LOCALE.error(&error.to_string())
}

/// Standard error, for explanations that come a line at a time.
#[derive(Default)]
pub(super) struct Explanations {
    unfinished: Vec<u8>,
}

impl Write for Explanations {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unfinished.extend(bytes);
        if bytes.ends_with(b"\n") {
            self.flush()?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        let lines = std::mem::take(&mut self.unfinished);
        write!(
            io::stderr(),
            "{}",
            localised(String::from_utf8_lossy(&lines))
        )
    }
}

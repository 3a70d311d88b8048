//! The library's sentences in the reader's language.
//!
//! The library writes English, so no result depends on the locale. The command and the page translate what they show.

mod catalogue;
#[cfg(test)]
mod tests;
mod translator;

use translator::translated;

/// What follows one of these lines is a program's input or output, until the next of them.
const QUOTING_LABELS: [&str; 4] = ["Input:", "Expected:", "Got:", "Standard error:"];
/// Lines that start like this are in the rule language.
const CODE_OPENINGS: [&str; 3] = ["law ", "def ", "#  "];
/// A table's columns are parted by at least this.
const COLUMN_GAP: &str = "  ";

/// The language that someone reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Locale {
    English,
    Chinese,
}

impl Locale {
    /// The locale with a tag such as `zh`, `zh-Hans` or `zh_CN.UTF-8`. Any other language gets English.
    pub(crate) fn named(tag: &str) -> Self {
        match tag.split(['-', '_', '.']).next() {
            Some(language) if language.eq_ignore_ascii_case("zh") => Self::Chinese,
            _ => Self::English,
        }
    }

    /// A report, or any part of one. Its code and its quoted text stay as they are.
    pub(crate) fn report(self, text: &str) -> String {
        let mut is_quoting = false;
        self.by_line(text, |line| {
            if QUOTING_LABELS.contains(&line) {
                is_quoting = true;
                translated(line)
            } else if is_quoting
                || CODE_OPENINGS
                    .iter()
                    .any(|opening| line.starts_with(opening))
            {
                line.to_owned()
            } else if line.starts_with(' ') {
                table_row(line)
            } else {
                translated(line)
            }
        })
    }

    /// An error as it displays: its cause, perhaps an excerpt of the user's text, and its notes and advice.
    pub(crate) fn error(self, text: &str) -> String {
        let mut is_cause = true;
        self.by_line(text, |line| match line.split_once("= ") {
            _ if std::mem::take(&mut is_cause) => translated(line),
            Some((indent, remark)) if indent.trim().is_empty() => {
                format!("{indent}= {}", translated(remark))
            }
            _ => line.to_owned(),
        })
    }

    fn by_line(self, text: &str, translate: impl FnMut(&str) -> String) -> String {
        match self {
            Self::English => text.to_owned(),
            Self::Chinese => text
                .split('\n')
                .map(translate)
                .collect::<Vec<_>>()
                .join("\n"),
        }
    }
}

/// Only the last column of an indented table may hold words. Other indented lines are code.
fn table_row(line: &str) -> String {
    match line.rsplit_once(COLUMN_GAP) {
        Some((columns, last)) if !columns.trim().is_empty() => {
            format!("{columns}{COLUMN_GAP}{}", translated(last))
        }
        _ => line.to_owned(),
    }
}

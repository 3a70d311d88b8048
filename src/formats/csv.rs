//! Cells of CSV that hold text, which a spreadsheet must not take for a formula, a number or a date.

use std::borrow::Cow;

use crate::base::text::cells::TEXT_MARK;

/// A spreadsheet keeps this many digits of a number.
const DIGITS_KEPT: usize = 15;
/// It switches to an exponent for a number with more zeros than this after its point.
const ZEROS_SHOWN: usize = 3;
/// The words that can stand among the digits of a number, a time or a date. A month is known by its first letters.
const NUMERIC_WORDS: [&str; 4] = ["e", "t", "am", "pm"];
const MONTHS: [&str; 12] = [
    "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
];

/// The text, after an apostrophe if a spreadsheet would read it as anything else.
pub(crate) fn as_text(text: &str) -> Cow<'_, str> {
    if is_misread(text) {
        format!("{TEXT_MARK}{text}").into()
    } else {
        text.into()
    }
}

/// As [`as_text`], but a code such as `0.77` stays as it is, since a spreadsheet gives it back digit for digit.
pub(crate) fn code(code: &str) -> Cow<'_, str> {
    let is_kept = code.split_once('.').is_some_and(|(whole, fraction)| {
        let is_decimal = whole
            .chars()
            .chain(fraction.chars())
            .all(|character| character.is_ascii_digit());
        let zeros = fraction.len() - fraction.trim_start_matches('0').len();
        is_decimal
            && code.len() <= DIGITS_KEPT + 1
            && zeros <= ZEROS_SHOWN
            && !code.ends_with(['0', '.'])
    });
    if is_kept { code.into() } else { as_text(code) }
}

pub(crate) fn quoted(cell: &str) -> String {
    format!("\"{}\"", cell.replace('"', "\"\""))
}

pub(crate) fn quoted_if_needed(cell: &str) -> Cow<'_, str> {
    if cell.contains(',') {
        quoted(cell).into()
    } else {
        cell.into()
    }
}

/// Whether a spreadsheet would take the text for a formula, a truth value, an error value, a number, a time or a date.
fn is_misread(text: &str) -> bool {
    let lower = text.trim().to_lowercase();
    // A text that starts with the mark gets another, so that removing one always gives the text back.
    let is_formula =
        text.starts_with(['\t', '\r', '\n', TEXT_MARK]) || lower.starts_with(['=', '+', '-', '@']);
    let is_constant = lower == "true"
        || lower == "false"
        || lower.starts_with('#') && lower.contains(char::is_alphabetic);
    let is_numeric_word = |word: &str| {
        word.is_empty()
            || NUMERIC_WORDS.contains(&word)
            || MONTHS.iter().any(|month| word.starts_with(month))
    };
    let is_numeric = lower.contains(char::is_numeric)
        && !lower.contains(['[', '{', '!', '?', '*'])
        && lower
            .split(|character: char| !character.is_alphabetic())
            .all(is_numeric_word);
    is_formula || is_constant || is_numeric
}

//! Lines of data as spreadsheets save them: errors that look like comments, and numbers that look like two.
//!
//! Every result is a part of the line that was given, so that [`offset_in`] finds its place.

use super::{is_misread, is_space, not_utf8, shortened};
use crate::base::Error;

/// The errors of spreadsheets that end in neither `!` nor `?`. Most are "not available" in some language.
const BARE_ERRORS: [&str; 14] = [
    "N/A",
    "NV",
    "N/D",
    "N/B",
    "I/T",
    "Н/Д",
    "Δ/Υ",
    "YOK",
    "HIÁNYZIK",
    "NENÍ_K_DISPOZICI",
    "N/DISP",
    "NA",
    "ERROR",
    "GETTING_DATA",
];
/// No-break, figure, thin and narrow spaces, which group digits.
const GROUPING_SPACES: [char; 4] = ['\u{a0}', '\u{2007}', '\u{2009}', '\u{202f}'];
/// What separates cells in a file whose numbers may hold commas.
const STRONG_DELIMITERS: [char; 2] = [';', '\t'];
/// What stands before a cell that a spreadsheet is to keep as text.
pub(crate) const TEXT_MARK: char = '\'';

/// A cell that must not be read as it stands.
pub(crate) struct BadCell<'l> {
    pub cell: &'l str,
    pub error: Error,
}

/// Where `part`, a slice of `whole`, starts in it.
pub(crate) fn offset_in(whole: &str, part: &str) -> usize {
    part.as_ptr().addr() - whole.as_ptr().addr()
}

/// Whether `character` separates or quotes cells.
pub(crate) fn is_separator(character: char) -> bool {
    is_space(character) || matches!(character, ',' | ';' | '，' | '"')
}

/// The line without its comment. A cell such as `#N/A` is no comment.
pub(crate) fn uncommented(line: &str) -> Result<&str, BadCell<'_>> {
    let (data, comment) = line.split_at(line.find('#').unwrap_or(line.len()));
    if let Some(cell) = data.matches(is_misread).next() {
        return Err(BadCell {
            cell,
            error: not_utf8(),
        });
    }
    if comment.is_empty() {
        return Ok(data);
    }
    let (cell, rest) = comment.split_at(comment.find(is_separator).unwrap_or(comment.len()));
    let word = &cell[1..];
    let prose_follows = rest.starts_with(' ') && rest.trim_start().starts_with(char::is_alphabetic);
    let is_capitals = word.contains(char::is_uppercase) && !word.contains(char::is_lowercase);
    let is_error = BARE_ERRORS.contains(&word) || is_capitals && word.ends_with(['!', '?']);
    let follows_cell = data.trim_end_matches('"').ends_with([',', ';']);
    let precedes_cell = rest.trim_start_matches('"').starts_with([',', ';', '\t']);
    // A column that is too narrow shows only hashes. Alone on a line they are a rule drawn in a comment.
    let is_hashes = word.bytes().all(|byte| byte == b'#')
        && (follows_cell || precedes_cell || data.ends_with('\t'));
    let is_cell = is_error || is_hashes || follows_cell && (precedes_cell || is_capitals);
    if word.is_empty() || prose_follows || !is_cell {
        return Ok(data);
    }
    let error = Error::input(format!(
        "the cell `{}` holds a spreadsheet's error, not a number",
        shortened(cell)
    ));
    Err(BadCell {
        cell,
        error: error.help("mend the cell; or, if this is a comment, put a space after the `#`"),
    })
}

/// Refuses a number with grouped digits or a decimal comma, which would be read as several.
pub(crate) fn refuse_split_numbers(data: &str) -> Result<(), BadCell<'_>> {
    let quoted = data.split('"').skip(1).step_by(2);
    let mut delimited = data
        .split(STRONG_DELIMITERS)
        .map(trimmed)
        .filter(|cell| !cell.is_empty());
    let mut found = quoted.map(trimmed).find(|cell| is_one_number(cell));
    if found.is_none() && delimited.clone().count() > 1 {
        found = delimited.find(|cell| is_one_number(cell));
    }
    let Some(cell) = found.or_else(|| grouped_outside_cells(data)) else {
        return Ok(());
    };
    let error = Error::input(format!(
        "the cell `{}` could be one number or several",
        shortened(cell)
    ));
    let help = "write an integer with nothing between its digits, and part several with a comma and a space";
    Err(BadCell {
        cell,
        error: error.help(help),
    })
}

fn trimmed(cell: &str) -> &str {
    cell.trim_matches(is_space)
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a whole cell reads as one number somewhere: `1,200`, `1 200`, `1,20,000` or `2,5`.
fn is_one_number(cell: &str) -> bool {
    let groups = cell
        .trim_start_matches(['-', '+'])
        .split(|character| character == ',' || is_space(character));
    let mut later = groups.clone().skip(1);
    if later.clone().next().is_none() || !groups.clone().all(is_digits) {
        return false;
    }
    match cell.matches(',').count() {
        0 => groups.take(1).all(|first| first.len() <= 3) && later.all(|group| group.len() == 3),
        1 => true,
        _ => later.last().is_some_and(|last| last.len() == 3),
    }
}

/// A number that shows its groups even with no cell around it: by a grouping space, or by zeros as in `1,000`.
fn grouped_outside_cells(data: &str) -> Option<&str> {
    let mut runs = data
        .split(|character: char| !character.is_ascii_digit())
        .filter(|run| !run.is_empty());
    let mut head = runs.next()?;
    for group in runs {
        let start = offset_in(data, head);
        let end = offset_in(data, group);
        let gap = &data[start + head.len()..end];
        let by_space = gap.strip_prefix(GROUPING_SPACES) == Some("") && head.len() <= 3;
        // A file whose numbers are all padded to three digits has no shorter one.
        let by_zeros = matches!(gap, "," | " ")
            && group.starts_with('0')
            && head.len() < 3
            && !head.starts_with('0');
        if group.len() == 3 && (by_space || by_zeros) {
            return Some(&data[start..end + group.len()]);
        }
        head = group;
    }
    None
}

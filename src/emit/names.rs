//! Finds the identifiers in emitted code, so that the writer knows which variables, imports and library functions are
//! used. String literals, character literals and comments are skipped.

use super::Language;

/// The code with a space in place of each literal and each comment.
pub(super) fn bare(code: &str, language: Language) -> String {
    without_literals(code, Some(language.comment_mark()))
}

/// The same for an expression or a statement that has no comment, in any language.
pub(super) fn unquoted(line: &str) -> String {
    without_literals(line, None)
}

fn without_literals(code: &str, comment_mark: Option<&str>) -> String {
    let mut bare = String::new();
    let mut rest = code;
    while let Some(first) = rest.chars().next() {
        let (kept, length) = match literal_length(rest) {
            Some(length) => (' ', length),
            None if comment_mark.is_some_and(|mark| rest.starts_with(mark)) => {
                (' ', rest.find('\n').unwrap_or(rest.len()))
            }
            None => (first, first.len_utf8()),
        };
        bare.push(kept);
        rest = &rest[length..];
    }
    bare
}

/// The length of the string or character literal that the code starts with. A lone `'` starts a Rust lifetime.
fn literal_length(code: &str) -> Option<usize> {
    match code.as_bytes() {
        [b'\'', b'\\', _, b'\'', ..] => Some(4),
        [b'\'', _, b'\'', ..] => Some(3),
        bytes @ [b'"', ..] => {
            let mut at = 1;
            while *bytes.get(at)? != b'"' {
                at += if bytes[at] == b'\\' { 2 } else { 1 };
            }
            Some(at + 1)
        }
        _ => None,
    }
}

pub(super) fn is_in_word(letter: char) -> bool {
    letter == '_' || letter.is_ascii_alphanumeric()
}

/// The names and numbers in code that has no strings or comments.
pub(super) fn words(bare: &str) -> impl Iterator<Item = &str> {
    bare.split(|letter| !is_in_word(letter))
        .filter(|word| !word.is_empty())
}

/// Like [`words`], but leaves out the names of methods and fields.
pub(super) fn free_words(bare: &str) -> impl Iterator<Item = &str> {
    let pieces = bare
        .split("..")
        .flat_map(|stretch| stretch.split('.').enumerate());
    pieces.flat_map(|(dots, piece)| {
        words(if dots == 0 {
            piece
        } else {
            piece.trim_start_matches(is_in_word)
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_letters_comments_and_methods_hold_no_names() {
        let code = bare(
            "f(\"a. \\\"b // \", '\"', '\\'').c(0..d) // e's\ng::<'h>(i)",
            Language::Rust,
        );
        assert_eq!(
            free_words(&code).collect::<Vec<_>>(),
            ["f", "0", "d", "g", "h", "i"]
        );
        let code = bare("a // b(\"#\", c) # d", Language::Python);
        assert_eq!(free_words(&code).collect::<Vec<_>>(), ["a", "b", "c"]);
    }
}

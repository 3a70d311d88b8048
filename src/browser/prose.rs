//! Fits the library's sentences to the page: they are translated, and advice about the command's flags is left out.

use serde_json::Value;

use crate::locale::Locale;

/// The fields of a reply that hold a text, or a list of texts, for people to read.
const PROSE: [&str; 9] = [
    "evidence",
    "explanation",
    "message",
    "method",
    "notes",
    "obstacle",
    "remarks",
    "seen",
    "warnings",
];
/// The fields whose own fields may be prose. Any other may be keyed by the user's names.
const HOLDERS: [&str; 6] = ["answer", "fault", "emitted", "cpp", "python", "rust"];

pub(super) fn reword(reply: &mut Value, locale: Locale) {
    for (field, value) in reply.as_object_mut().into_iter().flatten() {
        if HOLDERS.contains(&field.as_str()) {
            reword(value, locale);
        } else if PROSE.contains(&field.as_str()) {
            reword_texts(value, locale);
        }
    }
}

fn reword_texts(value: &mut Value, locale: Locale) {
    match value {
        Value::String(text) => *text = locale.report(&without_later_flags(text)),
        Value::Array(texts) => {
            texts.retain(|text| !text.as_str().is_some_and(names_a_flag));
            texts.iter_mut().for_each(|text| reword_texts(text, locale));
        }
        _ => {}
    }
}

/// The text up to the first sentence that names a flag, unless that is its first. Advice comes last.
fn without_later_flags(text: &str) -> String {
    let mut sentences = text.split(". ");
    let mut kept = Vec::from_iter(sentences.next());
    kept.extend(sentences.take_while(|sentence| !names_a_flag(sentence)));
    let mut kept = kept.join(". ");
    if text.ends_with('.') && kept.len() < text.len() {
        kept.push('.');
    }
    kept
}

fn names_a_flag(text: &str) -> bool {
    let is_flag = |word: &str| {
        word == "-r"
            || word
                .strip_prefix("--")
                .is_some_and(|name| name.starts_with(char::is_lowercase))
    };
    let mut code = text.split('`').skip(1).step_by(2);
    code.any(|code| code.split(' ').any(is_flag))
}

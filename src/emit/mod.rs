//! Writes laws and whole programs: in the rule language, C++, Python or Rust.
//!
//! Code is made in three stages, for a `law` that stands alone and for a problem's `solution` alike.
//!
//! | Files | Job |
//! |---|---|
//! | `unit` | Turns games and positions into plain functions |
//! | `bounds` | Finds the type and the size of everything |
//! | `write`, `library`, `language`, `names` | Writes the text |
//! | `cost`, `compiled` | Bound what that text costs, and run it while counting the same |
//! | `rules` | Apart from those, writes a found law in the rule language |

mod bounds;
mod compiled;
mod cost;
mod language;
mod law;
mod library;
mod names;
mod rules;
mod solution;
mod unit;
mod write;

use crate::base::text;
pub(crate) use compiled::{Compiled, Halt, Oracle};
pub(crate) use cost::{Bound, HEAVIEST_INPUT, MOST_CASES_UNTIL_END, Resource, Usage};
pub(crate) use language::Language;
pub(crate) use law::{Scope, Subject, code};
pub(crate) use rules::{call, clause};
pub(crate) use solution::{Keeping, Solution};
pub(crate) use unit::{Covered, Formula, Plan, Shortcut};

/// The width of a header, without its comment marks.
const HEADER_WIDTH: usize = 110;

/// The paragraphs of some code, under a comment of these sentences.
fn under_header(sentences: &[String], parts: Vec<String>, language: Language) -> String {
    let (mark, gap) = if language == Language::Python { ("#", "\n\n\n") } else { ("//", "\n\n") };
    let mut lines: Vec<String> = Vec::new();
    for sentence in sentences {
        lines.push(mark.into());
        // A backslash at the end of a line would carry a comment of C++ on to the next.
        for word in sentence.split_whitespace().map(|word| word.trim_end_matches('\\')) {
            if lines.last().is_some_and(|line| line.len() + word.len() > HEADER_WIDTH && line != mark) {
                lines.push(mark.into());
            }
            lines.last_mut().into_iter().for_each(|line| line.extend([" ", word]));
        }
    }
    text::joined([lines.join("\n")].into_iter().chain(parts), gap) + "\n"
}

/// The sentence on how far a law can be trusted.
fn certainty(is_proved: bool, evidence: &str) -> String {
    format!("{}: {}.", if is_proved { "Proved" } else { "Conjectured" }, evidence.trim_end_matches('.'))
}

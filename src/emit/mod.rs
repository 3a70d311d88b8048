//! Writes laws and whole programs: in the rule language, C++, Python or Rust.
//!
//! Code is made in three stages, for a `law` that stands alone and for a problem's `solution` alike.
//!
//! | Files | Job |
//! |---|---|
//! | `unit` | Turns games and positions into plain functions |
//! | `bounds` | Finds the type and the size of everything |
//! | `write`, `library`, `language`, `names` | Writes the text |
//! | `cost`, `compiled` | Bound the time and memory of that text, and measure them on a given input |
//! | `validator`, `mutants` | A setter's validator, and the slips in a solution that tests should catch |
//! | `rules` | Prints a found law in the rule language, without those stages |

mod bounds;
mod compiled;
mod cost;
mod language;
mod law;
mod library;
mod mutants;
mod names;
mod rules;
mod solution;
mod unit;
mod validator;
mod write;

use crate::base::text;
pub(crate) use compiled::{Compiled, Halt, Oracle};
pub(crate) use cost::{Bound, HEAVIEST_INPUT, MOST_CASES_UNTIL_END, Resource, Usage};
pub use language::Language;
pub(crate) use law::{Scope, Subject, code};
pub(crate) use rules::{clause, clause_and_definitions, formula, negation};
pub(crate) use solution::{Solution, Storage};
pub(crate) use unit::{Covered, Formula, Plan, Shortcut};
pub(crate) use validator::{Protocol, validator};

/// The width of a header, without its comment marks.
const HEADER_WIDTH: usize = 110;

/// A recursion moves to a new stack segment of `STACK_GROWTH` bytes when fewer than `STACK_RESERVE` are left.
const STACK_RESERVE: usize = 256 << 10;
const STACK_GROWTH: usize = 4 << 20;

/// Runs one level of a recursion whose depth the user's rules decide, and which could otherwise overflow the stack.
#[inline(always)]
fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(STACK_RESERVE, STACK_GROWTH, work)
}

/// Joins the paragraphs of code under a header comment, in which each sentence starts a new line.
fn under_header(sentences: &[String], parts: Vec<String>, language: Language) -> String {
    let mark = language.comment_mark();
    let gap = if language == Language::Python {
        "\n\n\n"
    } else {
        "\n\n"
    };
    let mut header = Vec::new();
    for sentence in sentences {
        let mut line = mark.to_owned();
        // A backslash at the end of a line would carry a comment of C++ on to the next.
        for word in sentence
            .split_whitespace()
            .map(|word| word.trim_end_matches('\\'))
        {
            if line.len() + word.len() > HEADER_WIDTH && line != mark {
                header.push(std::mem::replace(&mut line, mark.into()));
            }
            line.extend([" ", word]);
        }
        header.push(line);
    }
    text::joined([header.join("\n")].into_iter().chain(parts), gap) + "\n"
}

/// The sentence on how far a law can be trusted.
fn certainty(is_proved: bool, evidence: &str) -> String {
    format!(
        "{}: {}.",
        if is_proved { "Proved" } else { "Conjectured" },
        evidence.trim_end_matches('.')
    )
}

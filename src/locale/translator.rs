//! Translates a line by the entries that account for the most of its letters. What no entry matches stays as it is.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::catalogue::{ENTRIES, Entry, Filling, Part, letters};

/// A line is cut in at most this many ways. Only a long list of words, which is no sentence, needs more.
const MOST_CUTS: usize = 50_000;
/// An entry with fewer letters, such as `{} in {}`, might match code, so it never cuts within brackets or a string.
const FEWEST_TELLING_LETTERS: usize = 8;

/// Each letter that is accounted for outweighs this many entries. So of two translations that account for the same letters,
/// the one with fewer entries wins.
const LETTER_SCORE: usize = 64;
/// A text with one of these is prose, which a verbatim hole does not account for.
const CLAUSE_BREAKS: [&str; 5] = [". ", "; ", ", and ", ", but ", ", which "];

pub(super) fn translated(line: &str) -> String {
    Translator::default().best(line).text.clone()
}

struct Translation {
    text: String,
    /// It grows with the English letters that are accounted for.
    score: usize,
}

#[derive(Default)]
struct Translator<'t> {
    known: FxHashMap<&'t str, Rc<Translation>>,
    cuts: usize,
}

impl<'t> Translator<'t> {
    fn best(&mut self, english: &'t str) -> Rc<Translation> {
        if let Some(known) = self.known.get(english) {
            return known.clone();
        }
        let mut best = Translation {
            text: english.to_owned(),
            score: 0,
        };
        let has_word =
            (english.as_bytes().windows(2)).any(|pair| pair.iter().all(u8::is_ascii_alphabetic));
        let entries = if has_word { &ENTRIES[..] } else { &[] };
        for entry in entries {
            let mut fillings = Vec::new();
            if let Some(rest) = english.strip_prefix(&entry.english[0]) {
                self.fill(entry, rest, &mut Vec::new(), &mut fillings);
            }
            for holes in fillings {
                let translation = self.apply(entry, &holes);
                if translation.score > best.score {
                    best = translation;
                }
            }
        }
        let best = Rc::new(best);
        self.known.insert(english, best.clone());
        best
    }

    /// Adds each way to fill the entry's later holes from `rest`, which starts with the next hole.
    fn fill(
        &mut self,
        entry: &Entry,
        rest: &'t str,
        holes: &mut Vec<&'t str>,
        fillings: &mut Vec<Vec<&'t str>>,
    ) {
        let following = &entry.english[holes.len() + 1..];
        let Some(next) = following.first() else {
            if rest.is_empty() {
                fillings.push(holes.clone());
            }
            return;
        };
        let ends: Vec<usize> = if following.len() == 1 {
            Vec::from_iter(rest.strip_suffix(next).map(str::len))
        } else {
            rest.match_indices(next).map(|(end, _)| end).collect()
        };
        for end in ends {
            self.cuts += 1;
            if self.cuts > MOST_CUTS {
                return;
            }
            if is_whole(&rest[..end], entry.letters >= FEWEST_TELLING_LETTERS) {
                holes.push(&rest[..end]);
                self.fill(entry, &rest[end + next.len()..], holes, fillings);
                holes.pop();
            }
        }
    }

    fn apply(&mut self, entry: &Entry, holes: &[&'t str]) -> Translation {
        let mut text = String::new();
        let mut score = entry.letters * LETTER_SCORE;
        for &part in &entry.chinese {
            match part {
                Part::Text(words) => append(&mut text, words),
                Part::Hole(index, Filling::Quoted) => append(&mut text, holes[index]),
                Part::Hole(index, Filling::Verbatim) => {
                    if !CLAUSE_BREAKS.iter().any(|mark| holes[index].contains(mark)) {
                        score += letters(holes[index]) * LETTER_SCORE;
                    }
                    append(&mut text, holes[index]);
                }
                Part::Hole(index, Filling::Prose) => {
                    let inner = self.best(holes[index]);
                    score += inner.score;
                    append(&mut text, &inner.text);
                }
            }
        }
        Translation {
            text,
            score: score.saturating_sub(1),
        }
    }
}

/// Whether the text can fill a hole: it is not empty, and closes each backtick that it opens. Unless it
/// `may_be_cut_short`, it must also close its brackets and strings.
fn is_whole(text: &str, may_be_cut_short: bool) -> bool {
    if text.is_empty() || text.matches('`').count() % 2 == 1 {
        return false;
    }
    let outside = || text.split('`').step_by(2).flat_map(str::chars);
    let count = |marks: &str| outside().filter(|&mark| marks.contains(mark)).count();
    may_be_cut_short || count("([") == count(")]") && count("\"") % 2 == 0
}

/// Joins two texts, with the space that is usual between a Chinese character and a Latin word or a number.
fn append(text: &mut String, more: &str) {
    let is_han = |letter: char| ('\u{4e00}'..='\u{9fff}').contains(&letter);
    let needs_space = |one: char, other: char| is_han(one) && other.is_ascii_graphic();
    let is_quoting =
        text.matches('`').count() % 2 == 1 || text.ends_with('"') || more.starts_with('"');
    if let (Some(last), Some(first)) = (text.chars().last(), more.chars().next())
        && (needs_space(last, first) || needs_space(first, last))
        && !is_quoting
    {
        text.push(' ');
    }
    text.push_str(more);
}

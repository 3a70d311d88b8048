//! Reads `zh.txt`, whose first lines give its form.

use std::sync::LazyLock;

pub(super) const HOLE: &str = "{}";

pub(super) static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| parse(include_str!("zh.txt")));

/// A sentence or a phrase, with holes.
pub(super) struct Entry {
    /// The English before, between and after the holes.
    pub english: Vec<String>,
    /// How many letters that has.
    pub letters: usize,
    pub chinese: Vec<Part>,
}

#[derive(Clone, Copy)]
pub(super) enum Part {
    Text(&'static str),
    /// The text in the English hole of this index.
    Hole(usize, Filling),
}

#[derive(Clone, Copy)]
pub(super) enum Filling {
    /// It is translated in turn.
    Prose,
    /// It is code or the user's text, which stands in quotes or does not.
    Quoted,
    Verbatim,
}

pub(super) fn letters(text: &str) -> usize {
    text.chars().filter(|letter| letter.is_alphabetic()).count()
}

fn parse(file: &'static str) -> Vec<Entry> {
    let mut lines = file
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with("//"));
    let mut entries = Vec::new();
    while let (Some(english), Some(chinese)) = (lines.next(), lines.next()) {
        let mut spellings = vec![english.replace("(s)", ""), english.replace("(s)", "s")];
        spellings.dedup();
        for spelling in spellings {
            entries.push(Entry {
                english: spelling.split(HOLE).map(str::to_owned).collect(),
                letters: letters(&spelling),
                chinese: parts(chinese.trim()),
            });
        }
    }
    entries
}

fn parts(chinese: &'static str) -> Vec<Part> {
    let mut parts = Vec::new();
    let mut written = 0;
    let mut holes = 0;
    for (start, _) in chinese.match_indices('{') {
        let Some((inside, _)) = chinese[start + 1..].split_once('}') else {
            continue;
        };
        let index = match inside.trim_start_matches('=') {
            "" => holes,
            number => match number.parse::<usize>() {
                Ok(number) => number - 1,
                Err(_) => continue,
            },
        };
        let filling = if chinese[..start].matches(['`', '"']).count() % 2 == 1 {
            Filling::Quoted
        } else if inside.starts_with('=') {
            Filling::Verbatim
        } else {
            Filling::Prose
        };
        parts.push(Part::Text(&chinese[written..start]));
        parts.push(Part::Hole(index, filling));
        written = start + inside.len() + HOLE.len();
        holes += 1;
    }
    parts.push(Part::Text(&chinese[written..]));
    parts
}

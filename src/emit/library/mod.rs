//! The runtime library of emitted code. A program includes only the functions that it calls, and those that they call.
//!
//! Each language has a file of sections, in which each comes after those that it uses. A section starts with a line
//! `== NAME`, which may go on with `if CONDITION` or with `needs` and the signs of operators on wide integers. The
//! first section of a name whose condition holds is the one used. An empty one only keeps its name from other use.
//!
//! | In the text | Stands for |
//! |---|---|
//! | `INT` | The integer type. Such a section also serves, for the wide type, its name with `_wide` after it. |
//! | `$` | That ending, or nothing |
//! | `#1` | A literal of that type |
//! | `LIMBS`, `SIEVE_END` | The size of a wide integer, and of the sieve |

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::Language::{self, Cpp, Python, Rust};
use super::names::{bare, free_words, words};
use crate::base::{Int, text};

const WIDE: &str = "_wide";
const LIMB_BITS: u64 = 32;
/// Numbers up to this are factorised by a sieve, of four bytes for each.
pub(super) const LARGEST_SIEVED: i64 = 20_000_000;

/// For each header or import, the words that need it.
const CPP_HEADERS: [(&str, &str); 16] = [
    (
        "algorithm",
        "min max sort lower_bound fill find count binary_search min_element max_element",
    ),
    ("array", "array"),
    ("bitset", "bitset"),
    ("cmath", "sqrt"),
    ("cstdint", "uint32_t"),
    ("cstdio", "fread"),
    ("cstring", "strncmp"),
    ("functional", "greater"),
    ("initializer_list", "initializer_list"),
    ("iostream", "ios"),
    ("map", "map"),
    ("set", "set"),
    ("string", "string u16string"),
    ("tuple", "tuple"),
    ("unordered_map", "unordered_map"),
    ("vector", "vector"),
];
const PYTHON_IMPORTS: [(&str, &str); 5] = [
    ("import sys", "sys"),
    ("from bisect import bisect_left", "bisect_left"),
    ("from functools import lru_cache", "lru_cache"),
    ("from math import gcd", "gcd"),
    ("from math import isqrt", "isqrt"),
];
const RUST_IMPORTS: [(&str, &str); 4] = [
    ("use std::collections::HashMap;", "HashMap"),
    ("use std::io::Read;", "read_to_end"),
    ("use std::io::{BufWriter, Write};", "BufWriter"),
    ("use std::sync::OnceLock;", "OnceLock"),
];

/// What the emitted code needs from the library, apart from the functions that it calls by name.
#[derive(Default)]
pub(super) struct Needs {
    /// How many bits the widest integer has, without its sign.
    pub wide_bits: u64,
    /// Further sections to include: operators on wide integers, and functions that only the code's user calls.
    pub sections: Vec<&'static str>,
    pub largest_factorised: Int,
    /// Whether some integer has no known bound, or a bound of thousands of digits.
    pub has_endless_integer: bool,
}

struct Section {
    name: &'static str,
    condition: Option<&'static str>,
    operators: Vec<&'static str>,
    text: &'static str,
}

fn sections(language: Language) -> impl Iterator<Item = Section> {
    // A checkout on Windows may have ended each line with a carriage return too.
    static FILES: LazyLock<[String; 3]> = LazyLock::new(|| {
        [
            include_str!("cpp.txt"),
            include_str!("python.txt"),
            include_str!("rust.txt"),
        ]
        .map(|file| file.replace('\r', ""))
    });
    let [cpp, python, rust] = &*FILES;
    let file = match language {
        Cpp => cpp,
        Python => python,
        Rust => rust,
    };
    file.trim_start_matches("== ")
        .split("\n== ")
        .map(|section| {
            let (head, text) = section.split_once('\n').unwrap_or((section, ""));
            let head: Vec<&str> = head.split(' ').collect();
            let after = |keyword| {
                if head.get(1) == Some(&keyword) {
                    &head[2..]
                } else {
                    &[]
                }
            };
            Section {
                name: head[0],
                condition: after("if").first().copied(),
                operators: after("needs").to_vec(),
                text: text.trim_end(),
            }
        })
}

/// Whether the library defines or imports the name, so that a variable must not take it.
pub(super) fn defines(language: Language, name: &str) -> bool {
    let is_imported =
        language == Python && PYTHON_IMPORTS.iter().any(|(_, imported)| *imported == name);
    is_imported || sections(language).any(|section| section.name == name.trim_end_matches(WIDE))
}

struct Library<'a> {
    language: Language,
    needs: &'a Needs,
    sections: Vec<Section>,
    /// The text of each section that is used, by its place in the file and by whether it is for the wide type.
    used: BTreeMap<(usize, bool), String>,
}

/// The whole file in paragraphs: the imports, the library sections that `paragraphs` need, and then `paragraphs`.
pub(super) fn completed(paragraphs: Vec<String>, needs: &Needs, language: Language) -> Vec<String> {
    let mut library = Library {
        language,
        needs,
        sections: sections(language).collect(),
        used: BTreeMap::new(),
    };
    for name in &needs.sections {
        assert!(
            [Cpp, Python, Rust]
                .into_iter()
                .any(|language| defines(language, name)),
            "no library has `{name}`"
        );
    }
    let written = bare(&paragraphs.join("\n"), language);
    free_words(&written)
        .chain(needs.sections.iter().copied())
        .for_each(|name| library.require(name));
    let mut parts: Vec<String> = library
        .used
        .into_values()
        .filter(|text| !text.is_empty())
        .chain(paragraphs)
        .collect();
    let code = bare(&parts.join("\n"), language);
    let mut lines = Vec::new();
    let imports = match language {
        Cpp => &CPP_HEADERS[..],
        Python => &PYTHON_IMPORTS,
        Rust => &RUST_IMPORTS,
    };
    for (import, names) in imports {
        let is_named = |name: &str| match language {
            Cpp => code.contains(&format!("std::{name}")),
            _ => words(&code).any(|word| word == name),
        };
        if names.split(' ').any(is_named) {
            lines.push(if language == Cpp {
                format!("#include <{import}>")
            } else {
                (*import).into()
            });
        }
    }
    if !lines.is_empty() {
        parts.insert(0, lines.join("\n"));
    }
    parts
}

impl Library<'_> {
    fn has_built_in_wide(&self) -> bool {
        self.language == Rust && self.needs.wide_bits < u64::from(i128::BITS)
    }

    /// The place of the first section of this name whose condition holds.
    fn place(&self, name: &str) -> Option<usize> {
        let holds = |condition| {
            if condition == "sieved" {
                self.needs.largest_factorised <= LARGEST_SIEVED
            } else {
                self.has_built_in_wide()
            }
        };
        self.sections
            .iter()
            .position(|section| section.name == name && section.condition.is_none_or(holds))
    }

    /// Includes the section of this name, if there is one, and every section that it uses.
    fn require(&mut self, name: &str) {
        let generic = || {
            self.place(name.strip_suffix(WIDE)?)
                .map(|place| (place, true))
        };
        let Some((place, is_wide)) = self
            .place(name)
            .map(|place| (place, false))
            .or_else(generic)
        else {
            return;
        };
        let is_operator = words(name).next().is_none();
        if self.used.contains_key(&(place, is_wide)) || is_operator && self.has_built_in_wide() {
            return;
        }
        let Section {
            text: template,
            operators,
            ..
        } = &self.sections[place];
        let text = self.filled(template, is_wide);
        let code = bare(&text, self.language);
        let mut needed: Vec<&str> = free_words(&code).collect();
        if is_wide {
            needed.extend(
                template
                    .split(' ')
                    .filter(|word| words(word).next().is_none()),
            );
        }
        if is_wide || !template.contains("INT") {
            needed.extend(operators);
        }
        self.used.insert((place, is_wide), text);
        needed.iter().for_each(|name| self.require(name));
    }

    /// A section's text with its placeholders replaced.
    fn filled(&self, template: &str, is_wide: bool) -> String {
        let literal = |(index, piece): (usize, &str)| {
            let (digits, rest) = piece.split_at(
                piece
                    .find(|letter: char| !letter.is_ascii_digit())
                    .unwrap_or(piece.len()),
            );
            match digits {
                _ if index == 0 => piece.to_owned(),
                "" => format!("#{rest}"),
                _ if is_wide => format!("Wide::from({digits}){rest}"),
                _ => piece.to_owned(),
            }
        };
        let narrow = if self.language == Cpp {
            "long long"
        } else {
            "i64"
        };
        text::joined(template.split('#').enumerate().map(literal), "")
            .replace("INT", if is_wide { "Wide" } else { narrow })
            .replace('$', if is_wide { WIDE } else { "" })
            .replace(
                "LIMBS",
                &(self.needs.wide_bits + 1).div_ceil(LIMB_BITS).to_string(),
            )
            .replace(
                "SIEVE_END",
                &(self.needs.largest_factorised.clone().max(Int::ONE) + 1).to_string(),
            )
    }
}

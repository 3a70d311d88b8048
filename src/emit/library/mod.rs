//! The functions that written code may call, of which it gets those that it names.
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

use super::Language::{self, Cpp, Python, Rust};
use super::names::{bare, free_words, words};
use crate::base::{Int, text};

const WIDE: &str = "_wide";
const LIMB_BITS: u64 = 32;
/// Numbers up to this are factorised by a sieve, of four bytes for each.
pub(super) const LARGEST_SIEVED: i64 = 20_000_000;

/// For each header or import, the words that need it.
const CPP_HEADERS: [(&str, &str); 15] = [
    ("algorithm", "min max sort fill find count binary_search min_element max_element"),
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
    ("string", "string"),
    ("tuple", "tuple"),
    ("unordered_map", "unordered_map"),
    ("vector", "vector"),
];
const PYTHON_IMPORTS: [(&str, &str); 4] = [
    ("import sys", "sys"),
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

/// What code needs, beyond the functions that it names.
#[derive(Default)]
pub(super) struct Needs {
    /// How many bits the widest integer has, without its sign.
    pub wide_bits: u64,
    /// The signs of operators on wide integers, and the names of functions that are there for the code's user.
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
    let file = match language {
        Cpp => include_str!("cpp.txt"),
        Python => include_str!("python.txt"),
        Rust => include_str!("rust.txt"),
    };
    file.trim_start_matches("== ").split("\n== ").map(|section| {
        let (head, text) = section.split_once('\n').unwrap_or((section, ""));
        let head: Vec<&str> = head.split(' ').collect();
        let after = |word: &str| head.get(1).filter(|&&own| own == word).map_or(&[][..], |_| &head[2..]);
        Section {
            name: head[0],
            condition: after("if").first().copied(),
            operators: after("needs").to_vec(),
            text: text.trim_end(),
        }
    })
}

/// Whether the library has a use for the name.
pub(super) fn defines(language: Language, name: &str) -> bool {
    let is_imported = language == Python && PYTHON_IMPORTS.iter().any(|(_, imported)| *imported == name);
    is_imported || sections(language).any(|section| section.name == name.trim_end_matches(WIDE))
}

struct Library<'a> {
    language: Language,
    needs: &'a Needs,
    sections: Vec<Section>,
    /// The place of each section that is used, whether it is for the wide type, and its text.
    used: Vec<(usize, bool, String)>,
}

/// The paragraphs, after their imports and all that they need of the library.
pub(super) fn completed(own: Vec<String>, needs: &Needs, language: Language) -> Vec<String> {
    let mut library = Library { language, needs, sections: sections(language).collect(), used: Vec::new() };
    let own_code = bare(&own.join("\n"), language);
    free_words(&own_code).chain(needs.sections.iter().copied()).for_each(|name| library.require(name));
    library.used.sort();
    let parts: Vec<String> =
        library.used.into_iter().map(|(.., text)| text).filter(|text| !text.is_empty()).chain(own).collect();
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
            lines.push(if language == Cpp { format!("#include <{import}>") } else { (*import).into() });
        }
    }
    (!lines.is_empty()).then(|| lines.join("\n")).into_iter().chain(parts).collect()
}

impl Library<'_> {
    fn has_built_in_wide(&self) -> bool {
        self.language == Rust && self.needs.wide_bits < u64::from(i128::BITS)
    }

    fn place(&self, name: &str) -> Option<usize> {
        let holds = |condition| {
            if condition == "sieved" {
                self.needs.largest_factorised <= LARGEST_SIEVED
            } else {
                self.has_built_in_wide()
            }
        };
        self.sections.iter().position(|section| section.name == name && section.condition.is_none_or(holds))
    }

    fn require(&mut self, name: &str) {
        let generic = || self.place(name.strip_suffix(WIDE)?).map(|place| (place, true));
        let Some((place, is_wide)) = self.place(name).map(|place| (place, false)).or_else(generic) else { return };
        let is_operator = words(name).next().is_none();
        if self.used.iter().any(|used| (used.0, used.1) == (place, is_wide)) || is_operator && self.has_built_in_wide()
        {
            return;
        }
        let Section { text: template, operators, .. } = &self.sections[place];
        let text = self.filled(template, is_wide);
        let signs = template.split(' ').filter(|&word| is_wide && words(word).next().is_none());
        let operators = operators.iter().filter(|_| is_wide || !template.contains("INT"));
        let code = bare(&text, self.language);
        let named: Vec<String> = signs.chain(operators.copied()).chain(free_words(&code)).map(str::to_owned).collect();
        self.used.push((place, is_wide, text));
        named.iter().for_each(|name| self.require(name));
    }

    fn filled(&self, template: &str, is_wide: bool) -> String {
        let literal = |(index, piece): (usize, &str)| {
            let (digits, rest) =
                piece.split_at(piece.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(piece.len()));
            match digits {
                _ if index == 0 => piece.to_owned(),
                "" => format!("#{rest}"),
                _ if is_wide => format!("Wide::from({digits}){rest}"),
                _ => piece.to_owned(),
            }
        };
        let narrow = if self.language == Cpp { "long long" } else { "i64" };
        text::joined(template.split('#').enumerate().map(literal), "")
            .replace("INT", if is_wide { "Wide" } else { narrow })
            .replace('$', if is_wide { WIDE } else { "" })
            .replace("LIMBS", &(self.needs.wide_bits + 1).div_ceil(LIMB_BITS).to_string())
            .replace("SIEVE_END", &(self.needs.largest_factorised.clone().max(Int::ONE) + 1).to_string())
    }
}

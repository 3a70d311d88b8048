//! Turns a fit into text in the rule language, and that text into a law.
//!
//! A draft marks the family's variables as `$0`, `$1` and so on, so that no name of the user's is taken for a function.

use std::sync::Arc;

use crate::base::{Budget, Result, text};
use crate::ir::{Program, Value};
use crate::lang::{self, Text};
use crate::law::Law;
use crate::law::samples::{Form, Layout};

/// The variable of a comprehension in the law itself.
pub(super) const ITEM: &str = "$x";

/// The functions that a law may call. Each takes about n log n steps, and recurses only to a depth of about log n.
/// The last four are built in, and are defined only where the user's rules hide them.
const DEFINITIONS: [(&str, &str); 29] = [
    ("last", "(ys) = ys[len(ys) - 1]"),
    ("rest", "(ys) = ys[1..<len(ys)]"),
    ("all_but_last", "(ys) = ys[0..<len(ys) - 1]"),
    (
        "even_places",
        "(ys) = [ys[i] for i in 0..<len(ys) if i % 2 == 0]",
    ),
    (
        "odd_places",
        "(ys) = [ys[i] for i in 0..<len(ys) if i % 2 == 1]",
    ),
    ("less_places", "(ys) = [ys[i] - i for i in 0..<len(ys)]"),
    ("times_places", "(ys) = [ys[i] * i for i in 0..<len(ys)]"),
    (
        "places_of_odd",
        "(ys) = [i + 1 for i in 0..<len(ys) if ys[i] % 2 == 1]",
    ),
    (
        "places_of_even",
        "(ys) = [i + 1 for i in 0..<len(ys) if ys[i] % 2 == 0]",
    ),
    (
        "run_lengths",
        "(ys) = differences([i for i in 0..=len(ys) if i == 0 or i == len(ys) or ys[i] != ys[i - 1]])",
    ),
    (
        "runs_of",
        "(ys, v) = [d - 1 for d in differences([-1] + [i for i in 0..<len(ys) if ys[i] != v] + [len(ys)])]",
    ),
    ("multiplicities", "(ys) = run_lengths(sorted(ys))"),
    (
        "bit_counts",
        "(ys) = [sum((y >> b) & 1 for y in ys) for b in 0..<bitlen(max([0] + ys))]",
    ),
    (
        "lowest_terms",
        "(ys) = [y / d let d = max(1, gcd([0] + ys)) for y in ys]",
    ),
    (
        "cancelled",
        "(ys) = if len(ys) < 2 then ys\n    \
         else cancelled_at_seam(cancelled(ys[0..<len(ys) / 2]), cancelled(ys[len(ys) / 2..<len(ys)]))",
    ),
    (
        "cancelled_at_seam",
        "(ys, zs) = ys[0..<len(ys) - mirrored(ys, zs)] + zs[mirrored(ys, zs)..<len(zs)]",
    ),
    (
        "mirrored",
        "(ys, zs) = min(i for i in 0..=min(len(ys), len(zs)) if i == len(ys) or i == len(zs) or ys[len(ys) - 1 - i] != zs[i])",
    ),
    (
        "leading",
        "(ys, v) = min([i for i in 0..<len(ys) if ys[i] != v] + [len(ys)])",
    ),
    (
        "rising_run",
        "(ys) = min([i for i in 1..<len(ys) if ys[i] <= ys[i - 1]] + [len(ys)])",
    ),
    ("count_at_least", "(ys, v) = sum(1 for y in ys if y >= v)"),
    ("kth_largest", "(ys, k) = sorted(ys)[len(ys) - k]"),
    (
        "h_index",
        "(ys) = sum(1 let zs = reversed(sorted(ys)) for i in 0..<len(zs) if zs[i] > i)",
    ),
    (
        "inversions",
        "(ys) = if ys == sorted(ys) then 0 else inversions_around(ys, (min(ys) + max(ys)) / 2)",
    ),
    (
        "inversions_around",
        "(ys, m) = sum(less_places([i for i in 0..<len(ys) if ys[i] <= m]))\n    \
         + inversions([y for y in ys if y <= m]) + inversions([y for y in ys if y > m])",
    ),
    (
        "state_after",
        "(ys, a, b, state, moves, width) = if a == b then state else if a + 1 == b then moves[state * width + ys[a]]\n    \
         else state_after(ys, (a + b) / 2, b, state_after(ys, a, (a + b) / 2, state, moves, width), moves, width)",
    ),
    ("count", "(ys, v) = sum(1 for y in ys if y == v)"),
    (
        "index",
        "(ys, v) = [i for i in 0..<len(ys) if ys[i] == v][0]",
    ),
    (
        "differences",
        "(ys) = [ys[i] - ys[i - 1] for i in 1..<len(ys)]",
    ),
    (
        "nim_sum",
        "(ys) = if len(ys) < 2 then sum(ys) else nim_sum(ys[0..<len(ys) / 2]) xor nim_sum(ys[len(ys) / 2..<len(ys)])",
    ),
];

/// What a draft calls the parts of a sample.
pub(super) struct Names {
    /// The entries, as a list of numbers.
    pub list: String,
    /// For a word: its variable, and each letter as the language writes it.
    pub word: Option<(String, Vec<String>)>,
    /// The entries one by one, if each is a variable.
    pub entries: Vec<String>,
    pub parameters: Vec<String>,
}

pub(super) fn variable(index: usize) -> String {
    format!("${index}")
}

impl Names {
    pub(super) fn new(layout: &Layout) -> Self {
        let variables =
            |indices: &[usize]| indices.iter().copied().map(variable).collect::<Vec<_>>();
        let plain = Self {
            list: String::new(),
            word: None,
            entries: Vec::new(),
            parameters: variables(&layout.parameters),
        };
        match &layout.form {
            Form::List(index) => Self {
                list: variable(*index),
                ..plain
            },
            Form::Spread(indices) => Self {
                list: format!("[{}]", variables(indices).join(", ")),
                entries: variables(indices),
                ..plain
            },
            Form::Word(index, letters) => {
                let letters = letters
                    .iter()
                    .map(|&letter| Value::text(letter).to_string())
                    .collect();
                Self {
                    list: format!("codes({})", variable(*index)),
                    word: Some((variable(*index), letters)),
                    ..plain
                }
            }
        }
    }
}

/// A law before its names are chosen.
#[derive(Clone)]
pub(super) struct Draft {
    pub body: String,
    pub is_for_winner: bool,
    /// For a sum of one-heap games, the law of one heap.
    pub heap: Option<Arc<Law>>,
    /// Finished definitions that the body calls.
    pub definitions: Vec<String>,
}

impl Draft {
    pub(super) fn new(body: String, is_for_winner: bool) -> Self {
        Self {
            body,
            is_for_winner,
            heap: None,
            definitions: Vec::new(),
        }
    }

    /// The law, unless it needs a built-in function that the user's rules hide.
    pub(super) fn law(&self, layout: &Layout, budget: &Budget) -> Result<Option<Law>> {
        let family = layout.subject.family;
        let mut writer = Writer {
            layout,
            program: layout.subject.program,
            called: Vec::new(),
            definitions: Vec::new(),
        };
        let Some(body) = writer.write(&self.body) else {
            return Ok(None);
        };
        let mut definitions = writer.definitions;
        definitions.extend(self.definitions.iter().cloned());
        let source = Text::closed("law", format!("law {body}\n{}", definitions.join("\n")));
        let mut program = layout.subject.program.clone();
        let function = lang::law(
            &mut program,
            &source,
            &family.variables,
            &budget.apart(u64::MAX),
        )?;
        Ok(Some(Law {
            definitions,
            heap: self.heap.clone(),
            sorts: family.sorts.clone(),
            ..Law::unchecked(program, function, self.is_for_winner)
        }))
    }
}

struct Writer<'a> {
    layout: &'a Layout<'a>,
    program: &'a Program,
    /// The functions that have been defined, and the names that they were given.
    called: Vec<(String, String)>,
    definitions: Vec<String>,
}

/// The name, with a number if the rules or the family have a use for it.
pub(super) fn fresh(wanted: &str, layout: &Layout) -> String {
    let is_free = |name: &String| {
        !layout.subject.program.is_global(name) && !layout.subject.family.variables.contains(name)
    };
    let numbered = (2..).map(|number| format!("{wanted}_{number}"));
    [wanted.to_owned()]
        .into_iter()
        .chain(numbered)
        .find(is_free)
        .unwrap_or_default()
}

impl Writer<'_> {
    fn write(&mut self, draft: &str) -> Option<String> {
        let mut written = String::new();
        let mut rest = draft;
        while let Some(first) = rest.chars().next() {
            let is_word = |character: char| {
                character.is_alphanumeric() || character == '_' || character == '$'
            };
            let length = match first {
                '"' => string_length(rest),
                _ => rest
                    .find(|character| !is_word(character))
                    .unwrap_or(rest.len())
                    .max(first.len_utf8()),
            };
            let token;
            (token, rest) = rest.split_at(length);
            written += &match token.strip_prefix('$').map(str::parse::<usize>) {
                Some(Ok(index)) => self.layout.subject.family.variables[index].clone(),
                Some(Err(_)) => fresh(&token[1..], self.layout),
                None if is_word(first) && rest.starts_with('(') => self.function(token)?,
                None => token.into(),
            };
        }
        Some(written)
    }

    /// What to call a function by, which is defined on first use if need be.
    fn function(&mut self, name: &str) -> Option<String> {
        if let Some(known) = self.called.iter().find(|known| known.0 == name) {
            return Some(known.1.clone());
        }
        let is_hidden = self.program.is_global(name);
        let definition = match (
            &self.layout.form,
            DEFINITIONS.iter().find(|(defined, _)| *defined == name),
        ) {
            (Form::Word(_, letters), _) if name == "codes" => {
                format!(
                    "(word) = [index({}, c) for c in word]",
                    Value::text(text::joined(letters, ""))
                )
            }
            (_, Some((_, definition))) if is_hidden || !lang::is_built_in(name) => {
                definition.to_string()
            }
            _ => return (!is_hidden).then(|| name.into()),
        };
        let given = fresh(name, self.layout);
        self.called.push((name.into(), given.clone()));
        let definition = self.write(&definition)?;
        self.definitions.push(format!("def {given}{definition}"));
        Some(given)
    }
}

/// The length of the string literal that `text` starts with.
fn string_length(text: &str) -> usize {
    let mut is_escaped = true;
    let closes = |character: char| {
        !std::mem::replace(&mut is_escaped, false) && {
            is_escaped = character == '\\';
            character == '"'
        }
    };
    text.find(closes).map_or(text.len(), |end| end + 1)
}

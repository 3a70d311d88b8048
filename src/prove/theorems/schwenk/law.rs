//! Writes the theorem's law in the rule language. It needs lists and definitions, which a built tree cannot hold.

use std::sync::Arc;

use super::form::TakeAway;
use crate::base::{Budget, OrLimit, Result, text};
use crate::emit::formula;
use crate::ir::{Binary, Function, Node, Program};
use crate::lang::{self, Text};

/// The definitions of the law. `F(x)` stands for the limit after a take of `x`, and `$` for the game's parameters.
///
/// `hs[0]` is a lost heap, and each later item is the lost heap that the one before it grows by. `climb` takes up to
/// `2 ** depth` strides, so that its recursion is shallow.
const DEFINITIONS: [(&str, &str); 6] = [
    ("last_lost", "(n$) = climb(n, [1, 1], bitlen(n)$)[0]"),
    (
        "climb",
        "(n, hs, depth$) = if F(hs[0]) < hs[0] or hs[0] + hs[1] > n then hs\n    \
         else if depth > 0 then climb(n, climb(n, hs, depth - 1$), depth - 1$)\n    \
         else with_lag(grown(hs, min(n - hs[0], F(hs[1]) - hs[0] + hs[1]) / hs[1])$)",
    ),
    (
        "with_lag",
        "(hs$) = if len(hs) == 1 then with_lag(hs + [1]$)\n    \
         else if F(hs[1]) >= hs[0] or F(hs[0]) < hs[0] then hs\n    \
         else with_lag([hs[0]] + grown(with_lag(hs[1..<len(hs)]$), 1)$)",
    ),
    (
        "grown",
        "(hs, times) = [hs[0] + times * hs[1]] + hs[1..<len(hs)]",
    ),
    ("least_part", "(n$) = part_below(n, last_lost(n$)$)"),
    (
        "part_below",
        "(n, h$) = if n == h then n else least_part((n - 1) % h + 1$)",
    ),
];
/// A law that only asks whether the heap is lost needs this many of them.
const FOR_LOST_HEAPS: usize = 4;
/// The built-in functions that the definitions call.
const BUILT_IN: [&str; 4] = ["bitlen", "len", "min", "max"];

pub(super) struct WrittenLaw {
    /// The rules, with the law's definitions added.
    pub program: Program,
    pub definitions: Vec<String>,
    pub law: Arc<Function>,
    /// The least amount that wins, as a function of the same variables.
    pub least_part: Arc<Function>,
}

impl WrittenLaw {
    /// `None` if the rules hide a built-in function that the law needs.
    pub(super) fn new(
        program: &Program,
        variables: &[String],
        form: &TakeAway,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        if BUILT_IN.iter().any(|name| program.is_global(name)) {
            return Ok(None);
        }
        let writer = Writer {
            program,
            variables,
            form,
        };
        let mut definitions = writer.definitions();
        let mut program = program.clone();
        let mut read = |text: String| {
            lang::law(&mut program, &Text::closed("law", text), variables, budget).or_fault()
        };
        let Some(law) = read(format!(
            "law {}\n{}",
            writer.body(),
            text::joined(&definitions, "\n")
        ))?
        else {
            return Ok(None);
        };
        let Some(least_part) = read(writer.call("least_part"))? else {
            return Ok(None);
        };
        if form.is_opening() {
            definitions.truncate(FOR_LOST_HEAPS);
        }
        Ok(Some(Self {
            program,
            definitions,
            law,
            least_part,
        }))
    }
}

/// Writes the law's text with names that the rules leave free.
struct Writer<'a> {
    program: &'a Program,
    variables: &'a [String],
    form: &'a TakeAway,
}

impl Writer<'_> {
    fn name(&self, wanted: &str) -> String {
        let is_free =
            |name: &String| !self.program.is_global(name) && !self.variables.contains(name);
        let numbered = (2..).map(|number| format!("{wanted}_{number}"));
        [wanted.to_owned()]
            .into_iter()
            .chain(numbered)
            .find(is_free)
            .unwrap_or_default()
    }

    /// The variables that the limit depends on, each after a comma.
    fn parameters(&self, names: &[String]) -> String {
        let used = (0..names.len()).filter(|&slot| self.form.next_limit.mentions(slot));
        used.map(|slot| format!(", {}", names[slot])).collect()
    }

    fn call(&self, function: &str) -> String {
        format!(
            "{}({}{})",
            self.name(function),
            self.variables[self.form.heap],
            self.parameters(self.variables)
        )
    }

    fn definitions(&self) -> Vec<String> {
        let renamed = |name: &String| {
            if ["n", "h", "hs", "depth", "times"].contains(&name.as_str()) {
                format!("{name}_0")
            } else {
                name.clone()
            }
        };
        let names: Vec<String> = self.variables.iter().map(renamed).collect();
        let write = |(name, rest): (&str, &str)| {
            let mut text = format!("def {name}{rest}");
            for (function, _) in DEFINITIONS {
                text = text.replace(
                    &format!("{function}("),
                    &format!("{}(", self.name(function)),
                );
            }
            for amount in ["hs[0]", "hs[1]"] {
                let limit = formula(
                    &self.form.next_limit,
                    &[&names[..], &[amount.into()]].concat(),
                );
                text = text.replace(&format!("F({amount})"), &limit);
            }
            text.replace('$', &self.parameters(&names))
        };
        DEFINITIONS.map(write).into()
    }

    fn body(&self) -> String {
        let heap = &self.variables[self.form.heap];
        match &self.form.limit {
            None => format!("{heap} > 0"),
            Some(_) if self.form.is_opening() => {
                format!("{heap} > 0 and {} < {heap}", self.call("last_lost"))
            }
            Some(limit) => {
                let names = [self.variables, &[self.call("least_part")]].concat();
                let is_allowed =
                    Node::slot(self.variables.len()).join(Binary::AtMost, limit.clone());
                format!("{heap} > 0 and {}", formula(&is_allowed, &names))
            }
        }
    }
}

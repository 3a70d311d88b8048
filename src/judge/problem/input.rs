//! A problem's input as text, with the line and the name in every fault.

use std::io::Read;

use super::run::{Place, Source};
use crate::base::{Budget, Error, Int, Result, text};
use crate::ir::{Binary, Value};
use crate::judge::kernel::Portable;
use crate::judge::scanner::{Scanner, is_line_end};

/// Only so many places where the input passes its limits are named.
const MOST_WARNINGS: usize = 5;

pub(super) struct Input<'a> {
    scanner: Scanner<'a, Portable>,
    budget: &'a Budget,
    warnings: Vec<String>,
    unnamed_warnings: u64,
    totals: Vec<Int>,
}

impl<'a> Input<'a> {
    pub(super) fn new(bytes: &'a mut dyn Read, budget: &'a Budget) -> Self {
        Self {
            scanner: Scanner::new(Portable, bytes),
            budget,
            warnings: Vec::new(),
            unnamed_warnings: 0,
            totals: Vec::new(),
        }
    }

    /// Fails if anything is left.
    pub(super) fn expect_end(&mut self) -> Result<()> {
        let Some(found) = self.scanner.skip_spaces()? else { return Ok(()) };
        let found = text::quoted(found);
        Err(self
            .scanner
            .fault(format_args!("the input goes on with {found}, but the problem has read all that it wants")))
    }

    /// Where the input passed its stated limits.
    pub(super) fn warnings(mut self) -> Vec<String> {
        if self.unnamed_warnings > 0 {
            self.warnings
                .push(format!("the input passes its limits in {}", text::counted(self.unnamed_warnings, "more place")));
        }
        self.warnings
    }

    fn warn(&mut self, cause: impl FnOnce() -> String) {
        if self.warnings.len() < MOST_WARNINGS {
            self.warnings.push(format!("line {}: {}", self.scanner.line(), cause()));
        } else {
            self.unnamed_warnings += 1;
        }
    }

    /// Warns if `number` is not among `limits`. `subject` ends in its verb.
    fn hold_to(&mut self, limits: &Value, number: &Int, subject: impl FnOnce() -> String) -> Result<()> {
        if Binary::NotIn.apply(&number.clone().into(), limits, self.budget)?.bool()? {
            let [number, limits] = [number.to_string(), limits.to_string()].map(|shown| text::shortened(&shown));
            self.warn(|| format!("{} {number}, outside the stated {limits}", subject()));
        }
        Ok(())
    }
}

/// The symbol that a character stands for: itself, or failing that the same letter in the other case.
fn symbol(character: char, symbols: &str) -> Option<char> {
    let exact = symbols.contains(character).then_some(character);
    exact.or_else(|| symbols.chars().find(|symbol| symbol.eq_ignore_ascii_case(&character)))
}

impl Source for Input<'_> {
    fn integer(&mut self, place: &Place, range: &Value) -> Result<Int> {
        let is_negative = self.scanner.skip_spaces()? == Some('-');
        if is_negative {
            self.scanner.at += 1;
            if !self.scanner.peek()?.is_some_and(|next| next.is_ascii_digit()) {
                return Err(self.scanner.stray('-', format_args!("where {place} should be")));
            }
        }
        let magnitude = self.scanner.number(place)?;
        let number = if is_negative { -&magnitude } else { magnitude };
        self.hold_to(range, &number, || format!("{place} is"))?;
        Ok(number)
    }

    /// A word of a fixed length may have spaces between its symbols, but stays on its line.
    fn word(&mut self, place: &Place, lengths: &Value, symbols: &str) -> Result<String> {
        let fixed = lengths.int().ok().map(Int::saturate);
        let mut word = Vec::new();
        if fixed == Some(0) {
            return Ok(String::new());
        }
        if self.scanner.skip_spaces()?.is_none() {
            return Err(self.scanner.fault(format_args!("the input ends before {place}")));
        }
        loop {
            let is_short = fixed.is_some_and(|fixed| (word.len() as u64) < fixed);
            let next = self.scanner.skip_while(|next| is_short && text::is_space(next) && !is_line_end(next))?;
            let Some(character) = next.filter(|&next| !text::is_space(next)) else { break };
            let Some(symbol) = symbol(character, symbols) else {
                let error = self.scanner.stray(character, format_args!("in {place}"));
                return Err(error.help(format!("its symbols are \"{}\"", text::shortened(symbols))));
            };
            self.budget.grow(&mut word, 1)?;
            word.push(symbol);
            self.scanner.at += character.len_utf8();
        }
        match fixed {
            Some(fixed) if fixed != word.len() as u64 => {
                let found = text::counted(word.len(), "symbol");
                return Err(self.scanner.fault(format_args!("{place} has {found}, but should have {fixed}")));
            }
            Some(_) => {}
            None => self.hold_to(lengths, &word.len().into(), || format!("the length of {place} is"))?,
        }
        Ok(word.into_iter().collect())
    }

    fn has_more(&mut self) -> Result<bool> {
        Ok(self.scanner.skip_spaces()?.is_some())
    }

    fn breaks(&mut self, promise: &str) -> Result<()> {
        self.warn(|| format!("the input does not keep to `require {}`", text::caption(promise)));
        Ok(())
    }

    fn totals(&mut self) -> &mut Vec<Int> {
        &mut self.totals
    }

    fn blame(&self, error: Error) -> Error {
        error.help(format!("this was met with the input read up to line {}", self.scanner.line()))
    }
}

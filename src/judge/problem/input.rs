//! Reads a problem's input from text. An error names the line and the variable. A value outside its stated limits is
//! only a warning.

use std::io::Read;

use super::graphs::{Edge, Flaw, Outline};
use super::run::{Boundary, Place, Source, is_within};
use crate::base::{Budget, Error, Int, Result, text};
use crate::ir::{Binary, GraphForm, Value};
use crate::judge::kernel::Portable;
use crate::judge::scanner::{Scanner, is_line_end};

/// Only so many places where the input passes its limits are named.
const MOST_WARNINGS: usize = 5;

pub(super) struct Input<'a> {
    scanner: Scanner<'a, Portable>,
    budget: &'a Budget,
    /// The first few places where the input passes its limits.
    warnings: Vec<String>,
    /// How many such places there are in all, and how many of them surely lie before any closing line.
    breaches: usize,
    accepted_breaches: usize,
    /// How many numbers and letters have been read.
    weight: u64,
}

impl<'a> Input<'a> {
    pub(super) fn new(bytes: &'a mut dyn Read, budget: &'a Budget) -> Self {
        Self {
            scanner: Scanner::new(Portable, bytes),
            budget,
            warnings: Vec::new(),
            breaches: 0,
            accepted_breaches: 0,
            weight: 0,
        }
    }

    /// Fails if anything is left.
    pub(super) fn expect_end(&mut self) -> Result<()> {
        let Some(found) = self.scanner.skip_spaces()? else {
            return Ok(());
        };
        let found = text::quoted(found);
        Err(self.scanner.fault(format_args!(
            "the input goes on with {found}, but the problem has read all that it wants"
        )))
    }

    /// Where the input passed its stated limits.
    pub(super) fn warnings(mut self) -> Vec<String> {
        let unnamed = self.breaches - self.warnings.len();
        if unnamed > 0 {
            self.warnings.push(format!(
                "the input passes its limits in {}",
                text::counted(unnamed, "more place")
            ));
        }
        self.warnings
    }

    fn warn(&mut self, cause: impl FnOnce() -> String) {
        self.record_breach(|input| format!("line {}: {}", input.scanner.line(), cause()));
    }

    fn record_breach(&mut self, warning: impl FnOnce(&Self) -> String) {
        if self.warnings.len() < MOST_WARNINGS {
            self.warnings.push(warning(self));
        }
        self.breaches += 1;
    }

    /// One end of an edge, counted from 0.
    fn vertex(&mut self, place: &Place, outline: Outline) -> Result<usize> {
        self.weight += 1;
        let number: Int = match self.scanner.plain_number() {
            Some(number) => number.into(),
            None => self.any_integer(place)?,
        };
        let vertices = outline.first..outline.first + outline.vertices;
        match number.to_usize().filter(|vertex| vertices.contains(vertex)) {
            Some(vertex) => Ok(vertex - outline.first),
            None => Err(self.scanner.fault(format_args!(
                "{} is no vertex of {place}, which has {}..={}",
                text::shortened(&number.to_string()),
                vertices.start,
                vertices.end as i64 - 1
            ))),
        }
    }

    /// Reads on for as long as the letters could spell one of the place's closing words, and gives them.
    fn closing_prefix(&mut self, place: &Place) -> Result<String> {
        let mut prefix = String::new();
        while let Some(next) = self.scanner.peek()?
            && place.closing_words().any(|word| {
                word.strip_prefix(&prefix)
                    .is_some_and(|rest| rest.starts_with(next))
            })
        {
            prefix.push(next);
            self.scanner.at += next.len_utf8();
        }
        Ok(prefix)
    }

    /// The symbol that a character of the word at `place` stands for: itself, or else the same letter in the other
    /// case.
    fn letter(&mut self, character: char, symbols: &str, place: &Place) -> Result<char> {
        if symbols.contains(character) {
            return Ok(character);
        }
        symbols
            .chars()
            .find(|symbol| symbol.eq_ignore_ascii_case(&character))
            .ok_or_else(|| {
                let error = self.scanner.stray(character, format_args!("in {place}"));
                error.help(format!("its symbols are \"{}\"", text::shortened(symbols)))
            })
    }

    /// Reads a number of any sign and size, and names what is wrong if there is none.
    fn any_integer(&mut self, place: &Place) -> Result<Int> {
        let is_negative = self.scanner.skip_spaces()? == Some('-');
        if is_negative {
            self.scanner.at += 1;
            if !self
                .scanner
                .peek()?
                .is_some_and(|next| next.is_ascii_digit())
            {
                return Err(self
                    .scanner
                    .stray('-', format_args!("where {place} should be")));
            }
        }
        let magnitude = self.scanner.number(place)?;
        Ok(if is_negative { -&magnitude } else { magnitude })
    }

    /// Warns if `number` is not among `limits`. `subject` ends in its verb.
    fn check_limits(
        &mut self,
        limits: &Value,
        number: &Int,
        subject: impl FnOnce() -> String,
    ) -> Result<()> {
        if Binary::NotIn
            .apply(&number.clone().into(), limits, self.budget)?
            .bool()?
        {
            let [number, limits] =
                [number.to_string(), limits.to_string()].map(|shown| text::shortened(&shown));
            self.warn(|| format!("{} {number}, outside the stated {limits}", subject()));
        }
        Ok(())
    }
}

impl Source for Input<'_> {
    fn integer(&mut self, place: &Place, range: &Value) -> Result<Int> {
        self.weight += 1;
        let number = match self.scanner.plain_number() {
            Some(number) => number.into(),
            None => self.any_integer(place)?,
        };
        if !matches!(range, Value::Range(range) if range.contains(&number)) {
            self.check_limits(range, &number, || format!("{place} is"))?;
        }
        Ok(number)
    }

    fn edges(&mut self, place: &Place, outline: Outline) -> Result<Vec<Edge>> {
        let mut edges = Vec::new();
        let mut lines = Vec::new();
        for index in 0..outline.edges {
            self.budget.spend(2)?;
            self.budget.grow(&mut edges, 1)?;
            let tail = self.vertex(place, outline)?;
            let head = match outline.form {
                GraphForm::Parents => index + 1,
                _ => self.vertex(place, outline)?,
            };
            edges.push([tail, head]);
            lines.push(self.scanner.line());
        }
        let Some((index, flaw)) = outline.flaw(&edges) else {
            return Ok(edges);
        };
        let [tail, head] = edges[index].map(|end| end + outline.first);
        let fault = match flaw {
            Flaw::Loop => "is a loop",
            Flaw::Repeat => "is given twice",
            Flaw::Cycle => "lies on a cycle",
        };
        let message = format!(
            "line {}: the edge {tail} {head} of {place} {fault}",
            lines[index]
        );
        if outline.form != GraphForm::Graph {
            let wanted = if outline.form == GraphForm::Dag {
                "a `dag`"
            } else {
                "a tree"
            };
            return Err(Error::input(format!("{message}, so that is not {wanted}")));
        }
        self.record_breach(|_| message);
        Ok(edges)
    }

    /// A word of a fixed length may have spaces between its symbols, but stays on its line.
    fn word(&mut self, place: &Place, lengths: &Value, symbols: &str) -> Result<String> {
        let fixed = lengths.as_int().map(Int::saturate);
        let mut word = Vec::new();
        if fixed == Some(0) {
            return Ok(String::new());
        }
        if self.scanner.skip_spaces()?.is_none() {
            return Err(self
                .scanner
                .fault(format_args!("the input ends before {place}")));
        }
        let prefix = self.closing_prefix(place)?;
        if place.closing_words().any(|closing| closing == prefix)
            && self.scanner.peek()?.is_none_or(text::is_space)
        {
            if !is_within(&prefix, lengths, symbols, self.budget)? {
                self.warn(|| {
                    format!(
                        "{place} is the closing word `{prefix}`, but the input does not stop there"
                    )
                });
            }
            return Ok(prefix);
        }
        for character in prefix.chars() {
            word.push(self.letter(character, symbols, place)?);
        }
        loop {
            let is_short = fixed.is_some_and(|fixed| (word.len() as u64) < fixed);
            let next = self
                .scanner
                .skip_while(|next| is_short && text::is_space(next) && !is_line_end(next))?;
            let Some(character) = next.filter(|&next| !text::is_space(next)) else {
                break;
            };
            let symbol = self.letter(character, symbols, place)?;
            self.budget.grow(&mut word, 1)?;
            word.push(symbol);
            self.scanner.at += character.len_utf8();
        }
        match fixed {
            Some(fixed) if fixed != word.len() as u64 => {
                let found = text::counted(word.len(), "symbol");
                return Err(self
                    .scanner
                    .fault(format_args!("{place} has {found}, but should have {fixed}")));
            }
            Some(_) => {}
            None => self.check_limits(lengths, &word.len().into(), || {
                format!("the length of {place} is")
            })?,
        }
        self.weight += word.len() as u64;
        Ok(word.into_iter().collect())
    }

    fn has_more(&mut self) -> Result<bool> {
        Ok(self.scanner.skip_spaces()?.is_some())
    }

    fn breaks(&mut self, promise: &str) -> Result<()> {
        self.warn(|| {
            format!(
                "the input does not keep to `require {}`",
                text::caption(promise)
            )
        });
        Ok(())
    }

    fn accept(&mut self) -> Result<()> {
        self.accepted_breaches = self.breaches;
        Ok(())
    }

    fn mark(&mut self, boundary: Boundary) {
        if matches!(boundary, Boundary::Stop) {
            self.breaches = self.accepted_breaches;
            self.warnings.truncate(self.breaches);
        }
    }

    fn has_passed_its_limits(&self) -> bool {
        self.breaches > 0
    }

    fn weight(&self) -> u64 {
        self.weight
    }

    fn blame(&self, error: Error) -> Error {
        error.help(format!(
            "this was met with the input read up to line {}",
            self.scanner.line()
        ))
    }
}

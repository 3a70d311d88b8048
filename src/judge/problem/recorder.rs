//! Keeps the tokens that a source gives, so that its input can be written again in the plain layout.

use super::draft::Token;
use super::graphs::{Edge, Outline};
use super::run::{Boundary, Place, Source};
use crate::base::{Error, Int, Result};
use crate::ir::{GraphForm, Value};

pub(super) struct Recorder<S> {
    pub source: S,
    pub tokens: Vec<Token>,
}

impl<S> Recorder<S> {
    pub(super) fn new(source: S) -> Self {
        Self {
            source,
            tokens: Vec::new(),
        }
    }
}

impl<S: Source> Source for Recorder<S> {
    fn integer(&mut self, place: &Place, range: &Value) -> Result<Int> {
        let number = self.source.integer(place, range)?;
        self.tokens.push(Token::Integer(number.clone()));
        Ok(number)
    }

    fn word(&mut self, place: &Place, lengths: &Value, symbols: &str) -> Result<String> {
        let word = self.source.word(place, lengths, symbols)?;
        self.tokens.push(Token::Word(word.clone()));
        Ok(word)
    }

    fn edges(&mut self, place: &Place, outline: Outline) -> Result<Vec<Edge>> {
        let edges = self.source.edges(place, outline)?;
        let written = if outline.form == GraphForm::Parents {
            1
        } else {
            2
        };
        let ends = edges.iter().flat_map(|edge| &edge[..written]);
        self.tokens
            .extend(ends.map(|end| Token::Integer((end + outline.first).into())));
        Ok(edges)
    }

    fn has_more(&mut self) -> Result<bool> {
        self.source.has_more()
    }

    fn breaks(&mut self, promise: &str) -> Result<()> {
        self.source.breaks(promise)
    }

    fn accept(&mut self) -> Result<()> {
        self.source.accept()
    }

    fn blame(&self, error: Error) -> Error {
        self.source.blame(error)
    }

    fn mark(&mut self, boundary: Boundary) {
        self.source.mark(boundary);
    }
}

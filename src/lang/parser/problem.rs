//! The statements of a `problem`. Their words are special only where a statement starts.

use super::expression::level;
use super::items::unbound;
use super::{Owner, Parser};
use crate::base::{Error, Result, Span, text};
use crate::ir::{Guess, Limits, Node, Op, Statement};
use crate::lang::lexer::Token;

const STATEMENTS: [&str; 9] = [
    "limits", "cases", "read", "stop", "let", "require", "play", "law", "print",
];

pub(in crate::lang) struct ProblemItem {
    /// The place of the word `problem`.
    pub span: Span,
    pub statements: Vec<Statement>,
    pub limits: Limits,
    pub law: Option<Guess>,
}

impl Parser<'_> {
    pub(super) fn at_problem(&self) -> bool {
        self.token == Token::Name("problem")
    }

    pub(super) fn problem(&mut self) -> Result<ProblemItem> {
        let span = self.span;
        self.advance()?;
        if !self.eat(":")? {
            return Err(self
                .unexpected("`:`")
                .help("a problem starts with `problem:`, and has no name"));
        }
        let mut statements = Vec::new();
        let mut limits = None;
        let mut law = None;
        while !matches!(
            self.token,
            Token::EndOfText | Token::Mark("game" | "misere" | "def")
        ) && !self.at_problem()
        {
            if self.at("law") {
                law = Some(self.guess(&statements, law.is_some())?);
            } else if self.token != Token::Name("limits") {
                statements.push(self.statement()?);
            } else if limits.is_none() {
                limits = Some(self.limits()?);
            } else {
                let error = Error::input("a problem has at most one `limits`").at(self.span);
                return Err(error.help("state both in one, as in `limits 1 s, 64 MB`"));
            }
        }
        if !statements.iter().any(Statement::is_print) {
            let error = Error::input("this problem prints nothing").at(span);
            return Err(error.help(
                "end it with a line such as `print if wins then \"First\" else \"Second\"`",
            ));
        }
        Ok(ProblemItem {
            span,
            statements,
            limits: limits.unwrap_or_default(),
            law,
        })
    }

    fn guess(&mut self, earlier: &[Statement], is_second: bool) -> Result<Guess> {
        if is_second {
            return Err(Error::input("a problem has at most one `law`").at(self.span));
        }
        let Some(Statement::Play(_, position)) = earlier.last() else {
            let error =
                Error::input("a problem's `law` comes right after the `play` that it is about");
            return Err(error
                .at(self.span)
                .help("a game's `law` comes after its moves"));
        };
        self.advance()?;
        Ok(Guess {
            played: position.span,
            body: self.expression()?,
        })
    }

    fn statement(&mut self) -> Result<Statement> {
        let start = self.span;
        let word = match self.token {
            Token::Name(word) | Token::Mark(word) if STATEMENTS.contains(&word) => word,
            _ => return Err(self.no_statement()),
        };
        self.advance()?;
        Ok(match word {
            "cases" => Statement::Cases {
                range: self.case_count()?,
                counter: unbound("case", start),
            },
            "read" => Statement::Read(self.several(Self::item)?),
            "stop" => Statement::Stop(self.expect("if").and_then(|()| self.expression())?),
            "require" => Statement::Require(self.expression()?),
            "play" => Statement::Play(unbound("position", start), self.expression()?),
            "print" => {
                let parts = self.printed()?;
                if !self.at("for") {
                    return Ok(Statement::Print(parts));
                }
                let line = Node::new(Op::List, parts, start.to(self.previous));
                Statement::PrintEach(self.clauses(line, Owner::Print(start))?)
            }
            _ => {
                let pattern = self.pattern()?;
                Statement::Let(pattern, self.expect("=").and_then(|()| self.expression())?)
            }
        })
    }

    /// The parts of a `print`. Brackets around them all are those of a call, as in other languages, and make no list.
    fn printed(&mut self) -> Result<Vec<Node>> {
        let start = (
            self.lexer.clone(),
            self.token.clone(),
            self.span,
            self.previous,
        );
        if self.eat("(")? {
            let parts = self.elements(")")?.nodes;
            if parts.len() > 1 && !self.at(",") && !self.at_operator() {
                return Ok(parts);
            }
        }
        (self.lexer, self.token, self.span, self.previous) = start;
        self.several(Self::expression)
    }

    fn no_statement(&self) -> Error {
        let error = self.unexpected("a statement");
        let error = match self.token {
            Token::Name(name) => error.suggest(name, STATEMENTS.into_iter()),
            Token::Mark("for") => {
                error.help("to add up many components, write `sum(... for h in ...)`")
            }
            _ => error,
        };
        error.help(format!(
            "a statement starts with one of {}",
            text::joined(STATEMENTS, ", ")
        ))
    }

    fn case_count(&mut self) -> Result<Option<Node>> {
        if self.token == Token::Name("until") {
            self.advance()?;
            return self.expect("end").map(|()| None);
        }
        if !self.eat("in")? {
            return Err(self
                .unexpected("`in` or `until`")
                .help("write `cases in 1..=100`, or `cases until end`"));
        }
        self.above(level::RANGE).map(Some)
    }

    /// One or more, parted by commas.
    fn several<T>(&mut self, mut one: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut all = vec![one(self)?];
        while self.eat(",")? {
            all.push(one(self)?);
        }
        Ok(all)
    }
}

//! The statements of a `problem`. Their words are special only where a statement starts.

use super::Parser;
use super::expression::level;
use crate::base::{Error, Result, Span, text};
use crate::ir::{Binary, Item, Limits, Named, Node, Op, Statement, Variable};
use crate::lang::lexer::Token;

const STATEMENTS: [&str; 8] = [
    "limits", "cases", "read", "stop", "let", "require", "play", "print",
];

pub(in crate::lang) struct ProblemItem {
    /// The place of the word `problem`.
    pub span: Span,
    pub statements: Vec<Statement>,
    pub limits: Limits,
}

fn unbound(text: &str, span: Span) -> Variable {
    Variable {
        name: Named {
            text: text.into(),
            span,
        },
        slot: 0,
    }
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
        while !matches!(
            self.token,
            Token::EndOfText | Token::Mark("game" | "misere" | "def")
        ) && !self.at_problem()
        {
            if self.token != Token::Name("limits") {
                statements.push(self.statement()?);
            } else if limits.is_none() {
                limits = Some(self.limits()?);
            } else {
                let error = Error::input("a problem has at most one `limits`").at(self.span);
                return Err(error.help("state both in one, as in `limits 1 s, 64 MB`"));
            }
        }
        if !statements
            .iter()
            .any(|statement| matches!(statement, Statement::Print(_)))
        {
            let error = Error::input("this problem prints nothing").at(span);
            return Err(error.help(
                "end it with a line such as `print if wins then \"First\" else \"Second\"`",
            ));
        }
        Ok(ProblemItem {
            span,
            statements,
            limits: limits.unwrap_or_default(),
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
            "print" => Statement::Print(self.printed()?),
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

    fn item(&mut self) -> Result<Item> {
        let head = self.above(level::RANGE)?;
        if self.token == Token::Name("of") {
            self.advance()?;
            self.deepen()?;
            let items = if self.eat("(")? {
                self.separated(")", Self::item)?
            } else {
                vec![self.item()?]
            };
            self.depth -= 1;
            if items.is_empty() {
                return Err(Error::input("nothing is read here").at(self.previous));
            }
            return Ok(Item::Repeated {
                count: head,
                items,
                lists: Vec::new(),
            });
        }
        let forms = "write `n in 1..=100`, `row[m] in \"HT\"` or `n of a in 1..=1e9`";
        if !self.eat("in")? {
            return Err(self
                .unexpected("`in` or `of`")
                .help("all that is read has its limits")
                .help(forms));
        }
        let limits = self.above(level::RANGE)?;
        let letters = match &limits.op {
            Op::Const(value) => value.str().ok(),
            _ => None,
        };
        match (&head.op, &head.args[..], letters) {
            (Op::Name(name), _, None) => Ok(Item::Integer {
                variable: unbound(name, head.span),
                range: limits,
            }),
            (Op::Name(name), ..) => Err(Error::input("a word needs its length")
                .at(head.span)
                .help(format!(
                    "write `{name}[n]`, or with a range `{name}[1..=100]`"
                ))),
            (
                Op::Binary(Binary::Index),
                [
                    Node {
                        op: Op::Name(name),
                        span,
                        ..
                    },
                    length,
                ],
                Some(symbols),
            ) => {
                if symbols.is_empty() || symbols.contains(text::is_space) {
                    return Err(Error::input(
                        "a word has at least one symbol, and none is a space",
                    )
                    .at(limits.span));
                }
                Ok(Item::Word {
                    variable: unbound(name, *span),
                    length: length.clone(),
                    symbols: symbols.into(),
                })
            }
            (
                Op::Binary(Binary::Index),
                [
                    Node {
                        op: Op::Name(name), ..
                    },
                    length,
                ],
                None,
            ) => {
                let count = text::shortened(&self.text[length.span.range()]);
                Err(Error::input("a word's symbols are written as a string")
                    .at(limits.span)
                    .help(format!(
                        "a list of numbers is read by `{count} of {name} in ...`"
                    )))
            }
            _ => Err(Error::input("expected a name to read into")
                .at(head.span)
                .help(forms)),
        }
    }
}

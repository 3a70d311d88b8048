//! The items of a `read` statement.

use super::Parser;
use super::expression::level;
use crate::base::{Error, Result, Span, text};
use crate::ir::{Binary, GraphForm, Item, Layout, Named, Node, Op, Variable};
use crate::lang::lexer::Token;

pub(super) fn unbound(text: &str, span: Span) -> Variable {
    Variable {
        name: Named {
            text: text.into(),
            span,
        },
        slot: 0,
    }
}

impl Parser<'_> {
    pub(super) fn item(&mut self) -> Result<Item> {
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
                layout: self.layout(&items)?,
                items,
                lists: Vec::new(),
            });
        }
        if let (Op::Name(name), Token::Name("as")) = (&head.op, &self.token) {
            self.advance()?;
            return self.graph(unbound(name, head.span));
        }
        let forms =
            "write `n in 1..=100`, `row[m] in \"HT\"`, `n of a in 1..=1e9` or `t as tree(1..=n)`";
        if !self.eat("in")? {
            return Err(self
                .unexpected("`in` or `of`")
                .help("all that is read has its limits")
                .help(forms));
        }
        let limits = self.above(level::RANGE)?;
        let letters = match &limits.op {
            Op::Const(value) => value.as_str(),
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

    /// Unless the text says otherwise, plain numbers share a line, and anything else has its own.
    fn layout(&mut self, items: &[Item]) -> Result<Layout> {
        if self.token != Token::Name("on") {
            let is_plain = matches!(items, [Item::Integer { .. }]);
            return Ok(if is_plain {
                Layout::OneLine
            } else {
                Layout::SeparateLines
            });
        }
        self.advance()?;
        let (layout, words) = match self.token {
            Token::Name("one") => (Layout::OneLine, ["one", "line"]),
            _ => (Layout::SeparateLines, ["separate", "lines"]),
        };
        for word in words {
            if self.token != Token::Name(word) {
                return Err(self.unexpected("`on one line` or `on separate lines`"));
            }
            self.advance()?;
        }
        Ok(layout)
    }

    fn graph(&mut self, variable: Variable) -> Result<Item> {
        let names = GraphForm::ALL.map(GraphForm::name);
        let Some(form) = GraphForm::ALL
            .into_iter()
            .find(|form| self.token == Token::Name(form.name()))
        else {
            let error = self.unexpected(&format!("one of {}", text::joined(names, ", ")));
            return Err(match self.token {
                Token::Name(name) => error.suggest(name, names.into_iter()),
                _ => error,
            });
        };
        let has_count = !matches!(form, GraphForm::Tree | GraphForm::Parents);
        let usage = format!(
            "write `{}(1..=n{})`",
            form.name(),
            if has_count { ", m" } else { "" }
        );
        let start = self.span;
        self.advance()?;
        self.expect("(").map_err(|error| error.help(&usage))?;
        let mut args = self.separated(")", Self::expression)?.into_iter();
        match (args.next(), args.next(), args.next()) {
            (Some(vertices), edges, None)
                if vertices.is_range() && edges.is_some() == has_count =>
            {
                Ok(Item::Graph {
                    variable,
                    form,
                    vertices,
                    edges,
                })
            }
            _ => {
                let wanted = if has_count {
                    " and the number of its edges"
                } else {
                    ""
                };
                let error = Error::input(format!(
                    "`{}` takes the range of its vertices{wanted}",
                    form.name()
                ));
                Err(error.at(start.to(self.previous)).help(usage))
            }
        }
    }
}

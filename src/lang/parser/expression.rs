//! Expressions, by precedence climbing.

use super::Parser;
use crate::base::{Error, Result, Span, stack, text};
use crate::ir::{Binary, Node, Op, Unary, Value};
use crate::lang::lexer::Token;

/// How tightly the operators bind, loosest first.
pub(super) mod level {
    pub(super) const OR: u8 = 1;
    pub(super) const AND: u8 = 2;
    pub(super) const NOT: u8 = 3;
    pub(super) const COMPARE: u8 = 4;
    pub(in crate::lang::parser) const RANGE: u8 = 5;
    pub(super) const BIT_OR: u8 = 6;
    pub(super) const XOR: u8 = 7;
    pub(super) const BIT_AND: u8 = 8;
    pub(super) const SHIFT: u8 = 9;
    pub(super) const SUM: u8 = 10;
    pub(super) const PRODUCT: u8 = 11;
    pub(super) const NEGATE: u8 = 12;
    pub(super) const POWER: u8 = 13;
}

/// What stands between two brackets.
pub(super) struct Elements {
    pub nodes: Vec<Node>,
    is_comprehension: bool,
    ends_in_comma: bool,
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Result<Node> {
        self.above(0)
    }

    /// An expression whose operators bind at least as tightly as `least`.
    pub(super) fn above(&mut self, least: u8) -> Result<Node> {
        let outer = std::mem::take(&mut self.deepest);
        self.deepen()?;
        let node = stack::for_level(|| self.operators(least))?;
        self.depth -= 1;
        self.deepest = self.deepest.max(outer);
        Ok(node)
    }

    fn operators(&mut self, least: u8) -> Result<Node> {
        let start = self.span;
        let mut left = self.prefixed()?;
        // Whether `left` is a sum that was begun here, to which a further `+` adds an argument.
        let mut adding = false;
        loop {
            if self.token == Token::BareDots && level::RANGE >= least {
                return Err(self.bare_range(start));
            }
            if self.at("[") {
                self.advance()?;
                let index = self.expression()?;
                if self.at(",") {
                    return Err(self.second_index(&index));
                }
                self.expect("]")?;
                left = Node::new(
                    Op::Binary(Binary::Index),
                    vec![left, index],
                    start.to(self.previous),
                );
            } else if level::COMPARE >= least
                && let Some(comparison) = self.comparison()
            {
                left = self.chain(left, comparison, start)?;
            } else if let Some((binding, op)) =
                self.infix().filter(|(binding, _)| *binding >= least)
            {
                self.advance()?;
                let right = self.above(if binding == level::POWER {
                    level::NEGATE
                } else {
                    binding + 1
                })?;
                let extends_sum = adding && op == Binary::Add;
                adding = op == Binary::Add;
                if extends_sum {
                    self.budget.grow(&mut left.args, 1)?;
                    left.args.push(right);
                    left.span = start.to(self.previous);
                    continue;
                }
                left = Node::new(Op::Binary(op), vec![left, right], start.to(self.previous));
            } else {
                return Ok(left);
            }
            adding &= left.op == Op::Binary(Binary::Add);
            // The new node pushes everything before it one level down.
            self.reach(self.deepest + 1)?;
        }
    }

    fn bare_range(&mut self, start: Span) -> Error {
        let dots = self.span;
        let first = text::shortened(&self.text[start.to(self.previous).range()]);
        let last = self.advance().and_then(|_| self.above(level::RANGE + 1));
        let last = last.map_or_else(
            |_| "n".into(),
            |node| text::shortened(&self.text[node.span.range()]),
        );
        Error::input(format!(
            "`{}` does not say whether the range includes its end",
            &self.text[dots.range()]
        ))
        .at(dots)
        .help(format!(
            "write `{first}..={last}` to include it, or `{first}..<{last}` to leave it out"
        ))
    }

    /// The error for `xs[a, b]`, at its comma.
    fn second_index(&mut self, first: &Node) -> Error {
        let error = self.unexpected("`]`");
        let Ok(second) = self.advance().and_then(|_| self.expression()) else {
            return error;
        };
        let [first, second] =
            [first, &second].map(|node| text::shortened(&self.text[node.span.range()]));
        error.help(format!("write `[{first}..={second}]` for a range, or `[{first}][{second}]` for an entry of a grid"))
    }

    /// Whether the token would carry on an expression that has just ended.
    pub(super) fn at_operator(&self) -> bool {
        self.token == Token::BareDots
            || self.at("[")
            || self.comparison().is_some()
            || self.infix().is_some()
    }

    fn infix(&self) -> Option<(u8, Binary)> {
        let Token::Mark(mark) = self.token else {
            return None;
        };
        Some(match mark {
            "+" => (level::SUM, Binary::Add),
            "or" => (level::OR, Binary::Or),
            "and" => (level::AND, Binary::And),
            "..=" => (level::RANGE, Binary::Through),
            "..<" => (level::RANGE, Binary::Until),
            "|" => (level::BIT_OR, Binary::BitOr),
            "xor" => (level::XOR, Binary::Xor),
            "&" => (level::BIT_AND, Binary::BitAnd),
            "<<" => (level::SHIFT, Binary::ShiftLeft),
            ">>" => (level::SHIFT, Binary::ShiftRight),
            "-" => (level::SUM, Binary::Subtract),
            "*" => (level::PRODUCT, Binary::Multiply),
            "/" => (level::PRODUCT, Binary::Divide),
            "%" => (level::PRODUCT, Binary::Remainder),
            "**" => (level::POWER, Binary::Power),
            _ => return None,
        })
    }

    fn comparison(&self) -> Option<Binary> {
        let Token::Mark(mark) = self.token else {
            return None;
        };
        Some(match mark {
            "==" => Binary::Equal,
            "!=" => Binary::NotEqual,
            "<" => Binary::Less,
            "<=" => Binary::AtMost,
            ">" => Binary::Greater,
            ">=" => Binary::AtLeast,
            "in" => Binary::In,
            "not" => Binary::NotIn,
            _ => return None,
        })
    }

    fn chain(&mut self, left: Node, first: Binary, start: Span) -> Result<Node> {
        let mut args = vec![left];
        let mut comparisons = Vec::new();
        let mut next = Some(first);
        while let Some(comparison) = next {
            self.advance()?;
            if comparison == Binary::NotIn {
                self.expect("in")?;
            }
            comparisons.push(comparison);
            args.push(self.above(level::COMPARE + 1)?);
            next = self.comparison();
        }
        let op = if comparisons.len() == 1 {
            Op::Binary(first)
        } else {
            Op::Chain(comparisons.into())
        };
        Ok(Node::new(op, args, start.to(self.previous)))
    }

    fn prefixed(&mut self) -> Result<Node> {
        let start = self.span;
        let starts = ["if", "not", "-", "(", "[", "true", "false", "end", "law"];
        match self.token {
            Token::Mark(mark) if !starts.contains(&mark) => {
                return Err(self.unexpected("an expression"));
            }
            Token::BareDots | Token::EndOfText => return Err(self.unexpected("an expression")),
            Token::Name("return") => {
                return Err(self.unexpected("an expression").help("leave out `return`"));
            }
            _ => {}
        }
        let (op, args) = match self.advance()? {
            Token::Int(int) => (Op::Const(int.into()), Vec::new()),
            Token::Text(text) => (Op::Const(Value::text(text)), Vec::new()),
            Token::File(path) => (Op::File(path.into()), Vec::new()),
            Token::Name(name) | Token::Mark(name @ "law") => match self.eat("(")? {
                true => (Op::Call(name.into()), self.elements(")")?.nodes),
                false => (Op::Name(name.into()), Vec::new()),
            },
            Token::Mark("if") => {
                let condition = self.expression()?;
                let yes = self.expect("then").and_then(|()| self.expression())?;
                (
                    Op::If,
                    vec![
                        condition,
                        yes,
                        self.expect("else").and_then(|()| self.expression())?,
                    ],
                )
            }
            Token::Mark("not") => (Op::Unary(Unary::Not), vec![self.above(level::NOT)?]),
            Token::Mark("-") => (Op::Unary(Unary::Negate), vec![self.above(level::NEGATE)?]),
            Token::Mark("end") => (Op::End, Vec::new()),
            Token::Mark(bracket @ ("(" | "[")) => return self.bracketed(bracket, start),
            word => (
                Op::Const(Value::Bool(word == Token::Mark("true"))),
                Vec::new(),
            ),
        };
        Ok(Node::new(op, args, start.to(self.previous)))
    }

    /// Expressions parted by commas, or one comprehension with no brackets of its own.
    pub(super) fn elements(&mut self, close: &str) -> Result<Elements> {
        let mut count = 0;
        let mut is_comprehension = false;
        let mut ends_in_comma = false;
        let nodes = self.separated(close, |parser| {
            count += 1;
            let element = parser.expression()?;
            ends_in_comma = parser.at(",");
            if !matches!(parser.token, Token::Mark("for" | "if" | "let")) {
                return Ok(element);
            }
            let comprehension = parser.clauses(element, super::Owner::Expression)?;
            if count > 1 || parser.at(",") {
                let error =
                    Error::input("a comprehension beside other values needs brackets of its own");
                return Err(error.at(comprehension.span).help("write `[... for ...]`"));
            }
            is_comprehension = true;
            Ok(comprehension)
        })?;
        Ok(Elements {
            nodes,
            is_comprehension,
            ends_in_comma,
        })
    }

    fn bracketed(&mut self, bracket: &str, start: Span) -> Result<Node> {
        let Elements {
            nodes: mut items,
            is_comprehension,
            ends_in_comma,
        } = self.elements(if bracket == "(" { ")" } else { "]" })?;
        let span = start.to(self.previous);
        if items.len() == 1 && (is_comprehension || bracket == "(" && !ends_in_comma) {
            return Ok(Node {
                span,
                ..items.remove(0)
            });
        }
        let constants = items.iter().map(|item| {
            if let Op::Const(value) = &item.op {
                Some(value.clone())
            } else {
                None
            }
        });
        Ok(match constants.collect() {
            Some(values) => Node::new(
                Op::Const(Value::list(values).map_err(|error| error.at(span))?),
                Vec::new(),
                span,
            ),
            None => Node::new(Op::List, items, span),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Budget;

    #[test]
    fn a_comment_has_no_say_in_whether_brackets_make_a_list() {
        let op = |text| {
            Parser::new(text, &Budget::endless())
                .and_then(Parser::whole_expression)
                .unwrap()
                .op
        };
        assert_eq!(op("(a, # one item\n)"), Op::List);
        assert_eq!(op("(a # first,\n)"), Op::Name("a".into()));
    }
}

//! Builds trees from tokens: games, definitions and clauses here, and expressions and problems in their own files.

mod expression;
mod items;
mod limits;
mod problem;

use super::lexer::{Lexer, RESERVED, Token};
use crate::base::{Budget, Error, Result, Span, text};
use crate::ir::{Guard, Named, Node, Op, Pattern};
pub(super) use problem::ProblemItem;

/// The depth of the deepest tree. A chain of `+` adds one level; a chain of another operator adds one for each.
const MAX_DEPTH: usize = 500;

pub(super) struct GameItem {
    pub name: Named,
    pub params: Vec<Named>,
    pub misere: bool,
    pub domain: Option<Node>,
    pub moves: Vec<Node>,
    pub law: Option<Node>,
}

pub(super) struct DefItem {
    pub name: Named,
    /// `None` for a constant.
    pub params: Option<Vec<Named>>,
    pub body: Node,
}

#[derive(Default)]
pub(super) struct Items {
    pub games: Vec<GameItem>,
    pub defs: Vec<DefItem>,
    pub problems: Vec<ProblemItem>,
}

/// What some clauses belong to, with the place of its word.
#[derive(Clone, Copy)]
enum Owner {
    Expression,
    Move(Span),
    /// A `let` that starts a line and is not indented deeper is the next statement.
    Print(Span),
}

pub(super) struct Parser<'a> {
    text: &'a str,
    budget: &'a Budget,
    lexer: Lexer<'a>,
    token: Token<'a>,
    span: Span,
    previous: Span,
    depth: usize,
    /// The greatest depth reached within the expression being read.
    deepest: usize,
}

impl<'a> Parser<'a> {
    pub(super) fn new(text: &'a str, budget: &'a Budget) -> Result<Self> {
        if text.len() > text::MAX_BYTES {
            return Err(Error::limit(format!(
                "the text is larger than {} MiB",
                text::MAX_BYTES >> 20
            )));
        }
        let mut lexer = Lexer::new(text);
        let (token, span) = lexer.next()?;
        Ok(Self {
            text,
            budget,
            lexer,
            token,
            span,
            previous: Span::default(),
            depth: 0,
            deepest: 0,
        })
    }

    /// A file of games, definitions and a problem.
    pub(super) fn file(mut self) -> Result<Items> {
        let mut items = Items::default();
        loop {
            match self.token {
                Token::EndOfText => return Ok(items),
                Token::Mark("def") => items.defs.push(self.def()?),
                Token::Mark("game" | "misere") => items.games.push(self.game(&mut items.defs)?),
                _ if self.at_problem() => items.problems.push(self.problem()?),
                Token::Name("limits" | "cases" | "read" | "play" | "print") => {
                    return Err(self
                        .unexpected("`game` or `def`")
                        .help("statements stand under `problem:`"));
                }
                Token::Mark("move" | "law") => {
                    return Err(self
                        .unexpected("`game` or `def`")
                        .help("moves and laws stand under `game NAME(n):`"));
                }
                _ if items.games.is_empty() => return Err(self.unexpected("`game` or `def`")),
                _ => {
                    let error = self.unexpected("`move`, `law`, `game` or `def`");
                    let help =
                        "write `move` before each option, or join the parts of one option with `+`";
                    return Err(if self.at(",") {
                        error.help(help)
                    } else {
                        error
                    });
                }
            }
        }
    }

    /// A law as `find` prints it, or a bare expression, with any definitions before or after it.
    pub(super) fn law(mut self) -> Result<(Node, Vec<DefItem>)> {
        let mut defs = Vec::new();
        while self.at("def") {
            defs.push(self.def()?);
        }
        if self.at("law") && !self.text[self.span.end as usize..].starts_with('(') {
            self.advance()?;
        }
        let law = self.expression()?;
        while self.at("def") {
            defs.push(self.def()?);
        }
        self.finish((law, defs))
    }

    pub(super) fn whole_expression(mut self) -> Result<Node> {
        let node = self.expression()?;
        if self.at("for") {
            return Err(self
                .unexpected("the end")
                .help("to add up many components, write `sum(... for h in ...)`"));
        }
        self.finish(node)
    }

    /// An expression and its clauses, if any.
    pub(super) fn family(mut self) -> Result<Node> {
        let body = self.expression()?;
        let node = self.clauses(body, Owner::Expression)?;
        self.finish(node)
    }

    fn finish<T>(self, result: T) -> Result<T> {
        if self.token == Token::EndOfText {
            Ok(result)
        } else {
            Err(self.unexpected("an operator or the end"))
        }
    }

    fn advance(&mut self) -> Result<Token<'a>> {
        self.budget.spend(1)?;
        let (token, span) = self.lexer.next()?;
        self.previous = std::mem::replace(&mut self.span, span);
        Ok(std::mem::replace(&mut self.token, token))
    }

    fn at(&self, mark: &str) -> bool {
        matches!(self.token, Token::Mark(found) if found == mark)
    }

    fn eat(&mut self, mark: &str) -> Result<bool> {
        Ok(self.at(mark) && self.advance().map(|_| true)?)
    }

    fn expect(&mut self, mark: &str) -> Result<()> {
        if self.eat(mark)? {
            Ok(())
        } else {
            Err(self.unexpected(&format!("`{mark}`")))
        }
    }

    fn unexpected(&self, wanted: &str) -> Error {
        let written = text::shortened(&self.text[self.span.range()]);
        let found = if self.token == Token::EndOfText {
            "the end".to_owned()
        } else {
            format!("`{written}`")
        };
        let error = Error::input(format!("expected {wanted}, but found {found}")).at(self.span);
        match self.token {
            Token::Mark("=") => error.help("equality is `==`, and a value is named with `let NAME = ...`"),
            Token::Mark("else") => error.help("a choice is written `if CONDITION then A else B`"),
            Token::Mark(":") if wanted.contains(']') => error.help("a slice is written `xs[a..<b]`"),
            Token::Mark(":") => {
                error.help("only a game's heading ends in `:`; write `move g(n - k) for k in ... if ...`")
            }
            Token::Name("elif") => error.help("write `else if`"),
            Token::Name("mod") => error.help("write `%`"),
            Token::Name("when" | "unless" | "while") => error.help("a move's condition starts with `if`"),
            Token::Name("to") => error.help("a range is written `1..=n`"),
            Token::Name(_) | Token::Int(_) | Token::Mark("(") if self.text[self.previous.range()].starts_with('@') => {
                error.help("a path with a space or a bracket needs quotes, as in `@\"my files/heaps.txt\"`")
            }
            Token::Name(name) => error.suggest(name, RESERVED.into_iter()),
            _ => error,
        }
    }

    fn name(&mut self) -> Result<Named> {
        match self.token {
            Token::Name(name) => self.advance().map(|_| Named {
                text: name.into(),
                span: self.previous,
            }),
            Token::Mark(word) if RESERVED.contains(&word) => Err(self
                .unexpected("a name")
                .help(format!("`{word}` is a reserved word"))),
            _ => Err(self.unexpected("a name")),
        }
    }

    /// Items parted by commas, after their opening bracket.
    fn separated<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close)? {
            self.budget.grow(&mut items, 1)?;
            items.push(item(self)?);
            if !self.eat(",")? && !self.at(close) {
                return Err(self.unexpected(&format!("`,` or `{close}`")));
            }
        }
        items.shrink_to_fit();
        Ok(items)
    }

    fn params(&mut self) -> Result<Vec<Named>> {
        self.expect("(")?;
        self.separated(")", |parser| {
            let name = parser.name()?;
            if matches!(parser.token, Token::Name(_) | Token::Mark(":")) {
                return Err(parser
                    .unexpected("`,` or `)`")
                    .help("parameters are bare names, with no types"));
            }
            Ok(name)
        })
    }

    fn def(&mut self) -> Result<DefItem> {
        self.advance()?;
        let name = self.name()?;
        let params = if self.at("(") {
            Some(self.params()?)
        } else {
            None
        };
        if !self.eat("=")? {
            let error = Error::input("expected `=` after the definition's name").at(self.span);
            return Err(error.help("a definition is one expression, as in `def double(n) = 2 * n`"));
        }
        Ok(DefItem {
            name,
            params,
            body: self.expression()?,
        })
    }

    /// A game. Definitions may stand among its moves, as they do when a law is pasted in.
    fn game(&mut self, defs: &mut Vec<DefItem>) -> Result<GameItem> {
        let misere = self.eat("misere")?;
        self.expect("game")?;
        let name = self.name()?;
        let params = self.params()?;
        let domain = if self.eat("where")? {
            Some(self.expression()?)
        } else {
            None
        };
        if self.at("=") {
            return Err(self.unexpected("`:`"));
        } else if !self.eat(":")? {
            let error = Error::input("a game's heading ends in `:`").at(Span {
                start: self.previous.end,
                ..self.previous
            });
            return Err(error.help(format!(
                "write `game {}(...):`, with any condition after `where`",
                name.text
            )));
        }
        let mut game = GameItem {
            name,
            params,
            misere,
            domain,
            moves: Vec::new(),
            law: None,
        };
        loop {
            let start = self.span;
            if self.eat("move")? {
                let body = self.expression()?;
                game.moves.push(self.clauses(body, Owner::Move(start))?);
            } else if self.at("def") {
                defs.push(self.def()?);
            } else if self.eat("law")? {
                if game.law.replace(self.expression()?).is_some() {
                    return Err(Error::input("a game has at most one law").at(start));
                }
            } else if game.moves.is_empty()
                && !self.at_problem()
                && !matches!(
                    self.token,
                    Token::Mark("game" | "misere") | Token::EndOfText
                )
            {
                return Err(self
                    .unexpected("`move`")
                    .help("a move comes first, then its clauses: `move g(n - k) for k in 1..=3`"));
            } else {
                return Ok(game);
            }
        }
    }

    /// The width of the indentation of the line that holds `span`.
    fn indentation(&self, span: Span) -> usize {
        let before = &self.text[..span.start as usize];
        let line =
            &before[memchr::memrchr2(b'\n', b'\r', before.as_bytes()).map_or(0, |at| at + 1)..];
        let margin = line
            .chars()
            .take_while(|&character| text::is_space(character));
        margin.fold(0, |width, character| match character {
            '\t' => width / 8 * 8 + 8,
            '\u{feff}' => width,
            _ => width + 1,
        })
    }

    /// The clauses after `body`.
    fn clauses(&mut self, body: Node, owner: Owner) -> Result<Node> {
        let mut args = Vec::new();
        let depth = self.depth;
        while let Token::Mark(word @ ("for" | "if" | "let")) = self.token {
            let start = self.span;
            let stands_apart = |owner: Span| {
                let gap = &self.text[self.previous.end as usize..start.start as usize];
                gap.contains(['\n', '\r']) && self.indentation(start) <= self.indentation(owner)
            };
            if word == "let" && matches!(owner, Owner::Print(print) if stands_apart(print)) {
                break;
            }
            if matches!(owner, Owner::Move(word) if stands_apart(word)) {
                let error = Error::input(format!(
                    "this `{word}` is not indented deeper than the `move` before it"
                ));
                return Err(error.at(start).help(
                    "indent it to continue that move, or put it after the move that it guards",
                ));
            }
            self.advance()?;
            self.deepen()?;
            let op = match word {
                "for" => {
                    let pattern = self.pattern()?;
                    if self.at(",") && matches!(pattern, Pattern::Bind { .. }) {
                        return Err(self
                            .unexpected("`in`")
                            .help("several names take brackets: `for (a, b) in ...`"));
                    }
                    self.expect("in").map(|()| Op::For(pattern))?
                }
                "let" => {
                    let pattern = self.pattern()?;
                    self.expect("=").map(|()| Op::Let(pattern))?
                }
                _ => Op::Filter(Guard::Plain),
            };
            let source = self.expression()?;
            args.push(Node::new(op, vec![source], start.to(self.previous)));
        }
        self.depth = depth;
        let span = body.span.to(self.previous);
        args.push(body);
        Ok(Node::new(Op::Each, args, span))
    }

    fn pattern(&mut self) -> Result<Pattern> {
        let close = if self.eat("(")? {
            ")"
        } else if self.eat("[")? {
            "]"
        } else {
            return Ok(Pattern::Bind {
                name: self.name()?,
                slot: 0,
            });
        };
        self.deepen()?;
        let parts = self.separated(close, Self::pattern)?;
        self.depth -= 1;
        Ok(Pattern::Tuple(parts))
    }

    /// Goes one level down in the tree.
    fn deepen(&mut self) -> Result<()> {
        self.depth += 1;
        self.reach(self.depth)
    }

    /// Notes that the tree is this deep, and fails if that is too deep to run.
    fn reach(&mut self, depth: usize) -> Result<()> {
        self.deepest = self.deepest.max(depth);
        if depth > MAX_DEPTH {
            return Err(
                Error::limit(format!("expressions nest more than {MAX_DEPTH} deep here"))
                    .at(self.span),
            );
        }
        Ok(())
    }
}

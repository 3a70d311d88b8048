//! Turns a parsed tree into one that can run: names become slots and calls, files are read, and each node gets its type.
//! Whatever is surely wrong is refused here.

mod closing;
mod names;
mod problem;
mod totals;

use std::sync::Arc;

use super::files;
use super::parser::Parser;
use crate::base::{Budget, Error, Result, Source, Span, stack, text};
use crate::ir::{
    Binary, FileForm, Formula, Function, Global, Named, Node, Op, Origin, Pattern, Program, Type,
    Unary, Value,
};
use problem::Stage;

/// A user's text, and whether `@FILE` in it may read files.
#[derive(Clone, Debug)]
pub(crate) struct Text {
    pub source: Arc<Source>,
    pub reads_files: bool,
}

impl Text {
    /// A text that may read no files.
    pub(crate) fn closed(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            source: Source::new(name, text),
            reads_files: false,
        }
    }

    /// What `read` makes of the text. An error points into it.
    pub(super) fn parsed<'t, T>(
        &'t self,
        budget: &'t Budget,
        read: impl FnOnce(Parser<'t>) -> Result<T>,
    ) -> Result<T> {
        Parser::new(&self.source.text, budget)
            .and_then(read)
            .map_err(|error| error.within(&self.source))
    }
}

pub(super) struct CheckedRules {
    pub domain: Option<Node>,
    pub moves: Vec<Node>,
    pub slots: usize,
}

/// What the place of an expression demands of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Anything,
    Position,
    /// A move, or a family: clauses whose body is a position.
    Positions,
    Condition,
    Law,
}

/// Functions of other languages, and what to write for them.
const FOREIGN: [(&str, &str); 13] = [
    (
        "range",
        "write `0..<n` for `range(n)`, and `a..<b` for `range(a, b)`",
    ),
    ("pow", "write `a ** b`"),
    ("sqrt", "write `isqrt(n)`, which rounds down"),
    ("log2", "write `bitlen(n) - 1`"),
    ("floor", "leave it out: `/` already rounds down"),
    ("ceil", "write `(a + b - 1) / b`"),
    ("int", "leave it out: every number is an integer"),
    (
        "list",
        "leave it out: a range can be used wherever a list can",
    ),
    ("set", "write `unique(xs)`"),
    ("size", "write `len(xs)`"),
    ("__gcd", "write `gcd(a, b)`"),
    ("__builtin_popcount", "write `popcount(n)`"),
    ("rows", "`rows` reads a file, as in `rows(@FILE)`"),
];

pub(super) struct Checker<'a> {
    program: &'a Program,
    text: &'a Text,
    budget: &'a Budget,
    /// The names in scope, with their slots. No two bindings share a slot.
    scope: Vec<(Box<str>, usize)>,
    slots: usize,
    /// In a family, the unknown names met so far, which become its variables.
    free: Option<Vec<(Named, usize)>>,
    /// In a law, its parameters.
    law_params: Option<Vec<String>>,
    stage: Stage,
    /// A definition may ask about positions, as a problem does.
    is_in_definition: bool,
}

impl<'a> Checker<'a> {
    pub(super) fn new(program: &'a Program, text: &'a Text, budget: &'a Budget) -> Self {
        Self {
            program,
            text,
            budget,
            scope: Vec::new(),
            slots: 0,
            free: None,
            law_params: None,
            stage: Stage::Outside,
            is_in_definition: false,
        }
    }

    pub(super) fn formula(mut self, mut root: Node, wanted: Wanted) -> Result<Formula> {
        self.check_root(&mut root, wanted)?;
        Ok(Formula {
            root,
            slots: self.slots,
            source: self.text.source.clone(),
        })
    }

    pub(super) fn function(
        mut self,
        name: &str,
        params: &[Named],
        mut body: Node,
        wanted: Wanted,
    ) -> Result<Function> {
        self.is_in_definition = wanted != Wanted::Law;
        self.bind_params(params)?;
        self.check_root(&mut body, wanted)?;
        let params = params.iter().map(|param| param.text.to_string()).collect();
        Ok(Function {
            name: name.into(),
            params,
            body,
            slots: self.slots,
            origin: Origin::Written(self.text.source.clone()),
        })
    }

    pub(super) fn law(mut self, params: &[Named], body: Node) -> Result<Arc<Function>> {
        self.law_params = Some(params.iter().map(|param| param.text.to_string()).collect());
        self.function("law", params, body, Wanted::Law)
            .map(Arc::new)
    }

    /// A family, and its variables that have no clause.
    pub(super) fn family(mut self, mut root: Node) -> Result<(Formula, Vec<(Named, usize)>)> {
        self.free = Some(Vec::new());
        self.check_root(&mut root, Wanted::Positions)?;
        Ok((
            Formula {
                root,
                slots: self.slots,
                source: self.text.source.clone(),
            },
            self.free.unwrap_or_default(),
        ))
    }

    pub(super) fn rules(
        mut self,
        params: &[Named],
        mut domain: Option<Node>,
        mut moves: Vec<Node>,
    ) -> Result<CheckedRules> {
        self.bind_params(params)?;
        domain
            .iter_mut()
            .try_for_each(|domain| self.check_root(domain, Wanted::Condition))?;
        moves
            .iter_mut()
            .try_for_each(|node| self.check_root(node, Wanted::Positions))?;
        Ok(CheckedRules {
            domain,
            moves,
            slots: self.slots,
        })
    }

    fn bind_params(&mut self, params: &[Named]) -> Result<()> {
        for param in params {
            if self.slot_of(&param.text).is_some() {
                let error = Error::input(format!("two parameters are named `{}`", param.text));
                return Err(error.at(param.span).within(&self.text.source));
            }
            self.budget.spend(self.scope.len() as u64 / 8)?;
            self.bind(param);
        }
        Ok(())
    }

    fn bind(&mut self, name: &Named) -> usize {
        self.scope.push((name.text.clone(), self.slots));
        self.slots += 1;
        self.slots - 1
    }

    fn bind_pattern(&mut self, pattern: &mut Pattern) {
        match pattern {
            Pattern::Bind { name, slot } => *slot = self.bind(name),
            Pattern::Tuple(parts) => parts.iter_mut().for_each(|part| self.bind_pattern(part)),
        }
    }

    fn check_root(&mut self, node: &mut Node, wanted: Wanted) -> Result<()> {
        self.check(node, wanted)
            .map_err(|error| error.within(&self.text.source))
    }

    fn check(&mut self, node: &mut Node, wanted: Wanted) -> Result<()> {
        self.budget.spend(1 + self.scope.len() as u64 / 8)?;
        let span = node.span;
        stack::for_level(|| self.resolve(node, wanted)).map_err(|error| error.at(span))?;
        node.ty = self.type_of(node);
        let found = match node.ty {
            Type::Unknown => return Ok(()),
            Type::Int => "a number",
            Type::Bool => "a condition",
            Type::List => "a list",
            Type::Position => "a position",
        };
        let written = || text::shortened(self.text.source.at(span));
        let (wanted, help) = match (wanted, node.ty) {
            (Wanted::Position, Type::Int) if computes_with_positions(node) => (
                "a position",
                "join components with `+` or `sum(...)`, which adds their values by xor".into(),
            ),
            (Wanted::Position, Type::Int) => (
                "a position",
                format!("name the game, as in `nim({})`", written()),
            ),
            (Wanted::Position, Type::List | Type::Bool) => (
                "a position",
                "components are joined with `+` or `sum(...)`".into(),
            ),
            (Wanted::Condition, Type::Int) => (
                "a condition",
                format!("compare it, as in `{} != 0`", written()),
            ),
            (Wanted::Condition, Type::List | Type::Position) => {
                ("a condition", "compare it with something".into())
            }
            (Wanted::Law, Type::List | Type::Position) => (
                "a number or a condition",
                "a law calls itself as `law(...)`".into(),
            ),
            _ => return Ok(()),
        };
        Err(
            Error::input(format!("expected {wanted}, but this is {found}"))
                .at(span)
                .help(help),
        )
    }

    fn check_all(&mut self, nodes: &mut [Node], wanted: Wanted) -> Result<()> {
        nodes
            .iter_mut()
            .try_for_each(|node| self.check(node, wanted))
    }

    fn resolve(&mut self, node: &mut Node, wanted: Wanted) -> Result<()> {
        let position = if wanted == Wanted::Position {
            wanted
        } else {
            Wanted::Anything
        };
        match &mut node.op {
            Op::Name(name) if let Some(word) = self.problem_word(name, node.span)? => *node = word,
            Op::Name(name) => {
                node.op = self.name(&Named {
                    text: name.clone(),
                    span: node.span,
                })?
            }
            Op::Call(name) => {
                let name = Named {
                    span: Span {
                        end: node.span.start + name.len() as u32,
                        ..node.span
                    },
                    text: name.clone(),
                };
                self.call(&name, node, wanted)?;
            }
            Op::File(path) if wanted == Wanted::Position => {
                let text = Text {
                    source: self.open(path)?,
                    reads_files: false,
                };
                let root = text.parsed(self.budget, Parser::whole_expression)?;
                node.op = Op::Included(Arc::new(
                    Checker::new(self.program, &text, self.budget).formula(root, wanted)?,
                ));
            }
            Op::File(_) => self.read(node, FileForm::Integers)?,
            Op::Each => {
                let outer = self.scope.len();
                let clauses = node.args.len() - 1;
                self.check_all(&mut node.args[..clauses], Wanted::Anything)?;
                self.check(
                    &mut node.args[clauses],
                    if wanted == Wanted::Positions {
                        Wanted::Position
                    } else {
                        Wanted::Anything
                    },
                )?;
                self.scope.truncate(outer);
            }
            Op::For(pattern) | Op::Let(pattern) => {
                self.check(&mut node.args[0], Wanted::Anything)?;
                self.bind_pattern(pattern);
            }
            Op::Filter(_) | Op::Unary(Unary::Not) | Op::Binary(Binary::And | Binary::Or) => {
                self.check_all(&mut node.args, Wanted::Condition)?
            }
            Op::If => {
                self.check(&mut node.args[0], Wanted::Condition)?;
                self.check_all(&mut node.args[1..], wanted)?;
            }
            Op::Binary(Binary::Add) => self.check_all(&mut node.args, position)?,
            Op::Binary(Binary::Multiply) => {
                self.check(&mut node.args[0], Wanted::Anything)?;
                let counted = node.args[0].ty == Type::Int
                    && matches!(node.args[1].op, Op::File(_) | Op::Call(_));
                self.check(
                    &mut node.args[1],
                    if counted { position } else { Wanted::Anything },
                )?;
            }
            _ => self.check_all(&mut node.args, Wanted::Anything)?,
        }
        Ok(())
    }

    fn type_of(&self, node: &Node) -> Type {
        match node.op {
            // A definition that comes later has no type yet.
            Op::Def(id) if (id.0 as usize) < self.program.def_count() => {
                self.program.def(id).body.ty
            }
            _ => node.inferred(),
        }
    }

    /// The slot of the innermost variable of that name.
    fn slot_of(&self, name: &str) -> Option<usize> {
        self.scope
            .iter()
            .rfind(|(bound, _)| **bound == *name)
            .map(|&(_, slot)| slot)
    }

    /// Turns `tails(GAME, DRAWING)` into a board whose game has a 1 in the place of each coordinate.
    fn board(&mut self, node: &mut Node, marks: [char; 2]) -> Result<()> {
        let game = &mut node.args[0];
        if let Op::Name(name) = &game.op {
            let count = match self.program.globals.get(name) {
                Some(Global::Game { params, .. }) => params.len(),
                _ => return Err(self.unknown_function(name).at(game.span)),
            };
            *game = Node::new(
                Op::Call(name.clone()),
                vec![Node::new(Op::Name("_".into()), Vec::new(), game.span); count],
                game.span,
            );
        }
        let is_hole = |arg: &Node| matches!(&arg.op, Op::Name(name) if &**name == "_");
        let axes: Vec<usize> = (0..game.args.len())
            .filter(|&index| is_hole(&game.args[index]))
            .collect();
        axes.iter()
            .for_each(|&axis| game.args[axis].op = Op::Const(1.into()));
        self.check(game, Wanted::Anything)?;
        if !matches!(game.op, Op::Game(_)) || !(1..=2).contains(&axes.len()) {
            let error =
                Error::input("a board needs a game with one or two coordinates").at(game.span);
            return Err(error.help(
                "name the game, or mark the coordinates with `_`, as in `tails(f(_, 4), \"HHTT\")`",
            ));
        }
        self.read(&mut node.args[1], FileForm::Drawing)?;
        node.op = Op::Board { axes, marks };
        self.check(&mut node.args[1], Wanted::Anything)
    }

    fn open(&self, path: &str) -> Result<Arc<Source>> {
        if !self.text.reads_files {
            return Err(Error::input("`@FILE` is read only on the command line"));
        }
        let source = files::open(path, self.budget)?;
        if source.text.chars().all(text::is_space) {
            self.program
                .warning
                .get_or_init(|| format!("{} is empty", source.name));
        }
        Ok(source)
    }

    /// Replaces `@FILE` with its content, and leaves any other node alone.
    fn read(&self, node: &mut Node, form: FileForm) -> Result<()> {
        if let Op::File(path) = &node.op {
            let value = self
                .open(path)
                .and_then(|source| files::value(&source, form, self.budget));
            node.op = Op::Const(value.map_err(|error| error.at(node.span))?);
        }
        Ok(())
    }
}

/// Whether positions stand in it as if they were their values, as in `g(a) xor g(b)`.
fn computes_with_positions(node: &Node) -> bool {
    node.ty == Type::Position
        || !matches!(node.op, Op::Ask(_)) && node.args.iter().any(computes_with_positions)
}

fn is_negative_literal(node: &Node) -> bool {
    matches!((&node.op, &node.args[..]), (Op::Unary(Unary::Negate), [Node { op: Op::Const(Value::Int(int)), .. }]) if !int.is_zero())
}

//! Resolves the names of a `problem`, whose statements share one frame.

use super::{Checker, Wanted, closing};
use crate::base::{Error, Result, Span, text};
use crate::ir::{
    Binary, GraphForm, Guess, Item, Limits, Machine, Node, Op, Problem, Question, Statement, Type,
    Value, Variable,
};

/// How far the checker has come in a problem.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    Outside,
    BeforePlay,
    /// The slot holds the position.
    Playing(usize),
}

impl Checker<'_> {
    pub(in crate::lang) fn problem(
        mut self,
        written: Vec<Statement>,
        limits: Limits,
        mut law: Option<Guess>,
    ) -> Result<Problem> {
        self.stage = Stage::BeforePlay;
        let mut statements = self
            .statements(written, &mut law)
            .map_err(|error| error.within(&self.text.source))?;
        closing::stop_early(&mut statements);
        let closing = closing::find(&statements, self.program, self.budget);
        Ok(Problem {
            statements,
            slots: self.slots,
            source: self.text.source.clone(),
            limits,
            closing,
            law,
        })
    }

    fn statements(
        &mut self,
        written: Vec<Statement>,
        law: &mut Option<Guess>,
    ) -> Result<Vec<Statement>> {
        let mut statements = Vec::new();
        for statement in written {
            let parts = match statement {
                Statement::Require(condition) => self.requirements(condition)?,
                other => vec![other],
            };
            for mut part in parts {
                self.statement(&mut part)?;
                if let (Statement::Play(_, position), Some(law)) = (&part, &mut *law)
                    && position.span == law.played
                {
                    self.guess(&mut law.body)?;
                }
                statements.push(part);
            }
        }
        keep_graphs_simple(&mut statements);
        Ok(statements)
    }

    fn guess(&mut self, law: &mut Node) -> Result<()> {
        let stage = std::mem::replace(&mut self.stage, Stage::Outside);
        self.check(law, Wanted::Law)?;
        self.stage = stage;
        Ok(())
    }

    fn statement(&mut self, statement: &mut Statement) -> Result<()> {
        match statement {
            Statement::Cases { range, counter } => {
                range.iter_mut().try_for_each(|range| self.range(range))?;
                counter.slot = self.bind(&counter.name);
            }
            Statement::Read(items) => self.items(items)?,
            Statement::Stop(condition) | Statement::Require(condition) => {
                self.check(condition, Wanted::Condition)?
            }
            Statement::Total { term, .. } => {
                self.check(term, Wanted::Anything)?;
                if !matches!(term.ty, Type::Int | Type::Unknown) {
                    let error =
                        Error::input("`total` adds up one number from each case").at(term.span);
                    return Err(error.help("for a list, write `total(sum(a))` or `total(len(a))`"));
                }
            }
            Statement::Let(pattern, value) => {
                self.check(value, Wanted::Anything)?;
                self.bind_pattern(pattern);
            }
            Statement::Play(variable, position) => {
                self.check(position, Wanted::Position)?;
                variable.slot = self.slots;
                self.slots += 1;
                self.stage = Stage::Playing(variable.slot);
            }
            Statement::Print(parts) => {
                self.check_all(parts, Wanted::Anything)?;
                refuse_positions(parts)?;
            }
            Statement::PrintEach(lines) => {
                self.check(lines, Wanted::Anything)?;
                refuse_positions(&lines.clauses().1.args)?;
            }
        }
        Ok(())
    }

    fn range(&mut self, range: &mut Node) -> Result<()> {
        self.check(range, Wanted::Anything)?;
        match range.ty {
            Type::List | Type::Unknown => self.refuse_slips(range),
            _ => Err(Error::input("expected a range")
                .at(range.span)
                .help("write both ends, as in `1..=100`")),
        }
    }

    /// Refuses limits that can hardly be what was meant: an interval in brackets, and a range with nothing in it.
    fn refuse_slips(&self, limits: &Node) -> Result<()> {
        let written = |node: &Node| text::shortened(self.text.source.at(node.span));
        let constant = Machine::closed(self.program, limits, self.budget);
        let pair = match (&limits.op, &limits.args[..]) {
            (Op::List, [first, last]) => Some([written(first), written(last)]),
            (Op::Const(Value::List(list)), _) if let [first, last] = &list.items[..] => {
                Some([first.to_string(), last.to_string()])
            }
            _ => None,
        };
        if let Some([first, last]) = pair
            && constant.as_ref().is_none_or(skips_numbers)
        {
            let mut error = Error::input(format!(
                "`{}` is a list of two numbers, not an interval",
                written(limits)
            ))
            .at(limits.span)
            .help(format!(
                "write `{first}..={last}` for all the numbers from one to the other"
            ));
            error = match constant {
                Some(_) => error.help(format!(
                    "for just these two, put the greater first: `[{last}, {first}]`"
                )),
                None => error.help(format!("for just these two, write `[{first}] + [{last}]`")),
            };
            return Err(error);
        }
        if constant.is_some_and(|range| range.length().is_ok_and(|length| length.is_zero())) {
            let error =
                Error::input(format!("the range `{}` is empty", written(limits))).at(limits.span);
            return Err(match &limits.args[..] {
                [first, last] if limits.is_range() => error.help(format!(
                    "a range rises, as in `{}..={}`",
                    written(last),
                    written(first)
                )),
                _ => error,
            });
        }
        Ok(())
    }

    fn items(&mut self, items: &mut [Item]) -> Result<()> {
        let outer = self.scope.len();
        items.iter_mut().try_for_each(|item| self.item(item))?;
        let read = &self.scope[outer..];
        let mut variables = items.iter().flat_map(Item::variables).enumerate();
        match variables.find(|(place, variable)| {
            read[..*place]
                .iter()
                .any(|(name, _)| *name == variable.name.text)
        }) {
            Some((_, Variable { name, .. })) => {
                Err(Error::input(format!("`{}` is read twice", name.text)).at(name.span))
            }
            None => Ok(()),
        }
    }

    fn item(&mut self, item: &mut Item) -> Result<()> {
        match item {
            Item::Integer { variable, range } => {
                self.range(range)?;
                variable.slot = self.bind(&variable.name);
            }
            Item::Word {
                variable, length, ..
            } => {
                self.check(length, Wanted::Anything)?;
                self.refuse_slips(length)?;
                variable.slot = self.bind(&variable.name);
            }
            Item::Graph {
                variable,
                vertices,
                edges,
                ..
            } => {
                self.range(vertices)?;
                edges
                    .iter_mut()
                    .try_for_each(|edges| self.check(edges, Wanted::Anything))?;
                variable.slot = self.bind(&variable.name);
            }
            Item::Repeated {
                count,
                items,
                lists,
                ..
            } => {
                self.check(count, Wanted::Anything)?;
                let outer = self.scope.len();
                self.items(items)?;
                self.scope.truncate(outer);
                let collected = |entry: &Variable| Variable {
                    slot: self.bind(&entry.name),
                    ..entry.clone()
                };
                *lists = items
                    .iter()
                    .flat_map(Item::variables)
                    .map(collected)
                    .collect();
            }
        }
        Ok(())
    }

    /// What a name means in a problem, if it is none of the user's.
    pub(super) fn problem_word(&self, name: &str, span: Span) -> Result<Option<Node>> {
        if self.program.is_global(name) || self.slot_of(name).is_some() {
            return Ok(None);
        }
        match (self.stage, Question::named(name)) {
            (Stage::Outside, _) => Ok(None),
            (_, None) => Ok((name == "case").then(|| Node { span, ..1.into() })),
            (Stage::Playing(slot), Some(question)) => Ok(Some(Node::new(
                Op::Ask(question),
                vec![Node::slot(slot)],
                span,
            ))),
            (Stage::BeforePlay, Some(_)) => Err(Error::input(format!(
                "`{name}` comes before any `play`"
            ))
            .help(format!(
                "state the position first, or name one as in `{name}(g(n))`"
            ))),
        }
    }
}

fn refuse_positions(printed: &[Node]) -> Result<()> {
    match printed.iter().find(|part| part.ty == Type::Position) {
        Some(part) => Err(Error::input("a position cannot be printed")
            .at(part.span)
            .help("print `value(...)`, or choose a word by `wins(...)`")),
        None => Ok(()),
    }
}

/// Lowers the limit on each graph's number of edges to what its vertices allow, so that generated inputs keep to it.
fn keep_graphs_simple(statements: &mut [Statement]) {
    let mut limits = Vec::new();
    for item in statements.iter().flat_map(Statement::items) {
        if let Item::Graph {
            form: GraphForm::Graph,
            vertices,
            edges: Some(edges),
            ..
        } = item
            && let (Op::Slot(slot), Some([first, last])) = (&edges.op, vertices.ends())
            && vertices.free_slots().iter().all(|earlier| earlier < slot)
        {
            let others = last - first;
            limits.push((*slot, others.clone() * (others + 1) / 2));
        }
    }
    for statement in statements {
        let Statement::Read(items) = statement else {
            continue;
        };
        for item in items {
            if let Item::Integer { variable, range } = item
                && let Some((_, most)) = limits.iter().find(|(slot, _)| *slot == variable.slot)
                && let Some([first, last]) = range.ends()
            {
                let last = last.join(Binary::Min, most.clone());
                *range = Node {
                    span: range.span,
                    ..Node::binary(Binary::Through, first, last)
                };
            }
        }
    }
}

/// Whether a list of two integers leaves out some that the interval from the first to the second holds.
fn skips_numbers(pair: &Value) -> bool {
    matches!(pair, Value::List(list) if matches!(&list.items[..], [Value::Int(first), Value::Int(last)] if last - first > 1))
}

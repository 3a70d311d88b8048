//! Interprets a problem's statements. The input comes from a [`Source`], which may read a file or generate it, so
//! judging and generating share this one interpreter.

mod items;

use std::fmt::{self, Write};
use std::sync::Arc;

use super::graphs::{Edge, Outline};
use crate::base::{Budget, Error, Int, Result, Span, text};
use crate::ir::{Args, Binary, Machine, Node, Position, Problem, Statement, Type, Value, Variable};

/// Room for at most so many entries of a list is taken before they are read.
const MOST_RESERVED: u64 = 1 << 20;

/// The variable that is being read, with its index in each list around it.
pub(super) struct Place<'a> {
    pub variable: &'a Variable,
    pub indices: &'a [u64],
    /// How many entries the innermost of those lists has, or 1.
    pub count: u64,
    pub is_case_count: bool,
    /// What it may be in a closing line, whatever its limits are.
    pub closing_values: &'a [Value],
}

impl<'a> Place<'a> {
    fn new(problem: &'a Problem, variable: &'a Variable, indices: &'a [u64], count: u64) -> Self {
        Self {
            variable,
            indices,
            count,
            is_case_count: false,
            closing_values: problem.closing.values_of(variable.slot),
        }
    }

    /// How many values a generator can choose from. It is an error if there are none.
    pub(super) fn count_allowed(&self, allowed: &Value) -> Result<Int> {
        let count = allowed.length()?;
        if count.is_zero() {
            return Err(Error::input(format!("the range of {self} is empty")));
        }
        Ok(count)
    }

    pub(super) fn closing_words(&self) -> impl Iterator<Item = &str> {
        self.closing_values.iter().filter_map(|value| {
            if let Value::Text(word) = value {
                Some(&***word)
            } else {
                None
            }
        })
    }
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_case_count {
            return f.write_str("the count of cases");
        }
        write!(f, "`{}", text::shortened(&self.variable.name.text))?;
        self.indices
            .iter()
            .try_for_each(|index| write!(f, "[{index}]"))?;
        f.write_char('`')
    }
}

/// A boundary in the structure of an input, for a source that records one.
#[derive(Clone, Copy)]
pub(super) enum Boundary {
    LineEnd,
    /// A case, or one pass of a repeated item, starts.
    Start,
    /// It ends. The slot is that of the variable that counts such passes, if one does.
    End(Option<usize>),
    /// A `stop` ends the input. What was read since it was last accepted is its closing line.
    Stop,
}

/// Where a run gets its input. `range` and `lengths` are lists of integers, and a fixed length is an integer.
pub(super) trait Source {
    fn integer(&mut self, place: &Place, range: &Value) -> Result<Int>;

    fn word(&mut self, place: &Place, lengths: &Value, symbols: &str) -> Result<String>;

    /// The edges of a valid graph.
    fn edges(&mut self, place: &Place, outline: Outline) -> Result<Vec<Edge>>;

    fn has_more(&mut self) -> Result<bool>;

    /// Called when the input breaks the promise of a `require`.
    fn breaks(&mut self, promise: &str) -> Result<()>;

    /// Called when everything read so far has been used, so none of it can belong to a closing line.
    fn accept(&mut self) -> Result<()> {
        Ok(())
    }

    /// Adds to a fault of the rules which part of the input led to it.
    fn blame(&self, error: Error) -> Error {
        error
    }

    fn mark(&mut self, _boundary: Boundary) {}

    /// Whether it has given something that the problem's limits and promises do not allow.
    fn has_passed_its_limits(&self) -> bool {
        false
    }

    /// How many numbers and letters it has given, if it counts them.
    fn weight(&self) -> u64 {
        0
    }
}

/// Evaluates statements in place of the interpreter.
pub(super) trait Evaluator {
    /// The `cases` in this place starts a case.
    fn begin_case(&mut self, place: usize);

    /// The values of the expressions of the statement in this place, or `None` to leave it to the interpreter. For a
    /// position it gives some answer about it, which only later statements of its own can use.
    fn evaluate(
        &mut self,
        place: usize,
        machine: &Machine,
        source: &dyn Source,
    ) -> Result<Option<Args>>;

    /// Whether a statement should be tried again after the interpreter has met this error.
    fn recovers_from(&mut self, _error: &Error) -> Result<bool> {
        Ok(false)
    }
}

/// Whether the statement names a position.
pub(super) fn is_positional(statement: &Statement) -> bool {
    match statement {
        Statement::Play(..) => true,
        Statement::Let(_, value) => value.ty == Type::Position,
        _ => false,
    }
}

/// What a run reports to its listener.
pub(super) enum Event<'a> {
    Played(&'a Arc<Position>),
    Printed(&'a str),
}

pub(super) type Listener<'l> = dyn FnMut(Event) -> Result<()> + 'l;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Flow {
    Finished,
    Stopped,
}

pub(super) struct Run<'r, 'm> {
    problem: &'r Problem,
    /// The interpreter, whose current frame holds the problem's variables.
    machine: &'r mut Machine<'m>,
    source: &'r mut dyn Source,
    /// Without a listener, `print` statements are skipped.
    listener: Option<&'r mut Listener<'r>>,
    evaluator: Option<&'r mut dyn Evaluator>,
    /// The places of the statements whose positions the evaluator has dealt with, and the interpreter has not built.
    unbuilt: Vec<usize>,
    /// The position of the first `play`.
    pub played: Option<Arc<Position>>,
    /// The running sum of each `total`.
    pub totals: Vec<Int>,
}

impl<'r, 'm> Run<'r, 'm> {
    pub(super) fn new(
        problem: &'r Problem,
        machine: &'r mut Machine<'m>,
        source: &'r mut dyn Source,
    ) -> Self {
        Self {
            problem,
            machine,
            source,
            listener: None,
            evaluator: None,
            unbuilt: Vec::new(),
            played: None,
            totals: Vec::new(),
        }
    }

    pub(super) fn listening(self, listener: &'r mut Listener<'r>) -> Self {
        Self {
            listener: Some(listener),
            ..self
        }
    }

    pub(super) fn by(self, evaluator: &'r mut dyn Evaluator) -> Self {
        Self {
            evaluator: Some(evaluator),
            ..self
        }
    }

    /// Runs some of the problem's own statements.
    pub(super) fn statements(&mut self, statements: &[Statement]) -> Result<Flow> {
        for (index, statement) in statements.iter().enumerate() {
            let place = self
                .problem
                .statements
                .element_offset(statement)
                .expect("it is one of the problem's");
            self.machine.budget.spend(1)?;
            if matches!(
                statement,
                Statement::Cases { .. }
                    | Statement::Play(..)
                    | Statement::Print(_)
                    | Statement::PrintEach(_)
            ) {
                self.source.accept()?;
            }
            if matches!(
                statement,
                Statement::Cases { .. } | Statement::Read(_) | Statement::Total { .. }
            ) {
                self.build_positions_in(statement)?;
            }
            match statement {
                Statement::Cases { range, counter } => {
                    return self.cases(place, range.as_ref(), counter, &statements[index + 1..]);
                }
                Statement::Read(items) => {
                    self.items(items, &mut Vec::new(), 1)?;
                    self.source.mark(Boundary::LineEnd);
                }
                Statement::Stop(condition) if self.holds(place, condition)? => {
                    self.source.mark(Boundary::Stop);
                    return Ok(Flow::Stopped);
                }
                Statement::Require(condition) if !self.holds(place, condition)? => {
                    self.breaks(condition.span)?;
                }
                Statement::Stop(_) | Statement::Require(_) => {}
                Statement::Total { term, most, span } => self.add_to_total(term, most, *span)?,
                _ if is_positional(statement) => self.name_position(place)?,
                Statement::Let(pattern, node) => {
                    let value = self.values(place)?.swap_remove(0);
                    self.interpret(|machine| {
                        machine
                            .bind(pattern, value)
                            .map_err(|error| error.at(node.span))
                    })?;
                }
                Statement::Print(parts) if self.listener.is_some() => {
                    let values = self.values(place)?;
                    let line = self.interpret(|machine| line(machine, parts, &values))?;
                    self.notify(Event::Printed(&line))?;
                }
                Statement::PrintEach(lines) if self.listener.is_some() => {
                    let parts = &lines.clauses().1.args;
                    for values in self.values(place)?[0].iter()? {
                        let line = self.interpret(|machine| {
                            line(machine, parts, &values.items(machine.budget)?)
                        })?;
                        self.notify(Event::Printed(&line))?;
                    }
                }
                Statement::Print(_) | Statement::PrintEach(_) | Statement::Play(..) => {}
            }
        }
        self.source.accept()?;
        Ok(Flow::Finished)
    }

    fn by_evaluator(&mut self, place: usize) -> Result<Option<Args>> {
        let Some(evaluator) = &mut self.evaluator else {
            return Ok(None);
        };
        evaluator
            .evaluate(place, self.machine, self.source)
            .map_err(|error| self.source.blame(error))
    }

    /// The values of the expressions of a statement that names no position.
    fn values(&mut self, place: usize) -> Result<Args> {
        let statement = &self.problem.statements[place];
        loop {
            if let Some(values) = self.by_evaluator(place)? {
                return Ok(values);
            }
            self.build_positions_in(statement)?;
            let values = self.interpret(|machine| {
                statement
                    .nodes()
                    .into_iter()
                    .map(|node| machine.eval(node))
                    .collect()
            });
            let is_retried = match (&values, &mut self.evaluator) {
                (Err(error), Some(evaluator)) => evaluator.recovers_from(error)?,
                _ => false,
            };
            if !is_retried {
                return values;
            }
        }
    }

    fn holds(&mut self, place: usize, condition: &Node) -> Result<bool> {
        let values = self.values(place)?;
        self.interpret(|_| values[0].bool().map_err(|error| error.at(condition.span)))
    }

    fn name_position(&mut self, place: usize) -> Result<()> {
        if self.by_evaluator(place)?.is_none() {
            return self.build_position(place);
        }
        if !self.unbuilt.contains(&place) {
            self.unbuilt.push(place);
        }
        Ok(())
    }

    fn build_position(&mut self, place: usize) -> Result<()> {
        let statement = &self.problem.statements[place];
        self.unbuilt.retain(|&other| other != place);
        self.build_positions_in(statement)?;
        match statement {
            Statement::Play(variable, node) => self.play(variable, node),
            Statement::Let(pattern, node) => self.interpret(|machine| {
                let position = machine.eval(node)?;
                machine
                    .bind(pattern, position)
                    .map_err(|error| error.at(node.span))
            }),
            _ => unreachable!("no other statement names a position"),
        }
    }

    /// Builds each position that the interpreter needs for a statement.
    fn build_positions_in(&mut self, statement: &Statement) -> Result<()> {
        let statements = &self.problem.statements;
        let is_needed = |place: &usize| {
            statements[*place]
                .slots()
                .into_iter()
                .any(|slot| statement.nodes().iter().any(|node| node.mentions(slot)))
        };
        while let Some(place) = self.unbuilt.iter().copied().find(is_needed) {
            self.build_position(place)?;
        }
        Ok(())
    }

    /// Runs the interpreter, and adds to its errors where they arose in the rules and in the input.
    fn interpret<T>(&mut self, work: impl FnOnce(&mut Machine) -> Result<T>) -> Result<T> {
        work(self.machine).map_err(|error| self.source.blame(error.within(&self.problem.source)))
    }

    fn notify(&mut self, event: Event) -> Result<()> {
        self.listener
            .as_mut()
            .map_or(Ok(()), |listener| listener(event))
    }

    fn breaks(&mut self, promise: Span) -> Result<()> {
        let rules = &self.problem.source;
        self.source
            .breaks(&crate::lang::uncommented(rules.at(promise)))
            .map_err(|error| error.at(promise).within(rules))
    }

    /// Only the case that takes the sum past its bound breaks the promise, so that it is reported once.
    fn add_to_total(&mut self, term: &Node, most: &Int, span: Span) -> Result<()> {
        let amount = self.interpret(|machine| machine.int(term))?;
        let index = self
            .problem
            .totals()
            .take_while(|(earlier, _)| !std::ptr::eq(*earlier, term))
            .count();
        let sums = &mut self.totals;
        if sums.len() <= index {
            sums.resize(index + 1, Int::ZERO);
        }
        let was_kept = sums[index] <= *most;
        sums[index] = &sums[index] + amount;
        if was_kept && sums[index] > *most {
            self.breaks(span)?;
        }
        Ok(())
    }

    fn play(&mut self, variable: &Variable, node: &Node) -> Result<()> {
        let position = self.interpret(|machine| {
            let position = machine.named_position(node)?;
            machine
                .require_inside(&position)
                .map_err(|error| error.at(node.span))?;
            Ok(position)
        })?;
        self.notify(Event::Played(&position))?;
        self.played.get_or_insert_with(|| position.clone());
        self.machine.set(variable.slot, Value::Position(position));
        Ok(())
    }

    fn cases(
        &mut self,
        place: usize,
        range: Option<&Node>,
        counter: &Variable,
        rest: &[Statement],
    ) -> Result<Flow> {
        let mut count = None;
        if let Some(range) = range {
            let range = self.interpret(|machine| limits(machine, range))?;
            let count_place = Place {
                variable: counter,
                indices: &[],
                count: 1,
                is_case_count: true,
                closing_values: &[],
            };
            let read = self.source.integer(&count_place, &range)?;
            self.source.accept()?;
            count = Some(self.natural(read, "the count of cases")?);
            self.source.mark(Boundary::LineEnd);
        } else if !rest.iter().any(|later| {
            matches!(
                later,
                Statement::Read(_) | Statement::Cases { range: Some(_), .. }
            )
        }) {
            let error = Error::input("these cases read nothing, so the input never ends")
                .at(counter.name.span);
            return Err(error.within(&self.problem.source));
        }
        for case in 1_u64.. {
            let has_more = match count {
                Some(count) => case <= count,
                None => self.source.has_more()?,
            };
            if !has_more {
                break;
            }
            self.machine.budget.spend(1)?;
            self.machine.set(counter.slot, case.into());
            self.unbuilt.retain(|&earlier| earlier < place);
            if let Some(evaluator) = &mut self.evaluator {
                evaluator.begin_case(place);
            }
            self.source.mark(Boundary::Start);
            let flow = self.statements(rest)?;
            self.source.mark(Boundary::End(count.map(|_| counter.slot)));
            if flow == Flow::Stopped {
                return Ok(flow);
            }
        }
        Ok(Flow::Finished)
    }

    fn natural(&self, number: Int, name: &str) -> Result<u64> {
        if number.is_negative() {
            return Err(self
                .source
                .blame(Error::input(format!("{name} is negative ({number})"))));
        }
        Ok(number.saturate())
    }
}

/// Evaluates the limits of a variable, which must be a range or a list of integers.
pub(super) fn limits(machine: &mut Machine, node: &Node) -> Result<Value> {
    match machine.eval(node)? {
        range @ Value::Range(_) => Ok(range),
        Value::List(list) if list.items.iter().all(|item| item.as_int().is_some()) => {
            Ok(Value::List(list))
        }
        other => Err(other.mismatch("a range of integers").at(node.span)),
    }
}

/// Whether a word has one of the lengths, and only these symbols.
pub(super) fn is_within(
    word: &str,
    lengths: &Value,
    symbols: &str,
    budget: &Budget,
) -> Result<bool> {
    let test = if matches!(lengths, Value::Int(_)) {
        Binary::Equal
    } else {
        Binary::In
    };
    let has_length = test
        .apply(&word.chars().count().into(), lengths, budget)?
        .bool()?;
    Ok(has_length && word.chars().all(|letter| symbols.contains(letter)))
}

fn line(machine: &Machine, parts: &[Node], values: &[Value]) -> Result<String> {
    let mut line = String::new();
    for (part, value) in parts.iter().zip(values) {
        write_value(value, machine, &mut line).map_err(|error| error.at(part.span))?;
    }
    Ok(line)
}

fn write_value(value: &Value, machine: &Machine, line: &mut String) -> Result<()> {
    match value {
        Value::Text(text) => line.push_str(text),
        Value::Int(_) | Value::Bool(_) => line.push_str(&value.to_string()),
        Value::Position(_) => return Err(value.mismatch("something to print")),
        Value::List(_) | Value::Range(_) => {
            machine
                .budget
                .reserve(value.length()?.saturate(), size_of::<Value>())?;
            for (index, item) in value.iter()?.enumerate() {
                line.push_str(if index == 0 { "" } else { " " });
                write_value(&item, machine, line)?;
            }
        }
    }
    Ok(())
}

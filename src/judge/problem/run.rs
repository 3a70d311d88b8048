//! Runs a problem's statements on numbers and words from some source.

use std::fmt::{self, Write};
use std::sync::Arc;

use crate::base::{Budget, Error, Int, Result, Span, text};
use crate::ir::{Binary, Item, Machine, Node, Op, Position, Problem, Statement, Value, Variable};

/// The variable that is being read, with its index in each list around it.
pub(super) struct Place<'a> {
    pub variable: &'a Variable,
    pub indices: &'a [u64],
    pub is_case_count: bool,
    /// What it may be in a closing line, whatever its limits are.
    pub closing_values: &'a [Value],
}

impl<'a> Place<'a> {
    fn new(problem: &'a Problem, variable: &'a Variable, indices: &'a [u64]) -> Self {
        Self { variable, indices, is_case_count: false, closing_values: problem.closing.values_of(variable.slot) }
    }

    pub(super) fn closing_words(&self) -> impl Iterator<Item = &str> {
        self.closing_values.iter().filter_map(|value| if let Value::Text(word) = value { Some(&***word) } else { None })
    }
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_case_count {
            return f.write_str("the count of cases");
        }
        write!(f, "`{}", text::shortened(&self.variable.name.text))?;
        self.indices.iter().try_for_each(|index| write!(f, "[{index}]"))?;
        f.write_char('`')
    }
}

/// The structure of an input, for a source that writes one.
#[derive(Clone, Copy)]
pub(super) enum Mark {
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

    fn has_more(&mut self) -> Result<bool>;

    /// The input does not keep the promise of a `require`.
    fn breaks(&mut self, promise: &str) -> Result<()>;

    /// All that has been read so far is used, so none of it belongs to a closing line.
    fn accept(&mut self) -> Result<()>;

    /// The running sum of each `total` that has been met, in the order of the statements.
    fn totals(&mut self) -> &mut Vec<Int>;

    /// Adds to a fault of the rules which part of the input led to it.
    fn blame(&self, error: Error) -> Error {
        error
    }

    fn mark(&mut self, _mark: Mark) {}
}

/// What a run gives as it goes.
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
    pub problem: &'r Problem,
    /// It stands in the problem's frame.
    pub machine: &'r mut Machine<'m>,
    pub source: &'r mut dyn Source,
    /// With none, nothing is worked out for `print`.
    pub listener: Option<&'r mut Listener<'r>>,
    /// The position of the first `play`.
    pub played: Option<Arc<Position>>,
}

impl Run<'_, '_> {
    pub(super) fn statements(&mut self, statements: &[Statement]) -> Result<Flow> {
        for (place, statement) in statements.iter().enumerate() {
            self.machine.budget.spend(1)?;
            if matches!(statement, Statement::Cases { .. } | Statement::Play(..) | Statement::Print(_)) {
                self.source.accept()?;
            }
            match statement {
                Statement::Cases { range, counter } => {
                    return self.cases(range.as_ref(), counter, &statements[place + 1..]);
                }
                Statement::Read(items) => {
                    self.items(items, &mut Vec::new())?;
                    self.source.mark(Mark::LineEnd);
                }
                Statement::Stop(condition) if self.work(|machine| machine.test(condition))? => {
                    self.source.mark(Mark::Stop);
                    return Ok(Flow::Stopped);
                }
                Statement::Require(condition) if !self.work(|machine| machine.test(condition))? => {
                    self.breaks(condition.span)?;
                }
                Statement::Stop(_) | Statement::Require(_) => {}
                Statement::Total { term, most, span } => self.add_to_total(term, most, *span)?,
                Statement::Let(pattern, node) => self.work(|machine| {
                    let value = machine.eval(node)?;
                    machine.bind(pattern, value).map_err(|error| error.at(node.span))
                })?,
                Statement::Play(variable, node) => self.play(variable, node)?,
                Statement::Print(parts) if self.listener.is_some() => {
                    let line = self.work(|machine| line(machine, parts))?;
                    self.tell(Event::Printed(&line))?;
                }
                Statement::Print(_) => {}
            }
        }
        self.source.accept()?;
        Ok(Flow::Finished)
    }

    fn work<T>(&mut self, work: impl FnOnce(&mut Machine) -> Result<T>) -> Result<T> {
        work(self.machine).map_err(|error| self.source.blame(error.within(&self.problem.source)))
    }

    fn tell(&mut self, event: Event) -> Result<()> {
        self.listener.as_mut().map_or(Ok(()), |listener| listener(event))
    }

    fn breaks(&mut self, promise: Span) -> Result<()> {
        let rules = &self.problem.source;
        self.source.breaks(rules.at(promise)).map_err(|error| error.at(promise).within(rules))
    }

    /// Only the case that takes the sum past its bound breaks the promise, so that it is reported once.
    fn add_to_total(&mut self, term: &Node, most: &Int, span: Span) -> Result<()> {
        let amount = self.work(|machine| machine.int(term))?;
        let index = self.problem.totals().take_while(|(earlier, _)| !std::ptr::eq(*earlier, term)).count();
        let sums = self.source.totals();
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
        let position = self.work(|machine| {
            let position = machine.named_position(node)?;
            machine.require_inside(&position).map_err(|error| error.at(node.span))?;
            Ok(position)
        })?;
        self.tell(Event::Played(&position))?;
        self.played.get_or_insert_with(|| position.clone());
        self.machine.set(variable.slot, Value::Position(position));
        Ok(())
    }

    fn cases(&mut self, range: Option<&Node>, counter: &Variable, rest: &[Statement]) -> Result<Flow> {
        let mut count = None;
        if let Some(range) = range {
            let range = self.work(|machine| limits(machine, range))?;
            let place = Place { variable: counter, indices: &[], is_case_count: true, closing_values: &[] };
            let read = self.source.integer(&place, &range)?;
            self.source.accept()?;
            count = Some(self.natural(read, "the count of cases")?);
            self.source.mark(Mark::LineEnd);
        } else if !rest.iter().any(|own| matches!(own, Statement::Read(_) | Statement::Cases { range: Some(_), .. })) {
            let error = Error::input("these cases read nothing, so the input never ends").at(counter.name.span);
            return Err(error.within(&self.problem.source));
        }
        for case in 1_u64.. {
            if !count.map_or_else(|| self.source.has_more(), |count| Ok(case <= count))? {
                break;
            }
            self.machine.budget.spend(1)?;
            self.machine.set(counter.slot, case.into());
            self.source.mark(Mark::Start);
            let flow = self.statements(rest)?;
            self.source.mark(Mark::End(count.map(|_| counter.slot)));
            if flow == Flow::Stopped {
                return Ok(flow);
            }
        }
        Ok(Flow::Finished)
    }

    fn natural(&self, number: Int, name: &str) -> Result<u64> {
        if number.is_negative() {
            return Err(self.source.blame(Error::input(format!("{name} is negative ({number})"))));
        }
        Ok(number.saturate())
    }

    fn items(&mut self, items: &[Item], indices: &mut Vec<u64>) -> Result<()> {
        items.iter().try_for_each(|item| self.item(item, indices))
    }

    fn item(&mut self, item: &Item, indices: &mut Vec<u64>) -> Result<()> {
        self.machine.budget.spend(1)?;
        match item {
            Item::Integer { variable, range } => {
                let range = self.work(|machine| limits(machine, range))?;
                let number = self.source.integer(&Place::new(self.problem, variable, indices), &range)?;
                self.machine.set(variable.slot, number.into());
            }
            Item::Word { variable, length, symbols } => {
                let lengths = match self.work(|machine| machine.eval(length))? {
                    Value::Int(fixed) => self.natural(fixed, "the length of a word")?.into(),
                    _ => self.work(|machine| limits(machine, length))?,
                };
                let word = self.source.word(&Place::new(self.problem, variable, indices), &lengths, symbols)?;
                self.machine.budget.reserve(word.len() as u64, 1)?;
                self.machine.set(variable.slot, Value::text(word));
            }
            Item::Repeated { count, items, lists } => self.repeated(count, items, lists, indices)?,
        }
        Ok(())
    }

    fn repeated(&mut self, count: &Node, items: &[Item], lists: &[Variable], indices: &mut Vec<u64>) -> Result<()> {
        let passes = self.work(|machine| machine.int(count))?;
        let passes = self.natural(passes, &format!("the count of `{}`", lists[0].name.text))?;
        let mut counted_by = None;
        count.walk(&mut |node| counted_by = if let Op::Slot(slot) = node.op { Some(slot) } else { counted_by });
        let takes_lines = !matches!(items, [Item::Integer { .. }]);
        let mut columns = vec![Vec::new(); lists.len()];
        for index in 0..passes {
            if takes_lines {
                self.source.mark(Mark::LineEnd);
            }
            self.source.mark(Mark::Start);
            indices.push(index);
            self.items(items, indices)?;
            indices.pop();
            self.source.mark(Mark::End(counted_by));
            for (column, variable) in columns.iter_mut().zip(items.iter().flat_map(Item::variables)) {
                self.machine.budget.grow(column, 1)?;
                column.push(self.machine.slot(variable.slot).clone());
            }
        }
        if takes_lines {
            self.source.mark(Mark::LineEnd);
        }
        for (list, column) in lists.iter().zip(columns) {
            self.machine.set(list.slot, Value::list(column)?);
        }
        Ok(())
    }
}

/// The integers that something may be.
pub(super) fn limits(machine: &mut Machine, node: &Node) -> Result<Value> {
    match machine.eval(node)? {
        range @ Value::Range(_) => Ok(range),
        Value::List(list) if list.items.iter().all(|item| item.int().is_ok()) => Ok(Value::List(list)),
        other => Err(other.mismatch("a range of integers").at(node.span)),
    }
}

/// Whether a word has one of the lengths, and only these symbols.
pub(super) fn is_within(word: &str, lengths: &Value, symbols: &str, budget: &Budget) -> Result<bool> {
    let test = if matches!(lengths, Value::Int(_)) { Binary::Equal } else { Binary::In };
    let has_length = test.apply(&word.chars().count().into(), lengths, budget)?.bool()?;
    Ok(has_length && word.chars().all(|letter| symbols.contains(letter)))
}

fn line(machine: &mut Machine, parts: &[Node]) -> Result<String> {
    let mut line = String::new();
    for part in parts {
        let value = machine.eval(part)?;
        write_value(&value, machine, &mut line).map_err(|error| error.at(part.span))?;
    }
    Ok(line)
}

fn write_value(value: &Value, machine: &Machine, line: &mut String) -> Result<()> {
    match value {
        Value::Text(text) => line.push_str(text),
        Value::Int(_) | Value::Bool(_) => line.push_str(&value.to_string()),
        Value::Position(_) => return Err(value.mismatch("something to print")),
        Value::List(_) | Value::Range(_) => {
            machine.budget.reserve(value.length()?.saturate(), size_of::<Value>())?;
            for (index, item) in value.iter()?.enumerate() {
                line.push_str(if index == 0 { "" } else { " " });
                write_value(&item, machine, line)?;
            }
        }
    }
    Ok(())
}

//! The shapes of what a problem reads, from its stated limits.

use super::order::Known;
use super::shape::most_steps;
use super::{Analysis, Frame, Instance, Interval, Shape};
use crate::base::{Int, Result};
use crate::ir::{Closing, Item, Node, Problem, Statement};

/// A number in a closing line is taken to lie no further from 0 than this, or than its limits or a named value do. The
/// product of two such numbers fits a word.
const FURTHEST_CLOSING_NUMBER: i64 = 1 << 31;

impl<'n> Analysis<'n> {
    pub(super) fn problem(&mut self, problem: &'n Problem) -> Result<()> {
        self.instances[0].slots = vec![Shape::Never; problem.slots];
        let frame = &mut Frame {
            instance: 0,
            slots: vec![Shape::Never; problem.slots],
            known: Known::default(),
        };
        for (place, statement) in problem.statements.iter().enumerate() {
            if let Statement::Stop(condition) = statement
                && problem.closing.conditions.contains(&condition.span)
            {
                self.closing_line(problem, place, condition, frame)?;
            }
            match statement {
                Statement::Cases { range, counter } => {
                    let counts = match range {
                        Some(range) => self.shape(range, frame)?.item(),
                        None => Shape::Never,
                    };
                    let most = counts
                        .integer()
                        .map_or_else(most_steps, |counts| counts.most.clone());
                    self.set(frame, counter.slot, Interval::new(1, most).into());
                }
                Statement::Read(items) => {
                    items.iter().try_for_each(|item| self.item(item, frame))?
                }
                Statement::Stop(condition) | Statement::Require(condition) => {
                    self.shape(condition, frame)?;
                    frame
                        .known
                        .assume(condition, matches!(statement, Statement::Require(_)));
                }
                Statement::Let(pattern, value) => {
                    let shape = self.shape(value, frame)?;
                    self.name(pattern, value, shape, frame);
                }
                Statement::Print(parts) => parts
                    .iter()
                    .try_for_each(|part| self.shape(part, frame).map(drop))?,
                Statement::PrintEach(lines) => drop(self.shape(lines, frame)?),
                Statement::Total { .. } => {}
                Statement::Play(..) => unreachable!("a unit has values in place of positions"),
            }
        }
        Ok(())
    }

    /// Meets the condition of the `stop` in this place, and what it depends on, with values outside their limits. The
    /// statements after it are reached only with values inside.
    fn closing_line(
        &mut self,
        problem: &'n Problem,
        place: usize,
        condition: &'n Node,
        within: &Frame<'n>,
    ) -> Result<()> {
        let closing = &problem.closing;
        let frame = &mut Frame {
            instance: 0,
            slots: within.slots.clone(),
            known: Known::default(),
        };
        for statement in &problem.statements[..place] {
            match statement {
                Statement::Read(items) => items
                    .iter()
                    .for_each(|item| self.lift_limits(item, closing, frame)),
                Statement::Let(pattern, value)
                    if statement
                        .slots()
                        .iter()
                        .any(|slot| closing.slots.contains(slot)) =>
                {
                    let shape = self.shape(value, frame)?;
                    self.bind(pattern, shape, frame);
                }
                _ => {}
            }
        }
        self.shape(condition, frame).map(drop)
    }

    fn lift_limits(&mut self, item: &'n Item, closing: &Closing, frame: &mut Frame<'n>) {
        if let Item::Repeated { items, .. } = item {
            items
                .iter()
                .for_each(|inner| self.lift_limits(inner, closing, frame));
        }
        for variable in item
            .variables()
            .iter()
            .filter(|variable| closing.slots.contains(&variable.slot))
        {
            let lifted = without_limits(&frame.slots[variable.slot], closing);
            // The type that a number is read into is that of its range's items.
            if let Item::Integer { range, .. } = item {
                let shape = self.instances[0].shapes.entry(range).or_default();
                *shape = shape.join(&Shape::list(Interval::exactly(1), lifted.clone()));
            }
            self.set(frame, variable.slot, lifted);
        }
    }

    fn item(&mut self, item: &'n Item, frame: &mut Frame<'n>) -> Result<()> {
        match item {
            Item::Integer { variable, range } => {
                let shape = self.shape(range, frame)?.item();
                self.set(frame, variable.slot, shape);
                self.place_in(variable.slot, range, frame);
            }
            Item::Word {
                variable,
                length,
                symbols,
            } => {
                let lengths = self.shape(length, frame)?;
                let length = lengths
                    .integer()
                    .or(lengths.item().integer())
                    .map(|length| length.not_below(0));
                let word = length.map_or(Shape::Mixed, |length| Shape::Text {
                    length,
                    is_ascii: symbols.is_ascii(),
                });
                self.set(frame, variable.slot, word);
            }
            Item::Graph { variable, .. } => {
                for node in item.measures() {
                    self.shape(node, frame)?;
                }
                let shape = self.instances[0].graph_read(item);
                self.set(frame, variable.slot, shape);
            }
            Item::Repeated {
                count,
                items,
                lists,
                ..
            } => {
                let count = self.shape(count, frame)?.integer().cloned();
                let extent = frame.known.extent();
                items.iter().try_for_each(|item| self.item(item, frame))?;
                frame.known.forget(extent);
                for (list, entry) in lists.iter().zip(items.iter().flat_map(Item::variables)) {
                    let shape = count.clone().map_or(Shape::Mixed, |count| {
                        Shape::list(count, frame.slots[entry.slot].clone())
                    });
                    self.set(frame, list.slot, shape);
                }
            }
        }
        Ok(())
    }
}

impl Instance {
    /// The shape of the graph that an item reads, once its measures have been met.
    pub(in crate::emit) fn graph_read(&self, item: &Item) -> Shape {
        let vertex = item
            .measures()
            .next()
            .map_or(Shape::Never, |vertices| self.shape(vertices).item());
        let Some(vertices) = vertex.integer() else {
            return Shape::list(Interval::exactly(0), Shape::Never);
        };
        let count = Interval::new(0, &vertices.most + 1);
        let degree = Interval::new(0, self.most_edges(item));
        Shape::list(count, Shape::list(degree, vertex))
    }

    pub(in crate::emit) fn most_edges(&self, graph: &Item) -> Int {
        let measure = graph
            .measures()
            .last()
            .map_or(&Shape::Never, |node| self.shape(node));
        let edges = measure.integer().or(measure.length());
        edges.map_or(Int::ZERO, |edges| edges.most.clone())
    }
}

/// All that a variable of this shape may be in a closing line.
fn without_limits(shape: &Shape, closing: &Closing) -> Shape {
    let any_length = Interval::new(0, most_steps());
    let lifted = match shape {
        Shape::Integer(_) => {
            shape.join(&Interval::new(-FURTHEST_CLOSING_NUMBER, FURTHEST_CLOSING_NUMBER).into())
        }
        Shape::Text { .. } => shape.resized(any_length),
        Shape::List { item, .. } => return Shape::list(any_length, without_limits(item, closing)),
        _ => return shape.clone(),
    };
    let named = closing
        .values
        .iter()
        .map(Shape::of)
        .filter(|named| !named.join(shape).is_mixed());
    named.fold(lifted, |all, named| all.join(&named))
}

//! The shapes of what a problem reads, from its stated limits.

use super::order::Known;
use super::shape::most_steps;
use super::{Analysis, Frame, Interval, Shape};
use crate::base::Result;
use crate::ir::{Item, Problem, Statement};

impl<'n> Analysis<'n> {
    pub(super) fn problem(&mut self, problem: &'n Problem) -> Result<()> {
        self.instances[0].slots = vec![Shape::Never; problem.slots];
        let frame = &mut Frame { instance: 0, slots: vec![Shape::Never; problem.slots], known: Known::default() };
        for statement in &problem.statements {
            match statement {
                Statement::Cases { range, counter } => {
                    let counts =
                        range.as_ref().map(|range| self.shape(range, frame)).transpose()?.map(|range| range.item());
                    let most =
                        counts.as_ref().and_then(Shape::integer).map_or_else(most_steps, |counts| counts.most.clone());
                    self.set(frame, counter.slot, Interval::new(1, most).into());
                }
                Statement::Read(items) => items.iter().try_for_each(|item| self.item(item, frame))?,
                Statement::Stop(condition) | Statement::Require(condition) => {
                    self.shape(condition, frame)?;
                    frame.known.assume(condition, matches!(statement, Statement::Require(_)));
                }
                Statement::Let(pattern, value) => {
                    let shape = self.shape(value, frame)?;
                    self.name(pattern, value, shape, frame);
                }
                Statement::Print(parts) => parts.iter().try_for_each(|part| self.shape(part, frame).map(drop))?,
                Statement::Total { .. } => {}
                Statement::Play(..) => unreachable!("a unit has values in place of positions"),
            }
        }
        Ok(())
    }

    fn item(&mut self, item: &'n Item, frame: &mut Frame<'n>) -> Result<()> {
        match item {
            Item::Integer { variable, range } => {
                let shape = self.shape(range, frame)?.item();
                self.set(frame, variable.slot, shape);
                self.place_in(variable.slot, range, frame);
            }
            Item::Word { variable, length, symbols } => {
                let lengths = self.shape(length, frame)?;
                let length = lengths.integer().or(lengths.item().integer()).map(|length| length.from(0));
                let word = length.map_or(Shape::Mixed, |length| Shape::Text { length, is_ascii: symbols.is_ascii() });
                self.set(frame, variable.slot, word);
            }
            Item::Repeated { count, items, lists } => {
                let count = self.shape(count, frame)?.integer().cloned();
                let extent = frame.known.extent();
                items.iter().try_for_each(|item| self.item(item, frame))?;
                frame.known.forget(extent);
                for (list, own) in lists.iter().zip(items.iter().flat_map(Item::variables)) {
                    let shape =
                        count.clone().map_or(Shape::Mixed, |count| Shape::list(count, frame.slots[own.slot].clone()));
                    self.set(frame, list.slot, shape);
                }
            }
        }
        Ok(())
    }
}

//! Reads the items of a `read` statement, and holds each to its limits.

use super::{Boundary, MOST_RESERVED, Place, Run, limits};
use crate::base::{Error, Result};
use crate::ir::{GraphForm, Item, Layout, Node, Op, Value, Variable, with_arcs};
use crate::judge::problem::graphs::Outline;

impl<'r> Run<'r, '_> {
    pub(super) fn items(
        &mut self,
        items: &[Item],
        indices: &mut Vec<u64>,
        count: u64,
    ) -> Result<()> {
        items
            .iter()
            .try_for_each(|item| self.item(item, indices, count))
    }

    fn item(&mut self, item: &Item, indices: &mut Vec<u64>, count: u64) -> Result<()> {
        self.machine.budget.spend(1)?;
        match item {
            Item::Integer { variable, range } => {
                let range = self.interpret(|machine| limits(machine, range))?;
                let number = self
                    .source
                    .integer(&Place::new(self.problem, variable, indices, count), &range)?;
                self.machine.set(variable.slot, number.into());
            }
            Item::Word {
                variable,
                length,
                symbols,
            } => {
                let lengths = match self.interpret(|machine| machine.eval(length))? {
                    Value::Int(fixed) => self.natural(fixed, "the length of a word")?.into(),
                    _ => self.interpret(|machine| limits(machine, length))?,
                };
                let word = self.source.word(
                    &Place::new(self.problem, variable, indices, count),
                    &lengths,
                    symbols,
                )?;
                self.machine.budget.reserve(word.len() as u64, 1)?;
                self.machine.set(variable.slot, Value::text(word));
            }
            Item::Repeated {
                count,
                items,
                lists,
                layout,
            } => self.repeated(count, items, lists, *layout, indices)?,
            Item::Graph {
                variable,
                form,
                vertices,
                edges,
            } => {
                let outline = self.outline(*form, vertices, edges.as_ref())?;
                let edges = self
                    .source
                    .edges(&Place::new(self.problem, variable, indices, count), outline)?;
                let arcs = edges.iter().map(|edge| edge.map(|end| end + outline.first));
                let backs = arcs
                    .clone()
                    .filter(|[a, b]| form.is_undirected() && a != b)
                    .map(|[a, b]| [b, a]);
                let graph = with_arcs(
                    outline.first + outline.vertices,
                    arcs.chain(backs),
                    self.machine.budget,
                )?;
                self.machine.set(variable.slot, graph);
            }
        }
        Ok(())
    }

    fn outline(
        &mut self,
        form: GraphForm,
        vertices: &Node,
        edges: Option<&Node>,
    ) -> Result<Outline> {
        let mut natural = |node: &Node, name: &str| {
            let number = self.interpret(|machine| machine.int(node))?;
            let number = self.natural(number, name)?;
            self.machine.budget.reserve(number, size_of::<Value>())?;
            Ok::<_, Error>(number as usize)
        };
        let [first, last] = vertices
            .ends()
            .expect("the vertices are written as a range");
        let count = natural(&(last - first.clone() + 1), "the number of vertices")?;
        Ok(Outline {
            form,
            first: natural(&first, "the first vertex")?,
            vertices: count,
            edges: match edges {
                Some(edges) => natural(edges, "the number of edges")?,
                None => count.saturating_sub(1),
            },
        })
    }

    /// The place and the range of each item, if they are all numbers whose ranges are the same in every pass.
    fn plain_numbers<'i>(&mut self, items: &'i [Item]) -> Result<Option<Vec<(Place<'i>, Value)>>>
    where
        'r: 'i,
    {
        let mut numbers = Vec::new();
        for item in items {
            let Item::Integer { variable, range } = item else {
                return Ok(None);
            };
            if items
                .iter()
                .flat_map(Item::variables)
                .any(|sibling| range.mentions(sibling.slot))
            {
                return Ok(None);
            }
            numbers.push((
                Place::new(self.problem, variable, &[], 1),
                self.interpret(|machine| limits(machine, range))?,
            ));
        }
        Ok(Some(numbers))
    }

    fn repeated(
        &mut self,
        count: &Node,
        items: &[Item],
        lists: &[Variable],
        layout: Layout,
        indices: &mut Vec<u64>,
    ) -> Result<()> {
        let passes = self.interpret(|machine| machine.int(count))?;
        let passes = self.natural(passes, &format!("the count of `{}`", lists[0].name.text))?;
        let mut counted_by = None;
        count.walk(&mut |node| {
            if let Op::Slot(slot) = node.op {
                counted_by = Some(slot);
            }
        });
        let takes_lines = layout == Layout::SeparateLines;
        // The count may be wrong, so the memory that is reserved for it is capped.
        let mut columns: Vec<Vec<Value>> = lists
            .iter()
            .map(|_| Vec::with_capacity(passes.min(MOST_RESERVED) as usize))
            .collect();
        let numbers = if passes > 0 {
            self.plain_numbers(items)?
        } else {
            None
        };
        for index in 0..passes {
            if takes_lines {
                self.source.mark(Boundary::LineEnd);
            }
            self.source.mark(Boundary::Start);
            indices.push(index);
            if let Some(numbers) = &numbers {
                self.machine.budget.spend(1)?;
                for (column, (place, range)) in columns.iter_mut().zip(numbers) {
                    self.machine.budget.grow(column, 1)?;
                    column.push(
                        self.source
                            .integer(
                                &Place {
                                    indices,
                                    count: passes,
                                    ..*place
                                },
                                range,
                            )?
                            .into(),
                    );
                }
            } else {
                self.items(items, indices, passes)?;
                for (column, variable) in columns
                    .iter_mut()
                    .zip(items.iter().flat_map(Item::variables))
                {
                    self.machine.budget.grow(column, 1)?;
                    column.push(self.machine.slot(variable.slot).clone());
                }
            }
            indices.pop();
            self.source.mark(Boundary::End(counted_by));
        }
        if takes_lines {
            self.source.mark(Boundary::LineEnd);
        }
        for (list, column) in lists.iter().zip(columns) {
            self.machine.set(list.slot, Value::list(column)?);
        }
        Ok(())
    }
}

//! A law of what a contest problem reads: numbers, lists, words, grids, trees and graphs.
//!
//! The prelude turns each input into *features*, which are numbers and lists of numbers, and the bank builds the law from
//! those. A recursion over a tree is a law of another form, so a few dozen are tried first, one by one.

mod features;
mod recursion;
mod support;

use rustc_hash::FxHashSet;

use super::data::Data;
use super::proposers::FOR_INPUTS;
use super::{Fitter, Lists, wording};
use crate::base::{Budget, OrLimit, Result};
use crate::ir::{Args, Function, Machine, Node, Program, Value};

/// Fewer examples than this support only a very short law.
pub(crate) const HANDFUL: usize = 40;

/// What one variable of a law is.
#[derive(Clone, PartialEq)]
pub(crate) enum Role {
    Number,
    /// An index into the variable `of`, in which the first entry has the number `first`.
    Place {
        of: usize,
        first: i64,
    },
    List,
    /// A string of these letters.
    Word(String),
    Grid,
    Words(String),
    /// Each vertex's neighbours or successors. The vertices start at `first`.
    Graph {
        first: i64,
    },
    Tree {
        first: i64,
    },
    /// Each vertex's children, under the root `first`.
    Rooted {
        first: i64,
    },
}

/// Inputs with their values, or with 1 and 0 for their winners.
pub(crate) struct Examples {
    pub roles: Vec<Role>,
    pub rows: Vec<(Args, i64)>,
    pub winner: bool,
}

impl Examples {
    fn function(&self, body: Node) -> Function {
        Function::built("law", vec![String::new(); self.roles.len()], body)
    }

    /// The index of the first example that the law gets wrong.
    pub(crate) fn misfit(
        &self,
        law: &Function,
        program: &Program,
        budget: &Budget,
    ) -> Result<Option<usize>> {
        let mut machine = Machine::new(program, budget);
        for (index, (input, value)) in self.rows.iter().enumerate() {
            let given = machine
                .apply(law, input.clone())
                .and_then(Value::into_number)
                .or_fault()?;
            budget.spend(1)?;
            let is_winner = self.winner || law.body.is_boolean();
            if !given.is_some_and(|given| {
                if is_winner {
                    given.is_zero() == (*value == 0)
                } else {
                    given == *value
                }
            }) {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    /// A law that fits every example, with `steps` for each way to propose one.
    fn fitting_law(&self, constants: &[i64], steps: u64, budget: &Budget) -> Result<Option<Node>> {
        let (data, variables) = self.data(self.features(), budget)?;
        let heaps: Vec<usize> = (0..data.arity).collect();
        let fitter = Fitter {
            constants,
            heaps: &heaps,
            depth: 0,
        };
        let mut law = fitter
            .at_once(&data, &budget.allowing(steps))
            .or_limit()?
            .flatten();
        if law.is_none() {
            if let Some(recursion) = self.recursion(budget)? {
                return Ok(Some(recursion));
            }
            law = fitter.propose(FOR_INPUTS, &data, steps, budget)?.law;
        }
        Ok(law.map(|law| {
            let mut law = wording::written_out(&law, variables.len());
            let room = self.roles.len();
            law.renumber(&|slot| {
                if slot < variables.len() {
                    slot
                } else {
                    slot + room
                }
            });
            wording::written_out(&law.substituted(&|slot| variables.get(slot)), room)
        }))
    }

    /// The features as examples for the bank, and the expression of each of its variables. A feature is left out if it
    /// is constant, repeats another, or has no value somewhere.
    fn data(&self, features: Vec<Node>, budget: &Budget) -> Result<(Data, Vec<Node>)> {
        let program = Program::default();
        let mut machine = Machine::new(&program, budget);
        let mut seen = FxHashSet::default();
        let mut numbers = Vec::new();
        let mut lists = Vec::new();
        for feature in features {
            let function = self.function(feature.clone());
            let column: Result<Vec<Value>> = self
                .rows
                .iter()
                .map(|(input, _)| machine.apply(&function, input.clone()))
                .collect();
            let column = column.or_fault()?;
            budget.spend(0)?;
            let Some(column) = column.filter(|column| {
                column.iter().any(|value| *value != column[0]) && seen.insert(column.clone())
            }) else {
                continue;
            };
            let words = |list: &Value| {
                list.iter()
                    .ok()?
                    .map(|item| item.word())
                    .collect::<Option<Vec<i64>>>()
            };
            if let Some(column) = column.iter().map(Value::word).collect::<Option<Vec<i64>>>() {
                numbers.push((feature, column));
            } else if let Some(column) = column.iter().map(words).collect::<Option<Vec<_>>>() {
                lists.push((feature, column));
            }
        }
        let mut data = Data::new(numbers.len(), self.winner);
        data.is_complete = self.rows.len() < HANDFUL;
        for (index, (_, value)) in self.rows.iter().enumerate() {
            let point: Vec<i64> = numbers.iter().map(|(_, column)| column[index]).collect();
            data.push(&point, *value);
        }
        for (_, column) in &lists {
            let lists = Lists::of_words(column.len(), |row, items| {
                items.extend(&column[row]);
                Some(())
            });
            data = data.with(lists);
        }
        let variables = numbers.into_iter().map(|(feature, _)| feature);
        Ok((
            data,
            variables
                .chain(lists.into_iter().map(|(feature, _)| feature))
                .collect(),
        ))
    }
}

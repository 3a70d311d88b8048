//! The bank's lists, grids and trees: the inputs, and what the prelude's views make of them.

use rustc_hash::FxHashSet;

use super::words::{digest, narrowed};
use crate::base::{Budget, Result};
use crate::ir::{Node, Op};
use crate::synth::columns::{Column, Lists};
use crate::synth::prelude::{Argument, Definition, Kind, definitions};
use crate::synth::{Data, Fitter};

/// The numbers that a list may be asked to count, with what each adds to the cost.
const SMALL_NUMBERS: [(usize, i64); 4] = [(0, 0), (0, 1), (0, 2), (1, 3)];

struct View {
    expr: Node,
    lists: Lists,
}

/// A definition of the prelude with its second argument.
struct Operation {
    definition: &'static Definition,
    cost: usize,
    argument: Option<(Node, Column)>,
}

pub(in crate::synth) struct Views {
    /// The views of each cost. The inputs cost nothing.
    levels: Vec<Vec<View>>,
    operations: Vec<Operation>,
    /// Hashes of the views' lists. A collision only loses a candidate.
    seen: FxHashSet<u64>,
}

impl Operation {
    fn apply(&self, view: &View, sample: &Data, budget: &Budget) -> Result<Column> {
        let mut args = vec![Column::Lists(view.lists.clone())];
        args.extend(self.argument.iter().map(|(_, column)| column.clone()));
        let slots = (0..args.len()).map(Node::slot).collect();
        let call = Node::apply(self.definition.function.clone(), slots);
        sample.evaluated(&call, &args, budget)
    }

    fn expr(&self, view: &View) -> Node {
        let mut args = vec![view.expr.clone()];
        args.extend(self.argument.iter().map(|(expr, _)| expr.clone()));
        Node::apply(self.definition.function.clone(), args)
    }
}

impl Views {
    /// The sample's lists. If it has none, the integers that moves change count as a list.
    pub(in crate::synth) fn new(sample: &Data, fitter: &Fitter, budget: &Budget) -> Result<Self> {
        let variables = sample.columns(0..sample.len());
        let mut inputs: Vec<View> = Vec::new();
        for (slot, lists) in (sample.arity..).zip(&sample.lists) {
            inputs.push(View {
                expr: Node::slot(slot),
                lists: lists.clone(),
            });
        }
        let heaps = fitter.heaps.iter().copied().map(Node::slot);
        let heaps = Node::built(Op::List, heaps.collect());
        if inputs.is_empty()
            && let Column::Lists(lists) = sample.evaluated(&heaps, &variables, budget)?
        {
            inputs.push(View { expr: heaps, lists });
        }

        let mut operations = Vec::new();
        for definition in definitions() {
            let (Some(cost), Kind::List) = (definition.cost, definition.takes) else {
                continue;
            };
            let arguments: Vec<(usize, Option<Node>)> = match definition.argument {
                None => vec![(0, None)],
                Some(kind) => arguments(kind, sample, fitter)
                    .into_iter()
                    .map(|(extra, expr)| (extra, Some(expr)))
                    .collect(),
            };
            for (extra, expr) in arguments {
                let column = |expr| Ok((sample.evaluated(&expr, &variables, budget)?, expr));
                let argument = expr.map(column).transpose()?;
                operations.push(Operation {
                    definition,
                    cost: cost + extra,
                    argument: argument.map(|(column, expr)| (expr, column)),
                });
            }
        }
        Ok(Self {
            seen: inputs.iter().map(|view| hash(&view.lists)).collect(),
            levels: vec![inputs],
            operations,
        })
    }

    /// Shows each fold of a view that has this cost: its values, and a way to its expression.
    pub(in crate::synth) fn folds(
        &mut self,
        cost: usize,
        sample: &Data,
        budget: &Budget,
        mut show: impl FnMut(&[i64], &dyn Fn() -> Node) -> Result<()>,
    ) -> Result<()> {
        while self.levels.len() < cost {
            self.grow(sample, budget)?;
        }
        for (fold, view) in self.pairs(cost, true) {
            let values = fold.apply(view, sample, budget)?.into_words();
            show(&values, &|| fold.expr(view))?;
        }
        Ok(())
    }

    /// The folds, or else the views, that have this cost together with a view that they take.
    fn pairs(&self, cost: usize, is_fold: bool) -> impl Iterator<Item = (&Operation, &View)> {
        let operations = self.operations.iter();
        operations
            .filter(move |operation| {
                operation.definition.is_fold == is_fold && operation.cost <= cost
            })
            .flat_map(move |operation| {
                let views = self.levels[cost - operation.cost].iter();
                views.map(move |view| (operation, view))
            })
    }

    fn grow(&mut self, sample: &Data, budget: &Budget) -> Result<()> {
        let mut level = Vec::new();
        let mut seen = std::mem::take(&mut self.seen);
        for (operation, inner) in self.pairs(self.levels.len(), false) {
            if let Column::Lists(lists) = operation.apply(inner, sample, budget)?
                && seen.insert(hash(&lists))
            {
                budget.reserve(lists.weight() as u64, size_of::<i64>())?;
                level.push(View {
                    expr: operation.expr(inner),
                    lists,
                });
            }
        }
        self.seen = seen;
        self.levels.push(level);
        Ok(())
    }
}

/// Each argument of one kind, with what it adds to the cost.
fn arguments(kind: Argument, sample: &Data, fitter: &Fitter) -> Vec<(usize, Node)> {
    match kind {
        Argument::Modulus => fitter.moduli(sample),
        Argument::SmallNumber => SMALL_NUMBERS
            .map(|(cost, number)| (cost, number.into()))
            .into(),
        Argument::Parameter => fitter
            .parameters(sample)
            .map(|slot| (0, Node::slot(slot)))
            .collect(),
    }
}

fn hash(lists: &Lists) -> u64 {
    let mut numbers = Vec::new();
    (0..lists.len()).for_each(|row| lists.spell(row, &mut numbers));
    let words: Vec<i32> = numbers.into_iter().map(|at| narrowed(Some(at))).collect();
    digest(&words)
}

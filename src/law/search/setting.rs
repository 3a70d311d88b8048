//! What a search needs to know of its family, and how the family's variables map to those of the examples.

use crate::base::{Budget, Int, Result};
use crate::ir::{ListFunction, Node, Op, Slice, Value};
use crate::law::breakpoints;
use crate::law::gather::Scope;
use crate::law::samples::{Form, Layout, Sample, Table};
use crate::synth::{Data, Fitter, Lists, wording};

pub(super) struct Setting<'a> {
    pub scope: &'a Scope<'a>,
    /// Present if the examples are drawn at random. Otherwise they are a full table.
    pub layout: Option<&'a Layout<'a>>,
    constants: Vec<i64>,
    heaps: Vec<usize>,
}

impl<'a> Setting<'a> {
    pub(super) fn new(
        scope: &'a Scope<'a>,
        layout: Option<&'a Layout<'a>>,
        budget: &Budget,
    ) -> Result<Self> {
        let moves = |&variable: &usize| {
            let is_carried = |slice: &Slice| {
                scope
                    .subject
                    .program
                    .is_carried(slice.game, slice.slots[variable])
            };
            !scope.slice.as_ref().is_some_and(is_carried)
        };
        let heaps = match layout.map(|layout| &layout.form) {
            Some(Form::List(_) | Form::Word(..)) => Vec::new(),
            _ => (0..scope.variables().len()).filter(moves).collect(),
        };
        let constants = breakpoints::of_rules(scope, budget)?;
        Ok(Self {
            scope,
            layout,
            constants: constants.iter().filter_map(Int::to_i64).collect(),
            heaps,
        })
    }

    pub(super) fn fitter(&self, depth: usize) -> Fitter<'_> {
        Fitter {
            constants: &self.constants,
            heaps: &self.heaps,
            depth,
        }
    }

    /// A law of the examples' variables, in the family's own.
    pub(super) fn in_family(&self, body: &Node) -> Node {
        let Some((layout, list)) = self
            .layout
            .and_then(|layout| Some((layout, layout.list()?)))
        else {
            return body.clone();
        };
        let mut variables: Vec<Node> = layout.parameters.iter().copied().map(Node::slot).collect();
        variables.push(list);
        body.substituted(&|slot| variables.get(slot))
    }

    /// A law of the family's variables as it is printed. A word is counted and measured as itself.
    pub(super) fn worded(&self, body: &Node) -> Node {
        let mut body = wording::written_out(body, self.scope.variables().len());
        if let Some(layout) = self.layout
            && let (Form::Word(variable, letters), Some(codes)) = (&layout.form, layout.list())
        {
            let word = Node::slot(*variable);
            let count = |list: &Node, item| {
                Node::built(Op::Function(ListFunction::Count), vec![list.clone(), item])
            };
            for (code, &letter) in (0..).zip(letters) {
                let of_letter = count(&word, Node::constant(Value::text(letter)));
                body = body.replacing(&count(&codes, Node::from(code)), &of_letter);
            }
            body = body.replacing(
                &codes.through(ListFunction::Len),
                &word.through(ListFunction::Len),
            );
        }
        body
    }
}

/// The table's samples as examples, and the row of the table that each is. `lessons` are rows of the table.
pub(super) fn examples(layout: &Layout, table: &Table, lessons: &[usize]) -> (Data, Vec<usize>) {
    let is_spread = layout.fixed_length().is_some();
    let integers = |sample: &Sample| match is_spread {
        true => layout.integers(sample),
        false => sample.parameters.clone(),
    };
    let mut order: Vec<usize> = (0..table.rows.len()).collect();
    order.sort_by_cached_key(|&row| {
        let (sample, _) = &table.rows[row];
        let norm = is_spread.then(|| integers(sample).into_iter().max());
        (norm, sample.weight())
    });
    let arity = layout.scope.variables().len() - usize::from(!is_spread);
    let mut data = Data::new(arity, layout.subject.misere);
    for &row in &order {
        let (sample, value) = &table.rows[row];
        data.push(&integers(sample), *value);
    }
    let place = |lesson: &usize| order.iter().position(|row| row == lesson);
    data.lessons = lessons.iter().filter_map(place).collect();
    if !is_spread {
        let lists = Lists::of_words(order.len(), |place, items| {
            items.extend(&table.rows[order[place]].0.entries);
            Some(())
        });
        data = data.with(lists);
    }
    (data, order)
}

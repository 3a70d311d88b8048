//! Games on lists that are really sums of one-heap games, one for each entry.

use super::{Part, Parts, Split, of_part};
use crate::base::{Budget, Error, OrLimit, Result, effort};
use crate::engine::Column;
use crate::ir::{ListFunction, Node, Run, Term};
use crate::lang::{self, Text};
use crate::law::samples::{Form, Layout, Sample, Table};
use crate::law::{Law, Oracle, Subject};
use crate::nimber::Nimber;

/// Looks for a law of the value.
type Seek<'s> = dyn FnMut(&Subject, &mut dyn Oracle) -> Result<Option<Law>> + 's;

impl Oracle for Parts<'_> {
    fn exact(&mut self, position: &[Term], budget: &Budget) -> Result<Nimber> {
        let values = position
            .first()
            .and_then(|term| self.layout.scope.values(term.piece.sample()));
        let heap = values.and_then(|values| self.layout.sample(&values));
        let heap = heap.ok_or_else(|| Error::limit("the heap is too large"))?;
        self.value(
            Part {
                size: heap.entries[0],
                place: 0,
                parameters: heap.parameters.into(),
            },
            budget,
        )
        .map(Nimber::from)
    }

    fn line(&mut self, _: &Run, _: &mut Column, _: &Budget) -> Result<()> {
        Err(Error::limit("a heap in a list lies on no line"))
    }

    fn far(&mut self, position: &[Term], budget: &Budget) -> Result<Option<Nimber>> {
        self.exact(position, &budget.allowing(effort::GLANCE))
            .or_limit()
    }
}

/// The law of a game whose table is that of a sum of heaps, and the law of one heap, if `seek` finds that.
pub(in crate::law) fn sum_of_heaps(
    layout: &Layout,
    table: &Table,
    seek: &mut Seek,
    budget: &Budget,
) -> Result<Option<(Node, Law)>> {
    let (Form::List(list), Some(slice)) = (&layout.form, &layout.scope.slice) else {
        return Ok(None);
    };
    let is_nim = |(sample, value): &(Sample, i64)| {
        sample.entries.iter().fold(0, |sum, entry| sum ^ entry) == *value
    };
    if table.rows.iter().all(is_nim) {
        return Ok(None);
    }
    let Some(mut heaps) = Parts::fitting(layout, Split::Entries, table, budget)? else {
        return Ok(None);
    };

    let Subject {
        program, family, ..
    } = *layout.subject;
    let mut names = family.variables.clone();
    names[*list] = format!("[{}]", names[*list]);
    let call = slice.call(program, &names);
    let family = &lang::family(program, &Text::closed("family", call), budget)?;
    let found = seek(&Subject::new(program, family, false), &mut heaps)?;
    let Some(law) = found.filter(|law| !law.is_written()) else {
        return Ok(None);
    };

    // The heap's law has its variables in the order of the call, and this one in the order of the family.
    let in_family = |name: &String| layout.scope.variables().iter().position(|own| own == name);
    let places: Option<Vec<usize>> = family.variables.iter().map(in_family).collect();
    let Some(places) = places else {
        return Ok(None);
    };
    let function = law.function();
    let mut body = function.body.clone();
    if !places.is_sorted() {
        let args = places.into_iter().map(Node::slot).collect();
        body = body.applied(args, "one_heap", &function.params);
    }
    let entry = layout.scope.variables().len();
    let value = of_part(body, "heap", Node::slot(entry), *list, layout);
    let values = Node::each(value, [Node::slot(*list).looped("x", entry)]);
    Ok(Some((values.through(ListFunction::NimSum), law)))
}

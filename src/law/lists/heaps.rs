//! Games on lists that are really sums of one-heap games, one for each entry.

use std::sync::Arc;

use super::parts::{Part, Parts, Split};
use super::wording::{Draft, ITEM, fresh, variable};
use crate::base::{Budget, Error, OrLimit, Result, effort};
use crate::emit;
use crate::engine::Column;
use crate::ir::{Run, Term};
use crate::lang::{self, Text};
use crate::law::integers::IntegerSearch;
use crate::law::samples::{Form, Layout, Sample, Table};
use crate::law::{Finding, Oracle, Subject, Want};
use crate::nimber::Nimber;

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

/// The law of a game whose table is that of a sum of heaps, if one heap has a law.
pub(super) fn sum_of_heaps(
    layout: &Layout,
    table: &Table,
    budget: &Budget,
) -> Result<Option<Draft>> {
    let (Form::List(list), Some(slice)) = (&layout.form, &layout.scope.slice) else {
        return Ok(None);
    };
    let budget = &budget.allowing(effort::SEARCH);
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
    names[*list] = format!("[{}]", fresh("n", layout));
    let call = slice.call(program, &names);
    let family = &lang::family(program, &Text::closed("family", call), budget)?;
    let subject = Subject::new(program, family, false);
    let found = IntegerSearch::new(Want::Value, true)
        .advance(&subject, &mut heaps, budget)
        .or_fault()?;
    let Some(Finding::Law(law)) = found else {
        return Ok(None);
    };

    let mut order: Vec<usize> = (0..slice.slots.len()).collect();
    order.sort_by_key(|&index| slice.slots[index]);
    let args: Vec<String> = order
        .iter()
        .map(|&index| {
            if index == *list {
                ITEM.into()
            } else {
                variable(index)
            }
        })
        .collect();
    let (value, definitions) = emit::call(&law.function(), &fresh("heap", layout), &args, program);
    let body = format!("nim_sum({value} for {ITEM} in {})", variable(*list));
    Ok(Some(Draft {
        body,
        is_for_winner: false,
        heap: Some(Arc::new(law)),
        definitions,
    }))
}

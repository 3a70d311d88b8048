//! The lists that can be far too long to build: subsets, partitions and blocks, one item at a time.

use super::{Builtin, Value};
use crate::base::{Budget, Error, Result};

/// Shows each item of `subsets`, `partitions` or `blocks` to `visit`.
pub(super) fn stream(
    builtin: Builtin,
    args: &[Value],
    budget: &Budget,
    visit: &mut dyn FnMut(Value) -> Result<()>,
) -> Result<()> {
    let mut show = |items: Vec<Value>| {
        budget.spend(2 + items.len() as u64 / 4)?;
        visit(Value::list(items)?)
    };
    match builtin {
        Builtin::Subsets => subsets(&args[0].items(budget)?, &mut show),
        Builtin::Partitions => partitions(&args[0], budget, &mut show),
        _ => blocks(args, budget, &mut show),
    }
}

/// Counts in binary, so the empty subset comes first.
fn subsets(items: &[Value], show: &mut impl FnMut(Vec<Value>) -> Result<()>) -> Result<()> {
    // The chosen indices, highest first.
    let mut chosen: Vec<usize> = Vec::new();
    loop {
        show(chosen.iter().rev().map(|&index| items[index].clone()).collect())?;
        let mut next = 0;
        while chosen.pop_if(|lowest| *lowest == next).is_some() {
            next += 1;
        }
        if next == items.len() {
            return Ok(());
        }
        chosen.push(next);
    }
}

/// Each partition has its largest part first, and `[n]` comes first.
fn partitions(total: &Value, budget: &Budget, show: &mut impl FnMut(Vec<Value>) -> Result<()>) -> Result<()> {
    let total = total.int()?;
    if total.is_negative() {
        return Ok(());
    }
    let total = total.to_u64().ok_or_else(|| Error::limit("this number has too many partitions"))?;
    let mut parts = if total == 0 { Vec::new() } else { vec![total] };
    loop {
        show(parts.iter().map(|&part| part.into()).collect())?;
        let Some(last) = parts.iter().rposition(|&part| part > 1) else { return Ok(()) };
        let (size, mut rest) = (parts[last] - 1, parts[last..].iter().sum::<u64>());
        parts.truncate(last);
        while rest > 0 {
            budget.grow(&mut parts, 1)?;
            parts.push(size.min(rest));
            rest -= size.min(rest);
        }
    }
}

/// The connected sets that hold the anchor, each once and with its cells in reading order (Redelmeier's method).
fn blocks(anchor: &[Value], budget: &Budget, show: &mut impl FnMut(Vec<Value>) -> Result<()>) -> Result<()> {
    let (rows, columns) = (anchor[0].int()?, anchor[1].int()?);
    if *rows < 1 || *columns < 1 {
        return Err(Error::input(format!("cells count from 1, so there is none at ({rows}, {columns})")));
    }
    budget.reserve((rows * columns).saturate(), 32)?;
    let (area, columns) = ((rows * columns).saturate() as usize, columns.saturate() as usize);
    let mut pairs: Vec<Option<Value>> = vec![None; area];
    let mut offered = vec![false; area];
    offered[area - 1] = true;
    // `frontier` lists the cells ever offered; each step of `path` is the one taken and the frontier's length before it.
    let (mut frontier, mut path, mut next) = (vec![area - 1], Vec::<(usize, usize)>::new(), 0);
    loop {
        if let Some(&cell) = frontier.get(next) {
            path.push((next, frontier.len()));
            let (left, right) = (cell % columns > 0, cell % columns + 1 < columns);
            let near =
                [left.then(|| cell - 1), cell.checked_sub(columns), right.then_some(cell + 1), Some(cell + columns)];
            frontier.extend(
                near.into_iter().flatten().filter(|&near| near < area && !std::mem::replace(&mut offered[near], true)),
            );
            if pairs[cell].is_none() {
                pairs[cell] = Some(Value::integers([cell / columns + 1, cell % columns + 1])?);
            }
            let mut cells: Vec<usize> = path.iter().map(|&(taken, _)| frontier[taken]).collect();
            cells.sort_unstable();
            show(cells.iter().filter_map(|&cell| pairs[cell].clone()).collect())?;
            next += 1;
        } else {
            let Some((taken, length)) = path.pop() else { return Ok(()) };
            frontier.drain(length..).for_each(|cell| offered[cell] = false);
            next = taken + 1;
        }
    }
}

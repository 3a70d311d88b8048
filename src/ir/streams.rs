//! The lists that can be far too long to build: subsets, partitions, blocks and their kin, one item at a time.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::operators::at_least;
use super::{Binary, Value};
use crate::base::{Budget, Error, Int, Result, Walk};

/// Counts in binary, so the empty subset comes first.
pub(super) fn subsets(items: &[Value], show: &mut impl FnMut(Vec<Value>) -> Walk) -> Walk {
    // The chosen indices, highest first.
    let mut chosen: Vec<usize> = Vec::new();
    loop {
        show(
            chosen
                .iter()
                .rev()
                .map(|&index| items[index].clone())
                .collect(),
        )?;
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
pub(super) fn partitions(
    total: &Value,
    budget: &Budget,
    show: &mut impl FnMut(Vec<Value>) -> Walk,
) -> Walk {
    let total = total.int()?;
    if total.is_negative() {
        return Ok(());
    }
    let total = total
        .to_u64()
        .ok_or_else(|| Error::limit("this number has too many partitions"))?;
    let mut parts = if total == 0 { Vec::new() } else { vec![total] };
    loop {
        show(parts.iter().map(|&part| part.into()).collect())?;
        let Some(last) = parts.iter().rposition(|&part| part > 1) else {
            return Ok(());
        };
        let size = parts[last] - 1;
        let mut rest: u64 = parts[last..].iter().sum();
        parts.truncate(last);
        while rest > 0 {
            budget.grow(&mut parts, 1)?;
            parts.push(size.min(rest));
            rest -= size.min(rest);
        }
    }
}

/// Why some cells are no block.
pub(crate) enum NoBlock {
    /// They lack the cell in their last row and their last column.
    Lacks { corner: [usize; 2] },
    /// No path within them leads from this cell to the corner.
    Apart {
        cell: [usize; 2],
        corner: [usize; 2],
    },
}

/// The anchor for which [`blocks`] lists these cells, which count from 1.
pub(crate) fn block_corner(cells: &[[usize; 2]]) -> Result<[usize; 2], NoBlock> {
    let corner = [0, 1].map(|axis| cells.iter().map(|cell| cell[axis]).max().unwrap_or(0));
    let mut apart: BTreeSet<[usize; 2]> = cells.iter().copied().collect();
    if !apart.remove(&corner) {
        return Err(NoBlock::Lacks { corner });
    }
    let mut pending = vec![corner];
    while let Some([row, column]) = pending.pop() {
        let neighbours = [
            [row - 1, column],
            [row + 1, column],
            [row, column - 1],
            [row, column + 1],
        ];
        pending.extend(neighbours.into_iter().filter(|cell| apart.remove(cell)));
    }
    match apart.first() {
        Some(&cell) => Err(NoBlock::Apart { cell, corner }),
        None => Ok(corner),
    }
}

/// The connected sets that hold the anchor, each once and with its cells in reading order (Redelmeier's method).
pub(super) fn blocks(
    anchor: &[Value],
    budget: &Budget,
    show: &mut impl FnMut(Vec<Value>) -> Walk,
) -> Walk {
    let rows = anchor[0].int()?;
    let columns = anchor[1].int()?;
    if *rows < 1 || *columns < 1 {
        return Err(Error::input(format!(
            "cells count from 1, so there is none at ({rows}, {columns})"
        ))
        .into());
    }
    let far = || Error::limit("this cell lies too far out for its blocks to be listed");
    let anchor = [
        rows.to_i64().ok_or_else(far)?,
        columns.to_i64().ok_or_else(far)?,
    ];
    let mut offered = FxHashSet::from_iter([anchor]);
    // The cells ever offered, and for each step of the path the one taken and the frontier's length before it.
    let mut frontier = vec![anchor];
    let mut path: Vec<(usize, usize)> = Vec::new();
    let mut block: Vec<([i64; 2], Value)> = Vec::new();
    let mut next = 0;
    loop {
        if let Some(&cell @ [row, column]) = frontier.get(next) {
            budget.grow(&mut frontier, 4)?;
            path.push((next, frontier.len()));
            let near = [[0, -1], [-1, 0], [0, 1], [1, 0]].map(|[down, right]: [i64; 2]| {
                Some([row.checked_add(down)?, column.checked_add(right)?])
            });
            let is_inside =
                |near: &[i64; 2]| (0..2).all(|axis| (1..=anchor[axis]).contains(&near[axis]));
            frontier.extend(
                near.into_iter()
                    .flatten()
                    .filter(|near| is_inside(near) && offered.insert(*near)),
            );
            block.insert(
                block.partition_point(|(earlier, _)| *earlier < cell),
                (cell, Value::integers(cell)?),
            );
            show(block.iter().map(|(_, value)| value.clone()).collect())?;
            next += 1;
        } else {
            let Some((taken, length)) = path.pop() else {
                return Ok(());
            };
            for cell in frontier.drain(length..) {
                offered.remove(&cell);
            }
            block.retain(|(cell, _)| *cell != frontier[taken]);
            next = taken + 1;
        }
    }
}

/// Every list of `entries` with one of the ascending `lengths`: the shortest first, and then in the order of the entries.
pub(super) fn lists(
    lengths: &Value,
    entries: &Value,
    budget: &Budget,
    show: &mut impl FnMut(Vec<Value>) -> Walk,
) -> Walk {
    let choices = entries.length()?.saturate();
    let entry = |place: u64| Binary::Index.apply(entries, &place.into(), budget);
    for length in lengths.iter()? {
        let length = at_least("lists", &length, 0)?.saturate();
        if choices == 0 && length > 0 {
            break;
        }
        budget.reserve(length, 2 * size_of::<Value>())?;
        let mut places = vec![0; length as usize];
        loop {
            show(
                places
                    .iter()
                    .map(|&place| entry(place))
                    .collect::<Result<_>>()?,
            )?;
            let Some(last) = places.iter().rposition(|&place| place + 1 < choices) else {
                break;
            };
            places[last] += 1;
            places[last + 1..].fill(0);
        }
    }
    Ok(())
}

/// The ways to choose `count` of the items, each in the items' order.
pub(super) fn combinations(
    items: &[Value],
    count: &Int,
    show: &mut impl FnMut(Vec<Value>) -> Walk,
) -> Walk {
    let Some(count) = count.to_usize().filter(|&count| count <= items.len()) else {
        return Ok(());
    };
    let mut chosen: Vec<usize> = (0..count).collect();
    loop {
        show(chosen.iter().map(|&index| items[index].clone()).collect())?;
        let Some(last) = (0..count).rfind(|&place| chosen[place] - place < items.len() - count)
        else {
            return Ok(());
        };
        let first = chosen[last] + 1;
        chosen[last..]
            .iter_mut()
            .zip(first..)
            .for_each(|(index, next)| *index = next);
    }
}

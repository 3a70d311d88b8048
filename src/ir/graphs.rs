//! The built-in functions that read a list as a graph.

use std::collections::BTreeSet;

use super::Value;
use super::operators::at_least;
use crate::base::{Budget, Int, Result};

/// For each vertex from 0 to the largest, its neighbours in ascending order. An edge leads both ways.
pub(super) fn neighbours(edges: &Value, budget: &Budget) -> Result<Value> {
    let mut lists: Vec<Vec<u64>> = Vec::new();
    for edge in edges.iter()? {
        if edge.length().ok() != Some(2.into()) {
            return Err(edge.mismatch("an edge, which is a pair of vertices"));
        }
        let vertex = |end: Value| at_least("neighbours", &end, 0).map(Int::saturate);
        let ends: Vec<u64> = edge.iter()?.map(vertex).collect::<Result<_>>()?;
        let missing = ends[0]
            .max(ends[1])
            .saturating_add(1)
            .saturating_sub(lists.len() as u64);
        budget.reserve(missing, 4 * size_of::<Vec<u64>>())?;
        lists.resize(lists.len() + missing as usize, Vec::new());
        lists[ends[0] as usize].push(ends[1]);
        if ends[0] != ends[1] {
            lists[ends[1] as usize].push(ends[0]);
        }
    }
    lists.iter_mut().for_each(|list| list.sort_unstable());
    Value::list(
        lists
            .into_iter()
            .map(Value::integers)
            .collect::<Result<_>>()?,
    )
}

/// The connected parts of a set of cells, each ascending, in the order of their least cells. A cell is a number or a
/// list of coordinates, and two touch if they differ by 1 in one coordinate.
pub(super) fn components(cells: &Value, budget: &Budget) -> Result<Value> {
    let cells = cells.items(budget)?;
    let is_row = matches!(cells.first(), Some(Value::Int(_)));
    let coordinates = |cell: &Value| {
        if is_row {
            Ok(vec![cell.int()?.clone()])
        } else {
            cell.ints(budget)
        }
    };
    let mut left: BTreeSet<Vec<Int>> = cells.iter().map(coordinates).collect::<Result<_>>()?;
    let mut parts = Vec::new();
    while let Some(least) = left.pop_first() {
        let mut part = vec![least];
        let mut done = 0;
        while let Some(cell) = part.get(done).cloned() {
            budget.spend(8 * cell.len().pow(2) as u64)?;
            for (axis, step) in (0..cell.len()).flat_map(|axis| [(axis, -1), (axis, 1)]) {
                let mut near = cell.clone();
                near[axis] = &near[axis] + step;
                part.extend(left.take(&near));
            }
            done += 1;
        }
        part.sort();
        let written = |mut cell: Vec<Int>| {
            if is_row {
                Ok(cell.swap_remove(0).into())
            } else {
                Value::integers(cell)
            }
        };
        parts.push(Value::list(
            part.into_iter().map(written).collect::<Result<_>>()?,
        )?);
    }
    Value::list(parts)
}

//! The built-in functions that read a list as a graph.

use std::collections::{BTreeSet, VecDeque};

use super::Value;
use super::operators::at_least;
use crate::base::{Budget, Error, Int, Result};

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

/// Each vertex's successors as plain numbers. Every one must be a vertex itself.
fn adjacency(graph: &Value) -> Result<Vec<Vec<usize>>> {
    let count = graph.length()?.saturate_usize();
    let row = |row: Value| row.iter()?.map(|next| vertex(&next, count)).collect();
    graph.iter()?.map(row).collect()
}

fn vertex(number: &Value, count: usize) -> Result<usize> {
    let vertex = number.int()?.to_usize().filter(|&vertex| vertex < count);
    vertex.ok_or_else(|| {
        Error::input(format!(
            "{number} is no vertex of a graph with the vertices 0..<{count}"
        ))
    })
}

fn of_lists(lists: Vec<Vec<usize>>) -> Result<Value> {
    Value::list(
        lists
            .into_iter()
            .map(Value::integers)
            .collect::<Result<_>>()?,
    )
}

/// The graph on the vertices below `count` that has these arcs. Each vertex's successors are ascending.
pub(crate) fn with_arcs(
    count: usize,
    arcs: impl Iterator<Item = [usize; 2]>,
    budget: &Budget,
) -> Result<Value> {
    budget.reserve(count as u64, 5 * size_of::<Vec<usize>>())?;
    let mut lists = vec![Vec::new(); count];
    arcs.for_each(|[tail, head]| lists[tail].push(head));
    lists.iter_mut().for_each(|list| list.sort_unstable());
    of_lists(lists)
}

/// For each number below `count`, the places in `keys` that hold it.
pub(super) fn places_by_key(keys: &Value, count: &Value, budget: &Budget) -> Result<Value> {
    let count = count.int()?.saturate_usize();
    let keys = keys
        .iter()?
        .map(|key| vertex(&key, count))
        .collect::<Result<Vec<_>>>()?;
    with_arcs(count, keys.into_iter().zip(0..).map(Into::into), budget)
}

/// Visits each arc by which a breadth-first search from `start` first reaches a vertex.
fn breadth_first(graph: &[Vec<usize>], start: usize, mut visit: impl FnMut(usize, usize)) {
    let mut is_reached = vec![false; graph.len()];
    is_reached[start] = true;
    let mut queue = VecDeque::from([start]);
    while let Some(from) = queue.pop_front() {
        for &to in &graph[from] {
            if !std::mem::replace(&mut is_reached[to], true) {
                visit(from, to);
                queue.push_back(to);
            }
        }
    }
}

pub(super) fn children(tree: &Value, root: &Value) -> Result<Value> {
    let tree = adjacency(tree)?;
    let mut children = vec![Vec::new(); tree.len()];
    breadth_first(&tree, vertex(root, tree.len())?, |parent, child| {
        children[parent].push(child)
    });
    of_lists(children)
}

pub(super) fn distances(graph: &Value, start: &Value) -> Result<Value> {
    let graph = adjacency(graph)?;
    let start = vertex(start, graph.len())?;
    let mut distances = vec![-1_i64; graph.len()];
    distances[start] = 0;
    breadth_first(&graph, start, |from, to| {
        distances[to] = distances[from] + 1
    });
    Value::integers(distances)
}

/// How play ends for the player who moves a token from a vertex, as [`outcomes`] gives it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fate {
    Lost = 0,
    Won = 1,
    Drawn = 2,
}

/// The [`Fate`] of each vertex. It works backwards from those with no move, and counts each one's unsolved options.
pub(super) fn outcomes(graph: &Value) -> Result<Value> {
    let graph = adjacency(graph)?;
    let mut sources = vec![Vec::new(); graph.len()];
    for (from, options) in graph.iter().enumerate() {
        options.iter().for_each(|&to| sources[to].push(from));
    }
    let mut unsolved: Vec<usize> = graph.iter().map(Vec::len).collect();
    let mut fates = vec![Fate::Drawn; graph.len()];
    let mut solved: Vec<usize> = (0..graph.len())
        .filter(|&from| unsolved[from] == 0)
        .collect();
    solved.iter().for_each(|&from| fates[from] = Fate::Lost);
    while let Some(to) = solved.pop() {
        for &from in &sources[to] {
            unsolved[from] -= 1;
            if fates[from] == Fate::Drawn && (fates[to] == Fate::Lost || unsolved[from] == 0) {
                fates[from] = if fates[to] == Fate::Lost {
                    Fate::Won
                } else {
                    Fate::Lost
                };
                solved.push(from);
            }
        }
    }
    Value::integers(fates.into_iter().map(|fate| fate as i64))
}

//! Sees a graph among a component's arguments, and finds the vertices or edges by which each move is picked.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::Match;
use crate::base::{OrLimit, Result, Walked, effort, stop_if};
use crate::ir::{Component, Machine, Piece, Value};
use crate::solve::Step;

/// A drawing with more vertices or edges than this cannot be read.
const MOST_VERTICES: usize = 64;
const MOST_EDGES: usize = 200;
/// With more moves than this, the component is only named.
const MOST_MOVES: usize = 500;

type Edge = [usize; 2];

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Graph {
    vertices: BTreeSet<usize>,
    /// Unless they are directed, each has its lesser end first.
    edges: Vec<Edge>,
    is_directed: bool,
    /// The vertices that hold a token, or are in a list that moves change.
    marked: BTreeSet<usize>,
    /// The number at each vertex, such as its coins.
    amounts: BTreeMap<usize, usize>,
    moves: Vec<GraphMove>,
}

/// A move, and what a player would point at to make it.
#[derive(Serialize)]
struct GraphMove {
    text: String,
    vertices: BTreeSet<usize>,
    edges: BTreeSet<Edge>,
    /// The amounts that it changes, as they become.
    amounts: BTreeMap<usize, usize>,
}

/// How a graph is written.
#[derive(Clone, Copy, PartialEq)]
enum Notation {
    /// For each vertex, a list of its neighbours.
    Neighbours,
    /// A list of pairs.
    Pairs,
}

/// What an argument says about a graph.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Edges,
    Token,
    Subset,
    Amounts,
}

fn number(value: &Value) -> Option<usize> {
    value.as_int()?.to_usize()
}

/// The items of a list or a range that is short enough to be part of a drawing.
fn items(value: &Value) -> Option<Vec<Value>> {
    let is_short = value.length().ok()?.to_usize()? <= MOST_EDGES;
    is_short.then_some(value.iter().ok()?.collect())
}

fn numbers(value: &Value) -> Option<Vec<usize>> {
    items(value)?.iter().map(number).collect()
}

impl Notation {
    fn arcs(self, value: &Value) -> Option<Vec<Edge>> {
        let rows: Vec<Vec<usize>> = items(value)?.iter().map(numbers).collect::<Option<_>>()?;
        if self == Self::Pairs {
            return rows.into_iter().map(|row| row.try_into().ok()).collect();
        }
        let mut arcs = Vec::new();
        for (from, row) in rows.iter().enumerate() {
            for &to in row {
                if to == from || to >= rows.len() || arcs.contains(&[from, to]) {
                    return None;
                }
                arcs.push([from, to]);
            }
        }
        Some(arcs)
    }
}

/// One way to see a component as a graph.
struct Reading {
    notation: Notation,
    /// The argument that holds the edges.
    slot: usize,
    /// The arguments that moves change.
    roles: Vec<(usize, Role)>,
    is_directed: bool,
}

impl Reading {
    fn edges(&self, component: &Component) -> Option<Vec<Edge>> {
        let mut edges = self.notation.arcs(&component.args[self.slot])?;
        if !self.is_directed {
            if self.notation == Notation::Neighbours {
                edges.retain(|[from, to]| from < to);
            }
            edges.iter_mut().for_each(|edge| edge.sort_unstable());
        }
        Some(edges)
    }

    /// What differs between two components, or `None` if the move does something that a drawing cannot show.
    fn change(&self, from: &Component, to: &Component, text: String) -> Option<GraphMove> {
        let edges = self.edges(from)?;
        let mut change = GraphMove {
            text,
            vertices: BTreeSet::new(),
            edges: BTreeSet::new(),
            amounts: BTreeMap::new(),
        };
        let mut token = None;
        for &(slot, role) in &self.roles {
            let before = &from.args[slot];
            let after = &to.args[slot];
            match role {
                _ if before == after => {}
                Role::Token => token = Some(number(after)?),
                Role::Edges => {
                    let mut lost = edges.clone();
                    for kept in self.edges(to)? {
                        lost.swap_remove(lost.iter().position(|&edge| edge == kept)?);
                    }
                    change.edges.extend(lost);
                }
                Role::Subset => {
                    let [before, after] =
                        [numbers(before)?, numbers(after)?].map(BTreeSet::from_iter);
                    change.vertices.extend(centres(&before, &after, &edges));
                }
                Role::Amounts => {
                    let pairs = numbers(before)?.into_iter().zip(numbers(after)?);
                    for (vertex, (old, new)) in pairs.enumerate() {
                        if new != old {
                            change.amounts.insert(vertex, new);
                            change.vertices.insert(vertex);
                        }
                    }
                }
            }
        }
        if let Some(vertex) = token {
            change.vertices = BTreeSet::from([vertex]);
        }
        if !change.vertices.is_empty() {
            change.edges.clear();
        }
        (!change.vertices.is_empty() || !change.edges.is_empty()).then_some(change)
    }
}

/// The vertices at which a set is changed: any that goes with just its neighbours in the set, or else all that change.
fn centres(before: &BTreeSet<usize>, after: &BTreeSet<usize>, edges: &[Edge]) -> BTreeSet<usize> {
    let changed = before ^ after;
    let touches =
        |one, other| one == other || edges.contains(&[one, other]) || edges.contains(&[other, one]);
    let mut centres = changed.clone();
    centres.retain(|&centre| {
        (before.union(after)).all(|&other| touches(centre, other) == changed.contains(&other))
    });
    if centres.is_empty() { changed } else { centres }
}

/// Cutting an edge may take others with it. Each edge is left to the moves that take the fewest, unless a move then has none.
fn keep_own_edges(moves: &mut [GraphMove]) {
    let mut fewest = BTreeMap::<Edge, usize>::new();
    for change in moves.iter() {
        for &edge in &change.edges {
            let least = fewest.entry(edge).or_insert(usize::MAX);
            *least = change.edges.len().min(*least);
        }
    }
    for change in moves {
        let taken = change.edges.len();
        if change.edges.iter().any(|edge| fewest[edge] == taken) {
            change.edges.retain(|edge| fewest[edge] == taken);
        }
    }
}

/// Whether the edges are all in one piece. A list of pairs that is not is more likely to hold intervals or cells.
fn is_connected(edges: &[Edge]) -> bool {
    let mut reached = BTreeSet::from_iter(edges.first().map(|&[from, _]| from));
    let crosses = |reached: &BTreeSet<usize>, [from, to]: &Edge| {
        reached.contains(from) != reached.contains(to)
    };
    while let Some(edge) = edges.iter().find(|edge| crosses(&reached, edge)) {
        reached.extend(edge);
    }
    edges.iter().all(|[from, _]| reached.contains(from))
}

impl Match<'_> {
    /// The component of the term at `index` as a graph, if each of its moves can be picked on a drawing.
    pub(super) fn graph(&self, index: usize, component: &Component) -> Result<Option<Graph>> {
        let mut readings = Vec::new();
        for slot in 0..component.args.len() {
            for notation in [Notation::Neighbours, Notation::Pairs] {
                readings.extend(self.reading(component, slot, notation));
            }
        }
        if readings.is_empty() {
            return Ok(None);
        }
        let budget = self.budget().allowing(effort::BRIEF);
        let mut steps = Vec::new();
        let walk = Machine::new(self.solver.program, &budget).options(component, &mut |option| {
            steps.push(Step::new(index, component.clone(), option.to_vec()));
            stop_if(steps.len() > MOST_MOVES)
        });
        if walk.stopped().or_limit()? != Some(false) {
            return Ok(None);
        }
        Ok(readings
            .iter()
            .find_map(|reading| self.drawn(component, reading, &steps)))
    }

    fn reading(&self, component: &Component, slot: usize, notation: Notation) -> Option<Reading> {
        let arcs = notation.arcs(&component.args[slot])?;
        if arcs.is_empty() || notation == Notation::Pairs && !is_connected(&arcs) {
            return None;
        }
        let places = match notation {
            Notation::Neighbours => items(&component.args[slot])?.len(),
            Notation::Pairs => arcs.as_flattened().iter().max()?.checked_add(1)?,
        };
        let mut roles = Vec::new();
        for moving in self.solver.program.moving(component.game) {
            let role = match numbers(&component.args[moving]) {
                _ if moving == slot => Role::Edges,
                None => number(&component.args[moving]).map(|_| Role::Token)?,
                Some(list) if list.len() == places && !list.iter().copied().eq(0..places) => {
                    Role::Amounts
                }
                Some(_) => Role::Subset,
            };
            roles.push((moving, role));
        }
        let is_directed = match notation {
            Notation::Neighbours => arcs.iter().any(|&[from, to]| !arcs.contains(&[to, from])),
            Notation::Pairs => roles.iter().any(|&(_, role)| role == Role::Token),
        };
        Some(Reading {
            notation,
            slot,
            roles,
            is_directed,
        })
    }

    fn drawn(&self, component: &Component, reading: &Reading, steps: &[Step]) -> Option<Graph> {
        let mut moves: Vec<GraphMove> = Vec::new();
        for step in steps {
            let [term] = &step.to[..] else { return None };
            let option = match &term.piece {
                Piece::One(option) if option.game == component.game => option,
                _ => return None,
            };
            let change = reading.change(component, option, self.describe(step))?;
            if moves.iter().all(|other| other.text != change.text) {
                moves.push(change);
            }
        }
        keep_own_edges(&mut moves);

        let edges = reading.edges(component)?;
        let mut marked = BTreeSet::new();
        let mut amounts = BTreeMap::new();
        for &(slot, role) in &reading.roles {
            let value = &component.args[slot];
            match role {
                Role::Edges => {}
                Role::Token => marked.extend(number(value)),
                Role::Subset => marked.extend(numbers(value)?),
                Role::Amounts => amounts.extend(numbers(value)?.into_iter().enumerate()),
            }
        }
        let mut vertices: BTreeSet<usize> = edges.as_flattened().iter().copied().collect();
        vertices.extend(&marked);
        vertices.extend(moves.iter().flat_map(|change| &change.vertices));
        (vertices.len() <= MOST_VERTICES && edges.len() <= MOST_EDGES).then_some(Graph {
            vertices,
            edges,
            is_directed: reading.is_directed,
            marked,
            amounts,
            moves,
        })
    }
}

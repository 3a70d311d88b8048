//! Edge lists, with their vertices numbered from 0.

use rustc_hash::FxHashMap;

use crate::base::{Budget, Error, Int, Result, text};
use crate::engine::Groups;
use crate::ir::Value;

/// Roughly the memory that a solver needs for each edge, at most.
const BYTES_PER_EDGE: usize = 200;
const USAGE: &str = "write the edges as in `[(0, 1), (1, 2)]`";

#[derive(Default)]
pub(super) struct Edges {
    /// The numbers of each edge's two vertices.
    pub ends: Vec<[u32; 2]>,
    /// What the user calls each vertex.
    pub names: Vec<Int>,
    numbers: FxHashMap<Int, u32>,
}

impl Edges {
    pub(super) fn read(list: &Value, budget: &Budget) -> Result<Self> {
        if !matches!(list, Value::List(_) | Value::Range(_)) {
            return Err(list.mismatch("a list of edges").help(USAGE));
        }
        let mut edges = Self::default();
        if let Value::List(list) = list {
            budget.reserve(list.items.len() as u64, BYTES_PER_EDGE)?;
            edges.numbers.reserve(list.items.len());
        }
        for (index, edge) in list.iter()?.enumerate() {
            budget.spend(2)?;
            let items = if let Value::List(pair) = &edge {
                &pair.items[..]
            } else {
                &[]
            };
            let [Value::Int(from), Value::Int(to)] = items else {
                let shown = if edge.weight() > 10_000 {
                    "a long list".into()
                } else {
                    edge.to_string()
                };
                let problem = format!(
                    "edge {} is {}, but an edge is two integers",
                    index + 1,
                    text::shortened(&shown)
                );
                return Err(Error::input(problem).help(USAGE));
            };
            let ends = [edges.intern(from), edges.intern(to)];
            edges.ends.push(ends);
        }
        Ok(edges)
    }

    /// The number of a vertex, which is new if the name is. A list holds fewer than 2^28 values, so the numbers fit.
    fn intern(&mut self, name: &Int) -> u32 {
        *self.numbers.entry(name.clone()).or_insert_with(|| {
            self.names.push(name.clone());
            self.names.len() as u32 - 1
        })
    }

    /// The number of a vertex, if some edge touches it.
    pub(super) fn number(&self, name: &Int) -> Option<usize> {
        self.numbers.get(name).map(|&number| number as usize)
    }
}

/// An edge as it leaves one of its ends.
#[derive(Clone, Copy, Default)]
pub(super) struct Exit {
    pub to: u32,
    pub edge: u32,
}

/// The exits of every vertex, in the order of the edge list.
pub(super) type Adjacency = Groups<Exit>;

impl Adjacency {
    pub(super) fn directed(vertices: usize, ends: &[[u32; 2]]) -> Self {
        Self::new(
            vertices,
            ends.iter()
                .zip(0..ends.len() as u32)
                .map(|(&[from, to], edge)| (from, Exit { to, edge })),
        )
    }

    /// Each edge leaves both of its ends, and a loop leaves its vertex once.
    pub(super) fn undirected(vertices: usize, ends: &[[u32; 2]]) -> Self {
        let both = |(&[from, to], edge): (&[u32; 2], u32)| {
            [(from, Exit { to, edge }), (to, Exit { to: from, edge })]
                .into_iter()
                .take(1 + usize::from(from != to))
        };
        Self::new(
            vertices,
            ends.iter().zip(0..ends.len() as u32).flat_map(both),
        )
    }
}

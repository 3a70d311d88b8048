//! A token on a directed acyclic graph, in time linear in the edges.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::edges::{Adjacency, Edges};
use crate::base::{Budget, Error, Result};
use crate::engine::cycle_error;
use crate::games::{Leaves, Native};
use crate::ir::Value;
use crate::nimber::Nimber;

/// How many graphs are remembered at a time.
const KEPT_GRAPHS: usize = 64;
const UNSEEN: u32 = u32::MAX;
const ON_PATH: u32 = u32::MAX - 1;

/// Solves `graph(edges, v)`. Tokens on the same edge list share one pass over it.
#[derive(Default)]
pub(crate) struct Graph {
    graphs: FxHashMap<Value, Labelled>,
}

impl Graph {
    /// The graph, and the token's vertex unless no edge touches it.
    fn place(&mut self, args: &[Value], budget: &Budget) -> Result<Option<(&mut Labelled, usize)>> {
        let [list, token] = args else {
            return Err(Error::input("`graph` takes a list of edges and a vertex"));
        };
        if self.graphs.len() >= KEPT_GRAPHS && !self.graphs.contains_key(list) {
            self.graphs.clear();
        }
        let graph = match self.graphs.entry(list.clone()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(Labelled::new(list, budget)?),
        };
        Ok(graph
            .edges
            .number(token.int()?)
            .map(|vertex| (graph, vertex)))
    }

    /// The same, with the graph labelled from the token on.
    fn solve(&mut self, args: &[Value], budget: &Budget) -> Result<Option<(&Labelled, usize)>> {
        let Some((graph, vertex)) = self.place(args, budget)? else {
            return Ok(None);
        };
        graph.label(vertex, budget)?;
        Ok(Some((graph, vertex)))
    }
}

impl Native for Graph {
    fn method(&self) -> &'static str {
        "labelling each vertex that the token can reach"
    }

    fn value(&mut self, args: &[Value], budget: &Budget) -> Result<Option<Nimber>> {
        let value = self
            .solve(args, budget)?
            .map_or(0, |(graph, vertex)| graph.values[vertex]);
        Ok(Some(u64::from(value).into()))
    }

    fn options(&mut self, args: &[Value], budget: &Budget) -> Result<Option<Vec<Leaves>>> {
        let Some((graph, vertex)) = self.place(args, budget)? else {
            return Ok(Some(Vec::new()));
        };
        let names = graph
            .adjacency
            .of(vertex)
            .iter()
            .map(|exit| &graph.edges.names[exit.to as usize]);
        Ok(Some(
            names
                .map(|name| vec![smallvec![args[0].clone(), name.clone().into()]])
                .collect(),
        ))
    }

    fn reach(
        &mut self,
        args: &[Value],
        target: &Nimber,
        budget: &Budget,
    ) -> Result<Option<Leaves>> {
        let Some((graph, vertex)) = self.solve(args, budget)? else {
            return Ok(None);
        };
        let mut next = graph
            .adjacency
            .of(vertex)
            .iter()
            .map(|exit| exit.to as usize);
        let found = next.find(|&to| target.to_u64() == Some(graph.values[to].into()));
        Ok(found.map(|to| {
            vec![smallvec![
                args[0].clone(),
                graph.edges.names[to].clone().into()
            ]]
        }))
    }
}

struct Labelled {
    edges: Edges,
    adjacency: Adjacency,
    /// Each vertex's value, or `UNSEEN` or `ON_PATH`.
    values: Vec<u32>,
}

impl Labelled {
    fn new(list: &Value, budget: &Budget) -> Result<Self> {
        let edges = Edges::read(list, budget)?;
        if let Some(name) = edges.names.iter().find(|name| name.is_negative()) {
            return Err(
                Error::input(format!("the graph has a negative vertex ({name})")).help(
                    "a game's arguments are never negative, so the token could not stand there",
                ),
            );
        }
        let adjacency = Adjacency::directed(edges.names.len(), &edges.ends);
        Ok(Self {
            values: vec![UNSEEN; edges.names.len()],
            edges,
            adjacency,
        })
    }

    /// Gives a value to every vertex that `start` reaches.
    fn label(&mut self, start: usize, budget: &Budget) -> Result<()> {
        let mut path = if self.values[start] == UNSEEN {
            vec![(start, 0)]
        } else {
            Vec::new()
        };
        let result = self.descend(&mut path, budget);
        // After an error, the vertices on the path are left for a later call.
        for (vertex, _) in path {
            self.values[vertex] = UNSEEN;
        }
        result
    }

    /// Searches depth first. `path` holds each vertex with the number of its exits that have been taken.
    fn descend(&mut self, path: &mut Vec<(usize, usize)>, budget: &Budget) -> Result<()> {
        let mut seen = Vec::new();
        while let Some((vertex, taken)) = path.last_mut() {
            budget.spend(1)?;
            self.values[*vertex] = ON_PATH;
            let exits = self.adjacency.of(*vertex);
            let Some(next) = exits.get(*taken).map(|exit| exit.to as usize) else {
                seen.clear();
                seen.resize(exits.len() + 1, false);
                exits.iter().for_each(|exit| {
                    seen[exits.len().min(self.values[exit.to as usize] as usize)] = true
                });
                self.values[*vertex] = seen.iter().take_while(|&&seen| seen).count() as u32;
                path.pop();
                continue;
            };
            *taken += 1;
            if self.values[next] == UNSEEN {
                path.push((next, 0));
            } else if self.values[next] == ON_PATH {
                let cycle = path
                    .iter()
                    .map(|&(vertex, _)| vertex)
                    .skip_while(|&vertex| vertex != next)
                    .chain([next]);
                return Err(cycle_error(&cycle.collect::<Vec<_>>(), |&vertex| {
                    self.edges.names[vertex].to_string()
                }));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{Oracle, edge_list};
    use super::*;

    #[test]
    fn agrees_with_its_rules() {
        let mut oracle = Oracle::written(include_str!("../../../games/graph.game"));
        let mut graph = Graph::default();
        let mut random = fastrand::Rng::with_seed(1);
        for count in 0..80 {
            let edge = |_| {
                let from = random.i64(1..12);
                [from, random.i64(0..from)]
            };
            let edges = edge_list((0..count).map(edge));
            (0..13)
                .rev()
                .for_each(|token| oracle.check(&mut graph, &[edges.clone(), token.into()]));
        }
    }

    #[test]
    fn only_a_cycle_that_the_token_reaches_is_an_error() {
        let mut graph = Graph::default();
        let budget = Budget::unlimited();
        let edges = edge_list([[9, 5], [5, 6], [6, 7], [7, 5], [7, 1], [1, 0]]);
        let mut value = |token: i64| graph.value(&[edges.clone(), token.into()], &budget);
        assert!(
            value(9)
                .unwrap_err()
                .message()
                .ends_with("cycle: 5 -> 6 -> 7 -> 5")
        );
        assert!(
            value(6)
                .unwrap_err()
                .message()
                .ends_with("cycle: 6 -> 7 -> 5 -> 6")
        );
        assert_eq!(value(1).unwrap(), Some(1.into()));
    }

    #[test]
    fn a_long_path_needs_no_deep_stack() {
        let args = [
            edge_list((0..200_001).map(|vertex| [vertex, vertex + 1])),
            0.into(),
        ];
        assert_eq!(
            Graph::default().value(&args, &Budget::unlimited()).unwrap(),
            Some(1.into())
        );
    }

    #[test]
    fn bad_edges_are_named() {
        let error = |edges| {
            Graph::default()
                .value(&[edges, 0.into()], &Budget::unlimited())
                .unwrap_err()
        };
        assert_eq!(
            error(Value::integers([4, 5]).unwrap()).message(),
            "edge 1 is 4, but an edge is two integers"
        );
        assert_eq!(
            error(edge_list([[0, -1]])).message(),
            "the graph has a negative vertex (-1)"
        );
    }
}

//! Green Hackenbush on any graph, by the fusion and colon principles.
//!
//! Fusion: the vertices of a cycle may be merged, which makes its edges loops, each worth 1. Colon: a bridge that
//! carries the value v is worth v + 1. Edges that do not reach the ground have fallen already, and play no part.

mod ring;
#[cfg(test)]
mod tests;
mod tree;

use smallvec::smallvec;

use super::edges::Edges;
use crate::base::{Budget, Error, Int, Result};
use crate::games::{Leaves, Native};
use crate::ir::Value;
use crate::nimber::Nimber;
use tree::Tree;

/// Solves `hackenbush(edges)`: the value in linear time, and a move in O(E log E).
#[derive(Default)]
pub(crate) struct Hackenbush {
    /// The last graph, since a move is usually wanted right after the value.
    last: Option<RootedGraph>,
}

struct RootedGraph {
    list: Value,
    edges: Edges,
    tree: Tree,
}

impl Hackenbush {
    fn rooted_graph(&mut self, args: &[Value], budget: &Budget) -> Result<&RootedGraph> {
        let [list] = args else {
            return Err(Error::input("`hackenbush` takes one list of edges"));
        };
        let rooted_graph = match self
            .last
            .take()
            .filter(|rooted_graph| rooted_graph.list == *list)
        {
            Some(rooted_graph) => rooted_graph,
            None => {
                let edges = Edges::read(list, budget)?;
                let tree = Tree::grow(
                    edges.names.len(),
                    &edges.ends,
                    edges.number(&Int::ZERO),
                    budget,
                )?;
                RootedGraph {
                    list: list.clone(),
                    edges,
                    tree,
                }
            }
        };
        Ok(self.last.insert(rooted_graph))
    }
}

impl Native for Hackenbush {
    fn method(&self) -> &'static str {
        "the fusion and colon principles"
    }

    fn value(&mut self, args: &[Value], budget: &Budget) -> Result<Option<Nimber>> {
        Ok(Some(
            u64::from(self.rooted_graph(args, budget)?.tree.value()).into(),
        ))
    }

    fn reach(
        &mut self,
        args: &[Value],
        target: &Nimber,
        budget: &Budget,
    ) -> Result<Option<Leaves>> {
        let RootedGraph { list, edges, tree } = self.rooted_graph(args, budget)?;
        let Some(target) = target
            .0
            .to_u64()
            .filter(|&target| target < tree.value().into())
        else {
            return Ok(None);
        };
        budget.reserve(edges.ends.len() as u64, 150)?;
        let Some(cut) = tree.cut_to(target as u32, budget)? else {
            return Ok(None);
        };
        let mut ends = edges.ends.clone();
        ends.remove(cut);
        let after = Tree::grow(edges.names.len(), &ends, edges.number(&Int::ZERO), budget)?;
        // The cut was chosen with the help of hashing, so it counts only once its value is confirmed.
        if u64::from(after.value()) != target {
            return Ok(None);
        }
        let stands =
            |&(index, _): &(usize, Value)| index != cut && after.holds(edges.ends[index][0]);
        let standing = list
            .iter()?
            .enumerate()
            .filter(stands)
            .map(|(_, edge)| edge)
            .collect();
        Ok(Some(vec![smallvec![Value::list(standing)?]]))
    }
}

//! Finds parts that are the same graph under other names, so that only the first of them is searched.
//!
//! The nodes of a part are put in an order that depends mostly on its shape. Two parts count as alike only if those
//! orders map each link of one to a link of the other. So a poor order can cost time, but never a wrong value.

use std::hash::BuildHasher;
use std::sync::{Mutex, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::graph::Graph;
use crate::base::mask::Mask;
use crate::base::{Budget, Result};

/// The threads seldom meet at one of this many locks.
const SHARDS: usize = 64;
/// How often each node's colour is mixed with those of its neighbours.
const REFINEMENTS: usize = 2;

/// The first part that was met of each shape, by the hash of that shape.
pub(super) struct Shapes<const WORDS: usize>([Mutex<FxHashMap<u64, Mask<WORDS>>>; SHARDS]);

impl<const WORDS: usize> Default for Shapes<WORDS> {
    fn default() -> Self {
        Self(std::array::from_fn(|_| Mutex::default()))
    }
}

pub(super) fn mixed(colour: u32) -> u32 {
    let spread = colour.wrapping_mul(0x9e37_79b9);
    spread ^ spread >> 15
}

/// For each node of the part in turn, the nodes that it kills and waits for, by their places in the same order.
fn shape<const WORDS: usize>(graph: &Graph<WORDS>, part: Mask<WORDS>) -> Vec<Mask<WORDS>> {
    let mut colours = [[0_u32; 64]; WORDS];
    let colours = colours.as_flattened_mut();
    let mut earlier = [[0_u32; 64]; WORDS];
    let earlier = earlier.as_flattened_mut();
    part.for_each(|node| {
        colours[node] = (graph.links[node] & part).len() << 16 | (graph.kills[node] & part).len()
    });
    for _ in 0..REFINEMENTS {
        part.for_each(|node| earlier[node] = mixed(colours[node]));
        part.for_each(|node| {
            let mut colour = mixed(earlier[node]);
            (graph.links[node] & part)
                .for_each(|other| colour = colour.wrapping_add(earlier[other]));
            colours[node] = colour;
        });
    }
    let mut order = Vec::with_capacity(part.len() as usize);
    order.extend(part.members().min_by_key(|&node| colours[node]));
    let mut unplaced = part - order.iter().copied().collect();
    let mut done = 0;
    while !unplaced.is_empty() {
        let next = graph.links[order[done]] & unplaced;
        let start = order.len();
        next.for_each(|node| order.push(node));
        order[start..].sort_by_key(|&node| colours[node]);
        unplaced = unplaced - next;
        done += 1;
    }
    let places = earlier;
    for (place, &node) in (0..).zip(&order) {
        places[node] = place;
    }
    let renamed = |nodes: Mask<WORDS>| {
        let mut renamed = Mask::EMPTY;
        (nodes & part).for_each(|node| renamed.insert(places[node] as usize));
        renamed
    };
    let mut rows: Vec<Mask<WORDS>> = order
        .iter()
        .map(|&node| renamed(graph.kills[node]))
        .collect();
    if !(part - graph.moves).is_empty() {
        rows.extend(order.iter().map(|&node| renamed(graph.waits[node])));
        // It marks a shape with waits as different from any without.
        rows.push(Mask::EMPTY);
    }
    rows
}

impl<const WORDS: usize> Shapes<WORDS> {
    /// Another part of the same shape, if one was met before this one.
    pub(super) fn earlier(
        &self,
        graph: &Graph<WORDS>,
        part: Mask<WORDS>,
        budget: &Budget,
    ) -> Result<Option<Mask<WORDS>>> {
        let rows = shape(graph, part);
        budget.spend(2 * rows.len() as u64)?;
        let hash = FxBuildHasher.hash_one(&rows);
        let first = {
            let shard = &self.0[(hash >> 32) as usize % SHARDS];
            let mut firsts = shard.lock().unwrap_or_else(PoisonError::into_inner);
            // The table of values needs the memory more.
            let is_full =
                firsts.len() == firsts.capacity() && budget.memory_left() < budget.memory() / 2;
            if is_full {
                firsts.get(&hash).copied().unwrap_or(part)
            } else {
                *firsts.entry(hash).or_insert(part)
            }
        };
        Ok((first != part && shape(graph, first) == rows).then_some(first))
    }
}

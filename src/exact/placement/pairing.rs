//! Looks for a symmetry that pairs the moves off. If no move is linked to its partner, the second player answers each
//! move with its partner, and so the position is lost.
//!
//! Two colourings are refined side by side. They differ only in that each pair chosen so far has swapped colours, so
//! the symmetry must take each node to one whose second colour is the node's first.

use rustc_hash::FxHashMap;

use super::graph::Graph;
use super::shapes::mixed;
use crate::base::mask::Mask;
use crate::base::{Budget, Result};

/// The search gives up after trying this many pairs. A board's symmetry is fixed by two or three.
const MOST_TRIES: u32 = 64;

struct Pairing<'a, const WORDS: usize> {
    graph: &'a Graph<WORDS>,
    alive: Mask<WORDS>,
    budget: &'a Budget,
    tries: u32,
}

/// Whether the moves were paired off. `false` says nothing.
pub(super) fn pairs_off<const WORDS: usize>(
    graph: &Graph<WORDS>,
    alive: Mask<WORDS>,
    budget: &Budget,
) -> Result<bool> {
    let mut pairing = Pairing {
        graph,
        alive,
        budget,
        tries: 0,
    };
    let plain = vec![0; graph.links.len()];
    Ok(alive.len().is_multiple_of(2) && pairing.extends([plain.clone(), plain])?)
}

impl<const WORDS: usize> Pairing<'_, WORDS> {
    /// Mixes each colour with those of the neighbours until no more nodes are told apart, and gives each colour's nodes.
    fn refine(&self, colours: &mut [u32]) -> Result<FxHashMap<u32, Vec<usize>>> {
        let mut classes = FxHashMap::<u32, Vec<usize>>::default();
        loop {
            let earlier: Vec<u32> = colours.iter().map(|&colour| mixed(colour + 1)).collect();
            let count = classes.len();
            classes.clear();
            for node in self.alive.members() {
                let links = self.graph.links[node] & self.alive;
                self.budget.spend(2 + u64::from(links.len()) / 8)?;
                let sum = links.members().fold(mixed(earlier[node]), |sum, other| {
                    sum.wrapping_add(earlier[other])
                });
                colours[node] = sum >> 1;
                classes.entry(colours[node]).or_default().push(node);
            }
            if classes.len() <= count {
                return Ok(classes);
            }
        }
    }

    fn extends(&mut self, [mut firsts, mut seconds]: [Vec<u32>; 2]) -> Result<bool> {
        self.refine(&mut firsts)?;
        let classes = self.refine(&mut seconds)?;
        let mut partners = vec![0; firsts.len()];
        let mut open: Option<(usize, Vec<usize>)> = None;
        for node in self.alive.members() {
            let mut candidates = classes.get(&firsts[node]).cloned().unwrap_or_default();
            let is_fixed = candidates.len() == 1;
            candidates.retain(|&other| other != node && !self.graph.links[node].contains(other));
            let Some(&first) = candidates.first() else {
                return Ok(false);
            };
            partners[node] = first;
            if !is_fixed
                && open
                    .as_ref()
                    .is_none_or(|(_, fewest)| candidates.len() < fewest.len())
            {
                open = Some((node, candidates));
            }
        }
        let Some((node, candidates)) = open else {
            return Ok(self.is_symmetry(&partners));
        };
        for partner in candidates {
            self.tries += 1;
            if self.tries > MOST_TRIES {
                break;
            }
            let mut colourings = [firsts.clone(), seconds.clone()];
            for (colours, pair) in colourings
                .iter_mut()
                .zip([[node, partner], [partner, node]])
            {
                colours[pair[0]] = 2 * self.tries;
                colours[pair[1]] = 2 * self.tries + 1;
            }
            if self.extends(colourings)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether swapping partners keeps all that nodes kill and wait for. No node is linked to its partner.
    fn is_symmetry(&self, partners: &[usize]) -> bool {
        let image = |nodes: Mask<WORDS>| {
            (nodes & self.alive)
                .members()
                .map(|node| partners[node])
                .collect::<Mask<WORDS>>()
        };
        self.alive.members().all(|node| {
            let partner = partners[node];
            partners[partner] == node
                && [&self.graph.kills, &self.graph.waits]
                    .iter()
                    .all(|rows| image(rows[node]) == rows[partner] & self.alive)
        })
    }
}

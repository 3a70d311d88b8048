//! A depth-first tree of the graph, which shows its bridges and the pairs of edges that would disconnect it.

use super::super::edges::Adjacency;
use super::ring::Rings;
use crate::base::{Budget, Result};

const UNSEEN: u32 = u32::MAX;

/// A vertex, and the tree edge that leads to it from the ground's side.
#[derive(Clone, Copy, Default)]
struct Node {
    parent: u32,
    edge: u32,
    /// One past the last node of its subtree.
    end: u32,
    /// How many chords leave its subtree. With none, its edge is a bridge.
    escapes: i32,
    /// The value of its subtree, with all cycles fused and the chords that start in it as loops.
    value: u32,
}

/// An edge outside the tree. It leads from a node to an ancestor, or to itself.
struct Chord {
    from: usize,
    to: usize,
    edge: u32,
}

/// An edge on a cycle. Sorting brings each ring together: its tree edges from the ground up, and then its chord.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Link {
    label: u64,
    is_chord: bool,
    node: u32,
    edge: u32,
}

pub(super) struct Tree {
    /// In preorder, from the ground.
    nodes: Vec<Node>,
    chords: Vec<Chord>,
    /// Each vertex's place in `nodes`, or `UNSEEN`.
    places: Vec<u32>,
}

impl Tree {
    pub(super) fn grow(
        vertices: usize,
        ends: &[[u32; 2]],
        ground: Option<usize>,
        budget: &Budget,
    ) -> Result<Self> {
        let root = Node {
            edge: UNSEEN,
            ..Node::default()
        };
        let mut tree = Self {
            nodes: vec![root],
            chords: Vec::new(),
            places: vec![UNSEEN; vertices],
        };
        let Some(ground) = ground else {
            return Ok(tree);
        };
        let adjacency = Adjacency::undirected(vertices, ends);
        tree.places[ground] = 0;
        let mut path = vec![(0, adjacency.of(ground).iter())];
        while let Some((node, exits)) = path.last_mut() {
            budget.spend(1)?;
            let node = *node;
            let Some(exit) = exits.next() else {
                tree.close(node);
                path.pop();
                continue;
            };
            let place = tree.places[exit.to as usize];
            if place == UNSEEN {
                tree.places[exit.to as usize] = tree.nodes.len() as u32;
                path.push((tree.nodes.len(), adjacency.of(exit.to as usize).iter()));
                tree.nodes.push(Node {
                    parent: node as u32,
                    edge: exit.edge,
                    ..Node::default()
                });
            } else if place as usize <= node && exit.edge != tree.nodes[node].edge {
                tree.chords.push(Chord {
                    from: node,
                    to: place as usize,
                    edge: exit.edge,
                });
                tree.nodes[node].value ^= 1;
                tree.nodes[node].escapes += 1;
                tree.nodes[place as usize].escapes -= 1;
            }
        }
        Ok(tree)
    }

    /// Adds a finished subtree to its parent.
    fn close(&mut self, node: usize) {
        self.nodes[node].end = self.nodes.len() as u32;
        let Node {
            parent,
            escapes,
            value,
            ..
        } = self.nodes[node];
        if node != 0 {
            self.nodes[parent as usize].escapes += escapes;
            self.nodes[parent as usize].value ^= if escapes == 0 { value + 1 } else { value ^ 1 };
        }
    }

    pub(super) fn value(&self) -> u32 {
        self.nodes[0].value
    }

    /// Whether a path joins `vertex` to the ground.
    pub(super) fn holds(&self, vertex: u32) -> bool {
        self.places[vertex as usize] != UNSEEN
    }

    /// An edge whose cut leaves the value `target`, which is less than the value.
    ///
    /// The bridges that leave a fused vertex are heaps of Nim, so the search climbs one whose value must fall.
    pub(super) fn cut_to(&self, mut target: u32, budget: &Budget) -> Result<Option<usize>> {
        let mut base = 0;
        let mut next = 1;
        while next < self.nodes[base].end as usize {
            budget.spend(1)?;
            let node = self.nodes[next];
            let wanted = (node.value + 1) ^ self.nodes[base].value ^ target;
            match wanted {
                _ if node.escapes != 0 => next += 1,
                0 => return Ok(Some(node.edge as usize)),
                _ if wanted <= node.value => {
                    base = next;
                    next += 1;
                    target = wanted - 1;
                }
                _ => next = node.end as usize,
            }
        }
        self.cut_on_a_cycle(base, target, budget)
    }

    /// An edge among those fused into `base` whose cut gives `base` the value `target`.
    fn cut_on_a_cycle(&self, base: usize, target: u32, budget: &Budget) -> Result<Option<usize>> {
        let mut rings = Rings::new(self.nodes.len() + self.chords.len());
        for ring in self
            .links(base)
            .chunk_by(|left, right| left.label == right.label)
        {
            // Between two edges lies the subtree of the first, less the second edge and any subtree that it carries.
            let carried = |link: &Link| {
                if link.is_chord {
                    0
                } else {
                    self.nodes[link.node as usize].value
                }
            };
            let beads: Vec<u32> = ring
                .windows(2)
                .map(|pair| carried(&pair[0]) ^ carried(&pair[1]) ^ 1)
                .collect();
            let fused = beads
                .iter()
                .fold(ring.len() as u32 & 1, |sum, bead| sum ^ bead);
            let wanted = target ^ self.nodes[base].value ^ fused;
            if let Some(index) = rings
                .cuts(&beads, budget)?
                .iter()
                .position(|&value| value == wanted)
            {
                return Ok(Some(ring[index].edge as usize));
            }
        }
        Ok(None)
    }

    /// The edges fused into `base`, ring by ring. A ring is a set of edges that lie on exactly the same cycles.
    ///
    /// Each chord takes a random label, and a tree edge the xor of the chords that pass over it.
    fn links(&self, base: usize) -> Vec<Link> {
        let mut random = fastrand::Rng::with_seed(0);
        let mut links = Vec::new();
        let mut labels = vec![0; self.nodes.len()];
        let mut fused = vec![false; self.nodes.len()];
        let above = base + 1..self.nodes[base].end as usize;
        fused[base] = true;
        for node in above.clone() {
            fused[node] = self.nodes[node].escapes != 0 && fused[self.nodes[node].parent as usize];
        }
        for chord in self.chords.iter().filter(|chord| fused[chord.from]) {
            let label = random.u64(..);
            labels[chord.from] ^= label;
            labels[chord.to] ^= label;
            links.push(Link {
                label,
                is_chord: true,
                node: chord.from as u32,
                edge: chord.edge,
            });
        }
        for node in above.rev().filter(|&node| fused[node]) {
            let label = labels[node];
            let Node { parent, edge, .. } = self.nodes[node];
            labels[parent as usize] ^= label;
            links.push(Link {
                label,
                is_chord: false,
                node: node as u32,
                edge,
            });
        }
        links.sort_unstable();
        links
    }
}

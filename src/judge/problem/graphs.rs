//! The trees and graphs of an input: what makes a list of edges valid, drawing one, and mending one.

use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::shuffle::shuffle;
use crate::ir::GraphForm;

/// Its two ends, counted from 0. In a list of parents they are the parent and the child.
pub(super) type Edge = [usize; 2];

/// What is known of a graph before its edges are read.
#[derive(Clone, Copy)]
pub(super) struct Outline {
    pub form: GraphForm,
    /// The number of the first vertex in the text.
    pub first: usize,
    pub vertices: usize,
    pub edges: usize,
}

/// The tree that a drawn graph starts from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Skeleton {
    Path,
    Star,
    /// A path of half of the vertices, with a leaf on each.
    Caterpillar,
    Binary,
    /// Each vertex hangs from any earlier one, which makes the tree shallow.
    Bushy,
    /// Each hangs from one of the three before it.
    Lanky,
    /// Every labelled tree is about as likely as any other.
    Uniform,
}

/// What is wrong with the edge at some index.
pub(super) enum Flaw {
    Loop,
    Repeat,
    Cycle,
}

/// Disjoint sets of vertices.
struct Forest(Vec<usize>);

impl Forest {
    fn root(&mut self, mut vertex: usize) -> usize {
        while self.0[vertex] != vertex {
            self.0[vertex] = self.0[self.0[vertex]];
            vertex = self.0[vertex];
        }
        vertex
    }

    /// Joins the ends, and says whether they were apart.
    fn joins(&mut self, edge: Edge) -> bool {
        let [a, b] = edge.map(|end| self.root(end));
        self.0[a.max(b)] = a.min(b);
        a != b
    }
}

impl Skeleton {
    /// Small trees of the special shapes are few, so the random shapes are drawn more often.
    pub(super) fn any(random: &mut Rng) -> Self {
        use Skeleton::*;
        [
            Path,
            Star,
            Caterpillar,
            Binary,
            Bushy,
            Bushy,
            Lanky,
            Lanky,
            Uniform,
            Uniform,
            Uniform,
        ][random.u32(..11) as usize]
    }

    /// The parent of each vertex after the first, which is an earlier vertex.
    fn parents(self, vertices: usize, random: &mut Rng) -> Vec<usize> {
        let mut below = |end: usize| random.u64(..end as u64) as usize;
        let parent = |child: usize| match self {
            Self::Path => child - 1,
            Self::Star => 0,
            Self::Caterpillar => (child - 1) & !1,
            Self::Binary => (child - 1) / 2,
            Self::Bushy => below(child),
            Self::Lanky => child - 1 - below(child.min(3)),
            // Aldous's construction.
            Self::Uniform => below(vertices).min(child - 1),
        };
        (1..vertices).map(parent).collect()
    }
}

impl Outline {
    fn is_tree(self) -> bool {
        matches!(self.form, GraphForm::Tree | GraphForm::Parents)
    }

    /// The edge as it counts among repeats.
    fn key(self, [a, b]: Edge) -> Edge {
        if self.form == GraphForm::Digraph {
            [a, b]
        } else {
            [a.min(b), a.max(b)]
        }
    }

    /// How many edges there can be with no loop or repeat.
    fn room(self) -> usize {
        let pairs = self
            .vertices
            .saturating_mul(self.vertices.saturating_sub(1));
        if self.form == GraphForm::Digraph {
            pairs
        } else {
            pairs / 2
        }
    }

    /// Whether some graph has this outline. Arcs may be repeated.
    pub(super) fn is_possible(self) -> bool {
        self.edges <= self.room() || self.form != GraphForm::Graph && self.room() > 0
    }

    /// The first edge that the form does not allow.
    pub(super) fn flaw(self, edges: &[Edge]) -> Option<(usize, Flaw)> {
        let is_loop = edges
            .iter()
            .position(|[a, b]| a == b)
            .map(|index| (index, Flaw::Loop));
        match self.form {
            GraphForm::Digraph => None,
            GraphForm::Dag => is_loop.or_else(|| Some((self.arc_on_a_cycle(edges)?, Flaw::Cycle))),
            GraphForm::Graph => is_loop.or_else(|| {
                let mut seen = FxHashSet::default();
                Some((
                    edges
                        .iter()
                        .position(|&edge| !seen.insert(self.key(edge)))?,
                    Flaw::Repeat,
                ))
            }),
            GraphForm::Tree | GraphForm::Parents => is_loop.or_else(|| {
                let mut forest = Forest((0..self.vertices).collect());
                Some((
                    edges.iter().position(|&edge| !forest.joins(edge))?,
                    Flaw::Cycle,
                ))
            }),
        }
    }

    /// Takes away the vertices with no way in, and follows what is left backwards until it repeats.
    fn arc_on_a_cycle(self, arcs: &[Edge]) -> Option<usize> {
        let mut successors = vec![Vec::new(); self.vertices];
        let mut ways_in = vec![0_usize; self.vertices];
        for &[tail, head] in arcs {
            successors[tail].push(head);
            ways_in[head] += 1;
        }
        let mut free: Vec<usize> = (0..self.vertices)
            .filter(|&vertex| ways_in[vertex] == 0)
            .collect();
        while let Some(tail) = free.pop() {
            for &head in &successors[tail] {
                ways_in[head] -= 1;
                if ways_in[head] == 0 {
                    free.push(head);
                }
            }
        }
        let mut way_in = vec![0; self.vertices];
        let mut index = None;
        for (place, &[_, head]) in arcs
            .iter()
            .enumerate()
            .filter(|(_, [tail, _])| ways_in[*tail] > 0)
        {
            way_in[head] = place;
            index = Some(place);
        }
        Some((0..self.vertices).fold(index?, |index, _| way_in[arcs[index][0]]))
    }

    /// A graph of an outline that [is possible](Self::is_possible). With `is_shuffled`, the vertices and the edges come
    /// in no order, as far as the form allows.
    pub(super) fn draw(self, skeleton: Skeleton, is_shuffled: bool, random: &mut Rng) -> Vec<Edge> {
        let parents = skeleton.parents(self.vertices, random);
        let mut edges: Vec<Edge> = parents.into_iter().zip(1..).map(Into::into).collect();
        if self.form == GraphForm::Parents {
            return edges;
        }
        // A graph is not always connected.
        let is_scattered = !self.is_tree() && skeleton == Skeleton::Uniform;
        edges.truncate(if is_scattered { 0 } else { self.edges });
        let mut seen: FxHashSet<Edge> = edges.iter().copied().collect();
        while edges.len() < self.edges {
            let edge = self.key([(); 2].map(|()| random.u64(..self.vertices as u64) as usize));
            if edge[0] != edge[1] && (seen.insert(edge) || seen.len() == self.room()) {
                edges.push(edge);
            }
        }
        if is_shuffled {
            let mut names: Vec<usize> = (0..self.vertices).collect();
            shuffle(&mut names, random);
            shuffle(&mut edges, random);
            for edge in &mut edges {
                *edge = edge.map(|end| names[end]);
                if matches!(self.form, GraphForm::Tree | GraphForm::Graph) && random.bool() {
                    edge.reverse();
                }
            }
        }
        edges
    }

    /// The edges if they are valid, and else valid ones that keep many of them. The outline must be possible.
    pub(super) fn mended(self, mut edges: Vec<Edge>) -> Vec<Edge> {
        if self.form == GraphForm::Parents {
            return edges
                .into_iter()
                .map(|[parent, child]| [parent.min(child - 1), child])
                .collect();
        }
        let has_loop = edges.iter().any(|[a, b]| a == b);
        if !has_loop && self.flaw(&edges).is_none() {
            return edges;
        }
        let mut forest = Forest((0..self.vertices).collect());
        let mut seen = FxHashSet::default();
        let mut is_new = |edge: Edge| match self.form {
            GraphForm::Tree => forest.joins(edge),
            GraphForm::Graph => edge[0] != edge[1] && seen.insert(edge),
            _ => edge[0] != edge[1],
        };
        let mut spare = (0..self.vertices)
            .flat_map(|a| (a + 1..self.vertices).map(move |b| [a, b]))
            .cycle();
        let mut flawed = Vec::new();
        for edge in &mut edges {
            *edge = self.key(*edge);
            if !is_new(*edge) {
                flawed.push(edge);
            }
        }
        for edge in flawed {
            *edge = spare
                .find(|&edge| is_new(edge))
                .expect("the outline is possible");
        }
        edges
    }
}

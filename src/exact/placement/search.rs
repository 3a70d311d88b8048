//! The engine's pruned search, on the parts of a graph of conflicts.

use super::conflicts::Conflicts;
use super::graph::Graph;
use super::pairing::pairs_off;
use super::shapes::Shapes;
use crate::base::mask::Mask;
use crate::base::{Budget, Result};
use crate::engine::{Ruleset, Search};

/// A search for masks of any width. A position is given by the nodes that are alive in it.
pub(super) trait PartSearch {
    fn value(&mut self, alive: &[usize], budget: &Budget) -> Result<u64>;

    /// Whether the value is `target`. This is often far cheaper than the value.
    fn equals(&mut self, alive: &[usize], target: u64, budget: &Budget) -> Result<bool>;

    /// Whether a symmetry shows that the position is lost.
    fn pairs_off(&self, alive: &[usize], budget: &Budget) -> Result<bool>;

    /// How many nodes the largest part has.
    fn size(&self, alive: &[usize]) -> u32;
}

/// The search with the narrowest masks that hold the nodes.
pub(super) fn for_graph(conflicts: &Conflicts) -> Box<dyn PartSearch> {
    match conflicts.len().div_ceil(64) {
        0..=1 => Box::new(Masked::<1>::new(conflicts)),
        2 => Box::new(Masked::<2>::new(conflicts)),
        3..=4 => Box::new(Masked::<4>::new(conflicts)),
        5..=16 => Box::new(Masked::<16>::new(conflicts)),
        _ => Box::new(Masked::<64>::new(conflicts)),
    }
}

struct Masked<const WORDS: usize> {
    graph: Graph<WORDS>,
    shapes: Shapes<WORDS>,
    search: Search<Mask<WORDS>>,
}

struct Rules<'a, const WORDS: usize> {
    graph: &'a Graph<WORDS>,
    shapes: &'a Shapes<WORDS>,
    budget: &'a Budget,
}

impl<const WORDS: usize> Ruleset for Rules<'_, WORDS> {
    type Position = Mask<WORDS>;

    #[inline(always)]
    fn options(
        &self,
        &part: &Mask<WORDS>,
        visit: &mut impl FnMut(&[Mask<WORDS>]) -> Result<()>,
    ) -> Result<()> {
        self.budget
            .spend(u64::from(part.len()).pow(2) * WORDS as u64 / 256)?;
        self.graph.options(part, visit)
    }

    #[inline(always)]
    fn size(&self, part: &Mask<WORDS>) -> u32 {
        part.len()
    }

    #[inline(always)]
    fn known(&self, &part: &Mask<WORDS>) -> Option<u64> {
        (part.len() == 1).then(|| u64::from(!(part & self.graph.moves).is_empty()))
    }

    fn equivalent(&self, &part: &Mask<WORDS>) -> Result<Option<Mask<WORDS>>> {
        self.shapes.earlier(self.graph, part, self.budget)
    }
}

impl<const WORDS: usize> Masked<WORDS> {
    fn new(conflicts: &Conflicts) -> Self {
        Self {
            graph: Graph::new(conflicts),
            shapes: Shapes::default(),
            search: Search::new(),
        }
    }

    fn parts(&self, alive: &[usize]) -> Vec<Mask<WORDS>> {
        self.graph.parts(alive.iter().copied().collect())
    }

    fn split<'a>(
        &'a mut self,
        budget: &'a Budget,
    ) -> (Rules<'a, WORDS>, &'a mut Search<Mask<WORDS>>) {
        let rules = Rules {
            graph: &self.graph,
            shapes: &self.shapes,
            budget,
        };
        (rules, &mut self.search)
    }
}

impl<const WORDS: usize> PartSearch for Masked<WORDS> {
    fn value(&mut self, alive: &[usize], budget: &Budget) -> Result<u64> {
        let parts = self.parts(alive);
        let (rules, search) = self.split(budget);
        parts
            .iter()
            .try_fold(0, |sum, part| Ok(sum ^ search.value(&rules, part, budget)?))
    }

    fn equals(&mut self, alive: &[usize], target: u64, budget: &Budget) -> Result<bool> {
        let parts = self.parts(alive);
        let (rules, search) = self.split(budget);
        search.equals(&rules, &parts, target, budget)
    }

    fn pairs_off(&self, alive: &[usize], budget: &Budget) -> Result<bool> {
        let alive = self
            .parts(alive)
            .into_iter()
            .fold(Mask::EMPTY, |all, part| all | part);
        pairs_off(&self.graph, alive, budget)
    }

    fn size(&self, alive: &[usize]) -> u32 {
        self.parts(alive)
            .iter()
            .map(|part| part.len())
            .max()
            .unwrap_or(0)
    }
}

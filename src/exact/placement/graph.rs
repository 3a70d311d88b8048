//! The graph of conflicts in masks, as rules for the engine's search. A position is one connected part of it.

use super::conflicts::Conflicts;
use crate::base::Result;
use crate::base::mask::Mask;

pub(super) struct Graph<const WORDS: usize> {
    pub kills: Vec<Mask<WORDS>>,
    pub waits: Vec<Mask<WORDS>>,
    /// For each node, those that it kills or waits for, and those that kill it or wait for it.
    pub links: Vec<Mask<WORDS>>,
    /// For each move, the nodes next to those that it may take away. Each part that it leaves holds one of them.
    borders: Vec<Mask<WORDS>>,
    pub moves: Mask<WORDS>,
    /// The nodes of cells.
    cells: Mask<WORDS>,
}

impl<const WORDS: usize> Graph<WORDS> {
    pub(super) fn new(conflicts: &Conflicts) -> Self {
        let count = conflicts.len();
        let masks = |lists: &[Vec<usize>]| {
            let mut masks: Vec<Mask<WORDS>> = lists
                .iter()
                .map(|list| list.iter().copied().collect())
                .collect();
            masks.resize(count, Mask::EMPTY);
            masks
        };
        let kills = masks(&conflicts.kills);
        let waits = masks(&conflicts.waits);
        let mut links: Vec<Mask<WORDS>> =
            (0..count).map(|node| kills[node] | waits[node]).collect();
        for node in 0..count {
            (kills[node] | waits[node]).for_each(|other| links[other].insert(node));
        }
        let moves: Mask<WORDS> = (0..conflicts.kills.len()).collect();
        let cells: Mask<WORDS> = (conflicts.kills.len()..count).collect();
        let border = |killed: &Mask<WORDS>| match cells.is_empty() {
            true => killed
                .members()
                .fold(Mask::EMPTY, |border, node| border | links[node]),
            false => moves | cells,
        };
        Self {
            borders: kills.iter().map(border).collect(),
            kills,
            waits,
            links,
            moves,
            cells,
        }
    }

    /// The connected parts of a set of nodes.
    pub(super) fn parts(&self, alive: Mask<WORDS>) -> Vec<Mask<WORDS>> {
        let mut parts = Vec::new();
        self.split(alive, alive, &mut parts);
        parts
    }

    /// Appends the connected parts of `alive`, each of which holds a node of `border`.
    #[inline(always)]
    fn split(&self, mut alive: Mask<WORDS>, border: Mask<WORDS>, parts: &mut Vec<Mask<WORDS>>) {
        // A cell matters only while some move waits for it.
        (alive & self.cells).for_each(|cell| {
            let mut neighbours = (self.links[cell] & alive).members();
            if !neighbours.any(|neighbour| self.waits[neighbour].contains(cell)) {
                alive = alive - Mask::only(cell);
            }
        });
        while let Some(start) = (alive & border).first() {
            let mut frontier = Mask::only(start);
            let mut unreached = alive - frontier;
            while !frontier.is_empty() {
                if (unreached & border).is_empty() {
                    return parts.push(alive);
                }
                let mut next = Mask::EMPTY;
                frontier.for_each(|node| next = next | self.links[node]);
                frontier = next & unreached;
                unreached = unreached - frontier;
            }
            parts.push(alive - unreached);
            alive = unreached;
        }
    }

    /// Shows the parts that each move leaves of a connected part.
    #[inline(always)]
    pub(super) fn options(
        &self,
        part: Mask<WORDS>,
        visit: &mut impl FnMut(&[Mask<WORDS>]) -> Result<()>,
    ) -> Result<()> {
        let mut parts = Vec::with_capacity(4);
        for node in (part & self.moves).members() {
            if (self.waits[node] & part).is_empty() {
                parts.clear();
                self.split(part - self.kills[node], self.borders[node], &mut parts);
                visit(&parts)?;
            }
        }
        Ok(())
    }
}

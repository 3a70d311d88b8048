//! The ground moves as a graph, in which a position is the set of nodes that are still alive.
//!
//! No cell changes twice, so a move that another has spoilt stays spoilt: playing a node *kills* some others. A move may
//! also *wait* for a cell to change. Such a cell gets a node too, which cannot be played and is killed by its writers.

use super::ground::{Effect, Ground, MOST_MOVES};
use super::term::OPENING;
use crate::base::{Budget, Result};

pub(super) struct Conflicts {
    /// For each move, the nodes that it kills. The nodes of cells come after those of the moves.
    pub kills: Vec<Vec<usize>>,
    /// For each move, the nodes that must be dead before it can be played.
    pub waits: Vec<Vec<usize>>,
    /// The cells that have nodes.
    awaited: Vec<usize>,
}

impl Conflicts {
    /// It is `None` if there are too many nodes, or if some move can be played again.
    pub(super) fn new(ground: &Ground, budget: &Budget) -> Result<Option<Self>> {
        let moves = &ground.moves;
        let mut readers = vec![Vec::new(); ground.board.counts().len()];
        let mut nodes_of_cells = vec![None; readers.len()];
        let mut awaited = Vec::new();
        let mut waits = vec![Vec::new(); moves.len()];
        for (node, ground_move) in moves.iter().enumerate() {
            for literal in &ground_move.needs {
                readers[literal.cell].push((node, literal.states));
                if literal.states & OPENING == 0 {
                    waits[node].push(*nodes_of_cells[literal.cell].get_or_insert_with(|| {
                        awaited.push(literal.cell);
                        moves.len() + awaited.len() - 1
                    }));
                }
            }
        }
        let count = moves.len() + awaited.len();
        if count > MOST_MOVES {
            return Ok(None);
        }
        let mut kills = Vec::new();
        for (node, ground_move) in moves.iter().enumerate() {
            let mut is_killed = vec![ground_move.effect == Effect::EndsPlay; count];
            if let Effect::Writes(writes) = &ground_move.effect {
                for &(cell, state) in writes {
                    budget.spend(1 + readers[cell].len() as u64 / 8)?;
                    for &(reader, states) in &readers[cell] {
                        is_killed[reader] |= states >> state & 1 == 0;
                    }
                    if let Some(awaited) = nodes_of_cells[cell] {
                        is_killed[awaited] = true;
                    }
                }
            }
            if !is_killed[node] {
                return Ok(None);
            }
            budget.reserve(count as u64, size_of::<usize>())?;
            kills.push((0..count).filter(|&other| is_killed[other]).collect());
        }
        Ok(Some(Self {
            kills,
            waits,
            awaited,
        }))
    }

    pub(super) fn len(&self) -> usize {
        self.kills.len() + self.awaited.len()
    }

    /// The nodes that are alive when the cells are in these states.
    pub(super) fn alive(&self, ground: &Ground, states: &[usize]) -> Vec<usize> {
        let moves = ground.moves.iter().map(|ground_move| {
            let mut needs = ground_move.needs.iter();
            needs.all(|literal| (literal.states | OPENING) >> states[literal.cell] & 1 == 1)
        });
        let cells = self.awaited.iter().map(|&cell| states[cell] == 0);
        let nodes = moves.chain(cells).enumerate();
        nodes
            .filter_map(|(node, is_alive)| is_alive.then_some(node))
            .collect()
    }
}

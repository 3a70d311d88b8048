//! What the rewritings of one problem share.

use super::scopes::Scopes;
use crate::base::Budget;
use crate::ir::{Node, Problem, Program};

pub(super) struct Rewriter<'p> {
    pub program: &'p Program,
    pub budget: &'p Budget,
    pub scopes: Scopes,
    pub is_loopy: bool,
    /// Whether the value of a sum is the xor of those of its parts.
    pub has_values: bool,
    /// The positions that `play` has named, where a rewriting answers the questions about them.
    pub plays: Vec<(usize, Node)>,
    pub has_changed: bool,
}

impl<'p> Rewriter<'p> {
    pub(super) fn new(
        program: &'p Program,
        problem: &Problem,
        is_misere: bool,
        budget: &'p Budget,
    ) -> Self {
        let is_loopy = problem.is_loopy(program);
        let has_misere_game = problem
            .games(program)
            .into_iter()
            .any(|game| program.leads_to_misere(game));
        Self {
            program,
            budget,
            scopes: Scopes::new(problem.slots),
            is_loopy: is_loopy && !is_misere && !has_misere_game,
            has_values: !is_loopy && !is_misere && !has_misere_game,
            plays: Vec::new(),
            has_changed: false,
        }
    }
}

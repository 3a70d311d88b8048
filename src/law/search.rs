//! Gives a family to the finders that suit its variables, one after another.
//!
//! Many integers are first described by clauses if only the winner is wanted. Then they are taken for a list, and last as
//! they are.

use std::collections::VecDeque;

use super::gather::{MOST_TABULATED, Scope};
use super::integers::IntegerSearch;
use super::lists::ListSearch;
use super::{Finding, Oracle, Subject, Want};
use crate::base::{Budget, Result};
use crate::ir::Sort;

enum Finder {
    Lists(Box<ListSearch>),
    Integers(Box<IntegerSearch>),
}

pub(super) struct Search {
    /// The first is at work. The last stays, to say what was seen.
    finders: VecDeque<Finder>,
}

impl Search {
    /// With `proves`, a law that stands its tests goes on to the prover.
    pub(super) fn new(subject: &Subject, want: Want, proves: bool) -> Self {
        let sorts = &subject.family.sorts;
        let has_sequence = sorts.iter().any(|sort| *sort != Sort::Integer);
        let is_wide = sorts.len() > MOST_TABULATED && want != Want::Period;
        let mut finders = VecDeque::new();
        if is_wide && !has_sequence && want == Want::Winner && proves {
            finders.push_back(Finder::Integers(IntegerSearch::for_clauses().into()));
        }
        if has_sequence || is_wide {
            finders.push_back(Finder::Lists(ListSearch::new(want, proves).into()));
        }
        if !has_sequence {
            finders.push_back(Finder::Integers(
                IntegerSearch::new(want, proves)
                    .with_lists(ListSearch::briefly)
                    .into(),
            ));
        }
        Self { finders }
    }

    /// Works until the allowance of `turn` is spent.
    pub(super) fn advance(
        &mut self,
        subject: &Subject,
        oracle: &mut dyn Oracle,
        turn: &Budget,
    ) -> Result<Finding> {
        loop {
            let finding = match &mut self.finders[0] {
                Finder::Lists(finder) => finder.advance(subject, oracle, turn)?,
                Finder::Integers(finder) => finder.advance(subject, oracle, turn)?,
            };
            if self.finders.len() == 1 || !matches!(finding, Finding::Nothing(_)) {
                return Ok(finding);
            }
            self.finders.pop_front();
        }
    }

    /// What the search has come to, when a limit has ended it.
    pub(super) fn conclusion(&self, subject: &Subject, budget: &Budget) -> Result<Finding> {
        let budget = &budget.winding_down();
        match &self.finders[0] {
            Finder::Lists(finder) => finder.conclusion(subject, budget),
            Finder::Integers(finder) => Ok(finder.conclusion(&Scope::new(subject, budget)?)),
        }
    }
}

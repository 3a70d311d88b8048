//! Gives a family to the finder that suits its variables. Many integers are taken for a list first, and then as they are.

use super::gather::{MOST_TABULATED, Scope};
use super::integers::IntegerSearch;
use super::lists::ListSearch;
use super::{Finding, Oracle, Subject, Want};
use crate::base::{Budget, Result};
use crate::ir::Sort;

pub(super) struct Search {
    lists: Option<ListSearch>,
    integers: Option<IntegerSearch>,
}

impl Search {
    /// With `proves`, a law that stands its tests goes on to the prover.
    pub(super) fn new(subject: &Subject, want: Want, proves: bool) -> Self {
        let sorts = &subject.family.sorts;
        let has_sequence = sorts.iter().any(|sort| *sort != Sort::Integer);
        let is_wide = sorts.len() > MOST_TABULATED && want != Want::Period;
        let mut search = Self { lists: None, integers: None };
        if has_sequence || is_wide {
            search.lists = Some(ListSearch::new(want, proves));
        }
        if !has_sequence {
            search.integers = Some(IntegerSearch::new(want, proves).with_lists(ListSearch::briefly));
        }
        search
    }

    /// Works until the allowance of `turn` is spent.
    pub(super) fn advance(&mut self, subject: &Subject, oracle: &mut dyn Oracle, turn: &Budget) -> Result<Finding> {
        if let Some(lists) = &mut self.lists {
            match lists.advance(subject, oracle, turn)? {
                Finding::Nothing(_) if self.integers.is_some() => self.lists = None,
                finding => return Ok(finding),
            }
        }
        self.integers.as_mut().expect("there is always a finder").advance(subject, oracle, turn)
    }

    /// What the search has come to, when a limit has ended it.
    pub(super) fn conclusion(&self, subject: &Subject, budget: &Budget) -> Result<Finding> {
        let budget = &budget.winding_down();
        match (&self.lists, &self.integers) {
            (Some(lists), _) => lists.conclusion(subject, budget),
            (None, integers) => {
                Ok(integers.as_ref().expect("there is always a finder").conclusion(&Scope::new(subject, budget)?))
            }
        }
    }
}

//! The genus of a position, which needs both conventions.

use super::Session;
use crate::Nimber;
use crate::base::{Budget, Result};
use crate::ir::Term;
use crate::solve::{Need, Solver};

pub(super) struct Genus {
    /// The value under normal play.
    pub value: Nimber,
    pub text: String,
}

/// A solver for each convention.
pub(super) struct Genera<'s> {
    normal: Solver<'s>,
    misere: Solver<'s>,
    budget: &'s Budget,
}

impl<'s> Genera<'s> {
    pub(super) fn new(session: &'s Session) -> Self {
        let [normal, misere] = [false, true].map(|misere| Solver::new(&session.program, misere));
        Self {
            normal,
            misere,
            budget: &session.budget,
        }
    }

    pub(super) fn of(&mut self, position: &[Term]) -> Result<Genus> {
        let exponents = self.misere.exponents(position, self.budget)?;
        let value = self.normal.exactly(position, Need::Value, self.budget)?;
        Ok(Genus {
            text: exponents.show(&value),
            value,
        })
    }
}

//! Draws one section of an input and tells whether it is valid. A section is a run of statements with no `cases` in it.

use std::sync::Arc;

use super::draft::{Choices, Draft, Drafter, Token};
use super::run::{Flow, Run};
use super::totals::{Amounts, Caps};
use crate::base::{Error, ErrorKind, Result};
use crate::ir::{Machine, Position, Problem, Statement};

/// A valid part of an input, up to the next `cases`.
pub(super) struct Section {
    pub draft: Draft,
    /// The position of its first `play`.
    pub played: Option<Arc<Position>>,
}

/// Runs the statements of one section on tokens that are drawn or given, as often as it is asked.
pub(super) struct Sampler<'a, 'm> {
    pub problem: &'a Problem,
    pub statements: &'a [Statement],
    pub machine: &'a mut Machine<'m>,
    /// How much the section may add to each `total`.
    pub allowance: &'a Amounts,
}

pub(super) enum Attempt {
    Valid(Section),
    /// It meets a `stop`.
    Closing(Draft),
    Invalid(Draft, Error),
}

impl Sampler<'_, '_> {
    /// Draws a section and measures it. An invalid one is measured as far as it was read.
    pub(super) fn measure(&mut self, choices: Choices, caps: &Caps) -> Result<Draft> {
        let attempt = self.attempt(choices, caps)?;
        let (Attempt::Valid(Section { draft, .. })
        | Attempt::Closing(draft)
        | Attempt::Invalid(draft, _)) = attempt;
        Ok(draft)
    }

    pub(super) fn attempt(&mut self, choices: Choices, caps: &Caps) -> Result<Attempt> {
        let mut drafter = Drafter::new(self.problem, choices, self.machine.budget);
        drafter.caps = Some(caps);
        let mut run = Run::new(self.problem, self.machine, &mut drafter);
        // Each running sum starts at its bound minus the allowance, so that a section which spends more is invalid.
        let reserved = Amounts::bounds(self.problem).minus(self.allowance);
        run.totals.clone_from(&reserved.0);
        let flow = run.statements(self.statements);
        let Run { played, totals, .. } = run;
        let draft = Draft {
            spent: Amounts(totals).minus(&reserved),
            ..drafter.draft
        };
        Ok(match flow {
            Ok(Flow::Finished) => Attempt::Valid(Section { draft, played }),
            Ok(Flow::Stopped) => Attempt::Closing(draft),
            Err(error) if error.kind() == ErrorKind::Input => Attempt::Invalid(draft, error),
            Err(error) => return Err(draft.blame(error)),
        })
    }

    /// The section that the tokens make, if it is valid.
    pub(super) fn replay(&mut self, tokens: &[Token]) -> Result<Option<Section>> {
        let attempt = self.attempt(Choices::Given(tokens.iter()), &Caps::default())?;
        Ok(if let Attempt::Valid(section) = attempt {
            Some(section)
        } else {
            None
        })
    }
}

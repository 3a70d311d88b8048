//! Draws one section of an input and tells whether it is valid. A section is a run of statements with no `cases` in it.

use std::sync::Arc;

use rustc_hash::FxHashSet;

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

/// What a section adds to each `total` under some caps, and the variables whose ranges those caps shortened.
pub(super) struct Measure {
    pub cost: Amounts,
    pub capped: FxHashSet<usize>,
}

pub(super) enum Attempt {
    Valid(Section),
    /// It meets a `stop`.
    Closing(Draft),
    Invalid(Draft, Error),
}

impl Sampler<'_, '_> {
    pub(super) fn attempt(&mut self, choices: Choices, caps: &Caps) -> Result<Attempt> {
        self.run(choices, caps).map(|(attempt, _)| attempt)
    }

    /// Draws a section and measures it. An invalid one is measured as far as it was read.
    pub(super) fn measure(&mut self, choices: Choices, caps: &Caps) -> Result<Measure> {
        let (attempt, capped) = self.run(choices, caps)?;
        let (Attempt::Valid(Section { draft, .. }) | Attempt::Closing(draft) | Attempt::Invalid(draft, _)) = attempt;
        Ok(Measure { cost: draft.spent, capped })
    }

    fn run(&mut self, choices: Choices, caps: &Caps) -> Result<(Attempt, FxHashSet<usize>)> {
        let mut drafter = Drafter::new(self.problem, choices, self.machine.budget);
        // Each running sum starts at its bound minus the allowance, so that a section which spends more is invalid.
        let reserved = Amounts::bounds(self.problem).minus(self.allowance);
        drafter.totals.clone_from(&reserved.0);
        drafter.caps = Some(caps);
        let mut run = Run::new(self.problem, self.machine, &mut drafter);
        let flow = run.statements(self.statements);
        let played = run.played;
        let draft = Draft { spent: Amounts(drafter.totals).minus(&reserved), ..drafter.draft };
        let attempt = match flow {
            Ok(Flow::Finished) => Attempt::Valid(Section { draft, played }),
            Ok(Flow::Stopped) => Attempt::Closing(draft),
            Err(error) if error.kind() == ErrorKind::Input => Attempt::Invalid(draft, error),
            Err(error) => return Err(draft.blame(error)),
        };
        Ok((attempt, drafter.capped))
    }

    /// The section that the tokens make, if it is valid.
    pub(super) fn replay(&mut self, tokens: &[Token]) -> Result<Option<Section>> {
        let attempt = self.attempt(Choices::Given(tokens.iter()), &Caps::default())?;
        Ok(if let Attempt::Valid(section) = attempt { Some(section) } else { None })
    }
}

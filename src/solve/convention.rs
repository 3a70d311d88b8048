//! Normal and misère positions in one request.
//!
//! A position is misère if that was asked for, or if it can lead to a `misere game`. So the members of one family, or
//! the cases of one problem, may differ. The convention of a position holds for all play from it.

use super::solver::Solver;
use crate::base::{Budget, Result};
use crate::engine::Column;
use crate::ir::{Family, GameId, Program, Run, Term};
use crate::law::Oracle;
use crate::nimber::Nimber;

impl<'p> Solver<'p> {
    /// A solver for positions of these games, under the conventions that the rules declare. It is misère if any may be.
    pub(crate) fn as_declared(
        program: &'p Program,
        games: impl IntoIterator<Item = GameId>,
    ) -> Self {
        let misere = games.into_iter().any(|game| program.leads_to_misere(game));
        let mut solver = Self::new(program, misere);
        solver.follows_declarations = true;
        solver
    }

    /// The solver for play that starts from `position`.
    pub(crate) fn playing(&mut self, position: &[Term]) -> &mut Self {
        let is_exception =
            self.misere && self.follows_declarations && !self.program.is_misere(position);
        if is_exception {
            self.normal_solver()
        } else {
            self
        }
    }

    /// Whether the solver is misère, though some members of the family may be normal.
    pub(crate) fn mixes_conventions(&self, family: &Family) -> bool {
        self.misere && self.follows_declarations && !family.is_misere_throughout(self.program)
    }

    /// Runs `work` with the true values of a family's members, and with no answer resting on a law of its games.
    pub(super) fn as_oracle<T>(
        &mut self,
        family: &Family,
        work: impl FnOnce(&mut dyn Oracle) -> T,
    ) -> T {
        let is_mixed = self.mixes_conventions(family);
        self.seeking(&family.games(self.program), |solver| {
            if is_mixed {
                work(&mut MixedOracle(solver))
            } else {
                work(solver)
            }
        })
    }

    /// The solver for normal play that a misère one keeps.
    pub(super) fn normal_solver(&mut self) -> &mut Self {
        let normal = self
            .normal
            .get_or_insert_with(|| Box::new(Self::new(self.program, false).sharing(&self.laws)));
        normal.conjectures = self.conjectures;
        normal
    }
}

/// Values each member of a family under its own convention. Such a family is not one call of a game, so its law asks
/// about members alone, and never about their options.
struct MixedOracle<'s, 'p>(&'s mut Solver<'p>);

/// A misère solver deals in winners, so beside its own the value of a normal member is 1 or 0.
fn winner(value: Nimber) -> Nimber {
    u64::from(!value.is_zero()).into()
}

impl Oracle for MixedOracle<'_, '_> {
    fn exact(&mut self, position: &[Term], budget: &Budget) -> Result<Nimber> {
        self.0.playing(position).exact(position, budget).map(winner)
    }

    fn line(&mut self, run: &Run, out: &mut Column, budget: &Budget) -> Result<()> {
        Oracle::line(self.0, run, out, budget)
    }

    fn far(&mut self, position: &[Term], budget: &Budget) -> Result<Option<Nimber>> {
        Ok(self
            .0
            .playing(position)
            .far_winner(position, budget)?
            .map(winner))
    }
}

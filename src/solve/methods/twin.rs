//! A user's game that is the catalogue's under another name gets that one's theorem and its moves.

use super::formula;
use super::size::volume;
use crate::base::{Budget, Result};
use crate::games::catalogue;
use crate::ir::{Component, GameId, Piece, Program, Value};
use crate::nimber::Nimber;
use crate::prove;
use crate::solve::grounds::{Answer, Grounded};
use crate::solve::method::{Method, Need, Reached, Setting, SolverContext};

/// A component with a smaller box below it is computed from its own rules, unless its moves come from a stream.
const LEAST_VOLUME: u64 = 1 << 12;

struct Twin<'p> {
    program: &'p Program,
    game: GameId,
    has_stream: bool,
    /// Once the rules have been compared: the solver of their twin, if they have one.
    solver: Option<Option<Box<dyn Method + 'p>>>,
}

pub(super) fn method<'p>(setting: &Setting<'p>) -> Option<Box<dyn Method + 'p>> {
    let Setting {
        program,
        game,
        misere,
        ..
    } = *setting;
    let mut has_stream = false;
    program.walk_rules(game, &mut |node, _| has_stream |= node.is_stream());
    (program.is_user_game(game) && !misere).then(|| {
        Box::new(Twin {
            program,
            game,
            has_stream,
            solver: None,
        }) as _
    })
}

impl<'p> Twin<'p> {
    fn solver(
        &mut self,
        component: &Component,
        budget: &Budget,
    ) -> Result<Option<&mut Box<dyn Method + 'p>>> {
        if matches!(self.solver, Some(None))
            || !component
                .args
                .iter()
                .all(|arg| matches!(arg, Value::Int(_)))
            || !self.has_stream && volume(component) < LEAST_VOLUME
        {
            return Ok(None);
        }
        if self.solver.is_none() {
            let native = prove::twin(self.program, self.game, budget)?
                .and_then(|twin| catalogue::native(self.program, twin));
            self.solver = Some(native.map(|native| formula::of(self.program, native)));
        }
        Ok(self.solver.as_mut().and_then(Option::as_mut))
    }
}

impl Method for Twin<'_> {
    fn recall(
        &mut self,
        component: &Component,
        need: Need,
        context: &mut dyn SolverContext,
        budget: &Budget,
    ) -> Result<Option<Answer>> {
        self.solver(component, budget)?.map_or(Ok(None), |solver| {
            solver.recall(component, need, context, budget)
        })
    }

    fn reach(
        &mut self,
        from: &Component,
        target: &Nimber,
        context: &mut dyn SolverContext,
        budget: &Budget,
    ) -> Result<Reached> {
        self.solver(from, budget)?
            .map_or(Ok(Reached::Unknown), |solver| {
                solver.reach(from, target, context, budget)
            })
    }

    fn vouches(&mut self, component: &Component, budget: &Budget) -> Result<bool> {
        self.solver(component, budget)?
            .map_or(Ok(false), |solver| solver.vouches(component, budget))
    }

    fn whole(&mut self, piece: &Piece, budget: &Budget) -> Result<Option<Grounded<Nimber>>> {
        let Piece::Run(run) = piece else {
            return Ok(None);
        };
        self.solver(&run.member(&(&run.count - 1)), budget)?
            .map_or(Ok(None), |solver| solver.whole(piece, budget))
    }
}

//! For a game that only leads to others: the mex of its options, however each of them is known.

use crate::base::{Budget, Result, Walked, stop_if};
use crate::ir::{Component, Machine, Program};
use crate::law::Verdict;
use crate::nimber::Mex;
use crate::solve::grounds::{Answer, Grounds, Reason};
use crate::solve::method::{Method, Need, Progress, Setting, SolverContext};

/// With more options than this, a law for the game itself is the better hope.
const MOST_OPTIONS: usize = 1000;

struct OneStep<'p>(&'p Program);

pub(super) fn method<'p>(setting: &Setting<'p>) -> Option<Box<dyn Method + 'p>> {
    let Setting {
        program,
        game,
        misere,
        ..
    } = *setting;
    (!misere && program.is_user_game(game) && !program.reachable(game).contains(&game))
        .then(|| Box::new(OneStep(program)) as _)
}

impl Method for OneStep<'_> {
    fn advance(
        &mut self,
        component: &Component,
        _: Need,
        context: &mut dyn SolverContext,
        turn: &Budget,
    ) -> Result<Progress<Answer>> {
        let mut options = Vec::new();
        let walk = Machine::new(self.0, turn).options(component, &mut |option| {
            options.push(option.to_vec());
            stop_if(options.len() > MOST_OPTIONS)
        });
        if walk.stopped()? {
            return Ok(Progress::Declined(None));
        }
        let mut mex = Mex::default();
        let mut grounds = Grounds::default();
        for option in options {
            mex.insert(&context.sum_value(&option, turn)?.on(&mut grounds));
        }
        Ok(Progress::Found(Answer::new(
            Verdict::Value(mex.least().into()),
            grounds.because(Reason::Rules),
        )))
    }
}

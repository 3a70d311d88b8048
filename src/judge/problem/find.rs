//! The request to find a law, which for a problem may be a law of its input.

use super::input_law;
use super::referee::Referee;
use crate::base::Result;
use crate::ir::{GameId, Node, Op, Slice, Sort};
use crate::query::{Context, Discovery, Find, Law, Time};

impl Context {
    /// Looks for the simplest law of the value, or failing that of the winner. If none is found, the game's own `law`
    /// is given, provided that it passes the same tests.
    ///
    /// Where the rules state a problem and no family is named, the law may be one of the problem's answer, in the names
    /// that it reads. That is sought first if the problem plays on a grid or a graph or states a `law`, and otherwise if the
    /// game has no law.
    pub fn find(&self, request: &Find) -> Result<Discovery> {
        let session = &self.open(Time::Limited)?;
        if !request.family.trim().is_empty()
            || request.to.is_some()
            || session.program.problem.is_none()
        {
            return self.find_for_family(request);
        }
        let referee = &Referee::new(session)?;
        let of_input = || {
            let mut laws = input_law::laws(referee)?
                .into_iter()
                .map(|shortcut| shortcut.formula);
            let law = laws
                .next()
                .filter(|law| !(request.value && law.is_for_winner));
            Ok(law.map(|law| Discovery::Law(Law::of_formula(law, session.warnings()))))
        };
        let program = &session.program;
        let takes_a_list = |game: GameId| {
            let call = Node::built(Op::Game(game), Slice::whole(program, game).arguments());
            (0..call.args.len()).any(|place| program.sort_of(&call, place) != Sort::Integer)
        };
        let plays_on_lists = referee.problem.games(program).into_iter().any(takes_a_list);
        if referee.problem.law.is_some() || plays_on_lists && input_law::is_only_hope(referee) {
            let nothing = || {
                Discovery::Nothing("no law of the input was found that small inputs support".into())
            };
            return of_input().map(|found| found.unwrap_or_else(nothing));
        }
        match self.find_for_family(request)? {
            nothing @ Discovery::Nothing(_) => of_input().map(|found| found.unwrap_or(nothing)),
            found => Ok(found),
        }
    }
}

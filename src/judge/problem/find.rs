//! The request to find a law, which for a problem may be a law of its input.

use super::input_law;
use super::referee::Referee;
use crate::base::Result;
use crate::ir::{GameId, Node, Op, Slice, Sort};
use crate::query::{Context, Discovery, Find, Law, Session, Time};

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
        let of_input = || -> Result<Option<Discovery>> {
            let law = first_law(referee, session)?;
            Ok(law
                .filter(|law| !(request.value && law.is_for_winner()))
                .map(Discovery::Law))
        };
        let program = &session.program;
        let takes_a_list = |game: GameId| {
            let call = Node::built(Op::Game(game), Slice::whole(program, game).arguments());
            (0..call.args.len()).any(|place| program.sort_of(&call, place) != Sort::Integer)
        };
        let plays_on_lists = referee.problem.games(program).into_iter().any(takes_a_list);
        if referee.problem.law.is_some() || plays_on_lists && input_law::is_only_hope(referee) {
            return Ok(of_input()?.unwrap_or_else(nothing));
        }
        match self.find_for_family(request)? {
            seen @ Discovery::Nothing(_) => Ok(of_input()?.unwrap_or(seen)),
            found => Ok(found),
        }
    }

    /// Looks only for a law of the problem's answer, in the names that it reads. As in judging, only effort limits that.
    pub(crate) fn find_for_input(&self) -> Result<Discovery> {
        let session = &self.open(Time::Unlimited)?;
        let law = first_law(&Referee::new(session)?, session)?;
        Ok(law.map_or_else(nothing, Discovery::Law))
    }
}

fn first_law(referee: &Referee, session: &Session) -> Result<Option<Law>> {
    let first = input_law::laws(referee)?.into_iter().next();
    Ok(first.map(|shortcut| Law::of_formula(shortcut.formula, session.warnings())))
}

fn nothing() -> Discovery {
    Discovery::Nothing("no law of the input was found that small inputs support".into())
}

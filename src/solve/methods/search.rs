//! The pruned search, for lists and strings that have no packed form. It skips the options that cannot change a value.

use crate::analysis::always_ends;
use crate::base::{Budget, Result};
use crate::engine::Search;
use crate::exact::Components;
use crate::games::catalogue;
use crate::ir::{Component, Machine, Program, Value};
use crate::law::Verdict;
use crate::nimber::Nimber;
use crate::solve::grounds::{Answer, Grounds, Reason};
use crate::solve::method::{Method, Need, Progress, Reached, Setting, SolverContext};

pub(super) const BY_SEARCH: Reason = Reason::Theorem("a search of the rules");

struct Pruned<'p> {
    program: &'p Program,
    search: Search<Component>,
}

pub(super) fn method<'p>(setting: &Setting<'p>) -> Option<Box<dyn Method + 'p>> {
    let Setting {
        program,
        game,
        misere,
        ..
    } = *setting;
    // The search knows no theorems, so it is of no use where play leads to a game that has one.
    let applies = !misere
        && program
            .reachable(game)
            .into_iter()
            .all(|game| catalogue::native(program, game).is_none());
    applies.then(|| {
        Box::new(Pruned {
            program,
            search: Search::new(),
        }) as _
    })
}

/// The grounds of a pruned search from `component`, which cannot have met a fault in a line of play that it skipped.
pub(in crate::solve) fn searched(
    program: &Program,
    component: &Component,
    reason: Reason,
) -> Grounds {
    if !program.is_user_game(component.game) || always_ends(program, component) {
        return Grounds::default().because(reason);
    }
    Grounds::assumption(
        reason,
        component.game,
        "the lines of play that the search could skip all end, and meet no fault",
    )
}

impl Method for Pruned<'_> {
    fn advance(
        &mut self,
        component: &Component,
        need: Need,
        context: &mut dyn SolverContext,
        turn: &Budget,
    ) -> Result<Progress<Answer>> {
        if component
            .args
            .iter()
            .all(|arg| matches!(arg, Value::Int(_)))
            || context.computed().is_packed(component)
        {
            return Ok(Progress::Declined(None));
        }
        let rules = Components {
            program: self.program,
            budget: turn,
        };
        let grounds = searched(self.program, component, BY_SEARCH);
        if need == Need::Winner
            && self.search.pruned_equals(&rules, component, 0, turn)? == Some(false)
        {
            return Ok(Progress::Found(Answer::new(Verdict::Winner(true), grounds)));
        }
        Ok(self
            .search
            .pruned_value(&rules, component, turn)?
            .map(|value| Answer::new(Verdict::Value(value.into()), grounds))
            .into())
    }

    /// The search for the component's value has left such an option in its table.
    fn reach(
        &mut self,
        from: &Component,
        target: &Nimber,
        context: &mut dyn SolverContext,
        budget: &Budget,
    ) -> Result<Reached> {
        let rules = Components {
            program: self.program,
            budget,
        };
        if context.computed().get(from).is_some()
            || !self.search.rules_out(from, target.0.saturate())
        {
            return Ok(Reached::Unknown);
        }
        let mut parts = Vec::new();
        for searches in [false, true] {
            let found = Machine::new(self.program, budget).find_option(from, |option| {
                rules.unpaired(option, &mut parts)?;
                Ok((searches || self.search.settles(&rules, &parts))
                    && self
                        .search
                        .equals(&rules, &parts, target.0.saturate(), budget)?)
            })?;
            if let Some(option) = found {
                return Ok(Reached::Option(option));
            }
        }
        Ok(Reached::Unknown)
    }
}

//! Exact computation from the top down, which looks only at positions that play can reach.

use super::search::{BY_SEARCH, searched};
use super::size::{is_beyond_tables, total};
use crate::base::{Budget, Int, Result, effort};
use crate::exact::{Components, Depth, Solution};
use crate::ir::{Component, Machine, Program};
use crate::law::Verdict;
use crate::nimber::Nimber;
use crate::solve::grounds::{Answer, Reason};
use crate::solve::method::{Method, Need, Outlook, Progress, Reached, Setting, SolverContext};

/// A stack this deep shows how fast play comes down.
const TELLING_DEPTH: usize = 1 << 12;
/// No memory holds a stack this deep.
const HOPELESS_DEPTH: i64 = 1 << 28;
/// A root that has been tried this often has tens of thousands of unsolved options, with no end to them in sight.
const HOPELESS_RETRIES: u32 = 10;

struct Descent<'p> {
    program: &'p Program,
    whole_left: u64,
}

pub(super) fn method<'p>(setting: &Setting<'p>) -> Option<Box<dyn Method + 'p>> {
    (!setting.misere).then(|| {
        Box::new(Descent {
            program: setting.program,
            whole_left: effort::GLANCE,
        }) as _
    })
}

/// The value from the rules, with the catalogue's theorems for any of its games that they lead to.
pub(in crate::solve) fn descend(
    program: &Program,
    component: &Component,
    context: &mut dyn SolverContext,
    budget: &Budget,
) -> Result<Nimber> {
    let mut exact = std::mem::take(context.computed());
    let value = exact.value(
        program,
        component,
        &mut |piece, budget| context.special_value(piece, budget),
        budget,
    );
    *context.computed() = exact;
    value
}

impl Method for Descent<'_> {
    fn advance(
        &mut self,
        component: &Component,
        _: Need,
        context: &mut dyn SolverContext,
        turn: &Budget,
    ) -> Result<Progress<Answer>> {
        let program = self.program;
        let by_rules = |value| Progress::Found(Answer::valued(value, Reason::Rules));
        if self.whole_left > 0 {
            let start = turn.steps();
            let value = turn.attempt(self.whole_left, |budget| {
                descend(program, component, context, budget)
            });
            self.whole_left = self.whole_left.saturating_sub(turn.steps() - start);
            if let Some(value) = value? {
                return Ok(by_rules(value));
            }
        }
        Ok(
            match context
                .computed()
                .search(program, component, Depth::Pruned, turn)?
            {
                Some(Solution {
                    value,
                    is_whole: true,
                }) => by_rules(value.into()),
                Some(Solution { value, .. }) => Progress::Found(Answer::new(
                    Verdict::Value(value.into()),
                    searched(program, component, BY_SEARCH),
                )),
                None => by_rules(descend(program, component, context, turn)?),
            },
        )
    }

    /// The search for the component's value has left such an option in its table.
    fn reach(
        &mut self,
        from: &Component,
        target: &Nimber,
        context: &mut dyn SolverContext,
        budget: &Budget,
    ) -> Result<Reached> {
        let exact = context.computed();
        if !exact.is_packed(from) || exact.searched(from).is_none() {
            return Ok(Reached::Unknown);
        }
        let rules = Components {
            program: self.program,
            budget,
        };
        let mut parts = Vec::new();
        let found = Machine::new(self.program, budget).find_option(from, |option| {
            rules.unpaired(option, &mut parts)?;
            parts.sort_unstable();
            let mut odd = parts
                .chunk_by(|left, right| left == right)
                .filter(|copies| copies.len() % 2 == 1);
            Ok(odd
                .try_fold(Nimber::ZERO, |sum, copies| {
                    Some(sum ^ exact.searched(&copies[0])?)
                })
                .as_ref()
                == Some(target))
        })?;
        Ok(found.map_or(Reached::Unknown, Reached::Option))
    }

    fn outlook(&self, component: &Component, context: &mut dyn SolverContext) -> Outlook {
        let Some(path) = context
            .computed()
            .path(component)
            .filter(|_| is_beyond_tables(component))
        else {
            return Outlook::Fair;
        };
        let height = total(component);
        let fallen = &height - total(&path.top);
        let is_too_deep = path.depth >= TELLING_DEPTH
            && fallen >= 0
            && height * Int::from(path.depth) > fallen * HOPELESS_DEPTH;
        if is_too_deep || path.root_attempts >= HOPELESS_RETRIES {
            Outlook::Bleak
        } else {
            Outlook::Fair
        }
    }
}

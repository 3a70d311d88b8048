//! Under misère play: the exact work on a lone component, and on the sums that it breaks into.

use super::size::is_beyond_tables;
use crate::base::{Budget, Result};
use crate::ir::Component;
use crate::solve::grounds::Answer;
use crate::solve::method::{Method, Need, Outlook, Progress, Setting, SolverContext};

struct WholeSearch;

pub(super) fn method<'p>(setting: &Setting<'p>) -> Option<Box<dyn Method + 'p>> {
    setting.misere.then(|| Box::new(WholeSearch) as _)
}

impl Method for WholeSearch {
    fn advance(
        &mut self,
        component: &Component,
        _: Need,
        context: &mut dyn SolverContext,
        turn: &Budget,
    ) -> Result<Progress<Answer>> {
        context
            .misere_search(&[component.clone().into()], turn)
            .map(Progress::Found)
    }

    fn outlook(&self, component: &Component, context: &mut dyn SolverContext) -> Outlook {
        let has_vast_heap = component
            .args
            .iter()
            .filter(|arg| arg.as_int().is_some())
            .count()
            == 1
            && is_beyond_tables(component);
        if has_vast_heap && !context.seeks_misere_period(component) {
            Outlook::Bleak
        } else {
            Outlook::Fair
        }
    }
}

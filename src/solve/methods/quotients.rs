//! Games whose values depend only on `N / x`, computed for each quotient once.

use super::size::heap_slot;
use crate::base::{Budget, Result};
use crate::exact::{Multiplying, Quotients};
use crate::ir::Component;
use crate::nimber::Nimber;
use crate::solve::grounds::{Answer, Reason};
use crate::solve::method::{Method, Need, Outlook, Progress, Reached, Setting, SolverContext};

const REASON: Reason = Reason::Theorem("the rules, for each quotient of their bound");

struct ByQuotient<'p> {
    form: Multiplying<'p>,
    /// The table for the other arguments that were last asked about.
    table: Option<Quotients>,
}

pub(super) fn method<'p>(setting: &Setting<'p>) -> Option<Box<dyn Method + 'p>> {
    let form = Multiplying::of(setting.program, setting.game, heap_slot(setting)?)?;
    Some(Box::new(ByQuotient { form, table: None }))
}

impl ByQuotient<'_> {
    fn compute(&mut self, component: &Component, budget: &Budget) -> Result<Option<Nimber>> {
        if self
            .table
            .as_ref()
            .is_none_or(|table| !table.covers(&self.form, component))
        {
            self.table = Quotients::new(&self.form, component, budget)?;
        }
        self.table.as_mut().map_or(Ok(None), |table| {
            table.compute(&self.form, component, budget)
        })
    }
}

fn answer(value: Nimber) -> Answer {
    Answer::valued(value, REASON)
}

impl Method for ByQuotient<'_> {
    fn recall(
        &mut self,
        component: &Component,
        _: Need,
        _: &mut dyn SolverContext,
        _: &Budget,
    ) -> Result<Option<Answer>> {
        let table = self
            .table
            .as_ref()
            .filter(|table| table.covers(&self.form, component));
        Ok(table
            .and_then(|table| table.get(&self.form, component))
            .map(answer))
    }

    fn advance(
        &mut self,
        component: &Component,
        _: Need,
        _: &mut dyn SolverContext,
        turn: &Budget,
    ) -> Result<Progress<Answer>> {
        Ok(self.compute(component, turn)?.map(answer).into())
    }

    fn outlook(&self, _: &Component, _: &mut dyn SolverContext) -> Outlook {
        Outlook::Provable
    }

    fn reach(
        &mut self,
        from: &Component,
        target: &Nimber,
        _: &mut dyn SolverContext,
        budget: &Budget,
    ) -> Result<Reached> {
        let (Some(_), Some(table)) = (self.compute(from, budget)?, &self.table) else {
            return Ok(Reached::Unknown);
        };
        Ok(table
            .reach(&self.form, from, target, budget)?
            .map_or(Reached::Unknown, Reached::Option))
    }
}

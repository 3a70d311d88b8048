//! The closed form for a game whose only move takes a range of tokens.

use rustc_hash::FxHashMap;

use super::size::{LEAST_RECOGNISED_HEAP, heap_slot};
use crate::analysis::canonical;
use crate::base::{Budget, Int, Result, effort};
use crate::exact::Window;
use crate::ir::{Component, Program};
use crate::nimber::Nimber;
use crate::solve::grounds::{Answer, Reason};
use crate::solve::method::{Method, Need, Reached, Setting, SolverContext};

struct Windows<'p> {
    program: &'p Program,
    slot: usize,
    /// For each line, named by its member with heap 0.
    lines: FxHashMap<Component, Option<Window>>,
}

pub(super) fn method<'p>(setting: &Setting<'p>) -> Option<Box<dyn Method + 'p>> {
    let slot = heap_slot(setting)?;
    let [only] = &canonical::rules(setting.program, setting.game)?.moves[..] else {
        return None;
    };
    only.sweep(setting.game, slot)?;
    Some(Box::new(Windows {
        program: setting.program,
        slot,
        lines: FxHashMap::default(),
    }))
}

impl Windows<'_> {
    /// The component's window and heap.
    fn window<'c>(
        &mut self,
        component: &'c Component,
        budget: &Budget,
    ) -> Result<Option<(&Window, &'c Int)>> {
        let Some(heap) = component.args[self.slot]
            .as_int()
            .filter(|&heap| *heap >= LEAST_RECOGNISED_HEAP)
        else {
            return Ok(None);
        };
        let line = component.with(self.slot, 0);
        if !self.lines.contains_key(&line) {
            budget.grow_map(&self.lines)?;
            let window = Window::recognise(
                self.program,
                component,
                self.slot,
                &budget.apart(effort::BRIEF),
            )?;
            self.lines.insert(line.clone(), window);
        }
        Ok(self.lines[&line].as_ref().map(|window| (window, heap)))
    }
}

impl Method for Windows<'_> {
    fn recall(
        &mut self,
        component: &Component,
        _: Need,
        _: &mut dyn SolverContext,
        budget: &Budget,
    ) -> Result<Option<Answer>> {
        let value = self
            .window(component, budget)?
            .map(|(window, heap)| window.value(heap));
        Ok(value.map(|value| {
            Answer::valued(
                value,
                Reason::Theorem("the formula for taking a range of tokens"),
            )
        }))
    }

    fn reach(
        &mut self,
        from: &Component,
        target: &Nimber,
        _: &mut dyn SolverContext,
        budget: &Budget,
    ) -> Result<Reached> {
        let left = self
            .window(from, budget)?
            .map(|(window, heap)| window.reach(heap, target));
        Ok(left.map_or(Reached::Unknown, |left| {
            Reached::Option(vec![from.with(self.slot, left).into()])
        }))
    }

    fn vouches(&mut self, component: &Component, budget: &Budget) -> Result<bool> {
        Ok(self.window(component, budget)?.is_some())
    }
}

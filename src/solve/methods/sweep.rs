//! Fills the box below a component from the bottom up, so that the descent finds it solved and needs no deep stack.

use crate::base::{Budget, Result};
use crate::ir::{Binary, Component, Op, Program};
use crate::solve::grounds::Answer;
use crate::solve::method::{Method, Need, Progress, Setting, SolverContext};

struct Sweep<'p>(&'p Program);

pub(super) fn method<'p>(setting: &Setting<'p>) -> Option<Box<dyn Method + 'p>> {
    (!setting.misere).then(|| Box::new(Sweep(setting.program)) as _)
}

impl Method for Sweep<'_> {
    fn advance(
        &mut self,
        component: &Component,
        _: Need,
        context: &mut dyn SolverContext,
        turn: &Budget,
    ) -> Result<Progress<Answer>> {
        // Play on bit masks reaches few of the positions in its box.
        let mut has_masks = false;
        self.0.walk_rules(component.game, &mut |node, _| {
            has_masks |= matches!(
                node.op,
                Op::Binary(Binary::Xor | Binary::BitAnd | Binary::BitOr | Binary::ShiftLeft)
            );
        });
        if has_masks && context.computed().is_packed(component) {
            return Ok(Progress::Declined(None));
        }
        context
            .computed()
            .sweep(self.0, component, turn)
            .map(|()| Progress::Declined(None))
    }
}

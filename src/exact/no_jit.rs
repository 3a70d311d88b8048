//! The stand-in for the compiler in a build without the feature `jit`. It leaves every position to the interpreter.

use super::store::{JitResult, Point, Store};
use crate::base::{Budget, Result};
use crate::ir::{GameId, Program};

#[derive(Default)]
pub(super) struct Jit {}

impl Jit {
    pub(super) fn compile(&mut self, _: &Program, _: &mut Store, _: GameId, _: &Budget) -> bool {
        false
    }

    pub(super) fn run(
        &mut self,
        _: &Program,
        _: &mut Store,
        _: GameId,
        _: &Point,
        _: &Budget,
    ) -> Result<JitResult> {
        Ok(JitResult::Declined)
    }
}

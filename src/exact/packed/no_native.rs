//! The stand-in for the compiler in a build without the feature `jit`. It compiles nothing, so the virtual machine
//! runs.

use super::code::Routine;
use super::runtime::Runtime;

pub(super) enum Native {}

impl Native {
    pub(super) fn compile(_: &[Routine]) -> Option<Self> {
        None
    }

    pub(super) fn run(&self, _: usize, _: &mut Runtime) -> Option<i64> {
        match *self {}
    }
}

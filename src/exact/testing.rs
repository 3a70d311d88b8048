//! What the tests of the solvers share.

use crate::base::Budget;
use crate::ir::Program;
use crate::lang::{self, Text};

/// A program of these rules alone, without the catalogue.
pub(crate) fn load(rules: &str) -> Program {
    let mut program = Program::default();
    lang::load(
        &mut program,
        &[Text::closed("rules", rules)],
        &Budget::unlimited(),
    )
    .unwrap();
    program
}

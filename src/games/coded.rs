//! Which games are take-and-break games, and under what code.

use super::octal::{self, Code};
use crate::base::{Budget, Result, Walk};
use crate::ir::{Args, Component, NativeRules, Program, Value};

/// The rules of `octal(code, n)`.
pub(super) struct OctalRules;

impl NativeRules for OctalRules {
    fn admit(&self, args: &[Value], _: &Budget) -> Result<()> {
        Code::parse(args[0].str()?).and(args[1].int()).map(drop)
    }

    fn options(
        &self,
        args: &[Value],
        budget: &Budget,
        visit: &mut dyn FnMut(&[Args]) -> Walk,
    ) -> Walk {
        Code::parse(args[0].str()?)?.options(args[1].int()?, budget, &mut |heaps| {
            visit(
                &heaps
                    .iter()
                    .map(|heap| [args[0].clone(), heap.clone().into()].into())
                    .collect::<Vec<Args>>(),
            )
        })
    }

    fn heap_slot(&self) -> Option<usize> {
        Some(1)
    }
}

/// The code that `component`'s game is proved to have along the argument in `slot`.
pub(crate) fn code_of(
    program: &Program,
    component: &Component,
    slot: usize,
    budget: &Budget,
) -> Result<Option<Code>> {
    if program.is_user_game(component.game) {
        return octal::recognise(program, component, slot, budget);
    }
    let first = &component.args[0];
    let amounts = || {
        if first.length()? <= 1 << 20 {
            first.ints(budget).map(Some)
        } else {
            Ok(None)
        }
    };
    match (program.game(component.game).name.as_str(), slot) {
        ("kayles", 0) => Code::parse("0.77").map(Some),
        ("dawson", 0) => Code::parse("0.137").map(Some),
        ("grundy", 0) => Ok(Some(Code::grundy())),
        ("octal", 1) => Code::parse(first.str()?).map(Some),
        ("subtract", 1) => {
            amounts()?.map_or(Ok(None), |amounts| Code::subtraction(&amounts, budget))
        }
        ("all_but", 1) => amounts()?.map_or(Ok(None), |amounts| Code::all_but(&amounts, budget)),
        _ => Ok(None),
    }
}

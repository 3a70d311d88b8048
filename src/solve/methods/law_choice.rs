//! Which of a component's arguments are the variables of its law.

use crate::base::Int;
use crate::ir::{Args, Component, DefId, Value};
use crate::solve::method::SolverContext;

pub(in crate::solve) const MOST_VARIABLES: usize = 3;
/// Arguments up to this size may be held fixed, which leaves a law of fewer variables to find.
const SMALL_ARGUMENT: i64 = 1000;

/// The calls, of the game or of a definition, that differ from `args` only in `slots`, where `args` holds 0.
#[derive(PartialEq)]
pub(super) struct Choice {
    pub def: Option<DefId>,
    pub args: Args,
    pub slots: Vec<usize>,
}

impl Choice {
    pub(super) fn new(def: Option<DefId>, args: &Args, slots: Vec<usize>) -> Self {
        let mut args = args.clone();
        slots.iter().for_each(|&slot| args[slot] = 0.into());
        Self { def, args, slots }
    }

    /// The variables at which the choice gives the component, if it does.
    pub(super) fn point(&self, component: &Component, context: &dyn SolverContext) -> Option<Vec<Int>> {
        let args = match self.def {
            Some(def) => &context.alias(component).filter(|alias| alias.def == def)?.args,
            None => &component.args,
        };
        let is_alike = args.len() == self.args.len()
            && (0..args.len()).all(|slot| self.slots.contains(&slot) || args[slot] == self.args[slot]);
        self.slots.iter().map(|&slot| args.get(slot).filter(|_| is_alike)?.int().ok().cloned()).collect()
    }

    /// The choices that cover a component, the most hopeful first. Its moves change the arguments in `moving`, and
    /// under `may_fix` a law of just those comes first if the others are small.
    pub(super) fn all(
        component: &Component,
        moving: &[usize],
        may_fix: bool,
        context: &dyn SolverContext,
    ) -> Vec<Self> {
        let args = &component.args;
        let all = integers(args, |_| true);
        if !moving.iter().all(|slot| all.contains(slot)) {
            return Vec::new();
        }
        let large = |args| integers(args, |int| *int > SMALL_ARGUMENT);
        let fixes_first = may_fix && large(args).iter().all(|slot| moving.contains(slot));
        let by_motion = if fixes_first { [moving.to_vec(), all] } else { [all, moving.to_vec()] };
        let by_size = [large(args), integers(args, |int| !int.is_zero())];
        let mut slots = if large(args).iter().any(|slot| moving.contains(slot)) || large(args).is_empty() {
            [by_motion, by_size].concat()
        } else {
            // All that is large never changes, so the arguments that do change only mark where play starts.
            [by_size, by_motion].concat()
        };
        let mut choices: Vec<Self> = Vec::new();
        if let Some(alias) = context.alias(component).filter(|alias| alias.args != *args) {
            choices.extend(
                [large(&alias.args), integers(&alias.args, |_| true)]
                    .map(|slots| Self::new(Some(alias.def), &alias.args, slots)),
            );
            // The same numbers in the game's own terms would only repeat that search.
            slots.retain(|slots| moving.iter().all(|slot| slots.contains(slot)));
        }
        choices.extend(slots.into_iter().map(|slots| Self::new(None, args, slots)));
        let mut distinct = Vec::new();
        for choice in choices.into_iter().filter(|choice| (1..=MOST_VARIABLES).contains(&choice.slots.len())) {
            if !distinct.contains(&choice) {
                distinct.push(choice);
            }
        }
        distinct
    }
}

/// The places of the integers among `args` that pass a test.
fn integers(args: &[Value], keep: impl Fn(&Int) -> bool) -> Vec<usize> {
    (0..args.len()).filter(|&slot| args[slot].int().is_ok_and(&keep)).collect()
}

//! Slices: games in which some arguments are variables and the others are fixed.
//!
//! `wythoff(x, y)`, `wythoff(x, 5)` and `subtract([1, 2], n)` are slices. A law is about one, and so is a proof.

use super::{Args, Component, GameId, Node, Point, Program, Run, Value};
use crate::base::Int;

/// The components of a game that differ from `args` only in `slots`, where `args` holds 0.
#[derive(Clone, PartialEq)]
pub(crate) struct Slice {
    pub game: GameId,
    pub args: Args,
    /// The place of each variable among the arguments.
    pub slots: Vec<usize>,
}

impl Slice {
    /// The slice through a component in which these arguments vary.
    pub(crate) fn new(component: &Component, slots: Vec<usize>) -> Self {
        let mut args = component.args.clone();
        slots.iter().for_each(|&slot| args[slot] = 0.into());
        Self {
            game: component.game,
            args,
            slots,
        }
    }

    /// All the components of a game.
    pub(crate) fn whole(program: &Program, game: GameId) -> Self {
        let slots: Vec<usize> = (0..program.game(game).params.len()).collect();
        Self {
            game,
            args: slots.iter().map(|_| 0.into()).collect(),
            slots,
        }
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.slots.len() == self.args.len()
    }

    /// Whether every fixed argument is an integer.
    pub(crate) fn has_only_integers(&self) -> bool {
        self.args.iter().all(|arg| matches!(arg, Value::Int(_)))
    }

    /// The member with these variables. Any that are left out are 0.
    pub(crate) fn at(&self, values: impl IntoIterator<Item = Value>) -> Component {
        let mut args = self.args.clone();
        self.slots
            .iter()
            .zip(values)
            .for_each(|(&slot, value)| args[slot] = value);
        Component {
            game: self.game,
            args,
        }
    }

    /// As [`Slice::at`], for integers.
    pub(crate) fn member(&self, point: &[Int]) -> Component {
        self.at(point.iter().cloned().map(Value::Int))
    }

    /// The first `count` heaps along the argument in `slot`, where the other variables are 0.
    pub(crate) fn line(&self, slot: usize, count: Int) -> Run {
        Run {
            template: self.member(&[]),
            slot,
            first: Int::ZERO,
            step: Int::ONE,
            count,
        }
    }

    pub(crate) fn holds(&self, component: &Component) -> bool {
        let agrees =
            |slot: usize| self.slots.contains(&slot) || self.args[slot] == component.args[slot];
        self.game == component.game
            && self.args.len() == component.args.len()
            && (0..self.args.len()).all(agrees)
    }

    /// The variables at which the slice gives the component, if it does.
    pub(crate) fn values(&self, component: &Component) -> Option<Args> {
        self.holds(component).then(|| {
            self.slots
                .iter()
                .map(|&slot| component.args[slot].clone())
                .collect()
        })
    }

    /// As [`Slice::values`], if they are integers.
    pub(crate) fn point(&self, component: &Component) -> Option<Point> {
        if !self.holds(component) {
            return None;
        }
        self.slots
            .iter()
            .map(|&slot| component.args[slot].as_int().cloned())
            .collect()
    }

    /// The game's arguments, as expressions in the variables.
    pub(crate) fn arguments(&self) -> Vec<Node> {
        let mut arguments: Vec<Node> = self.args.iter().cloned().map(Node::constant).collect();
        self.slots
            .iter()
            .enumerate()
            .for_each(|(variable, &slot)| arguments[slot] = Node::slot(variable));
        arguments
    }

    /// Names for the variables, after the game's parameters.
    pub(crate) fn names(&self, program: &Program) -> Vec<String> {
        self.slots
            .iter()
            .map(|&slot| program.variable_name(&program.game(self.game).params, slot))
            .collect()
    }

    /// The slice as a call, with these names for its variables.
    pub(crate) fn call(&self, program: &Program, names: &[String]) -> String {
        self.call_of(&program.game(self.game).name, names)
    }

    /// The same arguments, in a call of another name.
    pub(crate) fn call_of(&self, callee: &str, names: &[String]) -> String {
        let mut args: Vec<String> = self.args.iter().map(ToString::to_string).collect();
        self.slots
            .iter()
            .zip(names)
            .for_each(|(&slot, name)| args[slot] = name.clone());
        format!("{callee}({})", args.join(", "))
    }
}

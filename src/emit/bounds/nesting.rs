//! How deeply calls can nest, and which functions must therefore keep a stack of their own.
//!
//! A judge may give a program one megabyte of stack, and Python stops at a thousand calls. So a recursion is written
//! plainly only if its depth has a small bound. Any other becomes a [`Descent`].

use super::{Bounds, Instance, Layout, Motion, Shape};
use crate::emit::unit::Unit;
use crate::ir::{Binary, Node, Op};

/// The most calls that one recursion may nest. It is enough to halve a number of 128 bits down to nothing.
const DEEPEST: u64 = 140;
/// The calls that all recursions together may nest. It leaves a fifth of Python's thousand for other functions.
const MOST_FRAMES: u64 = 800;
/// A descent is written as three functions, which call each other.
const FRAMES_IN_A_LEVEL: u64 = 3;
/// With fewer levels than this, an interrupted descent could not go on from halfway.
const FEWEST_LEVELS: u64 = 4;

/// A recursion that is interrupted once it is `deepest` calls deep. It notes the call halfway down on a stack of its
/// own, finishes that one first, and then starts again. Finished calls are remembered, so each start gets further.
pub(in crate::emit) struct Descent {
    /// The parameters that can differ between its calls.
    pub keys: Vec<usize>,
    pub deepest: u64,
    /// Whether each call makes at most one more. The calls that waited are then the only ones to remember, and each is met
    /// again exactly halfway down.
    pub is_chain: bool,
}

impl Descent {
    /// Of how many calls one is remembered.
    pub(in crate::emit) fn calls_for_each_kept(&self) -> u64 {
        if self.is_chain { self.deepest / 2 } else { 1 }
    }
}

impl Instance {
    /// Whether the node is a call of this instance by itself that is written as the next pass of a loop.
    pub(in crate::emit) fn is_tail_call(&self, call: &Node) -> bool {
        self.tail_calls.contains(&std::ptr::from_ref(call))
    }

    /// Notes the calls whose result is at once the result of `node`, and which change no sequence.
    fn find_tail_calls(&mut self, node: &Node, index: usize) {
        match &node.op {
            Op::If => node.args[1..]
                .iter()
                .for_each(|branch| self.find_tail_calls(branch, index)),
            Op::Binary(Binary::And | Binary::Or) => {
                self.find_tail_calls(&node.args[node.args.len() - 1], index)
            }
            Op::Recur if self.callee(node) == Some(index) => {
                let is_scalar =
                    |slot: usize| matches!(self.slots[slot], Shape::Integer(_) | Shape::Truth(_));
                if node
                    .args
                    .iter()
                    .enumerate()
                    .all(|(slot, arg)| arg.is_slot(slot) || is_scalar(slot))
                {
                    self.tail_calls.push(node);
                }
            }
            _ => {}
        }
    }

    /// How many calls of these instances one evaluation of the node makes at most. A loop counts as two passes.
    fn most_calls(&self, node: &Node, callees: &[usize]) -> usize {
        let here = usize::from(
            self.callee(node)
                .is_some_and(|callee| callees.contains(&callee)),
        );
        let inner: Vec<usize> = node
            .args
            .iter()
            .map(|arg| self.most_calls(arg, callees))
            .collect();
        match node.op {
            Op::If => inner[0] + inner[1].max(inner[2]),
            Op::Each => 2 * inner.iter().sum::<usize>(),
            _ => here + inner.iter().sum::<usize>(),
        }
    }

    /// How many values the parameter can take.
    fn values_of(&self, slot: usize) -> Option<u64> {
        let bounds = self.slots[slot].integer()?;
        (&bounds.most - &bounds.least + 1).to_u64()
    }

    /// A bound on the depth from how the calls of itself change its integers.
    fn depth_by_motion(&self, params: usize, keys: Option<&[usize]>) -> Option<u64> {
        let never = |slot: usize, may: fn(&Motion) -> bool| {
            !self.motions.values().any(|call| may(&call[slot]))
        };
        let is_one_way = |slot: usize| {
            never(slot, |motion| motion.may_rise) || never(slot, |motion| motion.may_fall)
        };
        let always_moves =
            |slot: &usize| is_one_way(*slot) && never(*slot, |motion| motion.may_stay);
        let by_one_parameter = (0..params)
            .filter(always_moves)
            .filter_map(|slot| self.values_of(slot))
            .min();
        // Play never repeats a position, so each move of a game changes some key.
        let by_all_keys = match keys {
            Some(keys) if keys.iter().all(|&key| is_one_way(key)) => keys
                .iter()
                .try_fold(1_u64, |sum, &key| sum.checked_add(self.values_of(key)?)),
            _ => None,
        };
        by_one_parameter.into_iter().chain(by_all_keys).min()
    }
}

impl Bounds {
    /// The instances that this one can lead to and that can lead back to it. It is among them if there are any.
    pub(in crate::emit) fn cycle(&self, index: usize) -> Vec<usize> {
        let mut cycle = self.reachable(index);
        cycle.retain(|&other| self.reachable(other).contains(&index));
        cycle.sort_unstable();
        cycle
    }

    /// Sets the depth and the tail calls of every instance.
    pub(super) fn find_depths(&mut self, unit: &Unit) {
        for index in 0..self.instances.len() {
            let Some(def) = self.instances[index].def else {
                continue;
            };
            let function = unit.program.def(def);
            let cycle = self.cycle(index);
            let was_followed = cycle.iter().all(|&member| !self.instances[member].is_deep);
            let instance = &mut self.instances[index];
            instance.find_tail_calls(&function.body, index);
            instance.depth = match cycle.len() {
                0 => Some(1),
                _ if was_followed => Some(instance.followed_depth),
                1 => instance.depth_by_motion(
                    function.params.len(),
                    unit.store(def).map(|store| &store.keys[..]),
                ),
                _ => None,
            };
        }
    }

    /// Gives a descent to each recursion that could nest too deeply.
    pub(super) fn plan_descents(&mut self, unit: &Unit) {
        let nesting: Vec<usize> = (0..self.instances.len())
            .filter(|&index| self.nests(index))
            .collect();
        let nesting_from = |&index: &usize| {
            self.reachable(index)
                .iter()
                .filter(|callee| nesting.contains(callee))
                .count()
        };
        let Some(most_at_once) = nesting.iter().map(nesting_from).max() else {
            return;
        };
        let deepest =
            (MOST_FRAMES / FRAMES_IN_A_LEVEL / most_at_once as u64).clamp(FEWEST_LEVELS, DEEPEST);
        for index in nesting {
            let cycle = self.cycle(index);
            if cycle.iter().any(|&member| {
                self.instances[member]
                    .depth
                    .is_none_or(|depth| depth > deepest)
            }) {
                let keys = self.changing_parameters(unit, index, &cycle);
                let is_chain = cycle.iter().all(|&member| {
                    let instance = &self.instances[member];
                    instance.layout.is_none()
                        && instance.most_calls(&instance.function(unit).body, &cycle) <= 1
                });
                self.instances[index].descent = Some(Descent {
                    keys,
                    deepest,
                    is_chain,
                });
            }
        }
    }

    /// Whether a written call of the instance can be made while another is in progress.
    pub(in crate::emit) fn nests(&self, index: usize) -> bool {
        let instance = &self.instances[index];
        let cycle = self.cycle(index);
        let nests = |(call, callee): (&*const Node, &usize)| {
            cycle.contains(callee) && !instance.tail_calls.contains(call)
        };
        !matches!(instance.layout, Some(Layout::Table(_))) && instance.callees.iter().any(nests)
    }

    /// The parameters that are not handed on unchanged all the way round the cycle.
    fn changing_parameters(&self, unit: &Unit, index: usize, cycle: &[usize]) -> Vec<usize> {
        let function = |member: usize| self.instances[member].function(unit);
        if let Some(store) = unit.store(self.instances[index].def) {
            return store.keys.clone();
        }
        let mut calls = Vec::new();
        for &caller in cycle {
            function(caller).body.walk(&mut |node| {
                if let Some(callee) = self.instances[caller]
                    .callee(node)
                    .filter(|callee| cycle.contains(callee))
                {
                    calls.push((caller, callee, node));
                }
            });
        }
        let arity = |member: usize| function(member).params.len();
        // Each pair is an instance and a parameter that may hold something other than the first call's `param`.
        let changes = |param: usize| {
            let mut differing: Vec<(usize, usize)> = (0..arity(index))
                .filter(|&other| other != param)
                .map(|other| (index, other))
                .collect();
            loop {
                let known = differing.len();
                for &(caller, callee, call) in &calls {
                    for (place, arg) in call.args.iter().enumerate() {
                        let is_handed_on = matches!(arg.op, Op::Slot(slot) if slot < arity(caller) && !differing.contains(&(caller, slot)));
                        if !is_handed_on && !differing.contains(&(callee, place)) {
                            differing.push((callee, place));
                        }
                    }
                }
                if differing.len() == known {
                    return differing.contains(&(index, param));
                }
            }
        };
        (0..arity(index)).filter(|&param| changes(param)).collect()
    }
}

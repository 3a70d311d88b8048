//! Finds the type and the bounds of every expression, from the limits of the input.
//!
//! It runs the program on [`Shape`]s in place of values. The writer then picks integer widths and the sizes of tables by
//! them, and leaves out each guard that always holds.

mod calls;
mod expressions;

mod layout;
mod nesting;
mod order;
mod shape;
mod statements;

use rustc_hash::FxHashMap;

use super::unit::Unit;
pub(super) use crate::analysis::Interval;
use crate::base::{Budget, Result};
use crate::ir::{DefId, Function, Node, Problem};
pub(crate) use layout::{Axis, Layout};
pub(super) use nesting::Descent;
use order::Known;
pub(super) use shape::Shape;

/// How an argument of a function's call of itself lies to its parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Motion {
    pub may_stay: bool,
    pub may_rise: bool,
    pub may_fall: bool,
}

/// A function, for arguments of some types. The first instance is the problem's statements, and has no definition.
#[derive(Default)]
pub(super) struct Instance {
    pub def: Option<DefId>,
    /// Those of the frame, which starts with the parameters.
    pub slots: Vec<Shape>,
    pub result: Shape,
    shapes: FxHashMap<*const Node, Shape>,
    /// The instance that each call goes to.
    pub callees: FxHashMap<*const Node, usize>,
    /// For each call of itself.
    pub motions: FxHashMap<*const Node, Vec<Motion>>,
    pub may_fault: bool,
    /// Whether its calls may nest further than the analysis followed them.
    pub is_deep: bool,
    /// How deeply they nested where they were followed.
    followed_depth: u64,
    /// A bound on how deeply they nest, if one is known. Tail calls count.
    pub depth: Option<u64>,
    tail_calls: Vec<*const Node>,
    pub layout: Option<Layout>,
    pub descent: Option<Descent>,
}

impl Instance {
    pub(super) fn shape(&self, node: &Node) -> &Shape {
        self.shapes
            .get(&std::ptr::from_ref(node))
            .unwrap_or(&Shape::Never)
    }

    /// The truth of a condition, if its bounds settle it.
    pub(super) fn settled(&self, condition: &Node) -> Option<bool> {
        match self.shape(condition) {
            Shape::Truth(holds) => *holds,
            Shape::Never => Some(false),
            _ => None,
        }
    }

    /// The branch of an `if` that every valid input takes, if there is one. `args` are the condition and the branches.
    pub(super) fn only_branch<'n>(&self, args: &'n [Node]) -> Option<&'n Node> {
        let otherwise_faults = *self.shape(&args[2]) == Shape::Never;
        match self.settled(&args[0]) {
            Some(false) => Some(&args[2]),
            Some(true) => Some(&args[1]),
            None => otherwise_faults.then_some(&args[1]),
        }
    }

    /// The function of any instance but the problem's.
    pub(super) fn function<'u>(&self, unit: &'u Unit) -> &'u Function {
        unit.program
            .def(self.def.expect("only the problem has no definition"))
    }

    pub(super) fn callee(&self, node: &Node) -> Option<usize> {
        self.callees.get(&std::ptr::from_ref(node)).copied()
    }
}

pub(super) struct Bounds {
    pub instances: Vec<Instance>,
}

/// One call in progress.
struct Frame<'n> {
    instance: usize,
    slots: Vec<Shape>,
    known: Known<'n>,
}

struct Analysis<'n> {
    unit: &'n Unit,
    budget: &'n Budget,
    instances: Vec<Instance>,
    recursions: Vec<calls::Recursion>,
    /// How deeply the calls have nested that the body in hand has made so far.
    depth_below: u64,
    /// How many expressions are being bounded, one within another.
    unfinished: usize,
    /// A node for each slot, by which facts about it are kept.
    variables: &'n [Node],
}

impl Bounds {
    pub(super) fn of_problem(unit: &Unit, problem: &Problem, budget: &Budget) -> Result<Self> {
        let variables = variables(unit, problem.slots);
        let mut analysis = Analysis::new(unit, &variables, budget);
        analysis.problem(problem)?;
        let mut bounds = Self::with_layouts(unit, analysis.instances);
        bounds.plan_descents(unit);
        Ok(bounds)
    }

    /// The function is the second instance.
    pub(super) fn of_function(
        unit: &Unit,
        def: DefId,
        args: Vec<Shape>,
        budget: &Budget,
    ) -> Result<Self> {
        let variables = variables(unit, 0);
        let mut analysis = Analysis::new(unit, &variables, budget);
        let instance = analysis.instance_for(def, &args);
        analysis.call(instance, args)?;
        Ok(Self::with_layouts(unit, analysis.instances))
    }

    fn with_layouts(unit: &Unit, instances: Vec<Instance>) -> Self {
        let mut bounds = Self { instances };
        bounds.find_depths(unit);
        // A store is laid out after those that it calls, which reach fewer instances than it does.
        let mut order: Vec<usize> = (0..bounds.instances.len()).collect();
        order.sort_by_cached_key(|&index| {
            bounds
                .reachable(index)
                .iter()
                .filter(|&&other| other != index)
                .count()
        });
        for index in order {
            let store = bounds.instances[index].def.and_then(|def| unit.store(def));
            bounds.instances[index].layout =
                store.map(|store| Layout::new(store, &bounds, index, unit.table_bytes));
        }
        bounds
    }

    /// Whether the instance is worked out only once, as it is if it has no parameters and reaches no store.
    pub(super) fn is_constant(&self, unit: &Unit, index: usize) -> bool {
        let has_no_parameters = self.instances[index]
            .def
            .is_some_and(|def| unit.program.def(def).params.is_empty());
        let has_store = |instance: usize| self.instances[instance].layout.is_some();
        has_no_parameters && !has_store(index) && !self.reachable(index).into_iter().any(has_store)
    }

    /// The instances that a call of this one can lead to, which hold itself only if it recurs.
    pub(super) fn reachable(&self, from: usize) -> Vec<usize> {
        let mut reached = Vec::new();
        let mut pending = vec![from];
        while let Some(next) = pending.pop() {
            for &callee in self.instances[next].callees.values() {
                if !reached.contains(&callee) {
                    reached.push(callee);
                    pending.push(callee);
                }
            }
        }
        reached
    }
}

fn variables(unit: &Unit, least: usize) -> Vec<Node> {
    let frames = (0..unit.program.def_count() as u32).map(|def| unit.program.def(DefId(def)).slots);
    (0..frames.fold(least, usize::max))
        .map(Node::slot)
        .collect()
}

impl<'n> Analysis<'n> {
    fn new(unit: &'n Unit, variables: &'n [Node], budget: &'n Budget) -> Self {
        Self {
            unit,
            budget,
            variables,
            instances: vec![Instance::default()],
            recursions: vec![calls::Recursion::default()],
            depth_below: 0,
            unfinished: 0,
        }
    }

    fn set(&mut self, frame: &mut Frame, slot: usize, shape: Shape) {
        let slots = &mut self.instances[frame.instance].slots;
        slots[slot] = slots[slot].join(&shape);
        frame.slots[slot] = shape;
    }
}

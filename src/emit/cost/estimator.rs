//! An upper bound on what one case takes, and on what is done once for all, from the limits of the input.
//!
//! Every loop is charged for its longest run, and every `if` for its costlier branch. A table is charged once for all its
//! cells. A recursion is charged for a full tree of calls down to its greatest depth, and has no bound if its depth
//! has none.

use std::ops::Add;

use super::prices::{Prices, Size, Stream, is_streamed};
use super::{MOST_CASES_UNTIL_END, Usage};
use crate::base::Int;
use crate::emit::bounds::{Bounds, Instance, Interval, Layout, Shape};
use crate::emit::unit::{Store, Unit};
use crate::emit::with_stack;
use crate::emit::write::mex_flags;
use crate::ir::{Binary, Item, ListFunction, Node, Op, Problem, Statement};

/// A hash table with at most so many possible keys is charged as if it came to hold them all.
const MOST_KEYS_FILLED: i64 = 1 << 22;
/// A descent that is interrupted makes each call about three times: on two ways down, and on the way back.
const DESCENT_REPEATS: u64 = 3;

/// An upper bound on the cost of some code.
#[derive(Clone, Copy, Default)]
pub(super) struct Cost {
    pub operations: u64,
    /// The bytes that it adds to stores, which stay.
    kept_bytes: u64,
    /// The bytes that it needs while it runs, and then gives back.
    held_bytes: u64,
    /// How many calls it makes that can lead back to its own function. They are not charged here.
    recursions: u64,
}

impl Cost {
    fn operations(operations: u64) -> Self {
        Self {
            operations,
            ..Self::default()
        }
    }

    fn holding(operations: u64, held_bytes: u64) -> Self {
        Self {
            operations,
            held_bytes,
            ..Self::default()
        }
    }

    pub(super) fn times(self, count: u64) -> Self {
        Self {
            operations: self.operations.saturating_mul(count),
            kept_bytes: self.kept_bytes.saturating_mul(count),
            held_bytes: self.held_bytes,
            recursions: self.recursions.saturating_mul(count),
        }
    }

    fn combined(self, other: Self, join: fn(u64, u64) -> u64) -> Self {
        Self {
            operations: join(self.operations, other.operations),
            kept_bytes: join(self.kept_bytes, other.kept_bytes),
            held_bytes: join(self.held_bytes, other.held_bytes),
            recursions: join(self.recursions, other.recursions),
        }
    }

    /// The cost of whichever of the two is run.
    pub(super) fn or(self, other: Self) -> Self {
        self.combined(other, u64::max)
    }

    pub(super) fn usage(self) -> Usage {
        Usage {
            operations: self.operations,
            bytes: self.kept_bytes.saturating_add(self.held_bytes),
        }
    }
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.combined(other, u64::saturating_add)
    }
}

/// The cost of a program in two parts.
pub(super) struct Parts {
    pub once: Cost,
    pub each_case: Cost,
}

/// The greatest number of cases, if the statement is a `cases`.
pub(super) fn passes_of(statement: &Statement, main: &Instance) -> Option<u64> {
    let Statement::Cases { range, .. } = statement else {
        return None;
    };
    let counts = range
        .as_ref()
        .map_or(Shape::Never, |range| main.shape(range).item());
    Some(
        counts
            .integer()
            .map_or(MOST_CASES_UNTIL_END, |counts| counts.most.saturate()),
    )
}

/// The shape of each variable that the item sets, in a case that keeps to the limits.
fn shapes_read(item: &Item, main: &Instance) -> Vec<Shape> {
    let amount = |node: &Node| {
        main.shape(node)
            .integer()
            .cloned()
            .unwrap_or_else(|| main.shape(node).numbers())
    };
    match item {
        Item::Integer { range, .. } => vec![main.shape(range).item()],
        Item::Word {
            length, symbols, ..
        } => {
            vec![Shape::Text {
                length: amount(length),
                is_ascii: symbols.is_ascii(),
            }]
        }
        // A graph takes as much as a list for each vertex, and a list of both ends of each edge.
        Item::Graph { .. } => {
            let graph = main.graph_read(item);
            let vertex = graph.item().item();
            let count = graph.length().cloned().unwrap_or_else(Interval::natural);
            vec![
                Shape::list(count, Shape::list(Interval::exactly(1), vertex.clone())),
                Shape::list(Interval::exactly(main.most_edges(item) * 2), vertex),
            ]
        }
        Item::Repeated { count, items, .. } => {
            let entries = items.iter().flat_map(|inner| shapes_read(inner, main));
            entries
                .map(|entry| Shape::list(amount(count), entry))
                .collect()
        }
    }
}

pub(super) struct Estimator<'a> {
    unit: &'a Unit,
    /// The bounds that the code was written for, which decide the layout of each store.
    written: &'a Bounds,
    /// The bounds of the inputs that are being costed, which may be tighter.
    bounds: &'a Bounds,
    prices: Prices,
    /// What a call of each instance costs, once that is known.
    calls: Vec<Option<Cost>>,
    /// The instances that the written code calls.
    called: Vec<usize>,
}

/// The function whose body is being charged.
#[derive(Clone, Copy)]
struct Caller<'a> {
    instance: &'a Instance,
    /// The instances whose calls are counted as recursions.
    cycle: &'a [usize],
}

impl<'a> Estimator<'a> {
    pub(super) fn new(
        unit: &'a Unit,
        written: &'a Bounds,
        bounds: &'a Bounds,
        prices: Prices,
    ) -> Self {
        Self {
            unit,
            written,
            bounds,
            prices,
            calls: vec![None; bounds.instances.len()],
            called: Vec::new(),
        }
    }

    pub(super) fn parts(&mut self, problem: &Problem) -> Parts {
        let (operations, kept_bytes) = self.prices.start();
        let mut parts = Parts {
            once: Cost {
                operations,
                kept_bytes,
                ..Cost::default()
            },
            each_case: Cost::default(),
        };
        let caller = Caller {
            instance: &self.bounds.instances[0],
            cycle: &[],
        };
        // For each statement, how often it runs in one of the outermost cases. It is `None` before those start.
        let mut repeats: Vec<Option<u64>> = Vec::new();
        let mut add = |cost: Cost, repeats: Option<u64>| match repeats {
            Some(repeats) => parts.each_case = parts.each_case + cost.times(repeats),
            None => parts.once = parts.once + cost,
        };
        let mut runs: Option<u64> = None;
        for statement in &problem.statements {
            if let Some(passes) = passes_of(statement, caller.instance) {
                runs = Some(runs.map_or(1, |outer| outer.saturating_mul(passes)));
            }
            repeats.push(runs);
            add(self.statement(statement, caller), runs);
        }
        // Filling a store may call instances that nothing had called before.
        let mut done = 0;
        while let Some(&index) = self.called.get(done) {
            done += 1;
            if self.bounds.is_constant(self.unit, index) {
                let held_bytes = self
                    .prices
                    .bytes(Size::of_shape(&self.bounds.instances[index].result));
                add(self.recursion(index) + Cost::holding(0, held_bytes), None);
            } else if self.is_filled(index) {
                let cleared_after = self.store(index).and_then(|store| store.cleared_after);
                add(
                    self.filling(index),
                    cleared_after.and_then(|place| repeats[place]),
                );
            }
        }
        parts
    }

    fn statement(&mut self, statement: &Statement, caller: Caller) -> Cost {
        let mut cost = Cost::operations(Prices::PASS);
        match statement {
            Statement::Read(items) => {
                for shape in items
                    .iter()
                    .flat_map(|item| shapes_read(item, caller.instance))
                {
                    let size = Size::of_shape(&shape);
                    let operations = Prices::reading(size, shape.holds_text());
                    cost = cost + Cost::holding(operations, self.prices.growing_bytes(size));
                }
            }
            Statement::Print(parts) => cost = cost + self.line(parts, caller),
            Statement::PrintEach(lines) => {
                let (clauses, line) = lines.clauses();
                let line = self.line(&line.args, caller);
                cost = cost + self.passes(clauses, line, caller);
            }
            Statement::Stop(node) | Statement::Let(_, node) => {
                cost = cost + self.value(node, caller)
            }
            Statement::Cases { .. }
            | Statement::Require(_)
            | Statement::Total { .. }
            | Statement::Play(..) => {}
        }
        cost
    }

    /// The cost of working out the parts of a line and printing them.
    fn line(&mut self, parts: &[Node], caller: Caller) -> Cost {
        parts.iter().fold(Cost::default(), |cost, part| {
            let printing = Prices::printing(Size::of_node(part, caller.instance));
            cost + self.value(part, caller) + Cost::operations(printing)
        })
    }

    fn store(&self, index: usize) -> Option<&'a Store> {
        self.unit.store(self.bounds.instances[index].def)
    }

    /// The same instance under the bounds that the code was written for.
    fn as_written(&self, index: usize) -> &'a Instance {
        let instance = &self.bounds.instances[index];
        self.written
            .instances
            .iter()
            .find(|other| other.def == instance.def)
            .unwrap_or(instance)
    }

    /// Whether the instance has a store with so few cells that they are all charged, once and apart from its calls.
    fn is_filled(&self, index: usize) -> bool {
        match &self.as_written(index).layout {
            Some(Layout::Table(_) | Layout::Array(_)) => true,
            Some(layout @ Layout::Packed(_)) => layout.cells() <= MOST_KEYS_FILLED,
            Some(Layout::Map) | None => false,
        }
    }

    fn key_size(&self, index: usize) -> Size {
        let instance = &self.bounds.instances[index];
        let descent = self.as_written(index).descent.as_ref();
        let keys = self
            .store(index)
            .map(|store| &store.keys)
            .or(descent.map(|descent| &descent.keys));
        Size::together(
            keys.into_iter()
                .flatten()
                .map(|&key| Size::of_shape(&instance.slots[key])),
        )
    }

    fn lookup(&self, index: usize) -> u64 {
        let Instance {
            layout,
            result,
            descent,
            ..
        } = self.as_written(index);
        match layout {
            Some(layout) => self.prices.lookup(
                layout,
                result,
                self.key_size(index),
                MOST_KEYS_FILLED as u64,
            ),
            None => descent.as_ref().map_or(0, |descent| {
                Prices::map_lookup(self.key_size(index), MOST_KEYS_FILLED as u64)
                    / descent.calls_for_each_kept()
            }),
        }
    }

    /// The cost of running the instance's body once and memoising the result.
    fn body(&mut self, index: usize, cycle: &[usize]) -> Cost {
        let instance = &self.bounds.instances[index];
        let written = self.as_written(index);
        let caller = Caller { instance, cycle };
        let result = Size::of_shape(&instance.result);
        let mut cost =
            self.value(&instance.function(self.unit).body, caller) + Cost::operations(Prices::CALL);
        if result.is_sequence() {
            cost = cost + self.building(result);
        }
        if let Some(Layout::Table(axes)) = &written.layout {
            let domain = self.store(index).and_then(|store| store.domain.as_ref());
            let unpacking = Cost::operations(2 * Prices::CALL * axes.len() as u64);
            cost = cost
                + domain.map_or(Cost::default(), |domain| self.value(domain, caller))
                + unpacking;
        }
        if written.descent.is_some() {
            cost = (cost + Cost::operations(Prices::DESCENDING)).times(DESCENT_REPEATS);
            cost.recursions /= DESCENT_REPEATS;
        }
        let key = self.key_size(index);
        let kept_bytes = match &written.layout {
            Some(layout) => self.prices.entry_bytes(layout, &written.result, key),
            None => written.descent.as_ref().map_or(0, |descent| {
                self.prices
                    .map_entry_bytes(Size::together([key, result]))
                    .div_ceil(descent.calls_for_each_kept())
            }),
        };
        cost + Cost {
            operations: self.lookup(index),
            kept_bytes,
            ..Cost::default()
        }
    }

    /// The cost of filling every cell of a store that the input can reach.
    fn filling(&mut self, index: usize) -> Cost {
        let instance = &self.bounds.instances[index];
        let written = self.as_written(index);
        let layout = written.layout.as_ref().expect("only a store is filled");
        let mut cells = 1_u64;
        for (order, axis) in layout.axes().iter().enumerate() {
            let reached = instance.slots[axis.slot]
                .integer()
                .map_or(Int::ZERO, |bounds| &bounds.most + 1);
            // A table is filled in order, so it passes through the whole of every axis but the first.
            let is_whole = order > 0 && matches!(layout, Layout::Table(_));
            cells *= if is_whole {
                axis.size as u64
            } else {
                reached.saturate().min(axis.size as u64)
            };
        }
        let (operations, opened_bytes) = self.prices.opening(layout, &written.result);
        let filled = self.body(index, &[]).times(cells);
        let entries_bytes = self
            .prices
            .entry_bytes(layout, &written.result, self.key_size(index))
            .saturating_mul(cells);
        let depth = written
            .descent
            .as_ref()
            .map_or(written.depth.unwrap_or(1), |descent| descent.deepest);
        let nested_bytes = if let Layout::Table(_) = layout {
            filled.held_bytes
        } else {
            filled.held_bytes.saturating_mul(depth)
        };
        // The store's own entries do not pile up from case to case, since it is emptied before it is filled again.
        Cost {
            operations: filled.operations.saturating_add(operations),
            kept_bytes: filled.kept_bytes.saturating_sub(entries_bytes),
            held_bytes: nested_bytes
                .saturating_add(entries_bytes)
                .saturating_add(opened_bytes),
            recursions: 0,
        }
    }

    /// The cost of a call from outside the instance's cycle, including all the calls that it leads to.
    fn recursion(&mut self, index: usize) -> Cost {
        if let Some(cost) = self.calls[index] {
            return cost;
        }
        let mut cycle = self.bounds.cycle(index);
        cycle.retain(|&member| !self.is_filled(member));
        let max_cost = cycle
            .iter()
            .fold(self.body(index, &cycle), |max_cost, &member| {
                max_cost.or(self.body(member, &cycle))
            });
        let instance = &self.bounds.instances[index];
        let depth = instance.depth.unwrap_or(u64::MAX);
        let calls = match max_cost.recursions {
            0 => 1,
            1 => depth,
            branches => branches.saturating_pow(depth.try_into().unwrap_or(u32::MAX)),
        };
        let mut cost = Cost {
            recursions: 0,
            ..max_cost.times(calls)
        };
        if self.bounds.nests(index) {
            let deepest = self
                .as_written(index)
                .descent
                .as_ref()
                .map_or(depth, |descent| descent.deepest);
            cost.held_bytes = cost.held_bytes.saturating_mul(deepest.min(depth));
        }
        if instance.layout.is_none() && instance.descent.is_some() {
            cost.held_bytes = cost
                .held_bytes
                .saturating_add(std::mem::take(&mut cost.kept_bytes));
        }
        self.calls[index] = Some(cost);
        cost
    }

    fn call(&mut self, index: usize, caller: Caller) -> Cost {
        if !self.called.contains(&index) {
            self.called.push(index);
        }
        let lookup = Cost::operations(self.lookup(index));
        if self.is_filled(index) || self.bounds.is_constant(self.unit, index) {
            lookup
        } else if caller.cycle.contains(&index) {
            Cost {
                recursions: 1,
                ..lookup
            }
        } else {
            lookup + self.recursion(index)
        }
    }

    fn building(&self, size: Size) -> Cost {
        Cost::holding(size.copying(), self.prices.growing_bytes(size))
    }

    fn values(&mut self, nodes: &[Node], caller: Caller) -> Cost {
        nodes
            .iter()
            .fold(Cost::default(), |all, node| all + self.value(node, caller))
    }

    /// The cost of evaluating the node.
    fn value(&mut self, node: &Node, caller: Caller) -> Cost {
        with_stack(|| self.node_cost(node, caller))
    }

    fn node_cost(&mut self, node: &Node, caller: Caller) -> Cost {
        let instance = caller.instance;
        let args = &node.args[..];
        let size = Size::of_node(node, instance);
        match &node.op {
            _ if instance.settled(node).is_some() => Cost::default(),
            Op::Const(_) | Op::Slot(_) => Cost::default(),
            // It is a search, which only running it can price.
            Op::Function(ListFunction::PlacementValue) => Cost::operations(u64::MAX),
            Op::If => {
                if let Some(only) = instance.only_branch(args) {
                    return self.value(only, caller);
                }
                let copying = if size.is_sequence() {
                    self.building(size)
                } else {
                    Cost::operations(Prices::PASS)
                };
                self.value(&args[0], caller)
                    + self
                        .value(&args[1], caller)
                        .or(self.value(&args[2], caller))
                    + copying
            }
            Op::Def(_) | Op::Recur => {
                let call = instance
                    .callee(node)
                    .map_or(Cost::default(), |callee| self.call(callee, caller));
                self.values(args, caller) + call
            }
            Op::Binary(Binary::In | Binary::NotIn) if args[1].is_range() => {
                self.value(&args[0], caller)
                    + self.values(&args[1].args, caller)
                    + Cost::operations(Prices::PASS)
            }
            Op::Binary(Binary::Index) if args[1].is_range() => {
                self.value(&args[0], caller)
                    + self.values(&args[1].args, caller)
                    + self.building(size)
            }
            _ if is_streamed(node, instance) => {
                let list = instance.shape(&args[0]);
                let folding = self.prices.folding(&node.op, Size::of_shape(&list.item()));
                let mut cost = self.each(&args[0], Cost::operations(folding), caller);
                if node.op == Op::Function(ListFunction::Mex) {
                    let flags = mex_flags(&args[0], instance);
                    let held_bytes =
                        flags.unwrap_or_else(|| self.prices.growing_bytes(Size::of_shape(list)));
                    cost = cost + Cost::holding(Prices::mex(flags), held_bytes);
                }
                cost
            }
            _ if node.op == Op::Each || node.is_range() => {
                self.each(node, Cost::operations(Prices::PASS), caller) + self.building(size)
            }
            op => {
                let sizes: Vec<Size> = args
                    .iter()
                    .map(|arg| Size::of_node(arg, instance))
                    .collect();
                let is_built = size.is_sequence() && *op != Op::Binary(Binary::Index);
                let held_bytes = if is_built { self.prices.bytes(size) } else { 0 };
                self.values(args, caller)
                    + Cost::holding(self.prices.operation(op, &sizes, size), held_bytes)
            }
        }
    }

    /// The cost of a loop over a list, where `visit` is the cost for each item.
    fn each(&mut self, list: &Node, visit: Cost, caller: Caller) -> Cost {
        match Stream::of(list, caller.instance) {
            Stream::Clauses(clauses, body) => {
                let innermost = self.value(body, caller) + visit;
                self.passes(clauses, innermost, caller)
            }
            Stream::Parts(parts) => parts.iter().fold(Cost::default(), |all, part| {
                all + self.each(part, visit, caller)
            }),
            Stream::Items => self.pass_over(list, visit, caller),
        }
    }

    /// The cost of running some clauses, where `innermost` is that of one pass through them all.
    fn passes(&mut self, clauses: &[Node], innermost: Cost, caller: Caller) -> Cost {
        clauses
            .iter()
            .rev()
            .fold(innermost, |inner, clause| match clause.op {
                Op::For(_) => {
                    let cuts = clause.args[1..]
                        .iter()
                        .fold(inner, |all, cut| all + self.values(&cut.args, caller));
                    self.pass_over(&clause.args[0], cuts, caller)
                }
                Op::Filter(_) if caller.instance.settled(&clause.args[0]) == Some(false) => {
                    Cost::default()
                }
                _ => self.value(&clause.args[0], caller) + inner,
            })
    }

    fn pass_over(&mut self, list: &Node, pass: Cost, caller: Caller) -> Cost {
        let start = if list.is_range() {
            self.values(&list.args, caller)
        } else {
            self.value(list, caller)
        };
        let passes = caller
            .instance
            .shape(list)
            .length()
            .map_or(0, |length| length.most.saturate());
        start + (pass + Cost::operations(Prices::PASS)).times(passes)
    }
}

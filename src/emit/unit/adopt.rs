//! Copies expressions and the functions that they call into a unit.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::games::Purpose;
use super::positions::instantiated;
use super::{Plan, Unit, prelude, unfit};
use crate::base::{Budget, Error, MILLION, OrLimit, Result};
use crate::ir::{DefId, Function, GameId, ListFunction, Machine, Node, Op, Pattern, Program, Question, Type, Value};

/// A constant that holds more values than this is worked out by the code, and not written in it.
const HEAVIEST_CONSTANT: u64 = 200;
const CONSTANT_STEPS: u64 = 20 * MILLION;

pub(super) struct Builder<'a> {
    /// The user's.
    pub rules: &'a Program,
    pub prelude: &'a Program,
    pub plan: &'a Plan,
    pub budget: &'a Budget,
    pub unit: Unit,
    /// Whether the position in hand is played misère.
    pub misere: bool,
    /// Whether the problem has both normal and misère games.
    pub mixes_conventions: bool,
    /// Whether any value is asked for, so that winners may as well come from values.
    pub needs_values: bool,
    /// Whether a game's rules are being copied, and how many parameters it has. None of those is negative.
    pub is_in_rules: bool,
    pub params: usize,
    /// How deep in a position the work is.
    pub depth: usize,
    /// The definition for each game and purpose, under normal and misère play.
    pub of_games: FxHashMap<(GameId, Purpose, bool), DefId>,
    defs: FxHashMap<(*const Program, DefId), DefId>,
    functions: Vec<(Arc<Function>, DefId)>,
}

/// The function that is being copied.
pub(super) struct Scope<'a> {
    /// The program whose definitions it calls.
    pub program: &'a Program,
    /// Its own definition in the unit, unless that has a store.
    pub own: Option<DefId>,
    pub slots: usize,
    /// What the variables that hold positions stand for.
    pub positions: FxHashMap<usize, Node>,
    /// For some of them, the question whose answer the slot holds in the copy.
    pub answers: FxHashMap<usize, Question>,
    /// The copies of the ranges that variables stand for.
    pub ranges: FxHashMap<usize, Node>,
    /// The variables that lists are read into.
    pub lists: Vec<usize>,
}

impl<'a> Scope<'a> {
    pub(super) fn new(program: &'a Program, own: Option<DefId>, slots: usize) -> Self {
        Self {
            program,
            own,
            slots,
            positions: FxHashMap::default(),
            answers: FxHashMap::default(),
            ranges: FxHashMap::default(),
            lists: Vec::new(),
        }
    }

    /// Whether the node surely gives a list.
    pub(super) fn is_list(&self, node: &Node) -> bool {
        node.ty == Type::List || self.lists.iter().any(|&slot| node.is_slot(slot))
    }

    pub(super) fn fresh_slot(&mut self) -> usize {
        self.slots += 1;
        self.slots - 1
    }
}

impl<'a> Builder<'a> {
    pub(super) fn new(rules: &'a Program, plan: &'a Plan, budget: &'a Budget) -> Result<Self> {
        Ok(Self {
            rules,
            prelude: prelude::program()?,
            plan,
            budget,
            unit: Unit {
                program: Program::default(),
                stores: Vec::new(),
                laws: Vec::new(),
                table_bytes: plan.table_bytes,
            },
            misere: plan.misere,
            mixes_conventions: false,
            needs_values: false,
            is_in_rules: false,
            params: 0,
            depth: 0,
            of_games: FxHashMap::default(),
            defs: FxHashMap::default(),
            functions: Vec::new(),
        })
    }

    /// A definition that has no body yet.
    pub(super) fn declare(&mut self) -> DefId {
        self.unit.program.add_def(Function::built("", Vec::new(), 0.into()))
    }

    fn define(&mut self, def: DefId, function: &Function, program: &'a Program, name: &str) -> Result<DefId> {
        let mut scope = Scope::new(program, Some(def), function.slots);
        let body = self.expression(&function.body, &mut scope);
        let body = body.map_err(|error| function.source().into_iter().fold(error, Error::within))?;
        let (params, origin) = (function.params.clone(), function.origin.clone());
        self.unit.program.replace_def(def, Function { name: name.into(), params, body, slots: scope.slots, origin });
        Ok(def)
    }

    /// The unit's copy of a law, or of a function that a node carries.
    pub(super) fn function(&mut self, function: &Arc<Function>, program: &'a Program, name: &str) -> Result<DefId> {
        if let Some((_, def)) = self.functions.iter().find(|(own, _)| own == function) {
            return Ok(*def);
        }
        let def = self.declare();
        self.functions.push((function.clone(), def));
        self.define(def, function, program, name)
    }

    fn def(&mut self, id: DefId, program: &'a Program) -> Result<DefId> {
        // A law's program starts with the user's definitions.
        let is_users = !std::ptr::eq(program, self.prelude) && (id.0 as usize) < self.rules.def_count();
        let program = if is_users { self.rules } else { program };
        if let Some(&def) = self.defs.get(&(program as *const _, id)) {
            return Ok(def);
        }
        let def = self.declare();
        self.defs.insert((program, id), def);
        self.define(def, program.def(id), program, &program.def(id).name)
    }

    pub(super) fn call_prelude(&mut self, name: &str, args: Vec<Node>) -> Result<Node> {
        let id = prelude::named(self.prelude, name).expect("the prelude defines it");
        Ok(Node::built(Op::Def(self.def(id, self.prelude)?), args))
    }

    pub(super) fn expressions(&mut self, nodes: &[Node], scope: &mut Scope<'a>) -> Result<Vec<Node>> {
        nodes.iter().map(|node| self.expression(node, scope)).collect()
    }

    /// The copy of a node that is no position.
    pub(super) fn expression(&mut self, node: &Node, scope: &mut Scope<'a>) -> Result<Node> {
        self.budget.spend(1)?;
        let copy = stacker::maybe_grow(1 << 17, 1 << 21, || self.copied(node, scope))?;
        Ok(Node { span: node.span, ..self.with_ranges_unbuilt(copy)? })
    }

    fn copied(&mut self, node: &Node, scope: &mut Scope<'a>) -> Result<Node> {
        let is_position =
            node.ty == Type::Position || matches!(node.op, Op::Slot(slot) if scope.positions.contains_key(&slot));
        let op = match &node.op {
            _ if is_position => return Err(unfit("a position that is kept in a list or passed on", node)),
            Op::Ask(question) => return self.answer(*question, &node.args[0], scope),
            Op::Each => {
                let (clauses, body) = node.clauses();
                let mut args = self.clauses(clauses, scope)?;
                args.push(self.expression(body, scope)?);
                return Ok(Node::built(Op::Each, args));
            }
            Op::Def(_)
                if node.args.is_empty()
                    && let Some(value) = self.light_constant(node, scope.program)? =>
            {
                Op::Const(value)
            }
            Op::Slot(slot) if let Some(range) = scope.ranges.get(slot) => return Ok(range.clone()),
            Op::Def(id) if scope.program.def(*id).body.is_range() => {
                let function = scope.program.def(*id);
                let range = instantiated(&function.body, function.slots, &node.args, node.span, scope);
                return self.expression(&range, scope);
            }
            Op::Def(id) => Op::Def(self.def(*id, scope.program)?),
            Op::Apply(function) => Op::Def(self.function(function, scope.program, &function.name)?),
            Op::Function(function)
                if let Some(id) = prelude::named(self.prelude, &format!("{}_of", function.name())) =>
            {
                let mut args = self.expressions(&node.args, scope)?;
                if matches!(function, ListFunction::Lists | ListFunction::Words) && args[0].ty != Type::List {
                    args[0] = Node::built(Op::List, vec![args[0].clone()]);
                }
                return Ok(Node::built(Op::Def(self.def(id, self.prelude)?), args));
            }
            Op::Function(function @ (ListFunction::Blocks | ListFunction::Components)) => {
                return Err(unfit(&format!("`{}`", function.name()), node));
            }
            op => op.clone(),
        };
        let op = if scope.own.is_some_and(|own| op == Op::Def(own)) { Op::Recur } else { op };
        Ok(Node { op, args: self.expressions(&node.args, scope)?, ..*node })
    }

    fn light_constant(&self, node: &Node, program: &Program) -> Result<Option<Value>> {
        let value = Machine::new(program, &self.budget.allowing(CONSTANT_STEPS)).eval(node).or_limit()?;
        let is_light = |value: &Value| value.weight() <= HEAVIEST_CONSTANT;
        Ok(value.filter(is_light))
    }

    /// The copies of clauses, without the cuts of loops. A `let` of a position or a range is noted, and goes.
    pub(super) fn clauses(&mut self, clauses: &[Node], scope: &mut Scope<'a>) -> Result<Vec<Node>> {
        let mut copies = Vec::new();
        for clause in clauses {
            let source = &clause.args[0];
            if let Op::For(pattern) | Op::Let(pattern) = &clause.op {
                // An earlier clause may have used the slot for another variable.
                pattern.walk(&mut |_, slot| _ = scope.ranges.remove(&slot));
            }
            if let (Op::Let(Pattern::Bind { slot, .. }), Type::Position) = (&clause.op, source.ty) {
                scope.positions.insert(*slot, source.clone());
                continue;
            }
            let source = self.expression(source, scope)?;
            match &clause.op {
                Op::Let(Pattern::Bind { slot, .. }) if source.is_range() => _ = scope.ranges.insert(*slot, source),
                op => copies.push(Node::new(op.clone(), vec![source], clause.span)),
            }
        }
        Ok(copies)
    }
}

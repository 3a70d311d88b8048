//! Copies expressions and the functions that they call into a unit.

use std::sync::Arc;

use super::builder::{Builder, Scope, instantiated};
use super::nodes::call;
use super::{prelude, unsupported};
use crate::base::{Error, OrLimit, Result, effort};
use crate::emit::with_stack;
use crate::ir::{
    Binary, DefId, Function, ListFunction, Machine, Node, Op, Pattern, Program, Type, Value,
};

/// A constant of up to this many values is written as a literal. The emitted code computes a larger one.
const HEAVIEST_CONSTANT: u64 = 200;

/// A test of variables against more points than this reads better with the list.
const MOST_POINTS: usize = 12;

/// A test such as `(x, y) in [(0, 0), (1, 2)]` as comparisons of numbers, which allocate nothing.
fn as_equalities(node: &Node) -> Option<Node> {
    let (op @ (Binary::In | Binary::NotIn), tuple, points) = node.sides()? else {
        return None;
    };
    let (Op::List, Op::Const(Value::List(points))) = (&tuple.op, &points.op) else {
        return None;
    };
    let is_variable = |entry: &Node| matches!(entry.op, Op::Slot(_));
    if points.items.len() > MOST_POINTS || !tuple.args.iter().all(is_variable) {
        return None;
    }
    let mut is_listed = Node::truth(false);
    for point in &points.items {
        let Value::List(point) = point else {
            return None;
        };
        if point.items.len() != tuple.args.len() {
            return None;
        }
        let mut is_point = Node::truth(true);
        for (variable, coordinate) in tuple.args.iter().zip(&point.items) {
            is_point = is_point.then(
                variable.clone().equals(coordinate.word()?),
                Node::truth(false),
            );
        }
        is_listed = is_listed.then(Node::truth(true), is_point);
    }
    Some(if op == Binary::In {
        is_listed
    } else {
        !is_listed
    })
}

impl<'a> Builder<'a> {
    fn define(
        &mut self,
        def: DefId,
        function: &Function,
        program: &'a Program,
        name: &str,
    ) -> Result<DefId> {
        let mut scope = Scope::new(program, Some(def), function.slots);
        let body = self.expression(&function.body, &mut scope);
        let body =
            body.map_err(|error| function.source().into_iter().fold(error, Error::within))?;
        let copy = Function {
            name: name.into(),
            params: function.params.clone(),
            body,
            slots: scope.slots,
            origin: function.origin.clone(),
        };
        self.unit.program.replace_def(def, copy);
        Ok(def)
    }

    /// The unit's copy of a law, or of a function that a node carries.
    pub(super) fn function(
        &mut self,
        function: &Arc<Function>,
        program: &'a Program,
        name: &str,
    ) -> Result<DefId> {
        if let Some((_, def)) = self.functions.iter().find(|(copied, _)| copied == function) {
            return Ok(*def);
        }
        let def = self.declare();
        self.functions.push((function.clone(), def));
        self.define(def, function, program, name)
    }

    fn def(&mut self, id: DefId, program: &'a Program) -> Result<DefId> {
        // A law's program starts with the user's definitions.
        let is_users =
            !std::ptr::eq(program, self.prelude) && (id.0 as usize) < self.rules.def_count();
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
        Ok(call(self.def(id, self.prelude)?, args))
    }

    pub(super) fn expressions(
        &mut self,
        nodes: &[Node],
        scope: &mut Scope<'a>,
    ) -> Result<Vec<Node>> {
        nodes
            .iter()
            .map(|node| self.expression(node, scope))
            .collect()
    }

    /// The copy of a node that is no position.
    pub(super) fn expression(&mut self, node: &Node, scope: &mut Scope<'a>) -> Result<Node> {
        self.budget.spend(1)?;
        let copy = with_stack(|| self.copied(node, scope))?;
        Ok(Node {
            span: node.span,
            ..self.with_closed_forms(copy)?
        })
    }

    fn copied(&mut self, node: &Node, scope: &mut Scope<'a>) -> Result<Node> {
        let is_position = node.ty == Type::Position
            || matches!(node.op, Op::Slot(slot) if scope.positions.contains_key(&slot));
        let op = match &node.op {
            _ if is_position => {
                return Err(unsupported(
                    "a position that is kept in a list or passed on",
                    node,
                ));
            }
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
            _ if let Some(equalities) = as_equalities(node) => {
                return self.expression(&equalities, scope);
            }
            Op::Slot(slot) if let Some(range) = scope.ranges.get(slot) => return Ok(range.clone()),
            Op::Def(id) if scope.program.def(*id).body.is_range() => {
                let function = scope.program.def(*id);
                let range =
                    instantiated(&function.body, function.slots, &node.args, node.span, scope);
                return self.expression(&range, scope);
            }
            Op::Def(id) => Op::Def(self.def(*id, scope.program)?),
            Op::Apply(function) => {
                Op::Def(self.function(function, scope.program, &function.name)?)
            }
            Op::Function(function)
                if let Some(id) =
                    prelude::named(self.prelude, &format!("{}_of", function.name())) =>
            {
                let mut args = self.expressions(&node.args, scope)?;
                if matches!(function, ListFunction::Lists | ListFunction::Words)
                    && args[0].ty != Type::List
                {
                    args[0] = Node::built(Op::List, vec![args[0].clone()]);
                }
                return Ok(call(self.def(id, self.prelude)?, args));
            }
            Op::Function(function @ (ListFunction::Blocks | ListFunction::Components)) => {
                return Err(unsupported(&format!("`{}`", function.name()), node));
            }
            op => op.clone(),
        };
        let op = if scope.def.is_some_and(|def| op == Op::Def(def)) {
            Op::Recur
        } else {
            op
        };
        Ok(Node {
            op,
            args: self.expressions(&node.args, scope)?,
            ..*node
        })
    }

    /// The value of a definition without parameters, if it is quick to compute and small enough for a literal.
    fn light_constant(&self, node: &Node, program: &Program) -> Result<Option<Value>> {
        let value = Machine::new(program, &self.budget.allowing(effort::PASSING))
            .eval(node)
            .or_limit()?;
        Ok(value.filter(|value| value.weight() <= HEAVIEST_CONSTANT))
    }

    /// Copies the clauses of a comprehension, without the cuts of its loops. A `let` of a position or a range makes no
    /// clause: it is recorded in the scope, and substituted at each use.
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
                Op::Let(Pattern::Bind { slot, .. }) if source.is_range() => {
                    _ = scope.ranges.insert(*slot, source)
                }
                op => copies.push(Node::new(op.clone(), vec![source], clause.span)),
            }
        }
        Ok(copies)
    }
}

//! The interpreter of expressions. It is the reference that compiled rules are held to.
//!
//! This file evaluates expressions, and `loops` runs clauses. `options` builds positions and lists their options, `sampler`
//! lists some of very many, and `domain` tells which positions exist.

mod cuts;
mod domain;
mod loops;
mod observer;
mod options;
mod sampler;
pub(crate) mod symbolic;

use std::sync::{Arc, LazyLock};

use smallvec::SmallVec;

use super::{
    Args, Binary, DefId, Formula, Function, ListFunction, Node, Op, Origin, Position, Program,
    Question, Type, Unary, Value, undefined,
};
use crate::base::{Budget, Error, Int, Result, effort, host, stack};
pub(crate) use domain::Membership;
pub(crate) use observer::Decision;
use observer::Observer;
pub(crate) use options::Alias;
pub(crate) use sampler::{Gauge, Sampler};

/// How deep functions may call each other.
const MAX_RECURSION: usize = host::depth(100_000);
/// On a fixed stack, how many expressions may be unfinished at a call. The shortest recursion has three at each level.
const MOST_UNFINISHED: usize = 3 * MAX_RECURSION;
/// Within rules, a sum over a longer range than this stays a run.
const LONGEST_EXPANSION: i64 = 64;
/// The steps that a call of a function costs.
const CALL_STEPS: u64 = 3;

/// The integer arguments of a law.
pub(crate) type Point = SmallVec<[Int; 3]>;

/// Answers a problem's questions. It also gets the aliases that were met since the last one.
pub(crate) type Referee<'a> = dyn Fn(Question, &Arc<Position>, Vec<Alias>) -> Result<Value> + 'a;

/// Takes over the calls of some definitions, and gives `None` for the rest.
pub(crate) type Delegate<'a> = dyn Fn(DefId, &Args) -> Option<Result<Value>> + 'a;

/// Evaluates nodes, with their variables on a stack of frames.
pub(crate) struct Machine<'a> {
    pub program: &'a Program,
    pub budget: &'a Budget,
    /// The frames of the calls in progress. The current one starts at `base`.
    stack: Vec<Value>,
    base: usize,
    depth: usize,
    /// How many expressions are being evaluated. They are counted only on a fixed stack.
    unfinished: usize,
    /// The law that `Op::Recur` calls.
    law: Option<Callee<'a>>,
    /// A sum over a range longer than this becomes a run.
    pub(super) longest_expansion: i64,
    /// The last value of a family's variables that have no clause.
    pub(super) bound: Int,
    /// The calls of definitions that gave one component each, if they are being collected.
    aliases: Option<Vec<Alias>>,
    referee: Option<&'a Referee<'a>>,
    pub delegate: Option<&'a Delegate<'a>>,
    pub observer: Option<&'a Observer<'a>>,
}

/// The parts of a function that a call needs. A candidate for a law has them before it becomes a [`Function`].
#[derive(Clone, Copy)]
struct Callee<'f> {
    body: &'f Node,
    slots: usize,
    origin: &'f Origin,
}

impl<'f> From<&'f Function> for Callee<'f> {
    fn from(function: &'f Function) -> Self {
        Self {
            body: &function.body,
            slots: function.slots,
            origin: &function.origin,
        }
    }
}

impl Node {
    /// The value of a built function with this body, with 1 and 0 for truth.
    pub(crate) fn at(&self, point: &[Int], budget: &Budget) -> Result<Int> {
        static NO_GAMES: LazyLock<Program> = LazyLock::new(Program::default);
        let callee = Callee {
            body: self,
            slots: point.len(),
            origin: &Origin::Built,
        };
        let args = point.iter().cloned().map(Value::Int).collect();
        Machine::new(&NO_GAMES, budget)
            .enter(callee, args, |machine, _| machine.eval_law(callee))?
            .into_number()
    }
}

impl<'a> Machine<'a> {
    pub(crate) fn new(program: &'a Program, budget: &'a Budget) -> Self {
        Self {
            program,
            budget,
            stack: Vec::new(),
            base: 0,
            depth: 0,
            unfinished: 0,
            law: None,
            longest_expansion: LONGEST_EXPANSION,
            bound: Int::ZERO,
            aliases: None,
            referee: None,
            delegate: None,
            observer: None,
        }
    }

    /// The value of a node that mentions no variable from outside it and no game, if that is soon found.
    pub(crate) fn closed(program: &Program, node: &Node, budget: &Budget) -> Option<Value> {
        let mut is_closed = true;
        let mut bound_inside = Vec::new();
        node.walk(&mut |node| match &node.op {
            Op::For(pattern) | Op::Let(pattern) => {
                pattern.walk(&mut |_, slot| bound_inside.push(slot))
            }
            Op::Slot(slot) => is_closed &= bound_inside.contains(slot),
            Op::Game(_) => is_closed = false,
            _ => {}
        });
        if !is_closed {
            return None;
        }
        let budget = budget.apart(effort::READING);
        let slots = bound_inside.iter().max().map_or(0, |last| last + 1);
        Machine::new(program, &budget)
            .framed(&[], slots, |machine| machine.eval(node))
            .ok()
    }

    pub(crate) fn evaluate(&mut self, formula: &Formula) -> Result<Value> {
        let value = self.framed(&[], formula.slots, |machine| machine.eval(&formula.root));
        value.map_err(|error| error.within(&formula.source))
    }

    /// The value of a law, or of another function that calls only itself by `Op::Recur`.
    pub(crate) fn apply(&mut self, function: &Function, args: Args) -> Result<Value> {
        self.enter(function.into(), args, |machine, _| {
            machine.eval_law(function.into())
        })
    }

    /// The value of `part` of the body of `function`, which mentions no variable but the parameters.
    pub(crate) fn part_of(
        &mut self,
        function: &Function,
        part: &Node,
        args: Args,
    ) -> Result<Value> {
        self.enter(function.into(), args, |machine, _| machine.eval(part))
    }

    /// Runs `work` in a new frame of `slots` values that starts with `args`.
    #[inline]
    pub(crate) fn framed<T>(
        &mut self,
        args: &[Value],
        slots: usize,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::replace(&mut self.base, self.stack.len());
        self.stack.extend_from_slice(args);
        self.stack.resize(self.base + slots, Value::Bool(false));
        let result = work(self);
        self.stack
            .truncate(std::mem::replace(&mut self.base, outer));
        result
    }

    #[inline]
    pub(crate) fn set(&mut self, slot: usize, value: Value) {
        self.stack[self.base + slot] = value;
    }

    #[inline]
    pub(crate) fn slot(&self, slot: usize) -> &Value {
        &self.stack[self.base + slot]
    }

    fn frame(&self) -> &[Value] {
        &self.stack[self.base..]
    }

    #[inline]
    fn eval_all(&mut self, nodes: &[Node]) -> Result<Args> {
        let mut values = Args::new();
        for node in nodes {
            values.push(self.eval(node)?);
        }
        Ok(values)
    }

    #[inline]
    pub(crate) fn int(&mut self, node: &Node) -> Result<Int> {
        match self.eval(node)? {
            Value::Int(int) => Ok(int),
            other => Err(other.mismatch("an integer").at(node.span)),
        }
    }

    #[inline]
    pub(crate) fn test(&mut self, node: &Node) -> Result<bool> {
        self.eval(node)?.bool().map_err(|error| error.at(node.span))
    }

    #[inline]
    pub(crate) fn eval(&mut self, node: &Node) -> Result<Value> {
        match self.leaf(node) {
            Some(value) => Ok(value.clone()),
            None if let Some(observer) = self.observer => self
                .observed(node, observer)
                .map_err(|error| error.at(node.span)),
            None if host::HAS_FIXED_STACK => {
                self.unfinished += 1;
                let value = self.compound(node);
                self.unfinished -= 1;
                value.map_err(|error| error.at(node.span))
            }
            None => self.compound(node).map_err(|error| error.at(node.span)),
        }
    }

    #[inline(always)]
    fn leaf<'v>(&'v self, node: &'v Node) -> Option<&'v Value> {
        match &node.op {
            Op::Const(value) => Some(value),
            Op::Slot(slot) => Some(self.slot(*slot)),
            _ => None,
        }
    }

    /// The value of arithmetic that stays within machine words and meets no fault, which most does.
    #[inline(always)]
    fn word(&self, node: &Node) -> Option<i64> {
        self.leaf(node)
            .map_or_else(|| self.compound_word(node), Value::word)
    }

    fn compound_word(&self, node: &Node) -> Option<i64> {
        match (&node.op, &node.args[..]) {
            (Op::Binary(Binary::Index), [list, index]) => {
                let Value::List(list) = self.leaf(list)? else {
                    return None;
                };
                list.items
                    .get(usize::try_from(self.word(index)?).ok()?)?
                    .word()
            }
            (Op::Binary(op), [left, right]) if node.ty != Type::Bool => {
                op.on_words(self.word(left)?, self.word(right)?)
            }
            (Op::Unary(op), [operand]) => op.on_word(self.word(operand)?),
            (Op::Function(ListFunction::Len), [list]) => self.leaf(list)?.length().ok()?.to_i64(),
            _ => None,
        }
    }

    fn compound(&mut self, node: &Node) -> Result<Value> {
        self.budget.count(1);
        if let Some(word) = self.compound_word(node) {
            return Ok(word.into());
        }
        let args = &node.args[..];
        match &node.op {
            _ if node.ty == Type::Position => self.position_value(node),
            Op::Binary(Binary::And) => {
                Ok(Value::Bool(self.test(&args[0])? && self.test(&args[1])?))
            }
            Op::Binary(Binary::Or) => Ok(Value::Bool(self.test(&args[0])? || self.test(&args[1])?)),
            Op::Binary(op) => {
                let mut joined = self.eval(&args[0])?;
                for arg in &args[1..] {
                    let next = self.eval(arg)?;
                    if *op == Binary::Multiply
                        && [&joined, &next]
                            .iter()
                            .any(|side| matches!(side, Value::Position(_)))
                    {
                        return self.position_value(node);
                    }
                    joined = self.join(*op, joined, &next)?;
                }
                Ok(joined)
            }
            Op::Chain(comparisons) => self.chain(comparisons, args).map(Value::Bool),
            Op::Unary(Unary::Not) => Ok(Value::Bool(!self.test(&args[0])?)),
            Op::Unary(Unary::Negate) => {
                Unary::Negate.apply(&self.int(&args[0])?.into(), self.budget)
            }
            Op::Unary(op) => op.apply(&self.eval(&args[0])?, self.budget),
            Op::If => self.branch(args).and_then(|branch| self.eval(branch)),
            Op::Def(id) => self.def(*id, args),
            Op::Apply(function) => self
                .eval_all(args)
                .and_then(|args| self.apply(function, args)),
            Op::Recur => {
                let law = self.law.expect("only a law calls itself this way");
                let args = self.recursion(law, args)?;
                self.enter(law, args, |machine, _| machine.eval_law(law))
            }
            Op::Fold(op) => self.fold(*op, &args[0]),
            Op::Function(function) => function.apply(&self.eval_all(args)?, self.budget),
            Op::List => Value::list(self.eval_all(args)?.into_vec()),
            Op::Each => self.collect(node),
            Op::Ask(question) => self.ask(*question, &args[0]),
            Op::Unbounded => Ok(Value::range(Int::ZERO, &(&self.bound + 1))),
            _ => unreachable!("the checker leaves no other node where a value is wanted"),
        }
    }

    /// The branch that an `if` takes.
    #[inline]
    fn branch<'n>(&mut self, args: &'n [Node]) -> Result<&'n Node> {
        Ok(&args[if self.test(&args[0])? { 1 } else { 2 }])
    }

    #[inline(never)]
    fn position_value(&mut self, node: &Node) -> Result<Value> {
        Ok(Value::Position(self.terms(node)?.into()))
    }

    /// Applies an operator, which for `+` may be to positions.
    #[inline]
    fn join(&self, op: Binary, left: Value, right: &Value) -> Result<Value> {
        if let Some(word) = left
            .word()
            .zip(right.word())
            .and_then(|(a, b)| op.on_words(a, b))
        {
            return Ok(if op.is_order() {
                Value::Bool(word != 0)
            } else {
                word.into()
            });
        }
        match (op, left, right) {
            (Binary::Add, Value::Position(mut sum), Value::Position(more)) => {
                let added = (sum.len() + more.len()) / 8 + more.len();
                self.budget
                    .reserve(added as u64, size_of::<super::Term>())?;
                Arc::make_mut(&mut sum).extend_from_slice(more);
                Ok(Value::Position(sum))
            }
            (Binary::Add, Value::Position(_), _) => Err(right.mismatch("a position")),
            (_, left, _) => op.apply(&left, right, self.budget),
        }
    }

    fn chain(&mut self, comparisons: &[Binary], args: &[Node]) -> Result<bool> {
        let mut left = self.eval(&args[0])?;
        for (&comparison, arg) in comparisons.iter().zip(&args[1..]) {
            let right = self.eval(arg)?;
            if !self.join(comparison, left, &right)?.bool()? {
                return Ok(false);
            }
            left = right;
        }
        Ok(true)
    }

    #[inline(never)]
    fn def(&mut self, id: DefId, args: &[Node]) -> Result<Value> {
        let constant = self.program.constant(id);
        if let Some(value) = constant.get() {
            return Ok(value.clone());
        }
        let values = self.eval_all(args)?;
        if let Some(value) = self.delegate.and_then(|delegate| delegate(id, &values)) {
            return value;
        }
        let value = self.call(self.program.def(id), values, |machine, body| {
            machine.eval(body)
        })?;
        Ok(if args.is_empty() {
            constant.get_or_init(|| value).clone()
        } else {
            value
        })
    }

    /// Runs `work` on the body of `function`, in a frame of `args`.
    pub(crate) fn call<T>(
        &mut self,
        function: &Function,
        args: Args,
        work: impl for<'f> FnOnce(&mut Machine<'f>, &'f Node) -> Result<T>,
    ) -> Result<T> {
        self.enter(function.into(), args, work)
    }

    /// Makes a call. This machine may outlive the callee's body, so a new one takes over the stack to run it.
    fn enter<T>(
        &mut self,
        callee: Callee,
        args: Args,
        work: impl for<'f> FnOnce(&mut Machine<'f>, &'f Node) -> Result<T>,
    ) -> Result<T> {
        self.budget.spend(CALL_STEPS)?;
        if self.depth >= MAX_RECURSION || self.unfinished > MOST_UNFINISHED {
            let error = Error::limit(format!(
                "definitions call each other more than {} deep",
                self.depth
            ));
            return Err(error.help("does the recursion have a case that ends it?"));
        }
        callee.admit(&args)?;
        let base = self.stack.len();
        let mut stack = std::mem::take(&mut self.stack);
        stack.reserve(callee.slots);
        stack.extend(args);
        stack.resize(base + callee.slots, Value::Bool(false));
        let mut inner = Machine {
            stack,
            base,
            depth: self.depth + 1,
            unfinished: self.unfinished,
            law: Some(callee),
            longest_expansion: self.longest_expansion,
            aliases: self.aliases.take(),
            referee: self.referee,
            delegate: self.delegate,
            observer: self.observer,
            ..Machine::new(self.program, self.budget)
        };
        let result = stack::for_body(|| work(&mut inner, callee.body));
        inner.stack.truncate(base);
        self.stack = inner.stack;
        self.aliases = inner.aliases;
        result.map_err(|error| {
            if let Origin::Written(source) = callee.origin {
                error.within(source)
            } else {
                error
            }
        })
    }

    /// Runs a law in the current frame. Its calls of itself in tail position reuse that frame.
    fn eval_law(&mut self, law: Callee) -> Result<Value> {
        let mut node = law.body;
        loop {
            match node.op {
                Op::If => node = self.branch(&node.args)?,
                Op::Recur => {
                    self.budget.spend(CALL_STEPS)?;
                    let args = self
                        .recursion(law, &node.args)
                        .map_err(|error| error.at(node.span))?;
                    for (slot, arg) in args.into_iter().enumerate() {
                        self.set(slot, arg);
                    }
                    node = law.body;
                }
                _ => return self.eval(node),
            }
        }
    }

    /// The arguments of a law's call of itself.
    #[inline]
    fn recursion(&mut self, law: Callee, nodes: &[Node]) -> Result<Args> {
        let args = self.eval_all(nodes)?;
        if args[..] == self.stack[self.base..][..args.len()] {
            return Err(Error::input(
                "the law calls itself with the same arguments, so it never ends",
            ));
        }
        law.admit(&args).map(|()| args)
    }
}

impl Callee<'_> {
    #[inline]
    fn admit(&self, args: &[Value]) -> Result<()> {
        let is_defined =
            matches!(self.origin, Origin::Written(_)) || !args.iter().any(Value::is_negative);
        if is_defined { Ok(()) } else { Err(undefined()) }
    }
}

//! The interpreter of expressions. It is the reference that compiled rules are held to.

use std::sync::Arc;

use super::tree::{Binary, Comparison, Formula, Kind, Node, Op, Pattern};
use super::{Args, Builtin, DefId, Program, Value, operators, streams};
use crate::base::{Budget, Error, Int, Result, text};

/// How deep definitions may call each other.
const MAX_RECURSION: usize = 100_000;

pub(crate) struct Machine<'a> {
    pub program: &'a Program,
    pub budget: &'a Budget,
    /// The frames of the calls in progress. The current one starts at `base`.
    stack: Vec<Value>,
    base: usize,
    depth: usize,
    /// A sum over a range longer than this becomes a run.
    pub(super) longest_expansion: i64,
    /// The last value of a family's variables that have no clause.
    pub(super) bound: Int,
}

/// Called for each pass through some clauses, with their variables bound.
pub(super) type Pass<'p, 'a> = dyn FnMut(&mut Machine<'a>) -> Result<()> + 'p;

impl<'a> Machine<'a> {
    pub(crate) fn new(program: &'a Program, budget: &'a Budget) -> Self {
        Self { program, budget, stack: Vec::new(), base: 0, depth: 0, longest_expansion: 64, bound: Int::ZERO }
    }

    /// The value of a formula whose parameters are `args`.
    pub(crate) fn evaluate(&mut self, formula: &Formula, args: &[Value]) -> Result<Value> {
        let value = self.framed(args, formula.slots, |machine| machine.eval(&formula.root));
        value.map_err(|error| error.within(&formula.source))
    }

    /// Runs `work` in a new frame of `slots` values that starts with `args`.
    #[inline]
    pub(crate) fn framed<T>(
        &mut self,
        args: &[Value],
        slots: usize,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let (outer, base) = (self.base, self.stack.len());
        self.stack.extend_from_slice(args);
        self.stack.resize(base + slots, Value::Bool(false));
        self.base = base;
        let result = work(self);
        self.base = outer;
        self.stack.truncate(base);
        result
    }

    #[inline]
    pub(crate) fn set(&mut self, slot: usize, value: Value) {
        self.stack[self.base + slot] = value;
    }

    #[inline]
    pub(super) fn slot(&self, slot: usize) -> &Value {
        &self.stack[self.base + slot]
    }

    #[inline]
    pub(super) fn eval_all(&mut self, nodes: &[Node]) -> Result<Args> {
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
        match &node.op {
            Op::Const(value) => Ok(value.clone()),
            Op::Slot(slot) => Ok(self.slot(*slot).clone()),
            _ => self.compound(node).map_err(|error| error.at(node.span)),
        }
    }

    fn compound(&mut self, node: &Node) -> Result<Value> {
        let args = &node.args[..];
        match &node.op {
            _ if node.kind == Kind::Position => self.position_value(node),
            Op::Binary(op) => {
                let (left, right) = (self.eval(&args[0])?, self.eval(&args[1])?);
                match (op, &left, &right) {
                    (Binary::Subtract, Value::Int(Int::Small(a)), Value::Int(Int::Small(b))) => {
                        Ok((Int::Small(*a) - *b).into())
                    }
                    (Binary::Multiply, Value::Position(_), _) | (Binary::Multiply, _, Value::Position(_)) => {
                        self.position_value(node)
                    }
                    _ => operators::binary(*op, &left, &right, self.budget),
                }
            }
            Op::Add => {
                let mut sum = self.eval(&args[0])?;
                for arg in &args[1..] {
                    let term = self.eval(arg)?;
                    sum = self.add(sum, &term)?;
                }
                Ok(sum)
            }
            Op::Compare(comparisons) => self.chain(comparisons, args).map(Value::Bool),
            Op::Negate => Ok((-&self.int(&args[0])?).into()),
            Op::Not => Ok(Value::Bool(!self.test(&args[0])?)),
            Op::And => Ok(Value::Bool(self.test(&args[0])? && self.test(&args[1])?)),
            Op::Or => Ok(Value::Bool(self.test(&args[0])? || self.test(&args[1])?)),
            Op::If => self.branch(args).and_then(|branch| self.eval(branch)),
            Op::Def(id) => self.def(*id, args),
            Op::Builtin(builtin) => self.builtin(*builtin, args),
            Op::List => Value::list(self.eval_all(args)?.into_vec()),
            Op::Each => self.collect(node),
            Op::Unbounded => Ok(Value::range(Int::ZERO, &(&self.bound + 1))),
            _ => unreachable!("the checker leaves no other node where a value is wanted"),
        }
    }

    /// The branch that an `if` takes.
    #[inline]
    pub(super) fn branch<'n>(&mut self, args: &'n [Node]) -> Result<&'n Node> {
        Ok(&args[if self.test(&args[0])? { 1 } else { 2 }])
    }

    #[inline(never)]
    fn position_value(&mut self, node: &Node) -> Result<Value> {
        let mut terms = Vec::new();
        self.emit(node, &mut terms)?;
        Ok(Value::Position(Arc::new(terms)))
    }

    #[inline]
    fn add(&self, left: Value, right: &Value) -> Result<Value> {
        match (left, right) {
            (Value::Int(Int::Small(a)), Value::Int(Int::Small(b))) => Ok((Int::Small(a) + *b).into()),
            (Value::Position(mut sum), Value::Position(more)) => {
                self.budget
                    .reserve((sum.len() + more.len()) as u64 / 8 + more.len() as u64, size_of::<super::Term>())?;
                Arc::make_mut(&mut sum).extend_from_slice(more);
                Ok(Value::Position(sum))
            }
            (Value::Position(_), _) => Err(right.mismatch("a position")),
            (left, _) => operators::add(&left, right, self.budget),
        }
    }

    fn chain(&mut self, comparisons: &[Comparison], args: &[Node]) -> Result<bool> {
        let mut left = self.eval(&args[0])?;
        for (&comparison, arg) in comparisons.iter().zip(&args[1..]) {
            let right = self.eval(arg)?;
            if !operators::compare(comparison, &left, &right, self.budget)? {
                return Ok(false);
            }
            left = right;
        }
        Ok(true)
    }

    #[inline(never)]
    fn def(&mut self, id: DefId, args: &[Node]) -> Result<Value> {
        let cached = &self.program.def(id).cached;
        if let Some(value) = cached.get() {
            return Ok(value.clone());
        }
        let value = self.call(&self.program.def(id).body, args, Self::eval)?;
        Ok(if args.is_empty() { cached.get_or_init(|| value).clone() } else { value })
    }

    /// Runs `work` on the root of `body`, in a frame of the evaluated `args`.
    pub(super) fn call<T>(
        &mut self,
        body: &Formula,
        args: &[Node],
        work: impl FnOnce(&mut Self, &Node) -> Result<T>,
    ) -> Result<T> {
        self.budget.spend(2)?;
        let args = self.eval_all(args)?;
        if self.depth >= MAX_RECURSION {
            let error = Error::limit(format!("definitions call each other more than {MAX_RECURSION} deep"));
            return Err(error.help("does the recursion have a case that ends it?"));
        }
        self.depth += 1;
        let result = stacker::maybe_grow(3 << 18, 1 << 23, || {
            self.framed(&args, body.slots, |machine| work(machine, &body.root))
        });
        self.depth -= 1;
        result.map_err(|error| error.within(&body.source))
    }

    #[inline(never)]
    fn builtin(&mut self, builtin: Builtin, args: &[Node]) -> Result<Value> {
        match builtin {
            Builtin::Sum => {
                if !matches!(args[0].op, Op::Each) {
                    let list = self.eval(&args[0])?;
                    let Some(Value::Position(_)) = list.iter()?.next() else {
                        return builtin.call(&[list], self.budget);
                    };
                    return list.iter()?.try_fold(Value::Position(Arc::default()), |sum, term| self.add(sum, &term));
                }
                let ((clauses, body), mut sum) = (args[0].clauses(), None);
                self.each(clauses, &mut |machine| {
                    let term = machine.eval(body)?;
                    let start =
                        || if matches!(term, Value::Position(_)) { Value::Position(Arc::default()) } else { 0.into() };
                    sum = Some(machine.add(sum.take().unwrap_or_else(start), &term)?);
                    Ok(())
                })?;
                Ok(sum.unwrap_or_else(|| 0.into()))
            }
            Builtin::Any | Builtin::All if matches!(args[0].op, Op::Each) => {
                let ((clauses, body), decisive) = (args[0].clauses(), builtin == Builtin::Any);
                let walk = self.each(clauses, &mut |machine| {
                    if machine.test(body)? == decisive { Err(Error::stop()) } else { Ok(()) }
                });
                Ok(Value::Bool(Error::stopped(walk)? == decisive))
            }
            _ => builtin.call(&self.eval_all(args)?, self.budget),
        }
    }

    #[inline(never)]
    fn collect(&mut self, comprehension: &Node) -> Result<Value> {
        let ((clauses, body), mut items) = (comprehension.clauses(), Vec::new());
        self.each(clauses, &mut |machine| {
            machine.budget.grow(&mut items, 1)?;
            items.push(machine.eval(body)?);
            Ok(())
        })?;
        Value::list(items)
    }

    /// Calls `pass` for each pass through `clauses`.
    pub(super) fn each(&mut self, clauses: &[Node], pass: &mut Pass<'_, 'a>) -> Result<()> {
        match clauses {
            [] => pass(self),
            [clause] => self.clause(clause, pass),
            [clause, rest @ ..] => self.clause(clause, &mut |machine| machine.each(rest, pass)),
        }
    }

    /// Whether there is a pass through `clause`. Its variables are left as the first pass binds them.
    pub(crate) fn passes(&mut self, clause: &Node) -> Result<bool> {
        Error::stopped(self.clause(clause, &mut |_| Err(Error::stop())))
    }

    pub(super) fn clause(&mut self, clause: &Node, pass: &mut Pass<'_, 'a>) -> Result<()> {
        let source = &clause.args[0];
        let located = |error: Error| error.at(clause.span);
        match (&clause.op, &source.op) {
            (Op::For(pattern), Op::Builtin(builtin)) if builtin.is_stream() => {
                let args = self.eval_all(&source.args)?;
                // The stream's own faults lie in this clause; those of the passes do not.
                let mut later = Ok(());
                let walk = streams::stream(*builtin, &args, self.budget, &mut |item| {
                    self.bind(pattern, item)?;
                    later = pass(self);
                    if later.is_err() { Err(Error::stop()) } else { Ok(()) }
                });
                later.and(walk.map_err(located))
            }
            (Op::For(pattern), _) => {
                let items = self.eval(source)?;
                for item in items.iter().map_err(|error| error.at(source.span))? {
                    self.budget.spend(1)?;
                    self.bind(pattern, item).map_err(located)?;
                    pass(self)?;
                }
                Ok(())
            }
            (Op::Let(pattern), _) => {
                let value = self.eval(source)?;
                self.bind(pattern, value).map_err(located)?;
                pass(self)
            }
            _ if self.test(source)? => pass(self),
            _ => Ok(()),
        }
    }

    #[inline]
    pub(super) fn bind(&mut self, pattern: &Pattern, value: Value) -> Result<()> {
        match pattern {
            Pattern::Bind { slot, .. } => {
                self.set(*slot, value);
                Ok(())
            }
            Pattern::Tuple(parts) if value.length().is_ok_and(|length| length == parts.len() as i64) => {
                parts.iter().zip(value.iter()?).try_for_each(|(part, item)| self.bind(part, item))
            }
            Pattern::Tuple(parts) => Err(value.mismatch(&format!("a list of {}", text::counted(parts.len(), "item")))),
        }
    }
}

//! Evaluates expressions on a board whose state is left open. It follows the interpreter, node for node.

use super::path::{Path, each_state};
use super::term::{Evaluated, Guard, Item, Stuck, Term};
use crate::base::{host, stack};
use crate::ir::{
    Args, Binary, DefId, GameId, Machine, Node, Op, Pattern, Program, Type, Unary, Value,
};

/// A deeper recursion over a board is not followed.
const DEEPEST_CALLS: usize = if host::HAS_FIXED_STACK { 50 } else { 200 };
/// An operation on terms takes as long as this many of the interpreter's.
const NODE_STEPS: u64 = 2;

/// Sees an item of a list, and says whether to go on.
type Visitor<'v, 'a> = dyn FnMut(&mut Evaluator<'a>, Item) -> Evaluated<bool> + 'v;

pub(super) struct Evaluator<'a> {
    program: &'a Program,
    pub path: Path<'a>,
    frame: Vec<Term>,
    depth: usize,
}

impl<'a> Evaluator<'a> {
    pub(super) fn new(program: &'a Program, path: Path<'a>) -> Self {
        Self {
            program,
            path,
            frame: Vec::new(),
            depth: 0,
        }
    }

    /// Makes the frame one of `slots` terms that starts with `args`.
    pub(super) fn start(&mut self, args: Vec<Term>, slots: usize) {
        self.frame = args;
        self.frame.resize(slots, Term::truth(false));
    }

    /// The arguments of an option that is one call of `game`, or `None` for `end`.
    pub(super) fn arguments(
        &mut self,
        option: &Node,
        game: GameId,
    ) -> Evaluated<Option<Vec<Term>>> {
        match option.op {
            Op::End => Ok(None),
            Op::Game(called) if called == game => self.terms(&option.args).map(Some),
            Op::If => {
                let branch = if self.test(&option.args[0])? { 1 } else { 2 };
                self.arguments(&option.args[branch], game)
            }
            Op::Def(id) => {
                let function = self.program.def(id);
                let args = self.terms(&option.args)?;
                self.framed(args, function.slots, |evaluator| {
                    evaluator.arguments(&function.body, game)
                })
            }
            _ => Err(Stuck::Opaque),
        }
    }

    /// Runs `work` in a new frame of `slots` terms that starts with `args`.
    pub(super) fn framed<T>(
        &mut self,
        args: Vec<Term>,
        slots: usize,
        work: impl FnOnce(&mut Self) -> Evaluated<T>,
    ) -> Evaluated<T> {
        if self.depth == DEEPEST_CALLS {
            return Err(Stuck::Opaque);
        }
        let outer = std::mem::take(&mut self.frame);
        self.start(args, slots);
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        self.frame = outer;
        result
    }

    pub(super) fn terms(&mut self, nodes: &[Node]) -> Evaluated<Vec<Term>> {
        nodes.iter().map(|node| self.term(node)).collect()
    }

    pub(super) fn test(&mut self, node: &Node) -> Evaluated<bool> {
        let term = self.term(node)?;
        self.path.is_true(&term)
    }

    pub(super) fn term(&mut self, node: &Node) -> Evaluated<Term> {
        match &node.op {
            Op::Const(value) => Ok(Term::Known(value.clone())),
            Op::Slot(slot) => Ok(self.frame[*slot].clone()),
            _ if node.ty == Type::Position => Err(Stuck::Opaque),
            _ => stack::for_level(|| self.compound(node)),
        }
    }

    fn compound(&mut self, node: &Node) -> Evaluated<Term> {
        self.path.budget.spend(NODE_STEPS)?;
        let args = &node.args[..];
        match &node.op {
            Op::Binary(op @ (Binary::And | Binary::Or)) => {
                let decisive = *op == Binary::Or;
                for arg in args {
                    if self.test(arg)? == decisive {
                        return Ok(Term::truth(decisive));
                    }
                }
                Ok(Term::truth(!decisive))
            }
            Op::Binary(op) => {
                let mut joined = self.term(&args[0])?;
                for arg in &args[1..] {
                    let next = self.term(arg)?;
                    joined = self.path.binary(*op, &joined, &next)?;
                }
                Ok(joined)
            }
            Op::Chain(comparisons) => {
                let mut left = self.term(&args[0])?;
                for (&comparison, arg) in comparisons.iter().zip(&args[1..]) {
                    let right = self.term(arg)?;
                    let link = self.path.binary(comparison, &left, &right)?;
                    if !self.path.is_true(&link)? {
                        return Ok(Term::truth(false));
                    }
                    left = right;
                }
                Ok(Term::truth(true))
            }
            Op::Unary(op) => {
                let operand = self.term(&args[0])?;
                if let (Unary::Popcount, Term::Bits(bits)) = (op, &operand) {
                    let bits: Vec<Item> = bits.iter().cloned().map(Item::from).collect();
                    return self.path.total(&bits);
                }
                self.path.note_order(&operand);
                let operand = self.path.known(&operand)?;
                Ok(Term::Known(op.apply(&operand, self.path.budget)?))
            }
            Op::If => {
                let branch = if self.test(&args[0])? { 1 } else { 2 };
                self.term(&args[branch])
            }
            Op::Def(_) if args.is_empty() => Ok(Term::Known(
                Machine::new(self.program, self.path.budget).eval(node)?,
            )),
            Op::Def(id) => self.call(*id, args),
            Op::Fold(op) => self.fold(*op, &args[0]),
            Op::Function(function) => {
                let args = self.terms(args)?;
                self.path.function(*function, &args)
            }
            Op::List => Term::list(self.terms(args)?.into_iter().map(Item::from).collect()),
            Op::Each => Term::list(self.items(node)?),
            _ => Err(Stuck::Opaque),
        }
    }

    fn call(&mut self, id: DefId, args: &[Node]) -> Evaluated<Term> {
        let function = self.program.def(id);
        let args = self.terms(args)?;
        match args
            .iter()
            .map(|arg| arg.as_known().cloned())
            .collect::<Option<Args>>()
        {
            Some(values) => {
                let mut machine = Machine::new(self.program, self.path.budget);
                let value = machine.call(function, values, |machine, body| machine.eval(body));
                Ok(Term::Known(value?))
            }
            None => self.framed(args, function.slots, |evaluator| {
                evaluator.term(&function.body)
            }),
        }
    }

    fn fold(&mut self, op: Binary, list: &Node) -> Evaluated<Term> {
        if op.gives_truth() {
            let decisive = op == Binary::Or;
            let is_undecided = self.each_item(list, &mut |evaluator, item| {
                Ok(!evaluator.path.is_there_and(&item, &item.term, decisive)?)
            })?;
            return Ok(Term::truth(is_undecided != decisive));
        }
        match self.term(list)? {
            Term::Sequence(list) if op == Binary::Add => self.path.total(&list.items),
            list => {
                self.path.note_order(&list);
                Ok(Term::Known(
                    op.fold(&self.path.known(&list)?, self.path.budget)?,
                ))
            }
        }
    }

    fn items(&mut self, list: &Node) -> Evaluated<Vec<Item>> {
        let mut items = Vec::new();
        self.each_item(list, &mut |evaluator, item| {
            evaluator.path.budget.grow(&mut items, 1)?;
            items.push(item);
            Ok(true)
        })?;
        Ok(items)
    }

    /// Shows the items of a list until `visit` stops, and says whether it never did.
    fn each_item(&mut self, list: &Node, visit: &mut Visitor<'_, 'a>) -> Evaluated<bool> {
        if let Some((clauses, body)) = list.comprehension() {
            return self.passes(clauses, body, &Guard::new(), visit);
        }
        let list = self.term(list)?;
        for item in &self.path.sequence(&list)?.items {
            if !visit(self, item.clone())? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn passes(
        &mut self,
        clauses: &[Node],
        body: &Node,
        guard: &Guard,
        visit: &mut Visitor<'_, 'a>,
    ) -> Evaluated<bool> {
        let Some((clause, rest)) = clauses.split_first() else {
            let term = self.of_one_cell(body)?;
            let guard = guard.clone();
            return visit(self, Item { guard, term });
        };
        let source = &clause.args[0];
        match &clause.op {
            Op::For(pattern) => {
                let list = self.term(source)?;
                for item in &self.path.sequence(&list)?.items {
                    self.path.budget.spend(1)?;
                    self.bind(pattern, item.term.clone())?;
                    let guard = guard.iter().chain(&item.guard).copied().collect();
                    if !self.passes(rest, body, &guard, visit)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
            Op::Let(pattern) => {
                let term = self.of_one_cell(source)?;
                self.bind(pattern, term)?;
                self.passes(rest, body, guard, visit)
            }
            _ => {
                let mut guard = guard.clone();
                Ok(!self.narrow(&mut guard, source)? || self.passes(rest, body, &guard, visit)?)
            }
        }
    }

    /// Adds a condition to a guard. It gives `false` if the condition surely fails.
    fn narrow(&mut self, guard: &mut Guard, condition: &Node) -> Evaluated<bool> {
        if condition.op != Op::Binary(Binary::And) {
            let test = self.of_one_cell(condition)?;
            return self.path.narrow(guard, &test);
        }
        for part in &condition.args {
            if !self.narrow(guard, part)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The term of a node. If that depends on one cell, it is worked out for each of the cell's states, so that a loop
    /// over the board does not split the path at every pass.
    fn of_one_cell(&mut self, node: &Node) -> Evaluated<Term> {
        let needed = match self.term(node) {
            Err(Stuck::Needs(needed)) => needed,
            settled => return settled,
        };
        let allowed = self.path.allowed[needed.cell];
        let value_in = |state: usize| {
            self.path.allowed[needed.cell] = 1 << state;
            let term = self.term(node)?;
            self.path.note_order(&term);
            Ok((state, self.path.known(&term)?))
        };
        let values: Evaluated<Vec<(usize, Value)>> = each_state(allowed).map(value_in).collect();
        self.path.allowed[needed.cell] = allowed;
        match values {
            Ok(values) => Ok(self.path.tabled(needed.cell, values)),
            Err(Stuck::Needs(_)) => Err(Stuck::Needs(needed)),
            Err(stuck) => Err(stuck),
        }
    }

    pub(super) fn bind(&mut self, pattern: &Pattern, term: Term) -> Evaluated<()> {
        match pattern {
            Pattern::Bind { slot, .. } => self.frame[*slot] = term,
            Pattern::Tuple(parts) => {
                let list = self.path.sequence(&term)?;
                let items = self.path.in_order(&list)?;
                if items.len() != parts.len() {
                    return Err(Stuck::Opaque);
                }
                for (part, item) in parts.iter().zip(items) {
                    self.bind(part, item)?;
                }
            }
        }
        Ok(())
    }
}

//! Walks through rules with symbols for their variables, and tells what cannot happen at each place.
//!
//! A *term* is a node whose slots are symbols. The *facts* at a place are terms that hold whenever the interpreter gets
//! there: the ranges of the loops around it, and the conditions that lead to it. `tableau` shows that a further condition
//! contradicts them, with `axioms` for the operators and `inequalities` for the arithmetic. A "cannot" is certain, and
//! any other answer says nothing.

mod axioms;
mod inequalities;
mod tableau;
#[cfg(test)]
mod tests;

use crate::base::{Budget, Result, Walk, stack};
use crate::ir::{Binary, DefId, GameId, Machine, Node, Op, Pattern, Program, Type, Unary, Value};

/// Within a term, definitions are written out to this depth.
const DEEPEST_INLINED: usize = 3;
/// A variable whose term has more nodes than this becomes a symbol, so that a chain of `let`s cannot double and redouble.
const LARGEST_NAMED: usize = 64;
/// A loop over a list up to this long is walked once for each item.
const LONGEST_UNROLLED: i64 = 16;
/// The steps that one node of a term costs.
const NODE_STEPS: u64 = 4;

/// The term of each variable in scope.
pub(crate) type Frame = Vec<Option<Node>>;

/// Where a walk goes from a node.
pub(crate) enum Descend {
    Into,
    Past,
}

/// Sees each node of a walk, with the facts there.
pub(crate) type Visitor<'v, 'p> = dyn FnMut(&mut Reasoner<'p>, &Node, &Frame) -> Walk<Descend> + 'v;

pub(crate) struct Reasoner<'p> {
    program: &'p Program,
    budget: &'p Budget,
    facts: Vec<Node>,
    symbols: usize,
    /// The calls of definitions that the walk is within.
    calls: Vec<Call>,
}

struct Call {
    def: DefId,
    /// `None` for an argument that may be anything.
    args: Vec<Option<Node>>,
}

impl<'p> Reasoner<'p> {
    pub(crate) fn new(program: &'p Program, budget: &'p Budget) -> Self {
        Self {
            program,
            budget,
            facts: Vec::new(),
            symbols: 0,
            calls: Vec::new(),
        }
    }

    /// A term of which nothing is known but its type.
    pub(crate) fn symbol(&mut self, ty: Type) -> Node {
        Node {
            ty,
            ..Node::slot(self.fresh())
        }
    }

    /// The slot of a new symbol, which is also the number of earlier ones.
    pub(crate) fn fresh(&mut self) -> usize {
        self.symbols += 1;
        self.symbols - 1
    }

    pub(crate) fn assume(&mut self, condition: Node) {
        self.facts.push(condition);
    }

    /// Whether the conditions surely do not all hold here.
    pub(crate) fn rules_out(&self, conditions: &[Node]) -> Result<bool> {
        tableau::are_contradictory(&[&self.facts, conditions].concat(), self.budget)
    }

    /// The conditions for a component with these arguments to lie in the domain of `game`.
    pub(crate) fn admission(&mut self, game: GameId, args: &[Node]) -> Result<Vec<Node>> {
        let mut conditions = naturals(args);
        if let Some(written) = self.program.game(game).written()
            && let Some(domain) = &written.domain
        {
            conditions.push(self.term(domain, &frame_of(args, written.slots))?);
        }
        Ok(conditions)
    }

    pub(crate) fn term(&mut self, node: &Node, frame: &Frame) -> Result<Node> {
        self.inlined(node, frame, DEEPEST_INLINED)
    }

    /// The term that a variable stands for, if it is given the node's value.
    pub(crate) fn named(&mut self, node: &Node, frame: &Frame) -> Result<Node> {
        let term = self.term(node, frame)?;
        Ok(if term.count(|_| true) > LARGEST_NAMED {
            self.symbol(term.ty)
        } else {
            term
        })
    }

    fn inlined(&mut self, node: &Node, frame: &Frame, depth: usize) -> Result<Node> {
        self.budget.spend(NODE_STEPS)?;
        let mut args = Vec::new();
        match &node.op {
            Op::Const(_) => return Ok(node.clone()),
            Op::Slot(slot) => {
                let Some(term) = &frame[*slot] else {
                    return Ok(self.symbol(node.ty));
                };
                self.budget.spend(term.count(|_| true) as u64)?;
                return Ok(term.clone());
            }
            Op::Unbounded => {
                return Ok(Node::binary(
                    Binary::Until,
                    0.into(),
                    self.symbol(Type::Int),
                ));
            }
            Op::Each => {
                let mut inner = frame.clone();
                let (clauses, body) = node.clauses();
                for clause in clauses {
                    let source = self.inlined(&clause.args[0], &inner, depth)?;
                    let op = match &clause.op {
                        Op::For(pattern) => Op::For(self.renamed(pattern, &mut inner)),
                        Op::Let(pattern) => Op::Let(self.renamed(pattern, &mut inner)),
                        filter => filter.clone(),
                    };
                    args.push(Node::built(op, vec![source]));
                }
                args.push(self.inlined(body, &inner, depth)?);
            }
            _ => {
                for arg in &node.args {
                    args.push(self.inlined(arg, frame, depth)?);
                }
            }
        }
        let mut term = Node::built(node.op.clone(), args);
        if term.ty == Type::Unknown {
            term.ty = node.ty;
        }
        let may_be_constant = term.ty != Type::Position && !term.is_stream();
        if may_be_constant && let Some(value) = Machine::closed(self.program, &term, self.budget) {
            return Ok(Node::constant(value));
        }
        match term.op {
            Op::Def(id) if depth > 0 => {
                let function = self.program.def(id);
                self.inlined(
                    &function.body,
                    &frame_of(&term.args, function.slots),
                    depth - 1,
                )
            }
            _ => Ok(term),
        }
    }

    /// The pattern with a new symbol for each of its variables.
    fn renamed(&mut self, pattern: &Pattern, frame: &mut Frame) -> Pattern {
        match pattern {
            Pattern::Bind { slot, .. } => {
                let symbol = self.fresh();
                frame[*slot] = Some(Node::slot(symbol));
                axioms::binding(symbol)
            }
            Pattern::Tuple(parts) => {
                Pattern::Tuple(parts.iter().map(|part| self.renamed(part, frame)).collect())
            }
        }
    }

    /// Visits the domain and the moves of `game` at these arguments, but not the games that they call.
    pub(crate) fn walk_rules(
        &mut self,
        game: GameId,
        args: &[Node],
        visit: &mut Visitor<'_, 'p>,
    ) -> Walk {
        let Some(written) = self.program.game(game).written() else {
            return Ok(());
        };
        let frame = frame_of(args, written.slots);
        let known = self.facts.len();
        self.facts.extend(naturals(args));
        if let Some(domain) = &written.domain {
            self.walk_and_assume(domain, true, &frame, visit)?;
        }
        for form in &written.moves {
            self.walk_clauses(&form.clauses, &form.option, &frame, visit)?;
        }
        self.facts.truncate(known);
        Ok(())
    }

    /// Visits a node and all below it, through definitions.
    pub(crate) fn walk(&mut self, node: &Node, frame: &Frame, visit: &mut Visitor<'_, 'p>) -> Walk {
        self.budget.spend(NODE_STEPS)?;
        if let Descend::Past = visit(self, node, frame)? {
            return Ok(());
        }
        let known = self.facts.len();
        match (&node.op, &node.args[..]) {
            (Op::Each, [clauses @ .., body]) => self.walk_clauses(clauses, body, frame, visit)?,
            (Op::If, [condition, yes, no]) => {
                self.walk_and_assume(condition, true, frame, visit)?;
                self.walk(yes, frame, visit)?;
                self.facts[known] = self.facts[known].clone().under(Unary::Not);
                self.walk(no, frame, visit)?;
            }
            (Op::Binary(op @ (Binary::And | Binary::Or)), parts) => {
                for part in parts {
                    self.walk_and_assume(part, *op == Binary::And, frame, visit)?;
                }
            }
            (op, args) => {
                for arg in args {
                    self.walk(arg, frame, visit)?;
                }
                if let Op::Def(def) = op {
                    stack::for_body(|| self.walk_call(*def, args, frame, visit))?;
                }
            }
        }
        self.facts.truncate(known);
        Ok(())
    }

    fn walk_and_assume(
        &mut self,
        condition: &Node,
        holds: bool,
        frame: &Frame,
        visit: &mut Visitor<'_, 'p>,
    ) -> Walk {
        self.walk(condition, frame, visit)?;
        let term = self.term(condition, frame)?;
        self.assume(if holds { term } else { term.under(Unary::Not) });
        Ok(())
    }

    /// In a recursive call, each argument that changes may be anything. Once none more does, the walk has covered it.
    fn walk_call(
        &mut self,
        def: DefId,
        nodes: &[Node],
        frame: &Frame,
        visit: &mut Visitor<'_, 'p>,
    ) -> Walk {
        let mut args = Vec::new();
        for node in nodes {
            args.push(Some(self.named(node, frame)?));
        }
        if let Some(outer) = self.calls.iter().rfind(|call| call.def == def) {
            for (arg, outer) in args.iter_mut().zip(&outer.args) {
                if arg != outer {
                    *arg = None;
                }
            }
            if args == outer.args {
                return Ok(());
            }
        }
        let terms: Vec<Node> = args
            .iter()
            .map(|arg| arg.clone().unwrap_or_else(|| self.symbol(Type::Unknown)))
            .collect();
        let function = self.program.def(def);
        self.calls.push(Call { def, args });
        self.walk(&function.body, &frame_of(&terms, function.slots), visit)?;
        self.calls.pop();
        Ok(())
    }

    fn walk_clauses(
        &mut self,
        clauses: &[Node],
        body: &Node,
        frame: &Frame,
        visit: &mut Visitor<'_, 'p>,
    ) -> Walk {
        let Some((clause, rest)) = clauses.split_first() else {
            return self.walk(body, frame, visit);
        };
        let known = self.facts.len();
        let source = &clause.args[0];
        if let Op::For(pattern) | Op::Let(pattern) = &clause.op {
            self.walk(source, frame, visit)?;
            let term = self.named(source, frame)?;
            let values = if let Op::For(_) = clause.op {
                self.items(&term)
            } else {
                vec![term]
            };
            for value in values {
                let mut inner = frame.clone();
                bind(pattern, value, &mut inner);
                self.walk_clauses(rest, body, &inner, visit)?;
            }
        } else {
            self.walk_and_assume(source, true, frame, visit)?;
            self.walk_clauses(rest, body, frame, visit)?;
        }
        self.facts.truncate(known);
        Ok(())
    }

    /// The terms that a loop's variable takes: each item of a short list, or else one symbol for them all.
    fn items(&mut self, sequence: &Node) -> Vec<Node> {
        if let Some(items) = listed(sequence) {
            return items;
        }
        let is_range = sequence.is_range() || matches!(sequence.op, Op::Const(Value::Range(_)));
        let item = self.symbol(if is_range { Type::Int } else { Type::Unknown });
        let spare = self.fresh();
        self.assume(axioms::of_item(&item, sequence, spare, &self.facts));
        vec![item]
    }
}

pub(crate) fn bind(pattern: &Pattern, value: Node, frame: &mut Frame) {
    match pattern {
        Pattern::Bind { slot, .. } => frame[*slot] = Some(value),
        Pattern::Tuple(parts) => {
            let mut items = listed(&value).unwrap_or_default().into_iter();
            for (index, part) in parts.iter().enumerate() {
                let item = items.next().unwrap_or_else(|| axioms::entry(&value, index));
                bind(part, item, frame);
            }
        }
    }
}

/// The items of a term that is a short list.
pub(crate) fn listed(sequence: &Node) -> Option<Vec<Node>> {
    match &sequence.op {
        Op::List => Some(sequence.args.clone()),
        Op::Const(value) if value.length().ok()? <= LONGEST_UNROLLED => {
            Some(value.iter().ok()?.map(Node::constant).collect())
        }
        _ => None,
    }
}

/// No argument of a game is negative.
fn naturals(args: &[Node]) -> Vec<Node> {
    args.iter().map(|arg| axioms::at_least(arg, 0)).collect()
}

pub(crate) fn frame_of(args: &[Node], slots: usize) -> Frame {
    let mut frame: Frame = args.iter().cloned().map(Some).collect();
    frame.resize(slots, None);
    frame
}

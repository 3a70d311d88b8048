//! Expressions of the rule language on a symbolic heap.

use super::line::{Evaluation, Line, Order, Stop, require};
use crate::base::{Budget, stack};
use crate::ir::{Binary, Component, DefId, Machine, Node, Op, Program, Unary, Value};

/// How deep definitions may call each other with arguments that depend on the heap.
const MAX_DEPTH: usize = 4;
/// The items of a list are compared one by one, so a longer list is not understood.
const LONGEST_LISTED: i64 = 1 << 20;

#[derive(Clone)]
pub(crate) enum Symbol {
    /// The same for every large heap.
    Known(Value),
    Line(Line),
    /// The first and last members.
    Range([Line; 2]),
    List(Vec<Symbol>),
}

impl From<Line> for Symbol {
    fn from(line: Line) -> Self {
        line.as_constant()
            .map_or(Self::Line(line), |constant| Self::Known(constant.into()))
    }
}

impl Symbol {
    pub(crate) const UNSET: Self = Self::Known(Value::Bool(false));

    pub(crate) fn line(&self) -> Evaluation<Line> {
        match self {
            Self::Known(value) => Line::new(0, 0, value.int()?.to_i128().ok_or(Stop::Unfit)?),
            Self::Line(line) => Ok(*line),
            _ => Err(Stop::Unfit),
        }
    }
}

pub(crate) struct Evaluator<'a> {
    pub order: Order,
    pub frame: Vec<Symbol>,
    machine: Machine<'a>,
    depth: usize,
}

impl<'a> Evaluator<'a> {
    /// An evaluator in the frame of the component's game, with `heap` for the argument in `slot`.
    pub(crate) fn new(
        program: &'a Program,
        component: &Component,
        slot: usize,
        heap: Line,
        budget: &'a Budget,
    ) -> Evaluation<Self> {
        let mut frame: Vec<_> = component.args.iter().cloned().map(Symbol::Known).collect();
        frame[slot] = heap.into();
        frame.resize(
            program
                .game(component.game)
                .written()
                .ok_or(Stop::Unfit)?
                .slots,
            Symbol::UNSET,
        );
        Ok(Self {
            order: Order::default(),
            frame,
            machine: Machine::new(program, budget),
            depth: 0,
        })
    }

    fn is_known(&self, node: &Node) -> bool {
        match node.op {
            Op::Slot(slot) => matches!(self.frame[slot], Symbol::Known(_)),
            _ => node.args.iter().all(|arg| self.is_known(arg)),
        }
    }

    pub(crate) fn line(&mut self, node: &Node) -> Evaluation<Line> {
        self.eval(node)?.line()
    }

    pub(crate) fn test(&mut self, node: &Node) -> Evaluation<bool> {
        if let Symbol::Known(value) = self.eval(node)? {
            Ok(value.bool()?)
        } else {
            Err(Stop::Unfit)
        }
    }

    /// The branch that an `if` takes.
    pub(crate) fn branch<'n>(&mut self, args: &'n [Node]) -> Evaluation<&'n Node> {
        Ok(&args[if self.test(&args[0])? { 1 } else { 2 }])
    }

    /// Runs `work` on the body of a definition, in a frame of the evaluated `args`.
    pub(crate) fn call<T>(
        &mut self,
        id: DefId,
        args: &[Node],
        work: impl FnOnce(&mut Self, &Node) -> Evaluation<T>,
    ) -> Evaluation<T> {
        require(self.depth < MAX_DEPTH)?;
        let function = self.machine.program.def(id);
        let mut frame = args
            .iter()
            .map(|arg| self.eval(arg))
            .collect::<Evaluation<Vec<_>>>()?;
        frame.resize(function.slots, Symbol::UNSET);
        let outer = std::mem::replace(&mut self.frame, frame);
        self.depth += 1;
        let result = stack::for_body(|| work(self, &function.body));
        self.depth -= 1;
        self.frame = outer;
        result
    }

    pub(crate) fn eval(&mut self, node: &Node) -> Evaluation<Symbol> {
        self.machine.budget.spend(1)?;
        let args = &node.args[..];
        let truth = |holds| Symbol::Known(Value::Bool(holds));
        Ok(match &node.op {
            Op::Const(value) => Symbol::Known(value.clone()),
            Op::Slot(slot) => self.frame[*slot].clone(),
            _ if self.is_known(node) => {
                let known = |symbol: &Symbol| {
                    if let Symbol::Known(value) = symbol {
                        value.clone()
                    } else {
                        0.into()
                    }
                };
                let frame: Vec<_> = self.frame.iter().map(known).collect();
                Symbol::Known(
                    self.machine
                        .framed(&frame, frame.len(), |machine| machine.eval(node))?,
                )
            }
            Op::Binary(Binary::Add) => args
                .iter()
                .try_fold(Line::ZERO, |sum, arg| sum.plus(1, self.line(arg)?))?
                .into(),
            Op::Unary(Unary::Negate) => Line::ZERO.minus(self.line(&args[0])?)?.into(),
            Op::Unary(Unary::Not) => truth(!self.test(&args[0])?),
            Op::Binary(Binary::And) => truth(self.test(&args[0])? && self.test(&args[1])?),
            Op::Binary(Binary::Or) => truth(self.test(&args[0])? || self.test(&args[1])?),
            Op::Binary(op) if op.gives_truth() => truth(self.chain(&[*op], args)?),
            Op::Chain(comparisons) => truth(self.chain(comparisons, args)?),
            Op::If => self.branch(args).and_then(|branch| self.eval(branch))?,
            Op::Def(id) => self.call(*id, args, Self::eval)?,
            // Only integers, so that lists of lists cannot double in size at each `let`.
            Op::List => Symbol::List(
                args.iter()
                    .map(|arg| self.line(arg).map(Symbol::from))
                    .collect::<Evaluation<_>>()?,
            ),
            Op::Binary(op @ (Binary::Min | Binary::Max)) => {
                let mut best = self.line(&args[0])?;
                for arg in &args[1..] {
                    let other = self.line(arg)?;
                    best = if self.order.at_most(best, other)? == (*op == Binary::Min) {
                        best
                    } else {
                        other
                    };
                }
                best.into()
            }
            Op::Binary(op) => binary(*op, self.line(&args[0])?, self.line(&args[1])?)?,
            _ => return Err(Stop::Unfit),
        })
    }

    fn chain(&mut self, comparisons: &[Binary], args: &[Node]) -> Evaluation<bool> {
        for (&comparison, sides) in comparisons.iter().zip(args.windows(2)) {
            let left = self.line(&sides[0])?;
            let right = self.eval(&sides[1])?;
            let holds = if comparison.is_membership() {
                self.contains(&right, left)? == (comparison == Binary::In)
            } else {
                comparison.accepts(self.order.compare(left, right.line()?)?)
            };
            if !holds {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn contains(&mut self, sequence: &Symbol, sought: Line) -> Evaluation<bool> {
        if let Symbol::Range([first, last]) = *sequence {
            return Ok(self.order.at_most(first, sought)? && self.order.at_most(sought, last)?);
        }
        for item in items(sequence)? {
            self.machine.budget.spend(1)?;
            if self.order.compare(sought, item.line()?)?.is_eq() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// The items of a list.
pub(crate) fn items(list: &Symbol) -> Evaluation<Box<dyn Iterator<Item = Symbol> + '_>> {
    match list {
        Symbol::Known(Value::Text(_)) => Err(Stop::Unfit),
        Symbol::Known(value) => {
            require(value.length()? <= LONGEST_LISTED)?;
            Ok(Box::new(value.iter()?.map(Symbol::Known)))
        }
        Symbol::List(items) => Ok(Box::new(items.iter().cloned())),
        _ => Err(Stop::Unfit),
    }
}

fn binary(op: Binary, left: Line, right: Line) -> Evaluation<Symbol> {
    let line = match (op, left.as_constant(), right.as_constant()) {
        (Binary::Through, ..) => return Ok(Symbol::Range([left, right])),
        (Binary::Until, ..) => return Ok(Symbol::Range([left, right.offset(-1)?])),
        (Binary::Subtract, ..) => left.minus(right),
        (Binary::Multiply, Some(factor), _) => Line::ZERO.plus(factor, right),
        (Binary::Multiply, _, Some(factor)) => Line::ZERO.plus(factor, left),
        (Binary::Divide, _, Some(divisor)) => left.divided(divisor),
        (Binary::Remainder, _, Some(divisor)) => left.plus(-divisor, left.divided(divisor)?),
        (Binary::ShiftRight, _, Some(bits @ 0..64)) => left.divided(1 << bits),
        (Binary::BitAnd, _, Some(mask @ 0..)) if mask & (mask + 1) == 0 => {
            left.plus(-mask - 1, left.divided(mask + 1)?)
        }
        _ => Err(Stop::Unfit),
    };
    line.map(Symbol::from)
}

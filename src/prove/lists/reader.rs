//! Reads expressions as terms, and collects the conditions under which they meet a fault.

use super::logic::{Join, Number, Term, Terms, is_impossible};
use super::sequence::{Kind, Sequence, Symbol, unreadable};
use crate::base::{Budget, OrLimit, Result, effort};
use crate::ir::{
    Binary, Function, ListFunction, Machine, Node, Op, Pattern, Program, Unary, Value,
};

/// A constant list is read only up to this length.
const LONGEST_CONSTANT: i64 = 64;
/// Constants and shifts leave room for the sums that are made of them.
const MOST_BITS: u64 = 100;
/// The steps that reading one node costs.
const NODE_STEPS: u64 = 100;

/// The symbol in each slot.
pub(super) type Frame = Vec<Option<Symbol>>;

pub(super) struct Reader<'a> {
    pub program: &'a Program,
    pub terms: &'a Terms,
    pub budget: &'a Budget,
    /// What holds wherever the node that is being read is evaluated. A term need only be right there.
    pub path: Vec<Term>,
    pub faults: Vec<Term>,
    /// The functions that are being read.
    callers: Vec<*const Function>,
}

pub(super) fn frame_of(args: &[Symbol], slots: usize) -> Frame {
    let mut frame: Frame = args.iter().cloned().map(Some).collect();
    frame.resize(slots.max(args.len()), None);
    frame
}

pub(super) fn bind(pattern: &Pattern, symbol: Symbol, frame: &mut Frame) -> Result<()> {
    match (pattern, symbol) {
        (Pattern::Bind { slot, .. }, symbol) => frame[*slot] = Some(symbol),
        (Pattern::Tuple(parts), Symbol::Tuple(items)) if parts.len() == items.len() => {
            for (part, item) in parts.iter().zip(items.iter()) {
                bind(part, item.clone(), frame)?;
            }
        }
        _ => return Err(unreadable("a pattern for a list that is not written out")),
    }
    Ok(())
}

impl<'a> Reader<'a> {
    pub(super) fn new(program: &'a Program, terms: &'a Terms, budget: &'a Budget) -> Self {
        Self {
            program,
            terms,
            budget,
            path: Vec::new(),
            faults: Vec::new(),
            callers: Vec::new(),
        }
    }

    /// Notes that there is a fault here unless a condition holds.
    pub(super) fn require(&mut self, condition: Term) {
        self.faults.push(
            self.terms
                .and(self.path.iter().copied().chain([!condition])),
        );
    }

    /// Whether a condition is soon shown to hold here.
    pub(super) fn is_sure(&self, condition: Term) -> Result<bool> {
        let exception = self
            .terms
            .and(self.path.iter().copied().chain([!condition]));
        let shown = is_impossible(
            self.terms,
            exception,
            &self.budget.allowing(effort::READING),
        )
        .or_limit()?;
        Ok(shown == Some(true))
    }

    /// The lesser of two numbers, with no condition in it if that is known here.
    pub(super) fn lesser(&self, likely: Term, other: Term) -> Result<Term> {
        Ok(if self.is_sure(self.terms.at_most(likely, other))? {
            likely
        } else {
            self.terms.min(likely, other)
        })
    }

    pub(super) fn under<T>(
        &mut self,
        condition: Term,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.path.push(condition);
        let result = work(self);
        self.path.pop();
        result
    }

    pub(super) fn constant(&self, value: &Value) -> Result<Symbol> {
        let terms = self.terms;
        Ok(match value {
            Value::Bool(holds) => Symbol::Truth(if *holds { Term::TRUE } else { Term::FALSE }),
            Value::Int(number) => {
                let fitting = number
                    .to_i128()
                    .filter(|_| number.abs().bit_length() <= MOST_BITS);
                Symbol::Number(
                    terms.constant(fitting.ok_or_else(|| unreadable("so large a number"))?),
                )
            }
            Value::Position(_) => return Err(unreadable("a position as a value")),
            _ if value.length()? > LONGEST_CONSTANT => {
                return Err(unreadable("so long a constant"));
            }
            Value::Text(text) => {
                let letters: Vec<Term> = text
                    .chars()
                    .map(|letter| terms.constant(u32::from(letter).into()))
                    .collect();
                Sequence::written(Kind::Word, &letters, terms).into()
            }
            _ => Symbol::Tuple(
                value
                    .iter()?
                    .map(|item| self.constant(&item))
                    .collect::<Result<_>>()?,
            ),
        })
    }

    pub(super) fn number(&mut self, node: &Node, frame: &Frame) -> Result<Term> {
        self.symbol(node, frame)?.number()
    }

    pub(super) fn truth(&mut self, node: &Node, frame: &Frame) -> Result<Term> {
        self.symbol(node, frame)?.truth()
    }

    pub(super) fn symbols(&mut self, nodes: &[Node], frame: &Frame) -> Result<Vec<Symbol>> {
        nodes.iter().map(|node| self.symbol(node, frame)).collect()
    }

    /// Runs `work` on the body of a function.
    pub(super) fn inside<T>(
        &mut self,
        function: &Function,
        args: &[Symbol],
        work: impl FnOnce(&mut Self, &Node, &Frame) -> Result<T>,
    ) -> Result<T> {
        if self.callers.contains(&std::ptr::from_ref(function)) {
            return Err(unreadable(&format!("the recursion of `{}`", function.name)));
        }
        self.callers.push(function);
        let result = work(self, &function.body, &frame_of(args, function.slots));
        self.callers.pop();
        result
    }

    pub(super) fn call(&mut self, function: &Function, args: &[Symbol]) -> Result<Symbol> {
        // A function that the law finder built has no value at a negative number.
        if function.source().is_none() {
            for number in args.iter().filter_map(|arg| arg.number().ok()) {
                self.require(self.terms.natural(number));
            }
        }
        self.inside(function, args, Self::symbol)
    }

    pub(super) fn symbol(&mut self, node: &Node, frame: &Frame) -> Result<Symbol> {
        let terms = self.terms;
        let args = &node.args[..];
        self.budget.spend(NODE_STEPS)?;
        if !node.is_range()
            && !node.recurs()
            && let Some(value) = Machine::closed(self.program, node, self.budget)
        {
            return self.constant(&value);
        }
        Ok(match &node.op {
            Op::Slot(slot) => frame[*slot]
                .clone()
                .expect("a variable is bound before it is used"),
            Op::Def(id) => {
                let args = self.symbols(args, frame)?;
                self.call(self.program.def(*id), &args)?
            }
            Op::Apply(function) => {
                let args = self.symbols(args, frame)?;
                self.call(function, &args)?
            }
            Op::If => {
                let condition = self.truth(&args[0], frame)?;
                let yes = self.under(condition, |reader| reader.symbol(&args[1], frame))?;
                let no = self.under(!condition, |reader| reader.symbol(&args[2], frame))?;
                Symbol::either(condition, &yes, &no, terms)?
            }
            Op::Binary(op @ (Binary::And | Binary::Or)) => {
                let flip = |truth: Term| if *op == Binary::And { truth } else { !truth };
                let mut goes_on = Term::TRUE;
                for arg in args {
                    let next = self.under(goes_on, |reader| reader.truth(arg, frame))?;
                    goes_on = terms.and([goes_on, flip(next)]);
                }
                Symbol::Truth(flip(goes_on))
            }
            _ if !node.comparisons().is_empty() => {
                let mut all = Term::TRUE;
                for link in node.links() {
                    let next = self.under(all, |reader| reader.comparison(&link, frame))?;
                    all = terms.and([all, next]);
                }
                Symbol::Truth(all)
            }
            Op::Binary(Binary::Index) => self.indexed(&args[0], &args[1], frame)?,
            Op::Binary(Binary::Through | Binary::Until) => {
                let [first, end] = self.ends(node, frame)?;
                let zero = terms.constant(0);
                let count = terms.subtract(end, first);
                let span = if self.is_sure(terms.at_most(zero, count))? {
                    count
                } else {
                    terms.max(count, zero)
                };
                Sequence {
                    span,
                    ..Sequence::range(first, end, terms)
                }
                .into()
            }
            Op::Binary(op) => {
                let mut joined = self.symbol(&args[0], frame)?;
                for arg in &args[1..] {
                    let next = self.symbol(arg, frame)?;
                    joined = match (op, &joined) {
                        (_, Symbol::Number(left)) => {
                            Symbol::Number(self.arithmetic(*op, *left, next.number()?)?)
                        }
                        (Binary::Add, _) => joined
                            .sequence(terms)?
                            .joined(&*next.sequence(terms)?, terms)?
                            .into(),
                        _ => return Err(unreadable(&format!("`{}` of lists", op.name()))),
                    };
                }
                joined
            }
            Op::Unary(Unary::Not) => Symbol::Truth(!self.truth(&args[0], frame)?),
            Op::Unary(Unary::Negate) => {
                Symbol::Number(terms.negative(self.number(&args[0], frame)?))
            }
            Op::Unary(Unary::Abs) => {
                let number = self.number(&args[0], frame)?;
                Symbol::Number(terms.max(number, terms.negative(number)))
            }
            Op::Unary(op) => return Err(unreadable(&format!("`{}`", op.name()))),
            Op::List => Symbol::Tuple(self.symbols(args, frame)?.into()),
            Op::Each => {
                let (clauses, body) = node.clauses();
                self.comprehension(clauses, frame, &mut |reader, frame| {
                    reader.symbol(body, frame)
                })?
                .into()
            }
            Op::Fold(op) => self.fold(*op, &args[0], frame)?,
            Op::Function(function) => {
                let args = self.symbols(args, frame)?;
                self.function(*function, &args)?
            }
            Op::Recur => return Err(unreadable("a law that calls itself")),
            _ => return Err(unreadable("a position as a value")),
        })
    }

    /// The first number of a range, and the one after its last.
    pub(super) fn ends(&mut self, range: &Node, frame: &Frame) -> Result<[Term; 2]> {
        let first = self.number(&range.args[0], frame)?;
        let last = self.number(&range.args[1], frame)?;
        Ok([
            first,
            self.terms
                .shifted(last, (range.op == Op::Binary(Binary::Through)).into()),
        ])
    }

    fn arithmetic(&self, op: Binary, left: Term, right: Term) -> Result<Term> {
        let terms = self.terms;
        let shifts = 0..=MOST_BITS as Number;
        Ok(
            match (op, terms.as_constant(left), terms.as_constant(right)) {
                (Binary::Add, ..) => terms.add(left, right),
                (Binary::Subtract, ..) => terms.subtract(left, right),
                (Binary::Xor, ..) => terms.join(Join::Xor, [left, right]),
                (Binary::Min, ..) => terms.min(left, right),
                (Binary::Max, ..) => terms.max(left, right),
                (Binary::Multiply, _, Some(factor)) => terms.linear([(factor, left)], 0),
                (Binary::Multiply, Some(factor), _) => terms.linear([(factor, right)], 0),
                (Binary::Divide, _, Some(divisor @ 1..)) => terms.quotient(left, divisor),
                (Binary::Remainder, _, Some(divisor @ 1..)) => terms.remainder(left, divisor),
                (Binary::ShiftLeft, _, Some(bits)) if shifts.contains(&bits) => {
                    terms.linear([(1 << bits, left)], 0)
                }
                (Binary::ShiftRight, _, Some(bits)) if shifts.contains(&bits) => {
                    terms.quotient(left, 1 << bits)
                }
                (Binary::BitAnd, _, Some(mask @ 1..)) if mask & (mask + 1) == 0 => {
                    terms.remainder(left, mask + 1)
                }
                _ => return Err(unreadable(&format!("this use of `{}`", op.name()))),
            },
        )
    }

    fn comparison(&mut self, node: &Node, frame: &Frame) -> Result<Term> {
        let terms = self.terms;
        let (op, left, right) = node.sides().expect("a link has two sides");
        if matches!(op, Binary::NotEqual | Binary::NotIn) {
            return Ok(!self.comparison(&!node.clone(), frame)?);
        }
        if op == Binary::Equal
            && let Some(rises) = self
                .is_in_order(left, right, frame)?
                .or(self.is_in_order(right, left, frame)?)
        {
            return Ok(rises);
        }
        let left = self.symbol(left, frame)?;
        let right = self.symbol(right, frame)?;
        Ok(match op {
            Binary::Equal => left.equals(&right, terms)?,
            Binary::In => self.contains(&*right.sequence(terms)?, &left)?,
            Binary::Less => terms.less(left.number()?, right.number()?),
            Binary::AtMost => terms.at_most(left.number()?, right.number()?),
            Binary::Greater => terms.less(right.number()?, left.number()?),
            _ => terms.at_most(right.number()?, left.number()?),
        })
    }

    /// That a list equals `tidied`, if that is the list sorted, perhaps without repeats, and perhaps reversed.
    fn is_in_order(&mut self, list: &Node, tidied: &Node, frame: &Frame) -> Result<Option<Term>> {
        let terms = self.terms;
        let mut rest = tidied;
        let mut strip = |function| {
            let is_there = rest.op == Op::Function(function);
            rest = if is_there { &rest.args[0] } else { rest };
            is_there
        };
        let sign = if strip(ListFunction::Reversed) { -1 } else { 1 };
        let is_unique = strip(ListFunction::Unique);
        let is_sorted = strip(ListFunction::Sorted);
        let is_strict = strip(ListFunction::Unique) || is_unique;
        if !is_sorted || rest != list {
            return Ok(None);
        }
        let list = self.numbers(list, frame)?;
        list.require_whole()?;
        let item = terms.open(|place| terms.linear([(sign, list.at(place, terms))], 0));
        Ok(Some(terms.rises(item, list.span, is_strict.into())))
    }
}

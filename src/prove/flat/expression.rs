//! Expressions in flat form.
//!
//! A flat number is built from constants, slots, `+`, `-`, `*`, `/` and `%` by constants, `min`, `max`, `xor`, `if`, and
//! an entry of a constant table. A flat condition is built from comparisons, `and` and `or`.

use super::unwritable;
use crate::analysis::Linear;
use crate::analysis::reasoning::{Frame, bind, frame_of};
use crate::base::{Budget, Error, Int, Result, Source, text};
use crate::ir::{Binary, Function, ListFunction, Machine, Node, Op, Program, Type, Unary, Value};

/// Definitions are written out to this depth, and constant lists to this length.
const DEEPEST: usize = 12;
const MOST_ITEMS: i64 = 512;
/// An expression that grows past this many nodes is of no use.
const MOST_NODES: usize = 20_000;
/// Constants are below this, so that arithmetic on small positions stays within 64 bits.
const LARGEST_CONSTANT: i64 = 1 << 60;

#[derive(Clone, Copy)]
pub(super) struct Flattener<'a> {
    pub program: &'a Program,
    source: Option<&'a Source>,
    pub budget: &'a Budget,
    /// How many more calls of definitions may nest.
    pub depth: usize,
}

fn connected(op: Binary, parts: impl IntoIterator<Item = Node>) -> Node {
    let decisive = op == Binary::Or;
    let mut kept = Vec::new();
    for part in parts {
        match part.as_truth() {
            Some(holds) if holds == decisive => return part,
            Some(_) => {}
            None => kept.extend(operands(&part, op).into_iter().cloned()),
        }
    }
    kept.into_iter()
        .reduce(|all, next| Node::binary(op, all, next))
        .unwrap_or(Node::truth(!decisive))
}

/// What a chain of one operator joins.
pub(crate) fn operands(node: &Node, op: Binary) -> Vec<&Node> {
    match node.op == Op::Binary(op) {
        true => node.args.iter().flat_map(|arg| operands(arg, op)).collect(),
        false => vec![node],
    }
}

pub(crate) fn all(conditions: impl IntoIterator<Item = Node>) -> Node {
    connected(Binary::And, conditions)
}

pub(crate) fn any(conditions: impl IntoIterator<Item = Node>) -> Node {
    connected(Binary::Or, conditions)
}

fn chosen(condition: Node, yes: Node, no: Node) -> Node {
    match condition.as_truth() {
        Some(true) => yes,
        Some(false) => no,
        None if yes == no => yes,
        None if yes.ty == Type::Bool => any([all([condition.clone(), yes]), all([!condition, no])]),
        None => Node::built(Op::If, vec![condition, yes, no]),
    }
}

/// An operator on two flat numbers, worked out if they are constants.
fn joined(left: Node, op: Binary, right: Node) -> Node {
    let word = |node: &Node| node.as_int()?.to_i64();
    match word(&left)
        .zip(word(&right))
        .and_then(|(left, right)| op.on_words(left, right))
    {
        Some(result) if op.is_order() => Node::truth(result == 1),
        Some(result) => result.into(),
        None => Node::binary(op, left, right),
    }
}

/// The items of a list that is spelled out.
pub(super) fn items(list: &Node) -> Option<Vec<Node>> {
    match &list.op {
        Op::List => Some(list.args.clone()),
        Op::Const(value @ (Value::List(_) | Value::Range(_)))
            if value.length().ok()? <= MOST_ITEMS =>
        {
            Some(value.iter().ok()?.map(Node::constant).collect())
        }
        _ => None,
    }
}

/// The first and the last number of a range.
pub(super) fn ends(list: &Node) -> Option<[Node; 2]> {
    match &list.op {
        Op::Const(Value::Range(range)) => {
            Some([range.first.clone(), &range.first + &range.length - 1].map(Node::constant))
        }
        _ => list.ends(),
    }
}

/// Whether two numbers, conditions or lists that are spelled out are equal.
pub(super) fn equal(left: &Node, right: &Node) -> Node {
    match (items(left), items(right)) {
        _ if let (Op::Const(left), Op::Const(right)) = (&left.op, &right.op) => {
            Node::truth(left.compare(right).is_ok_and(|order| order.is_eq()))
        }
        (Some(left), Some(right)) if left.len() == right.len() => all(left
            .iter()
            .zip(&right)
            .map(|(left, right)| equal(left, right))),
        (Some(_), _) | (_, Some(_)) => Node::truth(false),
        _ if left.ty == Type::Bool => chosen(left.clone(), right.clone(), !right.clone()),
        _ => joined(left.clone(), Binary::Equal, right.clone()),
    }
}

/// The value of a flat expression, with 1 and 0 for truth, unless it overflows or leaves a table.
pub(crate) fn evaluate(node: &Node, point: &[i64]) -> Option<i64> {
    let arg = |place: usize| evaluate(&node.args[place], point);
    match node.op {
        Op::Slot(slot) => point.get(slot).copied(),
        Op::Const(Value::Bool(holds)) => Some(holds.into()),
        Op::Const(ref value) => value.word(),
        Op::If => arg(if arg(0)? != 0 { 1 } else { 2 }),
        Op::Binary(op @ (Binary::And | Binary::Or)) => {
            let decisive = i64::from(op == Binary::Or);
            for place in 0..node.args.len() {
                if arg(place)? == decisive {
                    return Some(decisive);
                }
            }
            Some(1 - decisive)
        }
        Op::Binary(Binary::Index) => match &node.args[0].op {
            Op::Const(Value::List(table)) => {
                table.items.get(usize::try_from(arg(1)?).ok()?)?.word()
            }
            _ => None,
        },
        Op::Binary(op) => op.on_words(arg(0)?, arg(1)?),
        _ => None,
    }
}

/// The same flat expression, with like terms collected and constants worked out.
pub(crate) fn tidy(node: &Node) -> Node {
    let args = || node.args.iter().map(tidy);
    match (&node.op, &node.args[..]) {
        (&Op::Binary(op @ (Binary::And | Binary::Or)), _) => {
            connected(op, operands(node, op).into_iter().map(tidy))
        }
        (Op::If, [condition, yes, no]) => chosen(tidy(condition), tidy(yes), tidy(no)),
        (Op::Binary(Binary::Add | Binary::Subtract | Binary::Multiply), _) => {
            let (added, taken) = sides(&node.with_args(args()));
            match taken.as_int() {
                Some(taken) => added - Node::constant(taken.clone()),
                None => Node::binary(Binary::Subtract, added, taken),
            }
        }
        (&Op::Binary(op), [left, right]) if op.is_order() => {
            let (added, taken) = sides(&Node::binary(Binary::Subtract, tidy(left), tidy(right)));
            match (added.as_int(), op) {
                (Some(_), Binary::Less | Binary::AtMost | Binary::Greater | Binary::AtLeast) => {
                    !joined(taken, strict_or_not(op), added)
                }
                (Some(_), _) => joined(taken, op, added),
                _ => without_one(added, op, taken),
            }
        }
        (&Op::Binary(op), [left, right]) if op != Binary::Index => {
            joined(tidy(left), op, tidy(right))
        }
        _ => node.with_args(args()),
    }
}

/// A comparison, with `a >= b + 1` as `a > b`.
fn without_one(left: Node, op: Binary, right: Node) -> Node {
    let less_one = |side: &Node| match side.sides()? {
        (Binary::Add, rest, one) if *one == 1.into() => Some(rest.clone()),
        _ => None,
    };
    match op {
        Binary::AtLeast if let Some(right) = less_one(&right) => {
            joined(left, Binary::Greater, right)
        }
        Binary::AtMost if let Some(left) = less_one(&left) => joined(left, Binary::Less, right),
        _ => joined(left, op, right),
    }
}

/// `a < b` is `not b <= a`, and so on.
fn strict_or_not(op: Binary) -> Binary {
    match op {
        Binary::Less => Binary::AtMost,
        Binary::AtMost => Binary::Less,
        Binary::Greater => Binary::AtLeast,
        _ => Binary::Greater,
    }
}

/// A flat number as what is added and what is taken away.
fn sides(number: &Node) -> (Node, Node) {
    let mut form = Linear::constant(0);
    form.add_node(&Int::ONE, number, &mut Node::clone);
    let side = |form: &Linear<Node>| {
        let terms = form.terms.iter().filter(|(factor, _)| *factor > 0);
        let multiple = |(factor, atom): &(Int, Node)| {
            Node::constant(factor.clone()).join(Binary::Multiply, atom.clone())
        };
        let sum = terms
            .map(multiple)
            .fold(Node::from(0), |sum, term| sum + term);
        sum + Node::constant(form.constant.clone().max(Int::ZERO))
    };
    (side(&form), side(&form.times(-1)))
}

impl<'a> Flattener<'a> {
    pub(super) fn new(
        program: &'a Program,
        source: Option<&'a Source>,
        budget: &'a Budget,
    ) -> Self {
        Self {
            program,
            source,
            budget,
            depth: DEEPEST,
        }
    }

    pub(super) fn within<'f>(self, function: &'f Function) -> Flattener<'f>
    where
        'a: 'f,
    {
        Flattener {
            source: function.source().map(|source| &**source),
            depth: self.depth.saturating_sub(1),
            ..self
        }
    }

    pub(super) fn outside(&self, node: &Node) -> Error {
        let written = self
            .source
            .and_then(|source| source.text.get(node.span.range()));
        unwritable(
            &match (written.filter(|written| !written.is_empty()), &node.op) {
                (Some(written), _) => format!(
                    "`{}`",
                    text::shortened(&text::joined(written.split_whitespace(), " "))
                ),
                (_, Op::Recur) => "a law that calls itself".into(),
                (_, Op::Unary(op)) => format!("`{}`", op.name()),
                (_, Op::Binary(op)) => format!("this use of `{}`", op.name()),
                _ => "a part of the law".into(),
            },
        )
    }

    pub(super) fn called(&self, function: &Function, args: &[Node]) -> Result<Node> {
        self.within(function)
            .scalar(&function.body, &frame_of(args, function.slots))
    }

    /// A flat number or condition.
    pub(super) fn scalar(&self, node: &Node, frame: &Frame) -> Result<Node> {
        let value = self.value(node, frame)?;
        let is_small = |part: &Node| {
            part.as_int()
                .is_none_or(|number| number.abs() < LARGEST_CONSTANT)
        };
        match value.ty {
            Type::Int | Type::Bool if is_small(&value) => Ok(value),
            _ => Err(self.outside(node)),
        }
    }

    /// The same, or else a range or a list of such values.
    pub(super) fn value(&self, node: &Node, frame: &Frame) -> Result<Node> {
        let args = &node.args[..];
        let value = match &node.op {
            Op::Const(_) => Some(node.clone()),
            Op::Slot(slot) => frame[*slot].clone(),
            Op::If => {
                let condition = self.scalar(&args[0], frame)?;
                Some(match condition.as_truth() {
                    Some(holds) => self.value(&args[if holds { 1 } else { 2 }], frame)?,
                    None => chosen(
                        condition,
                        self.scalar(&args[1], frame)?,
                        self.scalar(&args[2], frame)?,
                    ),
                })
            }
            &Op::Binary(op @ (Binary::And | Binary::Or)) => {
                let mut joined = Node::truth(op == Binary::And);
                for arg in args {
                    if joined.as_truth() != Some(op == Binary::Or) {
                        joined = connected(op, [joined, self.scalar(arg, frame)?]);
                    }
                }
                Some(joined)
            }
            Op::Chain(_) => Some(self.scalar(
                &Node::built(Op::Binary(Binary::And), node.links().collect()),
                frame,
            )?),
            Op::Each => {
                let (guards, items): (Vec<_>, Vec<_>) =
                    self.passes(node, frame)?.into_iter().unzip();
                (all(guards).as_truth() == Some(true)).then(|| Node::built(Op::List, items))
            }
            &Op::Fold(op @ (Binary::Add | Binary::And | Binary::Or)) if args[0].op == Op::Each => {
                let neutral = if op == Binary::Add {
                    Node::from(0)
                } else {
                    Node::truth(op == Binary::And)
                };
                let passes = self.passes(&args[0], frame)?.into_iter();
                folded(
                    op,
                    passes
                        .map(|(guard, item)| chosen(guard, item, neutral.clone()))
                        .collect(),
                )
            }
            Op::Recur | Op::Game(_) | Op::Unbounded => None,
            op => {
                let values = args
                    .iter()
                    .map(|arg| self.value(arg, frame))
                    .collect::<Result<Vec<_>>>()?;
                self.operation(op, values)?
            }
        };
        let value = value.ok_or_else(|| self.outside(node))?;
        let size = value.count(|_| true);
        self.budget.spend(1 + size as u64 / 4)?;
        if size > MOST_NODES {
            return Err(unwritable("so long an expression"));
        }
        Ok(value)
    }

    /// For each pass through a comprehension whose loops are spelled out: its condition, and its item.
    fn passes(&self, each: &Node, frame: &Frame) -> Result<Vec<(Node, Node)>> {
        let (clauses, body) = each.clauses();
        let mut passes = vec![(Node::truth(true), frame.clone())];
        for clause in clauses {
            for (guard, mut frame) in std::mem::take(&mut passes) {
                let source = self.value(&clause.args[0], &frame)?;
                let (pattern, values) = match &clause.op {
                    Op::For(pattern) => (
                        pattern,
                        items(&source).ok_or_else(|| self.outside(&clause.args[0]))?,
                    ),
                    Op::Let(pattern) => (pattern, vec![source]),
                    _ if source.as_truth() == Some(false) => continue,
                    _ => {
                        passes.push((all([guard, source]), frame));
                        continue;
                    }
                };
                self.budget.spend((values.len() * frame.len()) as u64)?;
                for value in values {
                    bind(pattern, value, &mut frame);
                    passes.push((guard.clone(), frame.clone()));
                }
            }
        }
        passes
            .into_iter()
            .map(|(guard, frame)| Ok((guard, self.value(body, &frame)?)))
            .collect()
    }

    fn operation(&self, op: &Op, args: Vec<Node>) -> Result<Option<Node>> {
        let node = Node::built(op.clone(), args);
        if node.args.iter().all(|arg| matches!(arg.op, Op::Const(_)))
            && let Some(value) = Machine::closed(self.program, &node, self.budget)
        {
            return Ok(Some(Node::constant(value)));
        }
        let function = match op {
            _ if self.depth == 0 => return Ok(None),
            Op::Def(id) => self.program.def(*id),
            Op::Apply(function) => function,
            Op::List => return Ok(Some(node)),
            _ => return Ok(on_lists(&node).or_else(|| on_numbers(node))),
        };
        self.within(function)
            .value(&function.body, &frame_of(&node.args, function.slots))
            .map(Some)
    }
}

fn folded(op: Binary, items: Vec<Node>) -> Option<Node> {
    match op {
        Binary::And | Binary::Or => items
            .iter()
            .all(|item| item.ty == Type::Bool)
            .then(|| connected(op, items)),
        Binary::Add | Binary::Xor if items.is_empty() => Some(0.into()),
        _ => on_numbers(Node::built(Op::Binary(op), items)),
    }
}

fn on_lists(node: &Node) -> Option<Node> {
    let args = &node.args[..];
    match (&node.op, args) {
        (&Op::Binary(op @ (Binary::In | Binary::NotIn)), [item, list]) => {
            let is_in = match ends(list) {
                Some([first, last]) => all([
                    joined(first, Binary::AtMost, item.clone()),
                    joined(item.clone(), Binary::AtMost, last),
                ]),
                None => any(items(list)?.iter().map(|other| equal(item, other))),
            };
            Some(if op == Binary::In { is_in } else { !is_in })
        }
        (&Op::Binary(op @ (Binary::Equal | Binary::NotEqual)), [left, right]) => {
            let is_flat =
                |side: &Node| matches!(side.ty, Type::Int | Type::Bool) || items(side).is_some();
            let is_equal = (is_flat(left) && is_flat(right)).then(|| equal(left, right))?;
            Some(if op == Binary::Equal {
                is_equal
            } else {
                !is_equal
            })
        }
        (Op::Binary(Binary::Index), [list, index]) if index.ty == Type::Int => {
            let entries = match &list.op {
                Op::Const(Value::List(table)) => {
                    table.items.iter().cloned().map(Node::constant).collect()
                }
                _ => items(list)?,
            };
            if let Some(index) = index.as_int() {
                return entries.get(index.to_usize()?).cloned();
            }
            if matches!(list.op, Op::Const(Value::List(_)))
                && entries.iter().all(|entry| entry.as_int().is_some())
            {
                return Some(Node {
                    ty: Type::Int,
                    ..node.clone()
                });
            }
            let (last, others) = entries
                .split_last()
                .filter(|(last, _)| last.ty != Type::List)?;
            let choose = |rest, (place, entry): (usize, &Node)| {
                chosen(index.clone().equals(place as i64), entry.clone(), rest)
            };
            Some(others.iter().enumerate().rev().fold(last.clone(), choose))
        }
        (Op::Binary(Binary::Add), _) => Some(Node::built(
            Op::List,
            args.iter().map(items).collect::<Option<Vec<_>>>()?.concat(),
        )),
        (&Op::Fold(op), [list]) if op != Binary::Gcd => folded(op, items(list)?),
        (Op::Function(ListFunction::Len), [list]) => Some(Node::constant(items(list)?.len())),
        (Op::Function(ListFunction::NimSum), [list]) => folded(Binary::Xor, items(list)?),
        (Op::Function(ListFunction::Count), [list, sought]) => folded(
            Binary::Add,
            items(list)?
                .iter()
                .map(|item| chosen(equal(item, sought), 1.into(), 0.into()))
                .collect(),
        ),
        (Op::Function(ListFunction::Sorted), [list]) => {
            let mut entries = items(list)?;
            for end in (1..entries.len()).rev() {
                for low in 0..end {
                    let pair = entries[low..=low + 1].to_vec();
                    entries[low] = folded(Binary::Min, pair.clone())?;
                    entries[low + 1] = folded(Binary::Max, pair)?;
                }
            }
            Some(Node::built(Op::List, entries))
        }
        _ => None,
    }
}

/// Whether a flat number is never negative, given that the variables of a slice are not. A loop's variable counts as one.
fn is_natural(node: &Node) -> bool {
    match (&node.op, &node.args[..]) {
        (Op::Binary(Binary::Max), args) => args.iter().any(is_natural),
        (Op::If, [_, yes, no]) => is_natural(yes) && is_natural(no),
        _ => !node.is_signed(),
    }
}

fn on_numbers(node: Node) -> Option<Node> {
    use Binary::*;
    if node.op == Op::Unary(Unary::Not) {
        return Some(!node.args.into_iter().next()?);
    }
    if node.args.iter().any(|arg| arg.ty != Type::Int) {
        return None;
    }
    let negated = |number: &Node| joined(0.into(), Subtract, number.clone());
    let op = match node.op {
        Op::Unary(Unary::Negate) => return Some(negated(&node.args[0])),
        Op::Unary(Unary::Abs) => {
            return Some(joined(
                node.args[0].clone(),
                Max,
                tidy(&negated(&node.args[0])),
            ));
        }
        Op::Binary(op) => op,
        _ => return None,
    };
    let pair = |left: Node, right: Node| {
        let constant = right.as_int().and_then(Int::to_i64);
        Some(match (op, constant) {
            (Add | Subtract | Min | Max | Through | Until, _) => joined(left, op, right),
            (Xor, _) if is_natural(&left) && is_natural(&right) => joined(left, op, right),
            (Multiply, _) if left.as_int().is_some() || constant.is_some() => {
                joined(left, op, right)
            }
            (Divide | Remainder, Some(1..)) => joined(left, op, right),
            (ShiftLeft, Some(shift @ 0..32)) => joined(left, Multiply, (1 << shift).into()),
            (ShiftRight, Some(shift @ 0..32)) => joined(left, Divide, (1 << shift).into()),
            (BitAnd, Some(mask @ 0..LARGEST_CONSTANT)) if mask & (mask + 1) == 0 => {
                joined(left, Remainder, (mask + 1).into())
            }
            _ if op.is_order() => joined(left, op, right),
            _ => return None,
        })
    };
    let mut args = node.args.into_iter();
    let first = args.next()?;
    args.try_fold(first, pair)
}

//! The tree of a found law: building it, and evaluating it on exact integers.

use std::ops;
use std::sync::Arc;

use smallvec::SmallVec;

use super::operations::{Binary, Unary, undefined};
use crate::base::{Budget, Int, Result};

pub(super) type Point = SmallVec<[Int; 3]>;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Expr {
    Const(Int),
    Truth(bool),
    Var(usize),
    Unary(Unary, Box<Self>),
    Binary(Binary, Box<[Self; 2]>),
    If(Box<[Self; 3]>),
    /// An entry of a table.
    Lookup(Arc<[i64]>, Box<Self>),
    /// Whether a sorted list holds the number.
    Among(Arc<[i64]>, Box<Self>),
    /// A call of the function whose body this is.
    Recur(Vec<Self>),
    Apply(Arc<Function>, Vec<Self>),
}

#[derive(Debug, PartialEq)]
pub(super) struct Function {
    pub name: String,
    pub params: Vec<String>,
    pub body: Expr,
    /// For a recursive function from the library: a `g` such that neither the result nor any intermediate passes
    /// `g * (m + 1)`, where `m` is the largest argument.
    pub growth: Option<i64>,
}

impl Expr {
    /// The value of a function with this body. No function is defined at a negative argument.
    pub(super) fn at(&self, args: &[Int], budget: &Budget) -> Result<Int> {
        let (mut node, mut changed) = (self, None::<Point>);
        loop {
            let args = changed.as_deref().unwrap_or(args);
            match node {
                Self::If(parts) => node = &parts[if parts[0].eval(self, args, budget)?.is_zero() { 2 } else { 1 }],
                Self::Recur(next) => {
                    budget.spend(2)?;
                    let next = Self::eval_all(next, self, args, budget)?;
                    if next.iter().any(Int::is_negative) || next[..] == *args {
                        return Err(undefined());
                    }
                    (node, changed) = (self, Some(next));
                }
                _ => return node.eval(self, args, budget),
            }
        }
    }

    fn eval_all(nodes: &[Self], body: &Self, args: &[Int], budget: &Budget) -> Result<Point> {
        let mut values = Point::new();
        for node in nodes {
            values.push(node.eval(body, args, budget)?);
        }
        Ok(values)
    }

    /// The value of this part of `body`.
    #[inline]
    pub(super) fn eval(&self, body: &Self, args: &[Int], budget: &Budget) -> Result<Int> {
        match self {
            Self::Const(value) => Ok(value.clone()),
            Self::Var(index) => Ok(args[*index].clone()),
            _ => self.compound(body, args, budget),
        }
    }

    fn compound(&self, body: &Self, args: &[Int], budget: &Budget) -> Result<Int> {
        let eval = |node: &Self| node.eval(body, args, budget);
        let call = |callee: &Self, nodes: &[Self], recursive: bool| {
            budget.spend(2)?;
            let values = Self::eval_all(nodes, body, args, budget)?;
            if values.iter().any(Int::is_negative) || recursive && values[..] == *args {
                return Err(undefined());
            }
            stacker::maybe_grow(1 << 17, 1 << 21, || callee.at(&values, budget))
        };
        match self {
            Self::Const(_) | Self::Var(_) => eval(self),
            Self::Truth(truth) => Ok(Int::Small((*truth).into())),
            Self::Unary(op, operand) => op.apply(&eval(operand)?, budget),
            Self::Binary(op, sides) => match (op, eval(&sides[0])?) {
                (Binary::And, left @ Int::Small(0)) | (Binary::Or, left @ Int::Small(1)) => Ok(left),
                (_, left) => op.apply(&left, &eval(&sides[1])?, budget),
            },
            Self::If(parts) => eval(&parts[if eval(&parts[0])?.is_zero() { 2 } else { 1 }]),
            Self::Lookup(table, index) => eval(index)?
                .to_usize()
                .and_then(|index| table.get(index))
                .map(|&entry| entry.into())
                .ok_or_else(undefined),
            Self::Among(list, item) => {
                Ok(Int::Small(eval(item)?.to_i64().is_some_and(|item| list.binary_search(&item).is_ok()).into()))
            }
            Self::Recur(nodes) => call(body, nodes, true),
            Self::Apply(function, nodes) => call(&function.body, nodes, false),
        }
    }

    pub(super) fn children(&self) -> &[Self] {
        match self {
            Self::Const(_) | Self::Truth(_) | Self::Var(_) => &[],
            Self::Unary(_, child) | Self::Lookup(_, child) | Self::Among(_, child) => std::slice::from_ref(child),
            Self::Binary(_, sides) => &sides[..],
            Self::If(parts) => &parts[..],
            Self::Recur(args) | Self::Apply(_, args) => args,
        }
    }

    fn children_mut(&mut self) -> &mut [Self] {
        match self {
            Self::Const(_) | Self::Truth(_) | Self::Var(_) => &mut [],
            Self::Unary(_, child) | Self::Lookup(_, child) | Self::Among(_, child) => std::slice::from_mut(child),
            Self::Binary(_, sides) => &mut sides[..],
            Self::If(parts) => &mut parts[..],
            Self::Recur(args) | Self::Apply(_, args) => args,
        }
    }

    /// Visits this node and all below it, but not the bodies of the functions that it applies.
    pub(super) fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        self.children().iter().for_each(|child| child.walk(visit));
    }

    pub(super) fn count(&self, counts: impl Fn(&Self) -> bool) -> usize {
        let mut count = 0;
        self.walk(&mut |node| count += usize::from(counts(node)));
        count
    }

    pub(super) fn recurs(&self) -> bool {
        self.count(|node| matches!(node, Self::Recur(_))) > 0
    }

    /// How much there is to read, by which laws are ranked. A function from the library counts as a few words.
    pub(super) fn size(&self) -> usize {
        let own = match self {
            Self::Lookup(table, _) | Self::Among(table, _) => 1 + table.len(),
            Self::Apply(function, _) if function.growth.is_some() => 3,
            Self::Apply(function, _) => function.body.size(),
            _ => 1,
        };
        own + self.children().iter().map(Self::size).sum::<usize>()
    }

    /// How much longer it takes to understand than to read: roots, and divisions that involve functions or differences.
    pub(super) fn obscurity(&self) -> usize {
        let involved =
            |node: &Self| matches!(node, Self::Unary(..) | Self::Apply(..) | Self::Binary(Binary::Subtract, _));
        3 * self.count(|node| match node {
            Self::Binary(Binary::Divide | Binary::Remainder, sides) => {
                !matches!(sides[1], Self::Const(_)) && node.count(involved) > 0
            }
            Self::Unary(Unary::Isqrt | Unary::Popcount, operand) => operand.size() > 1,
            _ => false,
        })
    }

    /// Whether it is a truth rather than a number.
    pub(super) fn is_boolean(&self) -> bool {
        match self {
            Self::Truth(_) | Self::Among(..) | Self::Unary(Unary::Not, _) => true,
            Self::Binary(op, _) => matches!(op, Binary::And | Binary::Or) || op.opposite().is_some(),
            Self::If(parts) => parts[1].is_boolean() || parts[2].is_boolean(),
            Self::Apply(function, _) => function.body.is_boolean(),
            _ => false,
        }
    }

    /// This function of one variable at `argument`: in place if that reads well, and else as a definition.
    pub(super) fn of(self, argument: Self, name: &str) -> Self {
        let uses = self.count(|node| matches!(node, Self::Var(_)));
        if self.recurs() || uses > 1 && argument.size() > 3 {
            let function = Function { name: name.into(), params: vec!["k".into()], body: self, growth: None };
            return Self::Apply(Arc::new(function), vec![argument]);
        }
        self.with(&[argument])
    }

    /// The expression with each variable replaced.
    pub(super) fn with(mut self, args: &[Self]) -> Self {
        if let Self::Var(index) = self {
            return args[index].clone();
        }
        for child in self.children_mut() {
            *child = std::mem::replace(child, Self::Truth(false)).with(args);
        }
        if let Self::Binary(op, sides) = self {
            let [left, right] = *sides;
            return left.join(op, right);
        }
        self
    }

    pub(super) fn under(self, op: Unary) -> Self {
        Self::Unary(op, Box::new(self))
    }

    /// A binary node, with constants folded as a person would.
    pub(super) fn join(self, op: Binary, right: impl Into<Self>) -> Self {
        use Binary::{Add, Divide, Multiply, Remainder, Subtract, Xor};
        match (self, op, right.into()) {
            (left, Add | Subtract | Xor, Self::Const(Int::Small(0))) => left,
            (left, Multiply | Divide, Self::Const(Int::Small(1))) => left,
            (Self::Const(Int::Small(0)), Add | Xor, right) | (Self::Const(Int::Small(1)), Multiply, right) => right,
            (_, Multiply, Self::Const(Int::Small(0))) | (_, Remainder, Self::Const(Int::Small(1))) => 0.into(),
            (Self::Const(left), Add, Self::Const(right)) => Self::Const(left + right),
            (Self::Const(left), Subtract, Self::Const(right)) => Self::Const(left - right),
            (left, Add | Subtract, Self::Const(amount)) => left.shifted(if op == Add { amount } else { -&amount }),
            (left, Multiply, right @ Self::Const(_)) => Self::Binary(op, Box::new([right, left])),
            (left, _, right) => Self::Binary(op, Box::new([left, right])),
        }
    }

    fn shifted(self, amount: Int) -> Self {
        if let Self::Binary(op @ (Binary::Add | Binary::Subtract), sides) = &self
            && let Self::Const(earlier) = &sides[1]
        {
            return sides[0].clone()
                + Self::Const(if *op == Binary::Add { amount + earlier } else { amount - earlier });
        }
        let op = if amount.is_negative() { Binary::Subtract } else { Binary::Add };
        Self::Binary(op, Box::new([self, Self::Const(amount.abs())]))
    }

    /// The sum of multiples of the terms and a constant, with what is subtracted last.
    pub(super) fn linear(terms: impl IntoIterator<Item = (i64, Self)>, constant: i64) -> Self {
        let (added, taken): (Vec<_>, Vec<_>) =
            terms.into_iter().filter(|term| term.0 != 0).partition(|term| term.0 > 0);
        let (start, end) = if added.is_empty() { (constant, 0) } else { (0, constant) };
        let sum = added.into_iter().fold(Self::from(start), |sum, (factor, term)| sum + term * factor);
        taken.into_iter().fold(sum, |sum, (factor, term)| sum - term * -factor) + end
    }

    pub(super) fn equals(self, other: impl Into<Self>) -> Self {
        self.join(Binary::Equal, other)
    }

    pub(super) fn below(self, other: impl Into<Self>) -> Self {
        self.join(Binary::Less, other)
    }

    /// Whether it is one of the sorted `items`.
    pub(super) fn among(self, items: &[i64]) -> Self {
        match items {
            [] => Self::Truth(false),
            [item] => self.equals(*item),
            _ => Self::Among(items.into(), Box::new(self)),
        }
    }

    /// A value, or under `winner` the truth that it is not zero.
    pub(super) fn outcome(value: i64, winner: bool) -> Self {
        if winner { Self::Truth(value != 0) } else { value.into() }
    }

    /// The entry of `table` at this index, which must lie inside it, in the shortest form.
    pub(super) fn select(self, table: &[i64], winner: bool) -> Self {
        let places = |keep: &dyn Fn(i64) -> bool| (0..).zip(table).filter(|at| keep(*at.1)).map(|at| at.0).collect();
        if winner {
            let (won, lost): (Vec<i64>, Vec<i64>) = (places(&|value| value != 0), places(&|value| value == 0));
            return if won.len() < lost.len() { self.among(&won) } else { !self.among(&lost) };
        }
        let slope = table.get(1).map_or(0, |second| second - table[0]);
        if table.windows(2).all(|pair| pair[1] - pair[0] == slope) {
            return Self::linear([(slope, self)], table[0]);
        }
        Self::Lookup(table.into(), Box::new(self))
    }

    /// `if self then yes else no`, as `and` or `or` where a branch is a plain truth.
    pub(super) fn then(self, yes: impl Into<Self>, no: impl Into<Self>) -> Self {
        let chain = |left: Self, op: Binary, right: Self| {
            let (mut pending, mut joined) = (vec![right], left);
            while let Some(next) = pending.pop() {
                match next {
                    Self::Binary(inner, sides) if inner == op => pending.extend((*sides).into_iter().rev()),
                    _ => joined = joined.join(op, next),
                }
            }
            joined
        };
        match (self, yes.into(), no.into()) {
            (Self::Truth(holds), yes, no) => {
                if holds {
                    yes
                } else {
                    no
                }
            }
            (_, yes, no) if yes == no => yes,
            (test, Self::Truth(yes), Self::Truth(_)) => {
                if yes {
                    test
                } else {
                    !test
                }
            }
            (test, Self::Truth(true), no) => chain(test, Binary::Or, no),
            (test, Self::Truth(false), no) => chain(!test, Binary::And, no),
            (test, yes, Self::Truth(true)) => chain(!test, Binary::Or, yes),
            (test, yes, Self::Truth(false)) => chain(test, Binary::And, yes),
            (test, yes, no) => Self::If(Box::new([test, yes, no])),
        }
    }
}

impl From<i64> for Expr {
    fn from(value: i64) -> Self {
        Self::Const(value.into())
    }
}

impl ops::Not for Expr {
    type Output = Self;
    fn not(self) -> Self {
        match self {
            Self::Truth(truth) => Self::Truth(!truth),
            Self::Unary(Unary::Not, inner) => *inner,
            Self::Binary(op @ (Binary::And | Binary::Or), sides) => {
                let [left, right] = *sides;
                (!left).join(if op == Binary::And { Binary::Or } else { Binary::And }, !right)
            }
            Self::Binary(op, sides) if let Some(opposite) = op.opposite() => Self::Binary(opposite, sides),
            _ => self.under(Unary::Not),
        }
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $op:ident,)*) => {$(
        impl<Right: Into<Expr>> ops::$name<Right> for Expr {
            type Output = Self;
            fn $method(self, right: Right) -> Self {
                self.join(Binary::$op, right)
            }
        }
    )*};
}
operators!(Add add Add, Sub sub Subtract, Mul mul Multiply, Div div Divide, Rem rem Remainder,);

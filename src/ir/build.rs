//! Building expressions in code, simplified as a person would write them.

use std::ops;
use std::sync::Arc;

use super::{Binary, Function, ListFunction, Node, Op, Origin, Pattern, Type, Unary, Value};
use crate::base::{Int, Span};

impl Node {
    /// The operators of a comparison or of a chain of them. Any other node has none.
    pub(crate) fn comparisons(&self) -> &[Binary] {
        match &self.op {
            Op::Chain(comparisons) => comparisons,
            Op::Binary(op) if op.is_order() || op.is_membership() => std::slice::from_ref(op),
            _ => &[],
        }
    }

    /// Each of its [comparisons](Self::comparisons), with its two sides.
    pub(crate) fn links(&self) -> impl Iterator<Item = Self> {
        let link = |(&op, sides): (&Binary, &[Self])| Self::built(Op::Binary(op), sides.to_vec());
        self.comparisons()
            .iter()
            .zip(self.args.windows(2))
            .map(link)
    }

    /// The first and the last number of a range that is written as one.
    pub(crate) fn ends(&self) -> Option<[Self; 2]> {
        match self.sides()? {
            (Binary::Through, first, last) => Some([first.clone(), last.clone()]),
            (Binary::Until, first, end) => Some([first.clone(), end.clone() - 1]),
            _ => None,
        }
    }

    /// A node with no place in any text.
    pub(crate) fn built(op: Op, args: Vec<Self>) -> Self {
        let node = Self::new(op, args, Span::NOWHERE);
        Self {
            ty: node.inferred(),
            ..node
        }
    }

    pub(crate) fn slot(slot: usize) -> Self {
        Self::built(Op::Slot(slot), Vec::new())
    }

    pub(crate) fn constant(value: impl Into<Value>) -> Self {
        Self::built(Op::Const(value.into()), Vec::new())
    }

    pub(crate) fn truth(holds: bool) -> Self {
        Self::constant(Value::Bool(holds))
    }

    pub(crate) fn as_truth(&self) -> Option<bool> {
        if let Op::Const(Value::Bool(holds)) = self.op {
            Some(holds)
        } else {
            None
        }
    }

    /// Exactly this operation, with nothing simplified.
    pub(crate) fn binary(op: Binary, left: Self, right: Self) -> Self {
        Self::built(Op::Binary(op), vec![left, right])
    }

    pub(crate) fn recur(args: Vec<Self>) -> Self {
        Self::built(Op::Recur, args)
    }

    pub(crate) fn apply(function: impl Into<Arc<Function>>, args: Vec<Self>) -> Self {
        Self::built(Op::Apply(function.into()), args)
    }

    pub(crate) fn under(self, op: Unary) -> Self {
        Self::built(Op::Unary(op), vec![self])
    }

    /// The operator and both sides, or the node itself if it does not join exactly two.
    pub(crate) fn into_sides(self) -> Result<(Binary, Self, Self), Self> {
        match (&self.op, self.args.len()) {
            (&Op::Binary(op), 2) => {
                let [left, right] = self.args.try_into().expect("there are two arguments");
                Ok((op, left, right))
            }
            _ => Err(self),
        }
    }

    pub(crate) fn recurs(&self) -> bool {
        self.count(|node| node.op == Op::Recur) > 0
    }

    /// Whether it is surely a truth rather than a number. A law's call of itself goes by the other branch.
    pub(crate) fn is_boolean(&self) -> bool {
        match &self.op {
            Op::If => self.args[1..].iter().any(Self::is_boolean),
            Op::Apply(function) => function.body.is_boolean(),
            _ => self.ty == Type::Bool,
        }
    }

    /// Whether a built expression might be negative, by its form. Its variables and its functions' values never are.
    pub(crate) fn is_signed(&self) -> bool {
        match &self.op {
            Op::Const(Value::List(list)) => list.items.iter().any(Value::is_negative),
            Op::Const(value) => value.is_negative(),
            Op::Binary(Binary::Subtract) => true,
            Op::Binary(Binary::Remainder) => self.args[1].is_signed(),
            Op::Binary(Binary::Index | Binary::Power) => self.args[0].is_signed(),
            Op::Binary(Binary::Gcd) => false,
            Op::Binary(_) | Op::If => self.args.iter().any(Self::is_signed),
            _ => false,
        }
    }

    /// This function of one variable at `argument`.
    pub(crate) fn of(self, argument: Self, name: &str) -> Self {
        self.applied(vec![argument], name, &["k"])
    }

    /// This function at `args`: in place if that reads well, and else as a definition with these names.
    pub(crate) fn applied(self, args: Vec<Self>, name: &str, params: &[impl AsRef<str>]) -> Self {
        /// The most that repeating the arguments may add to the law.
        const MOST_REPEATED: usize = 6;
        let mut repeated = 0;
        let mut reads_well = !self.recurs();
        for (slot, arg) in args.iter().enumerate() {
            let repeats = self.count(|node| node.is_slot(slot)).saturating_sub(1);
            repeated += repeats * (arg.size() - 1);
            reads_well &= repeats == 0 || !arg.recurs();
        }
        if reads_well && repeated <= MOST_REPEATED {
            return self.with(&args);
        }
        let params = params.iter().map(|param| param.as_ref().into()).collect();
        Self::apply(Function::built(name, params, self), args)
    }

    /// The expression with each variable replaced.
    pub(crate) fn with(self, args: &[Self]) -> Self {
        if let Op::Slot(index) = self.op {
            return args[index].clone();
        }
        let replaced = Self::built(
            self.op,
            self.args
                .into_iter()
                .map(|child| child.with(args))
                .collect(),
        );
        replaced
            .into_sides()
            .map_or_else(|other| other, |(op, left, right)| left.join(op, right))
    }

    /// The node with the variables that have a meaning replaced, and nothing simplified.
    pub(crate) fn substituted<'m>(&self, meaning: &impl Fn(usize) -> Option<&'m Self>) -> Self {
        match self.op {
            Op::Slot(slot) => meaning(slot).unwrap_or(self).clone(),
            _ => self.with_args(self.args.iter().map(|arg| arg.substituted(meaning))),
        }
    }

    /// The node with `new` wherever it has `old`.
    pub(crate) fn replacing(&self, old: &Self, new: &Self) -> Self {
        if self == old {
            new.clone()
        } else {
            self.with_args(self.args.iter().map(|arg| arg.replacing(old, new)))
        }
    }

    pub(crate) fn with_args(&self, args: impl Iterator<Item = Self>) -> Self {
        Self {
            op: self.op.clone(),
            args: args.collect(),
            ..*self
        }
    }

    /// How much there is to read, by which laws are ranked. A function that is not made for the law counts as a few words.
    pub(crate) fn size(&self) -> usize {
        let size = match &self.op {
            Op::Const(Value::List(list)) => {
                let length = |item: &Value| item.length().map_or(1, |all| all.saturate_usize());
                list.items.iter().map(length).sum()
            }
            Op::Apply(function) if function.origin != Origin::Built => 3,
            Op::Apply(function) => function.body.size(),
            // A power of two reads as one function, and `not in` as two words.
            Op::Binary(Binary::Power) => 0,
            Op::Binary(Binary::NotIn) => 2,
            _ => 1,
        };
        size + self.args.iter().map(Self::size).sum::<usize>()
    }

    /// A penalty on top of [`Node::size`] for parts that are short but hard to understand: roots, bit functions of a
    /// changed lowest bit, and divisions that involve functions or differences.
    pub(crate) fn obscurity(&self) -> usize {
        let involved = |node: &Self| {
            matches!(
                node.op,
                Op::Unary(_) | Op::Apply(_) | Op::Binary(Binary::Subtract | Binary::Power)
            )
        };
        3 * self.count(|node| match node.op {
            Op::Binary(Binary::Divide | Binary::Remainder) => {
                node.args[1].as_int().is_none() && node.count(involved) > 0
            }
            Op::Unary(Unary::Isqrt | Unary::Popcount) => node.args[0].size() > 1,
            Op::Unary(Unary::Lowbit | Unary::Bitlen) => {
                node.args[0].count(|part| part.op == Op::Unary(Unary::Lowbit)) > 0
                    && node.args[0].size() > 2
            }
            _ => false,
        })
    }

    /// A binary node, with constants folded.
    pub(crate) fn join(self, op: Binary, right: impl Into<Self>) -> Self {
        use Binary::{Add, Divide, Multiply, Remainder, Subtract, Xor};
        let right = right.into();
        match (self.as_int(), op, right.as_int()) {
            (_, Add | Subtract | Xor, Some(Int::Small(0)))
            | (_, Multiply | Divide, Some(Int::Small(1))) => self,
            (Some(Int::Small(0)), Add | Xor, _) | (Some(Int::Small(1)), Multiply, _) => right,
            (_, Multiply, Some(Int::Small(0))) | (_, Remainder, Some(Int::Small(1))) => 0.into(),
            (Some(left), Add, Some(right)) => Self::constant(left + right),
            (Some(left), Subtract, Some(right)) => Self::constant(left - right),
            (_, Add | Subtract, Some(amount)) => {
                self.shifted(if op == Add { amount.clone() } else { -amount })
            }
            (_, Multiply, Some(_)) => Self::binary(op, right, self),
            (_, Subtract, _) if let Some(divisor) = right.multiple_below(&self) => {
                self % divisor.clone()
            }
            _ => Self::binary(op, self, right),
        }
    }

    /// The divisor `d`, if this is `number / d * d` with the factors in either order.
    fn multiple_below(&self, number: &Self) -> Option<&Self> {
        let (Binary::Multiply, left, right) = self.sides()? else {
            return None;
        };
        let fits = |&(quotient, divisor): &(&Self, &Self)| {
            quotient.sides() == Some((Binary::Divide, number, divisor))
        };
        [(left, right), (right, left)]
            .into_iter()
            .find(fits)
            .map(|(_, divisor)| divisor)
    }

    fn shifted(self, amount: Int) -> Self {
        if let Some((op @ (Binary::Add | Binary::Subtract), inner, earlier)) = self.sides()
            && let Some(earlier) = earlier.as_int()
        {
            return inner.clone()
                + Self::constant(if op == Binary::Add {
                    amount + earlier
                } else {
                    amount - earlier
                });
        }
        let op = if amount.is_negative() {
            Binary::Subtract
        } else {
            Binary::Add
        };
        Self::binary(op, self, Self::constant(amount.abs()))
    }

    /// The sum of multiples of the terms and a constant, with what is subtracted last.
    pub(crate) fn linear(terms: impl IntoIterator<Item = (i64, Self)>, constant: i64) -> Self {
        let (added, taken): (Vec<_>, Vec<_>) = terms
            .into_iter()
            .filter(|&(factor, _)| factor != 0)
            .partition(|&(factor, _)| factor > 0);
        let (start, end) = if added.is_empty() {
            (constant, 0)
        } else {
            (0, constant)
        };
        let sum = added
            .into_iter()
            .fold(Self::from(start), |sum, (factor, term)| sum + term * factor);
        taken
            .into_iter()
            .fold(sum, |sum, (factor, term)| sum - term * -factor)
            + end
    }

    pub(crate) fn equals(self, other: impl Into<Self>) -> Self {
        self.join(Binary::Equal, other)
    }

    pub(crate) fn below(self, other: impl Into<Self>) -> Self {
        self.join(Binary::Less, other)
    }

    pub(crate) fn table(entries: &[i64]) -> Self {
        Self::constant(
            Value::integers(entries.iter().copied())
                .expect("no table is as long as the longest list"),
        )
    }

    /// A constant list of lists.
    pub(crate) fn tuples(points: &[Vec<i64>]) -> Self {
        let tuple = |point: &Vec<i64>| Value::integers(point.iter().copied());
        let tuples = points.iter().map(tuple).collect::<Result<_, _>>();
        Self::constant(
            tuples
                .and_then(Value::list)
                .expect("no table is as long as the longest list"),
        )
    }

    /// A comprehension.
    pub(crate) fn each(body: Self, clauses: impl IntoIterator<Item = Self>) -> Self {
        Self::built(Op::Each, clauses.into_iter().chain([body]).collect())
    }

    /// The clause `for name in self`, whose variable is `slot`.
    pub(crate) fn looped(self, name: &str, slot: usize) -> Self {
        Self::built(Op::For(Pattern::named(name, slot)), vec![self])
    }

    /// A function of this list.
    pub(crate) fn through(self, function: ListFunction) -> Self {
        Self::built(Op::Function(function), vec![self])
    }

    /// The size of a frame that holds every variable that it mentions or binds.
    pub(crate) fn frame_size(&self) -> usize {
        let mut size = 0;
        self.walk(&mut |node| match &node.op {
            Op::Slot(slot) => size = size.max(slot + 1),
            Op::For(pattern) | Op::Let(pattern) => {
                pattern.walk(&mut |_, slot| size = size.max(slot + 1))
            }
            _ => {}
        });
        size
    }

    /// Whether it is one of the sorted `items`.
    pub(crate) fn among(self, items: &[i64]) -> Self {
        match items {
            [] => Self::truth(false),
            [item] => self.equals(*item),
            _ => Self::binary(Binary::In, self, Self::table(items)),
        }
    }

    /// A value, or under `winner` the truth that it is not zero.
    pub(crate) fn outcome(value: i64, winner: bool) -> Self {
        if winner {
            Self::truth(value != 0)
        } else {
            value.into()
        }
    }

    /// The entry of `table` at this index, which must lie inside it, in the shortest form.
    pub(crate) fn select(self, table: &[i64], winner: bool) -> Self {
        if winner {
            let (lost, won): (Vec<i64>, Vec<i64>) =
                (0..table.len() as i64).partition(|&place| table[place as usize] == 0);
            return if won.len() < lost.len() {
                self.among(&won)
            } else {
                !self.among(&lost)
            };
        }
        let slope = table.get(1).map_or(0, |second| second - table[0]);
        if table.windows(2).all(|pair| pair[1] - pair[0] == slope) {
            return Self::linear([(slope, self)], table[0]);
        }
        Self::binary(Binary::Index, Self::table(table), self)
    }

    /// `if self then yes else no`, as `and` or `or` where a branch is a plain truth.
    pub(crate) fn then(self, yes: impl Into<Self>, no: impl Into<Self>) -> Self {
        let yes = yes.into();
        let no = no.into();
        match (self.as_truth(), yes.as_truth(), no.as_truth()) {
            (Some(true), ..) => yes,
            (Some(false), ..) => no,
            _ if yes == no => yes,
            (_, Some(true), Some(_)) => self,
            (_, Some(false), Some(_)) => !self,
            (_, Some(true), _) => self.chained(Binary::Or, no),
            (_, Some(false), _) => (!self).chained(Binary::And, no),
            (_, _, Some(true)) => (!self).chained(Binary::Or, yes),
            (_, _, Some(false)) => self.chained(Binary::And, yes),
            _ => Self::built(Op::If, vec![self, yes, no]),
        }
    }

    /// Joins by `and` or `or`, grouped to the left so that no brackets are needed.
    fn chained(self, op: Binary, right: Self) -> Self {
        match right.op {
            Op::Binary(inner) if inner == op => right
                .args
                .into_iter()
                .fold(self, |joined, next| joined.chained(op, next)),
            _ => self.join(op, right),
        }
    }
}

impl From<i64> for Node {
    fn from(value: i64) -> Self {
        Self::constant(value)
    }
}

impl ops::Not for Node {
    type Output = Self;
    fn not(mut self) -> Self {
        match self.op {
            Op::Const(Value::Bool(holds)) => Self::truth(!holds),
            Op::Unary(Unary::Not) => self.args.swap_remove(0),
            Op::Binary(op @ (Binary::And | Binary::Or)) => {
                let dual = if op == Binary::And {
                    Binary::Or
                } else {
                    Binary::And
                };
                Self::built(
                    Op::Binary(dual),
                    self.args.into_iter().map(|side| !side).collect(),
                )
            }
            Op::Binary(op) if let Some(opposite) = op.opposite() => {
                Self::built(Op::Binary(opposite), self.args)
            }
            _ => self.under(Unary::Not),
        }
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $op:ident,)*) => {$(
        impl<Right: Into<Node>> ops::$name<Right> for Node {
            type Output = Self;
            fn $method(self, right: Right) -> Self {
                self.join(Binary::$op, right)
            }
        }
    )*};
}
operators!(Add add Add, Sub sub Subtract, Mul mul Multiply, Div div Divide, Rem rem Remainder,);

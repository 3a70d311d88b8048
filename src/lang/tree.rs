//! The tree that the parser builds, the checker resolves and the interpreter runs.

use std::cmp::Ordering;
use std::sync::Arc;

use super::{Builtin, DefId, GameId, Value};
use crate::base::{Source, Span};

#[derive(Clone)]
pub(crate) struct Node {
    pub op: Op,
    pub args: Vec<Node>,
    pub span: Span,
    pub kind: Kind,
}

/// What a node gives, where the checker can tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Unknown,
    Int,
    Bool,
    List,
    Position,
}

#[derive(Clone)]
pub(crate) enum Op {
    /// A bare name. The checker replaces it, as it does `Call` and `File`.
    Name(Box<str>),
    Call(Box<str>),
    File(Box<str>),
    Const(Value),
    /// A parameter or a clause's variable, by its place in the frame.
    Slot(usize),
    Def(DefId),
    Game(GameId),
    Builtin(Builtin),
    /// A coin board. The arguments are the game's call and the drawing.
    Board {
        axes: Vec<usize>,
        marks: [char; 2],
    },
    /// A position read from a file.
    Included(Arc<Formula>),
    /// The range of a family's variable that has no clause.
    Unbounded,
    End,
    Negate,
    Not,
    And,
    Or,
    If,
    /// Any number of terms, so that a long sum is not a deep tree.
    Add,
    Binary(Binary),
    /// A chain, with one more argument than comparisons.
    Compare(Box<[Comparison]>),
    List,
    /// A comprehension or a move. The arguments are the clauses and then the body.
    Each,
    For(Pattern),
    Let(Pattern),
    Filter,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Binary {
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    BitAnd,
    BitOr,
    Xor,
    ShiftLeft,
    ShiftRight,
    Through,
    Until,
    Index,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    NotIn,
}

impl Comparison {
    /// Whether it holds between values in this order. For membership, the order is that of an item and the one sought.
    #[inline]
    pub(crate) fn accepts(self, order: Ordering) -> bool {
        match self {
            Self::Equal | Self::In => order.is_eq(),
            Self::NotEqual | Self::NotIn => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
        }
    }

    pub(crate) fn is_membership(self) -> bool {
        matches!(self, Self::In | Self::NotIn)
    }
}

#[derive(Clone)]
pub(crate) enum Pattern {
    /// The checker fills in the slot.
    Bind {
        name: Named,
        slot: usize,
    },
    Tuple(Vec<Pattern>),
}

#[derive(Clone)]
pub(crate) struct Named {
    pub text: Box<str>,
    pub span: Span,
}

/// A checked expression, with the size of its frame and the text that it came from.
#[derive(Clone)]
pub(crate) struct Formula {
    pub root: Node,
    pub slots: usize,
    pub source: Arc<Source>,
}

impl Node {
    pub(crate) fn new(op: Op, args: Vec<Self>, span: Span) -> Self {
        Self { op, args, span, kind: Kind::Unknown }
    }

    /// The clauses and the body of an `Each`.
    #[inline]
    pub(crate) fn clauses(&self) -> (&[Self], &Self) {
        let last = self.args.len() - 1;
        (&self.args[..last], &self.args[last])
    }

    /// Visits this node and all below it.
    pub(crate) fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        self.args.iter().for_each(|arg| arg.walk(visit));
    }

    /// Moves every variable up by `places`, to make room for parameters.
    pub(super) fn shift_slots(&mut self, places: usize) {
        fn shift(pattern: &mut Pattern, places: usize) {
            match pattern {
                Pattern::Bind { slot, .. } => *slot += places,
                Pattern::Tuple(parts) => parts.iter_mut().for_each(|part| shift(part, places)),
            }
        }
        match &mut self.op {
            Op::Slot(slot) => *slot += places,
            Op::For(pattern) | Op::Let(pattern) => shift(pattern, places),
            _ => {}
        }
        self.args.iter_mut().for_each(|arg| arg.shift_slots(places));
    }

    pub(crate) fn is_slot(&self, slot: usize) -> bool {
        matches!(self.op, Op::Slot(own) if own == slot)
    }

    pub(crate) fn mentions(&self, slot: usize) -> bool {
        self.is_slot(slot) || self.args.iter().any(|arg| arg.mentions(slot))
    }

    /// Whether the node's form makes it `a * x + b` in the slot's value `x`.
    pub(crate) fn is_affine_in(&self, slot: usize) -> bool {
        let all_affine = || self.args.iter().all(|arg| arg.is_affine_in(slot));
        match self.op {
            Op::Slot(_) => true,
            Op::Add | Op::Negate | Op::Binary(Binary::Subtract) => all_affine(),
            Op::Binary(Binary::Multiply) => all_affine() && !self.args.iter().all(|arg| arg.mentions(slot)),
            _ => !self.mentions(slot),
        }
    }

    /// The variable and the source of a clause `for NAME in SOURCE`.
    pub(crate) fn simple_loop(&self) -> Option<(usize, &Self)> {
        if let Op::For(Pattern::Bind { slot, .. }) = self.op { Some((slot, &self.args[0])) } else { None }
    }
}

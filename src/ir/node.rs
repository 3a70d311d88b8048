//! The tree that the parser or the law finder builds, and that is run, compiled, inverted and printed.

use std::sync::Arc;

use super::{Binary, GameId, ListFunction, Unary, Value};
use crate::base::{Source, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct DefId(pub u32);

/// An operation and its arguments.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub op: Op,
    pub args: Vec<Node>,
    pub span: Span,
    pub ty: Type,
}

/// Two nodes are equal if they say the same, wherever they were written.
impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.op == other.op && self.args == other.args
    }
}

/// What a node gives. Where that depends on the arguments of its game or function, it is `Unknown`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Unknown,
    Int,
    Bool,
    List,
    Position,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Op {
    /// A bare name. The checker replaces it, as it does `Call` and `File`.
    Name(Box<str>),
    Call(Box<str>),
    File(Box<str>),
    Const(Value),
    /// A parameter or a clause's variable, by its place in the frame.
    Slot(usize),
    /// A call of one of the program's definitions, which may call each other.
    Def(DefId),
    /// A call of a function that the node carries with it.
    Apply(Arc<Function>),
    /// A law's call of itself.
    Recur,
    Game(GameId),
    /// A problem's question about the position that is its argument.
    Ask(Question),
    Unary(Unary),
    /// It joins two arguments, or more from left to right, so that a long sum is not a deep tree.
    Binary(Binary),
    /// Two or more comparisons in a row, with one more argument than comparisons.
    Chain(Box<[Binary]>),
    /// Joins the items of one list, as `sum`, `any`, `all`, `min`, `max` and `gcd` do.
    Fold(Binary),
    Function(ListFunction),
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
    If,
    List,
    /// A comprehension. The arguments are the clauses and then the body.
    Each,
    /// The arguments are the list, and in a move's normal form the cuts.
    For(Pattern),
    Let(Pattern),
    Filter(Guard),
    /// The argument is a quantity in its loop's variable, and no pass where it is negative gives an option.
    Cut(Cut),
}

/// A bound on a loop's variable, derived from a later guard or from a domain, by which passes can be skipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cut {
    pub slope: Slope,
    /// Whether one pass beyond it is kept, so that the warning about an option partly outside its domain still comes.
    pub is_loose: bool,
}

/// How a cut's quantity changes with its loop's variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Slope {
    Constant(i64),
    /// By equal steps, whose size depends on other variables.
    Varying,
    /// It never grows while the variable is not negative.
    Falling,
}

/// How a condition among a move's clauses relates to the loops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Guard {
    Plain,
    /// The cuts of an earlier loop imply it.
    Bound,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Pattern {
    /// The checker fills in the slot.
    Bind {
        name: Named,
        slot: usize,
    },
    Tuple(Vec<Pattern>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Named {
    pub text: Box<str>,
    pub span: Span,
}

/// A checked expression that stands alone, with the size of its frame and the text that it came from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Formula {
    pub root: Node,
    pub slots: usize,
    pub source: Arc<Source>,
}

/// A definition or a law.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Function {
    pub name: String,
    pub params: Vec<String>,
    pub body: Node,
    /// The size of its frame, which starts with the parameters.
    pub slots: usize,
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Origin {
    Written(Arc<Source>),
    /// By the law finder. Such a function has no value at a negative argument, which ends a wrong recursion early.
    Built,
    /// A recursive one of the law finder's own. Neither its result nor any intermediate passes `growth * (m + 1)`,
    /// where `m` is the largest argument.
    Library {
        growth: i64,
    },
}

/// What a problem may ask about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Question {
    Wins,
    Value,
    WinningMoves,
    /// A problem that asks this lets play loop.
    Draws,
}

impl Question {
    pub(crate) const ALL: [Self; 4] = [Self::Wins, Self::Value, Self::WinningMoves, Self::Draws];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Wins => "wins",
            Self::Value => "value",
            Self::WinningMoves => "winning_moves",
            Self::Draws => "draws",
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|question| question.name() == name)
    }

    fn result(self) -> Type {
        if matches!(self, Self::Wins | Self::Draws) {
            Type::Bool
        } else {
            Type::Int
        }
    }
}

impl Function {
    pub(crate) fn built(name: &str, params: Vec<String>, body: Node) -> Self {
        Self {
            name: name.into(),
            slots: params.len().max(body.frame_size()),
            params,
            body,
            origin: Origin::Built,
        }
    }

    pub(crate) fn source(&self) -> Option<&Arc<Source>> {
        if let Origin::Written(source) = &self.origin {
            Some(source)
        } else {
            None
        }
    }
}

impl Pattern {
    /// The value that it was bound to.
    pub(crate) fn whole(&self) -> Node {
        match self {
            Self::Bind { slot, .. } => Node::slot(*slot),
            Self::Tuple(parts) => Node::built(Op::List, parts.iter().map(Self::whole).collect()),
        }
    }

    /// A variable that no text declares.
    pub(crate) fn named(name: &str, slot: usize) -> Self {
        let name = Named {
            text: name.into(),
            span: Span::NOWHERE,
        };
        Self::Bind { name, slot }
    }

    /// Visits each name with its slot.
    pub(crate) fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Named, usize)) {
        match self {
            Self::Bind { name, slot } => visit(name, *slot),
            Self::Tuple(parts) => parts.iter().for_each(|part| part.walk(visit)),
        }
    }
}

impl Node {
    pub(crate) fn new(op: Op, mut args: Vec<Self>, span: Span) -> Self {
        // A position may be the sum of a million calls.
        args.shrink_to_fit();
        Self {
            op,
            args,
            span,
            ty: Type::Unknown,
        }
    }

    /// The type that follows from the operation and the types of the arguments. That of a `Def` is the program's to say.
    pub(crate) fn inferred(&self) -> Type {
        use ListFunction::{Concat, Count, IndexOf, Len, Mex, NimSum, Replace, Reversed, Without};
        let any = |ty| self.args.iter().any(|arg| arg.ty == ty);
        let all = |ty| self.args.iter().all(|arg| arg.ty == ty);
        match &self.op {
            Op::Const(Value::Int(_)) => Type::Int,
            Op::Const(Value::Bool(_)) | Op::Chain(_) | Op::Unary(Unary::Not | Unary::IsPrime) => {
                Type::Bool
            }
            Op::Const(Value::List(_)) | Op::List | Op::Each => Type::List,
            Op::Game(_) | Op::Board { .. } | Op::Included(_) | Op::End => Type::Position,
            Op::Binary(Binary::Through | Binary::Until) => Type::List,
            Op::Binary(Binary::Add | Binary::Multiply) if any(Type::Position) => Type::Position,
            Op::Binary(Binary::Add) if !any(Type::Int) => Type::Unknown,
            Op::Binary(Binary::Multiply | Binary::Min | Binary::Max) if !all(Type::Int) => {
                Type::Unknown
            }
            Op::Binary(Binary::Index) | Op::Fold(Binary::Min | Binary::Max) => Type::Unknown,
            Op::Fold(Binary::Add) => match self.args[0].comprehension().map(|(_, body)| body.ty) {
                Some(ty @ (Type::Int | Type::Position)) => ty,
                _ => Type::Unknown,
            },
            Op::Binary(op) | Op::Fold(op) if op.gives_truth() => Type::Bool,
            Op::Binary(_) | Op::Fold(_) | Op::Unary(_) => Type::Int,
            Op::If if self.args[1].ty == self.args[2].ty => self.args[1].ty,
            Op::Apply(function) => function.body.ty,
            Op::Function(
                Mex
                | Len
                | NimSum
                | Count
                | IndexOf
                | ListFunction::PlaceInSorted
                | ListFunction::PlacementValue,
            ) => Type::Int,
            // These may give a string.
            Op::Function(Reversed | Replace | Without | Concat) => Type::Unknown,
            Op::Function(_) => Type::List,
            Op::Ask(question) => question.result(),
            _ => Type::Unknown,
        }
    }

    /// The clauses and the body of an `Each`.
    #[inline]
    pub(crate) fn clauses(&self) -> (&[Self], &Self) {
        let last = self.args.len() - 1;
        (&self.args[..last], &self.args[last])
    }

    /// The clauses and the body, if this is an `Each`.
    #[inline]
    pub(crate) fn comprehension(&self) -> Option<(&[Self], &Self)> {
        matches!(self.op, Op::Each).then(|| self.clauses())
    }

    /// The operator and both sides, if it joins exactly two.
    pub(crate) fn sides(&self) -> Option<(Binary, &Self, &Self)> {
        if let (Op::Binary(op), [left, right]) = (&self.op, &self.args[..]) {
            Some((*op, left, right))
        } else {
            None
        }
    }

    pub(crate) fn as_int(&self) -> Option<&crate::base::Int> {
        if let Op::Const(Value::Int(int)) = &self.op {
            Some(int)
        } else {
            None
        }
    }

    pub(crate) fn called_game(&self) -> Option<GameId> {
        if let Op::Game(game) = self.op {
            Some(game)
        } else {
            None
        }
    }

    /// For the sum of one call over a range, whose variable is one whole argument: the range, the call, and that place.
    pub(crate) fn range_sum(&self) -> Option<(&Self, &Self, usize)> {
        let (Op::Fold(Binary::Add), [list]) = (&self.op, &self.args[..]) else {
            return None;
        };
        let ([clause], call) = list.comprehension()? else {
            return None;
        };
        let (variable, range) = clause.simple_loop()?;
        let mut moving = (0..call.args.len()).filter(|&place| call.args[place].mentions(variable));
        let (Some(place), None) = (moving.next(), moving.next()) else {
            return None;
        };
        (range.is_range() && call.args[place].is_slot(variable) && call.called_game().is_some())
            .then_some((range, call, place))
    }

    /// Whether it is a range that is written as one.
    pub(crate) fn is_range(&self) -> bool {
        matches!(self.op, Op::Binary(Binary::Through | Binary::Until))
    }

    /// Whether it is a number, or a sorted list of numbers that fit machine words.
    pub(crate) fn is_spelled_out(&self) -> bool {
        match &self.op {
            Op::Const(Value::List(list)) => {
                list.items.iter().all(|item| item.word().is_some())
                    && list.items.is_sorted_by_key(Value::word)
            }
            _ => self.as_int().is_some(),
        }
    }

    pub(crate) fn is_stream(&self) -> bool {
        matches!(self.op, Op::Function(function) if function.is_stream())
    }

    /// Visits this node and all below it, but not the bodies of the functions that it calls.
    pub(crate) fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        self.args.iter().for_each(|arg| arg.walk(visit));
    }

    /// How many of the nodes that [`Node::walk`] visits are of some kind.
    pub(crate) fn count(&self, counts: impl Fn(&Self) -> bool) -> usize {
        let mut count = 0;
        self.walk(&mut |node| count += usize::from(counts(node)));
        count
    }

    /// Moves every variable up by `places`, to make room for parameters.
    pub(crate) fn shift_slots(&mut self, places: usize) {
        self.renumber(&|slot| slot + places);
    }

    /// Gives every variable another slot, where it is bound and where it is used.
    pub(crate) fn renumber(&mut self, new: &impl Fn(usize) -> usize) {
        fn renumber(pattern: &mut Pattern, new: &impl Fn(usize) -> usize) {
            match pattern {
                Pattern::Bind { slot, .. } => *slot = new(*slot),
                Pattern::Tuple(parts) => parts.iter_mut().for_each(|part| renumber(part, new)),
            }
        }
        match &mut self.op {
            Op::Slot(slot) => *slot = new(*slot),
            Op::For(pattern) | Op::Let(pattern) => renumber(pattern, new),
            _ => {}
        }
        self.args.iter_mut().for_each(|arg| arg.renumber(new));
    }

    /// The variables that its clauses bind, in order.
    pub(crate) fn bound_slots(&self) -> Vec<usize> {
        let mut slots = Vec::new();
        self.walk(&mut |node| {
            if let Op::For(pattern) | Op::Let(pattern) = &node.op {
                pattern.walk(&mut |_, slot| slots.push(slot));
            }
        });
        slots
    }

    /// The variables that it takes from outside, in order and without repeats.
    pub(crate) fn free_slots(&self) -> Vec<usize> {
        let bound = self.bound_slots();
        let mut slots = Vec::new();
        self.walk(&mut |node| match node.op {
            Op::Slot(slot) if !bound.contains(&slot) && !slots.contains(&slot) => slots.push(slot),
            _ => {}
        });
        slots
    }

    pub(crate) fn is_slot(&self, slot: usize) -> bool {
        matches!(self.op, Op::Slot(variable) if variable == slot)
    }

    pub(crate) fn mentions(&self, slot: usize) -> bool {
        self.is_slot(slot) || self.args.iter().any(|arg| arg.mentions(slot))
    }

    /// Whether the node's form makes it `a * x + b` in the slot's value `x`.
    pub(crate) fn is_affine_in(&self, slot: usize) -> bool {
        let all_affine = || self.args.iter().all(|arg| arg.is_affine_in(slot));
        match self.op {
            Op::Slot(_) => true,
            Op::Binary(Binary::Add | Binary::Subtract) | Op::Unary(Unary::Negate) => all_affine(),
            Op::Binary(Binary::Multiply) => {
                all_affine() && !self.args.iter().all(|arg| arg.mentions(slot))
            }
            _ => !self.mentions(slot),
        }
    }

    /// The variable and the source of a clause `for NAME in SOURCE`.
    pub(crate) fn simple_loop(&self) -> Option<(usize, &Self)> {
        if let Op::For(Pattern::Bind { slot, .. }) = self.op {
            Some((slot, &self.args[0]))
        } else {
            None
        }
    }
}

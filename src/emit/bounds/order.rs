//! What the loops and guards around an expression say about it, such as that `n - k` is not negative.
//!
//! Intervals alone lose the relation between two variables. So each fact is also kept as a linear form that is not
//! negative, and a bound is shown by subtracting a few of those.

use rustc_hash::FxHashMap;

use super::{Interval, Shape};
use crate::analysis::Linear;
use crate::base::Int;
use crate::ir::{Binary, ListFunction, Node, Op, Unary};

/// How many known facts one bound may rest on.
const MOST_FACTS_USED: u32 = 3;

/// A part of an expression that is not linear. Atoms are equal if their nodes are.
#[derive(Clone)]
pub(super) struct Atom<'n> {
    node: &'n Node,
    bounds: Interval,
}

impl PartialEq for Atom<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.node == other.node
    }
}

pub(super) type Form<'n> = Linear<Atom<'n>>;

pub(super) fn atom<'n>(node: &'n Node, bounds: &Interval) -> Form<'n> {
    Form::atom(Atom {
        node,
        bounds: bounds.clone(),
    })
}

/// The least that a form can be by the bounds of its atoms alone.
fn least_by_bounds(form: &Form) -> Int {
    let mut sum = Interval::exactly(form.constant.clone());
    for (coefficient, atom) in &form.terms {
        sum = sum.with(
            Binary::Add,
            &atom
                .bounds
                .with(Binary::Multiply, &Interval::exactly(coefficient.clone())),
        );
    }
    sum.least
}

/// What is known at one place in a function.
#[derive(Default)]
pub(super) struct Known<'n> {
    /// What each node gave when it was last met.
    latest: FxHashMap<*const Node, Shape>,
    /// Expressions that a guard has narrowed.
    narrowed: Vec<(&'n Node, Interval)>,
    /// None of these is negative.
    naturals: Vec<Form<'n>>,
}

/// How many facts were known at some place, so that later ones can be forgotten.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    narrowed: usize,
    naturals: usize,
}

impl<'n> Known<'n> {
    pub(super) fn extent(&self) -> Extent {
        Extent {
            narrowed: self.narrowed.len(),
            naturals: self.naturals.len(),
        }
    }

    pub(super) fn forget(&mut self, Extent { narrowed, naturals }: Extent) {
        self.narrowed.truncate(narrowed);
        self.naturals.truncate(naturals);
    }

    /// Notes what a node gives, and narrows that by the guards.
    pub(super) fn met(&mut self, node: &Node, mut shape: Shape) -> Shape {
        for (_, limits) in self
            .narrowed
            .iter()
            .filter(|(narrowed, _)| *narrowed == node)
        {
            if let Shape::Integer(bounds) = &shape {
                shape = bounds.meet(limits).map_or(Shape::Never, Shape::Integer);
            }
        }
        self.latest.insert(node, shape.clone());
        shape
    }

    fn bounds(&self, node: &Node) -> Option<&Interval> {
        self.latest.get(&std::ptr::from_ref(node))?.integer()
    }

    /// The form of an integer node that has been met.
    pub(super) fn form(&self, node: &'n Node) -> Option<Form<'n>> {
        let bounds = self.bounds(node)?;
        let constant = |node: &Node| self.bounds(node)?.only().cloned();
        let sum = || {
            node.args.iter().try_fold(Form::constant(0), |sum, arg| {
                Some(sum.plus(1, &self.form(arg)?))
            })
        };
        match (&node.op, &node.args[..]) {
            (Op::Const(_), _) if let Some(only) = bounds.only() => {
                Some(Form::constant(only.clone()))
            }
            (Op::Binary(Binary::Add), _) => sum(),
            (Op::Binary(Binary::Subtract), [left, right]) => self.gap(right, left),
            (Op::Binary(Binary::Multiply), [factor, other] | [other, factor])
                if let Some(factor) = constant(factor) =>
            {
                Some(self.form(other)?.times(factor))
            }
            _ => Some(atom(node, bounds)),
        }
    }

    /// `high - low`.
    pub(super) fn gap(&self, low: &'n Node, high: &'n Node) -> Option<Form<'n>> {
        Some(self.form(high)?.plus(-1, &self.form(low)?))
    }

    /// The length of a sequence, if something is known of it.
    pub(super) fn length(&self, sequence: &Node) -> Option<Form<'n>> {
        let mut terms = self.naturals.iter().flat_map(|form| &form.terms);
        let (_, length) = terms.find(|(_, atom)| {
            atom.node.op == Op::Function(ListFunction::Len) && atom.node.args[0] == *sequence
        })?;
        Some(Form::atom(length.clone()))
    }

    pub(super) fn add_natural(&mut self, form: Option<Form<'n>>) {
        self.naturals.extend(form);
    }

    pub(super) fn narrow(&mut self, node: &'n Node, limits: Interval) {
        self.narrowed.push((node, limits));
    }

    /// Takes it that a condition, which has been met, came out as `holds`.
    pub(super) fn assume(&mut self, condition: &'n Node, holds: bool) {
        let args = &condition.args[..];
        match &condition.op {
            Op::Unary(Unary::Not) => self.assume(&args[0], !holds),
            Op::Binary(op @ (Binary::And | Binary::Or)) if (*op == Binary::And) == holds => {
                args.iter().for_each(|arg| self.assume(arg, holds));
            }
            Op::Binary(op) if op.is_order() => {
                self.assume_order(
                    if holds {
                        *op
                    } else {
                        op.opposite().unwrap_or(*op)
                    },
                    &args[0],
                    &args[1],
                );
            }
            Op::Chain(chain) if holds => {
                chain
                    .iter()
                    .zip(args.windows(2))
                    .for_each(|(&op, sides)| self.assume_order(op, &sides[0], &sides[1]));
            }
            _ => {}
        }
    }

    fn assume_order(&mut self, op: Binary, left: &'n Node, right: &'n Node) {
        let Some((lefts, rights)) = self.bounds(left).cloned().zip(self.bounds(right).cloned())
        else {
            return;
        };
        match op {
            Binary::Less | Binary::AtMost => {
                let slack = Interval::exactly(i64::from(op == Binary::Less));
                self.narrow(
                    left,
                    Interval::at_most(rights.with(Binary::Subtract, &slack).most),
                );
                self.narrow(
                    right,
                    Interval::at_least(lefts.with(Binary::Add, &slack).least),
                );
                self.add_natural(
                    self.gap(left, right)
                        .map(|gap| gap.shifted(-i64::from(op == Binary::Less))),
                );
            }
            Binary::Greater => self.assume_order(Binary::Less, right, left),
            Binary::AtLeast => self.assume_order(Binary::AtMost, right, left),
            Binary::Equal => [Binary::AtMost, Binary::AtLeast]
                .into_iter()
                .for_each(|op| self.assume_order(op, left, right)),
            Binary::NotEqual if lefts.least >= rights.most => {
                self.assume_order(Binary::Greater, left, right)
            }
            Binary::NotEqual if lefts.most <= rights.least => {
                self.assume_order(Binary::Less, left, right)
            }
            _ => {}
        }
    }

    /// Whether a comparison of two integer nodes that have been met always comes out the same.
    pub(super) fn decides(&self, op: Binary, left: &'n Node, right: &'n Node) -> Option<bool> {
        let reaches = |low, high, goal: i64| {
            self.gap(low, high)
                .is_some_and(|gap| self.reaches(&gap, goal))
        };
        let at_most = |low, high| {
            reaches(low, high, 0)
                .then_some(true)
                .or_else(|| reaches(high, low, 1).then_some(false))
        };
        match op {
            Binary::AtMost => at_most(left, right),
            Binary::AtLeast => at_most(right, left),
            Binary::Equal => match [at_most(left, right), at_most(right, left)] {
                both if both.contains(&Some(false)) => Some(false),
                [first, second] => first.and(second),
            },
            _ => self
                .decides(op.opposite()?, left, right)
                .map(|holds| !holds),
        }
    }

    /// The least upper bound that comes of adding to the form one thing that is not negative, as `l < r` bounds `l + 1`.
    pub(super) fn most_by_one_fact(&self, form: &Form<'n>) -> Option<Int> {
        let most = |natural: &Form<'n>| -&least_by_bounds(&form.times(-1).plus(-1, natural));
        self.naturals.iter().map(most).min()
    }

    /// Whether the form is surely at least `goal`.
    pub(super) fn reaches(&self, form: &Form<'n>, goal: i64) -> bool {
        self.reaches_within(form, goal, MOST_FACTS_USED)
    }

    /// Tries to cancel each term in turn by subtracting a multiple of a fact, up to `steps` times over.
    fn reaches_within(&self, form: &Form<'n>, goal: i64, steps: u32) -> bool {
        if least_by_bounds(form) >= goal {
            return true;
        }
        if steps == 0 {
            return false;
        }
        for (coefficient, atom) in &form.terms {
            for natural in self.naturals.iter().chain(&self.implied(atom)) {
                if let Some(divisor) = natural.coefficient(atom)
                    && let times = coefficient / divisor
                    && times > 0
                    && (coefficient % divisor).is_zero()
                    && self.reaches_within(&form.clone().plus(-&times, natural), goal, steps - 1)
                {
                    return true;
                }
            }
        }
        false
    }

    /// What is not negative by the meaning of the atom's operation.
    fn implied(&self, atom: &Atom<'n>) -> Vec<Form<'n>> {
        let result = Form::atom(atom.clone());
        let args = &atom.node.args[..];
        let is_natural = |node: &Node| self.bounds(node).is_some_and(Interval::is_natural);
        let above = |node: &'n Node| Some(self.form(node)?.plus(-1, &result));
        match &atom.node.op {
            Op::Binary(Binary::Min) => args.iter().filter_map(above).collect(),
            Op::Binary(Binary::Max) => args
                .iter()
                .filter_map(|arg| Some(result.clone().plus(-1, &self.form(arg)?)))
                .collect(),
            Op::Binary(Binary::BitAnd) => args
                .iter()
                .filter(|arg| is_natural(arg))
                .filter_map(above)
                .collect(),
            Op::Binary(Binary::Divide)
                if let Some(divisor) = args[1].as_int().filter(|divisor| **divisor > 0) =>
            {
                let mut naturals = Vec::from_iter(
                    self.form(&args[0])
                        .map(|dividend| dividend.plus(-divisor, &result)),
                );
                if is_natural(&args[0]) {
                    naturals.extend(above(&args[0]));
                }
                naturals
            }
            Op::Binary(Binary::Divide | Binary::Remainder | Binary::ShiftRight | Binary::Iroot)
            | Op::Unary(Unary::Isqrt | Unary::Lowbit | Unary::Popcount | Unary::Bitlen)
                if args.iter().all(is_natural) =>
            {
                above(&args[0]).into_iter().collect()
            }
            _ => Vec::new(),
        }
    }
}

//! The normal form of a move: variables with bounds, single guards, and a sum of calls.
//!
//! Every guard and every demand of the domain that bounds a loop's variable becomes a *cut* of that loop. The guards
//! stay, so whoever ignores a cut gets the same options, only more slowly.

use super::node::{Cut, Slope};

use super::{Binary, GameId, Guard, Node, Op, Pattern, Unary};
use crate::base::Span;

/// A `let` or a `where` that is larger than this is not written out in cuts, which could then grow without bound.
const LARGEST_INLINED: usize = 48;

pub(crate) struct Move {
    /// Loops, names and guards, from the outermost.
    pub clauses: Vec<Node>,
    pub option: Node,
}

/// A move that leaves one heap of the same game, which is affine in the variable of the only loop. All that depends on
/// that variable is in the loop's cuts.
pub(crate) struct Sweep<'m> {
    pub variable: usize,
    /// The clauses that do not depend on the variable, and the loop in its place among them.
    pub clauses: Vec<&'m Node>,
    pub heap: Node,
}

impl Move {
    /// A loop with at most this many passes is run whole, since cutting it would cost more than it saves.
    pub(crate) const LONGEST_UNCUT: i64 = 32;

    /// The normal form of a move of a game with `params` parameters. `domain` gives any game's `where`.
    pub(crate) fn normal<'d>(
        written: &Node,
        params: usize,
        domain: impl Fn(GameId) -> Option<&'d Node>,
    ) -> Self {
        let (clauses, option) = written.clauses();
        let mut form = Self {
            clauses: clauses.iter().cloned().flat_map(single_guards).collect(),
            option: option.clone(),
        };
        for index in 0..form.clauses.len() {
            if let Some((variable, _)) = form.clauses[index].simple_loop() {
                let cuts = form.cuts(index, variable, params, &domain);
                form.clauses[index].args.extend(cuts);
            }
        }
        form
    }

    /// The cuts of the loop at `index`. It marks the guards that they say all of.
    fn cuts<'d>(
        &mut self,
        index: usize,
        variable: usize,
        params: usize,
        domain: impl Fn(GameId) -> Option<&'d Node>,
    ) -> Vec<Node> {
        let mut scope = Scope::default();
        let mut cuts = Vec::new();
        let mut add = |scope: &Scope, gap: Node, is_loose: bool| {
            let gap = scope.outside(&gap).filter(|gap| gap.mentions(variable))?;
            let slope = slope(&gap, variable, params)?;
            cuts.push(Node::new(
                Op::Cut(Cut { slope, is_loose }),
                vec![gap],
                Span::NOWHERE,
            ));
            (slope != Slope::Falling).then_some(())
        };
        for clause in &mut self.clauses[index + 1..] {
            let source = &clause.args[0];
            if matches!(clause.op, Op::Filter(_)) {
                let added: Vec<_> = gaps(source)
                    .into_iter()
                    .map(|gap| add(&scope, gap, false))
                    .collect();
                if !added.is_empty() && added.iter().all(Option::is_some) {
                    clause.op = Op::Filter(Guard::Bound);
                }
                continue;
            }
            // An inner loop that is empty stops this one too.
            if let (Op::For(_), Some((op @ (Binary::Through | Binary::Until), first, last))) =
                (&clause.op, source.sides())
            {
                add(&scope, gap(first, last, op == Binary::Until), false);
            }
            scope.pass(clause);
        }
        let calls: Vec<&Node> = self
            .terms()
            .iter()
            .filter(|term| matches!(term.op, Op::Game(_)))
            .collect();
        for call in calls {
            let condition = call
                .called_game()
                .and_then(&domain)
                .filter(|condition| is_inlinable(condition));
            let conditions = condition
                .map(|condition| conjuncts(&condition.substituted(&|slot| call.args.get(slot))));
            for gap in call
                .args
                .iter()
                .cloned()
                .chain(conditions.iter().flatten().flat_map(gaps))
            {
                add(&scope, gap, self.terms().len() > 1);
            }
        }
        cuts
    }

    /// The terms of the option, as far as its form shows them.
    pub(crate) fn terms(&self) -> &[Node] {
        if self.option.op == Op::Binary(Binary::Add) {
            &self.option.args
        } else {
            std::slice::from_ref(&self.option)
        }
    }

    /// The move as a sweep of the argument in `slot`, if it is one.
    pub(crate) fn sweep(&self, game: GameId, slot: usize) -> Option<Sweep<'_>> {
        let start = self
            .clauses
            .iter()
            .position(|clause| matches!(clause.op, Op::For(_)))?;
        let (variable, _) = self.clauses[start].simple_loop()?;
        let mut clauses: Vec<&Node> = self.clauses[..=start].iter().collect();
        let mut scope = Scope::default();
        for clause in &self.clauses[start + 1..] {
            let source = scope.outside(&clause.args[0])?;
            match clause.op {
                Op::Filter(Guard::Bound) => {}
                Op::Filter(_) if source == clause.args[0] && !source.mentions(variable) => {
                    clauses.push(clause)
                }
                Op::Let(_) if source.is_affine_in(variable) && is_arithmetic(&source) => {
                    scope.pass(clause)
                }
                _ => return None,
            }
        }
        let call = scope
            .outside(&self.option)
            .filter(|call| call.called_game() == Some(game))?;
        let keeps_the_rest =
            (0..call.args.len()).all(|other| other == slot || call.args[other].is_slot(other));
        let heap = call.args[slot].clone();
        (keeps_the_rest && heap.is_affine_in(variable)).then_some(Sweep {
            variable,
            clauses,
            heap,
        })
    }
}

impl Sweep<'_> {
    /// The loop's ends as quantities that must not be negative, like those of its cuts, if it is written as a range.
    pub(crate) fn ends(&self, source: &Node) -> Option<Vec<Node>> {
        let (op @ (Binary::Through | Binary::Until), first, last) = source.sides()? else {
            return None;
        };
        let variable = Node::slot(self.variable);
        let parts = |end: &Node, op| {
            if end.op == Op::Binary(op) {
                end.args.clone()
            } else {
                vec![end.clone()]
            }
        };
        let lower = parts(first, Binary::Max)
            .into_iter()
            .map(|first| gap(&first, &variable, false));
        let upper = parts(last, Binary::Min)
            .into_iter()
            .map(|last| gap(&variable, &last, op == Binary::Until));
        Some(lower.chain(upper).collect())
    }
}

/// The variables that are bound inside a loop, each with what it stands for if that can be written out.
#[derive(Default)]
struct Scope(Vec<(usize, Option<Node>)>);

impl Scope {
    fn pass(&mut self, clause: &Node) {
        match &clause.op {
            Op::Let(Pattern::Bind { slot, .. }) => {
                let meaning = self.outside(&clause.args[0]).filter(is_inlinable);
                self.0.push((*slot, meaning));
            }
            Op::For(pattern) | Op::Let(pattern) => {
                pattern.walk(&mut |_, slot| self.0.push((slot, None)))
            }
            _ => {}
        }
    }

    /// The node without these variables.
    fn outside(&self, node: &Node) -> Option<Node> {
        let is_free = self
            .0
            .iter()
            .all(|(slot, meaning)| meaning.is_some() || !node.mentions(*slot));
        is_free.then(|| {
            node.substituted(&|slot| self.0.iter().find(|(bound, _)| *bound == slot)?.1.as_ref())
        })
    }
}

fn is_inlinable(node: &Node) -> bool {
    node.count(|part| part.op == Op::Each) == 0 && node.count(|_| true) <= LARGEST_INLINED
}

/// Whether no integers can make it fault, so that leaving it out hides nothing.
fn is_arithmetic(node: &Node) -> bool {
    let is_total = |part: &Node| {
        part.as_int().is_some()
            || matches!(
                part.op,
                Op::Slot(_) | Op::Binary(Binary::Add | Binary::Subtract)
            )
    };
    node.count(is_total) == node.count(|_| true)
}

/// A guard as one for each of its parts. Any other clause stays as it is.
fn single_guards(clause: Node) -> Vec<Node> {
    match clause.op {
        Op::Filter(_) => conjuncts(&clause.args[0])
            .into_iter()
            .map(|part| Node::new(clause.op.clone(), vec![part], clause.span))
            .collect(),
        _ => vec![clause],
    }
}

pub(crate) fn conjuncts(condition: &Node) -> Vec<Node> {
    match &condition.op {
        Op::Binary(Binary::And) => condition.args.iter().flat_map(conjuncts).collect(),
        Op::Chain(chain) if is_inlinable(condition) => {
            let link = |(&op, sides): (&Binary, &[Node])| Node {
                op: Op::Binary(op),
                args: sides.to_vec(),
                ..*condition
            };
            chain
                .iter()
                .zip(condition.args.windows(2))
                .map(link)
                .collect()
        }
        _ => vec![condition.clone()],
    }
}

/// What is not negative exactly when `low <= high`, or with `is_strict` when `low < high`.
fn gap(low: &Node, high: &Node, is_strict: bool) -> Node {
    let difference = Node::binary(Binary::Subtract, high.clone(), low.clone());
    if is_strict {
        Node::binary(Binary::Subtract, difference, 1.into())
    } else {
        difference
    }
}

/// The gaps that together say what a comparison says, or none if there are no such.
pub(crate) fn gaps(condition: &Node) -> Vec<Node> {
    match condition.sides() {
        Some((op @ (Binary::Less | Binary::AtMost), low, high)) => {
            vec![gap(low, high, op == Binary::Less)]
        }
        Some((op @ (Binary::Greater | Binary::AtLeast), high, low)) => {
            vec![gap(low, high, op == Binary::Greater)]
        }
        Some((Binary::Equal, left, right)) => {
            vec![gap(left, right, false), gap(right, left, false)]
        }
        _ => Vec::new(),
    }
}

fn slope(gap: &Node, variable: usize, params: usize) -> Option<Slope> {
    match constant_slope(gap, variable) {
        Some(slope) => Some(Slope::Constant(slope)),
        None if gap.is_affine_in(variable) => Some(Slope::Varying),
        None => falls(gap, variable, params).then_some(Slope::Falling),
    }
}

fn constant_slope(node: &Node, variable: usize) -> Option<i64> {
    let slope = |part: &Node| constant_slope(part, variable);
    match (&node.op, &node.args[..]) {
        _ if !node.mentions(variable) => Some(0),
        (Op::Slot(_), _) => Some(1),
        (Op::Unary(Unary::Negate), [operand]) => slope(operand)?.checked_neg(),
        (Op::Binary(Binary::Add), terms) => terms
            .iter()
            .try_fold(0_i64, |sum, term| sum.checked_add(slope(term)?)),
        (Op::Binary(Binary::Subtract), [left, right]) => slope(left)?.checked_sub(slope(right)?),
        (Op::Binary(Binary::Multiply), [factor, other] | [other, factor])
            if factor.as_int().is_some() =>
        {
            factor.as_int()?.to_i64()?.checked_mul(slope(other)?)
        }
        _ => None,
    }
}

/// Whether the node never grows as the variable grows from 0.
fn falls(node: &Node, variable: usize, params: usize) -> bool {
    match (&node.op, &node.args[..]) {
        (Op::Binary(Binary::Add), terms) => terms.iter().all(|term| falls(term, variable, params)),
        (Op::Binary(Binary::Subtract), [left, right]) => {
            falls(left, variable, params)
                && (!right.mentions(variable) || rises(right, variable, params))
        }
        _ => !node.mentions(variable),
    }
}

/// Whether the node is never negative and never shrinks as the variable grows from 0. No parameter is negative.
fn rises(node: &Node, variable: usize, params: usize) -> bool {
    let all_rise = || node.args.iter().all(|arg| rises(arg, variable, params));
    let is_positive = |node: &Node| node.as_int().is_some_and(|int| *int > 0);
    match node.op {
        Op::Slot(slot) => slot == variable || slot < params,
        Op::Binary(Binary::Add | Binary::Multiply | Binary::ShiftLeft) => all_rise(),
        Op::Binary(Binary::Power) => all_rise() && node.args.iter().any(is_positive),
        Op::Binary(Binary::Divide) => all_rise() && is_positive(&node.args[1]),
        _ => node.as_int().is_some_and(|int| !int.is_negative()),
    }
}

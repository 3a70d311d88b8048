//! Recognises a take-away game in which each move limits the next, and shows that the limit never falls.

use crate::analysis::canonical;
use crate::base::{Budget, Int};
use crate::ir::{Binary, GameId, Machine, Node, Op, Program, Slice};
use crate::prove::theorems::turn::Turn;

/// A slice of such a game, or of one whose only move opens such a game. Its nodes are in the slice's variables.
pub(super) struct TakeAway {
    /// The variable that is the heap.
    pub heap: usize,
    /// The most that the first move may take, unless that is the whole heap.
    pub limit: Option<Node>,
    /// `f`, with the amount in the slot after the variables. It does not mention the heap.
    pub next_limit: Node,
}

/// Puts the rules into one frame: the slice's variables, the amount, what it leaves, and a slot for all else.
struct Reader<'p> {
    program: &'p Program,
    budget: &'p Budget,
    /// The least value of each slot.
    least: Vec<Int>,
}

impl TakeAway {
    /// Whether the first move may take anything but the whole heap, so that the lost heaps are the theorem's own.
    pub(super) fn is_opening(&self) -> bool {
        self.limit == Some(Node::slot(self.heap) - 1)
    }

    pub(super) fn of(program: &Program, slice: &Slice, budget: &Budget) -> Option<Self> {
        let count = slice.slots.len();
        let least = (0..count + 3)
            .map(|slot| i64::from(slot == count).into())
            .collect();
        let mut reader = Reader {
            program,
            budget,
            least,
        };
        if !slice.has_only_integers() {
            return None;
        }
        let args = slice.arguments();
        reader.assume(slice.game, &args);
        let first = Turn::of(program, slice.game)?;
        let later = Turn::of(program, first.game).filter(|turn| turn.game == first.game)?;
        let heap = slice.slots.iter().position(|&slot| slot == first.heap)?;
        let (passed, next_limit) = reader.step(&first, &args, &later)?;
        // Of the second position only what no move changes is kept, so that it stands for every later one.
        let kept = |(place, arg): (usize, Node)| {
            let is_kept = program.is_carried(later.game, place)
                && !(count..count + 3).any(|slot| arg.mentions(slot));
            if is_kept { arg } else { Node::slot(count + 2) }
        };
        let general: Vec<Node> = passed.into_iter().enumerate().map(kept).collect();
        let is_steady = reader.step(&later, &general, &later)?.1 == next_limit;
        let depends_on_amount_alone = [heap, count + 1, count + 2]
            .iter()
            .all(|&slot| !next_limit.mentions(slot));
        let limits = reader.limits(&first, &args, &Node::slot(heap))?;
        (is_steady
            && depends_on_amount_alone
            && next_limit.mentions(count)
            && reader.rises(&next_limit, count))
        .then(|| Self {
            heap,
            limit: least_of(limits),
            next_limit,
        })
    }
}

fn least_of(limits: Vec<Node>) -> Option<Node> {
    limits
        .into_iter()
        .reduce(|least, limit| least.join(Binary::Min, limit))
}

/// The parts that a node joins by an operator, at any depth.
fn joined(node: &Node, op: Binary) -> Vec<&Node> {
    if node.op == Op::Binary(op) {
        node.args.iter().flat_map(|arg| joined(arg, op)).collect()
    } else {
        vec![node]
    }
}

/// A comparison as `low <= high`.
fn at_most(comparison: &Node) -> Option<(Node, Node)> {
    let (op, left, right) = comparison.sides()?;
    let (low, high, gap) = match op {
        Binary::AtMost | Binary::Less => (left, right, op == Binary::Less),
        Binary::AtLeast | Binary::Greater => (right, left, op == Binary::Greater),
        _ => return None,
    };
    let gap = i64::from(gap);
    Some(if low.as_int().is_some() {
        (low.clone() + gap, high.clone())
    } else {
        (low.clone(), high.clone() - gap)
    })
}

impl Reader<'_> {
    fn amount(&self) -> usize {
        self.least.len() - 3
    }

    /// The parts of a game's `where`, each as `low <= high` if it can be read.
    fn demands(&self, game: GameId, args: &[Node]) -> Vec<Option<(Node, Node)>> {
        let domain = canonical::rules(self.program, game).and_then(|rules| rules.domain.as_ref());
        let parts = domain
            .into_iter()
            .flat_map(|domain| joined(domain, Binary::And));
        parts
            .map(|part| at_most(&self.read(part, &|node| argument(node, args))?))
            .collect()
    }

    /// Takes the lower bounds of the variables from the `where` of the slice's game.
    fn assume(&mut self, game: GameId, args: &[Node]) {
        for (low, high) in self.demands(game, args).into_iter().flatten() {
            if let (Some(low), &Op::Slot(slot)) = (low.as_int(), &high.op) {
                self.least[slot] = low.clone().max(self.least[slot].clone());
            }
        }
    }

    /// The arguments after a turn from `args`, and the limit that `next` then has, if every such turn is legal.
    fn step(&self, turn: &Turn, args: &[Node], next: &Turn) -> Option<(Vec<Node>, Node)> {
        let left = Node::slot(self.amount() + 1);
        let meaning = |node: &Node| match node {
            _ if *node == turn.args[turn.left] => Some(left.clone()),
            _ if node.is_slot(turn.amount) => Some(Node::slot(self.amount())),
            _ => argument(node, args),
        };
        let passed: Vec<Node> = turn
            .args
            .iter()
            .map(|arg| self.read(arg, &meaning))
            .collect::<Option<_>>()?;
        let natural = passed.iter().map(|arg| Some((0.into(), arg.clone())));
        let holds = |(low, high): (Node, Node)| {
            self.lowest(&high)
                .zip(low.as_int())
                .is_some_and(|(least, low)| least >= *low)
        };
        let is_legal = natural
            .chain(self.demands(turn.game, &passed))
            .all(|demand| demand.is_some_and(holds));
        let limit = least_of(self.limits(next, &passed, &left)?)?;
        (is_legal && turn.left == next.heap).then_some((passed, limit))
    }

    /// The limits of a turn from `args`, but for the heap itself.
    fn limits(&self, turn: &Turn, args: &[Node], heap: &Node) -> Option<Vec<Node>> {
        let mut limits = Vec::new();
        for limit in &turn.limits {
            let limit = self.read(limit, &|node| argument(node, args))?;
            limits.extend(
                joined(&limit, Binary::Min)
                    .into_iter()
                    .filter(|&part| part != heap)
                    .cloned(),
            );
        }
        Some(limits)
    }

    /// A node in this frame, if it is arithmetic that cannot fault. A branch that is never taken is left out.
    fn read(&self, node: &Node, meaning: &dyn Fn(&Node) -> Option<Node>) -> Option<Node> {
        use Binary::{Add, Divide, Max, Min, Multiply, Power, Subtract};
        if let Some(known) = meaning(node) {
            return Some(known);
        }
        if let Some(value) = Machine::closed(self.program, node, self.budget) {
            return value.as_int().cloned().map(Node::constant);
        }
        let args: Vec<Node> = node
            .args
            .iter()
            .map(|arg| self.read(arg, meaning))
            .collect::<Option<_>>()?;
        match (&node.op, &args[..]) {
            (Op::If, [test, yes, no]) => Some(match self.decide(test) {
                Some(holds) => if holds { yes } else { no }.clone(),
                None => Node::built(Op::If, args),
            }),
            (Op::Binary(Power), [base, exponent])
                if let Some(times @ 1..=3) = exponent.as_int()?.to_usize() =>
            {
                vec![base.clone(); times]
                    .into_iter()
                    .reduce(|product, factor| product * factor)
            }
            (Op::Binary(Divide), [number, divisor]) if *divisor.as_int()? > 0 => {
                Some(number.clone() / divisor.clone())
            }
            (&Op::Binary(op), _)
                if op.is_order() || matches!(op, Add | Subtract | Multiply | Min | Max) =>
            {
                args.into_iter().reduce(|left, right| left.join(op, right))
            }
            _ => None,
        }
    }

    /// The outcome of a comparison with a constant that lies below all that the other side can be.
    fn decide(&self, test: &Node) -> Option<bool> {
        let (op, number, constant) = test.sides()?;
        let lowest = self.lowest(number)?;
        match op {
            Binary::AtLeast | Binary::Less if lowest >= *constant.as_int()? => {
                Some(op == Binary::AtLeast)
            }
            _ => (lowest > *constant.as_int()?)
                .then_some(matches!(op, Binary::Greater | Binary::NotEqual)),
        }
    }

    /// A number that the node never falls below.
    fn lowest(&self, node: &Node) -> Option<Int> {
        let Some((op, left, right)) = node.sides() else {
            return if let Op::Slot(slot) = node.op {
                Some(self.least[slot].clone())
            } else {
                node.as_int().cloned()
            };
        };
        let (low, other) = (self.lowest(left)?, self.lowest(right)?);
        match op {
            Binary::Add => Some(low + other),
            Binary::Subtract => Some(low - right.as_int()?),
            Binary::Multiply if !low.is_negative() && !other.is_negative() => Some(low * other),
            Binary::Divide => Some(low / other),
            Binary::Min => Some(low.min(other)),
            Binary::Max => Some(low.max(other)),
            _ => None,
        }
    }

    /// Whether the node never falls as the variable grows.
    fn rises(&self, node: &Node, variable: usize) -> bool {
        let all_rise = || node.args.iter().all(|arg| self.rises(arg, variable));
        let is_natural = |factor: &Node| {
            self.lowest(factor)
                .is_some_and(|lowest| !lowest.is_negative())
        };
        match node.op {
            _ if !node.mentions(variable) => true,
            Op::Slot(_) | Op::Binary(Binary::Add | Binary::Min | Binary::Max | Binary::Divide) => {
                all_rise()
            }
            Op::Binary(Binary::Subtract) => all_rise() && !node.args[1].mentions(variable),
            Op::Binary(Binary::Multiply) => all_rise() && node.args.iter().all(is_natural),
            _ => false,
        }
    }
}

/// What a parameter stands for.
fn argument(node: &Node, args: &[Node]) -> Option<Node> {
    if let Op::Slot(slot) = node.op {
        args.get(slot).cloned()
    } else {
        None
    }
}

//! Levine's theorem where the limit holds a root or a quotient that automata cannot compute.
//!
//! Call that part `m`, the number that it is taken of `u`, and what is left over `r`. So `u = m ** c + r` for a root,
//! and `u = d * m + r` for a quotient. As the heap grows by 1 so does `u`, and `m` grows exactly where `r` is 0. With `m`
//! and `r` as two more variables, the limit and the law are linear, and automata check them for all `m` and `r` that
//! meet a few true inequalities.

use super::recurrence::{Recurrence, follows};
use crate::analysis::canonical;
use crate::base::{Budget, Result};
use crate::ir::{Binary, Function, Node, Op, Program, Slice, Unary};
use crate::prove::automata::Numeration;
use crate::prove::reading::{Frame, Reader, Symbolic, Term};
use crate::prove::theorems::turn::Turn;

/// Automata divide by a constant up to this size quickly, and such a game has a law that can be summed and counted.
const LARGEST_READ_DIVISOR: i64 = 256;

/// The most that a move may take, in the variables of a slice.
pub(super) struct Limit<'p> {
    program: &'p Program,
    slice: &'p Slice,
    heap: usize,
    most: Node,
    /// The root or quotient `m`.
    part: Node,
}

impl<'p> Limit<'p> {
    pub(super) fn of(program: &'p Program, slice: &'p Slice) -> Option<Self> {
        let turn = Turn::of(program, slice.game)?;
        let heap = slice.slots.iter().position(|&slot| slot == turn.heap)?;
        let keeps_the_rest = turn
            .args
            .iter()
            .enumerate()
            .all(|(slot, arg)| slot == turn.heap || arg.is_slot(slot));
        let domain = &program.game(slice.game).written()?.domain;
        let is_unbroken = domain
            .as_ref()
            .is_none_or(|domain| !domain.mentions(turn.heap));
        let has_loop = turn
            .limits
            .iter()
            .any(|limit| limit.count(|node| node.op == Op::Each) > 0);
        if turn.game != slice.game
            || turn.left != turn.heap
            || !keeps_the_rest
            || !is_unbroken
            || has_loop
        {
            return None;
        }
        let arguments = slice.arguments();
        let limits = turn
            .limits
            .iter()
            .map(|limit| limit.substituted(&|slot| arguments.get(slot)));
        let variables = slice.slots.len();
        let least = canonical::expression(
            program,
            &Node::built(Op::Binary(Binary::Min), limits.collect()),
            variables,
        );
        let mut operands = if least.op == Op::Binary(Binary::Min) {
            least.args
        } else {
            vec![least]
        };
        operands.retain(|operand| !operand.is_slot(heap));
        let most = operands
            .into_iter()
            .reduce(|least, operand| least.join(Binary::Min, operand))?;

        let mut parts = Vec::new();
        most.walk(&mut |node| {
            let is_hard = match node.sides() {
                Some((Binary::Divide, _, divisor)) => divisor
                    .as_int()
                    .is_none_or(|size| *size > LARGEST_READ_DIVISOR),
                Some((Binary::Iroot, _, degree)) => {
                    degree.as_int().is_some_and(|degree| *degree >= 2)
                }
                _ => node.op == Op::Unary(Unary::Isqrt),
            };
            if is_hard && node.mentions(heap) {
                parts.push(node.clone());
            }
        });
        let part = parts.pop()?;
        let offset = canonical::expression(
            program,
            &(part.args[0].clone() - Node::slot(heap)),
            variables,
        );
        let grows_by_one =
            !offset.mentions(heap) && !part.args[1..].iter().any(|arg| arg.mentions(heap));
        (grows_by_one && slice.has_only_integers()).then_some(Self {
            program,
            slice,
            heap,
            most,
            part,
        })
    }

    fn variables(&self) -> usize {
        self.slice.slots.len()
    }

    fn canonical(&self, node: &Node) -> Node {
        canonical::expression(self.program, node, self.variables() + 2)
    }

    fn divisor(&self) -> Option<&Node> {
        if let Some((Binary::Divide, _, divisor)) = self.part.sides() {
            Some(divisor)
        } else {
            None
        }
    }

    /// `u - r`.
    fn exact_part(&self) -> Node {
        match self.divisor() {
            Some(divisor) => divisor.clone() * self.part.clone(),
            None => Node::binary(
                Binary::Power,
                self.part.clone(),
                self.part.args.get(1).cloned().unwrap_or(2.into()),
            ),
        }
    }

    /// `r`.
    fn left_over(&self) -> Node {
        let number = self.part.args[0].clone();
        match self.divisor() {
            Some(divisor) => number % divisor.clone(),
            None => number - self.exact_part(),
        }
    }

    /// The variables, with another heap.
    fn with_heap(&self, heap: Node) -> Vec<Node> {
        let mut variables: Vec<Node> = (0..self.variables()).map(Node::slot).collect();
        variables[self.heap] = heap;
        variables
    }

    /// The node, at a heap that is 1 smaller.
    fn before(&self, node: &Node) -> Node {
        let smaller = Node::slot(self.heap) - 1;
        node.substituted(&|slot| (slot == self.heap).then_some(&smaller))
    }

    /// The heap that the recurrence leads to in all the steps that it takes while the limit stays `m`.
    fn leap(&self, m: &Node, r: &Node) -> Node {
        let stride = m.clone() + 1;
        Node::slot(self.heap) - stride.clone() * ((r.clone() + m.clone()) / stride)
    }

    /// The recurrence as a law, in the fastest form first. There is none where the values may repeat or follow the
    /// heap's digits, since the search then finds a faster law.
    pub(super) fn laws(&self) -> Vec<Node> {
        if self.most.op == Op::Binary(Binary::Min)
            || self
                .divisor()
                .is_some_and(|divisor| divisor.as_int().is_some())
        {
            return Vec::new();
        }
        let heap = Node::slot(self.heap);
        let recur = |heap: Node| Node::recur(self.with_heap(heap));
        let step = |most: &Node| recur(heap.clone() - most.clone() - 1);
        if self.most != self.part || self.part.args[0] != heap {
            let most = self
                .most
                .clone()
                .join(Binary::Min, heap.clone())
                .join(Binary::Max, 0);
            let has_grown = most.clone().join(Binary::Greater, self.before(&most));
            return vec![
                heap.clone()
                    .equals(0)
                    .then(0, has_grown.then(most.clone(), step(&most))),
            ];
        }
        let m = &self.part;
        let has_grown = if self.divisor().is_some() {
            self.left_over().equals(0)
        } else {
            self.exact_part().equals(heap.clone())
        };
        let by_steps = has_grown.clone().then(m.clone(), step(m));
        // A square root changes every other step, so a leap would save nothing.
        if m.op == Op::Unary(Unary::Isqrt) {
            return vec![by_steps];
        }
        let by_leaps = has_grown.then(m.clone(), recur(self.leap(m, &self.left_over())));
        vec![by_leaps, by_steps]
    }

    /// A canonical node, with the variables `m` and `r` in place of what automata cannot compute.
    fn linear(&self, node: &Node) -> Node {
        let m = Node::slot(self.variables());
        let r = Node::slot(self.variables() + 1);
        let number = self.part.args[0].clone();
        // A root of -1 is a fault, so the earlier root has a value only where `u` is positive.
        let fault = Node::binary(Binary::Divide, 0.into(), 0.into());
        let earlier = number
            .clone()
            .equals(0)
            .then(fault, r.clone().equals(0).then(m.clone() - 1, m.clone()));
        let meanings = [
            (self.exact_part(), number - r.clone()),
            (self.left_over(), r),
            (self.before(&self.part), earlier),
            (self.part.clone(), m),
        ];
        meanings.iter().fold(node.clone(), |node, (old, new)| {
            node.replacing(&self.canonical(old), new)
        })
    }

    /// Whether a law in canonical form follows from the theorem.
    pub(super) fn gives(&self, law: &Function, budget: &Budget) -> Result<bool> {
        use Binary::{And, AtLeast, AtMost, Max, Min};
        if law.slots > self.variables() {
            return Ok(false);
        }
        let reader = &Reader::new(self.program, Vec::new(), Numeration::BINARY, budget);
        let space = &reader.space;
        let terms = Term::of_each(&space.fresh_vars(self.variables() + 2));
        let frame = &Frame::new(Symbolic::integers(&terms), 0, None);
        let holds = |condition: Node| reader.truth(&condition, frame).map(|truth| truth.yes);
        let heap = || Node::slot(self.heap);
        let m = || Node::slot(self.variables());
        let r = || Node::slot(self.variables() + 1);
        let number = || self.part.args[0].clone();

        let domain = reader.inside(self.slice, &terms[..self.variables()])?;
        let least_growth = self.divisor().cloned().unwrap_or(1.into());
        let is_sound = number()
            .join(AtLeast, 0)
            .join(And, least_growth.clone().join(AtLeast, 1));
        if !space.is_all(&domain.defined)? || !space.implies(&domain.yes, &holds(is_sound)?)? {
            return Ok(false);
        }
        let mut facts = number().below(least_growth.clone()).then(
            m().equals(0).join(And, r().equals(number())),
            m().join(AtLeast, 1)
                .join(And, (m() + r() + least_growth - 1).join(AtMost, number())),
        );
        if let Some(divisor) = self.divisor() {
            facts = facts.join(And, r().below(divisor.clone()));
        }
        let domain = space.and(&domain.yes, &holds(facts)?)?;

        let clipped = self.most.clone().join(Min, heap()).join(Max, 0);
        let most = reader.term(&self.linear(&self.canonical(&clipped)), frame)?;
        let earlier = reader.term(&self.linear(&self.canonical(&self.before(&clipped))), frame)?;
        let growth = space.plus(&most, -1, &earlier)?;
        let slides = space.minus(&space.has_value(&growth, 0)?, &holds(heap().equals(0))?)?;
        let grows = space.or(&space.has_value(&growth, 1)?, &holds(heap().equals(0))?)?;
        if !space.implies(
            &domain,
            &space.and(&space.defined(&most)?, &space.or(&slides, &grows)?)?,
        )? {
            return Ok(false);
        }

        let other = space.fresh();
        let has_no_move = space.has_value(&most, 0)?;
        let next = space.plus(&terms[self.heap], -1, &most.affine(1, 1)?)?;
        let is_plain = self.most == self.part && number() == heap();
        let leap = self.canonical(&self.leap(&self.part, &self.left_over()));
        let recurrence = Recurrence {
            heap: self.heap,
            other,
            values: space.and(
                &space.or(&grows, &has_no_move)?,
                &space.graph(&most, other)?,
            )?,
            equals: space.and(&slides, &space.graph(&next, other)?)?,
            leap: is_plain.then(|| (self.linear(&leap), slides)),
        };
        follows(reader, &recurrence, &self.linear(&law.body), frame, &domain)
    }
}

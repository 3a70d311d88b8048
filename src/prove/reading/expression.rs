//! Expressions that give integers, truths and short lists.

use super::arithmetic::LARGEST_COUNT;
use super::{Frame, Reader, Symbolic, Term, Truth, by_roots, square};
use crate::base::{ErrorKind, Int, Result};
use crate::ir::{Binary, ListFunction, Machine, Node, Op, Unary, Value};
use crate::prove::automata::{Numeration, Set};

/// The longest range that is taken as a list of its items.
pub(super) const LONGEST_LISTED: i64 = 256;

impl Reader<'_> {
    pub(in crate::prove) fn value(&self, node: &Node, frame: &Frame) -> Result<Symbolic> {
        self.space.budget.spend(4)?;
        if let Some(constant) = self.constant(node, frame)? {
            return Ok(constant);
        }
        let read = stacker::maybe_grow(1 << 18, 1 << 22, || self.compound(node, frame))?;
        read.ok_or_else(|| frame.outside(node))
    }

    pub(in crate::prove) fn term(&self, node: &Node, frame: &Frame) -> Result<Term> {
        self.plain(&self.value(node, frame)?)?
            .ok_or_else(|| frame.outside(node))
    }

    pub(in crate::prove) fn truth(&self, node: &Node, frame: &Frame) -> Result<Truth> {
        self.value(node, frame)?
            .truth()
            .ok_or_else(|| frame.outside(node))
    }

    pub(super) fn values(&self, nodes: &[Node], frame: &Frame) -> Result<Vec<Symbolic>> {
        nodes.iter().map(|node| self.value(node, frame)).collect()
    }

    /// The interpreter's value for a node that depends on no variable. A slot that is empty is the node's own.
    pub(super) fn constant(&self, node: &Node, frame: &Frame) -> Result<Option<Symbolic>> {
        let varies = |part: &Node| match part.op {
            Op::Slot(slot) => !matches!(frame.slots[slot], None | Some(Symbolic::Known(_))),
            Op::Recur | Op::Unbounded => true,
            _ => false,
        };
        if node.count(varies) > 0 {
            return Ok(None);
        }
        let known = |slot: &Option<Symbolic>| match slot {
            Some(Symbolic::Known(value)) => value.clone(),
            _ => Value::Bool(false),
        };
        let args: Vec<Value> = frame.slots.iter().map(known).collect();
        match Machine::new(self.program, self.space.budget)
            .framed(&args, args.len(), |machine| machine.eval(node))
        {
            Ok(value) => Ok(Some(Symbolic::Known(value))),
            Err(error) if error.kind() == ErrorKind::Input => Ok(Some(Symbolic::Fault)),
            Err(error) => Err(error),
        }
    }

    fn compound(&self, node: &Node, frame: &Frame) -> Result<Option<Symbolic>> {
        let args = &node.args[..];
        match (&node.op, args) {
            (Op::Slot(slot), _) => Ok(frame.slots[*slot].clone()),
            (Op::List, _) => Ok(Some(Symbolic::List(self.values(args, frame)?))),
            (Op::Each, _) => self.listed(node, frame),
            (Op::If, _) => self.branched(args, frame),
            (Op::Def(id), _) => self.called(self.program.def(*id), self.values(args, frame)?),
            (Op::Apply(function), _) => self.called(function, self.values(args, frame)?),
            (Op::Recur, _) => frame
                .function
                .map_or(Ok(None), |law| self.called(law, self.values(args, frame)?)),
            (Op::Unary(Unary::Isqrt), [operand])
                if let Some((radicand, root)) = square(operand) =>
            {
                Ok(self
                    .space
                    .root_multiple(radicand, &self.term(root, frame)?)?
                    .map(Symbolic::Int))
            }
            (Op::Unary(op), [operand]) => self.unary(*op, &self.value(operand, frame)?),
            (Op::Chain(chain), _) => {
                let mut all = Truth::total(Set::constant(true));
                for (&op, sides) in chain.iter().zip(args.windows(2)) {
                    let Some(link) = self.comparison(&sides[0], op, &sides[1], frame)? else {
                        return Ok(None);
                    };
                    all = self.connected(&all, Binary::And, &link)?;
                }
                Ok(Some(Symbolic::Bool(all)))
            }
            (Op::Binary(op @ (Binary::And | Binary::Or)), [left, right]) => {
                let left = self.truth(left, frame)?;
                Ok(Some(Symbolic::Bool(self.connected(
                    &left,
                    *op,
                    &self.truth(right, frame)?,
                )?)))
            }
            (Op::Binary(op), [left, right]) if op.is_order() || op.is_membership() => Ok(self
                .comparison(left, *op, right, frame)?
                .map(Symbolic::Bool)),
            (Op::Binary(Binary::Remainder), [left, right])
                if let Some(modulus) = small_count(right) =>
            {
                Ok(self.residue(left, modulus, frame)?.map(Symbolic::Int))
            }
            (Op::Binary(op), _) if !op.gives_truth() => self.folded(*op, self.values(args, frame)?),
            (Op::Fold(op @ (Binary::And | Binary::Or)), [list]) if list.op == Op::Each => {
                Ok(Some(Symbolic::Bool(self.quantified(*op, list, frame)?)))
            }
            (Op::Fold(Binary::Add), [list])
                if let Some(number) = self.digits_of(list, frame)? =>
            {
                Ok(Some(Symbolic::DigitSum(number)))
            }
            (Op::Function(ListFunction::Len), [list])
                if let Some(number) = self.digits_of(list, frame)? =>
            {
                Ok(Some(Symbolic::Exponent(self.space.place_above(&number)?)))
            }
            (Op::Fold(_) | Op::Function(_), [list, rest @ ..]) => {
                self.of_list(&node.op, list, rest, frame)
            }
            _ => Ok(None),
        }
    }

    /// The number, if the node is the list of its digits in the base at hand.
    fn digits_of(&self, list: &Node, frame: &Frame) -> Result<Option<Term>> {
        let (Op::Function(ListFunction::Digits), [number, base]) = (&list.op, &list.args[..])
        else {
            return Ok(None);
        };
        if !self.is_base(&self.value(base, frame)?) {
            return Ok(None);
        }
        self.natural_part(&self.term(number, frame)?).map(Some)
    }

    pub(super) fn natural_part(&self, term: &Term) -> Result<Term> {
        self.space.only(term, &self.space.natural(term)?)
    }

    pub(super) fn is_base(&self, value: &Symbolic) -> bool {
        let Numeration::Base(base) = self.space.numeration else {
            return false;
        };
        matches!(value, Symbolic::Known(Value::Int(int)) if *int == i64::from(base))
    }

    fn branched(&self, args: &[Node], frame: &Frame) -> Result<Option<Symbolic>> {
        let space = &self.space;
        let condition = self.truth(&args[0], frame)?;
        let otherwise = space.no(&condition)?;
        if condition.yes.is_empty() || otherwise.is_empty() {
            let taken = &args[if otherwise.is_empty() { 1 } else { 2 }];
            return self.only(self.value(taken, frame)?, &condition.defined);
        }
        let yes = self.value(&args[1], frame)?;
        let no = self.value(&args[2], frame)?;
        if let Some((yes, no)) = yes.truth().zip(no.truth()) {
            let pick = |yes: &Set, no: &Set| {
                space.or(
                    &space.and(&condition.yes, yes)?,
                    &space.and(&otherwise, no)?,
                )
            };
            let defined = pick(&yes.defined, &no.defined)?;
            return Ok(Some(Symbolic::Bool(Truth {
                yes: pick(&yes.yes, &no.yes)?,
                defined,
            })));
        }
        self.in_one_scale(&yes, &no, |yes, no| {
            space.chosen(&condition, yes, no).map(Some)
        })
    }

    /// Two integers as terms of one kind, and whether those are powers.
    pub(in crate::prove) fn alike(
        &self,
        left: &Symbolic,
        right: &Symbolic,
    ) -> Result<Option<(Term, Term, bool)>> {
        if let Some((left, right)) = self.plain(left)?.zip(self.plain(right)?) {
            return Ok(Some((left, right, false)));
        }
        Ok(self
            .power(left)?
            .zip(self.power(right)?)
            .map(|(left, right)| (left, right, true)))
    }

    /// An operation that only picks one of two integers, and so works on their powers as well.
    fn in_one_scale(
        &self,
        left: &Symbolic,
        right: &Symbolic,
        pick: impl Fn(&Term, &Term) -> Result<Option<Term>>,
    ) -> Result<Option<Symbolic>> {
        let Some((left, right, are_powers)) = self.alike(left, right)? else {
            return Ok(None);
        };
        Ok(pick(&left, &right)?.map(if are_powers {
            Symbolic::Exponent
        } else {
            Symbolic::Int
        }))
    }

    /// `and` or `or`, whose right side need be defined only where the left does not decide.
    fn connected(&self, left: &Truth, op: Binary, right: &Truth) -> Result<Truth> {
        let space = &self.space;
        let open = if op == Binary::And {
            left.yes.clone()
        } else {
            space.no(left)?
        };
        let later = space.and(&open, &right.yes)?;
        let yes = if op == Binary::And {
            later
        } else {
            space.or(&left.yes, &later)?
        };
        Ok(Truth {
            yes,
            defined: space.minus(&left.defined, &space.minus(&open, &right.defined)?)?,
        })
    }

    fn negated(&self, truth: &Truth) -> Result<Truth> {
        Ok(Truth {
            yes: self.space.no(truth)?,
            defined: truth.defined.clone(),
        })
    }

    fn comparison(
        &self,
        left: &Node,
        op: Binary,
        right: &Node,
        frame: &Frame,
    ) -> Result<Option<Truth>> {
        if let Some(roots) = by_roots(left, op, right) {
            return self.truth(&roots, frame).map(Some);
        }
        let sought = self.value(left, frame)?;
        if !op.is_membership() {
            return self.compared(&sought, op, &self.value(right, frame)?);
        }
        let (parts, joint) = match right.sides() {
            Some((range @ (Binary::Through | Binary::Until), first, last)) => {
                let below = if range == Binary::Until {
                    Binary::Less
                } else {
                    Binary::AtMost
                };
                (
                    vec![
                        (Binary::AtLeast, self.value(first, frame)?),
                        (below, self.value(last, frame)?),
                    ],
                    Binary::And,
                )
            }
            _ => {
                let Some(items) = self.value(right, frame)?.items(LONGEST_LISTED) else {
                    return Ok(None);
                };
                (
                    items
                        .into_iter()
                        .map(|item| (Binary::Equal, item))
                        .collect(),
                    Binary::Or,
                )
            }
        };
        let space = &self.space;
        let mut defined = self.defined(&sought)?;
        let mut yes = Set::constant(joint == Binary::And);
        for (test, item) in parts {
            let Some(part) = self.compared(&sought, test, &item)? else {
                return Ok(None);
            };
            defined = space.and(&defined, &part.defined)?;
            yes = if joint == Binary::And {
                space.and(&yes, &part.yes)?
            } else {
                space.or(&yes, &part.yes)?
            };
        }
        let inside = Truth {
            yes: space.and(&yes, &defined)?,
            defined,
        };
        Ok(Some(if op == Binary::In {
            inside
        } else {
            self.negated(&inside)?
        }))
    }

    /// A comparison by order.
    pub(in crate::prove) fn compared(
        &self,
        left: &Symbolic,
        op: Binary,
        right: &Symbolic,
    ) -> Result<Option<Truth>> {
        let space = &self.space;
        let is_equality = matches!(op, Binary::Equal | Binary::NotEqual);
        let links = match (left, right) {
            (Symbolic::DigitSum(number), Symbolic::Known(Value::Int(bound))) => {
                let Some(cap) = (bound + 1).to_usize().filter(|&cap| cap <= LARGEST_COUNT) else {
                    return Ok(None);
                };
                let capped = space.counted(number, cap, |sum, digit| cap.min(sum + digit))?;
                return space
                    .compared(&capped, op, &Term::number(bound.clone()))
                    .map(Some);
            }
            _ if let Some((left, right, _)) = self.alike(left, right)? => {
                return space.compared(&left, op, &right).map(Some);
            }
            _ if let (Some(left), Some(right), true) =
                (left.truth(), right.truth(), is_equality) =>
            {
                let defined = space.and(&left.defined, &right.defined)?;
                vec![Truth {
                    yes: space.minus(&defined, &space.differ(&left.yes, &right.yes)?)?,
                    defined,
                }]
            }
            _ if let (Some(left), Some(right), true) =
                (left.items(0), right.items(0), is_equality)
                && left.len() == right.len() =>
            {
                let links = left
                    .iter()
                    .zip(&right)
                    .map(|(left, right)| self.compared(left, Binary::Equal, right));
                let Some(links) = links.collect::<Result<Option<Vec<_>>>>()? else {
                    return Ok(None);
                };
                links
            }
            _ => return Ok(None),
        };
        let equal = links
            .iter()
            .try_fold(Truth::total(Set::constant(true)), |all, link| {
                Ok(Truth {
                    yes: space.and(&all.yes, &link.yes)?,
                    defined: space.and(&all.defined, &link.defined)?,
                })
            })?;
        Ok(Some(if op == Binary::Equal {
            equal
        } else {
            self.negated(&equal)?
        }))
    }

    fn unary(&self, op: Unary, operand: &Symbolic) -> Result<Option<Symbolic>> {
        let space = &self.space;
        if op == Unary::Not {
            return operand
                .truth()
                .map(|truth| self.negated(&truth).map(Symbolic::Bool))
                .transpose();
        }
        let Some(term) = self.plain(operand)? else {
            return Ok(None);
        };
        Ok(Some(match op {
            Unary::Negate => Symbolic::Int(term.affine(-1, 0)?),
            Unary::Abs => Symbolic::Int(space.magnitude(&term)?),
            Unary::Lowbit if space.is_binary() => {
                Symbolic::Int(space.lowest_place(&space.magnitude(&term)?)?)
            }
            Unary::Bitlen if space.is_binary() => Symbolic::Exponent(space.place_above(&term)?),
            Unary::Popcount if space.is_binary() => Symbolic::DigitSum(self.natural_part(&term)?),
            Unary::TrailingZeros if space.is_binary() => {
                let positive = space.only(&term, &space.positive(&term)?)?;
                Symbolic::Exponent(space.lowest_place(&positive)?)
            }
            _ => {
                let computed =
                    |int: &Int| space.computed(op.apply(&int.clone().into(), space.budget));
                return Ok(space.by_values(&term, computed)?.map(Symbolic::Int));
            }
        }))
    }

    /// The remainder of a node. That of a sum is taken term by term if a term is an exponent or a sum of digits.
    fn residue(&self, node: &Node, modulus: usize, frame: &Frame) -> Result<Option<Term>> {
        let space = &self.space;
        let counts_digits = |part: &Node| {
            matches!(
                part.op,
                Op::Unary(Unary::Popcount | Unary::Bitlen | Unary::TrailingZeros) | Op::Function(_)
            )
        };
        let whole = match node.op {
            Op::Binary(op @ (Binary::Add | Binary::Subtract)) if node.count(counts_digits) > 0 => {
                let mut sum = Term::number(0);
                for (index, arg) in node.args.iter().enumerate() {
                    let Some(residue) = self.residue(arg, modulus, frame)? else {
                        return Ok(None);
                    };
                    sum = space.plus(
                        &sum,
                        if index > 0 && op == Binary::Subtract {
                            -1
                        } else {
                            1
                        },
                        &residue,
                    )?;
                }
                Some(sum)
            }
            _ => match self.value(node, frame)? {
                Symbolic::Exponent(power) => Some(space.exponent_modulo(&power, modulus)?),
                Symbolic::DigitSum(number) => Some(space.counted(
                    &number,
                    modulus - 1,
                    |sum, digit| (sum + digit) % modulus,
                )?),
                other => self.plain(&other)?,
            },
        };
        whole
            .map(|whole| space.remainder(&whole, &modulus.into()))
            .transpose()
    }

    pub(super) fn folded(&self, op: Binary, values: Vec<Symbolic>) -> Result<Option<Symbolic>> {
        let mut values = values.into_iter();
        let first = values.next();
        values.try_fold(first, |left, right| {
            left.map_or(Ok(None), |left| self.joined(&left, op, &right))
        })
    }

    pub(super) fn joined(
        &self,
        left: &Symbolic,
        op: Binary,
        right: &Symbolic,
    ) -> Result<Option<Symbolic>> {
        let space = &self.space;
        let is_doubling = op == Binary::ShiftLeft && space.is_binary();
        match (left, op, right) {
            (_, Binary::Index, _) => self.indexed(left, right),
            (_, Binary::Through | Binary::Until, _) => self.constant_range(left, op, right),
            (_, Binary::Add, _)
                if let (Some(left), Some(right)) = (left.items(0), right.items(0)) =>
            {
                Ok(Some(Symbolic::List([left, right].concat())))
            }
            (_, Binary::Min | Binary::Max, _) => {
                self.in_one_scale(left, right, |a, b| space.operated(a, op, b))
            }
            (_, Binary::Power, Symbolic::Exponent(power)) if self.is_base(left) => {
                Ok(Some(Symbolic::Int(power.clone())))
            }
            (Symbolic::Known(Value::Int(factor)), _, Symbolic::Exponent(power)) if is_doubling => {
                Ok(Some(Symbolic::Int(power.affine(factor.clone(), 0)?)))
            }
            (Symbolic::Known(_), Binary::Add, Symbolic::Exponent(_)) => {
                self.joined(right, op, left)
            }
            (
                Symbolic::Exponent(power),
                Binary::Add | Binary::Subtract,
                Symbolic::Known(Value::Int(amount)),
            ) => {
                let factor = Int::from(space.numeration.radix()).pow(&amount.abs())?;
                Ok(Some(Symbolic::Exponent(
                    if amount.is_negative() == (op == Binary::Subtract) {
                        power.affine(factor, 0)?
                    } else {
                        space.only(
                            &space.quotient(power, &factor)?,
                            &space.natural(&power.affine(1, -&factor)?)?,
                        )?
                    },
                )))
            }
            _ => {
                let Some((left, right)) = self.plain(left)?.zip(self.plain(right)?) else {
                    return Ok(None);
                };
                Ok(space.operated(&left, op, &right)?.map(Symbolic::Int))
            }
        }
    }

    fn indexed(&self, list: &Symbolic, index: &Symbolic) -> Result<Option<Symbolic>> {
        if let Symbolic::Known(places @ Value::Range(_)) = index {
            return self.sliced(list, places);
        }
        let Some((items, index)) = list.items(LONGEST_LISTED).zip(self.plain(index)?) else {
            return Ok(None);
        };
        if let Some(item) = index
            .as_constant()
            .and_then(Int::to_usize)
            .and_then(|place| items.get(place))
        {
            return self.only(item.clone(), &self.all_defined(&items)?);
        }
        if let Symbolic::Known(list) = list
            && let Ok(entries) = list
                .iter()?
                .map(|item| item.int().cloned())
                .collect::<Result<Vec<_>>>()
        {
            return Ok(Some(Symbolic::Int(self.space.looked_up(&entries, &index)?)));
        }
        let mut parts = Vec::new();
        for (place, item) in items.iter().enumerate() {
            let Some(term) = self.plain(item)? else {
                return Ok(None);
            };
            parts.push(
                self.space
                    .only(&term, &self.space.has_value(&index, place)?)?,
            );
        }
        self.only(
            Symbolic::Int(self.space.united(parts)?),
            &self.all_defined(&items)?,
        )
    }
}

fn small_count(node: &Node) -> Option<usize> {
    node.as_int()?
        .to_usize()
        .filter(|count| (1..=LARGEST_COUNT).contains(count))
}

//! The passes through `for`, `let` and `if` clauses.

use super::{Frame, Reader, Symbolic, Term};
use crate::base::{Error, Int, Result};
use crate::ir::{Binary, ListFunction, Node, Op, Pattern, Unary, Value};
use crate::prove::automata::{Numeration, Set, Var};

/// A constant range is taken item by item up to this length, if its variable is a factor, a divisor or an exponent.
const LONGEST_UNROLLED: i64 = 128;
const MOST_PASSES: usize = 512;

/// The passes that have made the same choices from lists. There is one for each value of `loops` that meets `when`.
#[derive(Clone)]
pub(in crate::prove) struct Pass<'f> {
    pub frame: Frame<'f>,
    pub loops: Vec<Var>,
    pub when: Set,
    /// Outside this set `when` may hold though there is no such pass.
    pub sure: Set,
}

pub(in crate::prove) struct Walk<'f> {
    pub passes: Vec<Pass<'f>>,
    /// Where some clause is undefined in some pass.
    pub faults: Set,
}

/// What comes after a clause.
#[derive(Clone, Copy)]
struct Later<'n> {
    clauses: &'n [Node],
    body: &'n Node,
}

impl Later<'_> {
    fn has(self, is_wanted: impl Fn(&Node) -> bool) -> bool {
        self.clauses
            .iter()
            .chain([self.body])
            .any(|node| node.count(&is_wanted) > 0)
    }

    fn has_exponent(self, slot: usize) -> bool {
        self.has(|node| matches!(node.sides(), Some((Binary::Power | Binary::ShiftLeft, _, exponent)) if exponent.mentions(slot)))
    }

    /// Whether only an operator that is regular in it meets the variable.
    fn is_regular_in(self, slot: usize) -> bool {
        use Binary::*;
        !self.has(|node| match node.op {
            Op::Binary(Multiply) => {
                node.mentions(slot) && node.args.iter().all(|arg| arg.as_int().is_none())
            }
            Op::Binary(Divide | Remainder | ShiftLeft | ShiftRight) => node.args[1].mentions(slot),
            Op::Binary(Power | Gcd | NimMul | Iroot)
            | Op::Unary(Unary::Isqrt | Unary::IsPrime)
            | Op::Def(_) => node.mentions(slot),
            _ => false,
        })
    }
}

impl Reader<'_> {
    pub(in crate::prove) fn walk<'f>(
        &self,
        clauses: &[Node],
        body: &Node,
        frame: &Frame<'f>,
        within: &Set,
    ) -> Result<Walk<'f>> {
        let start = Pass {
            frame: frame.clone(),
            loops: Vec::new(),
            when: within.clone(),
            sure: Set::constant(true),
        };
        let mut walk = Walk {
            passes: vec![start],
            faults: Set::constant(false),
        };
        for (index, clause) in clauses.iter().enumerate() {
            let later = Later {
                clauses: &clauses[index + 1..],
                body,
            };
            for pass in std::mem::take(&mut walk.passes) {
                match &clause.op {
                    Op::For(pattern) => {
                        self.looped(pattern, &clause.args[0], later, pass, &mut walk)?
                    }
                    Op::Let(pattern) => {
                        let value = self.value(&clause.args[0], &pass.frame)?;
                        let pass = self.needing(&self.defined(&value)?, pass, &mut walk)?;
                        walk.passes.push(bound(pattern, value, pass, clause)?);
                    }
                    _ => {
                        let condition = self.truth(&clause.args[0], &pass.frame)?;
                        let pass = self.needing(&condition.defined, pass, &mut walk)?;
                        walk.passes.push(Pass {
                            when: self.space.and(&pass.when, &condition.yes)?,
                            ..pass
                        });
                    }
                }
                if walk.passes.len() > MOST_PASSES {
                    return Err(Error::limit(
                        "a loop runs over too many listed items for automata",
                    ));
                }
            }
            walk.passes.retain(|pass| !pass.when.is_empty());
        }
        Ok(walk)
    }

    /// The pass where something is defined. Elsewhere it is a fault.
    fn needing<'f>(&self, defined: &Set, pass: Pass<'f>, walk: &mut Walk) -> Result<Pass<'f>> {
        let space = &self.space;
        walk.faults = space.or(
            &walk.faults,
            &space.exists(&pass.loops, &space.minus(&pass.when, defined)?)?,
        )?;
        Ok(Pass {
            when: space.and(&pass.when, defined)?,
            ..pass
        })
    }

    fn looped<'f>(
        &self,
        pattern: &Pattern,
        source: &Node,
        later: Later,
        pass: Pass<'f>,
        walk: &mut Walk<'f>,
    ) -> Result<()> {
        let space = &self.space;
        let slot = if let Pattern::Bind { slot, .. } = pattern {
            Some(*slot)
        } else {
            None
        };
        let mut constant = self.constant(source, &pass.frame)?;
        // The places of a list of known length are taken one by one.
        let has_length = source.count(|node| node.op == Op::Function(ListFunction::Len)) > 0;
        if constant.is_none()
            && has_length
            && source.count(|node| node.op == Op::Function(ListFunction::Digits)) == 0
        {
            constant = self
                .value(source, &pass.frame)?
                .items(LONGEST_UNROLLED)
                .map(Symbolic::List);
        }
        let (first, last, below) = match (constant, &source.op, slot) {
            (None, Op::If, _) => {
                let condition = self.truth(&source.args[0], &pass.frame)?;
                let pass = self.needing(&condition.defined, pass, walk)?;
                for (branch, taken) in source.args[1..]
                    .iter()
                    .zip([condition.yes.clone(), space.no(&condition)?])
                {
                    self.looped(
                        pattern,
                        branch,
                        later,
                        Pass {
                            when: space.and(&pass.when, &taken)?,
                            ..pass.clone()
                        },
                        walk,
                    )?;
                }
                return Ok(());
            }
            (None, Op::Unbounded, Some(_)) => {
                let var = space.fresh();
                let mut pass = Pass {
                    loops: [&pass.loops[..], &[var]].concat(),
                    ..pass
                };
                if let Some(last) = self.bound.borrow().clone() {
                    pass.when = space.and(
                        &pass.when,
                        &space.ordered(&Term::of(var), Binary::AtMost, &Term::number(last))?,
                    )?;
                }
                walk.passes
                    .push(bound(pattern, Symbolic::Int(Term::of(var)), pass, source)?);
                return Ok(());
            }
            (None, &Op::Binary(op @ (Binary::Through | Binary::Until)), Some(slot)) => {
                let below = if op == Binary::Until {
                    Binary::Less
                } else {
                    Binary::AtMost
                };
                if later.has_exponent(slot) && matches!(space.numeration, Numeration::Base(_)) {
                    return self.exponents(slot, source, below, pass, walk);
                }
                (
                    self.term(&source.args[0], &pass.frame)?,
                    self.term(&source.args[1], &pass.frame)?,
                    below,
                )
            }
            (Some(Symbolic::Known(Value::Range(range))), _, Some(slot))
                if range.length > LONGEST_UNROLLED
                    || later.is_regular_in(slot) && !range.length.is_zero() =>
            {
                let [first, last] = range.ends().map(Term::number);
                (first, last, Binary::AtMost)
            }
            (constant, ..) => {
                let list = constant.map_or_else(|| self.value(source, &pass.frame), Ok)?;
                let pass = self.needing(&self.defined(&list)?, pass, walk)?;
                let items = if pass.when.is_empty() {
                    Some(Vec::new())
                } else {
                    list.items(LONGEST_UNROLLED)
                };
                for item in items
                    .filter(|items| items.len() <= MOST_PASSES)
                    .ok_or_else(|| pass.frame.outside(source))?
                {
                    walk.passes
                        .push(bound(pattern, item, pass.clone(), source)?);
                }
                return Ok(());
            }
        };
        let mut pass = self.needing(
            &space.and(&space.defined(&first)?, &space.defined(&last)?)?,
            pass,
            walk,
        )?;
        let var = space.fresh();
        let is_natural = space.implies(&pass.when, &space.natural(&first)?)?;
        let item = if is_natural {
            Term::of(var)
        } else {
            space.plus(&first, 1, &Term::of(var))?
        };
        let inside = space.and(
            &space.ordered(&first, Binary::AtMost, &item)?,
            &space.ordered(&item, below, &last)?,
        )?;
        pass.when = space.and(&pass.when, &inside)?;
        pass.loops.push(var);
        walk.passes
            .push(bound(pattern, Symbolic::Int(item), pass, source)?);
        Ok(())
    }

    /// A loop whose variable is an exponent. Its track holds the power.
    fn exponents<'f>(
        &self,
        slot: usize,
        range: &Node,
        below: Binary,
        pass: Pass<'f>,
        walk: &mut Walk<'f>,
    ) -> Result<()> {
        let space = &self.space;
        let frame = pass.frame.clone();
        let var = space.fresh();
        let power = Term::of(var);
        let first = self
            .power(&self.value(&range.args[0], &frame)?)?
            .ok_or_else(|| frame.outside(range))?;
        let mut pass = self.needing(&space.defined(&first)?, pass, walk)?;
        let mut inside = space.and(
            &space.is_place(var)?,
            &space.ordered(&first, Binary::AtMost, &power)?,
        )?;
        if let Some(ample) = self.ample(&range.args[1], &frame)? {
            pass = self.needing(&space.natural(&ample)?, pass, walk)?;
            pass.sure = space.and(&pass.sure, &space.ordered(&power, Binary::AtMost, &ample)?)?;
        } else {
            let last = self
                .power(&self.value(&range.args[1], &frame)?)?
                .ok_or_else(|| frame.outside(range))?;
            pass = self.needing(&space.defined(&last)?, pass, walk)?;
            inside = space.and(&inside, &space.ordered(&power, below, &last)?)?;
        }
        pass.when = space.and(&pass.when, &inside)?;
        pass.loops.push(var);
        pass.frame.slots[slot] = Some(Symbolic::Exponent(power));
        walk.passes.push(pass);
        Ok(())
    }

    /// For an end of a range that cannot be written as a power: a number `x` such that the end exceeds every exponent
    /// whose power is at most `x`. The end is `x` itself, or the number of its digits in a smaller base.
    fn ample(&self, end: &Node, frame: &Frame) -> Result<Option<Term>> {
        let is_smaller = |base: &Int| *base >= 2 && *base < self.space.numeration.radix() as i64;
        match (&end.op, &end.args[..]) {
            (Op::Unary(Unary::Bitlen), [number]) if is_smaller(&2.into()) => {
                self.term(number, frame).map(Some)
            }
            (Op::Function(ListFunction::Len), [digits])
                if digits.op == Op::Function(ListFunction::Digits)
                    && digits.args[1].as_int().is_some_and(is_smaller) =>
            {
                self.term(&digits.args[0], frame).map(Some)
            }
            _ => Ok(if let Symbolic::Int(term) = self.value(end, frame)? {
                Some(term)
            } else {
                None
            }),
        }
    }
}

fn bound<'f>(
    pattern: &Pattern,
    value: Symbolic,
    mut pass: Pass<'f>,
    place: &Node,
) -> Result<Pass<'f>> {
    match pattern {
        Pattern::Bind { slot, .. } => pass.frame.slots[*slot] = Some(value),
        Pattern::Tuple(parts) => {
            let items = value.items(0).filter(|items| items.len() == parts.len());
            for (part, item) in parts
                .iter()
                .zip(items.ok_or_else(|| pass.frame.outside(place))?)
            {
                pass = bound(part, item, pass, place)?;
            }
        }
    }
    Ok(pass)
}

//! The moves of all large heaps of one parity, read as the digits of a code.

use std::collections::BTreeMap;

use super::super::digit::{ONE, TWO};
use crate::base::Budget;
use crate::ir::symbolic::{Evaluation, Evaluator, Line, Order, Stop, Symbol, items, require};
use crate::ir::{Binary, Component, Move, Node, Op, Pattern, Program};

/// A loop of fixed length is unrolled only up to this many passes.
const LONGEST_UNROLLED: i128 = 1 << 21;

/// From heap `from` on, the options are those of `digits`. A move that leaves one heap may leave an empty one, if the
/// domain has it.
pub(super) struct Digits {
    pub from: usize,
    pub digits: BTreeMap<usize, u8>,
    /// Whether some amount lacks just the split into equal heaps.
    pub unequal: bool,
}

pub(super) fn of_large_heaps(
    program: &Program,
    component: &Component,
    slot: usize,
    parity: i128,
    has_zero: bool,
    budget: &Budget,
) -> Evaluation<Digits> {
    let written = program.game(component.game).written().ok_or(Stop::Unfit)?;
    let heap = Line::new(2, 0, parity)?;
    let mut evaluator = Evaluator::new(program, component, slot, heap, budget)?;
    if let Some(domain) = &written.domain {
        require(evaluator.test(domain)?)?;
    }

    let mut reader = MoveReader {
        evaluator,
        component,
        slot,
        budget,
        heap,
        has_zero,
        guard: 0,
        digits: BTreeMap::new(),
        splits: BTreeMap::new(),
    };
    for Move { clauses, option } in &written.moves {
        reader.clauses(clauses, option)?;
    }
    reader.finish()
}

struct MoveReader<'a> {
    evaluator: Evaluator<'a>,
    component: &'a Component,
    slot: usize,
    budget: &'a Budget,
    heap: Line,
    has_zero: bool,
    /// The heap is `2 * m + parity`. The conditions passed so far forbid the current move for each `m` below this.
    guard: i128,
    digits: BTreeMap<usize, u8>,
    /// For each amount, the ranges of sizes that one of two heaps can have.
    splits: BTreeMap<usize, Vec<[Line; 2]>>,
}

impl MoveReader<'_> {
    fn clauses(&mut self, clauses: &[Node], body: &Node) -> Evaluation<()> {
        let Some((clause, rest)) = clauses.split_first() else {
            return self.option(body);
        };
        let source = &clause.args[0];
        match &clause.op {
            Op::Let(pattern) => self
                .evaluator
                .eval(source)
                .and_then(|value| self.pass(pattern, value, rest, body)),
            Op::For(pattern) => match self.evaluator.eval(source)? {
                Symbol::Range(bounds) => self.range(pattern, bounds, rest, body),
                list => items(&list)?.try_for_each(|item| self.pass(pattern, item, rest, body)),
            },
            _ => {
                let outer = self.guard;
                let passed = self.filter(source).and_then(|holds| {
                    if holds {
                        self.clauses(rest, body)
                    } else {
                        Ok(())
                    }
                });
                self.guard = outer;
                passed
            }
        }
    }

    /// Tests a condition. A plain lower bound on the heap only raises the guard, so that `if k <= n` does not add to
    /// the small heaps that must be checked one by one.
    fn filter(&mut self, condition: &Node) -> Evaluation<bool> {
        let (low, high, margin) = match condition.sides() {
            Some((op @ (Binary::AtMost | Binary::Less), low, high)) => {
                (low, high, i128::from(op == Binary::Less))
            }
            Some((op @ (Binary::AtLeast | Binary::Greater), high, low)) => {
                (low, high, i128::from(op == Binary::Greater))
            }
            _ => return self.evaluator.test(condition),
        };
        let low = self.evaluator.line(low)?;
        let high = self.evaluator.line(high)?;
        let gap = high.minus(low)?.offset(-margin)?;
        if gap.variable != 0 || gap.half <= 0 {
            return self.evaluator.order.at_most(Line::ZERO, gap);
        }
        self.guard = self.guard.max(gap.settles().1);
        Ok(true)
    }

    fn pass(
        &mut self,
        pattern: &Pattern,
        value: Symbol,
        rest: &[Node],
        body: &Node,
    ) -> Evaluation<()> {
        self.budget.spend(1)?;
        let outer = self.evaluator.frame.clone();
        let passed = self
            .bind(pattern, value)
            .and_then(|()| self.clauses(rest, body));
        self.evaluator.frame = outer;
        passed
    }

    fn bind(&mut self, pattern: &Pattern, value: Symbol) -> Evaluation<()> {
        match pattern {
            Pattern::Bind { slot, .. } => self.evaluator.frame[*slot] = value,
            Pattern::Tuple(parts) => {
                require(items(&value)?.count() == parts.len())?;
                parts
                    .iter()
                    .zip(items(&value)?)
                    .try_for_each(|(part, item)| self.bind(part, item))?;
            }
        }
        Ok(())
    }

    /// Unrolls a range of fixed length. One that grows is passed whole, in stretches on which no condition changes.
    fn range(
        &mut self,
        pattern: &Pattern,
        bounds: [Line; 2],
        rest: &[Node],
        body: &Node,
    ) -> Evaluation<()> {
        let mut stretches = vec![bounds];
        while let Some([first, last]) = stretches.pop() {
            if let Some(steps) = last.minus(first)?.as_constant() {
                require(steps < LONGEST_UNROLLED)?;
                (0..=steps).try_for_each(|step| {
                    self.pass(pattern, first.offset(step)?.into(), rest, body)
                })?;
            } else if self.evaluator.order.at_most(first, last)? {
                require(self.evaluator.order.bounds.is_none())?;
                self.evaluator.order.bounds = Some([first, last]);
                let passed = self.pass(pattern, Line::VARIABLE.into(), rest, body);
                self.evaluator.order.bounds = None;
                match passed {
                    Err(Stop::Cut(cut)) => {
                        stretches.extend([[first, cut.offset(-1)?], [cut, last]])
                    }
                    other => other?,
                }
            }
        }
        Ok(())
    }

    fn option(&mut self, body: &Node) -> Evaluation<()> {
        let mut heaps = Vec::new();
        emit(
            &mut self.evaluator,
            self.component,
            self.slot,
            body,
            &mut heaps,
        )?;
        let least = i128::from(!self.has_zero);
        if heaps
            .iter()
            .any(|heap| heap.as_constant().is_some_and(|size| size < least))
        {
            return Ok(());
        }
        heaps.retain(|&heap| heap != Line::ZERO);
        let taken = heaps
            .iter()
            .try_fold(self.heap, |rest, &heap| rest.minus(heap))?;
        let amount = taken
            .as_constant()
            .and_then(|amount| usize::try_from(amount).ok())
            .ok_or(Stop::Unfit)?;
        let order = &mut self.evaluator.order;
        match heaps[..] {
            [heap] => {
                // The guard changes nothing where the heap left would be outside the domain anyway.
                if self.guard > heap.offset(-least)?.settles().1 {
                    order.from = order.from.max(self.guard);
                }
                *self.digits.entry(amount).or_default() |= ONE;
            }
            [one, other] if one.variable.abs() <= 1 => {
                order.from = order.from.max(self.guard);
                for heap in [one, other] {
                    let [first, last] = order.ends(heap)?;
                    let sizes = if heap.variable < 0 {
                        [last, first]
                    } else {
                        [first, last]
                    };
                    self.splits.entry(amount).or_default().push(sizes);
                }
            }
            _ => return Err(Stop::Unfit),
        }
        Ok(())
    }

    /// Checks that each amount that splits allows every split.
    fn finish(self) -> Evaluation<Digits> {
        let Self {
            evaluator: Evaluator { mut order, .. },
            mut digits,
            budget,
            ..
        } = self;
        let mut unequal = false;
        for (amount, ranges) in self.splits {
            let rest = self.heap.offset(-(amount as i128))?;
            let middle = rest.divided(2)?;
            order.at_most(Line::ZERO.offset(2)?, middle)?;
            let mut size = Line::ZERO.offset(1)?;
            while order.at_most(size, middle)? {
                budget.spend(ranges.len() as u64)?;
                if let Some(last) = end_of_range(&mut order, &ranges, size)? {
                    size = last.offset(1)?;
                } else {
                    require(size.plus(1, size)? == rest)?;
                    unequal = true;
                    break;
                }
            }
            let leaves_one =
                self.has_zero && end_of_range(&mut order, &ranges, Line::ZERO)?.is_some();
            *digits.entry(amount).or_default() |= if leaves_one { ONE | TWO } else { TWO };
        }
        Ok(Digits {
            from: usize::try_from(2 * order.from + 2).map_err(|_| Stop::Unfit)?,
            digits,
            unequal,
        })
    }
}

/// The last size in one of `ranges` that holds `size`.
fn end_of_range(order: &mut Order, ranges: &[[Line; 2]], size: Line) -> Evaluation<Option<Line>> {
    for &[first, last] in ranges {
        if order.at_most(first, size)? && order.at_most(size, last)? {
            return Ok(Some(last));
        }
    }
    Ok(None)
}

/// Appends the heaps of a position, all of which must lie on the line through `component`.
fn emit(
    evaluator: &mut Evaluator,
    component: &Component,
    slot: usize,
    node: &Node,
    heaps: &mut Vec<Line>,
) -> Evaluation<()> {
    match node.op {
        Op::End => Ok(()),
        Op::Binary(Binary::Add) => node
            .args
            .iter()
            .try_for_each(|arg| emit(evaluator, component, slot, arg, heaps)),
        Op::If => evaluator
            .branch(&node.args)
            .and_then(|branch| emit(evaluator, component, slot, branch, heaps)),
        Op::Def(id) => evaluator.call(id, &node.args, |evaluator, root| {
            emit(evaluator, component, slot, root, heaps)
        }),
        Op::Game(game) if game == component.game && heaps.len() < 4 => {
            for (index, (arg, fixed)) in node.args.iter().zip(&component.args).enumerate() {
                match evaluator.eval(arg)? {
                    heap if index == slot => heaps.push(heap.line()?),
                    other => require(matches!(other, Symbol::Known(value) if value == *fixed))?,
                }
            }
            Ok(())
        }
        _ => Err(Stop::Unfit),
    }
}

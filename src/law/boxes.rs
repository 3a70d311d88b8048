//! Counts the lost positions in a box of several variables by a law, with interval arithmetic.
//!
//! A box in which the law and the domain are each the same throughout is counted at once, and any other is halved.
//! So the work follows the borders of the lost region, and not its area. A law that repeats along its longest side is
//! counted a row at a time, over one period of each.

use super::formula::{Form, Law};
use super::gather::values_of;
use crate::analysis::WordInterval;
use crate::base::{Budget, Int, Result};
use crate::ir::{Binary, Machine, Node, Op};

/// A side must hold this many periods to be counted by rows.
const LEAST_PERIODS: i128 = 4;
/// A step along `axis` that leaves the node's value as it is, or with `may_drift` adds a fixed number to it. The other
/// variables must be points.
fn period(node: &Node, axis: usize, may_drift: bool, slots: &[WordInterval]) -> Option<i128> {
    let common = |may_drift: bool| {
        node.args.iter().try_fold(1, |all, arg| {
            Some(num_integer::lcm(all, period(arg, axis, may_drift, slots)?))
                .filter(|&all| all < WordInterval::LIMIT)
        })
    };
    match (&node.op, &node.args[..]) {
        _ if !node.mentions(axis) => Some(1),
        (Op::Slot(_), _) => may_drift.then_some(1),
        (Op::Binary(Binary::Add | Binary::Subtract), _) => common(may_drift),
        (Op::Binary(Binary::Multiply), [left, right])
            if !left.mentions(axis) || !right.mentions(axis) =>
        {
            common(may_drift)
        }
        (&Op::Binary(op @ (Binary::Divide | Binary::Remainder)), [number, divisor])
            if !divisor.mentions(axis) =>
        {
            common(false).or_else(|| {
                let divisor = WordInterval::of(divisor, slots)?;
                if divisor.width() > 0 || divisor.least <= 0 || !may_drift && op == Binary::Divide {
                    return None;
                }
                Some(period(number, axis, true, slots)? * divisor.least)
                    .filter(|&steps| steps < WordInterval::LIMIT)
            })
        }
        _ => common(false),
    }
}

impl Law {
    /// How many points of the box are won and how many lost, among those where `domain` holds. `domain` and the law have
    /// the same variables, of which `sides` gives the least and the greatest values.
    pub(crate) fn count_in_box(
        &self,
        sides: &[[Int; 2]],
        domain: &Node,
        budget: &Budget,
    ) -> Result<Option<[Int; 2]>> {
        let side = |[least, most]: &[Int; 2]| {
            Some(WordInterval {
                least: least.to_i64()?.max(0).into(),
                most: most.to_i64()?.into(),
            })
        };
        let volume = |sides: &[WordInterval]| {
            sides.iter().try_fold(1_u128, |all, side| {
                all.checked_mul((side.width() + 1).max(0) as u128)
            })
        };
        let whole = sides
            .iter()
            .map(side)
            .collect::<Option<smallvec::SmallVec<[WordInterval; 3]>>>();
        let (Form::Formula(function), Some(whole)) = (
            &self.form,
            whole.filter(|whole| volume(whole).is_some_and(|all| all > 0)),
        ) else {
            return Ok(None);
        };
        let steps = (function.body.count(|_| true) + domain.count(|_| true)) as u64 / 4;
        let mut won = 0_u128;
        let mut lost = 0_u128;
        let longest = (0..whole.len())
            .max_by_key(|&axis| whole[axis].width())
            .unwrap_or(0);
        let last_row: Vec<WordInterval> = whole
            .iter()
            .map(|side| WordInterval::point(side.most))
            .collect();
        let repeats = period(&function.body, longest, false, &last_row)
            .is_some_and(|period| LEAST_PERIODS * period <= whole[longest].width());
        // Each box comes with the number of like boxes that it stands for.
        let mut pending = vec![(whole, 1)];
        while let Some((mut sides, copies)) = pending.pop() {
            budget.spend(1 + steps)?;
            let inside = WordInterval::of(domain, &sides);
            if inside == Some(WordInterval::FALSE) {
                continue;
            }
            let is_inside = inside == Some(WordInterval::TRUE);
            let width = |axis: usize| sides[axis].width();
            // A law that repeats is split into rows before any row is split.
            let is_across = |axis: usize| repeats && axis != longest && width(axis) > 0;
            let widest = (0..sides.len())
                .max_by_key(|&axis| (is_across(axis), width(axis)))
                .unwrap_or(0);
            let WordInterval { least, most } = sides[widest];
            if repeats
                && widest == longest
                && is_inside
                && let Some(period) = period(&function.body, longest, false, &sides)
                    .filter(|&period| period <= most - least)
            {
                let length = most - least + 1;
                for (length, times) in [(period, length / period), (length % period, 1)]
                    .into_iter()
                    .filter(|&(length, _)| length > 0)
                {
                    sides[longest].most = least + length - 1;
                    pending.push((sides.clone(), copies * times as u128));
                }
                continue;
            }
            let value = if is_inside {
                WordInterval::of(&function.body, &sides)
            } else {
                None
            };
            let is_won = match value {
                Some(value) if value.least > 0 || value == WordInterval::point(0) => {
                    value.least > 0
                }
                _ if least == most => {
                    let point: Vec<Int> = sides.iter().map(|side| Int::from(side.least)).collect();
                    let frame = values_of(&point);
                    if !Machine::new(&self.program, budget).framed(
                        &frame,
                        frame.len(),
                        |machine| machine.test(domain),
                    )? {
                        continue;
                    }
                    self.at(&point, budget)?.first_wins()
                }
                _ => {
                    sides[widest].most = (least + most) / 2;
                    pending.push((sides.clone(), copies));
                    sides[widest] = WordInterval {
                        least: (least + most) / 2 + 1,
                        most,
                    };
                    pending.push((sides, copies));
                    continue;
                }
            };
            *if is_won { &mut won } else { &mut lost } += copies * volume(&sides).unwrap_or(0);
        }
        Ok(Some([won.into(), lost.into()]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::Program;
    use crate::lang::{self, Text};

    #[test]
    fn a_box_is_counted_as_its_points_are() {
        let budget = &Budget::unlimited();
        let domain = Node::slot(0).join(Binary::NotEqual, Node::slot(1) + 3);
        for text in [
            "max(a, b) * max(a, b) > a * b + min(a, b) * min(a, b)",
            "abs(a - b) > 1 and not (a % 7 <= b % 5)",
            "if a < 20 then isqrt(a * b) >= 9 else (a - 40) * (b - 9) / (b + 1) != -3",
            "(a xor b) % 3 == 0 or a % (b + 1) == 2",
            "(3 * a + b) % (b / 8 + 1) > 1",
            "a / (b % 3 + 1) % 2 == 0 or (a - 50) % 4 / 2 == b % 2",
            "(a / 3 + a % 2) % 2 == b % 2",
        ] {
            let mut program = Program::default();
            let function = lang::law(
                &mut program,
                &Text::closed("law", text),
                &["a".into(), "b".into()],
                budget,
            )
            .unwrap();
            let law = Law::unchecked(program, function, true);
            let points = (2..=70_i64)
                .flat_map(|a| (0..=55_i64).map(move |b| (a, b)))
                .filter(|(a, b)| *a != b + 3);
            let won = points
                .clone()
                .filter(|&(a, b)| law.at(&[a.into(), b.into()], budget).unwrap().first_wins())
                .count();
            let sides = [[2.into(), 70.into()], [0.into(), 55.into()]];
            let expected = [won.into(), (points.count() - won).into()];
            assert_eq!(
                law.count_in_box(&sides, &domain, budget).unwrap(),
                Some(expected),
                "{text}"
            );
        }
    }
}

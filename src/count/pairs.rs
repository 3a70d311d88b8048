//! Counts families such as `g(b - a)` or `g(a + 2 * b)` from the table of one line.
//!
//! The clauses must be linear inequalities in the two variables. The pairs that give one heap then form an interval,
//! which is counted at once. A polynomial weight is added up over it by Newton's forward differences.

use super::algebra::{linear, replaced, variable};
use super::form::{Form, line_through};
use super::question::{Distribution, Question};
use crate::analysis::WordInterval;
use crate::base::{Budget, Int, Result, effort};
use crate::engine::Column;
use crate::ir::{Binary, Machine, Node, Op, Run, Unary, Value, gaps};
use crate::solve::Solver;

/// No longer line is tabulated.
const LONGEST_TABLE: u64 = 1 << 31;
/// Each heap costs one value of the weight for each degree.
const HIGHEST_DEGREE: usize = 8;

/// In the new variables, this slot is the heap. The other is one of the old variables, which stays free.
const HEAP: usize = 0;
const FREE: usize = 1;

/// The family in the new variables.
struct Pairs {
    line: Run,
    /// For each inequality, the factors of the heap and of the free variable and a constant. Their sum is not negative.
    inequalities: Vec<[i128; 3]>,
    /// The weight, and its degree in the free variable.
    weight: Option<(Node, usize)>,
}

pub(super) fn count(
    question: &Question,
    longest: u64,
    solver: &mut Solver,
) -> Result<Option<Distribution>> {
    let Question {
        program,
        budget,
        form: Some(form),
        ..
    } = question
    else {
        return Ok(None);
    };
    let Some(Pairs {
        line,
        inequalities,
        weight,
    }) = Pairs::of(form)
    else {
        return Ok(None);
    };
    if line.last().saturate() >= longest.min(LONGEST_TABLE) {
        return Ok(None);
    }
    let steps = if longest < LONGEST_TABLE {
        effort::SEARCH
    } else {
        u64::MAX
    };
    let mut values = Column::default();
    solver.playing(&[line.template.clone().into()]).line(
        &line,
        question.need,
        &mut values,
        &budget.allowing(steps),
    )?;
    let mut machine = Machine::new(program, budget);
    let mut answer = Distribution::default();
    for (heap, value) in (line.first.saturate() as i128..).zip(values.iter()) {
        budget.spend(1)?;
        let (first, length) = interval_at(&inequalities, heap);
        if length <= 0
            || value.is_zero()
                && !machine.admits(&line.template.with(line.slot, Int::from(heap)))?
        {
            continue;
        }
        let mut sum = Int::ZERO;
        if let Some((weight, degree)) = &weight {
            let weight_at = |offset: i128| {
                let point = [heap, first + offset].map(|coordinate| Value::Int(coordinate.into()));
                machine.framed(&point, form.slots, |machine| machine.int(weight))
            };
            let samples = (0..length)
                .take(degree + 1)
                .map(weight_at)
                .collect::<Result<_>>()?;
            sum = polynomial_sum(samples, &length.into(), budget)?;
        }
        question.record(&mut answer, value, &length.into(), &sum)?;
    }
    Ok(Some(answer))
}

impl Pairs {
    fn of(form: &Form) -> Option<Self> {
        let bounds = form.bounds.as_ref().filter(|bounds| bounds.len() == 2)?;
        let call = &form.members.position;
        let slot = call
            .args
            .iter()
            .position(|arg| !matches!(arg.op, Op::Const(_)))?;
        let template = line_through(call, slot)?;
        let heaps = WordInterval::of(&call.args[slot], bounds).filter(|heaps| heaps.most >= 0)?;
        let first = heaps.least.max(0);
        let count = (heaps.most - first + 1).into();
        let line = Run {
            template,
            slot,
            first: first.into(),
            step: Int::ONE,
            count,
        };

        // A variable whose factor is 1 or -1 follows from the heap and the other variable.
        let factors = linear(&call.args[slot], &[0, 1])?;
        let solved = (0..2).find(|&index| factors[index].abs() == 1)?;
        let rest = variable(FREE) * Node::constant(factors[1 - solved].clone())
            + Node::constant(factors[2].clone());
        let solution = (variable(HEAP) - rest) * Node::constant(factors[solved].clone());
        let in_new_variables = |node: &Node| {
            replaced(node, &|old| {
                (old < 2).then(|| {
                    if old == solved {
                        solution.clone()
                    } else {
                        variable(FREE)
                    }
                })
            })
        };
        let mut inequalities = Vec::new();
        for gaps in form.conditions.iter().map(gaps) {
            // A condition with no gap is no comparison.
            if gaps.is_empty() {
                return None;
            }
            for gap in gaps {
                let parts = linear(&in_new_variables(&gap), &[HEAP, FREE])?;
                inequalities.push(
                    [parts[0].to_i64()?, parts[1].to_i64()?, parts[2].to_i64()?].map(i128::from),
                );
            }
        }
        let weight = match form.weight.as_ref().map(in_new_variables) {
            Some(weight) => Some((
                weight.clone(),
                degree(&weight).filter(|&degree| degree <= HIGHEST_DEGREE)?,
            )),
            None => None,
        };
        Some(Self {
            line,
            inequalities,
            weight,
        })
    }
}

/// The first value of the free variable that gives this heap, and how many there are.
fn interval_at(inequalities: &[[i128; 3]], heap: i128) -> (i128, i128) {
    // Every variable fits a word.
    let mut first = i128::from(i64::MIN);
    let mut last = i128::from(u64::MAX);
    for &[of_heap, of_free, constant] in inequalities {
        let rest = of_heap * heap + constant;
        match of_free {
            0 if rest < 0 => return (0, 0),
            0 => {}
            1 => first = first.max(-rest),
            -1 => last = last.min(rest),
            2.. => first = first.max(-rest.div_euclid(of_free)),
            _ => last = last.min(rest.div_euclid(-of_free)),
        }
    }
    (first, last - first + 1)
}

/// An upper bound on the degree of a node in the free variable, if it is a polynomial in that.
fn degree(node: &Node) -> Option<usize> {
    let mut degrees = node.args.iter().map(degree);
    match &node.op {
        _ if !node.mentions(FREE) => Some(0),
        Op::Slot(_) => Some(1),
        Op::Binary(Binary::Add | Binary::Subtract) | Op::Unary(Unary::Negate) => {
            degrees.try_fold(0, |highest, next| Some(highest.max(next?)))
        }
        Op::Binary(Binary::Multiply) => {
            degrees.try_fold(0, |sum: usize, next| sum.checked_add(next?))
        }
        Op::Binary(Binary::Power) => degrees
            .next()??
            .checked_mul(node.sides()?.2.as_int()?.to_usize()?),
        _ => None,
    }
}

/// The sum of the first `length` values of the polynomial of least degree that starts with `samples`.
fn polynomial_sum(mut samples: Vec<Int>, length: &Int, budget: &Budget) -> Result<Int> {
    let mut sum = Int::ZERO;
    let mut binomial = Int::ONE;
    for order in 0..samples.len() {
        budget.spend(samples.len() as u64)?;
        binomial = binomial * (length - Int::from(order)) / Int::from(order + 1);
        sum = sum + &samples[0] * &binomial;
        for index in 1..samples.len() - order {
            samples[index - 1] = &samples[index] - &samples[index - 1];
        }
    }
    Ok(sum)
}

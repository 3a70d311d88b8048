//! An upper bound on what a program takes over all the cases of an input, which may share a `total`.

use super::estimator::{Cost, Estimator, passes_of};
use super::prices::Prices;
use super::{HEAVIEST_INPUT, Usage};
use crate::base::{Budget, OrLimit, Result};
use crate::emit::bounds::{Bounds, Instance, Shape};
use crate::emit::unit::Unit;
use crate::ir::{Binary, Item, ListFunction, Node, Op, Problem, Statement};

/// An upper bound on a program's time and memory.
#[derive(Clone, Copy)]
pub(crate) struct Bound {
    pub usage: Usage,
    /// Whether it holds only for inputs of at most [`HEAVIEST_INPUT`] numbers and letters.
    pub assumes_weight: bool,
}

/// The bound on the whole program. It first charges every case at the largest size. While that exceeds `allowed`, it
/// tries each stated `total`, and last the assumption of [`HEAVIEST_INPUT`], to limit the sum of the sizes.
pub(in crate::emit) fn bound(
    unit: &Unit,
    problem: &Problem,
    bounds: &Bounds,
    prices: Prices,
    allowed: Usage,
    budget: &Budget,
) -> Result<Bound> {
    let parts = Estimator::new(unit, bounds, bounds, prices).parts(problem);
    let cases = cases_bound(problem, bounds);
    let mut best = Bound {
        usage: (parts.once + parts.each_case.times(cases)).usage(),
        assumes_weight: false,
    };
    let has_one_level = problem
        .statements
        .iter()
        .filter(|statement| statement.is_cases())
        .count()
        == 1;
    if !has_one_level
        || (parts.once + parts.each_case)
            .usage()
            .excess(allowed)
            .is_some()
    {
        return Ok(best);
    }
    let stated = problem.totals().map(|(term, most)| {
        (
            summed_variables(term, &bounds.instances[0]),
            most.saturate(),
            false,
        )
    });
    for (slots, total, assumes_weight) in
        stated.chain([(sizes_in_a_case(problem), HEAVIEST_INPUT, true)])
    {
        if slots.is_empty() || best.usage.excess(allowed).is_none() {
            continue;
        }
        let cost_up_to = |size: u64| {
            let capped = problem.capped(&slots, &size.into());
            let sizes = Bounds::of_problem(unit, &capped, budget).or_limit()?;
            Ok(sizes.map_or(parts.each_case, |sizes| {
                Estimator::new(unit, bounds, &sizes, prices)
                    .parts(&capped)
                    .each_case
            }))
        };
        let shared = shared_out(cases, total, parts.each_case, cost_up_to)?;
        let usage = (parts.once + shared.or(parts.each_case)).usage();
        if usage.operations < best.usage.operations {
            best = Bound {
                usage,
                assumes_weight,
            };
        }
    }
    Ok(best)
}

/// The most times that the statements after the first `cases` can run.
pub(in crate::emit) fn cases_bound(problem: &Problem, bounds: &Bounds) -> u64 {
    problem
        .statements
        .iter()
        .find_map(|statement| passes_of(statement, &bounds.instances[0]))
        .unwrap_or(1)
}

/// The cost of so many cases whose sizes add up to at most `total`.
///
/// The cases are grouped by size, between consecutive powers of two. For some threshold, every case is charged as if it
/// had the threshold size, and the larger ones also pay the highest cost per unit of size of any larger group. The best
/// threshold gives the bound.
fn shared_out(
    cases: u64,
    total: u64,
    max_cost: Cost,
    cost_up_to: impl Fn(u64) -> Result<Cost>,
) -> Result<Cost> {
    let mut classes = Vec::new();
    for size in (0..u64::BITS).map(|bits| 1_u64 << bits) {
        let cost = cost_up_to(size.min(total))?;
        classes.push((size / 2 + 1, cost));
        if size >= total || cost.operations >= max_cost.operations {
            break;
        }
    }
    let charged_from = |last_small: usize| {
        let large = classes[last_small + 1..]
            .iter()
            .map(|(least_size, cost)| cost.times(total / least_size + 1));
        let (_, small) = classes[last_small];
        small.times(cases) + large.fold(Cost::default(), Cost::or)
    };
    Ok((0..classes.len())
        .map(charged_from)
        .min_by_key(|cost| cost.operations)
        .unwrap_or(max_cost))
}

/// The variables whose value or length is at most the term of a `total`.
fn summed_variables(term: &Node, main: &Instance) -> Vec<usize> {
    match (&term.op, &term.args[..]) {
        (Op::Slot(slot), _) => vec![*slot],
        (
            Op::Function(ListFunction::Len),
            [
                Node {
                    op: Op::Slot(slot), ..
                },
            ],
        ) if matches!(main.slots[*slot], Shape::Text { .. }) => {
            vec![*slot]
        }
        (Op::Binary(Binary::Add), parts) => parts
            .iter()
            .flat_map(|part| summed_variables(part, main))
            .collect(),
        _ => Vec::new(),
    }
}

/// The variables that decide the size of a case: its counts and its words.
fn sizes_in_a_case(problem: &Problem) -> Vec<usize> {
    let mut slots = Vec::new();
    for item in problem
        .statements
        .iter()
        .skip_while(|statement| !statement.is_cases())
        .flat_map(Statement::items)
    {
        match item {
            Item::Integer { variable, .. } if problem.is_size(variable.slot) => {
                slots.push(variable.slot)
            }
            Item::Word { variable, .. } => slots.push(variable.slot),
            _ => {}
        }
    }
    slots
}

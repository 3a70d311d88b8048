//! Counts `g(a) + g(b) + g(c)` over `a <= b <= c`, or over `a < b < c`, from the histogram of one line.
//!
//! Under each character of the Walsh-Hadamard transform the members of the line are signs. The sum of their products
//! over all choices is a complete or an elementary symmetric polynomial, which Newton's identities give from the sums
//! of powers. A weight of the form `f(a) + f(b) + f(c)` follows from the derivative of the same identities.

use super::algebra::{at_most, expanded, mentions_any, replaced, sum_of, variable};
use super::convolution::Transform;
use super::form::{Form, Loop};
use super::question::{CountPart, Distribution, Question};
use crate::analysis::reasoning::Reasoner;
use crate::base::{Int, Result, effort};
use crate::ir::{Binary, Node, Op};
use crate::solve::Need;

/// The variables run through every rising sequence in `first..=last`.
struct Chain {
    first: Int,
    last: Int,
    may_repeat: bool,
}

pub(super) fn count(
    question: &Question,
    longest: u64,
    count_part: &mut CountPart,
) -> Result<Option<Distribution>> {
    let Question {
        budget,
        form: Some(form),
        ..
    } = question
    else {
        return Ok(None);
    };
    let variables = question.variables();
    let chosen = variables.len();
    let Some(position) = same_for_each(&form.members.terms(), &variables) else {
        return Ok(None);
    };
    let (weight, constant) = match &form.weight {
        Some(weight) if let Some((each, constant)) = symmetric_sum(weight, &variables) => {
            (Some(each), constant)
        }
        Some(_) => return Ok(None),
        None => (None, Int::ZERO),
    };
    let Some(Chain {
        first,
        last,
        may_repeat,
    }) = chain(question, form)?
    else {
        return Ok(None);
    };
    if (&last - &first).saturate() > longest {
        return Ok(None);
    }
    let binds_first = |clause: &&Node| clause.simple_loop().is_some_and(|(index, _)| index == 0);
    let mut clause = form
        .members
        .clauses
        .iter()
        .find(binds_first)
        .expect("each variable has a loop")
        .clone();
    clause.args = vec![Node::binary(
        Binary::Through,
        Node::constant(first),
        Node::constant(last),
    )];
    let part = question.part_over(form, vec![clause], position, weight)?;
    let line = count_part(&question.about(&part, Need::Value)?)?;

    let transform = Transform::spanning(line.members.keys().chain(line.weights.keys()), budget)?;
    let mut members = transform.forward(&line.members, budget)?;
    let mut weights = transform.forward(&line.weights, budget)?;
    // An even power of a sign is 1, as under the first character.
    let even = |spectrum: &[Int]| {
        if may_repeat {
            spectrum[0].clone()
        } else {
            -&spectrum[0]
        }
    };
    let even_members = even(&members);
    let even_weights = even(&weights);
    for (members, weights) in members.iter_mut().zip(&mut weights) {
        budget.spend((chosen * chosen) as u64)?;
        let mut polynomials = vec![Int::ONE];
        while polynomials.len() < chosen {
            polynomials.push(
                newton_sum(&polynomials, members, &even_members) / Int::from(polynomials.len()),
            );
        }
        *members = newton_sum(&polynomials, members, &even_members) / Int::from(chosen);
        *weights = newton_sum(&polynomials, weights, &even_weights) + &constant * &*members;
    }
    let mut answer = Distribution::default();
    for (value, members) in transform.inverse(members, budget)? {
        question.record(&mut answer, value, &members, &Int::ZERO)?;
    }
    for (value, weight) in transform.inverse(weights, budget)? {
        question.record(&mut answer, value, &Int::ZERO, &weight)?;
    }
    Ok(Some(answer))
}

/// The sum in Newton's identity for the next degree, given the polynomials of all lower degrees.
fn newton_sum(polynomials: &[Int], odd_powers: &Int, even_powers: &Int) -> Int {
    let powers = [odd_powers, even_powers].into_iter().cycle();
    polynomials
        .iter()
        .rev()
        .zip(powers)
        .fold(Int::ZERO, |sum, (polynomial, power)| {
            sum + polynomial * power
        })
}

/// The sum of the terms in the first variable, if every other variable has the same terms and no term has two or none.
fn same_for_each(terms: &[&Node], variables: &[usize]) -> Option<Node> {
    let terms_of = |index: usize| -> Vec<Node> {
        let renamed = |term: &&Node| replaced(term, &|slot| (slot == index).then(|| variable(0)));
        terms
            .iter()
            .filter(|term| term.mentions(index))
            .map(renamed)
            .collect()
    };
    let first = terms_of(0);
    let is_symmetric = variables.len() > 1
        && first.len() * variables.len() == terms.len()
        && first
            .iter()
            .all(|term| !mentions_any(term, &variables[1..]))
        && variables.iter().all(|&index| terms_of(index) == first);
    is_symmetric.then(|| {
        if first.is_empty() {
            0.into()
        } else {
            sum_of(first)
        }
    })
}

/// `f` and `c`, if the weight is `f(a) + f(b) + ... + c`.
fn symmetric_sum(weight: &Node, variables: &[usize]) -> Option<(Node, Int)> {
    let alone: Vec<Vec<usize>> = variables.iter().map(|&index| vec![index]).collect();
    let mut constant = Int::ZERO;
    let mut terms = Vec::new();
    for product in expanded(weight, &alone)? {
        let varying = product
            .factors
            .into_iter()
            .filter(|factor| *factor != 1.into());
        match varying.reduce(|left, right| Node::binary(Binary::Multiply, left, right)) {
            Some(term) => terms.push(term * Node::constant(product.coefficient)),
            None => constant = constant + product.coefficient,
        }
    }
    Some((
        same_for_each(&terms.iter().collect::<Vec<_>>(), variables)?,
        constant,
    ))
}

/// The chain, if the clauses say just what it does, in whatever order and form.
fn chain(question: &Question, form: &Form) -> Result<Option<Chain>> {
    let mut loops: Vec<&Loop> = form.loops.iter().collect();
    let conditions = &form.conditions;
    let budget = &question.budget.allowing(effort::PASSING);
    let reasoner = Reasoner::new(question.program, budget);
    let implies = |premises: &[Node], conclusion: &Node| {
        reasoner.rules_out(&[premises, &[!conclusion.clone()]].concat())
    };
    let compared = |op, low: usize, high: usize| Node::binary(op, variable(low), variable(high));
    // A variable's rank is the number of variables that are never above it.
    let mut ranks = vec![0; loops.len()];
    for (high, rank) in ranks.iter_mut().enumerate() {
        for low in 0..loops.len() {
            *rank += usize::from(implies(conditions, &compared(Binary::AtMost, low, high))?);
        }
    }
    loops.sort_by_key(|each| ranks[each.variable]);
    let [least, .., greatest] = &loops[..] else {
        return Ok(None);
    };
    let (Op::Const(first), Op::Const(last)) = (&least.first.op, &greatest.last.op) else {
        return Ok(None);
    };
    let may_repeat = !implies(
        conditions,
        &compared(Binary::Less, least.variable, loops[1].variable),
    )?;
    let order = if may_repeat {
        Binary::AtMost
    } else {
        Binary::Less
    };
    let mut chain: Vec<Node> = loops
        .windows(2)
        .map(|pair| compared(order, pair[0].variable, pair[1].variable))
        .collect();
    chain.push(at_most(least.first.clone(), variable(least.variable)));
    chain.push(at_most(variable(greatest.variable), greatest.last.clone()));
    for (premises, conclusions) in [(conditions, &chain), (&chain, conditions)] {
        for conclusion in conclusions {
            if !implies(premises, conclusion)? {
                return Ok(None);
            }
        }
    }
    Ok(Some(Chain {
        first: first.int()?.clone(),
        last: last.int()?.clone(),
        may_repeat,
    }))
}

//! Lemmas about xor: its group laws, its bounds, and its lowest bit.

use std::collections::BTreeMap;

use super::lemmas::{Lemmas, Met, Proposals};
use super::model::Model;
use super::terms::{Head, Number, Term, Terms};

/// How many equations are added up at most, in search of a short one.
const MOST_COMBINED: usize = 3;
/// A round gives at most this many lemmas from such sums. Most of any more would say the same.
const MOST_CONSEQUENCES: usize = 4;

/// Terms whose xor is 0.
#[derive(Clone, Default)]
struct Equation {
    terms: Vec<Met>,
    /// The values other than 0 that an odd number of them have.
    odd_values: Vec<Number>,
}

fn toggle(values: &mut Vec<Number>, value: Number) {
    match values.binary_search(&value) {
        Ok(place) => _ = values.remove(place),
        Err(place) => values.insert(place, value),
    }
}

/// Each xor with its arguments.
fn equations(lemmas: &Lemmas, model: &Model) -> Vec<Equation> {
    let mut equations = Vec::new();
    for xor in lemmas.met(|head| *head == Head::Xor) {
        let mut equation = Equation::default();
        for term in lemmas
            .terms
            .xor_parts(xor.term)
            .into_iter()
            .chain([xor.term])
        {
            equation.terms.push(Met { term, ..xor });
            if model.value(term) != 0 {
                toggle(&mut equation.odd_values, model.value(term));
            }
        }
        equations.push(equation);
    }
    equations
}

/// Of numbers whose xor is 0: if all but one are natural then so is that one, and it is at most their sum.
fn bounds(terms: &Terms, all: &[Term]) -> impl Iterator<Item = Term> {
    all.iter().map(move |&one| {
        let others = all.iter().copied().filter(|&other| other != one);
        let sum = terms.linear(others.clone().map(|other| (1, other)), 0);
        terms.implies(
            others.map(|other| terms.natural(other)),
            terms.and([terms.natural(one), terms.at_most(one, sum)]),
        )
    })
}

/// Whether a few values break what the lemmas on bounds and parity would say of them, if their xor were 0.
fn is_absurd(values: &[Number], with_parity: bool) -> bool {
    let sum = values
        .iter()
        .fold(0, |sum: Number, &value| sum.saturating_add(value));
    match values {
        [_] | [_, _] => true,
        [least, _, most] => *least > 0 && *most > sum - most || with_parity && sum % 2 != 0,
        _ => false,
    }
}

/// What an equation comes to, given the equalities among its terms that hold in the model.
fn consequence(terms: &Terms, equations: &[&Equation], model: &Model) -> Met {
    let all: Vec<Met> = equations
        .iter()
        .flat_map(|equation| equation.terms.clone())
        .collect();
    let mut odd: Vec<Term> = all.iter().map(|met| met.term).collect();
    odd.retain(|&term| all.iter().filter(|met| met.term == term).count() % 2 == 1);
    odd.sort_unstable();
    odd.dedup();
    let mut premises = Vec::new();
    let mut unpaired: BTreeMap<Number, Term> = BTreeMap::new();
    for term in odd {
        match model.value(term) {
            0 => premises.push(terms.is_zero(term)),
            value if let Some(other) = unpaired.remove(&value) => {
                premises.push(terms.equal(term, other))
            }
            value => _ = unpaired.insert(value, term),
        }
    }
    let left: Vec<Term> = unpaired.into_values().collect();
    let conclusion = match left[..] {
        [only] => terms.is_zero(only),
        [first, second] => terms.equal(first, second),
        _ => terms.and(
            bounds(terms, &left)
                .chain([has_even_sum(terms, &left)])
                .filter(|&truth| !model.holds(truth)),
        ),
    };
    Met {
        term: terms.implies(premises, conclusion),
        generation: 0,
    }
}

fn has_even_sum(terms: &Terms, all: &[Term]) -> Term {
    !terms.is_odd(terms.linear(all.iter().map(|&term| (1, term)), 0))
}

/// The consequences that the model breaks, of sums of as few equations as give any.
fn consequences(
    terms: &Terms,
    equations: &[Equation],
    with_parity: bool,
    model: &Model,
) -> Proposals {
    let mut sums: Vec<(Vec<usize>, Vec<Number>)> = vec![Default::default()];
    for _ in 0..MOST_COMBINED {
        let mut longer = Vec::new();
        for (members, values) in &sums {
            for (next, equation) in equations
                .iter()
                .enumerate()
                .skip(members.last().map_or(0, |last| last + 1))
            {
                let mut sum = values.clone();
                equation
                    .odd_values
                    .iter()
                    .for_each(|&value| toggle(&mut sum, value));
                let is_linked = sum.len() < values.len() + equation.odd_values.len();
                if members.len() + 1 < MOST_COMBINED || is_linked {
                    longer.push(([&members[..], &[next]].concat(), sum));
                }
            }
        }
        sums = longer;
        let absurd = sums
            .iter()
            .filter(|(_, values)| is_absurd(values, with_parity));
        let found: Proposals = absurd
            .take(MOST_CONSEQUENCES)
            .map(|(members, _)| {
                consequence(
                    terms,
                    &members
                        .iter()
                        .map(|&member| &equations[member])
                        .collect::<Vec<_>>(),
                    model,
                )
            })
            .collect();
        if !found.is_empty() {
            return found;
        }
    }
    Vec::new()
}

pub(super) fn lemmas(lemmas: &mut Lemmas, model: &Model) -> Proposals {
    let terms = lemmas.terms;
    let equations = equations(lemmas, model);
    let mut proposals = consequences(terms, &equations, false, model);
    for equation in &equations {
        let all: Vec<Term> = equation.terms.iter().map(|met| met.term).collect();
        proposals.extend(bounds(terms, &all).map(|term| Met {
            term,
            generation: 0,
        }));
    }
    proposals
}

/// Numbers whose xor is 0 have an even sum. That brings quotients, which slow the search, so it is said late.
pub(super) fn parities(lemmas: &mut Lemmas, model: &Model) -> Proposals {
    consequences(lemmas.terms, &equations(lemmas, model), true, model)
}

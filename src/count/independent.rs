//! Counts sums whose parts share no variable, such as `g(a) + h(b, c)`, by counting each part alone.
//!
//! The value of a sum is the xor of the values of its parts, so its histogram is the convolution of theirs. A weight
//! is expanded into products with one factor for each part, and each product is convolved in the same way.

use super::algebra::{expanded, groups, mentions_any, sum_of, variable};
use super::convolution::Transform;
use super::question::{CountPart, Distribution, Question};
use crate::base::{Int, Result};
use crate::ir::{Binary, Node};
use crate::solve::{Histogram, Need};

pub(super) fn count(
    question: &Question,
    most: u64,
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
    let terms = form.members.terms();
    let mut links: Vec<Node> = terms.iter().copied().cloned().collect();
    for clause in &form.members.clauses {
        links.push(match clause.simple_loop() {
            Some((index, range)) => Node::binary(Binary::In, variable(index), range.clone()),
            None => clause.clone(),
        });
    }
    let variables = question.variables();
    let groups = groups(variables.len(), &links);
    if groups.len() < 2
        || groups
            .iter()
            .any(|group| form.volume(group.iter().copied()) > most)
    {
        return Ok(None);
    }
    let products = form
        .weight
        .as_ref()
        .map_or(Some(Vec::new()), |weight| expanded(weight, &groups));
    let Some(products) = products else {
        return Ok(None);
    };

    // For each group, its histogram of members, and then that of its factor in each product.
    let mut histograms: Vec<Vec<Histogram>> = Vec::new();
    for (index, group) in groups.iter().enumerate() {
        // Terms with no variable join the first group.
        let belongs = |term: &&&Node| {
            mentions_any(term, group) || index == 0 && !mentions_any(term, &variables)
        };
        let position = sum_of(
            terms
                .iter()
                .filter(belongs)
                .map(|&term| term.clone())
                .collect(),
        );
        let mut weighed = |weight: Option<&Node>| {
            let part = question.part(form, group, position.clone(), weight.cloned())?;
            count_part(&question.about(&part, Need::Value)?)
        };
        let mut factors = vec![Node::from(1)];
        let mut by_factor = vec![weighed(None)?.members];
        for factor in products.iter().map(|product| &product.factors[index]) {
            by_factor.push(match factors.iter().position(|earlier| earlier == factor) {
                Some(earlier) => by_factor[earlier].clone(),
                None => weighed(Some(factor))?.weights,
            });
            factors.push(factor.clone());
        }
        histograms.push(by_factor);
    }

    let transform = Transform::spanning(
        histograms.iter().flatten().flat_map(Histogram::keys),
        budget,
    )?;
    let convolved = |place: usize, coefficient: &Int| {
        let mut spectrum = transform.constant(coefficient, budget)?;
        for by_factor in &histograms {
            for (product, factor) in spectrum
                .iter_mut()
                .zip(transform.forward(&by_factor[place], budget)?)
            {
                *product = &*product * factor;
            }
        }
        transform.inverse(spectrum, budget)
    };
    let mut answer = Distribution::default();
    for (value, members) in convolved(0, &Int::ONE)? {
        question.record(&mut answer, value, &members, &Int::ZERO)?;
    }
    for (index, product) in products.iter().enumerate() {
        for (value, weight) in convolved(index + 1, &product.coefficient)? {
            question.record(&mut answer, value, &Int::ZERO, &weight)?;
        }
    }
    Ok(Some(answer))
}

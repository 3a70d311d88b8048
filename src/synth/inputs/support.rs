//! Tests a law of an input on fresh examples, and keeps it only if they are enough to bear it out.

use super::{Examples, HANDFUL};
use crate::base::{Budget, Result, effort};
use crate::ir::{Args, Node, Program, Value};

/// How often a law may be refuted before the search ends.
const MOST_REFUTATIONS: usize = 3;
/// With fewer examples than this there is no law. So it is if a [`HANDFUL`] shows an outcome less often than that.
const FEWEST_EXAMPLES: usize = 6;
const FEWEST_OF_AN_OUTCOME: usize = 3;
/// A handful allows only a law as short as `n % 2 == 1`, give or take an operation.
const SHORTEST_SIZE: usize = 7;
/// Each symbol of a longer law is one of about eight, so it must be paid for by three bits of evidence.
const BITS_FOR_A_SYMBOL: f64 = 3.0;
/// A law that is longer than this is more likely an accident than not.
const LONGEST_SIZE: usize = 48;

/// Gives examples that it has not given before.
type Source<'s> = dyn FnMut() -> Result<Vec<(Args, i64)>> + 's;

impl Examples {
    /// A law that fits these examples and the fresh ones, which join them. `constants` are the numbers that the rules
    /// state, ascending.
    pub(crate) fn supported_law(
        &mut self,
        constants: &[i64],
        fresh: &mut Source,
        budget: &Budget,
    ) -> Result<Option<Node>> {
        for _ in 0..MOST_REFUTATIONS {
            // The rules may change at any number that they state, so the examples must pass them all.
            let falls_short = constants
                .last()
                .is_some_and(|&largest| largest as u64 >= self.reach());
            if self.rows.len() < FEWEST_EXAMPLES || falls_short {
                break;
            }
            self.sort();
            let Some(law) = self.fitting_law(constants, effort::PASSING, budget)? else {
                break;
            };
            self.rows.extend(fresh()?);
            if self
                .misfit(&self.function(law.clone()), &Program::default(), budget)?
                .is_none()
            {
                return Ok((law.size() <= longest_credible(self)).then_some(law));
            }
        }
        Ok(None)
    }

    /// Puts the smallest inputs first.
    pub(crate) fn sort(&mut self) {
        let size = |value: &Value| value.weight() + extent(value);
        self.rows
            .sort_by_cached_key(|(input, _)| input.iter().map(size).sum::<u64>());
    }

    /// The largest number or length in any example.
    pub(crate) fn reach(&self) -> u64 {
        let values = self.rows.iter().flat_map(|(input, _)| input);
        values.map(extent).max().unwrap_or(0)
    }
}

/// The largest number or length in a value.
fn extent(value: &Value) -> u64 {
    match value {
        Value::Int(number) => number.abs().saturate(),
        Value::List(list) => list
            .items
            .iter()
            .map(extent)
            .fold(list.items.len() as u64, u64::max),
        other => other.length().map_or(0, |length| length.saturate()),
    }
}

/// The size of the longest law that the examples could support.
fn longest_credible(examples: &Examples) -> usize {
    let count = examples.rows.len();
    let lost = examples
        .rows
        .iter()
        .filter(|(_, value)| *value == 0)
        .count();
    let rarer = lost.min(count - lost);
    if count < HANDFUL {
        return if rarer < FEWEST_OF_AN_OUTCOME {
            0
        } else {
            SHORTEST_SIZE
        };
    }
    // The bits that it takes to say which examples have the rarer outcome. A value says at least one more.
    let chosen: f64 = (0..rarer)
        .map(|taken| ((count - taken) as f64 / (taken + 1) as f64).log2())
        .sum();
    let valued = if examples.winner { 0 } else { count - lost };
    (((chosen + valued as f64) / BITS_FOR_A_SYMBOL) as usize).clamp(SHORTEST_SIZE, LONGEST_SIZE)
}

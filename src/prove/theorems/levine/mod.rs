//! Games that take from 1 to `f(n)` tokens, where `f(0) = 0` and `f` grows by 0 or 1 at a time (Levine, 2006).
//!
//! The heaps from `n - f(n)` to `n` hold the values `0..=f(n)` once each. So where `f` has just grown, the value is
//! `f(n)`. Elsewhere it is that of `n - f(n) - 1`, the heap that has just gone out of reach.
//!
//! `recurrence` holds a law to that. It needs `f`, which comes from the automaton of the moves, or from `roots` if `f`
//! takes a root or divides by a variable.

mod recurrence;
mod roots;

use super::theorem::{KnownLaw, Theorem};
use crate::analysis::canonical;
use crate::base::{Budget, Result};
use crate::ir::{Function, Program, Slice};
use crate::prove::reading::{Reader, Table};
use crate::prove::{Argument, Claims, words};
use roots::Limit;

const NAME: &str = "Levine's theorem for taking at most f(n)";
const PROOF: [&str; 4] = [
    "The rules take from 1 to f(n) tokens from a heap of n, where f(0) = 0 and f grows by 0 or 1 at a time.",
    "First half. Suppose that the heaps from n - 1 - f(n - 1) to n - 1 hold the values 0 to f(n - 1), once each. \
     If f(n) is greater than f(n - 1), these are the options of n, whose value is then f(n).",
    "Second half. Otherwise the options are all of them but n - f(n) - 1, so n has that heap's value. Either way \
     the same now holds for n.",
    "Each case of the law is this recurrence, taken once or several times. Automata check that, and the form of f.",
];

pub(super) struct Levine;

impl Theorem for Levine {
    fn applies(&self, program: &Program, slice: &Slice, _: &Budget) -> Result<bool> {
        Ok(Limit::of(program, slice).is_some())
    }

    fn laws(
        &self,
        program: &Program,
        slice: &Slice,
        names: &[String],
        _: &Budget,
    ) -> Result<Vec<KnownLaw>> {
        let laws = Limit::of(program, slice).map_or_else(Vec::new, |limit| limit.laws());
        Ok(laws
            .into_iter()
            .map(|body| KnownLaw::built(names, body))
            .collect())
    }

    fn prove_from_rules(&self, claims: &Claims, budget: &Budget) -> Result<Option<Argument>> {
        let claim = &claims.all[0];
        let Some(limit) = Limit::of(claims.program, &claim.slice) else {
            return Ok(None);
        };
        let holds = limit.gives(&canonical::law(claims.program, &claim.law), budget)?;

        Ok(holds.then(|| words::by_theorem(claims, NAME, false, &PROOF)))
    }

    fn prove_from_table(
        &self,
        reader: &Reader,
        law: &Function,
        table: &Table,
    ) -> Result<Option<Argument>> {
        let holds = law.body.recurs() && recurrence::follows_from_table(reader, law, table)?;
        Ok(holds.then(|| Argument::by_theorem(NAME, false, PROOF)))
    }
}

//! Take-away games in which a move of `t` lets the next player take up to `f(t)`, where `f` never falls (Schwenk, 1970).
//!
//! Let `h` run through 1, and then each time the last `h` plus the least `h'` so far with `f(h') >= h`, while there is
//! one. Write a heap greedily as a sum of these. Its least part is the least amount that wins.

mod form;
mod law;
mod strategy;

use super::theorem::{KnownLaw, Theorem};
use crate::analysis::canonical;
use crate::base::{Budget, Result};
use crate::ir::{Node, Program, Slice};
use crate::prove::{Argument, Claims, words};
use form::TakeAway;
use law::WrittenLaw;
pub(crate) use strategy::Strategy;

const NAME: &str = "Schwenk's theorem for taking at most f(the last take)";
const PROOF: [&str; 4] = [
    "The rules. A move takes t >= 1 tokens from a heap, so play ends. It lets the next player take up to f(t), where f \
     never falls.",
    "The parts. Let the first term be 1, and let each next term be the last one, h, plus the least term h' with \
     f(h') >= h, for as long as there is one. Write the heap as a sum of terms, taking the largest each time. Then each \
     part a and the next larger part b have f(a) < b. The law says that the first player wins exactly if the least part \
     may be taken.",
    "First half. Taking the least part a leaves an empty heap, or one whose least part is more than f(a). So the \
     opponent may not take that part.",
    "Second half. Taking an amount t that is less than the least part leaves a heap whose least part is at most f(t). So \
     the opponent may take that part.",
];

pub(super) struct Schwenk;

impl Theorem for Schwenk {
    fn laws(
        &self,
        program: &Program,
        slice: &Slice,
        names: &[String],
        budget: &Budget,
    ) -> Result<Vec<KnownLaw>> {
        let Some(form) = TakeAway::of(program, slice, budget) else {
            return Ok(Vec::new());
        };
        // Under these limits the terms are powers of 2 and Fibonacci numbers, which have plainer laws.
        if [1, 2]
            .iter()
            .any(|&factor| form.next_limit == Node::slot(slice.slots.len()) * factor)
        {
            return Ok(Vec::new());
        }
        let known = |written: WrittenLaw| KnownLaw {
            function: written.law,
            is_for_winner: true,
            definitions: Some((written.program, written.definitions)),
        };
        Ok(WrittenLaw::new(program, names, &form, budget)?
            .map(known)
            .into_iter()
            .collect())
    }

    fn prove_from_rules(&self, claims: &Claims, budget: &Budget) -> Result<Option<Argument>> {
        let claim = &claims.all[0];
        let Some(form) = TakeAway::of(claims.program, &claim.slice, budget) else {
            return Ok(None);
        };
        let Some(written) = WrittenLaw::new(
            claims.program,
            &claim.slice.names(claims.program),
            &form,
            budget,
        )?
        else {
            return Ok(None);
        };
        if !canonical::are_same_laws(
            (claims.program, &claim.law),
            (&written.program, &written.law),
        ) {
            return Ok(None);
        }

        let strategy = Some(Strategy { form, written }.into());
        Ok(Some(Argument {
            strategy,
            ..words::by_theorem(claims, NAME, true, &PROOF)
        }))
    }
}

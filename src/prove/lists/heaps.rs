//! A list in which each move changes one entry, whatever the others are, is a sum of heaps. So the law of one heap decides it.

use crate::base::{Budget, Result};
use crate::ir::{Function, ListFunction, Op, Program, Sort};
use crate::prove::{Argument, Claim, Claims, Decision, theorems, words};
use crate::rewrite::{as_one_heap, for_one_heap};

/// A claim about one heap, with the rules in which the game takes that in the place of a list.
pub(crate) struct OneHeap {
    program: Program,
    claim: Claim,
}

impl OneHeap {
    pub(crate) fn claims(&self) -> Claims<'_> {
        Claims {
            program: &self.program,
            misere: false,
            all: std::slice::from_ref(&self.claim),
        }
    }
}

/// The place of the list among variables of these sorts, if all the others are integers.
pub(super) fn only_list(sorts: &[Sort]) -> Option<usize> {
    let place = sorts.iter().position(|sort| *sort == Sort::List)?;
    (sorts.iter().filter(|sort| **sort != Sort::Integer).count() == 1).then_some(place)
}

impl Claims<'_> {
    /// The claim that the first one comes to, if its law is a xor over a list that is a sum of heaps, or says that such
    /// a xor is not 0.
    pub(crate) fn of_one_heap(&self, sorts: &[Sort], budget: &Budget) -> Result<Option<OneHeap>> {
        let Claim { slice, law } = &self.all[0];
        let value = theorems::value_within(law).unwrap_or_else(|| law.clone());
        let (Some(list), Op::Function(ListFunction::NimSum), false) =
            (only_list(sorts), &value.body.op, self.misere)
        else {
            return Ok(None);
        };
        let Some(body) =
            for_one_heap(&value.body.args[0], list, 0.into()).filter(|body| !body.recurs())
        else {
            return Ok(None);
        };
        Ok(
            as_one_heap(self.program, slice.game, slice.slots[list], budget)?.map(|program| {
                let law = Function::built("law", slice.names(&program), body).into();
                OneHeap {
                    program,
                    claim: Claim {
                        slice: slice.clone(),
                        law,
                    },
                }
            }),
        )
    }

    pub(super) fn by_heaps(&self, sorts: &[Sort], budget: &Budget) -> Result<Option<Argument>> {
        let Some(heap) = self.of_one_heap(sorts, budget)? else {
            return Ok(None);
        };
        Ok(match heap.claims().prove(budget)? {
            Decision::Proved(argument) if !argument.is_for_winner => {
                Some(words::by_heaps(self, argument))
            }
            _ => None,
        })
    }
}

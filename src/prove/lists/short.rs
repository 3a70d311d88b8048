//! Decides a law for lists of a few entries of any size, where no move changes the length.

use super::heaps::only_list;
use crate::base::{Budget, OrLimit, Result};
use crate::ir::{Args, Slice, Sort, Value};
use crate::prove::{Claim, Claims, Decision};
use crate::rewrite::{MOST_INTEGERS, add_unrolled, unrolled_law};

pub(crate) enum ShortLists {
    /// The law holds for lists of 1 to this many entries. That may be none.
    Hold { longest: usize },
    /// It is wrong at these variables.
    Fail(Args),
}

impl Claims<'_> {
    pub(crate) fn for_short_lists(&self, sorts: &[Sort], budget: &Budget) -> Result<ShortLists> {
        let mut longest = 0;
        while let Some(list) = only_list(sorts).filter(|_| longest + sorts.len() <= MOST_INTEGERS) {
            match self
                .at_length(list, longest + 1, budget)
                .or_limit()?
                .flatten()
            {
                Some(Decision::Proved(_)) => longest += 1,
                Some(Decision::Refuted(refutation)) => {
                    let mut values: Args = refutation.point.into_iter().map(Value::Int).collect();
                    let entries = Value::list(values.drain(list..=list + longest).collect())?;
                    values.insert(list, entries);
                    return Ok(ShortLists::Fail(values));
                }
                _ => break,
            }
        }
        Ok(ShortLists::Hold { longest })
    }

    fn at_length(&self, list: usize, length: usize, budget: &Budget) -> Result<Option<Decision>> {
        let Claim { slice, law } = &self.all[0];
        let place = slice.slots[list];
        let mut program = self.program.clone();
        let Some(law) = unrolled_law(&program, law, [list, length], budget) else {
            return Ok(None);
        };
        if !add_unrolled(
            &mut program,
            slice.game,
            [place, length],
            slice.game,
            budget,
        )? {
            return Ok(None);
        }
        let mut args = slice.args.to_vec();
        args.splice(place..=place, vec![0.into(); length]);
        let spread = |&slot: &usize| match slot.cmp(&place) {
            std::cmp::Ordering::Less => slot..slot + 1,
            std::cmp::Ordering::Equal => slot..slot + length,
            std::cmp::Ordering::Greater => slot + length - 1..slot + length,
        };
        let slice = Slice {
            game: slice.game,
            args: args.into(),
            slots: slice.slots.iter().flat_map(spread).collect(),
        };
        let claims = Claims {
            program: &program,
            misere: self.misere,
            all: &[Claim {
                slice,
                law: law.into(),
            }],
        };
        claims.prove(budget).map(Some)
    }
}

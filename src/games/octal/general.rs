//! Tables for any code of hexadecimal digits, with or without a repeating tail. It also takes modifiers, if no move
//! leaves three heaps.
//!
//! The values of the splits of each total are gathered once. A move that leaves three heaps is one heap and such a
//! split, and `triples` looks for it only when a value has no other move.

use std::collections::VecDeque;

use super::Code;
use super::bits::packed;
use super::digit::{NONE, ONE, Shape, THREE, TWO};
use super::triples::Triples;
use crate::base::{Budget, Result, Vectors};
use crate::engine::{Cell, Column, with_cells};
use crate::games::value_set::ValueSet;

pub(super) struct General {
    /// The latest totals, newest first, as far back as the head and one cycle of the code reach.
    recent: VecDeque<Total>,
    /// It is `None` if no move leaves three heaps.
    triples: Option<Triples>,
    /// The first total that has not been gathered.
    next: usize,
    /// The largest value so far.
    largest: u64,
}

/// What is kept for one number of tokens.
struct Total {
    /// The values of its splits in two unequal heaps. Two equal ones have the value 0.
    splits: ValueSet,
    /// The values of the options that the repeating digits give to a heap of this size.
    tail_options: ValueSet,
    /// The values of the pairs that those digits leave beside a third heap.
    tail_beside_third: ValueSet,
}

impl General {
    pub(super) fn new(code: &Code, level: Vectors) -> Self {
        let triples = (code.most_heaps() == 3).then(|| Triples::new(code, level));
        Self {
            recent: VecDeque::new(),
            triples,
            next: 0,
            largest: 0,
        }
    }

    pub(super) fn extend(
        &mut self,
        code: &Code,
        values: &mut Column,
        end: usize,
        budget: &Budget,
    ) -> Result<()> {
        let head = code.head_length();
        let cycle = code.cycle_length();
        let splits_unequally = code
            .digits()
            .any(|digit| digit.counts >> 2 != 0 && digit.shape != Shape::Equal);
        while self.next < end {
            let heap = self.next;
            let span = self
                .largest
                .saturating_add(1)
                .checked_next_power_of_two()
                .unwrap_or(u64::MAX);
            budget.reserve(span, 2)?;
            if let Some(triples) = &mut self.triples {
                triples.reserve(budget)?;
            }
            let parted = if splits_unequally { heap } else { 0 };
            budget.spend(4 + parted as u64 / 32)?;
            let splits = with_cells!(&*values, cells => splits(&cells[..parted], span as usize), _ => {
                return Err(crate::base::Int::too_large());
            });
            let earlier = |amount: usize| {
                amount
                    .checked_sub(1)
                    .map_or(&splits, |back| &self.recent[back].splits)
            };
            let gather = |amounts: &mut dyn Iterator<Item = usize>,
                          options: &mut ValueSet,
                          beside_third: &mut ValueSet| {
                for amount in amounts.take_while(|&amount| amount < heap) {
                    budget.spend(1 + span / 2048)?;
                    let digit = code.digit(amount);
                    if digit & ONE != 0 {
                        options.insert(values.word(heap - amount));
                    }
                    let add_splits = |set: &mut ValueSet| {
                        let shape = code.full_digit(amount).shape;
                        if shape != Shape::Equal {
                            set.unite(earlier(amount));
                        }
                        if matches!(shape, Shape::Any | Shape::Equal)
                            && (heap - amount).is_multiple_of(2)
                        {
                            set.insert(0);
                        }
                    };
                    if digit & TWO != 0 {
                        add_splits(options);
                    }
                    if digit & THREE != 0 {
                        add_splits(beside_third);
                    }
                }
                Result::<()>::Ok(())
            };
            let before = self.recent.get(cycle - 1);
            let (mut tail_options, mut tail_beside_third) = before
                .map(|total| (total.tail_options.clone(), total.tail_beside_third.clone()))
                .unwrap_or_default();
            gather(
                &mut (head + 1..=head + cycle),
                &mut tail_options,
                &mut tail_beside_third,
            )?;
            let mut options = tail_options.clone();
            let mut beside_third = tail_beside_third.clone();
            gather(
                &mut code.amounts(ONE | TWO | THREE, head),
                &mut options,
                &mut beside_third,
            )?;
            if heap == values.len() {
                if code.digit(heap) & NONE != 0 {
                    options.insert(0);
                }
                let value = match &mut self.triples {
                    Some(triples) => triples.mex(options, budget)?,
                    None => options.next_absent(0),
                };
                values.push(value.into(), budget)?;
            }
            self.largest = self.largest.max(values.word(heap));
            if let Some(triples) = &mut self.triples {
                triples.push(values.word(heap) as u32, beside_third);
            }
            self.recent.push_front(Total {
                splits,
                tail_options,
                tail_beside_third,
            });
            self.recent.truncate(head + cycle);
            self.next += 1;
        }
        Ok(())
    }
}

/// The values of the unequal splits in two of the heap after `cells`, all of which are below `span`, a power of two.
fn splits<T: Cell>(cells: &[T], span: usize) -> ValueSet {
    let mut seen = vec![0_u8; span.next_multiple_of(64)];
    let count = cells.len().saturating_sub(1) / 2;
    for (&small, &large) in cells.iter().skip(1).take(count).zip(cells.iter().rev()) {
        seen[(small ^ large).index()] = 1;
    }

    let word = |flags: &[u8]| {
        flags
            .as_chunks()
            .0
            .iter()
            .rfold(0, |word, &flags| word << 8 | u64::from(packed(flags)))
    };
    ValueSet(seen.chunks(64).map(word).collect())
}

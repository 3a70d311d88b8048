//! Solves a misère sum by searching it whole, which works even where the quotient is infinite.
//!
//! To make positions repeat more often, each heap is replaced by a *stand-in* with the same canonical form: the first such
//! heap, or an earlier heap together with a single token.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::forms::{Form, Forms, ZERO};
use super::heaps::{Heap, Heaps};
use crate::base::{Budget, Error, OrLimit, Result, effort};
use crate::engine::{Ruleset, Search};

/// The first heap with a move can only end play, like one token of Nim. Two of them cancel in any sum.
const TOKEN: Heap = 1;

/// Different heaps, ascending, each with its number of copies.
type Sum = SmallVec<[(Heap, u32); 5]>;

pub(crate) struct Reduced {
    rules: Rules,
    search: Search<Sum>,
    /// The stand-in for each form that has been met.
    firsts: FxHashMap<Form, Sum>,
    /// What is left of the effort for forms.
    form_steps: u64,
}

/// As for [`Misere`](crate::engine::Misere), a player with no move is granted one last move.
struct Rules {
    /// Each heap's stand-in.
    stand_ins: Vec<Sum>,
    /// Each heap's options, if it is its own stand-in.
    options: Vec<Vec<Sum>>,
    /// The length of each heap's longest play.
    lengths: Vec<u32>,
}

impl Default for Reduced {
    fn default() -> Self {
        let rules = Rules {
            stand_ins: vec![Sum::new()],
            options: vec![Vec::new()],
            lengths: vec![0],
        };
        Self {
            rules,
            search: Search::new(),
            firsts: [(ZERO, Sum::new())].into_iter().collect(),
            form_steps: effort::GLANCE,
        }
    }
}

impl Reduced {
    /// Whether so many copies of each heap are lost together.
    pub(crate) fn is_lost(
        &mut self,
        heaps: &Heaps,
        forms: &mut Forms,
        sum: &[(Heap, u32)],
        budget: &Budget,
    ) -> Result<bool> {
        let last = sum
            .iter()
            .map(|&(heap, _)| heap as usize)
            .max()
            .unwrap_or(0);
        while self.rules.stand_ins.len() <= last {
            self.add(heaps, forms, budget)?;
        }
        let whole = self.rules.reduced(sum.iter().copied());
        self.search.equals(&self.rules, &[whole], 0, budget)
    }

    fn add(&mut self, heaps: &Heaps, forms: &mut Forms, budget: &Budget) -> Result<()> {
        let heap = self.rules.stand_ins.len() as Heap;
        let reduced = |sum: &Vec<Heap>| self.rules.reduced(sum.iter().map(|&part| (part, 1)));
        let mut options: Vec<Sum> = heaps
            .listed_options(heap, budget)?
            .iter()
            .map(reduced)
            .collect();
        options.sort_unstable();
        options.dedup();
        budget.grow(&mut self.rules.options, 1)?;
        let itself = Sum::from_slice(&[(heap, 1)]);
        let mut stand_in = itself.clone();
        if self.form_steps > 0 {
            let start = budget.steps();
            let first = self
                .stand_in(heap, heaps, forms, &budget.apart(self.form_steps))
                .or_limit()?;
            self.form_steps = if first.is_some() {
                self.form_steps.saturating_sub(budget.steps() - start)
            } else {
                0
            };
            stand_in = first.unwrap_or(stand_in);
        }
        let rules = &mut self.rules;
        rules.lengths.push(
            options
                .iter()
                .map(|option| rules.size(option).saturating_add(1))
                .max()
                .unwrap_or(0),
        );
        rules.options.push(if stand_in == itself {
            options
        } else {
            Vec::new()
        });
        rules.stand_ins.push(stand_in);
        Ok(())
    }

    fn stand_in(
        &mut self,
        heap: Heap,
        heaps: &Heaps,
        forms: &mut Forms,
        budget: &Budget,
    ) -> Result<Sum> {
        let form = forms.of_heap(heaps, heap, budget)?;
        let token = forms.of_heap(heaps, TOKEN, budget)?;
        let with_token = forms.sum(form, token, budget)?;
        self.firsts
            .entry(with_token)
            .or_insert_with(|| Sum::from_slice(&[(TOKEN, 1), (heap, 1)]));
        Ok(self
            .firsts
            .entry(form)
            .or_insert_with(|| Sum::from_slice(&[(heap, 1)]))
            .clone())
    }
}

impl Rules {
    /// The sum of the stand-ins of so many copies of each heap.
    fn reduced(&self, parts: impl Iterator<Item = (Heap, u32)>) -> Sum {
        let mut sum = Sum::new();
        for (part, copies) in parts.filter(|&(_, copies)| copies > 0) {
            for &(heap, _) in &self.stand_ins[part as usize] {
                include(&mut sum, heap, copies);
            }
        }
        sum
    }
}

/// Adds copies of a heap to a sum. Single tokens cancel in pairs.
fn include(sum: &mut Sum, heap: Heap, copies: u32) {
    let place = sum.partition_point(|&(other, _)| other < heap);
    if sum.get(place).is_none_or(|&(other, _)| other != heap) {
        sum.insert(place, (heap, 0));
    }
    let (_, count) = &mut sum[place];
    *count = if heap == TOKEN {
        (*count ^ copies) & 1
    } else {
        count.saturating_add(copies)
    };
    if *count == 0 {
        sum.remove(place);
    }
}

impl Ruleset for Rules {
    type Position = Sum;

    fn options(&self, sum: &Sum, visit: &mut impl FnMut(&[Sum]) -> Result<()>) -> Result<()> {
        if sum.is_empty() {
            return visit(&[]);
        }
        if sum.iter().any(|&(_, copies)| copies == u32::MAX) {
            return Err(Error::limit("the sum has too many components to search"));
        }
        for (place, &(heap, copies)) in sum.iter().enumerate() {
            let mut rest = Sum::from_slice(sum);
            rest[place].1 -= 1;
            if copies == 1 {
                rest.remove(place);
            }
            for option in &self.options[heap as usize] {
                let mut after = Sum::from_slice(&rest);
                option
                    .iter()
                    .for_each(|&(part, copies)| include(&mut after, part, copies));
                visit(&[after])?;
            }
        }
        Ok(())
    }

    fn size(&self, sum: &Sum) -> u32 {
        let length =
            |&(heap, copies): &(Heap, u32)| self.lengths[heap as usize].saturating_mul(copies);
        sum.iter().map(length).fold(0, u32::saturating_add)
    }
}

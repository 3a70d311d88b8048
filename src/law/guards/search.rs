//! Searches for a *witness* of each branch: a small position that takes it.
//!
//! The search first tries seeds from the rules. It then hill-climbs, as search-based testing does: it mutates the position
//! with the least branch distance, and keeps the result unless the distance grows. Last, it shrinks each witness.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::conditions::Branch;
use super::inputs::{Vocabulary, size, smaller, with};
use super::probe::{Approach, Approaches, Prober};
use crate::base::{Budget, Int, OrLimit, Result, effort};
use crate::ir::{Args, Value};

/// The steps that making a position costs, beyond its entries.
const POSITION_STEPS: u64 = 32;
/// How many random changes of a witness are tried, for others that take its branch.
const VARIANTS_TRIED: usize = 32;
/// How many steps a walk from a witness takes, each of which draws one integer afresh, and how far past the witness's
/// own integers it may draw.
const WALK_STEPS: usize = 256;
const WALK_MARGIN: i64 = 8;

/// A position that takes a branch.
pub(super) struct Witness {
    pub branch: Branch,
    pub values: Args,
    /// The integers in scope where it does.
    pub amounts: Vec<Int>,
}

impl Witness {
    /// The position as a witness of each branch that it takes.
    pub(super) fn all_at(values: &Args, prober: &Prober, budget: &Budget) -> Result<Vec<Self>> {
        let approaches = prober.probe(values, &[], budget)?.into_iter();
        Ok(approaches
            .filter_map(|(branch, approach)| Self::of(branch, values, approach))
            .collect())
    }

    fn of(branch: Branch, values: &Args, approach: Approach) -> Option<Self> {
        (approach.distance == 0).then(|| Self {
            branch,
            values: values.clone(),
            amounts: approach.amounts,
        })
    }
}

pub(super) struct Search<'a> {
    prober: &'a Prober<'a>,
    vocabulary: &'a Vocabulary,
    /// For each branch that is sought, the position that has come nearest.
    nearest: BTreeMap<Branch, Option<(Args, Approach)>>,
    random: Rng,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        prober: &'a Prober<'a>,
        vocabulary: &'a Vocabulary,
        branches: &[Branch],
    ) -> Self {
        let nearest = branches.iter().map(|&branch| (branch, None)).collect();
        Self {
            prober,
            vocabulary,
            nearest,
            random: Rng::with_seed(0),
        }
    }

    /// A witness for each branch, or a branch for which none was found. The search begins at `starts`.
    pub(super) fn run(
        &mut self,
        starts: &[Args],
        budget: &Budget,
    ) -> Result<Result<Vec<Witness>, Branch>> {
        self.try_seeds(starts, &budget.allowing(effort::ROUTINE))
            .or_limit()?;
        self.climb(starts, &budget.allowing(effort::ROUTINE))
            .or_limit()?;
        // Blame a condition that was evaluated, if there is one. The others were only hidden behind it.
        if let Some(&branch) = self
            .untaken()
            .iter()
            .min_by_key(|branch| self.nearest[branch].is_none())
        {
            return Ok(Err(branch));
        }
        let share = effort::ROUTINE / self.nearest.len().max(1) as u64;
        let mut witnesses = Vec::new();
        for (branch, nearest) in std::mem::take(&mut self.nearest) {
            let witness = nearest.and_then(|(values, near)| Witness::of(branch, &values, near));
            let Some(mut witness) = witness else {
                continue;
            };
            self.shrink(&mut witness, &budget.allowing(share))
                .or_limit()?;
            witnesses.push(witness);
        }
        Ok(Ok(witnesses))
    }

    /// Other positions near the witness that take its branch.
    pub(super) fn variants(&mut self, witness: &Witness, budget: &Budget) -> Result<Vec<Witness>> {
        let mut variants = Vec::new();
        for _ in 0..VARIANTS_TRIED {
            let values = self.changed(&witness.values, 1);
            variants.extend(self.taking(witness, &values, budget)?);
        }
        variants.sort_by_key(|variant| total_size(&variant.values));
        // A banned move matters only where no other has its value, and that depends on variables that the branch leaves free.
        let integers: Vec<usize> = (0..witness.values.len())
            .filter(|&variable| witness.values[variable].as_int().is_some())
            .collect();
        let largest = witness
            .values
            .iter()
            .filter_map(Value::word)
            .max()
            .unwrap_or(0);
        let mut values = witness.values.clone();
        for variable in
            integers
                .iter()
                .cycle()
                .take(if integers.len() > 1 { WALK_STEPS } else { 0 })
        {
            let drawn = self
                .random
                .i64(0..=largest.saturating_mul(2).saturating_add(WALK_MARGIN));
            let next = with(&values, *variable, drawn.into());
            if let Some(variant) = self.taking(witness, &next, budget)? {
                variants.push(variant);
                values = next;
            }
        }
        Ok(variants)
    }

    fn untaken(&self) -> Vec<Branch> {
        let is_untaken = |nearest: &Option<(Args, Approach)>| {
            nearest.as_ref().is_none_or(|(_, near)| near.distance > 0)
        };
        self.nearest
            .iter()
            .filter(|(_, nearest)| is_untaken(nearest))
            .map(|(&branch, _)| branch)
            .collect()
    }

    fn probe(&self, values: &Args, hints: &[Int], budget: &Budget) -> Result<Approaches> {
        budget.spend(POSITION_STEPS + values.iter().map(Value::weight).sum::<u64>())?;
        if self.prober.is_left_out(values, budget)? {
            Ok(Approaches::new())
        } else {
            self.prober.probe(values, hints, budget)
        }
    }

    /// The position as another witness of the `known` one's branch, if it takes it. A sample of its moves may miss the
    /// one that does, so the amounts of the known witness are tried too.
    pub(super) fn taking(
        &self,
        known: &Witness,
        values: &Args,
        budget: &Budget,
    ) -> Result<Option<Witness>> {
        for hints in [&[], &known.amounts[..]] {
            let approach = self.probe(values, hints, budget)?.remove(&known.branch);
            if let Some(witness) =
                approach.and_then(|approach| Witness::of(known.branch, values, approach))
            {
                return Ok(Some(witness));
            }
        }
        Ok(None)
    }

    /// Records the position as the nearest for each untaken branch, unless an earlier one came nearer.
    fn consider(&mut self, values: &Args, budget: &Budget) -> Result<()> {
        for (branch, approach) in self.probe(values, &[], budget)? {
            let Some(nearest) = self.nearest.get_mut(&branch) else {
                continue;
            };
            let least = nearest
                .as_ref()
                .map_or(u64::MAX, |(_, nearest)| nearest.distance);
            if least > 0 && approach.distance <= least {
                *nearest = Some((values.clone(), approach));
            }
        }
        Ok(())
    }

    fn try_seeds(&mut self, starts: &[Args], budget: &Budget) -> Result<()> {
        let mut seeds = starts.to_vec();
        for start in starts {
            for (variable, value) in start.iter().enumerate() {
                for seed in self.vocabulary.seeds(value) {
                    if start.len() > 1 && start.iter().all(|value| value.as_int().is_some()) {
                        seeds.push(start.iter().map(|_| seed.clone()).collect());
                    }
                    seeds.push(with(start, variable, seed));
                }
            }
        }
        seeds.sort_by_cached_key(|values| (total_size(values), values.clone()));
        seeds.dedup();
        for values in &seeds {
            if self.untaken().is_empty() {
                break;
            }
            self.consider(values, budget)?;
        }
        Ok(())
    }

    fn climb(&mut self, starts: &[Args], budget: &Budget) -> Result<()> {
        for turn in 0.. {
            let untaken = self.untaken();
            if untaken.is_empty() {
                break;
            }
            let (values, distance) = match &self.nearest[&untaken[turn % untaken.len()]] {
                Some((values, approach)) => (values.clone(), approach.distance),
                None => (starts[turn % starts.len()].clone(), 1),
            };
            let mut values = self.changed(&values, distance);
            // Getting nearer may take several mutations, of which the first alone leads away.
            while self.random.u8(..3) == 0 {
                values = self.changed(&values, distance);
            }
            self.consider(&values, budget)?;
        }
        Ok(())
    }

    fn changed(&mut self, values: &Args, distance: u64) -> Args {
        let variable = self.random.u64(..values.len() as u64) as usize;
        with(
            values,
            variable,
            self.vocabulary
                .changed(&values[variable], distance, &mut self.random),
        )
    }

    /// Makes the witness as small as it can. All options of a small position can be listed, so a test there is conclusive.
    fn shrink(&self, witness: &mut Witness, budget: &Budget) -> Result<()> {
        'smaller: loop {
            for variable in 0..witness.values.len() {
                for value in smaller(&witness.values[variable]) {
                    let values = with(&witness.values, variable, value);
                    if let Some(smaller) = self.taking(witness, &values, budget)? {
                        *witness = smaller;
                        continue 'smaller;
                    }
                }
            }
            return Ok(());
        }
    }
}

fn total_size(values: &Args) -> u128 {
    values.iter().map(size).sum()
}

//! The definition of the Grundy value, with a memo and nothing else. Every fast path is tested against it.

use rustc_hash::FxHashMap;

use super::{Descent, Ruleset};
use crate::base::{Budget, Result};
use crate::nimber::Mex;

pub(crate) struct Naive<P> {
    values: FxHashMap<P, u64>,
    descent: Descent<P>,
}

impl<P> Default for Naive<P> {
    fn default() -> Self {
        Self {
            values: FxHashMap::default(),
            descent: Descent::default(),
        }
    }
}

impl<P: Clone + Eq + std::hash::Hash> Naive<P> {
    /// The mex of the options' values, in time linear in the moves that can be reached.
    pub(crate) fn value(
        &mut self,
        rules: &impl Ruleset<Position = P>,
        position: &P,
        budget: &Budget,
    ) -> Result<u64> {
        let values = &mut self.values;
        let describe = |position: &P| rules.describe(position);
        self.descent
            .run(position, budget, describe, |position, missing| {
                if values.contains_key(position) {
                    return Ok(());
                }
                let mut mex = Mex::default();
                super::each_option(rules, position, |option| {
                    budget.spend(1 + option.len() as u64)?;
                    let mut sum = 0;
                    for component in option {
                        match values.get(component) {
                            Some(value) => sum ^= value,
                            None => missing.push(component.clone())?,
                        }
                    }
                    mex.insert(&sum.into());
                    Ok(())
                })?;
                if missing.is_empty() {
                    budget.grow_map(values)?;
                    values.insert(position.clone(), mex.least());
                }
                Ok(())
            })?;
        Ok(self.values[position])
    }
}

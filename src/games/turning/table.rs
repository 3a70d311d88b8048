//! The values of a coin game's first coins, found without listing its moves where those are many.

use super::code::{Pattern, Rule};
use crate::base::{Budget, Result};
use crate::games::value_set::ValueSet;

/// Symmetric moves of up to this many coins have one free pair, and are listed.
const MOST_LISTED: u64 = 5;

pub(super) struct Table {
    rules: Vec<Rule>,
    /// From coin 0, which has the value 0.
    values: Vec<u64>,
    /// For each rule that may turn any earlier coins, the subsets of the coins so far, and the first coin not yet
    /// added.
    gathered: Vec<(Subsets, u64)>,
}

/// The values of the subsets of some coins, by how many coins a move with them turns.
struct Subsets {
    rule: Rule,
    /// If the rule has no largest count, the entry for its least stands for any more too.
    by_count: Vec<ValueSet>,
}

impl Subsets {
    /// For moves that turn `count` coins for certain, of which those before the last have the value `value`.
    fn new(rule: Rule, count: u64, value: u64) -> Self {
        let mut subsets = Self {
            rule,
            by_count: Vec::new(),
        };
        if let Some(entry) = subsets.entry(count) {
            entry.insert(value);
        }
        subsets
    }

    /// The values of the moves that turn `count` coins, or `None` if the rule allows no move with so many.
    fn entry(&mut self, count: u64) -> Option<&mut ValueSet> {
        let place = if self.rule.most == u64::MAX {
            count.min(self.rule.least)
        } else {
            count
        } as usize;
        (count <= self.rule.most).then(|| {
            self.by_count
                .resize(self.by_count.len().max(place + 1), ValueSet::default());
            &mut self.by_count[place]
        })
    }

    /// Adds a group of `count` coins whose values have the xor `value`, and that turn together or not at all.
    fn add_coins(&mut self, count: u64, value: u64, budget: &Budget) -> Result<()> {
        let words = self
            .by_count
            .iter()
            .map(|values| values.words() + 1 + value / 32)
            .sum::<u64>();
        budget.reserve(words, size_of::<u64>())?;
        budget.spend(1 + words / 4)?;
        for before in (0..self.by_count.len()).rev() {
            let without = self.by_count[before].clone();
            if let Some(entry) = self.entry(before as u64 + count) {
                entry.unite_xor(&without, value, 0);
            }
        }
        Ok(())
    }

    fn add_to(&self, options: &mut ValueSet) {
        self.by_count
            .iter()
            .skip(self.rule.least as usize)
            .for_each(|values| options.unite(values));
    }
}

impl Table {
    pub(super) fn new(rules: Vec<Rule>) -> Self {
        let gathered = rules
            .iter()
            .map(|&rule| (Subsets::new(rule, 1, 0), 1))
            .collect();
        Self {
            rules,
            values: vec![0],
            gathered,
        }
    }

    pub(super) fn value(&mut self, coin: u64, budget: &Budget) -> Result<u64> {
        while self.values.len() as u64 <= coin {
            budget.report("tabulating", self.values.len() as u64, Some(coin));
            let mut options = ValueSet::default();
            for index in 0..self.rules.len() {
                self.add_options(index, &mut options, budget)?;
            }
            budget.spend(1 + options.words() / 8)?;
            budget.grow(&mut self.values, 1)?;
            self.values.push(options.next_absent(0));
        }
        Ok(self.values[coin as usize])
    }

    /// Adds the values of one rule's moves from the next coin.
    fn add_options(&mut self, index: usize, options: &mut ValueSet, budget: &Budget) -> Result<()> {
        let rule = self.rules[index];
        let last = self.values.len() as u64;
        let value = |coin: u64| self.values[coin as usize];
        let firsts = rule.firsts(last);
        if rule.allows(&[], last) {
            options.insert(0);
        }
        if firsts.is_empty() {
            return Ok(());
        }
        match rule.pattern {
            Pattern::Any => {
                let (subsets, next) = &mut self.gathered[index];
                if rule.has_first && last == 2 {
                    *subsets = Subsets::new(rule, 2, value(1));
                    *next = 2;
                } else if firsts.start > 1 {
                    *subsets = Subsets::new(rule, 1, 0);
                    *next = firsts.start;
                }
                while *next < last {
                    subsets.add_coins(1, value(*next), budget)?;
                    *next += 1;
                }
                subsets.add_to(options);
            }
            Pattern::Symmetric if rule.most <= MOST_LISTED => {
                for first in firsts {
                    add_symmetric(rule, &self.values[first as usize..], options, budget)?;
                }
            }
            Pattern::Symmetric => {
                for first in firsts {
                    let mut subsets = Subsets::new(rule, 2, value(first));
                    for left in first + 1..=(first + last) / 2 {
                        match first + last - left {
                            right if right == left => subsets.add_coins(1, value(left), budget)?,
                            right => subsets.add_coins(2, value(left) ^ value(right), budget)?,
                        }
                    }
                    subsets.add_to(options);
                }
            }
            Pattern::Spaced | Pattern::Consecutive => {
                let reach = last - firsts.start;
                let fewest = rule.least.max(2) - 1;
                let widest = if rule.pattern == Pattern::Spaced {
                    reach / fewest
                } else {
                    1
                };
                for gap in 1..=widest {
                    let mut sum = 0;
                    let mut steps = 0;
                    while steps + 1 < rule.most && (steps + 1) * gap <= reach {
                        steps += 1;
                        sum ^= value(last - steps * gap);
                        if steps >= fewest && last - steps * gap < firsts.end {
                            options.insert(sum);
                        }
                    }
                    budget.count(steps / 8);
                }
                budget.spend(widest / 4)?;
            }
        }
        Ok(())
    }
}

/// Adds the values of the symmetric moves with one free pair at most, from the first of `values` to the coin after them.
fn add_symmetric(
    rule: Rule,
    values: &[u64],
    options: &mut ValueSet,
    budget: &Budget,
) -> Result<()> {
    let Some((&first, inner)) = values.split_first() else {
        return Ok(());
    };
    let middle = (inner.len() % 2 == 1).then(|| (3, first ^ inner[inner.len() / 2]));
    budget.spend(1)?;
    for (count, fixed) in [(2, first)].into_iter().chain(middle) {
        if rule.counts(count) {
            options.insert(fixed);
        }
        if rule.counts(count + 2) {
            budget.spend(inner.len() as u64 / 32)?;
            let pairs = inner.iter().zip(inner.iter().rev()).take(inner.len() / 2);
            pairs.for_each(|(left, right)| options.insert(fixed ^ left ^ right));
        }
    }
    Ok(())
}

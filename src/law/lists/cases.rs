//! The cheapest list of cases that gives the value or the winner at every sample, by a beam search.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::features::Bank;
use super::terms::{Condition, Formula, Mask, Term, WIDTH};
use super::wording::Names;
use crate::base::{Budget, Result};
use crate::law::beam::{self, front};

/// The most cases before the last, and the most that a whole law may cost.
const MOST_CASES: usize = 4;
const HIGHEST_COST_LAW: usize = 32;
/// A law costs at most 1 for this many samples of its rarer outcome, since some law fits any few.
const SAMPLES_PER_COST: u32 = 3;
/// How many of the cheapest conditions may guard a case that is no constant, and may be compared with another.
const GUARDS: usize = 3000;
const COMPARED: usize = 6000;
/// How many consequents, besides the constants, are tried for the next case of a list.
const CONSEQUENTS: usize = 24;
/// This many times as many lists are tried with a last case as are made longer.
const CLOSED_PER_EXTENDED: usize = 5;
/// The cost of the law's call of itself.
const RECURSION_COST: usize = 4;

/// The law at a smaller list: its text, and its value at each sample where that list is a smaller member.
pub(super) struct Recursion {
    pub call: String,
    pub values: Vec<Option<i64>>,
}

#[derive(Clone, Copy)]
enum Consequent {
    Wins(bool),
    Formula(Term),
    /// A condition, or with `false` its negation.
    Truth(usize, bool),
    /// That two conditions agree, or with `false` that they differ.
    Agreement(usize, usize, bool),
    Recursion(usize, bool),
}

#[derive(Clone, Copy)]
struct Leaf {
    /// Where the consequent is the table's.
    right: Mask,
    cost: usize,
    consequent: Consequent,
}

#[derive(Clone, Copy)]
struct Case {
    guard: usize,
    sense: bool,
    consequent: Consequent,
}

type Prefix = beam::Prefix<Case, { WIDTH / 64 }>;

pub(super) struct Lister<'a> {
    conditions: &'a [Condition],
    recursions: &'a [Recursion],
    /// Cheapest first.
    leaves: Vec<Leaf>,
    all: Mask,
    won: Mask,
    is_for_winner: bool,
}

impl<'a> Lister<'a> {
    /// A search for the values by these `formulas`, or with none for the winners.
    pub(super) fn new(
        values: &[i64],
        conditions: &'a [Condition],
        formulas: Option<Vec<Formula>>,
        recursions: &'a [Recursion],
    ) -> Self {
        let all = Mask::of(values, values, |_, _| true);
        let won = Mask::of(values, values, |value, _| value != 0);
        let is_for_winner = formulas.is_none();
        let leaf = |Formula { right, cost, term }| Leaf {
            right,
            cost,
            consequent: Consequent::Formula(term),
        };
        let mut leaves: Vec<Leaf> = formulas.into_iter().flatten().map(leaf).collect();
        for &sense in if is_for_winner {
            &[true, false][..]
        } else {
            &[]
        } {
            let wanted = if sense { won } else { !won };
            leaves.push(Leaf {
                right: wanted & all,
                cost: 0,
                consequent: Consequent::Wins(sense),
            });
            leaves.extend(
                conditions
                    .iter()
                    .enumerate()
                    .map(|(index, condition)| Leaf {
                        right: !(condition.holds ^ wanted) & condition.defined,
                        cost: condition.cost,
                        consequent: Consequent::Truth(index, sense),
                    }),
            );
        }
        for (index, recursion) in recursions.iter().enumerate() {
            for &sense in if is_for_winner {
                &[true, false][..]
            } else {
                &[true]
            } {
                let gives = |inner: i64, value: i64| {
                    if is_for_winner {
                        ((inner != 0) == sense) == (value != 0)
                    } else {
                        inner == value
                    }
                };
                let right = Mask::of(&recursion.values, values, |inner, value| {
                    inner.is_some_and(|inner| gives(inner, value))
                });
                leaves.push(Leaf {
                    right,
                    cost: RECURSION_COST,
                    consequent: Consequent::Recursion(index, sense),
                });
            }
        }
        leaves.sort_by_key(|leaf| leaf.cost);
        Self {
            conditions,
            recursions,
            leaves,
            all,
            won,
            is_for_winner,
        }
    }

    /// The text of the cheapest law that a beam of this width finds.
    pub(super) fn search(
        &self,
        beam: usize,
        bank: &Bank,
        names: &Names,
        budget: &Budget,
    ) -> Result<Option<String>> {
        let rarer = if self.is_for_winner {
            self.won.count().min((self.all ^ self.won).count())
        } else {
            self.won.count()
        };
        let mut most = HIGHEST_COST_LAW.min((rarer / SAMPLES_PER_COST) as usize + 2);
        let mut prefixes = vec![Prefix {
            cases: Vec::new(),
            cost: 0,
            open: self.all,
        }];
        let mut seen = FxHashSet::default();
        let mut best = None;
        for depth in 0..=MOST_CASES {
            for prefix in &prefixes {
                if let Some(left) = most.checked_sub(prefix.cost)
                    && let Some((cost, last)) = self.last_case(prefix.open, left, budget)?
                {
                    most = (prefix.cost + cost).saturating_sub(1);
                    best = Some((prefix.cases.clone(), last));
                }
            }
            let mut longer = Vec::new();
            for prefix in prefixes
                .iter()
                .filter(|prefix| depth < MOST_CASES && prefix.cost + 4 < most)
                .take(beam)
            {
                self.extend(prefix, most, &mut longer, budget)?;
            }
            prefixes = front(longer, CLOSED_PER_EXTENDED * beam, &mut seen);
        }
        Ok(best.map(|(cases, last)| self.text(&cases, last, bank, names)))
    }

    /// The cheapest consequent that is right at all of `open`, with its cost, if that is at most `most`.
    fn last_case(
        &self,
        open: Mask,
        most: usize,
        budget: &Budget,
    ) -> Result<Option<(usize, Consequent)>> {
        let affordable = &self.leaves[..self.leaves.partition_point(|leaf| leaf.cost <= most)];
        budget.spend(affordable.len() as u64 / 6)?;
        let mut best = affordable
            .iter()
            .find(|leaf| open.is_within(leaf.right))
            .map(|leaf| (leaf.cost, leaf.consequent));
        let mut earlier = FxHashMap::default();
        let compared = self
            .conditions
            .iter()
            .enumerate()
            .take(if self.is_for_winner { COMPARED } else { 0 });
        for (index, condition) in
            compared.filter(|(_, condition)| open.is_within(condition.defined))
        {
            let limit = best.map_or(most + 1, |best| best.0);
            if condition.cost + 3 >= limit {
                break;
            }
            budget.spend(3)?;
            for (sense, wanted) in [(false, self.won), (true, !self.won)] {
                if let Some(&other) = earlier.get(&((condition.holds ^ wanted) & open)) {
                    let partner: &Condition = &self.conditions[other];
                    let cost = condition.cost + partner.cost + 1;
                    best = if cost < limit {
                        Some((cost, Consequent::Agreement(index, other, sense)))
                    } else {
                        best
                    };
                }
            }
            earlier.entry(condition.holds & open).or_insert(index);
        }
        Ok(best)
    }

    /// The consequents that are right at most of `open`, for their cost. The constants come first.
    fn promising(&self, open: Mask) -> Vec<&Leaf> {
        let worth = |leaf: &Leaf| {
            Reverse(
                i64::from((leaf.right & open).count()) * 64
                    - (leaf.cost as u32 * open.count()) as i64,
            )
        };
        let (constants, others) = self
            .leaves
            .split_at(self.leaves.partition_point(|leaf| leaf.cost <= 1));
        let mut ranked: Vec<_> = others
            .iter()
            .enumerate()
            .map(|(index, leaf)| (worth(leaf), index))
            .collect();
        if ranked.len() > 4 * CONSEQUENTS {
            ranked.select_nth_unstable(4 * CONSEQUENTS);
            ranked.truncate(4 * CONSEQUENTS);
        }
        ranked.sort_unstable();
        let mut seen = FxHashSet::default();
        let distinct = ranked
            .into_iter()
            .map(|(_, index)| &others[index])
            .filter(|leaf| seen.insert(leaf.right & open));
        let mut chosen: Vec<&Leaf> = constants.iter().chain(distinct.take(CONSEQUENTS)).collect();
        chosen.sort_by_key(|leaf| leaf.cost);
        chosen
    }

    /// Appends the prefixes with one more case.
    fn extend(
        &self,
        prefix: &Prefix,
        most: usize,
        longer: &mut Vec<Prefix>,
        budget: &Budget,
    ) -> Result<()> {
        budget.spend(
            (self.leaves.len() / 2 + self.conditions.len() + GUARDS * CONSEQUENTS / 4) as u64,
        )?;
        let leaves = self.promising(prefix.open);
        let constants = leaves.partition_point(|leaf| leaf.cost <= 1);
        let affordable = self
            .conditions
            .iter()
            .enumerate()
            .take_while(|(_, condition)| prefix.cost + condition.cost + 1 < most);
        // For each consequent, the most samples that a guard has settled. A costlier guard must come close to that.
        let mut records = vec![0; leaves.len()];
        for (guard, condition) in
            affordable.filter(|(_, condition)| prefix.open.is_within(condition.defined))
        {
            for (sense, taken) in [
                (true, condition.holds & prefix.open),
                (false, !condition.holds & prefix.open),
            ] {
                let tried = &leaves[..if guard < GUARDS {
                    leaves.len()
                } else {
                    constants
                }];
                let Some(place) = tried.iter().position(|leaf| taken.is_within(leaf.right)) else {
                    continue;
                };
                let count = taken.count();
                if 4 * count > records[place] && taken != prefix.open {
                    records[place] = records[place].max(count);
                    let case = Case {
                        guard,
                        sense,
                        consequent: leaves[place].consequent,
                    };
                    let cost = prefix.cost + condition.cost + leaves[place].cost + 1;
                    longer.push(Prefix {
                        cases: [&prefix.cases[..], &[case]].concat(),
                        cost,
                        open: prefix.open ^ taken,
                    });
                }
            }
        }
        Ok(())
    }

    fn text(&self, cases: &[Case], last: Consequent, bank: &Bank, names: &Names) -> String {
        let consequent = |consequent| match consequent {
            Consequent::Wins(wins) => wins.to_string(),
            Consequent::Formula(term) => term.text(bank, names),
            Consequent::Truth(index, sense) => self.conditions[index].text(sense, bank, names),
            Consequent::Agreement(a, b, sense) => {
                self.conditions[a].agreement(&self.conditions[b], sense, bank, names)
            }
            Consequent::Recursion(index, sense) => {
                format!(
                    "{}{}",
                    if sense { "" } else { "not " },
                    self.recursions[index].call
                )
            }
        };
        let mut text = consequent(last);
        let mut binding = Binding::Tight;
        for case in cases.iter().rev() {
            let guard = |sense| consequent(Consequent::Truth(case.guard, sense));
            let rest = |loosest| {
                if binding > loosest {
                    format!("({text})")
                } else {
                    text.clone()
                }
            };
            (text, binding) = match case.consequent {
                Consequent::Wins(true) => (
                    format!("{} or {}", guard(case.sense), rest(Binding::Or)),
                    Binding::Or,
                ),
                Consequent::Wins(false) => (
                    format!("{} and {}", guard(!case.sense), rest(Binding::Tight)),
                    Binding::Tight,
                ),
                other => (
                    format!(
                        "if {} then {} else {text}",
                        guard(case.sense),
                        consequent(other)
                    ),
                    Binding::If,
                ),
            };
        }
        text
    }
}

/// How loosely a text holds together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Tight,
    Or,
    If,
}

//! A beam search for the cheapest decision list that is right on a sample.

use rustc_hash::FxHashSet;

use super::conditions::Condition;
use super::consequents::{Consequent, Consequents};
use super::mask::{Mask, WIDTH};
use crate::base::{Budget, Result};
use crate::ir::Node;
use crate::synth::bank::Bank;

const MOST_CASES: usize = 7;
/// This many times as many lists are tried with a last case as are made longer.
const CLOSED_PER_EXTENDED: usize = 3;
/// The least that one more case and a last one cost.
const CHEAPEST_END: usize = 4;
/// For each consequent and cost, this many conditions are kept: those that settle the most examples.
const CONDITIONS_PER_COST: usize = 2;

#[derive(Clone, Copy)]
struct Case {
    condition: usize,
    /// Whether the condition must hold.
    sense: bool,
    consequent: Consequent,
}

/// The first cases of a decision list.
struct Prefix {
    cases: Vec<Case>,
    cost: usize,
    /// The examples that no case has taken yet.
    open: Mask,
}

pub(super) struct Beam<'a> {
    pub bank: &'a Bank,
    pub conditions: &'a [Condition],
    pub consequents: &'a Consequents<'a>,
    pub budget: &'a Budget,
}

impl Beam<'_> {
    /// The cheapest list that a beam of this width finds, if it costs at most `most`.
    pub(super) fn search(&self, width: usize, mut most: usize) -> Result<Option<Node>> {
        let all = Mask::by(&self.bank.sample.values, |_| true);
        let mut prefixes = vec![Prefix {
            cases: Vec::new(),
            cost: 0,
            open: all,
        }];
        let mut best = None;
        let mut seen = FxHashSet::default();
        for depth in 1..=MOST_CASES {
            for prefix in &prefixes {
                let left = most.saturating_sub(prefix.cost);
                if let Some(last) = self.consequents.last(prefix.open, left)? {
                    most = prefix.cost + last.cost - 1;
                    best = Some((prefix.cases.clone(), last));
                }
            }
            prefixes.retain(|prefix| depth < MOST_CASES && prefix.cost + CHEAPEST_END <= most);
            let mut longer = Vec::new();
            for prefix in prefixes.iter().take(width) {
                self.extend(prefix, most, &mut longer)?;
            }
            prefixes = front(longer, CLOSED_PER_EXTENDED * width, &mut seen);
        }
        Ok(best.map(|(cases, last)| self.polished(all, &cases, &last)))
    }

    /// Appends the prefixes with one more case that leave room for a last one.
    fn extend(&self, prefix: &Prefix, most: usize, longer: &mut Vec<Prefix>) -> Result<()> {
        let open = prefix.open;
        let consequents = self.consequents.promising(open)?;
        // For each example, a bit for each consequent that is right there.
        let mut right_at = [0; WIDTH];
        for (place, consequent) in consequents.iter().enumerate() {
            for member in consequent.right.members() {
                right_at[member] |= 1 << place;
            }
        }
        let affordable = self
            .conditions
            .partition_point(|condition| prefix.cost + condition.cost + 2 <= most);
        self.budget.spend(affordable as u64)?;
        let mut records = vec![Records::default(); consequents.len()];
        for (index, condition) in self.conditions[..affordable].iter().enumerate() {
            if !open.is_within(condition.defined) {
                continue;
            }
            for sense in [true, false] {
                let taken = condition.taken(sense) & open;
                let likely = taken.probe(&right_at);
                if likely == 0 || likely == u32::MAX {
                    continue;
                }
                let serves = |&place: &usize| {
                    likely >> place & 1 == 1 && taken.is_within(consequents[place].right)
                };
                if let Some(place) =
                    (likely.trailing_zeros() as usize..consequents.len()).find(serves)
                {
                    records[place].offer(Record {
                        taken,
                        count: taken.count(),
                        cost: condition.cost,
                        condition: index,
                        sense,
                    });
                }
            }
        }
        for (consequent, records) in consequents.into_iter().zip(records) {
            for record in records.kept {
                let case = Case {
                    condition: record.condition,
                    sense: record.sense,
                    consequent,
                };
                let cost = prefix.cost + record.cost + consequent.cost;
                if cost < most {
                    longer.push(Prefix {
                        cases: [&prefix.cases[..], &[case]].concat(),
                        cost,
                        open: open ^ record.taken,
                    });
                }
            }
        }
        Ok(())
    }

    /// The list with each condition replaced by the cheapest that works. The beam chose them for settling the most.
    fn polished(&self, all: Mask, cases: &[Case], last: &Consequent) -> Node {
        let taken = |index: usize, sense: bool| self.conditions[index].taken(sense);
        let mut list = self.consequents.expr(last);
        let mut right = last.right;
        for (place, case) in cases.iter().enumerate().rev() {
            let earlier = cases[..place].iter();
            let open = earlier.fold(all, |open, case| open & !taken(case.condition, case.sense));
            if open.is_within(right) {
                continue;
            }
            let serves = |&(index, sense): &(usize, bool)| {
                open.is_within(self.conditions[index].defined)
                    && (open & taken(index, sense)).is_within(case.consequent.right)
                    && (open & !taken(index, sense)).is_within(right)
            };
            let mut cheaper = (0..case.condition).flat_map(|index| [(index, true), (index, false)]);
            let (index, sense) = cheaper.find(serves).unwrap_or((case.condition, case.sense));
            let chosen = taken(index, sense);
            right = self.conditions[index].defined
                & ((chosen & case.consequent.right) ^ (!chosen & right));
            let condition = self.conditions[index].expr(self.bank);
            list = if sense { condition } else { !condition }
                .then(self.consequents.expr(&case.consequent), list);
        }
        list
    }
}

#[derive(Clone, Copy)]
struct Record {
    taken: Mask,
    count: u32,
    cost: usize,
    condition: usize,
    sense: bool,
}

/// The conditions for one consequent that settle the most examples for their cost. They are offered cheapest first.
#[derive(Clone, Default)]
struct Records {
    kept: Vec<Record>,
    /// What the best of the cheaper ones settles.
    to_beat: u32,
    /// Where those of the present cost start.
    start: usize,
}

impl Records {
    #[inline]
    fn offer(&mut self, record: Record) {
        if self
            .kept
            .get(self.start)
            .is_some_and(|best| best.cost < record.cost)
        {
            self.to_beat = self.kept[self.start].count;
            self.start = self.kept.len();
        }
        let peers = &self.kept[self.start..];
        if record.count <= self.to_beat
            || peers.iter().any(|peer| record.taken.is_within(peer.taken))
        {
            return;
        }
        let place = peers.partition_point(|peer| peer.count >= record.count);
        self.kept.insert(self.start + place, record);
        self.kept.truncate(self.start + CONDITIONS_PER_COST);
    }
}

/// The `most` prefixes that the fewest others beat in both cost and open examples.
///
/// `seen` has the open sets of the prefixes kept so far, and none of them is kept again.
fn front(mut prefixes: Vec<Prefix>, most: usize, seen: &mut FxHashSet<Mask>) -> Vec<Prefix> {
    prefixes.sort_by_cached_key(|prefix| (prefix.cost, prefix.open.count()));
    let mut distinct = FxHashSet::default();
    prefixes.retain(|prefix| !seen.contains(&prefix.open) && distinct.insert(prefix.open));
    // How many of the prefixes so far leave each number of examples open.
    let mut earlier = vec![0; WIDTH + 1];
    let mut ranked = Vec::new();
    for prefix in prefixes {
        let count = prefix.open.count() as usize;
        ranked.push((earlier[..=count].iter().sum::<u32>(), prefix));
        earlier[count] += 1;
    }
    ranked.sort_by_key(|&(rank, _)| rank);
    ranked.truncate(most);
    seen.extend(ranked.iter().map(|(_, prefix)| prefix.open));
    ranked.into_iter().map(|(_, prefix)| prefix).collect()
}

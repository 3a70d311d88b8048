//! A winning move by a law of a list: first by inverting the law on one entry, and then by a scan of the options.

use rustc_hash::FxHashSet;

use super::attack::Attack;
use super::layout::Layout;
use crate::base::{Budget, Halt, Int, MILLION, OrLimit, Result, Walk, Walked};
use crate::ir::{
    Args, Binary, Component, ListFunction, Machine, Node, Op, Piece, Position, Sampler, Sort, Term, Value,
};
use crate::law::aims::aims;
use crate::law::{Law, Subject};
use crate::nimber::Nimber;

/// The effort for the guesses from the law, and for the scan.
const GUESSING_STEPS: u64 = 150 * MILLION;
const SCANNING_STEPS: u64 = 100 * MILLION;
/// The effort for a first option, and more of it for each entry. Rules that need more build all options at once.
const FIRST_OPTION_STEPS: u64 = 2 * MILLION;
const FIRST_OPTION_STEPS_PER_ENTRY: u64 = 100;
/// In a list up to this long every entry gets the guesses.
const SHORT_LIST: usize = 64;
/// How many items of a xor are tried for the one that makes up the difference.
const MOST_SUMMANDS: usize = 3;

/// A guess that the entry at `place` should become `entry`.
type Guess = (usize, Int);

impl Law {
    /// Whether one step of the rules from the member with these variables leaves a law of a list standing.
    pub(crate) fn stands_at_list(&self, subject: &Subject, values: &Args, budget: &Budget) -> Result<bool> {
        Layout::new(subject, budget)?
            .map_or(Ok(true), |layout| Attack { layout: &layout, law: self }.stands_at(values, budget))
    }

    /// By a law of a list: an option of the member `from` whose value is `target`, or a lost one.
    pub(crate) fn reach_in_list(
        &self,
        subject: &Subject,
        from: &Component,
        target: &Nimber,
        budget: &Budget,
    ) -> Result<Option<Position>> {
        let Some(layout) = &Layout::new(subject, budget)? else { return Ok(None) };
        let Some(values) = layout.variables(from) else { return Ok(None) };
        let entries = Sampler::integers(&Piece::One(from.clone())).len() as u64;
        let probing = &budget.allowing(FIRST_OPTION_STEPS + FIRST_OPTION_STEPS_PER_ENTRY * entries);
        let machine = &mut Machine::new(subject.program, probing);
        if Sampler::new(1, &[]).find_option(machine, from, |_| Ok(true)).or_limit()?.is_none() {
            return Ok(None);
        }
        let target = if self.winner { &Int::ZERO } else { &target.0 };
        let mut seeker = Seeker { attack: Attack { layout, law: self }, from, target, found: None };
        seeker.guess(&values, &budget.allowing(GUESSING_STEPS)).stopped().or_fault()?;
        let allowance = budget.allowing(SCANNING_STEPS);
        for effort in [1 << 8, 1 << 12, 1 << 16, u64::MAX] {
            let mut sampler = Sampler::new(effort, &[]);
            if seeker.found.is_some()
                || seeker.scan(&mut sampler, &allowance).stopped().or_limit()?.is_none()
                || !sampler.partial
            {
                break;
            }
        }
        Ok(seeker.found)
    }
}

struct Seeker<'a> {
    attack: Attack<'a>,
    from: &'a Component,
    target: &'a Int,
    found: Option<Position>,
}

impl Seeker<'_> {
    /// Stops at the first option that has the target's value.
    fn scan(&mut self, sampler: &mut Sampler, budget: &Budget) -> Walk {
        let mut machine = Machine::new(self.attack.layout.subject.program, budget);
        sampler.options(&mut machine, self.from, &mut |option: &[Term]| {
            if self.attack.option(option, budget).or_fault()?.flatten().as_ref() != Some(self.target) {
                return Ok(budget.spend(1)?);
            }
            self.found = Some(option.to_vec());
            Err(Halt::Stopped)
        })
    }

    /// Visits the options whose loops have a guess's place, its new entry or the change for their variables.
    fn guess(&mut self, values: &Args, budget: &Budget) -> Walk {
        let sorts = &self.attack.layout.subject.family.sorts;
        let entries = match sorts.iter().position(|sort| *sort == Sort::List) {
            Some(list) => values[list].ints(budget)?,
            None if sorts.iter().all(|sort| *sort == Sort::Integer) => {
                values.iter().flat_map(Value::int).cloned().collect()
            }
            None => return Ok(()),
        };
        let mut guesses = self.in_xors(values, &entries, budget)?;
        guesses.extend(plain_guesses(&entries));
        let mut seen = FxHashSet::default();
        for (place, entry) in guesses.into_iter().filter(|guess| !guess.1.is_negative() && seen.insert(guess.clone())) {
            let mut hints = vec![place.into(), (&entries[place] - &entry).abs(), entry];
            hints.dedup();
            let mut sampler = Sampler::new(1, &[]);
            sampler.hints = &hints;
            self.scan(&mut sampler, budget)?;
        }
        Ok(())
    }

    /// For each xor in the law: the changes of one entry that would lower one of its items by what is needed.
    fn in_xors(&self, values: &Args, entries: &[Int], budget: &Budget) -> Result<Vec<Guess>> {
        let law = self.attack.law;
        let function = law.function();
        let mut xors = Vec::new();
        outer_xors(&function.body, &mut xors);
        let mut guesses = Vec::new();
        for xor in xors {
            let items = Machine::new(&law.program, budget).part_of(&function, &xor.args[0], values.clone());
            let Some(items) = items.and_then(|items| items.ints(budget)).or_fault()? else { continue };
            let change = items.iter().fold(self.target.clone(), |sum, item| sum ^ item);
            let changes = if law.winner { vec![change.clone(), change ^ Int::ONE] } else { vec![change] };
            for change in changes {
                let lowered = items.iter().enumerate().filter(|(_, item)| *item ^ &change < **item);
                for (index, item) in lowered.take(MOST_SUMMANDS) {
                    let wanted = item ^ &change;
                    let last = entries.len().saturating_sub(1);
                    let mut places = if items.len() == entries.len() { vec![index] } else { Vec::new() };
                    places.extend([
                        2 * index + 1,
                        last.wrapping_sub(2 * index),
                        2 * index,
                        last.wrapping_sub(2 * index + 1),
                    ]);
                    places.extend(entries.iter().position(|entry| entry == item));
                    places.retain(|&place| place < entries.len());
                    if let (Some(heap), Some(&place)) = (&law.heap, places.first()) {
                        let own = |value: &Value| value.int().map_or(entries[place].clone(), Int::clone);
                        let point: Vec<Int> = values.iter().map(own).collect();
                        guesses
                            .extend(aims(heap, &point, &wanted, &budget.share(4))?.into_iter().map(|aim| (place, aim)));
                    }
                    guesses.extend(places.into_iter().map(|place| (place, &entries[place] - item + &wanted)));
                }
            }
        }
        Ok(guesses)
    }
}

/// The calls of `nim_sum` that mention no variable but the law's own.
fn outer_xors<'n>(node: &'n Node, xors: &mut Vec<&'n Node>) {
    match node.op {
        Op::Function(ListFunction::NimSum) => xors.push(node),
        Op::Each | Op::Fold(Binary::Add) => {}
        _ => node.args.iter().for_each(|arg| outer_xors(arg, xors)),
    }
}

/// The entries that laws tend to be about, each made very small, a little smaller, or about as large as a neighbour.
fn plain_guesses(entries: &[Int]) -> Vec<Guess> {
    let all = 0..entries.len();
    let largest = all.clone().max_by_key(|&at| &entries[at]);
    let first_with = |keep: &dyn Fn(&Int) -> bool| entries.iter().position(keep);
    let mut places: Vec<usize> =
        [largest, all.clone().next(), all.clone().min_by_key(|&at| &entries[at])].into_iter().flatten().collect();
    places.extend(
        [first_with(&Int::is_odd), first_with(&|entry| !entry.is_odd() && *entry > 0), first_with(&|entry| *entry > 1)]
            .into_iter()
            .flatten(),
    );
    places.extend(all.clone().rev().take(if entries.len() <= SHORT_LIST { SHORT_LIST } else { 2 }));
    let runner_up = all.filter(|&at| Some(at) != largest).map(|at| &entries[at]).max().cloned().unwrap_or_default();
    let of_place = |place: usize| {
        let own = &entries[place];
        let before = &entries[place.saturating_sub(1)];
        let targets = [
            0.into(),
            1.into(),
            own - 1,
            runner_up.clone(),
            &runner_up + 1,
            &runner_up - 1,
            own - 2,
            before.clone(),
            2.into(),
        ];
        targets.map(|entry| (place, entry))
    };
    places.into_iter().flat_map(of_place).collect()
}

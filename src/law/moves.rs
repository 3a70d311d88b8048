//! A winning move by a law: from its proof if that gives one, else by inverting the law, and else by a scan of the options.

use rustc_hash::FxHashSet;

use super::gather::Scope;
use super::inverse::{candidates, candidates_in_pairs, candidates_in_summands, gauges, in_window};
use super::step::{OPTION_COST, Stepper};
use super::{Law, Oracle, Subject};
use crate::base::{Budget, Int, OrLimit, Result, effort};
use crate::ir::{
    Args, Binary, Component, ListFunction, Machine, Node, Op, Piece, Position, Sampler, Sort, Term,
    Value,
};
use crate::nimber::Nimber;
use crate::prove::{self, Claims};

/// About how many options of each move one scan after another visits.
const SCANS: [u64; 5] = [1 << 8, 1 << 12, 1 << 16, 1 << 20, u64::MAX];
/// The further effort for a first option, for each entry. Rules that need more build all their options at once.
const FIRST_OPTION_COST_PER_ENTRY: u64 = 100;
/// In a list up to this long every entry gets the guesses.
const SHORT_LIST: usize = 64;
/// How many items of a xor are tried for the one that makes up the difference.
const MOST_SUMMANDS: usize = 3;

/// A guess that the entry at a place should become another number.
type Guess = (usize, Int);

impl Law {
    /// An option of the member `from` whose value is `target`, or a lost one under a law for the winner.
    pub(crate) fn reach(
        &self,
        subject: &Subject,
        from: &Component,
        target: &Nimber,
        oracle: &mut dyn Oracle,
        budget: &Budget,
    ) -> Result<Option<Position>> {
        let target = if self.winner { &Int::ZERO } else { &target.0 };
        if let Some(option) = self.option_by_proof(subject, from, target, budget)? {
            return Ok(Some(option));
        }
        let scope = Scope::of_law(subject, self.takes_any, budget)?;
        let mut seeker = Seeker {
            stepper: Stepper::new(&scope, oracle, budget),
            law: self,
            from,
            target,
        };
        if scope.is_tabular {
            seeker.among_integers()
        } else {
            seeker.in_list()
        }
    }

    fn option_by_proof(
        &self,
        subject: &Subject,
        from: &Component,
        target: &Int,
        budget: &Budget,
    ) -> Result<Option<Position>> {
        let Some(proof) = self.proof() else {
            return Ok(None);
        };
        let Some(point) = proof
            .claims
            .first()
            .and_then(|claim| claim.slice.point(from))
        else {
            return Ok(None);
        };
        if let Some(strategy) = self.strategy() {
            return strategy.option(from, &point, budget);
        }
        if !proof.argument.is_regular {
            return Ok(None);
        }
        let claims = Claims {
            program: self.program(subject),
            misere: subject.misere,
            all: &proof.claims,
        };
        Ok(
            prove::option(&claims, &point, target, &budget.allowing(effort::PART))
                .or_limit()?
                .flatten(),
        )
    }
}

struct Seeker<'a> {
    stepper: Stepper<'a>,
    law: &'a Law,
    from: &'a Component,
    target: &'a Int,
}

impl Seeker<'_> {
    /// The first option that the sampler visits which `may_fit` and has the target's value.
    fn first(
        &mut self,
        sampler: &mut Sampler,
        may_fit: impl Fn(&[Term]) -> bool,
        allowance: &Budget,
    ) -> Result<Option<Position>> {
        let program = self.stepper.scope.subject.program;
        let mut inner = Machine::new(program, allowance);
        sampler.find_option(&mut Machine::new(program, allowance), self.from, |option| {
            allowance.spend(OPTION_COST)?;
            let value = if may_fit(option) {
                self.stepper
                    .option(self.law, option, &mut inner)
                    .or_fault()?
            } else {
                None
            };
            Ok(value.flatten().as_ref() == Some(self.target))
        })
    }

    /// Ever larger samples of the options, each of which includes those with an argument near one of `heaps`.
    fn scan(
        &mut self,
        heaps: &[Int],
        efforts: &[u64],
        allowance: &Budget,
    ) -> Result<Option<Position>> {
        let gauges = gauges(self.law, self.stepper.scope, allowance);
        for &effort in efforts {
            let mut sampler = Sampler::new(effort, heaps);
            sampler.gauges = &gauges;
            match self.first(&mut sampler, |_| true, allowance).or_limit()? {
                Some(None) if sampler.partial => {}
                found => return Ok(found.flatten()),
            }
        }
        Ok(None)
    }

    fn among_integers(&mut self) -> Result<Option<Position>> {
        let Self { law, target, .. } = *self;
        let Stepper { scope, budget, .. } = self.stepper;
        let point = scope.point(self.from).unwrap_or_default();
        let inverting = &budget.allowing(effort::SEARCH);
        if let Some(heap) = in_window(law, &point, target, inverting)
            .or_fault()?
            .flatten()
        {
            // No other option is valued, since such a law is slow.
            let holds_heap = |option: &[Term]| {
                option
                    .iter()
                    .any(|term| Sampler::integers(&term.piece).contains(&heap))
            };
            let sampler = &mut Sampler::new(0, std::slice::from_ref(&heap));
            if let found @ Some(_) = self
                .first(sampler, holds_heap, inverting)
                .or_limit()?
                .flatten()
            {
                return Ok(found);
            }
        }
        let allowance = &budget.allowing(effort::BRIEF);
        let mut heaps = Vec::new();
        if !point.is_empty() {
            heaps = candidates_in_summands(law, &point, target, &allowance.share(3))
                .or_limit()?
                .unwrap_or_default();
            heaps.extend(candidates_in_pairs(
                law,
                &point,
                target,
                &allowance.share(3),
            )?);
        }
        // The smallest sample would leave out most of the candidates.
        self.scan(&heaps, &SCANS[1..], allowance)
    }

    fn in_list(&mut self) -> Result<Option<Position>> {
        let Stepper { scope, budget, .. } = self.stepper;
        let Some(values) = scope.values(self.from) else {
            return Ok(None);
        };
        let mut heaps = Sampler::integers(&Piece::One(self.from.clone()));
        let probing =
            &budget.allowing(effort::READING + FIRST_OPTION_COST_PER_ENTRY * heaps.len() as u64);
        let machine = &mut Machine::new(scope.subject.program, probing);
        if Sampler::new(1, &[])
            .find_option(machine, self.from, |_| Ok(true))
            .or_limit()?
            .is_none()
        {
            return Ok(None);
        }
        if let found @ Some(_) = self
            .by_guesses(&values, &budget.allowing(effort::SEARCH))
            .or_fault()?
            .flatten()
        {
            return Ok(found);
        }
        // A game is often won by making one heap equal to another. In a long list there are too many to try.
        if heaps.len() > SHORT_LIST {
            heaps.clear();
        } else {
            heaps.push(self.target.clone());
        }
        self.scan(&heaps, &SCANS, &budget.allowing(effort::PATIENT))
    }

    /// Visits the options whose loops have a guess's place, its new entry or the change for their variables.
    fn by_guesses(&mut self, values: &Args, budget: &Budget) -> Result<Option<Position>> {
        let sorts = &self.stepper.scope.subject.family.sorts;
        let entries = match sorts.iter().position(|sort| *sort == Sort::List) {
            Some(list) => values[list].ints(budget)?,
            None if sorts.iter().all(|sort| *sort == Sort::Integer) => {
                values.iter().flat_map(Value::int).cloned().collect()
            }
            None => return Ok(None),
        };
        let mut guesses = self.in_xors(values, &entries, budget)?;
        guesses.extend(plain_guesses(&entries));
        let mut seen = FxHashSet::default();
        for (place, entry) in guesses {
            if entry.is_negative() || !seen.insert((place, entry.clone())) {
                continue;
            }
            let mut hints = vec![place.into(), (&entries[place] - &entry).abs(), entry];
            hints.dedup();
            let mut sampler = Sampler::new(1, &[]);
            sampler.hints = &hints;
            if let found @ Some(_) = self.first(&mut sampler, |_| true, budget)? {
                return Ok(found);
            }
        }
        Ok(None)
    }

    /// For each xor in the law: the changes of one entry that would lower one of its items by what is needed.
    fn in_xors(&self, values: &Args, entries: &[Int], budget: &Budget) -> Result<Vec<Guess>> {
        let law = self.law;
        let function = law.function();
        let mut xors = Vec::new();
        outer_xors(&function.body, &mut xors);
        let mut guesses = Vec::new();
        for xor in xors {
            let items =
                Machine::new(&law.program, budget).part_of(&function, &xor.args[0], values.clone());
            let Some(items) = items.and_then(|items| items.ints(budget)).or_fault()? else {
                continue;
            };
            let change = items
                .iter()
                .fold(self.target.clone(), |sum, item| sum ^ item);
            let changes = if law.winner {
                vec![change.clone(), change ^ Int::ONE]
            } else {
                vec![change]
            };
            for change in changes {
                let lowered = items
                    .iter()
                    .enumerate()
                    .filter(|(_, item)| *item ^ &change < **item);
                for (index, item) in lowered.take(MOST_SUMMANDS) {
                    let wanted = item ^ &change;
                    let last = entries.len().saturating_sub(1);
                    let mut places = if items.len() == entries.len() {
                        vec![index]
                    } else {
                        Vec::new()
                    };
                    places.extend([
                        2 * index + 1,
                        last.wrapping_sub(2 * index),
                        2 * index,
                        last.wrapping_sub(2 * index + 1),
                    ]);
                    places.extend(entries.iter().position(|entry| entry == item));
                    places.retain(|&place| place < entries.len());
                    if let (Some(heap), Some(&place)) = (&law.heap, places.first()) {
                        let of_heap = |value: &Value| {
                            value.as_int().map_or(entries[place].clone(), Int::clone)
                        };
                        let point: Vec<Int> = values.iter().map(of_heap).collect();
                        guesses.extend(
                            candidates(heap, &point, &wanted, &budget.share(4))?
                                .into_iter()
                                .map(|heap| (place, heap)),
                        );
                    }
                    guesses.extend(
                        places
                            .into_iter()
                            .map(|place| (place, &entries[place] - item + &wanted)),
                    );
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
    let mut places: Vec<usize> = [
        largest,
        all.clone().next(),
        all.clone().min_by_key(|&at| &entries[at]),
    ]
    .into_iter()
    .flatten()
    .collect();
    places.extend(
        [
            first_with(&Int::is_odd),
            first_with(&|entry| !entry.is_odd() && *entry > 0),
            first_with(&|entry| *entry > 1),
        ]
        .into_iter()
        .flatten(),
    );
    places.extend(all.clone().rev().take(if entries.len() <= SHORT_LIST {
        SHORT_LIST
    } else {
        2
    }));
    let runner_up = all
        .filter(|&at| Some(at) != largest)
        .map(|at| &entries[at])
        .max()
        .cloned()
        .unwrap_or_default();
    let of_place = |place: usize| {
        let current = &entries[place];
        let before = &entries[place.saturating_sub(1)];
        let targets = [
            0.into(),
            1.into(),
            current - 1,
            runner_up.clone(),
            &runner_up + 1,
            &runner_up - 1,
            current - 2,
            before.clone(),
            2.into(),
        ];
        targets.map(|entry| (place, entry))
    };
    places.into_iter().flat_map(of_place).collect()
}

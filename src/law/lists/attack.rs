//! Tries to refute a law of a list by one step of the rules, from lists that are too large for the table.

use fastrand::Rng;

use super::draw::{Size, draw, repaired};
use super::layout::{Layout, Sample};
use super::table::{LARGEST_ENTRY, LONGEST_DRAWN, Table};
use crate::base::{Budget, ErrorKind, Int, MILLION, OrLimit, Result, Walked, stop_if, text};
use crate::ir::{Args, Machine, Piece, Sampler, Term};
use crate::law::guards::{self, Coverage, Support, Tested};
use crate::law::step::Seen;
use crate::law::{Law, Oracle, marks};

/// How many lists are tried if the effort allows, and the effort for all of them and for one.
const MOST_TRIALS: usize = 1500;
const ATTACK_STEPS: u64 = 24 * MILLION;
const TRIAL_STEPS: u64 = 300_000;
/// The effort for the lists around the rules' own numbers, and for the list that was asked about.
const MARKS_STEPS: u64 = 16 * MILLION;
const ASKED_STEPS: u64 = 4 * MILLION;
/// The effort for a smaller counterexample, and for its exact value.
const SHRINKING_STEPS: u64 = 10 * MILLION;
const EXACT_STEPS: u64 = 10 * MILLION;
/// All options are visited if a position's numbers sum to at most this, and else about so many of each move.
const LARGEST_LISTED_SUM: i64 = 1 << 13;
const OPTIONS_SAMPLED: u64 = 1 << 7;
/// With fewer tests than this that could have failed, a law has not been held to the rules beyond its table.
const LEAST_TESTS: usize = 12;
/// The largest entry that is drawn. A repair can add to it without overflow.
const HUGE_ENTRY: i64 = 1_000_000_000_000_000_000;
/// Any number of the rules is tried as a length up to this.
const LONGEST_MARKED: i64 = 2000;
/// A number that the moves compare with a length or a place is tried as one within these bounds, with this effort.
const LEAST_PLACE: i64 = 6;
const LAST_PLACE: i64 = 20_000;
const PLACES_STEPS: u64 = 40 * MILLION;
/// The lists that are tried there have one entry raised by one of these amounts.
const RAISES: [i64; 2] = [1, 8];
/// No list that is longer than the random trials joins the table, since a law could be patched to fit it unnoticed.
const LONGEST_TABLED: usize = 32;

pub(in crate::law) struct Attack<'a> {
    pub layout: &'a Layout<'a>,
    pub law: &'a Law,
}

pub(in crate::law) enum Outcome {
    /// How many tests that could have failed did not.
    Stands(usize),
    /// The law is wrong at this list or at one of its options.
    Fails(Sample),
    /// So it is, but only a branch of the rules that no table or random list takes shows that.
    FailsAtGuard(Sample),
    /// The rules state this number, and no test came near it.
    Untested(Int),
    /// No test bears the law out at a branch of the rules. The text follows "where".
    Unguarded(String),
}

#[derive(PartialEq)]
enum Trial {
    /// Every option was seen.
    Confirms,
    /// Some were.
    Agrees,
    Contradicts,
    /// No outcome of the step could have contradicted the law.
    Silent,
}

impl Attack<'_> {
    /// The law's value for an option, or 1 and 0 under a law for the winner, if the law covers it.
    pub(super) fn option(&self, option: &[Term], budget: &Budget) -> Result<Option<Int>> {
        let subject = self.layout.subject;
        let mut live = option.iter().filter(|term| subject.misere || term.copies.is_odd());
        if self.law.winner && (live.clone().count() > 1 || subject.misere && live.clone().any(|own| own.copies != 1)) {
            return Ok(None);
        }
        let nothing = Int::from(i64::from(subject.misere && option.is_empty()));
        live.try_fold(Some(nothing), |sum, term| {
            let (Some(sum), Piece::One(part)) = (sum, &term.piece) else { return Ok(None) };
            let Some(values) = self.layout.variables(part) else { return Ok(None) };
            let machine = &mut Machine::new(subject.program, budget);
            if !subject.family.is_whole() && subject.family.at_values(machine, values.clone())?.is_none() {
                return Ok(None);
            }
            Ok(Some(sum ^ self.law.number_at(values, budget)?))
        })
    }

    /// One step of the rules from the member with these variables.
    pub(in crate::law) fn step(&self, values: &Args, allowance: &Budget) -> Result<Seen> {
        self.listed_step(values, false, allowance)
    }

    /// With `lists_all`, the options of a large position are listed too, and not sampled.
    fn listed_step(&self, values: &Args, lists_all: bool, allowance: &Budget) -> Result<Seen> {
        let mut seen = Seen::default();
        let Some(from) = self.layout.component(values) else { return Ok(Seen::nothing()) };
        let mut aims = Sampler::integers(&Piece::One(from.clone()));
        let is_small = aims.iter().fold(Int::ZERO, |sum, aim| sum + aim) <= LARGEST_LISTED_SUM;
        aims.truncate(8);
        let mut sampler = Sampler::new(OPTIONS_SAMPLED, &aims);
        let mut visit = |option: &[Term]| {
            match self.option(option, allowance).or_fault()?.flatten() {
                Some(value) => drop(seen.options.entry(value).or_insert_with(|| option.to_vec())),
                None => seen.unknown = true,
            }
            let is_settled = self.law.winner && seen.options.contains_key(&Int::ZERO);
            stop_if(is_settled)?;
            Ok(allowance.spend(1)?)
        };
        let machine = &mut Machine::new(self.layout.subject.program, allowance);
        let walked = if is_small || lists_all {
            machine.options(&from, &mut visit)
        } else {
            sampler.options(machine, &from, &mut visit)
        };
        seen.partial = walked.stopped().or_fault()?.is_none() || sampler.partial;
        Ok(seen)
    }

    /// Holds the law to one step, and gives a lost option if one turned up.
    fn trial(&self, values: &Args, allowance: &Budget) -> Result<(Trial, Option<Sample>)> {
        let claimed = match self.law.number_at(values.clone(), allowance).or_limit() {
            Ok(None) => return Ok((Trial::Silent, None)),
            Ok(Some(claimed)) if !claimed.is_negative() => claimed,
            Err(error) if error.kind() != ErrorKind::Input => return Err(error),
            _ => return Ok((Trial::Contradicts, None)),
        };
        let seen = self.step(values, allowance)?;
        let lost =
            seen.options.get(&Int::ZERO).and_then(|option| self.layout.variables(option.first()?.piece.sample()));
        let trial = if !seen.partial && !seen.unknown {
            let agrees = seen.value(self.law.winner, self.layout.subject.misere) == claimed;
            if agrees { Trial::Confirms } else { Trial::Contradicts }
        } else if seen.options.is_empty() || self.law.winner && !claimed.is_zero() {
            Trial::Silent
        } else if seen.options.contains_key(&claimed) {
            Trial::Contradicts
        } else {
            Trial::Agrees
        };
        Ok((trial, lost.and_then(|values| self.layout.sample(&values))))
    }

    /// Whether one step from the member with these variables leaves the law standing.
    pub(in crate::law) fn stands_at(&self, values: &Args, budget: &Budget) -> Result<bool> {
        Ok(self.trial(values, &budget.allowing(ASKED_STEPS))?.0 != Trial::Contradicts)
    }

    /// Tries a sample, and then a lost option of it, since chance seldom finds lost lists. Gives one that fails.
    fn follow(&self, sample: Sample, tests: &mut usize, budget: &Budget) -> Result<Option<Sample>> {
        let mut next = Some(sample);
        for _ in 0..2 {
            let Some(sample) = next else { break };
            let trial;
            (trial, next) = self.trial(&self.layout.values(&sample)?, &budget.allowing(TRIAL_STEPS))?;
            *tests += usize::from(matches!(trial, Trial::Confirms | Trial::Agrees));
            if trial == Trial::Contradicts {
                return Ok(Some(sample));
            }
        }
        Ok(None)
    }

    /// Attacks a law that agrees with `table`. A small failure joins the table, with its options.
    pub(in crate::law) fn run(&self, table: &mut Table, oracle: &mut dyn Oracle, budget: &Budget) -> Result<Outcome> {
        let layout = self.layout;
        let random = &mut Rng::with_seed(table.rows.len() as u64);
        let fixed = layout.call.iter().flat_map(|call| call.0.args.iter().cloned());
        let mut marks = marks::constants(layout.subject, fixed.collect(), budget)?;
        marks.extend(marks::turning_points(layout.subject, table.reach(), budget)?);
        marks.sort();
        marks.dedup();
        marks.retain(|mark| *mark > table.reach() / 2);
        let mut tests = 0;
        let mut failure = None;
        let allowance = budget.allowing(ATTACK_STEPS);
        for _ in 0..if layout.call.is_some() { MOST_TRIALS } else { 0 } {
            if failure.is_some() || allowance.is_spent() {
                break;
            }
            if let Some((sample, _)) = draw(layout, random_size(random), random, budget)? {
                failure = self.follow(sample, &mut tests, budget)?;
            }
        }
        for (done, mark) in marks.iter().enumerate() {
            let before = tests;
            let allowance = budget.allowing(MARKS_STEPS / marks.len() as u64);
            for sample in
                mark.to_i64().filter(|&mark| mark < HUGE_ENTRY).into_iter().flat_map(|mark| around(layout, mark, done))
            {
                if failure.is_none()
                    && !allowance.is_spent()
                    && let Some((sample, _)) = repaired(layout, &sample, budget)?
                {
                    failure = self.follow(sample, &mut tests, budget)?;
                }
            }
            if failure.is_none() && *mark > table.reach() && (tests == before || tests < LEAST_TESTS) {
                return Ok(Outcome::Untested(mark.clone()));
            }
        }
        budget.spend(0)?;
        let failure = match failure.map_or_else(|| self.at_places(tests, budget), |own| Ok(Outcome::Fails(own)))? {
            Outcome::Fails(failure) => failure,
            Outcome::Stands(tests) => return self.at_guards(tests, table, oracle, budget),
            outcome => return Ok(outcome),
        };
        let failure = self.shrunk(failure, budget)?;
        self.tabulate(&failure, table, oracle, &budget.allowing(EXACT_STEPS)).or_limit()?;
        Ok(Outcome::Fails(failure))
    }

    /// Tries each length and place that the moves single out, on a law that has stood `tests` tests.
    fn at_places(&self, mut tests: usize, budget: &Budget) -> Result<Outcome> {
        let layout = self.layout;
        if layout.fixed_length().is_some() {
            return Ok(Outcome::Stands(tests));
        }
        let places = marks::places(layout.subject, LEAST_PLACE, budget)?;
        for mark in &places {
            let allowance = budget.allowing(PLACES_STEPS / places.len() as u64);
            let before = tests;
            let place = mark.to_i64().filter(|&place| place <= LAST_PLACE);
            for sample in place.into_iter().flat_map(|place| sparse(layout, place as usize)) {
                let Some((sample, _)) = repaired(layout, &sample, &allowance).or_limit()?.flatten() else { continue };
                match self.trial(&layout.values(&sample)?, &allowance.allowing(ASKED_STEPS))?.0 {
                    Trial::Contradicts => return Ok(Outcome::Fails(sample)),
                    Trial::Confirms => tests += 1,
                    Trial::Agrees | Trial::Silent => {}
                }
            }
            if tests == before && *mark > LONGEST_DRAWN {
                return Ok(Outcome::Untested(mark.clone()));
            }
        }
        Ok(Outcome::Stands(tests))
    }

    /// Tries both sides of each condition in the rules, on a law that has stood `tests` tests.
    fn at_guards(&self, tests: usize, table: &Table, oracle: &mut dyn Oracle, budget: &Budget) -> Result<Outcome> {
        let layout = self.layout;
        let row = |row: usize| layout.values(&table.rows[row].0);
        let mut test = |values: &Args, allowance: &Budget| self.support(values, oracle, allowance).map(Tested::from);
        Ok(match guards::cover(layout.subject, table.rows.len(), &row, &mut test, budget)? {
            Coverage::Complete => Outcome::Stands(tests),
            Coverage::Refuted(values) => {
                Outcome::FailsAtGuard(layout.sample(&values).expect("only samples are tested"))
            }
            Coverage::Lacking(branch) => Outcome::Unguarded(branch),
        })
    }

    /// Tests the law by one step of the rules, or by the exact value if that shows too little.
    fn support(&self, values: &Args, oracle: &mut dyn Oracle, allowance: &Budget) -> Result<Support> {
        let Some(sample) = self.layout.sample(values) else { return Ok(Support::Unknown) };
        let position = match self.layout.member(&sample, allowance).or_fault()? {
            Some(Some(position)) => position,
            Some(None) => return Ok(Support::Outside),
            None => return Ok(Support::Unknown),
        };
        let Some(claimed) = self.law.number_at(values.clone(), allowance).or_fault()? else {
            return Ok(Support::Unknown);
        };
        let mut seen = self.step(values, &allowance.share(4))?;
        if seen.partial && !seen.unknown {
            let listed = self.listed_step(values, true, &allowance.share(2))?;
            if !listed.partial {
                seen = listed;
            }
        }
        let support = seen.support(&claimed, self.law.winner, self.layout.subject.misere);
        if support == Support::Unknown
            && let Some(value) = oracle.exact(&position, allowance).or_fault()?
        {
            let value = if self.law.winner { value.0.min(Int::ONE) } else { value.0 };
            return Ok(Support::of_agreement(value == claimed));
        }
        Ok(support)
    }

    /// A failure that no removal or lowering of an entry keeps.
    fn shrunk(&self, mut failure: Sample, budget: &Budget) -> Result<Sample> {
        let allowance = budget.allowing(SHRINKING_STEPS);
        'smaller: loop {
            for sample in lighter(&failure) {
                if allowance.is_spent() {
                    break 'smaller;
                }
                if self.layout.member(&sample, budget).or_fault()?.flatten().is_some()
                    && self.trial(&self.layout.values(&sample)?, &budget.allowing(TRIAL_STEPS))?.0 == Trial::Contradicts
                {
                    failure = sample;
                    continue 'smaller;
                }
            }
            break;
        }
        Ok(failure)
    }

    fn tabulate(&self, failure: &Sample, table: &mut Table, oracle: &mut dyn Oracle, allowance: &Budget) -> Result<()> {
        let layout = self.layout;
        let is_small = |own: &Sample| {
            own.entries.len() <= LONGEST_TABLED
                && own.entries.iter().chain(&own.parameters).all(|&number| number <= LARGEST_ENTRY)
        };
        let Some(from) = layout.component(&layout.values(failure)?).filter(|_| is_small(failure)) else {
            return Ok(());
        };
        table.value(layout, failure, oracle, &allowance.share(2))?;
        let walked = Machine::new(layout.subject.program, allowance).options(&from, &mut |option| {
            let samples = option.iter().filter_map(|term| layout.sample(&layout.variables(term.piece.sample())?));
            for sample in samples.filter(is_small) {
                table.value(layout, &sample, oracle, allowance)?;
            }
            Ok(())
        });
        walked.finished().or_fault().map(drop)
    }

    /// What a law that stood `tests` tests rests on.
    pub(in crate::law) fn evidence(&self, table: &Table, tests: usize) -> String {
        let exact = format!("agrees with the exact values {}", table.extent(self.layout));
        if tests == 0 {
            exact
        } else {
            format!("{exact}, and with the rules at {}", text::counted(tests, "larger position"))
        }
    }
}

/// Mostly a size at which every option can be listed.
fn random_size(random: &mut Rng) -> Size {
    let (longest, largest) =
        [(5, 100), (8, 24), (8, 24), (12, 12), (16, 6), (32, 3), (24, 30), (8, HUGE_ENTRY)][random.u32(..8) as usize];
    let entry = if largest == HUGE_ENTRY { largest >> random.u32(..50) } else { random.i64(largest / 3..=largest) };
    Size { length: random.u32(2..=longest) as usize, entry, parameter: [4, 10, 30, entry][random.u32(..4) as usize] }
}

/// Short lists in which an entry, the sum or a parameter lies near `mark`, and lists of about that length.
fn around(layout: &Layout, mark: i64, seed: usize) -> impl Iterator<Item = Sample> {
    const COUNT: i64 = 120;
    let mut random = Rng::with_seed(seed as u64);
    (0..COUNT).map(move |turn| {
        let near = (mark + [0, 1, -1, 2][(turn % 4) as usize]).max(0);
        let is_length = turn % 5 == 4 && near <= LONGEST_MARKED;
        let length = layout.fixed_length().unwrap_or(if is_length { near } else { 1 + turn / 8 % 4 } as usize);
        let small = layout.largest_entry().min(if is_length { 2 } else { 5 });
        let mut entries: Vec<i64> = (0..length).map(|_| random.i64(0..=small)).collect();
        let mut parameters: Vec<i64> = layout.parameters.iter().map(|_| random.i64(1..=5)).collect();
        if !is_length && near <= layout.largest_entry() {
            let place = random.u32(..length as u32) as usize;
            match turn % 5 {
                0 => entries.fill(near),
                1 => entries[place] = (entries[place] + near - entries.iter().sum::<i64>()).max(0),
                2 if !parameters.is_empty() => parameters.fill(near),
                _ => entries[place] = near,
            }
        }
        Sample { entries, parameters }
    })
}

/// Lists of about `mark` entries that have few options: all are 0, but for one near that place from either end.
fn sparse(layout: &Layout, mark: usize) -> Vec<Sample> {
    let mut samples = Vec::new();
    for length in [mark + 2, mark + 1, mark, mark - 1] {
        for place in [mark, mark - 1, mark + 1].into_iter().filter(|&place| place < length).chain([length - 1]) {
            for (index, raise) in RAISES.into_iter().flat_map(|raise| [(place, raise), (length - 1 - place, raise)]) {
                let mut entries = vec![0; length];
                entries[index] = raise.min(layout.largest_entry());
                let sample = Sample { entries, parameters: vec![2; layout.parameters.len()] };
                if !samples.contains(&sample) {
                    samples.push(sample);
                }
            }
        }
    }
    samples
}

/// Samples that are somewhat smaller, the boldest changes first.
fn lighter(sample: &Sample) -> Vec<Sample> {
    let changed = |change: &dyn Fn(&mut Sample)| {
        let mut sample = sample.clone();
        change(&mut sample);
        sample
    };
    let length = sample.entries.len();
    let mut lighter = vec![changed(&|own| own.entries.truncate(length / 2))];
    lighter.extend((1..length.min(64)).map(|at| changed(&|own| drop(own.entries.drain(at - 1..=at)))));
    lighter.extend((0..length.min(64)).map(|at| changed(&|own| _ = own.entries.remove(at))));
    for lower in [|number: i64| number / 2, |number| number - 2, |number| number - 1] {
        lighter.push(changed(&|own| own.entries.iter_mut().for_each(|entry| *entry = lower(*entry))));
        lighter.extend((0..length.min(64)).map(|at| changed(&|own| own.entries[at] = lower(own.entries[at]))));
        lighter.extend(
            (0..sample.parameters.len()).map(|at| changed(&|own| own.parameters[at] = lower(own.parameters[at]))),
        );
    }
    lighter.retain(|own| own.weight() < sample.weight() && own.parameters.iter().all(|&parameter| parameter >= 0));
    lighter
}

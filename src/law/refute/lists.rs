//! Attacks a law of a list with lists that are too large for the table: random ones, and those around the rules' numbers.

use fastrand::Rng;

use super::attack::{Attack, Author, Flaw};
use crate::base::{Budget, ErrorKind, Int, OrLimit, Result, Walked, effort, text};
use crate::ir::Machine;
use crate::law::samples::{LONGEST_DRAWN, Layout, Sample, Size, Table, draw, repaired};
use crate::law::step::Stepper;
use crate::law::{Law, breakpoints};

/// How many lists are tried if the effort allows, and the effort for all of them and for one.
const MOST_TRIALS: usize = 1500;
/// With fewer tests than this that could have failed, a law has not been held to the rules beyond its table.
const LEAST_TESTS: usize = 12;
/// The largest entry that is drawn. A repair can add to it without overflow.
const HUGE_ENTRY: i64 = 1_000_000_000_000_000_000;
/// Any number of the rules is tried as a length up to this.
const LONGEST_TRIED: i64 = 2000;
/// A number that the moves compare with a length or a place is tried as one within these bounds.
const LEAST_PLACE: i64 = 6;
const LAST_PLACE: i64 = 20_000;
/// The lists that are tried there have one entry raised by one of these amounts.
const RAISES: [i64; 2] = [1, 8];

struct Attacker<'a, 's> {
    stepper: &'a mut Stepper<'s>,
    layout: &'a Layout<'a>,
    law: &'a Law,
    /// How many tests that could have failed did not.
    tests: usize,
}

/// What one step from a list shows of the law.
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

enum Weakness {
    FailsAt(Sample),
    UntestedNear(Int),
}

/// Attacks a law that agrees with `table`. A small failure joins the table, with its options.
pub(super) fn attack(
    stepper: &mut Stepper,
    law: &Law,
    layout: &Layout,
    table: &mut Table,
    author: Author,
) -> Result<Attack> {
    let budget = stepper.budget;
    let mut attacker = Attacker {
        stepper,
        layout,
        law,
        tests: 0,
    };
    let mut weakness = attacker.at_random(table.rows.len() as u64)?;
    if weakness.is_none() {
        weakness = attacker.at_numbers(table.reach())?;
    }
    if weakness.is_none() && layout.fixed_length().is_none() {
        weakness = attacker.at_places()?;
    }
    budget.spend(0)?;

    let mut failure = None;
    if let Some(Weakness::FailsAt(sample)) = &weakness {
        let sample = attacker.shrunk(sample.clone())?;
        attacker
            .tabulate(&sample, table, &budget.allowing(effort::BRIEF))
            .or_limit()?;
        failure = Some(sample);
    } else if weakness.is_none() && author != Author::User {
        // Where the options lie outside the family, exact values are the only test.
        let known = table.rows.len();
        let steps = if attacker.tests == 0 {
            3 * effort::BRIEF
        } else {
            effort::BRIEF
        };
        table.grow(layout, steps, attacker.stepper.oracle, budget)?;
        failure = misfits(law, layout, table, known, budget)?
            .first()
            .map(|&row| table.rows[row].0.clone());
    }

    let mut evidence = format!("agrees with the exact values {}", table.extent(layout));
    let flaw = match (failure, weakness) {
        (Some(sample), _) => Some(Flaw::Contradicted {
            values: layout.values(&sample)?,
            is_past_tables: false,
        }),
        (_, Some(Weakness::UntestedNear(number))) => {
            evidence += &format!("; no test came near the rules' number {number}");
            Some(Flaw::UntestedNumber(number))
        }
        _ => None,
    };
    if flaw.is_none() && attacker.tests > 0 {
        evidence += &format!(
            ", and with the rules at {}",
            text::counted(attacker.tests, "larger position")
        );
    }
    Ok(Attack { evidence, flaw })
}

/// The rows from `start` on at which the law is wrong, lightest first.
pub(in crate::law) fn misfits(
    law: &Law,
    layout: &Layout,
    table: &Table,
    start: usize,
    budget: &Budget,
) -> Result<Vec<usize>> {
    let mut misfits = Vec::new();
    for (row, (sample, value)) in table.rows.iter().enumerate().skip(start) {
        let claimed = law
            .number_at(layout.values(sample)?, &budget.allowing(effort::TRIAL))
            .or_fault()?;
        budget.spend(0)?;
        if claimed != Some(law.in_own_terms((*value).into())) {
            misfits.push(row);
        }
    }
    misfits.sort_by_key(|&row| table.rows[row].0.weight());
    Ok(misfits)
}

impl Attacker<'_, '_> {
    /// Holds the law to one step, and gives a lost option if one turned up.
    fn trial(&mut self, sample: &Sample, allowance: &Budget) -> Result<(Trial, Option<Sample>)> {
        let Self { layout, law, .. } = *self;
        let values = layout.values(sample)?;
        let claimed = match law.number_at(values.clone(), allowance).or_limit() {
            Ok(None) => return Ok((Trial::Silent, None)),
            Ok(Some(claimed)) if !claimed.is_negative() => claimed,
            Err(error) if error.kind() != ErrorKind::Input => return Err(error),
            _ => return Ok((Trial::Contradicts, None)),
        };
        let seen = self
            .stepper
            .sampled_step(law, &values, &Int::ZERO, allowance)?;
        let lost = seen
            .lost_option()
            .and_then(|option| layout.scope.values(option.first()?.piece.sample()));
        let trial = if seen.is_complete() {
            if seen.value(law.winner, layout.subject.misere) == claimed {
                Trial::Confirms
            } else {
                Trial::Contradicts
            }
        } else if seen.options.is_empty() || law.winner && !claimed.is_zero() {
            Trial::Silent
        } else if seen.options.contains_key(&claimed) {
            Trial::Contradicts
        } else {
            Trial::Agrees
        };
        Ok((trial, lost.and_then(|values| layout.sample(&values))))
    }

    /// Tries a sample, and then a lost option of it, since chance seldom finds lost lists.
    fn follow(&mut self, sample: Sample) -> Result<Option<Weakness>> {
        let mut next = Some(sample);
        for _ in 0..2 {
            let Some(sample) = next else { break };
            let trial;
            (trial, next) = self.trial(&sample, &self.stepper.budget.allowing(effort::TRIAL))?;
            match trial {
                Trial::Contradicts => return Ok(Some(Weakness::FailsAt(sample))),
                Trial::Confirms | Trial::Agrees => self.tests += 1,
                Trial::Silent => {}
            }
        }
        Ok(None)
    }

    fn at_random(&mut self, seed: u64) -> Result<Option<Weakness>> {
        let budget = self.stepper.budget;
        let random = &mut Rng::with_seed(seed);
        let allowance = budget.allowing(effort::PASSING);
        for _ in 0..MOST_TRIALS {
            if self.layout.scope.slice.is_none() || allowance.is_spent() {
                break;
            }
            if let Some((sample, _)) = draw(self.layout, random_size(random), random, budget)?
                && let found @ Some(_) = self.follow(sample)?
            {
                return Ok(found);
            }
        }
        Ok(None)
    }

    /// Tries lists around each number of the rules that a table which ends at `reach` may have missed.
    fn at_numbers(&mut self, reach: i64) -> Result<Option<Weakness>> {
        let layout = self.layout;
        let budget = self.stepper.budget;
        let mut numbers = breakpoints::of_rules(&layout.scope, budget)?;
        numbers.extend(breakpoints::turning_points(layout.subject, reach, budget)?);
        numbers.sort();
        numbers.dedup();
        numbers.retain(|number| *number > reach / 2);
        for (seed, number) in numbers.iter().enumerate() {
            let tests_before = self.tests;
            let allowance = budget.allowing(effort::BRIEF / numbers.len() as u64);
            let word = number.to_i64().filter(|&word| word < HUGE_ENTRY);
            for sample in word.into_iter().flat_map(|word| around(layout, word, seed)) {
                if !allowance.is_spent()
                    && let Some((sample, _)) = repaired(layout, &sample, budget)?
                    && let found @ Some(_) = self.follow(sample)?
                {
                    return Ok(found);
                }
            }
            if *number > reach && (self.tests == tests_before || self.tests < LEAST_TESTS) {
                return Ok(Some(Weakness::UntestedNear(number.clone())));
            }
        }
        Ok(None)
    }

    /// Tries each length and place that the moves single out.
    fn at_places(&mut self) -> Result<Option<Weakness>> {
        let layout = self.layout;
        let budget = self.stepper.budget;
        let places = breakpoints::places(layout.subject, LEAST_PLACE, budget)?;
        for number in &places {
            let tests_before = self.tests;
            let allowance = budget.allowing(effort::PART / places.len() as u64);
            let place = number.to_i64().filter(|&place| place <= LAST_PLACE);
            for sample in place
                .into_iter()
                .flat_map(|place| sparse(layout, place as usize))
            {
                let Some((sample, _)) = repaired(layout, &sample, &allowance).or_limit()?.flatten()
                else {
                    continue;
                };
                match self.trial(&sample, &allowance.allowing(effort::ROUTINE))?.0 {
                    Trial::Contradicts => return Ok(Some(Weakness::FailsAt(sample))),
                    Trial::Confirms => self.tests += 1,
                    Trial::Agrees | Trial::Silent => {}
                }
            }
            if self.tests == tests_before && *number > LONGEST_DRAWN {
                return Ok(Some(Weakness::UntestedNear(number.clone())));
            }
        }
        Ok(None)
    }

    /// A failure that no removal or lowering of an entry keeps.
    fn shrunk(&mut self, mut failure: Sample) -> Result<Sample> {
        let budget = self.stepper.budget;
        let allowance = budget.allowing(effort::BRIEF);
        let mut pending = lighter(&failure).into_iter();
        while let Some(sample) = pending.next()
            && !allowance.is_spent()
        {
            if self
                .layout
                .member(&sample, budget)
                .or_fault()?
                .flatten()
                .is_some()
                && self.trial(&sample, &budget.allowing(effort::TRIAL))?.0 == Trial::Contradicts
            {
                pending = lighter(&sample).into_iter();
                failure = sample;
            }
        }
        Ok(failure)
    }

    fn tabulate(&mut self, failure: &Sample, table: &mut Table, allowance: &Budget) -> Result<()> {
        let layout = self.layout;
        let oracle = &mut *self.stepper.oracle;
        let (Some(from), true) = (
            layout.scope.component_at(&layout.values(failure)?),
            failure.is_small(),
        ) else {
            return Ok(());
        };
        table.value(layout, failure, oracle, &allowance.share(2))?;
        let walked =
            Machine::new(layout.subject.program, allowance).options(&from, &mut |option| {
                let samples = option
                    .iter()
                    .filter_map(|term| layout.sample(&layout.scope.values(term.piece.sample())?));
                for sample in samples.filter(Sample::is_small) {
                    table.value(layout, &sample, oracle, allowance)?;
                }
                Ok(())
            });
        walked.finished().or_fault().map(drop)
    }
}

/// Mostly a size at which every option can be listed.
fn random_size(random: &mut Rng) -> Size {
    let (longest, largest) = [
        (5, 100),
        (8, 24),
        (8, 24),
        (12, 12),
        (16, 6),
        (32, 3),
        (24, 30),
        (8, HUGE_ENTRY),
    ][random.u32(..8) as usize];
    let entry = if largest == HUGE_ENTRY {
        largest >> random.u32(..50)
    } else {
        random.i64(largest / 3..=largest)
    };
    Size {
        length: random.u32(2..=longest) as usize,
        entry,
        parameter: [4, 10, 30, entry][random.u32(..4) as usize],
    }
}

/// Short lists in which an entry, the sum or a parameter lies near `number`, and lists of about that length.
fn around(layout: &Layout, number: i64, seed: usize) -> impl Iterator<Item = Sample> {
    const COUNT: i64 = 120;
    let mut random = Rng::with_seed(seed as u64);
    (0..COUNT).map(move |turn| {
        let near = (number + [0, 1, -1, 2][(turn % 4) as usize]).max(0);
        let is_length = turn % 5 == 4 && near <= LONGEST_TRIED;
        let length = layout
            .fixed_length()
            .unwrap_or(if is_length { near } else { 1 + turn / 8 % 4 } as usize);
        let small = layout.largest_entry().min(if is_length { 2 } else { 5 });
        let mut entries: Vec<i64> = (0..length).map(|_| random.i64(0..=small)).collect();
        let mut parameters: Vec<i64> = layout
            .parameters
            .iter()
            .map(|_| random.i64(1..=5))
            .collect();
        if !is_length && near <= layout.largest_entry() {
            let place = random.u32(..length as u32) as usize;
            match turn % 5 {
                0 => entries.fill(near),
                1 => entries[place] = (entries[place] + near - entries.iter().sum::<i64>()).max(0),
                2 if !parameters.is_empty() => parameters.fill(near),
                _ => entries[place] = near,
            }
        }
        Sample {
            entries,
            parameters,
        }
    })
}

/// Lists of about `number` entries that have few options: all are 0, but for one near that place from either end.
fn sparse(layout: &Layout, number: usize) -> Vec<Sample> {
    let mut samples = Vec::new();
    for length in [number + 2, number + 1, number, number - 1] {
        for place in [number, number - 1, number + 1]
            .into_iter()
            .filter(|&place| place < length)
            .chain([length - 1])
        {
            for (index, raise) in RAISES
                .into_iter()
                .flat_map(|raise| [(place, raise), (length - 1 - place, raise)])
            {
                let mut entries = vec![0; length];
                entries[index] = raise.min(layout.largest_entry());
                let sample = Sample {
                    entries,
                    parameters: vec![2; layout.parameters.len()],
                };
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
    let length = sample.entries.len();
    let mut lighter = vec![sample.changed(|sample| sample.entries.truncate(length / 2))];
    lighter.extend(
        (1..length.min(64))
            .map(|at| sample.changed(|sample| drop(sample.entries.drain(at - 1..=at)))),
    );
    lighter.extend(
        (0..length.min(64)).map(|at| sample.changed(|sample| _ = sample.entries.remove(at))),
    );
    for lower in [
        |number: i64| number / 2,
        |number| number - 2,
        |number| number - 1,
    ] {
        lighter.push(sample.changed(|sample| {
            sample
                .entries
                .iter_mut()
                .for_each(|entry| *entry = lower(*entry))
        }));
        lighter.extend(
            (0..length.min(64))
                .map(|at| sample.changed(|sample| sample.entries[at] = lower(sample.entries[at]))),
        );
        lighter.extend((0..sample.parameters.len()).map(|at| {
            sample.changed(|sample| sample.parameters[at] = lower(sample.parameters[at]))
        }));
    }
    lighter.retain(|other| {
        other.weight() < sample.weight() && other.parameters.iter().all(|&parameter| parameter >= 0)
    });
    lighter
}

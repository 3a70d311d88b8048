//! Picks, on small examples, a few moves of which one always does what is wanted. The proof then checks that.

use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};

use super::game::{Choice, Game, Move, Variable};
use super::guesses::{Guess, guesses};
use super::logic::{Example, Head, Number, Term, Terms};
use crate::base::{Budget, Result};

/// How many examples are wanted, and how many positions are drawn at most to get them.
const EXAMPLES: usize = 1000;
const MOST_DRAWS: usize = 4000;
/// Moves are picked on this many examples at first. Each round adds some of the others at which those moves fail.
const FIRST_EXAMPLES: usize = 32;
const LESSONS_IN_ROUND: usize = 16;
const LONGEST_EXAMPLE: u32 = 12;
/// A move that works on small examples may do so by chance. If it is not proved, larger ones are drawn.
pub(super) const SIZES: [Size; 2] = [
    Size {
        longest: 6,
        largest: 9,
    },
    Size {
        longest: LONGEST_EXAMPLE,
        largest: 20,
    },
];
/// Each move that is tried in turn multiplies the cases of the proof.
const MOST_CASES: usize = 4;

/// The greatest length and the greatest entry of the examples.
#[derive(Clone, Copy)]
pub(super) struct Size {
    longest: u32,
    largest: u32,
}

/// One bit for each example.
type Examples = u128;
/// What each example has chosen so far, unless a choice was out of range.
type Chosen = Vec<Option<Vec<Number>>>;

/// A move with a guess for each of its choices.
struct Case<'g> {
    form: &'g Move,
    guesses: Vec<Guess>,
    succeeds: Examples,
}

struct Finder<'g> {
    game: &'g Game<'g>,
    examples: Vec<Example<'g>>,
    cases: Vec<Case<'g>>,
    budget: &'g Budget,
}

pub(super) fn name(unknown: Term, terms: &Terms) -> u32 {
    match terms.form(unknown).head {
        Head::Unknown(name) => name,
        _ => unreachable!("only an unknown has a name"),
    }
}

/// Entries that are often equal, and often in order, as many domains ask.
fn random_entries(letters: &[Number], size: Size, random: &mut Rng) -> Vec<Number> {
    let largest = random.u32(1..=size.largest);
    let gaps = random.u32(2..=size.longest);
    let least = random.u32(0..=1);
    let mut entries: Vec<Number> = (0..random.u32(0..=size.longest))
        .map(|_| match letters {
            [] => random.u32(least..=largest).into(),
            _ => letters[random.u32(..letters.len() as u32) as usize],
        })
        .collect();
    match random.u32(..6) {
        0 => entries.sort_unstable(),
        1 => entries.sort_unstable_by(|left, right| right.cmp(left)),
        2 if letters.is_empty() => {
            entries = (least..=largest)
                .filter(|_| random.u32(..gaps) > 0)
                .take(entries.len())
                .map(Number::from)
                .collect()
        }
        _ => {}
    }
    entries
}

fn examples<'g>(
    game: &'g Game,
    premise: Term,
    size: Size,
    budget: &Budget,
) -> Result<Vec<Example<'g>>> {
    let terms = game.terms;
    let mut random = Rng::with_seed(0);
    let mut seen = FxHashSet::default();
    let mut examples = Vec::new();
    for _ in 0..MOST_DRAWS {
        let mut values = Vec::new();
        for variable in &game.variables {
            let mut number = random.u32(0..=size.largest) as usize;
            if let Variable::Sequence { array, letters, .. } = variable {
                let entries = random_entries(letters, size, &mut random);
                number = entries.len();
                values.push((*array, entries));
            }
            values.push((name(variable.size(), terms), vec![number as Number]));
        }
        if !game.is_for_winner {
            let largest = random.u32(0..=size.largest);
            values.push((
                name(game.target, terms),
                vec![random.u32(0..=largest).into()],
            ));
        }
        let numbers = values
            .iter()
            .flat_map(|(_, numbers)| numbers.iter().copied());
        let last_place = numbers
            .filter(|&number| number <= size.largest.into())
            .max()
            .unwrap_or(0)
            + 2;
        let mut example = Example::new(terms, last_place, random.u64(..));
        values
            .iter()
            .for_each(|(name, entries)| example.set(*name, entries.clone()));
        let is_wanted = seen.insert(values) && example.holds(premise);
        budget.spend(std::mem::take(&mut example.steps) / 2)?;
        if is_wanted {
            examples.push(example);
        }
        if examples.len() == EXAMPLES {
            break;
        }
    }
    Ok(examples)
}

/// Gives the choices these values. A subset is a mask of places.
fn set(example: &mut Example, choices: &[Choice], values: &[Number], terms: &Terms) {
    for (choice, &value) in choices.iter().zip(values) {
        match *choice {
            Choice::Number { unknown, .. } => example.set(name(unknown, terms), vec![value]),
            Choice::Subset { array } => example.set(
                array,
                (0..=LONGEST_EXAMPLE)
                    .map(|place| value >> place & 1)
                    .collect(),
            ),
        }
    }
}

/// A guess as a term whose value [`set`] takes, or is below the range if the guess is outside it.
fn as_number(guess: Guess, terms: &Terms) -> Term {
    match guess {
        Guess::Number(number) => number,
        Guess::Subset(entries) => {
            let bit = |place: u32| (1 << place, terms.at(entries, terms.constant(place.into())));
            terms.linear((0..=LONGEST_EXAMPLE).map(bit), 0)
        }
    }
}

/// The search for the cases of one form of move.
struct Branch<'g> {
    form: &'g Move,
    succeeds: Term,
    pools: Vec<Vec<Guess>>,
    outcomes: FxHashMap<(usize, Vec<Number>), bool>,
}

impl<'g> Finder<'g> {
    fn charge(&mut self) -> Result<()> {
        let steps: u64 = self
            .examples
            .iter_mut()
            .map(|example| std::mem::take(&mut example.steps))
            .sum();
        self.budget
            .spend(steps / 2 + 2 * self.examples.len() as u64)
    }

    /// Adds a case for each way to go on from some guesses that differs from the others on the examples.
    fn extend(
        &mut self,
        branch: &mut Branch<'g>,
        guesses: &[Guess],
        chosen: &Chosen,
    ) -> Result<()> {
        let terms = self.game.terms;
        let choices = &branch.form.choices;
        let Some(choice) = choices.get(guesses.len()) else {
            let mut succeeds = 0;
            for (place, values) in chosen.iter().enumerate() {
                let Some(values) = values else { continue };
                let outcome = *branch
                    .outcomes
                    .entry((place, values.clone()))
                    .or_insert_with(|| {
                        set(&mut self.examples[place], choices, values, terms);
                        self.examples[place].holds(branch.succeeds)
                    });
                succeeds |= Examples::from(outcome) << place;
            }
            self.cases.push(Case {
                form: branch.form,
                guesses: guesses.to_vec(),
                succeeds,
            });
            return self.charge();
        };
        let pool = branch.pools[guesses.len()].clone();
        let numbers: Vec<Term> = pool.iter().map(|&guess| as_number(guess, terms)).collect();
        let mut columns: Vec<Chosen> = vec![Vec::new(); pool.len()];
        for (example, values) in self.examples.iter_mut().zip(chosen) {
            let Some(values) = values else {
                columns.iter_mut().for_each(|column| column.push(None));
                continue;
            };
            set(example, choices, values, terms);
            let range = match *choice {
                Choice::Number { first, end, .. } => example.value(first)..example.value(end),
                Choice::Subset { .. } => 0..Number::MAX,
            };
            for (column, &number) in columns.iter_mut().zip(&numbers) {
                let value = example.value(number);
                column.push(
                    range
                        .contains(&value)
                        .then(|| [values, &[value][..]].concat()),
                );
            }
        }
        self.charge()?;
        let mut seen = FxHashSet::default();
        for (guess, column) in pool.into_iter().zip(&columns) {
            if column.iter().any(Option::is_some) && seen.insert(column) {
                self.extend(branch, &[guesses, &[guess]].concat(), column)?;
                if self
                    .cases
                    .last()
                    .is_some_and(|case| case.succeeds.count_ones() as usize == self.examples.len())
                {
                    break;
                }
            }
        }
        Ok(())
    }

    /// The fewest cases that succeed wherever any does, with the simpler ones preferred.
    fn cover(&self) -> Result<Option<Vec<&Case<'g>>>> {
        let mut seen = FxHashSet::default();
        let cases: Vec<&Case> = self
            .cases
            .iter()
            .filter(|case| seen.insert(case.succeeds))
            .collect();
        let reachable = cases.iter().fold(0, |all, case| all | case.succeeds);
        let mut helping: Vec<(Examples, Vec<&Case>)> = Vec::new();
        for example in (0..self.examples.len()).map(|place| 1 << place) {
            helping.push((
                example,
                cases
                    .iter()
                    .copied()
                    .filter(|case| case.succeeds & example != 0)
                    .collect(),
            ));
        }
        helping.sort_by_key(|(_, cases)| cases.len());
        for size in 0..=MOST_CASES {
            if let found @ Some(_) = cover_within(size, reachable, &helping, self.budget)? {
                return Ok(found);
            }
        }
        Ok(None)
    }
}

/// At most `size` cases that succeed on the `missing` examples. `helping` has those for each example, the hardest first.
fn cover_within<'c, 'g>(
    size: usize,
    missing: Examples,
    helping: &[(Examples, Vec<&'c Case<'g>>)],
    budget: &Budget,
) -> Result<Option<Vec<&'c Case<'g>>>> {
    if missing == 0 || size == 0 {
        return Ok((missing == 0).then(Vec::new));
    }
    let cases = helping
        .iter()
        .find(|(example, _)| missing & example != 0)
        .map_or(&[][..], |(_, cases)| cases);
    budget.spend(1 + cases.len() as u64 / 8)?;
    for &case in cases {
        if let Some(mut others) = cover_within(size - 1, missing & !case.succeeds, helping, budget)?
        {
            others.push(case);
            return Ok(Some(others));
        }
    }
    Ok(None)
}

/// Conditions of which one seems to hold wherever `premise` does and some move is a `success`. Each of them says that a
/// certain move is legal and a success.
pub(super) fn successes(
    game: &Game,
    premise: Term,
    size: Size,
    success: impl Fn(&Move) -> Term,
    budget: &Budget,
) -> Result<Vec<Term>> {
    let terms = game.terms;
    let succeeds = |form: &Move| terms.and([form.is_legal, success(form)]);
    let condition = |case: &Case| {
        let guesses = case.guesses.iter().zip(&case.form.choices).rev();
        guesses.fold(succeeds(case.form), |term, (guess, choice)| {
            guess.put(choice, term, terms)
        })
    };
    let mut branches = Vec::new();
    for form in &game.moves {
        let pools = (0..form.choices.len())
            .map(|choice| guesses(game, form, choice))
            .collect();
        branches.push(Branch {
            form,
            succeeds: succeeds(form),
            pools,
            outcomes: FxHashMap::default(),
        });
    }
    let mut others = examples(game, premise, size, budget)?;
    let first = others.drain(..others.len().min(FIRST_EXAMPLES)).collect();
    let mut finder = Finder {
        game,
        examples: first,
        cases: Vec::new(),
        budget,
    };
    loop {
        finder.cases.clear();
        for branch in &mut branches {
            finder.extend(branch, &[], &vec![Some(Vec::new()); finder.examples.len()])?;
        }
        let conditions: Vec<Term> = finder
            .cover()?
            .unwrap_or_default()
            .into_iter()
            .map(condition)
            .collect();
        let some_succeeds = terms.or(conditions.iter().copied());
        let known = finder.examples.len();
        let failures = others.extract_if(.., |example| {
            let fails = !example.holds(some_succeeds);
            budget.count(std::mem::take(&mut example.steps) / 2);
            fails
        });
        finder.examples.extend(failures.take(LESSONS_IN_ROUND));
        if conditions.is_empty()
            || finder.examples.len() == known
            || finder.examples.len() > Examples::BITS as usize
        {
            return Ok(conditions);
        }
    }
}

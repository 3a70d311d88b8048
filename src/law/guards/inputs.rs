//! Proposes values for a position's variables, in the search for one that flips a condition.
//!
//! As in a fuzzer there are three sources: seeds that are taken from the rules, random mutations of a value, and smaller
//! values for shrinking.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::base::{Budget, Int, Result};
use crate::ir::{Args, ListFunction, Machine, Op, Sort, Value};
use crate::law::{Subject, breakpoints};

/// Numbers of one repeated digit, such as 77777, are tried up to this many bits.
const REPDIGIT_BITS: u64 = 62;
/// Digits are tried in bases 2 and 10, and in any other base up to this that the rules use.
const LARGEST_BASE: i64 = 16;
/// A mutation never makes a number of more bits than this.
const MOST_BITS: u64 = 128;
/// No seed is longer than this, and no mutation doubles a list or a word past it.
const LONGEST: usize = 1 << 15;
/// How many of the rules' numbers and of their literals are tried.
const MOST_STATED: usize = 64;
/// Shrinking removes or lowers single entries only in a list up to this long.
const LONGEST_PICKED: usize = 64;
/// A letter that is in no game's alphabet.
const FOREIGN_LETTER: &str = "\u{1}";

/// The constants in a family's rules, from which seeds and mutations are made.
pub(super) struct Vocabulary {
    numbers: Vec<Int>,
    bases: BTreeSet<i64>,
    letters: Vec<Value>,
    /// Strings and lists of at least two items.
    literals: Vec<Value>,
}

impl Vocabulary {
    pub(super) fn of(subject: &Subject, budget: &Budget) -> Result<Self> {
        let program = subject.program;
        let mut bases = BTreeSet::from([2, 10]);
        let mut literals = Vec::new();
        for node in breakpoints::rule_nodes(subject) {
            match (&node.op, &node.args[..]) {
                (Op::Const(value), _) => collect_literals(value, &mut literals),
                (Op::List, _) if let Some(value) = Machine::closed(program, node, budget) => {
                    collect_literals(&value, &mut literals);
                }
                (Op::Function(ListFunction::Digits), [_, base]) => {
                    bases.extend(base.as_int().and_then(Int::to_i64))
                }
                _ => {}
            }
        }
        bases.retain(|base| (2..=LARGEST_BASE).contains(base));
        let mut letters = BTreeSet::new();
        for sort in &subject.family.sorts {
            if let Sort::Word(alphabet) = sort {
                letters.extend(alphabet.chars());
            }
        }
        let letters = letters.into_iter().map(Value::text).collect();
        Ok(Self {
            numbers: Vec::new(),
            bases,
            letters,
            literals,
        })
    }

    /// Adds the numbers that the rules state, and those beyond `reach` at which their comparisons change.
    pub(super) fn add_numbers(
        &mut self,
        subject: &Subject,
        reach: i64,
        budget: &Budget,
    ) -> Result<()> {
        self.numbers.extend(
            breakpoints::constants(subject, Vec::new(), budget)?
                .into_iter()
                .rev()
                .take(MOST_STATED),
        );
        self.numbers.extend(
            breakpoints::turning_points(subject, reach, budget)?
                .into_iter()
                .take(MOST_STATED),
        );
        Ok(())
    }

    /// The literals of the same type as `value`: as they are, with the first item appended, and with the last prepended.
    pub(super) fn literals_like(&self, value: &Value) -> Vec<Value> {
        let mut alike = Vec::new();
        for literal in self
            .literals
            .iter()
            .filter(|literal| is_alike(literal, value))
        {
            let entries = items(literal);
            alike.push(literal.clone());
            alike.extend(rebuilt(literal, [&entries[..], &entries[..1]].concat()));
            alike.extend(rebuilt(
                literal,
                [&entries[entries.len() - 1..], &entries[..]].concat(),
            ));
        }
        alike
    }

    /// The values to try in place of `value`.
    pub(super) fn seeds(&self, value: &Value) -> Vec<Value> {
        let near = |number: &Int| {
            [
                number - 1,
                number.clone(),
                number + 1,
                number * 2,
                number * 2 + 1,
            ]
        };
        let stated = self
            .numbers
            .iter()
            .flat_map(near)
            .filter(|number| !number.is_negative());
        if let Value::Int(_) = value {
            // A move that takes at most half a heap first reaches a number at its double.
            let repdigits = self
                .repdigits()
                .into_iter()
                .flat_map(|number| [&number * 2, number]);
            return stated.chain(repdigits).map(Value::Int).collect();
        }
        let mut seeds = self.literals_like(value);
        let fillers = if let Value::Text(_) = value {
            self.letters.clone()
        } else {
            // An empty entry, an odd one, and one with a factor.
            vec![0.into(), 1.into(), 2.into()]
        };
        for length in stated
            .filter_map(|number| number.to_usize())
            .filter(|&length| length <= LONGEST)
        {
            seeds.extend(
                fillers
                    .iter()
                    .filter_map(|filler| rebuilt(value, vec![filler.clone(); length])),
            );
        }
        let entries = items(value);
        if let Some((last @ Value::Int(_), rest)) = entries.split_last() {
            seeds.extend(
                self.seeds(last)
                    .into_iter()
                    .filter_map(|last| rebuilt(value, [rest, &[last]].concat())),
            );
        }
        seeds
    }

    /// For each count of a digit, the least number that has so many of it.
    fn repdigits(&self) -> Vec<Int> {
        let mut repdigits = Vec::new();
        for &base in &self.bases {
            for digit in 0..base {
                let mut number = Int::from(digit.max(1));
                while number.bit_length() <= REPDIGIT_BITS {
                    repdigits.push(number.clone());
                    number = number * base + digit;
                }
            }
        }
        repdigits
    }

    /// A random mutation of the value. `distance` is how far a comparison is from flipping, so a number may move by that.
    pub(super) fn changed(&self, value: &Value, distance: u64, random: &mut Rng) -> Value {
        let changed = match value {
            Value::Int(number) => {
                let changed = self.changed_number(number, distance, random);
                if changed.is_negative() || changed.bit_length() > MOST_BITS {
                    None
                } else {
                    Some(changed.into())
                }
            }
            Value::Bool(holds) => Some(Value::Bool(!holds)),
            Value::List(_) | Value::Text(_) => {
                rebuilt(value, self.changed_items(value, distance, random))
            }
            Value::Range(_) | Value::Position(_) => None,
        };
        changed.unwrap_or_else(|| value.clone())
    }

    fn changed_number(&self, number: &Int, distance: u64, random: &mut Rng) -> Int {
        let base = pick(&Vec::from_iter(&self.bases), random).map_or(2, |&&base| base);
        let sign = if random.bool() { 1 } else { -1 };
        match random.u8(..8) {
            0 => number + sign * random.i64(1..=3),
            1 => number + Int::from(distance.saturating_sub(random.u64(..2))) * sign,
            2 => number + Int::power_of_two(random.u64(..=number.bit_length())) * sign,
            3 => number * random.i64(2..=13),
            4 => number / random.i64(2..=13),
            5 => number * base + random.i64(0..base),
            _ => {
                // One digit is replaced.
                let places = std::iter::successors(Some(Int::ONE), |place| Some(place * base));
                let places: Vec<Int> = places.take_while(|place| place <= number).collect();
                let place = pick(&places, random).unwrap_or(&Int::ONE);
                number + (Int::from(random.i64(0..base)) - number / place % base) * place
            }
        }
    }

    fn changed_items(&self, sequence: &Value, distance: u64, random: &mut Rng) -> Vec<Value> {
        let mut entries = items(sequence);
        let place = random.u64(..=entries.len() as u64) as usize;
        let other = match sequence {
            Value::Text(_) => pick(&self.letters, random)
                .or(pick(&entries, random))
                .cloned(),
            _ => Some(
                pick(&entries, random)
                    .map_or(0.into(), |entry| self.changed(entry, distance, random)),
            ),
        };
        match random.u8(..10) {
            0 | 1 => drop(entries.splice(place..place, other)),
            2 if place < entries.len() => drop(entries.remove(place)),
            3 if entries.len() <= LONGEST / 2 => entries.extend_from_within(..place),
            4 if entries.len() <= LONGEST / 2 => entries.extend(entries.clone().into_iter().rev()),
            5 => entries.sort(),
            6 if let Some(literal) = pick(&self.literals, random)
                && is_alike(literal, sequence) =>
            {
                entries.splice(place..place, items(literal));
            }
            7 | 8 if place < entries.len() && sequence.as_str().is_none() => {
                entries[place] = self.changed(&entries[place], distance, random);
            }
            _ => drop(entries.splice(place.saturating_sub(1)..place, other)),
        }
        entries
    }
}

fn collect_literals(value: &Value, literals: &mut Vec<Value>) {
    let is_flat = match value {
        Value::Text(_) => true,
        Value::List(list) => {
            for item in &list.items {
                collect_literals(item, literals);
            }
            Sort::List.holds(value)
        }
        _ => false,
    };
    let is_long = value.length().is_ok_and(|length| length >= 2);
    if is_flat && is_long && literals.len() < MOST_STATED && !literals.contains(value) {
        literals.push(value.clone());
    }
}

fn pick<'i, T>(items: &'i [T], random: &mut Rng) -> Option<&'i T> {
    items.get(random.u64(..items.len().max(1) as u64) as usize)
}

fn is_alike(left: &Value, right: &Value) -> bool {
    std::mem::discriminant(left) == std::mem::discriminant(right)
}

/// The entries of a list or the letters of a word. Any other value has none.
fn items(value: &Value) -> Vec<Value> {
    match value {
        Value::List(_) | Value::Text(_) => value.iter().into_iter().flatten().collect(),
        _ => Vec::new(),
    }
}

/// A list or a word like `original` with these items.
fn rebuilt(original: &Value, items: Vec<Value>) -> Option<Value> {
    if let Value::List(_) | Value::Text(_) = original {
        original.with_items(items).ok()
    } else {
        None
    }
}

/// The word or list with its first item made invalid: a letter outside the alphabet, or a negative entry.
pub(super) fn ill_sorted(value: &Value) -> Option<Value> {
    let mut entries = items(value);
    *entries.first_mut()? = if let Value::Text(_) = value {
        Value::text(FOREIGN_LETTER)
    } else {
        (-1).into()
    };
    rebuilt(value, entries)
}

/// A measure that every change by [`smaller`] lowers.
pub(super) fn size(value: &Value) -> u128 {
    match value {
        Value::Int(number) => number.abs().saturate().into(),
        Value::List(list) => list.items.iter().map(|item| 1 + size(item)).sum(),
        _ => value.weight().into(),
    }
}

/// The values that shrinking tries in place of `value`, the largest reductions first.
pub(super) fn smaller(value: &Value) -> Vec<Value> {
    if let Value::Int(number) = value {
        let mut numbers: Vec<Int> = Vec::new();
        let mut place = Int::ONE;
        while place <= *number {
            // Delete the decimal digit at this place, or lower it by 1.
            let higher = &place * 10;
            numbers.push(number / &higher * &place + number % &place);
            numbers.push(number - &place);
            place = higher;
        }
        numbers.extend((0..number.bit_length()).map(|bits| number - number.shift_right(bits)));
        numbers.retain(|smaller| smaller < number);
        numbers.sort();
        numbers.dedup();
        return numbers.into_iter().map(Value::Int).collect();
    }
    let entries = items(value);
    let mut lists = Vec::new();
    let mut dropped = entries.len() / 2;
    while dropped > 0 {
        lists.push(entries[dropped..].to_vec());
        lists.push(entries[..entries.len() - dropped].to_vec());
        dropped /= 2;
    }
    if entries.len() <= LONGEST_PICKED {
        lists.extend(
            (0..entries.len()).map(|place| [&entries[..place], &entries[place + 1..]].concat()),
        );
        for (place, entry) in entries.iter().enumerate() {
            if entry.as_str().is_some() {
                continue;
            }
            for lowered in smaller(entry) {
                lists.push(with(&entries[..].into(), place, lowered).into_vec());
            }
        }
    }
    lists
        .into_iter()
        .filter_map(|entries| rebuilt(value, entries))
        .collect()
}

/// The same variables with one changed.
pub(super) fn with(values: &Args, variable: usize, value: Value) -> Args {
    let mut changed = values.clone();
    changed[variable] = value;
    changed
}

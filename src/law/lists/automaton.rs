//! A small automaton that reads the entries, each as one of a few classes, from either end.
//!
//! Two prefixes lead to one state if no short suffix tells them apart (Myhill and Nerode).

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::wording::{ITEM, Names};
use crate::base::{Budget, Result, effort, text};
use crate::law::Oracle;
use crate::law::samples::{Form, Layout, Sample, Table};

const MOST_STATES: usize = 24;
const MOST_SUFFIXES: usize = 70;

#[derive(Clone, Copy)]
enum Classes {
    Letters(i64),
    /// All entries from this one up are alike.
    Capped(i64),
    Residues(i64),
    /// Zero, odd, or even.
    ZeroOrParity,
}

impl Classes {
    fn of(self, entry: i64) -> i64 {
        match self {
            Self::Letters(_) => entry,
            Self::Capped(cap) => entry.min(cap),
            Self::Residues(modulus) => entry % modulus,
            Self::ZeroOrParity => entry.min(2 - entry % 2),
        }
    }

    fn count(self) -> i64 {
        match self {
            Self::Letters(count) | Self::Residues(count) => count,
            Self::Capped(cap) => cap + 1,
            Self::ZeroOrParity => 3,
        }
    }

    fn text(self, list: &str) -> String {
        let class = match self {
            Self::Letters(_) => return list.into(),
            Self::Capped(cap) => format!("min({ITEM}, {cap})"),
            Self::Residues(modulus) => format!("{ITEM} % {modulus}"),
            Self::ZeroOrParity => format!("min({ITEM}, 2 - {ITEM} % 2)"),
        };
        format!("[{class} for {ITEM} in {list}]")
    }
}

struct Automaton {
    /// For each state and class, the next state.
    moves: Vec<usize>,
    outputs: Vec<i64>,
}

/// The text of the law by the automaton with the fewest states that gives the whole table.
pub(super) fn automaton(
    layout: &Layout,
    table: &mut Table,
    is_for_winner: bool,
    oracle: &mut dyn Oracle,
    budget: &Budget,
) -> Result<Option<String>> {
    use Classes::*;
    let candidates = match &layout.form {
        Form::Word(_, letters) if layout.parameters.is_empty() => {
            vec![Letters(letters.len() as i64)]
        }
        Form::List(_) if layout.parameters.is_empty() => {
            vec![
                Capped(1),
                Residues(2),
                Capped(2),
                ZeroOrParity,
                Residues(3),
                Capped(3),
                Residues(4),
            ]
        }
        _ => return Ok(None),
    };
    let shown = |value: i64| if is_for_winner { value.min(1) } else { value };
    for classes in candidates {
        let Some(examples) = examples(table, classes, shown) else {
            continue;
        };
        let mut found = Vec::new();
        for is_backward in [false, true] {
            let mut ask = |word: &[i64]| {
                let mut entries = word.to_vec();
                if is_backward {
                    entries.reverse();
                }
                let sample = Sample {
                    entries,
                    parameters: Vec::new(),
                };
                let value =
                    table.value(layout, &sample, oracle, &budget.allowing(effort::TRIAL))?;
                budget.spend(1).map(|()| value.map(shown))
            };
            let Some(learnt) = learn(&examples, classes, &mut ask)? else {
                continue;
            };
            let agrees = |(sample, value): &(Sample, i64)| {
                let step = |state: usize, &entry: &i64| {
                    learnt.moves[state * classes.count() as usize + classes.of(entry) as usize]
                };
                let entries = sample.entries.iter();
                learnt.outputs[if is_backward {
                    entries.rev().fold(0, step)
                } else {
                    entries.fold(0, step)
                }] == shown(*value)
            };
            if table.rows.iter().all(agrees) {
                found.push((learnt, is_backward));
            }
        }
        let Some((Automaton { moves, outputs }, is_backward)) = found
            .into_iter()
            .min_by_key(|(learnt, _)| learnt.outputs.len())
        else {
            continue;
        };
        let list = Names::new(layout).list;
        let read = classes.text(&if is_backward {
            format!("reversed({list})")
        } else {
            list.clone()
        });
        let state = format!(
            "state_after({read}, 0, len({list}), 0, [{}], {})",
            text::joined(moves, ", "),
            classes.count()
        );
        let won = text::joined(
            (0..outputs.len()).filter(|&state| outputs[state] != 0),
            ", ",
        );
        return Ok(Some(if is_for_winner {
            format!("{state} in [{won}]")
        } else {
            format!("[{}][{state}]", text::joined(outputs, ", "))
        }));
    }
    Ok(None)
}

/// The least entry of each class that occurs, if the table depends on the classes alone.
fn examples(table: &Table, classes: Classes, shown: impl Fn(i64) -> i64) -> Option<Vec<i64>> {
    let mut least = BTreeMap::new();
    let mut values = FxHashMap::default();
    for (sample, value) in &table.rows {
        let word: Vec<i64> = sample
            .entries
            .iter()
            .map(|&entry| classes.of(entry))
            .collect();
        for (&class, &entry) in word.iter().zip(&sample.entries) {
            least
                .entry(class)
                .and_modify(|known: &mut i64| *known = entry.min(*known))
                .or_insert(entry);
        }
        if *values.entry(word).or_insert(shown(*value)) != shown(*value) {
            return None;
        }
    }
    (!least.is_empty()).then(|| least.into_values().collect())
}

/// The automaton whose states differ in what `ask` says of them under the shortest suffixes.
fn learn(
    examples: &[i64],
    classes: Classes,
    ask: &mut dyn FnMut(&[i64]) -> Result<Option<i64>>,
) -> Result<Option<Automaton>> {
    let mut suffixes: Vec<Vec<i64>> = vec![Vec::new()];
    for shorter in 0..(MOST_SUFFIXES / examples.len()).min(MOST_SUFFIXES / 2) {
        let longer: Vec<_> = examples
            .iter()
            .map(|&entry| [&suffixes[shorter][..], &[entry]].concat())
            .collect();
        suffixes.extend(longer);
    }
    let mut signature = |prefix: &[i64]| -> Result<Vec<_>> {
        suffixes
            .iter()
            .map(|suffix| ask(&[prefix, suffix].concat()))
            .collect()
    };
    let mut prefixes: Vec<Vec<i64>> = vec![Vec::new()];
    let mut signatures = vec![signature(&[])?];
    let mut moves = Vec::new();
    let width = classes.count() as usize;
    while let Some(prefix) = prefixes.get(moves.len() / width).cloned() {
        let mut row = vec![0; width];
        for &entry in examples {
            let longer = [&prefix[..], &[entry]].concat();
            let answers = signature(&longer)?;
            row[classes.of(entry) as usize] = signatures
                .iter()
                .position(|known| *known == answers)
                .unwrap_or_else(|| {
                    prefixes.push(longer);
                    signatures.push(answers);
                    signatures.len() - 1
                });
        }
        if prefixes.len() > MOST_STATES {
            return Ok(None);
        }
        moves.extend(row);
    }
    Ok(Some(Automaton {
        moves,
        outputs: signatures
            .iter()
            .map(|signature| signature[0].unwrap_or(0))
            .collect(),
    }))
}

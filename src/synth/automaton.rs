//! A small automaton that reads the entries, each as one of a few classes, from either end.
//!
//! Two prefixes lead to one state if no short suffix tells them apart (Myhill and Nerode).

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Data, Lists, prelude};
use crate::base::{Budget, Result};
use crate::ir::{Binary, Function, ListFunction, Node};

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

    /// The class of each entry of a list.
    fn expr(self, list: Node) -> Node {
        let entry = || Node::slot(1);
        let class = match self {
            Self::Letters(_) => return list,
            Self::Capped(cap) => entry().join(Binary::Min, cap),
            Self::Residues(modulus) => entry() % modulus,
            Self::ZeroOrParity => entry().join(Binary::Min, Node::from(2) - entry() % 2),
        };
        let classes = Node::each(class, [Node::slot(0).looped("x", 1)]);
        Node::apply(
            Function::built("_classes", vec!["ys".into()], classes),
            vec![list],
        )
    }
}

struct Automaton {
    /// For each state and class, the next state.
    moves: Vec<usize>,
    outputs: Vec<i64>,
}

/// Gives the value at a list, if it can be had.
pub(crate) type Teacher<'t> = dyn FnMut(&[i64]) -> Result<Option<i64>> + 't;

/// The law by the automaton with the fewest states that gives all the examples. They must be of one list, or of one word
/// with so many `letters`.
pub(crate) fn automaton(
    data: &Data,
    letters: Option<usize>,
    ask: &mut Teacher,
    budget: &Budget,
) -> Result<Option<Node>> {
    use Classes::*;
    let ([list], 0) = (&data.lists[..], data.arity) else {
        return Ok(None);
    };
    let candidates = match letters {
        Some(letters) => vec![Letters(letters as i64)],
        None => vec![
            Capped(1),
            Residues(2),
            Capped(2),
            ZeroOrParity,
            Residues(3),
            Capped(3),
            Residues(4),
        ],
    };
    for classes in candidates {
        let Some(examples) = least_entries(list, &data.values, classes) else {
            continue;
        };
        let mut found = Vec::new();
        for is_backward in [false, true] {
            let mut ask = |word: &[i64]| {
                let mut entries = word.to_vec();
                if is_backward {
                    entries.reverse();
                }
                budget.spend(1).and_then(|()| ask(&entries))
            };
            if let Some(learnt) = learn(&examples, classes, &mut ask)?
                && let law = learnt.expr(classes, is_backward, data.winner)
                && data.fits(&law, budget)?
            {
                found.push((learnt.outputs.len(), law));
            }
        }
        if let Some((_, law)) = found.into_iter().min_by_key(|&(states, _)| states) {
            return Ok(Some(law));
        }
    }
    Ok(None)
}

impl Automaton {
    fn expr(&self, classes: Classes, is_backward: bool, winner: bool) -> Node {
        let mut list = Node::slot(0);
        if is_backward {
            list = list.through(ListFunction::Reversed);
        }
        let moves: Vec<i64> = self.moves.iter().map(|&state| state as i64).collect();
        let args = vec![
            classes.expr(list),
            0.into(),
            Node::slot(0).through(ListFunction::Len),
            0.into(),
            Node::table(&moves),
            classes.count().into(),
        ];
        prelude::call("state_after", args).select(&self.outputs, winner)
    }
}

/// The least entry of each class that occurs, if the values depend on the classes alone.
fn least_entries(lists: &Lists, values: &[i64], classes: Classes) -> Option<Vec<i64>> {
    let mut least = BTreeMap::new();
    let mut known = FxHashMap::default();
    for (row, value) in values.iter().enumerate() {
        let entries = lists.words(row)?;
        let word: Vec<i64> = entries.iter().map(|&entry| classes.of(entry)).collect();
        for (&class, &entry) in word.iter().zip(entries) {
            let smallest = least.entry(class).or_insert(entry);
            *smallest = entry.min(*smallest);
        }
        if known.entry(word).or_insert(value) != &value {
            return None;
        }
    }
    (!least.is_empty()).then(|| least.into_values().collect())
}

/// The automaton whose states differ in what `ask` says of them under the shortest suffixes.
fn learn(examples: &[i64], classes: Classes, ask: &mut Teacher) -> Result<Option<Automaton>> {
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

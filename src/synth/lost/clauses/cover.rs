//! Finds clauses that together take in every lost position of a table, and no won one.
//!
//! This is sequential covering (Michalski, 1969). A lost position that is not yet covered serves as a seed. A beam
//! search joins tests that the seed passes until no won position passes them all, and keeps the clause that covers the
//! most lost positions for its length.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use super::atoms::{Atom, Atoms};
use super::rows::Rows;
use super::symmetry::Symmetry;
use super::terms::Column;
use crate::base::{Budget, Result};
use crate::synth::Data;

/// A table that needs more clauses has no description of this kind.
const MOST_CLAUSES: usize = 64;
/// A clause that covers no more positions than this is only a list of them.
const MOST_SCATTERED: usize = 2;
const MOST_ATOMS: usize = 5;
/// How many unfinished clauses of each length are kept.
const BEAM: usize = 10;
/// A clause may be longer by this many symbols for each further position that it covers.
const SYMBOLS_PER_POSITION: i64 = 2;
/// One step counts the rows in this many words.
const WORDS_PER_STEP: usize = 8;

#[derive(Clone)]
struct Clause {
    atoms: Vec<Atom>,
    cost: u64,
    /// The lost positions that pass it, and the won ones.
    lost: Rows,
    won: Rows,
}

/// A clause of the beam with one more atom.
struct Extension {
    parent: usize,
    atom: usize,
    cost: u64,
    /// How many lost positions pass it that no earlier clause covers, and how many won ones.
    gained: u64,
    wrong: u64,
}

impl Extension {
    fn worth(&self) -> i64 {
        SYMBOLS_PER_POSITION * self.gained as i64 - self.cost as i64
    }

    /// What it covers, times the share of that which is right.
    fn promise(&self) -> u64 {
        ((self.gained * self.gained) << u8::BITS) / (self.gained + self.wrong)
    }
}

/// Clauses and single rows. The images of a clause under the symmetries count as covered too.
#[derive(Default)]
pub(super) struct Cover {
    pub clauses: Vec<Vec<Atom>>,
    pub points: Vec<usize>,
}

/// The search gives up if a row at the table's `edge` is among those that only tiny clauses cover, since more such
/// positions are then likely to lie beyond.
pub(super) fn cover(
    data: &Data,
    edge: &Range<usize>,
    columns: &[Column],
    symmetries: &[Symmetry],
    budget: &Budget,
) -> Result<Option<Cover>> {
    let lost = Rows::of(&data.values, |value| value == 0);
    let won = Rows::of(&data.values, |value| value != 0);
    let everything = Clause {
        atoms: Vec::new(),
        cost: 0,
        lost,
        won,
    };
    let mut atoms = Atoms::new(columns);
    let mut chosen: Vec<Clause> = Vec::new();
    let mut open = everything.lost.clone();
    while let members @ [.., _] = &open.members()[..] {
        // The largest position is seldom an exception, but at the table's edge it may fit an accident.
        let mut best = None;
        for seed in BTreeSet::from([members[members.len() / 2], members[members.len() - 1]]) {
            best = improved(
                best,
                &everything,
                &open,
                &atoms.at(seed, budget)?,
                columns,
                budget,
            )?;
        }
        let Some((_, mut clause)) = best else {
            return Ok(None);
        };
        for row in clause.lost.members() {
            let images = symmetries.iter().filter_map(|symmetry| symmetry.rows[row]);
            images.for_each(|image| clause.lost.insert(image));
        }
        let gained = clause.lost.shared(&open) as usize;
        let is_edge_scattered = gained <= MOST_SCATTERED * (1 + symmetries.len())
            && members.iter().any(|row| edge.contains(row));
        if is_edge_scattered || chosen.len() + members.len() / gained > MOST_CLAUSES {
            return Ok(None);
        }
        open = open.without(&clause.lost);
        chosen.push(clause);
    }
    // A clause goes if it is longer than the list of the rows that only it covers. Such a clause is mostly an accident.
    let mut cover = Cover::default();
    for place in (0..chosen.len()).rev() {
        let clause = chosen.remove(place);
        let alone = chosen
            .iter()
            .fold(clause.lost.clone(), |rows, other| rows.without(&other.lost));
        let mut alone = alone.members();
        alone.retain(|row| !cover.points.contains(row));
        let is_at_edge = alone.iter().any(|row| edge.contains(row));
        if alone.len() * (data.arity + 1) <= clause.cost as usize && !is_at_edge {
            cover.points.extend(alone);
        } else {
            chosen.insert(place, clause);
        }
    }
    cover.clauses = chosen.into_iter().map(|clause| clause.atoms).collect();
    Ok(Some(cover))
}

/// A clause of these atoms that no won position passes, with its worth by the `open` positions that it covers, if that is
/// better than `best`. Otherwise `best`.
fn improved(
    mut best: Option<(i64, Clause)>,
    start: &Clause,
    open: &Rows,
    atoms: &[(Atom, Rc<Rows>)],
    columns: &[Column],
    budget: &Budget,
) -> Result<Option<(i64, Clause)>> {
    let mut beam = vec![start.clone()];
    for _ in 0..MOST_ATOMS.max(columns.iter().filter(|column| column.size == 1).count()) {
        let mut extensions = Vec::new();
        for (parent, clause) in beam.iter().enumerate() {
            budget.spend((atoms.len() * (1 + open.words() / WORDS_PER_STEP)) as u64)?;
            let gainable = clause.lost.and(open);
            let wrong_before = clause.won.shared(&clause.won);
            for (atom, (test, rows)) in atoms.iter().enumerate() {
                let cost = clause.cost + test.cost(columns);
                let mut extension = Extension {
                    parent,
                    atom,
                    cost,
                    gained: gainable.shared(rows),
                    wrong: 0,
                };
                if best
                    .as_ref()
                    .is_none_or(|(worth, _)| extension.worth() > *worth)
                {
                    extension.wrong = clause.won.shared(rows);
                    if extension.wrong < wrong_before {
                        extensions.push(extension);
                    }
                }
            }
        }
        let extended = |extension: &Extension| {
            let Clause {
                atoms: earlier,
                lost,
                won,
                ..
            } = &beam[extension.parent];
            let (atom, rows) = &atoms[extension.atom];
            let atoms = [&earlier[..], &[*atom]].concat();
            Clause {
                atoms,
                cost: extension.cost,
                lost: lost.and(rows),
                won: won.and(rows),
            }
        };
        let finished = extensions.iter().filter(|extension| extension.wrong == 0);
        if let Some(extension) = finished.min_by_key(|extension| Reverse(extension.worth())) {
            best = Some((
                extension.worth(),
                shortened(extended(extension), start, atoms),
            ));
        }
        extensions.retain(|extension| {
            best.as_ref()
                .is_none_or(|(worth, _)| extension.worth() > *worth)
        });
        extensions.sort_by_key(|extension| {
            (
                Reverse(extension.promise()),
                extension.wrong,
                extension.cost,
            )
        });
        // A variable with few values often picks between laws, and then tells nothing by itself.
        let is_state = |extension: &Extension| {
            let (atom, _) = &atoms[extension.atom];
            beam[extension.parent].atoms.is_empty() && atom.is_state(columns)
        };
        extensions.sort_by_key(|extension| !is_state(extension));
        // Clauses with equal counts are mostly one clause in two orders or spellings.
        extensions.dedup_by_key(|extension| (extension.gained, extension.wrong));
        let states = extensions
            .iter()
            .filter(|extension| is_state(extension))
            .count();
        beam = extensions
            .iter()
            .take(BEAM + states)
            .map(extended)
            .collect();
    }
    Ok(best)
}

/// The clause without the atoms that its later ones have made needless.
fn shortened(mut clause: Clause, start: &Clause, atoms: &[(Atom, Rc<Rows>)]) -> Clause {
    for needless in clause.atoms.clone() {
        let kept = atoms
            .iter()
            .filter(|(atom, _)| *atom != needless && clause.atoms.contains(atom));
        let passing = |rows: &Rows| {
            kept.clone()
                .fold(rows.clone(), |rows, (_, passing)| rows.and(passing))
        };
        let won = passing(&start.won);
        if won.shared(&won) == 0 {
            clause.lost = passing(&start.lost);
            clause.atoms.retain(|atom| *atom != needless);
        }
    }
    clause.atoms.sort_unstable();
    clause
}

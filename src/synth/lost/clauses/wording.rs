//! Writes clauses as a short formula: shared tests are taken out, and tests of one term are joined into a list.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::atoms::{Atom, Test};
use super::terms::Column;
use crate::ir::{Binary, Node};

/// The condition that holds where one of the clauses does.
pub(super) fn condition(columns: &[Column], mut clauses: Vec<Vec<Atom>>) -> Node {
    if clauses.iter().any(Vec::is_empty) {
        return Node::truth(true);
    }
    let mut alternatives = Vec::new();
    while let Some(shared) = most_shared(&clauses) {
        let (mut with, without): (Vec<_>, Vec<_>) = clauses
            .into_iter()
            .partition(|clause| clause.contains(&shared));
        with.iter_mut()
            .for_each(|clause| clause.retain(|atom| *atom != shared));
        alternatives
            .push(comparison(columns, shared).then(condition(columns, with), Node::truth(false)));
        clauses = without;
    }
    // Each clause that is left is one test. Those of one term and modulus become one list.
    let mut lists: BTreeMap<(usize, Option<i64>), Vec<i64>> = BTreeMap::new();
    let mut plain = Vec::new();
    for atom in clauses.concat() {
        match atom.test {
            Test::Equal(number) => lists.entry((atom.column, None)).or_default().push(number),
            Test::Residue { modulus, residue } => lists
                .entry((atom.column, Some(modulus)))
                .or_default()
                .push(residue),
            _ => plain.push(comparison(columns, atom)),
        }
    }
    let lists = lists
        .into_iter()
        .map(|((column, modulus), numbers)| membership(columns, column, modulus, numbers));
    let all = lists.chain(plain).chain(alternatives);
    all.fold(Node::truth(false), |any, next| {
        any.then(Node::truth(true), next)
    })
}

/// The test that the most clauses of several tests hold.
fn most_shared(clauses: &[Vec<Atom>]) -> Option<Atom> {
    let longer = clauses
        .iter()
        .filter(|clause| clause.len() > 1)
        .flatten()
        .copied();
    longer.min_by_key(|atom| {
        (
            Reverse(
                clauses
                    .iter()
                    .filter(|clause| clause.contains(atom))
                    .count(),
            ),
            *atom,
        )
    })
}

fn membership(
    columns: &[Column],
    column: usize,
    modulus: Option<i64>,
    mut numbers: Vec<i64>,
) -> Node {
    numbers.sort_unstable();
    let [added, subtracted] = columns[column].term.sides();
    match (modulus, &numbers[..]) {
        (None, &[number]) => comparison(
            columns,
            Atom {
                column,
                test: Test::Equal(number),
            },
        ),
        (None, _) => (added - subtracted).among(&numbers),
        (Some(modulus), _) => {
            let others: Vec<i64> = (0..modulus)
                .filter(|residue| !numbers.contains(residue))
                .collect();
            let residue = (added - subtracted) % modulus;
            if others.len() < numbers.len() {
                !residue.among(&others)
            } else {
                residue.among(&numbers)
            }
        }
    }
}

fn comparison(columns: &[Column], Atom { column, test }: Atom) -> Node {
    let [added, subtracted] = columns[column].term.sides();
    let is_difference = subtracted.as_int().is_none();
    let (op, number) = match test {
        Test::Residue { modulus, residue } => {
            return ((added - subtracted) % modulus).equals(residue);
        }
        Test::AtLeast(1) => (Binary::Greater, 0),
        Test::AtMost(-1) if is_difference => (Binary::Less, 0),
        Test::Equal(number) => (Binary::Equal, number),
        Test::AtLeast(number) => (Binary::AtLeast, number),
        Test::AtMost(number) => (Binary::AtMost, number),
        Test::Other(number) => (Binary::NotEqual, number),
    };
    if number < 0 {
        (added + -number).join(op, subtracted)
    } else {
        added.join(op, subtracted + number)
    }
}

//! The tests of a term that a clause may hold, and the positions of a table that pass each.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::rows::Rows;
use super::terms::{Column, FEW_VALUES, Term, Tests};
use crate::base::{Budget, Result};
use crate::ir::Binary;

/// A variable is compared with numbers up to this, which covers the preperiods of most games.
const LARGEST_BOUND: i64 = 40;
/// A longer term is compared with numbers up to this, except that it may equal any.
const LARGEST_TERM_BOUND: i64 = 5;
/// A term may be required to differ from a number up to this.
const LARGEST_EXCLUDED: i64 = 2;
/// The largest modulus for a sum of one, two, and more variables.
const LARGEST_MODULI: [i64; 3] = [64, 32, 4];
/// The cost, in symbols, of each thing that makes an atom hard to read.
const OBSCURE: usize = 8;
/// One step tests this many positions.
const POSITIONS_PER_STEP: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Test {
    Equal(i64),
    AtLeast(i64),
    AtMost(i64),
    Other(i64),
    Residue { modulus: i64, residue: i64 },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Atom {
    pub column: usize,
    pub test: Test,
}

impl Test {
    fn passing(self, values: &[i64]) -> Rows {
        match self {
            Self::Equal(number) => Rows::of(values, |value| value == number),
            Self::AtLeast(number) => Rows::of(values, |value| value >= number),
            Self::AtMost(number) => Rows::of(values, |value| value <= number),
            Self::Other(number) => Rows::of(values, |value| value != number),
            Self::Residue { modulus, residue } => {
                Rows::of(values, |value| value.rem_euclid(modulus) == residue)
            }
        }
    }

    /// The tests that a value of a column passes, and that some other value fails.
    fn all_at(column: &Column, value: i64) -> Vec<Self> {
        let width = column.term.width();
        let bound = if width == Some(1) {
            LARGEST_BOUND
        } else {
            LARGEST_TERM_BOUND
        };
        let mut tests = vec![Self::Equal(value)];
        if column.tests == Tests::Equality {
            return tests;
        }
        tests.extend(((column.least + 1).max(-bound)..=value.min(bound)).map(Self::AtLeast));
        if column.tests == Tests::All {
            tests.extend(
                (value.max(-bound)..column.most.min(bound + 1))
                    .rev()
                    .map(Self::AtMost),
            );
        }
        let excluded =
            (column.least + 1).max(-LARGEST_EXCLUDED)..column.most.min(LARGEST_EXCLUDED + 1);
        tests.extend(excluded.filter(|&number| number != value).map(Self::Other));
        if let Some(width) = width {
            // A residue means nothing unless the table shows it again and again.
            let largest = LARGEST_MODULI[width.min(LARGEST_MODULI.len()) - 1]
                .min((column.most - column.least + 1) / 2);
            tests.extend((2..=largest).map(|modulus| Self::Residue {
                modulus,
                residue: value.rem_euclid(modulus),
            }));
        }
        tests
    }
}

impl Atom {
    /// Whether it fixes a variable that has few values.
    pub(super) fn is_state(self, columns: &[Column]) -> bool {
        let column = &columns[self.column];
        matches!(self.test, Test::Equal(_)) && column.size == 1 && column.most < FEW_VALUES
    }

    /// How many symbols it adds to a clause, and its obscurity.
    pub(super) fn cost(self, columns: &[Column]) -> u64 {
        let symbols = columns[self.column].size
            + if matches!(self.test, Test::Residue { .. }) {
                5
            } else {
                3
            };
        (symbols + self.obscurity(columns)) as u64
    }

    /// How much more than its length it asks of a reader. Such an atom can fit a few scattered positions by accident,
    /// so it must cover many to be worth its place.
    pub(super) fn obscurity(self, columns: &[Column]) -> usize {
        let term = &columns[self.column].term;
        let of_test = match self.test {
            Test::Residue { modulus, .. } if term.width() != Some(1) => {
                OBSCURE + modulus as usize / 2
            }
            Test::Equal(0) => 0,
            _ if matches!(term, Term::Fold(Binary::Xor, _)) => OBSCURE,
            _ => 0,
        };
        let of_term = match term {
            Term::Sum(factors) => {
                factors.iter().any(|factor| factor.abs() > 1) || term.width() > Some(2)
            }
            Term::Fold(op, operands) => {
                *op == Binary::Xor || operands.iter().any(|(_, modulus)| modulus.is_some())
            }
            Term::Distance(..) | Term::Margin(..) => false,
        };
        of_test + if of_term { OBSCURE } else { 0 }
    }
}

/// The rows that pass each atom, worked out when they are first needed.
pub(super) struct Atoms<'c> {
    pub columns: &'c [Column],
    known: FxHashMap<Atom, Rc<Rows>>,
}

impl<'c> Atoms<'c> {
    pub(super) fn new(columns: &'c [Column]) -> Self {
        Self {
            columns,
            known: FxHashMap::default(),
        }
    }

    /// The atoms that a row passes, each with all the rows that pass it.
    pub(super) fn at(&mut self, row: usize, budget: &Budget) -> Result<Vec<(Atom, Rc<Rows>)>> {
        let mut atoms = Vec::new();
        for (place, column) in self.columns.iter().enumerate() {
            for test in Test::all_at(column, column.values[row]) {
                let atom = Atom {
                    column: place,
                    test,
                };
                let rows = self.known.entry(atom).or_insert_with(|| {
                    budget.count((column.values.len() / POSITIONS_PER_STEP) as u64);
                    test.passing(&column.values).into()
                });
                atoms.push((atom, rows.clone()));
            }
        }
        budget.spend(atoms.len() as u64).map(|()| atoms)
    }
}

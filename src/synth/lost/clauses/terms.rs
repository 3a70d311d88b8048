//! The terms that clauses test, with their values at every position of a table.

use rustc_hash::FxHashSet;

use crate::base::{Budget, Result};
use crate::ir::{Binary, Node, Unary};
use crate::synth::Data;

/// A sum has at most this many variables. Four are enough to say that two pairs of heaps are equally large.
const WIDEST_SUM: usize = 4;
/// With more variables than this there are too many sums, and a table reaches only tiny numbers.
pub(crate) const MOST_VARIABLES: usize = 8;
/// In a sum of two variables, one may have a factor up to this.
const LARGEST_FACTOR: i64 = 2;
/// Heaps are folded modulo numbers up to this, as in a sum of games that each take a few tokens.
const LARGEST_FOLDED_MODULUS: i64 = 32;
/// A variable that stays below this has few values.
pub(super) const FEW_VALUES: i64 = 10;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Vocabulary {
    /// The variables alone, as in a table: one with few values can only equal a number, and no variable has an upper bound.
    Rows,
    /// The same, with sums and differences of the variables that have many values.
    RowsOfSums,
    Variables,
    /// Also their sums and differences.
    Sums,
    /// Also the least, the greatest and the xor of the variables or of their residues, and distances.
    Folds,
}

/// Which tests of a term are allowed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tests {
    Equality,
    WithoutUpperBounds,
    All,
}

pub(super) enum Term {
    /// The factor of each variable.
    Sum(Vec<i64>),
    /// `min`, `max` or `xor` over some variables, each with a modulus if it is reduced first.
    Fold(Binary, Vec<(usize, Option<i64>)>),
    Distance(usize, usize),
    /// A variable less the `min` or `max` of the first so many.
    Margin(usize, Binary, usize),
}

pub(super) struct Column {
    pub term: Term,
    pub values: Vec<i64>,
    pub least: i64,
    pub most: i64,
    /// How many symbols the term has.
    pub size: usize,
    pub tests: Tests,
}

impl Term {
    fn of_all(op: Binary, arity: usize) -> Self {
        Self::Fold(op, (0..arity).map(|axis| (axis, None)).collect())
    }

    fn at(&self, point: &[i64]) -> i64 {
        match self {
            Self::Sum(factors) => factors
                .iter()
                .zip(point)
                .map(|(factor, variable)| factor * variable)
                .sum(),
            Self::Fold(op, operands) => {
                let values = operands
                    .iter()
                    .map(|&(axis, modulus)| modulus.map_or(point[axis], |m| point[axis] % m));
                match op {
                    Binary::Min => values.fold(i64::MAX, i64::min),
                    Binary::Max => values.fold(0, i64::max),
                    _ => values.fold(0, |xor, value| xor ^ value),
                }
            }
            Self::Distance(left, right) => (point[*left] - point[*right]).abs(),
            Self::Margin(axis, op, arity) => point[*axis] - Self::of_all(*op, *arity).at(point),
        }
    }

    /// What the term adds and what it subtracts, which are the two sides of a comparison.
    pub(super) fn sides(&self) -> [Node; 2] {
        match self {
            Self::Sum(factors) => [1, -1].map(|sign| {
                let parts = factors
                    .iter()
                    .enumerate()
                    .map(|(axis, factor)| ((sign * factor).max(0), Node::slot(axis)));
                Node::linear(parts, 0)
            }),
            Self::Fold(op, operands) => {
                let operand = |&(axis, modulus): &(usize, Option<i64>)| match modulus {
                    Some(modulus) => Node::slot(axis) % modulus,
                    None => Node::slot(axis),
                };
                let fold = operands
                    .iter()
                    .map(operand)
                    .reduce(|fold, operand| fold.join(*op, operand));
                [fold.expect("a fold has operands"), 0.into()]
            }
            Self::Distance(left, right) => [
                (Node::slot(*left) - Node::slot(*right)).under(Unary::Abs),
                0.into(),
            ],
            Self::Margin(axis, op, arity) => {
                let [extreme, _] = Self::of_all(*op, *arity).sides();
                [Node::slot(*axis), extreme]
            }
        }
    }

    /// How many variables it has, if it is a sum or a distance.
    pub(super) fn width(&self) -> Option<usize> {
        match self {
            Self::Sum(factors) => Some(factors.iter().filter(|&&factor| factor != 0).count()),
            Self::Distance(..) => Some(2),
            Self::Fold(..) | Self::Margin(..) => None,
        }
    }
}

/// The terms of a vocabulary, shortest first, without those that are constant or repeat a shorter one.
pub(super) fn columns(data: &Data, vocabulary: Vocabulary, budget: &Budget) -> Result<Vec<Column>> {
    let tops: Vec<i64> = (0..data.arity)
        .map(|axis| data.rows().map(|(point, _)| point[axis]).fold(0, i64::max))
        .collect();
    let has_few_values = |term: &Term| match term {
        Term::Sum(factors) => factors
            .iter()
            .zip(&tops)
            .any(|(&factor, &top)| factor != 0 && top < FEW_VALUES),
        _ => false,
    };
    let is_alone = matches!(vocabulary, Vocabulary::Rows | Vocabulary::Variables);
    let is_by_rows = matches!(vocabulary, Vocabulary::Rows | Vocabulary::RowsOfSums);
    let mut terms = sums(data.arity, if is_alone { 1 } else { WIDEST_SUM });
    match vocabulary {
        Vocabulary::RowsOfSums => {
            terms.retain(|term| term.width() == Some(1) || !has_few_values(term))
        }
        Vocabulary::Folds => terms.extend(folds(&tops)),
        _ => {}
    }
    let mut columns = Vec::new();
    for term in terms {
        budget.spend(data.len() as u64 / 2)?;
        let values: Vec<i64> = data.rows().map(|(point, _)| term.at(point)).collect();
        let least = values.iter().copied().fold(i64::MAX, i64::min);
        let most = values.iter().copied().fold(i64::MIN, i64::max);
        let [added, subtracted] = term.sides();
        let tests = match term.width() {
            Some(1) if is_by_rows && has_few_values(&term) => Tests::Equality,
            Some(1) if is_by_rows => Tests::WithoutUpperBounds,
            _ => Tests::All,
        };
        columns.push(Column {
            size: (added - subtracted).size(),
            term,
            values,
            least,
            most,
            tests,
        });
    }
    columns.sort_by_key(|column| column.size);
    let mut seen = FxHashSet::default();
    columns.retain(|column| column.least < column.most && seen.insert(column.values.clone()));
    Ok(columns)
}

/// The sums of up to `widest` variables whose first factor is positive.
fn sums(arity: usize, widest: usize) -> Vec<Term> {
    let mut all = vec![Vec::new()];
    for _ in 0..arity {
        let mut longer = Vec::new();
        for factors in &all {
            let width = factors.iter().filter(|&&factor| factor != 0).count();
            let largest = if width == widest { 0 } else { LARGEST_FACTOR };
            let least = if width == 0 { 0 } else { -largest };
            longer.extend(
                (least..=largest)
                    .rev()
                    .map(|factor| [&factors[..], &[factor]].concat()),
            );
        }
        all = longer;
    }
    all.retain(|factors| {
        let weight = factors.iter().map(|factor| factor.abs()).sum::<i64>();
        match factors.iter().filter(|&&factor| factor != 0).count() {
            0 => false,
            2 if arity <= 3 => factors.iter().any(|factor| factor.abs() == 1),
            WIDEST_SUM => weight == WIDEST_SUM as i64 && factors.iter().sum::<i64>() == 0,
            width => weight == width as i64,
        }
    });
    if arity >= WIDEST_SUM && widest > 1 {
        all.push(vec![1; arity]);
    }
    all.into_iter().map(Term::Sum).collect()
}

/// `tops` holds the largest value of each variable.
fn folds(tops: &[i64]) -> Vec<Term> {
    let axes: Vec<usize> = (0..tops.len()).collect();
    let reach = tops.iter().copied().fold(0, i64::max);
    let ops = [Binary::Xor, Binary::Max, Binary::Min];
    let mut terms = Vec::new();
    // A divisor of the true modulus may fit one clause as well. The first term wins a tie, so the largest comes first.
    let moduli = (2..=LARGEST_FOLDED_MODULUS.min(reach * 2 / 3)).rev();
    for modulus in [None].into_iter().chain(moduli.map(Some)) {
        // A variable that stays below the modulus is its own residue.
        let operand = |&axis: &usize| (axis, modulus.filter(|&modulus| modulus <= tops[axis]));
        terms.extend(ops.map(|op| Term::Fold(op, axes.iter().map(operand).collect())));
    }
    for right in axes {
        if tops.len() > 2 {
            terms.extend([Binary::Max, Binary::Min].map(|op| Term::Margin(right, op, tops.len())));
        }
        for left in 0..right {
            let triple = |first| [first, left, right].map(|axis| (axis, None)).into();
            terms.extend((0..left).map(|first| Term::Fold(Binary::Xor, triple(first))));
            if tops.len() > WIDEST_SUM {
                continue;
            }
            terms.push(Term::Distance(left, right));
            terms.extend(ops.map(|op| Term::Fold(op, vec![(left, None), (right, None)])));
        }
    }
    terms
}

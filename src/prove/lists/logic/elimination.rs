//! Solves linear inequalities over the integers by Fourier–Motzkin elimination, or names some that contradict each other.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::terms::Number;
use crate::base::{Budget, Error, Result};

/// Elimination can square the number of inequalities, so it gives up at this many.
const MOST_ROWS: usize = 20_000;
/// The steps that making one inequality costs.
const ROW_STEPS: u64 = 8;
/// How often values are chosen afresh when those chosen first leave no integer for a later unknown.
const ATTEMPTS: u64 = 24;
/// A value that must change moves at most this far past its bound.
const SLACK: u32 = 12;

/// Each unknown, in ascending order, with its factor.
pub(super) type Parts = SmallVec<[(usize, Number); 3]>;

/// Says that a sum is not negative.
#[derive(Clone)]
pub(super) struct Row {
    pub parts: Parts,
    pub constant: Number,
}

pub(super) enum Solution {
    Values(Vec<Number>),
    /// The places of some of the given rows.
    Contradiction(Vec<usize>),
}

struct System {
    /// The given rows, and then each one that follows from two before it.
    rows: Vec<Row>,
    parents: Vec<[usize; 2]>,
    /// Among the rows that are left, the strongest one with each sum.
    strongest: FxHashMap<Parts, usize>,
}

fn too_hard() -> Error {
    Error::limit("its arithmetic is too involved")
}

impl Row {
    fn factor(&self, unknown: usize) -> Number {
        self.parts
            .iter()
            .find(|part| part.0 == unknown)
            .map_or(0, |part| part.1)
    }

    /// The sum of multiples of a lower and an upper bound that lacks the unknown, in lowest terms.
    fn without(&self, unknown: usize, upper: &Self) -> Option<Self> {
        let multiples = [
            (self, upper.factor(unknown).checked_neg()?),
            (upper, self.factor(unknown)),
        ];
        let mut parts = Parts::new();
        let mut constant: Number = 0;
        for (row, multiple) in multiples {
            constant = constant.checked_add(row.constant.checked_mul(multiple)?)?;
            for &(other, factor) in &row.parts {
                let factor = factor.checked_mul(multiple)?;
                match parts.binary_search_by_key(&other, |part| part.0) {
                    Ok(place) => parts[place].1 = parts[place].1.checked_add(factor)?,
                    Err(place) => parts.insert(place, (other, factor)),
                }
            }
        }
        parts.retain(|part| part.1 != 0);
        if !parts.is_empty() && parts.iter().all(|part| part.1.unsigned_abs() > 1) {
            let divisor = parts.iter().fold(0, |divisor, part| {
                num_integer::gcd(divisor, part.1.unsigned_abs())
            });
            let divisor = Number::try_from(divisor).ok()?;
            parts.iter_mut().for_each(|part| part.1 /= divisor);
            constant = constant.div_euclid(divisor);
        }
        Some(Self { parts, constant })
    }

    fn is_opposite(&self, other: &Self) -> bool {
        let cancel = |left: Number, right: Number| left.checked_add(right) == Some(0);
        cancel(self.constant, other.constant)
            && self.parts.len() == other.parts.len()
            && self
                .parts
                .iter()
                .zip(&other.parts)
                .all(|(left, right)| left.0 == right.0 && cancel(left.1, right.1))
    }
}

impl System {
    fn keep(&mut self, row: usize) {
        let strongest = self
            .strongest
            .entry(self.rows[row].parts.clone())
            .or_insert(row);
        if self.rows[row].constant < self.rows[*strongest].constant {
            *strongest = row;
        }
    }

    /// The given rows from which one follows.
    fn sources(&self, row: usize) -> Vec<usize> {
        let given = self.rows.len() - self.parents.len();
        let mut is_used = vec![false; row + 1];
        is_used[row] = true;
        for derived in (given..=row).rev() {
            if is_used[derived] {
                self.parents[derived - given]
                    .iter()
                    .for_each(|&parent| is_used[parent] = true);
            }
        }
        (0..given).filter(|&row| is_used[row]).collect()
    }

    /// The unknown whose elimination adds the fewest rows, among those for which it loses nothing if there are any.
    fn next_unknown(&self, unknowns: usize) -> Option<usize> {
        let mut counts = vec![[0_usize; 2]; unknowns];
        let mut has_multiple = vec![[false; 2]; unknowns];
        for &(unknown, factor) in self.strongest.keys().flatten() {
            counts[unknown][usize::from(factor < 0)] += 1;
            has_multiple[unknown][usize::from(factor < 0)] |= factor.unsigned_abs() > 1;
        }
        let mut is_solved = vec![false; unknowns];
        for (parts, &row) in self.strongest.iter().filter(|(parts, _)| parts[0].1 > 0) {
            let negated: Parts = parts
                .iter()
                .map(|&(unknown, factor)| (unknown, factor.wrapping_neg()))
                .collect();
            if self
                .strongest
                .get(&negated)
                .is_some_and(|&other| self.rows[row].is_opposite(&self.rows[other]))
            {
                parts.iter().for_each(|&(unknown, factor)| {
                    is_solved[unknown] |= factor.unsigned_abs() == 1
                });
            }
        }
        (0..unknowns)
            .filter(|&unknown| counts[unknown] != [0, 0])
            .min_by_key(|&unknown| {
                let [lower, upper] = counts[unknown].map(usize::cast_signed);
                let growth = if is_solved[unknown] {
                    -2
                } else {
                    lower * upper - lower - upper
                };
                (
                    has_multiple[unknown] == [true, true] && !is_solved[unknown],
                    growth,
                )
            })
    }

    /// The pairs of bounds to combine. If two of them are an equation, each other bound needs only one of those.
    fn pairs(&self, unknown: usize, bounds: &[usize]) -> Vec<[usize; 2]> {
        let (lowers, uppers): (Vec<usize>, Vec<usize>) = bounds
            .iter()
            .partition(|&&row| self.rows[row].factor(unknown) > 0);
        let mut pairs: Vec<_> = lowers
            .iter()
            .flat_map(|&lower| uppers.iter().map(move |&upper| [lower, upper]))
            .collect();
        let equations = pairs
            .iter()
            .filter(|[lower, upper]| self.rows[*lower].is_opposite(&self.rows[*upper]));
        if let Some(&[lower, upper]) =
            equations.min_by_key(|[lower, _]| self.rows[*lower].factor(unknown))
        {
            pairs.retain(|pair| pair[0] == lower || pair[1] == upper);
        }
        pairs
    }

    /// Gives each unknown a value within its bounds, from the last that was eliminated. It keeps those that it can.
    fn values(
        &self,
        stages: &[(usize, Vec<usize>)],
        mut values: Vec<Number>,
        attempt: u64,
    ) -> Option<Vec<Number>> {
        let mut random = fastrand::Rng::with_seed(attempt + self.rows.len() as u64);
        for (unknown, bounds) in stages.iter().rev() {
            let mut least = Number::MIN;
            let mut most = Number::MAX;
            for row in bounds.iter().map(|&row| &self.rows[row]) {
                let mut rest = row.constant;
                for &(other, factor) in row.parts.iter().filter(|part| part.0 != *unknown) {
                    rest = rest.checked_add(factor.checked_mul(values[other])?)?;
                }
                match row.factor(*unknown) {
                    factor if factor > 0 => {
                        least = least.max(rest.div_euclid(factor).checked_neg()?)
                    }
                    factor => most = most.min(rest.div_euclid(factor.checked_neg()?)),
                }
            }
            if least > most {
                return None;
            }
            let slack =
                Number::from(random.u32(..SLACK)) % most.saturating_sub(least).saturating_add(1);
            values[*unknown] = match values[*unknown] {
                value if value < least => least.checked_add(slack)?,
                value if value > most => most.checked_sub(slack)?,
                value if attempt > 0 => value
                    .checked_add(random.i32(-2..=2).into())?
                    .clamp(least, most),
                value => value,
            };
        }
        Some(values)
    }
}

/// A solution that keeps many of the `preferred` values, or a contradiction.
pub(super) fn solve(rows: Vec<Row>, preferred: &[Number], budget: &Budget) -> Result<Solution> {
    let given = rows.len();
    let mut system = System {
        rows,
        parents: Vec::new(),
        strongest: FxHashMap::default(),
    };
    (0..given).for_each(|row| system.keep(row));
    let mut stages = Vec::new();
    while let Some(unknown) = system.next_unknown(preferred.len()) {
        let bounding = system
            .strongest
            .extract_if(|parts, _| parts.iter().any(|part| part.0 == unknown));
        let mut bounds: Vec<usize> = bounding.map(|(_, row)| row).collect();
        bounds.sort_unstable();
        let pairs = system.pairs(unknown, &bounds);
        budget.spend(ROW_STEPS * pairs.len() as u64 + 2 * system.strongest.len() as u64)?;
        if system.rows.len() + pairs.len() > MOST_ROWS {
            return Err(too_hard());
        }
        for [lower, upper] in pairs {
            let row = system.rows[lower]
                .without(unknown, &system.rows[upper])
                .ok_or_else(too_hard)?;
            let is_constant = row.parts.is_empty();
            if is_constant && row.constant >= 0 {
                continue;
            }
            system.rows.push(row);
            system.parents.push([lower, upper]);
            if is_constant {
                return Ok(Solution::Contradiction(
                    system.sources(system.rows.len() - 1),
                ));
            }
            system.keep(system.rows.len() - 1);
        }
        stages.push((unknown, bounds));
    }
    let mut attempts =
        (0..ATTEMPTS).filter_map(|attempt| system.values(&stages, preferred.to_vec(), attempt));
    attempts.next().map(Solution::Values).ok_or_else(too_hard)
}

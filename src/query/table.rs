//! A table of values. The variables of its rows are stored as stretches in which one variable counts up.

use num_bigint::BigUint;
use serde::Serialize;

use super::Certainty;
use super::as_json;
use super::report::natural;
use crate::Nimber;
use crate::base::{Budget, Int, Result};
use crate::engine::{Column, with_cells};
use crate::ir::{Args, Value};

/// The values of a family's members, in the order of its clauses.
#[derive(Clone, Debug)]
pub struct Table {
    pub(crate) family: String,
    pub(crate) variables: Vec<String>,
    pub(crate) stretches: Vec<Stretch>,
    pub(crate) values: Column,
    pub(super) entries: Entries,
    pub(super) certainty: Certainty,
    /// The preperiod and period, where one is proved.
    pub(crate) period: Option<(usize, usize)>,
    pub(super) warnings: Vec<String>,
}

/// What a table's rows hold.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Entries {
    Values,
    Winners,
    /// Winners, or draws.
    Outcomes,
    /// Each row's genus, beside its value.
    Genera(Vec<String>),
}

/// `length` rows in which only one variable changes, by 1 a row.
#[derive(Clone, Debug)]
pub(crate) struct Stretch {
    pub first: Box<[Value]>,
    pub rising: usize,
    pub length: usize,
}

/// A few figures that stand for a whole table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The number of rows.
    #[serde(with = "as_json::Number")]
    pub count: BigUint,
    /// The last row's value, if there is a row.
    #[serde(with = "as_json::OptionalNumber")]
    pub last: Option<Nimber>,
    /// The largest value, if there is a row.
    #[serde(with = "as_json::OptionalNumber")]
    pub max: Option<Nimber>,
    /// The ordinary sum of the values.
    #[serde(with = "as_json::Number")]
    pub sum: BigUint,
    /// How many rows the player to move loses.
    #[serde(with = "as_json::Number")]
    pub lost: BigUint,
}

impl Table {
    /// The variables' names, in the order in which they first appear.
    pub fn variables(&self) -> &[String] {
        &self.variables
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the table holds winners in place of values: 1 where the first player wins, 0 where the second does, and
    /// with [`Tabulate::draws`](crate::Tabulate::draws) 2 for a draw.
    pub fn holds_winners(&self) -> bool {
        matches!(self.entries, Entries::Winners | Entries::Outcomes)
    }

    /// Whether a row may be a draw.
    pub(crate) fn allows_draws(&self) -> bool {
        self.entries == Entries::Outcomes
    }

    /// With [`Tabulate::genus`](crate::Tabulate::genus), each row's genus. Its value is then that of normal play.
    pub fn genera(&self) -> Option<&[String]> {
        if let Entries::Genera(genera) = &self.entries {
            Some(genera)
        } else {
            None
        }
    }

    /// `Proved`, unless the rows lie so far out that a law gave them.
    pub fn certainty(&self) -> Certainty {
        self.certainty
    }

    /// Likely slips in the rules.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Each row's value.
    pub fn values(&self) -> impl ExactSizeIterator<Item = Nimber> {
        (0..self.len()).map(|row| self.values.get(row))
    }

    /// Each row's variables, as the language writes them, and its value.
    pub fn rows(&self) -> impl Iterator<Item = (Vec<String>, Nimber)> {
        self.points()
            .map(|point| point.iter().map(Value::to_string).collect())
            .zip(self.values())
    }

    /// One variable's value in each row, if all are integers of 64 bits.
    pub fn column(&self, variable: usize) -> Option<Vec<i64>> {
        let mut column = Vec::with_capacity(self.len());
        for Stretch {
            first,
            rising,
            length,
        } in &self.stretches
        {
            let start = first.get(variable)?.word()?;
            let step = i64::from(*rising == variable);
            start.checked_add(step * (*length as i64 - 1))?;
            column.extend((0..*length as i64).map(|row| start + step * row));
        }
        Some(column)
    }

    /// The count, the last and largest value, and the sum.
    pub fn summary(&self) -> Summary {
        let (sum, lost) = with_cells!(
            &self.values,
            cells => (Int::from(cells.iter().map(|&cell| u128::from(cell)).sum::<u128>()), cells.iter().filter(|&&cell| cell == 0).count()),
            values => (values.iter().fold(Int::ZERO, |sum, value| sum + &value.0), values.iter().filter(|value| value.is_zero()).count())
        );
        let last = self.len().checked_sub(1).map(|row| self.values.get(row));
        Summary {
            count: self.len().into(),
            max: last.as_ref().map(|_| self.values.max()),
            last,
            sum: natural(&sum),
            lost: lost.into(),
        }
    }

    /// Each row's variables.
    pub(crate) fn points(&self) -> impl Iterator<Item = Args> {
        self.stretches.iter().flat_map(
            |Stretch {
                 first,
                 rising,
                 length,
             }| {
                (0..*length).map(move |row| {
                    let mut point: Args = first[..].into();
                    if let Some(Value::Int(int)) = point.get_mut(*rising) {
                        *int = &*int + row as i64;
                    }
                    point
                })
            },
        )
    }

    /// The table without the rows that the first player wins.
    pub(super) fn lost_rows(mut self, budget: &Budget) -> Result<Self> {
        let stretches = std::mem::take(&mut self.stretches);
        let values = std::mem::take(&mut self.values);
        let mut lost = Self {
            period: None,
            ..self.clone()
        };
        let whole = Self {
            stretches,
            values,
            ..self
        };
        for (point, value) in whole.points().zip(whole.values()) {
            if value.is_zero() {
                lost.add_lost(&point, budget)
            } else {
                budget.spend(1)
            }?;
        }
        Ok(lost)
    }

    pub(super) fn add_lost(&mut self, point: &[Value], budget: &Budget) -> Result<()> {
        self.values.push(Nimber::ZERO, budget)?;
        self.add_row(point, budget)
    }

    /// Records the variables of one more row.
    pub(super) fn add_row(&mut self, point: &[Value], budget: &Budget) -> Result<()> {
        self.add_rows(point, point.len().saturating_sub(1), 1, budget)
    }

    /// Records the variables of `length` more rows, in which `rising` goes up by 1 a row.
    pub(super) fn add_rows(
        &mut self,
        first: &[Value],
        rising: usize,
        length: usize,
        budget: &Budget,
    ) -> Result<()> {
        let continues = |last: &&mut Stretch| {
            let follows = |(index, (old, new)): (usize, (&Value, &Value))| match (old, new) {
                (Value::Int(old), Value::Int(new)) if index == rising => {
                    old + last.length as i64 == *new
                }
                _ => old == new && index != rising,
            };
            last.rising == rising
                && !first.is_empty()
                && last.first.iter().zip(first).enumerate().all(follows)
        };
        match self.stretches.last_mut().filter(continues) {
            Some(last) => last.length += length,
            None if length > 0 => {
                budget.grow(&mut self.stretches, 1)?;
                self.stretches.push(Stretch {
                    first: first.into(),
                    rising,
                    length,
                });
            }
            None => {}
        }
        Ok(())
    }
}

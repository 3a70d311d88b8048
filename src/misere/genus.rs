//! The genus of a game: its normal value, with the misère values of its sums with 0, 1, 2, ... Nim heaps of 2 as
//! exponents (Conway, 1976).

use super::algebra::{Algebra, Image};
use super::forms::{Form, Forms};
use crate::base::{Budget, Int, Result, text};
use crate::nimber::Nimber;

/// The misère values, up to the two that repeat for ever.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Exponents(Vec<Int>);

impl Exponents {
    /// From at least two values, of which the last two repeat.
    pub(crate) fn new(mut values: Vec<Int>) -> Self {
        while matches!(&values[..], [.., before, _, last] if before == last) {
            values.pop();
        }
        Self(values)
    }

    /// The exponents of a position with this tame image.
    pub(crate) fn tame(image: &Image) -> Self {
        let two = Algebra::tame(&2.into(), true);
        let sums = std::iter::successors(Some(image.clone()), |sum| {
            Some(Algebra::Tame.times(sum, &two))
        });
        Self::new(
            sums.take(3)
                .map(|sum| Algebra::misere_value(&sum))
                .collect(),
        )
    }

    fn get(&self, twos: usize) -> &Int {
        let cycle = self.0.len() - 2;
        &self.0[if twos < cycle {
            twos
        } else {
            cycle + (twos - cycle) % 2
        }]
    }

    /// Such as `4^146` or `10^(10,8)`, for a game with this normal value.
    pub(crate) fn show(&self, value: &Nimber) -> String {
        if self.0.iter().all(|exponent| *exponent <= 9) {
            format!("{value}^{}", text::joined(&self.0, ""))
        } else {
            format!("{value}^({})", text::joined(&self.0, ","))
        }
    }
}

/// The exponents of the first forms of one [`Forms`].
#[derive(Default)]
pub(crate) struct Genera(Vec<Exponents>);

impl Genera {
    pub(crate) fn of(&mut self, forms: &Forms, form: Form, budget: &Budget) -> Result<Exponents> {
        while self.0.len() <= form as usize {
            let options: Vec<&Exponents> = forms
                .options(self.0.len() as Form)
                .iter()
                .map(|&option| &self.0[option as usize])
                .collect();
            let longest = options
                .iter()
                .map(|option| option.0.len())
                .fold(2, usize::max);
            let mut values: Vec<Int> = Vec::new();
            // Once the options repeat, each value follows from the one before it.
            while values.len() <= longest || values[values.len() - 1] != values[values.len() - 3] {
                budget.spend(1 + options.len() as u64)?;
                // A move is made in the game, or it takes one of the heaps of 2 down to 0 or 1.
                let in_the_game = options
                    .iter()
                    .map(|option| option.get(values.len()).clone());
                let in_a_two = values
                    .last()
                    .into_iter()
                    .flat_map(|before| [before.clone(), before ^ &Int::ONE]);
                let is_over = options.is_empty() && values.is_empty();
                let value = if is_over {
                    Int::ONE
                } else {
                    Nimber::mex(in_the_game.chain(in_a_two).map(Nimber)).0
                };
                values.push(value);
            }
            budget.grow(&mut self.0, 1)?;
            self.0.push(Exponents::new(values));
        }
        Ok(self.0[form as usize].clone())
    }
}

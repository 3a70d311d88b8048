//! The genus and the canonical form of a position, and whether two positions are equal under misère play.

use super::nim::nim_heap;
use crate::base::{Budget, Error, Int, OrLimit, Result, effort};
use crate::ir::{Component, GameId, Position, Term, Value};
use crate::misere::{Algebra, Exponents, Form, witness};
use crate::solve::grounds::Grounded;
use crate::solve::images::Theory;
use crate::solve::method::Need;
use crate::solve::misere_state::Side;
use crate::solve::solver::Solver;

/// The sums of Nim heaps that are tried first as witnesses.
const NIM_WITNESSES: [&[i64]; 10] = [
    &[],
    &[1],
    &[2],
    &[3],
    &[1, 2],
    &[2, 2],
    &[2, 3],
    &[4],
    &[5],
    &[2, 2, 2],
];

/// A position beside which exactly one of two others is lost.
pub(crate) struct Witness {
    pub position: Position,
    pub left_loses: bool,
}

impl Theory<'_> {
    fn form(&mut self, position: &[Term], budget: &Budget) -> Result<Form> {
        let mut sum = Form::default();
        for (heap, copies) in self.listed(position, budget)? {
            let form = self.forms.of_heap(&self.index.heaps, heap, budget)?;
            let multiple = self.forms.multiple(form, &copies, budget)?;
            sum = self.forms.sum(sum, multiple, budget)?;
        }
        Ok(sum)
    }

    /// The exponents of the genus, from images. Each is the Nim heap that makes a sum lost, so ever larger Nim heaps join the
    /// quotient until all are found.
    fn exponents(&mut self, position: &[Term], nim: GameId, budget: &Budget) -> Result<Exponents> {
        let mut largest = 2_i64;
        loop {
            self.compute_image(
                &[position, &[nim_heap(nim, largest.into()).into()]].concat(),
                budget,
            )?;
            let mut sum = self.compute_image(position, budget)?;
            let heaps = (0..=largest)
                .map(|size| self.compute_image(&[nim_heap(nim, size.into()).into()], budget))
                .collect::<Result<Vec<_>>>()?;
            let algebra = self.algebra();
            let mut sums = Vec::new();
            while sums.len() < 2 || !sums[..sums.len() - 1].contains(&sum) {
                sums.push(sum.clone());
                sum = algebra.times(&sum, &heaps[2]);
            }
            let value = |sum| match algebra {
                Algebra::Tame => Some(Algebra::misere_value(sum)),
                _ => heaps
                    .iter()
                    .position(|heap| algebra.is_lost(&algebra.times(sum, heap)))
                    .map(Int::from),
            };
            if let Some(values) = sums.iter().map(value).collect() {
                return Ok(Exponents::new(values));
            }
            largest += 1;
        }
    }
}

impl Solver<'_> {
    fn catalogue_game(&self, name: &str) -> Result<GameId> {
        self.program
            .catalogue_game(name)
            .ok_or_else(|| Error::input(format!("the catalogue lacks `{name}`")))
    }

    /// The exponents of a position's genus.
    pub(crate) fn exponents(&mut self, position: &[Term], budget: &Budget) -> Result<Exponents> {
        if let Some(unpacked) = self.unpacked(position, budget)? {
            return self.exponents(&unpacked.position, budget);
        }
        let position = &self.program.with_runs(position.to_vec());
        if let Some(heaps) = self
            .strictly(|solver| solver.nim_like_heaps(position, budget))?
            .and_then(Grounded::proved)
        {
            return Ok(Exponents::tame(&heaps.image()));
        }
        let nim = self.catalogue_game("nim")?;
        self.race_sides(position, budget, |solver, side, turn| {
            let theory = solver.theory();
            if side == Side::Images {
                return theory.exponents(position, nim, turn);
            }
            let form = theory.form(position, turn)?;
            theory.genera.of(&theory.forms, form, turn)
        })
    }

    /// The misère canonical form, written out.
    pub(crate) fn form(&mut self, position: &[Term], budget: &Budget) -> Result<String> {
        if let Some(size) = self
            .normal_form(position)
            .nim_heap()
            .filter(|size| !size.is_zero())
        {
            return Ok(format!("*{size}"));
        }
        let theory = self.theory_for(position, budget)?;
        let form = theory.form(position, budget)?;
        theory.forms.show(form, budget)
    }

    /// A position that tells two others apart, or `None` if they are equal. It needs a misère solver.
    pub(crate) fn witness(
        &mut self,
        pair: [&[Term]; 2],
        budget: &Budget,
    ) -> Result<Option<Witness>> {
        let are_equal = |[left, right]: [Form; 2]| left == right;
        if self.normal_form(pair[0]) == self.normal_form(pair[1])
            || self.are_one_heap(pair, budget)?
            || budget
                .attempt(effort::PASSING, |turn| self.forms_of(pair, turn))?
                .is_some_and(are_equal)
        {
            return Ok(None);
        }
        if let Some(small) = self.small_witness(pair, budget)? {
            return Ok(Some(small));
        }
        let [left, right] = self.forms_of(pair, budget)?;
        if left == right {
            return Ok(None);
        }
        let forms = &mut self.theory().forms;
        let found = witness(forms, left, right, budget)?;
        let edges = forms.edges(found.game, budget)?;
        let token = Int::from(edges.last().map_or(0, |edge| edge[0]));
        let edges = Value::list(
            edges
                .into_iter()
                .map(Value::integers)
                .collect::<Result<_>>()?,
        )?;
        let graph = Component {
            game: self.catalogue_game("graph")?,
            args: [edges, token.into()].into(),
        };
        Ok(Some(Witness {
            position: vec![graph.into()],
            left_loses: found.loser == left,
        }))
    }

    fn forms_of(&mut self, pair: [&[Term]; 2], budget: &Budget) -> Result<[Form; 2]> {
        let theory = self.theory_for(&pair.concat(), budget)?;
        Ok([theory.form(pair[0], budget)?, theory.form(pair[1], budget)?])
    }

    /// A small sum of Nim heaps, or one of the two positions, that is quickly seen to tell them apart.
    fn small_witness(&mut self, pair: [&[Term]; 2], budget: &Budget) -> Result<Option<Witness>> {
        let nim = self.catalogue_game("nim")?;
        let sums = NIM_WITNESSES.iter().map(|sizes| {
            sizes
                .iter()
                .map(|&size| nim_heap(nim, size.into()).into())
                .collect()
        });
        for other in sums.chain(pair.map(<[Term]>::to_vec)) {
            let turn = budget.allowing(effort::PASSING);
            let mut winner = |side: &[Term]| {
                self.exactly(&[side, &other].concat(), Need::Winner, &turn)
                    .or_limit()
            };
            if let Some((left, right)) = winner(pair[0])?.zip(winner(pair[1])?)
                && left != right
            {
                return Ok(Some(Witness {
                    position: other,
                    left_loses: left.is_zero(),
                }));
            }
        }
        Ok(None)
    }
}

//! The value that some laws give to a position.

use super::Claims;
use super::automata::{Set, Var};
use super::reading::{Choice, Graph, Part, Reader, Scale, Symbolic, Term};
use crate::base::{Error, Int, Result};
use crate::ir::{Binary, Function};

impl Reader<'_> {
    /// The graph of a law on these variables.
    pub(super) fn graph_of(&self, law: &Function, params: Vec<Var>) -> Result<Graph> {
        let args = Symbolic::integers(&Term::of_each(&params));
        let unreadable = || Error::limit("automata cannot express the law's calls of itself");
        let scaled = self.scaled(&self.called(law, args)?.ok_or_else(unreadable)?)?;
        let (term, scale) =
            scaled.ok_or_else(|| Error::limit("automata cannot express the values of the law"))?;
        let value = self.space.fresh();
        Ok(Graph {
            set: self.space.graph(&term, value)?,
            params,
            value,
            scale,
        })
    }

    pub(super) fn graphs_of(&self, claims: &Claims) -> Result<Vec<Graph>> {
        claims
            .all
            .iter()
            .map(|claim| self.graph_of(&claim.law, self.space.fresh_vars(claim.slice.slots.len())))
            .collect()
    }

    /// A number as a track of the scale holds it.
    pub(super) fn number_in(&self, number: &Int, scale: Scale) -> Term {
        match scale {
            Scale::Plain => Term::number(number.clone()),
            Scale::Truth => Term::number(i64::from(!number.is_zero())),
            Scale::Power => Int::from(self.space.numeration.radix())
                .pow(number)
                .map(Term::number)
                .unwrap_or_default(),
        }
    }

    /// The number that a track of the scale stands for.
    pub(super) fn number_from(&self, held: Int, scale: Scale) -> Int {
        if scale == Scale::Power {
            Int::from(self.space.numeration.digits(&held).len()) - 1
        } else {
            held
        }
    }

    /// A value in another scale. In that of truths it is whether the first player wins.
    fn rescaled(&self, term: Term, from: Scale, to: Scale) -> Result<Term> {
        let value = match (from, to) {
            _ if from == to => return Ok(term),
            (_, Scale::Truth) => Symbolic::Bool(self.space.compared(
                &term,
                Binary::NotEqual,
                &self.number_in(&Int::ZERO, from),
            )?),
            _ => self.unscaled(term, from)?,
        };
        self.in_scale(&value, to)?.ok_or_else(|| match from {
            Scale::Truth => {
                Error::limit("a sum needs a law for the value, and not only for the winner")
            }
            _ => Error::limit("automata cannot take the xor of logarithms"),
        })
    }

    fn part_value(&self, part: &Part, graphs: &[Graph], scale: Scale) -> Result<Term> {
        let graph = graphs
            .get(part.slice)
            .ok_or_else(|| Error::limit("a game in the position has no law"))?;
        self.rescaled(self.read_off(graph, &part.args)?, graph.scale, scale)
    }

    /// The value of a choice's position, which is defined wherever the choice is legal.
    pub(super) fn value_of(
        &self,
        choice: &Choice,
        graphs: &[Graph],
        scale: Scale,
        misere: bool,
    ) -> Result<Term> {
        let space = &self.space;
        // Under normal play an even number of copies is as good as none.
        let counts = |part: &Part| {
            space.and(
                &choice.legal,
                if misere { &part.present } else { &part.odd },
            )
        };
        let mut some = Set::constant(false);
        let mut is_lone = true;
        for part in &choice.parts {
            let counted = counts(part)?;
            is_lone &= part.loops.is_empty()
                && !(misere && part.has_copies)
                && space.and(&some, &counted)?.is_empty();
            some = if is_lone {
                space.or(&some, &counted)?
            } else {
                some
            };
        }
        let value = if is_lone {
            let empty = space.only(
                &self.number_in(&i64::from(misere).into(), scale),
                &space.minus(&choice.legal, &some)?,
            )?;
            let lone =
                |part: &Part| space.only(&self.part_value(part, graphs, scale)?, &counts(part)?);
            space.united(
                choice
                    .parts
                    .iter()
                    .map(lone)
                    .chain([Ok(empty)])
                    .collect::<Result<Vec<_>>>()?,
            )?
        } else if misere {
            return Err(Error::limit(
                "under misère play a law says nothing of a sum",
            ));
        } else {
            let mut sum = None;
            for part in &choice.parts {
                let share = self.xor_over(
                    &part.loops,
                    &counts(part)?,
                    &self.part_value(part, graphs, Scale::Plain)?,
                )?;
                let share = space.only(&share, &choice.legal)?;
                sum = Some(if let Some(sum) = sum {
                    self.xor(&sum, &share)?
                } else {
                    share
                });
            }
            self.rescaled(sum.unwrap_or_default(), Scale::Plain, scale)?
        };
        let is_defined = space.implies(&choice.legal, &space.natural(&value)?)?;
        if is_defined {
            Ok(value)
        } else {
            Err(Error::limit("the law may have no value at some option"))
        }
    }

    fn xor(&self, left: &Term, right: &Term) -> Result<Term> {
        let sum = self.space.operated(left, Binary::Xor, right)?;
        sum.ok_or_else(|| {
            Error::limit(format!(
                "automata in {} cannot take the xor of large values",
                self.space.numeration
            ))
        })
    }

    /// The xor of a natural term over the values of `loops` that meet `when`, which must be finitely many.
    pub(super) fn xor_over(&self, loops: &[Var], when: &Set, term: &Term) -> Result<Term> {
        let space = &self.space;
        if loops.is_empty() {
            return space.united([
                space.only(term, when)?,
                space.only(&Term::number(0), &space.not(when)?)?,
            ]);
        }
        if !space.is_binary() || !space.implies(when, &space.natural(term)?)? {
            return Err(Error::limit(
                "automata cannot take the xor of the law over a range",
            ));
        }
        // A bit of the xor is set where that bit is set in an odd number of the terms.
        let number = space.fresh();
        let bit = space.fresh();
        let meets = |&met: &bool, bits: &[usize]| Some(met || bits == [1, 1]);
        let is_bit = space.is_place(bit)?;
        let has_bit = space.and(
            &is_bit,
            &space.machine(&[number, bit], false, meets, |&met| met)?,
        )?;
        let holders = space.and(
            when,
            &space.applied(&has_bit, &[number], std::slice::from_ref(term))?,
        )?;
        let wrong = space.exists(
            &[bit],
            &space.differ(&space.oddly_many(loops, &holders)?, &has_bit)?,
        )?;
        Ok(Term::fixed_by(space.not(&wrong)?, number))
    }
}

//! What a counter is asked, and what it answers.

use std::cell::OnceCell;

use super::algebra::{mentions_any, place_at, replaced, sum_of, variable};
use super::form::{Form, filter};
use crate::base::{Budget, Int, Result, effort};
use crate::ir::{Family, Formula, Function, Node, Op, Program};
use crate::nimber::Nimber;
use crate::prove::{Claims, Region};
use crate::solve::{Histogram, Need, count};

pub(super) struct Question<'a> {
    pub program: &'a Program,
    pub family: &'a Family,
    /// The last value of the variables that have no clause.
    pub bound: &'a Int,
    /// Whether members are told apart by their value or only by their winner.
    pub need: Need,
    pub weight: Option<&'a Function>,
    pub budget: &'a Budget,
    pub form: Option<Form>,
    /// The form's position, with each game that is a sum of independent heaps written as that sum.
    pub as_heaps: Option<Node>,
    /// Whether the prover can read the rules, once that has been needed.
    pub is_provable: OnceCell<bool>,
}

/// For each value: how many members have it, and the sum of the weight over them. Where only the winner is needed,
/// every won member counts under 1.
#[derive(Default)]
pub(super) struct Distribution {
    pub members: Histogram,
    pub weights: Histogram,
}

/// Answers a question about a part of a family, by whichever counter can.
pub(super) type CountPart<'c> = dyn FnMut(&Question) -> Result<Distribution> + 'c;

/// A family made from some of the variables of another, with a weight of its own.
pub(super) struct Part {
    family: Family,
    weight: Option<Function>,
}

impl<'a> Question<'a> {
    pub(super) fn new(
        program: &'a Program,
        family: &'a Family,
        bound: &'a Int,
        need: Need,
        weight: Option<&'a Function>,
        budget: &'a Budget,
    ) -> Result<Self> {
        let form = Form::of(program, family, bound, weight, budget)?;
        Ok(Self {
            program,
            family,
            bound,
            need,
            weight,
            budget,
            form,
            as_heaps: None,
            is_provable: OnceCell::new(),
        })
    }

    pub(super) fn about<'p>(&'p self, part: &'p Part, need: Need) -> Result<Question<'p>> {
        Question::new(
            self.program,
            &part.family,
            self.bound,
            need,
            part.weight.as_ref(),
            self.budget,
        )
    }

    pub(super) fn variables(&self) -> Vec<usize> {
        (0..self.family.variables.len()).collect()
    }

    /// The family of `position` over those of the form's clauses that involve no variables but these.
    pub(super) fn part(
        &self,
        form: &Form,
        variables: &[usize],
        position: Node,
        weight: Option<Node>,
    ) -> Result<Part> {
        let mut others = self.variables();
        others.retain(|index| !variables.contains(index));
        let is_kept = |clause: &&Node| match clause.simple_loop() {
            Some((index, _)) => variables.contains(&index),
            None => !mentions_any(clause, &others),
        };
        self.part_over(
            form,
            form.members
                .clauses
                .iter()
                .filter(is_kept)
                .cloned()
                .collect(),
            position,
            weight,
        )
    }

    /// The family of `position` over some clauses in the form's variables.
    pub(super) fn part_over(
        &self,
        form: &Form,
        clauses: Vec<Node>,
        position: Node,
        weight: Option<Node>,
    ) -> Result<Part> {
        let (written, _) = self.family.formula();
        let mut root = Node::built(Op::Each, [clauses, vec![position]].concat());
        place_at(&mut root, written.root.span);
        let formula = Formula {
            root,
            slots: form.slots,
            source: written.source.clone(),
        };
        let family = Family::new(formula, Vec::new(), self.program)?;
        let weight = weight.map(|weight| {
            let parameter = |slot| {
                family
                    .slots()
                    .iter()
                    .position(|&other| other == slot)
                    .map(variable)
            };
            let mut body = replaced(&weight, &parameter);
            let whole = self
                .weight
                .expect("a part's weight comes from that of the whole");
            place_at(&mut body, whole.body.span);

            Function {
                params: family.variables.clone(),
                body,
                slots: form.slots,
                ..whole.clone()
            }
        });
        Ok(Part { family, weight })
    }

    /// How many points of the form meet `conditions`, and the sum of the weight over them, whatever their positions.
    pub(super) fn points(
        &self,
        form: &Form,
        conditions: impl Iterator<Item = Node>,
    ) -> Result<[Int; 2]> {
        let clauses = form
            .members
            .clauses
            .iter()
            .cloned()
            .chain(conditions.map(filter))
            .collect();
        let part = self.part_over(form, clauses, sum_of(Vec::new()), form.weight.clone())?;
        let no_laws = Claims {
            program: self.program,
            misere: false,
            all: &[],
        };
        let budget = &self.budget.allowing(effort::PASSING);
        let totals =
            Region::of(&part.family, None).totals(&no_laws, false, part.weight.as_ref(), budget)?;
        Ok(totals
            .into_iter()
            .fold([Int::ZERO; 2], |[count, sum], total| {
                [count + total.count, sum + total.sum]
            }))
    }

    /// Adds some members of one value, and the sum of their weights, to an answer.
    pub(super) fn record(
        &self,
        answer: &mut Distribution,
        value: Nimber,
        members: &Int,
        weight: &Int,
    ) -> Result<()> {
        if self.weight.is_some() {
            count(
                &mut answer.weights,
                value.clone(),
                self.need,
                weight,
                self.budget,
            )?;
        }
        if members.is_zero() {
            Ok(())
        } else {
            count(&mut answer.members, value, self.need, members, self.budget)
        }
    }
}

//! What is proposed for a table before any test.

use std::sync::Arc;

use crate::base::{Budget, OrLimit, Result, effort};
use crate::ir::Node;
use crate::law::Law;
use crate::law::data::Data;
use crate::law::fit::Fitter;
use crate::law::formula::Form;
use crate::law::shape::{Shape, shapes};

#[derive(Clone)]
pub(super) struct Candidate {
    pub body: Node,
    pub shape: Option<Arc<Shape>>,
}

impl Candidate {
    /// The shape, if that gives the values without the body, and so is known to fit the whole table.
    pub(super) fn tabled(&self) -> Option<&Arc<Shape>> {
        self.shape
            .as_ref()
            .filter(|shape| !matches!(***shape, Shape::Recurrence(_)))
    }

    pub(super) fn law(&self, variables: &[String], winner: bool) -> Law {
        let form = self
            .tabled()
            .cloned()
            .map_or_else(|| Form::found(variables, self.body.clone()), Form::Shaped);
        Law {
            shape: self.shape.clone(),
            ..Law::conjectured(variables, form, winner)
        }
    }
}

/// The table of values or of winners, as the searches see it.
#[derive(Default)]
pub(super) struct View {
    pub data: Data,
    pub training: Data,
    pub shapes: Vec<Arc<Shape>>,
}

impl View {
    /// The view, and from the shortest its shapes and any formula of the fitter's that is much shorter.
    pub(super) fn new(
        table: &Data,
        winner: bool,
        fitter: Option<&Fitter>,
        budget: &Budget,
    ) -> Result<(Self, Vec<Candidate>)> {
        let data = if winner {
            table.winners()
        } else {
            table.clone()
        };
        let shapes = shapes(&data, budget)?;
        let training = data.training();
        let candidate = |shape: &Arc<Shape>| Candidate {
            body: shape.expr(data.winner),
            shape: Some(shape.clone()),
        };
        let mut candidates: Vec<_> = shapes.iter().map(candidate).collect();
        if let Some((size, fitter)) = candidates
            .iter()
            .map(|candidate| candidate.body.size())
            .min()
            .zip(fitter)
        {
            let shorter = fitter
                .shorter(&training, size, &budget.allowing(effort::FORMULA))
                .or_limit()?
                .flatten();
            candidates.extend(shorter.map(|body| Candidate { body, shape: None }));
        }
        candidates.sort_by_key(|candidate| candidate.body.size());
        Ok((
            Self {
                data,
                training,
                shapes,
            },
            candidates,
        ))
    }
}

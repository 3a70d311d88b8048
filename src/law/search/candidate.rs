//! What is proposed before any test, and how it becomes a law.

use std::sync::Arc;

use super::setting::Setting;
use crate::base::{Budget, OrLimit, Result, text};
use crate::emit;
use crate::ir::{Binary, Function, Node, Op};
use crate::lang::{self, Text};
use crate::law::formula::Form;
use crate::law::{Law, Subject};
use crate::synth::proposers::Proposer;
use crate::synth::shape::{Shape, shapes};
use crate::synth::{Data, Fitter};

#[derive(Clone)]
pub(super) struct Candidate {
    /// In the family's variables.
    pub body: Node,
    pub winner: bool,
    pub shape: Option<Arc<Shape>>,
    /// For a sum of one-heap games, the law of one heap.
    pub heap: Option<Arc<Law>>,
    /// Where it came from, if a counterexample might lead to a better one from there.
    pub origin: Option<Attempt>,
}

/// Some proposers, and the counterexamples to their earlier laws that a table lacks.
#[derive(Clone)]
pub(super) struct Attempt {
    pub proposers: &'static [Proposer],
    pub lessons: Vec<(Vec<i64>, i64)>,
    /// How many of their laws have been refuted.
    pub refits: usize,
}

impl Attempt {
    pub(super) fn first(proposers: &'static [Proposer]) -> Self {
        Self {
            proposers,
            lessons: Vec::new(),
            refits: 0,
        }
    }
}

impl Candidate {
    pub(super) fn new(body: Node, winner: bool) -> Self {
        Self {
            body,
            winner,
            shape: None,
            heap: None,
            origin: None,
        }
    }

    pub(super) fn of_shape(shape: Arc<Shape>, winner: bool) -> Self {
        Self {
            shape: Some(shape.clone()),
            ..Self::new(shape.expr(winner), winner)
        }
    }

    /// The shape, if that gives the values without the body, and so is known to fit the whole table.
    pub(super) fn tabled(&self) -> Option<&Arc<Shape>> {
        self.shape
            .as_ref()
            .filter(|shape| !matches!(***shape, Shape::Recurrence(_)))
    }

    /// The law, unless it needs a built-in function that the user's rules hide.
    pub(super) fn law(
        &self,
        setting: &Setting,
        wants_winner: bool,
        budget: &Budget,
    ) -> Result<Option<Law>> {
        let variables = setting.scope.variables();
        let is_of_lists =
            |node: &Node| matches!(&node.op, Op::Apply(function) if function.source().is_some());
        if setting.layout.is_none() && self.body.count(is_of_lists) == 0 {
            let form = match self.tabled() {
                Some(shape) => Form::Shaped(shape.clone()),
                None => Form::found(variables, self.body.clone()),
            };
            return Ok(Some(Law {
                shape: self.shape.clone(),
                ..Law::conjectured(variables, form, self.winner)
            }));
        }
        let mut body = setting.worded(&self.body);
        let becomes_winner = wants_winner && !self.winner && !body.recurs();
        if becomes_winner {
            body = body.join(Binary::NotEqual, 0);
        }
        let law = read_back(
            setting.scope.subject,
            body,
            self.winner || becomes_winner,
            budget,
        )?;
        Ok(law.map(|law| Law {
            heap: self.heap.clone(),
            ..law
        }))
    }
}

/// The law that the printed form of `body` states. The rules may give a built-in function's name another meaning, so
/// it is this that is tested.
fn read_back(subject: &Subject, body: Node, winner: bool, budget: &Budget) -> Result<Option<Law>> {
    let family = subject.family;
    let function = Function::built("law", family.variables.clone(), body);
    let (clause, definitions) = emit::clause_and_definitions(&function, subject.program);
    let source = Text::closed(
        "law",
        text::joined([clause].iter().chain(&definitions), "\n"),
    );
    let mut program = subject.program.clone();
    let function = lang::law(
        &mut program,
        &source,
        &family.variables,
        &budget.apart(u64::MAX),
    );
    Ok(function.or_fault()?.map(|function| Law {
        definitions,
        sorts: family.sorts.clone(),
        ..Law::unchecked(program, function, winner)
    }))
}

/// The values or the winners, as the proposers see them.
#[derive(Default)]
pub(super) struct View {
    pub data: Data,
    pub training: Data,
    pub shapes: Vec<Arc<Shape>>,
}

impl View {
    /// A law of a table must give the values that it was not fitted to. Random examples are tested by drawing more.
    pub(super) fn new(
        examples: &Data,
        winner: bool,
        setting: &Setting,
        budget: &Budget,
    ) -> Result<Self> {
        let data = if winner {
            examples.winners()
        } else {
            examples.clone()
        };
        Ok(Self {
            shapes: shapes(&data, budget)?,
            training: match setting.layout {
                Some(_) => data.clone(),
                None => data.training(),
            },
            data,
        })
    }

    /// Its shapes, and any law of the fitter's that is much shorter, from the shortest.
    pub(super) fn candidates(
        &self,
        fitter: Option<&Fitter>,
        budget: &Budget,
    ) -> Result<Vec<Candidate>> {
        let winner = self.data.winner;
        let shapes = self.shapes.iter().cloned();
        let mut candidates: Vec<_> = shapes
            .map(|shape| Candidate::of_shape(shape, winner))
            .collect();
        candidates.sort_by_key(|candidate| candidate.body.size());
        if let Some(fitter) = fitter
            && let Some(shortest) = candidates.first().and_then(|first| first.shape.as_ref())
            && let Some(Some(body)) = fitter
                .instead_of(shortest, &self.training, budget)
                .or_limit()?
        {
            candidates.insert(0, Candidate::new(body, winner));
        }
        Ok(candidates)
    }
}

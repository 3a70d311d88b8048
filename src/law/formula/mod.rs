//! A law, with what it rests on and all that it can answer.

mod derived;
mod runs;

use std::sync::Arc;

use super::gather::{point_of, values_of};
use super::{Subject, Verdict};
use crate::base::{Budget, Error, Int, Result, Source, Span, effort, text};
use crate::emit::{self, Language};
use crate::engine::Column;
use crate::ir::{Args, Binary, Function, Machine, Node, Origin, Program, Sort, Value, undefined};
use crate::nimber::Nimber;
use crate::prove::{Argument, Claim, Strategy};
use crate::synth::shape::{Periodic, Shape};

/// A stated law's kind is that of its value where all its variables are one of these, if this effort gives it.
const KIND_PROBES: [i64; 3] = [1, 3, 8];

#[derive(Clone)]
pub(crate) struct Law {
    pub(super) variables: Vec<String>,
    pub(super) form: Form,
    /// The same law in a form that can be counted and inverted.
    pub(super) shape: Option<Arc<Shape>>,
    /// The first heap, in a law of one variable whose domain has no gaps.
    pub(super) first: Option<i64>,
    pub(super) winner: bool,
    pub(super) proof: Option<Arc<Proof>>,
    pub(super) evidence: String,
    /// The rules, whose definitions a stated law may call, and whose names a found law's text must keep clear of.
    pub(super) program: Arc<Program>,
    /// For a law of a list: what each variable is, and the text of the definitions that were made for it.
    pub(super) sorts: Vec<Sort>,
    pub(super) definitions: Vec<String>,
    /// For a sum of one-heap games, the law of one heap.
    pub(super) heap: Option<Arc<Law>>,
    /// Whether it is a game's own law, which speaks of any arguments and not only of those of its `sorts`.
    pub(super) takes_any: bool,
}

pub(crate) struct Proof {
    /// The laws that the prover decided together, from this one. A period that a table proves has none.
    pub claims: Vec<Claim>,
    pub argument: Argument,
    /// Whether it also covers the law's shape, by which runs are summed and counted.
    pub(super) covers_shape: bool,
}

#[derive(Clone)]
pub(super) enum Form {
    /// The law is its shape, which is written out only when asked for.
    Shaped(Arc<Shape>),
    /// Found or stated.
    Formula(Arc<Function>),
}

impl Form {
    pub(super) fn found(variables: &[String], body: Node) -> Self {
        Self::Formula(Arc::new(Function::built("law", variables.to_vec(), body)))
    }
}

impl Law {
    pub(super) fn conjectured(variables: &[String], form: Form, winner: bool) -> Self {
        let shape = if let Form::Shaped(shape) = &form {
            Some(shape.clone())
        } else {
            None
        };
        Self {
            variables: variables.to_vec(),
            form,
            shape,
            winner,
            first: None,
            proof: None,
            evidence: String::new(),
            program: Arc::default(),
            sorts: vec![Sort::Integer; variables.len()],
            definitions: Vec::new(),
            heap: None,
            takes_any: false,
        }
    }

    /// A stated law that has not been held against any rules.
    pub(crate) fn unchecked(program: Program, law: Arc<Function>, winner: bool) -> Self {
        Self {
            program: Arc::new(program),
            ..Self::conjectured(&law.params.clone(), Form::Formula(law), winner)
        }
    }

    /// A conjecture that has been tested elsewhere, for variables of any sort.
    pub(crate) fn of_formula(formula: emit::Formula) -> Self {
        let variables = formula.law.params.clone();
        Self {
            program: formula.program,
            evidence: formula.evidence,
            takes_any: true,
            ..Self::conjectured(
                &variables,
                Form::Formula(formula.law),
                formula.is_for_winner,
            )
        }
    }

    /// A user's law of the family's variables, which has not been tested yet.
    pub(crate) fn stated(subject: &Subject, function: &Function, budget: &Budget) -> Self {
        let Subject {
            program, family, ..
        } = *subject;
        let probes =
            KIND_PROBES.map(|number| family.variables.iter().map(|_| number.into()).collect());
        let probe = |values: &Args| {
            Machine::new(program, &budget.apart(effort::GLANCE))
                .apply(function, values.clone())
                .ok()
        };
        let winner = function.body.is_boolean()
            || probes
                .iter()
                .chain(&subject.asked)
                .find_map(probe)
                .is_some_and(|value| value.bool().is_ok());
        let function = Function {
            params: family.variables.clone(),
            ..function.clone()
        };
        Self {
            sorts: family.sorts.clone(),
            ..Self::unchecked(program.clone(), function.into(), winner)
        }
    }

    /// A conjecture of the same kind, with another formula and no shape.
    pub(super) fn with_body(&self, body: Node) -> Self {
        Self {
            form: Form::found(&self.variables, body),
            shape: None,
            proof: None,
            ..self.clone()
        }
    }

    pub(super) fn with_proof(mut self, proof: Proof) -> Self {
        if proof.covers_shape {
            // With a first heap, a count may fall back on a shape that is only fitted.
            self.first = None;
        } else if matches!(self.shape.as_deref(), Some(Shape::Periodic(_))) {
            self.shape = None;
        }
        Self {
            evidence: proof.argument.method.clone(),
            proof: Some(Arc::new(proof)),
            ..self
        }
    }

    /// A law that is its shape, with other names for its variables.
    pub(crate) fn renamed(self, variables: &[String]) -> Self {
        Self {
            variables: variables.to_vec(),
            ..self
        }
    }

    /// A period that `theorem` proves from the first `checked` heaps. `values` holds the preperiod and one period.
    pub(crate) fn proved_period(
        values: Column,
        [preperiod, period, checked]: [usize; 3],
        theorem: &str,
    ) -> Self {
        let steps = [
            format!("Claim. From heap {preperiod} on, the game repeats with the period {period}."),
            "Play ends. Every move takes tokens or splits a heap.".into(),
            format!(
                "The table. Heaps 0 to {} were computed from the rules. Among them, each from {preperiod} on agrees with \
                 the heap that is {period} larger.",
                checked - 1
            ),
            format!(
                "Every later heap. That is as far as {theorem} asks. Any option of a later heap holds a heap of at least \
                 {}. Making that one {period} smaller changes the outcome of no sum, and turns the options into those of \
                 the heap one period lower. So the two heaps agree.",
                preperiod.max(1) + period
            ),
        ];
        let proof = Proof {
            claims: Vec::new(),
            argument: Argument::by_theorem(theorem, false, steps),
            covers_shape: true,
        };
        let shape = Arc::new(Shape::Periodic(Periodic::from_zero(
            values, preperiod, period,
        )));
        Self::conjectured(&["n".into()], Form::Shaped(shape), false).with_proof(proof)
    }

    /// The law that says who wins. A periodic one gets its own least period.
    pub(crate) fn for_winner(self) -> Self {
        if self.winner {
            return self;
        }
        if let Some(periodic) = self.periodic().and_then(Periodic::winners) {
            let shape = Arc::new(Shape::Periodic(periodic));
            return Self {
                form: Form::Shaped(shape.clone()),
                shape: Some(shape),
                winner: true,
                ..self
            };
        }
        let value = Function {
            name: "value".into(),
            ..Function::clone(&self.function())
        };
        let written = value
            .source()
            .map(|source| format!("({}) != 0", source.at(value.body.span)));
        let is_plain = written.is_none() && !value.body.recurs();
        let args = (0..self.variables.len()).map(Node::slot).collect();
        let value = if is_plain {
            value.body
        } else {
            Node::apply(value, args)
        };
        let mut function = Function::built(
            "law",
            self.variables.clone(),
            value.join(Binary::NotEqual, 0),
        );
        if let Some(written) = written {
            function.body.span = Span::new(0, written.len());
            function.origin = Origin::Written(Source::new("law", written));
        }
        Self {
            form: Form::Formula(function.into()),
            winner: true,
            ..self
        }
    }

    /// An exact value as the law would give it: itself, or 1 and 0 for a law of the winner.
    pub(super) fn in_own_terms(&self, value: Int) -> Int {
        if self.winner {
            value.min(Int::ONE)
        } else {
            value
        }
    }

    /// Such a number as the user sees it.
    pub(super) fn shown(&self, number: &Int) -> String {
        if self.winner {
            (!number.is_zero()).to_string()
        } else {
            number.to_string()
        }
    }

    /// The program whose definitions the law may call.
    pub(crate) fn program<'p>(&'p self, subject: &Subject<'p>) -> &'p Program {
        if self.is_written() {
            &self.program
        } else {
            subject.program
        }
    }

    fn periodic(&self) -> Option<&Periodic> {
        if let Shape::Periodic(periodic) = self.shape.as_deref()? {
            Some(periodic)
        } else {
            None
        }
    }

    /// The value, or 1 and 0 for a law of the winner. A stated law may give a negative number.
    pub(super) fn number(&self, values: &[Int], budget: &Budget) -> Result<Int> {
        match &self.form {
            Form::Formula(_) => self.number_at(values_of(values), budget),
            Form::Shaped(shape) => match &**shape {
                Shape::Periodic(periodic) => budget
                    .spend(2)
                    .and_then(|()| periodic.at(&values[0]).ok_or_else(undefined)),
                Shape::Runs(runs) => runs.at(&values[0]).ok_or_else(|| {
                    Error::limit(format!(
                        "the law's stretches are not known at {} = {}",
                        self.variables[0], values[0]
                    ))
                }),
                Shape::Recurrence(_) => shape.expr(self.winner).at(values, budget),
            },
        }
    }

    /// As [`Law::number`], for variables of any sort.
    pub(super) fn number_at(&self, values: Args, budget: &Budget) -> Result<Int> {
        let Form::Formula(function) = &self.form else {
            return self.number(&point_of(&values)?, budget);
        };
        match Machine::new(&self.program, budget).apply(function, values)? {
            Value::Bool(wins) if self.winner => Ok(Int::Small(wins.into())),
            Value::Int(value) if !self.winner => Ok(value),
            _ => Err(Error::input(
                "a law must give an integer at every position, or a boolean at every position",
            )),
        }
    }

    pub(crate) fn at(&self, values: &[Int], budget: &Budget) -> Result<Verdict> {
        self.verdict(self.number(values, budget)?)
    }

    /// As [`Law::at`], for variables of any sort.
    pub(crate) fn at_values(&self, values: Args, budget: &Budget) -> Result<Verdict> {
        self.verdict(self.number_at(values, budget)?)
    }

    fn verdict(&self, number: Int) -> Result<Verdict> {
        match number {
            number if self.winner => Ok(Verdict::Winner(!number.is_zero())),
            number if number.is_negative() => Err(Error::input(format!(
                "the law gives {number}, but no value is negative"
            ))),
            number => Ok(Verdict::Value(Nimber(number))),
        }
    }

    /// Whether the law was read from text, so that it may call its program's definitions.
    pub(super) fn is_written(&self) -> bool {
        matches!(&self.form, Form::Formula(function) if function.source().is_some())
    }

    /// Whether it calls definitions that were made for it, which the rules' own program lacks.
    pub(crate) fn has_own_definitions(&self) -> bool {
        !self.definitions.is_empty()
    }

    pub(crate) fn is_for_winner(&self) -> bool {
        self.winner
    }

    pub(crate) fn is_proved(&self) -> bool {
        self.proof.is_some()
    }

    pub(crate) fn proof(&self) -> Option<&Proof> {
        self.proof.as_deref()
    }

    /// Whether its sums and counts over runs are as sure as its values.
    pub(crate) fn is_proved_on_runs(&self) -> bool {
        self.strategy().is_some() || self.proof().is_some_and(|proof| proof.covers_shape)
    }

    pub(super) fn strategy(&self) -> Option<&Strategy> {
        self.proof()?.argument.strategy.as_deref()
    }

    /// The theorem, or what the law was checked against.
    pub(crate) fn evidence(&self) -> String {
        self.evidence.clone()
    }

    /// The same law, with the proof that was found for it afterwards.
    pub(crate) fn proved_by(self, argument: Argument, claims: Vec<Claim>) -> Self {
        self.with_proof(Proof {
            claims,
            argument,
            covers_shape: false,
        })
    }

    /// The same law, whose evidence says that it is only for some positions.
    pub(crate) fn only_for(self, positions: &str) -> Self {
        Self {
            evidence: format!("{}, and is only for {positions}", self.evidence),
            ..self
        }
    }

    /// The law as a function of its variables.
    pub(crate) fn function(&self) -> Arc<Function> {
        match &self.form {
            Form::Formula(function) => function.clone(),
            Form::Shaped(shape) => Arc::new(Function::built(
                "law",
                self.variables.clone(),
                shape.expr(self.winner),
            )),
        }
    }

    /// A `law` clause, and any definitions that it needs.
    pub(crate) fn text(&self) -> String {
        text::joined(
            [emit::clause(&self.function(), &self.program)]
                .iter()
                .chain(&self.definitions),
            "\n",
        )
    }

    /// For a law of the winner, the condition that a position is lost. A long law is not repeated in it.
    pub(crate) fn lost(&self) -> Option<String> {
        /// A condition with more symbols fills more than a few lines.
        const LONGEST: usize = 240;
        let function = self.winner.then(|| self.function())?;
        Some(if function.body.size() > LONGEST {
            format!("not law({})", self.variables.join(", "))
        } else {
            emit::negation(&function, &self.program)
        })
    }

    /// The least period, the least preperiod and the saltus.
    pub(crate) fn period(&self) -> Option<(Int, Int, Int)> {
        self.periodic()?.period()
    }

    /// A function named `law` that stands alone.
    pub(crate) fn emit(
        &self,
        scope: &emit::Scope,
        language: Language,
        budget: &Budget,
    ) -> Result<String> {
        let subject = emit::Subject {
            law: &self.function(),
            sorts: &self.sorts,
            program: &self.program,
            is_for_winner: self.winner,
            is_proved: self.is_proved(),
            evidence: &self.evidence,
            scope,
        };
        emit::code(&subject, language, budget)
    }

    /// The law as part of a program. `family` says what it is a law of.
    pub(crate) fn formula(&self, family: &str) -> emit::Formula {
        emit::Formula {
            law: self.function(),
            program: self.program.clone(),
            is_for_winner: self.winner,
            period: self.period(),
            is_proved: self.is_proved(),
            proved_sorts: if self.is_proved() {
                self.sorts.clone()
            } else {
                Vec::new()
            },
            family: format!("`{family}`"),
            evidence: self.evidence(),
        }
    }
}

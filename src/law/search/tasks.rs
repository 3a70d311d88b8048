//! What each task of a search does.

use std::sync::Arc;

use super::candidate::{Attempt, Candidate, View};
use super::schedule::{Plan, ROUNDS, Task};
use super::setting::{Setting, examples};
use super::trial::{self, Tested};
use super::{Search, lines, quick, stretches, teacher};
use crate::base::{Budget, OrLimit, Result, effort};
use crate::ir::Node;
use crate::law::gather::Scope;
use crate::law::parts::{self, sum_of_parts};
use crate::law::refute::{Author, Flaw};
use crate::law::samples::{Form, Layout, Sample};
use crate::law::step::Stepper;
use crate::law::{Finding, Law, Oracle, Subject, Want};
use crate::synth;
use crate::synth::proposers::Proposal;

/// With a law for the winner in hand, a table of this many values is not grown for the value's sake.
const AMPLE_FOR_VALUE: usize = 1 << 14;
/// How often a proposer is asked again, with the examples that refuted its last law.
const MOST_REFITS: usize = 3;
/// No law is sought in fewer random examples.
const LEAST_SAMPLES: usize = 24;

/// A law that fitted the examples, and not the rules beyond them.
pub(super) struct Refuted {
    body: Node,
    round: usize,
    /// Whether it broke at a number or a condition of the rules that no table is likely to reach.
    is_past_tables: bool,
}

/// What a task came to.
pub(super) enum Next {
    /// These come before all that wait.
    Tasks(Vec<Task>),
    /// It has stood its tests.
    Law(Law),
    /// A law that broke far beyond all examples fits more of them too, so no later round can do better.
    NoLaterRound,
}

impl Search {
    /// A task that may be cut short changes nothing here that a second try would not replace.
    pub(super) fn perform(
        &mut self,
        task: &Task,
        setting: &Setting,
        stepper: &mut Stepper,
    ) -> Result<Next> {
        let Stepper { scope, budget, .. } = *stepper;
        let fitter = &setting.fitter(self.round);
        let winner = self.view.data.winner;
        let test = |candidate: Option<Candidate>| {
            Next::Tasks(candidate.into_iter().map(Task::Test).collect())
        };
        let found = |law: Option<Law>| law.map_or(Next::Tasks(Vec::new()), Next::Law);
        Ok(match (task, setting.layout) {
            (Task::QuickPass, _) if self.author == Author::Finder && self.want != Want::Period => {
                self.is_provable = quick::is_provable(setting, budget)?;
                match self.is_provable {
                    true => found(quick::quick_pass(
                        setting,
                        self.want,
                        stepper.oracle,
                        budget,
                    )?),
                    false => found(None),
                }
            }
            // With no proof to gain the other tasks serve better, since they test their conjectures on more positions.
            (Task::Clauses, _) if self.is_provable => {
                let scope = &Scope::new(scope.subject, budget)?;
                found(teacher::by_clauses(&mut Stepper::new(
                    scope,
                    stepper.oracle,
                    budget,
                ))?)
            }
            (&Task::Begin { round }, _) => self.begin(round, setting, stepper)?,
            (&Task::View { winner }, _) => {
                if let Some(layout) = setting.layout {
                    self.add_reduced_lists(layout, stepper)?;
                }
                self.view = View::new(&self.data, winner, setting, budget)?;
                let fitter = (self.want != Want::Period).then_some(fitter);
                Next::Tasks(
                    self.view
                        .candidates(fitter, budget)?
                        .into_iter()
                        .map(Task::Test)
                        .collect(),
                )
            }
            (Task::Propose(attempt), _) => self.propose(attempt, setting, budget)?,
            (Task::Lines, _) => {
                let allowance = &budget.allowing(effort::PART);
                let lines = lines::lines(scope, stepper.oracle, winner);
                let body = lines.map(|mut lines| fitter.along_lines(&mut lines, allowance));
                test(
                    body.transpose()?
                        .flatten()
                        .map(|body| Candidate::new(body, winner)),
                )
            }
            (Task::Extend, _) => {
                let shape = stretches::extended(stepper, &self.view.data)?;
                test(shape.map(|shape| Candidate::of_shape(Arc::new(shape), winner)))
            }
            (Task::Heaps, Some(layout)) => test(self.sum_of_heaps(layout, budget)?),
            (Task::Parts, Some(layout)) => {
                let body = sum_of_parts(layout, &self.samples, fitter.constants, budget)?;
                test(body.map(|body| Candidate::new(body, false)))
            }
            (Task::Automaton, Some(layout)) => {
                let body = self.automaton(layout, stepper)?;
                test(body.map(|body| Candidate::new(setting.in_family(&body), winner)))
            }
            (Task::Test(candidate), _) => self.test(candidate, setting, stepper)?,
            _ => found(None),
        })
    }

    fn begin(&mut self, round: usize, setting: &Setting, stepper: &mut Stepper) -> Result<Next> {
        let Stepper { scope, budget, .. } = *stepper;
        let efforts = &ROUNDS[round];
        let is_ample = if let Some(layout) = setting.layout {
            self.samples
                .grow(layout, efforts.sample_steps, stepper.oracle, budget)?;
            self.samples.rows.len() >= LEAST_SAMPLES
        } else {
            if !self.is_whole && (self.best.is_none() || self.data.len() < AMPLE_FOR_VALUE) {
                // The rest is for reading the values out.
                let steps = efforts.table_steps.min(self.left / 4 * 3);
                let (data, is_whole) =
                    scope.gather(steps, efforts.most_values, stepper.oracle, budget)?;
                budget.check()?;
                self.is_whole = is_whole;
                if data.len() >= self.data.len() {
                    self.data = data;
                }
            }
            self.data.is_ample()
        };
        self.round = round;
        let plan = Plan {
            round,
            want: self.want,
            is_sampled: setting.layout.is_some(),
            is_misere: scope.subject.misere,
            has_winner: self.best.is_some(),
        };
        let mut tasks = if is_ample { plan.tasks() } else { Vec::new() };
        let is_last = round + 1 == ROUNDS.len()
            || self.best.is_some()
            || self.is_whole && self.want == Want::Period;
        if !is_last {
            tasks.push(Task::Begin { round: round + 1 });
        }
        Ok(Next::Tasks(tasks))
    }

    /// Brings `data` up to date with the samples, and with the lists at which a law might call itself from them.
    fn add_reduced_lists(&mut self, layout: &Layout, stepper: &mut Stepper) -> Result<()> {
        let allowance = &stepper.budget.allowing(effort::ROUTINE);
        loop {
            let rows;
            (self.data, rows) = examples(layout, &self.samples, &self.lessons);
            if !matches!(layout.form, Form::List(_)) || allowance.is_spent() {
                return Ok(());
            }
            for (place, entries) in synth::reduced_lists(&self.data, stepper.budget)? {
                let parameters = self.samples.rows[rows[place]].0.parameters.clone();
                self.samples.value(
                    layout,
                    &Sample {
                        entries,
                        parameters,
                    },
                    stepper.oracle,
                    allowance,
                )?;
            }
            if self.samples.rows.len() == rows.len() {
                return Ok(());
            }
        }
    }

    fn propose(&self, attempt: &Attempt, setting: &Setting, budget: &Budget) -> Result<Next> {
        let examples = &teacher::taught(&self.view.training, &attempt.lessons);
        let steps = ROUNDS[self.round].proposer_steps;
        let Proposal { tried, law } =
            setting
                .fitter(self.round)
                .propose(attempt.proposers, examples, steps, budget)?;
        let (done, rest) = attempt.proposers.split_at(tried);
        let part = |proposers| Attempt {
            proposers,
            ..attempt.clone()
        };
        let mut tasks = Vec::new();
        if let Some(body) = law {
            tasks.push(Task::Test(Candidate {
                origin: Some(part(&done[tried - 1..])),
                ..Candidate::new(setting.in_family(&body), examples.winner)
            }));
        }
        if !rest.is_empty() {
            tasks.push(Task::Propose(part(rest)));
        }
        Ok(Next::Tasks(tasks))
    }

    /// The law of a list whose entries are heaps that are played apart, by a search for the law of one heap.
    fn sum_of_heaps(&self, layout: &Layout, budget: &Budget) -> Result<Option<Candidate>> {
        let budget = &budget.allowing(effort::SEARCH);
        let mut search = |subject: &Subject, oracle: &mut dyn Oracle| {
            let finding = Self::new(Want::Value, true, budget).advance(subject, oracle, budget);
            Ok(finding.or_fault()?.and_then(Finding::law))
        };
        let sum = parts::sum_of_heaps(layout, &self.samples, &mut search, budget)?;
        Ok(sum.map(|(body, heap)| Candidate {
            heap: Some(Arc::new(heap)),
            ..Candidate::new(body, false)
        }))
    }

    fn automaton(&mut self, layout: &Layout, stepper: &mut Stepper) -> Result<Option<Node>> {
        let budget = &stepper.budget.allowing(effort::PASSING);
        let data = &self.view.data;
        let mut ask = |entries: &[i64]| {
            let sample = Sample {
                entries: entries.to_vec(),
                parameters: Vec::new(),
            };
            let value = self.samples.value(
                layout,
                &sample,
                stepper.oracle,
                &budget.allowing(effort::TRIAL),
            )?;
            Ok(value.map(|value| if data.winner { value.min(1) } else { value }))
        };
        let letters = match &layout.form {
            Form::Word(_, letters) => Some(letters.len()),
            _ => None,
        };
        synth::automaton(data, letters, &mut ask, budget)
    }

    fn test(
        &mut self,
        candidate: &Candidate,
        setting: &Setting,
        stepper: &mut Stepper,
    ) -> Result<Next> {
        let nothing = Next::Tasks(Vec::new());
        if let Some(earlier) = self
            .refuted
            .iter()
            .find(|earlier| earlier.body == candidate.body)
        {
            let has_grown = earlier.is_past_tables && earlier.round < self.round;
            return Ok(if has_grown {
                Next::NoLaterRound
            } else {
                nothing
            });
        }
        let Some(law) = candidate.law(setting, self.want == Want::Winner, stepper.budget)? else {
            return Ok(nothing);
        };
        let known_lessons = self.lessons.len();
        let tested = match setting.layout {
            None => trial::on_table(candidate, law, &self.view, &self.data, self.author, stepper)?,
            Some(layout) => trial::on_samples(
                law,
                layout,
                &mut self.samples,
                &mut self.lessons,
                self.author,
                stepper,
            )?,
        };
        let (law, flaw) = match tested {
            Tested::Survived(law) => return Ok(Next::Law(law)),
            Tested::Misfit => return Ok(nothing),
            Tested::Refuted { law, flaw } => (law, flaw),
        };
        self.doubt = self.doubt.take().or_else(|| flaw.doubt(&law));
        self.refuted.push(Refuted {
            body: candidate.body.clone(),
            round: self.round,
            is_past_tables: flaw.is_past_tables(),
        });
        // No later fit could learn what a branch does that no random example takes.
        let is_out_of_reach = matches!(
            flaw,
            Flaw::UntestedBranch(_)
                | Flaw::Contradicted {
                    is_past_tables: true,
                    ..
                }
        );
        if setting.layout.is_some() && is_out_of_reach {
            return Ok(Next::NoLaterRound);
        }
        let Some(mut attempt) = candidate
            .origin
            .clone()
            .filter(|origin| origin.refits < MOST_REFITS)
        else {
            return Ok(nothing);
        };
        attempt.refits += 1;
        if self.lessons.len() > known_lessons {
            let winner = candidate.winner;
            return Ok(Next::Tasks(vec![
                Task::View { winner },
                Task::Propose(attempt),
            ]));
        }
        if self.is_provable
            && setting.layout.is_none()
            && self.data.arity > 1
            && law.winner == candidate.winner
            && let Some(lesson) = trial::counterexample(&law, &flaw, stepper)?
        {
            attempt.lessons.push(lesson);
            return Ok(Next::Tasks(vec![Task::Propose(attempt)]));
        }
        Ok(nothing)
    }
}

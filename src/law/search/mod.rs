//! The search for a law: rounds of more examples and longer formulas, until a candidate cannot be refuted.
//!
//! The search is a queue of tasks, each with a fixed allowance. A task that the caller's turn cuts short is done again
//! in the next turn, so the search can take turns with other work.
//!
//! | Files | Job |
//! |---|---|
//! | `schedule` | The tasks, and their order |
//! | `setting`, `lines` | The family's positions, as examples for `synth` |
//! | `candidate`, `trial` | From what `synth` proposes to a law that has stood its tests |
//! | `quick`, `teacher`, `stretches` | Tasks that consult the prover or the rules as they go |
//! | `summary` | What is said if there is no law |

mod candidate;
mod lines;
mod quick;
mod schedule;
mod setting;
mod stretches;
mod summary;
mod teacher;
mod trial;

use std::collections::VecDeque;
use std::sync::Arc;

use super::gather::{MOST_TABULATED, Scope};
use super::parts::{self, sum_of_parts};
use super::refute::{Author, Flaw};
use super::samples::{Form, Layout, Sample, Table};
use super::step::Stepper;
use super::{Finding, Law, Oracle, Subject, Want};
use crate::base::{Budget, OrLimit, Result, effort};
use crate::ir::{Node, Sort};
use crate::synth::proposers::Proposal;
use crate::synth::{self, Data};
use candidate::{Attempt, Candidate, View};
use schedule::{Plan, ROUNDS, Task};
use setting::{Setting, examples};
use trial::Tested;

/// With a law for the winner of a table in hand, one for the value is sought in this many rounds.
const ROUNDS_FOR_VALUE: usize = 2;
/// Such a round keeps a table that has this many values.
const AMPLE_FOR_VALUE: usize = 1 << 14;
/// How often a proposer is asked again, with the examples that refuted its last law.
const MOST_REFITS: usize = 3;
/// No law is sought in fewer random examples.
const LEAST_SAMPLES: usize = 24;
/// Formulas of one variable leave one part in this many of the effort for a longer table, which may show a period.
const TABLE_SHARE: u64 = 2;

/// A law that fitted the examples, and not the rules beyond them.
struct Refuted {
    body: Node,
    round: usize,
    /// Whether it broke at a number or a condition of the rules that no table is likely to reach.
    is_past_tables: bool,
}

/// Finds the shortest law that fits the examples and survives the attack.
pub(super) struct Search {
    want: Want,
    author: Author,
    /// Whether the prover can read the rules.
    is_provable: bool,
    tasks: VecDeque<Task>,
    round: usize,
    /// The effort for the whole search, and how much of it is left.
    allowance: u64,
    left: u64,
    /// The values of a full table, or else of `samples`.
    data: Data,
    /// Whether more effort would give no more of a full table.
    is_whole: bool,
    samples: Table,
    /// The rows of `samples` that refuted earlier laws.
    lessons: Vec<usize>,
    view: View,
    refuted: Vec<Refuted>,
    /// Where the first law that fitted the examples broke down.
    doubt: Option<String>,
    /// Whether a task was left out for lack of effort.
    is_cut_short: bool,
    best: Option<Law>,
}

impl Search {
    /// With `proves`, a law that survives the attack goes on to the prover.
    pub(super) fn new(want: Want, proves: bool, budget: &Budget) -> Self {
        let mut tasks = VecDeque::from([Task::QuickPass, Task::Begin { round: 0 }]);
        if want == Want::Winner {
            tasks.insert(1, Task::Clauses);
        }
        let allowance = schedule::allowance(budget);
        Self {
            want,
            author: if proves { Author::Finder } else { Author::Guesser },
            is_provable: false,
            tasks,
            round: 0,
            allowance,
            left: allowance,
            data: Data::default(),
            is_whole: false,
            samples: Table::new(),
            lessons: Vec::new(),
            view: View::default(),
            refuted: Vec::new(),
            doubt: None,
            is_cut_short: false,
            best: None,
        }
    }

    /// Does as many tasks as the allowance of `turn` covers.
    pub(super) fn advance(&mut self, subject: &Subject, oracle: &mut dyn Oracle, turn: &Budget) -> Result<Finding> {
        let finding = self.in_setting(subject, &turn.apart(effort::LAST_RESORT), |search, setting| {
            while let Some(task) = search.tasks.front().cloned() {
                if !search.take_turn(task, setting, oracle, turn)? {
                    return Ok(Finding::Unfinished);
                }
            }
            Ok(search.finding(setting))
        });
        turn.report_best(|| None);
        finding
    }

    /// What the search has come to, when a limit has ended it.
    pub(super) fn conclusion(&mut self, subject: &Subject, budget: &Budget) -> Result<Finding> {
        self.in_setting(subject, &budget.winding_down(), |search, setting| Ok(search.finding(setting)))
    }

    /// A few integers get a full table. A list, a word or more integers get random examples.
    fn in_setting(
        &mut self,
        subject: &Subject,
        budget: &Budget,
        work: impl FnOnce(&mut Self, &Setting) -> Result<Finding>,
    ) -> Result<Finding> {
        let sorts = &subject.family.sorts;
        let has_sequence = sorts.iter().any(|sort| *sort != Sort::Integer);
        let is_wide = sorts.len() > MOST_TABULATED && self.want != Want::Period;
        let layout = match has_sequence || is_wide {
            true => Layout::new(subject, budget)?,
            false => None,
        };
        let refusal = |reason: &str| Ok(Finding::Nothing(reason.into()));
        match &layout {
            Some(layout) => work(self, &Setting::new(&layout.scope, Some(layout), budget)?),
            None if has_sequence => refusal("a law can have only one list or word among its variables"),
            None if sorts.is_empty() => refusal("the family has no variable"),
            None => work(self, &Setting::new(&Scope::new(subject, budget)?, None, budget)?),
        }
    }

    /// Does the first task, unless the turn ends before it does.
    fn take_turn(&mut self, task: Task, setting: &Setting, oracle: &mut dyn Oracle, turn: &Budget) -> Result<bool> {
        let is_line = setting.layout.is_none() && self.data.arity == 1 && !self.is_whole && self.best.is_none();
        let reserve = if task.is_fit() && is_line { self.allowance / TABLE_SHARE } else { 0 };
        let steps = match task {
            // What has been computed or proposed is always looked at.
            Task::Test(_) | Task::Extend => u64::MAX,
            Task::View { .. } if is_line => u64::MAX,
            _ => self.left.saturating_sub(reserve),
        };
        if steps == 0 {
            self.is_cut_short = true;
            self.tasks.pop_front();
            return Ok(true);
        }
        if turn.is_spent() && self.best.is_none() && !matches!(task, Task::Test(_) | Task::QuickPass) {
            return Ok(false);
        }
        let share = match task.may_be_cut(setting.layout.is_some()) && self.best.is_none() {
            true => turn.as_turn(),
            false => turn.apart(u64::MAX),
        };
        let budget = &share.allowing(steps);
        let start = turn.steps();
        let next = self.perform(&task, setting, &mut Stepper::new(setting.scope, oracle, budget)).or_limit()?;
        if !share.is_spent() {
            self.left = self.left.saturating_sub(turn.steps() - start);
        } else if !matches!((&task, &next), (Task::Propose(_), Some(_))) {
            // Proposers say how far they came. Any other task starts again.
            return Ok(false);
        }
        self.tasks.pop_front();
        self.follow(next.unwrap_or(Next::Tasks(Vec::new())), setting, turn);
        Ok(true)
    }

    /// A task that may be cut short changes nothing here that a second try would not replace.
    fn perform(&mut self, task: &Task, setting: &Setting, stepper: &mut Stepper) -> Result<Next> {
        let Stepper { scope, budget, .. } = *stepper;
        let fitter = &setting.fitter(self.round);
        let winner = self.view.data.winner;
        let test = |candidate: Option<Candidate>| Next::Tasks(candidate.into_iter().map(Task::Test).collect());
        let found = |law: Option<Law>| law.map_or(Next::Tasks(Vec::new()), Next::Law);
        Ok(match (task, setting.layout) {
            (Task::QuickPass, _) if self.author == Author::Finder && self.want != Want::Period => {
                self.is_provable = quick::is_provable(setting, budget)?;
                match self.is_provable {
                    true => found(quick::quick_pass(setting, self.want, stepper.oracle, budget)?),
                    false => found(None),
                }
            }
            // With no proof to gain the other tasks serve better, since they test their conjectures on more positions.
            (Task::Clauses, _) if self.is_provable => {
                let scope = &Scope::new(scope.subject, budget)?;
                found(teacher::by_clauses(&mut Stepper::new(scope, stepper.oracle, budget))?)
            }
            (&Task::Begin { round }, _) => self.begin(round, setting, stepper)?,
            (&Task::View { winner }, _) => {
                if let Some(layout) = setting.layout {
                    self.add_reduced_lists(layout, stepper)?;
                }
                self.view = View::new(&self.data, winner, setting, budget)?;
                let fitter = (self.want != Want::Period).then_some(fitter);
                Next::Tasks(self.view.candidates(fitter, budget)?.into_iter().map(Task::Test).collect())
            }
            (Task::Propose(attempt), _) => self.propose(attempt, setting, budget)?,
            (Task::Lines, _) => {
                let allowance = &budget.allowing(effort::PART);
                let lines = lines::lines(scope, stepper.oracle, winner);
                let body = lines.map(|mut lines| fitter.along_lines(&mut lines, allowance));
                test(body.transpose()?.flatten().map(|body| Candidate::new(body, winner)))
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
            self.samples.grow(layout, efforts.sample_steps, stepper.oracle, budget)?;
            self.samples.rows.len() >= LEAST_SAMPLES
        } else {
            if !self.is_whole && (self.best.is_none() || self.data.len() < AMPLE_FOR_VALUE) {
                // The rest is for reading the values out.
                let steps = efforts.table_steps.min(self.left / 4 * 3);
                let (data, is_whole) = scope.gather(steps, efforts.most_values, stepper.oracle, budget)?;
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
        let is_last = round + 1 == ROUNDS.len() || self.best.is_some() || self.is_whole && self.want == Want::Period;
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
                self.samples.value(layout, &Sample { entries, parameters }, stepper.oracle, allowance)?;
            }
            if self.samples.rows.len() == rows.len() {
                return Ok(());
            }
        }
    }

    fn propose(&self, attempt: &Attempt, setting: &Setting, budget: &Budget) -> Result<Next> {
        let examples = &teacher::taught(&self.view.training, &attempt.lessons);
        let steps = ROUNDS[self.round].proposer_steps;
        let Proposal { tried, law } = setting.fitter(self.round).propose(attempt.proposers, examples, steps, budget)?;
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
            let value = self.samples.value(layout, &sample, stepper.oracle, &budget.allowing(effort::TRIAL))?;
            Ok(value.map(|value| if data.winner { value.min(1) } else { value }))
        };
        let letters = match &layout.form {
            Form::Word(_, letters) => Some(letters.len()),
            _ => None,
        };
        synth::automaton(data, letters, &mut ask, budget)
    }

    fn test(&mut self, candidate: &Candidate, setting: &Setting, stepper: &mut Stepper) -> Result<Next> {
        let nothing = Next::Tasks(Vec::new());
        if let Some(earlier) = self.refuted.iter().find(|earlier| earlier.body == candidate.body) {
            let has_grown = earlier.is_past_tables && earlier.round < self.round;
            return Ok(if has_grown { Next::NoLaterRound } else { nothing });
        }
        let Some(law) = candidate.law(setting, self.want == Want::Winner, stepper.budget)? else {
            return Ok(nothing);
        };
        let known_lessons = self.lessons.len();
        let tested = match setting.layout {
            None => trial::on_table(candidate, law, &self.view, &self.data, self.author, stepper)?,
            Some(layout) => trial::on_samples(law, layout, &mut self.samples, &mut self.lessons, self.author, stepper)?,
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
        let is_out_of_reach = matches!(flaw, Flaw::UntestedBranch(_) | Flaw::Contradicted { is_past_tables: true, .. });
        if setting.layout.is_some() && is_out_of_reach {
            return Ok(Next::NoLaterRound);
        }
        let Some(mut attempt) = candidate.origin.clone().filter(|origin| origin.refits < MOST_REFITS) else {
            return Ok(nothing);
        };
        attempt.refits += 1;
        if self.lessons.len() > known_lessons {
            let winner = candidate.winner;
            return Ok(Next::Tasks(vec![Task::View { winner }, Task::Propose(attempt)]));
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

    fn follow(&mut self, next: Next, setting: &Setting, budget: &Budget) {
        match next {
            Next::Tasks(tasks) => tasks.into_iter().rev().for_each(|task| self.tasks.push_front(task)),
            Next::NoLaterRound => self.tasks.retain(|task| !matches!(task, Task::Begin { .. })),
            Next::Law(law) => self.accept(law, setting, budget),
        }
    }

    /// Keeps a law if it is the best so far, and plans a short search for a better one: a law that can be proved, or
    /// one of the value.
    fn accept(&mut self, law: Law, setting: &Setting, budget: &Budget) {
        let improves = |best: &Law| best.winner && !law.winner || law.is_proved();
        if !self.best.as_ref().is_none_or(improves) {
            return;
        }
        let is_tabular = setting.layout.is_none();
        let is_in_view = |task: &&Task| task.is_fit() || matches!(task, Task::Test(_));
        let mut tasks = VecDeque::new();
        let mut steps = 0;
        if self.is_provable && is_tabular && self.data.arity > 1 && !law.is_proved() {
            tasks.extend(self.tasks.iter().take_while(is_in_view).cloned());
            steps = effort::FORMULA;
        }
        if self.want == Want::Either && law.winner && is_tabular && self.round + 1 < ROUNDS_FOR_VALUE {
            tasks = [Task::Begin { round: self.round + 1 }].into();
            steps = effort::PART;
        }
        self.tasks = tasks;
        self.left = self.left.min(steps);
        let best = self.best.insert(law);
        if !best.is_written() {
            best.program = Arc::new(setting.scope.subject.program.clone());
        }
        if !self.tasks.is_empty() {
            budget.report_best(|| Some(best.text()));
        }
    }

    /// The best law so far, or else what has been seen.
    fn finding(&self, setting: &Setting) -> Finding {
        if let Some(law) = &self.best {
            return Finding::Law(law.clone());
        }
        let (seen, advice) = match setting.layout {
            None => (summary::of_table(setting.scope, &self.data), summary::ADVICE_FOR_TABLES),
            Some(layout) => (summary::of_samples(layout, &self.samples), summary::ADVICE_FOR_SAMPLES),
        };
        let doubt = self.doubt.as_ref().map_or(String::new(), |doubt| format!("; {doubt}"));
        let on_time = if self.is_cut_short { summary::ADVICE_ON_TIME } else { "" };
        Finding::Nothing(seen.map_or(summary::NO_VALUES.into(), |seen| format!("{seen}{doubt}. {advice}{on_time}")))
    }
}

/// What a task came to.
enum Next {
    /// These come before all that wait.
    Tasks(Vec<Task>),
    /// It has stood its tests.
    Law(Law),
    /// A law that broke far beyond all examples fits more of them too, so no later round can do better.
    NoLaterRound,
}

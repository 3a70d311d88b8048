//! The search for a law: rounds of more examples and longer formulas, until a candidate cannot be refuted.
//!
//! The search is a queue of tasks, each with a fixed allowance. A task that the caller's turn cuts short is done again
//! in the next turn, so the search can take turns with other work.
//!
//! | Files | Job |
//! |---|---|
//! | `schedule`, `tasks` | The order of the tasks, and what each does |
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
mod tasks;
mod teacher;
mod trial;

use std::collections::VecDeque;
use std::sync::Arc;

use super::gather::{MOST_TABULATED, Scope};
use super::refute::Author;
use super::samples::{Layout, Table};
use super::step::Stepper;
use super::{Finding, Law, Oracle, Subject, Want};
use crate::base::{Budget, OrLimit, Result, effort};
use crate::ir::Sort;
use crate::synth::Data;
use candidate::View;
use schedule::{ROUNDS, Task};
use setting::Setting;
use tasks::{Next, Refuted};

/// With a law for the winner of a table in hand, one for the value is sought in this many rounds.
const ROUNDS_FOR_VALUE: usize = 2;
/// Formulas of one variable leave one part in this many of the effort for a longer table, which may show a period.
const TABLE_SHARE: u64 = 2;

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
            author: if proves {
                Author::Finder
            } else {
                Author::Guesser
            },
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
    pub(super) fn advance(
        &mut self,
        subject: &Subject,
        oracle: &mut dyn Oracle,
        turn: &Budget,
    ) -> Result<Finding> {
        let finding = self.in_setting(
            subject,
            &turn.apart(effort::LAST_RESORT),
            |search, setting| {
                while let Some(task) = search.tasks.front().cloned() {
                    if !search.take_turn(task, setting, oracle, turn)? {
                        return Ok(Finding::Unfinished);
                    }
                }
                Ok(search.finding(setting))
            },
        );
        turn.report_best(|| None);
        finding
    }

    /// What the search has come to, when a limit has ended it.
    pub(super) fn conclusion(&mut self, subject: &Subject, budget: &Budget) -> Result<Finding> {
        self.in_setting(subject, &budget.winding_down(), |search, setting| {
            Ok(search.finding(setting))
        })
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
            None if has_sequence => {
                refusal("a law can have only one list or word among its variables")
            }
            None if sorts.is_empty() => refusal("the family has no variable"),
            None => work(
                self,
                &Setting::new(&Scope::new(subject, budget)?, None, budget)?,
            ),
        }
    }

    /// Does the first task, unless the turn ends before it does.
    fn take_turn(
        &mut self,
        task: Task,
        setting: &Setting,
        oracle: &mut dyn Oracle,
        turn: &Budget,
    ) -> Result<bool> {
        let is_line = setting.layout.is_none()
            && self.data.arity == 1
            && !self.is_whole
            && self.best.is_none();
        let reserve = if task.is_fit() && is_line {
            self.allowance / TABLE_SHARE
        } else {
            0
        };
        let steps = match task {
            // What has been computed or proposed is always looked at.
            Task::Test(_) | Task::Extend => u64::MAX,
            Task::View { .. } if is_line => u64::MAX,
            // More examples are of no use with no effort left to fit them.
            Task::Begin { round }
                if !is_line && self.best.is_none() && self.left < ROUNDS[round].proposer_steps =>
            {
                0
            }
            _ => self.left.saturating_sub(reserve),
        };
        if steps == 0 {
            self.is_cut_short = true;
            self.tasks.pop_front();
            return Ok(true);
        }
        if turn.is_spent() && self.best.is_none() && !task.is_promising() {
            return Ok(false);
        }
        let share = match task.may_be_cut(setting.layout.is_some()) && self.best.is_none() {
            true => turn.as_turn(),
            false => turn.apart(u64::MAX),
        };
        let budget = &share.allowing(steps);
        let start = turn.steps();
        let next = self
            .perform(
                &task,
                setting,
                &mut Stepper::new(setting.scope, oracle, budget),
            )
            .or_limit()?;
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

    fn follow(&mut self, next: Next, setting: &Setting, budget: &Budget) {
        match next {
            Next::Tasks(tasks) => tasks
                .into_iter()
                .rev()
                .for_each(|task| self.tasks.push_front(task)),
            Next::NoLaterRound => self
                .tasks
                .retain(|task| !matches!(task, Task::Begin { .. })),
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
        if self.want == Want::Either
            && law.winner
            && is_tabular
            && self.round + 1 < ROUNDS_FOR_VALUE
        {
            tasks = [Task::Begin {
                round: self.round + 1,
            }]
            .into();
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
            None => (
                summary::of_table(setting.scope, &self.data),
                summary::ADVICE_FOR_TABLES,
            ),
            Some(layout) => (
                summary::of_samples(layout, &self.samples),
                summary::ADVICE_FOR_SAMPLES,
            ),
        };
        let doubt = self
            .doubt
            .as_ref()
            .map_or(String::new(), |doubt| format!("; {doubt}"));
        let on_time = if self.is_cut_short {
            summary::ADVICE_ON_TIME
        } else {
            ""
        };
        Finding::Nothing(seen.map_or(summary::NO_VALUES.into(), |seen| {
            format!("{seen}{doubt}. {advice}{on_time}")
        }))
    }
}

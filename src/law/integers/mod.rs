//! The search for a law of a few integers: rounds of more data and longer formulas, until a candidate cannot be refuted.
//!
//! The search is a queue of tasks, each with a fixed allowance. A task that the caller's turn cuts short is done again
//! in the next turn, so the search can take turns with other work.

mod proposal;
mod quick;
mod stretches;
mod teacher;

use std::collections::VecDeque;
use std::sync::Arc;

use super::data::Data;
use super::fit::{Fitter, STAGES, Stage};
use super::gather::Scope;
use super::lines::Lines;
use super::refute::{Author, Examples, Flaw, refute};
use super::shape::{Runs, Sequence, Shape};
use super::step::Stepper;
use super::{Finding, Law, Oracle, Subject, Want, breakpoints};
use crate::base::{Budget, MILLION, OrLimit, Result, effort, text};
use crate::ir::Node;
use proposal::{Candidate, View};
use quick::quick_pass;
use stretches::extend;

struct Round {
    /// The effort for the table, and the most values in it.
    table_steps: u64,
    most_values: usize,
    /// The effort for each kind of formula.
    formula_steps: u64,
}

const ROUNDS: [Round; 4] = [
    Round {
        table_steps: 15 * MILLION,
        most_values: 1 << 20,
        formula_steps: 50 * MILLION,
    },
    Round {
        table_steps: 40 * MILLION,
        most_values: 1 << 20,
        formula_steps: 125 * MILLION,
    },
    Round {
        table_steps: 125 * MILLION,
        most_values: 1 << 22,
        formula_steps: 250 * MILLION,
    },
    Round {
        table_steps: 300 * MILLION,
        most_values: 1 << 23,
        formula_steps: 0,
    },
];
/// With a law for the winner in hand, one for the value is sought for one more round, with this effort.
const ROUNDS_FOR_VALUE: usize = 2;
/// That round keeps a table that has this many values.
const AMPLE_FOR_VALUE: usize = 1 << 14;
/// Even a slow law is compared with this many values. A quick one is compared with more.
const LEAST_AGREED: usize = 4096;
/// A search that finds nothing lists this many lost positions.
const SHOWN_LOSSES: usize = 16;
const ADVICE: &str = "Tried: periods, recurrences, stretches, short formulas and cases. \
    Next: look at `table --plot`, fix a parameter, or give a guess to `check --law`";
/// Three variables are tried as a list after the first round, and two, which formulas serve better, after the second.
const ARITY_AND_ROUND_OF_LISTS: usize = 3;

/// A whole search by the finder for lists.
type ListFinder = fn(Want, &Subject, &mut dyn Oracle, &Budget) -> Result<Finding>;

#[derive(Clone)]
enum Task {
    /// Looks quickly for a law that can be proved.
    QuickPass,
    /// Describes the lost positions of several variables, with the prover's help.
    Clauses,
    /// Grows the table, and plans the round's other tasks.
    Begin {
        round: usize,
    },
    /// Turns to the table of values or of winners, and fits shapes to it.
    Shapes {
        winner: bool,
    },
    Formula {
        stage: usize,
    },
    /// Follows constant stretches beyond the table.
    Extend,
    Test(Candidate),
    /// Takes the variables that moves change for the entries of a list.
    AsList,
}

/// A law that fitted the table, and not the rules beyond it.
struct Refuted {
    body: Node,
    round: usize,
    /// Whether it broke at a number or a condition of the rules that no table is likely to reach.
    is_past_tables: bool,
}

/// What a task came to. Nothing is kept until the task is known to have had its whole allowance.
enum Done {
    Table {
        round: usize,
        gathered: Option<(Data, bool)>,
    },
    View(View, Vec<Candidate>),
    Proposed(Option<Candidate>),
    Misfit,
    Refuted {
        law: Refuted,
        doubt: Option<String>,
    },
    Survived(Law),
    Proved(Law),
    /// A law that broke far beyond all tables fits a larger one too, so no later round can do better.
    PastTables,
}

/// Finds the shortest law that fits the table and survives the attack.
pub(super) struct IntegerSearch {
    want: Want,
    author: Author,
    lists: Option<ListFinder>,
    tasks: VecDeque<Task>,
    round: usize,
    data: Data,
    /// Whether more effort would give no more of the table.
    is_whole: bool,
    view: View,
    refuted: Vec<Refuted>,
    /// Where the first law that fitted the table broke down.
    doubt: Option<String>,
    best: Option<Law>,
    /// Once `best` is a law for the winner and a new round has begun: the effort that is left for the value.
    left_for_value: Option<u64>,
}

impl IntegerSearch {
    /// With `proves`, a law that survives the attack goes on to the prover.
    pub(super) fn new(want: Want, proves: bool) -> Self {
        let mut tasks = VecDeque::from([Task::QuickPass, Task::Begin { round: 0 }]);
        if want == Want::Winner {
            tasks.insert(1, Task::Clauses);
        }
        Self {
            want,
            author: if proves {
                Author::Finder
            } else {
                Author::Guesser
            },
            lists: None,
            tasks,
            round: 0,
            data: Data::default(),
            is_whole: false,
            view: View::default(),
            refuted: Vec::new(),
            doubt: None,
            best: None,
            left_for_value: None,
        }
    }

    /// A search that only tries to describe the lost positions by clauses.
    pub(super) fn for_clauses() -> Self {
        Self {
            tasks: [Task::Clauses].into(),
            ..Self::new(Want::Winner, true)
        }
    }

    /// Lets the search also take two or three variables for the entries of a list.
    pub(super) fn with_lists(self, finder: ListFinder) -> Self {
        Self {
            lists: Some(finder),
            ..self
        }
    }

    /// Does as many tasks as the allowance of `turn` covers.
    pub(super) fn advance(
        &mut self,
        subject: &Subject,
        oracle: &mut dyn Oracle,
        turn: &Budget,
    ) -> Result<Finding> {
        if subject.family.variables.is_empty() {
            return Ok(Finding::Nothing("the family has no variable".into()));
        }
        let scope = &Scope::new(subject, turn)?;
        let constants: Vec<i64> = breakpoints::of_rules(scope, turn)?
            .iter()
            .filter_map(|constant| constant.to_i64())
            .collect();
        while let Some(task) = self.tasks.front().cloned() {
            let start = turn.steps();
            // Work that is likely to give the answer runs to its end, whatever is left of the turn.
            let is_promising = matches!(
                task,
                Task::QuickPass | Task::Clauses | Task::Test(_) | Task::Extend | Task::AsList
            ) || self.best.is_some();
            let share = if is_promising {
                turn.apart(u64::MAX)
            } else {
                turn.as_turn()
            };
            let budget = &share.allowing(self.left_for_value.unwrap_or(u64::MAX));
            let done = self
                .perform(task, &constants, &mut Stepper::new(scope, oracle, budget))
                .or_limit()?;
            if share.is_spent() {
                return Ok(Finding::Unfinished);
            }
            if budget.is_spent() {
                break;
            }
            self.left_for_value = self
                .left_for_value
                .map(|left| left - (turn.steps() - start));
            self.tasks.pop_front();
            done.into_iter().for_each(|done| self.keep(done));
        }
        self.tasks.clear();
        Ok(self.conclusion(scope))
    }

    /// The best law so far, or else what has been seen.
    pub(super) fn conclusion(&self, scope: &Scope) -> Finding {
        match self.best.clone() {
            Some(law) if law.is_written() => Finding::Law(law),
            Some(law) => Finding::Law(Law {
                program: Arc::new(scope.subject.program.clone()),
                ..law
            }),
            None => Finding::Nothing(self.summary(scope)),
        }
    }

    fn perform(&self, task: Task, constants: &[i64], stepper: &mut Stepper) -> Result<Done> {
        let Stepper { scope, budget, .. } = *stepper;
        let fitter = Fitter {
            constants,
            effort: self.round,
        };
        Ok(match task {
            Task::QuickPass if self.author == Author::Guesser => Done::Misfit,
            Task::QuickPass => quick_pass(scope, self.want, &fitter, stepper.oracle, budget)?
                .map_or(Done::Misfit, Done::Proved),
            Task::Clauses if self.author == Author::Guesser => Done::Misfit,
            Task::Clauses => teacher::by_clauses(stepper)?.map_or(Done::Misfit, Done::Survived),
            Task::Begin { round } => {
                let Round {
                    table_steps,
                    most_values,
                    ..
                } = ROUNDS[round];
                let is_wanted =
                    !self.is_whole && (self.best.is_none() || self.data.len() < AMPLE_FOR_VALUE);
                let gathered = is_wanted
                    .then(|| scope.gather(table_steps, most_values, stepper.oracle, budget));
                Done::Table {
                    round,
                    gathered: gathered.transpose()?,
                }
            }
            Task::Shapes { winner } => {
                let fitter = (self.want != Want::Period).then_some(&fitter);
                let (view, candidates) = View::new(&self.data, winner, fitter, budget)?;
                Done::View(view, candidates)
            }
            Task::Formula { stage } => {
                let allowance = budget.allowing(ROUNDS[self.round].formula_steps);
                let body = match STAGES[stage] {
                    Stage::Table(fit) => fit(&fitter, &self.view.training, &allowance)?,
                    Stage::Lines(_) if self.round > 0 => None,
                    Stage::Lines(fit) => {
                        let lines = Lines::new(scope, stepper.oracle, self.view.data.winner);
                        lines.map_or(Ok(None), |mut lines| fit(&fitter, &mut lines, &allowance))?
                    }
                };
                Done::Proposed(body.map(|body| Candidate { body, shape: None }))
            }
            Task::Extend => {
                let data = &self.view.data;
                let constant_end = |runs: &Runs| runs.last().1.is_some() && scope.slice.is_some();
                let runs = sequence(data).and_then(Runs::fit).filter(constant_end);
                let shape = runs
                    .map(|runs| extend(stepper, runs, data))
                    .transpose()?
                    .flatten()
                    .map(Shape::Runs);
                Done::Proposed(shape.map(|shape| Candidate {
                    body: shape.expr(data.winner),
                    shape: Some(Arc::new(shape)),
                }))
            }
            Task::Test(candidate) => self.test(candidate, stepper)?,
            Task::AsList => self.as_list(stepper)?,
        })
    }

    fn keep(&mut self, done: Done) {
        match done {
            Done::Table { round, gathered } => {
                if let Some((data, is_whole)) = gathered {
                    self.is_whole = is_whole;
                    if data.len() >= self.data.len() {
                        self.data = data;
                    }
                }
                self.plan(round);
            }
            Done::View(view, candidates) => {
                self.view = view;
                if self.want != Want::Period && ROUNDS[self.round].formula_steps > 0 {
                    self.next(
                        (0..STAGES.len())
                            .map(|stage| Task::Formula { stage })
                            .chain([Task::Extend]),
                    );
                } else {
                    self.next([Task::Extend]);
                }
                self.next(candidates.into_iter().map(Task::Test));
            }
            Done::Proposed(candidate) => self.next(candidate.map(Task::Test)),
            Done::Misfit => {}
            Done::PastTables => self
                .tasks
                .retain(|task| !matches!(task, Task::Begin { .. })),
            Done::Proved(law) => {
                self.tasks.clear();
                self.best = Some(law);
            }
            Done::Refuted { law, doubt } => {
                self.refuted.push(law);
                self.doubt = self.doubt.take().or(doubt);
            }
            Done::Survived(law) => {
                let goes_on = self.want == Want::Either
                    && law.winner
                    && !self.data.winner
                    && self.round + 1 < ROUNDS_FOR_VALUE;
                self.tasks.clear();
                if goes_on {
                    self.tasks.push_back(Task::Begin {
                        round: self.round + 1,
                    });
                }
                self.left_for_value = Some(effort::PART);
                self.best = Some(law);
            }
        }
    }

    /// Puts tasks before all that wait.
    fn next(&mut self, tasks: impl IntoIterator<Item = Task, IntoIter: DoubleEndedIterator>) {
        tasks
            .into_iter()
            .rev()
            .for_each(|task| self.tasks.push_front(task));
    }

    fn plan(&mut self, round: usize) {
        self.round = round;
        let order: &[bool] = match self.want {
            _ if !self.data.is_ample() => &[],
            _ if self.data.winner => &[true],
            Want::Value | Want::Period => &[false],
            Want::Winner => &[true, false],
            Want::Either if self.best.is_some() => &[false],
            Want::Either => &[false, true],
        };
        self.tasks
            .extend(order.iter().map(|&winner| Task::Shapes { winner }));
        if round == 0 && self.want == Want::Either {
            // After the search for the value, and before the other searches for the winner.
            self.tasks
                .insert(self.tasks.len().saturating_sub(1), Task::Clauses);
        }
        let is_list_due =
            self.data.arity + round == ARITY_AND_ROUND_OF_LISTS && self.data.arity > 1;
        if is_list_due && self.best.is_none() && self.want != Want::Period {
            self.tasks.push_back(Task::AsList);
        }
        let is_last = round + 1 == ROUNDS.len()
            || self.best.is_some()
            || self.is_whole && self.want == Want::Period;
        if !is_last {
            self.tasks.push_back(Task::Begin { round: round + 1 });
        }
    }

    /// Holds a candidate against the whole table, and then against the rules beyond it.
    fn test(&self, candidate: Candidate, stepper: &mut Stepper) -> Result<Done> {
        let Stepper { scope, budget, .. } = *stepper;
        let View { data, shapes, .. } = &self.view;
        if let Some(earlier) = self
            .refuted
            .iter()
            .find(|earlier| earlier.body == candidate.body)
        {
            let has_grown = earlier.is_past_tables && earlier.round < self.round;
            return Ok(if has_grown {
                Done::PastTables
            } else {
                Done::Misfit
            });
        }
        let agreed = if candidate.tabled().is_some() {
            Some(data.len())
        } else {
            agreement(&candidate.body, data, budget)?
        };
        let Some(agreed) = agreed else {
            return Ok(Done::Misfit);
        };
        let checked = (agreed < data.len()).then(|| data.subset(0..agreed));
        let data = checked.as_ref().unwrap_or(data);
        let mut law = candidate.law(scope.variables(), data.winner);
        let body = candidate.body;
        if let Some(first) = data.first_of_line() {
            law.adopt(shapes, first, budget)?;
        }
        let examples = Examples::Table {
            fitted: data,
            whole: &self.data,
        };
        let Some(flaw) = refute(stepper, &mut law, examples, self.author)? else {
            return Ok(Done::Survived(law));
        };
        let refuted = Refuted {
            body,
            round: self.round,
            is_past_tables: flaw.is_past_tables(),
        };
        Ok(Done::Refuted {
            law: refuted,
            doubt: flaw.doubt(&law),
        })
    }

    /// A law by the finder for lists. Unless it is proved, it must then pass this search's tests too.
    fn as_list(&self, stepper: &mut Stepper) -> Result<Done> {
        let Stepper { scope, budget, .. } = *stepper;
        let Some(finder) = self.lists else {
            return Ok(Done::Misfit);
        };
        let Some(Finding::Law(law)) =
            finder(self.want, scope.subject, stepper.oracle, budget).or_fault()?
        else {
            return Ok(Done::Misfit);
        };
        if law.is_proved() {
            return Ok(Done::Survived(law));
        }
        let data = if law.winner {
            self.data.winners()
        } else {
            self.data.clone()
        };
        for index in 0..data.len().min(LEAST_AGREED) {
            if law.number(&data.exact_point(index), budget).or_fault()?
                != Some(data.values[index].into())
            {
                return Ok(Done::Misfit);
            }
        }
        let flaw = refute(
            stepper,
            &mut law.clone(),
            Examples::Table {
                fitted: &data,
                whole: &self.data,
            },
            Author::Guesser,
        )?;
        Ok(if matches!(flaw, None | Some(Flaw::Unsupported)) {
            Done::Survived(law)
        } else {
            Done::Misfit
        })
    }

    fn summary(&self, scope: &Scope) -> String {
        let data = &self.data;
        let Some(largest) = data.values.iter().max() else {
            return "no value could be computed".into();
        };
        let lost = data
            .rows()
            .filter(|(_, value)| *value == 0)
            .map(|(point, _)| match point {
                [heap] => heap.to_string(),
                _ => format!("({})", text::joined(point, ", ")),
            });
        let count = data.values.iter().filter(|&&value| value == 0).count();
        let largest = if data.winner {
            String::new()
        } else {
            format!("the largest value is {largest}, and ")
        };
        let lost = match count {
            0 => "no position is lost".into(),
            1 => format!("one position is lost: {}", text::joined(lost, "")),
            _ => format!(
                "{count} positions are lost: {}{}",
                text::joined(lost.take(SHOWN_LOSSES), ", "),
                if count > SHOWN_LOSSES { ", ..." } else { "" }
            ),
        };
        let doubt = self
            .doubt
            .as_ref()
            .map_or(String::new(), |doubt| format!("; {doubt}"));
        format!("{}, {largest}{lost}{doubt}. {ADVICE}", scope.extent(data))
    }
}

/// How many of the table's first values `body` was held to, or `None` if it misses one. A slow law is held to fewer.
fn agreement(body: &Node, data: &Data, budget: &Budget) -> Result<Option<usize>> {
    let patient = budget.allowing(effort::SEARCH);
    let brief = budget.allowing(effort::BRIEF);
    for index in 0..data.len() {
        match data
            .evaluate(
                body,
                index,
                if index < LEAST_AGREED {
                    &patient
                } else {
                    &brief
                },
            )
            .or_limit()?
        {
            Some(value) if value == Some(data.values[index]) => {}
            None if index >= LEAST_AGREED => return Ok(Some(index)),
            _ => return Ok(None),
        }
    }
    Ok(Some(data.len()))
}

fn sequence(data: &Data) -> Option<Sequence<'_>> {
    Some(Sequence {
        first: data.first_of_line()?,
        values: &data.values,
        winner: data.winner,
    })
}

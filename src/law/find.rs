//! The search for a law: rounds of more data and longer formulas, until a candidate survives the attack.
//!
//! The search is a queue of tasks, each with a fixed allowance. A task that the caller's turn cuts short is done again
//! in the next turn, so the search can take turns with other work.

use std::collections::VecDeque;
use std::sync::Arc;

use super::attack::{Attack, attack, constants, miss_past_table};
use super::claim::Form;
use super::data::Data;
use super::fit::{Fitter, STAGES, Stage};
use super::gather::Scope;
use super::glance::glance;
use super::guards::Coverage;
use super::lines::Lines;
use super::proof::{Settled, settle};
use super::proposal::{Candidate, View};
use super::shape::{Runs, Sequence, Shape};
use super::step::Stepper;
use super::stretches::extend;
use super::{Finding, Law, ListSearch, Oracle, Subject, Want, retest};
use crate::base::{Budget, MILLION, OrLimit, Result, text};
use crate::ir::{Binary, Function, Node};

struct Round {
    /// The effort for the table, and the most values in it.
    table_steps: u64,
    most_values: usize,
    /// The effort for each kind of formula.
    formula_steps: u64,
}

const ROUNDS: [Round; 4] = [
    Round { table_steps: 15 * MILLION, most_values: 1 << 20, formula_steps: 50 * MILLION },
    Round { table_steps: 40 * MILLION, most_values: 1 << 20, formula_steps: 125 * MILLION },
    Round { table_steps: 125 * MILLION, most_values: 1 << 22, formula_steps: 250 * MILLION },
    Round { table_steps: 300 * MILLION, most_values: 1 << 23, formula_steps: 0 },
];
/// With a law for the winner in hand, one for the value is sought for one more round, with this effort.
const ROUNDS_FOR_VALUE: usize = 2;
const STEPS_FOR_VALUE: u64 = 50 * MILLION;
/// That round keeps a table that has this many values.
const AMPLE_FOR_VALUE: usize = 1 << 14;
/// However slow a law is, it is held to this many values if `PATIENT_STEPS` suffice, and to more for `AGREEING_STEPS`.
const LEAST_AGREED: usize = 4096;
const PATIENT_STEPS: u64 = 200 * MILLION;
const AGREEING_STEPS: u64 = 12 * MILLION;
const ATTACK_STEPS: u64 = 8 * MILLION;
/// A law longer than this is mostly a list, which a table that ends in one value cannot tell from chance.
const LONGEST_UNCONFIRMED: usize = 24;

/// No round's table comes near this.
const BEYOND_TABLES: i64 = 1 << 26;

const ADVICE: &str = "Tried: periods, recurrences, stretches, short formulas and cases. \
    Next: look at `table --plot`, fix a parameter, or give a guess to `check --law`";
/// Three variables are tried as a list after the first round, and two, which formulas serve better, after the second.
const ARITY_AND_ROUND_OF_LISTS: usize = 3;
/// A law this short that fails far beyond the table may lack only a few exceptions, which the prover can add.
const LONGEST_MENDED: usize = 8;

#[derive(Clone)]
enum Task {
    /// Looks quickly for a law that can be proved.
    Glance,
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
pub(crate) struct Search {
    want: Want,
    /// Whether a law that survives the attack goes on to the prover.
    proves: bool,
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

impl Search {
    pub(crate) fn new(want: Want) -> Self {
        Self {
            want,
            proves: true,
            tasks: [Task::Glance, Task::Begin { round: 0 }].into(),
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

    /// A search for a law that will be proved together with another.
    pub(super) fn without_proofs(want: Want) -> Self {
        Self { proves: false, ..Self::new(want) }
    }

    /// The whole search. Running out of time only ends it early.
    pub(crate) fn finish(mut self, subject: &Subject, oracle: &mut dyn Oracle, budget: &Budget) -> Result<Finding> {
        let scope = Scope::new(subject, budget)?;
        Ok(self.advance(subject, oracle, budget).or_any_limit()?.unwrap_or_else(|| self.finding(&scope)))
    }

    /// Does as many tasks as the allowance of `turn` covers.
    pub(crate) fn advance(&mut self, subject: &Subject, oracle: &mut dyn Oracle, turn: &Budget) -> Result<Finding> {
        if subject.family.variables.is_empty() {
            return Ok(Finding::Nothing("the family has no variable".into()));
        }
        let scope = &Scope::new(subject, turn)?;
        let constants: Vec<i64> = constants(scope, turn)?.iter().filter_map(|constant| constant.to_i64()).collect();
        while let Some(task) = self.tasks.front().cloned() {
            let start = turn.steps();
            // Work that is likely to give the answer runs to its end, whatever is left of the turn.
            let is_promising =
                matches!(task, Task::Glance | Task::Test(_) | Task::Extend | Task::AsList) || self.best.is_some();
            let share = if is_promising { turn.apart(u64::MAX) } else { turn.as_turn() };
            let budget = &share.allowing(self.left_for_value.unwrap_or(u64::MAX));
            let done = self.perform(task, &constants, &mut Stepper::new(scope, oracle, budget)).or_limit()?;
            if share.is_spent() {
                return Ok(Finding::Unfinished);
            }
            if budget.is_spent() {
                break;
            }
            self.left_for_value = self.left_for_value.map(|left| left - (turn.steps() - start));
            self.tasks.pop_front();
            done.into_iter().for_each(|done| self.keep(done));
        }
        self.tasks.clear();
        Ok(self.finding(scope))
    }

    fn finding(&self, scope: &Scope) -> Finding {
        match self.best.clone() {
            Some(law) if law.is_written() => Finding::Law(law),
            Some(law) => Finding::Law(Law { program: Arc::new(scope.subject.program.clone()), ..law }),
            None => Finding::Nothing(self.summary(scope)),
        }
    }

    fn perform(&self, task: Task, constants: &[i64], stepper: &mut Stepper) -> Result<Done> {
        let Stepper { scope, budget, .. } = *stepper;
        let fitter = Fitter { constants, effort: self.round };
        Ok(match task {
            Task::Glance if !self.proves => Done::Misfit,
            Task::Glance => {
                glance(scope, self.want, &fitter, stepper.oracle, budget)?.map_or(Done::Misfit, Done::Proved)
            }
            Task::Begin { round } => {
                let Round { table_steps, most_values, .. } = ROUNDS[round];
                let is_wanted = !self.is_whole && (self.best.is_none() || self.data.len() < AMPLE_FOR_VALUE);
                let gathered = is_wanted.then(|| scope.gather(table_steps, most_values, stepper.oracle, budget));
                Done::Table { round, gathered: gathered.transpose()? }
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
                    Stage::Lines(fit) => {
                        let lines =
                            Lines::new(scope, stepper.oracle, self.view.data.winner).filter(|_| self.round == 0);
                        lines.map_or(Ok(None), |mut lines| fit(&fitter, &mut lines, &allowance))?
                    }
                };
                Done::Proposed(body.map(|body| Candidate { body, shape: None }))
            }
            Task::Extend => {
                let data = &self.view.data;
                let constant_end = |runs: &Runs| runs.last().1.is_some() && scope.call.is_some();
                let runs = sequence(data).and_then(Runs::fit).filter(constant_end);
                let shape = runs.map(|runs| extend(stepper, runs, data)).transpose()?.flatten().map(Shape::Runs);
                Done::Proposed(
                    shape.map(|shape| Candidate { body: shape.expr(data.winner), shape: Some(Arc::new(shape)) }),
                )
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
                    self.next((0..STAGES.len()).map(|stage| Task::Formula { stage }).chain([Task::Extend]));
                } else {
                    self.next([Task::Extend]);
                }
                self.next(candidates.into_iter().map(Task::Test));
            }
            Done::Proposed(candidate) => self.next(candidate.map(Task::Test)),
            Done::Misfit => {}
            Done::PastTables => self.tasks.retain(|task| !matches!(task, Task::Begin { .. })),
            Done::Proved(law) => {
                self.tasks.clear();
                self.best = Some(law);
            }
            Done::Refuted { law, doubt } => {
                self.refuted.push(law);
                self.doubt = self.doubt.take().or(doubt);
            }
            Done::Survived(law) => {
                let goes_on =
                    self.want == Want::Either && law.winner && !self.data.winner && self.round + 1 < ROUNDS_FOR_VALUE;
                self.tasks = goes_on.then_some(Task::Begin { round: self.round + 1 }).into_iter().collect();
                self.left_for_value = Some(STEPS_FOR_VALUE);
                self.best = Some(if self.want == Want::Winner && !law.winner { nonzero(law) } else { law });
            }
        }
    }

    /// Puts tasks before all that wait.
    fn next(&mut self, tasks: impl IntoIterator<Item = Task, IntoIter: DoubleEndedIterator>) {
        tasks.into_iter().rev().for_each(|task| self.tasks.push_front(task));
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
        self.tasks.extend(order.iter().map(|&winner| Task::Shapes { winner }));
        let is_list_due = self.data.arity + round == ARITY_AND_ROUND_OF_LISTS && self.data.arity > 1;
        self.tasks.extend((is_list_due && self.best.is_none() && self.want != Want::Period).then_some(Task::AsList));
        let is_last = round + 1 == ROUNDS.len() || self.best.is_some() || self.is_whole && self.want == Want::Period;
        self.tasks.extend((!is_last).then_some(Task::Begin { round: round + 1 }));
    }

    /// Holds a candidate against the whole table, and then against the rules beyond it.
    fn test(&self, candidate: Candidate, stepper: &mut Stepper) -> Result<Done> {
        let Stepper { scope, budget, .. } = *stepper;
        let View { data, shapes, .. } = &self.view;
        if let Some(earlier) = self.refuted.iter().find(|earlier| earlier.body == candidate.body) {
            let has_grown = earlier.is_past_tables && earlier.round < self.round;
            return Ok(if has_grown { Done::PastTables } else { Done::Misfit });
        }
        let agreed =
            if candidate.tabled().is_some() { Some(data.len()) } else { agreement(&candidate.body, data, budget)? };
        let Some(agreed) = agreed else { return Ok(Done::Misfit) };
        let checked = (agreed < data.len()).then(|| data.subset(0..agreed));
        let data = checked.as_ref().unwrap_or(data);
        let mut law = candidate.law(scope.variables(), data.winner);
        let body = candidate.body;
        if let Some(first) = data.first_of_line() {
            law.adopt(shapes, first, budget)?;
        }
        let attack = attack(stepper, &law, data, ATTACK_STEPS, false)?;
        let is_contested = attack.refutation.is_some() || attack.doubt.is_some();
        if is_contested
            && self.proves
            && body.size() <= LONGEST_MENDED
            && let Settled::Kept(mended) = settle(scope.subject, law.clone(), true, stepper.oracle, budget)?
            && mended.is_proved()
            && (attack.refutation.is_none() || mended.function().body != law.function().body)
        {
            return Ok(Done::Survived(mended));
        }
        if is_contested
            || ends_flat(data) && !is_supported(&attack, &body)
            || attack.dries_up(stepper, &law, data)?
            || miss_past_table(stepper, &law, &self.data)?.is_some()
        {
            let shown = text::shortened(&law.text());
            let is_past_tables = attack.contested_mark().is_some_and(|mark| *mark > BEYOND_TABLES);
            let untested = attack
                .doubt
                .map(|mark| format!("`{shown}` fits the table, but the rules do not bear it out near {mark}"));
            let doubt = attack.refutation.map(|point| {
                let named = scope.variables().iter().zip(&point).map(|(name, at)| format!("{name} = {at}"));
                format!("`{shown}` fits a smaller table, but not the rules at {}", text::joined(named, ", "))
            });
            return Ok(Done::Refuted {
                law: Refuted { body, round: self.round, is_past_tables },
                doubt: doubt.or(untested),
            });
        }
        law.evidence = attack.evidence(scope, data);
        if let Some(Shape::Runs(Runs { known_to: Some(last), .. })) = law.shape.as_deref() {
            law.evidence += &format!("; it claims nothing beyond {last}");
        }
        if data.first_of_line().is_none() {
            law = Law { form: Form::found(scope.variables(), body.clone()), shape: None, ..law };
        }
        if !self.proves {
            return Ok(Done::Survived(law));
        }
        Ok(match settle(scope.subject, law.clone(), true, stepper.oracle, budget)? {
            Settled::Kept(law) if law.is_proved() => Done::Survived(law),
            Settled::Kept(law) => {
                let doubt = match stepper.cover_guards(&law, data)? {
                    Coverage::Complete => return Ok(Done::Survived(law)),
                    Coverage::Refuted(values) => law.doubt(&retest::point(&values)?),
                    Coverage::Lacking(branch) => law.untested(&branch),
                };
                Done::Refuted { law: Refuted { body, round: self.round, is_past_tables: true }, doubt: Some(doubt) }
            }
            Settled::Refuted(refutation) => {
                let is_past_tables = refutation.point.iter().any(|own| *own > BEYOND_TABLES);
                let doubt = Some(law.doubt(&refutation.point));
                Done::Refuted { law: Refuted { body, round: self.round, is_past_tables }, doubt }
            }
        })
    }

    /// A law by the search for lists, which must then pass this search's attack too.
    fn as_list(&self, stepper: &mut Stepper) -> Result<Done> {
        let Stepper { scope, budget, .. } = *stepper;
        let found = ListSearch::brief(self.want).advance(scope.subject, stepper.oracle, budget).or_fault()?;
        let Some(Finding::Law(law)) = found else { return Ok(Done::Misfit) };
        let data = if law.winner { self.data.winners() } else { self.data.clone() };
        for index in 0..data.len().min(LEAST_AGREED) {
            if law.number(&data.exact_point(index), budget).or_fault()? != Some(data.values[index].into()) {
                return Ok(Done::Misfit);
            }
        }
        let attack = attack(stepper, &law, &data, ATTACK_STEPS, false)?;
        Ok(if attack.refutation.is_none() && attack.doubt.is_none() { Done::Survived(law) } else { Done::Misfit })
    }

    fn summary(&self, scope: &Scope) -> String {
        let data = &self.data;
        let Some(largest) = data.values.iter().max() else { return "no value could be computed".into() };
        let lost = data.rows().filter(|row| row.1 == 0).map(|(point, _)| match point {
            [heap] => heap.to_string(),
            _ => format!("({})", text::joined(point, ", ")),
        });
        let count = data.values.iter().filter(|&&value| value == 0).count();
        let largest = if data.winner { String::new() } else { format!("the largest value is {largest}, and ") };
        let lost = match count {
            0 => "no position is lost".into(),
            1 => format!("one position is lost: {}", text::joined(lost, "")),
            _ => format!(
                "{count} positions are lost: {}{}",
                text::joined(lost.take(16), ", "),
                if count > 16 { ", ..." } else { "" }
            ),
        };
        let doubt = self.doubt.as_ref().map_or(String::new(), |doubt| format!("; {doubt}"));
        format!("{}, {largest}{lost}{doubt}. {ADVICE}", scope.extent(data))
    }
}

fn ends_flat(data: &Data) -> bool {
    data.arity == 1 && data.values[data.len() / 2..].windows(2).all(|pair| pair[0] == pair[1])
}

/// A table that ends in one value says little, so its law needs support from the options beyond it: few of them may
/// fall short of the law, and if the law is long, most must bear it out.
fn is_supported(attack: &Attack, body: &Node) -> bool {
    let is_borne_out = 2 * attack.confirmed > attack.survived;
    4 * attack.unconfirmed <= attack.survived && (body.size() <= LONGEST_UNCONFIRMED || is_borne_out)
}

/// How many of the table's first values `body` was held to, or `None` if it misses one. A slow law is held to fewer.
fn agreement(body: &Node, data: &Data, budget: &Budget) -> Result<Option<usize>> {
    let patient = budget.allowing(PATIENT_STEPS);
    let brief = budget.allowing(AGREEING_STEPS);
    for index in 0..data.len() {
        match data.evaluate(body, index, if index < LEAST_AGREED { &patient } else { &brief }).or_limit()? {
            Some(value) if value == Some(data.values[index]) => {}
            None if index >= LEAST_AGREED => return Ok(Some(index)),
            _ => return Ok(None),
        }
    }
    Ok(Some(data.len()))
}

fn sequence(data: &Data) -> Option<Sequence<'_>> {
    Some(Sequence { first: data.first_of_line()?, values: &data.values, winner: data.winner })
}

/// A law for the value as a law for the winner.
fn nonzero(law: Law) -> Law {
    if let Some(periodic) = law.for_winner() {
        return periodic;
    }
    let function = Function { name: "value".into(), ..Function::clone(&law.function()) };
    let args = (0..law.variables.len()).map(Node::slot).collect();
    let value = if function.body.recurs() { Node::apply(function, args) } else { function.body };
    Law { form: Form::found(&law.variables, value.join(Binary::NotEqual, 0)), winner: true, ..law }
}

//! The search for a law of a list: rounds of more samples and longer formulas, until a candidate survives.

use std::collections::VecDeque;

use fastrand::Rng;

use super::automaton::automaton;
use super::cases::{Lister, Recursion};
use super::features::{Bank, numbers};
use super::heaps::sum_of_heaps;
use super::placed::sum_of_parts;
use super::terms::{WIDTH, conditions, formulas};
use super::views::{Number, View, Viewed};
use super::wording::{Draft, Names, variable};
use super::xors::xor_of_terms;
use crate::base::{Budget, Int, MILLION, OrLimit, Result, effort, text};
use crate::ir::Sort;
use crate::law::proof::{Settled, settle};
use crate::law::refute::{Author, Examples, Flaw, misfits, refute};
use crate::law::samples::{Form, Layout, Sample, Table};
use crate::law::step::Stepper;
use crate::law::{Finding, Law, Oracle, Subject, Want, breakpoints};
use crate::prove;

struct Round {
    table_steps: u64,
    /// The most that one feature, and that a pair of them, may cost.
    max_feature_cost: usize,
    max_pair_cost: usize,
    beam: usize,
}

const ROUNDS: [Round; 3] = [
    Round {
        table_steps: 16 * MILLION,
        max_feature_cost: 4,
        max_pair_cost: 3,
        beam: 12,
    },
    Round {
        table_steps: 16 * MILLION,
        max_feature_cost: 5,
        max_pair_cost: 4,
        beam: 24,
    },
    Round {
        table_steps: 80 * MILLION,
        max_feature_cost: 6,
        max_pair_cost: 5,
        beam: 48,
    },
];
/// How often in a round a fit is made again, with the samples that refuted the last one.
const REFITS: usize = 4;
const MISFITS_KEPT: usize = 16;
/// No law is sought in a smaller table.
const LEAST_ROWS: usize = 24;

#[derive(Clone, Copy)]
enum Task {
    /// Looks in a small table for a xor that can be proved.
    QuickPass,
    Grow {
        round: usize,
    },
    Heaps,
    Parts,
    Xors,
    Formula {
        is_for_winner: bool,
        refits: usize,
    },
    Automaton {
        is_for_winner: bool,
    },
}

/// What holding a draft to the table and the rules came to.
enum Tested {
    Survived(Box<Law>),
    /// The table now holds samples at which it is wrong.
    Misfit,
    Refuted,
}

pub(in crate::law) struct ListSearch {
    want: Want,
    author: Author,
    tasks: VecDeque<Task>,
    round: usize,
    rounds: usize,
    table: Table,
    /// The rows at which earlier candidates were wrong.
    hard: Vec<usize>,
    refuted: Vec<String>,
    /// Why the last law that fitted the table was dropped.
    doubt: Option<String>,
}

impl ListSearch {
    /// With `proves`, each law that fits goes to the prover.
    pub(in crate::law) fn new(want: Want, proves: bool) -> Self {
        Self {
            want,
            author: if proves {
                Author::Finder
            } else {
                Author::Guesser
            },
            tasks: [Task::QuickPass, Task::Grow { round: 0 }].into(),
            round: 0,
            rounds: ROUNDS.len(),
            table: Table::new(),
            hard: Vec::new(),
            refuted: Vec::new(),
            doubt: None,
        }
    }

    /// A whole search without the last round, for a few integers, which have other kinds of law to try.
    pub(in crate::law) fn briefly(
        want: Want,
        subject: &Subject,
        oracle: &mut dyn Oracle,
        budget: &Budget,
    ) -> Result<Finding> {
        Self {
            rounds: ROUNDS.len() - 1,
            ..Self::new(want, true)
        }
        .advance(subject, oracle, budget)
    }

    /// What has been seen so far.
    pub(in crate::law) fn conclusion(&self, subject: &Subject, budget: &Budget) -> Result<Finding> {
        Ok(Finding::Nothing(
            Layout::new(subject, budget)?
                .map(|layout| self.summary(&layout))
                .unwrap_or_default(),
        ))
    }

    /// Does tasks until the allowance of `turn` is spent. A task that has begun is finished.
    pub(in crate::law) fn advance(
        &mut self,
        subject: &Subject,
        oracle: &mut dyn Oracle,
        turn: &Budget,
    ) -> Result<Finding> {
        let Some(layout) = &Layout::new(subject, &turn.apart(effort::LAST_RESORT))? else {
            return Ok(Finding::Nothing(
                "a law can have only one list or word among its variables".into(),
            ));
        };
        while let Some(&task) = self.tasks.front() {
            if turn.is_spent() {
                return Ok(Finding::Unfinished);
            }
            self.tasks.pop_front();
            if let Some(law) = self
                .perform(task, layout, oracle, &turn.apart(effort::LAST_RESORT))
                .or_limit()?
                .flatten()
            {
                return Ok(Finding::Law(law));
            }
        }
        Ok(Finding::Nothing(self.summary(layout)))
    }

    fn perform(
        &mut self,
        task: Task,
        layout: &Layout,
        oracle: &mut dyn Oracle,
        budget: &Budget,
    ) -> Result<Option<Law>> {
        let draft = match task {
            Task::QuickPass => return self.quick_pass(layout, oracle, budget),
            Task::Grow { round } => {
                return self.begin(round, layout, oracle, budget).map(|()| None);
            }
            Task::Heaps => {
                sum_of_heaps(layout, &self.table, budget)?.map(|draft| self.as_wanted(draft))
            }
            Task::Parts => sum_of_parts(layout, &self.table, &constants(layout, budget)?, budget)?
                .map(|draft| self.as_wanted(draft)),
            Task::Xors => self
                .xors(layout, budget)?
                .map(|draft| self.as_wanted(draft)),
            Task::Formula { is_for_winner, .. } => {
                self.formula(is_for_winner, layout, oracle, budget)?
            }
            Task::Automaton { is_for_winner } => {
                let body = automaton(
                    layout,
                    &mut self.table,
                    is_for_winner,
                    oracle,
                    &budget.allowing(effort::PASSING),
                )?;
                body.map(|body| Draft::new(body, is_for_winner))
            }
        };
        let Some(draft) = draft.filter(|draft| !self.refuted.contains(&draft.body)) else {
            return Ok(None);
        };
        self.refuted.push(draft.body.clone());
        match (self.test(draft, layout, oracle, budget)?, task) {
            (Tested::Survived(law), _) => return Ok(Some(*law)),
            (
                Tested::Misfit,
                Task::Formula {
                    is_for_winner,
                    refits,
                },
            ) if refits < REFITS => {
                self.tasks.push_front(Task::Formula {
                    is_for_winner,
                    refits: refits + 1,
                });
            }
            _ => {}
        }
        Ok(None)
    }

    fn quick_pass(
        &self,
        layout: &Layout,
        oracle: &mut dyn Oracle,
        budget: &Budget,
    ) -> Result<Option<Law>> {
        let subject = layout.subject;
        let may_be_proved =
            self.author == Author::Finder && layout.fixed_length().is_some() && !subject.misere;
        let (Some(slice), true) = (&layout.scope.slice, may_be_proved) else {
            return Ok(None);
        };
        prove::slices(subject.program, slice, &budget.allowing(effort::READING))?;
        let mut quick = Self::new(self.want, true);
        quick.table.grow(layout, effort::READING, oracle, budget)?;
        if quick.table.rows.len() < LEAST_ROWS {
            return Ok(None);
        }
        let Some(draft) = quick.xors(layout, budget)? else {
            return Ok(None);
        };
        let Some(law) = self.as_wanted(draft).law(layout, budget)? else {
            return Ok(None);
        };
        Ok(
            if let Settled::Proved(law) = settle(subject, &law, oracle, budget)? {
                Some(law)
            } else {
                None
            },
        )
    }

    /// A draft for the value, as one for the winner if only that is wanted.
    fn as_wanted(&self, draft: Draft) -> Draft {
        match self.want {
            Want::Winner => {
                let value = if draft.body.starts_with("nim_sum(") {
                    draft.body
                } else {
                    format!("({})", draft.body)
                };
                Draft {
                    body: value + " != 0",
                    is_for_winner: true,
                    ..draft
                }
            }
            _ => draft,
        }
    }

    /// Grows the table, and plans the round's other tasks.
    fn begin(
        &mut self,
        round: usize,
        layout: &Layout,
        oracle: &mut dyn Oracle,
        budget: &Budget,
    ) -> Result<()> {
        self.round = round;
        self.table
            .grow(layout, ROUNDS[round].table_steps, oracle, budget)?;
        if self.table.rows.len() >= LEAST_ROWS {
            let order: &[bool] = match self.want {
                _ if layout.subject.misere => &[true],
                Want::Winner => &[true],
                Want::Either => &[false, true],
                Want::Value | Want::Period => &[false],
            };
            let seeks_sums = round == 0 && !layout.subject.misere;
            if seeks_sums {
                self.tasks.extend([Task::Heaps, Task::Xors]);
            }
            let mut formulas = order.iter().map(|&is_for_winner| Task::Formula {
                is_for_winner,
                refits: 0,
            });
            self.tasks.extend(formulas.next());
            if seeks_sums {
                self.tasks.push_back(Task::Parts);
            }
            self.tasks.extend(formulas);
            if round > 0 {
                self.tasks.extend(
                    order
                        .iter()
                        .map(|&is_for_winner| Task::Automaton { is_for_winner }),
                );
            }
        }
        if round + 1 < self.rounds {
            self.tasks.push_back(Task::Grow { round: round + 1 });
        }
        Ok(())
    }

    /// The rows to fit on: the hard ones, some of the smallest, and then lost and won ones of every length in turn.
    /// The empty list is left out, since so many folds have no value there.
    fn chosen(&self) -> Vec<usize> {
        let rows = &self.table.rows;
        let mut random = Rng::with_seed(self.hard.len() as u64);
        let mut ranks = std::collections::BTreeMap::new();
        let mut order: Vec<(u32, usize)> =
            (0..rows.len()).map(|row| (random.u32(..), row)).collect();
        order.sort_unstable();
        let mut rank = |row: usize| {
            let (sample, value) = &rows[row];
            let is_tiny = sample.weight() <= 8;
            let count = ranks
                .entry((is_tiny, sample.entries.len().min(8), *value == 0))
                .or_insert(0);
            *count += if is_tiny || sample.entries.len() == 1 {
                4
            } else {
                1
            };
            *count
        };
        order.iter_mut().for_each(|(key, row)| *key = rank(*row));
        order.sort_unstable();
        let others = order
            .into_iter()
            .map(|(_, row)| row)
            .filter(|row| !self.hard.contains(row));
        self.hard
            .iter()
            .rev()
            .copied()
            .chain(others)
            .filter(|&row| !rows[row].0.entries.is_empty())
            .take(WIDTH)
            .collect()
    }

    fn xors(&self, layout: &Layout, budget: &Budget) -> Result<Option<Draft>> {
        let rows: Vec<_> = self
            .chosen()
            .into_iter()
            .map(|row| self.table.rows[row].clone())
            .collect();
        let numbers = numbers(layout.parameters.len(), &constants(layout, budget)?);
        let moduli: Vec<Number> = numbers
            .into_iter()
            .map(|(_, number)| number)
            .filter(|number| number.is_modulus())
            .collect();
        Ok(xor_of_terms(layout, &rows, &moduli, budget)?.map(|body| Draft::new(body, false)))
    }

    fn formula(
        &mut self,
        is_for_winner: bool,
        layout: &Layout,
        oracle: &mut dyn Oracle,
        budget: &Budget,
    ) -> Result<Option<Draft>> {
        let Round {
            max_feature_cost,
            max_pair_cost,
            beam,
            ..
        } = ROUNDS[self.round];
        let (samples, values): (Vec<Sample>, Vec<i64>) = self
            .chosen()
            .into_iter()
            .map(|row| self.table.rows[row].clone())
            .unzip();
        if samples.is_empty() {
            return Ok(None);
        }
        let names = Names::new(layout);
        let recursions = self.recursions(&samples, layout, oracle, budget)?;
        let constants = constants(layout, budget)?;
        let bank = Bank::new(
            layout,
            &samples.iter().collect::<Vec<_>>(),
            &constants,
            max_feature_cost,
            budget,
        )?;
        let conditions = conditions(&bank, max_pair_cost, budget)?;
        let formulas = (!is_for_winner)
            .then(|| formulas(&bank, &values, max_pair_cost, budget))
            .transpose()?;
        let body = Lister::new(&values, &conditions, formulas, &recursions)
            .search(beam, &bank, &names, budget)?;
        Ok(body.map(|body| Draft::new(body, is_for_winner)))
    }

    /// The law's calls of itself at lists whose entries have shrunk by a ratio, so that the recursion is shallow.
    fn recursions(
        &mut self,
        samples: &[Sample],
        layout: &Layout,
        oracle: &mut dyn Oracle,
        budget: &Budget,
    ) -> Result<Vec<Recursion>> {
        const HALVES: View = View::Quotients(Number::Constant(2));
        let Form::List(list) = layout.form else {
            return Ok(Vec::new());
        };
        let allowance = budget.allowing(effort::ROUTINE);
        let mut recursions = Vec::new();
        for views in [
            &[HALVES][..],
            &[HALVES, View::LowestTerms],
            &[View::LowestTerms],
            &[HALVES, View::Above(0)],
        ] {
            let mut value = |sample: &Sample| {
                let entries: Vec<i32> = sample.entries.iter().map(|&entry| entry as i32).collect();
                let reduced = views.iter().try_fold(entries, |entries, view| {
                    let mut out = Vec::new();
                    view.apply(&entries, &[], &mut out).map(|()| out)
                });
                let reduced = reduced.map(|entries| Sample {
                    entries: entries.into_iter().map(i64::from).collect(),
                    ..sample.clone()
                });
                reduced
                    .filter(|reduced| reduced != sample)
                    .map_or(Ok(None), |reduced| {
                        self.table.value(layout, &reduced, oracle, &allowance)
                    })
            };
            let values = samples.iter().map(&mut value).collect::<Result<_>>()?;
            let argument = |index: usize| {
                if index == list {
                    Viewed::new(views, &Names::new(layout)).text()
                } else {
                    variable(index)
                }
            };
            let call = format!(
                "law({})",
                text::joined((0..=layout.parameters.len()).map(argument), ", ")
            );
            recursions.push(Recursion { call, values });
        }
        Ok(recursions)
    }

    /// Whether the law is wrong at a row from `start` on. Some such rows join the hard ones.
    fn misses(
        &mut self,
        law: &Law,
        start: usize,
        layout: &Layout,
        budget: &Budget,
    ) -> Result<bool> {
        let misfits = misfits(law, layout, &self.table, start, budget)?;
        self.hard.extend(
            misfits
                .iter()
                .step_by(misfits.len().div_ceil(MISFITS_KEPT).max(1)),
        );
        Ok(!misfits.is_empty())
    }

    /// The draft's law, with a case for the empty list if it needs one.
    fn with_empty_list(
        &self,
        mut draft: Draft,
        layout: &Layout,
        budget: &Budget,
    ) -> Result<Option<Law>> {
        let Some(law) = draft.law(layout, budget)? else {
            return Ok(None);
        };
        let rows = &self.table.rows;
        let wrong = misfits(&law, layout, &self.table, 0, budget)?
            .into_iter()
            .find(|&row| rows[row].0.entries.is_empty());
        let (Some(row), Some(list)) = (
            wrong,
            layout
                .subject
                .family
                .sorts
                .iter()
                .position(|sort| *sort != Sort::Integer),
        ) else {
            return Ok(Some(law));
        };
        let length = format!("len({})", variable(list));
        let body = &draft.body;
        draft.body = match (draft.is_for_winner && !body.contains(" then "), rows[row].1) {
            (true, 0) if body.contains(" or ") => format!("{length} > 0 and ({body})"),
            (true, 0) => format!("{length} > 0 and {body}"),
            (true, _) => format!("{length} == 0 or {body}"),
            (false, value) if draft.is_for_winner => {
                format!("if {length} == 0 then {} else {body}", value != 0)
            }
            (false, value) => format!("if {length} == 0 then {value} else {body}"),
        };
        draft.law(layout, budget)
    }

    /// Holds a draft to the whole table, and then to the rules beyond it.
    fn test(
        &mut self,
        draft: Draft,
        layout: &Layout,
        oracle: &mut dyn Oracle,
        budget: &Budget,
    ) -> Result<Tested> {
        let Some(mut law) = self.with_empty_list(draft, layout, budget)? else {
            return Ok(Tested::Refuted);
        };
        if self.misses(&law, 0, layout, budget)? {
            return Ok(Tested::Misfit);
        }
        let known = self.table.rows.len();
        let stepper = &mut Stepper::new(&layout.scope, oracle, budget);
        let Some(flaw) = refute(
            stepper,
            &mut law,
            Examples::Lists(layout, &mut self.table),
            self.author,
        )?
        else {
            return Ok(Tested::Survived(law.into()));
        };
        self.doubt = flaw.doubt(&law).or(self.doubt.take());
        match flaw {
            Flaw::Disproved(refutation) => {
                let values: Vec<_> = refutation.point.into_iter().map(Into::into).collect();
                if let Some(sample) = layout.sample(&values).filter(Sample::is_small) {
                    self.table
                        .value(layout, &sample, oracle, &budget.allowing(effort::BRIEF))?;
                }
            }
            // No later fit could learn what a branch does that no table takes. Only the winner may be unharmed by it.
            Flaw::UntestedBranch(_)
            | Flaw::Contradicted {
                is_past_tables: true,
                ..
            } => {
                self.tasks.retain(|task| {
                    matches!(
                        task,
                        Task::Formula {
                            is_for_winner: true,
                            ..
                        }
                    )
                });
            }
            _ => {}
        }
        Ok(if self.misses(&law, known, layout, budget)? {
            Tested::Misfit
        } else {
            Tested::Refuted
        })
    }

    fn summary(&self, layout: &Layout) -> String {
        let mut lost: Vec<&Sample> = self
            .table
            .rows
            .iter()
            .filter(|row| row.1 == 0)
            .map(|row| &row.0)
            .collect();
        if self.table.rows.is_empty() {
            return "no value could be computed".into();
        }
        lost.sort_by_key(|sample| sample.weight());
        let shown = lost
            .iter()
            .take(12)
            .filter_map(|sample| layout.values(sample).ok())
            .map(|values| match &values[..] {
                [only] => only.to_string(),
                _ => format!("({})", text::joined(values, ", ")),
            });
        let lost = match lost.len() {
            0 => "none is lost".into(),
            count => format!("{count} are lost, such as {}", text::joined(shown, ", ")),
        };
        let doubt = self
            .doubt
            .as_ref()
            .map_or(String::new(), |doubt| format!("; {doubt}"));
        format!(
            "{}, {lost}{doubt}. Tried: sums over entries, runs or places, cases over folds of the list and of its views, and small automata. \
             Next: look at `table --lost`, narrow the domain with `where`, or give a guess to `check --law`",
            self.table.extent(layout)
        )
    }
}

/// The numbers that the rules and the family state, ascending.
fn constants(layout: &Layout, budget: &Budget) -> Result<Vec<i64>> {
    Ok(breakpoints::of_rules(&layout.scope, budget)?
        .iter()
        .filter_map(Int::to_i64)
        .collect())
}

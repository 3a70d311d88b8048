//! The search for a law of a list: rounds of more samples and longer formulas, until a candidate survives.

use std::collections::VecDeque;

use fastrand::Rng;

use super::attack::{Attack, Outcome};
use super::automaton::automaton;
use super::cases::{Lister, Recursion};
use super::features::{Bank, numbers};
use super::heaps::sum_of_heaps;
use super::layout::{Form, Layout, Sample};
use super::placed::sum_of_parts;
use super::table::Table;
use super::terms::{WIDTH, conditions, formulas};
use super::views::{Number, View, Viewed};
use super::wording::{Draft, Names, variable};
use super::xors::xor_of_terms;
use crate::base::{Budget, Int, MILLION, OrLimit, Result, text};
use crate::ir::Sort;
use crate::law::{Finding, Law, Oracle, Subject, Want, marks};

struct Round {
    table_steps: u64,
    /// The most that one feature, and that a pair of them, may cost.
    dearest_feature: usize,
    dearest_pair: usize,
    beam: usize,
}

const ROUNDS: [Round; 3] = [
    Round { table_steps: 16 * MILLION, dearest_feature: 4, dearest_pair: 3, beam: 12 },
    Round { table_steps: 16 * MILLION, dearest_feature: 5, dearest_pair: 4, beam: 24 },
    Round { table_steps: 80 * MILLION, dearest_feature: 6, dearest_pair: 5, beam: 48 },
];
/// The effort for new exact values, just past the table, that a candidate must then give.
const FRESH_STEPS: u64 = 16 * MILLION;
/// The most effort that one task may take, and that the law's value at one sample may.
const TASK_STEPS: u64 = 400 * MILLION;
const VALUE_STEPS: u64 = MILLION / 4;
/// The effort for the lists that a recursion leads to, and for an automaton.
const REDUCING_STEPS: u64 = 4 * MILLION;
const AUTOMATON_STEPS: u64 = 30 * MILLION;
/// How often in a round a fit is made again, with the samples that refuted the last one.
const REFITS: usize = 4;
const MISFITS_KEPT: usize = 16;
/// No law is sought in a smaller table.
const LEAST_ROWS: usize = 24;

#[derive(Clone, Copy)]
enum Task {
    Grow { round: usize },
    Heaps,
    Parts,
    Xors,
    Formula { is_for_winner: bool, refits: usize },
    Automaton { is_for_winner: bool },
}

/// What holding a draft to the table and the rules came to.
enum Tested {
    Survived(Box<Law>),
    /// The table now holds samples at which it is wrong.
    Misfit,
    Refuted,
}

pub(crate) struct ListSearch {
    want: Want,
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
    pub(crate) fn new(want: Want) -> Self {
        let tasks = [Task::Grow { round: 0 }].into();
        Self {
            want,
            tasks,
            round: 0,
            rounds: ROUNDS.len(),
            table: Table::new(),
            hard: Vec::new(),
            refuted: Vec::new(),
            doubt: None,
        }
    }

    /// A search without the last round, for a few integers, which have other kinds of law to try.
    pub(in crate::law) fn brief(want: Want) -> Self {
        Self { rounds: ROUNDS.len() - 1, ..Self::new(want) }
    }

    /// Whether the family has one list or word, or many integers.
    pub(crate) fn applies(subject: &Subject, budget: &Budget) -> Result<bool> {
        Ok(Layout::new(subject, budget)?.is_some_and(|layout| layout.is_wide()))
    }

    /// The whole search. Running out of time only ends it early.
    pub(crate) fn finish(mut self, subject: &Subject, oracle: &mut dyn Oracle, budget: &Budget) -> Result<Finding> {
        let layout = Layout::new(subject, budget)?;
        let finding = self.advance(subject, oracle, budget).or_any_limit()?;
        Ok(finding.unwrap_or_else(|| Finding::Nothing(layout.map(|layout| self.summary(&layout)).unwrap_or_default())))
    }

    /// Does tasks until the allowance of `turn` is spent. A task that has begun is finished.
    pub(crate) fn advance(&mut self, subject: &Subject, oracle: &mut dyn Oracle, turn: &Budget) -> Result<Finding> {
        let Some(layout) = &Layout::new(subject, &turn.apart(TASK_STEPS))? else {
            return Ok(Finding::Nothing("a law can have only one list or word among its variables".into()));
        };
        while let Some(&task) = self.tasks.front() {
            if turn.is_spent() {
                return Ok(Finding::Unfinished);
            }
            self.tasks.pop_front();
            if let Some(law) = self.perform(task, layout, oracle, &turn.apart(TASK_STEPS)).or_limit()?.flatten() {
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
            Task::Grow { round } => return self.begin(round, layout, oracle, budget).map(|()| None),
            Task::Heaps => sum_of_heaps(layout, &self.table, budget)?.map(|draft| self.as_wanted(draft)),
            Task::Parts => sum_of_parts(layout, &self.table, &constants(layout, budget)?, budget)?
                .map(|draft| self.as_wanted(draft)),
            Task::Xors => self.xors(layout, budget)?.map(|draft| self.as_wanted(draft)),
            Task::Formula { is_for_winner, .. } => self.formula(is_for_winner, layout, oracle, budget)?,
            Task::Automaton { is_for_winner } => {
                let body =
                    automaton(layout, &mut self.table, is_for_winner, oracle, &budget.allowing(AUTOMATON_STEPS))?;
                body.map(|body| Draft::new(body, is_for_winner))
            }
        };
        let Some(draft) = draft.filter(|draft| !self.refuted.contains(&draft.body)) else { return Ok(None) };
        self.refuted.push(draft.body.clone());
        match (self.test(draft, layout, oracle, budget)?, task) {
            (Tested::Survived(law), _) => return Ok(Some(*law)),
            (Tested::Misfit, Task::Formula { is_for_winner, refits }) if refits < REFITS => {
                self.tasks.push_front(Task::Formula { is_for_winner, refits: refits + 1 });
            }
            _ => {}
        }
        Ok(None)
    }

    /// A draft for the value, as one for the winner if only that is wanted.
    fn as_wanted(&self, draft: Draft) -> Draft {
        match self.want {
            Want::Winner => {
                let value = if draft.body.starts_with("nim_sum(") { draft.body } else { format!("({})", draft.body) };
                Draft { body: value + " != 0", is_for_winner: true, ..draft }
            }
            _ => draft,
        }
    }

    /// Grows the table, and plans the round's other tasks.
    fn begin(&mut self, round: usize, layout: &Layout, oracle: &mut dyn Oracle, budget: &Budget) -> Result<()> {
        self.round = round;
        self.table.grow(layout, ROUNDS[round].table_steps, oracle, budget)?;
        if self.table.rows.len() >= LEAST_ROWS {
            let order: &[bool] = match self.want {
                _ if layout.subject.misere => &[true],
                Want::Winner => &[true],
                Want::Either => &[false, true],
                Want::Value | Want::Period => &[false],
            };
            let seeks_sums = round == 0 && !layout.subject.misere;
            self.tasks.extend([Task::Heaps, Task::Xors].into_iter().filter(|_| seeks_sums));
            let mut formulas = order.iter().map(|&is_for_winner| Task::Formula { is_for_winner, refits: 0 });
            self.tasks.extend(formulas.next());
            self.tasks.extend(seeks_sums.then_some(Task::Parts));
            self.tasks.extend(formulas);
            self.tasks
                .extend(order.iter().filter(|_| round > 0).map(|&is_for_winner| Task::Automaton { is_for_winner }));
        }
        self.tasks.extend((round + 1 < self.rounds).then_some(Task::Grow { round: round + 1 }));
        Ok(())
    }

    /// The rows to fit on: the hard ones, some of the smallest, and then lost and won ones of every length in turn.
    /// The empty list is left out, since so many folds have no value there.
    fn chosen(&self) -> Vec<usize> {
        let rows = &self.table.rows;
        let mut random = Rng::with_seed(self.hard.len() as u64);
        let mut ranks = std::collections::BTreeMap::new();
        let mut order: Vec<(u32, usize)> = (0..rows.len()).map(|row| (random.u32(..), row)).collect();
        order.sort_unstable();
        let mut rank = |row: usize| {
            let (sample, value) = &rows[row];
            let is_tiny = sample.weight() <= 8;
            let count = ranks.entry((is_tiny, sample.entries.len().min(8), *value == 0)).or_insert(0);
            *count += if is_tiny || sample.entries.len() == 1 { 4 } else { 1 };
            *count
        };
        order.iter_mut().for_each(|own| own.0 = rank(own.1));
        order.sort_unstable();
        let others = order.into_iter().map(|own| own.1).filter(|row| !self.hard.contains(row));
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
        let rows: Vec<_> = self.chosen().into_iter().map(|row| self.table.rows[row].clone()).collect();
        let numbers = numbers(layout.parameters.len(), &constants(layout, budget)?);
        let moduli: Vec<Number> = numbers.into_iter().map(|own| own.1).filter(|own| own.is_modulus()).collect();
        Ok(xor_of_terms(layout, &rows, &moduli, budget)?.map(|body| Draft::new(body, false)))
    }

    fn formula(
        &mut self,
        is_for_winner: bool,
        layout: &Layout,
        oracle: &mut dyn Oracle,
        budget: &Budget,
    ) -> Result<Option<Draft>> {
        let Round { dearest_feature, dearest_pair, beam, .. } = ROUNDS[self.round];
        let (samples, values): (Vec<Sample>, Vec<i64>) =
            self.chosen().into_iter().map(|row| self.table.rows[row].clone()).unzip();
        if samples.is_empty() {
            return Ok(None);
        }
        let names = Names::new(layout);
        let recursions = self.recursions(&samples, layout, oracle, budget)?;
        let constants = constants(layout, budget)?;
        let bank = Bank::new(layout, &samples.iter().collect::<Vec<_>>(), &constants, dearest_feature, budget)?;
        let conditions = conditions(&bank, dearest_pair, budget)?;
        let formulas = (!is_for_winner).then(|| formulas(&bank, &values, dearest_pair, budget)).transpose()?;
        let body = Lister::new(&values, &conditions, formulas, &recursions).search(beam, &bank, &names, budget)?;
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
        let Form::List(list) = layout.form else { return Ok(Vec::new()) };
        let allowance = budget.allowing(REDUCING_STEPS);
        let mut recursions = Vec::new();
        for views in [&[HALVES][..], &[HALVES, View::LowestTerms], &[View::LowestTerms], &[HALVES, View::Above(0)]] {
            let mut value = |sample: &Sample| {
                let entries: Vec<i32> = sample.entries.iter().map(|&entry| entry as i32).collect();
                let reduced = views.iter().try_fold(entries, |entries, view| {
                    let mut out = Vec::new();
                    view.apply(&entries, &[], &mut out).map(|()| out)
                });
                let reduced =
                    reduced.map(|own| Sample { entries: own.into_iter().map(i64::from).collect(), ..sample.clone() });
                reduced
                    .filter(|own| own != sample)
                    .map_or(Ok(None), |own| self.table.value(layout, &own, oracle, &allowance))
            };
            let values = samples.iter().map(&mut value).collect::<Result<_>>()?;
            let argument =
                |own: usize| if own == list { Viewed::new(views, &Names::new(layout)).text() } else { variable(own) };
            let call = format!("law({})", text::joined((0..=layout.parameters.len()).map(argument), ", "));
            recursions.push(Recursion { call, values });
        }
        Ok(recursions)
    }

    /// The rows from `start` on at which the law is wrong, lightest first.
    fn misfits(&self, law: &Law, start: usize, layout: &Layout, budget: &Budget) -> Result<Vec<usize>> {
        let mut misfits = Vec::new();
        for (row, (sample, value)) in self.table.rows.iter().enumerate().skip(start) {
            let claimed = law.number_at(layout.values(sample)?, &budget.allowing(VALUE_STEPS)).or_fault()?;
            budget.spend(0)?;
            if claimed != Some(if law.winner { (*value).min(1) } else { *value }.into()) {
                misfits.push(row);
            }
        }
        misfits.sort_by_key(|&row| self.table.rows[row].0.weight());
        Ok(misfits)
    }

    /// Whether the law is wrong at a row from `start` on. Some such rows join the hard ones.
    fn misses(&mut self, law: &Law, start: usize, layout: &Layout, budget: &Budget) -> Result<bool> {
        let misfits = self.misfits(law, start, layout, budget)?;
        self.hard.extend(misfits.iter().step_by(misfits.len().div_ceil(MISFITS_KEPT).max(1)));
        Ok(!misfits.is_empty())
    }

    /// The draft's law, with a case for the empty list if it needs one.
    fn with_empty_list(&self, mut draft: Draft, layout: &Layout, budget: &Budget) -> Result<Option<Law>> {
        let Some(law) = draft.law(layout, budget)? else { return Ok(None) };
        let rows = &self.table.rows;
        let wrong = self.misfits(&law, 0, layout, budget)?.into_iter().find(|&row| rows[row].0.entries.is_empty());
        let (Some(row), Some(list)) =
            (wrong, layout.subject.family.sorts.iter().position(|sort| *sort != Sort::Integer))
        else {
            return Ok(Some(law));
        };
        let length = format!("len({})", variable(list));
        let body = &draft.body;
        draft.body = match (draft.is_for_winner && !body.contains(" then "), rows[row].1) {
            (true, 0) if body.contains(" or ") => format!("{length} > 0 and ({body})"),
            (true, 0) => format!("{length} > 0 and {body}"),
            (true, _) => format!("{length} == 0 or {body}"),
            (false, value) if draft.is_for_winner => format!("if {length} == 0 then {} else {body}", value != 0),
            (false, value) => format!("if {length} == 0 then {value} else {body}"),
        };
        draft.law(layout, budget)
    }

    /// Holds a draft to the whole table, to one step of the rules beyond it, and to new exact values.
    fn test(&mut self, draft: Draft, layout: &Layout, oracle: &mut dyn Oracle, budget: &Budget) -> Result<Tested> {
        let Some(mut law) = self.with_empty_list(draft, layout, budget)? else { return Ok(Tested::Refuted) };
        if self.misses(&law, 0, layout, budget)? {
            return Ok(Tested::Misfit);
        }
        let known = self.table.rows.len();
        let attack = Attack { layout, law: &law };
        let shown = text::shortened(law.text().lines().next().unwrap_or_default());
        let failing_at = |sample: &Sample| -> Result<String> {
            let at = text::shortened(&text::joined(layout.values(sample)?, ", "));
            Ok(format!("`{shown}` fits a smaller table, but not the rules at {at}"))
        };
        let tests = match attack.run(&mut self.table, oracle, budget)? {
            Outcome::Stands(tests) => tests,
            Outcome::Untested(mark) => {
                self.doubt =
                    Some(format!("`{shown}` fits the table, but could not be tested near the rules' number {mark}"));
                return Ok(Tested::Refuted);
            }
            Outcome::Unguarded(branch) => return Ok(self.give_up(law.untested(&branch))),
            Outcome::FailsAtGuard(sample) => return Ok(self.give_up(failing_at(&sample)?)),
            Outcome::Fails(sample) => {
                self.doubt = Some(failing_at(&sample)?);
                return Ok(if self.misses(&law, known, layout, budget)? { Tested::Misfit } else { Tested::Refuted });
            }
        };
        // Where the options lie outside the family, exact values are the only test.
        self.table.grow(layout, if tests == 0 { 3 * FRESH_STEPS } else { FRESH_STEPS }, oracle, budget)?;
        if self.misses(&law, known, layout, budget)? {
            return Ok(Tested::Misfit);
        }
        law.evidence = attack.evidence(&self.table, tests);
        Ok(Tested::Survived(law.into()))
    }

    /// Ends the search at a branch of the rules that no table takes, since no later fit could learn what it does. Only
    /// a law for the winner may still be unharmed by it.
    fn give_up(&mut self, doubt: String) -> Tested {
        self.doubt = Some(doubt);
        self.tasks.retain(|task| matches!(task, Task::Formula { is_for_winner: true, .. }));
        Tested::Refuted
    }

    fn summary(&self, layout: &Layout) -> String {
        let mut lost: Vec<&Sample> = self.table.rows.iter().filter(|row| row.1 == 0).map(|row| &row.0).collect();
        if self.table.rows.is_empty() {
            return "no value could be computed".into();
        }
        lost.sort_by_key(|sample| sample.weight());
        let shown =
            lost.iter().take(12).filter_map(|sample| layout.values(sample).ok()).map(|values| match &values[..] {
                [only] => only.to_string(),
                _ => format!("({})", text::joined(values, ", ")),
            });
        let lost = match lost.len() {
            0 => "none is lost".into(),
            count => format!("{count} are lost, such as {}", text::joined(shown, ", ")),
        };
        let doubt = self.doubt.as_ref().map_or(String::new(), |doubt| format!("; {doubt}"));
        format!(
            "{}, {lost}{doubt}. Tried: sums over entries, runs or places, cases over folds of the list and of its views, and small automata. \
             Next: look at `table --lost`, narrow the domain with `where`, or give a guess to `check --law`",
            self.table.extent(layout)
        )
    }
}

/// The numbers that the rules and the family state, ascending.
fn constants(layout: &Layout, budget: &Budget) -> Result<Vec<i64>> {
    let fixed = layout.call.iter().flat_map(|call| call.0.args.iter().cloned()).collect();
    Ok(marks::constants(layout.subject, fixed, budget)?.iter().filter_map(Int::to_i64).collect())
}

//! Long runs of heaps, taken together: the xor of their values, and how often each value occurs.

use rustc_hash::FxHashMap;

use super::grounds::{Grounded, Grounds};
use super::method::{Kind, Need, Outlook, Progress};
use super::solver::Solver;
use super::turns::{HEAD_START, QUICK_PASS, Turn};
use crate::base::{Budget, Error, Int, OrLimit, Result, effort, text};
use crate::engine::Column;
use crate::ir::{Machine, Membership, Piece, Run};
use crate::law::Law;
use crate::nimber::Nimber;

/// A run this short is solved member by member, with no thought of a law for its line.
const SHORT_RUN: i64 = 1 << 10;
/// A run up to this long may be solved member by member, if its line has no law that serves.
const LONGEST_LISTED: i64 = 1 << 26;
/// A line that ends beyond this is never tabulated.
const LONGEST_TABLE: i64 = 1 << 31;
/// A count is of a whole family, so its table gets a longer head start than one position does.
const COUNTING_HEAD_START: u64 = 2 * HEAD_START;

/// How many members have each value. Where only winners are needed, every won member counts under 1.
pub(crate) type Histogram = FxHashMap<Nimber, Int>;

/// Exact work on a whole run. It carries on from where its last turn ended.
type ExactWork<'w, 'p, T> = &'w mut dyn FnMut(&mut Solver<'p>, &Budget) -> Result<T>;

impl<'p> Solver<'p> {
    pub(super) fn run_value(&mut self, run: &Run, budget: &Budget) -> Result<Grounded<Nimber>> {
        let piece = Piece::Run(run.clone().into());
        if let Some(value) = self.special(&piece, budget)? {
            return Ok(value);
        }
        if run.count <= SHORT_RUN {
            return self.listed_value(run.members(), budget);
        }
        let mut done = Int::ZERO;
        let mut sum = Nimber::ZERO;
        let mut grounds = Grounds::default();
        let mut list = |solver: &mut Self, turn: &Budget| {
            while done < run.count {
                sum ^= &solver
                    .listed_value(std::iter::once(run.member(&done)), turn)?
                    .on(&mut grounds);
                done = &done + 1;
            }
            Ok(Grounded::new(sum.clone(), grounds.clone()))
        };
        let is_listable = run.count <= LONGEST_LISTED;
        let by_law = |law: &Law| law.xor_over(&run.first, &run.step, &run.count, budget);
        match self.race_on_line(
            run,
            Need::Value,
            HEAD_START,
            is_listable.then_some(&mut list),
            by_law,
            budget,
        )? {
            Some(value) => Ok(value),
            None if is_listable => list(self, budget),
            None => {
                let shown = text::shortened(&self.program.show_piece(&piece));
                Err(Error::limit(format!(
                    "{shown} is too long to add up, and no law that can be summed was found for its game"
                )))
            }
        }
    }

    /// The histogram of those members of a run, of step 1, that lie in the domain.
    pub(crate) fn histogram(
        &mut self,
        run: &Run,
        need: Need,
        budget: &Budget,
    ) -> Result<Grounded<Histogram>> {
        let mut values = Column::default();
        let mut tabulate = |solver: &mut Self, turn: &Budget| {
            solver.line(
                &run.part(&values.len().into(), &run.count),
                need,
                &mut values,
                turn,
            )?;
            solver
                .tally(run, need, &values, budget)
                .map(|counts| Grounded::new(counts, Grounds::default()))
        };
        let is_tabulable = run.last() <= LONGEST_TABLE;
        let piece = Piece::Run(run.clone().into());
        let is_unbroken = !matches!(
            Machine::new(self.program, budget).membership(&piece)?,
            Membership::Outside(_)
        );
        if run.count > SHORT_RUN && is_unbroken {
            let by_law = |law: &Law| match need {
                Need::Value => Ok(law
                    .histogram(&run.first, &run.count, budget)?
                    .map(Histogram::from_iter)),
                _ => Ok(law.count_lost(&run.first, &run.count, budget)?.map(|lost| {
                    Histogram::from_iter([(1.into(), &run.count - &lost), (Nimber::ZERO, lost)])
                })),
            };
            let exact = is_tabulable.then_some::<ExactWork<_>>(&mut tabulate);
            if let Some(counts) =
                self.race_on_line(run, need, COUNTING_HEAD_START, exact, by_law, budget)?
            {
                let mut grounds = Grounds::default();
                let counts = counts.on(&mut grounds);
                if grounds.is_by_law() {
                    grounds.join(self.soundness(&piece, budget)?);
                }
                return Ok(Grounded::new(counts, grounds));
            }
        } else if is_tabulable {
            let left = self
                .game_state(run.template.game)
                .account
                .exact_left(COUNTING_HEAD_START);
            if let Some(counts) = self.exact_work(run, left, &mut tabulate, budget)? {
                return Ok(counts);
            }
        }
        if run.count <= LONGEST_LISTED {
            self.member_histogram(run, need, budget)
        } else if is_tabulable {
            tabulate(self, budget)
        } else {
            Err(Error::limit(
                "the family is too large to tabulate, and no law that can be counted was found for it",
            ))
        }
    }

    fn tally(&self, run: &Run, need: Need, values: &Column, budget: &Budget) -> Result<Histogram> {
        let is_restricted = self
            .program
            .game(run.template.game)
            .written()
            .is_some_and(|rules| rules.domain.is_some());
        let mut machine = Machine::new(self.program, budget);
        let mut counts = Histogram::default();
        for (index, value) in values.iter().enumerate() {
            if !(is_restricted && value.is_zero()) || machine.admits(&run.member(&index.into()))? {
                count(&mut counts, value, need, &Int::ONE, budget)?;
            }
        }
        Ok(counts)
    }

    fn member_histogram(
        &mut self,
        run: &Run,
        need: Need,
        budget: &Budget,
    ) -> Result<Grounded<Histogram>> {
        let mut machine = Machine::new(self.program, budget);
        let mut counts = Histogram::default();
        let mut grounds = Grounds::default();
        for member in run.members() {
            budget.spend(4)?;
            if machine.admits(&member)? {
                let value = self
                    .position(&[member.into()], need, budget)?
                    .on(&mut grounds)
                    .into_nimber();
                count(&mut counts, value, need, &Int::ONE, budget)?;
            }
        }
        Ok(Grounded::new(counts, grounds))
    }

    /// The line's period as a law, if a theorem proves it within `steps` and the run's own heaps.
    pub(crate) fn proved_law(
        &mut self,
        run: &Run,
        steps: u64,
        budget: &Budget,
    ) -> Result<Option<Grounded<Law>>> {
        if self.misere {
            return self.misere_period(run, steps, budget);
        }
        self.first(run.template.game, &[Kind::Special], |method, solver| {
            let progress = budget.attempt(steps, |turn| {
                method.line_law(run, Need::Value, solver, turn)
            })?;
            Ok(if let Some(Progress::Found(law)) = progress {
                Some(law)
            } else {
                None
            })
        })
    }

    /// Lets `exact`, if there is such work, take turns with the search for a law of the run's line that `by_law` can
    /// use. `None` means that there is no such law, and the exact work is unfinished.
    fn race_on_line<T>(
        &mut self,
        run: &Run,
        need: Need,
        head_start: u64,
        mut exact: Option<ExactWork<'_, 'p, Grounded<T>>>,
        by_law: impl Fn(&Law) -> Result<Option<T>>,
        budget: &Budget,
    ) -> Result<Option<Grounded<T>>> {
        let game = run.template.game;
        let apply = |law: Grounded<Law>| {
            let mut grounds = Grounds::default();
            Ok(by_law(&law.on(&mut grounds))?.map(|fact| Grounded::new(fact, grounds)))
        };
        let proving = if self.may_conjecture(game) {
            effort::PROOF
        } else {
            u64::MAX
        };
        if let Some(law) = self.proved_law(run, proving, budget)?
            && let Some(fact) = apply(law)?
        {
            return Ok(Some(fact));
        }
        for place in self.places(game, Kind::Law) {
            // A law that is at hand needs no turn.
            let mut steps = 0;
            loop {
                let start = budget.steps();
                let turn = |turn: &Budget| {
                    self.lend(game, place, |method, solver| {
                        method.line_law(run, need, solver, turn)
                    })
                };
                let progress = budget.attempt(steps, turn)?;
                self.game_state(game)
                    .account
                    .charge_law(budget.steps() - start);
                match progress {
                    Some(Progress::Found(law)) => return apply(law),
                    Some(Progress::Declined(_)) => break,
                    None | Some(Progress::Unfinished) => {}
                }
                steps = loop {
                    if steps == 0 && run.count > LONGEST_LISTED {
                        break QUICK_PASS;
                    }
                    match (
                        &mut exact,
                        self.game_state(game).account.next_turn(head_start),
                    ) {
                        (None, _) => break u64::MAX,
                        (_, Turn::Law(steps)) => break steps,
                        (Some(work), Turn::Exact(steps)) => {
                            match self.exact_work(run, steps, work, budget).or_limit()? {
                                Some(Some(fact)) => return Ok(Some(fact)),
                                Some(None) => {}
                                None => exact = budget.spend(0).map(|()| None)?,
                            }
                        }
                    }
                };
            }
        }
        Ok(None)
    }

    /// One turn of exact work, on the account of the run's game.
    fn exact_work<T>(
        &mut self,
        run: &Run,
        steps: u64,
        work: ExactWork<'_, 'p, T>,
        budget: &Budget,
    ) -> Result<Option<T>> {
        let start = budget.steps();
        let done = self.strictly(|solver| budget.attempt(steps, |turn| work(solver, turn)));
        self.game_state(run.template.game)
            .account
            .charge_exact(budget.steps() - start, Outlook::Fair);
        done
    }
}

/// Adds `times` members with this value.
pub(crate) fn count(
    counts: &mut Histogram,
    value: Nimber,
    need: Need,
    times: &Int,
    budget: &Budget,
) -> Result<()> {
    budget.spend(1)?;
    budget.grow_map(counts)?;
    let total = counts
        .entry(if need == Need::Value {
            value
        } else {
            u64::from(!value.is_zero()).into()
        })
        .or_default();
    *total = &*total + times;
    Ok(())
}

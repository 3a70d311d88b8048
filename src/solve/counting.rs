//! Counts a component's winning moves by a period or by automata, where listing them would take longer.
//!
//! The automata of a slice are built once, and then count for any of its components in a time that grows with its digits.

use std::rc::Rc;

use super::grounds::{Grounded, Grounds};
use super::method::Need;
use super::move_counters::{Key, Line, MoveCounter, Progress};
use super::periodic_moves::PeriodicLine;
use super::solver::Solver;
use crate::base::{Budget, Int, MILLION, OrLimit, Result, Walked, effort};
use crate::ir::{Component, Machine, Run, Slice};
use crate::prove::{self, Claim, Claims, OptionCounter};

/// Options that can be listed in this effort are tried sooner than automata count them.
const FEW_OPTIONS_STEPS: u64 = 400;
/// Once listing has taken this effort on one slice, a proved law is sought for it.
const FIRST_ATTEMPT_AFTER: u64 = MILLION;
/// Trying a move costs several times what listing it does, so the search may take this many times the effort so far.
const SEEKING_FACTOR: u64 = 16;

impl Solver<'_> {
    /// The number of moves in a component that change the value of the whole by `total`, or with no total that leave it
    /// lost. `None` means that they are to be tried one by one.
    pub(super) fn count_without_listing(
        &mut self,
        component: &Component,
        total: Option<&Int>,
        grounds: &mut Grounds,
        budget: &Budget,
    ) -> Result<Option<Int>> {
        if self.lists(component, FEW_OPTIONS_STEPS, budget)? {
            return Ok(None);
        }
        let slice = Slice::new(component, self.program.moving(component.game));
        let Some(point) = slice.point(component) else {
            return Ok(None);
        };
        let (target, need) = match total {
            Some(total) => (
                self.component_value(component, budget)?.on(grounds).0 ^ total,
                Need::Value,
            ),
            None => (Int::ZERO, Need::Winner),
        };
        if let (Need::Value, &[slot]) = (need, &slice.slots[..])
            && let Some(line) = self.periodic_line(component, slot, budget)?
            && let Some(count) = line.count(self.program, component, &target, budget)?
        {
            return Ok(Some(count));
        }
        if self.program.game(component.game).written().is_none() {
            return Ok(None);
        }
        let Some(counter) = self.move_counter(component, &slice, need, grounds, budget)? else {
            return Ok(None);
        };
        let count = match &counter.automata {
            Some(automata) => automata.count(&point, &target, budget),
            None => prove::count_options(&self.claiming(&counter.claims), &point, &target, budget),
        };
        let count = count.or_limit()?;
        if count.is_some() {
            grounds.join(counter.grounds.clone());
        }
        Ok(count)
    }

    /// The line through a heap, if its period is proved. A failed proof is tried again at twice the heap.
    fn periodic_line(
        &mut self,
        component: &Component,
        slot: usize,
        budget: &Budget,
    ) -> Result<Option<Rc<PeriodicLine>>> {
        let heap = component.args[slot].int()?;
        let template = component.with(slot, 0);
        match self.move_counters.lines.get(&template) {
            Some(Line::Periodic(line)) => return Ok(Some(line.clone())),
            Some(Line::UnprovedAt(tried)) if *heap < tried * 2 => return Ok(None),
            _ => {}
        }
        let run = Run {
            template,
            slot,
            first: Int::ZERO,
            step: Int::ONE,
            count: heap + 1,
        };
        let law = self
            .proved_law(&run, effort::BRIEF, budget)
            .or_limit()?
            .flatten()
            .and_then(Grounded::proved);
        let line = law
            .and_then(|law| PeriodicLine::new(law, slot))
            .map(Rc::new);
        let known = line
            .clone()
            .map_or_else(|| Line::UnprovedAt(heap.clone()), Line::Periodic);
        self.move_counters.lines.insert(run.template, known);
        Ok(line)
    }

    /// The counter to use for a component, unless its moves are better tried one by one.
    fn move_counter(
        &mut self,
        component: &Component,
        slice: &Slice,
        need: Need,
        grounds: &Grounds,
        budget: &Budget,
    ) -> Result<Option<Rc<MoveCounter>>> {
        let key = Key {
            origin: slice.member(&[]),
            needs_value: need == Need::Value,
            may_conjecture: self.conjectures,
        };
        // A count that trying every move would prove must not come to rest on a conjecture.
        let is_as_good = |counter: &Rc<MoveCounter>| {
            counter.automata.is_some() && (counter.grounds.is_proved() || !grounds.is_proved())
        };
        let known = self.progress(&key).counter.clone();
        if known.as_ref().is_some_and(is_as_good) {
            return Ok(known);
        }
        let start = budget.steps();
        let is_listable = self.lists(component, effort::PASSING, budget)?;
        let progress = self.progress(&key);
        progress.listed += budget.steps() - start;
        let is_due = progress.listed >= FIRST_ATTEMPT_AFTER.max(2 * progress.listed_at_last_search);
        if known.is_none() && !progress.has_searched_fully && (is_due || !is_listable) {
            progress.listed_at_last_search = progress.listed;
            let counter = if is_listable {
                let allowance = budget.allowing(SEEKING_FACTOR * progress.listed);
                self.new_move_counter(slice, need, &allowance)
                    .or_fault()?
                    .flatten()
            } else {
                self.new_move_counter(slice, need, budget)?
            };
            let progress = self.progress(&key);
            progress.has_searched_fully = !is_listable;
            progress.counter = counter.map(Rc::new);
        }
        let counter = self.progress(&key).counter.clone();
        Ok(if is_listable {
            counter.filter(is_as_good)
        } else {
            counter
        })
    }

    fn progress(&mut self, key: &Key) -> &mut Progress {
        self.move_counters.slices.entry(key.clone()).or_default()
    }

    fn new_move_counter(
        &mut self,
        slice: &Slice,
        need: Need,
        budget: &Budget,
    ) -> Result<Option<MoveCounter>> {
        let Some(claims) = self.slice_claims(slice, need, budget)? else {
            return Ok(None);
        };
        let mut grounds = Grounds::default();
        let claims = claims.on(&mut grounds);
        let automata = OptionCounter::new(&self.claiming(&claims), &budget.apart(effort::PATIENT))
            .or_limit()?;
        Ok(Some(MoveCounter {
            claims,
            grounds,
            automata,
        }))
    }

    fn claiming<'c>(&'c self, all: &'c [Claim]) -> Claims<'c> {
        Claims {
            program: self.program,
            misere: self.misere,
            all,
        }
    }

    /// Whether the component's options can be listed in this effort.
    fn lists(&self, component: &Component, steps: u64, budget: &Budget) -> Result<bool> {
        let list = |turn: &Budget| {
            Machine::new(self.program, turn)
                .options(component, &mut |_| Ok(()))
                .finished()
        };
        Ok(budget.attempt(steps, list)?.is_some())
    }
}

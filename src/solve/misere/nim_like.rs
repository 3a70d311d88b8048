//! Sums of heaps that each play as the Nim heap of their normal value does, so that Bouton's theorem applies.
//!
//! All subtraction games are such. Whatever amounts may be taken, a heap has the value 1 exactly when taking the least
//! leaves the value 0 (Ferguson, 1974). So are the games whose solver says [`plays_as_nim`](crate::games::Native).

use crate::analysis::{Taking, canonical};
use crate::base::{Budget, Int, OrLimit, Result, effort};
use crate::exact::Window;
use crate::games::catalogue;
use crate::ir::{Component, GameId, Machine, Piece, Program, Term, Written};
use crate::misere::{Algebra, Image};
use crate::nimber::Nimber;
use crate::prove;
use crate::solve::grounds::{Grounded, Grounds, Reason};
use crate::solve::images::{SHORT_LINE, last_heap};
use crate::solve::misere_state::NimLike;
use crate::solve::solver::Solver;
use crate::solve::step::{Step, parts};

/// A longer run is left to the period of its images.
const LONGEST_RUN: i64 = 1 << 16;
/// Amounts that follow no formula are listed up to this heap.
const LAST_LISTED: u64 = 1 << 24;

const REASON: Reason =
    Reason::Theorem("Bouton's theorem, since each heap plays as the Nim heap of its normal value");

/// One heap of a position, with its normal value.
struct Valued {
    term: usize,
    heap: Component,
    slot: usize,
    nim_like: NimLike,
    value: Nimber,
    is_by_law: bool,
}

/// A position's heaps, and what Bouton's theorem needs to know of their values.
pub(super) struct ValuedHeaps {
    heaps: Vec<Valued>,
    xor: Nimber,
    /// How many heaps have a value above 1.
    larger: Int,
}

impl ValuedHeaps {
    pub(super) fn image(&self) -> Image {
        Algebra::tame(&self.xor.0, !self.larger.is_zero())
    }
}

impl Solver<'_> {
    /// The values of the heaps, if all play like Nim and one is large enough for that to matter.
    pub(super) fn nim_like_heaps(
        &mut self,
        position: &[Term],
        budget: &Budget,
    ) -> Result<Option<Grounded<ValuedHeaps>>> {
        let mut places = Vec::new();
        for Term { piece, .. } in position {
            if matches!(piece, Piece::Run(run) if run.count > LONGEST_RUN) {
                return Ok(None);
            }
            let Some(slot) = self.heap_slot(piece.sample().game) else {
                return Ok(None);
            };
            let Some(last) = last_heap(piece, slot) else {
                return Ok(None);
            };
            budget.grow(&mut places, 1)?;
            places.push((slot, last));
        }
        if places.iter().all(|(_, last)| *last <= SHORT_LINE as i64) {
            return Ok(None);
        }
        let mut reasons = Vec::new();
        for (Term { piece, .. }, (slot, last)) in position.iter().zip(places) {
            let Some(nim_like) = self.nim_like(&piece.sample().with(slot, last), slot, budget)?
            else {
                return Ok(None);
            };
            reasons.push((slot, nim_like));
        }
        let mut all = ValuedHeaps {
            heaps: Vec::new(),
            xor: Nimber::ZERO,
            larger: Int::ZERO,
        };
        let mut grounds = Grounds::default();
        let normal = self.normal_solver();
        for (term, (Term { copies, piece }, (slot, nim_like))) in
            position.iter().zip(reasons).enumerate()
        {
            grounds.join(normal.soundness(piece, budget)?);
            for heap in parts(piece).map(|part| part.sample().clone()) {
                let mut heap_grounds = Grounds::default();
                let value = normal.component_value(&heap, budget)?.on(&mut heap_grounds);
                if copies.is_odd() {
                    all.xor ^= &value;
                }
                all.larger = all.larger + copies * i64::from(value.0 > 1);
                budget.spend(2)?;
                budget.grow(&mut all.heaps, 1)?;
                all.heaps.push(Valued {
                    term,
                    heap,
                    slot,
                    nim_like: nim_like.clone(),
                    value,
                    is_by_law: heap_grounds.is_by_law(),
                });
                grounds.join(heap_grounds);
            }
        }
        Ok(Some(Grounded::new(all, grounds.because(REASON))))
    }

    /// A winning move from a position that is won.
    pub(super) fn nim_like_step(
        &mut self,
        all: &ValuedHeaps,
        grounds: &mut Grounds,
        budget: &Budget,
    ) -> Result<Option<Step>> {
        let normal = self.normal_solver();
        let change = if all.larger > 1 {
            all.xor.clone()
        } else {
            &all.xor ^ &Nimber::from(1)
        };
        let top = change.top_bit().unwrap_or(0);
        let is_lowered = |Valued { value, .. }: &&Valued| {
            if all.larger == 1 {
                value.0 > 1
            } else {
                value.0.bit(top)
            }
        };
        if let Some(Valued {
            term,
            heap,
            nim_like,
            value,
            is_by_law,
            ..
        }) = all.heaps.iter().find(is_lowered)
        {
            let target = value ^ &change;
            let to = match nim_like {
                NimLike::Subtraction { .. } => {
                    normal.reach(heap, &target, *is_by_law, grounds, budget)?
                }
                NimLike::Catalogue(game) => catalogue::native(normal.program, *game)
                    .map_or(Ok(None), |mut native| native.move_to(heap, &target, budget))?,
            };
            return Ok(to.map(|to| Step::new(*term, heap.clone(), to)));
        }
        // Every value is 0, so the move must leave a heap of value 1. Taking the least amount and then some amount `k` leaves
        // the value 0. By Ferguson's pairing, taking `k` alone then leaves the value 1.
        for Valued {
            term,
            heap,
            slot,
            nim_like,
            ..
        } in &all.heaps
        {
            let size = heap.args[*slot].int()?;
            if let NimLike::Subtraction { least, .. } = nim_like
                && size >= least
            {
                let lower = heap.with(*slot, size - least);
                let mut heap_grounds = Grounds::default();
                normal
                    .component_value(&lower, budget)?
                    .on(&mut heap_grounds);
                let to = normal.reach(
                    &lower,
                    &Nimber::ZERO,
                    heap_grounds.is_by_law(),
                    grounds,
                    budget,
                )?;
                grounds.join(heap_grounds);
                let left = |to: Vec<Term>| {
                    to.first()
                        .and_then(|left| last_heap(&left.piece, *slot))
                        .unwrap_or_default()
                };
                return Ok(to.map(|to| {
                    Step::new(
                        *term,
                        heap.clone(),
                        vec![heap.with(*slot, left(to) + least).into()],
                    )
                }));
            }
        }
        Ok(None)
    }

    /// Why the game plays like Nim up to this heap, if it is seen to.
    fn nim_like(
        &mut self,
        heap: &Component,
        slot: usize,
        budget: &Budget,
    ) -> Result<Option<NimLike>> {
        let size = heap.args[slot].int()?.saturate();
        let start = heap.with(slot, 0);
        match self.misere_state.nim_like.get(&start) {
            Some(Some(NimLike::Subtraction {
                last: Some(last), ..
            })) if *last < size => {}
            Some(known) => return Ok(known.clone()),
            None => {}
        }
        let least = if self.nims.contains(&heap.game) {
            Some(Int::ONE)
        } else if let Some(window) =
            Window::recognise(self.program, heap, slot, &budget.apart(effort::BRIEF))?
        {
            Some(window.least().clone())
        } else {
            self.coded_line(&Piece::One(heap.clone()), 0, budget)?
                .and_then(|line| line.code.least_subtracted())
                .map(Int::from)
        };
        let known = match least {
            Some(least) => Some(NimLike::Subtraction { least, last: None }),
            None if let Some(twin) = self.nim_like_twin(heap.game, budget)? => {
                Some(NimLike::Catalogue(twin))
            }
            None if size > LAST_LISTED => return Ok(None),
            None => listed_amounts(self.program, &start, slot, size.next_power_of_two(), budget)?,
        };
        budget.grow_map(&self.misere_state.nim_like)?;
        self.misere_state.nim_like.insert(start, known.clone());
        Ok(known)
    }

    fn nim_like_twin(&mut self, game: GameId, budget: &Budget) -> Result<Option<GameId>> {
        if let Some(&twin) = self.misere_state.twins.get(&game) {
            return Ok(twin);
        }
        let plays_as_nim = |&twin: &GameId| {
            catalogue::native(self.program, twin).is_some_and(|native| native.plays_as_nim())
        };
        let twin = prove::twin(self.program, game, budget)?.filter(plays_as_nim);
        self.misere_state.twins.insert(game, twin);
        Ok(twin)
    }
}

/// Finds the least amount by running the rules at the heap `last`, if their form shows a subtraction game: every smaller heap
/// allows the same amounts.
fn listed_amounts(
    program: &Program,
    start: &Component,
    slot: usize,
    last: u64,
    budget: &Budget,
) -> Result<Option<NimLike>> {
    let is_unbroken = |rules: &&Written| {
        rules
            .domain
            .as_ref()
            .is_none_or(|domain| !domain.mentions(slot))
    };
    let Some(rules) = canonical::rules(program, start.game).filter(is_unbroken) else {
        return Ok(None);
    };
    let takings: Option<Vec<_>> = rules
        .moves
        .iter()
        .map(|form| Taking::of(form, start.game, slot))
        .collect();
    let Some(takings) = takings else {
        return Ok(None);
    };
    let mut machine = Machine::new(program, budget);
    let mut least = last + 1;
    for taking in takings {
        let mut note = |amount: usize| least = least.min(amount as u64);
        let fits = taking
            .amounts(&start.with(slot, last), rules, &mut machine, &mut note)
            .or_fault()?;
        budget.check()?;
        if fits != Some(true) {
            return Ok(None);
        }
    }
    Ok(Some(NimLike::Subtraction {
        least: least.into(),
        last: Some(last),
    }))
}

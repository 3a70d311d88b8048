//! Sums of heaps that each play as the Nim heap of their normal value does, so that Bouton's theorem applies.
//!
//! All subtraction games are such. Whatever amounts may be taken, a heap has the value 1 exactly when taking the least
//! leaves the value 0 (Ferguson, 1974). So are the games whose solver says [`plays_as_nim`](crate::games::Native).

use rustc_hash::FxHashMap;

use super::atlas::last_heap;
use super::theory::SHORT_LINE;
use crate::base::{Budget, Int, MILLION, OrLimit, Result};
use crate::exact::Window;
use crate::games::catalogue;
use crate::ir::{Component, GameId, Machine, Piece, Program, Term, Written};
use crate::misere::{Algebra, Image};
use crate::nimber::Nimber;
use crate::prove;
use crate::solve::grounds::{Grounded, Grounds, Reason};
use crate::solve::solver::Solver;
use crate::solve::step::{Step, parts};

/// A longer run is left to the period of its images.
const LONGEST_RUN: i64 = 1 << 16;
/// Amounts that follow no formula are listed up to this heap.
const LAST_LISTED: u64 = 1 << 24;
/// The effort for working out the ends of a window.
const WINDOW_STEPS: u64 = 10 * MILLION;

const REASON: Reason = Reason::Theorem("Bouton's theorem, since each heap plays as the Nim heap of its normal value");

#[derive(Default)]
pub(super) struct NimLike {
    /// For each line, named by its member with heap 0, why it plays like Nim if it does.
    lines: FxHashMap<Component, Option<Known>>,
    /// For each game, the catalogue's that it is, if that plays like Nim.
    twins: FxHashMap<GameId, Option<GameId>>,
}

#[derive(Clone)]
enum Likeness {
    /// A subtraction game, with its least amount.
    Subtraction(Int),
    /// This game of the catalogue, under any name.
    Catalogue(GameId),
}

#[derive(Clone)]
struct Known {
    likeness: Likeness,
    /// The last heap for which it is known, unless it is for all.
    last: Option<u64>,
}

/// One heap of a position.
struct Valued {
    term: usize,
    heap: Component,
    slot: usize,
    likeness: Likeness,
    value: Nimber,
    is_by_law: bool,
}

/// A position by what misère play depends on.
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
            let is_long = matches!(piece, Piece::Run(run) if run.count > LONGEST_RUN);
            let slot = self.heap_slot(piece.sample().game).filter(|_| !is_long);
            let Some(place) = slot.and_then(|slot| Some((slot, last_heap(piece, slot)?))) else { return Ok(None) };
            budget.grow(&mut places, 1)?;
            places.push(place);
        }
        if places.iter().all(|(_, last)| *last <= SHORT_LINE as i64) {
            return Ok(None);
        }
        let mut likenesses = Vec::new();
        for (Term { piece, .. }, (slot, last)) in position.iter().zip(&places) {
            let Some(likeness) = self.likeness(&piece.sample().with(*slot, last.clone()), *slot, budget)? else {
                return Ok(None);
            };
            likenesses.push(likeness);
        }
        let mut all = ValuedHeaps { heaps: Vec::new(), xor: Nimber::ZERO, larger: Int::ZERO };
        let mut grounds = Grounds::default();
        let normal = self.normal_solver();
        for (term, ((Term { copies, piece }, (slot, _)), likeness)) in
            position.iter().zip(places).zip(likenesses).enumerate()
        {
            grounds.join(normal.soundness(piece, budget)?);
            for heap in parts(piece).map(|part| part.sample().clone()) {
                let mut own = Grounds::default();
                let value = normal.component_value(&heap, budget)?.on(&mut own);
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
                    likeness: likeness.clone(),
                    value,
                    is_by_law: own.is_by_law(),
                });
                grounds.join(own);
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
        let change = if all.larger > 1 { all.xor.clone() } else { &all.xor ^ &Nimber::from(1) };
        let top = change.top_bit().unwrap_or(0);
        let is_lowered = |own: &&Valued| if all.larger == 1 { own.value.0 > 1 } else { own.value.0.bit(top) };
        if let Some(Valued { term, heap, likeness, value, is_by_law, .. }) = all.heaps.iter().find(is_lowered) {
            let target = value ^ &change;
            let to = match likeness {
                Likeness::Subtraction(_) => normal.reach(heap, &target, *is_by_law, grounds, budget)?,
                Likeness::Catalogue(game) => catalogue::native(normal.program, *game)
                    .map_or(Ok(None), |mut native| native.move_to(heap, &target, budget))?,
            };
            return Ok(to.map(|to| Step::new(*term, heap.clone(), to)));
        }
        // Every value is 0. An amount that wins after the least has been taken leaves the value 1 if it is taken first.
        for Valued { term, heap, slot, likeness, .. } in &all.heaps {
            let size = heap.args[*slot].int()?;
            if let Likeness::Subtraction(least) = likeness
                && size >= least
            {
                let lower = heap.with(*slot, size - least);
                let mut own = Grounds::default();
                normal.component_value(&lower, budget)?.on(&mut own);
                let to = normal.reach(&lower, &Nimber::ZERO, own.is_by_law(), grounds, budget)?;
                grounds.join(own);
                let left =
                    |to: Vec<Term>| to.first().and_then(|left| last_heap(&left.piece, *slot)).unwrap_or_default();
                return Ok(to.map(|to| Step::new(*term, heap.clone(), vec![heap.with(*slot, left(to) + least).into()])));
            }
        }
        Ok(None)
    }

    /// Why the game plays like Nim up to this heap, if it is seen to.
    fn likeness(&mut self, heap: &Component, slot: usize, budget: &Budget) -> Result<Option<Likeness>> {
        let size = heap.args[slot].int()?.saturate();
        let start = heap.with(slot, 0);
        match self.study.nim_like.lines.get(&start) {
            Some(Some(Known { last: Some(last), .. })) if *last < size => {}
            Some(known) => return Ok(known.clone().map(|known| known.likeness)),
            None => {}
        }
        let least = if self.nims.contains(&heap.game) {
            Some(Int::ONE)
        } else if let Some(window) = Window::recognise(self.program, heap, slot, &budget.apart(WINDOW_STEPS))? {
            Some(window.least().clone())
        } else {
            self.coded_line(&Piece::One(heap.clone()), 0, budget)?
                .and_then(|line| line.code.least_subtracted())
                .map(Int::from)
        };
        let known = match least {
            Some(least) => Some(Known { likeness: Likeness::Subtraction(least), last: None }),
            None if let Some(twin) = self.nim_like_twin(heap.game, budget)? => {
                Some(Known { likeness: Likeness::Catalogue(twin), last: None })
            }
            None if size > LAST_LISTED => return Ok(None),
            None => listed_amounts(self.program, &start, slot, size.next_power_of_two(), budget)?,
        };
        budget.grow_map(&self.study.nim_like.lines)?;
        self.study.nim_like.lines.insert(start, known.clone());
        Ok(known.map(|known| known.likeness))
    }

    fn nim_like_twin(&mut self, game: GameId, budget: &Budget) -> Result<Option<GameId>> {
        if let Some(&twin) = self.study.nim_like.twins.get(&game) {
            return Ok(twin);
        }
        let plays_as_nim = |&twin: &GameId| catalogue::native(self.program, twin).is_some_and(|own| own.plays_as_nim());
        let twin = prove::twin(self.program, game, budget)?.filter(plays_as_nim);
        self.study.nim_like.twins.insert(game, twin);
        Ok(twin)
    }
}

/// Runs the rules at the heap `last`, if their form shows that smaller heaps allow the same amounts.
fn listed_amounts(
    program: &Program,
    start: &Component,
    slot: usize,
    last: u64,
    budget: &Budget,
) -> Result<Option<Known>> {
    let is_unbroken = |rules: &&Written| rules.domain.as_ref().is_none_or(|domain| !domain.mentions(slot));
    let Some(rules) = program.game(start.game).written().filter(is_unbroken) else { return Ok(None) };
    let takings: Option<Vec<_>> = rules.moves.iter().map(|form| form.taking(start.game, slot)).collect();
    let Some(takings) = takings else { return Ok(None) };
    let mut machine = Machine::new(program, budget);
    let mut least = last + 1;
    for taking in takings {
        let mut note = |amount: usize| least = least.min(amount as u64);
        let fits = taking.amounts(&start.with(slot, last), rules, &mut machine, &mut note).or_fault()?;
        budget.check()?;
        if fits != Some(true) {
            return Ok(None);
        }
    }
    Ok(Some(Known { likeness: Likeness::Subtraction(least.into()), last: Some(last) }))
}

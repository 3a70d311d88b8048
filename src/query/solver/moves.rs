//! Finding, listing and counting winning moves.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Basis, Known, Need, Solver, TABLE_VOLUME, volume};
use crate::base::{Budget, Error, Int, OrLimit, Result};
use crate::engine::Ruleset;
use crate::exact::Components;
use crate::games::{self, block, quarry};
use crate::lang::{Board, Component, GameId, Machine, Piece, Position, Program, Run, Term};
use crate::nimber::Nimber;

/// How many of the rules' own options are tried before the move of a recognised game is built from its code.
const OPTIONS_IN_OWN_WORDS: u64 = 1 << 14;

/// One move in a position.
#[derive(Clone)]
pub(crate) struct Step {
    /// The index of the term moved in.
    pub term: usize,
    /// That term's piece, or one member if it is a run.
    pub from: Piece,
    pub to: Position,
    /// On a coin board, the coins turned over.
    pub cells: Option<Vec<[usize; 2]>>,
}

impl Step {
    pub(crate) fn new(term: usize, from: Component, to: Position) -> Self {
        Self { term, from: Piece::One(from), to, cells: None }
    }

    pub(crate) fn turning(term: usize, board: &Arc<Board>, cells: Vec<[usize; 2]>) -> Self {
        let to = vec![Piece::Board(Arc::new(board.turned(&cells))).into()];
        Self { term, from: Piece::Board(board.clone()), to, cells: Some(cells) }
    }

    /// The whole position after the move.
    pub(crate) fn after(&self, position: &[Term]) -> Position {
        let Term { copies, piece } = &position[self.term];
        let mut after = position[..self.term].to_vec();
        after.extend((*copies > 1).then(|| Term { copies: copies - 1, piece: piece.clone() }));
        if let (Piece::Run(run), Piece::One(member)) = (piece, &self.from)
            && let Ok(heap) = member.args[run.slot].int()
        {
            let index = (heap - &run.first) / &run.step;
            after.extend(run.part(&Int::ZERO, &index).into_piece().map(Term::from));
            after.extend_from_slice(&self.to);
            after.extend(run.part(&(index + 1), &run.count).into_piece().map(Term::from));
        } else {
            after.extend_from_slice(&self.to);
        }
        after.extend_from_slice(&position[self.term + 1..]);
        after
    }
}

/// Sees each winning move, with how many times it counts.
pub(crate) type StepVisitor<'v> = dyn FnMut(Step, &Int) -> Result<()> + 'v;

impl Solver<'_> {
    /// A winning move from a position that `known` says is won, if one can be found.
    pub(crate) fn winning_step(&mut self, position: &[Term], known: &Known, budget: &Budget) -> Result<Option<Step>> {
        let nim = self.nim_heaps(position).filter(|_| self.misere);
        let total = match (known.value(), &nim) {
            (Some(total), _) => total.clone(),
            (None, Some(heaps)) if heaps.larger <= 1 => return Ok(self.misere_endgame_step(position, heaps)),
            (None, Some(_)) => self.sum_value(position, budget)?.0,
            (None, None) => return self.step_to_a_loss(position, known, budget),
        };
        let Some(top) = total.top_bit() else { return Ok(None) };
        // A component that holds the top bit can be lowered to any value, but a move may be hard to find in it.
        for (term, Term { piece, .. }) in position.iter().enumerate().filter(|(_, term)| term.copies.is_odd()) {
            if self.piece_value(piece, budget)?.0.0.bit(top)
                && let Some(step) = self.step_in(term, piece, &total, top, budget)?
            {
                return Ok(Some(step));
            }
        }
        Ok(None)
    }

    fn step_to_a_loss(&mut self, position: &[Term], known: &Known, budget: &Budget) -> Result<Option<Step>> {
        let from = position.first().map(|term| term.piece.sample());
        let to = match (&known.basis, from) {
            (Basis::Law(_), Some(from)) => self.reach_by_law(from, &Nimber::ZERO, budget)?,
            (Basis::Native(game), Some(from)) => self.native_winning_move(*game, from, budget)?,
            _ => {
                let mut found = None;
                let walk = self.winning_steps(position, known, false, budget, &mut |step, _| {
                    found = Some(step);
                    Err(Error::stop())
                });
                return Error::stopped(walk).map(|_| found);
            }
        };
        Ok(from.zip(to).map(|(from, to)| Step::new(0, from.clone(), to)))
    }

    fn native_winning_move(&mut self, game: GameId, from: &Component, budget: &Budget) -> Result<Option<Position>> {
        let Some(native) = self.native(game) else { return Ok(None) };
        Ok(native.winning_move(&from.args, budget)?.flatten().map(|leaves| games::position(game, leaves)))
    }

    /// A move that changes the value of a piece, which holds the bit `top`, by `total`.
    fn step_in(
        &mut self,
        term: usize,
        piece: &Piece,
        total: &Nimber,
        top: u64,
        budget: &Budget,
    ) -> Result<Option<Step>> {
        let candidates: Box<dyn Iterator<Item = Component>> = match piece {
            Piece::Board(board) if self.is_block_board(board) => {
                return Ok(
                    block::board_move(&board.coins, total, budget)?.map(|cells| Step::turning(term, board, cells))
                );
            }
            Piece::Run(run) => Box::new(self.member_with_bit(run, top, budget)?.into_iter()),
            _ => piece.components(),
        };
        for from in candidates {
            let (value, basis) = self.component_value(&from, budget)?;
            if !value.0.bit(top) {
                continue;
            }
            let Some(to) = self.reach(&from, &(&value ^ total), &basis, budget)? else { return Ok(None) };
            let Piece::Board(board) = piece else { return Ok(Some(Step::new(term, from, to))) };
            let Some(anchor) = board.cell(&from) else { return Ok(None) };
            return Ok(Some(Step::turning(
                term,
                board,
                Machine::new(self.program, budget).turned(board, anchor, &to)?,
            )));
        }
        Ok(None)
    }

    /// A member whose value holds a bit that the whole run's does: one half of the run always holds it too.
    fn member_with_bit(&mut self, run: &Run, bit: u64, budget: &Budget) -> Result<Option<Component>> {
        if self.is_quarry(run) {
            return Ok(quarry::heap_with_bit(&run.first, &run.count, bit).map(|heap| run.template.with(0, heap)));
        }
        let mut run = run.clone();
        while run.count > 1 {
            let middle = &run.count / 2;
            let lower = run.part(&Int::ZERO, &middle);
            run = if self.run_value(&lower, budget)?.0.0.bit(bit) { lower } else { run.part(&middle, &run.count) };
        }
        Ok(Some(run.member(&Int::ZERO)))
    }

    /// An option with the value `target`, which is less than the value of `from`.
    fn reach(&mut self, from: &Component, target: &Nimber, basis: &Basis, budget: &Budget) -> Result<Option<Position>> {
        if let Basis::Law(_) = basis
            && let Some(to) = self.reach_by_law(from, target, budget)?
        {
            return Ok(Some(to));
        }
        if let Some(native) = self.native(from.game) {
            let valued = native.value(&from.args, budget)?.is_some();
            if valued && let Some(to) = native.move_to(from, target, budget)? {
                return Ok(Some(to));
            }
            if target.is_zero()
                && let Some(to) = self.native_winning_move(from.game, from, budget)?
            {
                return Ok(Some(to));
            }
            if valued && volume(from) > TABLE_VOLUME {
                return Ok(None);
            }
        }
        if let Some((window, slot)) = self.window(from, budget)? {
            return Ok(Some(vec![from.with(slot, window.reach(from.args[slot].int()?, target)).into()]));
        }
        if let Some(mut search) =
            self.search.take_if(|_| self.exact.get(from).is_none() && matches!(basis, Basis::Theorem(_)))
        {
            let rules = Components { program: self.program, budget };
            let settled = search.settles(&rules, std::slice::from_ref(from));
            let parts = if settled { search.option(&rules, from, target.0.saturate(), budget) } else { Ok(None) };
            self.search = Some(search);
            if let Some(parts) = parts? {
                return self.option_with_parts(from, &parts, budget);
            }
        }
        let coded = match self.heap_slot(from) {
            Some(slot) if !matches!(basis, Basis::Law(_)) && self.heaps(from, slot, budget)?.is_some() => Some(slot),
            _ => None,
        };
        let (mut found, mut allowance) =
            (None, if coded.is_some() || matches!(basis, Basis::Law(_)) { OPTIONS_IN_OWN_WORDS } else { u64::MAX });
        let walk = Machine::new(self.program, budget).options(from, &mut |option| {
            budget.check()?;
            allowance -= 1;
            found = (self.sum_value(option, budget)?.0 == *target).then(|| option.to_vec());
            if found.is_some() || allowance == 0 { Err(Error::stop()) } else { Ok(()) }
        });
        Error::stopped(walk)?;
        if let (None, Some(slot)) = (&found, coded)
            && let Some(heaps) = self.heaps(from, slot, budget)?
        {
            let left = heaps.reach(from.args[slot].int()?, target, budget)?;
            found = left.map(|left| left.into_iter().map(|heap| from.with(slot, heap).into()).collect());
        }
        Ok(found)
    }

    /// The option, as the rules write it, that the search saw as `parts`.
    fn option_with_parts(&self, from: &Component, parts: &[Component], budget: &Budget) -> Result<Option<Position>> {
        let (mut place, mut found) = (0, None);
        let count = |option: &[Component]| if option == parts { Err(Error::stop()) } else { Ok(()) };
        Error::stopped(
            Components { program: self.program, budget }
                .options(from, &mut |option| count(option).map(|()| place += 1)),
        )?;
        let walk = Machine::new(self.program, budget).options(from, &mut |option| {
            found = (place == 0).then(|| option.to_vec());
            place -= 1;
            if found.is_some() { Err(Error::stop()) } else { Ok(()) }
        });
        Error::stopped(walk).map(|_| found)
    }

    /// Shows every legal move of the term at `index`, whether or not it wins.
    pub(crate) fn steps(
        program: &Program,
        index: usize,
        piece: &Piece,
        budget: &Budget,
        visit: &mut dyn FnMut(Step) -> Result<()>,
    ) -> Result<()> {
        let mut machine = Machine::new(program, budget);
        match piece {
            Piece::Board(board) => {
                machine.turns(board, &mut |cells| visit(Step::turning(index, board, cells.to_vec())))
            }
            _ => piece.components().try_for_each(|from| {
                budget.spend(1)?;
                machine.options(&from, &mut |option| visit(Step::new(index, from.clone(), option.to_vec())))
            }),
        }
    }

    /// Whether nobody can move. A search that runs long has not shown that.
    pub(crate) fn is_over(&self, position: &[Term], budget: &Budget) -> bool {
        let budget = &budget.unhurried().slice(1.0);
        position
            .iter()
            .all(|term| Self::steps(self.program, 0, &term.piece, budget, &mut |_| Err(Error::stop())).is_ok())
    }

    /// Shows every winning move. With `distinct`, the moves in a component that leave the same components count once.
    pub(crate) fn winning_steps(
        &mut self,
        position: &[Term],
        known: &Known,
        distinct: bool,
        budget: &Budget,
        visit: &mut StepVisitor,
    ) -> Result<()> {
        if !known.first_wins() {
            return Ok(());
        }
        let nim_total = self.nim_total(position, known, budget)?;
        for (index, Term { copies, piece }) in position.iter().enumerate() {
            if let Some((total, (first, count))) = nim_total.as_ref().zip(self.nim_span(piece)) {
                let (top, end) = (total.top_bit().unwrap_or(0), &first + count);
                let mut next = first;
                while next < end {
                    budget.spend(4)?;
                    next = if next.bit(top) { next } else { (next.shift_right(top) + 1).shift_left(top)? };
                    if next < end {
                        let from = piece.sample().with(0, next.clone());
                        visit(Step::new(index, from.clone(), vec![from.with(0, &next ^ &total.0).into()]), copies)?;
                    }
                    next = next + 1;
                }
                continue;
            }
            let mut seen = FxHashSet::default();
            Self::steps(self.program, index, piece, budget, &mut |step| {
                if !self.wins(position, known, &step, budget)?
                    || distinct && !seen.insert((step.from.clone(), merged(&step.to)))
                {
                    return Ok(());
                }
                visit(step, copies)
            })?;
        }
        Ok(())
    }

    /// The number of winning moves, in constant time for each quarry.
    pub(crate) fn count_winning_steps(
        &mut self,
        position: &[Term],
        known: &Known,
        distinct: bool,
        budget: &Budget,
    ) -> Result<Int> {
        let top = self.nim_total(position, known, budget)?.and_then(|total| total.top_bit());
        let (mut count, mut others) = (Int::ZERO, Vec::new());
        for term in position {
            match top.zip(self.nim_span(&term.piece)) {
                Some((top, (first, heaps))) => {
                    count = count + quarry::count_with_bit(&first, &heaps, top) * &term.copies
                }
                None => others.push(term.clone()),
            }
        }
        // With the value known, a move in one term wins or not whatever the others are.
        self.winning_steps(&others, known, distinct, budget, &mut |_, copies| {
            count = &count + copies;
            Ok(())
        })?;
        Ok(count)
    }

    /// The value by which a winning move must change a Nim heap, where that decides.
    fn nim_total(&mut self, position: &[Term], known: &Known, budget: &Budget) -> Result<Option<Nimber>> {
        match self.nim_heaps(position) {
            Some(heaps) if self.misere && heaps.larger > 1 => Ok(Some(self.sum_value(position, budget)?.0)),
            _ => Ok(known.value().cloned()),
        }
    }

    /// The first heap and the number of heaps, if the piece is Nim.
    fn nim_span(&self, piece: &Piece) -> Option<(Int, Int)> {
        match piece {
            Piece::Run(run) if self.is_quarry(run) => Some((run.first.clone(), run.count.clone())),
            Piece::One(heap) if Some(heap.game) == self.nim => Some((heap.args[0].int().ok()?.clone(), Int::ONE)),
            _ => None,
        }
    }

    /// Whether a legal move from `position` leaves a lost position.
    pub(crate) fn wins(&mut self, position: &[Term], known: &Known, step: &Step, budget: &Budget) -> Result<bool> {
        let Some(total) = known.value() else {
            return Ok(!self.position(&step.after(position), Need::Winner, budget)?.first_wins());
        };
        let mut change = Nimber::ZERO;
        if let (Piece::Board(board), Some(cells)) = (&step.from, &step.cells) {
            for &cell in cells {
                change ^= &self.component_value(&board.component(cell), budget)?.0;
            }
        } else {
            change = self.piece_value(&step.from, budget)?.0 ^ self.sum_value(&step.to, budget)?.0;
        }
        Ok(change == *total)
    }

    /// Like [`Solver::winning_step`], but running out of time only means that no move was found.
    pub(crate) fn try_winning_step(
        &mut self,
        position: &[Term],
        known: &Known,
        budget: &Budget,
    ) -> Result<Option<Step>> {
        let budget = if let Basis::Law(_) = known.basis { &budget.share(0.9, 10.0) } else { budget };
        Ok(self.winning_step(position, known, budget).or_limit()?.flatten())
    }
}

/// One form for all sums with the same components.
pub(crate) fn merged(sum: &[Term]) -> Position {
    let mut terms = sum.to_vec();
    terms.sort_by(|a, b| a.piece.cmp(&b.piece));
    terms.dedup_by(|later, kept| {
        let same = later.piece == kept.piece;
        if same {
            kept.copies = &kept.copies + &later.copies;
        }
        same
    });
    terms
}

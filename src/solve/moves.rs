//! Finding, listing and counting winning moves.
//!
//! Each function is given the position's verdict, and adds to `grounds` whatever else its own result rests on.

use rustc_hash::FxHashSet;

use super::grounds::Grounds;
use super::method::{Kind, Need, Reached, SolverContext};
use super::solver::Solver;
use super::step::{Step, steps};
use crate::base::{Budget, Halt, Int, Result, Walk, Walked, stop_if};
use crate::games::quarry;
use crate::ir::{Component, Machine, Piece, Position, Run, Term, merged};
use crate::law::Verdict;
use crate::nimber::Nimber;

/// How many options are tried where a law gave the value and cannot give the move.
const OPTIONS_BEYOND_A_LAW: u64 = 1 << 14;

/// Sees each winning move, with how many times it counts.
type StepVisitor<'v> = dyn FnMut(Step, &Int) -> Walk + 'v;

/// A position that has been solved.
#[derive(Clone, Copy)]
pub(crate) struct Solved<'s> {
    pub position: &'s [Term],
    pub verdict: &'s Verdict,
}

impl Solver<'_> {
    /// A winning move from a position that is won, if one can be found.
    pub(crate) fn winning_step(
        &mut self,
        solved: Solved,
        grounds: &mut Grounds,
        budget: &Budget,
    ) -> Result<Option<Step>> {
        let Solved { position, verdict } = solved;
        let total = match (
            verdict.value(),
            self.nim_heaps(position).filter(|_| self.misere),
        ) {
            (Some(total), _) => total.clone(),
            (None, Some(heaps)) if heaps.larger <= 1 => return Ok(heaps.endgame_step(position)),
            (None, Some(_)) => return self.first_winning_step(solved, grounds, budget),
            (None, None) if let Some(step) = self.step_by_theory(position, grounds, budget)? => {
                return Ok(Some(step));
            }
            (None, None) => return self.step_to_a_loss(solved, grounds, budget),
        };
        let Some(top) = total.top_bit() else {
            return Ok(None);
        };
        // A component that holds the top bit can be lowered to any value, but a move may be hard to find in it.
        for (term, Term { piece, .. }) in position
            .iter()
            .enumerate()
            .filter(|(_, term)| term.copies.is_odd())
        {
            // A lone piece has the value of the whole.
            if (position.len() == 1 || self.piece_value(piece, budget)?.on(grounds).0.bit(top))
                && let Some(step) = self.step_in(term, piece, &total, grounds, budget)?
            {
                return Ok(Some(step));
            }
        }
        Ok(None)
    }

    fn step_to_a_loss(
        &mut self,
        solved: Solved,
        grounds: &mut Grounds,
        budget: &Budget,
    ) -> Result<Option<Step>> {
        if let [
            Term {
                copies: Int::Small(1),
                piece: Piece::One(from),
            },
        ] = solved.position
        {
            let is_by_law = grounds.is_by_law() || !grounds.is_proved();
            match self.by_a_method(from, &Nimber::ZERO, is_by_law, budget)? {
                Reached::Option(to) => return Ok(Some(Step::new(0, from.clone(), to))),
                Reached::Unknown if !is_by_law => {}
                _ => return Ok(None),
            }
        }
        self.first_winning_step(solved, grounds, budget)
    }

    fn first_winning_step(
        &mut self,
        solved: Solved,
        grounds: &mut Grounds,
        budget: &Budget,
    ) -> Result<Option<Step>> {
        let mut found = None;
        let walk = self.winning_steps(solved, false, grounds, budget, &mut |step, _| {
            found = Some(step);
            Err(Halt::Stopped)
        });
        walk.finished().map(|()| found)
    }

    /// A move that changes the value of a piece, which holds the top bit of `total`, by `total`.
    fn step_in(
        &mut self,
        term: usize,
        piece: &Piece,
        total: &Nimber,
        grounds: &mut Grounds,
        budget: &Budget,
    ) -> Result<Option<Step>> {
        let top = total.top_bit().unwrap_or(0);
        let candidates: Box<dyn Iterator<Item = Component>> = match piece {
            Piece::Board(board) if self.special(piece, budget)?.is_some() => {
                let cells = self.first(board.template.game, &[Kind::Special], |method, _| {
                    method.turning(board, total, budget)
                })?;
                return Ok(cells.map(|cells| Step::turning(term, board, cells)));
            }
            Piece::Run(run) => Box::new(
                self.member_with_bit(piece, run, top, grounds, budget)?
                    .into_iter(),
            ),
            _ => piece.components(),
        };
        for from in candidates {
            let mut value_grounds = Grounds::default();
            let value = self.component_value(&from, budget)?.on(&mut value_grounds);
            let is_by_law = value_grounds.is_by_law();
            grounds.join(value_grounds);
            if !value.0.bit(top) {
                continue;
            }
            let Some(to) = self.reach(&from, &(&value ^ total), is_by_law, grounds, budget)? else {
                return Ok(None);
            };
            let Piece::Board(board) = piece else {
                return Ok(Some(Step::new(term, from, to)));
            };
            let Some(anchor) = board.cell(&from) else {
                return Ok(None);
            };
            return Ok(Some(Step::turning(
                term,
                board,
                Machine::new(self.program, budget).turned(board, anchor, &to)?,
            )));
        }
        Ok(None)
    }

    /// A member whose value holds a bit that the whole run's does: one half of the run always holds it too.
    fn member_with_bit(
        &mut self,
        piece: &Piece,
        run: &Run,
        bit: u64,
        grounds: &mut Grounds,
        budget: &Budget,
    ) -> Result<Option<Component>> {
        if let Some((first, count)) = self.nim_span(piece) {
            return Ok(
                quarry::heap_with_bit(&first, &count, bit).map(|heap| run.template.with(0, heap))
            );
        }
        let mut run = run.clone();
        while run.count > 1 {
            budget.spend(1 + run.count.weight())?;
            let middle = run.count.shift_right(1);
            let lower = run.part(&Int::ZERO, &middle);
            run = if self.run_value(&lower, budget)?.on(grounds).0.bit(bit) {
                lower
            } else {
                run.part(&middle, &run.count)
            };
        }
        Ok(Some(run.member(&Int::ZERO)))
    }

    /// What the laws, or else the exact methods, know of an option with the value `target`.
    fn by_a_method(
        &mut self,
        from: &Component,
        target: &Nimber,
        is_by_law: bool,
        budget: &Budget,
    ) -> Result<Reached> {
        if let Some(to) = self.option_as_integers(from, target, budget)? {
            return Ok(Reached::Option(to));
        }
        let kinds: &[Kind] = if is_by_law {
            &[Kind::Law]
        } else {
            &[Kind::Special, Kind::General]
        };
        let reached = self.first(from.game, kinds, |method, solver| {
            Ok(Some(method.reach(from, target, solver, budget)?)
                .filter(|reached| !matches!(reached, Reached::Unknown)))
        });
        Ok(reached?.unwrap_or(Reached::Unknown))
    }

    /// An option with the value `target`, which is less than the value of `from`.
    pub(super) fn reach(
        &mut self,
        from: &Component,
        target: &Nimber,
        is_by_law: bool,
        grounds: &mut Grounds,
        budget: &Budget,
    ) -> Result<Option<Position>> {
        match self.by_a_method(from, target, is_by_law, budget)? {
            Reached::Option(to) => return Ok(Some(to)),
            Reached::Beyond => return Ok(None),
            Reached::Unknown => {}
        }
        let mut found = None;
        let mut left = if is_by_law {
            OPTIONS_BEYOND_A_LAW
        } else {
            u64::MAX
        };
        let mut scan = |solver: &mut Self| {
            Machine::new(solver.program, budget)
                .options(from, &mut |option| {
                    left -= 1;
                    let mut value_grounds = Grounds::default();
                    if solver.sum_value(option, budget)?.on(&mut value_grounds) == *target {
                        found = Some(option.to_vec());
                        grounds.join(value_grounds);
                    }
                    stop_if(found.is_some() || left == 0)
                })
                .finished()
        };
        // The options of a component that was computed from the rules have been computed too.
        let scanned = if self.exact.get(from).is_some() {
            self.strictly(scan)
        } else {
            scan(self)
        };
        scanned.map(|()| found)
    }

    /// Whether nobody can move.
    pub(crate) fn is_over(&self, position: &[Term], budget: &Budget) -> bool {
        position.iter().all(|term| {
            steps(self.program, 0, &term.piece, budget, &mut |_| {
                Err(Halt::Stopped)
            })
            .is_ok()
        })
    }

    /// Shows every winning move. With `distinct`, the moves in a component that leave the same components count once.
    pub(crate) fn winning_steps(
        &mut self,
        solved: Solved,
        distinct: bool,
        grounds: &mut Grounds,
        budget: &Budget,
        visit: &mut StepVisitor,
    ) -> Walk {
        self.winning_steps_in(solved, |_| true, distinct, grounds, budget, visit)
    }

    fn winning_steps_in(
        &mut self,
        solved: Solved,
        is_wanted: impl Fn(usize) -> bool,
        distinct: bool,
        grounds: &mut Grounds,
        budget: &Budget,
        visit: &mut StepVisitor,
    ) -> Walk {
        let nim_total = self.nim_total(solved);
        let terms = solved
            .position
            .iter()
            .enumerate()
            .filter(|(index, _)| solved.verdict.first_wins() && is_wanted(*index));
        for (index, Term { copies, piece }) in terms {
            if let Some((total, (first, count))) = nim_total.as_ref().zip(self.nim_span(piece)) {
                let top = total.top_bit().unwrap_or(0);
                let end = &first + count;
                let mut next = first;
                while next < end {
                    budget.spend(4 + next.weight())?;
                    next = if next.bit(top) {
                        next
                    } else {
                        (next.shift_right(top) + 1).shift_left(top)?
                    };
                    if next < end {
                        let from = piece.sample().with(0, next.clone());
                        visit(
                            Step::new(
                                index,
                                from.clone(),
                                vec![from.with(0, &next ^ &total.0).into()],
                            ),
                            copies,
                        )?;
                    }
                    next = next + 1;
                }
                continue;
            }
            let mut seen = FxHashSet::default();
            steps(self.program, index, piece, budget, &mut |step| {
                let counts = self.wins(solved, &step, grounds, budget)?
                    && (!distinct || seen.insert((step.from.clone(), merged(&step.to))));
                if counts { visit(step, copies) } else { Ok(()) }
            })?;
        }
        Ok(())
    }

    /// The number of winning moves, in constant time for each quarry.
    pub(crate) fn count_winning_steps(
        &mut self,
        solved: Solved,
        distinct: bool,
        grounds: &mut Grounds,
        budget: &Budget,
    ) -> Result<Int> {
        let top = self.nim_total(solved).and_then(|total| total.top_bit());
        let by_formula = |term: &Term| {
            let (top, (first, heaps)) = top.zip(self.nim_span(&term.piece))?;
            Some(quarry::count_with_bit(&first, &heaps, top) * &term.copies)
        };
        let mut counts: Vec<Option<Int>> = solved.position.iter().map(by_formula).collect();
        let is_lone = matches!(solved.position, [only] if only.copies == 1);
        if solved.verdict.first_wins() && !distinct && (solved.verdict.value().is_some() || is_lone)
        {
            for (count, term) in counts
                .iter_mut()
                .zip(solved.position)
                .filter(|(count, _)| count.is_none())
            {
                *count = self
                    .count_in_piece(solved, &term.piece, grounds, budget)?
                    .map(|moves| moves * &term.copies);
            }
        }
        let mut count = counts
            .iter()
            .flatten()
            .fold(Int::ZERO, |sum, count| sum + count);
        self.winning_steps_in(
            solved,
            |index| counts[index].is_none(),
            distinct,
            grounds,
            budget,
            &mut |_, copies| {
                count = &count + copies;
                Ok(())
            },
        )
        .finished()?;
        Ok(count)
    }

    /// The number of winning moves in one copy of a piece, unless all are to be tried in the whole position.
    fn count_in_piece(
        &mut self,
        solved: Solved,
        piece: &Piece,
        grounds: &mut Grounds,
        budget: &Budget,
    ) -> Result<Option<Int>> {
        let total = solved.verdict.value().map(|total| &total.0);
        match piece {
            Piece::One(component) => self.count_without_listing(component, total, grounds, budget),
            Piece::Run(run) if total.is_some() => {
                let mut count = Int::ZERO;
                for member in run.members() {
                    // Only the value of the whole matters to a move, so each member is counted as if it stood alone.
                    let alone = Solved {
                        position: &[member.into()],
                        ..solved
                    };
                    count = count + self.count_winning_steps(alone, false, grounds, budget)?;
                }
                Ok(Some(count))
            }
            _ => Ok(None),
        }
    }

    /// The value by which a winning move must change a Nim heap, where that decides.
    fn nim_total(&self, Solved { position, verdict }: Solved) -> Option<Nimber> {
        match self.misere {
            true => self
                .nim_heaps(position)
                .filter(|heaps| heaps.larger > 1)
                .map(|heaps| heaps.xor),
            false => verdict.value().cloned(),
        }
    }

    /// Whether a legal move leaves a lost position.
    fn wins(
        &mut self,
        solved: Solved,
        step: &Step,
        grounds: &mut Grounds,
        budget: &Budget,
    ) -> Result<bool> {
        let Some(total) = solved.verdict.value() else {
            return Ok(!self
                .position(&step.after(solved.position), Need::Winner, budget)?
                .on(grounds)
                .first_wins());
        };
        let mut change = Nimber::ZERO;
        if let (Piece::Board(board), Some(cells)) = (&step.from, &step.cells) {
            for &cell in cells {
                change ^= &self
                    .component_value(&board.component(cell), budget)?
                    .on(grounds);
            }
        } else {
            change = self.piece_value(&step.from, budget)?.on(grounds)
                ^ self.sum_value(&step.to, budget)?.on(grounds);
        }
        Ok(change == *total)
    }
}

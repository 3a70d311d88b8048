//! The values of runs, boards and whole sums.

use std::sync::Arc;

use super::{Basis, Known, Need, Solver};
use crate::base::{Budget, Error, Int, OrLimit, Result, text};
use crate::games::block;
use crate::lang::{Board, Component, Machine, Piece, Position, Run, Term, Value};
use crate::law::Verdict;
use crate::nimber::Nimber;

/// A run of up to this many members may be solved one member at a time.
const LONGEST_LISTED_RUN: i64 = 1 << 26;
/// How many options of a user's coin game are tested for staying on the board. A reported move always is.
const TESTED_TURNS: u64 = 1 << 20;

impl Solver<'_> {
    /// The position with each quarry as a run of Nim heaps.
    pub(crate) fn with_quarries_as_runs(&self, position: &[Term]) -> Position {
        let quarry = self.program.catalogue_game("quarry");
        let convert = |term: &Term| match (&term.piece, self.nim) {
            (Piece::One(Component { game, args }), Some(nim)) if Some(*game) == quarry => {
                let [Value::Int(first), Value::Int(count)] = &args[..] else { return Some(term.clone()) };
                let template = Component { game: nim, args: args[..1].into() };
                let run = Run { template, slot: 0, first: first.clone(), step: Int::ONE, count: count.clone() };
                (!count.is_zero()).then(|| Term { copies: term.copies.clone(), piece: Piece::Run(Arc::new(run)) })
            }
            _ => Some(term.clone()),
        };
        position.iter().filter_map(convert).collect()
    }

    /// What can be known of a whole position under the solver's convention.
    pub(crate) fn position(&mut self, position: &[Term], need: Need, budget: &Budget) -> Result<Known> {
        match position {
            _ if self.misere => self.misere_position(position, budget),
            [Term { copies: Int::Small(1), piece: Piece::One(component) }] => self.component(component, need, budget),
            _ => self.sum_value(position, budget).map(|(value, basis)| Known::valued(value, basis)),
        }
    }

    /// The value with no conjecture behind it. Where only the winner is known or needed, 1 stands for a win.
    pub(crate) fn exactly(&mut self, position: &[Term], need: Need, budget: &Budget) -> Result<Nimber> {
        let allowed = std::mem::replace(&mut self.conjectures, false);
        let known = self.position(position, need, budget);
        self.conjectures = allowed;
        Ok(match known?.verdict {
            Verdict::Value(value) => value,
            Verdict::Winner(first) => u64::from(first).into(),
        })
    }

    pub(crate) fn sum_value(&mut self, position: &[Term], budget: &Budget) -> Result<(Nimber, Basis)> {
        let (mut sum, mut basis) = (Nimber::ZERO, Basis::Rules);
        for term in position {
            budget.spend(1)?;
            let (value, own) = self.term_value(term, budget)?;
            sum ^= &value;
            basis.weaken(own);
        }
        Ok((sum, basis))
    }

    pub(crate) fn term_value(&mut self, term: &Term, budget: &Budget) -> Result<(Nimber, Basis)> {
        if term.copies.is_odd() {
            return self.piece_value(&term.piece, budget);
        }
        // Copies cancel whatever their value, but a fault or a cycle that is soon found is still reported.
        if self.program.is_user_game(term.piece.sample().game) {
            self.exactly(&[term.piece.clone().into()], Need::Value, &budget.share(0.1, 0.1)).or_limit()?;
        }
        Ok((Nimber::ZERO, Basis::Theorem("pairs of copies cancelling".into())))
    }

    pub(crate) fn piece_value(&mut self, piece: &Piece, budget: &Budget) -> Result<(Nimber, Basis)> {
        match piece {
            Piece::One(component) => self.component_value(component, budget),
            Piece::Run(run) => self.run_value(run, budget),
            Piece::Board(board) if self.is_block_board(board) => {
                Ok((block::board_value(&board.coins, budget)?, Basis::Native(board.template.game)))
            }
            Piece::Board(board) => {
                self.keep_on_board(board, budget)?;
                self.listed_value(piece.components(), budget)
            }
        }
    }

    pub(super) fn component_value(&mut self, component: &Component, budget: &Budget) -> Result<(Nimber, Basis)> {
        let known = self.component(component, Need::Value, budget)?;
        let value = known.value().cloned().ok_or_else(|| Error::limit("only the winner of a component is known"))?;
        Ok((value, known.basis))
    }

    fn listed_value(
        &mut self,
        components: impl Iterator<Item = Component>,
        budget: &Budget,
    ) -> Result<(Nimber, Basis)> {
        let (mut sum, mut basis, mut machine) = (Nimber::ZERO, Basis::Rules, Machine::new(self.program, budget));
        for component in components {
            budget.spend(4)?;
            if !machine.admits(&component)? {
                return Err(machine.outside_domain(&component));
            }
            let (value, own) = self.component_value(&component, budget)?;
            sum ^= &value;
            basis.weaken(own);
        }
        Ok((sum, basis))
    }

    pub(super) fn run_value(&mut self, run: &Run, budget: &Budget) -> Result<(Nimber, Basis)> {
        if let Some(value) = self.run_by_formula(run) {
            return Ok((value, Basis::Native(run.template.game)));
        }
        if run.count <= 1 << 10 {
            return self.listed_value(run.members(), budget);
        }
        let listable = run.count <= LONGEST_LISTED_RUN;
        if listable && !self.has_line_law(run) {
            let allowed = std::mem::replace(&mut self.conjectures, false);
            let listed = self.listed_value(run.members(), &budget.share(0.2, super::CHEAP_SECONDS));
            self.conjectures = allowed;
            if let Some(listed) = listed.or_limit()? {
                return Ok(listed);
            }
        }
        if let Some((law, basis)) = self.line_law(run, Need::Value, &budget.share(0.8, f64::INFINITY))?
            && let Some(value) = law.xor_over(&run.first, &run.step, &run.count, budget)?
        {
            return Ok((value, basis));
        }
        if listable {
            return self.listed_value(run.members(), budget);
        }
        let shown = text::shortened(&self.program.show_piece(&Piece::Run(Arc::new(run.clone()))));
        Err(Error::limit(format!(
            "{shown} is too long to add up, and no law that can be summed was found for its game"
        )))
    }

    pub(crate) fn is_block_board(&self, board: &Board) -> bool {
        Some(board.template.game) == self.program.catalogue_game("block") && board.axes.len() == 2
    }

    /// Fails if a move from a live coin, or from a coin that play can turn, reaches off the board.
    fn keep_on_board(&self, board: &Board, budget: &Budget) -> Result<()> {
        let game = self.program.game(board.template.game);
        let is_coin_game =
            ["turning_turtles", "mock_turtles", "ruler", "corners", "rugs"].contains(&game.name.as_str());
        if is_coin_game && !self.program.is_user_game(board.template.game) && board.axes.len() == game.params.len() {
            return Ok(());
        }
        let (mut reached, mut tested) = (board.coins.clone(), 0);
        let mut pending: std::collections::BTreeSet<[usize; 2]> =
            board.coins.live().take(TESTED_TURNS as usize).collect();
        let checker = Machine::new(self.program, budget);
        while let Some(anchor) = pending.pop_first().filter(|_| tested < TESTED_TURNS) {
            let walk = Machine::new(self.program, budget).options(&board.component(anchor), &mut |option| {
                for cell in checker.turned(board, anchor, option)? {
                    tested += 1;
                    if !reached.is_live(cell) {
                        reached.turn(cell);
                        pending.insert(cell);
                    }
                }
                if tested < TESTED_TURNS { Ok(()) } else { Err(Error::stop()) }
            });
            Error::stopped(walk)?;
        }
        Ok(())
    }
}

//! Positions in which play may loop, under normal play.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::grounds::{Grounded, Grounds};
use super::moves::Solved;
use super::solver::Solver;
use super::step::{Step, parts, steps};
use crate::base::{Budget, Int, Result, Walk, Walked, effort};
use crate::engine::{Loopy, LoopySum, Standing};
use crate::games::{self, Native, catalogue};
use crate::ir::{GameId, Piece, Term};
use crate::law::Verdict;
use crate::nimber::Nimber;

/// How many positions are followed before they are first labelled. Most games have fewer.
const FIRST_LABELLING: usize = 1 << 12;

/// The graph of the components that may loop. Those in which play surely ends are left to the solver.
pub(crate) struct Draws<'d, 'p> {
    solver: &'d mut Solver<'p>,
    budget: &'d Budget,
    nodes: FxHashMap<Piece, usize>,
    pieces: Vec<Piece>,
    natives: FxHashMap<GameId, Option<Box<dyn Native>>>,
    grounds: Grounds,
}

/// What a move adds to the number of components of each round. Those with no value count as the highest.
#[derive(Default)]
struct Change(BTreeMap<usize, Int>);

impl Change {
    fn add(&mut self, round: usize, copies: &Int) {
        let count = self.0.entry(round).or_default();
        *count = &*count + copies;
    }

    fn is_below(&self, other: &Self) -> bool {
        let count = |change: &Self, round| change.0.get(round).cloned().unwrap_or_default();
        let highest = self
            .0
            .keys()
            .chain(other.0.keys())
            .filter(|round| count(self, round) != count(other, round))
            .max();
        highest.is_some_and(|round| count(self, round) < count(other, round))
    }
}

impl<'d, 'p> Draws<'d, 'p> {
    pub(crate) fn new(solver: &'d mut Solver<'p>, budget: &'d Budget) -> Self {
        let (nodes, pieces, natives, grounds) = Default::default();
        Self {
            solver,
            budget,
            nodes,
            pieces,
            natives,
            grounds,
        }
    }

    fn surely_ends(&self, piece: &Piece) -> Result<bool> {
        Ok(!self.nodes.contains_key(piece)
            && catalogue::surely_ends(self.solver.program, piece.sample(), self.budget)?)
    }

    /// The position as a sum of nodes. More copies than three stand as two or three.
    pub(crate) fn sum(&mut self, position: &[Term]) -> Result<LoopySum> {
        let mut sum = LoopySum::default();
        for term in position {
            if self.surely_ends(&term.piece)? {
                sum.rest ^= &self
                    .solver
                    .term_value(term, self.budget)?
                    .on(&mut self.grounds);
                continue;
            }
            let copies = if term.copies == 1 {
                1
            } else {
                2 + usize::from(term.copies.is_odd())
            };
            for piece in parts(&term.piece) {
                self.budget.spend(4)?;
                self.budget.grow_map(&self.nodes)?;
                self.budget.grow(&mut self.pieces, 1)?;
                let node = *self.nodes.entry(piece).or_insert_with_key(|piece| {
                    self.pieces.push(piece.clone());
                    self.pieces.len() - 1
                });
                sum.nodes.extend(std::iter::repeat_n(node, copies));
            }
        }
        Ok(sum)
    }

    /// Shows each move in one component or board.
    fn steps(
        &mut self,
        term: usize,
        piece: &Piece,
        visit: &mut dyn FnMut(&mut Self, Step) -> Walk,
    ) -> Walk {
        let program = self.solver.program;
        let from = piece.sample();
        let native = self
            .natives
            .entry(from.game)
            .or_insert_with(|| catalogue::native(program, from.game));
        let listed = match (native, piece) {
            (Some(native), Piece::One(_)) => native.options(&from.args, self.budget)?,
            _ => None,
        };
        let Some(options) = listed else {
            return steps(program, term, piece, self.budget, &mut |step| {
                visit(self, step)
            });
        };
        options.into_iter().try_for_each(|leaves| {
            visit(
                self,
                Step::new(term, from.clone(), games::position(from.game, leaves)),
            )
        })
    }

    /// Follows play from the sums so far, nearest positions first, and labels what it reaches.
    ///
    /// Play may reach infinitely many positions, so it also labels what it has from time to time. A position that is not
    /// yet followed then counts as a draw, which leaves every label true. It stops once all of `wanted` are lost, or
    /// after a while once none is a draw. The second result says whether all play was followed.
    pub(crate) fn label(&mut self, wanted: &[LoopySum]) -> Result<(Grounded<Loopy>, bool)> {
        let mut options = Vec::new();
        let mut next_labelling = FIRST_LABELLING;
        let start = self.budget.steps();
        while let Some(piece) = self.pieces.get(options.len()).cloned() {
            self.budget.report("exploring", options.len() as u64, None);
            let mut sums = Vec::new();
            let walk = self.steps(0, &piece, &mut |draws, step| {
                draws.budget.grow(&mut sums, 1)?;
                sums.push(draws.sum(&step.to)?);
                Ok(())
            });
            walk.finished().map_err(|error| {
                error.help_if_exhausted(
                    "a draw is found only if play reaches finitely many positions",
                )
            })?;
            self.budget.grow(&mut options, 1)?;
            options.push(sums);
            if options.len() == next_labelling {
                next_labelling *= 4;
                let is_late = self.budget.steps() - start > effort::BRIEF;
                let loopy = self.label_so_far(&mut options)?;
                let is_settled = |sum: &LoopySum| match loopy.standing(sum) {
                    Standing::Value(value) if value.is_zero() => true,
                    standing => is_late && standing != Standing::Drawn,
                };
                if wanted.iter().all(is_settled) {
                    return Ok((Grounded::new(loopy, self.grounds.clone()), false));
                }
            }
        }
        let loopy = Loopy::new(&options, self.budget)?;
        Ok((Grounded::new(loopy, self.grounds.clone()), true))
    }

    /// The value of a position if it has one, and else whether the first player wins. So a draw is a loss with no value.
    pub(crate) fn verdict(&mut self, position: &[Term]) -> Result<Grounded<Verdict>> {
        let sum = self.sum(position)?;
        let (loopy, _) = self.label(std::slice::from_ref(&sum))?;
        Ok(loopy.map(|loopy| match loopy.standing(&sum) {
            Standing::Value(value) => Verdict::Value(value),
            standing => Verdict::Winner(standing == Standing::Won),
        }))
    }

    /// Labels the nodes, with a move to itself as the only option of each one that has not been followed.
    fn label_so_far(&self, options: &mut Vec<Vec<LoopySum>>) -> Result<Loopy> {
        let followed = options.len();
        self.budget.grow(options, self.pieces.len() - followed)?;
        options.extend((followed..self.pieces.len()).map(|node| {
            vec![LoopySum {
                nodes: smallvec![node],
                rest: Nimber::ZERO,
            }]
        }));
        let loopy = Loopy::new(options, self.budget);
        options.truncate(followed);
        loopy
    }

    /// A move from a won position. A player who always makes this move wins in finitely many.
    pub(crate) fn winning_step(
        &mut self,
        loopy: &Loopy,
        position: &[Term],
        grounds: &mut Grounds,
    ) -> Result<Option<Step>> {
        let whole = self.sum(position)?;
        let unlabelled = whole
            .nodes
            .iter()
            .copied()
            .find(|&node| loopy.label(node).is_none());
        let values = whole
            .nodes
            .iter()
            .filter_map(|&node| loopy.label(node))
            .fold(0, |all, label| all ^ label.value);
        let total = whole.rest ^ Nimber::from(values);
        let mut best = (Change::default(), None);
        let mut ending = Vec::new();
        for (term, Term { piece, .. }) in position.iter().enumerate() {
            if self.surely_ends(piece)? {
                ending.push(term);
                continue;
            }
            for piece in parts(piece) {
                let node = self.nodes[&piece];
                if unlabelled.is_some_and(|only| only != node) {
                    continue;
                }
                let target =
                    &total ^ &Nimber::from(loopy.label(node).map_or(0, |label| label.value));
                self.steps(term, &piece, &mut |draws, step| {
                    if loopy.standing(&draws.sum(&step.to)?) == Standing::Value(target.clone()) {
                        let change = draws.change(loopy, node, &step.to);
                        if change.is_below(&best.0) {
                            best = (change, Some(step));
                        }
                    }
                    Ok(())
                })
                .finished()?;
            }
        }
        if best.1.is_some() {
            return Ok(best.1);
        }
        // No node can be lowered, so the top bit of the total lies among the other components.
        let others: Vec<Term> = ending.iter().map(|&term| position[term].clone()).collect();
        let solved = Solved {
            position: &others,
            verdict: &Verdict::Value(total),
        };
        Ok(self
            .solver
            .winning_step(solved, grounds, self.budget)?
            .map(|step| Step {
                term: ending[step.term],
                ..step
            }))
    }

    fn change(&self, loopy: &Loopy, from: usize, to: &[Term]) -> Change {
        let round = |node| loopy.label(node).map_or(usize::MAX, |label| label.round);
        let mut change = Change::default();
        change.add(round(from), &Int::Small(-1));
        for Term { copies, piece } in to {
            let nodes = parts(piece).map_while(|piece| self.nodes.get(&piece).copied());
            nodes.for_each(|node| change.add(round(node), copies));
        }
        change
    }
}

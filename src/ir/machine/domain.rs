//! Whether components, runs and boards lie in the domains of their games.

use super::symbolic::{Evaluation, Evaluator, Line, Stop};
use crate::base::{Error, Int, Result};
use crate::ir::{Component, Machine, Node, Piece, Rules, Run, Value};

/// A run that no reasoning settles is tested member by member up to this length, and beyond it only at its ends.
const LONGEST_TESTED: i64 = 1 << 20;
const TESTED_AT_EACH_END: i64 = 4096;
/// A run this short is tested sooner than reasoned about.
const SHORT_RUN: i64 = 32;
/// Reasoning gives up after it has split a run into this many parts.
const MOST_PARTS: i128 = 4096;

pub(crate) enum Membership {
    Inside,
    Outside(Component),
    /// A run that is too long to test lies inside at both ends.
    Sampled,
}

impl Machine<'_> {
    /// Whether a component lies in its game's domain.
    #[inline]
    pub(crate) fn admits(&mut self, component: &Component) -> Result<bool> {
        if component.args.iter().any(Value::is_negative) {
            return Ok(false);
        }
        let admitted = match &self.program.game(component.game).rules {
            Rules::Written(written) => match &written.domain {
                None => return Ok(true),
                Some(domain) => self
                    .framed(&component.args, written.slots, |machine| {
                        machine.test(domain)
                    })
                    .map_err(|error| error.within(&written.source)),
            },
            Rules::Native(rules) => rules.admit(&component.args, self.budget).map(|()| true),
        };
        admitted.map_err(|error| self.program.happened_at(error, component))
    }

    pub(crate) fn outside_domain(&self, component: &Component) -> Error {
        let game = self.program.game(component.game);
        let shown = self.program.brief(component);
        let error = Error::input(format!("{shown} is outside the domain of `{}`", game.name));
        match game
            .written()
            .and_then(|written| Some((written.domain.as_ref()?, &written.source)))
        {
            Some((domain, source)) if !component.args.iter().any(Value::is_negative) => {
                error.help(format!("the game needs `{}`", source.at(domain.span)))
            }
            _ => error.help("a game's arguments are never negative"),
        }
    }

    /// A component of `piece` that lies outside its domain, however long it takes to tell.
    #[inline]
    pub(crate) fn outsider(&mut self, piece: &Piece) -> Result<Option<Component>> {
        if let Piece::One(component) = piece {
            return Ok((!self.admits(component)?).then(|| component.clone()));
        }
        match self.membership(piece)? {
            Membership::Inside => Ok(None),
            Membership::Outside(component) => Ok(Some(component)),
            Membership::Sampled => self.first_outsider(piece.components()),
        }
    }

    /// Whether all of `piece` lies in its domain, as far as that can be told in a bounded time.
    pub(crate) fn membership(&mut self, piece: &Piece) -> Result<Membership> {
        let game = self.program.game(piece.sample().game);
        let domain = game.written().and_then(|written| written.domain.as_ref());
        let is_moved_in = |slot: usize| domain.is_some_and(|domain| domain.mentions(slot));
        let outsider = match piece {
            Piece::Run(run) if run.count > SHORT_RUN && is_moved_in(run.slot) => {
                return self.of_long_run(run);
            }
            Piece::Run(run) if !is_moved_in(run.slot) => {
                self.first_outsider(piece.components().take(1))?
            }
            // Coins count from 1, which is all that the catalogue's coin games ask.
            Piece::Board(board)
                if !self.program.is_user_game(board.template.game)
                    || !board.axes.iter().copied().any(is_moved_in) =>
            {
                self.first_outsider(piece.components().take(1))?
            }
            _ => self.first_outsider(piece.components())?,
        };
        Ok(outsider.map_or(Membership::Inside, Membership::Outside))
    }

    fn first_outsider(
        &mut self,
        components: impl Iterator<Item = Component>,
    ) -> Result<Option<Component>> {
        for component in components {
            self.budget.spend(2)?;
            if !self.admits(&component)? {
                return Ok(Some(component));
            }
        }
        Ok(None)
    }

    fn of_long_run(&mut self, run: &Run) -> Result<Membership> {
        let mut outsider = self.first_outsider(run.members().take(1))?;
        if outsider.is_none() {
            outsider = match self.reasoned_outsider(run) {
                Ok(outsider) => outsider,
                Err(Stop::Failed(error)) if error.is_exhaustion() || error.ends_request() => {
                    return Err(error);
                }
                Err(_) if run.count <= LONGEST_TESTED => self.first_outsider(run.members())?,
                Err(_) => {
                    let ends = (0..TESTED_AT_EACH_END)
                        .flat_map(|index| [index.into(), &run.count - 1 - index]);
                    let outsider = self.first_outsider(ends.map(|index| run.member(&index)))?;
                    return Ok(outsider.map_or(Membership::Sampled, Membership::Outside));
                }
            };
        }
        Ok(outsider.map_or(Membership::Inside, Membership::Outside))
    }

    /// Splits the run by size and by residue until the condition is the same all through each part.
    fn reasoned_outsider(&mut self, run: &Run) -> Evaluation<Option<Component>> {
        let written = self
            .program
            .game(run.template.game)
            .written()
            .ok_or(Stop::Unfit)?;
        let domain: &Node = written.domain.as_ref().ok_or(Stop::Unfit)?;
        let wide = |number: &Int| number.to_i128().ok_or(Stop::Unfit);
        let mut parts = vec![run.clone()];
        let mut made = 1;
        while let Some(part) = parts.pop() {
            let heap = Line::new(
                0,
                if part.count > 1 { wide(&part.step)? } else { 0 },
                wide(&part.first)?,
            )?;
            let mut evaluator =
                Evaluator::new(self.program, &part.template, part.slot, heap, self.budget)?;
            evaluator.order.bounds = Some([Line::ZERO, Line::new(0, 0, wide(&part.count)? - 1)?]);
            match evaluator.test(domain) {
                Ok(true) => {}
                Ok(false) => return Ok(Some(part.member(&Int::ZERO))),
                Err(Stop::Cut(cut)) if made < MOST_PARTS => {
                    let cut = Int::from(cut.constant);
                    parts.extend([part.part(&cut, &part.count), part.part(&Int::ZERO, &cut)]);
                    made += 1;
                }
                Err(Stop::Residues(modulus)) if made + modulus <= MOST_PARTS => {
                    let classes = (0..modulus.min(wide(&part.count)?)).rev().map(Int::from);
                    parts.extend(classes.map(|index| Run {
                        first: part.heap(&index),
                        step: &part.step * Int::from(modulus),
                        count: (&part.count - index - 1) / Int::from(modulus) + 1,
                        ..part.clone()
                    }));
                    made += modulus;
                }
                Err(stop) => return Err(stop),
            }
        }
        Ok(None)
    }
}

//! A game on a short list whose length no move changes is solved as a game on integers, by a solver of its own.

use super::grounds::{Answer, Grounds};
use super::method::Need;
use super::methods::volume;
use super::moves::Solved;
use super::solver::{Solver, Unrolled};
use crate::base::{Budget, OrLimit, Result, effort};
use crate::ir::{Component, Piece, Position, Term, Value};
use crate::law::Verdict;
use crate::nimber::Nimber;
use crate::rewrite::{MOST_INTEGERS, add_unrolled};

/// A list with fewer positions below it than this is solved sooner as it is.
const LEAST_VOLUME: u64 = 1 << 14;

/// A component with the entries of its list as arguments, and the place and the length of that list.
struct Spread {
    component: Component,
    list: [usize; 2],
}

impl Spread {
    /// A position of the game on integers as one of the game on lists.
    fn gathered(&self, mut position: Position) -> Result<Option<Position>> {
        let [place, length] = self.list;
        for Term { piece, .. } in &mut position {
            let Piece::One(Component { args, .. }) = piece else {
                return Ok(None);
            };
            let list = Value::list(args.drain(place..place + length).collect())?;
            args.insert(place, list);
        }
        Ok(Some(position))
    }
}

impl Solver<'_> {
    fn spread(&self, component: &Component) -> Option<Spread> {
        let game = component.game;
        let mut lists = component
            .args
            .iter()
            .enumerate()
            .filter(|(_, arg)| arg.as_int().is_none());
        let ((place, Value::List(list)), None) = (lists.next()?, lists.next()) else {
            return None;
        };
        let applies = (1..=MOST_INTEGERS + 1 - component.args.len().min(MOST_INTEGERS))
            .contains(&list.items.len())
            && list
                .items
                .iter()
                .all(|entry| entry.as_int().is_some() && !entry.is_negative())
            && volume(component) >= LEAST_VOLUME
            && self.program.game(game).law.is_none()
            && !self.is_seeking(game)
            && !self.program.is_carried(game, place);
        let mut args = component.args.to_vec();
        args.splice(
            place..=place,
            list.items.iter().take(MOST_INTEGERS).cloned(),
        );
        applies.then(|| Spread {
            component: Component {
                game,
                args: args.into(),
            },
            list: [place, list.items.len()],
        })
    }

    /// The answer, if the game on integers gives it within the effort of a search for a law.
    pub(super) fn as_integers(
        &mut self,
        component: &Component,
        need: Need,
        budget: &Budget,
    ) -> Result<Option<Answer>> {
        let Some(spread) = self.spread(component) else {
            return Ok(None);
        };
        let key = (component.game, spread.list);
        if !self.unrolled.contains_key(&key) {
            let mut program = self.program.clone();
            let is_added = add_unrolled(
                &mut program,
                component.game,
                spread.list,
                component.game,
                budget,
            )?;
            let unrolled = is_added
                .then(|| Unrolled::new(program, |program| Solver::new(program, self.misere)));
            self.unrolled.insert(key, unrolled);
        }
        let Some(Some(unrolled)) = self.unrolled.get_mut(&key) else {
            return Ok(None);
        };
        let position = [spread.component.into()];
        let answer = unrolled.with_dependent_mut(|_, solver| {
            solver.position(&position, need, &budget.allowing(effort::SEARCH))
        });
        // The rules as they are written will meet the same fault, and name its position as the user knows it.
        let answer = answer
            .or_fault()?
            .filter(|answer| self.conjectures || answer.clone().proved().is_some());
        budget.spend(0)?;
        if answer.is_none() {
            self.unrolled.insert(key, None);
        }
        Ok(answer)
    }

    /// An option with the value `target`, or for 0 a lost one, if the game on integers has solved the component.
    pub(super) fn option_as_integers(
        &mut self,
        from: &Component,
        target: &Nimber,
        budget: &Budget,
    ) -> Result<Option<Position>> {
        let Some(spread) = self.spread(from) else {
            return Ok(None);
        };
        let Some(Some(unrolled)) = self.unrolled.get_mut(&(from.game, spread.list)) else {
            return Ok(None);
        };
        let option = unrolled.with_dependent_mut(|_, solver| {
            let grounds = &mut Grounds::default();
            let position = &[spread.component.clone().into()];
            let need = if target.is_zero() {
                Need::Winner
            } else {
                Need::Value
            };
            let verdict = match solver.position(position, need, budget)?.on(grounds) {
                Verdict::Value(value) if !target.is_zero() => Verdict::Value(&value ^ target),
                verdict => verdict,
            };
            solver.winning_step(
                Solved {
                    position,
                    verdict: &verdict,
                },
                grounds,
                budget,
            )
        });
        option?.map_or(Ok(None), |step| spread.gathered(step.to))
    }
}

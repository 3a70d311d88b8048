//! A law for a game on a tree, conjectured from small trees that are written the same way.

mod hints;
mod shape;

use fastrand::Rng;

use super::descent::descend;
use crate::base::{Budget, Int, OrLimit, Result, effort, text};
use crate::ir::{
    Args, Binary, Component, Function, GameId, Machine, Op, Piece, Program, Sampler, Term, Value,
};
use crate::law::{Verdict, is_covered_by_play};
use crate::nimber::Nimber;
use crate::solve::grounds::{Answer, Grounded, Grounds};
use crate::solve::method::{Method, Need, Progress, Reached, Setting, SolverContext};
use crate::synth::inputs::Examples;
use shape::Shape;

/// The most vertices of an example, and the greatest sum of its labels.
const LARGEST_ORDER: usize = 10;
const LARGEST_TOTAL: usize = 12;
/// How many examples are drawn at a time.
const BATCH: usize = 400;
/// Where no guess gives the move, about this many options of each move are tried.
const SCAN: u64 = 1 << 12;

struct TreeLaw<'p> {
    program: &'p Program,
    game: GameId,
    moving: Vec<usize>,
    /// What was found for each shape.
    found: Vec<(Shape, Option<Found>)>,
}

struct Found {
    law: Function,
    grounds: Grounds,
}

/// Draws small positions of one shape, with the positions that play leads to.
struct Drawer<'a> {
    program: &'a Program,
    game: GameId,
    shape: &'a Shape,
    random: Rng,
    /// The positions that have been solved.
    seen: Vec<Component>,
    /// The least sizes, as an order and a total, that took too much effort.
    failures: Vec<(usize, usize)>,
}

pub(super) fn method<'p>(setting: &Setting<'p>) -> Option<Box<dyn Method + 'p>> {
    let Setting { program, game, .. } = *setting;
    // Rules follow an edge by looping over an entry, or by using one as an index.
    let mut follows_edges = false;
    program.walk_rules(game, &mut |node, _| {
        let is_entry = |place: usize| node.args[place].op == Op::Binary(Binary::Index);
        follows_edges |= match node.op {
            Op::For(_) => is_entry(0),
            Op::Binary(Binary::Index) => is_entry(0) || is_entry(1),
            _ => false,
        };
    });
    let applies = follows_edges && !setting.misere && program.callees(game) == [game];
    applies.then(|| {
        Box::new(TreeLaw {
            program,
            game,
            moving: setting.moving.clone(),
            found: Vec::new(),
        }) as _
    })
}

/// The one component that an option is, if it is so.
fn alone(option: &[Term]) -> Option<&Component> {
    match option {
        [
            Term {
                copies: Int::Small(1),
                piece: Piece::One(component),
            },
        ] => Some(component),
        _ => None,
    }
}

impl Drawer<'_> {
    fn batch(
        &mut self,
        context: &mut dyn SolverContext,
        budget: &Budget,
    ) -> Result<Vec<(Args, i64)>> {
        let mut rows = Vec::new();
        let end = budget.steps() + effort::BRIEF;
        // Small trees soon repeat.
        for _ in 0..4 * BATCH {
            let order = self.random.usize(1..=LARGEST_ORDER);
            let total = self.random.usize(1..=LARGEST_TOTAL);
            if rows.len() >= BATCH || budget.steps() > end {
                break;
            }
            if self
                .failures
                .iter()
                .any(|failure| failure.0 <= order && failure.1 <= total)
            {
                continue;
            }
            let args = self.shape.draw(order, total, &mut self.random)?;
            let opening = Component {
                game: self.game,
                args,
            };
            let played = self.play(opening, &mut rows, context, &budget.allowing(effort::TRIAL));
            if played.as_ref().is_err_and(|error| error.is_spent()) {
                self.failures.push((order, total));
            }
            played.or_fault()?;
        }
        Ok(rows)
    }

    /// Adds the examples of a position and of one of its options, since a law must hold for those to give a move.
    fn play(
        &mut self,
        opening: Component,
        rows: &mut Vec<(Args, i64)>,
        context: &mut dyn SolverContext,
        budget: &Budget,
    ) -> Result<()> {
        let mut machine = Machine::new(self.program, budget);
        if !machine.admits(&opening)? {
            return Ok(());
        }
        let option = Sampler::new(SCAN, &[])
            .find_option(&mut machine, &opening, |_| Ok(self.random.u8(..4) == 0))?;
        let option = option.as_deref().and_then(alone).cloned();
        for position in std::iter::once(opening).chain(option) {
            let value = descend(self.program, &position, context, budget)?;
            if let Some(input) = self.shape.input(&position.args)?
                && !self.seen.contains(&position)
            {
                self.seen.push(position);
                rows.push((input, value.0.saturate() as i64));
            }
        }
        Ok(())
    }
}

impl TreeLaw<'_> {
    /// A law of the value, or else of the winner.
    fn seek(
        &self,
        shape: &Shape,
        context: &mut dyn SolverContext,
        budget: &Budget,
    ) -> Result<Option<Found>> {
        let Self { program, game, .. } = *self;
        let mut constants = program.stated_numbers(None, [game]);
        constants.extend(shape.numbers());
        constants.sort_unstable();
        let mut drawer = Drawer {
            program,
            game,
            shape,
            random: Rng::with_seed(1),
            seen: Vec::new(),
            failures: Vec::new(),
        };
        let mut examples = Examples {
            roles: shape.roles(),
            rows: drawer.batch(context, budget)?,
            winner: false,
        };
        let mut body =
            examples.supported_law(&constants, &mut || drawer.batch(context, budget), budget)?;
        if body.is_none() {
            let winners = |rows: Vec<(Args, i64)>| {
                rows.into_iter()
                    .map(|(input, value)| (input, value.min(1)))
                    .collect()
            };
            examples = Examples {
                rows: winners(examples.rows),
                winner: true,
                ..examples
            };
            body = examples.supported_law(
                &constants,
                &mut || drawer.batch(context, budget).map(winners),
                budget,
            )?;
        }
        if body.is_some() && !is_covered_by_play(program, &drawer.seen, budget)? {
            return Ok(None);
        }
        Ok(body.map(|body| {
            let names = shape.names(&program.game(game).params);
            let shown = text::shortened(&crate::emit::formula(&body, &names));
            let evidence = text::counted(examples.rows.len(), "small tree");
            Found {
                grounds: Grounds::conjecture(
                    game,
                    format!("the law `{shown}`, which agrees with the rules on {evidence}"),
                ),
                law: Function::built("law", names, body),
            }
        }))
    }

    fn law_for(&self, component: &Component) -> Option<(&Shape, &Found)> {
        let laws = self
            .found
            .iter()
            .filter_map(|(shape, found)| Some((shape, found.as_ref()?)));
        let mut laws = laws.peekable();
        laws.peek()?;
        let own = Shape::of(&component.args, &self.moving)?;
        laws.find(|(shape, _)| **shape == own)
    }
}

impl Found {
    fn verdict(&self, shape: &Shape, args: &[Value], budget: &Budget) -> Result<Option<Verdict>> {
        let Some(input) = shape.input(args)? else {
            return Ok(None);
        };
        let result = Machine::new(&Program::default(), budget)
            .apply(&self.law, input)
            .or_fault()?;
        Ok(match result {
            Some(Value::Bool(true)) => Some(Verdict::Winner(true)),
            Some(Value::Bool(false)) => Some(Verdict::Value(Nimber::ZERO)),
            Some(Value::Int(value)) if !value.is_negative() => Some(Verdict::Value(Nimber(value))),
            _ => None,
        })
    }
}

impl Method for TreeLaw<'_> {
    fn recall(
        &mut self,
        component: &Component,
        need: Need,
        _: &mut dyn SolverContext,
        budget: &Budget,
    ) -> Result<Option<Answer>> {
        let Some((shape, found)) = self.law_for(component) else {
            return Ok(None);
        };
        let verdict = found.verdict(shape, &component.args, budget)?;
        let verdict = verdict.filter(|verdict| need != Need::Value || verdict.value().is_some());
        Ok(verdict.map(|verdict| Grounded::new(verdict, found.grounds.clone())))
    }

    fn advance(
        &mut self,
        component: &Component,
        _: Need,
        context: &mut dyn SolverContext,
        turn: &Budget,
    ) -> Result<Progress<Answer>> {
        if let Some(shape) = Shape::of(&component.args, &self.moving)
            && self.found.iter().all(|(known, _)| *known != shape)
        {
            let found = self
                .seek(&shape, context, &turn.apart(effort::SEARCH))
                .or_limit()?
                .flatten();
            self.found.push((shape, found));
            return Ok(Progress::Unfinished);
        }
        Ok(Progress::Declined(None))
    }

    fn reach(
        &mut self,
        from: &Component,
        target: &Nimber,
        _: &mut dyn SolverContext,
        budget: &Budget,
    ) -> Result<Reached> {
        let Some((shape, found)) = self.law_for(from) else {
            return Ok(Reached::Unknown);
        };
        let allowance = &budget.allowing(effort::SEARCH);
        let guesses = hints::guesses(shape, &found.law, &from.args, &target.0, allowance)?;
        let has_target = |option: &[Term]| match alone(option) {
            Some(to) => Ok(found
                .verdict(shape, &to.args, allowance)?
                .is_some_and(|verdict| verdict.value() == Some(target))),
            None => Ok(option.is_empty() && target.is_zero()),
        };
        for hints in guesses.iter().chain([&Vec::new()]) {
            let mut sampler = Sampler::new(SCAN, &[]);
            sampler.hints = hints;
            let machine = &mut Machine::new(self.program, allowance);
            if let Some(option) = sampler
                .find_option(machine, from, has_target)
                .or_limit()?
                .flatten()
            {
                return Ok(Reached::Option(option));
            }
        }
        Ok(Reached::Beyond)
    }
}

//! A game in progress: its legal moves, the engine's advice, and the reading of a typed move. Nothing here prints.

mod advice;
mod boards;
#[cfg(feature = "json")]
mod figures;
#[cfg(feature = "json")]
mod graphs;
mod referee;

use super::{Context, Session, Time};
use crate::base::{Budget, Error, OrLimit, Result, Walked, effort, stop_if, text};
use crate::ir::{Piece, Position, Term};
use crate::solve::{Solver, Step, steps};
pub(crate) use advice::Advice;
use advice::{advice, reply};
use boards::Surface;
use referee::{Referee, holds};

/// With more moves than this there is no list, and the user types one.
const MOST_LISTED: usize = 40;
const MOST_DRAWN_BOARDS: usize = 12;

pub(crate) struct Match<'m> {
    context: &'m Context,
    solver: Solver<'m>,
    pub position: Position,
    /// The position that the latest move left, with the part of it that the move changed.
    latest: Option<(Position, Step)>,
}

/// The first moves of a position.
pub(crate) struct Menu {
    pub steps: Vec<Step>,
    /// Whether there are no others.
    pub complete: bool,
}

impl<'m> Match<'m> {
    pub(crate) fn new(context: &'m Context, session: &'m Session, position: &str) -> Result<Self> {
        let (position, solver) = session.position(position)?;
        Ok(Self {
            context,
            solver,
            position,
            latest: None,
        })
    }

    /// Gives each of a few copies a term of its own, so that each can be drawn and moved in.
    pub(crate) fn spread_copies(&mut self) {
        for term in std::mem::take(&mut self.position) {
            match term.copies.to_usize() {
                Some(copies @ 2..=MOST_DRAWN_BOARDS) => {
                    let each = Term::from(term.piece);
                    self.position.extend(std::iter::repeat_n(each, copies));
                }
                _ => self.position.push(term),
            }
        }
    }

    /// The same move in the term at `index`, if that has the same component. A move's text names only the first.
    pub(crate) fn preferring(&self, step: Step, index: usize) -> Step {
        match (&step.from, self.position.get(index)) {
            (Piece::One(from), Some(term)) if holds(&term.piece, from) => Step {
                term: index,
                ..step
            },
            _ => step,
        }
    }

    pub(crate) fn is_misere(&self) -> bool {
        self.solver.misere
    }

    /// Each piece of work has the whole time limit, however long the user has thought.
    fn budget(&self) -> Budget {
        self.context.budget(Time::Limited)
    }

    pub(crate) fn menu(&self) -> Result<Menu> {
        self.menu_up_to(MOST_LISTED)
    }

    /// All the moves, unless there are more than `most`.
    pub(crate) fn menu_up_to(&self, most: usize) -> Result<Menu> {
        let budget = self.budget().allowing(effort::PATIENT);
        let mut listed = Vec::<Step>::new();
        let walk = self
            .position
            .iter()
            .enumerate()
            .try_for_each(|(index, term)| {
                steps(
                    self.solver.program,
                    index,
                    &term.piece,
                    &budget,
                    &mut |step| {
                        if !listed
                            .iter()
                            .any(|other| other.from == step.from && other.to == step.to)
                        {
                            listed.push(step);
                        }
                        stop_if(listed.len() > most)
                    },
                )
            });
        Ok(Menu {
            complete: walk.stopped().or_any_limit()? == Some(false),
            steps: listed,
        })
    }

    /// Plays a move, and clears away the heaps that it leaves with no moves.
    pub(crate) fn make(&mut self, mut step: Step) -> Result<()> {
        let budget = self.budget().allowing(effort::PATIENT);
        let mut referee = Referee::new(&self.solver, &budget);
        let mut kept = Vec::new();
        for term in step.to {
            let is_terminal = match &term.piece {
                Piece::One(heap) if Surface::of(&self.solver, &term.piece).is_none() => {
                    referee.is_terminal(heap).or_any_limit()? == Some(true)
                }
                _ => false,
            };
            if !is_terminal {
                kept.push(term);
            }
        }
        step.to = kept;
        self.position = step.after(&self.position);
        self.latest = Some((self.position.clone(), step));
        Ok(())
    }

    pub(crate) fn advise(&mut self) -> Result<Advice> {
        let budget = self.budget();
        let may_reply = self.position.len() > 1 && !self.solver.misere;
        let latest = self
            .latest
            .clone()
            .filter(|(left, _)| may_reply && *left == self.position);
        if let Some((_, step)) = latest {
            let quick = advice(
                &mut self.solver,
                &self.position,
                &budget.allowing(effort::BRIEF),
            )?;
            if !matches!(quick, Advice::Unknown) {
                return Ok(quick);
            }
            if let Some(reply) = reply(&mut self.solver, &self.position, &step, &budget)? {
                return Ok(reply);
            }
        }
        advice(&mut self.solver, &self.position, &budget)
    }

    pub(crate) fn read_move(&self, line: &str, menu: &Menu) -> Result<Step> {
        if menu.complete && line.bytes().all(|byte| byte.is_ascii_digit()) {
            let picked = line
                .parse::<usize>()
                .ok()
                .and_then(|number| menu.steps.get(number.checked_sub(1)?));
            let unlisted = || {
                Error::input(format!(
                    "the moves are numbered from 1 to {}",
                    menu.steps.len()
                ))
            };
            return picked.cloned().ok_or_else(unlisted);
        }
        if let Some(step) = menu.steps.iter().find(|step| self.describe(step) == line) {
            return Ok(step.clone());
        }
        let budget = self.budget().allowing(effort::PATIENT);
        let mut referee = Referee::new(&self.solver, &budget);
        match boards::Cells::parse(line) {
            Some(cells) if self.surfaces().next().is_some() => {
                cells.step(&self.surfaces().collect::<Vec<_>>(), &mut referee)
            }
            _ => referee.typed(line, &self.position, &menu.steps),
        }
    }

    /// The position's boards, each with the index of its term.
    fn surfaces(&self) -> impl Iterator<Item = (usize, Surface)> {
        self.position
            .iter()
            .enumerate()
            .filter_map(|(index, term)| Some((index, Surface::of(&self.solver, &term.piece)?)))
    }

    /// The move as it can be typed.
    pub(crate) fn describe(&self, step: &Step) -> String {
        let program = self.solver.program;
        match Surface::of(&self.solver, &step.from)
            .and_then(|surface| surface.describe(step, &self.solver))
        {
            Some(cells) if self.surfaces().nth(1).is_none() => cells,
            Some(cells) => format!(
                "{}: {cells}",
                self.surfaces()
                    .take_while(|&(term, _)| term <= step.term)
                    .count()
            ),
            None => format!(
                "{} -> {}",
                program.show_piece(&step.from),
                program.show(&step.to)
            ),
        }
    }

    /// The position in words, and the rows of a picture of each of its first boards.
    pub(crate) fn show(&self) -> (String, Vec<Vec<String>>) {
        let pictures: Vec<_> = self
            .surfaces()
            .take(MOST_DRAWN_BOARDS)
            .map(|(_, surface)| surface.picture())
            .collect();
        let written = self.solver.program.show(&self.position);
        let is_all_drawn = pictures.len() == self.position.len();
        (
            if is_all_drawn {
                text::shortened(&written)
            } else {
                text::legible(&written)
            },
            pictures,
        )
    }
}

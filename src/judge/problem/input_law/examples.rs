//! Draws small inputs and solves them by the rules, as far as brute force reaches.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::site::Site;
use crate::base::{OrLimit, Result, Walked, effort, stop_if};
use crate::ir::{Args, Component, Machine, Position, Problem, Statement};
use crate::judge::problem::draft::{Choices, Drafter, Style};
use crate::judge::problem::generate::Generator;
use crate::judge::problem::referee::Referee;
use crate::judge::problem::run::Run;
use crate::solve::Need;
use crate::synth::inputs::HANDFUL;

/// The greatest counts and lengths of the inputs, and how far their other numbers lie from the simplest.
const SIZES: [u32; 12] = [1, 2, 3, 4, 5, 6, 7, 9, 11, 14, 18, 24];
const REACHES: [u32; 7] = [1, 2, 4, 8, 16, 40, 100];
/// Of how many numbers and letters in sixteen are the simplest. A grid with few marks plays quite unlike a random one.
const SPARSITIES: [u8; 4] = [0, 8, 0, 13];
/// A size and a reach are given up, with all greater ones, after so many inputs that took too much effort.
const MOST_FAILURES: u8 = 2;
/// One input gives at most this many examples.
const MOST_FROM_ONE: usize = 8;

/// One size with one reach.
struct Class {
    size: u32,
    reach: u32,
    failures: u8,
}

pub(super) struct Drawer<'a, 's> {
    referee: &'a Referee<'s>,
    site: &'a Site,
    /// The statements before the position, for one case.
    opening: Problem,
    classes: Vec<Class>,
    seen: FxHashSet<Args>,
    drawn: u64,
    /// The components of the positions that have been solved.
    pub openings: Vec<Component>,
}

impl<'a, 's> Drawer<'a, 's> {
    pub(super) fn new(referee: &'a Referee<'s>, site: &'a Site) -> Self {
        let mut opening = referee.problem.clone();
        opening.statements.truncate(site.statement);
        opening.statements.retain(|statement| {
            matches!(
                statement,
                Statement::Read(_)
                    | Statement::Require(_)
                    | Statement::Let(..)
                    | Statement::Stop(_)
            )
        });
        let mut classes: Vec<Class> = SIZES
            .iter()
            .flat_map(|&size| {
                REACHES.map(|reach| Class {
                    size,
                    reach,
                    failures: 0,
                })
            })
            .collect();
        classes.sort_by_key(|class| class.size * (1 + class.reach.ilog2()));
        Self {
            referee,
            site,
            opening,
            classes,
            seen: FxHashSet::default(),
            drawn: 0,
            openings: Vec::new(),
        }
    }

    /// Up to `wanted` examples that it has not given before, in at most about `steps`.
    pub(super) fn more(&mut self, wanted: usize, steps: u64) -> Result<Vec<(Args, i64)>> {
        let referee = self.referee;
        let budget = &referee.session.budget;
        let may_conjecture = std::mem::replace(&mut referee.solver().conjectures, false);
        let outer = referee.budget.borrow().clone();
        let start = budget.steps();
        let mut rows = Vec::new();
        let mut drawn = Ok(());
        // Where inputs are few, they soon repeat.
        for _ in 0..4 * wanted {
            if drawn.is_err()
                || rows.len() >= wanted
                || budget.steps() - start > steps
                || self.classes.is_empty()
            {
                break;
            }
            drawn = self.draw(&mut rows);
        }
        referee.solver().conjectures = may_conjecture;
        referee.budget.replace(outer);
        drawn.map(|()| rows)
    }

    fn draw(&mut self, rows: &mut Vec<(Args, i64)>) -> Result<()> {
        let place = self.drawn as usize % self.classes.len();
        let Class { size, reach, .. } = self.classes[place];
        self.drawn += 1;
        let mut generator = Generator::new(self.referee, Style::Small(0), self.drawn);
        let sparsity = SPARSITIES[generator.random.u32(..SPARSITIES.len() as u32) as usize];
        generator.style = Style::Example {
            size,
            reach,
            sparsity,
            prefers_last: generator.random.u8(..4) == 0,
        };
        generator.problem = &self.opening;
        // Where inputs are few, each is worth more effort.
        let is_scarce = self.seen.len() < HANDFUL && self.drawn > self.classes.len() as u64 / 4;
        self.referee.allow(if is_scarce {
            effort::BRIEF
        } else {
            effort::READING
        });
        let positions = generator.input().and_then(|input| {
            self.referee.with_machine(|machine| {
                let mut drafter = Drafter::new(
                    &self.opening,
                    Choices::Given(input.tokens.iter()),
                    machine.budget,
                );
                Run::new(&self.opening, machine, &mut drafter)
                    .statements(&self.opening.statements)?;
                self.positions(machine)
            })
        });
        let Some(positions) = positions.or_fault()? else {
            self.fail(place);
            return Ok(());
        };
        for (input, position) in positions {
            if !self.seen.insert(input.clone()) {
                continue;
            }
            let need = if self.site.winner {
                Need::Winner
            } else {
                Need::Value
            };
            let Some(verdict) = self.referee.verdict(&position, need).or_fault()? else {
                self.fail(place);
                break;
            };
            let value = match self.site.winner {
                true => Some(verdict.first_wins().into()),
                false => verdict.value().and_then(|value| value.0.to_i64()),
            };
            self.openings
                .extend(position.iter().map(|term| term.piece.sample().clone()));
            rows.extend(value.map(|value| (input, value)));
        }
        self.referee.session.budget.spend(1)
    }

    /// The values of the variables, and the position, for the first passes through the site's clauses.
    fn positions(&self, machine: &mut Machine) -> Result<Vec<(Args, Arc<Position>)>> {
        let mut positions = Vec::new();
        let walk = machine.each(&self.site.clauses, &mut |machine| {
            let input = self
                .site
                .variables
                .iter()
                .map(|variable| machine.eval(&variable.node));
            let input = input.collect::<Result<Args>>()?;
            positions.push((input, machine.named_position(&self.site.position)?));
            stop_if(positions.len() == MOST_FROM_ONE)
        });
        walk.finished().map(|()| positions)
    }

    fn fail(&mut self, place: usize) {
        let class = &mut self.classes[place];
        class.failures += 1;
        let Class {
            size,
            reach,
            failures,
        } = *class;
        if failures == MOST_FAILURES {
            self.classes
                .retain(|other| other.size < size || other.reach < reach);
        }
    }
}

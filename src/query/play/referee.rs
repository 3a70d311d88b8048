//! Decides whether a typed move is legal. A move is accepted only if the rules are seen to give it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::{Budget, Int, OrLimit, Walked, stop_if, text};
use crate::games::octal::Code;
use crate::ir::{Component, Machine, Piece, Position, Run, Sampler, Term, Value};
use crate::lang::{self, Text};
use crate::solve::{Solver, Step};
use crate::{Error, Result};

/// About how many options are sampled before all are tried in order.
pub(super) const SAMPLED: u64 = 4096;
/// A run up to this long is the same as the sum of its members written out.
const LONGEST_SPELLED_RUN: i64 = 256;

pub(super) struct Referee<'r> {
    pub solver: &'r Solver<'r>,
    pub budget: &'r Budget,
    /// Whether each component that has been asked about has no move.
    terminal: FxHashMap<Component, bool>,
}

impl<'r> Referee<'r> {
    pub(super) fn new(solver: &'r Solver<'r>, budget: &'r Budget) -> Self {
        Self {
            solver,
            budget,
            terminal: FxHashMap::default(),
        }
    }

    pub(super) fn machine(&self) -> Machine<'r> {
        Machine::new(self.solver.program, self.budget)
    }

    /// Whether the component has no move.
    pub(super) fn is_terminal(&mut self, component: &Component) -> Result<bool> {
        if let Some(&terminal) = self.terminal.get(component) {
            return Ok(terminal);
        }
        let terminal = !self.machine().has_option(component)?;
        self.budget.grow_map(&self.terminal)?;
        self.terminal.insert(component.clone(), terminal);
        Ok(terminal)
    }

    /// Whether the component has no move and nothing in it, as a heap of 0 has. A heap that is only stuck still has tokens.
    fn is_nothing(&mut self, component: &Component) -> Result<bool> {
        let is_empty = |&slot: &usize| match &component.args[slot] {
            Value::Int(size) => size.is_zero(),
            other => other.length().is_ok_and(|length| length.is_zero()),
        };
        let moving = self.solver.program.moving(component.game);
        Ok(moving.iter().all(is_empty) && self.is_terminal(component)?)
    }

    /// One form for all ways to write a sum: in any order, and with or without its empty heaps.
    fn canonical(&mut self, sum: &[Term]) -> Result<BTreeMap<Piece, Int>> {
        let mut copies = BTreeMap::<Piece, Int>::new();
        for term in self.solver.program.with_runs(sum.to_vec()) {
            let pieces = match &term.piece {
                Piece::Run(run) if run.count <= LONGEST_SPELLED_RUN => {
                    run.members().map(Piece::One).collect()
                }
                Piece::Run(run) => {
                    vec![Piece::Run(Arc::new(Run {
                        template: run.member(&Int::ZERO),
                        ..Run::clone(run)
                    }))]
                }
                piece => vec![piece.clone()],
            };
            for piece in pieces {
                if !matches!(&piece, Piece::One(component) if self.is_nothing(component)?) {
                    let count = copies.entry(piece).or_default();
                    *count = &*count + &term.copies;
                }
            }
        }
        Ok(copies)
    }

    /// Reads `FROM -> TO`, or `TO` alone where there is one component. The `known` moves are legal.
    pub(super) fn typed(&mut self, line: &str, position: &[Term], known: &[Step]) -> Result<Step> {
        let (from, to) = match (line.split_once("->"), position) {
            (Some((from, to)), _) => (self.read(from)?, to),
            (
                None,
                [
                    Term {
                        piece: piece @ Piece::One(_),
                        ..
                    },
                ],
            ) => (vec![piece.clone().into()], line),
            (None, _) => {
                return Err(Error::input(
                    "write a move as `FROM -> TO`, where FROM is one component",
                ));
            }
        };
        let [
            Term {
                copies: Int::Small(1),
                piece: piece @ Piece::One(from),
            },
        ] = &from[..]
        else {
            return Err(Error::input(
                "a move is made in one component, and a move on coins is given by its cells",
            ));
        };
        let program = self.solver.program;
        let to = self.read(to)?;
        let [before, after] =
            [program.show_component(from), program.show(&to)].map(|shown| text::shortened(&shown));
        let term = position
            .iter()
            .position(|term| holds(&term.piece, from))
            .ok_or_else(|| {
                let is_run = program.run_form.is_some_and(|form| form.whole == from.game);
                let advice = if is_run {
                    ": move in one of its heaps, written `nim(h)`"
                } else {
                    ""
                };
                Error::input(format!(
                    "{before} is not a component of the position{advice}"
                ))
            })?;
        let wanted = self.canonical(&to)?;
        for step in known.iter().filter(|step| step.from == *piece) {
            if self.canonical(&step.to)? == wanted {
                return Ok(step.clone());
            }
        }
        if self.follows_from_code(from, &to)? {
            return Ok(Step::new(term, from.clone(), to));
        }
        if Some(from.game) == program.catalogue_game("nim") {
            return Err(Error::input(format!(
                "a move from {before} leaves one smaller heap, and {after} is not that"
            )));
        }
        let near: Vec<Int> = to
            .iter()
            .flat_map(|term| Sampler::integers(&term.piece))
            .collect();
        let found = self.search(from, &near, &mut |referee, option| {
            Ok(referee.canonical(option)? == wanted)
        })?;
        let illegal = || Error::input(format!("the rules have no move from {before} to {after}"));
        Ok(Step::new(term, from.clone(), found.ok_or_else(illegal)?))
    }

    fn read(&self, written: &str) -> Result<Position> {
        let formula = lang::position(
            self.solver.program,
            &Text::closed("move", written.trim()),
            self.budget,
        )?;
        let (position, _) = self.machine().position(&formula)?;
        Ok(position)
    }

    /// Whether the game is Nim or given by a code, and that allows the move. Such heaps are too large to search.
    fn follows_from_code(&self, from: &Component, to: &[Term]) -> Result<bool> {
        let is = |name| Some(from.game) == self.solver.program.catalogue_game(name);
        if !is("nim") && !is("octal") {
            return Ok(false);
        }
        let slot = from.args.len() - 1;
        let mut taken = from.args[slot].int()?.clone();
        let mut heaps = Int::ZERO;
        let mut sizes = BTreeSet::new();
        for Term { copies, piece } in to {
            match piece {
                Piece::One(left)
                    if left.game == from.game && left.args[..slot] == from.args[..slot] =>
                {
                    let heap = left.args[slot].int()?;
                    taken = taken - heap * copies;
                    if !heap.is_zero() {
                        heaps = heaps + copies;
                        sizes.insert(heap);
                    }
                }
                _ => return Ok(false),
            }
        }
        if is("nim") {
            return Ok(taken > 0 && heaps <= 1);
        }
        let code = Code::parse(from.args[0].str()?)?;
        Ok(taken
            .to_usize()
            .zip(heaps.to_usize())
            .is_some_and(|(taken, heaps)| code.full_digit(taken).allows(heaps, sizes.len())))
    }

    /// An option that `fits`, sought first among those with integers close to `near`. `None` means that there is none.
    pub(super) fn search(
        &mut self,
        from: &Component,
        near: &[Int],
        fits: &mut dyn FnMut(&mut Self, &[Term]) -> Result<bool>,
    ) -> Result<Option<Position>> {
        let mut machine = self.machine();
        let mut sampler = Sampler::new(SAMPLED, near);
        let mut found = None;
        let mut visit = |option: &[Term]| {
            found = fits(self, option)?.then(|| option.to_vec());
            stop_if(found.is_some())
        };
        let mut walk = sampler.options(&mut machine, from, &mut visit);
        if walk.is_ok() && sampler.partial {
            walk = machine.options(from, &mut visit);
        }
        if walk.stopped().or_any_limit()?.is_none() {
            let shown = text::shortened(&self.solver.program.show_component(from));
            return Err(Error::limit(format!(
                "no such move was found, though {shown} has too many to try them all"
            )));
        }
        Ok(found)
    }
}

/// Whether the component is the piece, or a member of it.
pub(super) fn holds(piece: &Piece, component: &Component) -> bool {
    match piece {
        Piece::One(only) => only == component,
        Piece::Run(run) => component
            .args
            .get(run.slot)
            .and_then(|heap| heap.as_int())
            .is_some_and(|heap| {
                let index = (heap - &run.first) / &run.step;
                !index.is_negative() && index < run.count && run.member(&index) == *component
            }),
        Piece::Board(_) => false,
    }
}

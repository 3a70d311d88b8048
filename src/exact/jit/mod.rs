//! Compiles rules over integers to machine code that computes one position's mex from the grids.
//!
//! The code never reports a fault. On overflow, a zero divisor or too long a loop it declines, and the interpreter,
//! which is the reference, does that position.

mod expression;
mod helpers;
mod moves;
mod option;
mod rays;
mod shortcuts;
mod translator;
mod word;

use super::cranelift::CodeModule;
use super::store::{JitResult, Point, Store};
use crate::base::{Budget, Result};
use crate::engine::MAX_AXES;
use crate::ir::{Component, GameId, Program};
use rays::Rays;
use translator::Translator;
use word::{DECLINED, FLAG_VECTOR, MISSING};

/// The most passes through loops that one position may take. They take a fraction of a second.
const FUEL: u64 = 1 << 27;

type Entry = unsafe extern "C" fn(*mut u64) -> i64;

#[derive(Default)]
pub(super) struct Jit {
    /// By game.
    states: Vec<State>,
    words: Vec<u64>,
    /// The flags for the mex, as [`word::SEEN`] describes.
    seen: Vec<u8>,
    stamp: u8,
    rays: Rays,
}

#[derive(Default)]
enum State {
    #[default]
    Untried,
    Unsupported,
    Ready(Box<Compiled>),
}

struct Compiled {
    _module: CodeModule,
    entry: Entry,
    callees: Vec<GameId>,
    wide: bool,
    /// Constant lists, whose addresses are in the code.
    _lists: Vec<Box<[i64]>>,
}

impl Jit {
    /// Compiles `game` unless that has been tried, and says whether code for it is ready.
    pub(super) fn compile(
        &mut self,
        program: &Program,
        store: &mut Store,
        game: GameId,
        budget: &Budget,
    ) -> bool {
        self.states
            .resize_with(program.game_count().max(self.states.len()), State::default);
        let state = &mut self.states[game.0 as usize];
        if matches!(state, State::Untried) {
            *state = translate(program, game, store.wide, budget)
                .map_or(State::Unsupported, |code| State::Ready(Box::new(code)));
        }
        matches!(state, State::Ready(_))
    }

    /// Computes the value of one position from the values in the grids.
    #[inline]
    pub(super) fn run(
        &mut self,
        program: &Program,
        store: &mut Store,
        game: GameId,
        point: &Point,
        budget: &Budget,
    ) -> Result<JitResult> {
        let index = game.0 as usize;
        if matches!(self.states.get(index), Some(State::Ready(code)) if code.wide != store.wide) {
            self.states[index] = State::Untried;
            self.rays.forget();
            self.compile(program, store, game, budget);
        }
        let Some(State::Ready(code)) = self.states.get(index) else {
            return Ok(JitResult::Declined);
        };
        let bound = (store.value_bits + 1).next_power_of_two();
        self.stamp = self.stamp.wrapping_add(1);
        if self.stamp == 0 || self.seen.len() < bound as usize + FLAG_VECTOR {
            self.seen.clear();
            self.seen.resize(bound as usize + FLAG_VECTOR, 0);
            self.stamp = 1;
        }
        let words = &mut self.words;
        words.resize(word::GRIDS + word::PER_GRID * code.callees.len(), 0);
        words[..word::MISSING_GAME].copy_from_slice(&[
            self.seen.as_mut_ptr().expose_provenance() as u64,
            bound,
            self.stamp.into(),
            FUEL,
            0,
            0,
        ]);
        words[word::POINT..word::LANES].copy_from_slice(&point.padded().map(|at| at as u64));
        for (fields, &game) in words[word::GRIDS..]
            .chunks_exact_mut(word::PER_GRID)
            .zip(&code.callees)
        {
            let grid = store.grid(game);
            fields[0] = grid.address().expose_provenance() as u64;
            fields[1..].copy_from_slice(&grid.extents().map(|extent| extent as u64));
            self.rays.note_layout(game, fields);
        }
        self.rays.start_position();
        words[word::RAYS] = (&raw mut self.rays).expose_provenance() as u64;
        // SAFETY: the code touches only `words`, the rays, grid cells whose indices it has checked against the extents just
        // written, its own constant lists, and flags below `bound + FLAG_VECTOR`. It was compiled for this cell width,
        // and for arguments below `Grid::BOUND`, which a `Point` holds.
        let result = unsafe { (code.entry)(words.as_mut_ptr()) };
        budget.spend(1 + (FUEL - words[word::FUEL].min(FUEL)) / 16)?;
        Ok(match result {
            DECLINED => JitResult::Declined,
            MISSING => {
                let game = code.callees[words[word::MISSING_GAME] as usize];
                let args = words[word::POINT..][..program.game(game).params.len()]
                    .iter()
                    .map(|&at| at.into())
                    .collect();
                JitResult::Missing(Component { game, args })
            }
            // Only the interpreter can give the warning for an option that lies partly outside its domain.
            _ if words[word::PARTLY_OUTSIDE] != 0 && program.warning().is_none() => {
                JitResult::Declined
            }
            least => {
                let is_marked = |value: usize| self.seen[value] == self.stamp;
                JitResult::Value(self.rays.mex(least as usize, is_marked) as u64)
            }
        })
    }
}

/// `None` if the rules are better left to the packed form, or the processor is not supported.
fn translate(program: &Program, game: GameId, wide: bool, budget: &Budget) -> Option<Compiled> {
    let callees = program.callees(game);
    let fits = |&id: &GameId| {
        program.game(id).written().is_some()
            && (1..=MAX_AXES).contains(&program.game(id).params.len())
    };
    // The packed form has a running xor for a sum over a range of heaps.
    if program.has_range_sum(game) && program.is_user_game(game) && program.moving(game).len() == 1
    {
        return None;
    }
    if !fits(&game) || !callees.iter().all(fits) {
        return None;
    }
    let mut module = CodeModule::new()?;
    let mut lists = Vec::new();
    let addresses = module.define(1, |_, builder, _, target| {
        let mut translator = Translator::new(builder, program, &callees, wide, budget);
        translator.game(game)?;
        translator.builder.finalize(target);
        lists = translator.lists;
        Some(())
    })?;
    // SAFETY: the function was just built with this signature, in the platform's C convention.
    let entry = unsafe { std::mem::transmute::<*const u8, Entry>(addresses[0]) };
    Some(Compiled {
        _module: module,
        entry,
        callees,
        wide,
        _lists: lists,
    })
}

//! What the solver keeps between questions.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use self_cell::self_cell;

use super::board_shape::BoardShape;
use super::method::{Kind, Method, Setting};
use super::methods::PLAN;
use super::misere_state::MisereState;
use super::move_counters::MoveCounters;
use super::turns::Account;
use crate::base::Result;
use crate::exact::Exact;
use crate::games::catalogue;
use crate::ir::{Alias, Component, GameId, Program};
use crate::law::Laws;
use crate::prove;

/// Answers any number of questions about one program.
pub(crate) struct Solver<'p> {
    pub program: &'p Program,
    pub misere: bool,
    /// Whether `misere` comes from the rules, and so holds only for the positions that can lead to a `misere game`.
    pub(super) follows_declarations: bool,
    /// Under misère play, the solver for normal play, once that has been needed.
    pub(super) normal: Option<Box<Self>>,
    /// Whether an answer may rest on a conjecture.
    pub conjectures: bool,
    /// The catalogue's Nim, and the user's games that are the same.
    pub nims: Vec<GameId>,
    pub(super) exact: Exact,
    pub(super) laws: Rc<Laws>,
    pub(super) misere_state: MisereState<'p>,
    pub(super) aliases: FxHashMap<Component, Alias>,
    /// For each shape of a coin board, whether the rules show that no move leaves it.
    pub(super) closed_boards: FxHashMap<BoardShape, bool>,
    pub(super) move_counters: MoveCounters,
    /// For a game, and the place and the length of its list, the same game on integers, unless that has failed.
    pub(super) unrolled: FxHashMap<(GameId, [usize; 2]), Option<Unrolled>>,
    /// The games whose laws are being sought or checked, so that no answer may rest on one.
    seeking: Vec<GameId>,
    /// By game, from when it is first asked about.
    games: Vec<Option<GameState<'p>>>,
}

self_cell!(
    /// A rewritten program with its own solver.
    pub(super) struct Unrolled {
        owner: Program,
        #[not_covariant]
        dependent: Solver,
    }
);

/// One game's methods, and the effort that it has had.
pub(super) struct GameState<'p> {
    /// In the order of the plan. A method is taken out while it runs.
    methods: Vec<(Kind, Option<Box<dyn Method + 'p>>)>,
    pub account: Account,
    /// What has been spent on showing that its copies cancel.
    pub spent_on_copies: u64,
}

impl<'p> Solver<'p> {
    pub(crate) fn new(program: &'p Program, misere: bool) -> Self {
        Self {
            program,
            misere,
            follows_declarations: false,
            normal: None,
            conjectures: true,
            nims: (0..program.game_count() as u32)
                .map(GameId)
                .filter(|&game| program.is_user_game(game) && prove::is_nim(program, game))
                .chain(catalogue::nim(program))
                .collect(),
            exact: Exact::default(),
            laws: Rc::default(),
            misere_state: MisereState::default(),
            aliases: FxHashMap::default(),
            closed_boards: FxHashMap::default(),
            move_counters: MoveCounters::default(),
            unrolled: FxHashMap::default(),
            seeking: Vec::new(),
            games: std::iter::repeat_with(|| None)
                .take(program.game_count())
                .collect(),
        }
    }

    /// The same solver, with the laws that others of this program have found.
    pub(crate) fn sharing(self, laws: &Rc<Laws>) -> Self {
        Self {
            laws: laws.clone(),
            ..self
        }
    }

    /// Lets the law of a component be sought in the terms that the user wrote it in.
    pub(crate) fn note_aliases(&mut self, aliases: Vec<Alias>) {
        self.aliases.extend(
            aliases
                .into_iter()
                .map(|alias| (alias.component.clone(), alias)),
        );
    }

    pub(super) fn game_state(&mut self, game: GameId) -> &mut GameState<'p> {
        let Self {
            program, misere, ..
        } = *self;
        self.games[game.0 as usize].get_or_insert_with(|| {
            let setting = Setting {
                program,
                game,
                misere,
                moving: program.moving(game),
            };
            let methods = PLAN
                .iter()
                .filter_map(|&(kind, make)| Some((kind, Some(make(&setting)?))));
            GameState {
                methods: methods.collect(),
                account: Account::default(),
                spent_on_copies: 0,
            }
        })
    }

    pub(super) fn may_conjecture(&self, game: GameId) -> bool {
        self.conjectures && !self.is_seeking(game)
    }

    pub(super) fn is_seeking(&self, game: GameId) -> bool {
        self.seeking.contains(&game)
    }

    /// The places of the game's methods of one kind that may be used now.
    pub(super) fn places(&mut self, game: GameId, kind: Kind) -> Vec<usize> {
        let is_allowed = kind != Kind::Law || self.may_conjecture(game);
        let methods = &self.game_state(game).methods;
        (0..methods.len())
            .filter(|&place| is_allowed && methods[place].0 == kind && methods[place].1.is_some())
            .collect()
    }

    /// Lends the solver to the method at `place`, which must not be running.
    pub(super) fn lend<T>(
        &mut self,
        game: GameId,
        place: usize,
        work: impl FnOnce(&mut dyn Method, &mut Self) -> T,
    ) -> T {
        let (kind, slot) = &mut self.game_state(game).methods[place];
        let seeks = *kind == Kind::Law;
        let mut method = slot.take().expect("only idle methods are chosen");
        let result = self.seeking(seeks.then_some(game).as_slice(), |solver| {
            work(&mut *method, solver)
        });
        self.game_state(game).methods[place].1 = Some(method);
        result
    }

    /// The first thing that `ask` gets from the game's idle methods of the kinds wanted.
    #[inline]
    pub(super) fn first<T>(
        &mut self,
        game: GameId,
        kinds: &[Kind],
        mut ask: impl FnMut(&mut dyn Method, &mut Self) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        for place in 0..self.game_state(game).methods.len() {
            let (kind, method) = &self.game_state(game).methods[place];
            let (kind, is_idle) = (*kind, method.is_some());
            if is_idle
                && kinds.contains(&kind)
                && (kind != Kind::Law || self.may_conjecture(game))
                && let Some(found) = self.lend(game, place, &mut ask)?
            {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// Runs `work` with no answer resting on a law of these games.
    #[inline]
    pub(super) fn seeking<T>(&mut self, games: &[GameId], work: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.seeking.len();
        self.seeking.extend(games);
        let result = work(self);
        self.seeking.truncate(before);
        result
    }

    /// Runs `work` with no answer resting on any conjecture.
    pub(super) fn strictly<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let allowed = std::mem::replace(&mut self.conjectures, false);
        let result = work(self);
        self.conjectures = allowed;
        result
    }
}

//! A set of checked games and definitions.

use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Args, Component, DefId, Function, GameId, Move, Node, Op, Piece, Position, Problem, Question,
    Run, Statement, Term, Value,
};
use crate::base::{Budget, Int, Result, Source, Walk};

/// Rules that the language cannot state.
pub(crate) trait NativeRules: Send + Sync {
    /// Fails if the arguments do not describe a position.
    fn admit(&self, args: &[Value], budget: &Budget) -> Result<()>;

    /// Shows each option, as the arguments of its components.
    fn options(
        &self,
        args: &[Value],
        budget: &Budget,
        visit: &mut dyn FnMut(&[Args]) -> Walk,
    ) -> Walk;

    /// The argument that is the heap, if moves change that one and no other.
    fn heap_slot(&self) -> Option<usize> {
        None
    }
}

/// How `@FILE` is read as a game's only or first argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileForm {
    Integers,
    Rows,
    Pairs,
    Drawing,
}

#[derive(Clone)]
pub(crate) struct Game {
    pub name: String,
    pub params: Vec<String>,
    pub misere: bool,
    pub law: Option<Arc<Function>>,
    pub rules: Rules,
}

#[derive(Clone)]
pub(crate) enum Rules {
    Written(Arc<Written>),
    Native(&'static dyn NativeRules),
}

pub(crate) struct Written {
    pub domain: Option<Node>,
    /// In their normal form.
    pub moves: Vec<Move>,
    pub as_written: Vec<Node>,
    /// The same rules in canonical form, once a theorem or a special solver has asked for that.
    pub canonical: OnceLock<Box<Written>>,
    pub slots: usize,
    pub source: Arc<Source>,
}

impl Written {
    /// `domain_of` gives the `where` of each game that the moves call.
    pub(crate) fn new<'d>(
        params: usize,
        domain: Option<Node>,
        as_written: Vec<Node>,
        source: Arc<Source>,
        domain_of: impl Fn(GameId) -> Option<&'d Node>,
    ) -> Self {
        Self {
            slots: as_written
                .iter()
                .chain(&domain)
                .map(Node::frame_size)
                .fold(params, usize::max),
            moves: as_written
                .iter()
                .map(|each| Move::normal(each, params, &domain_of))
                .collect(),
            domain,
            as_written,
            source,
            canonical: OnceLock::new(),
        }
    }
}

impl Game {
    pub(crate) fn written(&self) -> Option<&Written> {
        if let Rules::Written(written) = &self.rules {
            Some(written)
        } else {
            None
        }
    }
}

struct Def {
    function: Function,
    /// The value of a constant, once it has been needed.
    constant: OnceLock<Value>,
}

/// `whole(first, count)` is another way to write the `count` heaps of `member` from `first` up.
#[derive(Clone, Copy)]
pub(crate) struct RunForm {
    pub member: GameId,
    pub whole: GameId,
}

/// What a global name stands for.
#[derive(Clone)]
pub(crate) enum Global {
    /// `least_arity` is the fewest arguments, where a shorter signature exists.
    Game {
        id: GameId,
        params: Vec<String>,
        least_arity: usize,
        file_form: FileForm,
    },
    Def {
        id: DefId,
        params: Option<Vec<String>>,
    },
}

#[derive(Clone, Default)]
pub(crate) struct Program {
    games: Vec<Game>,
    defs: Vec<Arc<Def>>,
    pub globals: FxHashMap<Box<str>, Global>,
    /// The games before this one are the catalogue's.
    first_user_game: usize,
    /// The first warning that any thread has met.
    pub warning: OnceLock<String>,
    pub run_form: Option<RunForm>,
    pub problem: Option<Arc<Problem>>,
    /// For each game, whether it can lead to a `misere game`, once that has been needed.
    leads_to_misere: OnceLock<Vec<bool>>,
}

impl Program {
    #[inline]
    pub(crate) fn game(&self, id: GameId) -> &Game {
        &self.games[id.0 as usize]
    }

    #[inline]
    pub(crate) fn def(&self, id: DefId) -> &Function {
        &self.defs[id.0 as usize].function
    }

    #[inline]
    pub(super) fn constant(&self, id: DefId) -> &OnceLock<Value> {
        &self.defs[id.0 as usize].constant
    }

    pub(crate) fn def_count(&self) -> usize {
        self.defs.len()
    }

    pub(crate) fn game_count(&self) -> usize {
        self.games.len()
    }

    pub(crate) fn game_named(&self, name: &str) -> Option<GameId> {
        if let Some(Global::Game { id, .. }) = self.globals.get(name) {
            Some(*id)
        } else {
            None
        }
    }

    /// The catalogue's game of that name, even if a user's name hides it.
    pub(crate) fn catalogue_game(&self, name: &str) -> Option<GameId> {
        self.games[..self.first_user_game]
            .iter()
            .position(|game| game.name == name)
            .map(|index| GameId(index as u32))
    }

    pub(crate) fn is_user_game(&self, id: GameId) -> bool {
        id.0 as usize >= self.first_user_game
    }

    pub(crate) fn user_games(&self) -> &[Game] {
        &self.games[self.first_user_game..]
    }

    pub(crate) fn is_global(&self, name: &str) -> bool {
        self.globals.contains_key(name)
    }

    pub(crate) fn global_names(&self) -> impl Iterator<Item = &str> {
        self.globals.keys().map(|name| &**name)
    }

    /// Whether the game's name still means it, and no name of the user's hides it.
    pub(crate) fn is_visible(&self, id: GameId) -> bool {
        self.game_named(&self.game(id).name) == Some(id)
    }

    /// A name for a family's variable in the place of a parameter: the parameter's own, unless that means something else.
    pub(crate) fn variable_name(&self, params: &[String], slot: usize) -> String {
        let mut name = params[slot].clone();
        while self.is_global(&name) || name == "_" || name != params[slot] && params.contains(&name)
        {
            name.push('_');
        }
        name
    }

    pub(crate) fn warning(&self) -> Option<&str> {
        self.warning.get().map(String::as_str)
    }

    /// Adds a game whose name has been declared.
    pub(crate) fn add_game(&mut self, game: Game) {
        self.games.push(game);
        self.leads_to_misere.take();
    }

    /// Replaces a game, or adds one after the last, and gives it its name.
    pub(crate) fn put_game(&mut self, id: GameId, game: Game) {
        let global = Global::Game {
            id,
            params: game.params.clone(),
            least_arity: game.params.len(),
            file_form: FileForm::Integers,
        };
        self.globals.insert(game.name.as_str().into(), global);
        match self.games.get_mut(id.0 as usize) {
            Some(old) => *old = game,
            None => self.games.push(game),
        }
        self.leads_to_misere.take();
    }

    /// The name, with as many `_` after it as make it new.
    pub(crate) fn unused_name(&self, name: &str) -> String {
        let mut name = name.to_owned();
        while self.is_global(&name) {
            name.push('_');
        }
        name
    }

    pub(crate) fn add_def(&mut self, function: Function) -> DefId {
        self.defs.push(Arc::new(Def {
            function,
            constant: OnceLock::new(),
        }));
        DefId(self.defs.len() as u32 - 1)
    }

    /// Gives a definition its body, once that has been built with calls of it inside.
    pub(crate) fn replace_def(&mut self, id: DefId, function: Function) {
        self.defs[id.0 as usize] = Arc::new(Def {
            function,
            constant: OnceLock::new(),
        });
    }

    /// Makes the games so far the catalogue, and hides their helpers.
    pub(crate) fn seal(&mut self) {
        self.first_user_game = self.games.len();
        self.globals
            .retain(|_, global| matches!(global, Global::Game { .. }));
    }

    /// Visits every node that the moves and domain of `game` can run, through definitions but not other games. With each
    /// comes whether its slots are those of the game's frame.
    pub(crate) fn walk_rules<'a>(&'a self, game: GameId, visit: &mut impl FnMut(&'a Node, bool)) {
        if let Some(written) = self.game(game).written() {
            self.walk_from(written.as_written.iter().chain(&written.domain), visit);
        }
    }

    fn walk_from<'a>(
        &'a self,
        roots: impl IntoIterator<Item = &'a Node>,
        visit: &mut impl FnMut(&'a Node, bool),
    ) {
        let mut pending: Vec<_> = roots.into_iter().map(|root| (root, true)).collect();
        let mut seen = Vec::new();
        while let Some((root, is_root_frame)) = pending.pop() {
            root.walk(&mut |node| {
                visit(node, is_root_frame);
                match &node.op {
                    Op::Def(id) if !seen.contains(id) => {
                        seen.push(*id);
                        pending.push((&self.def(*id).body, false));
                    }
                    Op::Included(formula) => pending.push((&formula.root, false)),
                    _ => {}
                }
            });
        }
    }

    /// Whether the moves of `game` sum a call over a range.
    pub(crate) fn has_range_sum(&self, game: GameId) -> bool {
        let mut has_one = false;
        self.walk_rules(game, &mut |node, _| has_one |= node.range_sum().is_some());
        has_one
    }

    /// The games that the moves of `game` name.
    pub(crate) fn callees(&self, game: GameId) -> Vec<GameId> {
        let mut callees = if self.game(game).written().is_none() {
            vec![game]
        } else {
            Vec::new()
        };
        self.walk_rules(game, &mut |node, _| match node.op {
            Op::Game(id) if !callees.contains(&id) => callees.push(id),
            _ => {}
        });
        callees
    }

    /// The games that play can reach after a move in `game`.
    pub(crate) fn reachable(&self, game: GameId) -> Vec<GameId> {
        let mut games = self.callees(game);
        let mut seen: FxHashSet<GameId> = games.iter().copied().collect();
        let mut done = 0;
        while let Some(&next) = games.get(done) {
            games.extend(self.callees(next).into_iter().filter(|&id| seen.insert(id)));
            done += 1;
        }
        games
    }

    /// The games that play from `game` can reach, and then `game` itself.
    pub(crate) fn in_play(&self, game: GameId) -> impl Iterator<Item = GameId> {
        self.reachable(game).into_iter().chain([game])
    }

    /// Visits the nodes of an expression, and those of each definition that it leads to.
    pub(crate) fn walk_through_defs<'a>(
        &'a self,
        root: &'a Node,
        visit: &mut impl FnMut(&'a Node),
    ) {
        self.walk_from([root], &mut |node, _| visit(node));
    }

    /// The game of each call in an expression, or in a definition that it leads to.
    pub(crate) fn games_in(&self, root: &Node) -> Vec<GameId> {
        let mut games = Vec::new();
        self.walk_through_defs(root, &mut |node| games.extend(node.called_game()));
        games
    }

    /// Whether the game is a `misere game`, or its moves can lead to one.
    pub(crate) fn leads_to_misere(&self, game: GameId) -> bool {
        let leads = self.leads_to_misere.get_or_init(|| self.misere_sources());
        self.is_user_game(game) && leads[game.0 as usize]
    }

    /// For each game, whether a walk back from the misère games meets it.
    fn misere_sources(&self) -> Vec<bool> {
        let games = (0..self.games.len() as u32).map(GameId);
        let mut leads: Vec<bool> = self.games.iter().map(|game| game.misere).collect();
        let mut callers = vec![Vec::new(); leads.len()];
        let mut pending: Vec<GameId> = games.clone().filter(|&id| self.game(id).misere).collect();
        for caller in games {
            for callee in self.callees(caller) {
                callers[callee.0 as usize].push(caller);
            }
        }
        while let Some(game) = pending.pop() {
            for &caller in &callers[game.0 as usize] {
                if !std::mem::replace(&mut leads[caller.0 as usize], true) {
                    pending.push(caller);
                }
            }
        }
        leads
    }

    /// Whether the rules make the position misère, as they do if one of its games can lead to a `misere game`.
    pub(crate) fn is_misere(&self, position: &[Term]) -> bool {
        position
            .iter()
            .any(|term| self.leads_to_misere(term.piece.sample().game))
    }

    /// The sizes of the numbers in an opening position and in the rules that the games lead to, ascending.
    pub(crate) fn stated_numbers(
        &self,
        opening: Option<&Node>,
        games: impl IntoIterator<Item = GameId>,
    ) -> Vec<i64> {
        fn add(value: &Value, numbers: &mut Vec<i64>) {
            match value {
                Value::List(list) => list.items.iter().for_each(|item| add(item, numbers)),
                Value::Int(number) => numbers.push(number.abs().to_i64().unwrap_or(i64::MAX)),
                _ => {}
            }
        }
        let mut numbers = Vec::new();
        let mut note = |node: &Node| {
            if let Op::Const(value) = &node.op {
                add(value, &mut numbers);
            }
        };
        if let Some(opening) = opening {
            self.walk_through_defs(opening, &mut note);
        }
        for game in games.into_iter().flat_map(|game| self.in_play(game)) {
            self.walk_rules(game, &mut |node, _| note(node));
        }
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }

    /// Whether no move of `game` changes the argument in `slot`, which makes it a parameter of the rules.
    pub(crate) fn is_carried(&self, game: GameId, slot: usize) -> bool {
        let mut carried = self.game(game).written().is_some();
        self.walk_rules(game, &mut |node, is_game_frame| {
            carried &=
                !matches!(node.op, Op::Game(id) if id == game && !(is_game_frame && node.args[slot].is_slot(slot)));
        });
        carried
    }

    /// The arguments that the game's moves change.
    pub(crate) fn moving(&self, game: GameId) -> Vec<usize> {
        match &self.game(game).rules {
            Rules::Written(_) => (0..self.game(game).params.len())
                .filter(|&slot| !self.is_carried(game, slot))
                .collect(),
            Rules::Native(rules) => rules.heap_slot().into_iter().collect(),
        }
    }

    /// The position with each component of the [`RunForm`] as the run that it stands for.
    pub(crate) fn with_runs(&self, mut position: Position) -> Position {
        let Some(RunForm { member, whole }) = self.run_form else {
            return position;
        };
        position.retain_mut(|Term { piece, .. }| {
            let Piece::One(Component { game, args }) = piece else {
                return true;
            };
            let ([Value::Int(first), Value::Int(count)], true) = (&args[..], *game == whole) else {
                return true;
            };
            let template = Component {
                game: member,
                args: args[..1].into(),
            };
            let run = Run {
                template,
                slot: 0,
                first: first.clone(),
                step: Int::ONE,
                count: count.clone(),
            };
            let has_heaps = !run.count.is_zero();
            *piece = Piece::Run(Arc::new(run));
            has_heaps
        });
        position
    }
}

impl Problem {
    /// The games that it names, itself or through definitions.
    pub(crate) fn games(&self, program: &Program) -> Vec<GameId> {
        let mut games = Vec::new();
        for game in self
            .statements
            .iter()
            .flat_map(Statement::nodes)
            .flat_map(|root| program.games_in(root))
        {
            if !games.contains(&game) {
                games.push(game);
            }
        }
        games
    }

    /// Whether a node of some kind stands in its statements, or in a definition that they call.
    fn has(&self, program: &Program, is_sought: impl Fn(&Node) -> bool) -> bool {
        let mut is_found = false;
        for root in self.statements.iter().flat_map(Statement::nodes) {
            program.walk_through_defs(root, &mut |node| is_found |= is_sought(node));
        }
        is_found
    }

    /// Whether it asks `draws`, and so lets play loop.
    pub(crate) fn is_loopy(&self, program: &Program) -> bool {
        self.has(program, |node| node.op == Op::Ask(Question::Draws))
    }

    pub(crate) fn has_board(&self, program: &Program) -> bool {
        self.has(program, |node| matches!(node.op, Op::Board { .. }))
    }

    /// Whether it or one of its games sums a game over a range.
    pub(crate) fn has_range_sum(&self, program: &Program) -> bool {
        let is_run = |node: &Node| {
            program
                .run_form
                .is_some_and(|form| node.called_game() == Some(form.whole))
        };
        let games = self
            .games(program)
            .into_iter()
            .flat_map(|game| program.in_play(game));
        self.has(program, |node| node.range_sum().is_some() || is_run(node))
            || games.into_iter().any(|game| program.has_range_sum(game))
    }
}

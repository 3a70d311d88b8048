//! A set of checked games and definitions.

use std::fmt::Write;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::checker::{Checker, Wanted};
use super::parser::{DefItem, GameItem, Items, Parser};
use super::tree::{Formula, Kind, Named, Node, Op};
use super::{Args, Component, Piece, Term, Value};
use crate::base::{Budget, Error, Result, Source, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct GameId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct DefId(u32);

/// A user's text, and whether `@FILE` in it may read files.
#[derive(Clone, Debug)]
pub(crate) struct Text {
    pub source: Arc<Source>,
    pub reads_files: bool,
}

/// Rules that the language cannot state.
pub(crate) trait NativeRules: Send + Sync {
    /// Fails if the arguments do not describe a position.
    fn admit(&self, args: &[Value], budget: &Budget) -> Result<()>;

    /// Shows each option, as the arguments of its components.
    fn options(&self, args: &[Value], budget: &Budget, visit: &mut dyn FnMut(&[Args]) -> Result<()>) -> Result<()>;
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
    /// The fewest arguments, where a shorter signature exists.
    pub least_arity: usize,
    pub misere: bool,
    pub law: Option<DefId>,
    pub rules: Rules,
}

#[derive(Clone)]
pub(crate) enum Rules {
    Written(Arc<Written>),
    Native(&'static dyn NativeRules),
}

pub(crate) struct Written {
    pub domain: Option<Node>,
    pub moves: Vec<Node>,
    pub slots: usize,
    pub source: Arc<Source>,
}

impl Game {
    pub(crate) fn written(&self) -> Option<&Written> {
        if let Rules::Written(written) = &self.rules { Some(written) } else { None }
    }
}

pub(crate) struct Def {
    pub body: Formula,
    /// The value of a constant, once it has been needed.
    pub cached: OnceLock<Value>,
}

/// What a global name stands for.
#[derive(Clone)]
pub(super) enum Global {
    Game { id: GameId, params: Vec<String>, least_arity: usize, file_form: FileForm },
    Def { id: DefId, params: Option<Vec<String>> },
}

#[derive(Clone, Default)]
pub(crate) struct Program {
    games: Vec<Game>,
    defs: Vec<Arc<Def>>,
    pub(super) globals: FxHashMap<Box<str>, Global>,
    /// The games before this one are the catalogue's.
    first_user_game: usize,
    /// Raised at most once, by whichever thread meets it first.
    pub(super) warning: OnceLock<String>,
}

fn names(named: &[Named]) -> Vec<String> {
    named.iter().map(|name| name.text.to_string()).collect()
}

impl Program {
    #[inline]
    pub(crate) fn game(&self, id: GameId) -> &Game {
        &self.games[id.0 as usize]
    }

    #[inline]
    pub(crate) fn def(&self, id: DefId) -> &Def {
        &self.defs[id.0 as usize]
    }

    pub(super) fn def_kind(&self, id: DefId) -> Kind {
        self.defs.get(id.0 as usize).map_or(Kind::Unknown, |def| def.body.root.kind)
    }

    pub(crate) fn game_count(&self) -> usize {
        self.games.len()
    }

    pub(crate) fn game_named(&self, name: &str) -> Option<GameId> {
        if let Some(Global::Game { id, .. }) = self.globals.get(name) { Some(*id) } else { None }
    }

    /// The catalogue's game of that name, even if a user's name hides it.
    pub(crate) fn catalogue_game(&self, name: &str) -> Option<GameId> {
        self.games[..self.first_user_game].iter().position(|game| game.name == name).map(|index| GameId(index as u32))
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

    /// A name for a family's variable in the place of a parameter: the parameter's own, unless that means something else.
    pub(crate) fn variable_name(&self, game: &Game, slot: usize) -> String {
        let mut name = game.params[slot].clone();
        while self.is_global(&name) || name == "_" || name != game.params[slot] && game.params.contains(&name) {
            name.push('_');
        }
        name
    }

    pub(crate) fn warning(&self) -> Option<&str> {
        self.warning.get().map(String::as_str)
    }

    pub(crate) fn add_native(&mut self, game: Game) {
        self.declare(
            GameId(self.games.len() as u32),
            &game.name,
            game.params.clone(),
            game.least_arity,
            FileForm::Integers,
        );
        self.games.push(game);
    }

    fn declare(&mut self, id: GameId, name: &str, params: Vec<String>, least_arity: usize, file_form: FileForm) {
        self.globals.insert(name.into(), Global::Game { id, params, least_arity, file_form });
    }

    pub(crate) fn set_file_form(&mut self, name: &str, form: FileForm) {
        if let Some(Global::Game { file_form, .. }) = self.globals.get_mut(name) {
            *file_form = form;
        }
    }

    /// Makes the games so far the catalogue, and hides their helpers.
    pub(crate) fn seal(&mut self) {
        self.first_user_game = self.games.len();
        self.globals.retain(|_, global| matches!(global, Global::Game { .. }));
    }

    /// Adds the games and definitions of `texts`, which may refer to each other and hide earlier names.
    pub(crate) fn load(&mut self, texts: &[Text], budget: &Budget) -> Result<()> {
        let parse = |text: &Text| Parser::new(&text.source.text, budget)?.file();
        let parsed = texts.iter().map(|text| Ok((text, parse(text).map_err(|error| error.within(&text.source))?)));
        self.add(parsed.collect::<Result<_>>()?, budget)
    }

    fn add(&mut self, files: Vec<(&Text, Items)>, budget: &Budget) -> Result<()> {
        let (mut games, mut defs) = (self.games.len() as u32.., self.defs.len() as u32..);
        let mut defined = FxHashMap::default();
        for (text, items) in &files {
            let mut all: Vec<&Named> =
                items.games.iter().map(|game| &game.name).chain(items.defs.iter().map(|def| &def.name)).collect();
            all.sort_by_key(|name| name.span.start);
            for name in all {
                if let Some(earlier) = defined.insert(&name.text, &text.source.name) {
                    let error =
                        Error::input(format!("`{}` is defined twice", name.text)).at(name.span).within(&text.source);
                    return Err(error.help(format!("the first definition is in {earlier}")));
                }
            }
            for (game, id) in items.games.iter().zip(&mut games) {
                self.declare(GameId(id), &game.name.text, names(&game.params), game.params.len(), FileForm::Integers);
            }
            for (def, id) in items.defs.iter().zip(&mut defs) {
                self.globals.insert(
                    def.name.text.clone(),
                    Global::Def { id: DefId(id), params: def.params.as_deref().map(names) },
                );
            }
        }
        let mut waiting = Vec::new();
        for (text, items) in files {
            for DefItem { params, body, .. } in items.defs {
                let body =
                    Checker::new(self, text, budget).formula(&params.unwrap_or_default(), body, Wanted::Anything)?;
                self.add_def(body);
            }
            waiting.extend(items.games.into_iter().map(|game| (text, game)));
        }
        waiting.into_iter().try_for_each(|(text, game)| self.add_game(text, game, budget))
    }

    fn add_game(&mut self, text: &Text, item: GameItem, budget: &Budget) -> Result<()> {
        let GameItem { name, params, misere, domain, moves, law } = item;
        let written = Checker::new(self, text, budget).rules(&params, domain, moves)?;
        let law = law.map(|law| self.add_law(text, &params, law, budget)).transpose()?;
        let (rules, params) = (Rules::Written(Arc::new(written)), names(&params));
        let least_arity = params.len();
        self.games.push(Game { name: name.text.into(), params, least_arity, misere, law, rules });
        Ok(())
    }

    fn add_law(&mut self, text: &Text, params: &[Named], law: Node, budget: &Budget) -> Result<DefId> {
        let id = DefId(self.defs.len() as u32);
        self.globals.insert("law".into(), Global::Def { id, params: Some(names(params)) });
        let body = Checker::new(self, text, budget).formula(params, law, Wanted::Law);
        self.globals.remove("law");
        Ok(self.add_def(body?))
    }

    pub(crate) fn add_def(&mut self, body: Formula) -> DefId {
        self.defs.push(Arc::new(Def { body, cached: OnceLock::new() }));
        DefId(self.defs.len() as u32 - 1)
    }

    /// Adds a law of the given variables, and the definitions that come with it.
    pub(crate) fn load_law(&mut self, text: &Text, variables: &[String], budget: &Budget) -> Result<DefId> {
        let parsed = Parser::new(&text.source.text, budget).and_then(Parser::law);
        let (law, defs) = parsed.map_err(|error| error.within(&text.source))?;
        self.add(vec![(text, Items { games: Vec::new(), defs })], budget)?;
        let params: Vec<_> =
            variables.iter().map(|name| Named { text: name.as_str().into(), span: law.span }).collect();
        self.add_law(text, &params, law, budget)
    }

    /// Reads an expression that stands alone. `position` says that it must be one.
    pub(crate) fn formula(&self, text: &Text, position: bool, budget: &Budget) -> Result<Formula> {
        let parsed = Parser::new(&text.source.text, budget).and_then(Parser::whole_expression);
        let root = parsed.map_err(|error| error.within(&text.source))?;
        Checker::new(self, text, budget).formula(&[], root, if position { Wanted::Position } else { Wanted::Anything })
    }

    /// Visits every node that the moves and domain of `game` can run, through definitions but not other games.
    pub(crate) fn walk_rules<'a>(&'a self, game: GameId, visit: &mut impl FnMut(&'a Node, bool)) {
        let Some(written) = self.game(game).written() else { return };
        let mut pending: Vec<_> = written.moves.iter().chain(&written.domain).map(|node| (node, true)).collect();
        let mut seen = Vec::new();
        while let Some((root, own_frame)) = pending.pop() {
            root.walk(&mut |node| {
                visit(node, own_frame);
                match &node.op {
                    Op::Def(id) if !seen.contains(id) => {
                        seen.push(*id);
                        pending.push((&self.def(*id).body.root, false));
                    }
                    Op::Included(formula) => pending.push((&formula.root, false)),
                    _ => {}
                }
            });
        }
    }

    /// The games that the moves of `game` name.
    pub(crate) fn callees(&self, game: GameId) -> Vec<GameId> {
        let mut callees = if self.game(game).written().is_none() { vec![game] } else { Vec::new() };
        self.walk_rules(game, &mut |node, _| match node.op {
            Op::Game(id) if !callees.contains(&id) => callees.push(id),
            _ => {}
        });
        callees
    }

    /// The games that play can reach after a move in `game`.
    pub(crate) fn reachable(&self, game: GameId) -> Vec<GameId> {
        let (mut games, mut done) = (self.callees(game), 0);
        while let Some(&next) = games.get(done) {
            let new: Vec<_> = self.callees(next).into_iter().filter(|id| !games.contains(id)).collect();
            games.extend(new);
            done += 1;
        }
        games
    }

    /// Whether no move of `game` changes the argument in `slot`, which makes it a parameter of the rules.
    pub(crate) fn is_carried(&self, game: GameId, slot: usize) -> bool {
        let mut carried = self.game(game).written().is_some();
        self.walk_rules(game, &mut |node, own_frame| {
            carried &= !matches!(node.op, Op::Game(id) if id == game && !(own_frame && node.args[slot].is_slot(slot)));
        });
        carried
    }

    pub(crate) fn show_component(&self, component: &Component) -> String {
        format!("{}({})", self.game(component.game).name, text::joined(&component.args, ", "))
    }

    /// The position as the language reads it.
    pub(crate) fn show(&self, position: &[Term]) -> String {
        let mut shown = if position.is_empty() { "end".into() } else { String::new() };
        for (index, term) in position.iter().enumerate() {
            shown += if index == 0 { "" } else { " + " };
            if term.copies != 1 {
                let _ = write!(shown, "{} * ", term.copies);
            }
            shown += &self.show_piece(&term.piece);
        }
        shown
    }

    pub(crate) fn show_piece(&self, piece: &Piece) -> String {
        let template = piece.sample();
        let name = &self.game(template.game).name;
        let call = |slots: &[usize], mark: &str| {
            let shown =
                |(slot, arg): (usize, &Value)| if slots.contains(&slot) { mark.into() } else { arg.to_string() };
            format!("{name}({})", text::joined(template.args.iter().enumerate().map(shown), ", "))
        };
        match piece {
            Piece::One(component) => self.show_component(component),
            Piece::Run(run)
                if run.step == 1 && Some(template.game) == self.catalogue_game("nim") && self.is_built_in("quarry") =>
            {
                format!("quarry({}, {})", run.first, run.count)
            }
            Piece::Run(run) if run.step == 1 => {
                format!("sum({} for h in {}..={})", call(&[run.slot], "h"), run.first, run.last())
            }
            Piece::Run(run) => {
                format!(
                    "sum({} for k in 0..<{})",
                    call(&[run.slot], &format!("{} + {} * k", run.first, run.step)),
                    run.count
                )
            }
            Piece::Board(board) => {
                let game = if board.axes.len() == template.args.len() { name.clone() } else { call(&board.axes, "_") };
                let side = if board.marks[0] == 'T' { "tails" } else { "heads" };
                format!("{side}({game}, \"{}\")", text::joined(board.coins.draw(board.marks), "/"))
            }
        }
    }

    /// Whether `name` still means the catalogue's game.
    pub(crate) fn is_built_in(&self, name: &str) -> bool {
        self.game_named(name).is_some_and(|id| !self.is_user_game(id))
    }

    /// Any value as the language reads it.
    pub(crate) fn show_value(&self, value: &Value, budget: &Budget) -> Result<String> {
        budget.spend(1)?;
        Ok(match value {
            Value::Position(position) => self.show(position),
            Value::List(list) => {
                budget.reserve(value.weight(), 32)?;
                let items = list.items.iter().map(|item| self.show_value(item, budget));
                format!("[{}]", items.collect::<Result<Vec<_>>>()?.join(", "))
            }
            _ => budget.spend(value.weight()).map(|()| value.to_string())?,
        })
    }
}

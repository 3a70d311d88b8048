//! Chooses how each position is solved: by a theorem, by exact computation, or by a law.

mod laws;
mod lines;
mod misere;
mod moves;
mod stated;
mod sums;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::report::Certainty;
use crate::base::{Budget, Error, Int, OrLimit, Result, text};
use crate::engine::Search;
use crate::exact::{Components, Exact, Interval};
use crate::games::Native;
use crate::games::catalogue::Entry;
use crate::games::octal::{Code, Heaps, Period};
use crate::lang::{Component, GameId, Machine, Piece, Program, Value};
use crate::law::Verdict;
use crate::nimber::{Mex, Nimber};
pub(crate) use moves::Step;
#[cfg(test)]
pub(crate) use moves::merged;

/// Exact computation counts as cheap for this long: briefly when the arguments are far beyond any table, since only a
/// sparse game can then succeed.
const CHEAP_SECONDS: f64 = 1.0;
const SPARSE_SECONDS: f64 = 0.15;
/// The most positions in a box of arguments that a table might still fill.
const TABLE_VOLUME: u64 = 1 << 32;
/// A box of this many positions is filled at once.
const SMALL_VOLUME: u64 = 1 << 10;

/// An answer, and what it rests on.
#[derive(Clone)]
pub(crate) struct Known {
    pub verdict: Verdict,
    pub basis: Basis,
}

#[derive(Clone)]
pub(crate) enum Basis {
    /// Computed in full from the rules.
    Rules,
    /// The native solver of this game.
    Native(GameId),
    /// The proved period of a take-and-break game.
    Period(Period),
    /// Proved, by what the text names.
    Theorem(Arc<str>),
    /// Conjectured. For each law: its game, and the law with what was checked.
    Law(Arc<[(GameId, String)]>),
}

impl Known {
    fn valued(value: Nimber, basis: Basis) -> Self {
        Self { verdict: Verdict::Value(value), basis }
    }

    pub(crate) fn value(&self) -> Option<&Nimber> {
        if let Verdict::Value(value) = &self.verdict { Some(value) } else { None }
    }

    pub(crate) fn first_wins(&self) -> bool {
        match &self.verdict {
            Verdict::Value(value) => !value.is_zero(),
            Verdict::Winner(first) => *first,
        }
    }
}

impl Basis {
    pub(crate) fn certainty(&self) -> Certainty {
        if matches!(self, Self::Law(_)) { Certainty::Conjectured } else { Certainty::Proved }
    }

    /// Takes on the other basis, but keeps every conjecture.
    pub(crate) fn weaken(&mut self, other: Self) {
        match (&mut *self, other) {
            (Self::Law(own), Self::Law(more)) if !more.iter().all(|law| own.contains(law)) => {
                *own = own.iter().chain(more.iter().filter(|law| !own.contains(law))).cloned().collect();
            }
            (Self::Law(_), _) => {}
            (_, other) => *self = other,
        }
    }
}

/// What the caller can use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Need {
    Value,
    /// The value if it is cheap, and else the winner.
    Either,
    /// The winner, with no effort spent on the value where a theorem gives the winner.
    Winner,
}

/// Answers any number of questions about one program, and keeps what it learns.
pub(crate) struct Solver<'p> {
    pub program: &'p Program,
    pub misere: bool,
    /// Whether an answer may rest on a law that is only conjectured.
    pub conjectures: bool,
    /// By game.
    natives: Vec<Option<Box<dyn Native>>>,
    nim: Option<GameId>,
    exact: Exact,
    search: Option<Search<Component>>,
    whole_search: Option<Search<Vec<Piece>>>,
    /// For each line, named by its member with heap 0 and its slot: its code, if it has one.
    codes: FxHashMap<(Component, usize), Option<Code>>,
    heaps: FxHashMap<Code, Heaps>,
    intervals: FxHashMap<(Component, usize), Option<Interval>>,
    /// For each game, the arguments that its moves change.
    moving: FxHashMap<GameId, Arc<[usize]>>,
    laws: laws::Laws,
}

impl<'p> Solver<'p> {
    pub(crate) fn new(program: &'p Program, misere: bool) -> Self {
        let native = |id: GameId| Entry::named(&program.game(id).name).filter(|_| !program.is_user_game(id))?.solver();
        Self {
            program,
            misere,
            conjectures: true,
            natives: (0..program.game_count() as u32).map(GameId).map(native).collect(),
            nim: program.catalogue_game("nim"),
            exact: Exact::default(),
            search: None,
            whole_search: None,
            codes: FxHashMap::default(),
            heaps: FxHashMap::default(),
            intervals: FxHashMap::default(),
            moving: FxHashMap::default(),
            laws: laws::Laws::default(),
        }
    }

    fn native(&mut self, game: GameId) -> Option<&mut Box<dyn Native>> {
        self.natives[game.0 as usize].as_mut()
    }

    /// A picture of the piece, if it is a board.
    pub(crate) fn drawing(&self, piece: &Piece) -> Option<Vec<String>> {
        match piece {
            Piece::Board(board) => {
                Some(board.coins.draw(board.marks).map(|row| text::joined(row.chars(), " ")).collect())
            }
            Piece::One(component) => self.natives[component.game.0 as usize].as_ref()?.drawing(&component.args),
            Piece::Run(_) => None,
        }
    }

    /// How an answer is known, to follow "by".
    pub(crate) fn method(&self, basis: &Basis) -> String {
        match basis {
            Basis::Rules => "the rules, in full".into(),
            Basis::Native(game) => {
                self.natives[game.0 as usize].as_ref().map(|native| native.method()).unwrap_or_default()
            }
            Basis::Period(Period { period, preperiod, theorem }) => {
                format!("the period {period} from {preperiod}, proved by {theorem}")
            }
            Basis::Theorem(text) => text.to_string(),
            Basis::Law(laws) => text::joined(laws.iter().map(|(_, evidence)| evidence), ", and "),
        }
    }

    /// A sentence for each conjecture that an answer rests on.
    pub(crate) fn conjectures_behind(&self, basis: &Basis) -> Vec<String> {
        let Basis::Law(laws) = basis else { return Vec::new() };
        let sentence = |(game, evidence): &(GameId, String)| match laws.len() {
            1 => format!("This rests on {evidence}."),
            _ => format!("For `{}`, this rests on {evidence}.", self.program.game(*game).name),
        };
        laws.iter().map(sentence).collect()
    }

    fn moving(&mut self, component: &Component) -> Arc<[usize]> {
        let (program, game) = (self.program, component.game);
        let slots = || match program.game(game).written() {
            Some(_) => (0..component.args.len()).filter(|&slot| !program.is_carried(game, slot)).collect(),
            None if program.game(game).name == "octal" => [1].into(),
            None => [].into(),
        };
        self.moving.entry(game).or_insert_with(slots).clone()
    }

    /// The argument that is the heap, in a game whose moves change one integer and nothing else.
    fn heap_slot(&mut self, component: &Component) -> Option<usize> {
        match *self.moving(component) {
            [slot] if matches!(component.args[slot], Value::Int(_)) => Some(slot),
            _ => None,
        }
    }

    /// The value of one component under normal play, or its winner if that is enough.
    pub(crate) fn component(&mut self, component: &Component, need: Need, budget: &Budget) -> Result<Known> {
        if let Some(value) = self.exact.get(component) {
            return Ok(Known::valued(value, Basis::Rules));
        }
        if let Some(known) = self.by_theorem(component, need, budget)? {
            return Ok(known);
        }
        if let Some(known) = self.by_known_heaps(component) {
            return Ok(known);
        }
        // Once a game has needed its law, its other large components are not tried the slow way first.
        if volume(component) > SMALL_VOLUME
            && let Some(known) = self.by_known_law(component, need, budget)?
        {
            return Ok(known);
        }
        let tabulable = volume(component) <= TABLE_VOLUME;
        let cheap = budget.share(0.2, if tabulable { CHEAP_SECONDS } else { SPARSE_SECONDS });
        if let Some(known) = self.by_computing(component, &cheap).or_limit()? {
            return Ok(known);
        }
        let provable = match self.heap_slot(component) {
            Some(slot) => self.heaps(component, slot, budget)?.is_some_and(|heaps| heaps.can_prove()),
            None => false,
        };
        if provable && let Some(known) = self.by_computing(component, &budget.share(0.6, 600.0)).or_limit()? {
            return Ok(known);
        }
        if self.program.is_user_game(component.game)
            && !self.program.reachable(component.game).contains(&component.game)
            && let Some(known) = self.by_one_step(component, budget).or_limit()?
        {
            return Ok(known);
        }
        let seen =
            match self.by_law(component, need, &budget.share(if tabulable { 0.4 } else { 0.9 }, f64::INFINITY))? {
                Ok(known) => return Ok(known),
                Err(seen) => seen,
            };
        // Far beyond any table only a sparse game can still succeed, and it gets a few seconds.
        let rest = if tabulable || provable || seen.is_none() { budget.clone() } else { budget.slice(3.0) };
        self.by_computing(component, &rest).map_err(|error| self.explain_limit(error, component, seen))
    }

    fn explain_limit(&self, error: Error, component: &Component, seen: Option<String>) -> Error {
        let shown = text::shortened(&self.program.show_component(component));
        match seen.filter(|_| error.is_exhaustion()) {
            Some(seen) => Error::limit(format!("{shown} is beyond exact computation within the limits, and {seen}"))
                .help("`--time SECONDS` and `--memory SIZE` raise the limits"),
            None => error,
        }
    }

    fn by_theorem(&mut self, component: &Component, need: Need, budget: &Budget) -> Result<Option<Known>> {
        let (program, basis) = (self.program, Basis::Native(component.game));
        let placed = |error: Error| {
            error.note(|| format!("at the position {}", text::shortened(&program.show_component(component))))
        };
        let Some(native) = self.native(component.game) else { return Ok(None) };
        if let Some(value) = native.value(&component.args, budget).map_err(placed)? {
            return Ok(Some(Known::valued(value, basis)));
        }
        let Some(winning) = native.winning_move(&component.args, budget).map_err(placed)? else { return Ok(None) };
        let small = volume(component) <= 1 << 24;
        match need {
            Need::Value if winning.is_none() => Ok(Some(Known::valued(Nimber::ZERO, basis))),
            Need::Value
                if volume(component) > TABLE_VOLUME
                    && self.by_computing(component, &budget.share(0.2, CHEAP_SECONDS)).or_limit()?.is_none() =>
            {
                let shown = text::shortened(&program.show_component(component));
                Err(Error::limit(format!(
                    "only the winner of {shown} is known, and its value is too costly to compute"
                ))
                .help("a sum needs the value of each component: solve this one alone"))
            }
            Need::Value => self.by_computing(component, budget).map(Some),
            Need::Either if winning.is_none() => Ok(Some(Known::valued(Nimber::ZERO, basis))),
            Need::Either
                if small
                    && let Some(known) =
                        self.by_computing(component, &budget.share(0.2, CHEAP_SECONDS)).or_limit()? =>
            {
                Ok(Some(known))
            }
            _ => Ok(Some(Known { verdict: Verdict::Winner(winning.is_some()), basis })),
        }
    }

    /// For a game that only leads to others: the mex of its options, however each is known.
    fn by_one_step(&mut self, component: &Component, budget: &Budget) -> Result<Known> {
        let (mut mex, mut basis) = (Mex::default(), Basis::Rules);
        let mut options = Vec::new();
        Machine::new(self.program, budget).options(component, &mut |option| {
            options.push(option.to_vec());
            if options.len() > 1000 { Err(Error::limit("too many options")) } else { Ok(()) }
        })?;
        for option in options {
            let (value, option_basis) = self.sum_value(&option, budget)?;
            mex.insert(&value);
            basis.weaken(if let Basis::Law(_) = option_basis { option_basis } else { Basis::Rules });
        }
        Ok(Known::valued(mex.least().into(), basis))
    }

    /// Exact computation by the best method for the game, until the budget ends. A later call carries on from there.
    fn by_computing(&mut self, component: &Component, budget: &Budget) -> Result<Known> {
        if let Some(slot) = self.heap_slot(component)
            && let Some(known) = self.on_line(component, slot, budget)?
        {
            return Ok(known);
        }
        let integers = component.args.iter().all(|arg| matches!(arg, Value::Int(_)));
        let mut seconds = 0.1;
        // Neither method is always the faster, and both keep their work, so they take turns of doubling length.
        loop {
            let turn = budget.slice(seconds);
            match self.descend(component, &turn) {
                Err(error) if error.kind() == crate::ErrorKind::Limit && turn.seconds_left() == 0.0 => {
                    budget.check()?
                }
                finished => return finished.map(|value| Known::valued(value, Basis::Rules)),
            }
            let turn = budget.slice(seconds);
            if integers {
                self.exact.sweep(self.program, component, &turn).or_limit()?;
            } else if self.program.reachable(component.game).iter().all(|game| self.natives[game.0 as usize].is_none())
            {
                let rules = Components { program: self.program, budget: &turn };
                let searched = self.search.get_or_insert_with(Search::new).pruned_value(&rules, component, &turn);
                if let Some(value) = searched.or_limit()?.flatten() {
                    return Ok(Known::valued(value.into(), Basis::Theorem("a search of the rules".into())));
                }
            }
            seconds *= 2.0;
        }
    }

    /// The value from the rules, with the catalogue's theorems for any of its games that they lead to.
    fn descend(&mut self, component: &Component, budget: &Budget) -> Result<Nimber> {
        let mut exact = std::mem::take(&mut self.exact);
        let value =
            exact.value(self.program, component, &mut |piece, budget| self.by_table_or_formula(piece, budget), budget);
        self.exact = exact;
        value
    }
}

/// How many positions lie in the box below a component's integers, in lists too.
fn volume(component: &Component) -> u64 {
    fn of_value(value: &Value) -> u64 {
        match value {
            Value::Int(int) => (int.abs() + Int::ONE).saturate(),
            Value::List(list) => list.items.iter().fold(1, |volume, item| volume.saturating_mul(of_value(item))),
            _ => 1,
        }
    }
    component.args.iter().fold(1, |volume, arg| volume.saturating_mul(of_value(arg)))
}

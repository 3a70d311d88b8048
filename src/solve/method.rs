//! What a way of solving a game must offer, and what it may ask for.

use super::grounds::{Answer, Grounded};
use crate::base::{Budget, Result};
use crate::engine::Column;
use crate::exact::Exact;
use crate::games::octal::Period;
use crate::ir::{Alias, Board, Component, GameId, Piece, Position, Program, Run, Term};
use crate::law::{Finding, Law, Oracle, Request, Subject};
use crate::nimber::Nimber;

/// What the caller can use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Need {
    Value,
    /// The value if it is cheap, and else the winner.
    Either,
    /// The winner, with no effort spent on the value where a theorem gives the winner.
    Winner,
}

/// A game, as a method is first shown it.
pub(super) struct Setting<'p> {
    pub program: &'p Program,
    pub game: GameId,
    pub misere: bool,
    /// The arguments that its moves change.
    pub moving: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Exact, and made for games of one form. While one applies, no general method gets a turn.
    Special,
    /// Exact, for any game. These take turns with each other.
    General,
    /// Its answers are conjectures. These get as much effort as all the exact ones together.
    Law,
}

pub(super) enum Progress<T> {
    Found(T),
    /// Another turn may bring more. Running out of the turn says the same.
    Unfinished,
    /// No effort will bring an answer. A search says what it saw.
    Declined(Option<String>),
}

impl<T> From<Option<T>> for Progress<T> {
    fn from(found: Option<T>) -> Self {
        found.map_or(Self::Declined(None), Self::Found)
    }
}

/// How likely an unfinished exact method is to finish.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Outlook {
    Fair,
    /// It gains from every thread, and a law is too unlikely to take turns with. Laws get only a quick pass.
    Alone,
    /// It leads to a theorem that is worth waiting for.
    Provable,
    /// At its present rate it will never finish.
    Bleak,
}

pub(super) enum Reached {
    Option(Position),
    /// Another method, or a scan of the options, may find it.
    Unknown,
    /// The option is there, but cannot be found or written within the limits.
    Beyond,
}

/// One way to solve one game. It keeps what it learns, for all the game's components.
///
/// Every function has a default that knows nothing.
pub(super) trait Method {
    /// An answer from a theorem, or from what earlier turns have learnt. It may be for the winner alone.
    fn recall(
        &mut self,
        _: &Component,
        _: Need,
        _: &mut dyn SolverContext,
        _: &Budget,
    ) -> Result<Option<Answer>> {
        Ok(None)
    }

    /// Works toward an answer until `turn` runs out, and carries on from there at the next call.
    fn advance(
        &mut self,
        _: &Component,
        _: Need,
        _: &mut dyn SolverContext,
        _turn: &Budget,
    ) -> Result<Progress<Answer>> {
        Ok(Progress::Declined(None))
    }

    /// Asked after a turn that was not enough.
    fn outlook(&self, _: &Component, _: &mut dyn SolverContext) -> Outlook {
        Outlook::Fair
    }

    /// An option with the value `target`, which is less than the component's. For 0, any lost option.
    fn reach(
        &mut self,
        _: &Component,
        _target: &Nimber,
        _: &mut dyn SolverContext,
        _: &Budget,
    ) -> Result<Reached> {
        Ok(Reached::Unknown)
    }

    /// Whether it shows, with little work, that all play from the component ends and meets no fault.
    fn vouches(&mut self, _: &Component, _: &Budget) -> Result<bool> {
        Ok(false)
    }

    /// The value of a run or a board, where a formula gives it at once.
    fn whole(&mut self, _: &Piece, _: &Budget) -> Result<Option<Grounded<Nimber>>> {
        Ok(None)
    }

    /// Where [`Method::whole`] values a board: the coins of a move that changes its value by `total`, if few enough.
    fn turning(
        &mut self,
        _: &Board,
        _total: &Nimber,
        _: &Budget,
    ) -> Result<Option<Vec<[usize; 2]>>> {
        Ok(None)
    }

    /// Works toward a law of one variable for the line that the run lies on.
    fn line_law(
        &mut self,
        _: &Run,
        _: Need,
        _: &mut dyn SolverContext,
        _turn: &Budget,
    ) -> Result<Progress<Grounded<Law>>> {
        Ok(Progress::Declined(None))
    }

    /// Its own table of the run's line.
    fn table(&mut self, _: &Run, _: &Budget) -> Result<Option<&mut dyn LineTable>> {
        Ok(None)
    }
}

/// The values of a line from heap 0, with 0 outside the domain.
pub(super) trait LineTable {
    fn values(&self) -> &Column;

    /// Grows toward `length` values. It may stop short, at a period or where the method no longer applies.
    fn extend(&mut self, length: u64, budget: &Budget) -> Result<()>;

    /// Takes the values of the next heaps from an earlier run, and says whether it did.
    fn adopt(&mut self, values: &Column, skipped: usize, budget: &Budget) -> Result<bool>;

    fn period(&self) -> Option<Period> {
        None
    }
}

/// The solver, as its methods see it. A method that is running is left out of whatever it asks for.
pub(super) trait SolverContext: Oracle {
    /// Asks the law service about a family whose members are all played under the solver's convention.
    fn law(&mut self, subject: &Subject, request: Request, turn: &Budget) -> Result<Finding>;

    /// The values of all games that have been computed from their rules.
    fn computed(&mut self) -> &mut Exact;

    /// The value of a piece, where a special method gives it.
    fn special_value(&mut self, piece: &Piece, budget: &Budget) -> Result<Option<Nimber>>;

    fn sum_value(&mut self, position: &[Term], budget: &Budget) -> Result<Grounded<Nimber>>;

    fn misere_search(&mut self, position: &[Term], budget: &Budget) -> Result<Answer>;

    /// Whether [`SolverContext::misere_search`] is working toward a period that would cover the component.
    fn seeks_misere_period(&self, component: &Component) -> bool;

    /// How the user wrote the component, if it was by a definition.
    fn alias(&self, component: &Component) -> Option<&Alias>;
}

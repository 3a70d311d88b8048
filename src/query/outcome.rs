//! Solving a position in which play may loop.

use std::fmt;

use serde::Serialize;

use super::as_json;
use super::report::lines;
use super::solve::NO_MOVE;
use super::{Certainty, Context, Move, Player, Time};
use crate::Nimber;
use crate::base::{Error, OrLimit, Result};
use crate::engine::Standing;
use crate::solve::{Draws, Grounds, Solver};

/// Who wins a position where endless play is a draw. It displays as the command prints it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// Who wins with best play, or `None` for a draw.
    #[serde(serialize_with = "as_json::winner_or_draw")]
    pub winner: Option<Player>,
    /// The Nim heap that the position equals, if there is one.
    #[serde(with = "as_json::OptionalNumber")]
    pub value: Option<Nimber>,
    /// How far the answer can be trusted.
    pub certainty: Certainty,
    /// A winning move. A player who always makes the move given wins in finitely many.
    #[serde(rename = "move")]
    pub winning_move: Option<Move>,
    /// What a conjecture rests on, what is assumed, and why a move is missing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// Likely slips in the rules.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let result = match self.winner {
            Some(Player::First) => "First player wins",
            Some(Player::Second) => "Second player wins",
            None => "Best play is a draw",
        };
        match &self.value {
            Some(value) => write!(f, "{result} (value {value}, {}).", self.certainty)?,
            None => write!(f, "{result} ({}).", self.certainty)?,
        }
        self.winning_move
            .iter()
            .try_for_each(|step| write!(f, "\nMove: {step:#}"))?;
        lines(f, "", &self.notes)
    }
}

impl Context {
    /// Solves a position in which play may loop, under normal play. A draw is found only if play reaches finitely
    /// many components.
    ///
    /// ```
    /// let outcome = sprague::Context::new().outcome("graph([(1, 2), (2, 1), (2, 0)], 2) + nim(1)")?;
    /// assert_eq!(outcome.winner, Some(sprague::Player::Second));
    /// assert_eq!(sprague::Context::new().outcome("graph([(1, 1)], 1)")?.winner, None);
    /// # Ok::<(), sprague::Error>(())
    /// ```
    pub fn outcome(&self, position: &str) -> Result<Outcome> {
        let session = self.open(Time::Limited)?;
        let (position, mut solver) = session.position(position)?;
        require_normal_play(&solver)?;
        let mut draws = Draws::new(&mut solver, &session.budget);
        let mut grounds = Grounds::default();
        let sum = draws.sum(&position)?;
        let (loopy, is_whole) = draws.label(std::slice::from_ref(&sum))?;
        let loopy = loopy.on(&mut grounds);
        let standing = loopy.standing(&sum);
        let winner = winner(&standing);
        let is_won = winner == Some(Player::First);
        let mut step = None;
        if is_won {
            step = draws
                .winning_step(&loopy, &position, &mut grounds)
                .or_any_limit()?
                .flatten();
        }
        let mut notes = grounds.notes(&session.program);
        if standing == Standing::Won && !is_whole {
            notes.push("Only the winner is known, since not all play was followed.".into());
        }
        if is_won && step.is_none() {
            notes.push(NO_MOVE.into());
        }
        Ok(Outcome {
            winner,
            value: if let Standing::Value(value) = standing {
                Some(value)
            } else {
                None
            },
            certainty: Certainty::of(&grounds),
            winning_move: step.map(|step| Move::new(&session.program, &position, &step)),
            notes,
            warnings: session.warnings(),
        })
    }
}

pub(super) fn winner(standing: &Standing) -> Option<Player> {
    match standing {
        Standing::Value(value) => Some(Player::winner(!value.is_zero())),
        Standing::Won => Some(Player::First),
        Standing::Drawn => None,
    }
}

pub(super) fn require_normal_play(solver: &Solver) -> Result<()> {
    if solver.misere {
        Err(Error::input(
            "`--draws` is for normal play, so misère play does not go with it",
        ))
    } else {
        Ok(())
    }
}

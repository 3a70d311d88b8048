//! What a theorem or a special solver can say about a game of the catalogue.

use crate::base::{Budget, Result};
use crate::lang::{Args, Value};
use crate::nimber::Nimber;

/// The components that a move leaves, each given by its arguments in the same game.
pub(crate) type Leaves = Vec<Args>;

/// A solver for one game under normal play. Its answers are proved, and it may keep tables between calls.
///
/// The arguments lie in the game's domain, but may have the wrong type, which is an input error.
pub(crate) trait Native: Send {
    /// How the last value was known, to follow "by", such as `Bouton's theorem`.
    fn method(&self) -> String;

    /// The value, or `None` to leave it to the rules.
    fn value(&mut self, args: &[Value], budget: &Budget) -> Result<Option<Nimber>>;

    /// A move to the value `target`, which is less than the value. `None` leaves the search for one to the rules.
    fn reach(&mut self, _args: &[Value], _target: &Nimber, _budget: &Budget) -> Result<Option<Leaves>> {
        Ok(None)
    }

    /// For a game whose winner is known at any size though its value is not: a winning move, or `Some(None)` if the
    /// position is lost.
    fn winning_move(&mut self, _args: &[Value], _budget: &Budget) -> Result<Option<Option<Leaves>>> {
        Ok(None)
    }

    /// The rows of a picture of the position, for games played on a board small enough to draw.
    fn drawing(&self, _args: &[Value]) -> Option<Vec<String>> {
        None
    }
}

//! What a theorem or a special solver can say about a game of the catalogue.

use crate::base::{Budget, Int, Result};
use crate::ir::{Args, Coins, Component, GameId, Position, Value};
use crate::nimber::Nimber;

/// The components that a move leaves, each given by its arguments in the same game.
pub(crate) type Leaves = Vec<Args>;

/// Who wins a position: a P-position is lost, and an N-position comes with what a winning move leaves.
pub(crate) enum OutcomeClass {
    Lost,
    WonBy(Leaves),
}

/// A solver for one game under normal play. Its answers are proved, and it may keep tables between calls.
///
/// The arguments lie in the game's domain, but may have the wrong type, which is an input error.
pub(crate) trait Native: Send {
    /// The reason for the last value, as it follows "by" in a report, such as `Bouton's theorem`.
    fn method(&self) -> &'static str;

    /// The value, or `None` to leave it to the rules.
    fn value(&mut self, _args: &[Value], _budget: &Budget) -> Result<Option<Nimber>> {
        Ok(None)
    }

    /// A move to the value `target`, which is less than the value. `None` leaves the search for one to the rules.
    fn reach(
        &mut self,
        _args: &[Value],
        _target: &Nimber,
        _budget: &Budget,
    ) -> Result<Option<Leaves>> {
        Ok(None)
    }

    /// Like [`Native::reach`], for games whose moves leave more components than could be listed one by one.
    fn move_to(
        &mut self,
        from: &Component,
        target: &Nimber,
        budget: &Budget,
    ) -> Result<Option<Position>> {
        Ok(self
            .reach(&from.args, target, budget)?
            .map(|leaves| position(from.game, leaves)))
    }

    /// Every option, where that is quicker than running the rules.
    fn options(&mut self, _args: &[Value], _budget: &Budget) -> Result<Option<Vec<Leaves>>> {
        Ok(None)
    }

    /// For a game of one heap, the xor of the values of all heaps below `end`.
    fn xor_below(&self, _end: &Int) -> Option<Nimber> {
        None
    }

    /// Who wins, where that is known or found more easily than the value.
    fn outcome(&mut self, _args: &[Value], _budget: &Budget) -> Result<Option<OutcomeClass>> {
        Ok(None)
    }

    /// Whether under misère play too, each component is as good as the Nim heap of its value.
    ///
    /// That is so if a component of the value 0 has no move, one of the value 1 can only end play, and any other can
    /// move to either. [`Native::reach`] must then give those moves for the targets 0 and 1.
    fn plays_as_nim(&self) -> bool {
        false
    }

    /// Whether a value may take a long search, though the arguments are already known to be sound.
    fn searches(&self) -> bool {
        false
    }

    /// For a game that [searches](Native::searches), whether the value is unlikely to be found in the usual time.
    fn has_far_value(&self, _args: &[Value], _budget: &Budget) -> bool {
        false
    }

    /// Whether it is a coin game whose moves turn only coins between the first and the one moved from.
    fn stays_on_board(&self) -> bool {
        false
    }

    /// The value of a whole board, where that is quicker than adding up its coins.
    fn board_value(&self, _coins: &Coins, _budget: &Budget) -> Result<Option<Nimber>> {
        Ok(None)
    }

    /// For a game with a [`Native::board_value`], the coins of a move that changes that value by xor `total`. It is
    /// `None` if they are too many to list.
    fn board_move(
        &self,
        _coins: &Coins,
        _total: &Nimber,
        _budget: &Budget,
    ) -> Result<Option<Vec<[usize; 2]>>> {
        Ok(None)
    }

    /// The rows of a picture of the position, for games played on a board small enough to draw.
    fn drawing(&self, _args: &[Value]) -> Option<Vec<String>> {
        None
    }
}

/// The sum of `leaves` as components of `game`.
pub(crate) fn position(game: GameId, leaves: Leaves) -> Position {
    leaves
        .into_iter()
        .map(|args| Component { game, args }.into())
        .collect()
}

/// One component with these integer arguments.
pub(super) fn component<const N: usize>(args: [Int; N]) -> Args {
    args.into_iter().map(Value::Int).collect()
}

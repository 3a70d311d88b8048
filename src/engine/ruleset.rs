//! What the engine needs to know about a game.

use std::fmt::Debug;
use std::hash::Hash;

use crate::base::{Error, Halt, Result, Walk};

/// The rules of an impartial game in which every line of play ends.
///
/// An option is a sum of independent components, which covers taking, splitting and coin turning. The engine compares
/// positions exactly, so it helps to give equivalent positions one form.
///
/// ```
/// use sprague::{Context, Result, Ruleset};
///
/// /// Knock down one pin, or two neighbours.
/// struct Kayles;
///
/// impl Ruleset for Kayles {
///     type Position = u32;
///
///     fn options(&self, &pins: &u32, visit: &mut impl FnMut(&[u32]) -> Result<()>) -> Result<()> {
///         for rest in pins.saturating_sub(2)..pins {
///             for left in 0..=rest / 2 {
///                 visit(&[left, rest - left])?;
///             }
///         }
///         Ok(())
///     }
/// }
///
/// assert_eq!(Context::new().search(&Kayles, &[27])?.value, 8.into());
/// # Ok::<(), sprague::Error>(())
/// ```
pub trait Ruleset: Sync {
    /// One component.
    type Position: Clone + Eq + Hash + Debug + Send + Sync;

    /// Shows each option of `position` to `visit`, and passes on any error that it returns.
    fn options(
        &self,
        position: &Self::Position,
        visit: &mut impl FnMut(&[Self::Position]) -> Result<()>,
    ) -> Result<()>;

    /// Roughly how hard `position` is, such as its number of cells. The search tries small positions first.
    fn size(&self, _position: &Self::Position) -> u32 {
        0
    }

    /// The value of `position`, if it is known without search.
    fn known(&self, _position: &Self::Position) -> Option<u64> {
        None
    }

    /// Another position with the same value, to be searched in place of `position`, or `None` to search that itself.
    ///
    /// It is asked only when `position` is about to be searched, so it may do more work than listing one option should.
    fn equivalent(&self, _position: &Self::Position) -> Result<Option<Self::Position>> {
        Ok(None)
    }

    /// How errors name `position`.
    fn describe(&self, position: &Self::Position) -> String {
        format!("{position:?}")
    }
}

/// Shows the options of `position` to a visitor that may stop.
///
/// A [`Ruleset`] can be ended early only by an error, so a stand-in passes through it while the [`Halt`] waits here.
#[inline]
pub(crate) fn each_option<R: Ruleset>(
    rules: &R,
    position: &R::Position,
    mut visit: impl FnMut(&[R::Position]) -> Walk,
) -> Walk {
    let mut halt = None;
    let listed = rules.options(position, &mut |option| match visit(option) {
        Ok(()) => Ok(()),
        Err(Halt::Failed(error)) => Err(error),
        Err(Halt::Stopped) => {
            halt = Some(Halt::Stopped);
            Err(Error::limit(String::new()))
        }
    });
    listed.map_err(|error| halt.unwrap_or_else(|| error.into()))
}

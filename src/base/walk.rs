//! Enumerations that their visitor can end early.
//!
//! A visitor and the enumeration that calls it both return a [`Walk`], so `?` passes on a stop as it does a failure.
//! A [`Halt`] does not convert to an [`Error`], so whoever starts an enumeration must say what a stop means.

use super::{Error, Result};

/// Why an enumeration ended before its last item.
#[derive(Debug)]
pub(crate) enum Halt {
    /// The visitor has seen enough.
    Stopped,
    Failed(Error),
}

impl From<Error> for Halt {
    #[inline]
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// The result of an enumeration, or of one visit in it.
pub(crate) type Walk<T = ()> = Result<T, Halt>;

/// Ends the enumeration if `is_enough`.
#[inline]
pub(crate) fn stop_if(is_enough: bool) -> Walk {
    if is_enough {
        Err(Halt::Stopped)
    } else {
        Ok(())
    }
}

/// What the caller of an enumeration can make of its [`Walk`].
pub(crate) trait Walked: Sized {
    /// Whether the visitor stopped the enumeration.
    fn stopped(self) -> Result<bool>;

    /// Passes on a failure, for a caller to whom a stop and the last item are alike.
    #[inline]
    fn finished(self) -> Result<()> {
        self.stopped().map(drop)
    }

    /// Changes a failure, and leaves a stop as it is.
    fn map_failure(self, change: impl FnOnce(Error) -> Error) -> Self;
}

impl Walked for Walk {
    #[inline]
    fn stopped(self) -> Result<bool> {
        match self {
            Ok(()) => Ok(false),
            Err(Halt::Stopped) => Ok(true),
            Err(Halt::Failed(error)) => Err(error),
        }
    }

    #[inline]
    fn map_failure(self, change: impl FnOnce(Error) -> Error) -> Self {
        match self {
            Err(Halt::Failed(error)) => Err(change(error).into()),
            other => other,
        }
    }
}

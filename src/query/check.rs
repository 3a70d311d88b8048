//! Holding a law against the rules.

use std::fmt;

use num_bigint::BigUint;
use serde::Serialize;

use super::as_json;
use super::{Context, Time};
use crate::base::{Error, Result, text};
use crate::law::{self, Subject};

/// A request to compare a law with the rules.
///
/// ```
/// use sprague::{Check, Context};
///
/// let mut request = Check::new("kayles(n) for n in 0..=20");
/// request.law = Some("n".into());
/// let counterexample = Context::new().check(&request)?.counterexample.unwrap();
/// assert_eq!((counterexample.at[0].1.as_str(), counterexample.expected.as_str()), ("4", "1"));
/// # Ok::<(), sprague::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Check {
    /// A position with variables, a game's name, a code, or nothing if the rules define one game.
    pub family: String,
    /// The last value of the variables that have no clause. By default, as far as about two seconds of work reach.
    pub to: Option<BigUint>,
    /// An expression in the variables, or what `find` printed. By default, the game's own `law`.
    pub law: Option<String>,
}

impl Check {
    /// A request to check the game's own law.
    pub fn new(family: impl Into<String>) -> Self {
        Self {
            family: family.into(),
            ..Self::default()
        }
    }
}

/// The answer to a [`Check`]. It displays as the command prints it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Verification {
    /// The least position at which the law is wrong, if one was found.
    pub counterexample: Option<Counterexample>,
    /// How far the law was checked.
    pub evidence: String,
    /// Likely slips in the rules.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// A position at which a law and the rules differ.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Counterexample {
    /// Each variable's name and value.
    #[serde(with = "as_json::Variables")]
    pub at: Vec<(String, String)>,
    /// What the rules give, or `unknown` if the position is too large to solve.
    #[serde(with = "as_json::Value")]
    pub expected: String,
    /// What the law gives.
    #[serde(with = "as_json::Value")]
    pub got: String,
    /// Some of the position's options, each with its value.
    #[serde(with = "as_json::Options")]
    pub options: Vec<(String, String)>,
}

/// What a counterexample says that the rules give, where that could not be computed.
const UNKNOWN: &str = "unknown";

impl Counterexample {
    pub(super) fn new(
        law::Counterexample {
            at,
            expected,
            got,
            options,
        }: law::Counterexample,
    ) -> Self {
        Self {
            at,
            expected: expected.unwrap_or_else(|| UNKNOWN.into()),
            got,
            options,
        }
    }

    /// Whether the position's true value is known. If not, the options have the law's own values, and those contradict
    /// `got`. The law is then wrong at the position or at one of its options.
    pub fn is_solved(&self) -> bool {
        self.expected != UNKNOWN
    }
}

impl Verification {
    /// Whether no counterexample was found.
    pub fn holds(&self) -> bool {
        self.counterexample.is_none()
    }
}

impl fmt::Display for Verification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.counterexample {
            Some(counterexample) => counterexample.write(f),
            None => write!(f, "No counterexample: it {}.", self.evidence),
        }
    }
}

impl Counterexample {
    pub(super) fn write(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            at,
            expected,
            got,
            options,
        } = self;
        let at = text::joined(
            at.iter().map(|(name, value)| format!("{name} = {value}")),
            ", ",
        );
        let heading = if self.is_solved() {
            write!(
                f,
                "Counterexample at {at}: the rules give {expected}, but the law gives {got}."
            )?;
            "\nOptions, with their values:"
        } else {
            write!(
                f,
                "Counterexample at {at} or at one of its options: the law gives {got}, which its own values for the options contradict."
            )?;
            "\nOptions, with the law's values:"
        };
        let width = options
            .iter()
            .map(|(option, _)| option.chars().count())
            .max()
            .unwrap_or(0);
        f.write_str(if options.is_empty() { "" } else { heading })?;
        options
            .iter()
            .try_for_each(|(option, value)| write!(f, "\n  {option:width$}  {value}"))
    }
}

impl Context {
    /// Compares a law with the rules, from the smallest position up.
    pub fn check(&self, request: &Check) -> Result<Verification> {
        let mut session = self.open(Time::Limited)?;
        let family = session.family_to(&request.family, request.to.as_ref())?;
        let given = request
            .law
            .as_ref()
            .map(|law| session.read_law("law", law, &family.variables))
            .transpose()?;
        let (subject, mut solver) = session.subject(&family, request.to.as_ref());
        let law = given
            .or_else(|| subject.stated_law())
            .ok_or_else(|| no_stated_law(&subject))?;
        let checked = solver.check(&subject, &law, &session.budget)?;
        let counterexample = checked.counterexample.map(Counterexample::new);
        Ok(Verification {
            counterexample,
            evidence: checked.evidence,
            warnings: session.warnings(),
        })
    }
}

fn no_stated_law(subject: &Subject) -> Error {
    let cause = match subject
        .family
        .called_game()
        .map(|game| subject.program.game(game))
    {
        None => "the family is not one game, so it has no law of its own".into(),
        Some(game) if game.law.is_none() => format!("`{}` has no `law` clause", game.name),
        Some(game) => format!("the law of `{}` is stated for normal play", game.name),
    };
    Error::input(cause).help("give one with `--law TEXT`, or a program with `--program COMMAND`")
}

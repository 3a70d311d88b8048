//! Finding the law of a family.

use std::fmt;

use num_bigint::{BigInt, BigUint};
use serde::Serialize;

use super::as_json;
use super::report::{integer, natural};
use super::{Certainty, Context, Player, Session, Time};
use crate::Nimber;
use crate::base::{Error, Int, OrLimit, Result, text};
use crate::emit::{self, Language};
use crate::ir::{Family, Game, Machine, Value};
use crate::law::{self, Finding, Request, Source, Want};

/// A request for the simplest law that fits a family.
///
/// ```
/// use sprague::{Argument, Context, Discovery, Find};
///
/// let context = Context::new().rules("rules", "game g(n): move g(n - k) for k in 1..=3");
/// let Discovery::Law(law) = context.find(&Find::new("g(n)"))? else { panic!("no law") };
/// assert_eq!(law.period().unwrap().period, 4_u32.into());
/// assert_eq!(law.predict(&[Argument::Integer(1_000_000_002.into())])?.value, Some(2.into()));
/// # Ok::<(), sprague::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Find {
    /// A position with variables, a game's name, a code, or nothing if the rules define one game.
    pub family: String,
    /// How far to tabulate the variables that have no clause. By default a fixed effort decides.
    pub to: Option<BigUint>,
    /// Look only for a law of the winner.
    pub winner: bool,
    /// Look only for a law of the value, and do not settle for one of the winner.
    pub value: bool,
}

impl Find {
    /// A request with every option off.
    pub fn new(family: impl Into<String>) -> Self {
        Self {
            family: family.into(),
            ..Self::default()
        }
    }
}

/// What a [`Find`] came to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Discovery {
    /// A law that fits.
    Law(Law),
    /// No law fits within the limits. The text says what was seen.
    Nothing(String),
}

/// A formula for a family's value or winner. It displays as the command prints it.
#[derive(Clone)]
pub struct Law {
    law: Box<law::Law>,
    variables: Vec<String>,
    scope: emit::Scope,
    warnings: Vec<String>,
    /// Whether the value was wanted, and only the winner was found.
    is_second_best: bool,
}

/// From `preperiod` on, the value grows by `saltus` every `period`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Period {
    /// The least period.
    #[serde(with = "as_json::Number")]
    pub period: BigUint,
    /// The least position from which that period holds.
    #[serde(with = "as_json::Number")]
    pub preperiod: BigUint,
    /// What one period adds to the value.
    #[serde(with = "as_json::Number")]
    pub saltus: BigUint,
}

impl Period {
    pub(super) fn of(law: &law::Law) -> Option<Self> {
        let (period, preperiod, saltus) = law.period()?;
        Some(Self {
            period: natural(&period),
            preperiod: natural(&preperiod),
            saltus: natural(&saltus),
        })
    }
}

/// What a law says of one position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Prediction {
    /// Who wins.
    pub winner: Player,
    /// The value, unless the law is only for the winner.
    pub value: Option<Nimber>,
}

/// A value of one of a law's variables.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Argument {
    /// An integer.
    Integer(BigInt),
    /// A list of integers.
    List(Vec<BigInt>),
    /// A string.
    Word(String),
}

impl Argument {
    fn value(&self) -> Result<Value> {
        let integer = |number: &BigInt| Int::from(number.clone()).bounded();
        match self {
            Self::Integer(number) => integer(number).map(Value::Int),
            Self::List(entries) => {
                Value::integers(entries.iter().map(integer).collect::<Result<Vec<_>>>()?)
            }
            Self::Word(word) => Ok(Value::text(word)),
        }
    }
}

impl Law {
    /// A `law` clause and any `def`s that it needs, ready to paste under the game.
    pub fn text(&self) -> String {
        self.law.text()
    }

    /// The law's arguments, in order.
    pub fn variables(&self) -> &[String] {
        &self.variables
    }

    /// Whether the law gives only the winner.
    pub fn is_for_winner(&self) -> bool {
        self.law.is_for_winner()
    }

    /// For a law of the winner, the condition that a position is lost, in the rule language.
    pub fn lost(&self) -> Option<String> {
        self.law.lost()
    }

    /// `Proved` only if the prover decided it, or a theorem's conditions were checked.
    pub fn certainty(&self) -> Certainty {
        if self.law.is_proved() {
            Certainty::Proved
        } else {
            Certainty::Conjectured
        }
    }

    /// The theorem, or what the law was tested on.
    pub fn evidence(&self) -> String {
        self.law.evidence()
    }

    /// The period, if the law is periodic or arithmetic periodic.
    pub fn period(&self) -> Option<Period> {
        Period::of(&self.law)
    }

    /// Likely slips in the rules.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// What the law says at these values of its variables, which should name a member of the family.
    ///
    /// ```
    /// use sprague::{Argument, Context, Discovery, Find};
    ///
    /// let rules = "game g(xs): move g(replace(xs, i, v)) for i in 0..<len(xs) for v in 0..<xs[i]";
    /// let Discovery::Law(law) = Context::new().rules("nim", rules).find(&Find::new("g(xs)"))? else { panic!() };
    /// assert_eq!(law.predict(&[Argument::List(vec![1000.into(), 1001.into()])])?.value, Some(1.into()));
    /// # Ok::<(), sprague::Error>(())
    /// ```
    pub fn predict(&self, arguments: &[Argument]) -> Result<Prediction> {
        self.predict_within(arguments, &Context::new())
    }

    /// As [`Law::predict`], under the limits and the watcher of `context`. It is for the Python package, and is not
    /// promised.
    #[doc(hidden)]
    pub fn predict_within(&self, arguments: &[Argument], context: &Context) -> Result<Prediction> {
        if arguments.len() != self.variables.len() {
            return Err(Error::input(format!(
                "the law takes {}, but is given {}",
                text::counted(self.variables.len(), "argument"),
                arguments.len()
            )));
        }
        let arguments = arguments
            .iter()
            .map(Argument::value)
            .collect::<Result<_>>()?;
        let verdict = self
            .law
            .at_values(arguments, &context.budget(Time::Limited))?;
        Ok(Prediction {
            winner: Player::winner(verdict.first_wins()),
            value: verdict.value().cloned(),
        })
    }

    /// A law that only answers [`Law::predict`], from another's text. It is for the Python package, and is not promised.
    #[doc(hidden)]
    pub fn from_text(text: &str, variables: Vec<String>, winner: bool) -> Result<Self> {
        let context = Context::new();
        let mut session = context.open(Time::Limited)?;
        let law = session.read_law("law", text, &variables)?;
        let law = law::Law::unchecked(session.program, law, winner);
        Ok(Self {
            law: law.into(),
            variables,
            scope: emit::Scope::default(),
            warnings: Vec::new(),
            is_second_best: false,
        })
    }

    /// A conjecture that has been tested elsewhere.
    pub(crate) fn of_formula(formula: emit::Formula, warnings: Vec<String>) -> Self {
        Self {
            variables: formula.law.params.clone(),
            law: law::Law::of_formula(formula).into(),
            scope: emit::Scope::default(),
            warnings,
            is_second_best: false,
        }
    }

    /// A law of a whole family that has just been proved.
    pub(super) fn proved(law: law::Law, family: &Family, scope: emit::Scope) -> Self {
        Self {
            law: law.into(),
            variables: family.variables.clone(),
            scope,
            warnings: Vec::new(),
            is_second_best: false,
        }
    }

    /// A self-contained function named `law`.
    pub fn emit(&self, language: Language) -> Result<String> {
        self.law
            .emit(&self.scope, language, &Context::new().budget(Time::Limited))
    }

    /// The comments that follow the law's text.
    pub(crate) fn comments(&self) -> String {
        let mut lines = Vec::new();
        if let Some(lost) = self.lost() {
            lines.push("# True where the first player wins.".into());
            lines.push(format!("# Lost: {lost}."));
        }
        if self.is_second_best {
            lines.push("# No law of the value was found. `--value` looks longer for one.".into());
        }
        if let Some(Period {
            period,
            preperiod,
            saltus,
        }) = self.period()
        {
            let growth = if saltus == BigUint::ZERO {
                String::new()
            } else {
                format!(", saltus {saltus}")
            };
            lines.push(format!("# Period {period}, preperiod {preperiod}{growth}."));
        }
        lines.push(format!(
            "# {}: {}.",
            if self.law.is_proved() {
                "Proved"
            } else {
                "Conjectured"
            },
            self.evidence()
        ));
        lines.join("\n")
    }
}

impl fmt::Display for Law {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}", self.text().trim_end(), self.comments())
    }
}

impl fmt::Debug for Law {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Law")
            .field(&text::shortened(&self.text()))
            .finish()
    }
}

impl Context {
    /// [`Context::find`] for a family of positions.
    pub(crate) fn find_for_family(&self, request: &Find) -> Result<Discovery> {
        let want = match (request.winner, request.value) {
            (true, true) => {
                return Err(Error::input(
                    "ask for a law of the value or of the winner, not both",
                ));
            }
            (true, false) => Want::Winner,
            (false, true) => Want::Value,
            (false, false) => Want::Either,
        };
        self.seek(request, want, u64::MAX)
    }

    /// Looks for a law with at most the effort `steps`.
    pub(super) fn seek(&self, request: &Find, want: Want, steps: u64) -> Result<Discovery> {
        let session = self.open(Time::Limited)?;
        let family = session.family_to(&request.family, request.to.as_ref())?;
        let (subject, mut solver) = session.subject(&family, request.to.as_ref());
        if request.value && subject.misere {
            let error =
                Error::input("under misère play a position has a winner, but no Grundy value");
            return Err(error.help("leave out `--value`"));
        }
        let budget = &session.budget.allowing(steps);
        let mut law =
            match solver.family_law(&subject, Request::whole(want, Source::SHORTEST), budget)? {
                Finding::Law(law) => law,
                Finding::Nothing(seen) => return Ok(Discovery::Nothing(seen)),
                Finding::False(_) | Finding::Unfinished => {
                    return Ok(Discovery::Nothing("the search was cut short".into()));
                }
            };
        if request.winner && !law.function().body.recurs() {
            law = law.for_winner();
        }
        let scope = session.scope(&family, request.to.as_ref(), subject.misere)?;
        Ok(Discovery::Law(Law {
            is_second_best: law.is_for_winner() && want == Want::Either && !subject.misere,
            law: law.into(),
            variables: family.variables.clone(),
            scope,
            warnings: session.warnings(),
        }))
    }
}

impl Session<'_> {
    /// The conditions on a family's members, and how far its variables go.
    pub(super) fn scope(
        &self,
        family: &Family,
        to: Option<&BigUint>,
        is_misere: bool,
    ) -> Result<emit::Scope> {
        let condition = |game: &Game| {
            let written = game.written()?;
            Some(format!(
                "`{}({}) where {}`",
                game.name,
                game.params.join(", "),
                written.source.at(written.domain.as_ref()?.span)
            ))
        };
        let games = family.games(&self.program);
        let conditions = text::joined(
            games
                .iter()
                .filter_map(|&game| condition(self.program.game(game))),
            " and ",
        );
        let domain = match conditions.is_empty() {
            true => (!family.is_whole()).then(|| format!("`{}`", family.text())),
            false if conditions.starts_with(&format!("`{} where", family.text())) => {
                Some(conditions)
            }
            false => Some(format!("`{}`, with {conditions}", family.text())),
        };
        let to = to.map(integer);
        // The time may be over, and the law is given all the same.
        let budget = &self.budget.winding_down();
        let sides = match to
            .clone()
            .or(family.unbounded.is_none().then_some(Int::ZERO))
        {
            Some(bound) => family
                .sides(&mut Machine::new(&self.program, budget), &bound)
                .or_fault()?
                .flatten(),
            None => None,
        };
        let reach = sides
            .and_then(|sides| sides.into_iter().map(|[_, most]| most).max())
            .or(to);
        Ok(emit::Scope {
            domain,
            reach,
            is_misere,
        })
    }
}

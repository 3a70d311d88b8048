//! Proving a law for a whole family.

use std::fmt;

use serde::Serialize;

use super::report::lines;
use super::{Context, Counterexample, Period, Time};
use crate::base::Result;
use crate::law::{Law, Occasion, Want};
use crate::solve::Judgement;

/// A request to prove a law for all the members of a family.
///
/// ```
/// use sprague::{Context, Prove};
///
/// let context = Context::new().rules("rules", "game g(n): move g(n - 2 ** e) for e in 0..<bitlen(n)");
/// let mut request = Prove::new("g(n)");
/// request.law = Some("n % 3".into());
/// assert_eq!(context.prove(&request)?.holds(), Some(true));
/// # Ok::<(), sprague::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Prove {
    /// A position with variables, a game's name, a code, or nothing if the rules define one game.
    pub family: String,
    /// An expression in the variables, or what `find` printed. By default the game's own `law`, or one that is found.
    pub law: Option<String>,
    /// Prove only who wins.
    pub winner: bool,
    /// State the proof in words.
    pub explain: bool,
}

impl Prove {
    /// A request with every option off.
    pub fn new(family: impl Into<String>) -> Self {
        Self {
            family: family.into(),
            ..Self::default()
        }
    }
}

/// The answer to a [`Prove`]. It has one of `method`, `counterexample` and `obstacle`, and displays as the command
/// prints it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Proof {
    /// The law as a clause, unless none was given or found.
    pub law: Option<String>,
    /// Whether the law gives only the winner.
    #[serde(skip)]
    pub is_for_winner: bool,
    /// If the law is proved: how, to follow "by".
    pub method: Option<String>,
    /// If it is proved by a period: that period, with its preperiod and saltus.
    #[serde(flatten)]
    pub period: Option<Period>,
    /// If it is false: the least position at which it is.
    pub counterexample: Option<Counterexample>,
    /// If it is undecided: what stood in the way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub obstacle: Option<String>,
    /// With [`Prove::explain`], the proof in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<String>,
    /// Likely slips in the rules.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

impl Proof {
    /// Whether the law is true, unless that is undecided.
    pub fn holds(&self) -> Option<bool> {
        self.obstacle.is_none().then_some(self.method.is_some())
    }
}

impl fmt::Display for Proof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(counterexample) = &self.counterexample {
            return counterexample.write(f);
        }
        self.law
            .iter()
            .try_for_each(|law| writeln!(f, "{}", law.trim_end()))?;
        if self.is_for_winner && self.law.is_some() {
            writeln!(f, "# True where the first player wins.")?;
        }
        self.method
            .iter()
            .try_for_each(|method| write!(f, "# Proved by {method}."))?;
        self.obstacle
            .iter()
            .try_for_each(|obstacle| write!(f, "# Undecided: {obstacle}."))?;
        lines(f, "\n", &self.explanation)
    }
}

impl Context {
    /// Proves a law for the whole family, or gives the least counterexample, or says what stands in the way.
    pub fn prove(&self, request: &Prove) -> Result<Proof> {
        let mut session = self.open(Time::Limited)?;
        let family = session.family(&request.family)?;
        let given = request
            .law
            .as_ref()
            .map(|law| session.read_law("law", law, &family.variables))
            .transpose()?;
        let budget = &session.budget;
        let (subject, mut solver) = session.subject(&family, None);
        let law = match given.or_else(|| subject.stated_law()) {
            Some(function) => Ok(Law::stated(&subject, &function, budget)),
            None => solver.law_to_prove(
                &subject,
                if request.winner {
                    Want::Winner
                } else {
                    Want::Either
                },
                budget,
            )?,
        };
        let law = law.map(|law| {
            if request.winner {
                law.for_winner()
            } else {
                law
            }
        });
        let occasion = if request.explain {
            Occasion::Explained
        } else {
            Occasion::Asked
        };
        let judgement = match &law {
            Ok(law) => solver.judge_law(&subject, law, occasion, budget)?,
            Err(obstacle) => Judgement::Undecided(obstacle.clone()),
        };
        let law = law.ok();
        let mut proof = Proof {
            law: law.as_ref().map(Law::text),
            is_for_winner: law.as_ref().map_or(request.winner, Law::is_for_winner),
            method: None,
            period: None,
            counterexample: None,
            obstacle: None,
            explanation: None,
            warnings: session.warnings(),
        };
        match judgement {
            Judgement::Proved(argument) => {
                proof.is_for_winner = argument.is_for_winner;
                proof.method = Some(argument.method);
                proof.period = law.as_ref().and_then(Period::of);
                proof.explanation = request.explain.then(|| argument.steps.join("\n\n"));
            }
            Judgement::False(found) => proof.counterexample = Some(Counterexample::new(found)),
            Judgement::Undecided(obstacle) => proof.obstacle = Some(obstacle),
        }
        Ok(proof)
    }
}

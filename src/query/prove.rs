//! Proving a law for a whole family.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use super::report::lines;
use super::{Context, Counterexample, Period, Time};
use crate::base::{Budget, Error, Result, effort};
use crate::ir::{DefId, Family, Function, Machine, Node, Program, RunForm};
use crate::law::{Law, Subject, Want};
use crate::lean::{self, About};
use crate::prove::{Claim, Claims, WinningMove};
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
    /// Give the winning move as a formula.
    pub strategy: bool,
    /// Write the proof as a file for Lean 4. If the law is true but that cannot be done, the request is a limit.
    pub lean: bool,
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
    /// With [`Prove::strategy`] or [`Prove::explain`]: an expression for a lost option, which is proved for every won
    /// position that has a move. If one was asked for and there is none, a warning says why.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strategy: Option<String>,
    /// With [`Prove::lean`], the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lean: Option<String>,
    /// Likely slips in the rules.
    #[serde(skip)]
    pub warnings: Vec<String>,
    /// The law if it is proved, to write its code.
    #[serde(skip)]
    pub(crate) proved: Option<super::Law>,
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
        if let (Some(strategy), None) = (&self.strategy, &self.explanation) {
            write!(
                f,
                "\n# From a won position that has a move, this option is lost (proved):"
            )?;
            strategy
                .lines()
                .try_for_each(|line| write!(f, "\n#   {line}"))?;
        }
        lines(f, "\n", &self.explanation)
    }
}

impl Context {
    /// Proves a law for the whole family, or gives the least counterexample, or says what stands in the way.
    pub fn prove(&self, request: &Prove) -> Result<Proof> {
        let mut session = self.open(Time::Limited)?;
        let mut family = session.family(&request.family)?;
        if request.lean
            && let Some(sum) = as_sum_of_heaps(&family, &session.program)
        {
            family = session.family(&sum)?;
        }
        let given = request
            .law
            .as_ref()
            .map(|law| session.read_law("law", law, &family.variables))
            .transpose()?;
        let definitions = given.as_ref().map_or(String::new(), |law| {
            definitions_beside(law, &session.program)
        });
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
        let judgement = match &law {
            Ok(law) => solver.judge_law(&subject, law, budget)?,
            Err(obstacle) => Judgement::Undecided(obstacle.clone()),
        };
        let law = law.ok();
        let mut proof = Proof {
            law: law.as_ref().map(|law| law.text() + &definitions),
            is_for_winner: law.as_ref().map_or(request.winner, Law::is_for_winner),
            method: None,
            period: None,
            counterexample: None,
            obstacle: None,
            explanation: None,
            strategy: None,
            lean: None,
            proved: None,
            warnings: session.warnings(),
        };
        match judgement {
            Judgement::Proved(argument, claims) => {
                proof.is_for_winner = argument.is_for_winner;
                proof.method = Some(argument.method.clone());
                proof.period = law.as_ref().and_then(Period::of);
                let mut steps = argument.steps.clone();
                if let Some(law) = &law {
                    let scope = session.scope(&family, None, subject.misere)?;
                    let with_proof = law.clone().proved_by(argument, claims.clone());
                    proof.proved = Some(super::Law::proved(with_proof, &family, scope));
                    let proved = Proved {
                        subject: &subject,
                        law,
                        claims,
                    };
                    if request.lean {
                        proof.lean = Some(proved.in_lean(budget)?);
                    }
                    if request.strategy || request.explain {
                        steps.extend(proved.add_strategy(&mut proof, request.strategy, budget)?);
                    }
                }
                proof.explanation = request.explain.then(|| steps.join("\n\n"));
            }
            Judgement::False(found) => proof.counterexample = Some(Counterexample::new(found)),
            Judgement::Undecided(obstacle) => proof.obstacle = Some(obstacle),
        }
        Ok(proof)
    }
}

/// The sum over a range that a family stands for, if it is all of the game that abbreviates such sums.
fn as_sum_of_heaps(family: &Family, program: &Program) -> Option<String> {
    let RunForm { member, whole } = program.run_form?;
    let (slice, arguments) = family.within_slice(&Machine::new(program, &Budget::endless()))?;
    let [first, count] = &family.variables[..] else {
        return None;
    };
    let is_all = slice.game == whole && family.is_whole() && arguments == [0, 1].map(Node::slot);
    let heap = format!("{first}_{count}");
    let member = program
        .is_visible(member)
        .then(|| &program.game(member).name)?;
    is_all.then(|| format!("sum({member}({heap}) for {heap} in {first}..<{first} + {count})"))
}

/// The definitions that were written in the same text as a law, each on a new line.
fn definitions_beside(law: &Function, program: &Program) -> String {
    let mut lines = String::new();
    for def in (0..program.def_count() as u32).map(|id| program.def(DefId(id))) {
        if let Some(source) = def
            .source()
            .filter(|source| law.source().is_some_and(|own| Arc::ptr_eq(own, source)))
        {
            let params = if def.params.is_empty() {
                String::new()
            } else {
                format!("({})", def.params.join(", "))
            };
            lines += &format!("\ndef {}{params} = {}", def.name, source.at(def.body.span));
        }
    }
    lines
}

/// A law that has been proved, with the claims that its proof was about.
struct Proved<'a> {
    subject: &'a Subject<'a>,
    law: &'a Law,
    claims: Vec<Claim>,
}

impl Proved<'_> {
    fn about<'c>(&'c self, all: &'c [Claim]) -> Claims<'c> {
        Claims {
            program: self.law.program(self.subject),
            misere: self.subject.misere,
            all,
        }
    }

    /// The claims, from the law's own, if the family is one game.
    fn of_one_game(&self, budget: &Budget) -> Result<Option<Vec<Claim>>> {
        Ok(self
            .subject
            .slice(budget)?
            .map(|slice| match self.claims.first() {
                Some(first) if first.slice == slice => self.claims.clone(),
                _ => vec![Claim {
                    slice,
                    law: self.law.function(),
                }],
            }))
    }

    /// Puts the winning move into the proof, and gives the paragraph on it. If it is not `needed`, it gets less effort.
    fn add_strategy(
        &self,
        proof: &mut Proof,
        is_needed: bool,
        budget: &Budget,
    ) -> Result<Option<String>> {
        let allowance = &budget.allowing(if is_needed {
            effort::LAST_RESORT
        } else {
            effort::PART
        });
        let found = match self.of_one_game(budget)? {
            _ if !self.subject.family.is_of_integers() => {
                Err(Error::limit("it is a game on a list"))
            }
            Some(all) => self.about(&all).winning_move(allowance),
            None => Err(Error::limit("the family is not one game")),
        };
        let opening = "The winning move. From a won position,";
        match found {
            Ok(WinningMove::Formula(formula)) => {
                let formula = proof.strategy.insert(formula);
                Ok(Some(match formula.contains('\n') {
                    true => format!("{opening} move to\n  {}", formula.replace('\n', "\n  ")),
                    false => format!("{opening} move to {formula}."),
                }))
            }
            Ok(WinningMove::OneOf(options)) => {
                let sentence = format!(
                    "one of these is an option and is lost: {}",
                    options.join(", ")
                );
                proof.warnings.extend(
                    is_needed.then(|| format!("the winning move has no formula, but {sentence}")),
                );
                Ok(Some(format!("{opening} {sentence}.")))
            }
            Err(error) if error.ends_request() => Err(error),
            Err(error) => {
                proof.warnings.extend(
                    is_needed.then(|| format!("no strategy is given, since {}", error.message())),
                );
                Ok(None)
            }
        }
    }

    fn in_lean(&self, budget: &Budget) -> Result<String> {
        let law = self.law.function();
        let written = match self.of_one_game(budget)? {
            Some(all) if self.subject.family.is_of_integers() => {
                lean::file(&self.about(&all), About::Game, budget)
            }
            Some(all) => match self
                .about(&all)
                .of_one_heap(&self.subject.family.sorts, budget)?
            {
                Some(heap) => lean::file(&heap.claims(), About::ListOfHeaps, budget),
                None => Err(Error::limit("its list is not a sum of heaps")),
            },
            None if self.claims.is_empty() => {
                Err(Error::limit("the proof is a computation of every member"))
            }
            None => lean::file(
                &self.about(&self.claims),
                About::Family(self.subject.family, &law),
                budget,
            ),
        };
        written.map_err(|error| match error.is_obstacle() {
            true => Error::limit(format!(
                "the law is proved, but no file for Lean is written, since {}",
                error.message()
            )),
            false => error,
        })
    }
}

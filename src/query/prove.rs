//! Proving a law for a whole family.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use super::check::own_law;
use super::find::proved_period;
use super::{Context, Counterexample, Period, Session, Time};
use crate::base::{Int, MILLION, OrLimit, Result, Source, Span};
use crate::ir::{Binary, Function, Machine, Node, Origin, Value};
use crate::law::proof::{self, Occasion, Trial};
use crate::law::{self, Finding, Search, Subject, Want};
use crate::prove::{Argument, Claims, Region};
use crate::solve::{Grounds, Need, Solver};
use crate::{emit, lang};

/// The effort for comparing a law with the rules position by position, where the prover cannot decide it.
const CHECKING_STEPS: u64 = 250 * MILLION;
/// The effort for another law, with a proof, that the given one can be compared with.
const COMPARING_STEPS: u64 = 400 * MILLION;
/// A law's type is that of its value where all its variables are one of these, if this effort gives it.
const TYPE_PROBES: [i64; 3] = [1, 3, 8];
const PROBING_STEPS: u64 = MILLION;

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
        Self { family: family.into(), ..Self::default() }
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
            let refuted = super::Verification {
                counterexample: Some(counterexample.clone()),
                evidence: String::new(),
                warnings: Vec::new(),
            };
            return refuted.fmt(f);
        }
        self.law.iter().try_for_each(|law| writeln!(f, "{}", law.trim_end()))?;
        if self.is_for_winner && self.law.is_some() {
            writeln!(f, "# True where the first player wins.")?;
        }
        self.method.iter().try_for_each(|method| write!(f, "# Proved by {method}."))?;
        self.obstacle.iter().try_for_each(|obstacle| write!(f, "# Undecided: {obstacle}."))?;
        self.explanation.iter().try_for_each(|words| write!(f, "\n\n{words}"))
    }
}

enum Decision {
    Proved(Argument),
    False(law::Counterexample),
    Undecided(String),
}

/// One request, once its texts are read.
struct Prover<'a> {
    session: &'a Session<'a>,
    subject: Subject<'a>,
    request: &'a Prove,
}

impl Context {
    /// Proves a law for the whole family, or gives the least counterexample, or says what stands in the way.
    pub fn prove(&self, request: &Prove) -> Result<Proof> {
        let mut session = self.open(Time::Limited)?;
        let family = session.family(&request.family)?;
        let stated = match &request.law {
            Some(law) => {
                let text = session.text("law", law);
                Some(lang::law(&mut session.program, &text, &family.variables, &session.budget)?)
            }
            None => own_law(&session, &family).ok(),
        };
        let games = family.games(&session.program);
        let mut solver = session.solver(games.clone());
        let prover = Prover { session: &session, subject: session.subject(&family, &solver, None), request };
        if stated.is_none()
            && let Some(law) = law::take_away_law(&prover.subject, &session.budget)?
        {
            return Ok(by_theorem(&law, request, session.warnings()));
        }
        let (law, decision) = solver.seeking(&games, |solver| match stated {
            Some(law) => prover.stated(law, solver).map(|(law, decision)| (Some(law), decision)),
            None => prover.unstated(solver),
        })?;
        let mut proof = Proof {
            law: law.as_ref().map(|law| emit::clause(law, &session.program)),
            is_for_winner: law.map_or(request.winner, |law| prover.is_for_winner(&law)),
            method: None,
            period: None,
            counterexample: None,
            obstacle: None,
            explanation: None,
            warnings: session.warnings(),
        };
        match decision {
            Decision::Proved(Argument { is_for_winner, method, steps, .. }) => {
                proof.is_for_winner = is_for_winner;
                proof.method = Some(method);
                proof.explanation = request.explain.then(|| steps.join("\n\n"));
            }
            Decision::False(found) => proof.counterexample = Some(Counterexample::new(found)),
            Decision::Undecided(obstacle) => proof.obstacle = Some(obstacle),
        }
        Ok(proof)
    }
}

/// The proof of a law that a theorem wrote.
fn by_theorem(law: &law::Law, request: &Prove, warnings: Vec<String>) -> Proof {
    let explanation = format!("The rules meet the conditions of {}, and the law is its conclusion.", law.evidence());
    Proof {
        law: Some(law.text()),
        is_for_winner: law.is_for_winner(),
        method: Some(law.evidence()),
        period: None,
        counterexample: None,
        obstacle: None,
        explanation: request.explain.then_some(explanation),
        warnings,
    }
}

fn plainly(is_for_winner: bool, method: String, steps: Vec<String>) -> Decision {
    Decision::Proved(Argument { is_for_winner, is_regular: false, method, steps })
}

impl Prover<'_> {
    fn apply(&self, law: &Function, point: &[Int]) -> Result<Value> {
        let budget = &self.session.budget.allowing(PROBING_STEPS);
        Machine::new(self.subject.program, budget).apply(law, point.iter().cloned().map(Value::Int).collect())
    }

    fn is_for_winner(&self, law: &Function) -> bool {
        let probe = |&at: &i64| self.apply(law, &vec![at.into(); law.params.len()]).ok();
        TYPE_PROBES.iter().find_map(probe).map_or(law.body.is_boolean(), |value| value.bool().is_ok())
    }

    fn trial(&self, law: &Arc<Function>, solver: &mut Solver) -> Result<Decision> {
        let occasion = if self.request.explain { Occasion::Explained } else { Occasion::Asked };
        Ok(match proof::trial(&self.subject, law, occasion, solver, &self.session.budget)? {
            Trial::Proved(proof) => Decision::Proved(proof.argument),
            Trial::Refuted(refutation) => {
                Decision::False(proof::counterexample(&self.subject, law, &refutation, &self.session.budget)?)
            }
            Trial::Undecided(obstacle) => Decision::Undecided(obstacle),
        })
    }

    /// The law that a value is not 0, if that is what is asked.
    fn as_asked(&self, law: Arc<Function>) -> Arc<Function> {
        if !self.request.winner || self.is_for_winner(&law) {
            return law;
        }
        let params = law.params.clone();
        let call = Node::apply(
            Function { name: "value".into(), ..Function::clone(&law) },
            (0..params.len()).map(Node::slot).collect(),
        );
        let Some(source) = law.source() else {
            let value = if law.body.recurs() { call } else { law.body.clone() };
            return Arc::new(Function::built("law", params, value.join(Binary::NotEqual, 0)));
        };
        let written = format!("({}) != 0", source.at(law.body.span));
        let body = Node { span: Span::new(0, written.len()), ..call.join(Binary::NotEqual, 0) };
        Arc::new(Function {
            origin: Origin::Written(Source::new("law", written)),
            ..Function::built("law", params, body)
        })
    }

    fn stated(&self, law: Arc<Function>, solver: &mut Solver) -> Result<(Arc<Function>, Decision)> {
        let law = self.as_asked(law);
        let mut decision = self.trial(&law, solver)?;
        if matches!(decision, Decision::Undecided(_)) {
            decision = match self.checked(&law, solver)? {
                Some(checked) => checked,
                None => self.compared(&law, solver).or_any_limit()?.flatten().unwrap_or(decision),
            };
        }
        Ok((law, decision))
    }

    /// What the positions themselves show: a counterexample, or that a bounded family has none.
    fn checked(&self, law: &Arc<Function>, solver: &mut Solver) -> Result<Option<Decision>> {
        let budget = &self.session.budget.allowing(CHECKING_STEPS);
        let oracle = &mut solver.oracle(self.subject.family);
        let Some(checked) = law::check(&self.subject, law, false, oracle, budget).or_any_limit()? else {
            return Ok(None);
        };
        if let Some(counterexample) = checked.counterexample {
            return Ok(Some(Decision::False(counterexample)));
        }
        let steps = vec![format!("The family is finite, and the law {}.", checked.evidence)];
        let is_for_winner = checked.law.is_some_and(|law| law.is_for_winner());
        Ok(self
            .subject
            .family
            .unbounded
            .is_none()
            .then(|| plainly(is_for_winner, "computing every member".into(), steps)))
    }

    /// Compares the law with proved laws of the games in the family.
    fn compared(&self, law: &Arc<Function>, solver: &mut Solver) -> Result<Option<Decision>> {
        let Subject { program, family, misere, .. } = self.subject;
        if solver.mixes_conventions(family) {
            return Ok(None);
        }
        let budget = &self.session.budget.allowing(COMPARING_STEPS);
        let region = Region::of(family, None);
        let (slices, _) = region.survey(program, budget)?;
        let is_lone = family.called_game().is_some();
        let need = if is_lone && self.is_for_winner(law) { Need::Winner } else { Need::Value };
        // A law that automata cannot read is not worth a search for another.
        region.reads(program, law, budget)?;
        let mut grounds = Grounds::default();
        let all = solver.claims(&slices, need, &mut grounds, budget)?;
        let Some(all) = all.filter(|_| grounds.is_proved()) else { return Ok(None) };
        Ok(Some(match region.difference(&Claims { program, misere, all: &all }, law, budget)? {
            (Some(refutation), _) => {
                // Here the law may be wrong at the options too.
                let found = proof::counterexample(&self.subject, law, &refutation, budget)?;
                Decision::False(law::Counterexample { options: Vec::new(), ..found })
            }
            (None, is_for_winner) => {
                let mut steps = grounds.proofs();
                steps.push(format!(
                    "So each component's {} is known, by {}. Automata show that the law agrees with that at every member.",
                    if need == Need::Winner { "winner" } else { "value" },
                    grounds.method()
                ));
                plainly(is_for_winner, "comparison with the proved laws of its games".into(), steps)
            }
        }))
    }

    fn unstated(&self, solver: &mut Solver) -> Result<(Option<Arc<Function>>, Decision)> {
        let Self { session, subject, request } = self;
        let budget = &session.budget;
        let family = subject.family;
        if let Some(slice) = proof::slice_of(subject, budget)? {
            let mut known = proof::at_hand(subject.program, &slice, subject.misere, budget)?;
            known.sort_by_key(|law| law.body.is_boolean() != request.winner);
            for law in known.into_iter().take(1) {
                let law =
                    self.as_asked(Arc::new(Function { params: family.variables.clone(), ..Function::clone(&law) }));
                if let proved @ Decision::Proved(_) = self.trial(&law, solver)? {
                    return Ok((Some(law), proved));
                }
            }
        }
        let period = proved_period(session, family, solver, None, budget)?;
        if let Some(law) = period.and_then(|law| if request.winner { law.for_winner() } else { Some(law) }) {
            let steps = vec![
                "Play ends. Every move takes tokens or splits a heap.".into(),
                format!(
                    "The period. The table was computed from the rules, and repeats for as long as {} asks. From there \
                     on, a heap's options have the same {} as those of the heap one period lower.",
                    law.evidence(),
                    if solver.misere { "images" } else { "values" }
                ),
            ];
            return Ok((Some(law.as_function()), plainly(law.is_for_winner(), law.evidence(), steps)));
        }
        if let Some(slice) = proof::slice_of(subject, budget)?.filter(|_| family.unbounded.is_some())
            && let Err(obstacle) = crate::prove::slices(subject.program, &slice, budget)
        {
            // No law of these rules could be proved, so none is sought.
            return budget.check().map(|()| (None, Decision::Undecided(obstacle.message().into())));
        }
        let want = if request.winner || subject.misere { Want::Winner } else { Want::Either };
        let law = match Search::new(want).finish(subject, &mut solver.oracle(family), budget)? {
            Finding::Law(law) => law,
            Finding::Nothing(seen) => return Ok((None, Decision::Undecided(format!("no law was found: {seen}")))),
            Finding::Unfinished => return Ok((None, Decision::Undecided("the search for a law was cut short".into()))),
        };
        if law.has_own_definitions() {
            return Ok((None, Decision::Undecided("automata cannot read the law that was found".into())));
        }
        let function = law.as_function();
        let decision = match law.proof() {
            Some(proof) if !request.explain => {
                Decision::Proved(Argument { is_for_winner: law.is_for_winner(), ..proof.argument.clone() })
            }
            _ => match self.trial(&function, solver)? {
                Decision::Undecided(obstacle)
                    if family.unbounded.is_none() || proof::slice_of(subject, budget)?.is_none() =>
                {
                    self.stated(function.clone(), solver)
                        .or_any_limit()?
                        .map_or(Decision::Undecided(obstacle), |own| own.1)
                }
                decision => decision,
            },
        };
        Ok((Some(function), decision))
    }
}

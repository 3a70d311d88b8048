//! Takes laws to the prover: with laws for the other games in play, and back with a proof or a counterexample.

use std::sync::Arc;

use super::claim::Form;
use super::shape::{Runs, Shape};
use super::{Checked, Counterexample, Finding, Law, Oracle, Search, Subject, Want};
use crate::base::{Budget, Error, Int, MILLION, OrLimit, Result, Walked, stop_if, text};
use crate::ir::{Binary, Component, Family, Function, Machine, Node, Piece, Position, Program, Term, Value};
use crate::lang::{self, Text};
use crate::prove::{self, Argument, Claim, Claims, Outcome, Refutation, Slice};

/// The effort for a proof that nobody asked for, and for each law of another game that it needs.
const PASSING_STEPS: u64 = 25 * MILLION;
const PASSING_SEARCH_STEPS: u64 = 120 * MILLION;
/// The effort for a move by automata.
const MOVE_STEPS: u64 = 50 * MILLION;
/// How many options a counterexample shows, and the effort for them.
const SHOWN_OPTIONS: usize = 12;
const SHOWING_STEPS: u64 = MILLION;
/// A law is mended at this many positions at most. One that fails at more most likely fails at ever more.
const MOST_EXCEPTIONS: usize = 3;

/// Why a proof is sought, which decides what it may cost.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Occasion {
    /// It would make another answer surer.
    Passing,
    Asked,
    Explained,
}

/// A law's proof, and the laws that it covers, from its own.
pub(crate) struct Proof {
    pub claims: Vec<Claim>,
    pub argument: Argument,
    /// Whether it also covers the law's shape, by which runs are summed and counted.
    covers_shape: bool,
}

pub(crate) enum Trial {
    Proved(Proof),
    Refuted(Refutation),
    Undecided(String),
}

/// What the prover made of a law that had passed every other test.
pub(super) enum Settled {
    /// Proved, mended and proved, or still a conjecture.
    Kept(Law),
    Refuted(Refutation),
}

/// The slice that holds the family's members, if they are calls with the variables as arguments.
pub(crate) fn slice_of(subject: &Subject, budget: &Budget) -> Result<Option<Slice>> {
    let call = subject.family.as_call(&mut Machine::new(subject.program, budget))?;
    Ok(call.map(|(member, places)| Slice::new(&member, places)))
}

/// Decides a law of the family's variables for its whole slice.
pub(crate) fn trial(
    subject: &Subject,
    law: &Arc<Function>,
    occasion: Occasion,
    oracle: &mut dyn Oracle,
    budget: &Budget,
) -> Result<Trial> {
    let Subject { program, misere, .. } = *subject;
    let Some(slice) = slice_of(subject, budget)? else {
        return Ok(Trial::Undecided("the family is not one game with its variables as arguments".into()));
    };
    let is_passing = occasion == Occasion::Passing;
    let allowance = |steps| if is_passing { budget.allowing(steps) } else { budget.clone() };
    let mut decide = || {
        let mut all = vec![Claim { slice: slice.clone(), law: law.clone() }];
        for other in prove::slices(program, &slice, &allowance(PASSING_STEPS))?.into_iter().skip(1) {
            let searching =
                &allowance(if other.slots.len() > slice.slots.len() { MILLION } else { PASSING_SEARCH_STEPS });
            let lacking = || {
                Error::limit(format!("no law was found for `{}`, which play reaches", program.game(other.game).name))
            };
            all.push(Claim {
                law: guess(program, &other, misere, oracle, searching)?.ok_or_else(lacking)?,
                slice: other,
            });
        }
        let claims = Claims { program, misere, all: &all };
        Ok(match claims.prove(occasion == Occasion::Explained, &allowance(PASSING_STEPS))? {
            Outcome::Proved(argument) => Trial::Proved(Proof { claims: all, argument, covers_shape: false }),
            Outcome::Undecided(obstacle) => Trial::Undecided(obstacle),
            Outcome::Refuted(refutation) => {
                match subject.family.at(&mut Machine::new(program, budget), &refutation.point)? {
                    Some(_) => Trial::Refuted(refutation),
                    None => Trial::Undecided("the law fails outside the family".into()),
                }
            }
        })
    };
    match decide() {
        Err::<_, Error>(error) if !error.ends_request() => {
            budget.spend(0).map(|()| Trial::Undecided(error.message().into()))
        }
        decided => decided,
    }
}

/// The family of a slice, if its game's name can be written.
pub(crate) fn family_of(program: &Program, slice: &Slice, budget: &Budget) -> Result<Option<Family>> {
    let params = &program.game(slice.game).params;
    let names: Vec<String> = slice.slots.iter().map(|&slot| program.variable_name(params, slot)).collect();
    let read = || lang::family(program, &Text::closed("family", slice.call(program, &names)), budget);
    program.is_visible(slice.game).then(read).transpose()
}

/// The laws of a slice that need no search: those that are known, and its game's own.
pub(crate) fn at_hand(program: &Program, slice: &Slice, misere: bool, budget: &Budget) -> Result<Vec<Arc<Function>>> {
    let mut laws = if misere { Vec::new() } else { prove::known_laws(program, slice, budget)? };
    let game = program.game(slice.game);
    if let Some(own) = game.law.as_ref().filter(|_| game.misere == misere)
        && let Some(family) = family_of(program, slice, budget)?
    {
        laws.push(family.applying(own));
    }
    Ok(laws)
}

/// A likely law for a slice that another one's play reaches.
fn guess(
    program: &Program,
    slice: &Slice,
    misere: bool,
    oracle: &mut dyn Oracle,
    budget: &Budget,
) -> Result<Option<Arc<Function>>> {
    if slice.slots.is_empty() {
        let value = oracle.exact(&[slice.member(&[]).into()], budget)?.0;
        let body = if misere { Node::truth(!value.is_zero()) } else { Node::constant(value) };
        return Ok(Some(Arc::new(Function::built("law", Vec::new(), body))));
    }
    if let Some(law) = at_hand(program, slice, misere, budget)?.into_iter().next() {
        return Ok(Some(law));
    }
    let Some(family) = family_of(program, slice, budget)? else { return Ok(None) };
    let subject = Subject { program, family: &family, misere, bound: None, asked: None };
    let found =
        Search::without_proofs(if misere { Want::Winner } else { Want::Either }).finish(&subject, oracle, budget)?;
    Ok(if let Finding::Law(law) = found { Some(law.function()) } else { None })
}

/// Tries to prove a law. A found one `may_change`: it is mended where it fails, or gives way to a theorem's own.
pub(super) fn settle(
    subject: &Subject,
    law: Law,
    may_change: bool,
    oracle: &mut dyn Oracle,
    budget: &Budget,
) -> Result<Settled> {
    if matches!(law.shape.as_deref(), Some(Shape::Runs(Runs { known_to: Some(_), .. }))) && may_change {
        return Ok(Settled::Kept(law));
    }
    let mut attempt = |function: &Arc<Function>| trial(subject, function, Occasion::Passing, oracle, budget);
    let changed = |function: &Arc<Function>| Law { form: Form::Formula(function.clone()), shape: None, ..law.clone() };
    let mut function = law.function();
    let first = match attempt(&function)? {
        Trial::Proved(mut proof) => {
            // A shape that came with the law has only been seen to agree with it.
            if let Some(body) = law.shape.as_ref().map(|shape| shape.expr(law.winner)) {
                proof.covers_shape = body == function.body
                    || matches!(
                        attempt(&Function::built("law", law.variables.clone(), body).into())?,
                        Trial::Proved(_)
                    );
            }
            return Ok(Settled::Kept(law.with_proof(proof)));
        }
        Trial::Refuted(refutation) => refutation,
        Trial::Undecided(_) => {
            let slice = slice_of(subject, budget)?.filter(|_| may_change && !subject.misere);
            let known = slice.map(|slice| prove::known_laws(subject.program, &slice, budget)).transpose()?;
            for own in known.unwrap_or_default().into_iter().filter(|own| own.body.is_boolean() == law.winner) {
                let own = Arc::new(Function { params: law.variables.clone(), ..Function::clone(&own) });
                if let Trial::Proved(proof) = attempt(&own)? {
                    return Ok(Settled::Kept(changed(&own).with_proof(proof)));
                }
            }
            return Ok(Settled::Kept(law));
        }
    };
    let mut last = first.clone();
    for _ in 0..if may_change { MOST_EXCEPTIONS } else { 0 } {
        function = Arc::new(excepting(&function, &last, law.winner));
        match attempt(&function)? {
            Trial::Proved(proof) => return Ok(Settled::Kept(changed(&function).with_proof(proof))),
            Trial::Refuted(next) => last = next,
            Trial::Undecided(_) => break,
        }
    }
    Ok(Settled::Refuted(first))
}

/// The end of a check that has found no counterexample: a proof, the prover's counterexample, or neither.
pub(super) fn checked(subject: &Subject, law: Law, oracle: &mut dyn Oracle, budget: &Budget) -> Result<Checked> {
    let function = law.function();
    Ok(match settle(subject, law, false, oracle, budget)? {
        Settled::Kept(law) => {
            let evidence = if law.proved { format!("is proved by {}", law.evidence) } else { law.evidence() };
            Checked { counterexample: None, evidence, law: Some(law) }
        }
        Settled::Refuted(refutation) => Checked {
            counterexample: Some(counterexample(subject, &function, &refutation, budget)?),
            evidence: "is proved right at all that play can reach from there".into(),
            law: None,
        },
    })
}

/// The law, with the true value at one more position.
fn excepting(law: &Function, Refutation { point, expected }: &Refutation, winner: bool) -> Function {
    let tests = point.iter().enumerate().map(|(slot, at)| Node::slot(slot).equals(Node::constant(at.clone())));
    let is_there = tests.reduce(|all, test| all.join(Binary::And, test)).unwrap_or(Node::truth(true));
    let value = if winner { Node::truth(!expected.is_zero()) } else { Node::constant(expected.clone()) };
    Function { body: is_there.then(value, law.body.clone()), ..law.clone() }
}

/// A refutation as it is reported, with the first few options that are members of the family. The law is right there.
pub(crate) fn counterexample(
    subject: &Subject,
    law: &Function,
    Refutation { point, expected }: &Refutation,
    budget: &Budget,
) -> Result<Counterexample> {
    let Subject { program, family, .. } = *subject;
    let apply = |point: &[Int], budget: &Budget| {
        Machine::new(program, budget).apply(law, point.iter().cloned().map(Value::Int).collect())
    };
    let got = apply(point, budget)?;
    let mut options = Vec::new();
    if let Some(slice) = slice_of(subject, budget)? {
        let budget = &budget.allowing(SHOWING_STEPS);
        let walk = Machine::new(program, budget).options(&slice.member(point), &mut |option| {
            if let [Term { copies: Int::Small(1), piece: Piece::One(component) }] = option
                && let Some(at) = slice.point(component)
                && family.at(&mut Machine::new(program, budget), &at)?.is_some()
            {
                options.push((program.show(option), apply(&at, budget)?.to_string()));
            }
            stop_if(options.len() >= SHOWN_OPTIONS)
        });
        walk.finished().or_fault()?;
    }
    Ok(Counterexample {
        at: family.variables.iter().cloned().zip(point.iter().map(Int::to_string)).collect(),
        expected: Some(if got.bool().is_ok() { (!expected.is_zero()).to_string() } else { expected.to_string() }),
        got: got.to_string(),
        options,
    })
}

impl Law {
    fn with_proof(self, proof: Proof) -> Self {
        // With a first heap, a count may fall back on a shape that is only fitted.
        let first = self.first.filter(|_| !proof.covers_shape);
        let shape = self.shape.filter(|shape| proof.covers_shape || !matches!(**shape, Shape::Periodic(_)));
        Self {
            shape,
            proved: true,
            evidence: proof.argument.method.clone(),
            proof: Some(Arc::new(proof)),
            first,
            ..self
        }
    }

    /// The proof, unless the law is a conjecture or a period that a table proves.
    pub(crate) fn proof(&self) -> Option<&Proof> {
        self.proof.as_deref()
    }

    /// Whether its sums and counts over runs are as sure as its values.
    pub(crate) fn is_proved_on_runs(&self) -> bool {
        self.proved && self.proof().is_none_or(|proof| proof.covers_shape)
    }

    pub(crate) fn as_function(&self) -> Arc<Function> {
        self.function()
    }

    /// The doubt that a counterexample casts on the law.
    pub(super) fn doubt(&self, point: &[Int]) -> String {
        let named = self.variables.iter().zip(point).map(|(name, at)| format!("{name} = {at}"));
        format!(
            "`{}` fits the table, but not the rules at {}",
            text::shortened(&self.text()),
            text::joined(named, ", ")
        )
    }

    /// The doubt that an untested branch of the rules casts on the law.
    pub(super) fn untested(&self, branch: &str) -> String {
        let shown = text::shortened(self.text().lines().next().unwrap_or_default());
        format!("`{shown}` fits the table, but no test bears it out where {branch}")
    }

    /// An option with the value `target`, where the automata of the law's proof give one.
    pub(super) fn proved_option(
        &self,
        subject: &Subject,
        from: &Component,
        target: &Int,
        budget: &Budget,
    ) -> Result<Option<Position>> {
        let Some(Proof { claims: all, argument, .. }) = self.proof() else { return Ok(None) };
        let Some(point) = all[0].slice.point(from).filter(|_| argument.is_regular) else { return Ok(None) };
        let claims = Claims { program: subject.program, misere: subject.misere, all };
        Ok(prove::option(&claims, &point, target, &budget.allowing(MOVE_STEPS)).or_limit()?.flatten())
    }
}

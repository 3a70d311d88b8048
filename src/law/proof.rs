//! Takes a law to the prover, together with laws for the other games in play, and brings back what it decides.

use std::sync::Arc;

use super::formula::{Form, Law, Proof};
use super::{Counterexample, Oracle, Subject, named};
use crate::base::{Budget, Int, OrLimit, Result, Walked, effort, stop_if};
use crate::ir::{Binary, Family, Function, Machine, Node, Piece, Program, Slice, Term};
use crate::lang::{self, Text};
use crate::prove::{self, Claim, Claims, Decision, KnownLaw, Refutation, ShortLists};
use crate::synth::shape::{Runs, Shape};

/// A law is mended at this many positions at most. One that fails at more most likely fails at ever more.
const MOST_EXCEPTIONS: usize = 3;

/// Why a proof is sought, which decides what it may cost.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Occasion {
    /// It would make another answer surer.
    Passing,
    Asked,
}

pub(crate) enum Trial {
    Proved(Proof),
    Refuted(Refutation),
    /// What stood in the way.
    Undecided(String),
}

/// What the prover made of a law in passing.
pub(super) enum Settled {
    Proved(Law),
    Refuted(Refutation),
    Undecided,
}

/// Decides a law of the family's variables for its whole slice.
pub(crate) fn trial(
    subject: &Subject,
    law: &Law,
    occasion: Occasion,
    oracle: &mut dyn Oracle,
    budget: &Budget,
) -> Result<Trial> {
    let Some(slice) = subject.slice(budget)? else {
        return Ok(Trial::Undecided(
            "the family is not one game with its variables as arguments".into(),
        ));
    };
    let claim = Claim {
        slice,
        law: law.function(),
    };
    let program = law.program(subject);
    let decided = match subject.family.is_of_integers() {
        true => decide(subject, claim, program, occasion, oracle, budget),
        false if subject.keeps_to_sorts() => {
            decide_for_lists(subject, claim, program, occasion, budget)
        }
        false => Ok(Trial::Undecided(
            "a proof is about all lists of natural numbers, or all words of the rules' letters"
                .into(),
        )),
    };
    match decided {
        Err(error) if !error.ends_request() => budget
            .spend(0)
            .map(|()| Trial::Undecided(error.message().into())),
        decided => decided,
    }
}

fn decide_for_lists(
    subject: &Subject,
    claim: Claim,
    program: &Program,
    occasion: Occasion,
    budget: &Budget,
) -> Result<Trial> {
    let all = vec![claim];
    let claims = Claims {
        program,
        misere: subject.misere,
        all: &all,
    };
    let steps = if occasion == Occasion::Passing {
        effort::PART
    } else {
        effort::SEARCH
    };
    let argument = claims.prove_for_lists(&subject.family.sorts, &budget.allowing(steps))?;
    Ok(Trial::Proved(Proof {
        claims: all,
        argument,
        covers_shape: false,
    }))
}

/// Decides a law of a list for the shortest lists, with entries of any size.
pub(super) fn for_short_lists(subject: &Subject, law: &Law, budget: &Budget) -> Result<ShortLists> {
    let Some(slice) = subject.slice(budget)?.filter(|_| subject.keeps_to_sorts()) else {
        return Ok(ShortLists::Hold { longest: 0 });
    };
    let claims = Claims {
        program: law.program(subject),
        misere: subject.misere,
        all: &[Claim {
            slice,
            law: law.function(),
        }],
    };
    claims.for_short_lists(&subject.family.sorts, &budget.allowing(effort::BRIEF))
}

fn decide(
    subject: &Subject,
    claim: Claim,
    program: &Program,
    occasion: Occasion,
    oracle: &mut dyn Oracle,
    budget: &Budget,
) -> Result<Trial> {
    let allowance = |steps| {
        budget.allowing(if occasion == Occasion::Passing {
            steps
        } else {
            u64::MAX
        })
    };
    let in_play = prove::slices(program, &claim.slice, &allowance(effort::PASSING));
    let mut all = vec![claim];
    // A theorem may cover the other games in play, so that they need no laws of their own.
    if !in_play.as_ref().is_ok_and(|slices| slices.len() == 1) {
        let alone = Claims {
            program,
            misere: subject.misere,
            all: &all,
        };
        if let Some(argument) = alone.by_theorem(&allowance(effort::PASSING))? {
            return Ok(Trial::Proved(Proof {
                claims: all,
                argument,
                covers_shape: false,
            }));
        }
    }
    for slice in in_play?.into_iter().skip(1) {
        // A slice with more variables than the one asked about seldom has a law, so it gets no long search.
        let steps = if slice.slots.len() > all[0].slice.slots.len() {
            effort::GLANCE
        } else {
            effort::PATIENT
        };
        let Some(law) = likely_law(subject, &slice, oracle, &allowance(steps))? else {
            let name = &program.game(slice.game).name;
            return Ok(Trial::Undecided(format!(
                "no law was found for `{name}`, which play reaches"
            )));
        };
        all.push(Claim { slice, law });
    }
    let claims = Claims {
        program,
        misere: subject.misere,
        all: &all,
    };
    Ok(match claims.prove(&allowance(effort::PASSING))? {
        Decision::Proved(argument) => Trial::Proved(Proof {
            claims: all,
            argument,
            covers_shape: false,
        }),
        Decision::Undecided(obstacle) => Trial::Undecided(obstacle),
        Decision::Refuted(refutation) => {
            match subject
                .family
                .at(&mut Machine::new(program, budget), &refutation.point)?
            {
                Some(_) => Trial::Refuted(refutation),
                None => Trial::Undecided("the law fails outside the family".into()),
            }
        }
    })
}

/// The family of a slice, if its game's name can be written.
pub(crate) fn family_of(
    program: &Program,
    slice: &Slice,
    budget: &Budget,
) -> Result<Option<Family>> {
    if !program.is_visible(slice.game) {
        return Ok(None);
    }
    lang::family(
        program,
        &Text::closed("family", slice.call(program, &slice.names(program))),
        budget,
    )
    .map(Some)
}

/// A law for a slice that the subject's play reaches: a constant, a known law, its game's own, or one that is found.
fn likely_law(
    subject: &Subject,
    slice: &Slice,
    oracle: &mut dyn Oracle,
    budget: &Budget,
) -> Result<Option<Arc<Function>>> {
    let Subject {
        program, misere, ..
    } = *subject;
    if slice.slots.is_empty() {
        let value = oracle.exact(&[slice.member(&[]).into()], budget)?.0;
        let body = if misere {
            Node::truth(!value.is_zero())
        } else {
            Node::constant(value)
        };
        return Ok(Some(Function::built("law", Vec::new(), body).into()));
    }
    let known = if misere {
        Vec::new()
    } else {
        prove::known_laws(program, slice, &slice.names(program), budget)?
    };
    if let Some(known) = known.into_iter().find(|known| known.definitions.is_none()) {
        return Ok(Some(known.function));
    }
    let Some(family) = family_of(program, slice, budget)? else {
        return Ok(None);
    };
    match Subject::new(program, &family, misere).stated_law() {
        Some(stated) => Ok(Some(stated)),
        None => oracle.likely_law(slice, budget),
    }
}

/// Tries to prove a law as it stands.
pub(super) fn settle(
    subject: &Subject,
    law: &Law,
    oracle: &mut dyn Oracle,
    budget: &Budget,
) -> Result<Settled> {
    let mut proof = match trial(subject, law, Occasion::Passing, oracle, budget)? {
        Trial::Proved(proof) => proof,
        Trial::Refuted(refutation) => return Ok(Settled::Refuted(refutation)),
        Trial::Undecided(_) => return Ok(Settled::Undecided),
    };
    // A shape that came with the law has only been seen to agree with it.
    if let Some(body) = law.shape.as_ref().map(|shape| shape.expr(law.winner)) {
        proof.covers_shape = body == law.function().body
            || matches!(
                trial(
                    subject,
                    &law.with_body(body),
                    Occasion::Passing,
                    oracle,
                    budget
                )?,
                Trial::Proved(_)
            );
    }
    Ok(Settled::Proved(law.clone().with_proof(proof)))
}

/// Tries to prove a law that was built from a table. It is mended where it fails, or gives way to a known law.
pub(super) fn settle_found(
    subject: &Subject,
    law: &Law,
    oracle: &mut dyn Oracle,
    budget: &Budget,
) -> Result<Settled> {
    if matches!(
        law.shape.as_deref(),
        Some(Shape::Runs(Runs {
            known_to: Some(_),
            ..
        }))
    ) {
        return Ok(Settled::Undecided);
    }
    let first = match settle(subject, law, oracle, budget)? {
        Settled::Refuted(refutation) if !law.is_written() => refutation,
        Settled::Undecided => {
            return Ok(match settle_known(subject, law.winner, oracle, budget)? {
                Settled::Proved(known) => Settled::Proved(Law {
                    first: law.first,
                    ..known
                }),
                _ => Settled::Undecided,
            });
        }
        settled => return Ok(settled),
    };
    let mut mended = excepting(law, &first);
    for _ in 0..MOST_EXCEPTIONS {
        match settle(subject, &mended, oracle, budget)? {
            Settled::Refuted(next) => mended = excepting(&mended, &next),
            Settled::Undecided => break,
            proved => return Ok(proved),
        }
    }
    Ok(Settled::Refuted(first))
}

/// Tries to prove each law of one kind that a theorem or the catalogue gives.
pub(super) fn settle_known(
    subject: &Subject,
    is_for_winner: bool,
    oracle: &mut dyn Oracle,
    budget: &Budget,
) -> Result<Settled> {
    let slice = if subject.misere || !subject.family.is_of_integers() {
        None
    } else {
        subject.slice(budget).or_fault()?.flatten()
    };
    let Some(slice) = slice.filter(|slice| !slice.slots.is_empty()) else {
        return Ok(Settled::Undecided);
    };
    let variables = &subject.family.variables;
    for known in prove::known_laws(subject.program, &slice, variables, budget)? {
        if known.is_for_winner != is_for_winner {
            continue;
        }
        let KnownLaw {
            function,
            definitions,
            ..
        } = known;
        let (program, definitions) =
            definitions.unwrap_or_else(|| (subject.program.clone(), Vec::new()));
        let law = Law {
            definitions,
            program: program.into(),
            ..Law::conjectured(variables, Form::Formula(function), is_for_winner)
        };
        if let proved @ Settled::Proved(_) = settle(subject, &law, oracle, budget)? {
            return Ok(proved);
        }
    }
    Ok(Settled::Undecided)
}

/// The law, with the true value at one more position.
fn excepting(law: &Law, Refutation { point, expected }: &Refutation) -> Law {
    let tests = point
        .iter()
        .enumerate()
        .map(|(slot, at)| Node::slot(slot).equals(Node::constant(at.clone())));
    let is_there = tests
        .reduce(|all, test| all.join(Binary::And, test))
        .unwrap_or(Node::truth(true));
    let value = if law.winner {
        Node::truth(!expected.is_zero())
    } else {
        Node::constant(expected.clone())
    };
    law.with_body(is_there.then(value, law.function().body.clone()))
}

/// A refutation as it is reported, with the first few options that are members of the family. The law is right there.
pub(crate) fn counterexample(
    subject: &Subject,
    law: &Law,
    Refutation { point, expected }: &Refutation,
    budget: &Budget,
) -> Result<Counterexample> {
    let Subject {
        program, family, ..
    } = *subject;
    let claimed = |point: &[Int], budget: &Budget| Ok(law.shown(&law.number(point, budget)?));
    let mut options = Vec::new();
    if let Some(slice) = subject.slice(budget)? {
        let budget = &budget.allowing(effort::GLANCE);
        let walk = Machine::new(program, budget).options(&slice.member(point), &mut |option| {
            if let [
                Term {
                    copies: Int::Small(1),
                    piece: Piece::One(component),
                },
            ] = option
                && let Some(at) = slice.point(component)
                && family
                    .at(&mut Machine::new(program, budget), &at)?
                    .is_some()
            {
                options.push((program.show(option), claimed(&at, budget)?));
            }
            stop_if(options.len() >= Counterexample::SHOWN_OPTIONS)
        });
        walk.finished().or_fault()?;
    }
    let got: Result<String> = claimed(point, budget);
    Ok(Counterexample {
        at: named(&family.variables, point),
        expected: Some(law.shown(expected)),
        got: got?,
        options,
    })
}

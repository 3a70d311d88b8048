//! Decides a law because a proof was asked for, by every means there is.
//!
//! The prover goes first. If it cannot decide, the table may refute the law or cover a bounded family. Last, the law is
//! compared with proved laws of the family's games.

use super::grounds::Grounds;
use super::method::Need;
use super::solver::Solver;
use crate::base::{Budget, OrLimit, Result, effort};
use crate::law::{
    self, Counterexample, Finding, Law, Occasion, Request, Source, Subject, Trial, Want,
};
use crate::prove::{self, Argument, Claim, Claims, Region};

pub(crate) enum Judgement {
    /// With the laws of the slices that the proof is about, where it has any.
    Proved(Argument, Vec<Claim>),
    False(Counterexample),
    /// What stood in the way.
    Undecided(String),
}

impl Solver<'_> {
    pub(crate) fn judge_law(
        &mut self,
        subject: &Subject,
        law: &Law,
        budget: &Budget,
    ) -> Result<Judgement> {
        if let Some(proof) = law.proof() {
            let argument = Argument {
                is_for_winner: law.is_for_winner(),
                ..proof.argument.clone()
            };
            return Ok(Judgement::Proved(argument, proof.claims.clone()));
        }
        let obstacle = match self.as_oracle(subject.family, |oracle| {
            law::trial(subject, law, Occasion::Asked, oracle, budget)
        })? {
            Trial::Proved(proof) => return Ok(Judgement::Proved(proof.argument, proof.claims)),
            Trial::Refuted(refutation) => {
                return law::counterexample(subject, law, &refutation, budget)
                    .map(Judgement::False);
            }
            Trial::Undecided(obstacle) => obstacle,
        };
        let subject = &Subject::new(law.program(subject), subject.family, subject.misere);
        if let Some(judgement) = self
            .by_table(subject, law, &budget.allowing(effort::SEARCH))
            .or_any_limit()?
            .flatten()
        {
            return Ok(judgement);
        }
        let games = subject.family.games(self.program);
        let compared = self.seeking(&games, |solver| {
            solver.by_comparison(subject, law, &budget.allowing(effort::LAST_RESORT))
        });
        Ok(compared
            .or_any_limit()?
            .flatten()
            .unwrap_or(Judgement::Undecided(obstacle)))
    }

    /// A law to prove where none is given, or else why there is none.
    pub(crate) fn law_to_prove(
        &mut self,
        subject: &Subject,
        want: Want,
        budget: &Budget,
    ) -> Result<Result<Law, String>> {
        if let Finding::Law(law) =
            self.family_law(subject, Request::whole(want, Source::PROVED), budget)?
        {
            return Ok(Ok(law));
        }
        // If no law of the rules could be proved, none is sought.
        if let Some(slice) = subject
            .slice(budget)?
            .filter(|_| subject.family.unbounded.is_some() && subject.family.is_of_integers())
            && let Err(obstacle) = prove::slices(subject.program, &slice, budget)
        {
            return budget.check().map(|()| Err(obstacle.message().into()));
        }
        Ok(
            match self.family_law(subject, Request::whole(want, &[Source::Search]), budget)? {
                Finding::Law(law) => Ok(law),
                Finding::Nothing(seen) => Err(format!("no law was found: {seen}")),
                Finding::False(_) | Finding::Unfinished => {
                    Err("the search for a law was cut short".into())
                }
            },
        )
    }

    /// What the positions themselves show: a counterexample, or that a bounded family has none.
    fn by_table(
        &mut self,
        subject: &Subject,
        law: &Law,
        budget: &Budget,
    ) -> Result<Option<Judgement>> {
        let checked = self.check(subject, &law.function(), budget)?;
        if let Some(counterexample) = checked.counterexample {
            return Ok(Some(Judgement::False(counterexample)));
        }
        let steps = [format!(
            "The family is finite, and the law {}.",
            checked.evidence
        )];
        let is_for_winner = checked.law.is_some_and(|law| law.is_for_winner());
        let argument = Argument::by_theorem("computing every member", is_for_winner, steps);
        Ok(subject
            .family
            .unbounded
            .is_none()
            .then_some(Judgement::Proved(argument, Vec::new())))
    }

    fn by_comparison(
        &mut self,
        subject: &Subject,
        law: &Law,
        budget: &Budget,
    ) -> Result<Option<Judgement>> {
        let Subject {
            program,
            family,
            misere,
            ..
        } = *subject;
        if self.mixes_conventions(family) {
            return Ok(None);
        }
        let region = Region::of(family, None);
        let (slices, _) = region.survey(program, budget)?;
        let need = if family.called_game().is_some() && law.is_for_winner() {
            Need::Winner
        } else {
            Need::Value
        };
        // A law that automata cannot read is not worth a search for another.
        region.reads(program, &law.function(), budget)?;
        let mut grounds = Grounds::default();
        let (Some(all), true) = (
            self.claims(&slices, need, &mut grounds, budget)?,
            grounds.is_proved(),
        ) else {
            return Ok(None);
        };
        let (refutation, is_for_winner) = region.difference(
            &Claims {
                program,
                misere,
                all: &all,
            },
            &law.function(),
            budget,
        )?;
        if let Some(refutation) = refutation {
            // Here the law may be wrong at the options too.
            let found = law::counterexample(subject, law, &refutation, budget)?;
            return Ok(Some(Judgement::False(Counterexample {
                options: Vec::new(),
                ..found
            })));
        }
        let mut steps = grounds.proofs();
        steps.push(format!(
            "So each component's {} is known, by {}. Automata show that the law agrees with that at every member.",
            if need == Need::Winner { "winner" } else { "value" },
            grounds.method()
        ));
        let argument = Argument::by_theorem(
            "comparison with the proved laws of its games",
            is_for_winner,
            steps,
        );
        Ok(Some(Judgement::Proved(argument, all)))
    }
}

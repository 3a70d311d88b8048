//! Decides a law because a proof was asked for, by every means there is.
//!
//! The prover goes first. If it cannot decide, the table may refute the law or cover a bounded family. Last, the law is
//! compared with proved laws of the family's games.

use super::grounds::Grounds;
use super::method::Need;
use super::solver::Solver;
use crate::base::{Budget, OrLimit, Result, effort};
use crate::ir::Machine;
use crate::lang::{self, Text};
use crate::law::{
    self, Counterexample, Finding, Law, Occasion, Request, Source, Subject, Trial, Want,
};
use crate::prove::{self, Argument, Claim, Claims, Region, tidy};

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
        let games = subject.family.games(self.program);
        let compared = |solver: &mut Self, steps| {
            let compared = solver.seeking(&games, |solver| {
                solver.by_comparison(subject, law, &budget.allowing(steps))
            });
            compared.or_any_limit().map(Option::flatten)
        };
        // A comparison that succeeds is mostly quick, and a table that shows nothing never is.
        let mut judgement = None;
        if subject.family.unbounded.is_some() && subject.slice(budget)?.is_none() {
            judgement = compared(self, effort::PART)?;
        }
        if judgement.is_none() {
            judgement = self
                .by_table(subject, law, &budget.allowing(effort::SEARCH))
                .or_any_limit()?
                .flatten();
        }
        if judgement.is_none() {
            judgement = compared(self, effort::LAST_RESORT)?;
        }
        Ok(judgement.unwrap_or(Judgement::Undecided(obstacle)))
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
        if subject.slice(budget)?.is_none()
            && subject.family.is_of_integers()
            && subject.family.unbounded.is_some()
            && let Some(derived) = self.derived_law(subject, want, budget)?
        {
            return Ok(derived);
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

    /// As [`Solver::law_to_prove`], for a part of a game or a range of heaps, by the law of a simpler family.
    fn derived_law(
        &mut self,
        subject: &Subject,
        want: Want,
        budget: &Budget,
    ) -> Result<Option<Result<Law, String>>> {
        let Subject {
            program,
            family,
            misere,
            ..
        } = *subject;
        let machine = &Machine::new(program, budget);
        if let Some((slice, arguments)) = family.within_slice(machine)
            && let Some(whole) = law::family_of(program, &slice, budget)?
        {
            let law = self.law_to_prove(&Subject::new(program, &whole, misere), want, budget)?;
            return Ok(law
                .map(|law| law.restricted(slice, &family.variables, arguments))
                .transpose());
        }
        if let Some((slice, ends)) = family.range_of_heaps(machine)
            && ends[0].as_int().is_none()
            && !tidy(&(ends[1].clone() - ends[0].clone())).is_signed()
            && !misere
        {
            let [heap, end] = ["h", "n"].map(|name| program.unused_name(name));
            let text = format!(
                "sum({} for {heap} in 0..<{end})",
                slice.call(program, std::slice::from_ref(&heap))
            );
            if let Some(below) =
                lang::family(program, &Text::closed("family", text), budget).or_fault()?
            {
                let request = Request::whole(Want::Value, &[Source::SearchWithoutProof]);
                let law = self
                    .family_law(&Subject::new(program, &below, false), request, budget)
                    .or_fault()?;
                return Ok(law
                    .and_then(Finding::law)
                    .and_then(|law| law.between(&family.variables, ends))
                    .map(Ok));
            }
        }
        Ok(None)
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

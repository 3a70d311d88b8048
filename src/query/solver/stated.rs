//! A game's own `law` when its arguments are lists or too many to tabulate. It is checked along random play.

use super::laws::false_law;
use super::{Basis, Known, Need, Solver};
use crate::base::{Budget, Error, OrLimit, Result, text};
use crate::lang::{Component, Machine, Piece, Position, Sampler, Term, Value};
use crate::law::Verdict;
use crate::nimber::Nimber;

const CHECK_SECONDS: f64 = 1.0;
/// The law is not used unless it has been compared with the rules at this many positions.
const LEAST_AGREEMENTS: usize = 50;
const OPTIONS_SAMPLED: u64 = 256;
/// Random play stops here, so that one long game does not take all the time.
const LONGEST_PLAY: usize = 2000;

fn show(verdict: &Verdict) -> String {
    match verdict {
        Verdict::Value(value) => value.to_string(),
        Verdict::Winner(first) => first.to_string(),
    }
}

impl Solver<'_> {
    /// What the game's own law says of a component.
    fn claim(&self, component: &Component, budget: &Budget) -> Result<Option<Verdict>> {
        let Some(law) = self.program.game(component.game).law else { return Ok(None) };
        Ok(Some(match Machine::new(self.program, budget).evaluate(&self.program.def(law).body, &component.args)? {
            Value::Bool(first) => Verdict::Winner(first),
            Value::Int(value) if !self.misere && !value.is_negative() => Verdict::Value(Nimber(value)),
            other => {
                return Err(other.mismatch(if self.misere {
                    "a boolean from a misère law"
                } else {
                    "a value or a boolean from the law"
                }));
            }
        }))
    }

    /// Whether the laws say that an option has the value `target`. A law for the winner speaks only of one component.
    fn claims(&self, option: &[Term], target: &Nimber, budget: &Budget) -> Result<bool> {
        let mut sum = Nimber::ZERO;
        for term in option {
            let Piece::One(component) = &term.piece else { return Ok(false) };
            match self.claim(component, budget)? {
                Some(Verdict::Value(value)) => sum ^= if term.copies.is_odd() { &value } else { &Nimber::ZERO },
                Some(Verdict::Winner(first)) => {
                    return Ok(!first && target.is_zero() && option.len() == 1 && term.copies == 1);
                }
                None => return Ok(false),
            }
        }
        Ok(sum == *target && !self.misere)
    }

    pub(super) fn by_stated_law(
        &mut self,
        component: &Component,
        need: Need,
        budget: &Budget,
    ) -> Result<Option<Known>> {
        let usable = |verdict: &Verdict| need != Need::Value || self.misere || matches!(verdict, Verdict::Value(_));
        let Some(verdict) = self.claim(component, budget)?.filter(usable) else { return Ok(None) };
        let (slice, mut agreed) = (budget.share(0.5, CHECK_SECONDS), rustc_hash::FxHashSet::default());
        let random = &mut fastrand::Rng::with_seed(0);
        while slice.seconds_left() > 0.0 && agreed.len() < 100 * LEAST_AGREEMENTS {
            let Some(path) = self.random_play(component, random, &slice).or_limit()? else { break };
            // From the end of play backward, for as long as positions are small enough to solve.
            for position in path.into_iter().rev() {
                let exact = self.exactly(&[position.clone().into()], Need::Value, &slice.slice(0.01)).or_limit()?;
                let Some((exact, claim)) = exact.zip(self.claim(&position, budget)?) else { break };
                let expected = if let Verdict::Value(_) = claim {
                    Verdict::Value(exact)
                } else {
                    Verdict::Winner(!exact.is_zero())
                };
                if show(&expected) != show(&claim) {
                    let at = text::shortened(&self.program.show_component(&position));
                    return Err(false_law(
                        &self.program.game(component.game).name,
                        &at,
                        &show(&expected),
                        &show(&claim),
                    ));
                }
                agreed.insert(position);
            }
        }
        let evidence =
            format!("the game's own law, which agrees with the rules at {} positions met in random play", agreed.len());
        let basis = Basis::Law([(component.game, evidence)].into());
        Ok((agreed.len() >= LEAST_AGREEMENTS).then_some(Known { verdict, basis }))
    }

    /// The components of the game that one line of random play passes through.
    fn random_play(&self, start: &Component, random: &mut fastrand::Rng, budget: &Budget) -> Result<Vec<Component>> {
        let mut path = vec![start.clone()];
        while path.len() < LONGEST_PLAY {
            let mut next = Vec::new();
            Sampler::new(OPTIONS_SAMPLED, &[]).options(
                &mut Machine::new(self.program, budget),
                &path[path.len() - 1],
                &mut |option| {
                    next.extend(
                        option.iter().map(|term| term.piece.sample()).filter(|part| part.game == start.game).cloned(),
                    );
                    Ok(())
                },
            )?;
            let Some(chosen) = random.choice(next) else { break };
            path.push(chosen);
        }
        Ok(path)
    }

    pub(super) fn reach_by_stated_law(
        &mut self,
        from: &Component,
        target: &Nimber,
        budget: &Budget,
    ) -> Result<Option<Position>> {
        let mut found = None;
        if self.program.game(from.game).law.is_some() {
            let walk =
                Sampler::new(1 << 18, &[]).options(&mut Machine::new(self.program, budget), from, &mut |option| {
                    found = self.claims(option, target, budget)?.then(|| option.to_vec());
                    if found.is_some() { Err(Error::stop()) } else { Ok(()) }
                });
            Error::stopped(walk)?;
        }
        Ok(found)
    }
}

//! The misère quotient of some heaps, built one heap at a time.
//!
//! Each existing element is first tried as the new heap's image. If none fits, the monoid must grow. `audit` finds the least
//! position that a candidate gets wrong, and `repair` enlarges the candidate to get it right, until no position is wrong.
//! `checker` then certifies the result independently.

mod audit;
mod checker;
mod monoid;
mod presentation;
mod repair;

use std::sync::Arc;

use super::heaps::{Heap, Heaps};
use crate::base::{Budget, Result};
use audit::{Audit, Failure};
use checker::Checker;
pub(crate) use checker::check_period;
use monoid::{Candidate, IDENTITY};
pub(crate) use monoid::{Element, Monoid};
pub(crate) use presentation::Presentation;

/// A candidate for one more heap, with the least position that it gets wrong.
struct Trial {
    candidate: Candidate,
    failure: Failure,
}

/// The quotient of the first heaps of one [`Heaps`].
pub(crate) struct Quotient {
    settled: Candidate,
    audit: Audit,
    trial: Option<Trial>,
    checker: Option<Checker>,
}

/// A quotient that has passed the checker.
#[derive(Clone, Copy)]
pub(crate) struct Certified<'q> {
    pub monoid: &'q Arc<Monoid>,
    pub images: &'q [Element],
}

impl Quotient {
    /// The quotient of the heap with no move.
    pub(crate) fn new(budget: &Budget) -> Result<Self> {
        let monoid = Arc::new(Monoid::trivial());
        let audit = Audit::new(monoid.clone(), budget)?;
        Ok(Self {
            settled: Candidate {
                monoid,
                images: vec![IDENTITY],
            },
            audit,
            trial: None,
            checker: None,
        })
    }

    /// Adds all new heaps, and certifies the result. After a limit it may be called again, and carries on.
    pub(crate) fn extend(&mut self, heaps: &Heaps, budget: &Budget) -> Result<Certified<'_>> {
        while self.settled.images.len() < heaps.len() {
            match &self.trial {
                None => self.trial = self.fit(heaps, budget)?,
                Some(Trial { candidate, failure }) => {
                    let repaired = repair::repaired(heaps, candidate, failure, budget)?;
                    self.try_out(heaps, repaired, budget)?;
                }
            }
        }
        let Candidate { monoid, images } = &self.settled;
        let checker = match self.checker.take().filter(|checker| checker.is_of(monoid)) {
            Some(checker) => checker,
            None => Checker::new(monoid.clone(), images, budget)?,
        };
        self.checker.insert(checker).check(heaps, images, budget)?;
        Ok(Certified { monoid, images })
    }

    /// Maps the next heap to an existing element. If none fits, it gives a trial whose failure is that heap alone.
    fn fit(&mut self, heaps: &Heaps, budget: &Budget) -> Result<Option<Trial>> {
        let Candidate { monoid, images } = &mut self.settled;
        let heap = images.len() as Heap;
        budget.grow(images, 1)?;
        let wins = self.audit.wins(heaps, heap, images, budget)?;
        let unrefuted: Vec<Element> = monoid
            .elements()
            .filter(|&image| self.audit.clash(image, &wins).is_none())
            .collect();
        if let Some(&image) = unrefuted
            .iter()
            .find(|&&image| self.audit.is_covered(image, &wins))
        {
            images.push(image);
            return Ok(None);
        }
        for image in unrefuted {
            if self.audit.add(heap, image, &wins, budget)?.is_none() {
                images.push(image);
                return Ok(None);
            }
        }
        let candidate = Candidate {
            monoid: monoid.clone(),
            images: [&images[..], &[IDENTITY]].concat(),
        };
        Ok(Some(Trial {
            candidate,
            failure: vec![heap],
        }))
    }

    /// Audits a candidate. It becomes the quotient if nothing is wrong, and otherwise the next trial.
    fn try_out(&mut self, heaps: &Heaps, candidate: Candidate, budget: &Budget) -> Result<()> {
        let mut audit = Audit::new(candidate.monoid.clone(), budget)?;
        self.trial = match audit.run(heaps, &candidate.images, budget)? {
            Some(failure) => Some(Trial { candidate, failure }),
            None => {
                self.settled = candidate;
                self.audit = audit;
                None
            }
        };
        Ok(())
    }
}

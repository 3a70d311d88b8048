//! Holds a law that fits some exact values to the rules beyond them. Every law passes through here, whoever wrote it.
//!
//! There are three tests. The prover may settle the matter. An *attack* takes one step of the rules from many large
//! positions, which `integers`, `lists` or `play` choose. Last, `guards` makes sure that both sides of each condition in
//! the rules have been tried.

mod attack;
mod integers;
mod lists;
mod play;
mod points;

pub(super) use attack::{Author, Flaw};
#[cfg(test)]
pub(super) use integers::miss_past_table;
pub(super) use lists::misfits;

use super::Law;
use super::gather::{point_of, values_of};
use super::guards::{self, Candidate, Coverage, Tested};
use super::inverse::lost_beside;
use super::proof::{Settled, for_short_lists, settle, settle_found};
use super::samples::{Layout, Table};
use super::step::Stepper;
use crate::base::{Budget, Result};
use crate::ir::Args;
use crate::prove::ShortLists;
use crate::synth::Data;
use attack::Attack;

/// A law this short that fails far beyond the table may lack only a few exceptions, which the prover can add.
const LONGEST_MENDED: usize = 8;

/// The exact values that a law is known to fit.
pub(super) enum Examples<'e> {
    /// The part `fitted` of a table of a few integers. A slow law is held to only the start of the `whole`.
    Table { fitted: &'e Data, whole: &'e Data },
    /// Random lists. A small list at which the law fails is added.
    Lists(&'e Layout<'e>, &'e mut Table),
    /// None yet: they will come from random play from the position that is asked about.
    Play,
}

/// The first flaw of a law, if it has one. Otherwise the law gets a proof, or the evidence for it.
pub(super) fn refute(
    stepper: &mut Stepper,
    law: &mut Law,
    mut examples: Examples,
    author: Author,
) -> Result<Option<Flaw>> {
    let Stepper { scope, budget, .. } = *stepper;
    // A table hardly shows a period by chance, and the proof that follows is the cheaper test.
    if author == Author::Guesser && law.period().is_some() {
        return Ok(None);
    }
    // Most formulas that fit a table are wrong, and the attack is the cheaper way to show it.
    let is_of_lists = !scope.subject.family.is_of_integers();
    let attacks_first =
        author != Author::User && (is_of_lists || matches!(examples, Examples::Table { .. }));
    if author != Author::Guesser && !attacks_first {
        match settle(scope.subject, law, stepper.oracle, budget)? {
            Settled::Proved(proved) => return Ok(accept(law, proved)),
            Settled::Refuted(refutation) => return Ok(Some(Flaw::Disproved(refutation))),
            Settled::Undecided => {}
        }
    }

    let mut played = Vec::new();
    let Attack { evidence, flaw } = match &mut examples {
        Examples::Table { fitted, whole } => {
            integers::attack(stepper, law, [fitted, whole], author)?
        }
        Examples::Lists(layout, table) => lists::attack(stepper, law, layout, table, author)?,
        Examples::Play => play::attack(stepper, law, &mut played)?,
    };
    law.evidence = evidence;

    let is_contradicted = matches!(flaw, Some(Flaw::Contradicted { .. }));
    let is_contested = is_contradicted || matches!(flaw, Some(Flaw::UntestedNumber(_)));
    let may_be_right = match is_of_lists {
        true => !is_contradicted,
        false => flaw.is_none() || is_contested && law.function().body.size() <= LONGEST_MENDED,
    };
    if author == Author::Finder && attacks_first && may_be_right {
        match settle_found(scope.subject, law, stepper.oracle, budget)? {
            Settled::Proved(proved)
                if !is_contradicted || proved.function().body != law.function().body =>
            {
                return Ok(accept(law, proved));
            }
            Settled::Refuted(refutation) if flaw.is_none() => {
                return Ok(Some(Flaw::Disproved(refutation)));
            }
            _ => {}
        }
    }
    if is_of_lists && !is_contradicted && author != Author::Guesser {
        match for_short_lists(scope.subject, law, budget)? {
            ShortLists::Fail(values) => {
                return Ok(Some(Flaw::Contradicted {
                    values,
                    is_past_tables: true,
                }));
            }
            ShortLists::Hold { longest: 0 | 1 } => {}
            ShortLists::Hold { longest } => {
                law.evidence +=
                    &format!("; it is proved for lists of 1 to {longest} entries of any size")
            }
        }
    }
    match (flaw, author) {
        (None, Author::Guesser) => Ok(None),
        // A user's law is not dropped for lack of a test near a number. Its evidence says so.
        (None, _) | (Some(Flaw::UntestedNumber(_)), Author::User) => {
            cover_guards(stepper, law, &examples, &played)
        }
        (flaw, _) => Ok(flaw),
    }
}

fn accept(law: &mut Law, proved: Law) -> Option<Flaw> {
    *law = proved;
    None
}

fn cover_guards(
    stepper: &mut Stepper,
    law: &Law,
    examples: &Examples,
    played: &[Args],
) -> Result<Option<Flaw>> {
    let Stepper { scope, budget, .. } = *stepper;
    let rows = match examples {
        Examples::Table { fitted, .. }
            if scope
                .last
                .as_ref()
                .is_some_and(|last| *last <= fitted.reach()) =>
        {
            0
        }
        Examples::Table { fitted, .. } => fitted.len(),
        Examples::Lists(_, table) => table.rows.len(),
        Examples::Play => played.len(),
    };
    let row = |row: usize| match examples {
        Examples::Table { fitted, .. } => Ok(values_of(&fitted.exact_point(row))),
        Examples::Lists(layout, table) => layout.values(&table.rows[row].0),
        Examples::Play => Ok(played[row].clone()),
    };
    let mut test = |values: &Args, allowance: &Budget| {
        let (support, seen) = stepper.test_at(law, values, allowance)?;
        let lost = match seen.lost_option().map(Vec::as_slice) {
            Some([lost]) if law.winner && scope.is_tabular => scope.values(lost.piece.sample()),
            _ => None,
        };
        Ok(Tested { support, lost })
    };
    let lost_beside =
        |values: &Args, allowance: &Budget| match scope.subject.family.is_of_integers() {
            true => lost_beside(law, &point_of(values)?, allowance),
            false => Ok(Vec::new()),
        };
    let candidate = Candidate {
        test: &mut test,
        lost_beside: &lost_beside,
    };
    Ok(
        match guards::cover(scope.subject, rows, &row, candidate, budget)? {
            Coverage::Complete => None,
            Coverage::Refuted(values) => Some(Flaw::Contradicted {
                values,
                is_past_tables: true,
            }),
            Coverage::Lacking(branch) => Some(Flaw::UntestedBranch(branch)),
        },
    )
}

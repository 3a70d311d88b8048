//! Proves laws for lists and words of any length.
//!
//! A move touches a few entries, and a law is a few folds. So the rules and the law become terms about an unknown array,
//! and each part of the induction becomes a condition that `logic` must show to be impossible.
//!
//! | Files | Job |
//! |---|---|
//! | `logic` | Terms, and the search that refutes them |
//! | `sequence`, `reader`, `functions`, `game` | Rules and laws as terms |
//! | `ending` | Play ends |
//! | `guesses`, `strategy` | Which move to try from a won position. The proof does not rest on these. |
//! | `heaps` | A list that is a sum of heaps, whose law follows from that of one heap |
//! | `short` | Lists of a few entries, as games on integers |

mod ending;
mod functions;
mod game;
mod guesses;
mod heaps;
mod logic;
mod reader;
mod sequence;
mod short;
mod strategy;
#[cfg(test)]
mod tests;

pub(crate) use short::ShortLists;

use super::{Argument, Claims, words};
use crate::base::{Budget, Error, OrLimit, Result};
use crate::ir::Sort;
use game::{Game, Move};
use logic::{Term, Terms, is_impossible};

impl Claims<'_> {
    /// Proves the only claim, whose variables have these sorts, or fails with the obstacle as a limit.
    pub(crate) fn prove_for_lists(&self, sorts: &[Sort], budget: &Budget) -> Result<Argument> {
        match self.by_heaps(sorts, &budget.share(2)).or_limit()?.flatten() {
            Some(argument) => Ok(argument),
            None => self.by_folds(sorts, budget),
        }
    }

    fn by_folds(&self, sorts: &[Sort], budget: &Budget) -> Result<Argument> {
        let claim = &self.all[0];
        let terms = &Terms::new();
        let game = &Game::read(self.program, claim, sorts, self.misere, terms, budget)?;
        let unshown = |what: &str| {
            Error::limit(format!(
                "for lists of any length, it could not be shown that {what}"
            ))
        };
        let rule_out = |conditions: &[Term], what: &str| {
            for &condition in conditions {
                if !is_impossible(terms, condition, budget)? {
                    return Err(unshown(what));
                }
            }
            Ok(())
        };
        let in_each_move = |condition: &dyn Fn(&Move) -> Term| -> Vec<Term> {
            game.moves
                .iter()
                .map(|form| terms.and([game.is_valid, form.is_legal, condition(form)]))
                .collect()
        };
        // `also` narrows the premise by a condition on a move's choices, which examples do not have.
        let require_move =
            |premise: Term, also: Term, success: &dyn Fn(&Move) -> Term, what: &str| {
                let premise = terms.and([game.is_valid, premise]);
                for size in strategy::SIZES {
                    let successes = strategy::successes(game, premise, size, success, budget)?;
                    if is_impossible(
                        terms,
                        terms.and([premise, also, !terms.or(successes)]),
                        budget,
                    )? {
                        return Ok(());
                    }
                }
                Err(unshown(what))
            };

        rule_out(&game.faults, "the rules and the law meet no fault")?;
        rule_out(&game.exits, "every option is in the family")?;
        if game.is_for_winner {
            rule_out(
                &in_each_move(&|form| terms.and([!game.law, !form.law])),
                "no lost position has a lost option",
            )?;
            let mut needs_move = Term::TRUE;
            if game.misere {
                require_move(
                    !game.law,
                    Term::TRUE,
                    &|_| Term::TRUE,
                    "every lost position has a move",
                )?;
                needs_move = terms.or(game.moves.iter().map(|form| form.is_legal));
            }
            require_move(
                game.law,
                needs_move,
                &|form| !form.law,
                "every won position has a lost option",
            )?;
        } else {
            rule_out(
                &[terms.and([game.is_valid, !terms.natural(game.law)])],
                "the law is never negative",
            )?;
            rule_out(
                &in_each_move(&|form| terms.equal(game.law, form.law)),
                "no option has the position's value",
            )?;
            let is_smaller = terms.is_below(game.target, game.law);
            require_move(
                is_smaller,
                Term::TRUE,
                &|form| terms.equal(form.law, game.target),
                "every smaller value is an option's",
            )?;
        }
        let measures = ending::measures(game, &claim.law.params, budget)?;
        Ok(words::by_folds(self, &measures, game.is_for_winner))
    }
}

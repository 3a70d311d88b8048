//! Builds a game that tells two different forms apart, by the proof that forms are unique (Conway, 1976).
//!
//! Two forms are *linked* if some game makes both lost, which is so unless one is an option of the other. A *mate* of
//! a form is a game that makes it lost. A form is lost *beside* a game if their sum is lost.

use rustc_hash::FxHashMap;

use super::forms::{Form, Forms, ZERO};
use crate::base::{Budget, Error, Result, stack};

/// A game beside which exactly one of two different forms is lost.
pub(crate) fn witness(
    forms: &mut Forms,
    left: Form,
    right: Form,
    budget: &Budget,
) -> Result<Witness> {
    let mut builder = Builder {
        forms,
        budget,
        links: FxHashMap::default(),
        mates: FxHashMap::default(),
    };
    builder.either_way(left, right)
}

pub(crate) struct Witness {
    pub game: Form,
    /// The form that is lost beside it.
    pub loser: Form,
}

struct Builder<'b> {
    forms: &'b mut Forms,
    budget: &'b Budget,
    links: FxHashMap<[Form; 2], Form>,
    mates: FxHashMap<Form, Form>,
}

impl Builder<'_> {
    fn are_linked(&self, left: Form, right: Form) -> bool {
        self.forms
            .options(left.max(right))
            .binary_search(&left.min(right))
            .is_err()
    }

    /// A witness for two different forms, with either as the loser.
    fn either_way(&mut self, left: Form, right: Form) -> Result<Witness> {
        if self.forms.is_lost(left) != self.forms.is_lost(right) {
            return Ok(Witness {
                game: ZERO,
                loser: if self.forms.is_lost(left) {
                    left
                } else {
                    right
                },
            });
        }
        for [winner, loser] in [[left, right], [right, left]] {
            self.budget
                .spend(1 + self.forms.options(winner).len() as u64)?;
            if let Some(&option) = self
                .forms
                .options(winner)
                .iter()
                .find(|&&option| self.are_linked(option, loser))
            {
                return Ok(Witness {
                    game: stack::for_level(|| self.link(option, loser))?,
                    loser,
                });
            }
        }
        Err(Error::limit(
            "two canonical forms differ, and yet no game was found that tells them apart",
        ))
    }

    /// A game beside which `loser` is lost and `winner` is won.
    fn one_way(&mut self, loser: Form, winner: Form) -> Result<Form> {
        let witness = self.either_way(loser, winner)?;
        if witness.loser == loser {
            return Ok(witness.game);
        }
        let mut options = self.mates_of_options(loser)?;
        options.push(witness.game);
        self.forms.with_options(options, self.budget)
    }

    /// A game beside which two linked forms are both lost.
    fn link(&mut self, left: Form, right: Form) -> Result<Form> {
        let key = [left.min(right), left.max(right)];
        if left == right {
            return self.mate(left);
        }
        if let Some(&link) = self.links.get(&key) {
            return Ok(link);
        }
        let mut options = Vec::new();
        for [moved, other] in [[left, right], [right, left]] {
            for &option in self.forms.options(moved).clone().iter() {
                options.push(self.one_way(option, other)?);
            }
        }
        let link = self.forms.with_options(options, self.budget)?;
        self.budget.grow_map(&self.links)?;
        self.links.insert(key, link);
        Ok(link)
    }

    /// A game beside which the form is lost.
    fn mate(&mut self, form: Form) -> Result<Form> {
        if let Some(&mate) = self.mates.get(&form) {
            return Ok(mate);
        }
        let options = if form == ZERO {
            vec![ZERO]
        } else {
            stack::for_level(|| self.mates_of_options(form))?
        };
        let mate = self.forms.with_options(options, self.budget)?;
        self.budget.grow_map(&self.mates)?;
        self.mates.insert(form, mate);
        Ok(mate)
    }

    fn mates_of_options(&mut self, form: Form) -> Result<Vec<Form>> {
        self.forms
            .options(form)
            .clone()
            .iter()
            .map(|&option| self.mate(option))
            .collect()
    }
}

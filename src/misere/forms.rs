//! Misère canonical forms. Two games are equal in every sum exactly when their forms are the same (Conway, 1976).
//!
//! A form is the set of its options' forms, with reversible moves pruned. Each is stored once and numbered, so equality is
//! a comparison of numbers.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::heaps::{Heap, Heaps};
use crate::base::{Budget, Error, Int, Result, stack, text};

/// The number of a form in [`Forms`]. Its options have lower numbers.
pub(crate) type Form = u32;

/// The game with no move.
pub(super) const ZERO: Form = 0;

pub(crate) struct Forms {
    /// Each form's options, ascending.
    options: Vec<Arc<[Form]>>,
    lost: Vec<bool>,
    numbers: FxHashMap<Arc<[Form]>, Form>,
    sums: FxHashMap<[Form; 2], Form>,
    /// The forms of the first heaps of one [`Heaps`].
    of_heaps: Vec<Form>,
}

impl Default for Forms {
    fn default() -> Self {
        let none: Arc<[Form]> = Arc::new([]);
        Self {
            options: vec![none.clone()],
            lost: vec![false],
            numbers: [(none, ZERO)].into_iter().collect(),
            sums: FxHashMap::default(),
            of_heaps: vec![ZERO],
        }
    }
}

impl Forms {
    pub(super) fn options(&self, form: Form) -> &Arc<[Form]> {
        &self.options[form as usize]
    }

    pub(super) fn is_lost(&self, form: Form) -> bool {
        self.lost[form as usize]
    }

    /// The form of the game with these options.
    pub(super) fn with_options(&mut self, mut options: Vec<Form>, budget: &Budget) -> Result<Form> {
        budget.spend(2 + options.len() as u64 / 2)?;
        options.sort_unstable();
        options.dedup();
        if let Some(form) = self
            .numbers
            .get(&options[..])
            .copied()
            .or_else(|| self.simpler(&options))
        {
            return Ok(form);
        }
        let form = Form::try_from(self.lost.len())
            .map_err(|_| Error::limit("there are more than 2^32 forms"))?;
        budget.grow(&mut self.options, 1)?;
        budget.grow_map(&self.numbers)?;
        self.lost
            .push(!options.iter().any(|&option| self.is_lost(option)));
        self.options.push(options.into());
        self.numbers.insert(self.options(form).clone(), form);
        Ok(form)
    }

    /// A simpler form that the game with these options equals (Grundy and Smith, 1956). Its options are among these, and
    /// each other option can be reversed by a move to it. If it is the game with no move, the game must also be won.
    fn simpler(&self, options: &[Form]) -> Option<Form> {
        self.options(*options.last()?)
            .iter()
            .copied()
            .find(|&simpler| {
                let others = options.strip_prefix(&self.options(simpler)[..]);
                others.is_some_and(|others| {
                    others
                        .iter()
                        .all(|&other| self.options(other).binary_search(&simpler).is_ok())
                }) && (simpler != ZERO || options.iter().any(|&option| self.is_lost(option)))
            })
    }

    pub(crate) fn sum(&mut self, left: Form, right: Form, budget: &Budget) -> Result<Form> {
        let key = [left.min(right), left.max(right)];
        if key[0] == ZERO {
            return Ok(key[1]);
        }
        if let Some(&sum) = self.sums.get(&key) {
            return Ok(sum);
        }
        let mut options = Vec::new();
        for [moved, other] in [[left, right], [right, left]] {
            for &option in self.options(moved).clone().iter() {
                budget.spend(1)?;
                options.push(stack::for_level(|| self.sum(option, other, budget))?);
            }
        }
        let sum = self.with_options(options, budget)?;
        budget.grow_map(&self.sums)?;
        self.sums.insert(key, sum);
        Ok(sum)
    }

    /// The sum of so many copies.
    pub(crate) fn multiple(&mut self, form: Form, copies: &Int, budget: &Budget) -> Result<Form> {
        let pair = if *copies > 1 {
            self.sum(form, form, budget)?
        } else {
            ZERO
        };
        let mut sum = if copies.is_odd() { form } else { ZERO };
        if pair == ZERO {
            return Ok(sum);
        }
        for _ in 0..copies.saturate() / 2 {
            budget.spend(1)?;
            sum = self.sum(sum, form, budget)?;
            sum = self.sum(sum, form, budget)?;
        }
        Ok(sum)
    }

    /// The form of a heap. It finds those of all earlier heaps too.
    pub(crate) fn of_heap(&mut self, heaps: &Heaps, heap: Heap, budget: &Budget) -> Result<Form> {
        while self.of_heaps.len() <= heap as usize {
            let mut options = Vec::new();
            for sum in heaps.listed_options(self.of_heaps.len() as Heap, budget)? {
                let mut option = ZERO;
                for part in sum {
                    option = self.sum(option, self.of_heaps[part as usize], budget)?;
                }
                options.push(option);
            }
            let form = self.with_options(options, budget)?;
            self.of_heaps.push(form);
        }
        Ok(self.of_heaps[heap as usize])
    }

    /// The form's followers: all that play can reach from it, and itself, ascending. Each comes with the number of them that
    /// have it as an option, or 1 for the form itself.
    fn followers(&self, form: Form, budget: &Budget) -> Result<Vec<(Form, usize)>> {
        budget.reserve(form.into(), size_of::<usize>())?;
        let mut uses = vec![0; form as usize + 1];
        uses[form as usize] = 1;
        for follower in (0..=form).rev() {
            if uses[follower as usize] > 0 {
                budget.spend(self.options(follower).len() as u64)?;
                for &option in self.options(follower).iter() {
                    uses[option as usize] += 1;
                }
            }
        }
        Ok((0..).zip(uses).filter(|&(_, uses)| uses > 0).collect())
    }

    /// The moves between the forms that play can reach, which are numbered from 0 up to the form's own.
    pub(crate) fn edges(&self, form: Form, budget: &Budget) -> Result<Vec<[usize; 2]>> {
        let followers = self.followers(form, budget)?;
        let number = |form: Form| followers.partition_point(|&(other, _)| other < form);
        let exits = |&(from, _): &(Form, usize)| {
            self.options(from)
                .iter()
                .map(move |&to| [number(from), number(to)])
        };
        Ok(followers.iter().flat_map(exits).collect())
    }

    /// Such as `0`, `*2` or `{g1, {g1}} where g1 = {*2}`. A form that occurs twice, and is no Nim heap, gets a name.
    pub(crate) fn show(&self, form: Form, budget: &Budget) -> Result<String> {
        let mut shown = FxHashMap::<Form, String>::default();
        let mut nim_heaps = Vec::new();
        let mut named = Vec::new();
        for (follower, uses) in self.followers(form, budget)? {
            let options = self.options(follower);
            let text = if options[..] == nim_heaps {
                nim_heaps.push(follower);
                if follower == ZERO {
                    "0".into()
                } else {
                    format!("*{}", options.len())
                }
            } else {
                let mut parts: Vec<&String> = options.iter().map(|option| &shown[option]).collect();
                parts.sort_by_key(|part| (*part != "0", !part.starts_with('*'), part.len(), *part));
                format!("{{{}}}", text::joined(parts, ", "))
            };
            budget.spend(1 + text.len() as u64 / 8)?;
            if uses > 1 && text.starts_with('{') {
                named.push(format!("g{} = {text}", named.len() + 1));
                shown.insert(follower, format!("g{}", named.len()));
            } else {
                shown.insert(follower, text);
            }
        }
        let whole = &shown[&form];
        Ok(if named.is_empty() {
            whole.clone()
        } else {
            format!("{whole} where {}", named.join(", "))
        })
    }
}

//! Chooses the family in which a component's law is sought: which arguments vary, and over what.

use std::collections::BTreeSet;

use crate::base::{Budget, Int, OrLimit, Result, effort};
use crate::ir::{
    Args, Component, DefId, Family, Machine, Node, Op, Program, Sampler, Slice, Sort, Value,
};
use crate::lang::{self, Text};
use crate::law::MOST_TABULATED;
use crate::solve::method::SolverContext;

/// Arguments up to this size may be held fixed, which leaves a law of fewer variables to find.
const SMALL_ARGUMENT: i64 = 1000;
/// The same beside a list, where only short lists are computed, and those show all that a small parameter does.
const SMALL_PARAMETER: i64 = 4;
/// A word's law is sought over at least these letters, if the rules state none.
const DEFAULT_LETTERS: &str = "ab";
/// A shorter list may well be in order by chance.
const SHORTEST_ORDERED: usize = 8;
/// About how many options show whether play keeps a list in order.
const OPTIONS_SAMPLED: u64 = 64;

#[derive(Clone, PartialEq)]
pub(super) struct Choice {
    /// The definition by which the user wrote the component, if the slice is of its arguments and not the game's.
    pub def: Option<DefId>,
    pub slice: Slice,
    /// The sort of each variable, or none for a game's own law, which takes any arguments.
    pub sorts: Vec<Sort>,
    /// For a game's own law: the sorts that a proof of it would be about, if the arguments have those.
    provable_sorts: Vec<Sort>,
    /// The order of the list, if the law is only of lists in that order.
    order: Option<Order>,
}

#[derive(Clone, Copy, PartialEq)]
enum Order {
    Ascending,
    Descending,
}

impl Order {
    fn holds(self, list: &Value) -> bool {
        let Ok(items) = list.iter() else { return false };
        items.is_sorted_by(|left, right| {
            if self == Self::Ascending {
                left <= right
            } else {
                left >= right
            }
        })
    }
}

impl Choice {
    pub(super) fn of_integers(def: Option<DefId>, slice: Slice) -> Self {
        Self {
            def,
            sorts: vec![Sort::Integer; slice.slots.len()],
            slice,
            provable_sorts: Vec::new(),
            order: None,
        }
    }

    /// The choice for the game's own law, unless a table of a few integers can check that.
    pub(super) fn for_stated_law(program: &Program, component: &Component) -> Option<Self> {
        let args = &component.args;
        let is_tabular =
            args.len() <= MOST_TABULATED && args.iter().all(|arg| arg.as_int().is_some());
        let call = Node::built(
            Op::Game(component.game),
            (0..args.len()).map(Node::slot).collect(),
        );
        let mut provable_sorts: Vec<Sort> = (0..args.len())
            .map(|slot| program.sort_of(&call, slot))
            .collect();
        if !provable_sorts
            .iter()
            .zip(args)
            .all(|(sort, arg)| sort.holds(arg))
        {
            provable_sorts.clear();
        }
        (!is_tabular).then(|| Self {
            def: None,
            slice: Slice::whole(program, component.game),
            sorts: Vec::new(),
            provable_sorts,
            order: None,
        })
    }

    pub(super) fn takes_any(&self) -> bool {
        self.sorts.is_empty()
    }

    pub(super) fn is_ordered(&self) -> bool {
        self.order.is_some()
    }

    /// Whether its law is one of a few integers.
    pub(super) fn is_tabular(&self) -> bool {
        (1..=MOST_TABULATED).contains(&self.sorts.len())
            && self.sorts.iter().all(|sort| *sort == Sort::Integer)
    }

    /// The variables at which the choice gives the component, if it does.
    pub(super) fn values(
        &self,
        component: &Component,
        context: &dyn SolverContext,
    ) -> Option<Args> {
        let values = match self.def {
            Some(def) => {
                let args = context
                    .alias(component)
                    .filter(|alias| alias.def == def)?
                    .args
                    .clone();
                self.slice.values(&Component {
                    game: component.game,
                    args,
                })
            }
            None => self.slice.values(component),
        }?;
        let fits = |(sort, value): (&Sort, &Value)| {
            sort.holds(value)
                && (*sort != Sort::List || self.order.is_none_or(|order| order.holds(value)))
        };
        let sorts = if self.takes_any() {
            &self.provable_sorts
        } else {
            &self.sorts
        };
        sorts.iter().zip(&values).all(fits).then_some(values)
    }

    pub(super) fn family(&self, program: &Program, budget: &Budget) -> Result<Family> {
        let game = program.game(self.slice.game);
        let (callee, params) = match self.def {
            Some(def) => (&program.def(def).name, &program.def(def).params),
            None => (&game.name, &game.params),
        };
        let names: Vec<String> = self
            .slice
            .slots
            .iter()
            .map(|&slot| program.variable_name(params, slot))
            .collect();
        let mut text = self.slice.call_of(callee, &names);
        if let Some((order, list)) = self
            .order
            .zip(self.sorts.iter().position(|sort| *sort == Sort::List))
        {
            let list = &names[list];
            text += &match order {
                Order::Ascending => format!(" if {list} == sorted({list})"),
                Order::Descending => format!(" if {list} == reversed(sorted({list}))"),
            };
        }
        let mut family = lang::family(
            program,
            &Text::closed("family", text),
            &budget.apart(u64::MAX),
        )?;
        for (variable, sort) in self.sorts.iter().enumerate() {
            family.set_sort(variable, sort.clone());
        }
        Ok(family)
    }

    /// The choices of a few integers that cover a component, the most hopeful first. Its moves change the arguments in
    /// `moving`, and under `may_fix` a law of just those comes first if the others are small.
    pub(super) fn tabular(
        component: &Component,
        moving: &[usize],
        may_fix: bool,
        context: &dyn SolverContext,
    ) -> Vec<Self> {
        let args = &component.args;
        let all = integers(args, |_| true);
        if !moving.iter().all(|slot| all.contains(slot)) {
            return Vec::new();
        }
        let large = |args| integers(args, |int| *int > SMALL_ARGUMENT);
        let fixes_first = may_fix && large(args).iter().all(|slot| moving.contains(slot));
        let by_motion = if fixes_first {
            [moving.to_vec(), all]
        } else {
            [all, moving.to_vec()]
        };
        let by_size = [large(args), integers(args, |int| !int.is_zero())];
        let mut slots =
            if large(args).iter().any(|slot| moving.contains(slot)) || large(args).is_empty() {
                [by_motion, by_size].concat()
            } else {
                // All that is large never changes, so the arguments that do change only mark where play starts.
                [by_size, by_motion].concat()
            };
        let mut choices: Vec<Self> = Vec::new();
        if let Some(alias) = context.alias(component).filter(|alias| alias.args != *args) {
            let call = Component {
                game: component.game,
                args: alias.args.clone(),
            };
            for slots in [large(&alias.args), integers(&alias.args, |_| true)] {
                choices.push(Self::of_integers(Some(alias.def), Slice::new(&call, slots)));
            }
            // The same numbers in the game's own terms would only repeat that search.
            slots.retain(|slots| moving.iter().all(|slot| slots.contains(slot)));
        }
        choices.extend(
            slots
                .into_iter()
                .map(|slots| Self::of_integers(None, Slice::new(component, slots))),
        );
        let mut distinct = Vec::new();
        for choice in choices {
            if choice.is_tabular() && !distinct.contains(&choice) {
                distinct.push(choice);
            }
        }
        distinct
    }

    /// The choices in which one list or word varies, or else many integers. Under `may_fix`, small integers beside a list
    /// are first held fixed.
    pub(super) fn of_lists(program: &Program, component: &Component, may_fix: bool) -> Vec<Self> {
        let Component { game, args } = component;
        // A list that no move changes is part of the rules.
        let recurs = program.reachable(*game).contains(game);
        let is_sequence =
            |slot: usize| Sort::List.holds(&args[slot]) || args[slot].as_str().is_some();
        let varies =
            |&slot: &usize| is_sequence(slot) && !(recurs && program.is_carried(*game, slot));
        let sequences: Vec<usize> = (0..args.len()).filter(varies).collect();
        let choice = |least_variable: i64| {
            let mut slots = [
                integers(args, |int| *int >= least_variable),
                sequences.clone(),
            ]
            .concat();
            slots.sort_unstable();
            let sort = |&slot: &usize| match &args[slot] {
                Value::Int(_) => Sort::Integer,
                Value::Text(word) => Sort::Word(letters(program, component, word)),
                _ => Sort::List,
            };
            Self {
                def: None,
                sorts: slots.iter().map(sort).collect(),
                slice: Slice::new(component, slots),
                provable_sorts: Vec::new(),
                order: None,
            }
        };
        let mut choices = match sequences.len() {
            0 if integers(args, |_| true).len() > MOST_TABULATED => vec![choice(0)],
            1 if may_fix => vec![choice(SMALL_PARAMETER + 1), choice(0)],
            1 => vec![choice(0)],
            _ => Vec::new(),
        };
        choices.dedup();
        choices
    }

    /// The same choice for lists in the order of the component's, if its play seems to keep that order without making
    /// it. Rules are often written for such lists alone, with no `where` to say so.
    pub(super) fn in_order(
        &self,
        program: &Program,
        component: &Component,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let Some(list) = self.sorts.iter().position(|sort| *sort == Sort::List) else {
            return Ok(None);
        };
        let slot = self.slice.slots[list];
        let Value::List(entries) = &component.args[slot] else {
            return Ok(None);
        };
        let orders: Vec<Order> = [Order::Ascending, Order::Descending]
            .into_iter()
            .filter(|order| order.holds(&component.args[slot]))
            .collect();
        let is_long = entries.items.len() >= SHORTEST_ORDERED;
        let (&[order], true) = (
            &orders[..],
            is_long && !program.is_global("sorted") && !program.is_global("reversed"),
        ) else {
            return Ok(None);
        };
        let budget = &budget.apart(effort::ROUTINE);
        let keeps_order = |items: Vec<Value>| {
            let from = component.with(slot, Value::list(items)?);
            let mut machine = Machine::new(program, budget);
            if !machine.admits(&from)? {
                return Ok(true);
            }
            let breaks_order =
                Sampler::new(OPTIONS_SAMPLED, &[]).find_option(&mut machine, &from, |option| {
                    let mut parts = option.iter().map(|term| term.piece.sample());
                    Ok(parts.any(|part| part.game == from.game && !order.holds(&part.args[slot])))
                })?;
            Ok(breaks_order.is_none())
        };
        let stride = entries.items.len() / SHORTEST_ORDERED;
        let spread: Vec<Value> = entries.items.iter().step_by(stride).cloned().collect();
        let reversed = spread.iter().rev().cloned().collect();
        let needs_order = keeps_order(spread).or_fault()? == Some(true)
            && keeps_order(reversed).or_fault()? != Some(true);
        Ok(needs_order.then(|| Self {
            def: None,
            order: Some(order),
            ..self.clone()
        }))
    }
}

/// The places of the integers among `args` that pass a test.
fn integers(args: &[Value], keep: impl Fn(&Int) -> bool) -> Vec<usize> {
    (0..args.len())
        .filter(|&slot| args[slot].as_int().is_some_and(&keep))
        .collect()
}

fn letters(program: &Program, component: &Component, word: &str) -> String {
    let mut letters: BTreeSet<char> = program.letters(component.game);
    if letters.is_empty() && word.chars().all(|letter| word.starts_with(letter)) {
        letters.extend(DEFAULT_LETTERS.chars());
    }
    letters.extend(word.chars());
    letters.into_iter().collect()
}

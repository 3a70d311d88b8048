//! Nim with a list of banned moves, proved at any size.
//!
//! A heap with no banned move reaches every earlier value, so it takes the next new one. A heap repeats a value only
//! if it may move to no heap that has it. So only the heaps in the list need a thought, in ascending order.

use std::collections::{BTreeMap, BTreeSet};

use crate::analysis::canonical;
use crate::base::{Budget, Int, OrLimit, Result};
use crate::ir::{Binary, Component, Machine, Node, Op, Program, Value};
use crate::nimber::Nimber;
use crate::solve::grounds::{Answer, Reason};
use crate::solve::method::{Method, Need, Progress, Reached, Setting, SolverContext};

const REASON: Reason = Reason::Theorem("Nim's values, mended at each heap with a banned move");

struct Exceptions<'p> {
    program: &'p Program,
    /// The list of pairs, and whether a pair's second number is what the move takes rather than what it leaves.
    list: &'p Node,
    names_take: bool,
    slots: usize,
    state: State,
}

enum State {
    Unread,
    Solved(Values),
    /// The list is not one of pairs of integers.
    Unfit,
}

#[derive(Default)]
struct Values {
    /// For each heap, the heaps that it may not move to.
    banned: BTreeMap<Int, BTreeSet<Int>>,
    /// The heaps that repeat an earlier value, ascending, each with that value.
    repeats: Vec<(Int, Int)>,
}

pub(super) fn method<'p>(setting: &Setting<'p>) -> Option<Box<dyn Method + 'p>> {
    let Setting {
        program,
        game,
        misere,
        ..
    } = *setting;
    let rules =
        canonical::rules(program, game).filter(|rules| !misere && rules.domain.is_none())?;
    let ([only], 1) = (&rules.as_written[..], program.game(game).params.len()) else {
        return None;
    };
    let ([each, guard], option) = only.clauses() else {
        return None;
    };
    let (variable, amounts) = each.simple_loop()?;
    let (Op::Filter(_), Some((Binary::NotIn, pair, list))) = (&guard.op, guard.args[0].sides())
    else {
        return None;
    };
    let heap = Node::slot(0);
    let taken = Node::slot(variable);
    let left = heap.clone() - taken.clone();
    let is_pair_with =
        |second: &Node| *pair == Node::built(Op::List, vec![heap.clone(), second.clone()]);
    let names_take = is_pair_with(&taken);
    let applies = *amounts == Node::binary(Binary::Through, 1.into(), heap.clone())
        && (names_take || is_pair_with(&left))
        && *option == Node::built(Op::Game(game), vec![left])
        && list.count(|node| matches!(node.op, Op::Slot(_))) == 0;
    applies.then(|| {
        Box::new(Exceptions {
            program,
            list,
            names_take,
            slots: rules.slots,
            state: State::Unread,
        }) as _
    })
}

impl Values {
    fn new(banned: BTreeMap<Int, BTreeSet<Int>>, budget: &Budget) -> Result<Self> {
        let mut values = Self::default();
        let mut repeated = BTreeMap::<Int, usize>::new();
        for (heap, options) in &banned {
            let mut lost_to_it = BTreeMap::<Int, usize>::new();
            for option in options {
                budget.spend(8)?;
                *lost_to_it.entry(values.at(option)).or_default() += 1;
            }
            let is_missing =
                |(value, count): &(Int, usize)| *count == 1 + repeated.get(value).unwrap_or(&0);
            if let Some((value, _)) = lost_to_it.into_iter().find(is_missing) {
                *repeated.entry(value.clone()).or_default() += 1;
                values.repeats.push((heap.clone(), value));
            }
        }
        Ok(Self { banned, ..values })
    }

    fn at(&self, heap: &Int) -> Int {
        match self.repeats.binary_search_by(|repeat| repeat.0.cmp(heap)) {
            Ok(place) => self.repeats[place].1.clone(),
            Err(before) => heap - Int::from(before),
        }
    }

    /// The heaps with this value, ascending.
    fn heaps(&self, value: &Int) -> impl Iterator<Item = Int> {
        let first = self.repeats.iter().fold(value.clone(), |heap, repeat| {
            if repeat.0 <= heap { heap + 1 } else { heap }
        });
        [first].into_iter().chain(
            self.repeats
                .iter()
                .filter(move |repeat| repeat.1 == *value)
                .map(|(heap, _)| heap.clone()),
        )
    }
}

impl Exceptions<'_> {
    fn read(&self, budget: &Budget) -> Result<Values> {
        let list = Machine::new(self.program, budget)
            .framed(&[], self.slots, |machine| machine.eval(self.list))?;
        let mut banned = BTreeMap::<Int, BTreeSet<Int>>::new();
        for pair in list.iter()? {
            if let [heap, named] = &pair.ints(budget)?[..] {
                let option = if self.names_take {
                    heap - named
                } else {
                    named.clone()
                };
                if !option.is_negative() && option < *heap {
                    banned.entry(heap.clone()).or_default().insert(option);
                }
            }
        }
        Values::new(banned, budget)
    }
}

impl Method for Exceptions<'_> {
    fn recall(
        &mut self,
        component: &Component,
        _: Need,
        _: &mut dyn SolverContext,
        _: &Budget,
    ) -> Result<Option<Answer>> {
        let (State::Solved(values), Value::Int(heap)) = (&self.state, &component.args[0]) else {
            return Ok(None);
        };
        Ok(Some(Answer::valued(Nimber(values.at(heap)), REASON)))
    }

    fn advance(
        &mut self,
        component: &Component,
        need: Need,
        context: &mut dyn SolverContext,
        turn: &Budget,
    ) -> Result<Progress<Answer>> {
        if matches!(self.state, State::Unread) {
            // A fault in the list is left for the rules to report, with its place.
            let values = self.read(turn).or_fault()?;
            turn.spend(0)?;
            self.state = values.map_or(State::Unfit, State::Solved);
        }
        self.recall(component, need, context, turn)
            .map(Progress::from)
    }

    fn reach(
        &mut self,
        from: &Component,
        target: &Nimber,
        _: &mut dyn SolverContext,
        _: &Budget,
    ) -> Result<Reached> {
        let (State::Solved(values), Value::Int(heap)) = (&self.state, &from.args[0]) else {
            return Ok(Reached::Unknown);
        };
        let is_option = |option: &Int| {
            option < heap
                && values
                    .banned
                    .get(heap)
                    .is_none_or(|banned| !banned.contains(option))
        };
        let option = values.heaps(&target.0).find(is_option);
        Ok(option.map_or(Reached::Unknown, |option| {
            Reached::Option(vec![from.with(0, option).into()])
        }))
    }
}

//! Computes games such as "move to `n / 3` or to `n - n / 3`", whose value stays the same over long stretches of heaps.
//!
//! Interval arithmetic runs the rules on many heaps at once. If every guard is the same for all of them, and each
//! option stays inside one known stretch, then they all have the same mex. So the stretches are exact. They become a
//! law that holds up to the largest heap of the family, and automata count by that.

use super::form::{self, Comprehension};
use super::paths;
use super::question::{Distribution, Question};
use crate::analysis::WordInterval;
use crate::analysis::reasoning::Reasoner;
use crate::base::{Budget, Int, Result, effort};
use crate::ir::{Function, GameId, Node, Op, Program, Slice, Type};
use crate::nimber::{Mex, Nimber};
use crate::prove::Claim;

/// A game with more stretches than this is left to other counters.
const MOST_STRETCHES: usize = 1 << 10;

/// The heaps after the previous stretch, up to `last`.
struct Stretch {
    last: i128,
    state: State,
}

#[derive(Clone, PartialEq)]
enum State {
    OutsideDomain,
    Value(Nimber),
}

/// The rules of a line, with the heap as slot 0.
struct Line {
    game: GameId,
    slot: usize,
    domain: Vec<Node>,
    moves: Vec<Comprehension>,
}

pub(super) fn count(question: &Question) -> Result<Option<Distribution>> {
    let Question {
        program,
        budget,
        form: Some(form),
        ..
    } = question
    else {
        return Ok(None);
    };
    let Some(bounds) = &form.bounds else {
        return Ok(None);
    };
    let mut slices = Vec::new();
    let mut largest = 0;
    for call in form.members.terms() {
        let Some(slice) = slice_of(program, call) else {
            return Ok(None);
        };
        let Some(heaps) = WordInterval::of(&call.args[slice.slots[0]], bounds) else {
            return Ok(None);
        };
        largest = heaps.most.max(largest);
        if !slices.contains(&slice) {
            slices.push(slice);
        }
    }
    let finding = &budget.allowing(effort::BRIEF);
    let mut laws = Vec::new();
    for slice in slices {
        let Some(line) = Line::of(program, &slice, finding)? else {
            return Ok(None);
        };
        let Some(stretches) = line.stretches(largest, finding)? else {
            return Ok(None);
        };
        laws.push(Claim {
            slice,
            law: Function::built("law", vec!["n".into()], as_law(&stretches)).into(),
        });
    }
    paths::by_laws(question, &laws, false, &budget.allowing(effort::SEARCH)).map(Some)
}

/// The line that a call lies on, if moves change one of its arguments and the others are constants.
fn slice_of(program: &Program, call: &Node) -> Option<Slice> {
    let [slot] = program.moving(call.called_game()?)[..] else {
        return None;
    };
    Some(Slice::new(&form::line_through(call, slot)?, vec![slot]))
}

/// A binary search for the stretch that holds the heap.
fn as_law(stretches: &[Stretch]) -> Node {
    match stretches {
        [
            Stretch {
                state: State::Value(value),
                ..
            },
        ] => Node::constant(value.0.clone()),
        [] | [_] => 0.into(),
        _ => {
            let (lower, upper) = stretches.split_at(stretches.len() / 2);
            let end = Node::constant(Int::from(lower[lower.len() - 1].last + 1));
            Node::slot(0).below(end).then(as_law(lower), as_law(upper))
        }
    }
}

impl Line {
    fn of(program: &Program, slice: &Slice, budget: &Budget) -> Result<Option<Self>> {
        let Some(rules) = program.game(slice.game).written() else {
            return Ok(None);
        };
        let reasoner = &mut Reasoner::new(program, budget);
        let slot = slice.slots[0];
        let mut args: Vec<Node> = slice.args.iter().cloned().map(Node::constant).collect();
        args[slot] = reasoner.symbol(Type::Int);
        let Some(moves) = form::moves(reasoner, rules, &args)? else {
            return Ok(None);
        };
        let domain = form::domain(reasoner, rules, &args)?;
        Ok(Some(Self {
            game: slice.game,
            slot,
            domain,
            moves,
        }))
    }

    /// The stretches of the heaps up to `largest`. The heaps tried at once double on success and halve on failure.
    fn stretches(&self, largest: i128, budget: &Budget) -> Result<Option<Vec<Stretch>>> {
        let nodes = self
            .moves
            .iter()
            .flat_map(|each| each.clauses.iter().chain([&each.position]))
            .chain(&self.domain);
        let steps: usize = nodes.map(|node| node.count(|_| true)).sum();
        let mut stretches: Vec<Stretch> = Vec::new();
        let mut next = 0;
        let mut length = 1;
        while next <= largest {
            budget.spend(1 + steps as u64)?;
            if length == 0 || stretches.len() > MOST_STRETCHES {
                return Ok(None);
            }
            let last = largest.min(next + length - 1);
            let Some(state) = self.state(
                WordInterval {
                    least: next,
                    most: last,
                },
                &stretches,
            ) else {
                length /= 2;
                continue;
            };
            stretches.pop_if(|previous| previous.state == state);
            stretches.push(Stretch { last, state });
            next = last + 1;
            length *= 2;
        }
        Ok(Some(stretches))
    }

    /// The state of all these heaps, if intervals show that it is the same for all.
    fn state(&self, heaps: WordInterval, known: &[Stretch]) -> Option<State> {
        if !all_hold(&self.domain, heaps)? {
            return Some(State::OutsideDomain);
        }
        let mut mex = Mex::default();
        'moves: for each in &self.moves {
            // A loop is no condition, so it fails here.
            if !all_hold(each.clauses.iter().map(|clause| &clause.args[0]), heaps)? {
                continue;
            }
            let mut sum = Nimber::ZERO;
            for term in each.terms() {
                match self.state_of_term(term, heaps, known)? {
                    State::OutsideDomain => continue 'moves,
                    State::Value(value) => sum ^= &value,
                }
            }
            mex.insert(&sum);
        }
        Some(State::Value(mex.least().into()))
    }

    fn state_of_term(&self, term: &Node, heaps: WordInterval, known: &[Stretch]) -> Option<State> {
        if term.op == Op::End {
            return Some(State::Value(Nimber::ZERO));
        }
        // Moves change no other argument, so a call of the same game stays on the line.
        if term.called_game() != Some(self.game) {
            return None;
        }
        let left = WordInterval::of(&term.args[self.slot], &[heaps])?;
        if left.most < 0 {
            return Some(State::OutsideDomain);
        }
        let stretch = known.get(known.partition_point(|stretch| stretch.last < left.least))?;
        (left.least >= 0 && left.most <= stretch.last).then(|| stretch.state.clone())
    }
}

/// Whether the conditions all hold, if that is the same for all these heaps.
fn all_hold<'n>(
    conditions: impl IntoIterator<Item = &'n Node>,
    heaps: WordInterval,
) -> Option<bool> {
    for condition in conditions {
        if !condition.is_boolean() {
            return None;
        }
        match WordInterval::of(condition, &[heaps])? {
            WordInterval { most: 0, .. } => return Some(false),
            WordInterval { least: 1, .. } => {}
            _ => return None,
        }
    }
    Some(true)
}

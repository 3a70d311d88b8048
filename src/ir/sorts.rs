//! Whether a variable is an integer, a list or a word, by what the rules do with it.

use std::collections::BTreeSet;

use super::{Binary, GameId, ListFunction, Node, Op, Program, Type, Value};
use crate::base::stack;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Sort {
    Integer,
    /// A list of natural numbers.
    List,
    /// A string of these letters.
    Word(String),
}

impl Sort {
    pub(crate) fn holds(&self, value: &Value) -> bool {
        match (self, value) {
            (Self::Integer, Value::Int(_)) => true,
            (Self::List, Value::List(list)) => list
                .items
                .iter()
                .all(|item| item.as_int().is_some() && !item.is_negative()),
            (Self::List, Value::Range(range)) => !range.ends()[0].is_negative(),
            (Self::Word(letters), Value::Text(word)) => {
                word.chars().all(|letter| letters.contains(letter))
            }
            _ => false,
        }
    }
}

/// Follows one variable through the games and definitions that it is passed to.
struct Trace<'p> {
    program: &'p Program,
    /// The calls that have been followed, each with the place of the argument.
    followed: Vec<(&'p Op, usize)>,
}

impl Program {
    /// The sort of the variable in `slot` of `root`. A sequence is a word if the rules of its games state letters.
    pub(crate) fn sort_of(&self, root: &Node, slot: usize) -> Sort {
        if !(Trace {
            program: self,
            followed: Vec::new(),
        })
        .is_sequence(root, slot)
        {
            return Sort::Integer;
        }
        let mut letters = BTreeSet::new();
        root.walk(&mut |node| {
            letters.extend(
                node.called_game()
                    .into_iter()
                    .flat_map(|game| self.letters(game)),
            )
        });
        if letters.is_empty() {
            Sort::List
        } else {
            Sort::Word(letters.into_iter().collect())
        }
    }

    /// The letters in the strings that the user's rules of `game`, and of the games that it leads to, state.
    pub(crate) fn letters(&self, game: GameId) -> BTreeSet<char> {
        let mut letters = BTreeSet::new();
        for game in self.in_play(game).filter(|&game| self.is_user_game(game)) {
            self.walk_rules(game, &mut |node, _| {
                let is_catalogue = node
                    .called_game()
                    .is_some_and(|callee| !self.is_user_game(callee));
                if is_catalogue {
                    return;
                }
                for arg in &node.args {
                    if let Op::Const(value) = &arg.op {
                        collect_letters(value, &mut letters);
                    }
                }
            });
        }
        letters
    }
}

/// Adds the letters of each string in a value.
pub(crate) fn collect_letters(value: &Value, letters: &mut BTreeSet<char>) {
    match value {
        Value::Text(text) => letters.extend(text.chars()),
        Value::List(list) => list
            .items
            .iter()
            .for_each(|item| collect_letters(item, letters)),
        _ => {}
    }
}

impl<'p> Trace<'p> {
    fn is_sequence(&mut self, node: &'p Node, slot: usize) -> bool {
        (0..node.args.len()).any(|place| match &node.args[place] {
            arg if arg.is_slot(slot) => self.wants_sequence(node, place),
            arg => stack::for_level(|| self.is_sequence(arg, slot)),
        })
    }

    /// Whether the argument of `node` at `place` must be a list or a string.
    fn wants_sequence(&mut self, node: &'p Node, place: usize) -> bool {
        use ListFunction::{
            Blocks, Digits, Divisors, Lists, Partitions, PrimeFactors, Words, Zeckendorf,
        };
        let is_sequence =
            |arg: &Node| arg.ty == Type::List || matches!(arg.op, Op::Const(Value::Text(_)));
        match &node.op {
            Op::Function(
                Digits | Divisors | PrimeFactors | Partitions | Blocks | Zeckendorf | Lists | Words,
            ) => false,
            Op::Function(_) | Op::Fold(_) | Op::For(_) | Op::Binary(Binary::Index) => place == 0,
            Op::Binary(Binary::In | Binary::NotIn) => place == 1,
            Op::Binary(Binary::Add | Binary::Equal | Binary::NotEqual) => {
                node.args.iter().any(is_sequence)
            }
            Op::Def(_) | Op::Game(_) if self.followed.contains(&(&node.op, place)) => false,
            Op::Def(id) => {
                self.followed.push((&node.op, place));
                self.is_sequence(&self.program.def(*id).body, place)
            }
            Op::Game(id) => {
                self.followed.push((&node.op, place));
                let rules = self.program.game(*id).written().into_iter();
                let mut roots =
                    rules.flat_map(|rules| rules.as_written.iter().chain(&rules.domain));
                roots.any(|root| self.is_sequence(root, place))
            }
            _ => false,
        }
    }
}

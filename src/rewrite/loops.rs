//! Play that may loop is solved backwards, for all the places of its token at once.
//!
//! The places are numbered, and the rules give each one's options. Integers are numbered from 0 to a bound that the rules
//! show. Anything else must be an item of a list that no move changes.

use super::ceiling::Ceiling;
use super::groups::distinct;
use super::nodes::{all, below, entry, filter, function, joined, list, named, with_variable};
use super::rewriter::Rewriter;
use crate::ir::{Binary, Fate, GameId, ListFunction, Node, Op, Question, Sort, conjuncts};

/// A game's rules in the problem's frame, with the arguments that no move changes in place.
struct Inlined {
    game: GameId,
    /// The places of the other arguments, each with its variable.
    moving: Vec<(usize, usize)>,
    domain: Option<Node>,
    moves: Vec<Node>,
}

/// The places of a token, by number.
struct Numbering {
    count: Node,
    /// The clauses that give the moving arguments their values, from the number in some slot.
    decoding: Vec<Node>,
    encoding: Encoding,
}

enum Encoding {
    /// The number of values of each argument.
    Digits(Vec<Node>),
    /// All that the rules read of the one argument, in terms of its variable, and the sorted list of what that can be.
    Key { key: Node, keys: Node },
}

pub(super) fn by_outcomes(rewriter: &mut Rewriter, node: &Node) -> Option<Node> {
    let fate = match node.op {
        Op::Ask(Question::Wins) if rewriter.is_loopy => Fate::Won,
        Op::Ask(Question::Draws) if rewriter.is_loopy => Fate::Drawn,
        _ => return None,
    };
    let start = &node.args[0];
    let mut rules = Inlined::new(rewriter, start)?;
    let number = rewriter.scopes.fresh_slot();
    let is_integer = |&(place, _): &(usize, usize)| {
        let params = (0..start.args.len()).map(Node::slot).collect();
        rewriter
            .program
            .sort_of(&Node::built(start.op.clone(), params), place)
            == Sort::Integer
    };
    let numbering = match rules.moving.iter().all(is_integer) {
        true => rules.by_digits(rewriter, start, number),
        false => rules.by_key(rewriter, start, number),
    }?;
    let mut options = Vec::new();
    for each in &rules.moves {
        let (clauses, option) = each.clauses();
        let (is_inside, target) = rules.target(option, &numbering)?;
        let guards = [rules.domain.clone(), Some(is_inside)].map(|guard| {
            guard
                .filter(|guard| guard.as_truth() != Some(true))
                .map(filter)
        });
        let [is_position, is_inside] = guards;
        options.push(Node::each(
            target,
            is_position
                .into_iter()
                .chain(clauses.to_vec())
                .chain(is_inside),
        ));
    }
    let places = [below(numbering.count.clone()).looped("place", number)];
    let mut graph = Node::each(
        joined(options),
        places.into_iter().chain(numbering.decoding.clone()),
    );
    if rules
        .moves
        .iter()
        .any(|each| each.count(|part| part.op == Op::End) > 0)
    {
        graph = joined([graph, list(vec![list(Vec::new())])]);
    }
    let outcomes = rewriter.table("outcomes", function(ListFunction::Outcomes, vec![graph]));
    Some(entry(outcomes, rules.number(start, &numbering)).equals(fate as i64))
}

impl Inlined {
    fn new(rewriter: &mut Rewriter, start: &Node) -> Option<Self> {
        let game = start.called_game()?;
        let written = rewriter.program.game(game).written()?;
        let base = rewriter.scopes.slots;
        rewriter.scopes.slots += written.slots;
        let moving = rewriter.program.moving(game);
        let inlined = |node: &Node| {
            let mut node = node.clone();
            node.shift_slots(base);
            let carried = |slot: usize| {
                start
                    .args
                    .get(slot - base)
                    .filter(|_| !moving.contains(&(slot - base)))
            };
            without_spans(node.substituted(&carried))
        };
        Some(Self {
            game,
            domain: written.domain.as_ref().map(inlined),
            moves: written.as_written.iter().map(inlined).collect(),
            moving: moving.iter().map(|&place| (place, base + place)).collect(),
        })
    }

    /// Whether the node is the same at every place of the token and in every move.
    fn is_fixed(&self, node: &Node) -> bool {
        let is_own = |slot: &usize| {
            self.moving.iter().any(|(_, variable)| variable == slot)
                || self
                    .moves
                    .iter()
                    .any(|each| each.bound_slots().contains(slot))
        };
        !node.free_slots().iter().any(is_own)
    }

    /// Each call of the game, with the clauses before it.
    fn calls(&self) -> Vec<(&[Node], &Node)> {
        let mut calls = Vec::new();
        for each in &self.moves {
            let (clauses, option) = each.clauses();
            option.walk(&mut |node| {
                if node.called_game().is_some() {
                    calls.push((clauses, node));
                }
            });
        }
        calls
    }

    fn by_digits(&self, rewriter: &mut Rewriter, start: &Node, number: usize) -> Option<Numbering> {
        let mut sizes = Vec::new();
        for &(place, variable) in &self.moving {
            let most = match self.stated_bound(variable) {
                Some(most) => most,
                None => self.reached_bound(rewriter, start, place, variable)?,
            };
            sizes.push(rewriter.table("size", most + 1));
        }
        let mut count = Node::from(1);
        let mut decoding = Vec::new();
        for (&(_, variable), size) in self.moving.iter().zip(&sizes).rev() {
            let higher = Node::slot(number) / count.clone();
            decoding.push(named(
                "at",
                variable,
                if sizes.len() == 1 {
                    higher
                } else {
                    higher % size.clone()
                },
            ));
            count = count * size.clone();
        }
        Some(Numbering {
            count,
            decoding,
            encoding: Encoding::Digits(sizes),
        })
    }

    /// The bound that the game's `where` puts on a variable.
    fn stated_bound(&self, variable: usize) -> Option<Node> {
        conjuncts(self.domain.as_ref()?)
            .iter()
            .find_map(|condition| match condition.sides()? {
                (op @ (Binary::Less | Binary::AtMost), lower, upper)
                | (op @ (Binary::Greater | Binary::AtLeast), upper, lower)
                    if lower.is_slot(variable) && self.is_fixed(upper) =>
                {
                    Some(upper.clone() - i64::from(matches!(op, Binary::Less | Binary::Greater)))
                }
                _ => None,
            })
    }

    /// The greatest value that an argument has at the start or after any move.
    fn reached_bound(
        &self,
        rewriter: &mut Rewriter,
        start: &Node,
        place: usize,
        variable: usize,
    ) -> Option<Node> {
        let carried = (0..start.args.len())
            .filter(|place| self.moving.iter().all(|(moving, _)| moving != place));
        let level = rewriter.scopes.level_of(&list(
            carried.map(|place| start.args[place].clone()).collect(),
        ));
        let spare = [(); 2].map(|()| rewriter.scopes.fresh_slot());
        let scopes = &rewriter.scopes;
        let at_start = Ceiling {
            is_fixed: &|node| scopes.level_of(node) <= level,
            source_of: &|slot| scopes.source_of(slot),
            naturals: &[],
            spare,
        };
        let mut most = at_start
            .of(&start.args[place])
            .unwrap_or_else(|| start.args[place].clone());
        let naturals: Vec<usize> = self.moving.iter().map(|&(_, variable)| variable).collect();
        for (clauses, call) in self.calls() {
            let after_move = Ceiling {
                is_fixed: &|node| self.is_fixed(node),
                source_of: &|slot| {
                    clauses
                        .iter()
                        .filter_map(Node::simple_loop)
                        .find(|(bound, _)| *bound == slot)
                        .map(|(_, source)| source)
                },
                naturals: &naturals,
                spare,
            };
            if !call.args[place].is_slot(variable) {
                most = most.join(Binary::Max, after_move.of(&call.args[place])?);
            }
        }
        Some(most)
    }

    fn by_key(
        &mut self,
        rewriter: &mut Rewriter,
        start: &Node,
        number: usize,
    ) -> Option<Numbering> {
        let ([(place, variable)], None) = (&self.moving[..], &self.domain) else {
            return None;
        };
        let (place, variable) = (*place, *variable);
        let mut items = Vec::new();
        for (clauses, call) in self.calls() {
            let mut loops = clauses.iter().filter_map(Node::simple_loop);
            let source = match call.args[place].sides() {
                Some((Binary::Index, source, index)) if !index.is_range() => source,
                _ => loops.find(|&(slot, _)| call.args[place].is_slot(slot))?.1,
            };
            if !self.is_fixed(source) {
                return None;
            }
            if !items.contains(source) {
                items.push(source.clone());
            }
        }
        let first = &start.args[place];
        let is_listed = match (&first.op, first.sides()) {
            (Op::Slot(slot), _) => rewriter
                .scopes
                .source_of(*slot)
                .is_some_and(|source| items.contains(source)),
            (_, Some((Binary::Index, source, index))) => {
                items.contains(source) && !index.is_range()
            }
            _ => false,
        };
        if !is_listed {
            items.push(list(vec![first.clone()]));
        }
        let key = self.key(variable);
        let keys = Node::each(key.clone(), [joined(items).looped("item", variable)]);
        let keys = rewriter.table("keys", distinct(keys));
        let held = rewriter.scopes.fresh_slot();
        self.moves = self
            .moves
            .iter()
            .map(|each| each.replacing(&key, &Node::slot(held)))
            .collect();
        Some(Numbering {
            count: keys.clone().through(ListFunction::Len),
            decoding: vec![named("key", held, entry(keys.clone(), Node::slot(number)))],
            encoding: Encoding::Key { key, keys },
        })
    }

    /// The largest expression through which alone the moves read the variable.
    fn key(&self, variable: usize) -> Node {
        let mut largest = Node::slot(variable);
        for each in &self.moves {
            each.walk(&mut |part| {
                let is_value = matches!(part.op, Op::Binary(_) | Op::Function(_) | Op::Def(_))
                    && !part.is_range();
                let is_whole = || {
                    self.moves
                        .iter()
                        .all(|each| !each.replacing(part, &0.into()).mentions(variable))
                };
                if is_value
                    && part.size() > largest.size()
                    && self.is_fixed(&with_variable(part, variable, &0.into()))
                    && is_whole()
                {
                    largest = part.clone();
                }
            });
        }
        largest
    }

    fn number(&self, position: &Node, numbering: &Numbering) -> Node {
        let args = self
            .moving
            .iter()
            .map(|&(place, _)| position.args[place].clone());
        match &numbering.encoding {
            Encoding::Digits(sizes) => {
                args.zip(sizes)
                    .fold(0.into(), |higher: Node, (digit, size)| {
                        match higher == 0.into() {
                            true => digit,
                            false => higher * size.clone() + digit,
                        }
                    })
            }
            Encoding::Key { key, keys } => {
                let (place, variable) = self.moving[0];
                function(
                    ListFunction::PlaceInSorted,
                    vec![
                        keys.clone(),
                        with_variable(key, variable, &position.args[place]),
                    ],
                )
            }
        }
    }

    /// The condition that an option lies in the domain, and its number. `end` has the number after all the places.
    fn target(&self, option: &Node, numbering: &Numbering) -> Option<(Node, Node)> {
        match option.op {
            Op::End => Some((Node::truth(true), numbering.count.clone())),
            Op::Game(game) if game == self.game => {
                let arg_of = |slot| {
                    self.moving
                        .iter()
                        .find(|(_, variable)| *variable == slot)
                        .map(|&(place, _)| &option.args[place])
                };
                let mut conditions = Vec::new();
                if let Encoding::Digits(_) = numbering.encoding {
                    conditions.extend(
                        self.moving
                            .iter()
                            .map(|&(place, _)| option.args[place].clone().join(Binary::AtLeast, 0)),
                    );
                }
                conditions.extend(self.domain.iter().map(|domain| domain.substituted(&arg_of)));
                Some((all(conditions), self.number(option, numbering)))
            }
            Op::If => {
                let [yes, no] = [1, 2].map(|branch| self.target(&option.args[branch], numbering));
                let ((yes_inside, yes), (no_inside, no)) = (yes?, no?);
                let condition = || option.args[0].clone();
                Some((
                    condition().then(yes_inside, no_inside),
                    condition().then(yes, no),
                ))
            }
            _ => None,
        }
    }
}

/// The rules may come from another text than the problem, in which their places would mean nothing.
fn without_spans(node: Node) -> Node {
    Node {
        ty: node.ty,
        ..Node::built(node.op, node.args.into_iter().map(without_spans).collect())
    }
}

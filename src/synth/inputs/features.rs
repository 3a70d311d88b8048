//! The numbers and lists that a law of an input is built from.

use super::{Examples, Role};
use crate::ir::{Binary, ListFunction, Node, Op, Value};
use crate::synth::prelude::{Kind, call, definitions};

/// A grid of letters is read as the places of each of its first few letters.
const MOST_LETTERS: usize = 3;

/// A tree with a root.
pub(super) struct Hanging {
    pub children: Node,
    pub root: Node,
    /// The depth of each vertex from the first.
    depths: Node,
}

impl Examples {
    /// The numbers that name a vertex or an entry of a variable, as indices from 0 or as vertices.
    fn places_in(&self, slot: usize) -> impl Iterator<Item = (Node, i64)> {
        self.roles
            .iter()
            .enumerate()
            .filter_map(move |(place, role)| match *role {
                Role::Place { of, first } if of == slot => Some((Node::slot(place), first)),
                _ => None,
            })
    }

    pub(super) fn hangings(&self) -> Vec<Hanging> {
        let mut hangings = Vec::new();
        for (slot, role) in self.roles.iter().enumerate() {
            let (&Role::Tree { first } | &Role::Rooted { first }) = role else {
                continue;
            };
            let tree = Node::slot(slot);
            for root in self
                .places_in(slot)
                .map(|(vertex, _)| vertex)
                .chain([first.into()])
            {
                let from_root = |function| {
                    Node::built(Op::Function(function), vec![tree.clone(), root.clone()])
                };
                hangings.push(Hanging {
                    children: if matches!(role, Role::Tree { .. }) {
                        from_root(ListFunction::Children)
                    } else {
                        tree.clone()
                    },
                    depths: call("depths", vec![tree.clone(), root.clone(), first.into()]),
                    root,
                });
            }
        }
        hangings
    }

    /// The lists of numbers among the variables, with words as their letters' places in the alphabet.
    fn lists(&self) -> Vec<Node> {
        let list = |(slot, role): (usize, &Role)| match role {
            Role::List => Some(Node::slot(slot)),
            Role::Word(letters) => Some(call(
                "codes",
                vec![Node::slot(slot), Node::constant(Value::text(letters))],
            )),
            _ => None,
        };
        self.roles.iter().enumerate().filter_map(list).collect()
    }

    pub(super) fn features(&self) -> Vec<Node> {
        let of_kind = |kind: Kind, input: Node| {
            let definitions = definitions()
                .iter()
                .filter(move |definition| definition.takes == kind && definition.cost.is_some());
            definitions.map(move |definition| {
                Node::apply(definition.function.clone(), vec![input.clone()])
            })
        };
        let lists = self.lists();
        let mut features = lists.clone();
        for (slot, role) in self.roles.iter().enumerate() {
            let variable = Node::slot(slot);
            match role {
                Role::Number | Role::Place { .. } => features.push(variable),
                Role::List => {
                    for (place, first) in self.places_in(slot) {
                        let views = ["entry_at", "before", "after"]
                            .map(|name| call(name, vec![variable.clone(), place.clone() - first]));
                        features.extend(views);
                    }
                }
                Role::Word(_) => {}
                Role::Grid => features.extend(of_kind(Kind::Grid, variable)),
                Role::Words(letters) => {
                    for letter in letters.chars().take(MOST_LETTERS) {
                        let marks = call(
                            "marks",
                            vec![variable.clone(), Node::constant(Value::text(letter))],
                        );
                        features.extend(of_kind(Kind::Grid, marks));
                    }
                }
                &(Role::Graph { first } | Role::Tree { first } | Role::Rooted { first }) => {
                    features.push(call("degrees", vec![variable.clone(), first.into()]));
                    let near = |(vertex, _)| {
                        Node::binary(Binary::Index, variable.clone(), vertex)
                            .through(ListFunction::Len)
                    };
                    features.extend(self.places_in(slot).map(near));
                    if matches!(role, Role::Tree { .. }) {
                        features.extend(of_kind(Kind::Tree, variable));
                    }
                }
            }
        }
        for (place, left) in lists.iter().enumerate() {
            for right in &lists[..place] {
                features.extend(
                    ["entry_sums", "entry_differences"]
                        .map(|name| call(name, vec![left.clone(), right.clone()])),
                );
            }
        }
        for Hanging { depths, .. } in self.hangings() {
            features.push(depths.clone());
            for labels in &lists {
                let names = ["at_odd_depths", "at_even_depths", "at_parity_of_deepest"];
                features.extend(names.map(|name| call(name, vec![labels.clone(), depths.clone()])));
            }
        }
        features
    }
}

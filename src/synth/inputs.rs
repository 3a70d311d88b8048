//! A law of what a contest problem reads: numbers, lists, words, grids, trees and graphs.
//!
//! The prelude turns each input into *features*, which are numbers and lists of numbers, and the bank builds the law from
//! those. A recursion over a tree is a law of another form, so a few dozen are tried first, one by one.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::data::{Data, Kind, Structure};
use super::prelude::{call, definitions};
use super::proposers::FOR_SAMPLES;
use super::{Fitter, Lists, wording};
use crate::base::{Budget, OrLimit, Result};
use crate::ir::{Args, Binary, Function, ListFunction, Machine, Node, Op, Program, Value};

/// A grid of letters is read as the places of each of its first few letters.
const MOST_LETTERS: usize = 3;

/// What one variable of a law is.
#[derive(Clone, PartialEq)]
pub(crate) enum Role {
    Number,
    /// An index into the variable `of`, in which the first entry has the number `first`.
    Place {
        of: usize,
        first: i64,
    },
    List,
    /// A string of these letters.
    Word(String),
    Grid,
    Words(String),
    /// Each vertex's neighbours or successors. The vertices start at `first`.
    Graph {
        first: i64,
    },
    Tree {
        first: i64,
    },
    /// Each vertex's children, under the root `first`.
    Rooted {
        first: i64,
    },
}

/// Inputs with their values, or with 1 and 0 for their winners.
pub(crate) struct Examples {
    pub roles: Vec<Role>,
    pub rows: Vec<(Args, i64)>,
    pub winner: bool,
}

/// A tree with a root.
struct Hanging {
    children: Node,
    root: Node,
    /// The depth of each vertex from the first.
    depths: Node,
}

impl Examples {
    fn function(&self, body: Node) -> Function {
        Function::built("law", vec![String::new(); self.roles.len()], body)
    }

    /// The index of the first example that the law gets wrong.
    pub(crate) fn misfit(
        &self,
        law: &Function,
        program: &Program,
        budget: &Budget,
    ) -> Result<Option<usize>> {
        let mut machine = Machine::new(program, budget);
        for (index, (input, value)) in self.rows.iter().enumerate() {
            let given = machine
                .apply(law, input.clone())
                .and_then(Value::into_number)
                .or_fault()?;
            budget.spend(1)?;
            let is_winner = self.winner || law.body.is_boolean();
            if !given.is_some_and(|given| {
                if is_winner {
                    given.is_zero() == (*value == 0)
                } else {
                    given == *value
                }
            }) {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    /// A law that fits every example, with `steps` for each way to propose one.
    pub(crate) fn law(
        &self,
        constants: &[i64],
        depth: usize,
        steps: u64,
        budget: &Budget,
    ) -> Result<Option<Node>> {
        let (data, variables) = self.data(self.features(), budget)?;
        let heaps: Vec<usize> = (0..data.arity).collect();
        let fitter = Fitter {
            constants,
            heaps: &heaps,
            depth,
        };
        let mut law = fitter
            .at_once(&data, &budget.allowing(steps))
            .or_limit()?
            .flatten();
        if law.is_none() {
            if let Some(recursion) = self.recursion(budget)? {
                return Ok(Some(recursion));
            }
            law = fitter.propose(FOR_SAMPLES, &data, steps, budget)?.law;
        }
        Ok(law.map(|law| {
            let mut law = wording::written_out(&law, variables.len());
            let room = self.roles.len();
            law.renumber(&|slot| {
                if slot < variables.len() {
                    slot
                } else {
                    slot + room
                }
            });
            wording::written_out(&law.substituted(&|slot| variables.get(slot)), room)
        }))
    }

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

    fn hangings(&self) -> Vec<Hanging> {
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

    fn features(&self) -> Vec<Node> {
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

    /// The features as examples for the bank, and the expression of each of its variables. A feature is left out if it
    /// is constant, repeats another, or has no value somewhere.
    fn data(&self, features: Vec<Node>, budget: &Budget) -> Result<(Data, Vec<Node>)> {
        let program = Program::default();
        let mut machine = Machine::new(&program, budget);
        let mut seen = FxHashSet::default();
        let mut numbers = Vec::new();
        let mut lists = Vec::new();
        for feature in features {
            let function = self.function(feature.clone());
            let column: Result<Vec<Value>> = self
                .rows
                .iter()
                .map(|(input, _)| machine.apply(&function, input.clone()))
                .collect();
            let column = column.or_fault()?;
            budget.spend(0)?;
            let Some(column) = column.filter(|column| {
                column.iter().any(|value| *value != column[0]) && seen.insert(column.clone())
            }) else {
                continue;
            };
            let words = |list: &Value| {
                list.iter()
                    .ok()?
                    .map(|item| item.word())
                    .collect::<Option<Vec<i64>>>()
            };
            if let Some(column) = column.iter().map(Value::word).collect::<Option<Vec<i64>>>() {
                numbers.push((feature, column));
            } else if let Some(column) = column.iter().map(words).collect::<Option<Vec<_>>>() {
                lists.push((feature, column));
            }
        }
        let mut data = Data::new(numbers.len(), self.winner);
        for (index, (_, value)) in self.rows.iter().enumerate() {
            let point: Vec<i64> = numbers.iter().map(|(_, column)| column[index]).collect();
            data.push(&point, *value);
        }
        for (_, column) in &lists {
            let lists = Lists::of_words(column.len(), |row, items| {
                items.extend(&column[row]);
                Some(())
            });
            data = data.with(Structure {
                kind: Kind::List,
                lists,
            });
        }
        let variables = numbers.into_iter().map(|(feature, _)| feature);
        Ok((
            data,
            variables
                .chain(lists.into_iter().map(|(feature, _)| feature))
                .collect(),
        ))
    }

    /// A law `f(root)`, where `f(v)` is a function of a fold over the children of `v`.
    fn recursion(&self, budget: &Budget) -> Result<Option<Node>> {
        let program = Program::default();
        for Hanging { children, root, .. } in self.hangings() {
            for function in recursions() {
                // The root may only stand for a forest, whose trees are a sum.
                let at =
                    |vertex: Node| Node::apply(function.clone(), vec![children.clone(), vertex]);
                let tree = self.roles.len();
                let trees = Node::binary(Binary::Index, children.clone(), root.clone())
                    .looped("root", tree);
                let forest =
                    Node::each(at(Node::slot(tree)), [trees]).through(ListFunction::NimSum);
                let values = match children.op {
                    Op::Slot(_) => vec![at(root.clone()), forest],
                    _ => vec![at(root.clone())],
                };
                for value in values {
                    let laws = match self.winner {
                        true => vec![
                            value.clone().join(Binary::NotEqual, 0),
                            (value % 2).equals(1),
                        ],
                        false => vec![value],
                    };
                    for law in laws {
                        if self
                            .misfit(&self.function(law.clone()), &program, budget)?
                            .is_none()
                        {
                            return Ok(Some(law));
                        }
                    }
                }
            }
        }
        Ok(None)
    }
}

/// Functions of each vertex's children and of one vertex, from the plainest.
fn recursions() -> Vec<Arc<Function>> {
    let [children, vertex, child] = [0, 1, 2].map(Node::slot);
    let below = Node::recur(vec![children.clone(), child]);
    let over_children = |term: Node| {
        Node::each(
            term,
            [Node::binary(Binary::Index, children.clone(), vertex.clone()).looped("child", 2)],
        )
    };
    let sum = |terms: Node| Node::built(Op::Fold(Binary::Add), vec![terms]);
    let greatest = |terms: Node| {
        Node::built(
            Op::Fold(Binary::Max),
            vec![Node::binary(Binary::Add, Node::table(&[0]), terms)],
        )
    };
    let mut bodies = Vec::new();
    for term in [
        below.clone() + 1,
        below.clone(),
        below.clone().equals(0).then(1, 0),
    ] {
        let terms = over_children(term);
        for fold in [
            terms.clone().through(ListFunction::NimSum),
            greatest(terms.clone()),
            terms.clone().through(ListFunction::Mex),
            sum(terms),
        ] {
            bodies.extend([fold.clone(), fold + 1]);
        }
    }
    // A small automaton, which reads whether the children's states add up to 0, 1 or more.
    let total = sum(over_children(below)).join(Binary::Min, 2);
    for code in 0..27 {
        bodies.push(Node::binary(
            Binary::Index,
            Node::table(&[code % 3, code / 3 % 3, code / 9]),
            total.clone(),
        ));
    }
    let function = |body| {
        Arc::new(Function::built(
            "of_subtree",
            vec!["below".into(), "v".into()],
            body,
        ))
    };
    bodies.into_iter().map(function).collect()
}

//! Reads a position as a tree with labels on its vertices, and draws small positions of the same shape.

use std::cmp::Reverse;

use fastrand::Rng;

use crate::base::{Int, Result};
use crate::ir::{Args, Value};
use crate::synth::inputs::Role;

/// How a tree is written.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Children,
    Neighbours,
    /// Each vertex's parent. The root's entry is no parent.
    Parents,
}

const FORMS: [Form; 3] = [Form::Children, Form::Neighbours, Form::Parents];

/// What one argument of the game is.
#[derive(Clone, PartialEq)]
enum Part {
    Tree(Form),
    /// A number for each vertex. `skipped` vertices at the start have none.
    Labels {
        skipped: usize,
    },
    /// The vertices that are still there, ascending.
    Vertices,
    Vertex,
    /// The number of vertices.
    Order,
    /// Any other number that no move changes.
    Fixed(Int),
}

#[derive(Clone, PartialEq)]
pub(super) struct Shape {
    parts: Vec<Part>,
    /// The first vertex, which is the root: 0 or 1.
    pub root: usize,
    /// What stands for the root's parent, and for that of an unused vertex 0.
    no_parents: Vec<Value>,
}

/// Each vertex's children, under the root.
pub(super) type Children = Vec<Vec<usize>>;

fn indices(list: &Value) -> Option<Vec<usize>> {
    list.iter()
        .ok()?
        .map(|item| item.as_int()?.to_usize())
        .collect()
}

fn of_lists(lists: &[Vec<usize>]) -> Result<Value> {
    Value::list(
        lists
            .iter()
            .map(|list| Value::integers(list.iter().copied()))
            .collect::<Result<_>>()?,
    )
}

/// The vertices that can be reached from the root, each after its parent.
pub(super) fn from_root(children: &Children, root: usize) -> Vec<usize> {
    let mut order = vec![root];
    let mut done = 0;
    while let Some(&vertex) = order.get(done) {
        order.extend(&children[vertex]);
        done += 1;
    }
    order
}

impl Form {
    /// The part of the graph that hangs from the root, unless it has a cycle.
    fn children(self, tree: &Value, root: usize) -> Option<Children> {
        let count = tree
            .length()
            .ok()?
            .to_usize()
            .filter(|&count| count > root)?;
        let mut next = vec![Vec::new(); count];
        for (vertex, entry) in tree.iter().ok()?.enumerate() {
            match self {
                Self::Parents if vertex > root => {
                    next.get_mut(entry.as_int()?.to_usize()?)?.push(vertex)
                }
                Self::Parents => drop(entry.as_int()?),
                _ => next[vertex] = indices(&entry)?,
            }
        }
        if next[..root].iter().any(|unused| !unused.is_empty()) {
            return None;
        }
        let mut children = vec![Vec::new(); count];
        let mut is_reached = vec![false; count];
        is_reached[root] = true;
        let mut pending = vec![(root, None)];
        while let Some((vertex, parent)) = pending.pop() {
            for &child in &next[vertex] {
                if self == Self::Neighbours && Some(child) == parent {
                    continue;
                }
                if std::mem::replace(is_reached.get_mut(child)?, true) {
                    return None;
                }
                children[vertex].push(child);
                pending.push((child, Some(vertex)));
            }
        }
        Some(children)
    }
}

impl Shape {
    /// The shape of the arguments, if the first that is a tree gives a meaning to all the others. Moves may have cut
    /// parts off it.
    pub(super) fn of(args: &[Value], moving: &[usize]) -> Option<Self> {
        for (place, tree) in args.iter().enumerate() {
            let is_moving = moving.contains(&place);
            // A list of numbers that moves change holds labels.
            let forms = if is_moving { &FORMS[..2] } else { &FORMS };
            let reading = |(form, root): (Form, usize)| {
                let children = form.children(tree, root)?;
                let reached = from_root(&children, root).len();
                (is_moving || reached + root == children.len()).then_some((form, root, reached))
            };
            let readings = forms
                .iter()
                .flat_map(|&form| [(form, 0), (form, 1)])
                .filter_map(reading);
            if let Some((form, root, _)) = readings.min_by_key(|&(.., reached)| Reverse(reached)) {
                return Self::around(args, moving, place, form, root);
            }
        }
        None
    }

    fn around(
        args: &[Value],
        moving: &[usize],
        tree: usize,
        form: Form,
        root: usize,
    ) -> Option<Self> {
        let count = args[tree].length().ok()?.to_usize()?;
        let part = |(place, arg): (usize, &Value)| {
            if place == tree {
                return Some(Part::Tree(form));
            }
            if let Value::Int(number) = arg {
                return Some(match number.to_usize() {
                    vertex if moving.contains(&place) => {
                        (root..count).contains(&vertex?).then_some(Part::Vertex)?
                    }
                    Some(order) if order == count - root => Part::Order,
                    _ => Part::Fixed(number.clone()),
                });
            }
            let numbers = indices(arg)?;
            let is_vertex = |number: &usize| (root..count).contains(number);
            if numbers.is_sorted_by(|left, right| left < right) && numbers.iter().all(is_vertex) {
                return Some(Part::Vertices);
            }
            let skipped = count
                .checked_sub(numbers.len())
                .filter(|&skipped| skipped <= root)?;
            // An unused vertex 0 has the label 0 in every example.
            numbers[..root - skipped]
                .iter()
                .all(|&label| label == 0)
                .then_some(Part::Labels { skipped })
        };
        Some(Self {
            parts: args.iter().enumerate().map(part).collect::<Option<_>>()?,
            root,
            no_parents: args[tree]
                .iter()
                .ok()?
                .take(if form == Form::Parents { root + 1 } else { 0 })
                .collect(),
        })
    }

    /// The sizes of the fixed numbers, at which the rules may change.
    pub(super) fn numbers(&self) -> impl Iterator<Item = i64> {
        self.parts.iter().filter_map(|part| match part {
            Part::Fixed(number) => Some(number.abs().to_i64().unwrap_or(i64::MAX)),
            _ => None,
        })
    }

    /// The places of the arguments that a law reads after the tree, with their roles.
    fn read(&self) -> impl Iterator<Item = (usize, Role)> {
        self.parts
            .iter()
            .enumerate()
            .filter_map(|(place, part)| match part {
                Part::Labels { .. } => Some((place, Role::List)),
                Part::Vertex => Some((
                    place,
                    Role::Place {
                        of: 0,
                        first: self.root as i64,
                    },
                )),
                _ => None,
            })
    }

    pub(super) fn roles(&self) -> Vec<Role> {
        let tree = Role::Rooted {
            first: self.root as i64,
        };
        std::iter::once(tree)
            .chain(self.read().map(|(_, role)| role))
            .collect()
    }

    /// The names of a law's variables, given those of the game's arguments.
    pub(super) fn names(&self, params: &[String]) -> Vec<String> {
        std::iter::once("children".into())
            .chain(self.read().map(|(place, _)| params[place].clone()))
            .collect()
    }

    /// The tree of a position, without the vertices that are gone.
    pub(super) fn children(&self, args: &[Value]) -> Option<Children> {
        let mut parts = self.parts.iter().zip(args);
        let mut children = parts.clone().find_map(|(part, arg)| match part {
            Part::Tree(form) => form.children(arg, self.root),
            _ => None,
        })?;
        if let Some((_, vertices)) = parts.find(|(part, _)| **part == Part::Vertices) {
            let mut is_there = vec![false; children.len()];
            for vertex in indices(vertices)? {
                *is_there.get_mut(vertex)? = true;
            }
            children
                .iter_mut()
                .for_each(|list| list.retain(|&child| is_there[child]));
        }
        Some(children)
    }

    /// The values of a law's variables at a position.
    pub(super) fn input(&self, args: &[Value]) -> Result<Option<Args>> {
        let Some(children) = self.children(args) else {
            return Ok(None);
        };
        let others = self.read().map(|(place, _)| args[place].clone());
        Ok(Some(
            std::iter::once(of_lists(&children)?)
                .chain(others)
                .collect(),
        ))
    }

    /// Each list of labels, with the vertex of its first entry.
    pub(super) fn labels<'a>(
        &'a self,
        args: &'a [Value],
    ) -> impl Iterator<Item = (&'a Value, usize)> {
        self.parts
            .iter()
            .zip(args)
            .filter_map(|(part, arg)| match *part {
                Part::Labels { skipped } => Some((arg, skipped)),
                _ => None,
            })
    }

    /// A position on `order` vertices, whose labels add up to at most `total`.
    pub(super) fn draw(&self, order: usize, total: usize, random: &mut Rng) -> Result<Args> {
        let vertices = self.root..self.root + order;
        let mut parents = vec![self.root; vertices.end];
        let depth_bias = random.u8(..3);
        for (vertex, parent) in parents.iter_mut().enumerate().skip(self.root + 1) {
            *parent = if random.u8(..3) < depth_bias {
                vertex - 1
            } else {
                random.usize(self.root..vertex)
            };
        }
        let arg = |part: &Part| match *part {
            Part::Tree(form) => self.written(form, &parents),
            Part::Labels { skipped } => {
                let mut labels = vec![0; vertices.end];
                let mut left = total;
                for _ in 0..random.usize(1..=order) {
                    let share = random.usize(..=left);
                    labels[random.usize(vertices.clone())] += share;
                    left -= share;
                }
                Value::integers(labels.split_off(skipped))
            }
            Part::Vertices => Value::integers(vertices.clone()),
            Part::Vertex => Ok(Int::from(random.usize(vertices.clone())).into()),
            Part::Order => Ok(Int::from(order).into()),
            Part::Fixed(ref number) => Ok(number.clone().into()),
        };
        self.parts.iter().map(arg).collect()
    }

    fn written(&self, form: Form, parents: &[usize]) -> Result<Value> {
        let below_root = parents.iter().copied().enumerate().skip(self.root + 1);
        if form == Form::Parents {
            let entries = below_root.map(|(_, parent)| Int::from(parent).into());
            return Value::list(self.no_parents.iter().cloned().chain(entries).collect());
        }
        let mut lists = vec![Vec::new(); parents.len()];
        for (vertex, parent) in below_root {
            lists[parent].push(vertex);
            if form == Form::Neighbours {
                lists[vertex].push(parent);
            }
        }
        of_lists(&lists)
    }
}

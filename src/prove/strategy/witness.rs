//! Turns one solution of a condition into formulas for some of its variables, by model-based projection (Fedyukovich,
//! Gurfinkel and Gupta, 2019).
//!
//! The solution picks one branch of every `or`, `if`, `min` and `max`, which leaves equations, bounds and congruences.
//! Each unknown is then solved from an equation, or else put at its tightest bound and moved into its residue class.
//! Nothing here is trusted: the caller decides where the formulas work.

use num_integer::Integer;

use crate::analysis::Linear;
use crate::base::Int;
use crate::ir::{Binary, Node, Op};
use crate::prove::flat::{evaluate, operands, tidy};

/// Solving for one unknown may bring others back inside a remainder. That is followed so many times.
const MOST_REWRITES: usize = 400;

/// Which bound an unknown is put at.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Bound {
    /// As `Lower`, but a plain remainder is taken if it gives the same number.
    Plain,
    Lower,
    Upper,
}

#[derive(Clone, Copy, PartialEq)]
enum Relation {
    Zero,
    Natural,
    Multiple(i64),
}

/// Says something of a linear form in which no unknown is inside an atom.
struct Fact {
    form: Linear<Node>,
    relation: Relation,
}

struct Projection {
    point: Vec<i64>,
    first_unknown: usize,
    facts: Vec<Fact>,
    rewrites: usize,
}

/// The comparisons that make a flat condition true at a point.
pub(super) fn comparisons<'n>(condition: &'n Node, point: &[i64], found: &mut Vec<&'n Node>) {
    match condition.op {
        Op::Binary(Binary::And) => condition
            .args
            .iter()
            .for_each(|part| comparisons(part, point, found)),
        Op::Binary(Binary::Or) => {
            if let Some(part) = condition
                .args
                .iter()
                .find(|part| evaluate(part, point) == Some(1))
            {
                comparisons(part, point, found);
            }
        }
        Op::Const(_) => {}
        _ => found.push(condition),
    }
}

/// Formulas, in the earlier slots, for the slots of `point` from `first_unknown` on. The condition holds at `point`.
pub(super) fn witnesses(
    condition: &Node,
    point: &[i64],
    first_unknown: usize,
    bound: Bound,
) -> Option<Vec<Node>> {
    let mut projection = Projection {
        point: point.to_vec(),
        first_unknown,
        facts: Vec::new(),
        rewrites: 0,
    };
    projection.assume(condition)?;
    let mut formulas: Vec<Node> = (first_unknown..point.len()).map(Node::slot).collect();
    let mut left: Vec<usize> = (first_unknown..point.len()).collect();
    while let Some(&last) = left.last() {
        let mut solved = left
            .iter()
            .rev()
            .filter_map(|&slot| Some((slot, projection.equation(slot)?)));
        let (slot, formula) = match solved.next() {
            Some(found) => found,
            None => (last, projection.at_bound(last, bound)?),
        };
        left.retain(|&other| other != slot);
        let substituted =
            |node: &Node| tidy(&node.substituted(&|used| (used == slot).then_some(&formula)));
        formulas = formulas.iter().map(substituted).collect();
        projection.point[slot] = evaluate(&formula, &projection.point)?;
        for Fact { form, relation } in std::mem::take(&mut projection.facts) {
            projection.note(&substituted(&written(&form)), relation)?;
        }
    }
    Some(formulas)
}

fn written(form: &Linear<Node>) -> Node {
    let multiple = |(factor, atom): &(Int, Node)| {
        Node::binary(
            Binary::Multiply,
            Node::constant(factor.clone()),
            atom.clone(),
        )
    };
    let terms = form.terms.iter().map(multiple);
    tidy(
        &terms.fold(Node::constant(form.constant.clone()), |sum, term| {
            Node::binary(Binary::Add, sum, term)
        }),
    )
}

fn minus(left: &Node, right: &Node) -> Node {
    Node::binary(Binary::Subtract, left.clone(), right.clone())
}

impl Projection {
    fn value(&self, node: &Node) -> Option<i64> {
        evaluate(node, &self.point)
    }

    fn is_open(&self, node: &Node) -> bool {
        node.count(|part| matches!(part.op, Op::Slot(slot) if slot >= self.first_unknown)) > 0
    }

    fn assume(&mut self, condition: &Node) -> Option<()> {
        let mut found = Vec::new();
        comparisons(condition, &self.point, &mut found);
        for comparison in found {
            let (op, left, right) = comparison.sides()?;
            let is_falling = self.value(left)? > self.value(right)?;
            match op {
                Binary::Equal => self.note(&minus(left, right), Relation::Zero)?,
                Binary::AtLeast => self.note(&minus(left, right), Relation::Natural)?,
                Binary::AtMost => self.note(&minus(right, left), Relation::Natural)?,
                _ if is_falling => self.note(&(minus(left, right) - 1), Relation::Natural)?,
                _ => self.note(&(minus(right, left) - 1), Relation::Natural)?,
            }
        }
        Some(())
    }

    /// Notes that a number is held at its present value.
    fn pin(&mut self, number: &Node) -> Option<Node> {
        let value = Node::from(self.value(number)?);
        self.note(&minus(number, &value), Relation::Zero)
            .map(|()| value)
    }

    fn note(&mut self, number: &Node, relation: Relation) -> Option<()> {
        if !self.is_open(number) {
            return Some(());
        }
        self.rewrites += 1;
        let mut form = Linear::constant(0);
        form.add_node(&Int::ONE, number, &mut Node::clone);
        form.terms.retain(|(factor, _)| !factor.is_zero());
        let hides_unknown = |(_, atom): &(Int, Node)| !atom.args.is_empty() && self.is_open(atom);
        let Some(place) = form.terms.iter().position(hides_unknown) else {
            self.facts.push(Fact { form, relation });
            return (self.rewrites < MOST_REWRITES).then_some(());
        };
        let (factor, atom) = form.terms.remove(place);
        let with = |number: Node| {
            Node::binary(
                Binary::Add,
                written(&form),
                Node::binary(Binary::Multiply, Node::constant(factor.clone()), number),
            )
        };
        // An equation may give the atom's value outright.
        let is_given =
            relation == Relation::Zero && factor.abs() == 1 && !self.is_open(&written(&form));
        let value = if is_given {
            written(&form.times(-&factor))
        } else {
            self.value(&atom)?.into()
        };
        match (&atom.op, &atom.args[..]) {
            (Op::If, [condition, yes, no]) => {
                let holds = self.value(condition)? == 1;
                self.assume(&if holds {
                    condition.clone()
                } else {
                    !condition.clone()
                })?;
                return self.note(&with(if holds { yes } else { no }.clone()), relation);
            }
            (&Op::Binary(op @ (Binary::Min | Binary::Max)), [left, right]) => {
                let [low, high] = if self.value(left)? <= self.value(right)? {
                    [left, right]
                } else {
                    [right, left]
                };
                self.note(&minus(high, low), Relation::Natural)?;
                return self.note(
                    &with(if op == Binary::Min { low } else { high }.clone()),
                    relation,
                );
            }
            (Op::Binary(Binary::Divide), [number, divisor]) => {
                let divisor = self.value(divisor)?;
                let whole = number.clone() - self.value(number)?.rem_euclid(divisor);
                self.note(&whole, Relation::Multiple(divisor))?;
                let scaled = Node::binary(
                    Binary::Add,
                    written(&form.times(divisor)),
                    whole * factor.to_i64()?,
                );
                return self.note(
                    &scaled,
                    match relation {
                        Relation::Multiple(modulus) => {
                            Relation::Multiple(modulus.checked_mul(divisor)?)
                        }
                        other => other,
                    },
                );
            }
            (Op::Binary(Binary::Remainder), [number, modulus]) => self.note(
                &minus(number, &value),
                Relation::Multiple(self.value(modulus)?),
            )?,
            (Op::Binary(Binary::Xor), _) => self.solve_xor(&atom, value.clone())?,
            (_, [_, index]) => drop(self.pin(index)?),
            _ => return None,
        }
        self.note(&with(value), relation)
    }

    /// Gives the xor its value by its largest operand that holds an unknown. Any other such operand is pinned.
    fn solve_xor(&mut self, xor: &Node, value: Node) -> Option<()> {
        let mut all = operands(xor, Binary::Xor);
        let largest = (0..all.len())
            .filter(|&place| self.is_open(all[place]))
            .max_by_key(|&place| self.value(all[place]))?;
        let solved = all.remove(largest);
        let mut rest = Node::from(0);
        for operand in all {
            rest = rest.join(
                Binary::Xor,
                if self.is_open(operand) {
                    self.pin(operand)?
                } else {
                    operand.clone()
                },
            );
        }
        self.note(
            &minus(solved, &rest.join(Binary::Xor, value)),
            Relation::Zero,
        )
    }

    /// Each fact about the unknown, as its coefficient, the rest of the form, and the relation.
    fn about(&self, slot: usize) -> impl Iterator<Item = (i64, Linear<Node>, Relation)> {
        let unknown = Node::slot(slot);
        self.facts
            .iter()
            .filter_map(move |Fact { form, relation }| {
                let factor = form.coefficient(&unknown)?.to_i64()?;
                Some((
                    factor,
                    form.clone().plus(-factor, &Linear::atom(unknown.clone())),
                    *relation,
                ))
            })
    }

    fn equation(&self, slot: usize) -> Option<Node> {
        let equations = self
            .about(slot)
            .filter(|(.., relation)| *relation == Relation::Zero);
        let (factor, rest, _) = equations.min_by_key(|(factor, ..)| factor.abs())?;
        Some(written(&rest.times(-factor.signum())) / factor.abs())
    }

    fn at_bound(&self, slot: usize, bound: Bound) -> Option<Node> {
        let sign = if bound == Bound::Upper { -1 } else { 1 };
        let mut limits = Vec::new();
        let mut congruences = Vec::new();
        for (factor, rest, relation) in self.about(slot) {
            match relation {
                Relation::Multiple(modulus) => congruences.push((factor, rest, modulus)),
                _ if factor.signum() != sign => {}
                _ if sign > 0 => limits.push(written(&rest.times(-1).shifted(factor - 1)) / factor),
                _ => limits.push(written(&rest) / -factor),
            }
        }
        let limit = limits
            .into_iter()
            .max_by_key(|limit| (self.value(limit).map(|value| sign * value), limit.size()))?;
        let modulus = congruences
            .iter()
            .fold(1, |lcm: i64, (.., modulus)| lcm.lcm(modulus));
        let residue = match congruences
            .iter()
            .find(|(factor, _, own)| factor.abs() == 1 && *own == modulus)
        {
            Some((factor, rest, _)) => written(&rest.times(-factor)),
            None => self.point[slot].rem_euclid(modulus).into(),
        };
        let moved = tidy(&match bound {
            Bound::Upper => minus(&limit, &(tidy(&minus(&limit, &residue)) % modulus)),
            _ => Node::binary(
                Binary::Add,
                limit.clone(),
                tidy(&minus(&residue, &limit)) % modulus,
            ),
        });
        let plain = tidy(&(residue % modulus));
        Some(
            if bound == Bound::Plain && self.value(&plain) == self.value(&moved) {
                plain
            } else {
                moved
            },
        )
    }
}

//! Linear forms: a constant plus integer multiples of atoms.
//!
//! An atom stands for a part of an expression that is not linear. Each user chooses what to keep of such a part: the
//! node, a number for it, or the node with its bounds.

use crate::base::Int;
use crate::ir::{Binary, Node, Op, Type, Unary};

#[derive(Clone, PartialEq)]
pub(crate) struct Linear<Atom> {
    /// Each atom once, with its coefficient, in the order in which they were first added.
    pub terms: Vec<(Int, Atom)>,
    pub constant: Int,
}

impl<Atom: Clone + PartialEq> Linear<Atom> {
    pub(crate) fn constant(constant: impl Into<Int>) -> Self {
        Self {
            terms: Vec::new(),
            constant: constant.into(),
        }
    }

    pub(crate) fn atom(atom: Atom) -> Self {
        Self {
            terms: vec![(Int::ONE, atom)],
            constant: Int::ZERO,
        }
    }

    pub(crate) fn coefficient(&self, sought: &Atom) -> Option<&Int> {
        self.terms
            .iter()
            .find(|(_, atom)| atom == sought)
            .map(|(coefficient, _)| coefficient)
    }

    /// Adds a multiple of an atom. A term that cancels stays, with the coefficient 0.
    pub(crate) fn add_term(&mut self, factor: Int, new: Atom) {
        match self.terms.iter_mut().find(|(_, atom)| *atom == new) {
            Some((coefficient, _)) => *coefficient = &*coefficient + factor,
            None => self.terms.push((factor, new)),
        }
    }

    /// Adds a multiple of an integer expression. `atom` gives the atom for each part that is not linear.
    pub(crate) fn add_node(
        &mut self,
        factor: &Int,
        node: &Node,
        atom: &mut impl FnMut(&Node) -> Atom,
    ) {
        match (&node.op, &node.args[..]) {
            _ if let Some(number) = node.as_int() => {
                self.constant = &self.constant + number * factor
            }
            (Op::Unary(Unary::Negate), [operand]) => self.add_node(&-factor, operand, atom),
            // Lists and strings are joined by `+` too, and there the order matters.
            (Op::Binary(Binary::Add), parts) if node.ty == Type::Int => {
                for part in parts {
                    self.add_node(factor, part, atom);
                }
            }
            (Op::Binary(Binary::Subtract), [left, right]) => {
                self.add_node(factor, left, atom);
                self.add_node(&-factor, right, atom);
            }
            (Op::Binary(Binary::Multiply), [constant, other] | [other, constant])
                if let Some(number) = constant.as_int() =>
            {
                self.add_node(&(factor * number), other, atom);
            }
            _ => self.add_term(factor.clone(), atom(node)),
        }
    }

    /// `self + factor * other`, without the terms that cancel.
    pub(crate) fn plus(mut self, factor: impl Into<Int>, other: &Self) -> Self {
        let factor = factor.into();
        self.constant = self.constant + &factor * &other.constant;
        for (coefficient, atom) in &other.terms {
            self.add_term(&factor * coefficient, atom.clone());
        }
        self.terms.retain(|(coefficient, _)| !coefficient.is_zero());
        self
    }

    pub(crate) fn times(&self, factor: impl Into<Int>) -> Self {
        Self::constant(0).plus(factor, self)
    }

    pub(crate) fn shifted(self, amount: i64) -> Self {
        Self {
            constant: self.constant + amount,
            ..self
        }
    }
}

/// Whether two integer expressions are the same sum of multiples of their parts.
pub(crate) fn same_number(left: &Node, right: &Node) -> bool {
    let mut difference = Linear::constant(0);
    difference.add_node(&Int::ONE, left, &mut Node::clone);
    difference.add_node(&Int::from(-1), right, &mut Node::clone);
    difference.constant.is_zero() && difference.terms.iter().all(|(factor, _)| factor.is_zero())
}

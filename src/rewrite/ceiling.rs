//! Upper bounds on the arguments that play can reach, read off the form of their expressions.

use super::nodes::greatest;
use crate::ir::{Binary, Node, Op};

/// Finds an upper bound on a natural number, in terms of what is fixed.
pub(super) struct Ceiling<'a> {
    pub is_fixed: &'a dyn Fn(&Node) -> bool,
    pub source_of: &'a dyn Fn(usize) -> Option<&'a Node>,
    /// The variables that are never negative.
    pub naturals: &'a [usize],
    /// Slots for the loops of a bound.
    pub spare: [usize; 2],
}

impl Ceiling<'_> {
    pub(super) fn of(&self, number: &Node) -> Option<Node> {
        let greater =
            |left: &Node, right: &Node| Some(self.of(left)?.join(Binary::Max, self.of(right)?));
        match (&number.op, &number.args[..]) {
            _ if (self.is_fixed)(number) => Some(number.clone()),
            (Op::Slot(slot), _) => self.of_items((self.source_of)(*slot)?),
            (Op::Binary(Binary::Index), [list, _]) => self.of_items(list),
            (Op::Binary(Binary::Remainder), [_, modulus]) => Some(self.of(modulus)? - 1),
            (Op::Binary(Binary::Min), parts) => parts.iter().find_map(|part| self.of(part)),
            (Op::Binary(Binary::Add), [left, right]) => Some(self.of(left)? + self.of(right)?),
            (Op::Binary(Binary::Subtract), [left, right]) if (self.is_fixed)(right) => {
                Some(self.of(left)? - right.clone())
            }
            (Op::Binary(Binary::Subtract), [left, right])
                if self.naturals.iter().any(|&slot| right.is_slot(slot)) =>
            {
                self.of(left)
            }
            (Op::If, [_, yes, no]) => greater(yes, no),
            _ => None,
        }
    }

    fn of_items(&self, items: &Node) -> Option<Node> {
        let [row, item] = self.spare;
        match (&items.op, &items.args[..]) {
            _ if let Some([_, last]) = items.ends() => self.of(&last),
            _ if (self.is_fixed)(items) => Some(greatest(items.clone())),
            (Op::Binary(Binary::Index), [rows, _]) if (self.is_fixed)(rows) => {
                let loops = [
                    rows.clone().looped("row", row),
                    Node::slot(row).looped("item", item),
                ];
                Some(greatest(Node::each(Node::slot(item), loops)))
            }
            (Op::List, items) => items.iter().try_fold(Node::from(0), |most, item| {
                Some(most.join(Binary::Max, self.of(item)?))
            }),
            _ => None,
        }
    }
}

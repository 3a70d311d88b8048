//! Chooses a short condition for one case of a strategy.

use std::cmp::Reverse;

use super::FlatReader;
use super::witness::comparisons;
use crate::base::Result;
use crate::ir::{Binary, Node, Op};
use crate::prove::automata::Set;
use crate::prove::flat::{FlatGame, all, evaluate, tidy};

/// A variable is compared with each number up to this, and with those near the law's own.
const SMALL: i64 = 6;

/// A comparison that holds at the seed.
struct Test {
    node: Node,
    set: Set,
    /// How many positions of the sample pass it.
    passes: usize,
}

/// Where a move works, and where it does not though a move is still needed.
pub(super) struct Sought<'a> {
    pub works: &'a Node,
    pub failures: &'a Set,
    /// One position at which it works, and some others at which a move is needed.
    pub seed: &'a [i64],
    pub sample: &'a [Vec<i64>],
}

/// Comparisons that a person might try: of the law, of a variable with a small number or another, and of remainders.
fn usual_tests(game: &FlatGame, seed: &[i64]) -> Vec<Node> {
    let mut tests = Vec::new();
    let mut numbers: Vec<i64> = (0..=SMALL).collect();
    let mut moduli = vec![2];
    game.law.walk(&mut |node| {
        if !node.comparisons().is_empty() {
            tests.extend([node.clone(), !node.clone()]);
            let constants = node.args.iter().filter_map(|side| side.as_int()?.to_i64());
            numbers.extend(constants.flat_map(|number| [number, number + 1]));
        }
        if let Some((Binary::Remainder, _, modulus)) = node.sides() {
            moduli.extend(evaluate(modulus, &[]));
        }
    });
    for (slot, &value) in seed.iter().enumerate().take(game.names.len()) {
        let compared = |op, other: Node| Node::binary(op, Node::slot(slot), other);
        for op in [Binary::Equal, Binary::AtLeast, Binary::AtMost] {
            tests.extend(numbers.iter().map(|&number| compared(op, number.into())));
        }
        for op in [
            Binary::Equal,
            Binary::AtLeast,
            Binary::AtMost,
            Binary::Less,
            Binary::Greater,
        ] {
            tests.extend((slot + 1..game.names.len()).map(|other| compared(op, Node::slot(other))));
        }
        tests.extend(
            moduli
                .iter()
                .map(|&modulus| (Node::slot(slot) % modulus).equals(value % modulus)),
        );
    }
    tests
}

impl Sought<'_> {
    /// A condition that holds at the seed and at none of the failures, with its set. `None` if the move does not work there.
    pub(super) fn condition(
        &self,
        game: &FlatGame,
        sets: &FlatReader,
    ) -> Result<Option<(Node, Set)>> {
        if self.failures.is_empty() {
            return Ok(Some((Node::truth(true), Set::constant(true))));
        }
        let mut needed = Vec::new();
        comparisons(self.works, self.seed, &mut needed);
        let mut pool: Vec<Test> = Vec::new();
        for node in usual_tests(game, self.seed).iter().chain(needed).map(tidy) {
            if !node.args.is_empty()
                && evaluate(&node, self.seed) == Some(1)
                && pool.iter().all(|test| test.node != node)
            {
                pool.push(Test {
                    passes: self.passes(&node),
                    set: sets.set(&node)?,
                    node,
                });
            }
        }
        // Tests are dropped from the end. The strictest go first, or else first the long ones and those that exclude one value.
        pool.sort_by_key(|test| (Reverse(test.passes), test.node.size()));
        let general = self.pruned(&pool, sets)?;
        pool.sort_by_key(|test| {
            (
                test.node.op == Op::Binary(Binary::NotEqual),
                test.node.size().max(3) / 4,
            )
        });
        let plain = self.pruned(&pool, sets)?;
        let merit =
            |(condition, _): &(Node, Set)| (self.passes(condition), Reverse(condition.size()));
        Ok(general.into_iter().chain(plain).max_by_key(merit))
    }

    fn passes(&self, condition: &Node) -> usize {
        self.sample
            .iter()
            .filter(|point| evaluate(condition, point) == Some(1))
            .count()
    }

    /// The tests that are left when each is dropped, from the last, unless a failure would then pass.
    fn pruned(&self, pool: &[Test], sets: &FlatReader) -> Result<Option<(Node, Set)>> {
        let space = &sets.reader.space;
        let mut passing = vec![self.failures.clone()];
        for test in pool {
            match &passing[passing.len() - 1] {
                last if last.is_empty() => break,
                last => passing.push(space.and(last, &test.set)?),
            }
        }
        if !passing.pop().is_some_and(|left| left.is_empty()) {
            return Ok(None);
        }
        let mut kept: Vec<Node> = Vec::new();
        let mut together = Set::constant(true);
        for (test, without) in pool.iter().zip(passing).rev() {
            if space.and(&without, &together)?.is_empty() {
                continue;
            }
            together = space.and(&together, &test.set)?;
            let is_bound =
                |node: &Node| matches!(node.op, Op::Binary(Binary::AtLeast | Binary::AtMost));
            match kept.iter_mut().find(|other| {
                is_bound(other) && is_bound(&test.node) && other.args == test.node.args
            }) {
                Some(other) => other.op = Op::Binary(Binary::Equal),
                None => kept.push(test.node.clone()),
            }
        }
        kept.sort_by_key(|test| (test.size(), test.free_slots()));
        Ok(Some((all(kept), together)))
    }
}

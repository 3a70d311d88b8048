//! Play that may loop, where endless play is a draw: the generalised Sprague-Grundy function (Smith, 1966).
//!
//! A node gets the value `m` once `m` is the mex of its options that have values, and each of its other options has a
//! reply with the value `m`. Nodes get values in rounds, each by those of earlier rounds. A sum is lost if all its nodes
//! have values and their xor is 0. If one has none, only a move in that one can win. With two such, it is a draw.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::base::{Budget, Result};
use crate::nimber::Nimber;

/// A sum of nodes, and of components in which play always ends, whose values have the xor `rest`.
#[derive(Clone, Default)]
pub(crate) struct LoopySum {
    pub nodes: SmallVec<[usize; 2]>,
    pub rest: Nimber,
}

#[derive(Clone, Copy)]
pub(crate) struct Label {
    pub value: u64,
    /// The round in which the node got its value, which depends only on the play from the node.
    ///
    /// It tells the winner how to make progress. After any move from a lost sum, some winning reply leaves a sum with
    /// lower rounds than the lost one had, comparing from the highest round down.
    pub round: usize,
}

/// What is known of a sum. One with no value is a win for the player to move, or a draw.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    Value(Nimber),
    /// The player to move wins, by leaving a sum that has the value 0.
    Won,
    Drawn,
}

pub(crate) struct Loopy {
    labels: Vec<Option<Label>>,
    /// The pairs of a node and the value of one of its options.
    reached: FxHashSet<(usize, Nimber)>,
}

/// How far [`Loopy::has_value`] has come for a node: the mex so far, and how many options are known to allow it.
#[derive(Clone, Copy, Default)]
struct MexTest {
    mex: u64,
    passed: usize,
}

impl Loopy {
    /// Gives a value to every node that has one. `options` lists the options of each node.
    pub(crate) fn new(options: &[Vec<LoopySum>], budget: &Budget) -> Result<Self> {
        budget.reserve(
            options.len() as u64,
            size_of::<(Option<Label>, MexTest, Vec<usize>)>(),
        )?;
        let mut loopy = Self {
            labels: vec![None; options.len()],
            reached: FxHashSet::default(),
        };
        // For each node, the options that hold it, with the nodes whose options those are.
        let mut uses: Vec<Vec<(usize, &LoopySum)>> = vec![Vec::new(); options.len()];
        for (parent, listed) in options.iter().enumerate() {
            for option in listed {
                budget.spend(2 + option.nodes.len() as u64)?;
                for &node in &option.nodes {
                    uses[node].push((parent, option));
                }
                loopy.record_option(parent, option);
            }
        }
        let mut tests = vec![MexTest::default(); options.len()];
        let mut touched: Vec<usize> = (0..options.len()).collect();
        let mut round = 0;
        while !touched.is_empty() {
            round += 1;
            let mut settled = Vec::new();
            for node in touched.drain(..) {
                if loopy.labels[node].is_none()
                    && loopy.has_value(node, &options[node], &mut tests[node], budget)?
                {
                    settled.push(node);
                }
            }
            for &node in &settled {
                loopy.labels[node] = Some(Label {
                    value: tests[node].mex,
                    round,
                });
            }
            for &(parent, option) in settled.iter().flat_map(|&node| &uses[node]) {
                budget.spend(2 + option.nodes.len() as u64)?;
                touched.push(parent);
                if loopy.labels[parent].is_none() && loopy.record_option(parent, option) {
                    budget.grow(&mut touched, uses[parent].len())?;
                    touched.extend(uses[parent].iter().map(|&(grandparent, _)| grandparent));
                }
            }
            touched.sort_unstable();
            touched.dedup();
        }
        Ok(loopy)
    }

    /// Records that `parent` has a move to the value of `option`. Says whether the option has a value that is new to
    /// it.
    fn record_option(&mut self, parent: usize, option: &LoopySum) -> bool {
        matches!(self.standing(option), Standing::Value(value) if self.reached.insert((parent, value.clone())))
    }

    /// Whether the node has the value `test.mex`, which it has if no option is drawn beside a Nim heap of that size.
    fn has_value(
        &self,
        node: usize,
        options: &[LoopySum],
        test: &mut MexTest,
        budget: &Budget,
    ) -> Result<bool> {
        while self.reached.contains(&(node, test.mex.into())) {
            *test = MexTest {
                mex: test.mex + 1,
                passed: 0,
            };
        }
        for option in &options[test.passed..] {
            budget.spend(1 + option.nodes.len() as u64)?;
            if self.standing_with_heap(option, test.mex.into()) == Standing::Drawn {
                return Ok(false);
            }
            test.passed += 1;
        }
        Ok(true)
    }

    pub(crate) fn label(&self, node: usize) -> Option<Label> {
        self.labels[node]
    }

    pub(crate) fn standing(&self, sum: &LoopySum) -> Standing {
        self.standing_with_heap(sum, Nimber::ZERO)
    }

    /// The standing of a sum together with a Nim heap.
    fn standing_with_heap(&self, sum: &LoopySum, heap: Nimber) -> Standing {
        let labelled = sum
            .nodes
            .iter()
            .filter_map(|&node| self.labels[node])
            .fold(0, |all, label| all ^ label.value);
        let value = heap ^ Nimber::from(labelled) ^ sum.rest.clone();
        let mut unlabelled = sum
            .nodes
            .iter()
            .filter(|&&node| self.labels[node].is_none());
        match (unlabelled.next(), unlabelled.next()) {
            (None, _) => Standing::Value(value),
            (Some(&node), None) if self.reached.contains(&(node, value)) => Standing::Won,
            _ => Standing::Drawn,
        }
    }
}

//! What every fit is told.

use super::Data;
use crate::base::{Budget, Result};
use crate::ir::Node;

/// The costs, in the bank's measure, of a formula that is found at once and of one that takes a short search.
pub(super) const SHORT: usize = 5;
pub(super) const MEDIUM: usize = 7;
/// How many of the rules' numbers are tried as moduli, and how large they may be.
const MOST_MODULI: usize = 3;
const LARGEST_MODULUS: i64 = 64;

#[derive(Clone, Copy)]
pub(crate) struct Fitter<'a> {
    /// The numbers that the rules state, ascending, which a formula may use.
    pub constants: &'a [i64],
    /// The integer variables that moves change. The others are parameters.
    pub heaps: &'a [usize],
    /// From 0. Each step up allows longer formulas, at several times the work.
    pub depth: usize,
}

/// The values of the first so many heaps under some parameters, with 0 outside the domain, if they can be had.
type LineSource<'a> = dyn FnMut(&[i64], i64, &Budget) -> Result<Option<Vec<i64>>> + 'a;

/// A function of one heap and some parameters, which can be asked for longer lines than a square table holds.
pub(crate) struct Lines<'a> {
    pub heap: usize,
    pub parameters: Vec<usize>,
    /// Whether a value only says who wins.
    pub winner: bool,
    pub source: Box<LineSource<'a>>,
}

/// The law that asks least of a reader.
pub(super) fn clearest(laws: impl IntoIterator<Item = Node>) -> Option<Node> {
    laws.into_iter()
        .min_by_key(|law| law.size() + 2 * law.obscurity())
}

impl Fitter<'_> {
    pub(super) fn parameters(&self, data: &Data) -> impl Iterator<Item = usize> + Clone {
        (0..data.arity).filter(|slot| !self.heaps.contains(slot))
    }

    /// What is worth dividing by, with how unusual each is.
    pub(super) fn moduli(&self, data: &Data) -> Vec<(usize, Node)> {
        let mut numbers = vec![3, 4];
        let usual = numbers.len();
        for &constant in self.constants.iter().rev() {
            for number in [constant + 1, constant] {
                if (5..=LARGEST_MODULUS).contains(&number) && !numbers.contains(&number) {
                    numbers.push(number);
                }
            }
        }
        numbers.truncate(usual + MOST_MODULI);
        let mut moduli = vec![(0, Node::from(2))];
        moduli.extend(numbers.into_iter().map(|number| (1, number.into())));
        let parameters = self.parameters(data);
        for slot in parameters.clone() {
            moduli.extend([(1, Node::slot(slot)), (1, Node::slot(slot) + 1)]);
            let earlier = parameters.clone().take_while(|&earlier| earlier < slot);
            moduli.extend(earlier.map(|earlier| (2, Node::slot(earlier) + Node::slot(slot))));
        }
        moduli
    }
}

/// Whether no longer search would find a law that reads better.
pub(super) fn is_plain(formula: &Node) -> bool {
    formula.obscurity() == 0
}

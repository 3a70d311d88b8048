//! The ways to propose a law, in the order in which they are tried.
//!
//! Quick searches come first, and among slow ones those whose laws the prover reads. A proposer is a pure function of the
//! examples. So they run side by side, and the first in the list that gives a law wins, whichever finishes first.

use super::bank::words::Vocabulary::{self, Folds, Full, Linear};
use super::cases::{Breadth, cases};
use super::fitter::{MEDIUM, SHORT, is_plain};
use super::formula::formula;
use super::shape::Shape;
use super::simplify::simplified;
use super::sketches::{
    lifting, pairs, period, recursion, split, translation, two_folds, variables,
};
use super::{Data, Fitter, Lines, lost, xors};
use crate::base::jobs::in_order;
use crate::base::{Budget, OrLimit, Result, effort};
use crate::ir::{Binary, Node, Op};

pub(crate) type Proposer = fn(&Fitter, &Data, &Budget) -> Result<Option<Node>>;

/// For a full table of a few integers.
pub(crate) const FIRST_FOR_TABLES: &[Proposer] = &[
    short_formula,
    xors::xor_of_terms,
    split::into_factors,
    |_, data, budget| lost::beatty::pairs(data, budget),
    recursion::stepping_back,
    |fitter, data, budget| long_formula(fitter, data, Linear, budget),
    variables::table_or_cases,
    |fitter, data, budget| variables::from_one(fitter, data, Linear, budget),
    |fitter, data, budget| long_formula(fitter, data, Full, budget),
    split::by_states,
    period::in_parameters,
    variables::in_blocks,
];
/// For the same, once its lines have given nothing.
pub(crate) const LAST_FOR_TABLES: &[Proposer] = &[
    translation::to_the_edge,
    variables::through_feature,
    |_, data, budget| lost::sequence::by_recurrence(data, budget),
    recursion::in_steps,
    split::by_digits,
    |fitter, data, budget| cases(fitter, data, Breadth::wide(Full, fitter.depth), budget),
    |fitter, data, budget| variables::from_one(fitter, data, Full, budget),
    |fitter, data, budget| match fitter.heaps.len() {
        0 | 1 => Ok(None),
        _ => cases(fitter, data, Breadth::narrow(Folds, fitter.depth), budget),
    },
];
/// For examples that are drawn at random: of a list, a word, or many integers.
pub(crate) const FOR_SAMPLES: &[Proposer] = &[
    xors::xor_of_terms,
    |fitter, data, budget| cases(fitter, data, Breadth::wide(Folds, fitter.depth), budget),
    pairs::over_pairs,
    |fitter, data, budget| long_formula(fitter, data, Full, budget),
];

/// For the features of a problem's input, which are many, and of which a law needs few.
pub(super) const FOR_INPUTS: &[Proposer] = &[
    |fitter, data, budget| formula(fitter, data, Folds, MEDIUM, budget),
    two_folds::law,
    |fitter, data, budget| cases(fitter, data, Breadth::wide(Folds, fitter.depth), budget),
];

/// What some proposers came to.
pub(crate) struct Proposal {
    /// How many had their turn. If there is a law, the last of them gave it.
    pub tried: usize,
    pub law: Option<Node>,
}

impl Fitter<'_> {
    /// The first law of the proposers, which have `steps` each. It fits all the examples.
    pub(crate) fn propose(
        &self,
        proposers: &[Proposer],
        data: &Data,
        steps: u64,
        budget: &Budget,
    ) -> Result<Proposal> {
        let work = |proposer: &Proposer, budget: &Budget| {
            let law = proposer(self, data, budget)?;
            law.map(|law| simplified(law, data, &budget.apart(effort::BRIEF)))
                .transpose()
        };
        let mut laws = in_order(proposers, steps, budget, work, |_| true)?;
        Ok(Proposal {
            tried: laws.len(),
            law: laws.pop().flatten(),
        })
    }

    /// A law from long lines, if they have one form.
    pub(crate) fn along_lines(&self, lines: &mut Lines, budget: &Budget) -> Result<Option<Node>> {
        match lifting::lifted(lines, budget).or_limit()?.flatten() {
            None => lost::skips::law(self, lines, budget),
            law => Ok(law),
        }
    }

    /// A law that is found at once, and that no later search would improve on.
    pub(crate) fn at_once(&self, data: &Data, budget: &Budget) -> Result<Option<Node>> {
        // Several variables of a law for the winner read better as clauses, unless one comparison says it all.
        let is_for_clauses = data.winner && data.arity > 1;
        let vocabulary = if is_for_clauses { Linear } else { Full };
        let has_cases = |law: &Node| matches!(law.op, Op::Binary(Binary::And | Binary::Or));
        let short = formula(self, data, vocabulary, SHORT, budget).or_limit()?;
        let short = short
            .flatten()
            .filter(|law| is_plain(law) && !(is_for_clauses && has_cases(law)));
        let law = match short {
            None => xors::xor_of_terms(self, data, budget).or_limit()?.flatten(),
            short => short,
        };
        law.map(|law| simplified(law, data, budget)).transpose()
    }

    /// A law that is much shorter than a shape that fits the same examples.
    pub(crate) fn instead_of(
        &self,
        shape: &Shape,
        data: &Data,
        budget: &Budget,
    ) -> Result<Option<Node>> {
        /// A recurrence up to this long is read at a glance.
        const SHORT_RECURRENCE: usize = 32;
        let size = shape.expr(data.winner).size();
        let mut law = self.shorter(data, size, &budget.apart(effort::BRIEF))?;
        if law.is_none() && matches!(shape, Shape::Recurrence(_)) && size > SHORT_RECURRENCE {
            let in_steps =
                recursion::in_steps(self, data, &budget.apart(effort::BRIEF)).or_limit()?;
            law = in_steps
                .flatten()
                .filter(|law| law.size() + 2 * law.obscurity() < size);
        }
        law.map(|law| simplified(law, data, &budget.apart(effort::ROUTINE)))
            .transpose()
    }

    /// A law for a table that has no rules to test it against. The table's last quarter is held back as the test.
    pub(crate) fn law(&self, data: &Data, budget: &Budget) -> Result<Option<Node>> {
        if !data.is_ample() {
            return Ok(None);
        }
        let line: Proposer = |fitter, data, budget| match data.arity {
            1 => fitter.part(data, budget),
            _ => Ok(None),
        };
        let training = data.training();
        let proposers = [&[line], FIRST_FOR_TABLES, LAST_FOR_TABLES].concat();
        let mut left = &proposers[..];
        while let Proposal {
            tried,
            law: Some(law),
        } = self.propose(left, &training, effort::PASSING, budget)?
        {
            if data.fits(&law, budget)? {
                return Ok(Some(law));
            }
            left = &left[tried..];
        }
        Ok(None)
    }
}

fn short_formula(fitter: &Fitter, data: &Data, budget: &Budget) -> Result<Option<Node>> {
    let found = fitter.formula(data, SHORT, budget)?;
    unless_obscure(fitter, data, found, budget)
}

fn long_formula(
    fitter: &Fitter,
    data: &Data,
    vocabulary: Vocabulary,
    budget: &Budget,
) -> Result<Option<Node>> {
    // A linear law of one variable is a shape.
    if data.has_lists() || vocabulary == Linear && data.arity == 1 {
        return Ok(None);
    }
    let found = formula(fitter, data, vocabulary, usize::MAX, budget)?;
    unless_obscure(fitter, data, found, budget)
}

/// The formula, unless it is obscure and cases say the same more plainly.
fn unless_obscure(
    fitter: &Fitter,
    data: &Data,
    formula: Option<Node>,
    budget: &Budget,
) -> Result<Option<Node>> {
    if formula.as_ref().is_none_or(is_plain) {
        return Ok(formula);
    }
    fitter.or_cases(data, Full, formula, &budget.apart(effort::FORMULA))
}

//! Shows that a law is a theorem's law in another spelling.
//!
//! Automata compare whatever they can read. Where they cannot, the two laws are split into their cases, and must then
//! apply the same operation to arguments that agree.

use super::theorem::{KnownLaw, Theorem};
use crate::analysis::canonical;
use crate::base::{Budget, Error, OrLimit, Result};
use crate::ir::{Binary, Node, Op, Program, Slice};
use crate::prove::automata::Set;
use crate::prove::reading::{Frame, Reader, Symbolic, Term};
use crate::prove::{Argument, Claims, words};

/// A theorem that solves one game. A claim follows from it if the rules are that game's, and the claim equals a law.
pub(super) struct SolvedGame {
    pub name: &'static str,
    pub has_its_rules: fn(&Program, &Slice, &Budget) -> Result<bool>,
    /// They are written in the arguments `x` and `y`.
    pub laws: &'static [&'static str],
    pub proof: &'static [&'static str],
}

impl Theorem for SolvedGame {
    fn applies(&self, program: &Program, slice: &Slice, budget: &Budget) -> Result<bool> {
        Ok(slice.has_only_integers() && (self.has_its_rules)(program, slice, budget)?)
    }

    fn laws(
        &self,
        program: &Program,
        slice: &Slice,
        names: &[String],
        budget: &Budget,
    ) -> Result<Vec<KnownLaw>> {
        if !self.applies(program, slice, budget)? {
            return Ok(Vec::new());
        }
        KnownLaw::of_whole_game(self.laws, slice, names, budget)
    }

    fn prove_from_rules(&self, claims: &Claims, budget: &Budget) -> Result<Option<Argument>> {
        let claim = &claims.all[0];
        if !self.applies(claims.program, &claim.slice, budget)? {
            return Ok(None);
        }
        for text in self.laws {
            let known = KnownLaw::stated(text, &claim.slice, &claim.law.params, budget)?;
            if known.is_for_winner == claim.law.body.is_boolean() && equals(claims, &known, budget)?
            {
                return Ok(Some(words::by_theorem(
                    claims,
                    self.name,
                    known.is_for_winner,
                    self.proof,
                )));
            }
        }
        Ok(None)
    }
}

/// Whether the claim equals a law that has a value throughout the domain. `false` says nothing.
fn equals(claims: &Claims, known: &KnownLaw, budget: &Budget) -> Result<bool> {
    let claim = &claims.all[0];
    let as_written = [&*claim.law, &*known.function];
    let canonical = as_written.map(|law| canonical::law(claims.program, law));
    if canonical[0].body == canonical[1].body {
        return Ok(true);
    }
    let compared = claims.reading(&[&known.function.body], budget, |reader| {
        let variables = Term::of_each(&reader.space.fresh_vars(claim.slice.slots.len()));
        let domain = reader.inside(&claim.slice, &variables)?.yes;
        // Automata know a few idioms, such as a comparison of two quadratic forms, only as people write them.
        for [left, right] in [as_written, canonical.each_ref()] {
            let args = Symbolic::integers(&variables);
            let frame = Frame::new(args, left.slots.max(right.slots), None);
            if agree(reader, [&left.body, &right.body], &frame, &domain)? {
                return Ok(());
            }
        }
        Err(Error::limit("the laws may differ"))
    });
    let are_equal = compared.or_limit()?.is_some();
    budget.spend(0).map(|()| are_equal)
}

/// Whether two expressions have one value all through a set, given that one of them has a value there.
fn agree(reader: &Reader, [left, right]: [&Node; 2], frame: &Frame, within: &Set) -> Result<bool> {
    let space = &reader.space;
    if within.is_empty() || left == right {
        return Ok(true);
    }
    let read = |node: &Node| reader.value(node, frame).or_limit();
    if let Some(left) = read(left)?
        && let Some(right) = read(right)?
        && let Some(equality) = reader.compared(&left, Binary::Equal, &right)?
    {
        return space.implies(within, &equality.yes);
    }
    for [cases, other] in [[left, right], [right, left]] {
        if let (Op::If, [test, yes, no]) = (&cases.op, &cases.args[..]) {
            let condition = reader.truth(test, frame)?;
            return Ok(space.implies(within, &condition.defined)?
                && agree(
                    reader,
                    [yes, other],
                    frame,
                    &space.and(within, &condition.yes)?,
                )?
                && agree(
                    reader,
                    [no, other],
                    frame,
                    &space.minus(within, &condition.yes)?,
                )?);
        }
    }
    let evaluates_all = matches!(left.op, Op::Unary(_) | Op::Binary(_))
        && !matches!(left.op, Op::Binary(Binary::And | Binary::Or));
    if !evaluates_all || left.op != right.op || left.args.len() != right.args.len() {
        return Ok(false);
    }
    for (left, right) in left.args.iter().zip(&right.args) {
        if !agree(reader, [left, right], frame, within)? {
            return Ok(false);
        }
    }
    Ok(true)
}

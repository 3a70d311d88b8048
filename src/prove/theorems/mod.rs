//! Laws that no automaton holds, and the theorems that they follow from.
//!
//! Each theorem is a file behind the trait [`Theorem`], and checks its conditions by what the rules and the law mean:
//! on their canonical forms, or by automata. The other files serve them. `equivalence` compares two laws, `twin` and
//! `multiples` compare two games, and `turn` reads a move that takes tokens.

mod block;
mod catalogue;
mod equivalence;
mod euclid;
mod levine;
mod multiples;
mod remainder;
mod schwenk;
mod tartan;
mod theorem;
mod turn;
mod twin;
mod window;

use std::sync::Arc;

pub(super) use remainder::{by_remainder, has_many_residues};
pub(crate) use schwenk::Strategy;
pub(crate) use theorem::KnownLaw;
pub(crate) use twin::{is_nim, twin};

use super::reading::{Reader, Table};
use super::{Argument, Claims};
use crate::base::{Budget, Result};
use crate::ir::{Binary, Function, Op, Program, Slice};
use theorem::Theorem;

/// All are about one game under normal play.
const THEOREMS: [&dyn Theorem; 7] = [
    &block::BLOCK_TURNING,
    &euclid::UNTIL_EMPTY,
    &euclid::UNTIL_EQUAL,
    &levine::Levine,
    &schwenk::Schwenk,
    &tartan::Tartan,
    &window::Window,
];

/// The first argument that a theorem gives. One that meets an obstacle gives none.
fn first_argument(
    ask: impl Fn(&dyn Theorem) -> Result<Option<Argument>>,
) -> Result<Option<Argument>> {
    for theorem in THEOREMS {
        match ask(theorem) {
            Ok(None) => {}
            Err(error) if error.is_obstacle() => {}
            done => return done,
        }
    }
    Ok(None)
}

/// A proof that needs no automaton of the moves.
pub(super) fn from_rules(claims: &Claims, budget: &Budget) -> Result<Option<Argument>> {
    if claims.misere || claims.all.len() > 1 {
        return Ok(None);
    }
    first_argument(|theorem| theorem.prove_from_rules(claims, budget))
}

/// A proof from the automata of the moves. Play must end.
pub(super) fn from_table(
    reader: &Reader,
    claims: &Claims,
    tables: &[Table],
) -> Result<Option<Argument>> {
    let ([table], false) = (tables, claims.misere) else {
        return Ok(None);
    };
    let law = crate::analysis::canonical::law(claims.program, &claims.all[0].law);
    first_argument(|theorem| theorem.prove_from_table(reader, &law, table))
}

/// The laws that a theorem or the catalogue gives for a slice under normal play. Each is yet to be proved.
pub(crate) fn known_laws(
    program: &Program,
    slice: &Slice,
    names: &[String],
    budget: &Budget,
) -> Result<Vec<KnownLaw>> {
    for theorem in THEOREMS {
        let laws = theorem.laws(program, slice, names, budget)?;
        if !laws.is_empty() {
            return Ok(laws);
        }
    }
    catalogue::laws(program, slice, names, budget)
}

/// Whether a theorem may prove a law of the slice, though automata cannot read its moves.
pub(super) fn applies(program: &Program, slice: &Slice, budget: &Budget) -> Result<bool> {
    for theorem in THEOREMS {
        if theorem.applies(program, slice, budget)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// For a law that says that a value is not 0: that value, as a law.
pub(super) fn value_within(law: &Function) -> Option<Arc<Function>> {
    let (Binary::NotEqual | Binary::Greater, value, zero) = law.body.sides()? else {
        return None;
    };
    if !zero.as_int()?.is_zero() || value.recurs() {
        return None;
    }
    let passes_on = value.args.len() == law.params.len()
        && (0..).zip(&value.args).all(|(slot, arg)| arg.is_slot(slot));
    Some(match &value.op {
        Op::Apply(inner) if passes_on => Arc::new(Function {
            name: law.name.clone(),
            ..Function::clone(inner)
        }),
        _ => Arc::new(Function {
            body: value.clone(),
            ..law.clone()
        }),
    })
}

//! Products of two coin games (the Tartan theorem).
//!
//! Suppose that each move turns all the coins in some rows and columns, among them its own. By the distributive law its
//! option has the value `a' * b + a * b' + a' * b'` in nimbers. Here `a` and `b` are the factors of the law at the coin,
//! and `a'` and `b'` are their xors over the other rows and columns. If never `a' = a` or `b' = b`, and every pair of
//! smaller values occurs, the mex of these is the nim product of `a` and `b`, by its definition.

use super::theorem::Theorem;
use crate::base::Result;
use crate::ir::{Binary, Function};
use crate::prove::Argument;
use crate::prove::automata::{Set, Var};
use crate::prove::reading::{Frame, Reader, Symbolic, Table, Term};

const NAME: &str = "the Tartan theorem for products of coin games";
const PROOF: [&str; 3] = [
    "Each move turns all the coins in some rows and some columns. Let a and b be the law's two factors at the coin \
     moved from, and a' and b' their xors over the other rows and columns. In nimbers, the option's value is \
     a'b + ab' + a'b'.",
    "First half. No move has a' = a or b' = b, so no option has the value ab.",
    "Second half. Every pair with a' < a and b' < b belongs to some move. By the definition of the nim product, \
     every value below ab is then that of an option. Automata check the form of the moves and both halves.",
];

pub(super) struct Tartan;

impl Theorem for Tartan {
    fn prove_from_table(
        &self,
        reader: &Reader,
        law: &Function,
        table: &Table,
    ) -> Result<Option<Argument>> {
        let space = &reader.space;
        let (Some((Binary::NimMul, left, right)), &[row, column]) =
            (law.body.sides(), &table.vars[..])
        else {
            return Ok(None);
        };
        let factors = if left.mentions(1) {
            [right, left]
        } else {
            [left, right]
        };
        if factors[0].mentions(1) || factors[1].mentions(0) || law.body.recurs() {
            return Ok(None);
        }
        let factor = |axis: usize, at: Var| {
            reader.term(
                factors[axis],
                &Frame::of(law, vec![Symbolic::Int(Term::of(at)); 2]),
            )
        };
        let at_coin = [factor(0, row)?, factor(1, column)?];
        if !space.implies(
            &table.domain,
            &space.and(&space.natural(&at_coin[0])?, &space.natural(&at_coin[1])?)?,
        )? {
            return Ok(None);
        }
        let cell = [space.fresh(), space.fresh()];
        let values = [space.fresh(), space.fresh()];
        let is_coin = |axis: usize| space.graph(&Term::of(table.vars[axis]), cell[axis]);
        let mut pairs = Set::constant(false);
        for choice in &table.choices {
            let mut turned = space.and(&choice.legal, &space.and(&is_coin(0)?, &is_coin(1)?)?)?;
            for part in &choice.parts {
                let placed = space.and(
                    &space.graph(&part.args[0], cell[0])?,
                    &space.graph(&part.args[1], cell[1])?,
                )?;
                let counted = space.and(&space.and(&choice.legal, &part.odd)?, &placed)?;
                turned = space.differ(&turned, &space.oddly_many(&part.loops, &counted)?)?;
            }
            let lines = [
                space.exists(&[cell[1]], &turned)?,
                space.exists(&[cell[0]], &turned)?,
            ];
            if !space.same(&turned, &space.and(&lines[0], &lines[1])?)? {
                return Ok(None);
            }
            let mut pair = choice.legal.clone();
            for axis in 0..2 {
                let others = space.minus(&lines[axis], &is_coin(axis)?)?;
                let value = reader.xor_over(&[cell[axis]], &others, &factor(axis, cell[axis])?)?;
                if !space.implies(
                    &choice.legal,
                    &space.ordered(&value, Binary::NotEqual, &at_coin[axis])?,
                )? {
                    return Ok(None);
                }
                pair = space.and(&pair, &space.graph(&value, values[axis])?)?;
            }
            pairs = space.or(&pairs, &space.exists(&choice.loops, &pair)?)?;
        }
        let is_smaller =
            |axis: usize| space.ordered(&Term::of(values[axis]), Binary::Less, &at_coin[axis]);
        let needed = space.and(&table.domain, &space.and(&is_smaller(0)?, &is_smaller(1)?)?)?;
        Ok(space
            .implies(&needed, &pairs)?
            .then(|| Argument::by_theorem(NAME, false, PROOF)))
    }
}

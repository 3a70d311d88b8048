//! What a theorem offers to the prover and to the search for a law.

use std::sync::Arc;

use crate::base::{Budget, Result};
use crate::ir::{Function, Node, Program, Slice};
use crate::lang::{self, Text};
use crate::prove::reading::{Reader, Table};
use crate::prove::{Argument, Claims};

/// Each function gives nothing, or meets an obstacle, if the theorem's conditions do not hold.
pub(super) trait Theorem {
    /// Whether the rules are the theorem's, if automata cannot read them.
    fn applies(&self, _: &Program, _: &Slice, _: &Budget) -> Result<bool> {
        Ok(false)
    }

    /// The laws that it gives, with one for the value first. They spare a search.
    fn laws(&self, _: &Program, _: &Slice, _names: &[String], _: &Budget) -> Result<Vec<KnownLaw>> {
        Ok(Vec::new())
    }

    /// Proves the only claim, and that play ends and meets no fault.
    fn prove_from_rules(&self, _: &Claims, _: &Budget) -> Result<Option<Argument>> {
        Ok(None)
    }

    /// Proves a law in canonical form, given the automata of moves that end and meet no fault.
    fn prove_from_table(&self, _: &Reader, _law: &Function, _: &Table) -> Result<Option<Argument>> {
        Ok(None)
    }
}

/// A law in the variables of a slice.
pub(crate) struct KnownLaw {
    pub function: Arc<Function>,
    pub is_for_winner: bool,
    /// If it calls definitions of its own: the program that holds them, and their text.
    pub definitions: Option<(Program, Vec<String>)>,
}

impl KnownLaw {
    pub(super) fn built(names: &[String], body: Node) -> Self {
        let is_for_winner = body.is_boolean();
        Self {
            function: Function::built("law", names.to_vec(), body).into(),
            is_for_winner,
            definitions: None,
        }
    }

    /// A law of a game that is written in the arguments `x` and `y`.
    pub(super) fn stated(
        text: &str,
        slice: &Slice,
        names: &[String],
        budget: &Budget,
    ) -> Result<Self> {
        let arguments = ["x", "y"].map(String::from);
        let law = lang::law(
            &mut Program::default(),
            &Text::closed("law", text),
            &arguments[..slice.args.len()],
            budget,
        )?;
        Ok(Self::built(
            names,
            law.body.clone().with(&slice.arguments()),
        ))
    }

    /// Such laws, if the slice is the whole game. Part of a game mostly has a plainer law, which the search finds.
    pub(super) fn of_whole_game(
        texts: &[&str],
        slice: &Slice,
        names: &[String],
        budget: &Budget,
    ) -> Result<Vec<Self>> {
        let texts = if slice.is_whole() { texts } else { &[] };
        texts
            .iter()
            .map(|text| Self::stated(text, slice, names, budget))
            .collect()
    }
}

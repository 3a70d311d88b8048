//! Reads `prelude.game`, whose definitions are the bank's folds and views.

use std::sync::{Arc, LazyLock};

use crate::base::Budget;
use crate::ir::{Function, Node};
use crate::lang;

const SOURCE: &str = include_str!("prelude.game");
/// A heading of the source that gives the cost of the definitions below it. Under any other they are only helpers.
const COST_HEADING: &str = "Cost ";

/// What a definition's first parameter is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    List,
    Grid,
    Tree,
}

/// What a definition's second parameter is tried as.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Argument {
    Modulus,
    SmallNumber,
    Parameter,
}

pub(super) struct Definition {
    pub function: Arc<Function>,
    /// A helper has none.
    pub cost: Option<usize>,
    pub takes: Kind,
    pub argument: Option<Argument>,
    /// Whether it gives a number.
    pub is_fold: bool,
}

/// Whichever thread comes first reads the prelude, so that must cost none of them a step.
static DEFINITIONS: LazyLock<Vec<Definition>> = LazyLock::new(|| Budget::endless().uncounted(read));

fn read() -> Vec<Definition> {
    let functions = lang::standalone("prelude", SOURCE);
    functions.into_iter().map(Definition::new).collect()
}

impl Definition {
    fn new(function: Arc<Function>) -> Self {
        let above = &SOURCE[..function.body.span.range().start];
        let heading = above.rsplit("\n# ").next().and_then(|at| at.lines().next());
        let cost = heading.and_then(|heading| heading.strip_prefix(COST_HEADING)?.parse().ok());
        let takes = match function.params[0].as_str() {
            "rows" => Kind::Grid,
            "tree" => Kind::Tree,
            _ => Kind::List,
        };
        let argument = function.params.get(1).map(|name| match name.as_str() {
            "m" => Argument::Modulus,
            "k" => Argument::Parameter,
            _ => Argument::SmallNumber,
        });
        Self {
            is_fold: cost.is_some() && gives_number(&function, takes),
            function,
            cost,
            takes,
            argument,
        }
    }
}

/// Types are not declared, so the function is tried on one input.
fn gives_number(function: &Function, takes: Kind) -> bool {
    let input = match takes {
        Kind::List => Node::table(&[2, 1]),
        Kind::Grid | Kind::Tree => Node::tuples(&[vec![1], vec![0]]),
    };
    let args = [input, 2.into()][..function.params.len()].to_vec();
    Node::apply(function.clone(), args)
        .at(&[], &Budget::endless())
        .is_ok()
}

pub(super) fn definitions() -> &'static [Definition] {
    &DEFINITIONS
}

/// A call of the prelude's definition with this name.
pub(crate) fn call(name: &str, args: Vec<Node>) -> Node {
    let mut functions = definitions().iter().map(|definition| &definition.function);
    let function = functions.find(|function| function.name == name);
    Node::apply(function.expect("the prelude defines it").clone(), args)
}

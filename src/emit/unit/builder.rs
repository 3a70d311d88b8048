//! The state that is kept while rules are lowered to a unit.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Plan, Unit, prelude};
use crate::base::{Budget, Result, Span};
use crate::ir::{Binary, DefId, Function, GameId, Node, Op, Program, Question, Type};

/// Which of the functions that a game can become is meant.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Purpose {
    Value,
    Winner,
    /// Counts the options that have a target value. The target is an extra first parameter.
    MovesTo,
    WinningMoves,
    Domain,
    /// The prefix xor of the values of the heaps below the argument in this place, from a table.
    PrefixByTable(usize),
    /// The same prefix xor, from the law's period.
    PrefixByPeriod,
}

/// A property of a position, for which an expression is to be built.
#[derive(Clone, Copy)]
pub(super) enum Property<'n> {
    Value,
    /// Whether the first player wins. The position has at most one component.
    Winner,
    /// Whether all of it lies in its domain.
    Inside,
    /// How many moves change the value by this much.
    MovesBy(&'n Node),
    /// How many moves win. The position has at most one component.
    WinningMoves,
    /// Whether some heap of Nim holds more than one token.
    HasLargeHeap,
}

impl Property<'_> {
    /// The operator that gives the property of a sum from those of its parts.
    pub(super) fn join(self) -> Binary {
        match self {
            Self::Value => Binary::Xor,
            Self::Inside => Binary::And,
            Self::MovesBy(_) | Self::WinningMoves => Binary::Add,
            Self::Winner | Self::HasLargeHeap => Binary::Or,
        }
    }
}

pub(super) struct Builder<'a> {
    /// The user's rules.
    pub rules: &'a Program,
    pub prelude: &'a Program,
    pub plan: &'a Plan,
    pub budget: &'a Budget,
    pub unit: Unit,
    /// Whether the position that is being lowered is played misère.
    pub misere: bool,
    /// Whether the problem has both normal and misère games.
    pub mixes_conventions: bool,
    /// Whether any value is asked for, so that winners may as well come from values.
    pub needs_values: bool,
    /// Whether a game's rules are being lowered, and how many parameters that game has. No parameter is negative.
    pub is_in_rules: bool,
    pub params: usize,
    /// How many positions enclose the one that is being lowered.
    pub depth: usize,
    /// The definition for each game and purpose, under normal and misère play.
    pub of_games: FxHashMap<(GameId, Purpose, bool), DefId>,
    /// The copies that have been made of definitions, and of the functions that nodes carry.
    pub defs: FxHashMap<(*const Program, DefId), DefId>,
    pub functions: Vec<(Arc<Function>, DefId)>,
}

/// The function that is being copied.
pub(super) struct Scope<'a> {
    /// The program whose definitions it calls.
    pub program: &'a Program,
    /// Its definition in the unit, unless that has a store.
    pub def: Option<DefId>,
    pub slots: usize,
    /// The position that each position-valued variable stands for.
    pub positions: FxHashMap<usize, Node>,
    /// In the copy, the slot of such a variable may hold the answer to this question about the position.
    pub answers: FxHashMap<usize, Question>,
    /// The copies of the ranges that variables stand for.
    pub ranges: FxHashMap<usize, Node>,
    /// The variables that lists are read into.
    pub lists: Vec<usize>,
}

impl<'a> Scope<'a> {
    pub(super) fn new(program: &'a Program, def: Option<DefId>, slots: usize) -> Self {
        Self {
            program,
            def,
            slots,
            positions: FxHashMap::default(),
            answers: FxHashMap::default(),
            ranges: FxHashMap::default(),
            lists: Vec::new(),
        }
    }

    /// Whether the node surely gives a list.
    pub(super) fn is_list(&self, node: &Node) -> bool {
        node.ty == Type::List || self.lists.iter().any(|&slot| node.is_slot(slot))
    }

    pub(super) fn fresh_slot(&mut self) -> usize {
        self.slots += 1;
        self.slots - 1
    }
}

impl<'a> Builder<'a> {
    pub(super) fn new(rules: &'a Program, plan: &'a Plan, budget: &'a Budget) -> Result<Self> {
        Ok(Self {
            rules,
            prelude: prelude::program()?,
            plan,
            budget,
            unit: Unit {
                table_bytes: plan.table_bytes,
                ..Unit::default()
            },
            misere: plan.misere,
            mixes_conventions: false,
            needs_values: false,
            is_in_rules: false,
            params: 0,
            depth: 0,
            of_games: FxHashMap::default(),
            defs: FxHashMap::default(),
            functions: Vec::new(),
        })
    }

    /// A definition that has no body yet.
    pub(super) fn declare(&mut self) -> DefId {
        self.unit
            .program
            .add_def(Function::built("", Vec::new(), 0.into()))
    }
}

/// Inlines a function's body at a call with `args`. Its local variables get fresh slots, and its nodes get the span of
/// the call.
pub(super) fn instantiated(
    body: &Node,
    slots: usize,
    args: &[Node],
    span: Span,
    scope: &mut Scope,
) -> Node {
    fn fill(node: &mut Node, base: usize, args: &[Node], span: Span) {
        match node.op {
            Op::Slot(slot) if slot - base < args.len() => *node = args[slot - base].clone(),
            _ => {
                node.span = span;
                node.args
                    .iter_mut()
                    .for_each(|arg| fill(arg, base, args, span));
            }
        }
    }
    let mut body = body.clone();
    body.shift_slots(scope.slots);
    fill(&mut body, scope.slots, args, span);
    scope.slots += slots;
    body
}

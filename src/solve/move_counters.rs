//! What the solver keeps for counting winning moves without listing them.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::grounds::Grounds;
use super::periodic_moves::PeriodicLine;
use crate::base::Int;
use crate::ir::Component;
use crate::prove::{Claim, OptionCounter};

#[derive(Default)]
pub(super) struct MoveCounters {
    pub slices: FxHashMap<Key, Progress>,
    /// By the member with heap 0.
    pub lines: FxHashMap<Component, Line>,
}

pub(super) enum Line {
    Periodic(Rc<PeriodicLine>),
    /// No period was proved with the table up to this heap.
    UnprovedAt(Int),
}

/// A slice, by its member at 0, and what its law must be.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Key {
    pub origin: Component,
    pub needs_value: bool,
    pub may_conjecture: bool,
}

#[derive(Default)]
pub(super) struct Progress {
    pub counter: Option<Rc<MoveCounter>>,
    /// The effort that listing has taken, and what it had taken at the last search for a law.
    pub listed: u64,
    pub listed_at_last_search: u64,
    /// Whether a search with no limit of effort has been made.
    pub has_searched_fully: bool,
}

/// The laws of a slice and of what its play reaches, and the automata made from them.
pub(super) struct MoveCounter {
    pub claims: Vec<Claim>,
    pub grounds: Grounds,
    pub automata: Option<OptionCounter>,
}

//! How effort is shared between exact work and the search for a law.
//!
//! Exact work goes first, and has a head start. From then on each side may catch up with the other, and the mark that
//! they run to doubles. So an answer takes at most about twice as long as its own side would alone.

use super::method::Outlook;
use crate::base::{MILLION, effort};

/// The effort that exact work has to itself for each game, up to a second.
pub(super) const HEAD_START: u64 = 30 * MILLION;
/// An exact method's first turn at a component. Each later one is twice as long.
pub(super) const FIRST_TURN: u64 = 2 * MILLION;
/// The turn in which a search for a law takes only its quick pass for one that can be proved.
pub(super) const QUICK_PASS: u64 = MILLION / 10;
/// Work with a bleak outlook is charged this many times over, and once no law is left it gets this last effort.
const BLEAK_CHARGE: u64 = 16;
pub(super) const BLEAK_LAST_STEPS: u64 = 80 * MILLION;

/// What has been spent on one game, over all its components.
#[derive(Clone, Copy, Default)]
pub(super) struct Account {
    exact: u64,
    law: u64,
    mark: u64,
    /// How many components have outlasted a turn of work toward a theorem.
    races: u64,
}

pub(super) enum Turn {
    Exact(u64),
    Law(u64),
}

impl Account {
    /// The turn that comes before the rest of a head start, where exact work is unlikely to finish.
    pub(super) fn quick_pass(&self) -> Option<Turn> {
        (self.exact >= FIRST_TURN && self.law < QUICK_PASS).then_some(Turn::Law(QUICK_PASS))
    }

    pub(super) fn next_turn(&mut self, head_start: u64) -> Turn {
        if self.exact < head_start {
            return Turn::Exact(head_start - self.exact);
        }
        self.mark = self.mark.max(self.exact.min(head_start)).max(HEAD_START);
        while self.exact >= self.mark && self.law >= self.mark {
            self.mark *= 2;
        }
        if self.exact < self.mark {
            Turn::Exact(self.mark - self.exact)
        } else {
            Turn::Law(self.mark - self.law)
        }
    }

    /// The head start for the next component, if work on it leads to a theorem. A sum may need a theorem for each of
    /// its components and yet have one law, so this shrinks fast.
    pub(super) fn proving_head_start(&mut self) -> u64 {
        self.races += 1;
        HEAD_START.max(effort::PROOF / self.races.saturating_pow(3))
    }

    /// What is left of a head start.
    pub(super) fn exact_left(&self, head_start: u64) -> u64 {
        head_start.saturating_sub(self.exact)
    }

    pub(super) fn charge_exact(&mut self, steps: u64, outlook: Outlook) {
        self.exact += if outlook == Outlook::Bleak {
            steps * BLEAK_CHARGE
        } else {
            steps
        };
    }

    pub(super) fn charge_law(&mut self, steps: u64) {
        self.law += steps;
    }
}

//! The tasks of a search, their order, and what each may cost.

use super::candidate::{Attempt, Candidate};
use crate::base::{Budget, MILLION, effort};
use crate::law::Want;
use crate::synth::proposers::{FIRST_FOR_TABLES, FOR_SAMPLES, LAST_FOR_TABLES};

pub(super) struct Round {
    /// The effort for a full table, and the most values in it.
    pub table_steps: u64,
    pub most_values: usize,
    /// The effort for more random examples.
    pub sample_steps: u64,
    /// The effort for each proposer.
    pub proposer_steps: u64,
}

/// A round's place here is the depth of its fits.
pub(super) const ROUNDS: [Round; 4] = [
    Round {
        table_steps: 12 * MILLION,
        most_values: 1 << 20,
        sample_steps: 12 * MILLION,
        proposer_steps: 25 * MILLION,
    },
    Round {
        table_steps: 30 * MILLION,
        most_values: 1 << 20,
        sample_steps: 12 * MILLION,
        proposer_steps: 50 * MILLION,
    },
    Round {
        table_steps: 125 * MILLION,
        most_values: 1 << 22,
        sample_steps: 30 * MILLION,
        proposer_steps: 250 * MILLION,
    },
    Round {
        table_steps: 300 * MILLION,
        most_values: 1 << 23,
        sample_steps: 120 * MILLION,
        proposer_steps: 1000 * MILLION,
    },
];

/// The effort for a whole search. It grows in proportion to a time limit that is longer than usual.
pub(super) fn allowance(budget: &Budget) -> u64 {
    let seconds = budget.time_limit().map_or(u64::MAX, |time| time.as_secs());
    (effort::ALL_ROUNDS / effort::USUAL_SECONDS).saturating_mul(seconds.max(effort::USUAL_SECONDS))
}

#[derive(Clone)]
pub(super) enum Task {
    /// Looks quickly for a law that can be proved.
    QuickPass,
    /// Describes the lost positions of several variables, with the prover's help.
    Clauses,
    /// Gets more examples, and plans the round's other tasks.
    Begin {
        round: usize,
    },
    /// Turns to the values or to the winners, and fits shapes to them.
    View {
        winner: bool,
    },
    Propose(Attempt),
    /// Fits lines that are longer than the table's.
    Lines,
    /// Follows constant stretches beyond the table.
    Extend,
    /// Takes each entry of a list for a heap.
    Heaps,
    /// Takes each run or place of a list for a game.
    Parts,
    Automaton,
    Test(Candidate),
}

impl Task {
    /// Whether it is a search for formulas, which must leave some effort for a longer table.
    pub(super) fn is_fit(&self) -> bool {
        matches!(self, Self::Propose(_) | Self::Lines)
    }

    /// Whether it is so likely to give the answer that it is done even if the caller's turn is over.
    pub(super) fn is_promising(&self) -> bool {
        matches!(
            self,
            Self::QuickPass | Self::Clauses | Self::Test(_) | Self::Extend
        )
    }

    /// Whether it is done again if the caller's turn cuts it short. The others are likely to give the answer, or add to
    /// the random examples, so they run to their end.
    pub(super) fn may_be_cut(&self, is_sampled: bool) -> bool {
        self.is_fit() || matches!(self, Self::Begin { .. } | Self::View { .. }) && !is_sampled
    }
}

/// What decides the tasks of a round.
pub(super) struct Plan {
    pub round: usize,
    pub want: Want,
    pub is_sampled: bool,
    pub is_misere: bool,
    pub has_winner: bool,
}

impl Plan {
    pub(super) fn tasks(&self) -> Vec<Task> {
        let is_first = self.round == 0;
        let kinds: &[bool] = match self.want {
            _ if self.is_misere => &[true],
            Want::Value | Want::Period => &[false],
            Want::Either if self.has_winner => &[false],
            Want::Either => &[false, true],
            // The values of random lists seldom say more than their winners, unless the game is a sum.
            Want::Winner if self.is_sampled && !is_first => &[true],
            Want::Winner => &[true, false],
        };
        let seeks_sums = self.is_sampled && is_first && !self.is_misere;
        let mut tasks = Vec::new();
        if seeks_sums {
            tasks.push(Task::Heaps);
        }
        for (place, &winner) in kinds.iter().enumerate() {
            if winner && is_first && self.want == Want::Either {
                tasks.push(Task::Clauses);
            }
            tasks.push(Task::View { winner });
            let propose = |proposers| Task::Propose(Attempt::first(proposers));
            if self.is_sampled {
                tasks.push(propose(FOR_SAMPLES));
                if seeks_sums && place == 0 {
                    tasks.push(Task::Parts);
                }
                if self.round == 1 {
                    tasks.push(Task::Automaton);
                }
                continue;
            }
            if self.want != Want::Period {
                tasks.push(propose(FIRST_FOR_TABLES));
                // Lines are computed as they are needed, so a later round would not change them.
                if is_first {
                    tasks.push(Task::Lines);
                }
                tasks.push(propose(LAST_FOR_TABLES));
            }
            tasks.push(Task::Extend);
        }
        tasks
    }
}

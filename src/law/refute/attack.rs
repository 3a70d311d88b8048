//! What an attack on a law comes to.

use crate::base::{Int, text};
use crate::ir::Args;
use crate::law::{Law, named, place};
use crate::prove::Refutation;

/// No table of a search comes near this.
pub(super) const BEYOND_TABLES: i64 = 1 << 26;

/// Who wrote a law, which decides how it is tested.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::law) enum Author {
    /// The law is tested as it stands, and its least failure is sought.
    User,
    /// The law may only happen to fit, so it needs more support. It may be mended.
    Finder,
    /// A finder whose law will be proved together with another, or else dropped.
    Guesser,
}

pub(super) struct Attack {
    /// What the law agreed with, to follow "it".
    pub evidence: String,
    pub flaw: Option<Flaw>,
}

pub(in crate::law) enum Flaw {
    /// The prover found the least position at which it is wrong.
    Disproved(Refutation),
    /// It is wrong at the member with these variables, or at one of its options.
    Contradicted {
        values: Args,
        /// Whether only a number or a condition of the rules that no table reaches shows that.
        is_past_tables: bool,
    },
    /// Play from the position that is asked about reaches this member, and it is wrong there.
    WrongInPlay(Args),
    /// The rules state this number, and no test near it could have failed.
    UntestedNumber(Int),
    /// No test bears it out at a branch of the rules. The text follows "where".
    UntestedBranch(String),
    /// Nothing contradicts it, but too little supports it.
    Unsupported,
}

impl Flaw {
    /// Whether a larger table would not have shown the flaw either.
    pub(in crate::law) fn is_past_tables(&self) -> bool {
        match self {
            Self::Disproved(refutation) => refutation
                .point
                .iter()
                .any(|number| *number > BEYOND_TABLES),
            Self::Contradicted { is_past_tables, .. } => *is_past_tables,
            Self::UntestedNumber(number) => *number > BEYOND_TABLES,
            Self::UntestedBranch(_) => true,
            Self::WrongInPlay(_) | Self::Unsupported => false,
        }
    }

    /// What to tell of a law that fitted the table, when the search finds no other.
    pub(in crate::law) fn doubt(&self, law: &Law) -> Option<String> {
        let fails_at = |named: Vec<_>| format!("not the rules at {}", place(&named));
        let objection = match self {
            Self::Disproved(refutation) => fails_at(named(&law.variables, &refutation.point)),
            Self::Contradicted { values, .. } | Self::WrongInPlay(values) => {
                fails_at(named(&law.variables, values))
            }
            Self::UntestedNumber(number) => format!("no test bears it out near {number}"),
            Self::UntestedBranch(branch) => format!("no test bears it out where {branch}"),
            Self::Unsupported => return None,
        };
        let clause = text::shortened(law.text().lines().next().unwrap_or_default());
        Some(format!("`{clause}` fits the table, but {objection}"))
    }
}

//! What an answer rests on. A fact can be taken out of an answer only by taking over its grounds.

use std::sync::Arc;

use crate::base::text;
use crate::games::octal::Period;
use crate::ir::{GameId, Program};
use crate::law::Verdict;
use crate::nimber::Nimber;

/// A fact with its grounds.
#[derive(Clone)]
#[must_use]
pub(crate) struct Grounded<T> {
    fact: T,
    grounds: Grounds,
}

pub(crate) type Answer = Grounded<Verdict>;

/// The grounds of any number of facts together. The default is that of facts computed in full from the rules.
#[derive(Clone, Default)]
pub(crate) struct Grounds {
    /// How the last of the facts was known.
    reason: Reason,
    caveats: Option<Arc<[Caveat]>>,
}

#[derive(Clone, Copy, Default)]
pub(super) enum Reason {
    #[default]
    Rules,
    /// The text follows "by".
    Theorem(&'static str),
    Period(Period),
    Law,
    ProvedLaw,
}

#[derive(Clone, PartialEq)]
struct Caveat {
    game: GameId,
    basis: Basis,
    text: Arc<str>,
}

#[derive(Clone, Copy, PartialEq)]
enum Basis {
    /// It may be false though the rules are sound.
    Conjecture,
    /// It is only that they are sound.
    Assumption,
    /// It leaves no doubt, and is kept for whoever asks why.
    Proof,
}

impl<T> Grounded<T> {
    pub(super) fn new(fact: T, grounds: Grounds) -> Self {
        Self { fact, grounds }
    }

    pub(super) fn by(fact: T, reason: Reason) -> Self {
        Self::new(
            fact,
            Grounds {
                reason,
                caveats: None,
            },
        )
    }

    /// The fact, whose grounds join those of whatever will be made from it.
    pub(crate) fn on(self, grounds: &mut Grounds) -> T {
        grounds.join(self.grounds);
        self.fact
    }

    /// The fact, unless it rests on a conjecture.
    pub(crate) fn proved(self) -> Option<T> {
        self.grounds.is_proved().then_some(self.fact)
    }

    pub(crate) fn map<U>(self, change: impl FnOnce(T) -> U) -> Grounded<U> {
        Grounded {
            fact: change(self.fact),
            grounds: self.grounds,
        }
    }
}

impl Answer {
    pub(super) fn valued(value: Nimber, reason: Reason) -> Self {
        Self::by(Verdict::Value(value), reason)
    }

    /// The value, or 1 for a win, as evidence for or against a conjecture, which is no better grounded for it.
    pub(super) fn into_evidence(self) -> Nimber {
        self.fact.into_nimber()
    }

    pub(super) fn has_value(&self) -> bool {
        self.fact.value().is_some()
    }
}

impl Grounds {
    /// `text` names the conjecture, to follow "rests on".
    pub(super) fn conjecture(game: GameId, text: String) -> Self {
        Self {
            reason: Reason::Law,
            caveats: Some(
                [Caveat {
                    game,
                    basis: Basis::Conjecture,
                    text: text.into(),
                }]
                .into(),
            ),
        }
    }

    /// `text` states the assumption, to follow "assumes that".
    pub(super) fn assumption(reason: Reason, game: GameId, text: &str) -> Self {
        Self {
            reason,
            caveats: Some(
                [Caveat {
                    game,
                    basis: Basis::Assumption,
                    text: text.into(),
                }]
                .into(),
            ),
        }
    }

    /// A law with its proof, a paragraph at a time.
    pub(super) fn proof(game: GameId, steps: &[String]) -> Self {
        let caveat = Caveat {
            game,
            basis: Basis::Proof,
            text: steps.join("\n\n").into(),
        };
        Self {
            reason: Reason::ProvedLaw,
            caveats: Some([caveat].into()),
        }
    }

    /// The proof of each law that was used.
    pub(crate) fn proofs(&self) -> Vec<String> {
        self.caveats()
            .iter()
            .filter(|caveat| caveat.basis == Basis::Proof)
            .map(|caveat| caveat.text.to_string())
            .collect()
    }

    fn caveats(&self) -> &[Caveat] {
        self.caveats.as_deref().unwrap_or_default()
    }

    pub(super) fn join(&mut self, other: Self) {
        self.reason = other.reason;
        let known = self.caveats();
        let new = || {
            other
                .caveats()
                .iter()
                .filter(|caveat| !known.contains(caveat))
        };
        if new().next().is_some() {
            self.caveats = Some(known.iter().chain(new()).cloned().collect());
        }
    }

    /// The same caveats, under another reason.
    pub(super) fn because(self, reason: Reason) -> Self {
        Self { reason, ..self }
    }

    pub(crate) fn is_proved(&self) -> bool {
        !self
            .caveats()
            .iter()
            .any(|caveat| caveat.basis == Basis::Conjecture)
    }

    pub(crate) fn is_by_law(&self) -> bool {
        matches!(self.reason, Reason::Law | Reason::ProvedLaw)
    }

    /// How the last fact was known, to follow "by".
    pub(crate) fn method(&self) -> String {
        match self.reason {
            Reason::Rules if self.is_proved() => "the rules, in full".into(),
            Reason::Rules | Reason::Law => "a conjectured law".into(),
            Reason::ProvedLaw => "a proved law".into(),
            Reason::Theorem(text) => text.into(),
            Reason::Period(Period {
                period,
                preperiod,
                theorem,
                ..
            }) => {
                format!("the period {period} from {preperiod}, proved by {theorem}")
            }
        }
    }

    /// A sentence for each conjecture and each assumption.
    pub(crate) fn notes(&self, program: &Program) -> Vec<String> {
        let caveats: Vec<&Caveat> = self
            .caveats()
            .iter()
            .filter(|caveat| caveat.basis != Basis::Proof)
            .collect();
        let has_one_game = caveats.iter().all(|caveat| caveat.game == caveats[0].game);
        let sentence = |caveat: &Caveat| {
            let verb = if caveat.basis == Basis::Conjecture {
                "rests on"
            } else {
                "assumes that"
            };
            match has_one_game {
                true => format!("This {verb} {}.", caveat.text),
                false => {
                    format!(
                        "For `{}`, this {verb} {}.",
                        text::shortened(&program.game(caveat.game).name),
                        caveat.text
                    )
                }
            }
        };
        caveats.into_iter().map(sentence).collect()
    }
}

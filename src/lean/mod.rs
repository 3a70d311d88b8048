//! Writes a proved law as one file of core Lean 4, which Lean's kernel can check without trusting anything here.
//!
//! | Files | Job |
//! |---|---|
//! | `statement`, `terms` | What a reader must compare with the rules |
//! | `induction`, `period` | The two proofs that the law holds at every position |
//! | `family` | The claim, and the last theorem, `law_holds` |
//! | `library.lean` | The definitions and the lemmas that are the same for every game, in named sections |

mod family;
mod induction;
mod period;
mod statement;
mod terms;
#[cfg(test)]
mod tests;

use crate::base::{Budget, Result, text};
use crate::ir::{Binary, Family, Function, Node};
use crate::prove::{Certificate, Claims, FlatFamily, FlatGame, Reason};

const LIBRARY: &str = include_str!("library.lean");
/// Facts about the low bits of a xor are given for at most this many bits.
const MOST_BITS: u32 = 3;

struct File<'a> {
    games: &'a [FlatGame],
    misere: bool,
    /// For each game, its name in Lean, and what it is in the rules.
    constructors: Vec<String>,
    captions: Vec<String>,
    /// The family with its law, unless it is just the first game.
    family: Option<&'a (FlatFamily, Node)>,
}

fn library(name: &str) -> String {
    let mut sections = LIBRARY
        .split("== ")
        .filter_map(|section| section.split_once('\n'));
    let (_, text) = sections
        .find(|(heading, _)| heading.trim_end() == name)
        .expect("the library has that section");
    text.lines().map(|line| format!("{line}\n")).collect()
}

/// Text that cannot end the comment that it stands in, or open another.
fn commented(text: &str) -> String {
    text::shortened(
        &text
            .replace("-/", "- /")
            .replace("/-", "/ -")
            .replace(['\n', '\r'], " "),
    )
}

/// What the last theorem speaks of.
#[derive(Clone, Copy)]
pub(crate) enum About<'a> {
    /// The game of the first claim.
    Game,
    /// A game on a list, each entry of which is a heap of the first claim's game.
    ListOfHeaps,
    /// A family with its law. The claims are the laws of its components.
    Family(&'a Family, &'a Function),
}

/// The file for claims that are proved.
pub(crate) fn file(claims: &Claims, about: About, budget: &Budget) -> Result<String> {
    let Certificate {
        games,
        misere,
        reason,
    } = claims.certificate(budget)?;
    let family = match about {
        About::Family(family, law) => Some(claims.flat_family(family, law, budget)?),
        About::Game | About::ListOfHeaps => None,
    };
    let mut constructors: Vec<String> = Vec::new();
    let mut captions = Vec::new();
    for (claim, game) in claims.all.iter().zip(&games) {
        let name = &claims.program.game(claim.slice.game).name;
        let is_plain = name.starts_with(|first: char| first.is_ascii_alphabetic())
            && name.is_ascii()
            && !name.starts_with("rec");
        let mut name = if is_plain {
            name.clone()
        } else {
            "game".into()
        };
        while constructors.contains(&name) {
            name.push('\'');
        }
        constructors.push(name);
        captions.push(commented(&claim.slice.call(claims.program, &game.names)));
    }
    let file = File {
        games: &games,
        misere,
        constructors,
        captions,
        family: family.as_ref(),
    };
    let mut parts = vec![format!(
        "-- A law of {}, written by sprague. Check it with `lean FILE`, which prints nothing if the proof is right.\n\n\
         set_option linter.unusedVariables false\n\n\
         /-! ## The statement\n\nOnly this part must be compared with the rules. -/\n",
        file.captions[0],
    )];
    if matches!(about, About::ListOfHeaps) {
        parts.push(library("lists of heaps"));
    }
    parts.extend(file.statement());
    parts.push("/-! ## The proof -/\n".into());
    parts.extend(file.lemmas());
    parts.extend(match &reason {
        Reason::Induction {
            measures,
            winning,
            moving,
        } => file.by_induction(measures, winning, moving),
        Reason::Period(period) => file.by_period(period),
    });
    parts.extend(file.conclusion()?);
    Ok(parts.join("\n"))
}

impl File<'_> {
    /// Whether arithmetic meets a xor: in an expression, or as the value of a sum.
    fn needs_xor(&self) -> bool {
        let has_sums = self
            .games
            .iter()
            .flat_map(|game| &game.moves)
            .any(|form| form.calls.len() > 1);
        self.uses(Binary::Xor)
            || has_sums
            || self
                .family
                .is_some_and(|(family, _)| family.calls.len() != 1)
    }

    fn lemmas(&self) -> Vec<String> {
        let mut parts = vec![library("options")];
        if self.needs_xor() || !self.is_for_winner() {
            parts.push(library("the top bit"));
        }
        parts.push(library(match (self.is_for_winner(), self.misere) {
            (true, true) => "induction for misère play",
            (true, false) => "induction for normal play",
            (false, _) => "induction for values",
        }));
        if self.needs_xor() {
            parts.extend([library("facts of xor"), self.low_bits()]);
        }
        parts
    }

    /// The xor of two numbers in terms of their low bits, as many as the laws' small constants have.
    fn low_bits(&self) -> String {
        let mut bits = 1;
        let laws = self
            .games
            .iter()
            .flat_map(|game| [&game.law, &game.domain])
            .chain(self.family.map(|(_, law)| law));
        for law in laws {
            law.walk(&mut |node| {
                let length = node
                    .as_int()
                    .map_or(0, |number| (number - 1).abs().bit_length() as u32);
                bits = bits.max(length.min(MOST_BITS));
            });
        }
        let halved = |name: &str, times: u32| format!("({name}{})", " / 2".repeat(times as usize));
        let [left, right] = ["a", "b"].map(|name| halved(name, bits));
        let high = format!("highSum {left} {right}");
        let low = (0..bits).map(|bit| {
            format!(
                " + {} * (({} + {}) % 2)",
                1 << bit,
                halved("a", bit),
                halved("b", bit)
            )
        });
        let steps = (0..bits).map(|bit| {
            format!(
                "  have := nimSum_halves {} {} (by omega) (by omega)\n",
                halved("a", bit),
                halved("b", bit)
            )
        });
        format!(
            "theorem nimSum_bits (a b : Int) (left : 0 ≤ a) (right : 0 ≤ b) :
    nimSum a b = {} * {high}{} ∧ 0 ≤ {high} ∧
    ({high} = 0 ↔ {left} = {right}) ∧ ({left} = 0 → {high} = {right}) ∧ ({right} = 0 → {high} = {left}) := by
{}  have := nimSum_algebra {left} {right}
  have := Std.Commutative.comm (op := nimSum) {left} {right}
  simp only [highSum]
  grind

grind_pattern nimSum_algebra => nimSum a b
grind_pattern nimSum_bits => nimSum a b
grind_pattern nimSum_top => nimSum (nimSum a b) c
",
            1 << bits,
            low.collect::<String>(),
            steps.collect::<String>(),
        )
    }
}

//! The proof by induction over play: a theorem for each move, one for each case of the strategy, and one that the cases
//! leave nothing out. Each is linear arithmetic.

use std::fmt::Write;

use super::statement::{END, Rule, variables};
use super::terms::{ARGUMENT, binder, injected, term, whole};
use super::{File, library};
use crate::base::text;
use crate::ir::{Binary, Node};
use crate::prove::Case;

/// A theorem that some move exists, and the words that its cases share.
struct Existence {
    name: &'static str,
    /// Further variables, and named hypotheses about the position `p`.
    variables: &'static [&'static str],
    hypotheses: &'static [(&'static str, &'static str)],
    /// What must hold of the option `next`.
    wanted: &'static str,
    /// Whether it is enough that there is no move.
    or_stuck: bool,
}

const WINNING: Existence = Existence {
    name: "winning",
    variables: &[],
    hypotheses: &[("won", "law {p}")],
    wanted: "¬ law {next}",
    or_stuck: false,
};
const MOVING: Existence = Existence {
    name: "moving",
    variables: &[],
    hypotheses: &[("lost", "¬ law {p}")],
    wanted: "True",
    or_stuck: false,
};
const LOWERING: Existence = Existence {
    name: "lowering",
    variables: &["target"],
    hypotheses: &[("natural", "0 ≤ target"), ("lower", "target < law {p}")],
    wanted: "total {next} = target",
    or_stuck: false,
};

impl File<'_> {
    pub(super) fn by_induction(
        &self,
        measures: &[Vec<Node>],
        winning: &[Vec<Case>],
        moving: &[Vec<Case>],
    ) -> Vec<String> {
        let mut parts = self.order(measures);
        parts.extend(self.safety());
        let facts = match (self.is_for_winner(), self.misere) {
            (true, false) => {
                parts.extend(self.existence(&WINNING, winning));
                "safe winning"
            }
            (true, true) => {
                parts.extend(self.existence(
                    &Existence {
                        or_stuck: true,
                        ..WINNING
                    },
                    winning,
                ));
                parts.extend(self.existence(&MOVING, moving));
                "safe winning moving"
            }
            (false, _) => {
                parts.extend(self.existence(&LOWERING, winning));
                parts.push("theorem natural_law : ∀ p, Valid p → 0 ≤ law p := by\n  intro p valid\n  cases p <;> settle\n".into());
                "natural_law safe lowering"
            }
        };
        parts.push(format!(
            "theorem everywhere : {} :=\n  by_induction ends {facts}\n",
            self.general_claim()
        ));
        parts
    }

    pub(super) fn order(&self, measures: &[Vec<Node>]) -> Vec<String> {
        let mut parts = vec![library("order")];
        let mut measures = measures.to_vec();
        if self.has_end() {
            measures.insert(0, vec![1.into(); self.games.len()]);
        }
        for (place, measure) in measures.iter().enumerate() {
            let heading = format!("def measure{place} : Position → Int");
            parts.push(self.by_games(&heading, |game, names| whole(&measure[game], names), "0"));
        }
        let places = (0..measures.len()).rev();
        let order = places
            .clone()
            .fold("fun _ _ => False".into(), |rest: String, place| {
                format!("Falls measure{place} ({rest})")
            });
        let ends = places.fold("none_ends".into(), |rest: String, _| {
            format!("falls_ends ({rest})")
        });
        parts.push(format!("def Below : Position → Position → Prop := {order}\n\ntheorem ends : WellFounded Below := {ends}\n"));
        let mut unfolded: Vec<String> = (0..measures.len())
            .map(|place| format!("measure{place}"))
            .collect();
        unfolded.extend((!self.is_for_winner()).then(|| "total".into()));
        unfolded.extend(self.uses(Binary::Index).then(|| "entry".into()));
        parts.push(library("arithmetic").replace(
            "DEFINITIONS",
            &text::joined(unfolded.iter().map(|name| format!(", {name}")), ""),
        ));
        parts
    }

    fn legality(&self, option: &str) -> String {
        if self.is_for_winner() {
            format!("Valid {option}")
        } else {
            format!("∀ q ∈ {option}, Valid q")
        }
    }

    fn safety_of(&self, position: &str, option: &str) -> String {
        match self.is_for_winner() {
            true => format!("Below {option} {position} ∧ (law {position} ∨ law {option})"),
            false => {
                format!("(∀ q ∈ {option}, Below q {position}) ∧ total {option} ≠ law {position}")
            }
        }
    }

    /// The tactic that takes apart the hypothesis `rule`, which leaves a goal for each move.
    pub(super) fn each_rule(rules: &[Rule], last: &str) -> String {
        match rules {
            [] => "cases rule".into(),
            _ => format!(
                "rcases rule with {}",
                text::joined(rules.iter().map(|rule| rule.pattern(last)), " | ")
            ),
        }
    }

    /// Every move lowers the measures, and changes the value or leads from a lost position to a won one.
    fn safety(&self) -> Vec<String> {
        let mut parts = Vec::new();
        let mut whole = format!(
            "theorem safe : ∀ p next, Valid p → Move p next → {}\n",
            self.safety_of("p", "next")
        );
        for (place, game) in self.games.iter().enumerate() {
            let position = self.general(place);
            let rules = self.rules(game);
            _ = writeln!(
                whole,
                "  | {position}, next, valid, ⟨rule, legal⟩ => by\n    {}",
                Self::each_rule(&rules, "rfl")
            );
            for (index, rule) in rules.iter().enumerate() {
                let name = format!("move_{place}_{index}");
                let numbers = [&variables(&game.names)[..], &rule.loops].concat();
                let labels = rule.labels();
                let hypotheses: String = labels
                    .iter()
                    .zip(rule.conditions())
                    .map(|(label, condition)| format!("\n    ({label} : {condition})"))
                    .collect();
                parts.push(format!(
                    "theorem {name}{} (valid : Valid {position}){hypotheses}\n    (legal : {}) :\n    {} := by\n  constructor <;> settle\n",
                    binder(&numbers),
                    self.legality(&rule.option),
                    self.safety_of(&position, &rule.option),
                ));
                _ = writeln!(
                    whole,
                    "    · exact {name} {} valid {} legal",
                    vec!["_"; numbers.len()].join(" "),
                    labels.join(" ")
                );
            }
        }
        if self.has_end() {
            _ = writeln!(whole, "  | {END}, _, _, ⟨rule, _⟩ => rule.elim");
        }
        parts.push(whole);
        parts
    }

    fn existence(&self, theorem: &Existence, cases: &[Vec<Case>]) -> Vec<String> {
        let Existence {
            name,
            variables: more,
            hypotheses,
            wanted,
            or_stuck,
        } = *theorem;
        let exists = |position: &str| {
            format!(
                "∃ next, Move {position} next ∧ {}",
                wanted.replace("{next}", "next")
            )
        };
        let assumed = text::joined(
            hypotheses
                .iter()
                .map(|(_, hypothesis)| hypothesis.replace("{p}", "p")),
            " → ",
        );
        let conclusion = if or_stuck {
            format!("({}) ∨ ∀ next, ¬ Move p next", exists("p"))
        } else {
            exists("p")
        };
        let bound: String = more
            .iter()
            .map(|variable| format!("∀ {variable}, "))
            .collect();
        let given = text::joined(
            more.iter().chain(hypotheses.iter().map(|(label, _)| label)),
            " ",
        );
        let mut parts = Vec::new();
        let mut cover =
            format!("theorem {name} : ∀ p, Valid p → {bound}{assumed} → {conclusion}\n");
        for (place, (game, cases)) in self.games.iter().zip(cases).enumerate() {
            let position = self.general(place);
            let rules = self.rules(game);
            let own = variables(&game.names);
            let mut binders = format!("{} (valid : Valid {position})", binder(&own));
            binders.extend(more.iter().map(|variable| format!(" ({variable} : Int)")));
            binders.extend(hypotheses.iter().map(|(label, hypothesis)| {
                format!(" ({label} : {})", hypothesis.replace("{p}", &position))
            }));
            let mut arguments = format!("{} valid {given}", own.join(" "));
            _ = writeln!(cover, "  | {position}, valid => by\n    intro {given}");
            for (index, case) in cases.iter().enumerate() {
                let rule = &rules[case.form];
                let condition = whole(&case.condition, &rule.names);
                let mut proof = String::new();
                for (variable, number) in rule.loops.iter().zip(&case.loops) {
                    _ = writeln!(
                        proof,
                        "  obtain ⟨{variable}, _⟩ : ∃ {variable} : Int, {variable} = {} := ⟨_, rfl⟩",
                        term(number, &rule.names, ARGUMENT)
                    );
                }
                let claims = rule.conditions().map(String::from).chain([
                    format!("({})", self.legality(&rule.option)),
                    wanted.replace("{next}", &rule.option),
                ]);
                let labels = [rule.labels(), vec!["legal".into(), "wanted".into()]].concat();
                _ = writeln!(
                    proof,
                    "  obtain ⟨{}⟩ : {} := by settle",
                    labels.join(", "),
                    text::joined(claims, " ∧ ")
                );
                _ = writeln!(
                    proof,
                    "  exact ⟨_, ⟨{}, legal⟩, wanted⟩",
                    injected(&rule.pattern("rfl"), case.form, rules.len())
                );
                parts.push(format!("theorem {name}_{place}_{index}{binders}\n    (case{index} : {condition}) :\n    {} := by\n{proof}", exists(&position)));
                _ = write!(binders, "\n    (case{index} : ¬ ({condition}))");
                _ = write!(arguments, " case{index}");
                let used = format!("{name}_{place}_{index} {arguments}");
                _ = writeln!(
                    cover,
                    "    by_cases case{index} : {condition}\n    · exact {}",
                    if or_stuck {
                        format!(".inl ({used})")
                    } else {
                        used
                    }
                );
            }
            _ = match (or_stuck, &rules[..]) {
                (false, _) => writeln!(cover, "    exfalso; settle"),
                (true, []) => writeln!(cover, "    exact .inr fun _ move => move.1"),
                (true, _) => writeln!(
                    cover,
                    "    refine .inr fun next ⟨rule, legal⟩ => ?_\n    {} <;> settle",
                    Self::each_rule(&rules, "rfl")
                ),
            };
        }
        if self.has_end() {
            let proof = if or_stuck {
                "fun _ => .inr fun _ move => move.1"
            } else {
                "by simp [law]"
            };
            _ = writeln!(cover, "  | {END}, _ => {proof}");
        }
        parts.push(cover);
        parts
    }
}

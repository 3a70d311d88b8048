//! The proof of a period. The kernel computes the small heaps, and each larger one has the options of the heap one period
//! lower, up to whole periods.

use std::fmt::Write;

use super::statement::{Rule, variables};
use super::terms::{ARGUMENT, injected, term, whole};
use super::{File, library};
use crate::base::{Int, text};
use crate::ir::{Binary, Node};
use crate::prove::{FlatMove, Period};

impl File<'_> {
    pub(super) fn by_period(&self, period: &Period) -> Vec<String> {
        let game = &self.games[0];
        let heap = &variables(&game.names)[0];
        let position = self.general(0);
        let Period {
            preperiod,
            period: length,
            bound,
            ..
        } = *period;
        let width = period
            .values
            .iter()
            .max()
            .map_or(0, |largest| 64 - largest.leading_zeros())
            .max(1);
        let packed = period
            .values
            .iter()
            .rev()
            .fold(Int::ZERO, |packed, &value| packed * (1 << width) + value);
        let rules = self.rules(game);
        let reaches = game
            .moves
            .iter()
            .zip(&rules)
            .map(|(form, rule)| rule.for_some_pass(&self.reaches(form, rule)));
        let mut parts = self.order(&[vec![Node::slot(0)]]);
        parts.push(library("periods"));
        parts.push(format!(
            "/-- The least heap that has the same value. -/\n\
             def place (n : Int) : Int := if n < {preperiod} then n else {preperiod} + (n - {preperiod}) % {length}\n\n\
             /-- The values, packed into one number, which the kernel reads far sooner than a list. -/\n\
             def cell (n : Int) : Int := (({packed} : Nat) >>> ({width} * n.toNat) % {} : Nat)\n\n\
             /-- Some option has the value `target`. -/\n\
             abbrev Reaches ({heap} target : Int) : Prop :=\n  {}\n",
            1_u64 << width,
            if rules.is_empty() { "False".into() } else { text::joined(reaches, " ∨\n  ") },
        ));
        parts.push(self.law_is_cell(period, heap, &position));
        parts.push(self.reaching(&rules, heap, &position));
        parts.extend(
            [("down", -length, bound), ("up", length, bound - length)]
                .map(|(name, step, least)| self.shift(period, name, step, least)),
        );
        let domain = term(&game.domain, std::slice::from_ref(heap), ARGUMENT);
        let falls = Self::each_rule(&rules, "rfl");
        parts.push(format!(
            "theorem is_mex : ∀ {heap}, 0 ≤ {heap} → {domain} → ¬ Reaches {heap} (cell (place {heap})) ∧
    ¬ ∃ target, 0 ≤ target ∧ target ≤ cell (place {heap}) - 1 ∧ ¬ Reaches {heap} target := by
  refine by_period {bound} {length} (by decide) (by decide +kernel) fun {heap} large earlier _ => ?_
  have same : place ({heap} - {length}) = place {heap} := by simp only [place]; omega
  have options : ∀ target, Reaches ({heap} - {length}) target ↔ Reaches {heap} target := fun target =>
    ⟨up _ _ target (by omega) (by omega), down _ _ target large (by omega)⟩
  simpa only [same, options] using earlier (by grind)

theorem falls ({heap} : Int) (next) (valid : Valid {position}) : Move {position} next → ∀ q ∈ next, Below q {position} := by
  intro ⟨rule, legal⟩
  {falls} <;> settle

theorem natural {{{heap} : Int}} : Valid {position} → 0 ≤ {heap} := by simp only [Valid]; grind

theorem natural_law : ∀ p, Valid p → 0 ≤ law p
  | {position}, valid => law_is_cell _ (natural valid) ▸ Int.natCast_nonneg _

theorem everywhere : {} := by
  refine by_induction ends natural_law ?_ ?_ <;> intro {position}
  · refine fun next valid move => ⟨falls _ _ valid move, fun same => (is_mex _ (natural valid) valid).1 ?_⟩
    exact (reaching _ _).1 ⟨next, move, law_is_cell _ (natural valid) ▸ same⟩
  · refine fun valid target least lower => (reaching _ _).2 (Classical.not_not.1 fun missing => ?_)
    rw [law_is_cell _ (natural valid)] at lower
    exact (is_mex _ (natural valid) valid).2 ⟨target, least, by omega, missing⟩
",
            self.general_claim(),
        ));
        parts
    }

    /// That the move's components lie in the domain, and that their values add up to `target`.
    fn reaches(&self, form: &FlatMove, rule: &Rule) -> String {
        let legal = form
            .calls
            .iter()
            .map(|call| term(&call.applied(&self.games[0].domain), &rule.names, ARGUMENT) + " ∧ ");
        let values = form.calls.iter().rev().map(|call| {
            format!(
                "(cell (place {}))",
                term(&call.args[0], &rule.names, ARGUMENT)
            )
        });
        let total = values
            .reduce(|rest, value| format!("(nimSum {value} {rest})"))
            .unwrap_or("0".into());
        format!("{}{total} = target", legal.collect::<String>())
    }

    fn law_is_cell(&self, period: &Period, heap: &str, position: &str) -> String {
        let Period {
            preperiod,
            period: length,
            ..
        } = *period;
        let names = [heap.to_owned()];
        let earlier = [Node::slot(0) - length];
        let mut remainders = String::new();
        self.games[0].law.walk(&mut |node| {
            if let Some((Binary::Remainder, number, _)) = node.sides()
                && number.is_affine_in(0)
            {
                let shifted = node.substituted(&|slot| earlier.get(slot));
                _ = writeln!(
                    remainders,
                    "  have : {} = {} := by omega",
                    whole(&shifted, &names),
                    whole(node, &names)
                );
            }
        });
        // The law may tell heaps apart by their size for longer than its values do.
        let bound = period.settled.max(preperiod) + length;
        format!(
            "theorem law_is_cell : ∀ {heap}, 0 ≤ {heap} → law {position} = cell (place {heap}) := by
  refine by_period {bound} {length} (by decide) (by decide +kernel) fun {heap} large earlier => ?_
  rw [show place {heap} = place ({heap} - {length}) by simp only [place]; omega, ← earlier]
  clear earlier
{remainders}  simp only [law] <;> grind
"
        )
    }

    fn reaching(&self, rules: &[Rule], heap: &str, position: &str) -> String {
        let mut proof = format!(
            "theorem reaching ({heap} target : Int) : (∃ next, Move {position} next ∧ total next = target) ↔ Reaches {heap} target := by
  have cells : ∀ {heap}, Valid {position} → law {position} = cell (place {heap}) :=
    fun _ valid => law_is_cell _ (by simp only [Valid] at valid; grind)
  refine ⟨fun ⟨next, ⟨rule, legal⟩, value⟩ => ?_, fun rule => ?_⟩
  · {}
",
            Self::each_rule(rules, "rfl")
        );
        let unfolded = "simp only [total, Valid, List.forall_mem_cons, List.not_mem_nil, false_imp_iff, implies_true, and_true] at * <;> grind";
        for (place, rule) in rules.iter().enumerate() {
            _ = writeln!(
                proof,
                "    · exact {}",
                injected(
                    &rule.pattern(&format!("(by {unfolded})")),
                    place,
                    rules.len()
                )
            );
        }
        _ = writeln!(proof, "  · {}", Self::each_rule(rules, "value"));
        for (place, rule) in rules.iter().enumerate() {
            _ = writeln!(
                proof,
                "    · exact ⟨_, ⟨{}, by {unfolded}⟩, by {unfolded}⟩",
                injected(&rule.pattern("rfl"), place, rules.len())
            );
        }
        proof
    }

    /// That a heap from `least` on reaches no value that the heap `step` further does not.
    fn shift(&self, period: &Period, name: &str, step: i64, least: i64) -> String {
        let game = &self.games[0];
        let heap = &variables(&game.names)[0];
        let rules = self.rules(game);
        let mut proof = format!(
            "theorem {name} ({heap} other target : Int) (large : {least} ≤ {heap}) (apart : other = {heap} + ({step}))
    (rule : Reaches {heap} target) : Reaches other target := by
  {}
",
            Self::each_rule(&rules, "value")
        );
        for (place, (form, rule)) in game.moves.iter().zip(&rules).enumerate() {
            let mut alternatives = Vec::new();
            let mut uses = String::new();
            for &loops in &period.shifts[place] {
                let mut names = rule.names.clone();
                names[0] = "other".into();
                for (bit, name) in names[game.first_loop()..]
                    .iter_mut()
                    .enumerate()
                    .filter(|(bit, _)| loops >> bit & 1 == 1)
                {
                    *name = format!("({} + ({step}))", rule.loops[bit]);
                }
                let shifted = self.rule_with(game, form, &names);
                let arg = |names: &[String], arg: &Node| term(arg, names, ARGUMENT);
                let alike = form.calls.iter().flat_map(|call| {
                    let same = format!(
                        "place {} = place {}",
                        arg(&names, &call.args[0]),
                        arg(&rule.names, &call.args[0])
                    );
                    [arg(&names, &call.applied(&game.domain)), same]
                });
                let claims = shifted
                    .conditions()
                    .map(String::from)
                    .chain(alike)
                    .chain(["True".into()]);
                alternatives.push(format!("({})", text::joined(claims, " ∧ ")));
                let taken_apart =
                    text::joined(shifted.labels().into_iter().chain(["alike".into()]), ", ");
                let built = injected(&shifted.pattern("(by grind)"), place, rules.len());
                _ = match shifted.labels().len() {
                    0 => writeln!(uses, "    · exact {built}"),
                    _ => writeln!(
                        uses,
                        "    · have ⟨{taken_apart}⟩ := shifted\n      exact {built}"
                    ),
                };
            }
            _ = match alternatives.len() {
                0 => writeln!(proof, "  · exfalso; grind"),
                count => write!(
                    proof,
                    "  · have shifted : {} := by\n      simp only [place, List.mem_cons, List.not_mem_nil, or_false, and_true, or_self] at * <;> grind (splits := 100)\n    rcases shifted with {}\n{uses}",
                    alternatives.join(" ∨\n        "),
                    vec!["shifted"; count].join(" | "),
                ),
            };
        }
        proof
    }
}

//! The claim, and its proof from the law of every position. For a family that is not one game, the claim is about its members.

use super::statement::variables;
use super::terms::{ARGUMENT, binder, term, whole};
use super::{File, library};
use crate::analysis::same_number;
use crate::base::{Error, Result};
use crate::ir::{Binary, Node};
use crate::prove::{Call, FlatFamily, tidy};

impl File<'_> {
    pub(super) fn claim(&self) -> Vec<String> {
        let Some((family, law)) = self.family else {
            return vec![format!("def Claim : Prop := {}\n", self.general_claim())];
        };
        let mut names = variables(&family.names);
        let binder = binder(&names);
        let member = format!("(member {})", names.join(" "));
        let claimed = format!("claimed {}", names.join(" "));
        let position = match &family.run {
            Some(([first, last], call)) => {
                let count = term(&tidy(&(last.clone() - first.clone() + 1)), &names, ARGUMENT);
                names.push(format!("({} + step)", term(first, &names, ARGUMENT)));
                format!(
                    "(List.range (Int.toNat {count})).map fun step : Nat => {}",
                    self.component(call, &names)
                )
            }
            None => self.position(&family.calls, &names),
        };
        let each_valid = format!("(∀ p ∈ {member}, Valid p)");
        let (kind, conclusion) = match (self.is_for_winner(), law.is_boolean()) {
            (true, _) => (
                "Position",
                format!("Valid {member} → (Wins {member} ↔ {claimed})"),
            ),
            (_, true) => (
                "List Position",
                format!("{each_valid} → (Value {member} 0 ↔ ¬ {claimed})"),
            ),
            _ => (
                "List Position",
                format!("{each_valid} → ∀ value : Nat, Value {member} value ↔ value = {claimed}"),
            ),
        };
        vec![
            format!("/-- A member of the family. -/\ndef member{binder} : {kind} := {position}\n"),
            format!(
                "/-- The law of the family. -/\ndef claimed{binder} : {} := {}\n",
                if law.is_boolean() { "Prop" } else { "Int" },
                whole(law, &names)
            ),
            format!(
                "def Claim : Prop := ∀{binder}, {} → {conclusion}\n",
                term(&family.condition, &names, ARGUMENT)
            ),
        ]
    }

    pub(super) fn conclusion(&self) -> Result<Vec<String>> {
        let Some((family, law)) = self.family else {
            return Ok(vec!["theorem law_holds : Claim := everywhere\n".into()]);
        };
        let names = variables(&family.names).join(" ");
        let opening = format!("theorem law_holds : Claim := by\n  intro {names} condition valid");
        let rewriting = match (self.is_for_winner(), law.is_boolean()) {
            (true, _) => "rw [(everywhere _ valid).1]",
            (_, true) => "rw [everywhere _ valid]",
            _ => "intro value\n  rw [everywhere _ valid]",
        };
        match &family.run {
            None => Ok(vec![format!(
                "{opening}\n  {rewriting}\n  simp only [member, claimed] at * <;> settle\n"
            )]),
            Some(_) if law.is_boolean() => Err(Error::limit(
                "a sum over a range needs a law for the value, and not only for the winner",
            )),
            Some((ends, call)) => Ok(vec![
                library("runs"),
                self.along_run(family, law, ends, call)?,
                format!(
                    "{opening}\n  {rewriting}\n  rw [along_run _ {names} rfl condition valid]\n"
                ),
            ]),
        }
    }

    /// The induction over the length of a run, in which one variable falls by 1 with the last heap.
    fn along_run(
        &self,
        family: &FlatFamily,
        law: &Node,
        [first, last]: &[Node; 2],
        call: &Call,
    ) -> Result<String> {
        let names = variables(&family.names);
        let lowered = |slot: usize| {
            (0..names.len())
                .map(|other| Node::slot(other) - i64::from(other == slot))
                .collect::<Vec<_>>()
        };
        let ends_run = |&slot: &usize| {
            let earlier = lowered(slot);
            same_number(
                &last.substituted(&|other| earlier.get(other)),
                &(last.clone() - 1),
            ) && !first.mentions(slot)
                && call.args.iter().all(|arg| !arg.mentions(slot))
        };
        let slot = (0..names.len()).find(ends_run).ok_or_else(|| {
            Error::limit("no variable of the family counts the heaps of its range")
        })?;
        let shorter = lowered(slot)
            .iter()
            .map(|number| term(number, &names, ARGUMENT))
            .collect::<Vec<_>>()
            .join(" ");
        let count = term(&tidy(&(last.clone() - first.clone() + 1)), &names, ARGUMENT);
        let earlier = |node: &Node| {
            let earlier = lowered(slot);
            term(
                &node.substituted(&|other| earlier.get(other)),
                &names,
                ARGUMENT,
            )
        };
        let fewer = earlier(&tidy(&(last.clone() - first.clone() + 1)));
        // If the law is a xor of two totals from heap 0, only the one that grows needs arithmetic.
        let closing = match law.sides() {
            Some((Binary::Xor, growing, fixed)) if !fixed.mentions(slot) => {
                let heap = self.component(
                    call,
                    &[
                        &names[..],
                        &[format!("({} + count)", term(first, &names, ARGUMENT))],
                    ]
                    .concat(),
                );
                format!(
                    "rw [earlier (by omega)]\n    clear earlier\n    \
                     have grows : {} = nimSum {} (law {heap}) := by settle\n    \
                     simp only [claimed]\n    rw [grows]\n    ac_rfl",
                    term(growing, &names, ARGUMENT),
                    earlier(growing),
                )
            }
            _ => "generalize total _ = before at *\n    simp only [claimed] at * <;> settle".into(),
        };
        let condition = term(&family.condition, &names, ARGUMENT);
        let binder = binder(&names);
        let names = names.join(" ");
        Ok(format!(
            "theorem along_run (count : Nat) : ∀{binder}, Int.toNat {count} = count → {condition} →
    (∀ p ∈ member {names}, Valid p) → total (member {names}) = claimed {names} := by
  induction count with
  | zero =>
    intro {names} size condition _
    simp only [member, size, List.range_zero, List.map_nil, claimed] <;> settle
  | succ count earlier =>
    intro {names} size condition valid
    have earlier := earlier {shorter}
    simp only [member] at valid earlier ⊢
    rw [size] at valid ⊢
    have step := total_step natural_law _ count valid
    rw [step.2.2]
    replace earlier := earlier (by omega)
    rw [show Int.toNat {fewer} = count by omega] at earlier
    replace earlier := fun condition => earlier condition step.1
    replace step := step.2.1
    clear valid
    {closing}
"
        ))
    }
}

//! The prover against the interpreter and against the definition of the Grundy value.

mod formulas;
mod theorems;
mod verdicts;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Claim, Claims, Decision};
use crate::base::{Budget, Int, MILLION, OrLimit};
use crate::games::catalogue;
use crate::ir::{Component, Function, GameId, Machine, Program, Slice, Term, Value};
use crate::lang::{self, Text};

/// A game and a law for it.
struct Trial {
    program: Program,
    claim: Claim,
    misere: bool,
    values: FxHashMap<Component, Int>,
}

fn names(count: usize) -> Vec<String> {
    ["x", "y"][..count]
        .iter()
        .map(|&name| name.into())
        .collect()
}

fn loaded(rules: &str) -> Option<Program> {
    let mut program = catalogue::program().unwrap();
    lang::load(
        &mut program,
        &[Text::closed("rules", rules)],
        &Budget::endless(),
    )
    .ok()
    .map(|()| program)
}

fn applied(program: &Program, law: &Function, point: &[Int]) -> Option<Int> {
    let budget = Budget::unlimited().allowing(MILLION);
    let value =
        Machine::new(program, &budget).apply(law, point.iter().cloned().map(Value::Int).collect());
    value.and_then(Value::into_number).ok()
}

impl Trial {
    fn of(program: Program, game: GameId, law: Arc<Function>) -> Self {
        let claim = Claim {
            slice: Slice::whole(&program, game),
            law,
        };
        Self {
            misere: program.game(game).misere,
            program,
            claim,
            values: FxHashMap::default(),
        }
    }

    fn new(rules: &str, law: &str) -> Option<Self> {
        let mut program = loaded(rules)?;
        let game = program.game_named("g")?;
        let variables = names(program.game(game).params.len());
        let law = lang::law(
            &mut program,
            &Text::closed("law", law),
            &variables,
            &Budget::endless(),
        )
        .ok()?;
        Some(Self::of(program, game, law))
    }

    fn claims(&self) -> Claims<'_> {
        Claims {
            program: &self.program,
            misere: self.misere,
            all: std::slice::from_ref(&self.claim),
        }
    }

    /// The decision with no limit of effort.
    fn patient_decision(&self) -> Decision {
        self.claims().prove(&Budget::unlimited()).unwrap()
    }

    fn decision(&self) -> Decision {
        let decision = self
            .claims()
            .prove(&Budget::unlimited().allowing(4 * MILLION))
            .or_limit();
        decision
            .unwrap()
            .unwrap_or(Decision::Undecided(String::new()))
    }

    fn options(&self, component: &Component) -> Vec<Vec<Term>> {
        let mut options = Vec::new();
        let mut keep = |option: &[Term]| {
            options.push(option.to_vec());
            Ok(())
        };
        Machine::new(&self.program, &Budget::endless())
            .options_as_written(component, &mut keep)
            .unwrap();
        options
    }

    /// The value by its definition. Under misère play it is 1 for a win, and every option must be one component.
    fn value(&mut self, component: &Component) -> Int {
        if let Some(value) = self.values.get(component) {
            return value.clone();
        }
        let reached: Vec<Int> = self
            .options(component)
            .iter()
            .map(|option| self.sum(option))
            .collect();
        let value = match self.misere {
            true => i64::from(reached.is_empty() || reached.contains(&Int::ZERO)).into(),
            false => (0_i64..)
                .map(Int::from)
                .find(|value| !reached.contains(value))
                .unwrap(),
        };
        self.values.insert(component.clone(), value.clone());
        value
    }

    fn sum(&mut self, position: &[Term]) -> Int {
        let parts = position
            .iter()
            .filter(|term| term.copies.is_odd())
            .flat_map(|term| term.piece.components());
        let start = Int::from(i64::from(self.misere && position.is_empty()));
        parts
            .collect::<Vec<_>>()
            .iter()
            .fold(start, |sum, part| sum ^ self.value(part))
    }

    /// What the law should give, where it is or is not for the winner.
    fn expected(&mut self, point: &[Int], is_for_winner: bool) -> Int {
        let value = self.value(&self.claim.slice.member(point));
        if is_for_winner {
            value.min(Int::ONE)
        } else {
            value
        }
    }

    fn points(&self, side: i64) -> Vec<Vec<Int>> {
        let all: Vec<Vec<Int>> = match self.claim.slice.slots.len() {
            1 => (0..side * side).map(|x| vec![x.into()]).collect(),
            _ => (0..side * side)
                .map(|at| vec![(at / side).into(), (at % side).into()])
                .collect(),
        };
        let budget = Budget::endless();
        let mut machine = Machine::new(&self.program, &budget);
        all.into_iter()
            .filter(|point| machine.admits(&self.claim.slice.member(point)).unwrap())
            .collect()
    }

    fn assert_true(&mut self, side: i64, is_for_winner: bool, name: &str) {
        for point in self.points(side) {
            let got = applied(&self.program, &self.claim.law, &point);
            assert_eq!(
                got,
                Some(self.expected(&point, is_for_winner)),
                "{name} at {point:?}"
            );
        }
    }

    /// Holds whatever the prover says against the definition, and gives whether the law holds, if that was decided.
    fn assert_sound(&mut self, name: &str) -> Option<bool> {
        match self.decision() {
            Decision::Proved(argument) => self.assert_true(7, argument.is_for_winner, name),
            Decision::Refuted(refutation) if refutation.point.iter().all(|at| *at < 64) => {
                let expected = self.expected(&refutation.point, self.claim.law.body.is_boolean());
                assert_eq!(
                    refutation.expected, expected,
                    "{name} at {:?}",
                    refutation.point
                );
                assert_ne!(
                    applied(&self.program, &self.claim.law, &refutation.point),
                    Some(expected),
                    "{name}"
                );
                return Some(false);
            }
            _ => return None,
        }
        Some(true)
    }
}

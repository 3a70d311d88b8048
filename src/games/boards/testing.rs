//! Compares a native solver with the naive solver on the rules of its game.

use crate::base::Budget;
use crate::engine::{Naive, Ruleset};
use crate::exact::Components;
use crate::exact::testing::load;
use crate::games::Native;
use crate::ir::{Args, Component, Game, GameId, NativeRules, Program, Rules, Value};

pub(super) struct Oracle {
    program: Program,
    naive: Naive<Component>,
    budget: Budget,
}

impl Oracle {
    pub(super) fn written(rules: &str) -> Self {
        Self {
            program: load(rules),
            naive: Naive::default(),
            budget: Budget::unlimited(),
        }
    }

    pub(super) fn native(rules: &'static dyn NativeRules) -> Self {
        let mut oracle = Self::written("");
        oracle.program.add_game(Game {
            name: "board".into(),
            params: vec!["rows".into(), "columns".into()],
            misere: false,
            law: None,
            rules: Rules::Native(rules),
        });
        oracle
    }

    /// The value of a sum, by the rules alone.
    pub(super) fn value(&mut self, sum: &[Args]) -> u64 {
        let rules = Components {
            program: &self.program,
            budget: &self.budget,
        };
        sum.iter().fold(0, |total, args| {
            total
                ^ self
                    .naive
                    .value(&rules, &component(args), &self.budget)
                    .unwrap()
        })
    }

    pub(super) fn is_option(&self, args: &[Value], leaves: &[Args]) -> bool {
        let rules = Components {
            program: &self.program,
            budget: &self.budget,
        };
        let mut found = false;
        let walk = rules.options(&component(args), &mut |option| {
            found |= option.iter().map(|part| &part.args).eq(leaves);
            Ok(())
        });
        walk.is_ok() && found
    }

    /// Checks the value, and that a legal move reaches each smaller one.
    pub(super) fn check(&mut self, native: &mut impl Native, args: &[Value]) {
        let value = self.value(&[args.into()]);
        assert_eq!(
            native.value(args, &self.budget).unwrap(),
            Some(value.into()),
            "{args:?}"
        );
        for target in 0..value {
            let leaves = native
                .reach(args, &target.into(), &self.budget)
                .unwrap()
                .unwrap();
            assert!(self.is_option(args, &leaves), "{args:?} -> {leaves:?}");
            assert_eq!(self.value(&leaves), target, "{args:?} -> {leaves:?}");
        }
    }
}

fn component(args: &[Value]) -> Component {
    Component {
        game: GameId(0),
        args: args.into(),
    }
}

pub(super) fn edge_list(edges: impl IntoIterator<Item = [i64; 2]>) -> Value {
    Value::list(
        edges
            .into_iter()
            .map(|edge| Value::integers(edge).unwrap())
            .collect(),
    )
    .unwrap()
}

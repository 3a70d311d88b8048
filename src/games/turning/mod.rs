//! Coin-turning games on one row that are given by a code.

mod code;
mod table;
#[cfg(test)]
mod tests;

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::{Native, coins};
use crate::base::{Budget, Error, Int, Result, Walk};
use crate::ir::{Args, Component, NativeRules, Piece, Position, Run, Term, Value};
use crate::nimber::Nimber;
use code::{Pattern, Rule};
use table::Table;

/// The rules of `turning(code, i)`. Coin 0 has no move.
pub(super) struct TurningRules;

impl NativeRules for TurningRules {
    fn admit(&self, args: &[Value], _: &Budget) -> Result<()> {
        code::parse(args[0].str()?).and(args[1].int()).map(drop)
    }

    fn options(
        &self,
        args: &[Value],
        budget: &Budget,
        visit: &mut dyn FnMut(&[Args]) -> Walk,
    ) -> Walk {
        let rules = code::parse(args[0].str()?)?;
        let too_far = || Error::limit("the moves of a coin beyond 2^63 cannot be listed");
        let last = args[1].int()?.to_i64().ok_or_else(too_far)?.unsigned_abs();
        if last == 0 {
            return Ok(());
        }
        for (index, rule) in rules.iter().enumerate() {
            rule.moves(last, budget, &mut |coins| {
                if rules[..index]
                    .iter()
                    .any(|earlier| earlier.allows(coins, last))
                {
                    return Ok(());
                }
                budget.reserve(coins.len() as u64, size_of::<Args>() + size_of::<Term>())?;
                budget.spend(coins.len() as u64)?;
                visit(
                    &coins
                        .iter()
                        .map(|&coin| [args[0].clone(), Int::from(coin).into()].into())
                        .collect::<Vec<Args>>(),
                )
            })?;
        }
        Ok(())
    }

    fn heap_slot(&self) -> Option<usize> {
        Some(1)
    }
}

/// Solves each code by the theorem for its moves, if there is one, and else by a table.
#[derive(Default)]
pub(super) struct Turning {
    solvers: FxHashMap<Value, Solver>,
    method: &'static str,
}

enum Solver {
    /// Its components have the coin as their only argument.
    Theorem(Box<dyn Native>),
    Table(Table),
}

impl Solver {
    fn new(mut rules: Vec<Rule>) -> Self {
        // Rules that differ only in adjoining counts are merged, so that `2,1,3` is known for `1-3`.
        rules.sort_by_key(|rule| rule.least);
        rules.dedup_by(|later, kept| {
            let adjoins = Rule {
                least: kept.least,
                most: kept.most,
                ..*later
            } == *kept
                && later.least - 1 <= kept.most;
            if adjoins {
                kept.most = kept.most.max(later.most);
            }
            adjoins
        });
        let is_only = |rule| rules == [rule];
        let counting = |least, most| Rule {
            least,
            most,
            ..Rule::FREE
        };
        Self::Theorem(match rules[..] {
            _ if rules.contains(&Rule::FREE) => Box::new(coins::Motley),
            _ if is_only(counting(1, 2)) => Box::new(coins::TurningTurtles),
            _ if is_only(counting(1, 3)) => Box::new(coins::MockTurtles),
            _ if is_only(Rule {
                pattern: Pattern::Consecutive,
                ..Rule::FREE
            }) =>
            {
                Box::new(coins::Ruler)
            }
            _ if is_only(counting(2, 2)) => Box::new(coins::Padded {
                at_most: coins::TurningTurtles,
                spare: 1,
            }),
            _ if is_only(counting(3, 3)) => Box::new(coins::Padded {
                at_most: coins::MockTurtles,
                spare: 2,
            }),
            [Rule { least, .. }] if is_only(counting(least, u64::MAX)) => Box::new(coins::Padded {
                at_most: coins::Motley,
                spare: least as i64 - 1,
            }),
            _ => return Self::Table(Table::new(rules)),
        })
    }
}

impl Turning {
    fn solver(&mut self, code: &Value, budget: &Budget) -> Result<&mut Solver> {
        budget.grow_map(&self.solvers)?;
        Ok(match self.solvers.entry(code.clone()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(Solver::new(code::parse(code.str()?)?)),
        })
    }
}

/// A later coin is left to the general methods, so that a law may answer for it.
const LAST_TABULATED: u64 = 1 << 22;

impl Native for Turning {
    fn method(&self) -> &'static str {
        self.method
    }

    fn stays_on_board(&self) -> bool {
        true
    }

    fn value(&mut self, args: &[Value], budget: &Budget) -> Result<Option<Nimber>> {
        const BY_TABLE: &str = "a table of the coins before it";
        let coin = args[1].int()?.saturate();
        let value;
        (value, self.method) = match self.solver(&args[0], budget)? {
            _ if coin == 0 => (Some(Nimber::ZERO), "its having no move"),
            Solver::Theorem(native) => (native.value(&args[1..], budget)?, native.method()),
            Solver::Table(table) if coin <= LAST_TABULATED => {
                (Some(table.value(coin, budget)?.into()), BY_TABLE)
            }
            Solver::Table(_) => return Ok(None),
        };
        Ok(value)
    }

    fn move_to(
        &mut self,
        from: &Component,
        target: &Nimber,
        budget: &Budget,
    ) -> Result<Option<Position>> {
        let Solver::Theorem(native) = self.solver(&from.args[0], budget)? else {
            return Ok(None);
        };
        let coded = |bare: &Component| from.with(1, bare.args[0].clone());
        let with_code = |Term { copies, piece }| match piece {
            Piece::Run(run) => {
                let run = Run {
                    template: coded(&run.template),
                    slot: 1,
                    ..Run::clone(&run)
                };
                Term {
                    copies,
                    piece: Piece::Run(run.into()),
                }
            }
            _ => Term {
                copies,
                piece: Piece::One(coded(piece.sample())),
            },
        };
        let bare = Component {
            game: from.game,
            args: from.args[1..].into(),
        };
        Ok(native
            .move_to(&bare, target, budget)?
            .map(|option| option.into_iter().map(with_code).collect()))
    }
}

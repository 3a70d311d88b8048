//! Lowers a sum over a range of heaps to the xor of two prefixes, so that emitted code need not loop over the heaps.

use super::builder::{Builder, Property, Purpose, Scope};
use super::nodes::{call, for_clause, over};
use crate::base::{Int, Result};
use crate::ir::{Binary, GameId, Node, Op};

/// With a saltus, the nim-sum of a range loops over one period. A longer period than this is not used.
const LONGEST_RISING_PERIOD: i64 = 64;

impl<'a> Builder<'a> {
    /// The property of a sum over a range of heaps, if it can be had without a loop over them.
    pub(super) fn range_sum(
        &mut self,
        sum: &Node,
        property: Property,
        scope: &mut Scope<'a>,
    ) -> Result<Option<Node>> {
        let Some((range, member, place)) = sum.range_sum() else {
            return Ok(None);
        };
        let Some(game) = member.called_game() else {
            return Ok(None);
        };
        let first = self.expression(&range.args[0], scope)?;
        let end = self.expression(&range.args[1], scope)?
            + i64::from(range.op == Op::Binary(Binary::Through));
        let is_nim = self.plan.nims.contains(&game);
        let law = self
            .shortcut(game)
            .filter(|shortcut| shortcut.variables == [place] && !shortcut.formula.is_for_winner);
        let is_periodic = law
            .and_then(|shortcut| shortcut.formula.period.as_ref())
            .is_some_and(|(period, _, saltus)| {
                saltus.is_zero() || saltus.popcount() == 1 && *period <= LONGEST_RISING_PERIOD
            });
        let mut args = self.expressions(&member.args, scope)?;
        let has_heaps = first.clone().below(end.clone());
        let has_domain = self
            .rules
            .game(game)
            .written()
            .is_some_and(|written| written.domain.is_some());
        if matches!(property, Property::Inside) && !has_domain {
            args[place] = first;
            return Ok(Some(
                (!has_heaps).join(Binary::Or, self.inside(game, &args, sum, scope)?),
            ));
        }
        let mut below = |builder: &mut Self, end: Node| {
            args[place] = end;
            if is_nim {
                return builder.call_prelude("xor_below", args.clone());
            }
            let purpose = if is_periodic {
                Purpose::PrefixByPeriod
            } else {
                Purpose::PrefixByTable(place)
            };
            Ok(call(builder.of_game(game, purpose, sum)?, args.clone()))
        };
        Ok(match property {
            Property::Value
                if is_nim || !self.misere && (is_periodic || self.plan.runs_by_table) =>
            {
                Some(has_heaps.then(below(self, end)?.join(Binary::Xor, below(self, first)?), 0))
            }
            Property::HasLargeHeap if is_nim => {
                Some(has_heaps.join(Binary::And, end.join(Binary::Greater, 2)))
            }
            _ => None,
        })
    }

    /// The parameters of the function that is being built, with `heap` in place of one of them.
    pub(super) fn parameters_with(&self, place: usize, heap: Node) -> Vec<Node> {
        let mut args: Vec<Node> = (0..self.params).map(Node::slot).collect();
        args[place] = heap;
        args
    }

    /// The value of the position with these arguments, or 0 outside the domain.
    pub(super) fn value_or_zero(
        &mut self,
        game: GameId,
        args: Vec<Node>,
        site: &Node,
        scope: &mut Scope<'a>,
    ) -> Result<Node> {
        let inside = self.inside(game, &args, site, scope)?;
        Ok(inside.then(self.component(game, args, Property::Value, site, scope)?, 0))
    }

    /// The body of the prefix xor for a periodic law. Without a saltus, two whole periods cancel, so the argument is
    /// folded into the first two and looked up in a table. With one, the values in each residue class form an
    /// arithmetic progression, whose xor has a closed form.
    pub(super) fn periodic_prefix(
        &mut self,
        game: GameId,
        site: &Node,
        scope: &mut Scope<'a>,
    ) -> Result<Node> {
        let shortcut = self.shortcut(game).expect("a period is a law's");
        let (period, preperiod, saltus) = shortcut
            .formula
            .period
            .clone()
            .expect("the law has a period");
        let place = shortcut.variables[0];
        let start = Node::constant(preperiod.clone());
        let prefix_table = self.of_game(game, Purpose::PrefixByTable(place), site)?;
        let by_table = |end: Node| call(prefix_table, self.parameters_with(place, end));
        let end = || Node::slot(place);
        let early = end().join(Binary::AtMost, start.clone());
        let head = by_table(end());
        if saltus.is_zero() {
            let folded = by_table((end() - start.clone()) % Node::constant(&period * 2) + start);
            return Ok(early.then(head, folded));
        }
        let before = by_table(start.clone());
        let slot = scope.fresh_slot();
        let heaps = Node::binary(Binary::Until, start, Node::constant(preperiod + &period));
        let count = (end() - Node::slot(slot) + Node::constant(&period - Int::ONE))
            / Node::constant(period);
        let first = self.value_or_zero(
            game,
            self.parameters_with(place, Node::slot(slot)),
            site,
            scope,
        )?;
        let class =
            self.call_prelude("xor_by_steps", vec![first, Node::constant(saltus), count])?;
        let classes = over(Binary::Xor, vec![for_clause("heap", slot, heaps)], class);
        Ok(early.then(head, before.join(Binary::Xor, classes)))
    }
}

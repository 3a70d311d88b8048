//! The functions that a game becomes: its law, or its rules with a store, and the count of its winning moves.

use std::sync::Arc;

use super::adopt::{Builder, Scope};
use super::positions::{Reading, binding, instantiated, joined, over};
use super::{Covered, Formula, Shortcut, Store, unfit};
use crate::base::{Int, Result};
use crate::ir::{
    Binary, Cut, DefId, Function, GameId, Guard, ListFunction, Machine, Move, Node, Op, Origin, Question, Slope, Sort,
    Type, Unary, Value, Written,
};

/// With a saltus, a sum over a range takes a step for each heap of the period, up to this many.
const LONGEST_RISING_PERIOD: i64 = 64;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Purpose {
    Value,
    Winner,
    /// Counts the options that have the value in a first parameter before the game's own.
    MovesTo,
    WinningMoves,
    Domain,
    /// The xor of the values of the heaps below one of the arguments, from a table.
    Running(usize),
    /// The same by the law's period.
    Prefix,
}

pub(super) fn filter(condition: Node) -> Node {
    Node::built(Op::Filter(Guard::Plain), vec![condition])
}

fn call(def: DefId, args: Vec<Node>) -> Node {
    Node::built(Op::Def(def), args)
}

/// Whether a loop can be left where this cut first fails.
fn ends_loop(cut: &Node, source: &Node) -> bool {
    let is_arithmetic = |part: &Node| {
        matches!(part.op, Op::Const(_) | Op::Slot(_) | Op::Binary(Binary::Add | Binary::Subtract | Binary::Multiply))
    };
    let Some([first, _]) = source.ends() else { return false };
    let falls = match cut.op {
        Op::Cut(Cut { slope: Slope::Constant(slope), .. }) => slope < 0,
        Op::Cut(Cut { slope: Slope::Falling, .. }) => first.as_int().is_some_and(|first| !first.is_negative()),
        _ => false,
    };
    falls && cut.args[0].count(|part| !is_arithmetic(part)) == 0
}

/// The clauses with a guard in place of each loop over a range whose passes are all alike.
fn without_repeats(mut clauses: Vec<Node>, option: &Node) -> Vec<Node> {
    for place in 0..clauses.len() {
        let Some((slot, range)) = clauses[place].simple_loop().filter(|_| clauses[place].args.len() == 1) else {
            continue;
        };
        let order = match range.op {
            Op::Binary(Binary::Through) => Binary::AtMost,
            Op::Binary(Binary::Until) => Binary::Less,
            _ => continue,
        };
        if !clauses[place + 1..].iter().chain([option]).any(|later| later.mentions(slot)) {
            clauses[place] = filter(range.args[0].clone().join(order, range.args[1].clone()));
        }
    }
    clauses
}

impl<'a> Builder<'a> {
    fn shortcut(&self, game: GameId) -> Option<&'a Shortcut> {
        self.shortcut_for_call(game, &[]).filter(|law| law.positive.is_empty())
    }

    /// The law for the calls of a game that have these arguments.
    fn shortcut_for_call(&self, game: GameId, args: &[Node]) -> Option<&'a Shortcut> {
        let is_given = |(place, value): &(usize, Value)| {
            args.get(*place).and_then(|arg| Machine::closed(&self.unit.program, arg, self.budget)).as_ref()
                == Some(value)
        };
        let covers = |law: &&Shortcut| law.covered == Covered::Game(game) && law.fixed.iter().all(is_given);
        if self.is_in_own_convention(game) { self.plan.shortcuts.iter().find(covers) } else { None }
    }

    /// Whether the game is being played as it would be alone. A normal game is not, where a misère one leads to it.
    fn is_in_own_convention(&self, game: GameId) -> bool {
        self.misere == (self.plan.misere || self.rules.leads_to_misere(game))
    }

    fn written(&self, game: GameId, site: &Node) -> Result<&'a Written> {
        let game = self.rules.game(game);
        game.written().ok_or_else(|| {
            unfit(&format!("the built-in rules of `{}`, and no law was found for them", game.name), site)
        })
    }

    /// The reading by a law, if that law gives it.
    pub(super) fn by_law(
        &mut self,
        formula: &'a Formula,
        name: &str,
        args: Vec<Node>,
        reading: Reading,
    ) -> Result<Option<Node>> {
        if !matches!((reading, formula.is_for_winner), (Reading::Value, false) | (Reading::Winner, _)) {
            return Ok(None);
        }
        let name = format!("{name}_{}", if formula.is_for_winner { "wins" } else { "value" });
        let law = call(self.function(&formula.law, &formula.program, &name)?, args);
        if !self.unit.laws.iter().any(|own| Arc::ptr_eq(&own.law, &formula.law)) {
            self.unit.laws.push(formula.clone());
        }
        let compares = matches!(reading, Reading::Winner) && !formula.is_for_winner;
        Ok(Some(if compares { law.join(Binary::NotEqual, 0) } else { law }))
    }

    /// Whether no move leaves more than one component.
    pub(super) fn has_single_options(&mut self, game: GameId) -> Result<bool> {
        let Some(written) = self.rules.game(game).written() else { return Ok(false) };
        let scope = &mut Scope::new(self.rules, None, written.slots);
        written.moves.iter().try_fold(true, |all, form| Ok(all && self.is_single(&form.option, scope)?))
    }

    /// The reading of one call, whose arguments have been copied.
    pub(super) fn component(
        &mut self,
        game: GameId,
        args: Vec<Node>,
        reading: Reading,
        site: &Node,
        scope: &mut Scope<'a>,
    ) -> Result<Node> {
        if let Some(shortcut) = self.shortcut_for_call(game, &args) {
            let variables = shortcut.variables.iter().map(|&place| args[place].clone()).collect();
            if let Some(read) = self.by_law(&shortcut.formula, &self.rules.game(game).name, variables, reading)? {
                if shortcut.positive.is_empty() {
                    return Ok(read);
                }
                let conditions =
                    shortcut.positive.iter().map(|&place| args[place].clone().join(Binary::AtLeast, 1)).collect();
                let is_covered = joined(Binary::And, conditions, Node::truth(true));
                return Ok(is_covered.then(read, self.by_rules(game, args, reading, site, scope)?));
            }
        }
        self.by_rules(game, args, reading, site, scope)
    }

    /// The reading of one call that no law gives.
    fn by_rules(
        &mut self,
        game: GameId,
        args: Vec<Node>,
        reading: Reading,
        site: &Node,
        scope: &mut Scope<'a>,
    ) -> Result<Node> {
        let is_nim = self.plan.nims.contains(&game);
        Ok(match reading {
            Reading::Inside => self.inside(game, &args, site, scope)?,
            Reading::Value if is_nim => args[0].clone(),
            Reading::Winner if is_nim => args[0].clone().join(Binary::NotEqual, i64::from(self.misere)),
            Reading::HasLargeHeap if is_nim => args[0].clone().join(Binary::Greater, 1),
            Reading::MovesBy(total) if is_nim => {
                args[0].clone().join(Binary::Xor, total.clone()).below(args[0].clone()).then(1, 0)
            }
            Reading::WinningMoves if is_nim => args[0].clone().join(Binary::Greater, i64::from(self.misere)).then(1, 0),
            Reading::Winner if !self.needs_values && self.has_single_options(game)? => {
                call(self.of_game(game, Purpose::Winner, site)?, args)
            }
            Reading::WinningMoves => call(self.of_game(game, Purpose::WinningMoves, site)?, args),
            _ if self.misere => return Err(unfit("a sum under misère play, unless it is Nim or has a law", site)),
            Reading::Winner => self.component(game, args, Reading::Value, site, scope)?.join(Binary::NotEqual, 0),
            Reading::MovesBy(total) => {
                let target =
                    self.component(game, args.clone(), Reading::Value, site, scope)?.join(Binary::Xor, total.clone());
                call(self.of_game(game, Purpose::MovesTo, site)?, [target].into_iter().chain(args).collect())
            }
            _ => call(self.of_game(game, Purpose::Value, site)?, args),
        })
    }

    fn is_integer(&self, game: GameId, place: usize) -> bool {
        let params = (0..self.rules.game(game).params.len()).map(Node::slot).collect();
        self.rules.sort_of(&Node::built(Op::Game(game), params), place) == Sort::Integer
    }

    fn inside(&mut self, game: GameId, args: &[Node], site: &Node, scope: &mut Scope<'a>) -> Result<Node> {
        let may_be_negative = |&(place, arg): &(usize, &Node)| match &arg.op {
            Op::Const(value) => value.is_negative(),
            Op::Slot(slot) if *slot < self.params => false,
            _ => arg.ty != Type::List && self.is_integer(game, place),
        };
        let naturals =
            args.iter().enumerate().filter(may_be_negative).map(|(_, arg)| arg.clone().join(Binary::AtLeast, 0));
        let mut conditions: Vec<Node> = naturals.collect();
        if let Some((written, domain)) =
            self.rules.game(game).written().and_then(|own| Some((own, own.domain.as_ref()?)))
        {
            conditions.push(if domain.count(|part| part.op == Op::Each) > 0 {
                call(self.of_game(game, Purpose::Domain, site)?, args.to_vec())
            } else {
                let domain = self.expression(domain, &mut Scope::new(self.rules, None, written.slots))?;
                instantiated(&domain, written.slots, args, site.span, scope)
            });
        }
        Ok(joined(Binary::And, conditions, Node::truth(true)))
    }

    fn of_game(&mut self, game: GameId, purpose: Purpose, site: &Node) -> Result<DefId> {
        if let Some(&def) = self.of_games.get(&(game, purpose, self.misere)) {
            return Ok(def);
        }
        let def = self.declare();
        self.of_games.insert((game, purpose, self.misere), def);
        let rules = self.rules.game(game);
        let written = rules.written();
        let mut params = rules.params.clone();
        if purpose == Purpose::MovesTo {
            params.insert(0, "target".into());
        }
        let scope = &mut Scope::new(self.rules, None, written.map_or(0, |own| own.slots).max(rules.params.len()));
        let outer =
            (std::mem::replace(&mut self.is_in_rules, true), std::mem::replace(&mut self.params, rules.params.len()));
        let built = self.body(game, purpose, def, site, scope);
        (self.is_in_rules, self.params) = outer;
        let body = built.map_err(|error| written.iter().fold(error, |error, own| error.within(&own.source)))?;
        let ending = match purpose {
            Purpose::Value => "_value",
            Purpose::Winner => "_wins",
            Purpose::MovesTo => "_moves_to",
            Purpose::WinningMoves => "_winning_moves",
            Purpose::Domain => "_allows",
            Purpose::Running(_) => "_running_xor",
            Purpose::Prefix => "_xor_below",
        };
        let origin = written.map_or(Origin::Built, |own| Origin::Written(own.source.clone()));
        let function = Function { name: format!("{}{ending}", rules.name), params, body, slots: scope.slots, origin };
        self.unit.program.replace_def(def, function);
        Ok(def)
    }

    fn body(&mut self, game: GameId, purpose: Purpose, def: DefId, site: &Node, scope: &mut Scope<'a>) -> Result<Node> {
        let arity = self.rules.game(game).params.len();
        let may_be_table = !self.plan.avoids_tables;
        let question = match purpose {
            _ if !self.is_in_own_convention(game) => None,
            Purpose::Value => Some(Question::Value),
            Purpose::Winner => Some(Question::Wins),
            _ => None,
        };
        let stored = |domain| Store {
            def,
            keys: (0..arity).collect(),
            cleared_after: None,
            may_be_table,
            domain,
            game,
            question,
        };
        match purpose {
            Purpose::Running(place) => {
                self.unit.stores.push(stored(None));
                return self.running(game, place, def, site, scope);
            }
            Purpose::Prefix => return self.prefix(game, site, scope),
            _ => {}
        }
        let written = self.written(game, site)?;
        let domain = written.domain.as_ref().map(|domain| self.expression(domain, scope)).transpose()?;
        if purpose == Purpose::Domain {
            return Ok(domain.unwrap_or_else(|| Node::truth(true)));
        }
        if matches!(purpose, Purpose::Value | Purpose::Winner) {
            self.unit.stores.push(stored(domain));
        }
        scope.slots += usize::from(purpose == Purpose::MovesTo);
        let reading =
            if matches!(purpose, Purpose::Value | Purpose::MovesTo) { Reading::Value } else { Reading::Winner };
        let options: Vec<_> =
            written.moves.iter().map(|form| self.options(form, reading, scope)).collect::<Result<_>>()?;
        let each = |(mut clauses, option): (Vec<Node>, Node)| match purpose {
            Purpose::Value => {
                Node::built(Op::Each, without_repeats(clauses, &option).into_iter().chain([option]).collect())
            }
            Purpose::Winner => over(Binary::Or, without_repeats(clauses, &option), !option),
            Purpose::MovesTo => {
                let mut option = option;
                clauses.iter_mut().chain([&mut option]).for_each(|node| node.shift_slots(1));
                clauses.push(filter(option.equals(Node::slot(0))));
                over(Binary::Add, clauses, 1.into())
            }
            _ => {
                clauses.push(filter(!option));
                over(Binary::Add, clauses, 1.into())
            }
        };
        let parts: Vec<Node> = options.iter().cloned().map(each).collect();
        Ok(match purpose {
            Purpose::Value => {
                let none = Node::constant(Value::list(Vec::new())?);
                Node::built(Op::Function(ListFunction::Mex), vec![joined(Binary::Add, parts, none)])
            }
            Purpose::Winner if self.misere => {
                let moves =
                    options.into_iter().map(|(clauses, _)| over(Binary::Or, clauses, Node::truth(true))).collect();
                let is_over = joined(Binary::Or, moves, Node::truth(false)).under(Unary::Not);
                joined(Binary::Or, parts.into_iter().chain([is_over]).collect(), Node::truth(false))
            }
            Purpose::Winner => joined(Binary::Or, parts, Node::truth(false)),
            _ => joined(Binary::Add, parts, 0.into()),
        })
    }

    /// The clauses that pass through a move's legal options, and the reading of each.
    fn options(&mut self, form: &Move, reading: Reading, scope: &mut Scope<'a>) -> Result<(Vec<Node>, Node)> {
        let mut clauses = Vec::new();
        for clause in &form.clauses {
            let mut copies = self.clauses(std::slice::from_ref(clause), scope)?;
            for cut in clause.args[1..].iter().filter(|cut| ends_loop(cut, &clause.args[0])) {
                let gap = self.expression(&cut.args[0], scope)?;
                copies[0].args.push(Node { op: cut.op.clone(), args: vec![gap], ..*cut });
            }
            clauses.extend(copies);
        }
        // A list that the domain looks at is built once.
        let mut option = form.option.clone();
        let calls =
            if option.op == Op::Binary(Binary::Add) { &mut option.args[..] } else { std::slice::from_mut(&mut option) };
        for term in calls {
            let Some(game) = term.called_game() else { continue };
            let domain = self.rules.game(game).written().and_then(|written| written.domain.as_ref());
            for (place, arg) in term.args.iter_mut().enumerate() {
                if !arg.args.is_empty()
                    && domain.is_some_and(|domain| domain.mentions(place))
                    && !self.is_integer(game, place)
                {
                    let slot = scope.fresh_slot();
                    let list = self.expression(&std::mem::replace(arg, Node::slot(slot)), scope)?;
                    clauses.push(Node::built(Op::Let(binding("next", slot)), vec![list]));
                }
            }
        }
        let inside = self.read(&option, Reading::Inside, scope)?;
        clauses.extend((inside.as_truth() != Some(true)).then(|| filter(inside)));
        Ok((clauses, self.read(&option, reading, scope)?))
    }

    /// The reading of a sum over a range that does not visit its heaps, if there is one.
    pub(super) fn range_sum(&mut self, sum: &Node, reading: Reading, scope: &mut Scope<'a>) -> Result<Option<Node>> {
        let Some((range, member, place)) = sum.range_sum() else { return Ok(None) };
        let Some(game) = member.called_game() else { return Ok(None) };
        let first = self.expression(&range.args[0], scope)?;
        let end = self.expression(&range.args[1], scope)? + i64::from(range.op == Op::Binary(Binary::Through));
        let is_nim = self.plan.nims.contains(&game);
        let period = self.shortcut(game).filter(|own| own.variables == [place] && !own.formula.is_for_winner);
        let is_periodic = period.and_then(|own| own.formula.period.as_ref()).is_some_and(|(period, _, saltus)| {
            saltus.is_zero() || saltus.popcount() == 1 && *period <= LONGEST_RISING_PERIOD
        });
        let mut args = self.expressions(&member.args, scope)?;
        let has_heaps = first.clone().below(end.clone());
        let has_domain = self.rules.game(game).written().is_some_and(|written| written.domain.is_some());
        if matches!(reading, Reading::Inside) && !has_domain {
            args[place] = first;
            return Ok(Some((!has_heaps).join(Binary::Or, self.inside(game, &args, sum, scope)?)));
        }
        let mut below = |builder: &mut Self, end: Node| {
            args[place] = end;
            if is_nim {
                return builder.call_prelude("xor_below", args.clone());
            }
            let purpose = if is_periodic { Purpose::Prefix } else { Purpose::Running(place) };
            Ok(call(builder.of_game(game, purpose, sum)?, args.clone()))
        };
        Ok(match reading {
            Reading::Value if is_nim || !self.misere && (is_periodic || self.plan.runs_by_table) => {
                Some(has_heaps.then(below(self, end)?.join(Binary::Xor, below(self, first)?), 0))
            }
            Reading::HasLargeHeap if is_nim => Some(has_heaps.join(Binary::And, end.join(Binary::Greater, 2))),
            _ => None,
        })
    }

    /// The value of the heap `heap` in the place of one parameter, or 0 outside the domain.
    fn value_or_zero(
        &mut self,
        game: GameId,
        place: usize,
        heap: Node,
        site: &Node,
        scope: &mut Scope<'a>,
    ) -> Result<Node> {
        let mut args: Vec<Node> = (0..self.params).map(Node::slot).collect();
        args[place] = heap;
        let inside = self.inside(game, &args, site, scope)?;
        Ok(inside.then(self.component(game, args, Reading::Value, site, scope)?, 0))
    }

    fn running(&mut self, game: GameId, place: usize, def: DefId, site: &Node, scope: &mut Scope<'a>) -> Result<Node> {
        let mut args: Vec<Node> = (0..self.params).map(Node::slot).collect();
        args[place] = Node::slot(place) - 1;
        let last = self.value_or_zero(game, place, args[place].clone(), site, scope)?;
        Ok(Node::slot(place).below(1).then(0, call(def, args).join(Binary::Xor, last)))
    }

    /// A table serves up to the end of the second period. Beyond it two periods cancel, or each class of heaps rises by
    /// equal steps.
    fn prefix(&mut self, game: GameId, site: &Node, scope: &mut Scope<'a>) -> Result<Node> {
        let shortcut = self.shortcut(game).expect("a period is a law's");
        let (period, preperiod, saltus) = shortcut.formula.period.clone().expect("the law has a period");
        let place = shortcut.variables[0];
        let start = Node::constant(preperiod.clone());
        let running = self.of_game(game, Purpose::Running(place), site)?;
        let by_table = |end: Node| {
            call(
                running,
                (0..self.params).map(|own| if own == place { end.clone() } else { Node::slot(own) }).collect(),
            )
        };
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
        let count = (end() - Node::slot(slot) + Node::constant(&period - Int::ONE)) / Node::constant(period);
        let first = self.value_or_zero(game, place, Node::slot(slot), site, scope)?;
        let class = self.call_prelude("xor_by_steps", vec![first, Node::constant(saltus), count])?;
        let classes = over(Binary::Xor, vec![Node::built(Op::For(binding("heap", slot)), vec![heaps])], class);
        Ok(early.then(head, before.join(Binary::Xor, classes)))
    }
}

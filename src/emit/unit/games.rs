//! Lowers a game to functions: its law if it has one, and otherwise its rules, memoised. Further functions count its
//! winning moves.

use std::sync::Arc;

use super::builder::{Builder, Property, Purpose, Scope, instantiated};
use super::nodes::{all, any, call, filter, joined, let_clause, over};
use super::{Covered, Formula, Shortcut, Store, unsupported};
use crate::base::Result;
use crate::ir::{
    Binary, Cut, DefId, Function, GameId, ListFunction, Machine, Move, Node, Op, Origin, Question,
    Slope, Sort, Type, Unary, Value, Written,
};

/// Whether the loop can stop at the first item that fails this cut, because every later item fails it too.
fn ends_loop(cut: &Node, source: &Node) -> bool {
    let is_arithmetic = |part: &Node| {
        matches!(
            part.op,
            Op::Const(_)
                | Op::Slot(_)
                | Op::Binary(Binary::Add | Binary::Subtract | Binary::Multiply)
        )
    };
    let Some([first, _]) = source.ends() else {
        return false;
    };
    let falls = match cut.op {
        Op::Cut(Cut {
            slope: Slope::Constant(slope),
            ..
        }) => slope < 0,
        Op::Cut(Cut {
            slope: Slope::Falling,
            ..
        }) => first.as_int().is_some_and(|first| !first.is_negative()),
        _ => false,
    };
    falls && cut.args[0].count(|part| !is_arithmetic(part)) == 0
}

/// Replaces each loop over a range whose variable is unused by a test that the range is not empty. Such a loop only
/// repeats one option.
fn without_repeats(mut clauses: Vec<Node>, option: &Node) -> Vec<Node> {
    for place in 0..clauses.len() {
        let Some((slot, range)) = clauses[place].simple_loop() else {
            continue;
        };
        let order = match range.op {
            Op::Binary(Binary::Through) => Binary::AtMost,
            Op::Binary(Binary::Until) => Binary::Less,
            _ => continue,
        };
        let has_cuts = clauses[place].args.len() > 1;
        let is_used = clauses[place + 1..]
            .iter()
            .chain([option])
            .any(|later| later.mentions(slot));
        if !has_cuts && !is_used {
            clauses[place] = filter(range.args[0].clone().join(order, range.args[1].clone()));
        }
    }
    clauses
}

impl<'a> Builder<'a> {
    /// The law that covers every call of the game, if there is one.
    pub(super) fn shortcut(&self, game: GameId) -> Option<&'a Shortcut> {
        self.shortcut_for_call(game, &[])
            .filter(|law| law.positive.is_empty())
    }

    /// The law for the calls of a game that have these arguments.
    fn shortcut_for_call(&self, game: GameId, args: &[Node]) -> Option<&'a Shortcut> {
        let is_given = |(place, value): &(usize, Value)| {
            args.get(*place)
                .and_then(|arg| Machine::closed(&self.unit.program, arg, self.budget))
                .as_ref()
                == Some(value)
        };
        let covers =
            |law: &&Shortcut| law.covered == Covered::Game(game) && law.fixed.iter().all(is_given);
        if self.is_in_own_convention(game) {
            self.plan.shortcuts.iter().find(covers)
        } else {
            None
        }
    }

    /// Whether the game is played under the convention that it has alone. A normal game is not when a misère game leads
    /// to it.
    fn is_in_own_convention(&self, game: GameId) -> bool {
        self.misere == (self.plan.misere || self.rules.leads_to_misere(game))
    }

    fn written(&self, game: GameId, site: &Node) -> Result<&'a Written> {
        let game = self.rules.game(game);
        game.written().ok_or_else(|| {
            unsupported(
                &format!(
                    "the built-in rules of `{}`, and no law was found for them",
                    game.name
                ),
                site,
            )
        })
    }

    /// The property as a call of the law, or `None` if the law does not give that property.
    pub(super) fn by_law(
        &mut self,
        formula: &'a Formula,
        name: &str,
        args: Vec<Node>,
        property: Property,
    ) -> Result<Option<Node>> {
        if !matches!(
            (property, formula.is_for_winner),
            (Property::Value, false) | (Property::Winner, _)
        ) {
            return Ok(None);
        }
        let name = format!(
            "{name}_{}",
            if formula.is_for_winner {
                "wins"
            } else {
                "value"
            }
        );
        let def = self.function(&formula.law, &formula.program, &name)?;
        self.unit
            .proved_sorts
            .push((def, formula.proved_sorts.clone()));
        let law = call(def, args);
        if !self
            .unit
            .laws
            .iter()
            .any(|used| Arc::ptr_eq(&used.law, &formula.law))
        {
            self.unit.laws.push(formula.clone());
        }
        let compares = matches!(property, Property::Winner) && !formula.is_for_winner;
        Ok(Some(if compares {
            law.join(Binary::NotEqual, 0)
        } else {
            law
        }))
    }

    /// Whether no move leaves more than one component.
    pub(super) fn has_single_options(&mut self, game: GameId) -> Result<bool> {
        let Some(written) = self.rules.game(game).written() else {
            return Ok(false);
        };
        let scope = &mut Scope::new(self.rules, None, written.slots);
        written.moves.iter().try_fold(true, |all, form| {
            Ok(all && self.is_single(&form.option, scope)?)
        })
    }

    /// The property of one component, whose arguments have already been copied.
    pub(super) fn component(
        &mut self,
        game: GameId,
        args: Vec<Node>,
        property: Property,
        site: &Node,
        scope: &mut Scope<'a>,
    ) -> Result<Node> {
        if let Some(shortcut) = self.shortcut_for_call(game, &args) {
            let variables = shortcut
                .variables
                .iter()
                .map(|&place| args[place].clone())
                .collect();
            if let Some(lowered) = self.by_law(
                &shortcut.formula,
                &self.rules.game(game).name,
                variables,
                property,
            )? {
                if shortcut.positive.is_empty() {
                    return Ok(lowered);
                }
                let conditions = shortcut
                    .positive
                    .iter()
                    .map(|&place| args[place].clone().join(Binary::AtLeast, 1))
                    .collect();
                return Ok(all(conditions)
                    .then(lowered, self.by_rules(game, args, property, site, scope)?));
            }
        }
        self.by_rules(game, args, property, site, scope)
    }

    /// The property of a component that no law covers.
    fn by_rules(
        &mut self,
        game: GameId,
        args: Vec<Node>,
        property: Property,
        site: &Node,
        scope: &mut Scope<'a>,
    ) -> Result<Node> {
        let is_nim = self.plan.nims.contains(&game);
        let heap = || args[0].clone();
        Ok(match property {
            Property::Inside => self.inside(game, &args, site, scope)?,
            Property::Value if is_nim => heap(),
            Property::Winner if is_nim => heap().join(Binary::NotEqual, i64::from(self.misere)),
            Property::HasLargeHeap if is_nim => heap().join(Binary::Greater, 1),
            Property::MovesBy(total) if is_nim => heap()
                .join(Binary::Xor, total.clone())
                .below(heap())
                .then(1, 0),
            Property::WinningMoves if is_nim => heap()
                .join(Binary::Greater, i64::from(self.misere))
                .then(1, 0),
            Property::Winner if !self.needs_values && self.has_single_options(game)? => {
                call(self.of_game(game, Purpose::Winner, site)?, args)
            }
            Property::WinningMoves => call(self.of_game(game, Purpose::WinningMoves, site)?, args),
            _ if self.misere => {
                return Err(unsupported(
                    "a sum under misère play, unless it is Nim or has a law",
                    site,
                ));
            }
            Property::Winner => self
                .component(game, args, Property::Value, site, scope)?
                .join(Binary::NotEqual, 0),
            Property::MovesBy(total) => {
                let target = self
                    .component(game, args.clone(), Property::Value, site, scope)?
                    .join(Binary::Xor, total.clone());
                call(
                    self.of_game(game, Purpose::MovesTo, site)?,
                    [target].into_iter().chain(args).collect(),
                )
            }
            _ => call(self.of_game(game, Purpose::Value, site)?, args),
        })
    }

    fn is_integer(&self, game: GameId, place: usize) -> bool {
        let params = (0..self.rules.game(game).params.len())
            .map(Node::slot)
            .collect();
        self.rules
            .sort_of(&Node::built(Op::Game(game), params), place)
            == Sort::Integer
    }

    /// The condition that a component lies in its game's domain. Arguments that cannot be negative are not tested.
    pub(super) fn inside(
        &mut self,
        game: GameId,
        args: &[Node],
        site: &Node,
        scope: &mut Scope<'a>,
    ) -> Result<Node> {
        let may_be_negative = |&(place, arg): &(usize, &Node)| match &arg.op {
            Op::Const(value) => value.is_negative(),
            Op::Slot(slot) if *slot < self.params => false,
            _ => arg.ty != Type::List && self.is_integer(game, place),
        };
        let naturals = args
            .iter()
            .enumerate()
            .filter(may_be_negative)
            .map(|(_, arg)| arg.clone().join(Binary::AtLeast, 0));
        let mut conditions: Vec<Node> = naturals.collect();
        if let Some(written) = self.rules.game(game).written()
            && let Some(domain) = &written.domain
        {
            conditions.push(if domain.count(|part| part.op == Op::Each) > 0 {
                call(self.of_game(game, Purpose::Domain, site)?, args.to_vec())
            } else {
                let domain =
                    self.expression(domain, &mut Scope::new(self.rules, None, written.slots))?;
                instantiated(&domain, written.slots, args, site.span, scope)
            });
        }
        Ok(all(conditions))
    }

    /// The game's function for a purpose, which is defined on first use.
    pub(super) fn of_game(&mut self, game: GameId, purpose: Purpose, site: &Node) -> Result<DefId> {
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
        let scope = &mut Scope::new(
            self.rules,
            None,
            written
                .map_or(0, |written| written.slots)
                .max(rules.params.len()),
        );
        let was_in_rules = std::mem::replace(&mut self.is_in_rules, true);
        let outer_params = std::mem::replace(&mut self.params, rules.params.len());
        let built = self.body(game, purpose, def, site, scope);
        self.is_in_rules = was_in_rules;
        self.params = outer_params;
        let body = built.map_err(|error| {
            written
                .iter()
                .fold(error, |error, written| error.within(&written.source))
        })?;
        let suffix = match purpose {
            Purpose::Value => "_value",
            Purpose::Winner => "_wins",
            Purpose::MovesTo => "_moves_to",
            Purpose::WinningMoves => "_winning_moves",
            Purpose::Domain => "_allows",
            Purpose::PrefixByTable(_) => "_running_xor",
            Purpose::PrefixByPeriod => "_xor_below",
        };
        let origin = written.map_or(Origin::Built, |written| {
            Origin::Written(written.source.clone())
        });
        let function = Function {
            name: format!("{}{suffix}", rules.name),
            params,
            body,
            slots: scope.slots,
            origin,
        };
        self.unit.program.replace_def(def, function);
        Ok(def)
    }

    fn body(
        &mut self,
        game: GameId,
        purpose: Purpose,
        def: DefId,
        site: &Node,
        scope: &mut Scope<'a>,
    ) -> Result<Node> {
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
            Purpose::PrefixByTable(place) => {
                self.unit.stores.push(stored(None));
                // The xor below a heap is the xor below the heap before it, with that heap's value.
                let args = self.parameters_with(place, Node::slot(place) - 1);
                let last = self.value_or_zero(game, args.clone(), site, scope)?;
                return Ok(Node::slot(place)
                    .below(1)
                    .then(0, call(def, args).join(Binary::Xor, last)));
            }
            Purpose::PrefixByPeriod => return self.periodic_prefix(game, site, scope),
            _ => {}
        }
        let written = self.written(game, site)?;
        let domain = written
            .domain
            .as_ref()
            .map(|domain| self.expression(domain, scope))
            .transpose()?;
        if purpose == Purpose::Domain {
            return Ok(domain.unwrap_or_else(|| Node::truth(true)));
        }
        if matches!(purpose, Purpose::Value | Purpose::Winner) {
            self.unit.stores.push(stored(domain));
        }
        scope.slots += usize::from(purpose == Purpose::MovesTo);
        let property = if matches!(purpose, Purpose::Value | Purpose::MovesTo) {
            Property::Value
        } else {
            Property::Winner
        };
        let options: Vec<_> = written
            .moves
            .iter()
            .map(|form| self.options(form, property, scope))
            .collect::<Result<_>>()?;
        let each = |(mut clauses, mut option): (Vec<Node>, Node)| match purpose {
            Purpose::Value => Node::built(
                Op::Each,
                without_repeats(clauses, &option)
                    .into_iter()
                    .chain([option])
                    .collect(),
            ),
            Purpose::Winner => over(Binary::Or, without_repeats(clauses, &option), !option),
            Purpose::MovesTo => {
                // The target takes slot 0, so every other variable moves up by one.
                clauses
                    .iter_mut()
                    .chain([&mut option])
                    .for_each(|node| node.shift_slots(1));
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
                Node::built(
                    Op::Function(ListFunction::Mex),
                    vec![joined(Binary::Add, parts, none)],
                )
            }
            Purpose::Winner if self.misere => {
                let moves = options
                    .into_iter()
                    .map(|(clauses, _)| over(Binary::Or, clauses, Node::truth(true)))
                    .collect();
                // Under misère play, a player who has no move wins.
                let is_over = any(moves).under(Unary::Not);
                any(parts.into_iter().chain([is_over]).collect())
            }
            Purpose::Winner => any(parts),
            _ => joined(Binary::Add, parts, 0.into()),
        })
    }

    /// The clauses that enumerate a move's legal options, and the expression for the property of each option.
    fn options(
        &mut self,
        form: &Move,
        property: Property,
        scope: &mut Scope<'a>,
    ) -> Result<(Vec<Node>, Node)> {
        let mut clauses = Vec::new();
        for clause in &form.clauses {
            let mut copies = self.clauses(std::slice::from_ref(clause), scope)?;
            for cut in clause.args[1..]
                .iter()
                .filter(|cut| ends_loop(cut, &clause.args[0]))
            {
                let gap = self.expression(&cut.args[0], scope)?;
                copies[0].args.push(Node {
                    op: cut.op.clone(),
                    args: vec![gap],
                    ..*cut
                });
            }
            clauses.extend(copies);
        }
        // Both the domain test and the call need a list argument, so a `let` builds it once.
        let mut option = form.option.clone();
        let calls = if option.op == Op::Binary(Binary::Add) {
            &mut option.args[..]
        } else {
            std::slice::from_mut(&mut option)
        };
        for term in calls {
            let Some(game) = term.called_game() else {
                continue;
            };
            let domain = self
                .rules
                .game(game)
                .written()
                .and_then(|written| written.domain.as_ref());
            for (place, arg) in term.args.iter_mut().enumerate() {
                if !arg.args.is_empty()
                    && domain.is_some_and(|domain| domain.mentions(place))
                    && !self.is_integer(game, place)
                {
                    let slot = scope.fresh_slot();
                    let list = self.expression(&std::mem::replace(arg, Node::slot(slot)), scope)?;
                    clauses.push(let_clause("next", slot, list));
                }
            }
        }
        let inside = self.lower(&option, Property::Inside, scope)?;
        if inside.as_truth() != Some(true) {
            clauses.push(filter(inside));
        }
        Ok((clauses, self.lower(&option, property, scope)?))
    }
}

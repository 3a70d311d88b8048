//! Splits a game into independent heaps.
//!
//! If the arguments fall into groups such that each move reads and changes one group alone, the game is the sum of one
//! game for each group. Those games are added to the program, where every method of the solver applies to them.

use std::sync::Arc;

use super::algebra::{conjunction, groups, linear, mentions_any, place_at, sum_of};
use super::form::{self, Comprehension, Form};
use crate::analysis::reasoning::{Frame, Reasoner};
use crate::base::{Budget, OrLimit, Result, effort};
use crate::ir::{FileForm, Game, GameId, Global, Move, Node, Op, Program, Rules, Type, Written};

/// The form's position with each game that splits written as a sum, if any does.
pub(super) fn split_position(
    program: &mut Program,
    form: &Form,
    budget: &Budget,
) -> Result<Option<Node>> {
    let budget = &budget.allowing(effort::PASSING);
    let first_added = program.game_count();
    let mut terms = Vec::new();
    for term in form.members.terms() {
        match Independence::of(program, term, budget)
            .or_limit()?
            .flatten()
        {
            Some(independence) => {
                for group in &independence.groups {
                    let added = independence
                        .add_game(program, group, first_added, budget)
                        .or_limit()?;
                    let Some(game) = added else { return Ok(None) };
                    let args = group
                        .iter()
                        .map(|&heap| term.args[independence.places[heap]].clone())
                        .collect();
                    terms.push(Node::built(Op::Game(game), args));
                }
            }
            None => terms.push(term.clone()),
        }
    }
    Ok((program.game_count() > first_added).then(|| sum_of(terms)))
}

/// A game's rules, with its heaps as the slots from 0 up. The heaps are all its arguments but constant parameters.
struct Independence {
    game: GameId,
    /// The place of each heap among the arguments.
    places: Vec<usize>,
    /// At least two groups of heaps.
    groups: Vec<Vec<usize>>,
    /// Each move, with a list of all that it reads or changes.
    moves: Vec<(Comprehension, Node)>,
    domain: Vec<Node>,
    slots: usize,
}

impl Independence {
    fn of(program: &Program, call: &Node, budget: &Budget) -> Result<Option<Self>> {
        let Some(game) = call
            .called_game()
            .filter(|&game| !program.leads_to_misere(game))
        else {
            return Ok(None);
        };
        let Some(rules) = program.game(game).written() else {
            return Ok(None);
        };
        let places: Vec<usize> = (0..call.args.len())
            .filter(|&place| !form::is_parameter(program, call, place))
            .collect();
        if places.len() < 2 || places.iter().any(|&place| call.args[place].ty != Type::Int) {
            return Ok(None);
        }
        let reasoner = &mut Reasoner::new(program, budget);
        let mut args = call.args.clone();
        for &place in &places {
            args[place] = reasoner.symbol(Type::Int);
        }
        let Some(all_moves) = form::moves(reasoner, rules, &args)? else {
            return Ok(None);
        };
        let domain = form::domain(reasoner, rules, &args)?;
        let slots = reasoner.fresh();
        let all_slots: Vec<usize> = (0..slots).collect();
        let mut moves = Vec::new();
        for mut each in all_moves {
            if each.position.called_game() != Some(game) {
                return Ok(None);
            }
            let mut involved = Vec::new();
            for &place in &places {
                let left = &mut each.position.args[place];
                if linear(left, &all_slots) == linear(&args[place], &all_slots) {
                    *left = args[place].clone();
                } else {
                    involved.extend([args[place].clone(), left.clone()]);
                }
            }
            if involved.is_empty() {
                return Ok(None);
            }
            involved.extend_from_slice(&each.clauses);
            moves.push((each, Node::built(Op::List, involved)));
        }
        let links: Vec<Node> = moves
            .iter()
            .map(|(_, involved)| involved)
            .chain(&domain)
            .cloned()
            .collect();
        let groups = groups(places.len(), &links);
        Ok((groups.len() > 1).then_some(Self {
            game,
            places,
            groups,
            moves,
            domain,
            slots,
        }))
    }

    /// The game of one group. One with the same rules is used again, if it was added from `first_added` on.
    fn add_game(
        &self,
        program: &mut Program,
        group: &[usize],
        first_added: usize,
        budget: &Budget,
    ) -> Result<GameId> {
        for id in (first_added..program.game_count()).map(|index| GameId(index as u32)) {
            let rules = self.rules(program, group, id, budget)?;
            let earlier = program.game(id);
            let is_same = |written: &Written| {
                written.as_written == rules.as_written && written.domain == rules.domain
            };
            if earlier.params.len() == group.len() && earlier.written().is_some_and(is_same) {
                return Ok(id);
            }
        }
        let id = GameId(program.game_count() as u32);
        let rules = Rules::Written(Arc::new(self.rules(program, group, id, budget)?));
        let whole = program.game(self.game);
        let params: Vec<String> = group
            .iter()
            .map(|&heap| whole.params[self.places[heap]].clone())
            .collect();
        // Laws are sought only for a game that can be named.
        let mut name = format!("{}_{}", whole.name, params.join("_"));
        while program.is_global(&name) {
            name.push('_');
        }
        let global = Global::Game {
            id,
            params: params.clone(),
            least_arity: params.len(),
            file_form: FileForm::Integers,
        };
        program.globals.insert(name.as_str().into(), global);
        program.add_game(Game {
            name,
            params,
            misere: false,
            law: None,
            rules,
        });
        Ok(id)
    }

    /// The rules of one group, for the game `id`.
    fn rules(
        &self,
        program: &Program,
        group: &[usize],
        id: GameId,
        budget: &Budget,
    ) -> Result<Written> {
        let whole = program
            .game(self.game)
            .written()
            .expect("only written rules are split");
        let reasoner = &mut Reasoner::new(program, budget);
        let mut frame: Frame = vec![None; self.slots];
        for &heap in group {
            frame[heap] = Some(reasoner.symbol(Type::Int));
        }
        let mut renumbered = |node: &Node| {
            let mut node = reasoner.term(node, &frame)?;
            whole
                .as_written
                .iter()
                .take(1)
                .for_each(|first| place_at(&mut node, first.span));
            Ok(node)
        };
        let mut as_written = Vec::new();
        for (each, _) in self
            .moves
            .iter()
            .filter(|(_, involved)| mentions_any(involved, group))
        {
            let args = group
                .iter()
                .map(|&heap| each.position.args[self.places[heap]].clone())
                .collect();
            let parts = [&each.clauses[..], &[Node::built(Op::Game(id), args)]].concat();
            as_written.push(renumbered(&Node::built(Op::Each, parts))?);
        }
        let others: Vec<usize> = (0..self.places.len())
            .filter(|heap| !group.contains(heap))
            .collect();
        let conditions = self
            .domain
            .iter()
            .filter(|condition| !mentions_any(condition, &others));
        let conditions = conditions
            .map(&mut renumbered)
            .collect::<Result<Vec<_>>>()?;
        let mut domain = (!conditions.is_empty()).then(|| conjunction(conditions));
        if let (Some(domain), Some(written)) = (&mut domain, &whole.domain) {
            place_at(domain, written.span);
        }
        let moves = as_written
            .iter()
            .map(|each| Move::normal(each, group.len(), |_| domain.as_ref()))
            .collect();
        Ok(Written {
            canonical: Default::default(),
            domain,
            moves,
            as_written,
            slots: reasoner.fresh(),
            source: whole.source.clone(),
        })
    }
}

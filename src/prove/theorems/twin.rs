//! Recognises a game of the catalogue under another name.

use super::multiples::{self, are_same_sets};
use crate::analysis::canonical;
use crate::base::{Budget, OrLimit, Result, effort};
use crate::ir::{GameId, Op, Program, Slice};
use crate::prove::automata::{Numeration, Set, Var};
use crate::prove::reading::{Reader, Table};

/// The games of integers that have a theorem.
const CANDIDATES: [&str; 11] = [
    "nim",
    "lasker",
    "wythoff",
    "euclid",
    "fibonacci",
    "turning_turtles",
    "mock_turtles",
    "ruler",
    "block",
    "corners",
    "rugs",
];
/// Options are compared by automata only where none has more components than this.
const MOST_COMPONENTS: usize = 2;

/// The catalogue's game that has the same domain, and at each position the same set of options.
pub(crate) fn twin(program: &Program, game: GameId, budget: &Budget) -> Result<Option<GameId>> {
    let arity = program.game(game).params.len();
    let candidates = CANDIDATES
        .iter()
        .filter_map(|name| program.catalogue_game(name));
    let candidates: Vec<GameId> = candidates
        .filter(|&model| program.game(model).params.len() == arity)
        .collect();
    if !program.is_user_game(game) || candidates.is_empty() {
        return Ok(candidates.into_iter().find(|&model| model == game));
    }
    for &model in &candidates {
        let pair = [(program, game), (program, model)];
        if canonical::are_same_rules(pair[0], pair[1])
            || multiples::are_same(pair[0], pair[1], budget)?
        {
            return Ok(Some(model));
        }
    }
    let budget = &budget.apart(effort::READING);
    let reader = Reader::new(program, Vec::new(), Numeration::BINARY, budget);
    let vars = reader.space.fresh_vars(arity * (1 + MOST_COMPONENTS));
    let read = |game: GameId| {
        reader.slices.replace(vec![Slice::whole(program, game)]);
        reader
            .table(0)
            .and_then(|table| relations(&reader, &table, &vars))
            .or_limit()
            .map(Option::flatten)
    };
    let Some(options) = read(game)? else {
        return Ok(None);
    };
    for candidate in candidates {
        let Some(other) = read(candidate)? else {
            continue;
        };
        if are_same_sets(&reader.space, &options, &other).or_limit()? == Some(true) {
            return Ok(Some(candidate));
        }
    }
    Ok(None)
}

/// The domain, and the options of each number of components. `vars` are the position's arguments and then theirs.
fn relations(reader: &Reader, table: &Table, vars: &[Var]) -> Result<Option<Vec<Set>>> {
    let space = &reader.space;
    let (position, rest) = vars.split_at(table.vars.len());
    let (first, second) = rest.split_at(position.len());
    let mut relations = vec![Set::constant(false); MOST_COMPONENTS + 1];
    for choice in &table.choices {
        let mut relation = choice.legal.clone();
        for (part, vars) in choice.parts.iter().zip([first, second]) {
            if !reader.is_single(choice, part)? {
                return Ok(None);
            }
            relation = space.and(&relation, &reader.placed(&part.args, vars)?)?;
        }
        let Some(all) = relations.get_mut(choice.parts.len()) else {
            return Ok(None);
        };
        *all = space.or(all, &space.exists(&choice.loops, &relation)?)?;
    }
    relations[2] = space.or(
        &relations[2],
        &space.renamed(&relations[2], rest, &[second, first].concat())?,
    )?;
    relations.push(table.domain.clone());
    relations
        .iter()
        .map(|relation| space.renamed(relation, &table.vars, position))
        .collect::<Result<_>>()
        .map(Some)
}

/// Whether a user's game is Nim, with each option given once.
pub(crate) fn is_nim(program: &Program, game: GameId) -> bool {
    let has_the_form = || {
        let [only] = &canonical::rules(program, game)?.as_written[..] else {
            return None;
        };
        let ([clause], option) = only.clauses() else {
            return None;
        };
        let (slot, range) = clause.simple_loop()?;
        let [heap] = &option.args[..] else {
            return None;
        };
        let is_linear = range.args.iter().all(|end| end.is_affine_in(0))
            && range.mentions(0)
            && heap.is_affine_in(slot);
        Some(is_linear && range.is_range() && option.op == Op::Game(game))
    };
    has_the_form() == Some(true)
        && twin(program, game, &Budget::unlimited())
            .is_ok_and(|twin| twin.is_some() && twin == program.catalogue_game("nim"))
}

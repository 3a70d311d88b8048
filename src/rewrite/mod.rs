//! Rewrites rules and problems, as a person would write them, into ones that mean the same and run at full size.
//!
//! | Files | What becomes what |
//! |---|---|
//! | `ranges` | A sum over a range of a list, asked many times: a table of running totals |
//! | `narrowing`, `groups` | A loop whose guard fixes a bound, a residue or a key: a loop over just those items |
//! | `choices` | A count of choices by who wins: Walsh transforms |
//! | `loops`, `ceiling` | Play that may loop: one backward search over all the places of the token |
//! | `unroll`, `short_lists` | A game on a short list: games on integers |
//! | `heaps` | A game on a list whose entries are played apart: a game on one heap |
//! | `placement` | A game whose moves rule each other out: a search of its independent parts |
//! | `rewriter`, `walk`, `scopes`, `nodes` | What those share |

mod ceiling;
mod choices;
mod groups;
mod heaps;
mod loops;
mod narrowing;
mod nodes;
mod placement;
mod ranges;
mod rewriter;
mod scopes;
mod short_lists;
mod unroll;
mod walk;

use std::sync::Arc;

use crate::base::{Budget, Result};
use crate::ir::{Game, GameId, Node, Op, Program, Rules, Sort, Written};
pub(crate) use heaps::{as_one_heap, for_one_heap};
pub(crate) use placement::placement_law;
use rewriter::Rewriter;
pub(crate) use unroll::{MOST_INTEGERS, add_unrolled, unrolled_law};

/// The program with its problem rewritten, unless no rewriting applies. `is_misere` says that all play is misère.
pub(crate) fn at_full_size(
    original: &Program,
    is_misere: bool,
    budget: &Budget,
) -> Result<Option<Program>> {
    let Some(problem) = original.problem.as_deref() else {
        return Ok(None);
    };
    let mut rewriter = Rewriter::new(original, problem, is_misere, budget);
    let mut problem = rewriter.problem(problem);
    let mut has_changed = rewriter.has_changed;
    let games = problem.games(original);
    let mut program = original.clone();
    has_changed |= short_lists::unroll(&mut program, &mut problem, budget)?;
    for game in games {
        if let Some(narrowed) = with_narrow_loops(original, game) {
            program.put_game(game, narrowed);
            has_changed = true;
        }
    }
    program.problem = Some(Arc::new(problem));
    Ok(has_changed.then_some(program))
}

/// A game that is played on a list which no move changes, with its loops narrowed. Any other game may have a law, which
/// is best read off the rules as they are.
fn with_narrow_loops(program: &Program, game: GameId) -> Option<Game> {
    let old = program.game(game);
    let written = old.written()?;
    let call = Node::built(
        Op::Game(game),
        (0..old.params.len()).map(Node::slot).collect(),
    );
    let is_table = |place: usize| {
        program.is_carried(game, place) && program.sort_of(&call, place) != Sort::Integer
    };
    if !(0..old.params.len()).any(is_table) {
        return None;
    }
    let mut slots = written.slots;
    let mut moves = Vec::new();
    for each in &written.as_written {
        let (clauses, option) = each.clauses();
        let mut narrowed = Vec::new();
        for (place, clause) in clauses.iter().enumerate() {
            let stand_ins = narrowing::narrowed(clause, &clauses[place + 1..], &mut slots);
            narrowed.extend(stand_ins.unwrap_or_else(|| vec![clause.clone()]));
        }
        moves.push(Node {
            span: each.span,
            ..Node::each(option.clone(), narrowed)
        });
    }
    if moves == written.as_written {
        return None;
    }
    let domain_of = |callee: GameId| program.game(callee).written()?.domain.as_ref();
    let written = Written::new(
        old.params.len(),
        written.domain.clone(),
        moves,
        written.source.clone(),
        domain_of,
    );
    Some(Game {
        rules: Rules::Written(Arc::new(written)),
        ..old.clone()
    })
}

//! The canonical form of rules and laws, in which most ways to spell one thing become one tree.
//!
//! Theorems and special solvers read this form, so that they apply to what the rules mean. The interpreter and the
//! compilers never do, so that errors point at what the user wrote.
//!
//! | As written | In canonical form |
//! |---|---|
//! | A short `def` or `let` | Its body, in place |
//! | `not (a in xs)`, `not (a < b or c)` | `a not in xs`, `a >= b and not c` |
//! | `1 + x * x + x + x`, `1 << e` | `2 * x + x ** 2 + 1`, `2 ** e` |
//! | `n > 2 * k`, where `k` is bound later than `n` | `2 * k <= n - 1` |
//! | `move g(m) for m in n / 2..<n` | `move g(n - k) for k in 1..=n - n / 2` |
//! | Moves, terms and conditions in any order | In one order |
//!
//! For arguments of the types that the rules expect, the canonical form gives the same values and the same options, and
//! meets a fault at the same positions. Two spellings with different canonical forms may still mean the same.

mod operators;
mod order;
mod rewriter;
mod sums;
#[cfg(test)]
mod tests;

use crate::ir::{DefId, Function, GameId, Move, Node, Op, Program, Written};
use order::order;
use rewriter::{Parameters, Rewriter};

/// The rules of a game, unless they are built in. Their `as_written` are the canonical moves.
pub(crate) fn rules(program: &Program, game: GameId) -> Option<&Written> {
    let written = program.game(game).written()?;
    Some(
        written
            .canonical
            .get_or_init(|| Box::new(rewritten_rules(program, game, written, Parameters::Any))),
    )
}

fn rewritten_rules(
    program: &Program,
    game: GameId,
    written: &Written,
    parameters: Parameters,
) -> Written {
    let arity = program.game(game).params.len();
    let mut slots = arity;
    let mut rewrite = |root: &Node, is_move: bool| {
        let mut rewriter = Rewriter::new(program, arity, parameters);
        let mut root = rewriter.root(root);
        if is_move {
            root = rewriter.with_amounts(root, game);
        }
        slots = slots.max(rewriter.slots);
        root
    };
    let domain = written.domain.as_ref().map(|domain| rewrite(domain, false));
    let mut moves: Vec<Node> = written
        .as_written
        .iter()
        .map(|each| rewrite(each, true))
        .collect();
    moves.sort_by(order);
    let domain_of = |callee: GameId| {
        if callee == game {
            domain.as_ref()
        } else {
            None
        }
    };
    Written {
        moves: moves
            .iter()
            .map(|each| Move::normal(each, arity, domain_of))
            .collect(),
        as_written: moves,
        domain,
        slots,
        source: written.source.clone(),
        canonical: Default::default(),
    }
}

/// A law whose variables are all integers. If it only calls a recursive definition, it becomes that definition.
pub(crate) fn law(program: &Program, law: &Function) -> Function {
    let arity = law.params.len();
    let mut rewriter = Rewriter::new(program, arity, Parameters::Integers);
    let mut body = rewriter.root(&law.body);
    let passes_on = body.args.len() == arity
        && body
            .args
            .iter()
            .enumerate()
            .all(|(slot, arg)| arg.is_slot(slot));
    if passes_on && let Op::Def(id) = body.op {
        let unfolded = rewriter.unfolded(id, &body);
        // Another definition that leads back to this one could not call it under its new name.
        let mut leads_back = false;
        program.walk_through_defs(&unfolded, &mut |node| leads_back |= node.op == Op::Def(id));
        if !leads_back {
            body = unfolded;
        }
    }
    Function {
        body,
        slots: rewriter.slots,
        ..law.clone()
    }
}

/// An expression in so many integer variables.
pub(crate) fn expression(program: &Program, node: &Node, variables: usize) -> Node {
    Rewriter::new(program, variables, Parameters::Integers).root(node)
}

/// Whether two laws of integers have one canonical form, and so have the definitions that they call.
pub(crate) fn are_same_laws(one: (&Program, &Function), other: (&Program, &Function)) -> bool {
    let [one, other] = [one, other].map(|(program, function)| {
        with_definitions(program, vec![law(program, function).body], None)
    });
    one.is_some() && one == other
}

/// Whether two games of integers have one canonical form. Neither may call another game.
pub(crate) fn are_same_rules(one: (&Program, GameId), other: (&Program, GameId)) -> bool {
    let outline = |(program, game): (&Program, GameId)| {
        let game = program.game(game);
        game.written()
            .map(|rules| (game.params.len(), rules.as_written.len()))
    };
    let trees = |(program, game): (&Program, GameId)| {
        let rules = rewritten_rules(
            program,
            game,
            program.game(game).written()?,
            Parameters::Integers,
        );
        let domain = rules.domain.unwrap_or(Node::truth(true));
        with_definitions(
            program,
            [vec![domain], rules.as_written].concat(),
            Some(game),
        )
    };
    outline(one) == outline(other) && trees(one).is_some_and(|one| Some(one) == trees(other))
}

/// The trees, followed by the body of each definition that they lead to. Definitions are numbered in that order, and
/// `game` becomes game 0, so that the result does not depend on the program. `None` if another game is called.
fn with_definitions(
    program: &Program,
    mut trees: Vec<Node>,
    game: Option<GameId>,
) -> Option<Vec<Node>> {
    fn renumber(node: &mut Node, called: &mut Vec<DefId>, game: Option<GameId>) -> Option<()> {
        match &mut node.op {
            Op::Game(callee) if Some(*callee) == game => *callee = GameId(0),
            Op::Game(_) | Op::Included(_) | Op::Apply(_) => return None,
            Op::Def(id) => {
                if !called.contains(id) {
                    called.push(*id);
                }
                *id = DefId(called.iter().position(|earlier| earlier == id)? as u32);
            }
            _ => {}
        }
        node.args
            .iter_mut()
            .try_for_each(|arg| renumber(arg, called, game))
    }

    let roots = trees.len();
    let mut called = Vec::new();
    let mut done = 0;
    while done < trees.len() {
        renumber(&mut trees[done], &mut called, game)?;
        for &id in &called[trees.len() - roots..] {
            let definition = program.def(id);
            trees.push(
                Rewriter::new(program, definition.params.len(), Parameters::Any)
                    .root(&definition.body),
            );
        }
        done += 1;
    }
    Some(trees)
}

//! Reads texts into a program, and reads positions, families and laws against one.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::checker::{CheckedRules, Checker, Text, Wanted};
use super::parser::{DefItem, Items, Parser, ProblemItem};
use crate::base::{Budget, Error, Result};
use crate::ir::{
    DefId, Family, FileForm, Formula, Function, Game, GameId, Global, Move, Named, Node, Op,
    Program, Rules, Written,
};

fn names(named: &[Named]) -> Vec<String> {
    named.iter().map(|name| name.text.to_string()).collect()
}

/// Adds the games and definitions of `texts`, which may refer to each other and hide earlier names.
pub(crate) fn load(program: &mut Program, texts: &[Text], budget: &Budget) -> Result<()> {
    let files = texts
        .iter()
        .map(|text| Ok((text, text.parsed(budget, Parser::file)?)));
    add(program, files.collect::<Result<_>>()?, budget)
}

/// Reads a law of the given variables, and adds the definitions that come with it.
pub(crate) fn law(
    program: &mut Program,
    text: &Text,
    variables: &[String],
    budget: &Budget,
) -> Result<Arc<Function>> {
    let (law, defs) = text.parsed(budget, Parser::law)?;
    add(
        program,
        vec![(
            text,
            Items {
                defs,
                ..Items::default()
            },
        )],
        budget,
    )?;
    let params: Vec<_> = variables
        .iter()
        .map(|name| Named {
            text: name.as_str().into(),
            span: law.span,
        })
        .collect();
    Checker::new(program, text, budget).law(&params, law)
}

pub(crate) fn expression(program: &Program, text: &Text, budget: &Budget) -> Result<Formula> {
    Checker::new(program, text, budget).formula(
        text.parsed(budget, Parser::whole_expression)?,
        Wanted::Anything,
    )
}

pub(crate) fn position(program: &Program, text: &Text, budget: &Budget) -> Result<Formula> {
    Checker::new(program, text, budget).formula(
        text.parsed(budget, Parser::whole_expression)?,
        Wanted::Position,
    )
}

pub(crate) fn family(program: &Program, text: &Text, budget: &Budget) -> Result<Family> {
    let (formula, free) =
        Checker::new(program, text, budget).family(text.parsed(budget, Parser::family)?)?;
    Family::new(formula, free, program)
}

fn add(program: &mut Program, files: Vec<(&Text, Items)>, budget: &Budget) -> Result<()> {
    declare(program, &files)?;
    let mut waiting = Vec::new();
    let mut problems = Vec::new();
    for (text, items) in files {
        for DefItem { name, params, body } in items.defs {
            let checker = Checker::new(program, text, budget);
            program.add_def(checker.function(
                &name.text,
                &params.unwrap_or_default(),
                body,
                Wanted::Anything,
            )?);
        }
        waiting.extend(items.games.into_iter().map(|game| (text, game)));
        problems.extend(items.problems.into_iter().map(|problem| (text, problem)));
    }
    let mut checked = Vec::new();
    for (text, item) in waiting {
        let rules =
            Checker::new(program, text, budget).rules(&item.params, item.domain, item.moves)?;
        let law = item
            .law
            .map(|law| Checker::new(program, text, budget).law(&item.params, law))
            .transpose()?;
        checked.push((
            text,
            item.name,
            names(&item.params),
            item.misere,
            law,
            rules,
        ));
    }
    // A move's normal form takes in the domains of the games that it calls, so it waits for them all.
    let first = program.game_count();
    let domains: Vec<Option<Node>> = checked
        .iter()
        .map(|(.., rules)| rules.domain.clone())
        .collect();
    for (
        text,
        name,
        params,
        misere,
        law,
        CheckedRules {
            domain,
            moves: as_written,
            slots,
        },
    ) in checked
    {
        let domain_of = |id: GameId| match (id.0 as usize).checked_sub(first) {
            Some(new) => domains[new].as_ref(),
            None => program.game(id).written()?.domain.as_ref(),
        };
        let moves = as_written
            .iter()
            .map(|written| Move::normal(written, params.len(), domain_of))
            .collect();
        let rules = Rules::Written(Arc::new(Written {
            domain,
            moves,
            as_written,
            canonical: Default::default(),
            slots,
            source: text.source.clone(),
        }));
        program.add_game(Game {
            name: name.text.into(),
            params,
            misere,
            law,
            rules,
        });
    }
    refuse_questions_in_rules(program, first)?;
    for (
        text,
        ProblemItem {
            span,
            statements,
            limits,
            law,
        },
    ) in problems
    {
        if let Some(first) = &program.problem {
            let error = Error::input("the rules state a second problem")
                .at(span)
                .within(&text.source);
            return Err(error.help(format!("the first is in {}", first.source.name)));
        }
        program.problem = Some(Arc::new(
            Checker::new(program, text, budget).problem(statements, limits, law)?,
        ));
    }
    Ok(())
}

/// Fails if the rules of a game from `first` on call a definition that asks about a position.
fn refuse_questions_in_rules(program: &Program, first: usize) -> Result<()> {
    for game in (first..program.game_count()).map(|game| program.game(GameId(game as u32))) {
        let Some(written) = game.written() else {
            continue;
        };
        let mut calls = Vec::new();
        for root in written.as_written.iter().chain(&written.domain) {
            root.walk(&mut |node| {
                if let Op::Def(_) = node.op {
                    calls.push(node);
                }
            });
        }
        for call in calls {
            let mut asks = false;
            program.walk_through_defs(call, &mut |node| asks |= matches!(node.op, Op::Ask(_)));
            if asks {
                let error =
                    Error::input("a game's rules cannot call a definition that asks who wins");
                return Err(error
                    .at(call.span)
                    .within(&written.source)
                    .help("only a `problem` can call it"));
            }
        }
    }
    Ok(())
}

/// The definitions of a fixed text, each of which may call itself and those above it. Each call carries its function, so
/// they need no program.
pub(crate) fn standalone(name: &str, source: &str) -> Vec<Arc<Function>> {
    fn carry_callees(node: &mut Node, earlier: &[Arc<Function>]) {
        if let Op::Def(id) = node.op {
            node.op = earlier
                .get(id.0 as usize)
                .map_or(Op::Recur, |callee| Op::Apply(callee.clone()));
        }
        node.args
            .iter_mut()
            .for_each(|arg| carry_callees(arg, earlier));
    }
    let mut program = Program::default();
    // Whichever thread comes first reads the text, so that must cost none of them a step.
    let budget = &Budget::endless();
    let loaded = budget.uncounted(|| load(&mut program, &[Text::closed(name, source)], budget));
    loaded.expect("the text is valid");
    let mut functions = Vec::new();
    for id in 0..program.def_count() {
        let mut function = program.def(DefId(id as u32)).clone();
        carry_callees(&mut function.body, &functions);
        functions.push(Arc::new(function));
    }
    functions
}

/// Gives every game and definition its name, so that each may call any other.
fn declare(program: &mut Program, files: &[(&Text, Items)]) -> Result<()> {
    let mut games = (program.game_count() as u32..).map(GameId);
    let mut defs = (program.def_count() as u32..).map(DefId);
    let mut defined = FxHashMap::default();
    for (text, items) in files {
        let mut all: Vec<&Named> = items
            .games
            .iter()
            .map(|game| &game.name)
            .chain(items.defs.iter().map(|def| &def.name))
            .collect();
        all.sort_by_key(|name| name.span.start);
        for name in all {
            if let Some(earlier) = defined.insert(&name.text, &text.source.name) {
                let error = Error::input(format!("`{}` is defined twice", name.text))
                    .at(name.span)
                    .within(&text.source);
                return Err(error.help(format!("the first definition is in {earlier}")));
            }
        }
        for (game, id) in items.games.iter().zip(&mut games) {
            let params = names(&game.params);
            let global = Global::Game {
                id,
                least_arity: params.len(),
                params,
                file_form: FileForm::Integers,
            };
            program.globals.insert(game.name.text.clone(), global);
        }
        for (def, id) in items.defs.iter().zip(&mut defs) {
            program.globals.insert(
                def.name.text.clone(),
                Global::Def {
                    id,
                    params: def.params.as_deref().map(names),
                },
            );
        }
    }
    Ok(())
}
